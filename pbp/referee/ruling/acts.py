"""What moderators and players can ask of the referee, from the shell or the talk page."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from pbp.core.errors import BadSettings, Illegal
from pbp.core.message import Message
from pbp.core.rules import Channel
from pbp.fairness.commitments import derive_salt
from pbp.journal.entries import Entry, Kind, Source
from pbp.referee.ruling import ledger
from pbp.referee.seats import find_seat
from pbp.referee.sitting import Sitting
from pbp.referee.timing.durations import seconds


class Acts(Struct, frozen=True):
    """Each method raises a Refusal and changes nothing, or journals the act and announces it."""

    sitting: Sitting
    source: Source | None = None
    by: Literal["player", "moderator"] = "moderator"

    def pause(self) -> None:
        self._require(not self.sitting.match.paused, "already_paused")
        self._enter("pause")

    def resume(self) -> None:
        self._require(self.sitting.match.paused, "not_paused")
        self._enter("resume")

    def extend(self, length: str, name: str = "") -> None:
        seat = self._seat(name) if name else ""
        timed = [one for one, clock in self.sitting.memo.clocks.items() if clock.deadline]
        self._require(seat in timed if seat else bool(timed), "no_deadline")
        self._require(seconds(length) > 0, "bad_duration", text=length)
        self._enter("extend", seat, seconds=seconds(length))

    def replace(self, name: str, accounts: Sequence[str]) -> None:
        seat, people = self._seat(name), self.sitting.house.find_accounts(accounts)
        for person in people:
            if person.id == self.sitting.house.referee.id:
                raise BadSettings(Message("referee.referee_plays", name=person.name))
            taken = self.sitting.seat_of(person) not in (None, seat)
            self._require(not taken, "two_seats", name=person.name)
        self._enter("replace", seat, accounts=people)

    def forfeit(self, name: str) -> None:
        self._enter("forfeit", self._still_in(name))

    def resign(self, name: str) -> None:
        self._enter("resign", self._still_in(name))

    def draw(self, name: str) -> None:
        seat = self._still_in(name)
        self._require(seat not in self.sitting.match.offers, "already_offered")
        self._enter("offer", seat)

    def end(self, winner: str = "") -> None:
        self._enter("end", self._seat(winner) if winner else "")

    def adjust(self, text: str) -> None:
        self._enter("adjust", text=text)

    def move(self, name: str, text: str) -> None:
        seat = self._seat(name)
        self._enter("order", seat, text=self._checked(seat, text, Channel.OPEN))

    def place(self, name: str, text: str) -> None:
        match, seat = self.sitting.match, self._seat(name)
        # Otherwise a late placement would be taken for a move, which cannot be taken back.
        secret = any(duty.secret for duty in match.duties) or match.rules.letter(match.state, seat)
        self._require(bool(secret or match.outcome), "not_secret")
        order = self._checked(seat, text, Channel.TOLD)
        self._require(len(order.encode()) <= match.rules.sealed_size, "too_long")
        salt = derive_salt(match.setup.seed, f"told {len(match.entries) + 1}")
        self._enter("order", seat, text=order, channel=Channel.TOLD, typed=order, salt=salt)

    def undo(self) -> None:
        match = self.sitting.match
        target = match.last_play()
        # A moderator who sees no answer to the line may well ask again in the shell.
        unseen = self.sitting.unseen_at(self.source.revision) if self.source else []
        done = any(one.kind in ("undo", "ask_undo") and not one.source for one in unseen)
        self._require(not done, "undone_already")
        self._require(bool(target), "nothing_to_undo")
        # The shell does not say which moderator is at it, so any that plays needs consent.
        people = [self.source.author] if self.source else self.sitting.house.moderators
        seats = [seat for seat in map(self.sitting.seat_of, people) if seat]
        if seats:
            self._enter("ask_undo", seats[0] if len(seats) == 1 else "", target=target)
            self._ask_consent()
        else:
            self._enter("undo", target=target)

    def agree(self, name: str) -> None:
        match, seat = self.sitting.match, self._seat(name)
        self._require(bool(match.undo_asked) and seat not in match.consents, "nothing_to_agree")
        numbers = [ledger.record(self.sitting, self._entry("consent", seat))]
        if not self._yet_to_agree():
            undo = Entry(
                "undo", self._time, "moderator", source=self.source, target=match.undo_asked
            )
            numbers.append(ledger.record(self.sitting, undo))
        ledger.announce(self.sitting, numbers)

    def _ask_consent(self) -> None:
        sitting, match = self.sitting, self.sitting.match
        what = ledger.describe(match, match.entries[-1])
        request = Message("referee.consent_wanted", what=what, talk=sitting.memo.talk.title)
        for seat in self._yet_to_agree():
            sitting.tell(f"consent-{len(match.entries)}", match.accounts[seat], request)

    def _yet_to_agree(self) -> list[str]:
        """Whoever is out has no say, unless their going out is what ended the game."""
        match = self.sitting.match
        settled = match.consents | (set() if match.outcome else match.gone)
        return [seat for seat in match.seats if seat not in settled]

    @property
    def _time(self) -> int:
        return self.source.time if self.source else self.sitting.now

    def _entry(self, kind: Kind, seat: str = "", **more: Any) -> Entry:
        return Entry(kind, self._time, self.by, seat, source=self.source, **more)

    def _enter(self, kind: Kind, seat: str = "", **more: Any) -> None:
        self._require(kind in ("undo", "ask_undo") or not self.sitting.match.outcome, "game_over")
        ledger.enter(self.sitting, self._entry(kind, seat, **more))

    def _checked(self, seat: str, text: str, channel: Channel) -> str:
        match = self.sitting.match
        self._require(not match.outcome, "game_over")
        order = match.rules.parse(match.state, seat, text)
        match.rules.check(match.state, seat, order, channel)
        return str(order)

    def _seat(self, name: str) -> str:
        return find_seat(self.sitting.match.seats, name)

    def _still_in(self, name: str) -> str:
        seat = self._seat(name)
        self._require(seat not in self.sitting.match.gone, "already_out", seat=seat)
        return seat

    @staticmethod
    def _require(condition: bool, key: str, **values: object) -> None:
        if not condition:
            raise Illegal(Message(f"referee.{key}", **values))

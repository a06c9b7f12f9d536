"""What moderators and players can ask of the referee, from the shell or the talk page."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from pbp.core.durations import HOUR, seconds, spell
from pbp.core.errors import BadSettings, Illegal
from pbp.core.message import Message
from pbp.core.rules import Channel, Post
from pbp.journal.entries import Entry, Kind, Person, Source
from pbp.referee.model import orders
from pbp.referee.model.catalogue import check_computer
from pbp.referee.model.deadlines import as_settings, read_timing
from pbp.referee.model.match import Match, describe
from pbp.referee.model.names import find_seat, fold, seat_names
from pbp.referee.model.remarks import Tell
from pbp.referee.model.status import PAIRING, Halt
from pbp.referee.ruling.judge import SECRETS_KEPT, Judge

# A moderator who plays needs the other players' consent to these.
_DECISIVE = ("forfeit", "end", "reveal", "order", "adjust", "replace", "vacate", "deadline", "undo")


def seats_by_account(match: Match) -> dict[str, str]:
    """A seat can be named by whoever holds it now."""
    return {one.name: seat for seat in match.seats for one in match.accounts[seat]}


def seats_on_offer(match: Match) -> list[str]:
    """Those that a newcomer may take over."""
    offered = {*match.vacant, *match.rules.open_seats(match.state)} - match.gone
    return [seat for seat in match.seats if seat in offered and not match.outcome]


def absence_left(match: Match, seat: str) -> int:
    """How much longer a seat may declare itself away, in seconds."""
    taken = sum(one.seconds for one in match.entries if (one.kind, one.seat) == ("away", seat))
    return max(0, match.timing.absence - taken)


class Acts(Struct, frozen=True):
    """Each method raises a Refusal and changes nothing, or journals the act."""

    judge: Judge
    source: Source | None = None  # None: from the shell
    by: Literal["player", "moderator"] = "moderator"

    def pause(self) -> None:
        self._require(not self.judge.match.paused, "already_paused")
        self._enter("pause")

    def resume(self) -> None:
        waits = Halt.NO_LETTER in self.judge.situation.halts
        self._require(self.judge.match.paused or waits, "not_paused")
        self._enter("resume")

    def extend(self, length: str, name: str = "") -> None:
        seat, timed = self._seat(name) if name else "", self.judge.situation.timed
        self._require(seat in timed if seat else timed, "no_deadline")
        self._require(seconds(length) > 0, "bad_duration", text=length)
        self._enter("extend", seat, seconds=seconds(length))

    def replace(self, name: str, accounts: Sequence[str]) -> None:
        match, shared, seat = self.judge.match, self.judge.shared, self._seat(name)
        # A computer that only stands in can hand the seat back.
        first_role = next((one.role for one in match.setup.seats if one.name == seat), "player")
        self._require(first_role != "computer", "computers_seat", seat=seat)
        people = shared.find_accounts(accounts)
        for person in people:
            if person.id == shared.referee.id:
                raise BadSettings(Message("referee.referee_plays", name=person.name))
            self._require(self._plays(person) in (None, seat), "two_seats", name=person.name)
        self._enter("replace", seat, accounts=people)

    def hand_to_computer(self, name: str) -> None:
        match, seat = self.judge.match, self._still_in(name)
        check_computer(match.game)
        self._require(match.roles.get(seat) != "computer", "computers_seat", seat=seat)
        # With nobody left to wait for, the referee would play the whole game out alone.
        others = (one for one in match.seats if one != seat and one not in match.gone)
        self._require(any(match.accounts[one] for one in others), "last_person", seat=seat)
        self._enter("replace", seat)

    def vacate(self, name: str) -> None:
        match, seat = self.judge.match, self._still_in(name)
        self._require(match.roles.get(seat) != "computer", "computers_seat", seat=seat)
        self._require(not PAIRING.fullmatch(match.setup.origin), "entrants_only")
        self._require(seat not in match.vacant, "vacant_already", seat=seat)
        self._enter("vacate", seat)

    def take(self, name: str, person: Person) -> None:
        match, offered = self.judge.match, seats_on_offer(self.judge.match)
        seat = self._seat(name) if name else "".join(offered[:1])
        self._require(seat in offered, "not_vacant", seats=offered)
        # They would know the secrets of two seats.
        self._require(not match.has_played(person), "played_before")
        self._enter("replace", seat, accounts=(person,))

    def deadline(self, clock: Mapping[str, str]) -> None:
        timing = read_timing(as_settings(self.judge.match.timing), clock)
        self._require(not 0 < timing.per_move < HOUR, "deadline_too_short")
        self._require(timing != self.judge.match.timing, "same_deadline")
        self._enter("deadline", timing=timing)

    def away(self, name: str, length: str) -> None:
        match, seat, due = self.judge.match, self._still_in(name), self.judge.situation.timeout
        left, entry = absence_left(match, seat), self._entry("away", seat)
        self._require(match.timing.per_move or match.timing.at, "no_deadline")
        self._require(seconds(length) > 0, "bad_duration", text=length)
        self._require(seconds(length) <= left, "absence_left", left=spell(left) if left else None)
        late = due and due.time < entry.time and any(one.seat == seat for one in due.duties)
        self._require(not late, "absence_too_late")
        self._enter("away", seat, seconds=seconds(length))

    def join(self, name: str, person: Person) -> None:
        match, own = self.judge.match, self._plays(person)
        self._require(not PAIRING.fullmatch(match.setup.origin), "entrants_only")
        offered = seats_on_offer(match)
        if offered and (fold(name) in ("", *map(fold, offered)) or match.has_played(person)):
            self.take(name, person)
            return
        self._require(own is None or own in match.gone, "two_seats", name=person.name)
        (name,) = seat_names([name or person.name])
        seat = next((seat for seat in match.accounts if fold(seat) == fold(name)), name)
        self._require(seat in match.gone or seat not in match.accounts, "seat_taken", seat=seat)
        self._require(len(match.seats) - len(match.gone) < match.rules.players[-1], "game_full")
        self._enter("join", seat, accounts=(person,))

    def forfeit(self, name: str) -> None:
        self._enter("forfeit", self._still_in(name), seconds=SECRETS_KEPT)

    def resign(self, name: str) -> None:
        self._enter("resign", self._still_in(name))

    def draw(self, name: str) -> None:
        seat = self._still_in(name)
        self._require(seat not in self.judge.match.offers, "already_offered")
        self._enter("offer", seat)

    def end(self, winner: str = "") -> None:
        if self.judge.match.kept_until and not winner:
            self._enter("reveal")
        else:
            self._enter("end", self._seat(winner) if winner else "")

    def adjust(self, text: str) -> None:
        self._enter("adjust", text=text)

    def move(self, name: str, text: str) -> None:
        seat = self._seat(name)
        self._enter("order", seat, text=self._legal(seat, text, Channel.OPEN))

    def place(self, name: str, text: str) -> None:
        match, seat = self.judge.match, self.seat_to_place(name)
        # Otherwise a late placement would be taken for a move, which cannot be taken back.
        secret = any(duty.secret for duty in match.duties) or match.rules.letter(match.state, seat)
        self._require(secret or match.outcome, "not_secret")
        order = self._legal(seat, text, Channel.TOLD)
        self._require(len(order.encode()) <= match.rules.sealed_size, "too_long")
        self.judge.enter(orders.told_entry(match, self._entry("order", seat, text=order)))

    def seat_to_place(self, name: str) -> str:
        """An act that needs consent cannot be a secret: asking for it would publish it."""
        seat = self._seat(name)
        key = "place_by_opponent" if self.source else "place_from_shell"
        self._require(not self._needs_consent(self._entry("order", seat)), key, seat=seat)
        return seat

    def undo(self) -> None:
        # A moderator who sees no answer to the line may well ask again in the shell.
        done = any(one.kind in ("undo", "ask_undo") and not one.source for one in self._unseen)
        self._require(not done, "undone_already")
        self._require(target := self.judge.match.last_act(), "nothing_to_undo")
        if self.source and self.judge.match.revealed:
            age = self.source.time - self.judge.match.entries[target - 1].time
            self._require(age <= SECRETS_KEPT, "result_final")
        self._enter("undo", target=target)

    def agree(self, name: str) -> None:
        match, seat = self.judge.match, self._seat(name)
        known = not any(one.kind in ("ask", "ask_undo") for one in self._unseen)
        self._require(match.asked and known and seat not in match.consents, "nothing_to_agree")
        self.judge.enter(self._entry("consent", seat))
        self._carry_out()

    def _enter(self, kind: Kind, seat: str = "", **more: Any) -> None:
        self._require(kind in ("undo", "reveal") or not self.judge.match.outcome, "game_over")
        entry = self._entry(kind, seat, **more)
        if self._needs_consent(entry):
            self._ask_consent(entry, self._own_seats[0] if len(self._own_seats) == 1 else "")
        else:
            self.judge.enter(entry)

    @property
    def _own_seats(self) -> list[str]:
        """The shell does not say which moderator is at it, so any that plays needs consent."""
        people = [self.source.author] if self.source else self.judge.shared.moderators
        return [seat for seat in map(self._plays, people) if seat]

    def _needs_consent(self, entry: Entry) -> bool:
        situation, own = self.judge.situation, self._own_seats
        for_self = entry.kind in ("forfeit", "order", "vacate") and own == [entry.seat]
        if self.by == "player" or not own or for_self:
            return False
        # Whoever has let the grace run out, or has no page to agree on, would never answer.
        absent = entry.kind in ("forfeit", "vacate") and entry.seat in situation.overdue
        void = entry.kind == "end" and not entry.seat and Halt.DELETED in situation.halts
        return entry.kind in _DECISIVE and not (absent or void)

    def _ask_consent(self, act: Entry, own_seat: str) -> None:
        judge, match = self.judge, self.judge.match
        act = replace(act, source=None)
        # A consent that is on its way to one request must not land on another.
        for earlier in match.entries[::-1]:
            if earlier.kind == "consent" or act.time - earlier.time >= HOUR:
                break
            other = earlier.kind == "ask" or (earlier.kind == "ask_undo" and act.kind != "undo")
            self._require(not other, "asked_lately")
        if act.kind == "undo":
            judge.enter(self._entry("ask_undo", own_seat, target=act.target))
        else:
            with orders.game_code():  # what cannot be done is refused now
                match.at(len(match.entries)).add(act)
            judge.enter(self._entry("ask", own_seat, act=act))
        what = describe(match, match.entries[-1])
        request = Message("referee.consent_wanted", what=what, talk=judge.situation.talk)
        for seat in self._yet_to_agree():
            key = f"consent-{len(match.entries)}"
            judge.ruling.remarks.append(Tell(key, match.accounts[seat], request))
        self._carry_out()  # against computers alone there is nobody to ask

    def _carry_out(self) -> None:
        match = self.judge.match
        if match.asked and not self._yet_to_agree():
            self.judge.enter(replace(match.asked, time=match.entries[-1].time, source=self.source))

    def _yet_to_agree(self) -> list[str]:
        """Whoever is out has no say, unless their going out is what ended the game."""
        match = self.judge.match
        settled = match.consents | (set() if match.outcome else match.gone)
        return [seat for seat in match.seats if seat not in settled and match.accounts[seat]]

    @property
    def _unseen(self) -> list[Entry]:
        return self.judge.unseen_at(self.source) if self.source else []

    def _entry(self, kind: Kind, seat: str = "", **more: Any) -> Entry:
        time = self.source.time if self.source else self.judge.situation.now
        return Entry(kind, time, self.by, seat, source=self.source, **more)

    def _legal(self, seat: str, text: str, channel: Channel) -> str:
        self._require(not self.judge.match.outcome, "game_over")
        post = orders.post_of(self.source) if self.source else Post(0, self.judge.situation.now)
        return str(orders.legal(self.judge.match, seat, text, channel, post))

    def _plays(self, person: Person | None) -> str | None:
        seat = self.judge.match.seat_of(person)
        return seat if seat in self.judge.match.seats else None

    def _seat(self, name: str) -> str:
        match = self.judge.match
        return find_seat(match.seats, name, seats_by_account(match))

    def _still_in(self, name: str) -> str:
        seat = self._seat(name)
        self._require(seat not in self.judge.match.gone, "already_out", seat=seat)
        return seat

    @staticmethod
    def _require(condition: object, key: str, **values: object) -> None:
        if not condition:
            raise Illegal(Message(f"referee.{key}", **values))

"""The rules: days, nights, silent players, and who may know what.

Onlookers see who owes an order, who has posted, whose order is refused and who gets a letter, and
when. So none of that depends on a role: everyone names a player each night, any living name is
legal, and everyone gets a letter of one size at the same moments.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import pbp
from pbp import Audience, Channel, Dice, Duty, Illegal, Message, Outcome, Post, Sighting
from pbp.boards import Choose, Count, Option, Tap, Write
from pbp.games.mafia.notation import NOBODY, NOTE_SIZE, Notation, Order
from pbp.games.mafia.settings import MOST_PLAYERS, Role, cast, roles_of

_TRUCE = 6  # days and nights in a row in which nobody goes out


class Event(NamedTuple):
    what: Message
    votes: Count = Count()


@dataclass
class Phase:
    """A day or a night. A day has a second round if there is a runoff."""

    day: int = 1
    night: bool = False
    round: int = 1
    rounds: int = 1  # of a night
    runoff: tuple[str, ...] = ()
    count: Count = field(default_factory=Count)
    named: dict[str, str] = field(default_factory=dict)  # secret, as are the notes
    notes: dict[str, str] = field(default_factory=dict)  # of this round
    posted: set[str] = field(default_factory=set)  # in this round
    timed_out: set[str] = field(default_factory=set)  # in this round
    noted: set[str] = field(default_factory=set)  # have posted, or been marked as silent


@dataclass
class State:
    roles: dict[str, str]
    alive: list[str]
    phase: Phase = field(default_factory=Phase)
    quiet: int = 0
    missed: dict[str, int] = field(default_factory=dict)
    substitutes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # accounts, by seat
    findings: dict[str, dict[str, bool]] = field(default_factory=dict)  # by investigator
    # The latest round of a night to have ended, and each seat's choice and note in it.
    last_round: int = 0
    heard: list[tuple[str, str, str]] = field(default_factory=list)
    nights: list[dict[str, str]] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    news: list[Message] = field(default_factory=list)


class Mafia(pbp.Rules[State, Order, dict[str, Any]]):
    version = 2
    players = range(4, MOST_PLAYERS + 1)

    def __init__(self, seats: Sequence[str], settings: Mapping[str, Any]) -> None:
        super().__init__(seats, settings)
        self.known_roles, self.cast = roles_of(settings), cast(settings, len(seats))
        self.gang_size = sum(self.known_roles[card].side == "mafia" for card in self.cast)
        lengths = [len(name.encode()) + 6 for name in (*seats, NOBODY)]
        self.sealed_size = 32 + max(lengths) + NOTE_SIZE
        # A letter has each fact twice, as JSON and in words.
        partners = (self.gang_size - 1) * (3 * max(lengths) + NOTE_SIZE)
        title = max(len(repr((card, self.known_roles[card])).encode()) for card in self.cast)
        self.letter_size = 600 + 2 * (title + partners + sum(lengths))

    def set_up(self, dice: Dice) -> State:
        cards = list(self.cast)
        roles = {seat: cards.pop(dice.below(len(cards))) for seat in self.seats}
        return State(roles, list(self.seats))

    def role(self, state: State, seat: str) -> Role:
        return self.known_roles[state.roles[seat]]

    def living(self, state: State, side: str) -> list[str]:
        return [seat for seat in state.alive if self.role(state, seat).side == side]

    # Orders.

    def owed(self, state: State) -> list[Duty]:
        phase, duties = state.phase, []
        turn = f"{'night' if phase.night else 'day'} {phase.day}.{phase.round}"
        for seat in state.alive:
            done, missed = seat in phase.posted, state.missed.get(seat, 0)
            if seat in phase.timed_out or (done and phase.night):
                continue
            prod = "open" if self._is_open(state, seat) else "silent" if missed else ""
            what = Message("mafia.owes", night=phase.night, round=phase.round, done=done, prod=prod)
            opened = 0 < missed == self.settings["missed"] and phase.round == 1
            duties.append(Duty(seat, turn, what, phase.night, done, calls_moderator=opened))
        return duties

    def _notation(self, state: State) -> Notation:
        nicknames = {
            nickname: seat
            for nickname, player in self.settings["nicknames"].items()
            for seat in self.seats
            if player.casefold() == seat.casefold()
        }
        accounts = {name: seat for seat, names in state.substitutes.items() for name in names}
        known = tuple((nicknames | accounts).items())
        return _notation(self.seats, known, tuple(state.alive))

    def sight(self, state: State, seat: str, text: str) -> Sighting:
        if seat not in self.seats:  # a host writes "Vote: Bob" to show how it is done
            return Sighting.CHAT
        notation, night = self._notation(state), state.phase.night
        seen = notation.sight(text)
        if seen is not Sighting.ORDER and seat in state.alive and notation.only_names(seat, text):
            # At night the answer is to seal it.
            return Sighting.ORDER if night else Sighting.MENTION
        # At night a question would invite an open order.
        return Sighting.CHAT if seen is Sighting.MENTION and night else seen

    def parse(self, state: State, seat: str, text: str) -> Order:
        voted = state.phase.count.choice_of(seat)
        return self._notation(state).parse(seat, text, night=state.phase.night, voted=voted)

    def parse_post(self, state: State, seat: str, text: str, post: Post) -> Order:
        order = self.parse(state, seat, text)
        linked = order.kind == "vote" and not state.phase.night
        return order._replace(revision=post.revision if linked else 0)

    def topic(self, order: Order) -> None:
        """Each vote is played: one that makes a majority cannot be taken back."""

    def spell_order(self, order: Order) -> Message:
        return Message("mafia.order", kind=order.kind, name=_public(order.name), note=order.note)

    def check(self, state: State, seat: str, order: Order, channel: Channel) -> None:
        phase = state.phase
        if seat not in self.seats:
            raise Illegal(Message("mafia.host"))
        if seat not in state.alive:
            raise Illegal(Message("mafia.out", name=seat))
        if phase.night and channel is Channel.OPEN:
            refusal = pbp.Exposed if order.kind == "name" else Illegal
            raise refusal(Message("mafia.seal_it"))
        if not phase.night and (channel is not Channel.OPEN or order.kind == "name"):
            raise Illegal(Message("mafia.vote_openly"))
        if order.name not in ("", NOBODY, *state.alive):
            raise Illegal(Message("mafia.out", name=order.name))
        if seat in phase.timed_out:
            raise Illegal(Message("mafia.too_late"))
        if phase.runoff and order.name not in ("", *phase.runoff):
            raise Illegal(Message("mafia.in_runoff", names=list(map(_public, phase.runoff))))

    def apply(self, state: State, seat: str, order: Order, channel: Channel, dice: Dice) -> State:
        phase = state.phase
        if order.kind == "silence":
            phase.timed_out.add(seat)
            state.missed[seat] = state.missed.get(seat, 0) + (seat not in phase.noted)
        else:
            phase.posted.add(seat)
            state.missed[seat] = 0
            if phase.night:
                phase.named[seat], phase.notes[seat] = order.name or NOBODY, order.note
            else:
                self._count(state, seat, order)
        phase.noted.add(seat)
        return self._go_on(state, dice)

    def _count(self, state: State, seat: str, order: Order) -> None:
        count = state.phase.count
        if order.kind == "vote":
            state.phase.count = count.cast(seat, order.name, order.revision)
        else:
            state.phase.count = count.withdraw(seat)
        state.news = [Message("mafia.votes", seat=seat, kind=order.kind, name=_public(order.name))]

    def default_order(self, state: State, seat: str, dice: Dice) -> Order:
        return Order("silence")

    def random_order(self, state: State, seat: str, random: Random) -> Order:
        phase = state.phase
        names = phase.runoff or [*state.alive, NOBODY]
        if phase.night:
            return Order("name", random.choice(names), random.choice(["", "z" * NOTE_SIZE]))
        if random.random() < 0.1:
            return Order("unvote")
        return Order("vote", random.choice(random.choice([names, phase.count.leaders or names])))

    def taps(self, view: dict[str, Any], duty: Duty) -> Sequence[Tap]:
        """The same for every seat."""
        nobody = Message("mafia.nobody", night=view["night"])
        options = tuple(Option(name or nobody) for name in view["runoff"] or (*view["alive"], ""))
        label = Message("mafia.tap", night=view["night"])
        if view["night"]:
            example = f"{view['alive'][0]}, …"
            return [Choose(options, label=label), Write(example, label=Message("mafia.tap_note"))]
        taps: list[Tap] = [Choose(options, label=label, line=Message("mafia.vote_line"))]
        if view["count"].choice_of(duty.seat) is not None:
            unvote = Message("mafia.order", kind="unvote", name="", note="")
            taps.append(Choose((Option(unvote),), label=unvote, line=""))
        return taps

    def free_taps(self, view: dict[str, Any], seat: str | None) -> Sequence[Tap]:
        if seat or not view["open"]:
            return []
        label, line = Message("mafia.tap_join"), Message("mafia.join_line")
        return [Choose(tuple(map(Option, view["open"])), label=label, line=line)]

    # Days and nights.

    def _go_on(self, state: State, dice: Dice) -> State:
        phase = state.phase
        agreed = self.settings["majority"] and phase.count.majority(len(state.alive))
        if not self.outcome(state) and (agreed or not self.owed(state)):
            (self._end_night_round if phase.night else self._end_vote)(state, dice)
        return state

    def _end_vote(self, state: State, dice: Dice) -> None:
        phase, tie = state.phase, self.settings["tie"]
        leaders = phase.count.leaders or (NOBODY,)
        tied = [_public(name) for name in leaders] if len(leaders) > 1 else []
        if tied and tie == "runoff" and not phase.runoff:
            self._record(state, [Message("mafia.runoff", day=phase.day, names=tied)], phase.count)
            state.phase = Phase(phase.day, round=2, runoff=leaders, noted=phase.noted)
            return
        name = NOBODY if tied and tie in ("nobody", "runoff") else leaders[0]
        if tied and tie == "lot":
            name = leaders[dice.below(len(leaders))]
        gone = self._remove(state, [name])
        event = Message("mafia.day_ends", day=phase.day, gone=gone, tie=tie if tied else "")
        self._record(state, [event], phase.count)
        self._end_phase(state, bool(gone))
        # Without `reveal`, how many of the mafia are left is a secret.
        mafia = len(self.living(state, "mafia")) if self.settings["reveal"] else self.gang_size
        state.phase = Phase(phase.day, True, 1, self.settings["night_rounds"] if mafia > 1 else 1)

    def _end_night_round(self, state: State, dice: Dice) -> None:
        phase = state.phase
        state.heard = [
            (seat, name, phase.notes.get(seat, "")) for seat, name in phase.named.items()
        ]
        if phase.round < phase.rounds:
            state.last_round = phase.round
            phase.round, phase.notes, phase.posted, phase.timed_out = (
                phase.round + 1,
                {},
                set(),
                set(),
            )
            state.news = [Message("mafia.next_round", round=phase.round)]
            return
        state.last_round = 0
        state.nights.append(dict(phase.named))
        gone = self._remove(state, self._resolve_night(state, dice))
        self._record(state, [Message("mafia.night_ends", day=phase.day, gone=gone)])
        self._end_phase(state, bool(gone))
        state.phase = Phase(phase.day + 1)

    def _resolve_night(self, state: State, dice: Dice) -> list[str]:
        """Blocks come first, then all else at once. Gives those who die."""
        gang = self.living(state, "mafia")
        actions: dict[str, str] = {seat: self.role(state, seat).action for seat in state.alive}
        if not any(actions[seat] == "kill" for seat in gang):
            actions |= dict.fromkeys(gang, "kill")
        named = {seat: state.phase.named.get(seat, NOBODY) for seat in state.alive}
        named = {seat: name for seat, name in named.items() if name in state.alive}
        blocked = {name for seat, name in named.items() if actions[seat] == "block"}

        def doing(action: str) -> dict[str, str]:
            free = (seat for seat in named if seat not in blocked)
            return {seat: named[seat] for seat in free if actions[seat] == action}

        for seat, name in doing("investigate").items():
            role = self.role(state, name)
            state.findings.setdefault(seat, {})[name] = (role.side == "mafia") != role.disguised
        targets, gang_votes = [], Count()
        for seat, name in doing("kill").items():
            if seat in gang:
                gang_votes = gang_votes.cast(seat, name)
            else:
                targets.append(name)
        if leaders := gang_votes.leaders:
            targets.append(leaders[dice.below(len(leaders))])
        return [name for name in targets if name not in doing("protect").values()]

    def _end_phase(self, state: State, death: bool) -> None:
        state.quiet = 0 if death else state.quiet + 1
        limit = 2 * self.settings["missed"]
        silent = [seat for seat in state.alive if 0 < limit <= state.missed.get(seat, 0)]
        if silent and not self.outcome(state):
            event = Message("mafia.removed", gone=self._remove(state, silent))
            self._record(state, [*state.news, event])

    def _remove(self, state: State, names: Sequence[str]) -> list[Message]:
        """Says who they were in the order of the seats, which tells nothing of who killed whom."""
        gone = [seat for seat in state.alive if seat in names]
        state.alive = [seat for seat in state.alive if seat not in names]
        roles = [self.role(state, seat).title if self.settings["reveal"] else None for seat in gone]
        return [
            Message("mafia.person", name=seat, role=role)
            for seat, role in zip(gone, roles, strict=True)
        ]

    def _record(self, state: State, news: list[Message], count: Count | None = None) -> None:
        state.news = news
        state.events.append(Event(news[-1], count or Count()))

    def outcome(self, state: State) -> Outcome | None:
        mafia, loners = self.living(state, "mafia"), self.living(state, "alone")
        if not state.alive:
            return Outcome((), "empty")
        if len(loners) == 1 and len(state.alive) <= 2:
            return Outcome(tuple(loners), "alone")
        if loners or 0 < 2 * len(mafia) < len(state.alive):
            return Outcome((), "truce") if state.quiet >= _TRUCE else None
        side = "mafia" if mafia else "town"
        return Outcome(tuple(one for one in self.seats if self.role(state, one).side == side), side)

    # Players who leave, and their substitutes.

    def forfeit(self, state: State, seat: str, dice: Dice) -> State:
        if seat in state.alive:
            phase, state.quiet = state.phase, 0
            self._record(state, [Message("mafia.leaves", gone=self._remove(state, [seat]))])
            # A night order that names the seat stands, since to ask again would show whose it is.
            phase.count = phase.count.withdraw(seat).strike(seat)
            phase.runoff = tuple(name for name in phase.runoff if name != seat)
        return self._go_on(state, dice)

    def has_stake(self, state: State, seat: str) -> bool:
        return seat in state.alive

    def open_seats(self, state: State) -> list[str]:
        return [seat for seat in state.alive if self._is_open(state, seat)]

    def _is_open(self, state: State, seat: str) -> bool:
        return bool(0 < self.settings["missed"] <= state.missed.get(seat, 0))

    def hand_over(self, state: State, seat: str, accounts: Sequence[str]) -> State:
        state.missed[seat], state.substitutes[seat] = 0, tuple(accounts)
        return state

    # Who may know what.

    def view(self, state: State, reader: str | Audience) -> dict[str, Any]:
        phase, over = state.phase, bool(self.outcome(state))
        known = [
            seat
            for seat in self.seats
            if reader in (seat, Audience.REVEALED)
            or (self.settings["reveal"] and seat not in state.alive)
        ]
        nights = state.nights if reader is Audience.REVEALED else []
        return {
            "day": 0 if over else phase.day,
            "night": phase.night,
            "round": phase.round,
            "rounds": phase.rounds,
            "runoff": tuple(map(_public, phase.runoff)),
            "alive": tuple(state.alive),
            "open": () if over else tuple(self.open_seats(state)),
            "substitutes": dict(state.substitutes),
            "cast": tuple(
                (self.known_roles[card], self.cast.count(card)) for card in dict.fromkeys(self.cast)
            ),
            "roles": {seat: self.role(state, seat).title for seat in known},
            "count": phase.count,
            "events": tuple(state.events),
            "nights": tuple(
                tuple((seat, night[seat]) for seat in self.seats if night.get(seat) in self.seats)
                for night in nights
            ),
            "news": Message("mafia.news", items=tuple(state.news)) if state.news else None,
        }

    def letter(self, state: State, seat: str) -> Message | None:
        if seat not in state.alive:
            return None
        role, found = self.role(state, seat), state.findings.get(seat, {})
        partners = [
            one
            for one in self.seats
            if one != seat and self.role(state, one).side == role.side == "mafia"
        ]
        # With the day and the round in it, everyone's letter changes whenever anyone's does.
        return Message(
            "mafia.role_letter",
            day=state.phase.day,
            round=state.last_round,
            role=state.roles[seat],
            en=role.en,
            ru=role.ru,
            partners=partners,
            heard=[[by, _public(name), note] for by, name, note in state.heard if by in partners],
            guilty=[name for name in found if found[name]],
            clear=[name for name in found if not found[name]],
        )


@lru_cache(32)
def _notation(
    seats: tuple[str, ...], nicknames: tuple[tuple[str, str], ...], alive: tuple[str, ...]
) -> Notation:
    return Notation(seats, dict(nicknames), alive)


def _public(name: str) -> str:
    """Templates get an empty name for nobody."""
    return "" if name == NOBODY else name

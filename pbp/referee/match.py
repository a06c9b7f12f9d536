"""A game's state: what replaying its journal gives."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pbp.core.game import Game
from pbp.core.message import Message, Words
from pbp.core.rules import Audience, Channel, Dice, Duty, Outcome
from pbp.core.sheet import Paper, Sheet
from pbp.fairness.commitments import commit, seat_context
from pbp.fairness.dice import FairDice
from pbp.journal.entries import Entry, Setup
from pbp.referee.catalogue import rules_of, sheet_of

# The kinds of entry that change the position, and so can be undone.
_PLAYS = frozenset(
    {"order", "default", "past", "adjust", "expose", "resign", "forfeit", "end", "offer"}
)


class DieNeeded(Exception):
    """A dry run has come to a die or a draw."""


class _NoDice:
    def below(self, bound: int) -> int:
        raise DieNeeded


class _Throw(NamedTuple):
    """What the dice stand on, besides the seed and the page."""

    counter: int
    post: str
    time: int


class Match:
    def __init__(self, game: Game, page_id: int, setup: Setup, entries: Iterable[Entry] = ()):
        self.game = game
        self.page_id = page_id
        self.setup = setup
        self.seats = tuple(seat.name for seat in setup.seats)
        self.rules = rules_of(game, setup.version)(self.seats, setup.settings)
        self.entries: list[Entry] = []
        self.accounts = {seat.name: seat.accounts for seat in setup.seats}
        self.keys: dict[str, str] = {}
        self.paused = False
        self.undo_asked = 0  # the entry that a playing moderator wants undone
        self.consents: set[str] = set()
        self.dry = False  # nothing is rolled, drawn or revealed
        self._orders: dict[tuple[str, str], Any] = {}  # as they were read, by seat and text
        self._standing: dict[int, _Throw] = {}  # the plays not undone, by number
        self._throw = _Throw(self._begin(), "", 0)
        for entry in entries:
            self.add(entry)

    def at(self, count: int) -> "Match":
        """A separate match, as it stood after so many entries."""
        return Match(self.game, self.page_id, self.setup, self.entries[:count])

    def add(self, entry: Entry) -> None:
        if entry.kind in _PLAYS:
            throw = self._throw_for(entry)
            self._throw = throw._replace(counter=self._play(entry, throw))
            self._standing[len(self.entries) + 1] = throw
            self.undo_asked = 0
        else:
            self._administer(entry)
        self.entries.append(entry)

    @property
    def outcome(self) -> Outcome | None:
        return self._stopped or self.rules.outcome(self.state)

    @property
    def duties(self) -> Sequence[Duty]:
        return () if self.outcome else self.rules.owed(self.state)

    def duty_of(self, seat: str) -> Duty | None:
        return next((duty for duty in self.duties if duty.seat == seat), None)

    def seat_of(self, user_id: int) -> str | None:
        owners = self.accounts.items()
        return next((seat for seat, people in owners for one in people if one.id == user_id), None)

    def view(self) -> Any:
        """What everyone may see now."""
        revealed = self.outcome and not self.dry
        return self.rules.view(self.state, Audience.REVEALED if revealed else Audience.PUBLIC)

    def ending(self) -> Message | None:
        if self._stopped:
            return Message(f"referee.ending_{self._stopped.ending}")
        return Message(f"{self.game.name}.ending_{self.outcome.ending}") if self.outcome else None

    def sheet(self, words: Words) -> Sheet[Any]:
        setup = self.setup
        paper = Paper(
            setup.game, words, self.seats, setup.settings, setup.look, setup.file_namespaces
        )
        return sheet_of(self.game, paper)

    def spell(self, entry: Entry) -> Message | str:
        """Its text for people, even if it is a secret."""
        key = entry.seat, entry.text
        return self.rules.spell_order(self._orders[key]) if key in self._orders else entry.text

    def commitment(self, entry: Entry) -> str:
        return commit(entry.salt, seat_context(self.page_id, entry.seat), entry.typed)

    def last_play(self) -> int:
        """The number of the entry that an undo would take back, or 0."""
        for number in reversed(self._standing):
            entry = self.entries[number - 1]
            if entry.kind == "past" or (self.setup.adopted_at and number <= len(self.seats)):
                break
            if entry.kind not in ("expose", "offer") or (entry.kind == "offer" and self._stopped):
                return number
        return 0

    def stands(self, number: int) -> bool:
        """Whether an entry is a play that has not been undone."""
        return number in self._standing

    def _begin(self) -> int:
        dice = FairDice(self.setup.seed, self.page_id, 0, "", 0)
        self.state = self.rules.set_up(dice)
        self.gone: set[str] = set()
        self.offers: set[str] = set()
        self._stopped: Outcome | None = None
        return dice.counter

    def _throw_for(self, entry: Entry) -> _Throw:
        if entry.kind != "order" or entry.by != "player" or not entry.source:
            return self._throw
        post = entry.text if entry.channel is Channel.OPEN else self.commitment(entry)
        return _Throw(self._throw.counter, post, entry.source.time)

    def _play(self, entry: Entry, throw: _Throw) -> int:
        fair = FairDice(self.setup.seed, self.page_id, *throw)
        dice: Dice = _NoDice() if self.dry else fair
        rules, seat = self.rules, entry.seat
        match entry.kind:
            case "order":
                order = self._orders[seat, entry.text] = rules.parse(self.state, seat, entry.text)
                self.state = rules.apply(self.state, seat, order, entry.channel, dice)
                if seat not in self.offers:
                    self.offers.clear()  # playing on declines a draw
            case "default":
                order = rules.default_order(self.state, seat, dice)
                self.state = rules.apply(self.state, seat, order, entry.channel, dice)
            case "past" | "adjust":
                self.state = rules.adjust(self.state, entry.text, dice)
            case "expose":
                self.state = rules.expose(self.state, seat)
            case "resign" | "forfeit":
                self.state = rules.forfeit(self.state, seat, dice)
                self.gone.add(seat)
            case "offer":
                self.offers.add(seat)
                if self.offers | self.gone == set(self.seats):
                    self._stopped = Outcome((), "agreed")
            case "end":
                ending = "stopped" if entry.by == "moderator" else "abandoned"
                self._stopped = Outcome((seat,) if seat else (), ending)
        return fair.counter

    def _administer(self, entry: Entry) -> None:
        match entry.kind:
            case "key":
                self.keys[entry.seat] = entry.text
            case "pause" | "resume":
                self.paused = entry.kind == "pause"
            case "replace":
                self.accounts[entry.seat] = entry.accounts
                self.keys.pop(entry.seat, None)
            case "ask_undo":
                self.undo_asked, self.consents = entry.target, {entry.seat}
            case "consent":
                self.consents.add(entry.seat)
            case "undo":
                self._undo(entry.target)

    def _undo(self, target: int) -> None:
        # What stands is played again with the dice that it had. The counter is never rewound.
        self._standing = {n: throw for n, throw in self._standing.items() if n < target}
        self.undo_asked = 0
        dry, self.dry = self.dry, False
        self._begin()
        for number, throw in self._standing.items():
            self._play(self.entries[number - 1], throw)
        self.dry = dry

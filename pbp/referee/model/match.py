"""A game's state: what replaying its journal gives."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, NamedTuple

from pbp.core.durations import spell
from pbp.core.game import Game
from pbp.core.message import Message, Words
from pbp.core.prose import Account, Prose, Roster
from pbp.core.rules import Audience, Channel, Dice, Duty, Outcome, Rules
from pbp.core.sheet import Paper, Sheet, secrets_adopted
from pbp.core.version import __version__
from pbp.fairness.commitments import commit, derive_salt, derive_seed, seat_context
from pbp.fairness.dice import FairDice
from pbp.journal.entries import Entry, Person, Setup
from pbp.referee.model.catalogue import rules_of, sheet_class
from pbp.referee.model.deadlines import spell_timing
from pbp.referee.model.names import fold

# These leave the position as it is, so an undo of an earlier entry leaves them standing.
_ABOUT_SEATS = frozenset({"key", "replace", "extend", "vacate"})
_ABOUT_THE_JOURNAL = frozenset(
    {"pause", "resume", "ask", "ask_undo", "consent", "undo", "deadline", "away"}
)
_FOR_A_SEAT = {"default", "expose", "resign", "forfeit", "offer", "consent", "away"}
_FOR_A_SEAT |= _ABOUT_SEATS - {"extend"}


class DieNeeded(Exception):
    """A dry run has come to a die or a draw."""


class NoDice:
    def below(self, bound: int) -> int:
        raise DieNeeded


class _Throw(NamedTuple):
    """What the dice stand on, besides the page."""

    period: int
    counter: int
    post: str
    time: int


class Period(NamedTuple):
    """A stretch of play whose dice come from one seed."""

    name: str
    start: int  # after so many entries


class Snapshot(NamedTuple):
    """A prose game at the start of a period. The journal alone gives the same."""

    made_by: str  # the version of pbp
    entries: int
    time: int  # of the latest
    periods: int
    throw: _Throw
    paused: bool
    keys: dict[str, str]
    state: str


class Match:
    asked: Entry | None  # what a moderator who plays wants done
    periods: list[Period]
    state: Any
    keys: dict[str, str]  # each seat's public one

    def __init__(
        self,
        game: Game,
        page_id: int,
        setup: Setup,
        entries: Iterable[Entry] = (),
        revealed_seeds: Sequence[str] = (),
        start: Snapshot | None = None,
    ) -> None:
        """`page_id` is that of its first page. An outsider gives the seeds of its periods.

        With `start`, `entries` are those after it, and blanks stand in for the earlier ones.
        """
        self.start = start
        self.game = game
        self.page_id = page_id
        self.setup = setup
        self.dry = False  # nothing is rolled, drawn or revealed
        players = [seat.name for seat in setup.seats if seat.role != "host"]
        self._first_rules = rules_of(game, setup.version)(players, setup.settings)
        self._first_rules.host_seats = tuple(one.name for one in setup.seats if one.role == "host")
        self._revealed_seeds = revealed_seeds
        self._replay(entries)

    def at(self, count: int) -> "Match":
        """A separate match, as it stood after so many entries."""
        entries = self.entries[self.skipped : count]
        return Match(self.game, self.page_id, self.setup, entries, self._revealed_seeds, self.start)

    @property
    def skipped(self) -> int:
        """So many entries are blanks."""
        return self.start.entries if self.start else 0

    def snapshot(self) -> Snapshot | None:
        """For a match whose latest entry has begun a period. None if it holds more than play."""
        if not isinstance(self.rules, Prose) or self.asked or self.timing != self.setup.timing:
            return None
        so_far = len(self.entries), self.entries[-1].time, len(self.periods), self._throw
        state = self.rules.pack(self.state)
        return Snapshot(__version__, *so_far, self.paused, dict(self.keys), state)

    def add(self, entry: Entry) -> None:
        """Plays an entry, with no check but that its seat is there."""
        self.check_seat(entry)
        if entry.kind in _ABOUT_THE_JOURNAL:
            self._administer(entry)
        else:
            throw = self._throw_for(entry)
            self._throw = throw._replace(counter=self._play(entry, throw))
            self._standing[len(self.entries) + 1] = throw
            if entry.kind not in _ABOUT_SEATS or (self.asked and self.asked.kind == entry.kind):
                self.asked = None
        self.entries.append(entry)
        period = self.rules.dice_period(self.state)
        if period != self.periods[-1].name and not self.outcome:
            self.periods.append(Period(period, len(self.entries)))

    def check_seat(self, entry: Entry) -> None:
        """Raises LookupError for a seat that the game lacks. Rules trust the one that they get."""
        # Anybody may write in a prose game, and its clock gives orders too.
        needs_one = entry.kind in _FOR_A_SEAT or (
            entry.kind == "order" and not isinstance(self.rules, Prose)
        )
        if (entry.seat or needs_one) and entry.seat not in self.accounts and entry.kind != "join":
            raise LookupError(entry.seat)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If an error leaves the block, the match is as it was before."""
        count = len(self.entries)
        try:
            yield
        except Exception:
            dry, self.dry = self.dry, False
            self._replay(self.entries[self.skipped : count])
            self.dry = dry
            raise

    @property
    def seats(self) -> tuple[str, ...]:
        """All but the hosts', with those that were left."""
        return self.rules.seats

    @property
    def hosts(self) -> tuple[Person, ...]:
        return tuple(one for seat in self.rules.host_seats for one in self.accounts[seat])

    @property
    def outcome(self) -> Outcome | None:
        return self._stopped or self.rules.outcome(self.state)

    @property
    def revealed(self) -> bool:
        """Whether the game is over and its secrets are public."""
        return self.outcome is not None and not self.kept_until

    @property
    def duties(self) -> Sequence[Duty]:
        return () if self.outcome else self.rules.owed(self.state)

    def duty_of(self, seat: str, name: str | None = None) -> Duty | None:
        """The seat's duty of that name, or else its first."""
        own = (duty for duty in self.duties if duty.seat == seat)
        return next((duty for duty in own if name in (None, duty.name)), None)

    def seat_of(self, person: Person | None) -> str | None:
        """A host who also plays is at the player's seat."""
        seats = (*self.seats, *self.rules.host_seats) if person and person.id else ()
        own = (
            seat for seat in seats for one in self.accounts[seat] if person and one.id == person.id
        )
        return next(own, None)

    def holder(self, seat: str) -> str:
        """Who is credited with a seat: its own name, unless it has passed to other people."""
        now, first = self.accounts[seat], {one.id for one in self._first_accounts[seat]}
        handed_over = now and first.isdisjoint(one.id for one in now)
        return ", ".join(one.name for one in now) if handed_over else seat

    def label(self, seat: str) -> str:
        """A seat's name on the page, with its holder's."""
        return seat if fold(holder := self.holder(seat)) == fold(seat) else f"{holder} ({seat})"

    @property
    def result(self) -> Outcome | None:
        """The outcome as people read it."""
        outcome = self.outcome
        return outcome and Outcome(tuple(map(self.label, outcome.winners)), outcome.ending)

    @property
    def joinable(self) -> bool:
        grows = type(self.rules).add_seat is not Rules.add_seat
        return grows or bool(self.rules.open_seats(self.state))

    def has_played(self, person: Person) -> bool:
        """Whether they ever held a seat, and so may know its secrets."""
        seats = (one.accounts for one in self.setup.seats if one.role != "host")
        held = (*seats, *(entry.accounts for entry in self.entries))
        return any(one.id == person.id for people in held for one in people)

    @property
    def draw_agreed(self) -> bool:
        """Whether every seat that is still in the game has offered a draw."""
        rest = (seat for seat in self.seats if seat not in self.gone | self.offers)
        return bool(self.offers) and not any(self.rules.has_stake(self.state, one) for one in rest)

    def view(self) -> Any:
        """What everyone may see now."""
        revealed = self.revealed and not self.dry
        return self.rules.view(self.state, Audience.REVEALED if revealed else Audience.PUBLIC)

    def letters(self, seat: str) -> tuple[Message | None, Message | None]:
        """What only this seat may read now: its letter, and what a new holder or key is sent."""
        letter = self.rules.letter(self.state, seat)
        due = letter or seat in self.keys or self.accounts[seat] != self._first_accounts[seat]
        return letter, self.rules.briefing(self.state, seat) if due else None

    def ending(self) -> Message | None:
        """A sentence on how the game ended."""
        if self._stopped:
            return Message(f"referee.ending_{self._stopped.ending}")
        return Message(f"{self.game.name}.ending_{self.outcome.ending}") if self.outcome else None

    def sheet(self, words: Words) -> Sheet[Any]:
        """A new sheet for the seats that there are now."""
        setup, joined = self.setup, self.seats[len(self._first_rules.seats) :]
        look = setup.settings, setup.look, setup.file_namespaces
        return sheet_class(self.game)(Paper(setup.game, words, self.seats, *look, joined))

    def spell(self, entry: Entry) -> Message | str:
        """Its text for people, even if it is a secret."""
        key = entry.seat, entry.text
        return self.rules.spell_order(self._orders[key]) if key in self._orders else entry.text

    def commitment(self, entry: Entry) -> str:
        """The hash that fixes a secret order."""
        return commit(entry.salt, seat_context(self.page_id, entry.seat), entry.typed)

    def seed(self, period: int) -> str:
        """Revealing one period's tells nothing of another's."""
        if period < len(self._revealed_seeds):
            return self._revealed_seeds[period]
        return derive_seed(self.setup.later_seed, period) if period else self.setup.seed

    def salt(self, label: str) -> str:
        """One that anyone can work out when the present period is revealed, and nobody before."""
        return derive_salt(self.seed(len(self.periods) - 1), label)

    def last_act(self, *, plays_only: bool = False) -> int:
        """The number of the entry that an undo would take back, or 0."""
        if isinstance(self.rules, Prose):
            return 0  # a roll is made once, and people mend their own text
        # The referee would only make some of these again.
        passed_over = {"key", "expose", "draw", "reveal", *(_ABOUT_SEATS if plays_only else ())}
        secrets = secrets_adopted(self.seats, self.setup.look) if self.setup.adopted_at else 0
        fixed = max(self.periods[-1].start, secrets)
        for number in reversed(self._standing):
            entry = self.entries[number - 1]
            if entry.kind == "past" or number <= fixed:
                break
            open_offer = entry.kind == "offer" and not self._stopped
            if not (entry.kind in passed_over or open_offer or entry.by == "computer"):
                return number
        return 0

    def stands(self, number: int) -> bool:
        """Whether an entry has not been undone."""
        return number in self._standing

    def _replay(self, entries: Iterable[Entry]) -> None:
        self.entries: list[Entry] = []
        self.paused = False
        self.timing = self.setup.timing
        self.asked = None
        self.consents: set[str] = set()
        self._orders: dict[tuple[str, str], Any] = {}  # as they were read, by seat and text
        self._standing: dict[int, _Throw] = {}  # the entries not undone, by number
        self._throw = _Throw(0, self._begin(), "", 0)
        self.periods = [Period(self.rules.dice_period(self.state), 0)]
        if (start := self.start) and isinstance(self.rules, Prose):
            self.state = self.rules.unpack(start.state)
            self._follow(self.rules.roster(self.state))
            self.entries = [Entry("past", start.time, "clock")] * start.entries
            period = Period(self.rules.dice_period(self.state), start.entries)
            self.periods = [period] * start.periods
            self._throw, self.paused, self.keys = start.throw, start.paused, dict(start.keys)
        for entry in entries:
            self.add(entry)

    def _begin(self) -> int:
        dice = FairDice(self.setup.seed, self.page_id, 0, "", 0)
        self.rules = self._first_rules
        self.state = self.rules.set_up(dice)
        self.accounts = {seat.name: seat.accounts for seat in self.setup.seats}
        self.roles = {seat.name: seat.role for seat in self.setup.seats}
        self.keys = {}
        self.gone: set[str] = set()
        self.offers: set[str] = set()
        self.vacant: set[str] = set()  # seats that anyone may take
        self.kept_until = 0  # the game is over, but its secrets are kept until this time
        self._first_accounts = dict(self.accounts)
        self._stopped: Outcome | None = None
        self._roster: Roster | None = None
        if isinstance(self.rules, Prose):
            seats = {seat: _accounts(self.accounts[seat]) for seat in self.seats}
            roster = Roster(seats, _accounts(self.hosts))
            self.rules.open(self.state, roster, self.setup.timing.zone)
        return dice.counter

    def _throw_for(self, entry: Entry) -> _Throw:
        throw = self._throw._replace(period=len(self.periods) - 1)
        if entry.kind != "order" or entry.by != "player" or not entry.source:
            return throw
        post = entry.text if entry.channel is Channel.OPEN else self.commitment(entry)
        return throw._replace(post=post, time=entry.source.time)

    def _play(self, entry: Entry, throw: _Throw) -> int:
        fair = FairDice(self.seed(throw.period), self.page_id, *throw[1:])
        dice: Dice = NoDice() if self.dry else fair
        rules, seat = self.rules, entry.seat
        match entry.kind:
            case "order":
                order = self._orders[seat, entry.text] = rules.parse(self.state, seat, entry.text)
                self.state = rules.apply(self.state, seat, order, entry.channel, dice)
                if seat not in self.offers:
                    self.offers.clear()  # playing on declines a draw
            case "default":
                duty = self.duty_of(seat, entry.duty)
                if duty and duty.default:
                    order = rules.parse(self.state, seat, duty.default)
                else:
                    order = rules.default_order(self.state, seat, dice)
                self.state = rules.apply(self.state, seat, order, entry.channel, dice)
            case "past" | "adjust":
                self.state = rules.adjust(self.state, entry.text, dice)
            case "expose":
                self.state = rules.expose(self.state, seat)
            case "replace" | "resign" | "forfeit" | "vacate" if isinstance(rules, Prose):
                rules.reseat(self.state, seat, _accounts(entry.accounts))
            case "join":
                self._seat(seat, entry.accounts)
                self.state = self.rules.add_seat(self.state, seat, dice)
            case "resign" | "forfeit":
                self.state = rules.forfeit(self.state, seat, dice)
                self.gone.add(seat)
            case "offer" | "draw":
                self.offers.add(seat)
                if entry.kind == "draw" or self.offers | self.gone == set(self.seats):
                    self._stopped = Outcome((), "agreed")
            case "end":
                ending = "stopped" if entry.by == "moderator" else "abandoned"
                self._stopped = Outcome((seat,) if seat else (), ending)
            case "reveal":
                self.kept_until = 0
            case "key":
                self.keys[seat] = entry.text
            case "vacate":
                self.vacant.add(seat)
            case "replace":
                self.vacant.discard(seat)
                self.accounts[seat] = entry.accounts
                if self.roles.get(seat) != "host":
                    self.roles[seat] = "player" if entry.accounts else "computer"
                names = [one.name for one in entry.accounts]
                self.state = rules.hand_over(self.state, seat, names)
                self.keys.pop(seat, None)
        if entry.kind in ("forfeit", "end") and entry.seconds and self.outcome:
            self.kept_until = entry.time + entry.seconds
        if self._stopped and entry.kind in ("offer", "draw", "end"):
            self.state = rules.stop(self.state, self._stopped)
        if isinstance(rules, Prose) and (roster := rules.roster(self.state)) is not self._roster:
            self._follow(roster)
        return fair.counter

    def _follow(self, roster: Roster) -> None:
        """A prose game's own orders say who plays and who hosts."""
        hosts = {host_seat(one.name): (one,) for one in roster.hosts}
        self._roster, self.rules = roster, copy(self.rules)
        self.rules.seats, self.rules.host_seats = tuple(roster.seats), tuple(hosts)
        self.accounts = self._first_accounts = {
            seat: tuple(Person(one.id, one.name) for one in people)
            for seat, people in {**roster.seats, **hosts}.items()
        }

    def _seat(self, seat: str, people: tuple[Person, ...]) -> None:
        for left in self.gone:
            self.accounts[left] = tuple(one for one in self.accounts[left] if one not in people)
        self.accounts[seat] = self._first_accounts[seat] = people
        self.keys.pop(seat, None)
        self.gone.discard(seat)
        if seat not in self.seats:
            self.rules = copy(self.rules)
            self.rules.seats += (seat,)

    def _administer(self, entry: Entry) -> None:
        match entry.kind:
            case "pause" | "resume":
                self.paused = entry.kind == "pause"
            case "ask" | "ask_undo":
                undo = Entry("undo", entry.time, "moderator", target=entry.target)
                self.asked, self.consents = entry.act or undo, {entry.seat}
            case "deadline":
                self.timing, self.asked = entry.timing or self.timing, None
            case "consent":
                self.consents.add(entry.seat)
            case "undo":
                self._undo(entry.target)

    def _undo(self, target: int) -> None:
        # What stands is played again with the dice that it had. The counter is never rewound.
        self._standing = {
            number: throw
            for number, throw in self._standing.items()
            if number < target
            or (number > target and self.entries[number - 1].kind in _ABOUT_SEATS)
        }
        self.asked = None
        dry, self.dry = self.dry, False
        self._begin()
        for number, throw in self._standing.items():
            self._play(self.entries[number - 1], throw)
        self.dry = dry


def host_seat(account: str) -> str:
    return f"{account} (host)"


def _accounts(people: Iterable[Person]) -> tuple[Account, ...]:
    return tuple(Account(one.id, one.name) for one in people)


def describe(match: Match, entry: Entry) -> Message:
    """One public line about an entry."""
    secret = entry.kind == "order" and entry.channel is not Channel.OPEN
    if entry.kind == "order" and isinstance(match.rules, Prose):
        return Message("referee.as_it_is", text=match.spell(entry))
    return Message(
        f"referee.entry_{'secret' if secret else entry.kind}",
        seat=entry.seat,
        text="" if secret else match.spell(entry),
        by=entry.by,
        optional=entry.optional,
        length=spell(entry.seconds),
        timing=entry.timing and spell_timing(entry.timing),
        accounts=[person.name for person in entry.accounts],
        undone=describe(match, match.entries[entry.target - 1]) if entry.target else None,
        act=describe(match, entry.act) if entry.act else None,
    )


def author_name(match: Match, entry: Entry) -> str:
    """Empty if unknown. An agreed act stands on the last consent, which is no moderator's post."""
    source = entry.source
    agreed = entry.kind != "consent" and any(
        (one.kind, one.source) == ("consent", source) for one in match.entries
    )
    return source.author.name if source and source.author and not agreed else ""

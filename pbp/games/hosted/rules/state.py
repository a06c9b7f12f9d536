"""A hosted game's state. All of it is public, and its parts never change in place."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from pbp.boards.votes import Count
from pbp.core.names import fold
from pbp.core.prose import Account, Note, Roster
from pbp.games.hosted.rules.calendar import Step, following, label_in
from pbp.games.hosted.rules.schedule import Schedule, next_opening

MOST_SEATS = 500
ROLLS_SHOWN = 50  # and so many end a period, whose record lists them
FOR_EVER = 2**40

Kind = Literal["poll", "ballot", "collection", "private", "kept"]


class Settings(Struct, frozen=True):
    missed: Annotated[int, Meta(ge=0, le=1000)] = 10  # rounds in a row; 0 sets no limit
    seats_each: Annotated[int, Meta(ge=1, le=MOST_SEATS)] = 1


class Standing(Struct, frozen=True):
    """How a seat has played."""

    posted: int = 0  # the revision of its turn in this round
    time: int = 0  # of that turn
    missed: int = 0
    away: int = 0  # until this time
    away_since: int = 0  # the round in which that was declared
    excused: bool = False  # in this round
    reserved: str = ""  # the list gives it to somebody whose account is not known


class Round(Struct, frozen=True):
    label: str
    opened: int  # 0: before pbp came
    level: int = 2
    footer: str = ""  # the heading that new rounds go above


class Roll(Struct, frozen=True):
    number: int
    by: str
    notation: str
    dice: tuple[int, ...]
    total: int
    label: str
    picked: str
    revision: int

    @property
    def result(self) -> str:
        """In no language, so that `verify` can find it in any."""
        if self.picked:
            return f"{self.notation} = {self.total}: {self.picked}"
        dice = f" ({', '.join(map(str, self.dice))})" if self.dice != (self.total,) else ""
        return f"{self.notation}{dice} = {self.total}"


class Sealed(Struct, frozen=True):
    hashed: str
    revision: int
    text: str | None = None  # once it is revealed


class Box(Struct, frozen=True, omit_defaults=True):
    """A poll, a collection, or one text that its author keeps sealed."""

    number: int
    kind: Kind
    name: str
    revision: int
    options: tuple[str, ...] = ()
    page: str | None = None
    section: tuple[str, ...] = ()
    until: int = 0
    voters: tuple[str, ...] = ()  # by default, every seat
    owner: int = 0  # the account that keeps it
    also: dict[str, str] = {}  # other names for its options
    open: bool = True
    count: Count = field(default_factory=Count)
    sealed: dict[str, Sealed] = {}  # by seat
    counted: dict[str, int] = {}  # a closed ballot's tally

    @property
    def tally(self) -> dict[str, int]:
        if self.kind == "ballot":
            return self.counted
        counts = {row.choice: len(row.votes) for row in self.count.rows(self.options)}
        return {option: counts[option] for option in self.options}

    @property
    def leaders(self) -> list[str]:
        """Several are a tie."""
        most = max(self.tally.values(), default=0)
        return [option for option, votes in self.tally.items() if votes == most > 0]


class Flag(Struct, frozen=True):
    """An edit for the hosts to look at."""

    kind: Literal["late", "unstruck"]
    name: str
    revision: int
    label: str = ""


class Event(Struct, frozen=True):
    text: str
    label: str = ""  # by default, of the next round


class State(Struct):
    limit: int
    seats_each: int
    zone: str = "UTC"
    roster: Roster = field(default_factory=lambda: Roster({}, ()))
    standings: dict[str, Standing] = {}
    closed_list: bool = False  # players may not bring seats of their own
    lists: tuple[str, ...] = ()  # headings that hosts have named as lists of seats
    pages: tuple[str, ...] = ()
    homes: tuple[str, ...] = ("",)  # the pages that have had the rounds, the present one last
    moving: str = ""  # the next, once a host has edited it
    round: Round | None = None
    rounds: int = 0  # how many have been opened
    past: tuple[str, ...] = ()  # the latest closed rounds' labels, folded
    step: Step = field(default_factory=Step)
    schedule: Schedule = field(default_factory=Schedule)
    grace: int = 0
    wanted: str = ""  # the label of the round that a host has asked for
    events: tuple[Event, ...] = ()
    flags: tuple[Flag, ...] = ()
    rolls: list[Roll] = []
    rolled: int = 0
    boxes: dict[int, Box] = {}  # the open ones
    closed: list[Box] = []
    numbered: int = 0
    period: int = 0
    unproved: int = 0  # so many rolls were made in this period
    prove_at: int = 0
    news: list[Note] = []

    def copy(self) -> "State":
        own = {
            name: getattr(self, name).copy() for name in ("standings", "rolls", "boxes", "closed")
        }
        return replace(self, news=[], **own)

    def holder(self, seat: str) -> Account | None:
        return next(iter(self.roster.seats.get(seat, ())), None)

    def is_free(self, seat: str) -> bool:
        return not (self.roster.seats[seat] or self.standings[seat].reserved)

    def seat_named(self, name: str) -> str:
        """By its whole name; empty if there is none."""
        return next((seat for seat in self.roster.seats if fold(seat) == fold(name)), "")

    def awaited(self, time: int) -> Iterator[str]:
        """The seats whose players are here."""
        for seat, people in self.roster.seats.items():
            if people[1:] or (people and self.standings[seat].away <= time):
                yield seat

    def note(self, seat: str, **changes: object) -> None:
        self.standings[seat] = replace(self.standings[seat], **changes)

    def label_of(self, heading: str) -> str:
        """Empty if the heading names no round."""
        label = label_in(heading, self.step.parts)
        if label and (label.is_usual or fold(label.text) in self.past):
            return label.text
        # The game's own labels count, even if they have outgrown the calendar or outlived it.
        own = (self.round.label, self.next_label) if self.round else ()
        text = label.text if label else heading
        return text if fold(text) in map(fold, own) else ""

    def is_current(self, heading: str) -> bool:
        return bool(self.round and fold(self.label_of(heading)) == fold(self.round.label))

    def is_round(self, heading: str) -> bool:
        """The present one or a closed one. A proposal's number may look like a label too."""
        return self.is_current(heading) or fold(self.label_of(heading)) in self.past

    @property
    def next_label(self) -> str:
        return self.wanted or (following(self.round.label, self.step) if self.round else "1")

    @property
    def scheduled(self) -> int | None:
        return next_opening(self.schedule, self.round.opened if self.round else 0, self.zone)

    @property
    def next_round(self) -> int | None:
        """When it opens, unless somebody's edit changes that."""
        if self.wanted:
            return 1
        moments = [self.scheduled]
        if self.schedule.all_in and self.round:
            turns = [self.standings[seat].time for seat in self.awaited(self.round.opened)]
            if turns and all(turns):
                moments.append(max(*turns, self.round.opened + self.schedule.least))
        return min(filter(None, moments), default=None)

    def events_for(self, label: str, *, unlabelled: bool) -> tuple[Event, ...]:
        labels = (fold(label), "") if unlabelled else (fold(label),)
        return tuple(event for event in self.events if fold(event.label) in labels)

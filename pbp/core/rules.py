"""The game protocol. Rules are pure: no I/O, no clock, no randomness but the dice handed in."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from random import Random
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from pbp.core.errors import Illegal
from pbp.core.message import Message

State = TypeVar("State")
Order = TypeVar("Order")
View = TypeVar("View")


class Dice(Protocol):
    def below(self, bound: int) -> int:
        """A fair number from 0 to bound - 1. Pick a card when it is drawn; never shuffle ahead."""
        ...


class Channel(StrEnum):
    """How an order reached the referee."""

    OPEN = "open"
    SEALED = "sealed"
    TOLD = "told"  # in private, to a moderator, who entered it


class Audience(Enum):
    """Readers of a view other than one seat."""

    PUBLIC = "public"
    REVEALED = "revealed"  # everyone, once the game is over


class Sighting(Enum):
    """What a talk line without "Move:" before it is."""

    CHAT = "chat"
    MENTION = "mention"  # chat with a whole order inside: the referee asks
    ORDER = "order"


@dataclass(frozen=True)
class Duty:
    """An order that a seat owes. Duties are public, so they must not depend on a secret."""

    seat: str
    turn: str  # names the occasion; a new value starts a new clock
    what: Message  # a phrase such as "a volley of 2 shots"
    secret: bool = False  # to be sealed
    optional: bool = False  # no reminders, no forfeit: at the deadline the default order is played
    calls_moderator: bool = False  # the rules cannot go on alone, so the moderators are told
    name: str = ""  # tells apart the duties that one seat has at once
    seconds: int = 0  # its own time limit, in place of the game's
    default: str = ""  # its own order for a missed deadline, which then costs no forfeit


@dataclass(frozen=True)
class Post:
    """Where and when an order was written. An order from the shell has revision 0."""

    revision: int
    time: int  # in seconds since 1970
    section: str = ""  # the heading that it stands under


@dataclass(frozen=True)
class Outcome:
    winners: tuple[str, ...]  # nobody: a draw
    ending: str  # a short name; the game's message "ending_<name>" tells it to players


class Rules(ABC, Generic[State, Order, View]):
    """The rules of one game between the given seats.

    An order is any value whose str() is its canonical text: the journal stores that, and `parse`
    must read it back. Methods that return a state may change the one they are given.
    """

    version: ClassVar[int] = 1
    players: ClassVar[range] = range(2, 3)
    # Whether an order on the talk page runs on over the following lines of its post.
    multiline: ClassVar[bool] = False
    # Whether this version's games were begun when orders were read otherwise. `verify` then does
    # not blame the referee for refusing what is now understood, or playing what no longer is.
    reread: ClassVar[bool] = False
    # Whether the reasons for refusing a sealed order show nothing of it, and so may be public.
    discreet: ClassVar[bool] = False
    # Whether play may go on for ever, and at times with nobody owing an order.
    endless: ClassVar[bool] = False
    # The seats of those who run the game. They may give orders, but are not among `seats`.
    host_seats: tuple[str, ...] = ()
    # Sealed orders and letters are padded to so many bytes of UTF-8, so their length tells nothing.
    sealed_size: int = 96
    letter_size: int = 512
    # A longer order is padded to a multiple of its size, up to so many times that.
    sealed_blocks: int = 1

    def __init__(self, seats: Sequence[str], settings: Mapping[str, Any]) -> None:
        """Raise BadSettings if the game cannot be played so."""
        self.seats = tuple(seats)
        self.settings = settings

    @abstractmethod
    def set_up(self, dice: Dice) -> State: ...

    @abstractmethod
    def owed(self, state: State) -> Sequence[Duty]:
        """Who owes an order. A seat may have several duties, each under a name of its own."""

    @abstractmethod
    def parse(self, state: State, seat: str, text: str) -> Order:
        """Read plain text, whoever's turn it is. Raise Unreadable or Ambiguous."""

    @abstractmethod
    def check(self, state: State, seat: str, order: Order, channel: Channel) -> None:
        """Raise Illegal, OutOfTurn or Exposed. A seat that owes nothing may still be let act.

        Whether an open order is refused, and why, is public: it must not depend on a secret.
        The reason for refusing a sealed one is told only to its sender.
        """

    @abstractmethod
    def apply(self, state: State, seat: str, order: Order, channel: Channel, dice: Dice) -> State:
        """Play a checked order or a default one. This never refuses."""

    @abstractmethod
    def view(self, state: State, reader: str | Audience) -> View:
        """What a seat or an audience may know: comparable data that shares nothing mutable."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None: ...

    @abstractmethod
    def forfeit(self, state: State, seat: str, dice: Dice) -> State:
        """The seat resigns or is put out."""

    @abstractmethod
    def default_order(self, state: State, seat: str, dice: Dice) -> Order:
        """What is played for a seat that has let its duty's deadline pass. It ends that duty."""

    @abstractmethod
    def random_order(self, state: State, seat: str, random: Random) -> Order:
        """Any legal order for a seat that has a duty; it is sent sealed if the duty is secret."""

    def sight(self, state: State, seat: str, text: str) -> Sighting:
        return Sighting.CHAT

    def parse_post(self, state: State, seat: str, text: str, post: Post) -> Order:
        """Read what a person has written. What the order needs of the post goes into its text."""
        return self.parse(state, seat, text)

    def reply_to(self, state: State, seat: str, order: Order) -> Message | None:
        """What the referee answers, in public, under an open order that it has just played."""
        return None

    def add_seat(self, state: State, seat: str, dice: Dice) -> State:
        """Somebody joins, or takes a seat that was left. Raise a Refusal to turn them away."""
        raise Illegal(Message("core.no_joining"))

    def open_seats(self, state: State) -> Sequence[str]:
        """Seats that stay in play, and that an outsider may take over with "Join:". Public."""
        return ()

    def hand_over(self, state: State, seat: str, accounts: Sequence[str]) -> State:
        """The seat has passed to these accounts, by "Join:" or at a moderator's word."""
        return state

    def stop(self, state: State, outcome: Outcome) -> State:
        """The game has ended outside its rules: by an agreed draw, or by the referee."""
        return state

    def has_stake(self, state: State, seat: str) -> bool:
        """Whether a draw needs this seat. It is public, so it must not depend on a secret."""
        return True

    def dice_period(self, state: State) -> str:
        """When this name changes, the seed and the secrets so far are revealed. Play goes on."""
        return ""

    def topic(self, order: Order) -> str | None:
        """Of a seat's waiting orders on one topic only the latest is played; None plays each."""
        return ""

    def supersedes(self, order: Order, earlier: Order) -> bool:
        """False plays both of one topic: the earlier says something that the later leaves out."""
        return True

    def spell_order(self, order: Order) -> Message | str:
        """The order as people read it in announcements, logs and replays."""
        return str(order)

    def letter(self, state: State, seat: str) -> Message | None:
        """What only this seat may read, with JSON values. It is sent whenever it changes.

        Everyone sees that a letter was sent, so when it changes must not depend on a secret.
        """
        return None

    def briefing(self, state: State, seat: str) -> Message | None:
        """What a newcomer to the seat must be told in private; by default its letter."""
        return self.letter(state, seat)

    def expose(self, state: State, seat: str) -> State:
        """The seat has been warned that it posted a secret in the open."""
        return state

    def adjust(self, state: State, text: str, dice: Dice) -> State:
        """A moderator's public change to the position. Raise a Refusal before changing anything."""
        raise Illegal(Message("core.no_adjustments"))

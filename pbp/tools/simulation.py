"""Random or computer play of any game, as journal entries. The same seed plays the same."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from pbp.core.errors import BadSettings, GameCrash, PbpError, Refusal
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.core.prose import Prose
from pbp.core.rules import Channel, Duty
from pbp.fairness.commitments import derive_salt
from pbp.journal.entries import Entry, Person, Seat, Setup, Source, Timing
from pbp.referee.model import orders
from pbp.referee.model.catalogue import check_computer, check_player_count
from pbp.referee.model.match import Match
from pbp.referee.ruling import steps

# Many times the longest game that people would play by post.
MOST_ENTRIES = 20_000
# So much is played of a game that has no end.
ENDLESS_ENTRIES = 200
# How often a seat uses an order that it need not give.
_KEEN = 0.25
_NAMES = ("Ann", "Bob", "Vera", "Gleb", "Dina", "Egor", "Zoya", "Ivan", "Kira", "Lev")


class Stuck(PbpError):
    """The game cannot be played to its end: its rules are at fault."""


@dataclass(frozen=True)
class Played:
    match: Match
    waits: int  # rounds in which all who owed an order posted once, or a deadline passed
    problem: Message | None = None

    @property
    def posts(self) -> int:
        return sum(entry.kind == "order" for entry in self.match.entries)


def new_match(
    game: Game, players: int, settings: Mapping[str, Any], seed: str, computers: int = 0
) -> Match:
    """`settings` are as the game's `prepare` gives them. The first seats are the computer's."""
    if issubclass(game.rules[-1], Prose):
        raise BadSettings(Message("testing.prose", game=game.name))
    check_player_count(game, players)
    if computers:
        check_computer(game)
    if computers > players:
        raise BadSettings(Message("testing.many_computers", players=players))
    names = [*_NAMES[:players], *(f"Player {n + 1}" for n in range(len(_NAMES), players))]
    seats = tuple(
        Seat(name, (), "computer") if number <= computers else Seat(name, (Person(number, name),))
        for number, name in enumerate(names, 1)
    )
    rules = game.name, game.rules[-1].version, seats, dict(settings)
    setup = Setup(*rules, {}, Timing(), "en", ("File",), seed, 0, later_seed=f"{seed} later")
    return Match(game, 1, setup)


def simulate_game(
    game: Game, players: int, settings: Mapping[str, Any], seed: str, computers: int = 0
) -> Played:
    """One whole game, or as much of it as its rules allow."""
    match, waits = new_match(game, players, settings, seed, computers), 0
    try:
        for _ in play_out(match, Random(seed), match.add):
            waits += 1
    except Exception as error:
        return Played(match, waits, crash(error))
    return Played(match, waits)


def play_out(
    match: Match, random: Random, add: Callable[[Entry], None], most: int = MOST_ENTRIES
) -> Iterator[None]:
    """Plays to the end, and yields after each round. `add` must add the entry to the match."""
    while not match.outcome:
        duties = list(match.duties)
        if match.rules.endless and (not duties or len(match.entries) >= ENDLESS_ENTRIES):
            return
        if not duties:
            raise Stuck(Message("testing.dead_end"))
        if len(match.entries) >= most:
            raise Stuck(Message("testing.endless", most=most))
        random.shuffle(duties)
        for duty in _still_owed(match, duties):
            if match.roles.get(duty.seat) == "computer":
                if not duty.optional:
                    add(computers_entry(match, duty))
            elif not duty.optional or random.random() < _KEEN:
                add(random_entry(match, duty, random))
        # Nobody was obliged to post, so only the deadline moves the game on.
        if all(duty.optional for duty in duties):
            for duty in _still_owed(match, duties):
                add(steps.default_entry(duty, len(match.entries) + 1))
        yield


def _still_owed(match: Match, duties: list[Duty]) -> Iterator[Duty]:
    for duty in duties:
        if (now := match.duty_of(duty.seat, duty.name)) and now.turn == duty.turn:
            yield now


def random_entry(match: Match, duty: Duty, random: Random) -> Entry:
    """It is read back and checked, as a player's order is."""
    seat, channel = duty.seat, Channel.SEALED if duty.secret else Channel.OPEN
    text = str(match.rules.random_order(match.state, seat, random))
    if refusal := orders.refusal(match, seat, text, channel):
        problem = Message("testing.refused", seat=seat, text=text, reason=refusal.message)
        raise Stuck(problem) from refusal
    number = len(match.entries) + 1
    source = Source(number, number, match.accounts[seat][0], "talk")
    if channel is Channel.OPEN:
        return Entry("order", number, "player", seat, text, source=source)
    salt = derive_salt(match.setup.seed, f"simulated {number}")
    return Entry("order", number, "player", seat, text, channel, text, salt, source)


def computers_entry(match: Match, duty: Duty) -> Entry:
    """As the referee would make it."""
    text = steps.computers_text(match, duty)
    try:
        return steps.computers_move(match, duty, text, len(match.entries) + 1)
    except Refusal as refusal:
        values = {"seat": duty.seat, "text": text, "reason": refusal.message}
        raise Stuck(Message("testing.computer_refused", **values)) from refusal


def crash(error: BaseException) -> Message:
    """Unlike a real game, a simulated one has no secret that the error's text could give away."""
    if isinstance(error, GameCrash) and error.__cause__:
        return crash(error.__cause__)
    if isinstance(error, PbpError):
        return error.message
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    return Message("testing.crash", error=repr(error), place=f"{frame.filename}:{frame.lineno}")

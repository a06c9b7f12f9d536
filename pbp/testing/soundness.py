"""What must hold in any position: its duties, its orders, and the ways out of it."""

from collections.abc import Iterator
from random import Random

from pbp.core.errors import Refusal
from pbp.core.rules import Channel, Duty
from pbp.journal.entries import Entry
from pbp.referee.model.match import Match
from pbp.referee.model.orders import refusal
from pbp.referee.ruling.steps import default_entry
from pbp.testing.faults import require
from pbp.testing.snapshots import as_data, difference
from pbp.tools.simulation import ENDLESS_ENTRIES, computers_entry

NONSENSE = ("?", "Hello, all!", "0", "-1", "9" * 30, "²", "ё ё", ", ,", "a\nb")
_ORDERS_TRIED = 3


def check_position(match: Match) -> None:
    if outcome := match.outcome:
        require(set(outcome.winners) <= set(match.seats), "strange_winner", names=outcome.winners)
        return
    owing = [(duty.seat, duty.name) for duty in match.duties]
    require(owing or match.rules.endless, "dead_end")
    for seat, name in owing:
        require(seat in match.accounts and seat not in match.gone, "strange_duty", seat=seat)
        require(owing.count((seat, name)) == 1, "two_duties", seat=seat)


def check_orders(match: Match, random: Random) -> None:
    """The journal keeps only an order's text."""
    rules, state = match.rules, match.state
    for duty in list(match.duties) * _ORDERS_TRIED:
        order = rules.random_order(state, duty.seat, random)
        text = str(order)
        changed = difference(as_data(order), as_data(rules.parse(state, duty.seat, text)), "order")
        require(not changed, "reads_otherwise", text=text, difference=changed)
        fits = not duty.secret or len(text.encode()) <= rules.sealed_size
        require(fits, "order_too_long", text=text, size=rules.sealed_size)


def check_computer(match: Match) -> None:
    """After a lost reply the referee rules again, and must come to the same move."""
    for duty in match.duties if match.game.computer else ():
        if not duty.optional:
            one, other = (computers_entry(match, duty).text for _ in range(2))
            require(one == other, "computer_differs", one=one, other=other)


def some_orders(match: Match, random: Random) -> list[str]:
    """Texts that are likely to be legal for some seats and refused to others."""
    now = [str(match.rules.random_order(match.state, duty.seat, random)) for duty in match.duties]
    past = [entry.text for entry in match.entries if entry.kind == "order"]
    return [text for texts in (now, past) for text in random.sample(texts, min(2, len(texts)))]


def refusals(match: Match, random: Random) -> Iterator[Refusal]:
    """Anyone can post anything at any time, and the rules may raise nothing else."""
    orders = some_orders(match, random)
    for text in [*orders, *(order[:-1] or order for order in orders), *NONSENSE]:
        for seat in match.seats if text in orders else [random.choice(match.seats)]:
            match.rules.sight(match.state, seat, text)
            for channel in Channel:
                if reason := refusal(match, seat, text, channel):
                    yield reason


def miss_deadline(match: Match, duty: Duty) -> None:
    match.add(default_entry(duty, len(match.entries) + 1))
    after = match.duty_of(duty.seat, duty.name)
    require(not after or after.turn != duty.turn, "duty_stays", seat=duty.seat, turn=duty.turn)
    check_position(match)


def abandon(match: Match, most: int) -> None:
    """Or the referee would go on playing an empty game for ever."""
    while match.duties and not (match.rules.endless and len(match.entries) >= ENDLESS_ENTRIES):
        require(len(match.entries) < most, "endless_defaults", most=most)
        miss_deadline(match, match.duties[0])


def forfeit(match: Match, seat: str) -> None:
    match.add(Entry("forfeit", len(match.entries) + 1, "moderator", seat))
    check_position(match)

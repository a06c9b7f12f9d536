"""The log, cut up for reading: into seasons, phases, and runs of one Party's doings."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pbp.core.message import Message
from pbp.games.smuta.rules.state import Entry

_TURN = "smuta.log_turn"
_DEALING = {f"smuta.log_{key}" for key in ("party", "draws", "party_card")}
# Too slight to be the news in the banner.
_ROUTINE = {_TURN, *_DEALING}
_ROUTINE |= {f"smuta.log_{key}" for key in ("discards", "reshuffle", "roll_off", "order")}


class Paragraph(NamedTuple):
    phase: Message | None  # if one begins here
    party: str
    lines: list[Message]  # none if the Party let its turn go by
    inner: bool = False  # part of the turn above, such as a side's roll in a battle


def seasons(log: Sequence[Entry]) -> dict[int, tuple[Entry, ...]]:
    return {season: tuple(entries) for season, entries in groupby(log, lambda entry: entry.season)}


def paragraphs(entries: Sequence[Entry]) -> list[Paragraph]:
    found: list[Paragraph] = []
    dealt: dict[str, Paragraph] = {}  # a Party's draws as the season opens are told together
    phase = None
    for _, party, message in entries:
        if message.key == _TURN:
            found.append(Paragraph(None if message == phase else message, party, []))
            phase = message
        elif phase is None and message.key in _DEALING:
            if party not in dealt:
                dealt[party] = Paragraph(None, party, [])
                found.append(dealt[party])
            dealt[party].lines.append(message)
        elif found and found[-1].party == party:
            found[-1].lines.append(message)
        else:
            found.append(Paragraph(None, party, [message], inner=phase is not None))
    return found


def news(log: Sequence[Entry], most: int) -> list[Entry]:
    """The last few things worth telling, in their order."""
    found = []
    for entry in reversed(log):
        if entry.message.key not in _ROUTINE:
            found.append(entry)
            if len(found) == most:
                break
    return found[::-1]

"""Rules the moves that wait as far as the wiki shows them ruled, and no further."""

from collections.abc import Callable

from pbp.core.errors import PageBroken
from pbp.referee.match import DieNeeded
from pbp.referee.memo import Cell
from pbp.referee.reading import cells
from pbp.referee.reading.tampering import WHOLE_PAGE
from pbp.referee.ruling import moves
from pbp.referee.ruling.rulings import rule_next
from pbp.referee.sitting import Sitting

Goal = Callable[[Sitting], bool]


def trial_of(sitting: Sitting) -> Sitting:
    trial = sitting.fork()
    trial.sheet = sitting.sheet  # it remembers what it has rendered and parsed
    return trial


def faults(sitting: Sitting, text: str) -> set[str]:
    try:
        return set(sitting.sheet.faults(text, sitting.view))
    except PageBroken:
        return {WHOLE_PAGE}


def shows(sitting: Sitting, text: str) -> bool:
    return not faults(sitting, text)


def is_level(sitting: Sitting, text: str) -> bool:
    """Some orders leave no mark on a page but their cell, which the referee has cleared."""
    if not shows(sitting, text):
        return False
    held = (move.holder for move in moves.waiting(sitting))
    places = {(cell.seat, cell.number) for cell in held if isinstance(cell, Cell)}
    try:
        slots = sitting.sheet.read(text, sitting.view).slots if places else ()
    except PageBroken:
        return False
    own = (slot for slot in slots if (slot.seat, slot.number) in places)
    return not any(cells.is_blank(text[slice(*slot.span)]) for slot in own)


def level_with_page(sitting: Sitting, text: str) -> bool:
    """For a page that a moderator has ruled by hand: whether the waiting moves explain it."""

    def goal(one: Sitting) -> bool:
        return shows(one, text)

    if goal(sitting):
        return True
    if not moves.waiting(sitting) or steps_to(trial_of(sitting), goal) is None:
        return False
    rule_until(sitting, goal)
    return True


def steps_to(trial: Sitting, goal: Goal) -> int | None:
    """How many entries it takes. The trial is used up."""
    count = len(trial.match.entries)
    try:
        return len(trial.match.entries) - count if rule_until(trial, goal) else None
    except DieNeeded:
        return None


def rule_until(sitting: Sitting, goal: Goal) -> bool:
    sitting.catching_up = True
    try:
        while not goal(sitting):
            if not rule_next(sitting):
                return goal(sitting)
        return True
    finally:
        sitting.catching_up = False

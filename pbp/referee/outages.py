"""When the wiki was down, so that clocks can give that time back.

Nobody watches between runs, so an outage is taken to last from one good run to the next.
"""

from msgspec import Struct

from pbp.journal.store import Journal

_KEPT = 500


class Contact(Struct):
    last: int = 0
    failing: bool = False
    outages: list[tuple[int, int]] = []


def contact(journal: Journal) -> Contact:
    return journal.note("contact", Contact) or Contact()


def lost(journal: Journal) -> None:
    known = contact(journal)
    if not known.failing:
        known.failing = True
        journal.set_note("contact", known)


def reached(journal: Journal, now: int) -> bool:
    """Whether this ends an outage."""
    known = contact(journal)
    ended = known.failing
    if ended:
        known.outages = [*known.outages, (known.last, now)][-_KEPT:]
    known.last, known.failing = now, False
    journal.set_note("contact", known)
    return ended

"""When the wiki was down, so that clocks can give that time back.

Nobody watches between runs, so an outage is taken to last from one good run to the next.
"""

from msgspec import Struct
from msgspec.structs import replace

from pbp.journal.store import Journal

_KEPT = 500


class Contact(Struct):
    last: int = 0
    failing: bool = False
    outages: list[tuple[int, int]] = []


def contact(journal: Journal) -> Contact:
    return journal.note("contact", Contact) or Contact()


def lost(journal: Journal) -> None:
    if not contact(journal).failing:
        journal.change_note(
            "contact", Contact, lambda known: replace(known or Contact(), failing=True)
        )


def reached(journal: Journal, now: int, *, timed: bool = True) -> bool:
    """Whether this ends an outage. While no deadline runs, an idle run writes nothing."""

    def change(known: Contact | None) -> Contact:
        known = known or Contact()
        ended = [(known.last, now)] if known.failing else []
        return Contact(now, False, [*known.outages, *ended][-_KEPT:])

    failing = contact(journal).failing
    if failing or timed:
        journal.change_note("contact", Contact, change)
    return failing

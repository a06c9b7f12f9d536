"""When the wiki is ahead of the journal, makes the same rulings again instead of erasing them.

That is so after a backup is restored, and after a moderator has ruled correctly by hand.
"""

from msgspec.structs import replace

from pbp.core.errors import PageBroken, PbpError
from pbp.core.message import Message
from pbp.fairness.commitments import seat_context
from pbp.fairness.envelope import find_envelopes
from pbp.referee import ledger, moves
from pbp.referee.match import DieNeeded
from pbp.referee.records import Announcement
from pbp.referee.rulings import rule_next
from pbp.referee.sitting import Sitting


class JournalBehind(PbpError):
    pass


def shows(sitting: Sitting, text: str) -> bool:
    try:
        return not sitting.sheet.faults(text, sitting.view)
    except PageBroken:
        return False


def level_with_page(sitting: Sitting, text: str) -> bool:
    """Rules what waits as far as brings the journal to what the text shows, if anything does."""
    if shows(sitting, text):
        return True
    if not moves.waiting(sitting):
        return False
    trial = sitting.fork()
    try:
        while _step(trial):
            if shows(trial, text):
                return _reach(sitting, len(trial.match.entries))
    except DieNeeded:
        pass
    return False


def level_with_notice(sitting: Sitting, record: Announcement) -> bool:
    entry = record.entry
    if len(sitting.match.entries) >= record.number:
        return True
    if entry.source and _reach(sitting, record.number):
        return True
    # What came from the shell or the clock is nowhere in the history but in the notice.
    if entry.source or not _reach(sitting, record.number - 1):
        return False
    if record.sealed:
        from pbp.fairness.sealing import unseal

        context = seat_context(sitting.match.page_id, entry.seat)
        contents = unseal(sitting.house.private_key, context, find_envelopes(record.sealed)[0])
        entry = replace(entry, text=contents.text, typed=contents.text, salt=contents.salt)
    ledger.record(sitting, entry)
    return True


def give_up(sitting: Sitting, revision: int) -> None:
    if not sitting.overrule:
        raise JournalBehind(Message("referee.journal_behind", revision=revision))


def _reach(sitting: Sitting, count: int) -> bool:
    while len(sitting.match.entries) < count and _step(sitting):
        pass
    return len(sitting.match.entries) >= count


def _step(sitting: Sitting) -> bool:
    sitting.catching_up = True
    try:
        return rule_next(sitting)
    finally:
        sitting.catching_up = False

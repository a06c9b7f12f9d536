"""Keeps cron from mailing, every minute, a trouble that stops all games alike."""

from contextlib import suppress

from msgspec.structs import replace

from pbp.journal.store import Journal, JournalError
from pbp.referee.report import Report, Trouble
from pbp.referee.timing.durations import DAY, HOUR
from pbp.wiki.errors import LoginFailed, Unreachable

_NOTE = "stoppages"  # when each kind is next to be told
# Most outages pass by themselves; one that is a lapsed certificate or a wrong address does not.
_PATIENCE = HOUR


def hush(journal: Journal, report: Report, now: int) -> None:
    """Each stays news once a day, until a run goes through."""
    with suppress(JournalError):
        known = journal.note(_NOTE, dict[str, int]) or {}
        due = dict(known) if any(map(_kind, report.troubles)) else {}
        troubles = []
        for trouble in report.troubles:
            if kind := _kind(trouble):
                when = due.setdefault(kind, now + _PATIENCE if kind == "outage" else now)
                # A clock that was set back must not silence it.
                trouble = replace(trouble, new=not now < when <= now + DAY)
                if trouble.new:
                    due[kind] = now + DAY
            troubles.append(trouble)
        if due != known:
            journal.set_note(_NOTE, due)
        report.troubles = troubles


def _kind(trouble: Trouble) -> str:
    """Empty for the trouble of one game."""
    if isinstance(trouble.error, Unreachable):
        return "outage"
    if isinstance(trouble.error, LoginFailed):
        return "login"
    return "" if trouble.page else trouble.error.message.key

"""Goes from game to game, so that one game's trouble never stops the others."""

from collections.abc import Sequence
from contextlib import suppress

from pbp.core.errors import PbpError, internal
from pbp.core.message import Message
from pbp.journal.store import JournalError, Listing
from pbp.referee.desk import Desk, house_of
from pbp.referee.match import DieNeeded
from pbp.referee.office import Office
from pbp.referee.report import Report, Trouble
from pbp.referee.run import Progress
from pbp.referee.sitting import House, digest
from pbp.wiki.errors import LoginFailed, Unreachable
from pbp.wiki.protocol import Poll


def make_rounds(
    office: Office,
    due: Sequence[Listing],
    poll: Poll,
    report: Report,
    *,
    progress: Progress,
    overrule: bool,
) -> None:
    house = house_of(office)
    known = office.journal.note("troubles", dict[int, str]) or {}
    troubles = dict(known)
    # A page that makes the wiki fail must not stand in front of the rest at every run.
    for listing in progress(sorted(due, key=lambda one: one.id in known)):
        errors = _visit(office, house, listing, poll, report, overrule=overrule)
        troubles.pop(listing.id, None)
        stop = any(isinstance(error, Unreachable | LoginFailed | JournalError) for error in errors)
        for error in errors:
            mark = digest(repr(error.message))
            new = stop or not any(mark in marks for marks in (*known.values(), *troubles.values()))
            report.troubles.append(Trouble(listing.title, error, new))
            troubles[listing.id] = f"{troubles.get(listing.id, '')} {mark}"
            if new and not stop:
                _alert(office, house, listing, error)
        if stop:
            break
    if troubles != known:
        with suppress(JournalError):
            office.journal.set_note("troubles", troubles)


def _visit(
    office: Office, house: House, listing: Listing, poll: Poll, report: Report, *, overrule: bool
) -> list[PbpError]:
    troubles: list[PbpError] = []
    try:
        desk = Desk.open(office, house, listing.id, report)
        desk.sitting.overrule, troubles = overrule, desk.troubles
        desk.read(poll)
        desk.attend()
    except DieNeeded:
        report.remarks.append(Message("referee.dry_stop", page=listing.title))
    except PbpError as error:
        troubles.append(error)
    except Exception as error:
        troubles.append(internal(error))
    return troubles


def _alert(office: Office, house: House, listing: Listing, error: PbpError) -> None:
    """Moderators do not read cron's mail. If they cannot be told either, the terminal has it."""
    if house.moderators and error.message.key.startswith(("wiki.", "referee.")):
        with suppress(PbpError):
            desk = Desk.open(office, house, listing.id, Report())
            key = f"trouble-{desk.sitting.memo.page.newest}-{digest(repr(error.message))}"
            desk.sitting.alert(key, Message("referee.trouble", problem=error.message))
            desk.courier.deliver(talk=False)

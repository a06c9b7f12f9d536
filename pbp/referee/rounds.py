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
from pbp.wikitext import compiled

# In a long run, a game whose turn comes later than this is polled again.
_POLL_LASTS = 60
_OUTAGE = "outage"


def make_rounds(
    office: Office,
    due: Sequence[Listing],
    poll: Poll,
    report: Report,
    *,
    progress: Progress,
    overrule: bool,
) -> None:
    compiled.keep_in(None if office.dry else office.data / "cache")
    house, polled_at = house_of(office), office.wiki.now()
    known = office.journal.note("troubles", dict[int, str]) or {}
    troubles = dict(known)
    reported = {mark for marks in known.values() for mark in marks.split()}
    # A page that makes the wiki hang must not stand in front of the rest at every run.
    for listing in progress(sorted(due, key=lambda one: _OUTAGE in known.get(one.id, ""))):
        # Another run, or a restore, may have been at this game between the poll and the lock.
        if not (stored := office.journal.listing(listing.id)):
            continue
        fresh = stored == listing and office.wiki.now() - polled_at < _POLL_LASTS
        errors = _visit(office, house, listing, poll if fresh else None, report, overrule=overrule)
        cut_short = [
            one for one in errors if isinstance(one, Unreachable | LoginFailed | JournalError)
        ]
        earlier = troubles.pop(listing.id, "").split()
        # A visit that was cut short does not show that an earlier trouble is over.
        marks = {*earlier, _OUTAGE} if cut_short else set()
        for error in errors:
            mark = _mark(error.message)
            report.troubles.append(Trouble(listing.title, error, mark not in reported))
            if error not in cut_short:
                if mark not in reported:
                    _alert(office, house, listing, error)
                marks.add(mark)
                reported.add(mark)
        if marks:
            troubles[listing.id] = " ".join(sorted(marks))
        if cut_short and not _others_can_go_on(office, cut_short[0]):
            break
    if troubles != known:
        with suppress(JournalError):
            office.journal.set_note("troubles", troubles)


def _mark(trouble: Message) -> str:
    # A captcha names a page, but it is the account's trouble, and the same in every game.
    return digest(trouble.key if trouble.key == "wiki.captcha" else repr(trouble))


def _visit(
    office: Office,
    house: House,
    listing: Listing,
    poll: Poll | None,
    report: Report,
    *,
    overrule: bool,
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


def _others_can_go_on(office: Office, error: PbpError) -> bool:
    """A wiki that fails on one page may be well otherwise. One that hangs is not asked twice."""
    if error.message.key not in ("wiki.server_error", "wiki.internal_error", "wiki.not_json"):
        return False
    try:
        return not office.wiki.poll([], ask_read_only=True).read_only
    except PbpError:
        return False


def _alert(office: Office, house: House, listing: Listing, error: PbpError) -> None:
    """Moderators do not read cron's mail. If they cannot be told either, the terminal has it."""
    key = error.message.key
    if house.moderators and key.startswith(("wiki.", "referee.")) and key != "wiki.blocked":
        with suppress(PbpError):
            desk = Desk.open(office, house, listing.id, Report())
            key = f"trouble-{desk.sitting.memo.page.newest}-{digest(repr(error.message))}"
            desk.sitting.alert(key, Message("referee.trouble", problem=error.message))
            desk.courier.deliver(talk=False)

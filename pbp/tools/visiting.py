"""Goes from page to page, so that one page's trouble never stops the others and is told once."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from pbp.club.listing import ID as LOBBY
from pbp.club.listing import lobby_listing
from pbp.core.errors import BadSettings, PbpError, internal
from pbp.core.message import Message
from pbp.journal.store import GameDamaged, JournalError, Listing
from pbp.referee.installation import Installation
from pbp.referee.loop.game_visit import GameVisit, WouldReveal
from pbp.referee.loop.report import Progress, Report, Trouble
from pbp.referee.loop.visit import Visit
from pbp.referee.model.match import DieNeeded
from pbp.referee.model.records import digest
from pbp.referee.model.remarks import Tell
from pbp.wiki.errors import Blocked, Captcha, LoginFailed, ServerFault, Unreachable
from pbp.wiki.protocol import Poll

TROUBLES = "troubles"  # the note of those that have been reported, by page id
# In a long run, a page whose turn comes later than this is polled again.
_POLL_LASTS = 60
_OUTAGE = "outage"
_LONG_PAGE = 64_000  # bytes


class Round:
    def __init__(
        self,
        installation: Installation,
        poll: Poll,
        report: Report,
        *,
        overrule: bool,
        secrets: bool,
    ) -> None:
        self._installation, self._report = installation, report
        self._overrule, self._secrets = overrule, secrets
        self._moderators = installation.moderators()
        self._poll, self._polled_at = poll, installation.wiki.now()
        self._marks = installation.journal.note(TROUBLES, dict[int, str]) or {}
        self._reported = {mark for marks in self._marks.values() for mark in marks.split()}

    def make(
        self,
        due: Sequence[Listing],
        progress: Progress,
        *,
        with_lobby: bool,
        take_over: bool,
    ) -> None:
        """The lobby comes last, since it lists the games."""
        known = dict(self._marks)

        def slowness(game: Listing) -> tuple[bool, int]:
            # A page that makes the wiki hang, or is full of chatter, must not hold up the rest.
            size = max(self._poll.sizes.get(title, 0) for title in game.revisions)
            return _OUTAGE in known.get(game.id, ""), size // _LONG_PAGE

        in_turn = progress(sorted(due, key=slowness))
        if all(map(self._game, in_turn)) and with_lobby:
            self._lobby(take_over=take_over)
        if self._marks != known:
            with suppress(JournalError):
                self._installation.journal.set_note(TROUBLES, self._marks)

    def _lobby(self, *, take_over: bool) -> None:
        # Read only now, since a game's visit notes what the club's pages are to show.
        lobby = lobby_listing(self._installation)
        if lobby and (take_over or lobby.is_due(self._poll, self._installation.wiki.now())):
            from pbp.club.lobby import open_lobby

            values = self._installation, lobby, self._fresh_poll(), self._report
            self._visit(LOBBY, lobby.title, lambda: open_lobby(*values, take_over=take_over))

    def _game(self, listing: Listing) -> bool:
        def read() -> Visit:
            visit = GameVisit.open(self._installation, listing.id, self._report)
            visit.overrule, visit.show_secrets = self._overrule, self._secrets
            visit.read(self._fresh_poll() if stored == listing else None)
            return visit

        # Another run, or a restore, may have been at this game between the poll and the lock.
        stored = self._installation.journal.listing(listing.id)
        return not stored or self._visit(listing.id, listing.title, read)

    def _fresh_poll(self) -> Poll | None:
        fresh = self._installation.wiki.now() - self._polled_at < _POLL_LASTS
        return self._poll if fresh else None

    def _visit(self, page_id: int, title: str, read: Callable[[], Visit]) -> bool:
        """Whether the other pages can go on."""
        errors: list[PbpError] = []
        try:
            visit = read()
            errors = visit.troubles
            visit.attend()
        except DieNeeded:
            self._report.remarks.append(Message("referee.dry_stop", page=title))
        except WouldReveal as stop:
            self._report.remarks.append(stop.message)
        except Exception as error:
            errors.append(error if isinstance(error, PbpError) else internal(error))
        cut_short = [
            one for one in errors if isinstance(one, Unreachable | LoginFailed | JournalError)
        ]
        earlier = self._marks.pop(page_id, "").split()
        # A visit that was cut short does not show that an earlier trouble is over.
        marks = {*earlier, _OUTAGE} if cut_short else set()
        for problem in errors:
            # A captcha names a page, but it is the account's trouble, and the same in every game.
            mark = digest("captcha" if isinstance(problem, Captcha) else repr(problem.message))
            self._report.troubles.append(Trouble(title, problem, mark not in self._reported))
            if problem not in cut_short:
                if mark not in self._reported and page_id != LOBBY:
                    self._alert(page_id, problem, mark)
                marks.add(mark)
                self._reported.add(mark)
        if marks:
            self._marks[page_id] = " ".join(sorted(marks))
        return not cut_short or self._wiki_is_well(cut_short[0])

    def _wiki_is_well(self, error: PbpError) -> bool:
        """A wiki that fails on one page may be well otherwise. One that hangs is left alone."""
        with suppress(PbpError):
            wiki = self._installation.wiki
            return (
                isinstance(error, ServerFault) and not wiki.poll([], ask_read_only=True).read_only
            )
        return False

    def _alert(self, game_id: int, error: PbpError, mark: str) -> None:
        """Moderators do not read cron's mail. If this fails too, the terminal has it."""
        # The other kinds could name this computer's files.
        if self._moderators and not isinstance(error, Blocked | BadSettings | GameDamaged):
            with suppress(PbpError):
                visit = GameVisit.open(self._installation, game_id, Report())
                key = f"trouble-{visit.game.pages.page.newest}-{mark}"
                news = Message("referee.trouble", problem=error.message)
                visit.game.publisher.queue(Tell(key, self._moderators, news, "trouble"))
                visit.sender.deliver(talk=False)

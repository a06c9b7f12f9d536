"""Holds each timeout to the earliest deadline that the referee's own clocks could have set."""

from pbp.core.errors import Illegal
from pbp.core.message import Message
from pbp.core.rules import Channel, Duty
from pbp.journal.entries import Entry
from pbp.referee.clocks.clocks import SLACK, Clocks
from pbp.referee.clocks.timeouts import consequence
from pbp.referee.intake.pages import is_by
from pbp.referee.model.match import Match
from pbp.referee.model.records import MARKER
from pbp.tools.verify.notices import Notices


class Timeouts:
    def __init__(self, match: Match, notices: Notices) -> None:
        self.match, self.visit, self.verdict = match, notices.visit, notices.verdict
        self._clocks, self._time = Clocks(), match.setup.time
        self._start(0)

    def played(self, shown_at: int) -> None:
        """Follows the match's latest entry. `shown_at` is when the page showed it, if known."""
        entry = self.match.entries[-1]
        self._clocks.follow(self.match, len(self.match.entries), entry.time)
        if entry.kind == "resume":
            self._clocks.halt((), entry.time)
        self._start(max(shown_at, entry.time if entry.source or entry.by == "clock" else 0))

    def check(self, entry: Entry, what: Message, published: int, announced_at: int) -> None:
        """Raises Illegal if the published deadlines do not allow the match's next entry."""
        match, timing = self.match, self.match.timing
        own = (it for it in match.duties if it.seat == entry.seat or entry.kind == "end")
        then = "default" if entry.kind == "default" else "forfeit"
        late = [it for it in own if consequence(it, timing) == then]
        if entry.kind == "default":
            secret = entry.channel is Channel.SEALED
            late = [it for it in late if (it.name, it.secret) == (entry.duty, secret)]
        clocks = ((it, self._clocks.of(it)) for it in late)
        dues = [(it, clock.deadline) for it, clock in clocks if clock and clock.deadline]
        if not dues or (entry.kind == "end" and entry.seat):
            raise Illegal(Message("verify.why_timeout"))
        # The referee reads the wiki's clock from its replies, which may come from another machine.
        now = min(entry.time, announced_at or entry.time) + SLACK
        for seat in {duty.seat for duty, _ in dues}:
            due, grace = min((due, self._grace(it)) for it, due in dues if it.seat == seat)
            if now < due + grace or match.paused:
                raise Illegal(Message("verify.why_early"))
            if grace and then == "forfeit":
                self._check_warning(seat, range(due, now - grace + 1), what, published)

    def _start(self, time: int) -> None:
        match, self._time = self.match, max(self._time, time)
        self._clocks.set_for(match.duties, match.timing, self._time - SLACK, len(match.entries))
        self._clocks.start()

    def _grace(self, duty: Duty) -> int:
        return 0 if duty.optional else self.match.timing.grace

    def _check_warning(self, seat: str, in_time: range, what: Message, published: int) -> None:
        """Grace runs from the warning, on the player's own talk page or else on the game's."""
        visit, wiki, grace = self.visit, self.visit.wiki, self.match.timing.grace
        mark = f"{MARKER}{visit.game_id}-overdue-"
        warnings = [it.time for it in visit.notices if it.key.startswith("overdue-")]
        whole = not (visit.lost or visit.blind or wiki.site().mail)
        for name in wiki.user_names([it.id for it in self.match.accounts[seat]]).values():
            page = wiki.page(f"User talk:{name}")
            whole &= bool(page.id) and next(visit.history(page.id)).time < in_time.start
            for revision, before in visit.changes(page.id) if page.id else ():
                whole &= bool(revision.user) and revision.text is not None
                added = (revision.text or "").count(mark) > before.count(mark)
                if added and is_by(revision, visit.referee.id):
                    warnings.append(revision.time)
        if not any(time in in_time for time in warnings):
            # One that is not found may have gone by mail, or be in history that is hidden or moved.
            late = any(in_time.stop <= time <= in_time.stop + grace for time in warnings)
            self.verdict.accuse(whole or late, published, "unwarned", what=what, seat=seat)

"""One run over one page of any kind: read, rule, store, publish."""

from collections.abc import Callable, Iterable

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.journal.store import JournalError
from pbp.referee.clocks.clocks import SLACK
from pbp.referee.installation import Installation
from pbp.referee.intake.page import clear_blame
from pbp.referee.intake.pages import Edit, is_by
from pbp.referee.loop import fetching
from pbp.referee.loop.report import Report, Trouble
from pbp.referee.loop.sending import Sender
from pbp.referee.loop.telling import Teller
from pbp.referee.model.records import posted_in, summary_for
from pbp.referee.model.status import Halt
from pbp.referee.pipeline import Pipeline
from pbp.referee.publication import talk
from pbp.wiki.errors import Conflict, Denied, Filtered, PageMissing, Unreachable
from pbp.wiki.protocol import Poll, Revision, User

# After so many edits without a ruling between them, the page is left to the next run.
_MOST_TRIES = 6


class Visit:
    def __init__(self, installation: Installation, pipeline: Pipeline, report: Report) -> None:
        self.installation = installation
        self.pipeline = pipeline
        self.report = report
        self.troubles: list[PbpError] = []  # those that the page can go on beside
        self.sender = Sender(
            pipeline, Teller(installation, pipeline, self.store), self.read, self.troubles
        )
        self._replies_apart = False  # a filter has refused the page's edit with the replies in it
        self._unruled = False  # somebody's edit has been read since the last ruling

    def attend(self) -> None:
        """Does all that can be done now, after `read`."""
        published = self.pipeline.published
        level = self._rule_and_publish()
        self.finish(level=level)
        if not self.pipeline.pages.deleted:
            self.sender.tidy()
        filtered = any(isinstance(trouble, Filtered) for trouble in self.troubles)
        published.filtered = (published.filtered or self.pipeline.now) if filtered else 0
        left_over = self.troubles or published.outbox or self._unruled
        self.store(settled=not left_over and (level or not self.pipeline.can_draw()))

    def _rule_and_publish(self) -> bool:
        """Whether the page has come to show all that is ruled."""
        pipeline, tries = self.pipeline, 0
        while tries < _MOST_TRIES and not pipeline.pages.deleted:
            self._deliver()
            # Each ruling is published before the next is made, if anything can be published.
            if not (pipeline.published.summaries and pipeline.can_draw()):
                self._unruled = False
                if self.rule():
                    tries = 0
                elif not pipeline.can_draw():
                    break
            if pipeline.can_draw() and not self._publish():
                return True
            tries += 1
        return pipeline.pages.deleted

    def read(self, poll: Poll | None = None) -> fetching.Found | None:
        """Takes in every revision that is new. None if the page is deleted."""
        pipeline, wiki = self.pipeline, self.installation.wiki
        found = fetching.find(wiki, pipeline.pages, poll, self.installation.keeps)
        if found:
            self._unruled |= self.take_in(fetching.unread(wiki, pipeline.pages, found))
            fetching.caught_up(pipeline.pages, found)
            # What was saved a moment ago must not seem to lie in the future.
            times = (copy.time for copy in pipeline.pages.copies())
            pipeline.now = max(
                time for time in (pipeline.now, *times) if time < pipeline.now + SLACK
            )
        return found

    def take_in(self, edits: Iterable[Edit]) -> bool:
        """Whether any was somebody else's."""
        pipeline, news = self.pipeline, False
        for edit in edits:
            copy = pipeline.pages.copy(edit.page_id)
            if is_by(edit.revision, pipeline.shared.referee.id):
                for notice in posted_in(edit.revision, copy.text):
                    pipeline.published.arrived(notice.key)
            else:
                news |= edit.revision.id > copy.revision
            pipeline.take(edit)
        return news

    def rule(self) -> bool:
        """As the pipeline's."""
        return self.pipeline.rule()

    def draw(self) -> tuple[str, str]:
        """As the pipeline's."""
        return self.pipeline.draw()

    def drawn(self, revision: int) -> None:
        """From this revision on, the page is as it was last drawn."""

    def finish(self, *, level: bool) -> None:
        """Sends what is left."""
        self.sender.deliver(talk=not self.pipeline.pages.deleted)

    def store(self, *, settled: bool = False) -> None:
        """Writes new entries, and all that they call for, in one transaction."""
        journal, notes = self.installation.journal, self.pipeline.notes
        while notes:
            journal.set_note(*notes.popitem())
        self.pipeline.store(journal, settled=settled)

    def now_or_later(self, work: Callable[[], None]) -> None:
        """What is stored stands, so a failure in publishing only delays it until the next run."""
        try:
            work()
        except JournalError:
            raise
        except Unreachable:
            self.report.remarks.append(Message("cli.published_later"))
        except PbpError as error:
            self.troubles.append(error)
        title = self.pipeline.pages.page.title
        self.report.troubles += [Trouble(title, error, new=True) for error in self.troubles]

    def _deliver(self) -> None:
        """Replies on the page itself wait to go in the edit that draws it."""
        pipeline = self.pipeline
        self.sender.deliver(talk=pipeline.pages.discussion is not pipeline.pages.page)

    def _publish(self) -> bool:
        """Whether there may be more to do."""
        pipeline, wiki = self.pipeline, self.installation.wiki
        pages, published, page = pipeline.pages, pipeline.published, pipeline.pages.page
        self._deliver()
        if talk.owes_commitment(published.outbox):
            pipeline.refused.add(Halt.PAGE_CLOSED)
        had_news = bool(published.summaries)
        if pages.deleted or not pipeline.can_draw() or (self._unruled and not had_news):
            return True
        pipeline.now = max(pipeline.now, wiki.now())
        clear_blame(pages, pipeline.layout, page.text)
        text, summary = self.draw()
        together = pages.discussion is page and not self._replies_apart
        if replies := talk.next_batch(published.outbox) if together else []:
            text = talk.with_notices(text, replies, pipeline.shared.site.subst)
            summary = summary_for(summary, "")
        if text == page.text.rstrip() and page.wikitext:
            self.drawn(max(copy.newest for copy in pages.copies()))
            return had_news or self._unruled
        published.sending = True
        self.store()
        try:
            self._save(text, summary, reread=bool(replies))
        except (Conflict, PageMissing):
            self.read()
        except Denied as error:
            published.sending = False
            if isinstance(error, Filtered) and replies:
                self._replies_apart = True
            elif not (isinstance(error, Filtered) and pipeline.draw_plainer(error)):
                pipeline.refused.add(Halt.PAGE_CLOSED)
                self.troubles.append(error)
        return True

    def _save(self, text: str, summary: str, *, reread: bool) -> None:
        """With `reread` the saved text is fetched, since signatures or merged edits matter."""
        pipeline, page = self.pipeline, self.pipeline.pages.page
        saved = self.installation.wiki.save(page.id, text, summary, page.base)
        # With no new revision, the wiki holds this text already, perhaps from a lost try.
        self.drawn(saved.revision if saved else page.revision)
        if saved:
            self.report.edits.append((page.title, summary))
        if saved and saved.parent == page.revision and not reread:
            me = User(pipeline.shared.referee.id, pipeline.shared.referee.name)
            pipeline.take(Edit(Revision(saved.revision, saved.time, me, text), page.id))
            pipeline.published.sending = False
        else:
            self.read()

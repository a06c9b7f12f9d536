"""A page of the club's. The referee owns one region at its top, and guards it like a game's."""

from abc import abstractmethod

from pbp.club.drawing import Side
from pbp.club.listing import NOTE, LobbyListing, Shown
from pbp.core.durations import HOUR
from pbp.journal.store import Journal, joined
from pbp.referee.installation import Installation
from pbp.referee.intake.discussion import Change
from pbp.referee.intake.page import PageChange
from pbp.referee.intake.pages import Copy, Edit, Pages
from pbp.referee.loop.visit import Visit
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.layout import Layout
from pbp.referee.model.records import summary_for
from pbp.referee.pipeline import Pipeline
from pbp.referee.publication import talk
from pbp.referee.publication.drawing import patched, with_regions
from pbp.referee.publication.outbox import Published
from pbp.wiki.protocol import Page
from pbp.wikitext.substitution import disarm


class ClubPage(Pipeline):
    def __init__(self, installation: Installation, memo: str, region: str) -> None:
        """`memo` names the note that holds its records."""
        journal = installation.journal
        pages = journal.note(memo, Pages) or Pages(Copy())
        published = journal.note(memo, Published) or Published()
        words = words_in(installation.language(), installation.templates)
        now = installation.wiki.now()
        super().__init__(installation.shared(), pages, published, words, region, now)
        self.layout, self.installation, self.memo = Layout(region), installation, memo

    @abstractmethod
    def contents(self) -> tuple[str, str]:
        """What its region should hold, and the summary of that edit."""

    def take_page(self, change: PageChange) -> None:
        if change.restored:
            self.published.restored([culprit for _, culprit in change.restored], self.now)

    def draw(self) -> tuple[str, str]:
        contents, summary = self.contents()
        text = patched(self.pages.page.text, self.layout, (), {})
        text = with_regions(text, self.pages.banner, {self.layout.regions[0]: contents})
        return disarm(text, self.shared.site.subst).rstrip(), summary

    def settle_on(self, visit: Visit, page: Page) -> None:
        """Takes this page for its own, and creates it if need be."""
        wiki = self.installation.wiki
        if page.id and page.id == self.pages.page.id:
            visit.read()
            return
        self.pages = pages = Pages(self.pages.page, lines=self.pages.lines)
        pages.page.title, pages.page.text, pages.page.revision = page.title, "", 0
        pages.page.id = page.id
        if not page.id:
            self.rule()  # so that the one edit holds all the news
            text, summary = self.draw()
            if replies := talk.next_batch([it for it in self.published.outbox if it.to == "talk"]):
                text = talk.with_notices(text, replies, self.shared.site.subst)
                summary = summary_for(summary, "")
            pages.page.id = wiki.create(page.title, text, summary).page_id
            visit.report.edits.append((page.title, summary))
        # What a page held before it was the club's asks for nothing.
        visit.take_in([Edit(wiki.newest(pages.page.id), pages.page.id, counts=False)])


class SidePage(ClubPage):
    """Standings, results or a tournament: it only shows things, and nobody posts there."""

    def __init__(self, installation: Installation, listing: LobbyListing, side: Side) -> None:
        super().__init__(installation, f"club page {side.key}", side.key.partition(" ")[0])
        self._listing, self._side, self._contents = listing, side, side.render()

    def take_posts(self, change: Change) -> None:
        pass

    def rule(self) -> bool:
        return False

    def contents(self) -> tuple[str, str]:
        return self._contents

    def store(self, journal: Journal, *, settled: bool) -> None:
        page = self.pages.page
        wake = self.published.hold_until if self.in_edit_war else None
        # Each try at a closed page may be a line in the admins' log.
        wake = wake if settled else self.now + HOUR if self.refused else 0
        self._listing.pages[self._side.key] = Shown(
            page.title, page.newest, wake, self._side.digest
        )
        journal.set_note(self.memo, joined(self.pages, self.published))
        journal.set_note(NOTE, self._listing)

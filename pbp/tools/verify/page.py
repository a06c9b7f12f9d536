"""Holds every revision of the game page by the referee to the replay, in order.

Each must show the game as it stood after some number of entries. That number never goes down, and
never takes in a move that was yet to be posted.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pbp.core.errors import PageBroken
from pbp.core.message import Message
from pbp.core.sheet import Sheet
from pbp.referee.intake.page import WHOLE_PAGE
from pbp.referee.intake.pages import is_by
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.layout import STATUS, GameLayout, status_in
from pbp.referee.model.match import Match
from pbp.referee.publication.drawing import PLACEHOLDER
from pbp.tools.verify.headline import Headline
from pbp.tools.verify.notices import Notices
from pbp.wiki.folder.merge import merge
from pbp.wiki.protocol import Revision
from pbp.wikitext.regions import find_regions
from pbp.wikitext.substitution import may_have_expanded

_BASES_KEPT = 10
_SPOTS_NAMED = 5

Faults = dict[str, Message]


class PageWalk:
    def __init__(self, match: Match, notices: Notices) -> None:
        """`match` is new, and is used up."""
        self.notices, self.visit, self.verdict = notices, notices.visit, notices.verdict
        self.shown: dict[int, int] = {}  # for each entry, the first revision that depends on it
        self.times: dict[int, int] = {}  # for some, when the page first told of them
        self.until = notices.until  # it is not read past the first false revision
        self._match, self._layout = match, GameLayout(match, words_in(match.setup.language))
        self._frames: dict[int, tuple[Sheet[Any], Any, Headline]] = {}
        self._count = 0
        self._bases: list[str] = []  # the texts from the referee's last one on
        self._hidden: list[Revision] = []  # since then
        self._drawn = bool(match.setup.adopted_at)
        self._note_frame()
        self._advance(notices.adopted, 0)

    def walk(self) -> None:
        """Reads the page's whole history."""
        adopted_at, closed = self._match.setup.adopted_at, self.notices.closed.revision
        at_closing = ""
        for revision, before in self.visit.changes(self.visit.page.id):
            text, own = revision.text, is_by(revision, self.visit.referee.id)
            if revision.id > self.until:
                return
            if text is None or revision.user is None:
                self._hidden.append(revision)
            if text is None:
                continue
            if revision.id == adopted_at and (faults := self._faults(text, self._count)):
                self.verdict.doubt(revision.id, "adopted_page", spots=first_spots(faults))
            if own and text != before and revision.id > adopted_at:
                self._check(revision, text, before)
            if (own and text != before) or revision.id <= adopted_at:
                self._bases, self._hidden = [text], []
            elif text != before:
                self._bases = [*self._bases[:1], *self._bases[1:][-_BASES_KEPT:], text]
            at_closing = text if revision.id < closed else at_closing
        # Somebody else may have made the last ruling, correctly, by hand.
        end = len(self.notices.entries)
        unshown = self.notices.finished and self._count < end and self._has_frame(end)
        if unshown and all(self._faults(text, end) for text in (at_closing, *self._bases[-1:])):
            self.verdict.doubt(closed, "never_shown")

    def _check(self, revision: Revision, text: str, before: str) -> None:
        opened, was = self.notices.opened.revision, self._count
        if not self._drawn and list(find_regions(text)) == [PLACEHOLDER]:
            return
        self.verdict.edits += 1
        count = self._fitting(revision.id, text)
        if count is None and self._rules_nothing(revision, text, before):
            return
        # The wiki merges what others saved meanwhile into the referee's edit.
        for base in reversed(self._bases[:-1]):
            if count is None and (sent := merge(before, text, base)) is not None:
                count = self._fitting(revision.id, sent)
        if count is None:
            self._explain(revision.id, text, before)
            return
        if revision.id < opened and (count > was or not self._drawn):
            self.verdict.refute(revision.id, "before_opening", opened=opened)
        if count > was and not self._hidden and all(self._faults(it, count) for it in self._bases):
            self.times[count] = revision.time
        self._drawn = True
        self._advance(count, revision.id)

    def _fitting(self, revision: int, text: str) -> int | None:
        return next((n for n in self._counts(revision) if not self._faults(text, n)), None)

    def _rules_nothing(self, revision: Revision, text: str, before: str) -> bool:
        """A person may use the referee's account too, and touch none of what the game shows."""
        if WHOLE_PAGE in self._faults(text, self._count):
            return revision.id > self.notices.closed.revision
        with suppress(PageBroken):
            one, other = (
                [status_in(page), *(page[slice(*span)] for span in self._layout.areas(page))]
                for page in (text, before)
            )
            return one == other
        return False

    def _explain(self, revision: int, text: str, before: str) -> None:
        """A revision that fits no stage of the game may still be honest."""
        verdict, referee = self.verdict, self.visit.referee.id
        stages = [(self._faults(text, count), count) for count in self._counts(revision)]
        spoiled = self._faults(before, self._count) if len(self._bases) > 1 else {}
        for faults, count in stages:
            if faults.keys() <= spoiled.keys():
                verdict.doubt(revision, "merged", spots=first_spots(faults))
                self._advance(count, revision)
                return
        # The nearest stage says best what is wrong; of equals, the one with the move played.
        spots = first_spots(min(reversed(stages), key=lambda stage: len(stage[0]))[0])
        if any(one.text is None and not is_by(one, referee) for one in self._hidden):
            verdict.doubt(revision, "after_hidden", spots=spots)
        elif may_have_expanded(before, text, self.visit.wiki.site().subst):
            verdict.doubt(revision, "expanded", spots=spots)
        else:
            verdict.refute(revision, "page", spots=spots)
            self.until = revision

    def _counts(self, revision: int) -> Iterator[int]:
        yield self._count
        for count, entry in enumerate(self.notices.entries[self._count :], self._count + 1):
            if (entry.source and entry.source.revision >= revision) or not self._has_frame(count):
                return
            yield count

    def _advance(self, count: int, revision: int) -> None:
        while self._count < count and self._has_frame(self._count + 1):
            del self._frames[self._count]
            self._count += 1
            self.shown[self._count] = revision

    def _has_frame(self, count: int) -> bool:
        # The journal's own check says what is wrong with an entry that cannot be played.
        with suppress(Exception):
            for entry in self.notices.entries[len(self._match.entries) : count]:
                with self._match.all_or_nothing():
                    self._match.add(entry)
                    self._note_frame()
        return count in self._frames

    def _note_frame(self) -> None:
        match = self._match
        self._frames[len(match.entries)] = self._layout.sheet, match.view(), Headline(match)

    def _faults(self, text: str, count: int) -> Faults:
        sheet, view, headline = self._frames[count]
        try:
            faults = dict(sheet.misstatements(text, view))
        except PageBroken as error:
            return {WHOLE_PAGE: error.message}
        if claimed := headline.false_in(status_in(text)):
            faults[STATUS] = Message("verify.spot_banner", claimed=claimed, result=headline.result)
        return faults


def first_spots(faults: Mapping[str, Message]) -> list[Message]:
    return list(faults.values())[:_SPOTS_NAMED]

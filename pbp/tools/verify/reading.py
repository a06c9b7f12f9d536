"""Passes the history through the referee's own intake, and keeps all that people wrote to it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import merge
from typing import NamedTuple

from pbp.core.errors import PageBroken, Refusal
from pbp.core.message import Message
from pbp.core.sheet import Reading
from pbp.fairness.envelope import find_envelopes
from pbp.referee.intake.discussion import Change
from pbp.referee.intake.page import PageChange
from pbp.referee.intake.pages import Copy, Edit, Pages, is_by
from pbp.referee.intake.take import take
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.layout import GameLayout
from pbp.referee.model.match import Match
from pbp.referee.ruling import moves, posts, table
from pbp.referee.ruling.moves import Move
from pbp.referee.ruling.waiting import Cell, Said, Waiting
from pbp.tools.verify.notices import Notices
from pbp.wiki.protocol import User


@dataclass(eq=False)
class Written:
    """One thing that a post or a cell said. The referee forgets these, and verify must not."""

    move: Move
    sure: bool  # the referee cannot have taken it for anything else
    withdrawn: int = 0  # the revision in which its author changed it or took it back
    touched: int = 0  # the first in which anybody changed or removed it
    uses: set[str] = field(default_factory=set)


class Saved(NamedTuple):
    time: int
    user: User | None
    page_id: int
    blurred: bool  # it follows hidden history, so what it added is not known


class _AnyLayout(GameLayout):
    """The referee may have drawn the page with other templates."""

    def read(self, text: str) -> Reading:
        return self.sheet.read_any(text, self.view)

    def faults(self, text: str) -> Mapping[str, Message]:
        return self.sheet.misstatements(text, self.view)


class Reader:
    def __init__(self, match: Match, notices: Notices) -> None:
        """Whoever plays `match` on calls `played` after each entry."""
        self.match, self.notices, self.visit = match, notices, notices.visit
        self.saved: dict[int, Saved] = {}
        self.written: dict[int, list[Written]] = defaultdict(list)  # by revision
        self.waiting = Waiting()
        self.layout = _AnyLayout(match, words_in(match.setup.language))
        self.pages = Pages(Copy(self.visit.page.id), Copy(title=self.visit.page.talk_title))
        self.pages.others = [Copy(*pair) for pair in self.visit.talks.items()]
        self.pages.page.title, self.pages.drawn = self.visit.page.title, bool(notices.adopted)
        # The revisions and seats that the journal's entries are taken from.
        self.used = {(it.source.revision, it.seat) for it in notices.entries if it.source}
        self._standing: list[Written] = []
        self._blurred: set[int] = set()
        acts = (it for it in notices.entries if it.by == "moderator" or it.kind == "expose")
        moderators = tuple(it.source.author for it in acts if it.source and it.source.author)
        self._shared = self.visit.shared(moderators)

    def edits(self) -> Iterator[Edit]:
        """Of all the game's pages, in order."""
        histories = map(self._history, [self.visit.page.id, *self.visit.talks])
        return merge(*histories, key=lambda edit: edit.revision.id)

    def take(self, edit: Edit) -> list[Written]:
        """What is new in a revision."""
        revision, shared = edit.revision, self._shared
        if revision.text is None or revision.user is None:
            self._blurred.add(edit.page_id)
        blurred = edit.page_id in self._blurred
        self.saved[revision.id] = Saved(revision.time, revision.user, edit.page_id, blurred)
        if is_by(revision, shared.referee.id) and revision.text is not None:
            self._blurred.discard(edit.page_id)
        drawn, posted = take(self.pages, edit, self.layout, shared.referee.id, shared.site.subst)
        new = [*self._take_cells(drawn)] if drawn else [*self._take_posts(posted)] if posted else []
        for one in new:
            self.written[one.move.source.revision].append(one)
        self._standing = [one for one in (*self._standing, *new) if not (one.withdrawn or one.uses)]
        return new

    def played(self) -> None:
        """Forgets the cells that the latest entry has closed, and finds those that it opens."""
        with suppress(PageBroken):
            table.reopen(self.waiting, self.layout.cells(self.pages.sound or self.pages.page.text))

    def _history(self, page_id: int) -> Iterator[Edit]:
        """The referee begins a talk page at its last revision before the game."""
        page, last = self.visit.page.id, None
        start = self.match.setup.adopted_at or next(self.visit.history(page)).id
        for revision in self.visit.history(page_id):
            if revision.id < start and page_id != page:
                last = Edit(revision, page_id, counts=False)
            else:
                yield from filter(None, (last, Edit(revision, page_id)))
                last = None

    def _take_posts(self, change: Change) -> Iterator[Written]:
        posts.take(self.waiting, change, self.match, self._shared.referee.name)
        waits = {id(said) for said in self.waiting.posts if said.kind != "withdrawn"}
        gone = {*change.removed, *change.edits}
        for one in self._standing:
            if isinstance(said := one.move.holder, Said):
                one.withdrawn = 0 if id(said) in waits else change.source.revision
                if not (one.touched or gone.isdisjoint(said.lines)):
                    one.touched = change.source.revision
        for said in (one for one in self.waiting.posts if one.source == change.source):
            # Had the referee dealt with a post before its author reworded it, it would only ask.
            yield Written(moves.queue(Waiting([said]), self.match)[0], sure=not said.shown)

    def _take_cells(self, change: PageChange) -> Iterator[Written]:
        match, waiting = self.match, self.waiting
        if change.cells is None:
            return
        held = {(cell.seat, cell.number): cell.text for cell in waiting.cells}
        for cell in waiting.cells if change.by_referee else ():
            # Some orders leave no mark on the page but their cell, which the referee has cleared.
            cleared = table.is_blank(change.cells.get((cell.seat, cell.number), ("",))[0])
            if cleared and cell.own_source and (cell.own_source.revision, cell.seat) in self.used:
                cell.state = "spent"
                self._standing = [one for one in self._standing if one.move.holder is not cell]
        table.take(waiting, change, match, self._shared)
        for one in self._standing:
            now = one.move.holder.own_text if isinstance(one.move.holder, Cell) else one.move.text
            if not table.same_move(match, one.move.seat, now, one.move.text):
                one.withdrawn = change.source.revision
        for cell in () if change.by_referee else waiting.cells:
            new = cell.text != held.get((cell.seat, cell.number))
            typed = new and not table.is_blank(cell.text)
            if typed and cell.source and not table.is_foreign(match, cell):
                text, key = table.order_text(cell.text), moves.cell_key(match, cell, cell.source)
                move = Move("order", cell.seat, text, cell.source, cell, key)
                yield Written(move, sure=not change.revert and self._is_due(cell, change.text))

    def _is_due(self, cell: Cell, page: str) -> bool:
        doubt = any(it.doubt for it in self.layout.read(page).slots if it.seat == cell.seat)
        waits = (cell.own_source, cell.state, cell.cut) == (cell.source, "waiting", False)
        return waits and not doubt and cell is self.waiting.first_cell(cell.seat)


def hashes(move: Move) -> list[str]:
    """Of the orders that a post has sealed."""
    with suppress(Refusal):
        envelopes = find_envelopes(move.text) if move.kind == "sealed" else []
        return [one.commitment for one in envelopes if not one.to_player]
    return []

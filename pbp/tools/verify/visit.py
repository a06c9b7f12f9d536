"""Finds a game on a wiki with no account: its pages, its referee, and the referee's notices."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple, TypeVar

from pbp.core.errors import BadSettings, PbpError
from pbp.core.message import Message
from pbp.journal.entries import Person
from pbp.referee.intake.pages import is_by
from pbp.referee.model.config import RefereeSettings
from pbp.referee.model.records import (
    GAME_MARK,
    MARKER,
    Checkpoint,
    Closing,
    Opening,
    Record,
    notices_in,
    posted_in,
)
from pbp.referee.model.shared import Shared
from pbp.wiki.errors import BadTitle, PageMissing
from pbp.wiki.protocol import Page, Revision, User, Wiki

R = TypeVar("R")

_LINK = re.compile(r"\[\[:?([^\[\]|#\n]{1,255})")
_OPENING = re.compile(rf"{MARKER}\d+-(?:opening|closing|checkpoint)\b")
_MOST_LINKS = 10
_MOST_TALK_PAGES = 200


class Notice(NamedTuple):
    revision: int
    time: int
    page_id: int  # where it was posted
    game: str
    key: str  # without the game's id
    text: str
    records: tuple[Record, ...]
    signed: bool  # False: it turned up in hidden history, which anybody may have written


class Visit:
    referee: User  # set by `trust`, as is the next
    game_id: int

    def __init__(self, wiki: Wiki, title: str, talks: Iterable[str] = ()) -> None:
        """`talks` are talk pages to read besides the page's own."""
        self.wiki = wiki
        self.tick: Callable[[], None] = lambda: None  # called for each revision fetched
        self.talks: dict[int, str] = {}  # the titles of those read
        self.lost: set[int] = set()  # talk pages that the referee lists and the wiki has not
        self.notices: list[Notice] = []
        self.blind: list[int] = []  # hidden revisions of talk pages that may be the referee's
        self._kept: dict[int, list[tuple[Revision, tuple[str, ...] | None]]] = {}
        self._titles_to_try = list(talks)  # titles that may be its talk pages
        self.page = self._find(title)

    def history(self, page_id: int) -> Iterator[Revision]:
        """A page is fetched once, and its revisions share their lines in memory."""
        if page_id not in self._kept:
            self._kept[page_id] = []
            for one in self.wiki.history(page_id):
                self.tick()
                lines = None if one.text is None else tuple(map(sys.intern, one.text.split("\n")))
                bare = Revision(one.id, one.time, one.user, None, one.summary)
                self._kept[page_id].append((bare, lines))
        for one, lines in self._kept[page_id]:
            text = None if lines is None else "\n".join(lines)
            yield Revision(one.id, one.time, one.user, text, one.summary)

    def changes(self, page_id: int) -> Iterator[tuple[Revision, str]]:
        """Each revision, with the last text before it that is not hidden."""
        before = ""
        for revision in self.history(page_id):
            yield revision, before
            before = before if revision.text is None else revision.text

    def hidden(self) -> list[int]:
        """The revisions of the game's pages whose text or author is hidden."""
        kept = (pair for id in (self.page.id, *self.talks) for pair in self._kept.get(id, ()))
        return sorted(one.id for one, lines in kept if lines is None or one.user is None)

    def shared(self, moderators: tuple[Person, ...] = ()) -> Shared:
        """For the referee's own stages, with no keys and the usual settings."""
        me, usual = Person(self.referee.id, self.referee.name), RefereeSettings()
        site = self.wiki.site()
        return Shared(me, moderators, "", "", site, False, usual, None, lambda _: (), set())

    def openers(self) -> list[User]:
        """The accounts that have opened or closed a game here as pbp does. Anybody can."""
        self._find_talks()
        if not (found := self._openers()):
            self._go_to_first_page()
            self._find_talks(self._left_behind())
        return found or self._openers()

    def account(self, name: str) -> User:
        """By its name, which the settings of a referee give with a bot password's suffix."""
        name = name.partition("@")[0]
        if user := self.wiki.users([name]).get(name):
            return user
        raise BadSettings(Message("referee.no_account", name=name))

    def trust(self, referee: User, *, named: bool) -> None:
        """Reads what this account has published of the game. Raises PbpError if nothing."""
        self.referee, others = referee, [one.name for one in self.openers() if one != referee]
        self._read()
        if missing := sorted(self._listed() - self.talks.keys())[:_MOST_TALK_PAGES]:
            self._find_talks(page.title for page in map(self.wiki.locate, missing) if page)
            self._read()
        ids = [one.page_id for notice, one in self.records(Opening) if self._is_ours(notice, one)]
        if not ids:
            values = {"page": self.page.title, "name": referee.name, "others": others[:_MOST_LINKS]}
            lost = bool(self.blind or self._listed() - self.talks.keys())
            raise PbpError(Message("verify.no_opening", named=named, lost=lost, **values))
        self.game_id = self.page.id if self.page.id in ids else ids[-1]
        self.notices = [one for one in self.notices if one.game == str(self.game_id)]
        self.lost = self._listed() - self.talks.keys()

    def records(self, kind: type[R]) -> list[tuple[Notice, R]]:
        """Those that the referee signed. An opening or a closing in hidden history may stand in."""
        found: list[tuple[Notice, R]]
        found = [(one, it) for one in self.notices for it in one.records if isinstance(it, kind)]
        signed = [pair for pair in found if pair[0].signed]
        return signed if signed or kind not in (Opening, Closing) else found

    def _listed(self) -> set[int]:
        records = (record for notice in self.notices for record in notice.records)
        return {id for it in records if isinstance(it, Checkpoint | Closing) for id in it.talk_ids}

    def _is_ours(self, notice: Notice, opening: Opening) -> bool:
        """A page that is restored under a new one takes that one's id, and keeps its history."""
        if opening.page_id == self.page.id:
            return True
        older = next(self.history(self.page.id)).id < notice.revision
        return older and not self.wiki.locate(opening.page_id)

    def _read(self) -> None:
        self.notices, self.blind = [], []
        for page_id in self.talks:
            blind = 0
            for revision, before in self.changes(page_id):
                own, text = is_by(revision, self.referee.id), revision.text
                if revision.user is None or (own and text is None):
                    self.blind.append(revision.id)
                    blind = blind or revision.id
                if text is None or text == before:
                    continue
                found = [(revision.id, one) for one in posted_in(revision, before)] if own else []
                hidden = notices_in(text) if blind else []
                found += [(blind, one) for one in hidden if f"{MARKER}{one.key} " not in before]
                for number, posted in found:
                    game, _, key = posted.key.partition("-")
                    records = tuple(one for one in posted.records if str(one.page_id) == game)
                    said = game, key, posted.text, records, own and number == revision.id
                    self.notices.append(Notice(number, revision.time, page_id, *said))
                blind = 0
        self.notices.sort(key=lambda notice: notice.revision)

    def _openers(self) -> list[User]:
        # The summary keeps out a bot that has only copied somebody's notice into an archive.
        users = (
            revision.user
            for page_id in self.talks
            for revision, before in self.changes(page_id)
            if revision.summary.startswith("pbp")
            and len(_OPENING.findall(revision.text or "")) > len(_OPENING.findall(before))
        )
        return list(dict.fromkeys(user for user in users if user and user.id))

    def _find(self, title: str) -> Page:
        page = self.wiki.page(title)
        for _ in range(_MOST_LINKS):
            if not page.id:
                raise PageMissing(Message("referee.no_page", page=page.title))
            self._titles_to_try.insert(0, page.talk_title)
            target = _LINK.search(self.wiki.newest(page.id).text or "") if page.redirect else None
            if not target:
                break
            page = self.wiki.page(target[1])
        return page

    def _find_talks(self, more: Iterable[str] = ()) -> None:
        self._titles_to_try += more
        while self._titles_to_try and len(self.talks) < _MOST_TALK_PAGES:
            with suppress(BadTitle):
                page = self.wiki.page(self._titles_to_try.pop(0))
                if page.id and page.id not in self.talks and page.title == page.talk_title:
                    self.talks[page.id] = page.title
                    first = next(self.history(page.id))
                    self._titles_to_try += _archives(page.title, first.text or "")

    def _go_to_first_page(self) -> None:
        """A prose game that has gone on over a new page is still known by its first."""
        game = GAME_MARK.search(self.wiki.newest(self.page.id).text or "")
        if game and (first := self.wiki.locate(int(game[1]))) and first.id != self.page.id:
            self.page = first
            self._titles_to_try.append(first.talk_title)

    def _left_behind(self) -> Iterator[str]:
        """The talk pages of earlier titles. A move adds a revision that changes nothing."""
        moves = (new for old, new in pairwise(self.history(self.page.id)) if old.text == new.text)
        titles = dict.fromkeys(link for move in moves for link in _LINK.findall(move.summary))
        for title in list(titles)[:_MOST_LINKS]:
            with suppress(BadTitle):
                yield self.wiki.page(title).talk_title


def _archives(title: str, first_text: str) -> list[str]:
    """Archiving by a move leaves a new page that begins with a link to the old one."""
    redirect = first_text.startswith("#")
    links = _LINK.findall(first_text)[:_MOST_LINKS] if redirect or len(first_text) < 1000 else []
    return [
        title + link.rstrip("/") if link.startswith("/") else link
        for link in links
        if redirect or link.startswith(("/", f"{title}/"))
    ]

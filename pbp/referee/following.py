"""Keeps track of a game's pages when they are renamed, deleted or archived."""

from collections.abc import Iterator
from typing import NamedTuple

from pbp.referee.memo import Copy
from pbp.referee.sitting import Sitting
from pbp.wiki.errors import PageMissing
from pbp.wiki.protocol import Page, Poll, Revision, Wiki


class Latest(NamedTuple):
    revision: int
    moved: bool = False  # another page has taken this title


def follow(wiki: Wiki, sitting: Sitting, poll: Poll | None) -> tuple[Latest, Latest]:
    """The newest revisions of the page and of its talk page, wherever they now are."""
    memo = sitting.memo
    page, talk = memo.page, memo.talk
    if poll is None or page.title not in poll.pages:
        poll = wiki.poll([page.title, talk.title])
    page_id, revision = poll.pages[page.title]
    memo.deleted = False
    if page_id != page.id:
        found = wiki.locate(page.id)
        if found is None or not _is_ours(wiki, found, page):
            # Polls compare revisions, so this keeps a deleted game from costing anything.
            memo.deleted, page.newest, talk.newest = True, revision, poll.pages[talk.title][1]
            return Latest(0), Latest(0)
        page.title, talk.title, revision = found.title, found.talk_title, found.revision
        poll = wiki.poll([talk.title])
    talk_id, talk_revision = poll.pages[talk.title]
    moved = talk_id != talk.id and bool(talk.id)
    if talk_id != talk.id:
        _leave_talk(wiki, sitting, talk_id)
    return Latest(revision), Latest(talk_revision, moved)


def _is_ours(wiki: Wiki, found: Page, copy: Copy) -> bool:
    """Settings that now name another wiki would give this id to a stranger's page."""
    if found.title == copy.title:
        return True
    first = next(wiki.history(found.id, copy.revision), None)
    return first is not None and first.id == copy.revision


def _leave_talk(wiki: Wiki, sitting: Sitting, talk_id: int) -> None:
    memo = sitting.memo
    if memo.talk.id and any(notice.tried for notice in memo.outbox) and wiki.locate(memo.talk.id):
        # A notice whose reply was lost may have gone to the archive with the page.
        archived = wiki.newest(memo.talk.id).text or ""
        memo.outbox = [notice for notice in memo.outbox if not notice.is_in(archived)]
    memo.talk.id, memo.talk.newest, memo.talk.text, memo.talk.hidden = talk_id, 0, "", False
    memo.talk.revision = 0
    if talk_id and talk_id not in memo.talk_ids:
        memo.talk_ids.append(talk_id)


def unread(wiki: Wiki, copy: Copy, latest: Latest) -> Iterator[Revision]:
    """Starts with the last one seen, since saving may have changed what the referee sent."""
    if copy.id and latest.revision != copy.newest:
        copy.newest = latest.revision
        try:
            yield from wiki.history(copy.id, copy.revision)
        except PageMissing:
            # Deleted this very moment: the next poll shows it.
            return

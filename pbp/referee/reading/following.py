"""Finds a game's new revisions, wherever its pages have gone: renamed, deleted or archived."""

from collections.abc import Iterator
from contextlib import suppress
from heapq import merge
from itertools import chain, takewhile
from typing import NamedTuple

from pbp.referee.memo import Copy, Memo
from pbp.referee.reading import history
from pbp.referee.reading.history import Edit
from pbp.wiki.errors import PageMissing
from pbp.wiki.protocol import Page, Poll, Revision, Wiki


class Latest(NamedTuple):
    page_revision: int
    talk_id: int
    talk_revision: int


def follow(wiki: Wiki, memo: Memo, poll: Poll | None) -> Latest | None:
    """None if the game page is deleted."""
    page, talk = memo.page, memo.talk
    if poll is None or not {page.title, talk.title} <= poll.pages.keys():
        poll = wiki.poll([page.title, talk.title])
    page_id, revision = poll.pages[page.title]
    memo.deleted = False
    if page_id != page.id:
        found = wiki.locate(page.id)
        if found is None or not _is_ours(wiki, found, page):
            # Polls compare revisions, so this keeps a deleted game from costing anything.
            memo.deleted, page.newest, talk.newest = True, revision, poll.pages[talk.title][1]
            return None
        page.title, talk.title, revision = found.title, found.talk_title, found.revision
        poll = wiki.poll([talk.title])
    return Latest(revision, *poll.pages[talk.title])


def _is_ours(wiki: Wiki, found: Page, copy: Copy) -> bool:
    """Settings that now name another wiki would give this id to a stranger's page."""
    if found.title == copy.title:
        return True
    first = next(wiki.history(found.id, copy.revision), None)
    return first is not None and first.id == copy.revision


def unread(wiki: Wiki, memo: Memo, latest: Latest) -> Iterator[Edit]:
    """Of both pages, in the order they were saved.

    Each starts with the last one seen, since saving may have changed what the referee sent.
    """
    page = memo.page
    changed = latest.page_revision != page.newest
    revisions = _history(wiki, page.id if changed else 0, page.revision)
    on_page = (Edit(revision, page.id) for revision in revisions)
    return merge(on_page, _on_talk(wiki, memo, latest), key=lambda edit: edit.revision.id)


def _on_talk(wiki: Wiki, memo: Memo, latest: Latest) -> Iterator[Edit]:
    old_id, since, polled = memo.talk.id, memo.talk.revision, memo.polled
    old = (Edit(revision, old_id) for revision in _history(wiki, old_id, since))
    if latest.talk_id == old_id:
        return old if latest.talk_revision != memo.talk.newest else iter(())
    # A page that was moved or restored into the talk page's place brings no moves with it.
    revisions = _history(wiki, latest.talk_id, 0)
    new = (Edit(revision, latest.talk_id, revision.id > polled) for revision in revisions)
    if not (first := next(new, None)):
        return old
    if first.counts:
        # The old page is read up to its archiving.
        return chain(
            takewhile(lambda edit: edit.revision.id < first.revision.id, old), [first], new
        )
    return chain(old, [first], new)


def _history(wiki: Wiki, page_id: int, since: int) -> Iterator[Revision]:
    # If it is deleted this very moment, the next poll shows it.
    with suppress(PageMissing):
        yield from wiki.history(page_id, since) if page_id else ()


def caught_up(memo: Memo, latest: Latest) -> None:
    """Only now may a poll find nothing new: reading can fail half way."""
    if memo.talk.id != latest.talk_id:
        history.change_talk(memo, latest.talk_id)
    memo.page.newest = max(memo.page.revision, latest.page_revision)
    memo.talk.newest = max(memo.talk.revision, latest.talk_revision)
    memo.polled = max(memo.polled, latest.page_revision, latest.talk_revision)

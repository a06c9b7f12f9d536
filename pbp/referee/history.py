"""Takes in a game's revisions, of page and talk page alike, in the order they were saved."""

from pbp.core.errors import PageBroken
from pbp.journal.entries import Person, Source
from pbp.referee import banner, cells, clocks, posts, recovery, tampering
from pbp.referee.memo import Copy, Typed
from pbp.referee.records import Announcement, published_in
from pbp.referee.sitting import Sitting, digest
from pbp.wiki.protocol import Revision
from pbp.wikitext.regions import find_regions

_REVERTS_KNOWN = 100
_MURKY_KEPT = 20


def author_of(revision: Revision) -> Person | None:
    return Person(revision.user.id, revision.user.name) if revision.user else None


def _by_referee(sitting: Sitting, revision: Revision) -> bool:
    return revision.user is not None and revision.user.id == sitting.house.referee.id


def page_revision(sitting: Sitting, revision: Revision, *, catch_up: bool = True) -> None:
    """Without `catch_up`, a revision by the referee shows nothing that the journal lacks."""
    memo, text = sitting.memo, revision.text
    source = Source(revision.id, revision.time, author_of(revision), "table")
    by_referee = _by_referee(sitting, revision)
    if text is None:
        if revision.id > memo.page.revision:
            memo.murky.append(Typed(None, source))
    elif text != memo.page.text:
        if by_referee and not memo.drawn:
            memo.drawn = banner.STATUS in find_regions(text)
        if memo.drawn:
            if by_referee and catch_up:
                _own_revision(sitting, revision, text)
            _changed(sitting, text, source, by_referee=by_referee)
        memo.digests = [*memo.digests, digest(text)][-_REVERTS_KNOWN:]
    _advance(memo.page, revision)


def _own_revision(sitting: Sitting, revision: Revision, text: str) -> None:
    """One that the journal has no record of: its reply was lost, or the journal is a backup."""
    if recovery.level_with_page(sitting, text):
        clocks.start(sitting)
        sitting.memo.summaries.clear()
        sitting.memo.shown.append((revision.id, len(sitting.match.entries)))
    elif sitting.memo.recovering:
        recovery.give_up(sitting, revision.id)


def _changed(sitting: Sitting, text: str, source: Source, *, by_referee: bool) -> None:
    memo = sitting.memo
    spoils = tampering.observe(sitting, text, source, by_referee=by_referee)
    try:
        reading = sitting.sheet.read(text, sitting.view)
    except PageBroken:
        reading = None
    if reading is None or tampering.WHOLE_PAGE in memo.blame:
        old = set(memo.page.text.split("\n"))
        added = "\n".join(line for line in text.split("\n") if line not in old)
        # The earliest are the ones to keep: later edits only carry their text along.
        if len(memo.murky) < _MURKY_KEPT:
            memo.murky.append(Typed(added, source))
        elif memo.murky[-1].text is not None:
            memo.murky.append(Typed(None, source))
        memo.sound = memo.sound or memo.page.text
        memo.broken = memo.broken or source
    else:
        revert = digest(text) in memo.digests
        cells.observe(sitting, reading, text, source, revert=revert, spoils=spoils)
        memo.sound, memo.broken = "", None


def talk_revision(sitting: Sitting, revision: Revision, *, counts: bool = True) -> None:
    memo, text = sitting.memo, revision.text
    if text is not None and text != memo.talk.text:
        by_referee = _by_referee(sitting, revision)
        # What appears after a revision whose text is hidden may have been written in that one.
        hidden = memo.talk.hidden and not by_referee
        source = Source(revision.id, revision.time, None if hidden else author_of(revision), "talk")
        if by_referee and counts:
            _own_notice(sitting, revision)
        posts.observe(sitting, text, source, counts=counts and not by_referee)
    _advance(memo.talk, revision)


def _own_notice(sitting: Sitting, revision: Revision) -> None:
    memo = sitting.memo
    if not (notice := published_in(revision, memo.talk.text)):
        return
    pending = any(queued.key == notice.key for queued in memo.outbox)
    known = notice.key in memo.said and not pending
    memo.said.add(notice.key)
    for record in notice.records:
        if isinstance(record, Announcement) and record.page_id == sitting.match.page_id:
            if not recovery.level_with_notice(sitting, record):
                recovery.give_up(sitting, revision.id)
            if not known:
                memo.shown = sorted([*memo.shown, (revision.id, record.number)])
    memo.outbox = [queued for queued in memo.outbox if queued.key != notice.key]


def _advance(copy: Copy, revision: Revision) -> None:
    if revision.text is not None:
        copy.text, copy.hidden = revision.text, False
    elif revision.id > copy.revision:
        copy.hidden = True
    copy.revision, copy.time = revision.id, revision.time
    copy.newest = revision.id

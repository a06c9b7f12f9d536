"""Takes in new revisions, and accounts for the referee's own.

One of its own that the journal does not know means a lost reply, or a journal that is a backup.
Then the same rulings are made again, so that nothing that was published is erased or repeated.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from pbp.core.errors import PageBroken, PbpError
from pbp.core.message import Message
from pbp.fairness.commitments import seat_context
from pbp.fairness.envelope import find_envelopes
from pbp.referee.publishing import banner
from pbp.referee.publishing.records import Announcement, Letter, Published, published_in
from pbp.referee.reading import history, tampering
from pbp.referee.reading.history import Edit
from pbp.referee.reading.reruling import (
    Goal,
    faults,
    is_level,
    rule_until,
    shows,
    steps_to,
    trial_of,
)
from pbp.referee.ruling import ledger, moves, sealed
from pbp.referee.sitting import Sitting
from pbp.referee.timing import clocks
from pbp.wiki.protocol import Revision

# So many edits by others may have come between a run's reading and its writing.
_LOOK_BACK = 6


class JournalBehind(PbpError):
    pass


def take_in(sitting: Sitting, edits: Iterable[Edit]) -> bool:
    """Whether there was anything new. Raises JournalBehind, after which nothing may be kept."""
    reader = _Reader(sitting)
    for edit in edits:
        reader.read(edit)
    reader.finish()
    return reader.news


def published(sitting: Sitting, revision: int) -> None:
    """From this revision on, the page shows the whole journal."""
    clocks.start(sitting)
    sitting.memo.summaries.clear()
    _made_public(sitting, revision, len(sitting.match.entries))


def _made_public(sitting: Sitting, revision: int, count: int) -> None:
    shown = sitting.memo.shown
    if not shown or shown[-1][1] < count:
        shown.append((revision, count))


class _Reader:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.memo = memo = sitting.memo
        self.news = False
        self._held: list[Edit] = []  # read, but perhaps not seen by the run that wrote next
        self._last = {copy.id: (copy.revision, copy.text) for copy in (memo.page, memo.talk)}
        # Otherwise an edit that nothing explains is one that somebody made by hand, as the referee.
        self._suspect = memo.recovering
        self._replayed = False
        self._ahead: Revision | None = None  # the page shows something else than the journal
        self._missing = 0  # the revision of an announcement that the journal lacks

    def read(self, edit: Edit) -> None:
        sitting, revision, text = self.sitting, edit.revision, edit.revision.text
        seen, before = self._last.get(edit.page_id, (0, ""))
        self._last[edit.page_id] = revision.id, before if text is None else text
        if revision.id > seen and edit.counts:
            self._suspect |= text is None or revision.user is None
            if not history.is_own(sitting, revision):
                self.news = True
            elif edit.page_id != self.memo.page.id:
                self._own_post(revision, before)
            elif text not in (None, before):
                self._own_edit(edit)
                return
        self._held.append(edit)
        self._release(len(self._held) - _LOOK_BACK)

    def finish(self) -> None:
        sitting, ahead = self.sitting, self._ahead
        self._release(len(self._held))
        if ahead and self._suspect and not shows(sitting, ahead.text or ""):
            self._missing = self._missing or ahead.id
        if self._missing and not sitting.overrule:
            raise JournalBehind(Message("referee.journal_behind", revision=self._missing))
        if self._replayed:
            _doubt_clocks(sitting)

    def _release(self, count: int) -> None:
        for _ in range(count):
            history.take(self.sitting, self._held.pop(0))

    def _replay(self, goal: Goal, *, earliest: bool = False) -> bool:
        """Finds how far the run that reached the goal had read, and does what it did."""
        counts = range(len(self._held) + 1)
        for count in counts if earliest else reversed(counts):
            trial = trial_of(self.sitting)
            for edit in self._held[:count]:
                history.take(trial, edit)
            if (steps := steps_to(trial, goal)) is not None:
                self._release(count)
                rule_until(self.sitting, goal)
                self._suspect |= bool(steps)
                return True
        return False

    def _own_edit(self, edit: Edit) -> None:
        sitting, memo, revision = self.sitting, self.memo, edit.revision
        text, count = revision.text or "", len(sitting.match.entries)
        expected, memo.sending = memo.sending, False
        with _as_of(sitting, revision):
            level = (
                (expected and shows(sitting, text))
                or self._replay(lambda one: is_level(one, text))
                or self._replay(lambda one: self._is_level_but_for_damage(one, text))
            )
            self._release(len(self._held))
            if level and (not expected or len(sitting.match.entries) > count):
                self._replayed = self.news = True
                clocks.keep_time(sitting)
                clocks.wind(sitting)
            if level:
                published(sitting, revision.id)
            spoiled = bool(memo.blame) if expected else level and tampering.answer(sitting)
            history.take(sitting, edit)
            if spoiled and not memo.blame:
                tampering.restored(sitting)
        self._ahead = None if level or expected else revision

    def _is_level_but_for_damage(self, sitting: Sitting, text: str) -> bool:
        """The wiki may have merged somebody's edit into the referee's."""
        trial, page = trial_of(sitting), sitting.memo.page
        for edit in self._held:
            if edit.page_id == page.id and edit.revision.id > page.revision:
                history.take(trial, edit)
        return faults(trial, text) <= trial.memo.blame.keys()

    def _own_post(self, revision: Revision, before: str) -> None:
        sitting, memo = self.sitting, self.memo
        notice = published_in(revision, before)
        if not notice or not notice.key.startswith(sitting.own_key("")):
            return
        queued = any(one.key == notice.key for one in memo.outbox)
        if notice.key in memo.said and not queued:
            return
        if not queued:
            self._suspect = self.news = True
        with _as_of(sitting, revision):
            if not self._account_for(notice, revision):
                self._missing = self._missing or revision.id
                return
        memo.said.add(notice.key)
        keys = [one.key for one in memo.outbox]
        if notice.key in keys:
            place = keys.index(notice.key)
            # Notices go out in order, so the mail that was queued before it has gone too, unless
            # this very journal saw the notice pass it by.
            passed = memo.outbox[place].tried
            earlier = [one for one in memo.outbox[:place] if passed or one.to != "mail"]
            memo.outbox = earlier + memo.outbox[place + 1 :]

    def _account_for(self, notice: Published, revision: Revision) -> bool:
        sitting = self.sitting
        announced = [record for record in notice.records if isinstance(record, Announcement)]
        for record in announced:
            if not self._enter(record):
                return False
            _made_public(sitting, revision.id, record.number)
        if notice.key in self.memo.said or announced:
            return True
        if any(isinstance(record, Letter) for record in notice.records):
            _letters_went(sitting)
        elif not notice.records:
            self._reply_again(notice.key)
        return True

    def _reply_again(self, key: str) -> None:
        """A move that was refused then must not be judged later, when it may be legal."""
        count = len(self.sitting.match.entries)

        def said_and_no_more(one: Sitting) -> bool:
            sources = (entry.source for entry in one.match.entries[count:])
            about_it = (source and f"-r{source.revision}-" in key for source in sources)
            return key in one.memo.said and all(about_it)

        def answered(one: Sitting) -> list[moves.Move]:
            return [move for move in moves.waiting(one) if one.own_key(move.key) == key]

        if self._replay(said_and_no_more, earliest=True):
            return
        # Ruling runs on into the next move, which that run may have left to settle.
        if self._replay(lambda one: bool(answered(one)), earliest=True):
            moves.settle(self.sitting, answered(self.sitting)[0])

    def _enter(self, record: Announcement) -> bool:
        sitting, entry, number = self.sitting, record.entry, record.number

        def holds_it(one: Sitting) -> bool:
            found = one.match.entries[number - 1 : number]
            return [ledger.without_secrets(entry) for entry in found] == [entry]

        if len(sitting.match.entries) >= number:
            return holds_it(sitting)
        if entry.source and self._replay(holds_it, earliest=True):
            return True
        # What came from the shell or the clock is nowhere in the history but in the notice.
        hidden = entry.kind == "key" or (record.commitment and not record.sealed)
        if hidden or not self._replay(lambda one: len(one.match.entries) == number - 1):
            return False
        _enter_as_announced(sitting, record)
        return True


@contextmanager
def _as_of(sitting: Sitting, revision: Revision) -> Iterator[None]:
    now, dry = sitting.now, sitting.match.dry
    count = len(sitting.match.entries)
    # What is published already is no secret, even to a dry run.
    sitting.now, sitting.match.dry = revision.time, False
    try:
        yield
    finally:
        ended = sitting.match.outcome and len(sitting.match.entries) > count
        sitting.now, sitting.match.dry = now, dry and not ended


def _enter_as_announced(sitting: Sitting, record: Announcement) -> None:
    entry, memo = record.entry, sitting.memo
    if record.sealed:
        from pbp.fairness.sealing import unseal

        context = seat_context(sitting.match.page_id, entry.seat)
        contents = unseal(sitting.house.private_key, context, find_envelopes(record.sealed)[0])
        entry = replace(entry, text=contents.text, typed=contents.text, salt=contents.salt)
    ledger.record(sitting, entry)
    memo.posts = [post for post in memo.posts if post.source != entry.source]
    if entry.kind == "default":
        memo.clocks.pop(entry.seat, None)


def _letters_went(sitting: Sitting) -> None:
    memo = sitting.memo
    outbox, said = list(memo.outbox), set(memo.said)
    sealed.write_letters(sitting)
    memo.outbox, memo.said = outbox, said


def _doubt_clocks(sitting: Sitting) -> None:
    """A backup knows nothing of later outages, so a deadline that the page belies starts afresh."""
    memo = sitting.memo
    if memo.summaries or not memo.drawn:
        return
    try:
        status = banner.parts(sitting, memo.page.text).get(banner.STATUS)
    except PageBroken:
        return
    if status != memo.banner.get(banner.STATUS):
        for clock in memo.clocks.values():
            clock.published = not clock.deadline

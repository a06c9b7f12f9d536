"""Holds the revealed journal to what the referee published while the game went on."""

import sys

from msgspec.structs import replace

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.core.rules import Channel
from pbp.core.sheet import secrets_adopted
from pbp.journal.entries import Entry, Person
from pbp.referee.model.match import Match
from pbp.referee.model.records import Announcement, Checkpoint, Closing, Opening, without_secrets
from pbp.referee.publication.proof import must_be_announced, seed_commitment
from pbp.tools.verify.verdict import Verdict
from pbp.tools.verify.visit import Notice, Visit
from pbp.wikitext.plain import plain

# All that can follow a closing without reopening the game.
AFTER_THE_END = ("ask_undo", "consent")


class Notices:
    """Raises PbpError if nothing is revealed yet."""

    def __init__(self, visit: Visit, verdict: Verdict) -> None:
        self.visit, self.verdict = visit, verdict
        self.opened, self.opening = visit.records(Opening)[0]
        self.announced = {one[1].number: one for one in reversed(visit.records(Announcement))}
        periods = {one[1].period: one for one in reversed(visit.records(Checkpoint))}
        self.checkpoints = [periods[number] for number in sorted(periods)]
        self.seeds = [record.seed for _, record in self.checkpoints]
        self.entries = [entry for _, record in self.checkpoints for entry in record.entries]
        self.until = sys.maxsize  # the last revision that the revealed entries account for
        closings = visit.records(Closing)
        unreadable = not closings and any(one.key.startswith("closing-") for one in visit.notices)
        if unreadable or sorted(periods) != list(range(len(periods))):
            raise PbpError(Message("verify.bad_closing"))
        if closings:
            self.closed, closing = max(closings, key=lambda pair: len(pair[1].entries))
            self.entries = self.entries[: closing.after] + closing.entries
            self.seeds.append(closing.seed)
        elif self.checkpoints:
            self.closed = self.checkpoints[-1][0]
            self.until = self.closed.revision
        self.finished = bool(closings)
        reopened = self.finished and any(
            notice.revision > self.closed.revision and record.entry.kind not in AFTER_THE_END
            for number, (notice, record) in self.announced.items()
            if number > len(self.entries)
        )
        if reopened or not self.seeds:
            raise PbpError(Message("verify.unfinished", page=visit.page.title, reopened=reopened))
        self.setup = replace(self.opening.setup, seed=self.seeds[0])
        # So many entries tell of what happened before the referee took the game over.
        pasts = sum(entry.kind == "past" for entry in self.entries)
        secrets = secrets_adopted(self.setup.seats, self.setup.look)
        self.adopted = secrets + pasts if self.setup.adopted_at else 0

    def check(self) -> None:
        """That the notices agree with each other."""
        verdict, opened = self.verdict, self.opened.revision
        for notice in self.opened, self.closed:
            if not notice.signed:
                verdict.doubt(notice.revision, "unsigned", opening=notice is self.opened)
        hashes = [(self.opened, self.opening.setup.seed)]
        hashes += [(notice, record.next_seed) for notice, record in self.checkpoints]
        for (notice, hashed), seed in zip(hashes, self.seeds, strict=False):
            if seed_commitment(self.visit.game_id, seed) != hashed:
                verdict.refute(notice.revision, "seed")
            elif hashed not in plain(notice.text):
                verdict.refute(notice.revision, "seed_unseen")
        if not 0 <= self.setup.adopted_at < opened:
            verdict.refute(opened, "adoption")
        for notice, other in self.visit.records(Opening):
            if other != self.opening:
                verdict.refute(notice.revision, "second_opening", first=opened)
        for notice, record in self.visit.records(Announcement):
            self._check_announcement(notice, record)
        after = 0
        for notice, period in self.checkpoints:
            self._check_revealed(notice, period.entries, period.seed, after)
            after += len(period.entries)
        for notice, closing in self.visit.records(Closing):
            self._check_revealed(notice, closing.entries, closing.seed, closing.after)
            if closing.after + len(closing.entries) < len(self.entries):
                verdict.doubt(notice.revision, "reopened")

    def check_entry(self, match: Match, entry: Entry, what: Message, shown: int) -> None:
        """That the match's next entry was announced. `shown`: the first edit that depends on it."""
        number, verdict = len(match.entries) + 1, self.verdict
        if number not in self.announced:
            if must_be_announced(entry):
                revision = shown or self.closed.revision
                verdict.accuse(not self._may_be_hidden(number), revision, "unannounced", what=what)
            return
        notice, record = self.announced[number]
        if bare(record.entry) != bare(without_secrets(entry)):
            verdict.refute(notice.revision, "announcement", what=what)
        elif entry.salt and record.commitment != match.commitment(entry):
            verdict.refute(notice.revision, "commitment", what=what, text=entry.typed)
        elif entry.salt and record.commitment not in plain(notice.text):
            verdict.refute(notice.revision, "commitment_unseen", what=what)
        elif 0 < shown < notice.revision and entry.channel is not Channel.SEALED:
            # A sealed order's hash is in its player's own post, so that one may be late.
            verdict.accuse(entry.salt, shown, "late", what=what, announced=notice.revision)

    def _check_announcement(self, notice: Notice, record: Announcement) -> None:
        verdict, (before, first) = self.verdict, self.announced[record.number]
        if (bare(record.entry), record.commitment) != (bare(first.entry), first.commitment):
            verdict.refute(notice.revision, "second_announcement", first=before.revision)
        if notice.revision < self.opened.revision:
            verdict.refute(notice.revision, "before_opening", opened=self.opened.revision)
        missing = self.finished and not 0 < record.number <= len(self.entries)
        if missing and notice.revision < self.closed.revision:
            verdict.refute(notice.revision, "dropped", number=record.number)

    def _check_revealed(self, notice: Notice, entries: list[Entry], seed: str, after: int) -> None:
        start = self.entries[after : after + len(entries)]
        if seed not in self.seeds or list(map(bare, start)) != list(map(bare, entries)):
            first, later = sorted((notice.revision, self.closed.revision))
            self.verdict.refute(later, "second_closing", first=first)

    def _may_be_hidden(self, number: int) -> bool:
        """Whether a revision is hidden just where the announcement would be."""
        known = [(other, notice.revision) for other, (notice, _) in self.announced.items()]
        after = max((at for other, at in known if other < number), default=self.opened.revision)
        until = min((at for other, at in known if other > number), default=self.closed.revision)
        return bool(self.visit.lost) or any(after <= one <= until for one in self.visit.blind)


def bare(entry: Entry) -> Entry:
    """Without accounts' names: an entry made again after a restore has those of a later day."""
    source = entry.source
    if source and source.author:
        source = replace(source, author=Person(source.author.id, ""))
    return replace(entry, source=source, accounts=tuple(Person(it.id, "") for it in entry.accounts))

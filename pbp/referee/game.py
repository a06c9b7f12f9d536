"""The four stages of one game, joined. Each is handed what the one before it gave."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pbp.core.durations import HOUR, seconds
from pbp.core.errors import PageBroken, PageUnrecognised
from pbp.core.message import Message, Raw
from pbp.core.rules import Channel
from pbp.journal.entries import Entry, Person, Setup
from pbp.journal.store import Journal, Listing, joined
from pbp.referee.clocks import timeouts
from pbp.referee.clocks.clocks import SLACK, Clocks
from pbp.referee.intake.discussion import Change
from pbp.referee.intake.page import TRAPS, PageChange
from pbp.referee.intake.pages import Pages, fills
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.layout import HOW_TO, STATUS, GameLayout, Place
from pbp.referee.model.match import Match, describe
from pbp.referee.model.remarks import Alert, Say, address
from pbp.referee.model.shared import EXPOSED_KEYS, Shared
from pbp.referee.model.status import CALL_MODERATOR, Halt, flag_news
from pbp.referee.pipeline import Pipeline
from pbp.referee.publication import banner, drawing, letters, proof, taps
from pbp.referee.publication.outbox import Notice, Published
from pbp.referee.publication.summary import status_now
from pbp.referee.publication.talk import without_quotations
from pbp.referee.ruling import misplaced, moves, posts, steps, table
from pbp.referee.ruling.judge import Judge, Ruling, Situation
from pbp.referee.ruling.waiting import Waiting
from pbp.wiki.errors import Captcha, Filtered
from pbp.wikitext.substitution import disarm

# A table that is only damaged is left this long for its editor to mend.
_PATIENCE = HOUR
_SPOTS_NAMED = 8


class Recovery(Struct):
    recovering: bool = False  # restored from a backup, and not yet level with the wiki
    snapshot: str = ""  # JSON, from which a prose game is replayed. It may be dropped


Records = tuple[Pages, Waiting, Clocks, Published, Recovery]


class GamePipeline(Pipeline):
    layout: GameLayout

    def __init__(self, shared: Shared, match: Match, records: Records, now: int) -> None:
        self.records = records
        pages, self.waiting, self.clocks, published, self.recovery = records
        words = words_in(match.setup.language, shared.templates)
        super().__init__(shared, pages, published, words, str(match.page_id), now)
        self.publisher = replace(self.publisher, moderators=(*shared.moderators, *match.hosts))
        self.match = match
        self.layout = GameLayout(match, words)
        self._ruled_at = now
        self._clears_cells = False  # a filter objects to what a player typed beside their move

    def fork(self) -> Self:
        """A copy on which to try rulings out."""
        match = self.match.at(len(self.match.entries))
        match.dry = self.match.dry
        trial = type(self)(self.shared, match, deepcopy(self.records), self.now)
        trial.layout = self.layout.of(match)
        return trial

    # Intake's results go to ruling.

    def take_page(self, change: PageChange) -> None:
        if change.cells is not None:
            table.take(self.waiting, change, self.match, self.shared)
        if change.cells is not None and not change.by_referee and self.published.summaries:
            judge = self.judge()
            misplaced.answer_late_change(judge, change, len(self.published.summaries))
            self.follow(judge.ruling)
        if change.restored:
            self._tell_restored(change)
        self._note_size(change.source.time)

    def take_posts(self, change: Change) -> None:
        author = change.source.author
        if change.posts and self.shared.moderates(author) and not self.match.seat_of(author):
            self.waiting.heard = change.source.revision
        posts.take(self.waiting, change, self.match, self.shared.referee.name)
        self._note_size(change.source.time)

    # Ruling's go to the clocks and to publication.

    def rule(self) -> bool:
        count, self._ruled_at = len(self.match.entries), self.now
        self.keep_time()
        if (error := self._awaits_mending()) and (source := self.pages.broken):
            reply = Message("referee.broken", to=address(source), reason=error.message)
            self.publisher.queue(Say(f"broken-{source.revision}", "broken", [reply]))
        while self.pages.drawn and len(self.match.entries) == count and self.step():
            pass
        while self.pages.drawn and self.step(steps.follow_up):
            pass
        return len(self.match.entries) > count

    def step(self, rule: Callable[[Judge], bool] = steps.rule_next, *, again: bool = False) -> bool:
        """Makes one ruling, and says whether there was any. `again`: the wiki already shows it."""
        judge = self.judge(catching_up=again)
        ruled = rule(judge)
        self.follow(judge.ruling)
        return ruled

    def judge(self, *, catching_up: bool = False) -> Judge:
        """For one ruling, which is then to be followed."""
        pages, match = self.pages, self.match
        clocks = [(duty.seat, clock) for duty in match.duties if (clock := self.clocks.of(duty))]
        situation = Situation(
            self.now,
            (pages.sound or pages.page.text) if pages.drawn else "",
            pages.talk.title,
            self.published.shown,
            self.halts(),
            None if catching_up else self.next_timeout(),
            {seat for seat, clock in clocks if clock.deadline},
            {seat for seat, clock in clocks if clock.called},
            catching_up,
        )
        return Judge(match, self.waiting, self.layout, self.shared, situation)

    def follow(self, ruling: Ruling) -> None:
        """Sets the clocks by a ruling, and queues all that it calls for."""
        match, published, publisher = self.match, self.published, self.publisher
        for number in ruling.entries:
            self._follow_entry(number)
        for seat, source in ruling.refused:
            self.clocks.refused(seat, source, match.timing, self.now)
        self.notes |= {f"notify {account}": wish for account, wish in ruling.wishes.items()}
        if ruling.exposed_keys:
            self.shared.exposed_keys.update(ruling.exposed_keys)
            self.notes[EXPOSED_KEYS] = self.shared.exposed_keys
        if announcement := proof.announcement(match, ruling.entries, self.shared.public_key):
            publisher.queue(announcement)
        for remark in ruling.remarks:
            if isinstance(remark, Say) and remark.key in ruling.private:
                seat, reason = ruling.private[remark.key]
                sent = letters.send(publisher, match, self.shared, seat, remark.key, reason)
                remark = replace(remark, paragraphs=[*remark.paragraphs, sent])
            publisher.queue(remark)
        for period in range(len(match.periods) - 1):
            if not (publisher.has_said(f"checkpoint-{period}") or match.dry):
                publisher.queue(proof.checkpoint(match, period, self.pages))
        for seat in ruling.letter_again:
            published.letters.pop(seat, None)
        for seat, refusal in ruling.beside_table.items():
            published.refusals[seat] = publisher.words.say(refusal)

    def _follow_entry(self, number: int) -> None:
        match, entry = self.match, self.match.entries[number - 1]
        self.clocks.follow(match, number, self.now)
        if entry.kind == "resume":
            self.published.unreached = []  # a moderator may have told them in another way
        is_move = entry.kind == "order" and entry.channel is Channel.OPEN
        summary = self.layout.sheet.summary(self.layout.view) if is_move else describe(match, entry)
        self.published.summaries.append(self.publisher.words.say(summary, "summary"))
        self.published.refusals = {}

    # The clocks.

    def halts(self) -> set[Halt]:
        """Every reason for which the clocks should stand still now."""
        pages, match = self.pages, self.match
        unreached = [] if self.shared.settings.players_page else self.published.unreached
        holding = {
            Halt.PAUSED: match.paused,
            Halt.DELETED: pages.deleted,
            Halt.BROKEN: pages.broken,
            Halt.EDIT_WAR: self.in_edit_war,
            Halt.FULL: pages.is_full(self.shared.site.max_page),
            Halt.NO_LETTER: unreached and any(one.seat in unreached for one in match.duties),
        }
        return self.refused | {reason for reason, holds in holding.items() if holds}

    def keep_time(self) -> None:
        """Stops or starts the clocks."""
        self.clocks.halt(self.halts(), self.now)

    def next_timeout(self) -> timeouts.Timeout | None:
        return timeouts.next_timeout(self.clocks, self.match.duties, self.match.timing)

    def set_clocks(self) -> None:
        """For the turn that is about to be published."""
        match = self.match
        self.keep_time()
        self.clocks.set_for(match.duties, match.timing, self.now, len(match.entries))

    def _note_size(self, time: int) -> None:
        """A page can be filled and emptied again between two runs."""
        halts, full = set(self.clocks.halts), self.pages.is_full(self.shared.site.max_page)
        if full != (Halt.FULL in halts):
            self.clocks.halt(halts ^ {Halt.FULL}, min(time, self.now))

    # Publication.

    def can_draw(self) -> bool:
        return super().can_draw() and not self._awaits_mending()

    def draw(self) -> tuple[str, str]:
        pages, layout, match, published = self.pages, self.layout, self.match, self.published
        words = self.publisher.words
        self.set_clocks()
        text = drawing.mended(pages, layout, published.files)
        # Mending must not bring back filler that is no longer there for a moderator to remove.
        if not pages.drawn or (pages.broken and fills(text, self.shared.site.max_page)):
            text = drawing.first_text(pages.page.text, layout, published.files)
        if self._clears_cells:
            cleared = dict.fromkeys(self._cells_ruled(text), "")
            text = drawing.patched(text, self._shown(), published.files, cleared)
        # After mending, who typed what is worked out from the saved text first.
        cells = {} if pages.broken else table.corrections(self.waiting, match)
        text = drawing.patched(text, layout, published.files, cells)
        text = drawing.with_regions(text, pages.banner, self.banner(text))
        refusals = [(match.label(seat), Raw(why)) for seat, why in published.refusals.items()]
        box = refusals and words.render("referee/refusals.wiki", refusals=refusals).strip()
        text = disarm(drawing.with_refusals(text, layout, box or ""), self.shared.site.subst)
        kind = "restored" if pages.blame else "refusal" if refusals else "upkeep"
        summary = Message(f"referee.summary_{kind if pages.drawn else 'new'}")
        return text.rstrip(), "; ".join(published.summaries) or words.say(summary, "summary")

    def draw_plainer(self, refusal: Filtered) -> bool:
        published = self.published
        if isinstance(refusal, Captcha):
            published.unlinked = bool(self.shared.settings.players_page) and not published.unlinked
            return published.unlinked
        before = published.refusals
        unquoted = {seat: without_quotations(why) for seat, why in before.items()}
        published.refusals = unquoted if unquoted != before else {}  # the talk page has them too
        if before or self._clears_cells:
            return bool(before)
        self._clears_cells = True
        return bool(published.summaries) and self._cells_ruled(self.pages.page.text) != {}

    def _cells_ruled(self, text: str) -> dict[Place, str]:
        """What is typed in the cells of the moves that the page does not show as ruled yet."""
        with suppress(PageBroken):
            was, now = self._shown().cells(text), self.layout.cells(text)
            return {place: was[place] for place in was.keys() - now.keys() if was[place]}
        return {}

    def _shown(self) -> GameLayout:
        count = len(self.match.entries) - len(self.published.summaries)
        return self.layout.of(self.match.at(count))

    def banner(self, text: str) -> dict[str, str]:
        """From the bottom up. A page that a human began keeps its looks unless one is asked for."""
        match, layout = self.match, self.layout
        if match.setup.adopted_at and not match.setup.banner:
            return {}
        how_to = banner.how_to(match, layout, self.pages, self.shared, text)
        return {
            HOW_TO: banner.unlinked(how_to) if self.published.unlinked else how_to,
            STATUS: banner.status(match, layout, self.clocks)
            + taps.game_mark(match, layout, self.pages.page.id, self.shared),
        }

    def drawn(self, revision: int) -> None:
        """From this revision on, the page shows the whole journal."""
        self.clocks.start()
        self.published.summaries.clear()
        self.published.made_public(revision, len(self.match.entries))

    def write_notices(self, *, level: bool) -> None:
        """Letters, the closing and reminders. `level`: the page shows the journal."""
        match, publisher = self.match, self.publisher
        if not (self.pages.deleted or match.dry):
            if not match.outcome:
                letters.write_letters(publisher, match, self.shared)
            elif match.revealed and (level or Halt.PAGE_CLOSED in self.refused) and not self.closed:
                publisher.queue(proof.closing(match, self.pages))
        self.keep_time()
        for halt in sorted(CALL_MODERATOR.intersection(self.clocks.halts if match.duties else ())):
            news = Message("referee.halted", reason=halt.message)
            publisher.queue(Alert(f"halt-{halt}-{self.clocks.stopped}", news))
        posted, talk = {move.seat for move in self._settling()}, self.pages.talk.title
        turn = self.clocks, match.duties, match.timing
        for remark in timeouts.reminders(*turn, self.now, match.accounts, posted, talk):
            publisher.queue(remark)

    def waits_for(self, account: int) -> bool:
        seat = self.match.seat_of(Person(account, ""))
        queue = moves.queue(self.waiting, self.match)
        if not seat or any(one.seat == seat and one.kind in ("order", "sealed") for one in queue):
            return False
        return any(clock.published for clock in self.clocks.of_seat(seat))

    def bounced(self, notice: Notice) -> None:
        if seat := self.match.seat_of(Person(notice.user, "")):
            self.published.unreached.append(seat)
            news = Message("referee.letter_bounced", seat=seat)
            self.publisher.queue(Say(f"no-{notice.key}", "letters", [news]))

    @property
    def closed(self) -> bool:
        """Whether the game's secrets have been revealed on its talk page."""
        return self.match.revealed and self.publisher.has_said(proof.closing_key(self.match))

    def _awaits_mending(self) -> PageBroken | None:
        """A page whose tables are gone altogether does not wait, nor one that holds a trap."""
        pages = self.pages
        recent = pages.broken and -SLACK < self.now - pages.broken.time < _PATIENCE
        if recent and TRAPS.isdisjoint(pages.blame):
            try:
                self.layout.read(pages.page.text)
                self.layout.faults(pages.page.text)
            except PageBroken as error:
                return None if isinstance(error, PageUnrecognised) else error
        return None

    def _tell_restored(self, change: PageChange) -> None:
        spots, culprits = zip(*change.restored, strict=True)
        revisions = sorted({source.revision for source in culprits})
        note = Message(
            "referee.restored",
            revisions=revisions[-_SPOTS_NAMED:],
            spots=list(dict.fromkeys(spots))[:_SPOTS_NAMED],
            more=max(0, len(spots) - _SPOTS_NAMED),
        )
        self.publisher.queue(Say(f"restored-{revisions[-1]}", "restored", [note]))
        if self.published.restored(culprits, self.now):
            until, zone = self.published.hold_until, self.match.timing.zone
            war = Message("referee.edit_war", until=until, zone=zone)
            self.publisher.queue(Alert(f"war-{revisions[-1]}", war))

    # What is kept between runs.

    def store(self, journal: Journal, *, settled: bool) -> None:
        pages, waiting, clocks, *rest = self.records
        if self.published.outbox:
            # If the run gets no further, nobody loses time over a notice that never came.
            clocks = replace(clocks)
            clocks.halt({*clocks.halts, Halt.UNSENT}, self.now)
        entries: list[Setup | Entry] = [self.match.setup, *self.match.entries]
        listing = self._listing(self._wake(settled))
        flag_news(journal, listing)
        journal.write(listing, entries, joined(pages, waiting, clocks, *rest))

    def _listing(self, wake: int | None) -> Listing:
        match, pages, clocks, outcome = self.match, self.pages, self.clocks, self.match.outcome
        status = status_now(match, clocks, self.waiting, deleted=pages.deleted)
        deadlines = (one.deadline for one in clocks.clocks.values() if clocks.stopped is None)
        others = {copy.title: copy.newest for copy in pages.others}
        others |= {title: 0 for title in pages.absent.values() if title}
        return Listing(
            match.page_id,
            pages.page.title,
            pages.talk.title,
            pages.page.newest,
            pages.talk.newest,
            wake,
            not outcome or wake is not None or bool(match.asked),
            min(filter(None, deadlines), default=None),
            msgspec.json.encode(status).decode(),
            msgspec.json.encode(others).decode() if others else "",
        )

    def _wake(self, settled: bool) -> int | None:
        """When there is work even if nobody edits."""
        match, pages, published = self.match, self.pages, self.published
        if pages.deleted:
            # Under a stranger's page of the same title, no poll would show it restored.
            return 0 if pages.page.newest and not match.outcome else None
        if not settled:
            # Each try at a filter or a captcha is a line in the admins' log.
            return self.now + HOUR if 0 < published.filtered <= self.now - HOUR else 0
        settle, halts = seconds(self.shared.settings.settle), self.clocks.halts
        moments = [
            *timeouts.alarms(self.clocks, match.duties, match.timing),
            *(move.source.time + settle for move in self._settling()),
            match.kept_until,
            self.in_edit_war and published.hold_until,
            pages.broken.time + _PATIENCE if pages.broken and self._awaits_mending() else None,
            # The computer has failed to move, and its engine may be back.
            not halts
            and any(
                match.roles.get(it.seat) == "computer" and not it.optional for it in match.duties
            )
            and self.now + HOUR,
            # No edit shows that a right has been granted, or a setting changed.
            self.now if Halt.LOCKED_OUT in halts else Halt.NO_LETTER in halts and self.now + HOUR,
        ]
        return min(filter(None, moments), default=None)

    def _settling(self) -> list[moves.Move]:
        settle = seconds(self.shared.settings.settle)
        waiting = moves.queue(self.waiting, self.match) if settle else []
        return [move for move in waiting if move.source.time > self._ruled_at - settle]

"""One run over one game: read the history, rule, write the journal, publish."""

from typing import Self

from msgspec.structs import replace

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.journal.entries import Person
from pbp.referee.catalogue import find_game
from pbp.referee.listing import listing_of
from pbp.referee.match import Match
from pbp.referee.memo import Memo
from pbp.referee.office import Office
from pbp.referee.publishing import drawing, proof
from pbp.referee.publishing.courier import Courier
from pbp.referee.publishing.pictures import provide_pictures
from pbp.referee.publishing.protection import find_protection
from pbp.referee.reading import following, history, recovery, reruling, tampering
from pbp.referee.report import Report
from pbp.referee.ruling import moves, replies, rulings, sealed
from pbp.referee.sitting import House, Sitting
from pbp.referee.timing import clocks, outages, timeouts
from pbp.referee.timing.durations import HOUR, seconds
from pbp.wiki.errors import Conflict, Denied, PageMissing
from pbp.wiki.protocol import Poll, Revision, User

# After so many edits without a ruling between them, the page is left to the next run.
_MOST_TRIES = 6
_LOGGED = ("wiki.filtered", "wiki.captcha")


def house_of(office: Office) -> House:
    facts, settings = office.facts(), office.config.referee
    return House(
        Person(facts.account.user.id, facts.account.user.name),
        office.moderators(),
        office.keys.private,
        office.keys.public,
        office.accounts,
        seconds(settings.settle),
        settings.players_page,
        facts.site.mail and facts.account.can_mail,
        office.templates,
    )


def match_of(office: Office, game_id: int) -> Match:
    setup, entries = office.journal.read(game_id)
    return Match(find_game(setup.game), game_id, setup, entries)


class Desk:
    def __init__(self, office: Office, sitting: Sitting, report: Report) -> None:
        self.office = office
        self.sitting = sitting
        self.report = report
        self.troubles: list[PbpError] = []  # those that the game can go on beside
        self.courier = Courier(office, sitting, self.keep, self.read, self.troubles)
        self._settled = False  # nothing is left to do until somebody edits or a clock calls
        self._unruled = False  # somebody's edit has been read since the last ruling
        self._ruled_at = sitting.now
        self._read_at = 0  # everything that was saved before this time has been read

    @classmethod
    def open(
        cls, office: Office, house: House, game_id: int, report: Report, now: int | None = None
    ) -> Self:
        match = match_of(office, game_id)
        match.dry = office.dry
        memo = office.journal.memo(game_id, Memo)
        sitting = Sitting(house, match, memo, now or office.wiki.now())
        sitting.hold_up()
        return cls(office, sitting, report)

    def read(self, poll: Poll | None = None) -> None:
        """Takes in every revision that is new."""
        sitting, wiki = self.sitting, self.office.wiki
        memo = sitting.memo
        was_deleted, asked_at = memo.deleted, 0 if poll else sitting.now
        talk_id, talk_title = memo.talk.id, memo.talk.title
        if latest := following.follow(wiki, memo, poll):
            self._unruled |= recovery.take_in(sitting, following.unread(wiki, memo, latest))
            following.caught_up(memo, latest)
            if talk_id and talk_id != memo.talk.id and not sitting.match.outcome:
                if talk_title != memo.talk.title:
                    replies.talk_left_behind(sitting, talk_id, talk_title)
                elif wiki.locate(talk_id) is None:
                    replies.talk_deleted(sitting, talk_id)
            self._read_at = max(self._read_at, asked_at)
            # What was saved a moment ago must not seem to lie in the future.
            sitting.now = max(sitting.now, memo.page.time, memo.talk.time)
        elif not was_deleted:
            self.troubles.append(PageMissing(Message("referee.deleted", page=memo.page.title)))
        # Before any act, which would otherwise count from a deadline that has not really passed.
        for since, until in outages.contact(self.office.journal).outages:
            if until > memo.credited:
                clocks.credit(sitting, since, until)
                memo.credited = until

    def attend(self) -> None:
        sitting, memo = self.sitting, self.sitting.memo
        if memo.recovering and proof.is_closed(sitting):
            memo.posts.clear()  # a restore must not wake what was posted when nobody was reading
        memo.recovering = memo.recovering and memo.deleted
        self.troubles += find_protection(self.office.wiki, sitting)
        level = memo.deleted or self._rule_and_publish()
        if not (memo.deleted or self.office.dry):
            if not sitting.match.outcome:
                sealed.write_letters(sitting)
            elif level or sitting.denied:
                proof.close_game(sitting)
        clocks.keep_time(sitting)
        timeouts.remind(sitting, {move.seat or "" for move in self._unsettled()})
        self.courier.deliver(talk=not memo.deleted)
        sitting.hold_up()
        clocks.keep_time(sitting)
        filtered = any(one.message.key in _LOGGED for one in self.troubles)
        memo.filtered = (memo.filtered or sitting.now) if filtered else 0
        left_over = self.troubles or memo.outbox or self._unruled
        self._settled = not left_over and (level or sitting.halted)
        self.keep()

    def _rule_and_publish(self) -> bool:
        """Whether the page has come to show the journal."""
        sitting, memo = self.sitting, self.sitting.memo
        tries = 0
        while tries < _MOST_TRIES and not memo.deleted:
            clocks.keep_time(sitting)
            # A move made in time may have been saved since the poll.
            if self._read_at < (timeouts.next_expiry(sitting) or 0) <= sitting.now:
                self.read()
                continue
            self._unruled, self._ruled_at = False, sitting.now
            if sitting.denied or sitting.holding or tampering.waits_for_mending(sitting):
                # Nothing can be published, so what is ruled piles up in the journal.
                if not self._rule():
                    return False
                tries = 0
                continue
            # Each ruling is published before the next is made.
            if not memo.summaries and self._rule():
                tries = 0
            had_news = bool(memo.summaries)
            if not (self._publish() or had_news or self._unruled):
                return True
            tries += 1
        return False

    def _rule(self) -> bool:
        """Whether there is a new entry."""
        sitting, memo = self.sitting, self.sitting.memo
        ruled = memo.drawn and rulings.rule_next(sitting)
        if ruled and memo.blame:
            reruling.level_with_page(sitting, memo.page.text)
        return ruled

    def _publish(self) -> bool:
        """Whether an edit was needed."""
        sitting, memo, wiki = self.sitting, self.sitting.memo, self.office.wiki
        self.courier.deliver()
        sitting.denied |= self.courier.owes_commitment()
        if sitting.denied:
            return True
        if self._unruled and not memo.summaries:
            return False
        sitting.now = max(sitting.now, wiki.now())
        clocks.keep_time(sitting)
        clocks.wind(sitting)
        provide_pictures(self.office, sitting)
        restoring = tampering.answer(sitting)
        text = drawing.draw(sitting)
        proof.note_templates(sitting)
        needed = text != memo.page.text.rstrip()
        if needed:
            memo.sending = True
            self.keep()
            try:
                self._save(text, self._summary(restoring))
            except (Conflict, PageMissing):
                self.read()
                return True
            except Denied as error:
                sitting.denied, memo.sending = True, False
                self.troubles.append(error)
                return True
        else:
            recovery.published(sitting, max(memo.page.newest, memo.talk.newest))
        if restoring:
            tampering.restored(sitting)
        return needed

    def _summary(self, restoring: bool) -> str:
        sitting = self.sitting
        kind = "restored" if restoring else "upkeep" if sitting.memo.drawn else "new"
        fallback = sitting.words.say(Message(f"referee.summary_{kind}"), "summary")
        return "; ".join(sitting.memo.summaries) or fallback

    def _save(self, text: str, summary: str) -> None:
        sitting, page = self.sitting, self.sitting.memo.page
        base = Revision(page.revision, page.time, None, page.text)
        saved = self.office.wiki.save(page.id, text, summary, base)
        if saved is None:
            # The wiki holds this text already, perhaps from a try whose reply was lost.
            recovery.published(sitting, page.revision)
            self.read()
            return
        self.report.edits.append((page.title, summary))
        recovery.published(sitting, saved.revision)
        if saved.parent == base.id:
            me = User(sitting.house.referee.id, sitting.house.referee.name)
            own = Revision(saved.revision, saved.time, me, text)
            history.page_revision(sitting, own)
            sitting.memo.sending = False
        else:
            self.read()

    def keep(self) -> None:
        """Writes new entries, and all that they call for, in one transaction."""
        sitting, journal = self.sitting, self.office.journal
        while sitting.wishes:
            user, wish = sitting.wishes.popitem()
            journal.set_note(f"notify {user}", wish)
        memo = sitting.memo
        if memo.outbox:
            # If the run gets no further, nobody loses time over a notice that never came.
            memo = replace(memo, stopped=memo.stopped or sitting.now)
        match = sitting.match
        journal.write(listing_of(sitting, self._wake()), [match.setup, *match.entries], memo)

    def _unsettled(self) -> list[moves.Move]:
        sitting = self.sitting
        since = self._ruled_at - sitting.house.settle
        waiting = moves.waiting(sitting) if sitting.house.settle else []
        return [move for move in waiting if move.source.time > since]

    def _wake(self) -> int | None:
        sitting, memo = self.sitting, self.sitting.memo
        if memo.deleted:
            return None
        if not self._settled:
            # Each try at a filter or a captcha is a line in the admins' log.
            return sitting.now + HOUR if 0 < memo.filtered <= sitting.now - HOUR else 0
        moments = [
            *timeouts.alarms(sitting),
            proof.watched_until(sitting),
            *(move.source.time + sitting.house.settle for move in self._unsettled()),
            memo.hold_until if sitting.holding else None,
            memo.broken.time + tampering.PATIENCE if memo.broken and not sitting.holding else None,
        ]
        return min(filter(None, moments), default=None)

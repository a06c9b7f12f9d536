"""Checks a prose game: rules its history again, and holds the journal and each panel to that."""

import heapq
import html
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from pbp.core.errors import PbpError, Refusal
from pbp.core.message import Message
from pbp.core.prose import Account, Line, Note, Writing
from pbp.fairness.commitments import commit, seat_context
from pbp.fairness.envelope import Envelope
from pbp.journal.entries import Entry, Person
from pbp.referee.clocks.clocks import Clocks
from pbp.referee.game import Recovery
from pbp.referee.intake.pages import Copy, Edit, Pages, author_of
from pbp.referee.model.layout import STATUS, status_in
from pbp.referee.model.match import Match, describe
from pbp.referee.model.records import Checkpoint, Closing
from pbp.referee.model.verbs import read_request
from pbp.referee.prose import ProsePipeline, title_of
from pbp.referee.publication.outbox import Published
from pbp.referee.ruling.waiting import Waiting
from pbp.tools.verify.notices import Notices, bare
from pbp.tools.verify.page import first_spots
from pbp.wiki.errors import BadTitle
from pbp.wiki.protocol import Revision
from pbp.wikitext.escape import escape

# An edit can bear a time from just before a deadline, and appear only after it.
_SAVING = 5


class _Stop(PbpError):
    """Nothing past this point is revealed, or can be judged."""


class ProseAudit(ProsePipeline):
    def __init__(self, match: Match, notices: Notices) -> None:
        """`match` is new, and is left as far as the journal could be followed."""
        self.notices, self.visit, self.verdict = notices, notices.visit, notices.verdict
        visit, self.claims = self.visit, notices.entries
        first = Copy(visit.page.id, visit.page.title, named="")
        pages = Pages(first, Copy(title=visit.page.talk_title))
        fresh = pages, Waiting(), Clocks(), Published(), Recovery()
        super().__init__(visit.shared(), match, fresh, 0)
        self.look_up, self.history = self._claimed_accounts, visit.history
        records: list[Checkpoint | Closing] = [one for _, one in visit.records(Checkpoint)]
        records += [one for _, one in visit.records(Closing)]
        self._ids = {name: id for one in records for name, id in one.pages.items()}
        self._talks = {id for one in records for id in one.talk_ids} & visit.talks.keys()
        self._by_revision: dict[int, list[Entry]] = defaultdict(list)
        for claim in self.claims:
            self._by_revision[claim.source.revision if claim.source else 0].append(claim)
        self._answered = {one.key.partition("-")[0] for one in visit.notices if one.signed}
        self._queue: list[tuple[int, int, Revision, Iterator[Revision]]] = []
        self._views: list[Any] = [match.view()]  # that the next panel may show
        self._revision = Revision(0, 0, None, None)
        self._blurred = bool(visit.lost)  # some of the history so far cannot be read

    def run(self) -> bool:
        """Whether the whole journal could be followed."""
        setup = self.match.setup
        with suppress(_Stop):
            for id in self._talks:
                self.pages.others.append(copy := Copy(id, self.visit.talks[id]))
                self._follow(copy, int(setup.look.get("talk", 0)))
            self._follow(self.pages.page, setup.adopted_at)
            self.pages.horizon = max(setup.adopted_at, int(setup.look.get("talk", 0)))
            while self._queue:
                _, page_id, revision, rest = heapq.heappop(self._queue)
                self._push(page_id, rest)
                self._step(Edit(revision, page_id))
                self._follow_pages()
            if self._next:
                self._refuse(self._next)
        return not self._next

    # The history.

    def _follow(self, copy: Copy, since: int) -> None:
        """The referee begins a page at its last revision up to that one."""
        earlier = [one.id for one in self.visit.history(copy.id) if one.id <= since]
        history = (one for one in self.visit.history(copy.id) if one.id >= max(earlier, default=0))
        self._blurred |= any(at <= since for at in self.visit.hidden())
        if earlier:
            self._step(Edit(next(history), copy.id, counts=False))
        self._push(copy.id, history)

    def _push(self, page_id: int, history: Iterator[Revision]) -> None:
        if revision := next(history, None):
            heapq.heappush(self._queue, (revision.id, page_id, revision, history))

    def _follow_pages(self) -> None:
        pages, wiki = self.pages, self.visit.wiki
        for name in (one for one in self.unread_pages if one not in pages.absent):
            pages.absent[name], page = "", None
            with suppress(BadTitle):
                title = title_of(name, self.visit.page.title)
                page = wiki.locate(self._ids[name]) if name in self._ids else wiki.page(title)
            self._blurred |= not (page and page.id)
            if page and page.id and all(page.id != copy.id for copy in pages.copies()):
                pages.others.append(copy := Copy(page.id, page.title, named=name))
                self._follow(copy, pages.horizon)

    def _step(self, edit: Edit) -> None:
        revision, copy = edit.revision, self.pages.copy(edit.page_id)
        self._revision = revision
        if edit.counts:
            self._catch_up()
        if revision.text is not None and revision.user and not copy.hidden:
            self.take(edit)
            return
        # It may have been hidden after the referee read it.
        self._blurred = True
        self.pass_time(revision.time if edit.counts else 0)
        while (claim := self._next) and claim in self._by_revision[revision.id]:
            self._trust(claim)
        self.pages.advance(copy, revision)

    # The journal.

    @property
    def _next(self) -> Entry | None:
        count = len(self.match.entries)
        return self.claims[count] if count < len(self.claims) else None

    def _due(self) -> Entry | None:
        """The next claim, where the history calls for one. None if the game has closed."""
        if not (self._next or self.notices.finished):
            raise _Stop(Message("verify.unproved_goes_on"))
        return self._next

    def _catch_up(self) -> None:
        """Plays what came before the present revision and has none that can be read."""
        revision = self._revision
        while claim := self._next:
            if claim.source:
                if claim.source.revision >= revision.id:
                    return
                self._trust(claim) if self._blurred else self._refuse(claim)
            elif claim.kind == "order":
                if claim.time > revision.time + _SAVING:
                    return
                self.tick(timeout.time if (timeout := self.next_timeout()) else 0)
            elif self._came_before(revision):
                self._act(claim)
            else:
                return

    def _came_before(self, revision: Revision) -> bool:
        """Of an act from the shell, which is announced at once."""
        number = len(self.match.entries) + 1
        notice = self.notices.announced.get(number)
        later = (one.source.revision for one in self.claims[number:] if one.source)
        return not notice or min(notice[0].revision, next(later, revision.id + 1)) <= revision.id

    def enter(self, entry: Entry, line: Line | None = None) -> None:
        if not (claim := self._due()) or bare(claim) != bare(entry):
            self._differ(entry, claim)
        self._add(claim)

    def _add(self, claim: Entry) -> None:
        match, periods = self.match, len(self.match.periods)
        try:
            match.add(claim)
        except Exception:  # the journal is a stranger's, and rules trust what they get
            self._refuse(claim)
        self._views.append(match.view())
        if len(match.periods) > periods:
            self._check_record(periods - 1, self.rules.news(match.state))
        if claim.by == "moderator":
            self.verdict.list_act(self._revision.id, self._what(claim, -1), match)

    def _act(self, claim: Entry) -> None:
        """One of the acts that every game has. They are announced."""
        if claim.kind in ("order", "default", "undo", "join") or claim.by == "clock":
            self._refuse(claim)
        self.notices.check_entry(self.match, claim, self._what(claim), 0)
        self._add(claim)

    def _trust(self, claim: Entry) -> None:
        source = claim.source.revision if claim.source else 0
        self.verdict.doubt(source, "hidden_post", what=self._what(claim), source=source)
        self._add(claim)

    def _what(self, entry: Entry, shift: int = 0) -> Message:
        what = None
        with suppress(Exception):
            what = describe(self.match, entry)
            if entry.kind == "order":
                spelt = self.rules.spell_order(self.rules.parse(self.match.state, "", entry.text))
                what = Message("referee.as_it_is", text=spelt)
        return Message("verify.entry", number=len(self.match.entries) + 1 + shift, what=what)

    def _differ(self, true: Entry | None, claim: Entry | None) -> NoReturn:
        revision = self._revision.id or self.notices.closed.revision
        both = {"given": true and self._what(true), "claim": claim and self._what(claim)}
        self.verdict.accuse(not self._blurred, revision, "differs", **both)
        raise _Stop(Message("verify.unproved_goes_on"))

    def _refuse(self, claim: Entry | None) -> NoReturn:
        self._differ(None, claim)

    # What the referee knew, and an outsider takes from the journal.

    def author(self, revision: Revision) -> Person | None:
        """Under the name that it had then."""
        now = author_of(revision)
        claims = self._by_revision[self._revision.id]
        named = [one.source.author for one in claims if one.source and revision is self._revision]
        named += [person for one in claims for person in one.accounts]
        return next((one for one in named if one and now and one.id == now.id != 0), now)

    def moderates(self, person: Person | None) -> bool:
        return any(one.by == "moderator" for one in self._by_revision[self._revision.id])

    def _claimed_accounts(self, names: Sequence[str]) -> Mapping[str, Account]:
        claims = self._by_revision[self._revision.id]
        known = {one.name: Account(one.id, one.name) for it in claims for one in it.accounts}
        spelt = {name: " ".join(name.replace("_", " ").split()) for name in names}
        spelt = {name: it[:1].upper() + it[1:] for name, it in spelt.items()}
        return {name: known[it] for name, it in spelt.items() if it in known}

    def obey(self, line: Line) -> bool:
        request = read_request(line.request or "")
        verb = {"agree": "consent"}.get(request[0].name, request[0].name) if request else ""
        while (claim := self._own_claim()) and claim.kind not in ("order", "key"):
            if verb not in ("consent", (claim.act or claim).kind):
                break
            self._act(claim)
        return True

    def _own_claim(self) -> Entry | None:
        """The next one, if it is rightly ascribed to the present edit."""
        claim, source = self._next, self._source
        return claim if claim and claim.source == source and claim.time == source.time else None

    def take_sealed(self, writing: Writing, line: Line, envelope: Envelope) -> None:
        """Its text is not known, but it has to be filed or answered."""
        if (claim := self._own_claim()) and claim.kind == "key":
            self._act(claim)
        if (claim := self._own_claim()) and envelope.commitment in claim.text:
            self._audit(claim, writing)
            return
        self._due()
        if seat := self.match.seat_of(self._source.author):
            revision = writing.post.revision
            if f"r{revision}" not in self._answered and not self._by_revision[revision]:
                self.verdict.accuse(not self._blurred, revision, "seal_ignored", seat=seat)

    def tick(self, time: int) -> None:
        claim = self._due()
        if not claim or claim != Entry("order", time, "clock", text=claim.text):
            self._refuse(claim)
        self._audit(claim, None)

    def _audit(self, claim: Entry, writing: Writing | None) -> None:
        match = self.match
        try:
            order = self.rules.parse(match.state, "", claim.text)
            revealed = self.rules.audit(match.state, order, writing)
        except (Refusal, ValueError):
            self._refuse(claim)
        for hashed, secret in revealed.items():
            if commit(secret.salt, seat_context(match.page_id, secret.name), secret.text) != hashed:
                self.verdict.refute(
                    self._revision.id, "commitment", what=self._what(claim), text=secret.text
                )
        if unproved := self.rules.unproved(order):
            self.verdict.doubt(self._revision.id, "secret_count", what=unproved)
        self._add(claim)

    def answer(self, message: Message, line: Line | None = None, *, quietly: bool = False) -> None:
        pass

    def account_for(self, revision: Revision, before: str) -> None:
        pass

    # What readers saw.

    def take_panel(self, revision: Revision, panel: str, before: str) -> None:
        """It must show some position since the one that the last panel showed."""
        super().take_panel(revision, panel, before)
        if panel == (was := status_in(before)):
            return  # a person may use the referee's account too
        self.verdict.edits += 1
        faults: Mapping[str, Message] = {}
        for place in reversed(range(len(self._views))):
            wrong = self.panel.misstatements(panel, self._views[place])
            if not wrong:
                del self._views[:place]
                return
            faults = min(faults or wrong, wrong, key=len)
        # The wiki may have merged somebody's change to the panel into the referee's edit.
        spoiled = was not in ("", self.pages.banner.get(STATUS))
        if spoiled and faults.keys() <= self.panel.misstatements(was, self._views[0]).keys():
            self.verdict.doubt(revision.id, "merged", spots=first_spots(faults))
        else:
            self.verdict.refute(revision.id, "page", spots=first_spots(faults))

    def _check_record(self, period: int, notes: Sequence[Note]) -> None:
        for notice, _ in self.notices.checkpoints[period : period + 1]:
            shown = " ".join(html.unescape(notice.text).split())
            facts = (fact for note in notes if note.to == "record" for fact in note.facts)
            for fact in (" ".join(escape(one, "text").split()) for one in facts):
                if fact not in shown:
                    self.verdict.doubt(notice.revision, "not_in_record", fact=fact[:200])

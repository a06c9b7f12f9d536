"""The stages of a game that is played in people's own words, on pages that they keep.

Each edit is ruled as it is read, so the journal follows from the history and the clock alone. An
old backup therefore catches up by reading on, and `verify` audits a game with a subclass of this.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from pbp.core.durations import HOUR
from pbp.core.errors import GameCrash, Refusal, Unreadable
from pbp.core.message import Message, Raw
from pbp.core.prose import Account, Line, Note, Panel, Prose, Secret, Writing
from pbp.core.rules import Channel, Post
from pbp.core.sheet import Span
from pbp.fairness.commitments import seat_context
from pbp.fairness.encoding import private_keys_in
from pbp.fairness.envelope import Envelope, find_envelopes
from pbp.journal.entries import Entry, Person, Source
from pbp.referee.clocks.clocks import SLACK
from pbp.referee.clocks.timeouts import Timeout
from pbp.referee.game import GamePipeline, Records
from pbp.referee.intake import prose
from pbp.referee.intake.pages import Copy, Edit, author_of, is_by
from pbp.referee.model import orders
from pbp.referee.model.layout import STATUS
from pbp.referee.model.match import DieNeeded, Match, NoDice
from pbp.referee.model.records import GAME_MARK, Announcement, Checkpoint, digest, posted_in
from pbp.referee.model.remarks import Alert, Say, Tell, address
from pbp.referee.model.shared import Shared
from pbp.referee.model.verbs import read_request
from pbp.referee.publication import banner, letters, proof, taps
from pbp.referee.publication.drawing import PLACEHOLDER
from pbp.referee.ruling.moves import Move
from pbp.referee.ruling.waiting import Said
from pbp.wiki.protocol import Revision
from pbp.wikitext.enclosures import REDIRECT
from pbp.wikitext.regions import find_regions, put_on_top, without_regions
from pbp.wikitext.spans import patch
from pbp.wikitext.substitution import live

# In the panel: the time and digest of an order that the same edit carries out.
_OPENS = re.compile(r"<!-- pbp-opens (\d{1,12}) (\w+) -->")
# The requests of other games that mean the same here.
_USUAL = ("pause", "resume", "end", "agree", "reminders", "moderator", "resolved")
_MOST_ANSWERS = 5  # to one edit
_ANSWERS_SHOWN = 3
_LETTERS_KEPT = 3
_SHOWN_KEPT = 20


def title_of(name: str, first: str) -> str:
    """Of a page that the game names. `first` is the title of its first page."""
    return first + name.rstrip("/") if name.startswith("/") else name


class ProsePipeline(GamePipeline):
    def __init__(self, shared: Shared, match: Match, records: Records, now: int) -> None:
        super().__init__(shared, match, records, now)
        # The loop provides these three.
        self.history: Callable[[int], Iterable[Revision]] = lambda _: ()
        self.look_up: Callable[[Sequence[str]], Mapping[str, Account]] = lambda _: {}
        self.outages: Sequence[tuple[int, int]] = ()
        self.missing = 0  # a revision that announces what the journal lacks
        self.opens = False  # the latest drawing carries out an order
        self._source = Source(0, 0, None, "talk")  # of the edit that is being ruled
        self._on_talk = False
        self._said = 0  # so many answers to it
        self._found: dict[int, Person] = {}  # accounts that were looked up for its next entry

    @property
    def rules(self) -> Prose[Any, Any, Any]:
        return cast(Prose[Any, Any, Any], self.match.rules)

    @property
    def panel(self) -> Panel[Any]:
        return cast(Panel[Any], self.layout.sheet)

    @property
    def _over_or_paused(self) -> bool:
        return bool(self.match.outcome or self.match.paused)

    @property
    def unread_pages(self) -> list[str]:
        """Those that the game names and that have no copy yet."""
        known = {copy.named for copy in self.pages.copies()}
        return [name for name in self.rules.pages(self.match.state) if name not in known]

    # Intake and ruling.

    def take(self, edit: Edit) -> None:
        revision, copy = edit.revision, self.pages.copy(edit.page_id)
        if revision.id > copy.revision and revision.text is not None:
            own = is_by(revision, self.shared.referee.id)
            if edit.counts:
                self.pass_time(revision.time)
                self.pages.horizon = self.pages.horizon if own else revision.id
            if own and edit.counts:
                self._take_own(revision, copy)
            elif self._is_read(copy) and (revision.text != copy.text or not edit.counts):
                self._take_writing(edit, copy)
        self.pages.advance(copy, revision)

    def _is_read(self, copy: Copy) -> bool:
        return not copy.named or copy.named in self.rules.pages(self.match.state)

    def _take_writing(self, edit: Edit, copy: Copy) -> None:
        revision, pages = edit.revision, self.pages
        # What appears after a revision whose text is hidden may have been written in that one.
        person = None if copy.hidden else self.author(revision)
        author = Account(person.id, person.name) if person else Account(0, "")
        if edit.counts:
            written = prose.read_edit(pages, copy, revision, author.id, self.shared.site.subst)
        else:
            written = prose.read_first(pages, revision.text or "")
        post = Post(revision.id, max(revision.time, self.match.setup.time))
        self._source, self._said = Source(revision.id, post.time, person, "talk"), 0
        self._on_talk = copy is pages.talk
        more = not edit.counts, self.moderates(person), self._look_up
        writing = Writing(post, author, copy.named, *written[:4], *more)
        if writing.first:
            history = cache(lambda: [it for it in self.history(copy.id) if it.id <= revision.id])
            writing = replace(writing, find_writer=lambda line: self._writer(history(), line))
        try:
            with orders.game_code():
                self.rule_writing(writing, written)
        except GameCrash as error:
            self.publisher.queue(Alert(f"fault-{len(self.match.entries)}", error.message))
            self.answer(error.message)

    def author(self, revision: Revision) -> Person | None:
        return author_of(revision)

    def moderates(self, person: Person | None) -> bool:
        return self.shared.moderates(person)

    def _look_up(self, names: Sequence[str]) -> Mapping[str, Account]:
        found = self.look_up(names) if names else {}
        self._found |= {one.id: Person(one.id, one.name) for one in found.values()}
        return found

    def _writer(self, history: Sequence[Revision], line: Line) -> Account | None:
        revision = prose.first_with(history, cast(prose.Line, line).source)
        person = self.author(revision) if revision else None
        if not (person and person.id and person.id != self.shared.referee.id):
            return None
        self._found[person.id] = person
        return Account(person.id, person.name)

    def rule_writing(self, writing: Writing, written: prose.Written) -> None:
        """A request may end the game half way through."""
        match, pages = self.match, self.pages
        hosts = self.rules.roster(match.state).hosts
        outsider = writing.moderator and all(one.id != writing.author.id for one in hosts)
        self._found = {}
        for found in () if match.outcome else self.rules.read(match.state, writing):
            if not isinstance(found, Note):
                order, line = found
                self.play(order, line, by_moderator=bool(outsider and line and line.request))
            elif not (found.unknown and found.line and self.obey(found.line)):
                self.answer(found.message, found.line)
            if match.outcome:
                return
        for where, source in () if match.outcome else written.sealed[: prose.MOST_SEALED]:
            try:
                for envelope in find_envelopes(source)[: prose.MOST_SEALED]:
                    if envelope.to_player or not prose.is_offered(pages, envelope, writing, where):
                        continue
                    self.take_sealed(writing, where, envelope)
                    if envelope.commitment in self.rules.kept(match.state):
                        prose.note_filed(pages, envelope, writing)
            except Refusal as refusal:
                self.answer(refusal.message, where)
        if written.unread == "panel" and writing.page == pages.page.named:
            self.answer(Message("referee.unread_panel"), quietly=True)
        elif written.unread not in ("", "panel") and match.seat_of(self._source.author):
            self.answer(Message(f"referee.unread_{written.unread}", lines=prose.MOST_LINES))
        for key in private_keys_in("\n".join(line.source for line in written.added)):
            self._void_key(key)

    def play(self, order: object, line: Line | None = None, *, by_moderator: bool = False) -> None:
        """Journals an order that the present edit gives."""
        source = self._source
        seat = self.match.seat_of(source.author) or ""
        found, self._found = tuple(self._found.values()), {}
        entry = Entry(
            "order", source.time, "moderator" if by_moderator else "player", seat, str(order)
        )
        self.enter(replace(entry, source=source, accounts=found), line)
        if not self._said:
            self.published.refusals.pop(str(source.author and source.author.id), None)

    def enter(self, entry: Entry, line: Line | None = None) -> None:
        """Adds an order's entry, and queues all that it calls for."""
        match, periods = self.match, len(self.match.periods)
        with match.all_or_nothing():
            match.add(entry)
        spelt, news = match.spell(entry), self.rules.news(match.state)
        if len(self.published.summaries) < _ANSWERS_SHOWN and isinstance(spelt, Message):
            self.published.summaries.append(self.publisher.words.say(spelt, "summary"))
        # Whoever posts on the talk page is not looking at the panel.
        if line and self._on_talk and isinstance(spelt, Message):
            replies = (note.message for note in news if note.to == "author")
            self.answer(next(replies, Message("referee.noted", what=spelt)), line, quietly=True)
        for number, note in enumerate(news):
            people = self.rules.roster(match.state).hosts if note.to == "hosts" else note.to
            if not isinstance(people, str):
                to = [Person(one.id, one.name) for one in people]
                self.publisher.queue(Tell(f"e{len(match.entries)}-{number}", to, note.message))
        if len(match.periods) > periods:
            self.published.refusals = {}
            self.recovery.snapshot = msgspec.json.encode(match.snapshot()).decode()
            self.record(periods - 1, [note for note in news if note.to == "record"])

    def record(self, period: int, notes: Sequence[Note]) -> None:
        """Reveals a period that has ended, under its results."""
        if not self.match.dry:
            say = proof.checkpoint(self.match, period, self.pages)
            seeds = [Message(one.key, **{**one.values, "name": ""}) for one in say.paragraphs]
            paragraphs = [*(note.message for note in notes), *seeds]
            self.publisher.queue(replace(say, heading="record", paragraphs=paragraphs))

    def answer(self, message: Message, line: Line | None = None, *, quietly: bool = False) -> None:
        """On the talk page, never among people's text. The panel repeats what went wrong."""
        source, published = self._source, self.published
        self._said += 1
        key = f"r{source.revision}-{self._said}{'-ok' if quietly and line else ''}"
        if self._said > _MOST_ANSWERS or not self.judge().may_answer(source):
            return
        if self._on_talk and isinstance(line, prose.Line) and "\n" not in self._say(message):
            self.publisher.queue(Say(key, "", [message], under=line.source))
            return
        reply = Message("referee.answer", to=address(source), text=message)
        self.publisher.queue(Say(key, "act", [reply]))
        if not (quietly or self._on_talk) and source.author and source.author.id:
            brief = Message("referee.answer_there", text=message, name=source.author.name)
            if "\n" in (shown := self._say(brief)):
                shown = self._say(Message(brief.key, **{**brief.values, "text": None}))
            published.refusals.pop(account := str(source.author.id), None)
            latest = [*published.refusals.items(), (account, shown)]
            published.refusals = dict(latest[-_ANSWERS_SHOWN:])

    def _say(self, message: Message) -> str:
        return self.publisher.words.say(message)

    def obey(self, line: Line) -> bool:
        """Whether it is one of the requests that every game has."""
        from pbp.referee.ruling import requests

        text, source = line.request or "", self._source
        if not (request := read_request(text)) or request[0].name not in _USUAL:
            return False
        judge, self._said = self.judge(), self._said + 1
        if request[0].name == "end" and not request[1] and judge.moderates(source.author):
            # Ending wins nothing and reveals no order, so a host who plays needs no consent.
            judge.enter(Entry("end", source.time, "moderator", source=source))
        else:
            said = Said(lines=[], source=source, kind="command", text=text, index=self._said)
            seat, key = self.match.seat_of(source.author), f"r{source.revision}-{self._said}"
            requests.obey(judge, Move("command", seat or "", text, source, said, key))
        self.follow(judge.ruling)
        return True

    # Secrets. They are kept beside the journal, which holds only what may be published.

    def take_sealed(self, writing: Writing, line: Line, envelope: Envelope) -> None:
        """Raises a Refusal."""
        match, hashed = self.match, envelope.commitment
        if hashed in self.rules.kept(match.state):
            raise Refusal(Message("referee.envelope_again"))
        secret, key = self._unseal(writing.author, envelope)
        hosts = (one for one in self.rules.host_seats if self._holds(writing.author, one))
        if key and key not in self.shared.exposed_keys and (seat := next(hosts, None)):
            self._take_key(seat, key, again=not secret.text)
        elif not secret.text:
            raise Refusal(Message("referee.key_not_needed"))
        if secret.text:
            self.play(self.rules.file(match.state, writing, line, hashed, secret.text), line)
            self.waiting.secrets[hashed] = secret

    def _holds(self, author: Account, seat: str) -> bool:
        return any(one.id == author.id for one in self.match.accounts[seat])

    def _unseal(self, author: Account, envelope: Envelope) -> tuple[Secret, str]:
        from pbp.fairness.sealing import unseal

        seats = [seat for seat in self.match.accounts if self._holds(author, seat)]
        names = [*seats, author.name] if seats else []
        for name in dict.fromkeys([*names, *map(str.lower, names)]):
            with suppress(Unreadable):
                context = seat_context(self.match.page_id, name)
                contents = unseal(self.shared.private_key, context, envelope)
                if len(contents.text.encode()) <= self.rules.sealed_size * self.rules.sealed_blocks:
                    return Secret(contents.text, contents.salt, name), contents.note
        raise Unreadable(Message("referee.not_your_seal", seats=seats))

    def _take_key(self, seat: str, key: str, *, again: bool) -> None:
        judge, source = self.judge(), self._source
        if new := key != self.match.keys.get(seat):
            judge.enter(Entry("key", source.time, "player", seat, key, source=source))
        elif again:
            judge.answer(source, f"r{source.revision}-key", "secret", "same_key")
        self.follow(judge.ruling)
        for number, text in enumerate(self.waiting.for_hosts if new or again else ()):
            self._write_to([seat], f"letter-r{source.revision}-{number}", text)

    def _void_key(self, private: str) -> None:
        from pbp.fairness.sealing import public_key

        judge, key = self.judge(), public_key(private)
        if self.match.seat_of(self._source.author) or key in self.match.keys.values():
            judge.ruling.exposed_keys.append(key)
            judge.answer(self._source, f"r{self._source.revision}-key", "secret", "key_exposed")
            self.follow(judge.ruling)

    def _write_to(self, seats: Sequence[str], label: str, text: str) -> None:
        # With no facts: their salt is soon public, and a short order could be guessed by its hash.
        letter, values = Message("referee.as_it_is", text=text), (self.match, self.shared)
        lines = [letters.send(self.publisher, *values, seat, label, letter) for seat in seats]
        self.publisher.queue(Say(label, "letters", lines))

    # The clock.

    def next_timeout(self) -> Timeout | None:
        due = None if self._over_or_paused else self.rules.due(self.match.state)
        return Timeout(due, ()) if due else None

    def pass_time(self, time: int) -> None:
        """Plays what falls due up to then. Every edit that was saved earlier has been ruled."""
        while (timeout := self.next_timeout()) and timeout.time <= time:
            self.tick(timeout.time)

    def tick(self, time: int) -> None:
        match, waiting = self.match, self.waiting
        if match.dry and waiting.secrets:
            raise DieNeeded
        order, letter = self.rules.tick(match.state, waiting.secrets)
        self.enter(Entry("order", time, "clock", text=str(order)))
        kept = self.rules.kept(match.state)
        waiting.secrets = {hashed: it for hashed, it in waiting.secrets.items() if hashed in kept}
        if letter:
            text = self.publisher.words.say(letter, "text")
            waiting.for_hosts = [*waiting.for_hosts, text][-_LETTERS_KEPT:]
            self._write_to(self.rules.host_seats, f"letter-{len(match.entries)}", text)

    def rule(self) -> bool:
        """One moment at a time, so that the loop can first read all that was saved before it."""
        self.keep_time()
        timeout = self.next_timeout()
        if not timeout or timeout.time > self.now or self.pages.deleted:
            return False
        self.pass_time(timeout.time)
        return True

    def _wake(self, settled: bool) -> int | None:
        timeout = self.next_timeout()
        upcoming = None if self._over_or_paused else self.rules.wake(self.match.state)
        own = timeout and timeout.time, upcoming
        moments = super()._wake(settled), *(() if self.pages.deleted else own)
        return min((one for one in moments if one is not None), default=None)

    # The referee's own edits.

    def _take_own(self, revision: Revision, copy: Copy) -> None:
        text = revision.text or ""
        if copy.named is None:
            self.account_for(revision, copy.text)
        elif (span := find_regions(text).get(STATUS)) and text != copy.text:
            panel = text[slice(*span)]
            if (game := GAME_MARK.search(panel)) and int(game[1]) == self.match.page_id:
                self.published.sending = False
                self.take_panel(revision, panel, copy.text)
                self.pages.banner = {STATUS: panel}

    def take_panel(self, revision: Revision, panel: str, before: str) -> None:
        """A round opens only now, so every edit before this one was made in the round before."""
        opens, match = _OPENS.search(panel), self.match
        time = int(opens[1]) if opens else 0
        if not (opens and -SLACK <= revision.time - time <= HOUR) or self._over_or_paused:
            return
        for outages in (), [(0, time)]:
            order = self.rules.upcoming(match.state, outages, time)
            if order is not None and digest(str(order)) == opens[2]:
                source = Source(revision.id, revision.time, None, "table")
                self.enter(Entry("order", revision.time, "clock", text=str(order), source=source))
                return

    def account_for(self, revision: Revision, before: str) -> None:
        """The notices that it adds are not owed any more."""
        for notice in posted_in(revision, before):
            if notice.key.startswith(self.publisher.key("")):
                self._take_records(notice.records, revision)
                self.published.arrived(notice.key)

    def _take_records(self, records: Sequence[object], revision: Revision) -> None:
        """What came from the shell is nowhere in the history but in its notice."""
        match = self.match
        for record in records:
            if isinstance(record, Announcement):
                if record.number == len(match.entries) + 1 and not record.entry.source:
                    judge = self.judge(catching_up=True)
                    judge.enter(record.entry)
                    self.follow(judge.ruling)
                ours = match.entries[record.number - 1 : record.number]
                known = any(one.kind in (record.entry.kind, "past") for one in ours)
            else:
                # Otherwise the dice would go on from a seed that is public.
                known = not isinstance(record, Checkpoint) or record.period < len(match.periods) - 1
            self.missing = self.missing or (0 if known else revision.id)

    # Publication.

    def can_draw(self) -> bool:
        """A page that has been made a redirect or a script is its owners' to put back."""
        page = self.pages.page
        return super().can_draw() and page.wikitext and not REDIRECT.match(page.text)

    def draw(self) -> tuple[str, str]:
        match, pages, words = self.match, self.pages, self.publisher.words
        text, old = without_regions(pages.page.text, [PLACEHOLDER]), pages.banner.get(STATUS, "")
        if old and STATUS not in find_regions(text):
            text = text.replace(old + "\n", "")
        view, summaries = self.layout.view, list(self.published.summaries)
        stopped = self._over_or_paused
        order = None if stopped else self.rules.upcoming(match.state, self.outages, self.now)
        self.opens, mark = order is not None, "".join(one[0] for one in _OPENS.finditer(old))
        if order is not None:
            text = self.panel.write(text, view, order)
            view = self.rules.view(match.state, "")
            self.rules.apply(view, "", order, Channel.OPEN, NoDice())
            mark = f"<!-- pbp-opens {self.now} {digest(str(order))} -->"
            spelt = self.rules.spell_order(order)
            summaries.insert(
                0, words.say(spelt, "summary") if isinstance(spelt, Message) else spelt
            )
        gadget = taps.game_mark(match, self.layout, pages.page.id, self.shared)
        panel = f"{self._panel(view)}{gadget}<!-- pbp-game {match.page_id} -->{mark}"
        text = put_on_top(taps.defused(text), STATUS, panel)
        # It shows as text already, and would become anything in the referee's name.
        found = live(text, self.shared.site.subst)
        text = patch(text, ((Span(at, at + 1), "&#123;") for at, _ in found))
        usual = words.say(Message("referee.summary_panel"), "summary")
        return text.rstrip(), "; ".join(summaries)[:400] or usual

    def _panel(self, view: object) -> str:
        match, pages = self.match, self.pages
        panel = self.panel.panel(
            view,
            {
                "talk": pages.talk.title,
                "paused": match.paused,
                "over": bool(match.outcome),
                "answers": list(map(Raw, self.published.refusals.values())),
                "links": banner.sealing_links(match, self.layout, pages, self.shared),
                "absent": list(pages.absent),
                "titles": pages.absent | {it.named: it.title for it in pages.copies() if it.named},
                "guides": self.shared.help_links(f"players-{match.setup.game}", "hosts"),
            },
        )
        return banner.unlinked(panel) if self.published.unlinked else panel

    def drawn(self, revision: int) -> None:
        super().drawn(revision)
        del self.published.shown[:-_SHOWN_KEPT]

    def write_notices(self, *, level: bool) -> None:
        match = self.match
        if match.revealed and level and not (self.pages.deleted or match.dry or self.closed):
            self.publisher.queue(proof.closing(match, self.pages))
        self.keep_time()

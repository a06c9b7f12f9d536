"""The lobby: what it makes of people's posts. Its visit goes on to the club's other pages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from msgspec.structs import asdict

from pbp.club import drawing
from pbp.club.challenges import MEMO, Challenge, Challenges, Lobby, Request, terms_of
from pbp.club.games import Kept, act_on, all_games, contained, names_now, page_titles, start_once
from pbp.club.listing import NOTE, LobbyListing, Shown
from pbp.club.pages import ClubPage, SidePage
from pbp.club.requests import bare_title, parted_from_game, read_request
from pbp.club.tournaments import Tournament, work
from pbp.core.durations import seconds
from pbp.core.errors import BadSettings, Illegal, PbpError, Refusal
from pbp.core.message import Message
from pbp.journal.entries import Person, Source
from pbp.journal.store import Journal, joined
from pbp.referee.installation import Installation
from pbp.referee.intake.discussion import Change, follow
from pbp.referee.intake.pages import Edit, is_by
from pbp.referee.loop.report import Report, Trouble
from pbp.referee.loop.visit import Visit
from pbp.referee.model.layout import LOBBY
from pbp.referee.model.records import digest
from pbp.referee.model.remarks import Say, Tell, address
from pbp.referee.model.status import CLUB_NEWS, status_of
from pbp.referee.model.verbs import VERBS
from pbp.referee.ruling.acts import Acts
from pbp.wiki.protocol import Poll
from pbp.wikitext.enclosures import own_lines
from pbp.wikitext.limits import MAX_POST
from pbp.wikitext.regions import find_regions

_MOST_IN_A_REVISION = 5  # for all but moderators
_MOST_POSTS_READ = 50
_MAKING = ("challenge", "start", "tournament")


def open_lobby(
    installation: Installation,
    listing: LobbyListing,
    poll: Poll | None,
    report: Report,
    *,
    take_over: bool,
) -> Visit:
    """Reads what is new. A page that the settings name for the first time becomes the lobby."""
    lobby = LobbyPipeline(installation, listing, report)
    visit = ClubVisit(lobby, poll, report)
    if not (lobby.pages.page.id and listing.revision >= 0 and visit.read(poll)):
        wiki, known = installation.wiki, lobby.pages.page.id
        page = wiki.page(listing.title)
        if page.redirect:
            raise PbpError(Message("referee.redirect", page=page.title))
        lobby.settle_on(visit, page)
        if page.id not in (0, known) and LOBBY in find_regions(lobby.pages.page.text):
            own = [one for one in wiki.history(page.id) if is_by(one, lobby.shared.referee.id)]
            lobby.kept_by_another = bool(own) and lobby.tag not in own[-1].summary
    if lobby.kept_by_another and not take_over:
        raise PbpError(Message("lobby.kept_by_another"))
    return visit


class ClubVisit(Visit):
    def __init__(self, lobby: "LobbyPipeline", poll: Poll | None, report: Report) -> None:
        super().__init__(lobby.installation, lobby, report)
        self._lobby, self._poll = lobby, poll

    def finish(self, *, level: bool) -> None:
        super().finish(level=level)
        lobby = self._lobby
        for side in lobby.club.side_pages():
            with contained(self.troubles):
                self._attend_to(side)
        self.troubles += lobby.problems.values()

    def _attend_to(self, side: drawing.Side) -> None:
        """A page is loaded only if it was edited, or what it shows has changed."""
        installation, listing, now = self.installation, self._lobby.listing, self._lobby.now
        shown = listing.pages.get(side.key) or Shown(side.title)
        poll = self._poll = self._poll or installation.wiki.poll(listing.revisions)
        if shown.digest == side.digest and not shown.is_due(poll, now):
            return
        page = SidePage(installation, listing, side)
        visit = Visit(installation, page, self.report)
        if not (page.pages.page.id and shown.revision >= 0 and visit.read(poll)):
            page.settle_on(visit, installation.wiki.page(shown.title))
        visit.attend()
        self.report.troubles += [Trouble(shown.title, one, new=True) for one in visit.troubles]


class LobbyPipeline(ClubPage):
    def __init__(self, installation: Installation, listing: LobbyListing, report: Report) -> None:
        super().__init__(installation, MEMO, LOBBY)
        self.listing, self._report = listing, report
        self._lobby = installation.journal.note(MEMO, Lobby) or Lobby()
        self.problems: dict[int, PbpError] = {}  # what holds up each tournament or challenge
        # Ends its edit summaries, by which two referees with one account tell each other apart.
        self.tag = f" #key-{self.shared.public_key[:8]}"
        self.kept_by_another = False

    @cached_property
    def games(self) -> list[Kept]:
        return all_games(self.installation)

    def _games_changed(self) -> None:
        vars(self).pop("games", None)

    @property
    def club(self) -> drawing.Club:
        values = self._lobby, self.games, self.listing, self.pages.page, self.problems
        return drawing.Club(self.installation, self.publisher.words, *values)

    # Intake.

    def take(self, edit: Edit) -> None:
        revision = edit.revision
        new = revision.id > self.pages.page.revision
        if new and is_by(revision, self.shared.referee.id) and " #key-" in revision.summary:
            self.kept_by_another = self.tag not in revision.summary
        super().take(edit)

    def take_posts(self, change: Change) -> None:
        lobby, posts = self._lobby, [post for origin, post in change.posts if origin == "new"]
        for request in list(lobby.posts):
            post = follow(request, change)
            # After an old backup, what has been answered is done again even if it is gone.
            if post is not request and not self.publisher.has_said(request.key):
                lobby.posts.remove(request)
                posts += [post] if post else []
        asked = {
            line: post
            for post in posts[:_MOST_POSTS_READ]
            for line, example in own_lines("\n".join(post.lines)[:MAX_POST])
            if not example and read_request(line)
        }
        # The first line beyond the limit is told of it.
        for index, (line, post) in enumerate(list(asked.items())[: self._most(change.source) + 1]):
            items = [one for one in post.lines if one.lstrip(": ").startswith(("*", "#", ";"))]
            listed = any(line == one for one, _ in own_lines("\n".join(items)[:MAX_POST]))
            lobby.posts.append(Request(text=line, index=index, listed=listed, **asdict(post)))

    def _most(self, source: Source) -> int:
        """How many lines of one edit are obeyed."""
        return _MOST_POSTS_READ if self.shared.moderates(source.author) else _MOST_IN_A_REVISION

    # Ruling.

    def rule(self) -> bool:
        lobby = self._lobby
        self._start_what_is_full()
        self._take_rematches()
        while lobby.posts:
            if not self._is_repeated(lobby.posts[0]):
                self._obey(lobby.posts[0])
            del lobby.posts[0]
            self._start_what_is_full()
        for challenge in [it for it in lobby.challenges if it.expires <= self.now and not it.key]:
            self._expire(challenge)
        self._start_what_is_full()
        lobby.adoptions = [one for one in lobby.adoptions if one.expires > self.now]
        for tournament in lobby.tournaments:
            self._advance(tournament)
        return False

    @property
    def _challenges(self) -> Challenges:
        return Challenges(self.installation, self._lobby, self.games, self.publisher.words)

    def _is_repeated(self, request: Request) -> bool:
        """Whoever sees no answer yet may post the same again, and wants only one game for it."""
        own = [one for one in self._lobby.posts[1:] if one.source.author == request.source.author]
        said = read_request(request.text)
        if not (own and said and said[0] in _MAKING) or self.publisher.has_said(request.key):
            return False
        return (read_request(own[0].text), own[0].listed) == (said, request.listed)

    def _obey(self, request: Request) -> None:
        source, challenges = request.source, self._challenges
        verb, rest = read_request(request.text) or ("", "")
        if verb in _MAKING:
            rest = parted_from_game(rest)

        def answer(author: Person) -> Message | Challenge:
            if request.index >= self._most(source):
                raise Illegal(Message("lobby.too_many_lines", most=self._most(source)))
            if verb == "request":
                raise Illegal(Message("lobby.not_here"))
            if VERBS[verb].who == "moderator" and not self.shared.moderates(author):
                raise Illegal(Message("lobby.moderators_only"))
            if verb in ("adopt", "annul"):
                return (self._adopt if verb == "adopt" else self._annul)(request, rest)
            answer: Message | Challenge = getattr(challenges, verb)(author, source, rest)
            return answer

        # After an old backup the lobby's own record is made again, but no page is touched twice.
        done = verb in ("adopt", "annul") and self.publisher.has_said(request.key)
        if verb and not done and challenges.is_meant(verb, rest, request):
            self._answer(source, request.key, request.last_line, answer)

    def _answer(
        self, source: Source, key: str, under: str, ask: Callable[[Person], Message | Challenge]
    ) -> None:
        problems: list[PbpError] = []
        with contained(problems):
            if not (source.author and source.author.id):
                raise Refusal(Message("lobby.log_in"))
            answer = ask(source.author)
        if problems or isinstance(answer, Message):
            text = problems[0].message if problems else answer
            reply = Message("lobby.reply", to=address(source), text=text)
            self.publisher.queue(Say(key, "", [reply], under=under))
        else:
            self._fill(answer, key, under, source.author.id if source.author and under else 0)

    def _fill(self, challenge: Challenge, key: str, under: str = "", last: int = 0) -> None:
        if self.publisher.has_said(key):
            # The journal is an old backup, and this was started after it was made.
            self._lobby.challenges.remove(challenge)
        else:
            challenge.key, challenge.under, challenge.last = self.publisher.key(key), under, last
            challenge.expires = self.now + seconds(self.installation.config.lobby.expire)

    def _adopt(self, request: Request, text: str) -> Message:
        from pbp.club.adopting import adopt

        self.store(self.installation.journal, settled=False)
        self._games_changed()
        return adopt(self.installation, self._lobby, request, text, self._report)

    def _annul(self, request: Request, text: str) -> Message:
        """A deleted page has no talk page on which to end its game."""
        listing = self.installation.find(bare_title(text))
        status = status_of(listing)
        if status.state == "deleted":
            self._games_changed()
            act_on(self.installation, listing.id, self._report, lambda judge: Acts(judge).end())
        elif not (status.result and status.result.kind == "annulled"):
            over = status.state == "finished"
            raise Illegal(Message("lobby.annul_there", talk=listing.talk_title, over=over))
        return Message("lobby.annulled", page=listing.title)

    def _take_rematches(self) -> None:
        lobby = self._lobby
        for game in [one for one in self.games if one.status.rematch]:
            for source in game.status.rematch:
                if source.revision > lobby.rematches.get(game.id, 0):
                    number, ask = lobby.last_number, self._challenges.rematch
                    key = f"r{source.revision}-rematch"
                    self._answer(source, key, "", partial(ask, source=source, old=game))
                    lobby.rematches[game.id] = source.revision
                    for made in (one for one in lobby.challenges if one.number > number):
                        news = Message(
                            "lobby.rematch_offered",
                            name=made.author.name,
                            page=game.title,
                            number=made.number,
                        )
                        self.publisher.queue(Tell(key, made.invited, news))
                    self._start_what_is_full()

    def _expire(self, challenge: Challenge) -> None:
        name, number = challenge.author.name, challenge.number
        if challenge.format and not challenge.seats and len(challenge.players) > 1:
            self._fill(challenge, f"expired-{number}")
            return
        self._lobby.challenges.remove(challenge)
        expired = Message("lobby.expired", name=name, number=number)
        self.publisher.queue(Say(f"expired-{number}", "", [expired]))

    def _start_what_is_full(self) -> None:
        journal = self.installation.journal
        full = [one for one in self._lobby.challenges if one.key]
        for challenge in (one for one in full if one.number not in self.problems):
            self.store(journal, settled=False)
            key = challenge.key.removeprefix(self.publisher.key(""))
            problems: list[PbpError] = []
            with contained(problems):
                reply, news = self._open(challenge) if challenge.format else self._start(challenge)
                people = dict.fromkeys([*challenge.players, challenge.host])
                told = [one for one in people if one and one.id != challenge.last]
                self.publisher.queue(Tell(key, told, news))
            if problem := next(iter(problems), None):
                # The wiki may yet let the referee make a page of its own naming.
                hopeless = challenge.page or isinstance(problem, BadSettings)
                if not hopeless and self.now < challenge.expires:
                    self.problems[challenge.number] = problem
                    continue
                values = {"number": challenge.number, "reason": problem.message}
                reply = Message("lobby.not_started", **values)
            self._lobby.challenges.remove(challenge)
            self.publisher.queue(Say(key, "", [reply], under=challenge.under))
            self.store(journal, settled=False)

    def _titles(self, challenge: Challenge) -> Iterator[str]:
        if challenge.page:
            title = self.installation.wiki.page(challenge.page).title
            tournaments = (one.title for one in self._lobby.tournaments)
            if title in (self.pages.page.title, *self.listing.revisions, *tournaments):
                raise BadSettings(Message("referee.page_exists", page=title))
            yield title
            return
        values = {"lobby": self.pages.page.title, "number": challenge.number}
        key = "lobby.tournament_page" if challenge.format else "lobby.page"
        yield from page_titles(self.publisher.words, key, **values)

    def _start(self, challenge: Challenge) -> tuple[Message, Message]:
        """Returns the reply, and what the players are told."""
        installation, people, setup = self.installation, challenge.players, None
        if challenge.after:
            # Whoever moved second now moves first.
            old = next(one for one in self.games if one.id == challenge.after).status.players or ()
            order = [one.id for one in (*old[1:], *old[:1]) if one]
            people = sorted(people, key=lambda one: order.index(one.id) if one.id in order else 0)
            setup, _ = installation.journal.read(challenge.after)
        names = names_now(installation, people)
        terms = replace(terms_of(challenge, names, self.publisher.words), origin=challenge.key)
        # A rematch keeps its game's settings, unless they are those of older rules.
        if setup and setup.version == terms.game.rules[-1].version:
            terms = replace(terms, settings=setup.settings, ready=True)
        self._games_changed()
        game = start_once(installation, terms, self._titles(challenge), self._report)
        if not challenge.by or challenge.by == challenge.host:
            self._lobby.games.append(game.id)
        names += [challenge.host.name] if challenge.host else []
        reply = Message("lobby.started", players=list(dict.fromkeys(names)), page=game.title)
        return reply, Message(
            "lobby.begun", number=challenge.number, page=game.title, players=names
        )

    def _open(self, challenge: Challenge) -> tuple[Message, Message]:
        assert challenge.format
        free = (it for it in self._titles(challenge) if not self.installation.wiki.page(it).id)
        title = next(free, "")
        if not title:
            raise BadSettings(Message("referee.page_exists", page=challenge.page))
        terms = challenge.format, challenge.players, challenge.settings, challenge.clock
        self._lobby.tournaments.append(Tournament(challenge.number, challenge.game, *terms, title))
        names = [one.name for one in challenge.players]
        begun = partial(Message, "lobby.tournament_begun", page=title)
        return begun(players=names), begun(players=[])

    def _advance(self, tournament: Tournament) -> None:
        installation, problems = self.installation, list[PbpError]()
        while tournament.number not in self.problems and (
            steps := work(installation, tournament, self.games, self.publisher.words, self._report)
        ):
            self.store(installation.journal, settled=False)
            self._games_changed()
            for step in steps:  # one game's trouble holds up no other
                with contained(problems):
                    step()
            if problems:
                self.problems[tournament.number] = problems[0]
        table = tournament.table(tournament.played(self.games))
        if not table.round and table.winners != tournament.announced:
            tournament.announced, number = table.winners, tournament.number
            names = tournament.names(table.winners)
            news = Message("lobby.tournament_over", page=tournament.title, winners=names)
            key = f"over-{number}-{digest(str(table.winners))}"
            self.publisher.queue(Say(key, "", [news]))
            told = [tournament.players[n] for n in table.winners]
            self.publisher.queue(
                Tell(key, tournament.players if tournament.cancelled else told, news)
            )

    # Publication.

    def contents(self) -> tuple[str, str]:
        summary = self.publisher.words.say(Message("lobby.summary"), "summary")
        return self.club.lobby_lists(self.pages.banner.get(LOBBY, "")), summary + self.tag

    def store(self, journal: Journal, *, settled: bool) -> None:
        page, published, listing = self.pages.page, self.published, self.listing
        if settled:
            published.said.clear()  # the history shows every answer that a backup would need
        moments = [one.expires for one in self._lobby.challenges]
        for tournament in self._lobby.tournaments:
            title = listing.pages.get(tournament.key, tournament).title
            moments += [0] if title != tournament.title else []  # to link it by its new name
            tournament.title = title
        moments += [one.expires for one in self._lobby.adoptions]
        moments += [published.hold_until] if self.in_edit_war else []
        listing.title, listing.revision = page.title, page.newest
        listing.wake = min(moments, default=None) if settled else 0
        journal.set_note(MEMO, joined(self.pages, self._lobby, published))
        journal.set_note(NOTE, listing)
        if settled:
            journal.set_note(CLUB_NEWS, False)

"""Starts a game: on a new page, or on one that a human has refereed so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from pbp.core.errors import BadSettings, PbpError
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.core.prose import Prose
from pbp.core.settings import setting_name
from pbp.core.sheet import Adoption, Paper
from pbp.fairness.commitments import new_secret
from pbp.journal.entries import Entry, Seat, Setup, Timing
from pbp.referee.clocks.clocks import Clocks
from pbp.referee.game import GamePipeline, Recovery
from pbp.referee.installation import Installation
from pbp.referee.intake.pages import Copy, Edit, Pages, is_by
from pbp.referee.loop.game_visit import GameVisit
from pbp.referee.loop.move_lists import from_move_list
from pbp.referee.loop.pictures import upload_missing
from pbp.referee.loop.report import Report
from pbp.referee.model import orders
from pbp.referee.model.catalogue import check_computer, check_player_count, sheet_class, words_in
from pbp.referee.model.deadlines import read_timing
from pbp.referee.model.match import Match, host_seat
from pbp.referee.model.names import find_seat, seat_names
from pbp.referee.publication import proof
from pbp.referee.publication.drawing import PLACEHOLDER
from pbp.referee.publication.outbox import Published
from pbp.referee.ruling.waiting import Waiting
from pbp.wiki.errors import PageExists, PageMissing
from pbp.wiki.protocol import Page
from pbp.wikitext.regions import find_regions, region

Players = Sequence[tuple[str, Sequence[str]]]  # each seat's name and accounts; a computer has none


@dataclass(frozen=True)
class Terms:
    """What a game is to be played with. Settings left out come from pbp.toml, then the game."""

    game: Game
    players: Players
    settings: Mapping[str, Any] = field(default_factory=dict)
    clock: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None  # where files that `settings` name are; None forbids them
    seed: str = ""  # for tests; without it the game gets a secret one
    hosts: Sequence[str] = ()  # accounts
    origin: str = ""  # by which the club knows a game that it has started
    ready: bool = False  # `settings` are those that another game has kept, for a rematch


def settings_of(installation: Installation, terms: Terms) -> dict[str, Any]:
    """All that the game will keep. Raises BadSettings."""

    def found(value: object) -> object:
        """A file that pbp.toml names lies beside it, even if other settings come from elsewhere."""
        is_file = isinstance(value, str) and value.endswith(".toml")
        return str(path) if is_file and (path := installation.path(str(value))).is_file() else value

    if terms.ready:
        return dict(terms.settings)
    usual = installation.config.games.get(terms.game.name, {})
    given = {setting_name(name): value for name, value in terms.settings.items()}
    if given and terms.folder is None:
        terms.game.prepare(given, None)
    beside = {setting_name(name): found(value) for name, value in usual.items()}
    if terms.game.by_language:
        language = words_in(installation.language()).language
        beside = {**terms.game.by_language.get(language, {}), **beside}
    return terms.game.prepare(beside | given, terms.folder or installation.folder)


def timing_of(installation: Installation, terms: Terms) -> Timing:
    """The deadlines that the game will have. Raises BadSettings."""
    usual = {"zone": installation.facts().site.zone or "UTC"}
    return read_timing(usual, terms.game.clock, installation.config.clock, terms.clock)


def new_game(installation: Installation, title: str, terms: Terms, report: Report) -> GameVisit:
    """Journals the game; attending to it then draws its page."""
    installation.facts(fresh=True)
    setup = _setup(installation, terms, terms.players, settings_of(installation, terms))
    if issubclass(terms.game.rules[-1], Prose):
        from pbp.referee.loop.prose_start import start_prose

        return start_prose(installation, title, terms.game, setup, report)
    words = words_in(setup.language, installation.templates)
    # Whatever is wrong with the settings or the templates shows before the wiki is touched.
    trial = Match(terms.game, 0, setup)
    trial.sheet(words).pictures(trial.view())
    page = _claim(
        installation, title, region(PLACEHOLDER, words.say(Message("referee.placeholder")))
    )
    match = Match(terms.game, page.id, setup)
    pictures = match.sheet(words).pictures(match.view())
    files = upload_missing(installation, pictures, words)
    match = Match(terms.game, page.id, replace(setup, look=match.sheet(words).design(files)))
    game = _open(installation, match, page)
    game.pages.drawn = False
    game.take(Edit(installation.wiki.newest(page.id), page.id))
    game.published.note_files([picture.name for picture in pictures], files)
    return _stored(installation, game, report)


def _claim(installation: Installation, title: str, placeholder: str) -> Page:
    """Dice and seals depend on the page's id, so the page is made first and drawn afterwards."""
    wiki = installation.wiki
    page = _with_talk(wiki.page(title))
    if not page.id:
        saved = wiki.create(page.title, placeholder, "pbp")
        return Page(saved.page_id, page.title, page.talk_title, saved.revision)
    if not installation.journal.listing(page.id):
        # An earlier try may have got no further than this.
        newest = wiki.newest(page.id)
        ours = is_by(newest, installation.facts().account.user.id)
        if ours and list(find_regions(newest.text or "")) == [PLACEHOLDER]:
            return page
    raise PageExists(Message("referee.page_exists", page=page.title))


@dataclass(frozen=True)
class Audit:
    page: Page
    revision: int
    adoption: Adoption
    finished: bool


def audit_page(
    installation: Installation,
    title: str,
    terms: Terms,
    secrets: Mapping[str, str],
    *,
    last_ruled: bool,
) -> Audit:
    """Reads a human referee's page, and checks its rulings against the secrets."""
    page = _with_talk(installation.wiki.page(title))
    if not page.id:
        raise PageMissing(Message("referee.no_page", page=page.title))
    if page.redirect:
        raise PbpError(Message("referee.redirect", page=page.title))
    newest = installation.wiki.newest(page.id)
    namespaces = installation.facts(fresh=True).site.file_namespaces
    words = words_in(installation.language(), installation.templates)
    paper = Paper(terms.game.name, words, (), terms.settings, file_namespaces=namespaces)
    game, text = terms.game, newest.text or ""
    if game.adopt:
        names = [name for name, _ in terms.players]
        adoption = from_move_list(game, game.adopt, paper, text, names)
    else:
        adoption = sheet_class(game).adopt(paper, text, secrets, last_ruled=last_ruled)
    finished = adopted_match(terms.game, adoption, paper).outcome is not None
    return Audit(page, newest.id, adoption, finished)


def adopt_game(
    installation: Installation, found: Audit, terms: Terms, report: Report, *, banner: bool = False
) -> GameVisit:
    """Edits nothing on the page. Its commitments are left in the outbox."""
    page, adoption = found.page, found.adoption
    if installation.journal.listing(page.id):
        raise PageExists(Message("referee.already_adopted", page=page.title))
    named = {find_seat(adoption.seats, name): accounts for name, accounts in terms.players}
    players = [(seat, named.get(seat, [seat])) for seat in adoption.seats]
    setup = _setup(installation, terms, players, adoption.settings)
    setup = replace(setup, look=adoption.look, adopted_at=found.revision, banner=banner)
    game = _open(installation, Match(terms.game, page.id, setup), page)
    judge = game.judge()
    _add_past(game.match, adoption)
    judge.ruling.entries += range(1, len(game.match.entries) + 1)
    game.follow(judge.ruling)
    game.published.summaries.clear()
    # The whole history is read once, to learn who typed the moves that wait.
    for revision in installation.wiki.history(page.id):
        game.take(Edit(revision, page.id))
    game.pages.blame, game.pages.banner = {}, {}
    game.waiting.strays = dict.fromkeys(game.waiting.strays)
    pictures = game.layout.sheet.pictures(game.layout.view)
    files = upload_missing(installation, pictures, game.publisher.words)
    game.published.note_files([picture.name for picture in pictures], files)
    return _stored(installation, game, report)


def adopted_match(game: Game, adoption: Adoption, paper: Paper) -> Match:
    """A match with no accounts, in which nothing is rolled or revealed."""
    seats = tuple(Seat(name, ()) for name in adoption.seats)
    terms = adoption.settings, adoption.look, Timing(), paper.words.language, paper.file_namespaces
    match = Match(game, 0, Setup(game.name, game.rules[-1].version, seats, *terms, new_secret(), 0))
    _add_past(match, adoption)
    match.dry = True
    return match


def _add_past(match: Match, adoption: Adoption) -> None:
    time = match.setup.time
    for seat, order in adoption.secrets.items():
        match.add(orders.told_entry(match, Entry("order", time, "moderator", seat, order)))
    for text in adoption.past:
        match.add(Entry("past", time, "moderator", text=text))


def _with_talk(page: Page) -> Page:
    if page.talk_title in ("", page.title):
        raise PbpError(Message("referee.no_talk", page=page.title))
    return page


def _seats(installation: Installation, terms: Terms, players: Players) -> tuple[Seat, ...]:
    hosts = installation.accounts(terms.hosts) if terms.hosts else ()
    names = seat_names([*(name for name, _ in players), *(host_seat(one.name) for one in hosts)])
    seats = [
        Seat(name, installation.accounts(accounts, "referee.no_player_account"))
        if accounts
        else Seat(name, (), "computer")
        for name, (_, accounts) in zip(names, players, strict=False)
    ]
    people = [person for seat in seats for person in seat.accounts]
    for person in (*people, *hosts):
        if person.id == installation.shared().referee.id:
            raise BadSettings(Message("referee.referee_plays", name=person.name))
        if people.count(person) > 1 and not issubclass(terms.game.rules[-1], Prose):
            raise BadSettings(Message("referee.two_seats", name=person.name))
    if not all(seat.accounts for seat in seats):
        check_computer(terms.game)
    check_player_count(terms.game, len(seats))
    pairs = zip(names[len(seats) :], hosts, strict=True)
    return *seats, *(Seat(name, (host,), "host") for name, host in pairs)


def _setup(
    installation: Installation, terms: Terms, players: Players, settings: dict[str, Any]
) -> Setup:
    return Setup(
        terms.game.name,
        terms.game.rules[-1].version,
        _seats(installation, terms, players),
        settings,
        {},
        timing_of(installation, terms),
        words_in(installation.language()).language,
        installation.facts().site.file_namespaces,
        terms.seed or new_secret(),
        installation.wiki.now(),
        later_seed=f"{terms.seed} later" if terms.seed else new_secret(),
        origin=terms.origin,
    )


def _open(installation: Installation, match: Match, page: Page) -> GamePipeline:
    talk, now = installation.wiki.page(page.talk_title), match.setup.time
    pages = Pages(Copy(page.id, page.title), polled=max(page.revision, talk.revision))
    pages.set_talk(talk.id, talk.title)
    records = pages, Waiting(), Clocks(credited=now), Published(), Recovery()
    game = GamePipeline(installation.shared(), match, records, now)
    if talk.id:
        # What the talk page held before the game is no move in it.
        game.take(Edit(installation.wiki.newest(talk.id), talk.id, counts=False))
    game.publisher.queue(proof.opening(match, game.shared.public_key))
    return game


def _stored(installation: Installation, game: GamePipeline, report: Report) -> GameVisit:
    game.published.made_public(0, len(game.match.entries))
    visit = GameVisit(installation, game, report)
    visit.store()
    return visit

"""Starts a game: on a new page, or on one that a human has refereed so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from pbp.core.errors import BadSettings, PbpError
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.core.settings import setting_name
from pbp.core.sheet import Adoption, Paper
from pbp.fairness.commitments import new_secret
from pbp.journal.entries import Person, Seat, Setup, Timing
from pbp.referee.catalogue import sheet_class, standard_words, words_in
from pbp.referee.desk import Desk, house_of
from pbp.referee.match import Match
from pbp.referee.memo import Copy, Memo
from pbp.referee.office import Office
from pbp.referee.publishing import proof
from pbp.referee.publishing.drawing import PLACEHOLDER
from pbp.referee.publishing.pictures import upload_missing
from pbp.referee.reading import history
from pbp.referee.report import Report
from pbp.referee.ruling import ledger
from pbp.referee.seats import find_seat, seat_names
from pbp.referee.sitting import Sitting
from pbp.referee.timing.deadlines import read_timing
from pbp.referee.tools.resolving import match_from, past_entries
from pbp.wiki.errors import PageExists, PageMissing
from pbp.wiki.protocol import Page
from pbp.wikitext.regions import find_regions, region


@dataclass(frozen=True)
class Terms:
    """What a game is to be played with. Settings left out come from pbp.toml, then the game."""

    game: Game
    players: Sequence[tuple[str, Sequence[str]]]  # each seat's name and accounts
    settings: Mapping[str, Any] = field(default_factory=dict)
    clock: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None  # where files that `settings` name are; None forbids them
    seed: str = ""  # for tests; without it the game gets a secret one


def settings_of(office: Office, terms: Terms) -> dict[str, Any]:
    usual = office.config.games.get(terms.game.name, {})
    given = {setting_name(name): value for name, value in terms.settings.items()}
    if given and terms.folder is None:
        terms.game.prepare(given, None)
    # A file that pbp.toml names lies beside it, even when other settings come from elsewhere.
    beside = {
        setting_name(name): str(office.path(value)) if _names_a_file(office, value) else value
        for name, value in usual.items()
    }
    return terms.game.prepare(beside | given, terms.folder or office.folder)


def _names_a_file(office: Office, value: object) -> bool:
    return isinstance(value, str) and value.endswith(".toml") and office.path(value).is_file()


def timing_of(office: Office, terms: Terms) -> Timing:
    usual = {"zone": office.facts().site.zone or "UTC"}
    return read_timing(usual, terms.game.clock, office.config.clock, terms.clock)


def new_game(office: Office, title: str, terms: Terms, report: Report) -> Desk:
    """Journals the game; attending to the desk then draws its page."""
    office.facts(fresh=True)
    house = house_of(office)
    seats = _seats(office, terms.players, house.referee)
    setup = _setup(office, terms, seats, settings_of(office, terms))
    language, templates = setup.language, house.templates
    words = words_in(language, templates) if templates else standard_words(language)
    # Whatever is wrong with the settings or the templates shows before the wiki is touched.
    trial = Match(terms.game, 0, setup)
    trial.sheet(words).pictures(trial.view())
    page = _claim(office, title, region(PLACEHOLDER, words.say(Message("referee.placeholder"))))
    match = Match(terms.game, page.id, setup)
    pictures = match.sheet(words).pictures(match.view())
    files = upload_missing(office, pictures, words)
    match = Match(terms.game, page.id, replace(setup, look=match.sheet(words).design(files)))
    desk = _desk(office, match, page, report)
    memo = desk.sitting.memo
    memo.drawn, memo.files, memo.shown = False, sorted(files), [(0, 0)]
    memo.lacking = [picture.name for picture in pictures if picture.name not in files]
    history.page_revision(desk.sitting, office.wiki.newest(page.id))
    proof.open_game(desk.sitting)
    desk.keep()
    return desk


def _claim(office: Office, title: str, placeholder: str) -> Page:
    """Dice and seals depend on the page's id, so the page is made first and drawn afterwards."""
    wiki = office.wiki
    page = _with_talk(wiki.page(title))
    if not page.id:
        saved = wiki.create(page.title, placeholder, "pbp")
        return Page(saved.page_id, page.title, page.talk_title, saved.revision)
    if not office.journal.listing(page.id):
        # An earlier try may have got no further than this.
        newest = wiki.newest(page.id)
        ours = newest.user is not None and newest.user.id == office.facts().account.user.id
        if ours and list(find_regions(newest.text or "")) == [PLACEHOLDER]:
            return page
    raise PageExists(Message("referee.page_exists", page=page.title))


@dataclass(frozen=True)
class Audit:
    page: Page
    revision: int
    adoption: Adoption
    finished: bool


def audit(
    office: Office, title: str, terms: Terms, secrets: Mapping[str, str], *, last_ruled: bool
) -> Audit:
    page = _with_talk(office.wiki.page(title))
    if not page.id:
        raise PageMissing(Message("referee.no_page", page=page.title))
    if page.redirect:
        raise PbpError(Message("referee.redirect", page=page.title))
    newest = office.wiki.newest(page.id)
    namespaces = office.facts(fresh=True).site.file_namespaces
    words = words_in(office.language(), office.templates)
    paper = Paper(terms.game.name, words, (), terms.settings, file_namespaces=namespaces)
    adoption = sheet_class(terms.game).adopt(
        paper, newest.text or "", secrets, last_ruled=last_ruled
    )
    finished = match_from(terms.game, adoption, paper).outcome is not None
    return Audit(page, newest.id, adoption, finished)


def adopt(office: Office, found: Audit, terms: Terms, report: Report) -> Desk:
    """Edits nothing on the page. Its commitments are left in the desk's outbox."""
    page, adoption = found.page, found.adoption
    if office.journal.listing(page.id):
        raise PageExists(Message("referee.already_adopted", page=page.title))
    named = {find_seat(adoption.seats, name): accounts for name, accounts in terms.players}
    players = [(seat, named.get(seat, [seat])) for seat in adoption.seats]
    seats = _seats(office, players, house_of(office).referee)
    setup = _setup(office, terms, seats, adoption.settings)
    setup = replace(setup, look=adoption.look, adopted_at=found.revision)
    desk = _desk(office, Match(terms.game, page.id, setup), page, report)
    sitting, memo = desk.sitting, desk.sitting.memo
    proof.open_game(sitting)
    entries = past_entries(adoption, setup.seed, setup.time)
    ledger.announce(sitting, [ledger.record(sitting, entry) for entry in entries])
    # The whole history is read once, to learn who typed the moves that wait.
    for revision in office.wiki.history(page.id):
        history.page_revision(sitting, revision)
    memo.summaries, memo.blame, memo.banner = [], {}, {}
    memo.strays, memo.shown = dict.fromkeys(memo.strays), [(0, len(entries))]
    pictures = sitting.sheet.pictures(sitting.view)
    memo.files = sorted(upload_missing(office, pictures, sitting.words))
    memo.lacking = [picture.name for picture in pictures if picture.name not in memo.files]
    desk.keep()
    return desk


def _with_talk(page: Page) -> Page:
    if page.talk_title in ("", page.title):
        raise PbpError(Message("referee.no_talk", page=page.title))
    return page


def _seats(
    office: Office, players: Sequence[tuple[str, Sequence[str]]], referee: Person
) -> tuple[Seat, ...]:
    names = seat_names([name for name, _ in players])
    seats = [Seat(name, office.accounts(one[1])) for name, one in zip(names, players, strict=True)]
    people = [person for seat in seats for person in seat.accounts]
    for person in people:
        if person.id == referee.id:
            raise BadSettings(Message("referee.referee_plays", name=person.name))
        if people.count(person) > 1:
            raise BadSettings(Message("referee.two_seats", name=person.name))
    return tuple(seats)


def _setup(
    office: Office, terms: Terms, seats: tuple[Seat, ...], settings: dict[str, Any]
) -> Setup:
    game, rules = terms.game, terms.game.rules[-1]
    if len(seats) not in rules.players:
        least, most = rules.players[0], rules.players[-1]
        raise BadSettings(Message("referee.player_count", game=game.name, least=least, most=most))
    return Setup(
        game.name,
        rules.version,
        seats,
        settings,
        {},
        timing_of(office, terms),
        words_in(office.language()).language,
        office.facts().site.file_namespaces,
        terms.seed or new_secret(),
        office.wiki.now(),
    )


def _desk(office: Office, match: Match, page: Page, report: Report) -> Desk:
    talk, now = office.wiki.page(page.talk_title), match.setup.time
    memo = Memo(Copy(page.id, page.title), Copy(talk.id, talk.title), credited=now)
    memo.polled = max(page.revision, talk.revision)
    sitting = Sitting(house_of(office), match, memo, now)
    if talk.id:
        # What the talk page held before the game is no move in it.
        memo.talk_ids.append(talk.id)
        history.talk_revision(sitting, office.wiki.newest(talk.id), counts=False)
    return Desk(office, sitting, report)

"""A game played for show on a folder wiki, through the same referee as any other."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from operator import methodcaller
from random import Random

from msgspec import Struct

from pbp.club.games import all_games, is_hosted
from pbp.core.errors import PbpError
from pbp.core.files import read_text, read_toml
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.core.settings import read_settings
from pbp.core.shipped import CONFIG
from pbp.referee.installation import Installation
from pbp.referee.loop.report import Report
from pbp.referee.loop.starting import Terms, adopt_game, audit_page, new_game
from pbp.referee.model.catalogue import game_names
from pbp.tools.moderating import moderate
from pbp.tools.placements import read_placements
from pbp.tools.running import run_once
from pbp.wiki.folder import FolderWiki

_EXHIBITS = CONFIG / "demo"
_USUAL_PLAYERS = 3


class Exhibit(Struct):
    """config/demo/GAME/demo.toml: a page that a human refereed, and the move that waits on it."""

    title: str
    language: str
    player: str
    move: str


def first_game() -> str:
    return min(game_names(), key=lambda name: exhibit_of(name) is None)


def exhibit_of(game: str) -> Exhibit | None:
    path = _EXHIBITS / game / "demo.toml"
    return read_settings(read_toml(path), Exhibit) if path.is_file() else None


def replay_exhibit(
    installation: Installation, wiki: FolderWiki, game: Game, exhibit: Exhibit
) -> None:
    """Adopts the page as it was before the move, and lets its player type that."""
    text = read_text(_EXHIBITS / game.name / "page.wiki")
    secrets = read_placements(_EXHIBITS / game.name / "placements.toml")
    before, _, after = text.rpartition(exhibit.move)
    wiki.edit(exhibit.title, before + after, "Moderator")
    terms = Terms(game, ())
    with installation.locked():
        found = audit_page(installation, exhibit.title, terms, secrets, last_ruled=False)
        adopt_game(installation, found, terms, Report()).sender.deliver()
    wiki.edit(exhibit.title, text, exhibit.player)
    _raise_trouble(run_once(installation))


def play_at_random(
    installation: Installation, wiki: FolderWiki, game: Game, title: str, names: list[str]
) -> Iterator[tuple[str, str]]:
    """Starts a game, and yields each player who moves and their order, if it is not secret."""
    count = min(game.rules[-1].players, key=lambda one: abs(one - _USUAL_PLAYERS))
    names = [*names, *(f"{names[0]} {number}" for number in range(2, count + 1))][:count]
    hosts, random = names[:1] if is_hosted(game) else [], Random(1)
    with installation.locked():
        terms = Terms(game, [(name, [name]) for name in names], seed="demo", hosts=hosts)
        new_game(installation, title, terms, Report()).attend()
    listing = installation.find(title)
    while (match := installation.match(listing.id)).duties or hosts:
        if hosts:
            # Its host opens the first round, and then the players roll.
            seat = random.choice(match.seats) if match.entries else match.seats[0]
            order = "Roll: 2d6" if match.entries else "Referee: next"
            post_line(wiki, title, seat, order)
        else:
            last = {entry.seat: number for number, entry in enumerate(match.entries, 1)}
            duty = min(match.duties, key=lambda one: (one.optional, last.get(one.seat, 0)))
            seat, order = duty.seat, str(match.rules.random_order(match.state, duty.seat, random))
            if duty.secret:
                _raise_trouble(moderate(installation, title, methodcaller("place", seat, order)))
                order = ""
            else:
                post_line(wiki, listing.talk_title, seat, f"Move: {order}")
        _raise_trouble(run_once(installation))
        yield seat, order


def show_club(
    installation: Installation, wiki: FolderWiki, line: str, names: Sequence[str]
) -> None:
    """The first moderator opens a tournament by this line, and its first round is played."""
    lobby, moderator = installation.config.lobby.page, installation.config.referee.moderators[0]
    post_line(wiki, lobby, moderator, line)
    for name in names:
        post_line(wiki, lobby, name, "Accept: 1")
    _raise_trouble(run_once(installation))
    games = [one for one in all_games(installation) if one.status.in_tournament]
    for game, drawn in zip(games, cycle([False, True]), strict=False):
        for seat in game.status.seats[not drawn :]:
            post_line(wiki, game.talk, seat, "Referee: draw" if drawn else "Referee: resign")
    _raise_trouble(run_once(installation))


def post_line(wiki: FolderWiki, title: str, player: str, line: str) -> None:
    """Adds a signed line at the foot of a page."""
    page = wiki.page(title)
    old = wiki.newest(page.id).text if page.id else ""
    wiki.edit(page.title, f"{old}\n\n{line} ~~~~".lstrip(), player, base=page.revision or None)


def _raise_trouble(report: Report) -> None:
    for trouble in report.troubles:
        raise PbpError(Message("core.in_file", name=trouble.page, problem=trouble.error.message))

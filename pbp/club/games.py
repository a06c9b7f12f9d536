"""The games as the club sees them, and how it starts or stops one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from pbp.core.errors import BadSettings, PbpError
from pbp.core.game import Game
from pbp.core.message import Message, Words
from pbp.core.prose import Prose
from pbp.journal.entries import Person
from pbp.journal.store import JournalError
from pbp.referee.clocks.clocks import Clocks
from pbp.referee.installation import Installation
from pbp.referee.loop.game_visit import GameVisit
from pbp.referee.loop.report import Report
from pbp.referee.loop.starting import Terms, new_game
from pbp.referee.model.catalogue import find_game, game_names
from pbp.referee.model.status import Status, status_of
from pbp.referee.publication.summary import status_now
from pbp.referee.ruling.judge import Judge
from pbp.referee.ruling.waiting import Waiting
from pbp.wiki.errors import Blocked, LoginFailed, PageExists, Unreachable

_OLDER = "older games"  # the note of statuses that an earlier release stored without their players


class Kept(NamedTuple):
    id: int
    title: str
    talk: str
    status: Status

    @property
    def under_way(self) -> bool:
        return self.status.state in ("playing", "paused")


def all_games(installation: Installation) -> list[Kept]:
    """Oldest first."""
    journal = installation.journal
    games = [Kept(it.id, it.title, it.talk_title, status_of(it)) for it in journal.listings()]
    if not (older := [game for game in games if game.status.players is None]):
        return games
    known = journal.note(_OLDER, dict[int, Status]) or {}
    if unknown := [game for game in older if game.id not in known]:
        for game in unknown:
            with suppress(PbpError):  # such as a game that is no longer installed
                now = status_now(installation.match(game.id), Clocks(), Waiting(), deleted=False)
                known[game.id] = replace(game.status, players=now.players, result=now.result)
        journal.set_note(_OLDER, known)
    filled = {game.id: game._replace(status=known.get(game.id, game.status)) for game in older}
    return [filled.get(game.id, game) for game in games]


def installed_games() -> Iterator[Game]:
    """One that cannot be loaded must not close the lobby to the others."""
    for name in game_names():
        with suppress(PbpError):
            yield find_game(name)


def spellings() -> list[str]:
    """Every name and alias of a game."""
    return [one for game in installed_games() for one in (game.name, *game.aliases)]


def offered_games(installation: Installation) -> list[Game]:
    """Those that the settings list, or else all that can be won."""
    listed = map(find_game, installation.config.lobby.games)
    return [game for game in list(listed) or installed_games() if not is_hosted(game)]


def title_of(words: Words, game: str) -> str:
    """A game's name in the reader's language."""
    with suppress(PbpError):  # one game's faulty template must not close the lobby
        if words.has(f"{game}.title"):
            return words.say(Message(f"{game}.title"), "text")
    return typed_name(words, game).capitalize()


def typed_name(words: Words, game: str) -> str:
    """What a reader would type for it."""
    with suppress(PbpError):
        russian = (one for one in find_game(game).aliases if not one.isascii())
        return next(russian, game) if words.language == "ru" else game
    return game


def is_hosted(game: Game) -> bool:
    return issubclass(game.rules[-1], Prose)


def page_titles(words: Words, key: str, **values: object) -> Iterator[str]:
    """The titles to try in turn for a new page. A reworded message may leave out their numbers."""
    first = words.say(Message(key, copy=1, **values), "text")
    yield first
    for copy in count(2):
        title = words.say(Message(key, copy=copy, **values), "text")
        yield f"{first} ({copy})" if title == first else title


def names_now(installation: Installation, people: Sequence[Person]) -> list[str]:
    """An account may have been renamed since it entered."""
    now = installation.wiki.user_names([one.id for one in people])
    return [now.get(one.id, one.name) for one in people]


def start_once(
    installation: Installation, terms: Terms, titles: Iterable[str], report: Report
) -> Kept:
    """On the first of these pages that is free, unless an earlier run has got that far.

    A game is journalled together with its origin, so a crash can neither repeat nor lose it.
    """

    def started() -> Kept | None:
        games = reversed(all_games(installation))
        return next((one for one in games if one.status.origin == terms.origin), None)

    taken = None
    for title in () if started() else titles:
        try:
            visit = new_game(installation, title, terms, report)
        except PageExists as error:
            taken = error
            continue
        visit.now_or_later(visit.attend)
        break
    if game := started():
        return game
    raise BadSettings(taken.message if taken else Message("lobby.no_page_free"))


def act_on(
    installation: Installation, game_id: int, report: Report, act: Callable[[Judge], None]
) -> None:
    """What was posted before the act is ruled first. A final result is left as it is."""
    visit = GameVisit.open(installation, game_id, report)
    if visit.read():
        visit.attend()
    if not (visit.game.match.outcome and visit.game.match.revealed):
        judge = visit.game.judge()
        act(judge)
        visit.game.follow(judge.ruling)
        visit.store()
        visit.now_or_later(visit.attend)


@contextmanager
def contained(problems: list[PbpError]) -> Iterator[None]:
    """Notes what concerns one page alone, so that the rest of the club goes on."""
    try:
        yield
    except (Unreachable, LoginFailed, Blocked, JournalError):
        raise
    except PbpError as error:
        problems.append(error)

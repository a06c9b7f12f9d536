"""The installed games, found through their entry point."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbp.core.errors import BadSettings, PbpError
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.core.rules import Rules
from pbp.core.sheet import Sheet
from pbp.core.shipped import TEMPLATES
from pbp.wikitext.words import Templates

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_loaded: dict[str, Game] = {}


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group="pbp.games")}


@cache
def _own_entry_points() -> dict[str, "EntryPoint"]:
    """Looking through every installed package takes a run longer than its ruling does."""
    from importlib.metadata import distributions

    points = (point for own in distributions(name="pbp-referee") for point in own.entry_points)
    return {point.name: point for point in points if point.group == "pbp.games"}


def _entry_point(name: str) -> "EntryPoint":
    """pbp's own game comes before a package's of the same name."""
    return _own_entry_points().get(name) or _entry_points()[name]


def game_names() -> list[str]:
    return sorted({*_entry_points(), *_loaded})


def register(game: Game) -> None:
    """Makes a game known without installing it, for tests."""
    _loaded[game.name] = game


def forget(name: str) -> None:
    """Undoes `register`."""
    _loaded.pop(name, None)
    _standard_words.cache_clear()


def find_game(name: str) -> Game:
    """By its name or an alias, in any letter case."""
    if name in _loaded or name in _own_entry_points() or name in _entry_points():
        return _load(name)
    for game in map(_load, game_names()):
        if _fold(name) in map(_fold, (game.name, *game.aliases)):
            return game
    raise BadSettings(Message("referee.unknown_game", name=name, known=game_names()))


def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold().replace("ё", "е")))


def _load(name: str) -> Game:
    if name not in _loaded:
        try:
            _loaded[name] = _entry_point(name).load()
        except Exception as error:
            raise PbpError(Message("referee.bad_game", name=name, reason=repr(error))) from error
    return _loaded[name]


def adoptable_game(name: str | None) -> Game:
    """The one named, or else the first that can be read from a page."""
    if name:
        return find_game(name)
    for game in map(_load, game_names()):
        if game.sheet and "adopt" in vars(game.sheet):
            return game
    raise BadSettings(Message("core.cannot_adopt", game=", ".join(game_names())))


def check_player_count(game: Game, count: int) -> None:
    """Raises BadSettings unless a new game can have so many players."""
    allowed = game.rules[-1].players
    if count not in allowed:
        least, most = allowed[0], allowed[-1]
        raise BadSettings(Message("referee.player_count", game=game.name, least=least, most=most))


def check_computer(game: Game) -> None:
    """Raises BadSettings unless the computer can play this game on this machine."""
    if not game.computer:
        raise BadSettings(Message("referee.no_computer", game=game.name))
    if game.check_computer:
        game.check_computer()


def rules_of(game: Game, version: int) -> type[Rules[Any, Any, Any]]:
    """The rules of that version, which a game under way keeps."""
    for rules in game.rules:
        if rules.version == version:
            return rules
    raise PbpError(Message("referee.unknown_version", game=game.name, version=version))


def sheet_class(game: Game) -> type[Sheet[Any]]:
    if game.sheet:
        return game.sheet
    from pbp.games.template_sheet import TemplateSheet

    return TemplateSheet


class _Folders(Mapping[str, Path]):
    """The template folders of games from other packages, which are loaded only when asked for."""

    def __getitem__(self, name: str) -> Path:
        if (TEMPLATES / name).is_dir() or name not in game_names():
            raise KeyError(name)
        return _load(name).templates

    def __iter__(self) -> Iterator[str]:
        return (name for name in game_names() if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True


def words_in(language: str, overrides: Path | None = None) -> Templates:
    """The templates of pbp and of every installed game, with a moderator's in front of them."""
    # pbp's own templates do not change while it runs; a moderator's may.
    return Templates(language, _Folders(), overrides) if overrides else _standard_words(language)


@cache
def _standard_words(language: str) -> Templates:
    return Templates(language, _Folders())

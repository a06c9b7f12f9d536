"""Battleship: each side hides a fleet, and shoots at the other's."""

from pathlib import Path

from pbp import Game
from pbp.games.battleship.computer import choose
from pbp.games.battleship.rules import Battleship
from pbp.games.battleship.settings import prepare

GAME = Game(
    "battleship",
    rules=[Battleship],
    templates=Path(__file__).parent / "templates",
    prepare=prepare,
    aliases=("морской бой", "battleships", "sea battle"),
    computer=choose,
)

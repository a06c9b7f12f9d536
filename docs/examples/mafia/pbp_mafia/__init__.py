"""Mafia: the town votes by day, and the mafia kills by night."""

from pathlib import Path

from pbp import Game, settings_of
from pbp_mafia.rules import Mafia, Settings

GAME = Game(
    "mafia",
    rules=[Mafia],
    templates=Path(__file__).parent / "templates",
    prepare=settings_of(Settings),
    clock={"per_move": "2d", "grace": "0", "on_timeout": "default"},
    aliases=("мафия",),
)

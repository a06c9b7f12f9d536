"""Mafia: the town votes by day, and the mafia kills by night. It uses only pbp's public names."""

from pathlib import Path

from pbp import Game
from pbp.games.mafia import first, rules, settings

GAME = Game(
    "mafia",
    rules=[first.Mafia, rules.Mafia],
    templates=Path(__file__).parent / "templates",
    prepare=settings.prepare,
    clock={"per_move": "2d", "grace": "0", "on_timeout": "default"},
    aliases=("мафия",),
)

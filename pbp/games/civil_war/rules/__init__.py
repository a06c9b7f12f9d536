"""The rules and the notation of Civil War. Nothing here knows about wikis."""

from pbp.games.civil_war.rules.board import FARTHEST, Board, Cell, Cells
from pbp.games.civil_war.rules.engine import CivilWar
from pbp.games.civil_war.rules.position import Shot, State, View, Volley
from pbp.games.civil_war.rules.settings import Settings

__all__ = [
    "FARTHEST",
    "Board",
    "Cell",
    "Cells",
    "CivilWar",
    "Settings",
    "Shot",
    "State",
    "View",
    "Volley",
]

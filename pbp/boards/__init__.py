"""The board kit's half for rules: cells, turns, hidden placements, and what can be tapped.

It knows nothing of wikis. The half for pages is `pbp.boards.drawn`, which this never imports.
"""

from pbp.boards.grid import CYRILLIC, LATIN, Cell, Cells, Grid
from pbp.boards.letters import fold
from pbp.boards.placements import Placements
from pbp.boards.reading import is_hedged, read_cell, read_cells, read_ranges, sight_cells
from pbp.boards.taps import Choose, FromTo, Option, PickCells, PlaceShips, Step, Tap, Write
from pbp.boards.turns import GridRules, Move, Position, TurnRules, check_turn
from pbp.boards.votes import Count, CountRow, Names, Vote

__all__ = [
    "CYRILLIC",
    "LATIN",
    "Cell",
    "Cells",
    "Choose",
    "Count",
    "CountRow",
    "FromTo",
    "Grid",
    "GridRules",
    "Move",
    "Names",
    "Option",
    "PickCells",
    "PlaceShips",
    "Placements",
    "Position",
    "Step",
    "Tap",
    "TurnRules",
    "Vote",
    "Write",
    "check_turn",
    "fold",
    "is_hedged",
    "read_cell",
    "read_cells",
    "read_ranges",
    "sight_cells",
]

"""The board, its cells, and the one kind of order: a list of cells."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from pbp.core.message import Message

FARTHEST = 6  # a miss at this distance or more gets the same marker


class Cell(NamedTuple):
    row: int  # from 0
    column: int  # from 1, as it is written
    letter: str

    def __str__(self) -> str:
        return f"{self.letter}{self.column}"

    def distance(self, other: "Cell") -> int:
        """In a king's moves."""
        return max(abs(self.row - other.row), abs(self.column - other.column))


class Cells(Struct, frozen=True):
    """A placement or a volley."""

    cells: tuple[Cell, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.cells))


class Board(Struct, frozen=True, dict=True):
    letters: str
    columns: int

    def cell(self, letter: str, column: int) -> Cell:
        return Cell(self.letters.index(letter), column, letter)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        columns = range(1, self.columns + 1)
        return tuple(self.cell(letter, column) for letter in self.letters for column in columns)

    @property
    def help(self) -> Message:
        """How a cell of this board is written."""
        return Message("civil-war.how_to_write", letters=self.letters, columns=self.columns)

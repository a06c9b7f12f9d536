"""What the referee knows, and what everyone does."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, field

from pbp.core.rules import Outcome
from pbp.games.civil_war.rules.board import Cell


class Shot(NamedTuple):
    cell: Cell
    distance: int  # to the nearest soldier, at most FARTHEST; 0 on a soldier's cell
    killed: tuple[str, ...] = ()  # whose soldiers died of it
    wasted: bool = False  # the cell had been shot before


class Volley(NamedTuple):
    seat: str
    shots: tuple[Shot, ...]  # none: a human referee let the turn pass

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(shot.cell for shot in self.shots)

    @property
    def kills(self) -> tuple[Cell, ...]:
        return tuple(shot.cell for shot in self.shots if shot.killed)


class State(Struct):
    placements: dict[str, tuple[Cell, ...]] = field(default_factory=dict)
    exposed: set[str] = field(default_factory=set)  # who may seal a placement once more
    volleys: list[Volley] = field(default_factory=list)
    shot: set[Cell] = field(default_factory=set)
    forfeited: str | None = None


class View(Struct, frozen=True):
    placed: tuple[str, ...]
    volleys: tuple[Volley, ...]
    alive: Mapping[str, int]
    on_turn: str | None  # nobody before play opens, or after the end
    outcome: Outcome | None
    placements: Mapping[str, tuple[Cell, ...]]  # those that the reader may know

    def marked(self) -> dict[Cell, Shot]:
        """The shot that gave each cell its marker."""
        shots = (shot for volley in self.volleys for shot in volley.shots)
        return {shot.cell: shot for shot in shots if not shot.wasted}

    def survivors(self) -> dict[Cell, tuple[str, ...]]:
        marked = self.marked()
        cells = {cell for cells in self.placements.values() for cell in cells} - marked.keys()
        return {
            cell: tuple(seat for seat, own in self.placements.items() if cell in own)
            for cell in sorted(cells)
        }

    def volleys_of(self, seat: str) -> list[Volley]:
        """One for each round that the seat has played."""
        return [volley for volley in self.volleys if volley.seat == seat]

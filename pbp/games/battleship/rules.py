"""The course of a game: both hide a fleet, then they shoot in turn until one fleet is sunk."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, NamedTuple

from pbp import Ambiguous, Audience, Channel, Dice, Duty, Illegal, Message, Outcome, Rules, Sighting
from pbp.boards import (
    Cell,
    Cells,
    Choose,
    Grid,
    Move,
    Option,
    PickCells,
    Placements,
    PlaceShips,
    Tap,
    check_turn,
    is_hedged,
    read_cell,
    read_cells,
    read_ranges,
    sight_cells,
)
from pbp.games.battleship.fleet import Ship, around, check_fleet, random_fleet, spell
from pbp.games.battleship.settings import grid_of

# What everyone knows of a cell. One that is "clear" lies beside a sunk ship, and was never shot.
Known = Literal["miss", "hit", "sunk", "clear"]

_SIGNS = {"miss": "•", "clear": "·", "hit": "✕", "sunk": "■"}
_TONES = {"miss": "faint", "clear": "faint", "hit": "warm", "sunk": "strong"}
_RANDOM = re.compile(
    r"(?:(?:place|a|at|my|the|fleet|ships|расставь(?:те)?|расставить|мои|мой|корабли|флот) )*"
    r"(?:random(?:ly)?|auto|случайн(?:о|ая|ую|ый|ым образом)|наугад|рандом(?:но)?|авто)"
    r"(?: (?:fleet|ships|placement|расстановк[ау]|флот))?(?:,? (?:please|пожалуйста))?[.!]*",
    re.IGNORECASE,
)


def _asks_for_random(text: str) -> bool:
    """With a greeting or a remark, but with no cell."""
    clause = re.search(
        rf"(?:^|[,.!] )(?:{_RANDOM.pattern})(?=$|\s*[^\w\s?]|(?<=[.!]) )", text, re.I
    )
    return bool(clause and not re.search(r"[\d?]", text) and not is_hedged(text[clause.end() :]))


class Fleet(NamedTuple):
    ships: tuple[Ship, ...]  # with none, the referee is asked to place them at random

    def __str__(self) -> str:
        return spell(self.ships) or "random"


Order = Fleet | Cells


@dataclass
class State:
    fleets: Placements[tuple[Ship, ...]]
    known: dict[str, dict[Cell, Known]]  # by the seat whose sea it is
    shooter: str
    moves: list[Move] = field(default_factory=list)
    last: dict[str, tuple[Cell, ...]] = field(default_factory=dict)  # the latest shots at each sea
    outcome: Outcome | None = None


@dataclass(frozen=True)
class Sea:
    known: dict[str, Known]  # by the cell's name
    afloat: tuple[int, ...]  # the ships' lengths
    last: tuple[str, ...]
    ships: tuple[str, ...]  # their cells, if the reader may know them

    @property
    def marks(self) -> dict[str, str]:
        known = {cell: _SIGNS[what] for cell, what in self.known.items()}
        return dict.fromkeys(self.ships, "□") | known

    @property
    def tones(self) -> dict[str, str]:
        return {cell: _TONES[what] for cell, what in self.known.items()}


@dataclass(frozen=True)
class View:
    grid: Grid
    fleet: tuple[int, ...]
    touching: bool
    seas: dict[str, Sea]  # by their owners
    moves: tuple[Move, ...]
    on_turn: str | None
    shots: int  # in the turn that is due

    def target(self, seat: str) -> str:
        return next(one for one in self.seas if one != seat)


class Battleship(Rules[State, Order, View]):
    discreet = True

    def __init__(self, seats: Sequence[str], settings: Mapping[str, Any]) -> None:
        super().__init__(seats, settings)
        self.grid = grid_of(settings)
        self.lengths = tuple(settings["fleet"])
        self.touching: bool = settings["touching"]
        self.salvo: bool = settings["salvo"]
        # A player may spell out every cell of every ship, and a letter lists them twice.
        self.sealed_size = 8 * sum(self.lengths) + 32
        self.letter_size = 3 * self.sealed_size + 128

    def set_up(self, dice: Dice) -> State:
        return State(Placements(self.seats), {seat: {} for seat in self.seats}, self.seats[0])

    def owed(self, state: State) -> Sequence[Duty]:
        if seat := self.on_turn(state):
            what = Message("battleship.duty_shot", shots=self.shots_due(state), salvo=self.salvo)
            return [Duty(seat, f"shot {len(state.moves) + 1}", what)]
        return [] if state.outcome else state.fleets.owed(Message("battleship.duty_fleet"))

    def parse(self, state: State, seat: str, text: str) -> Order:
        if _RANDOM.fullmatch(text.strip()) or (state.fleets.waiting and _asks_for_random(text)):
            return Fleet(())
        if state.fleets.waiting:
            return Fleet(tuple(read_ranges(text, self.grid, secret=True)))
        spent = state.known[self.other(seat)]
        if self.salvo:
            shots = read_cells(text, self.grid, spent=spent)
        else:
            shots = Cells((read_cell(text, self.grid, spent=spent),))
        remarks = (text[cell.end() :] for cell in re.finditer(r"\d+\w?", text))
        if any(map(is_hedged, remarks)):
            raise Ambiguous(Message("boards.cells_in_remark", cells=list(map(str, shots.cells))))
        return shots

    def check(self, state: State, seat: str, order: Order, channel: Channel) -> None:
        if isinstance(order, Cells) or state.outcome:
            check_turn(seat, self.on_turn(state), channel)
        if isinstance(order, Cells):
            self._check_shots(state, seat, order.cells)
        elif not state.fleets.waiting:
            raise Illegal(Message("battleship.placed"))
        elif order.ships:
            state.fleets.check(seat, channel)
            check_fleet(self.grid, self.lengths, self.touching, order.ships)
        else:
            # The request holds no secret, so it may be made in the open.
            state.fleets.check(seat, Channel.SEALED if channel is Channel.OPEN else channel)

    def apply(self, state: State, seat: str, order: Order, channel: Channel, dice: Dice) -> State:
        if isinstance(order, Fleet):
            state.fleets.put(seat, order.ships or self._random_fleet(dice.below))
            return state
        target = self.other(seat)
        results = [self._shoot(state, target, cell) for cell in order.cells]
        hit = set(results) != {"miss"}
        shots = list(zip(map(str, order.cells), results, strict=True))
        state.moves.append(Move(seat, str(order), hit, Message("battleship.result", shots=shots)))
        state.last[target] = order.cells
        if not self.afloat(state, target):
            state.outcome = Outcome((seat,), "fleet_sunk")
        elif self.salvo or not (hit and self.settings["extra_shot"]):
            state.shooter = target
        return state

    def view(self, state: State, reader: str | Audience) -> View:
        fleets = state.fleets.known_to(reader)
        seas = {
            seat: Sea(
                {str(cell): what for cell, what in state.known[seat].items()},
                self.afloat(state, seat),
                tuple(map(str, state.last.get(seat, ()))),
                tuple(str(cell) for ship in fleets.get(seat, ()) for cell in ship),
            )
            for seat in self.seats
        }
        turn = self.on_turn(state), self.shots_due(state)
        return View(self.grid, self.lengths, self.touching, seas, tuple(state.moves), *turn)

    def outcome(self, state: State) -> Outcome | None:
        return state.outcome

    def forfeit(self, state: State, seat: str, dice: Dice) -> State:
        return self.stop(state, Outcome((self.other(seat),), "forfeit"))

    def stop(self, state: State, outcome: Outcome) -> State:
        state.outcome = state.outcome or outcome
        return state

    def default_order(self, state: State, seat: str, dice: Dice) -> Order:
        return self._pick(state, seat, dice.below)

    def random_order(self, state: State, seat: str, random: Random) -> Order:
        return self._pick(state, seat, random.randrange)

    def sight(self, state: State, seat: str, text: str) -> Sighting:
        if state.fleets.waiting:
            # A fleet is made public whatever words stand around it.
            seen = sight_cells(text, self.grid, len(self.lengths))
            chat = seen is Sighting.CHAT and not _RANDOM.fullmatch(text.strip())
            return Sighting.CHAT if chat else Sighting.ORDER
        seen = sight_cells(text, self.grid, self.shots_due(state), state.known[self.other(seat)])
        return Sighting.CHAT if seen is Sighting.MENTION and seat != self.on_turn(state) else seen

    def topic(self, order: Order) -> str:
        """A shot that is posted too early must not take the place of a request for a fleet."""
        return "random" if order == Fleet(()) else ""

    def spell_order(self, order: Order) -> Message | str:
        return Message("battleship.random") if order == Fleet(()) else str(order)

    def letter(self, state: State, seat: str) -> Message | None:
        """Every fleet gets one, so that it does not show whose was placed at random."""
        if not (ships := state.fleets.get(seat)):
            return None
        cells = [str(cell) for ship in ships for cell in ship]
        return Message("battleship.letter", ships=spell(ships), cells=cells)

    def expose(self, state: State, seat: str) -> State:
        state.fleets.expose(seat)
        return state

    def taps(self, view: View, duty: Duty) -> Sequence[Tap]:
        if duty.secret:
            by_hand, by_lot = (Message(f"battleship.{key}") for key in ("tap_place", "random"))
            return [
                PlaceShips(self.grid, self.lengths, self.touching, label=by_hand),
                Choose((Option("random", by_lot),), label=Message("battleship.tap_random")),
            ]
        target = view.target(duty.seat)
        return [PickCells(self.grid, view.shots, tuple(view.seas[target].known), target)]

    def other(self, seat: str) -> str:
        return self.seats[seat == self.seats[0]]

    def on_turn(self, state: State) -> str | None:
        return None if state.fleets.waiting or state.outcome else state.shooter

    def afloat(self, state: State, seat: str) -> tuple[int, ...]:
        """Longest first, since the order in which they were placed is a secret."""
        if seat not in state.fleets:
            return self.lengths
        ships = (ship for ship in state.fleets[seat] if state.known[seat].get(ship[0]) != "sunk")
        return tuple(sorted(map(len, ships), reverse=True))

    def shots_due(self, state: State) -> int:
        unknown = len(self.grid.cells) - len(state.known[self.other(state.shooter)])
        return min(len(self.afloat(state, state.shooter)), unknown) if self.salvo else 1

    def _shoot(self, state: State, target: str, cell: Cell) -> Known:
        known = state.known[target]
        ship = next((ship for ship in state.fleets[target] if cell in ship), ())
        known[cell] = "hit" if ship else "miss"
        if ship and all(one in known for one in ship):
            for one in ship:
                known[one] = "sunk"
            for one in () if self.touching else sorted(around(self.grid, ship)):
                known.setdefault(one, "clear")
        return known[cell]

    def _check_shots(self, state: State, seat: str, cells: Sequence[Cell]) -> None:
        known, due = state.known[self.other(seat)], self.shots_due(state)
        if len(cells) != due or len(set(cells)) != due:
            raise Illegal(Message("battleship.salvo_size", named=len(set(cells)), due=due))
        for cell in cells:
            if cell in known:
                clear = known[cell] == "clear"
                raise Illegal(Message("battleship.known_cell", cell=str(cell), clear=clear))

    def _random_fleet(self, below: Callable[[int], int]) -> tuple[Ship, ...]:
        return random_fleet(self.grid, self.lengths, self.touching, below)

    def _pick(self, state: State, seat: str, below: Callable[[int], int]) -> Order:
        if state.fleets.waiting:
            return Fleet(self._random_fleet(below))
        free = [cell for cell in self.grid.cells if cell not in state.known[self.other(seat)]]
        return Cells(tuple(free.pop(below(len(free))) for _ in range(self.shots_due(state))))

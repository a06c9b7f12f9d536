"""The course of a game of chess. The laws themselves are python-chess's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from pbp import (
    Ambiguous,
    Audience,
    Channel,
    Dice,
    Duty,
    Illegal,
    Message,
    Outcome,
    Rules,
    Sighting,
    Unreadable,
)
from pbp.boards import Choose, FromTo, Grid, Move, Option, Step, Tap, check_turn
from pbp.games.chess.notation import scan
from pbp.games.chess.settings import position_of, require_library

if TYPE_CHECKING:
    from pbp.games.chess.position import Position

GRID = Grid("abcdefgh", 8)
CLAIM = "claim draw"
_LONGEST = 500  # letters in a move with its remark


class Order(NamedTuple):
    move: str  # in standard algebraic notation; a claim may have none
    claim: bool = False  # of a draw
    speaks_of_draw: bool = False  # only for the reply: it changes nothing

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.move, CLAIM * self.claim)))


@dataclass
class State:
    position: "Position"
    outcome: Outcome | None = None


@dataclass(frozen=True)
class View:
    fen: str
    start: str  # the first position's FEN
    chess960: bool
    strength: int  # the computer's
    moves: tuple[str, ...]
    first_number: int
    table: tuple[Move, ...]
    pieces: dict[str, str]  # by square
    last: tuple[str, ...]  # the last move's two squares
    on_turn: str | None
    check: bool
    claimable: bool  # whether the side to move may claim a draw
    result: str
    tags: dict[str, str]  # of the PGN
    movetext: str
    grid: Grid = GRID


class Chess(Rules[State, Order, View]):
    """The first seat has White."""

    def __init__(self, seats: Sequence[str], settings: Mapping[str, Any]) -> None:
        super().__init__(seats, settings)
        require_library()

    def set_up(self, dice: Dice) -> State:
        return State(position_of(self.settings, dice.below))

    def owed(self, state: State) -> Sequence[Duty]:
        seat, position = self.on_turn(state), state.position
        what = Message("chess.duty", black=position.side, check=position.board.is_check())
        return [Duty(seat, f"move {len(position.moves) + 1}", what)] if seat else []

    def parse(self, state: State, seat: str, text: str) -> Order:
        position = state.position
        if len(text) > _LONGEST:
            raise Unreadable(Message("chess.unreadable"))
        if seat == self.on_turn(state) and position.standard(text):
            return Order(text)
        line = scan(position.without_echo(text))
        if not (line.moves or line.claim or line.draw):
            raise Unreadable(Message("chess.unreadable"))
        # A move means something only in the position that it is made in.
        check_turn(seat, self.on_turn(state), Channel.OPEN)
        if not (line.moves or line.claim or position.ground_for_draw()):
            raise Illegal(Message("chess.how_to_offer"))
        move = position.read(line) if line.moves else ""
        if line.hedged:
            raise Ambiguous(Message("chess.one_move"))
        claim = line.claim or not move
        return Order(move, claim, line.draw and not claim)

    def check(self, state: State, seat: str, order: Order, channel: Channel) -> None:
        check_turn(seat, self.on_turn(state), channel)
        position = state.position
        if order.claim and not (position.ground_for_draw() or position.ground_for_draw(order.move)):
            quiet = position.board.halfmove_clock // 2
            raise Illegal(Message("chess.no_claim", quiet=quiet, moved=bool(order.move)))

    def apply(self, state: State, seat: str, order: Order, channel: Channel, dice: Dice) -> State:
        position = state.position
        if order.move and not (order.claim and position.ground_for_draw()):
            position.play(order.move)
        if ending := position.ending() or (order.claim and position.ground_for_draw()):
            state.outcome = Outcome((seat,) if ending == "checkmate" else (), ending)
        return state

    def adjust(self, state: State, text: str, dice: Dice) -> State:
        """A move for the side whose turn it is. An adopted game's past is played so."""
        seat = self.seats[state.position.side]
        order = self.parse(state, seat, text)
        self.check(state, seat, order, Channel.OPEN)
        return self.apply(state, seat, order, Channel.OPEN, dice)

    def outcome(self, state: State) -> Outcome | None:
        return state.outcome

    def forfeit(self, state: State, seat: str, dice: Dice) -> State:
        """By the laws, nobody loses to a side that could never give mate."""
        other = 1 - self.seats.index(seat)
        won = Outcome((self.seats[other],), "forfeit")
        result = won if state.position.can_mate(other) else Outcome((), "forfeit_without_mate")
        return self.stop(state, result)

    def stop(self, state: State, outcome: Outcome) -> State:
        state.outcome = state.outcome or outcome
        return state

    def default_order(self, state: State, seat: str, dice: Dice) -> Order:
        legal = state.position.legal_moves()
        return Order(state.position.spell(legal[dice.below(len(legal))]))

    def random_order(self, state: State, seat: str, random: Random) -> Order:
        return Order(state.position.spell(random.choice(state.position.legal_moves())))

    def view(self, state: State, reader: str | Audience) -> View:
        position, result = state.position, self._result(state)
        plies = enumerate(position.moves, position.first_ply)
        return View(
            fen=position.board.fen(),
            start=position.start,
            chess960=position.board.chess960,
            strength=self.settings["strength"],
            moves=tuple(position.moves),
            first_number=position.first_ply // 2 + 1,
            table=tuple(Move(self.seats[ply % 2], _spelled(move)) for ply, move in plies),
            pieces=position.pieces(),
            last=position.last_squares(),
            on_turn=self.on_turn(state),
            check=position.board.is_check(),
            claimable=not state.outcome and bool(position.ground_for_draw()),
            result=result,
            tags=self._tags(position, result),
            movetext=f"{position.movetext()} {result}".strip(),
        )

    def sight(self, state: State, seat: str, text: str) -> Sighting:
        if len(text) > _LONGEST or text.lstrip().startswith(">"):
            return Sighting.CHAT
        line = scan(state.position.without_echo(text))
        if text.strip(" .!").isalpha() and not (line.moves and line.moves[0].readings[0].castling):
            return Sighting.CHAT  # "ed" is as likely a word
        if line.bare and len(line.moves) <= 1 and (line.moves or line.claim):
            # "Qxd5??" may be a verdict on the other side's move, and «Ооо» a gasp.
            verdict = text.rstrip().endswith(("!", "?")) and state.position.repeats_last(text)
            gasp = not text.strip("oOоО .!?")
            return Sighting.MENTION if verdict or gasp else Sighting.ORDER
        mentions = line.claim or any(map(state.position.allows, line.moves))
        return Sighting.MENTION if mentions and seat == self.on_turn(state) else Sighting.CHAT

    def spell_order(self, order: Order) -> Message:
        return Message("chess.order", move=order.move and _spelled(order.move), claim=order.claim)

    def reply_to(self, state: State, seat: str, order: Order) -> Message | None:
        if order.speaks_of_draw and not state.outcome:
            return Message("chess.no_offer", move=_spelled(order.move))
        return None

    def taps(self, view: View, duty: Duty) -> Sequence[Tap]:
        position = replayed(view)
        steps, claims = [], [""] if view.claimable else []
        for uci in position.legal_moves():
            move = position.spell(uci)
            label = Message("chess.piece", piece=uci[4].upper()) if uci[4:] else ""
            steps.append(Step(uci[:2], uci[2:4], move, label))
            claims += [move] if not view.claimable and position.ground_for_draw(move) else []
        orders = (Order(move, claim=True) for move in claims)
        options = tuple(Option(str(order), self.spell_order(order)) for order in orders)
        claim = [Choose(options, label=Message("chess.tap_claim"))] if options else []
        return [FromTo(tuple(steps), label=Message("chess.tap_move")), *claim]

    def on_turn(self, state: State) -> str | None:
        return None if state.outcome else self.seats[state.position.side]

    def _result(self, state: State) -> str:
        outcome = state.outcome
        if outcome and outcome.winners:
            return "1-0" if self.seats[0] in outcome.winners else "0-1"
        return "1/2-1/2" if outcome and outcome.ending not in ("stopped", "abandoned") else "*"

    def _tags(self, position: "Position", result: str) -> dict[str, str]:
        white, black = (seat.replace("\\", "\\\\").replace('"', '\\"') for seat in self.seats)
        tags = {"White": white, "Black": black, "Result": result}
        tags |= {"Variant": "Chess960"} if position.board.chess960 else {}
        return tags | ({} if position.usual_start else {"SetUp": "1", "FEN": position.start})


def replayed(view: View) -> "Position":
    """With all its moves, since a repetition depends on them."""
    from pbp.games.chess.position import Position

    position = Position(view.start, view.chess960)
    for move in view.moves:
        position.play(move)
    return position


def _spelled(move: str) -> Message:
    return Message("chess.move", move=move)

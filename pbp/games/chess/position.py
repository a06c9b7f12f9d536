"""A game's moves and the position after them. Only this and the engine load python-chess."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

import chess

from pbp import Ambiguous, BadSettings, Illegal, Message, Refusal, Unreadable
from pbp.games.chess.notation import Line, Shape, Written, scan, words_of

_ENDINGS = {
    chess.Termination.CHECKMATE: "checkmate",
    chess.Termination.STALEMATE: "stalemate",
    chess.Termination.INSUFFICIENT_MATERIAL: "insufficient_material",
    chess.Termination.SEVENTYFIVE_MOVES: "seventy_five_moves",
    chess.Termination.FIVEFOLD_REPETITION: "fivefold_repetition",
}


def chess960_fen(number: int) -> str:
    return chess.Board.from_chess960_pos(number).fen()


def _sign(piece: chess.Piece) -> str:
    # Without the selector, a phone draws the black pawn as an emoji.
    return piece.unicode_symbol().replace("♟", "♟\ufe0e")


def _repeats(text: str, move: Shape) -> bool:
    return any(shape.fits(move) for one in scan(text).moves for shape in one.readings)


class Position:
    """Moves go in and come out in standard algebraic notation."""

    def __init__(self, fen: str, chess960: bool) -> None:
        """An empty `fen` is the usual start."""
        try:
            self.board = chess.Board(fen or chess.STARTING_FEN, chess960=chess960)
        except ValueError:
            raise BadSettings(Message("chess.bad_fen")) from None
        if flaws := self.board.status():
            castling = flaws == chess.Status.INVALID_CASTLING_RIGHTS
            raise BadSettings(Message("chess.impossible_fen", castling=castling))
        self.start = self.board.fen()
        self.usual_start = self.start == chess.STARTING_FEN and not chess960
        self.first_ply = self.board.ply()
        self.moves: list[str] = []
        self._shapes: list[Shape] = []

    @property
    def side(self) -> int:
        """Who is to move: 0 is White."""
        return int(self.board.turn == chess.BLACK)

    def play(self, move: str) -> None:
        parsed = self.board.parse_san(move)
        self._shapes.append(self._shape(parsed))
        self.moves.append(self.board.san_and_push(parsed))

    def legal_moves(self) -> list[str]:
        return sorted(move.uci() for move in self.board.legal_moves)

    def spell(self, uci: str) -> str:
        return self.board.san(self.board.parse_uci(uci))

    def pieces(self) -> dict[str, str]:
        return {chess.square_name(at): _sign(it) for at, it in self.board.piece_map().items()}

    def movetext(self) -> str:
        """As PGN has it."""
        words = [f"{self.first_ply // 2 + 1}..."] if self.first_ply % 2 and self.moves else []
        for ply, move in enumerate(self.moves, self.first_ply):
            words.append(move if ply % 2 else f"{ply // 2 + 1}. {move}")
        return " ".join(words)

    def last_squares(self) -> tuple[str, ...]:
        if not self._shapes:
            return ()
        last = self._shapes[-1]
        # In Chess960 castling is written as the king taking its rook.
        file = {"O-O": "g", "O-O-O": "c"}.get(last.castling, last.file)
        return last.from_file + last.from_rank, file + last.rank

    def ending(self) -> str:
        """Why the game is over without anybody's claim, if it is."""
        outcome = self.board.outcome()
        return _ENDINGS[outcome.termination] if outcome else ""

    def can_mate(self, side: int) -> bool:
        return not self.board.has_insufficient_material(chess.COLORS[side])

    def ground_for_draw(self, move: str = "") -> str:
        """What a draw can be claimed on, now or after a move."""
        board = self.board.copy() if move else self.board
        if move:
            board.push_san(move)
        if board.is_repetition(3):
            return "threefold_repetition"
        return "fifty_moves" if board.is_fifty_moves() else ""

    def standard(self, text: str) -> str:
        """The text, if it is a legal move exactly as this class would write it."""
        with suppress(ValueError):
            if (move := self.board.parse_san(text)) and self.board.san(move) == text:
                return text
        return ""

    def without_echo(self, text: str) -> str:
        """In "1. e4 e5" Black repeats the moves so far, and only the last is new."""
        words = words_of(text)
        for count in range(min(len(words) - 1, len(self._shapes)), 0, -1):
            echo, new = words[:count], words[count:]
            if all(map(_repeats, echo, self._shapes[-count:])) and scan(new[0]).moves:
                # "Qxd5 Nf6 comes next" may be a recapture with a remark.
                own = any(map(self.allows, scan(echo[-1]).moves))
                return text if own and new[1:] else " ".join(new)
        return text

    def repeats_last(self, text: str) -> bool:
        return any(_repeats(text, move) for move in self._shapes[-1:])

    def read(self, line: Line) -> str:
        """The one legal move that a line means. Raises a Refusal."""
        if not line.moves:
            raise Unreadable(Message("chess.unreadable"))
        first, *others = line.moves
        if line.doubtful or (others and (line.bare or not line.leads)):
            raise Ambiguous(Message("chess.one_move"))
        move = self._find(first)
        if any(self.allows(other) and other.readings != first.readings for other in others):
            raise Ambiguous(Message("chess.one_move"))
        due = self.board.fullmove_number
        if first.number not in (None, due):
            raise Ambiguous(Message("chess.other_number", written=first.number, due=due))
        # Whoever takes on an empty square has mistyped it, or is looking at another position.
        takes = self.board.is_en_passant if line.en_passant else self.board.is_capture
        if (first.takes or line.en_passant) and not takes(move):
            how = {"move": self.board.san(move), "en_passant": line.en_passant}
            raise Ambiguous(Message("chess.no_capture", **how))
        return self.board.san(move)

    def allows(self, written: Written) -> bool:
        return any(self._fitting(shape, self.board.legal_moves) for shape in written.readings)

    def play_list(self, text: str) -> None:
        """Raises BadSettings at the first move that cannot be played."""
        for word in words_of(text):
            try:
                if self.ending():
                    raise Illegal(Message("chess.over"))
                self.play(self.standard(word) or self.read(scan(word)))
            except Refusal as refusal:
                where = {
                    "number": self.board.fullmove_number,
                    "black": self.side,
                    "move": word[:40],
                }
                raise BadSettings(
                    Message("chess.bad_list", **where, reason=refusal.message)
                ) from None

    def _find(self, written: Written) -> chess.Move:
        legal = [self._fitting(shape, self.board.legal_moves) for shape in written.readings]
        moves = list(chain(*legal)) if written.even else next(filter(None, legal), [])
        if not moves:
            raise self._why_not(written.readings)
        options = sorted({self.board.san(move) for move in moves})
        if len(options) > 1:
            promotion = len({(move.from_square, move.to_square) for move in moves}) == 1
            raise Ambiguous(Message("chess.which", options=options, promotion=promotion))
        # The likelier reading may be what was meant, by a player who has overlooked a check.
        # A slip with a knight must not move the king either.
        likelier, board = written.readings[0], self.board
        slip = likelier.piece == "N" and board.pieces(chess.KNIGHT, board.turn)
        if not legal[0] and (slip or self._comes_near(likelier)):
            raise Ambiguous(Message("chess.did_you_mean", move=options[0]))
        return moves[0]

    def _fitting(self, shape: Shape, moves: Iterable[chess.Move]) -> list[chess.Move]:
        return [move for move in moves if any(map(shape.fits, self._spellings(move)))]

    def _spellings(self, move: chess.Move) -> list[Shape]:
        """Castling is also the king's move onto its rook, or two squares and more to its place."""
        shape = self._shape(move)
        if not shape.castling:
            return [shape]
        rook, king = ("h", "g") if shape.castling == "O-O" else ("a", "c")
        files = [shape.file if self.board.chess960 else rook]
        files += [king] * (abs(ord(king) - ord(shape.from_file)) > 1)
        return [shape._replace(file=file) for file in files]

    def _shape(self, move: chess.Move) -> Shape:
        board, castling = self.board, ""
        if board.is_castling(move):
            castling = "O-O" if board.is_kingside_castling(move) else "O-O-O"
        piece = chess.piece_symbol(board.piece_type_at(move.from_square) or chess.PAWN)
        uci = move.uci()
        return Shape(piece.upper(), uci[0], uci[1], uci[2], uci[3], uci[4:].upper(), castling)

    def _comes_near(self, shape: Shape) -> bool:
        """Whether such a piece of the mover's attacks that square, lawfully or not."""
        if not shape.rank:
            return False
        board, square = self.board, chess.parse_square(shape.file + shape.rank)
        attacks = (chess.Move(one, square) for one in board.attackers(board.turn, square))
        return any(shape._replace(promotion="").fits(self._shape(move)) for move in attacks)

    def _why_not(self, readings: Sequence[Shape]) -> Illegal:
        board, shape = self.board, readings[0]
        if shape.castling:
            return Illegal(Message("chess.no_castling", check=board.is_check()))
        if any(self._fitting(one, board.pseudo_legal_moves) for one in readings):
            return Illegal(Message("chess.king_in_check", already=board.is_check()))
        if self._fitting(shape._replace(promotion=""), board.legal_moves):
            return Illegal(Message("chess.bad_promotion"))
        origin, target = shape.from_file + shape.from_rank, shape.file + shape.rank
        where = {"origin": origin if shape.from_rank and shape.from_file else "", "target": target}
        return Illegal(Message("chess.cannot_go", piece=shape.piece, **where))

"""What the readers of political and military steps share."""

from collections.abc import Sequence
from typing import Any

from pbp.core.errors import Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.notation.names import Lexicon
from pbp.games.smuta.rules.notation.phrase import Phrase, read_phrase


def needs(what: str) -> Unreadable:
    return Unreadable(Message(f"smuta.needs_{what}"))


class StepReader:
    def __init__(self, lexicon: Lexicon, game: Board, party: str) -> None:
        self.lexicon, self.game, self.party = lexicon, game, party
        self.own = [piece.id for piece in game.commanders(party)]

    def _read(self, tokens: Sequence[str], *tables: str, **how: Any) -> Phrase:
        return read_phrase(self.lexicon, tokens, tables, **{"likely": self.own, **how})

"""What the readers of political and military steps share."""

from collections.abc import Sequence
from typing import Any

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.notation.names import Lexicon
from pbp.games.smuta.rules.notation.phrase import Phrase, read_phrase
from pbp.games.smuta.rules.scenario import Ids


def needs(what: str) -> Unreadable:
    return Unreadable(Message(f"smuta.needs_{what}"))


class StepReader:
    def __init__(self, lexicon: Lexicon, game: Board, party: str) -> None:
        self.lexicon, self.game, self.party = lexicon, game, party
        self.own = [piece.id for piece in game.commanders(party)]

    def _read(self, tokens: Sequence[str], *tables: str, **how: Any) -> Phrase:
        return read_phrase(self.lexicon, tokens, tables, **{"likely": self.own, **how})

    def _require_at(self, people: Ids, places: Ids) -> None:
        """If an order says where people stand, it must be right."""
        for key in people:
            if places and self.game.pieces[key].place not in places:
                raise Ambiguous(Message("smuta.not_from", who=self.game.scenario.name(key)))

    def _require_own(self, keys: Ids) -> None:
        """Words about what a rival does are not turned into an order of one's own."""
        for key in keys:
            if (self.game.pieces[key].party if key in self.game.pieces else key) != self.party:
                raise Ambiguous(Message("smuta.not_own", who=self.game.scenario.name(key)))

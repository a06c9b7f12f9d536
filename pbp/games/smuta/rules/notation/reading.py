"""What the readers of political and military steps share."""

from collections.abc import Sequence
from typing import Any

from pbp.boards import Names
from pbp.core.errors import Ambiguous, Refusal
from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.notation.doubts import AboutRival, Doubt
from pbp.games.smuta.rules.notation.names import Lexicon, Word
from pbp.games.smuta.rules.notation.phrase import Phrase, read_phrase
from pbp.games.smuta.rules.orders import Step
from pbp.games.smuta.rules.scenario import Ids


class StepReader:
    """Reads one post. A post with a doubt is never played: its steps only make the offer.

    A step with a misprint or a spare word is read and doubted. One that takes a guess is lost.
    """

    def __init__(self, lexicon: Lexicon, game: Board, party: str) -> None:
        self.lexicon, self.game, self.party = lexicon, game, party
        self.own = [piece.id for piece in game.commanders(party)]
        self.parties = {player.seat: player.party for player in game.players.values()}
        self.players = Names(self.parties)
        self.text = ""
        self.stretches: list[list[Word]] = []
        self.linked = False  # the sentence follows "then"
        self.heading = ""  # the phase last named, as in "Война: ..."
        self.steps: list[Step] = []
        self.doubts: list[Doubt] = []
        self.typed: Sequence[str] = ()  # the words that are being read
        self.meetings: list[tuple[str, str]] = []  # who is to be joined, and where
        self.subject: Ids = ()  # whom the sentence has been about so far

    def names_own(self, words: Sequence[str]) -> bool:
        """Whether they name a card, a region or one of the author's commanders."""
        names = self.lexicon.scan(words, self.own)
        return any(name.table in ("cards", "regions") or name.keys[0] in self.own for name in names)

    def _doubt(self, error: Refusal) -> None:
        self.doubts.append(Doubt(error, self.typed))

    def _lose(self, error: Refusal, words: Sequence[str], shown: Sequence[Step] = ()) -> None:
        self.doubts.append(Doubt(error, words, True, shown))

    def _read(self, tokens: Sequence[str], *tables: str, **how: Any) -> Phrase:
        how = {"likely": self.own, "doubt": self._doubt, **how}
        try:
            return read_phrase(self.lexicon, tokens, tables, **how)
        except Ambiguous:
            if how["likely"] is not self.own:
                raise
        # Of several False Dmitrys, a rival's is meant if he alone is on the map.
        how["likely"] = [piece.id for piece in self.game.commanders()]
        return read_phrase(self.lexicon, tokens, tables, **how)

    def _bound_for(self, key: str) -> str:
        """Where an earlier step of the post sends a commander, if one does."""
        marches = (step for step in self.steps if step.verb == "move" and key in step.who)
        return next((step.where[-1] for step in marches), "")

    def _require_at(self, people: Ids, places: Ids) -> None:
        """If an order says where people stand, it must be right."""
        for key in people:
            if places and self.game.pieces[key].place not in places:
                raise Ambiguous(Message("smuta.not_from", who=self.game.scenario.name(key)))

    def _require_own(self, keys: Ids) -> None:
        """Words about what a rival does are not turned into an order of one's own."""
        for key in keys:
            if (self.game.pieces[key].party if key in self.game.pieces else key) != self.party:
                raise AboutRival(Message("smuta.not_own", who=self.game.scenario.name(key)))

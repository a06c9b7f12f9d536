"""Reads the steps of a political phase, and those about cards."""

from itertools import pairwise

from pbp.core.errors import Ambiguous
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.phrase import LONGEST_NAME, Phrase
from pbp.games.smuta.rules.notation.reading import StepReader, needs
from pbp.games.smuta.rules.notation.vocabulary import (
    FILLERS,
)
from pbp.games.smuta.rules.orders import Step
from pbp.games.smuta.rules.scenario import SIEGE, Ids

_TARGET_TABLES = {
    "rival": "parties",
    "town": "places",
    "enemy_town": "places",
    "fortress": "places",
}
_AGAINST = {"на", "против", "on", "at", "against"}
_FORTRESS = ("крепость", "крепости", "fortress")


class PoliticalReader(StepReader):
    def _play(self, clause: Clause) -> Step:
        tokens = clause.after
        while tokens and (tokens[0] in FILLERS or tokens[0] == ":"):
            tokens = tokens[1:]
        if not tokens:
            raise needs("card")
        length, keys = self.lexicon.find(tokens[:LONGEST_NAME], ["cards"])
        if not length:
            raise self.lexicon.unknown(tokens[0], ["cards"], ())
        key = self.lexicon.only(tokens[:length], keys)
        card, rest = self.game.scenario.cards[key], [*clause.before, *tokens[length:]]
        question = self.game.state.questions.get(self.party)
        if not card.target:
            self._read(rest)
            answers = question and question.subject == card.timing
            return Step("choose" if answers else "play", what=(key,))
        table = _TARGET_TABLES.get(card.target, "people")
        rivals = [p.id for r in self.game.players if r != self.party for p in self.game.people(r)]
        likely = self.own if card.target == "own_army" else rivals
        if table != "places" and _AGAINST.isdisjoint(clause.before):  # "Poles play Rumours"
            self._require_own(self._read(clause.before, table, likely=likely).all(table))
        targets = self._read(rest, table, likely=likely).all(table)
        if not targets and card.target == "own_army" and len(self.own) == 1:
            targets = (self.own[0],)
        if len(targets) != 1:
            raise Ambiguous(Message("smuta.needs_target", card=card.name, kind=card.target))
        return Step("play", what=(key, targets[0]))

    def _cards(self, clause: Clause) -> Ids:
        return self._read(clause.words, "cards", numbers=True).counted("cards")

    def _trade(self, clause: Clause) -> Step:
        if len(cards := self._cards(clause)) != 2:
            raise needs("two_cards")
        return Step("trade", what=cards)

    def _discard(self, clause: Clause) -> Step:
        if not (cards := self._cards(clause)):
            raise needs("card")
        return Step("discard", what=cards)

    def _take(self, clause: Clause) -> Step:
        if len(cards := self._cards(clause)) != 1:
            raise needs("card")
        return Step("take", what=cards)

    def _roll(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "regions", "places", numbers=True, fillers=["кубик"])
        regions, places = self._regions(phrase, clause), phrase.all("places")
        if not regions:
            raise needs("region")
        offers = {key: sum(self.game.scenario.regions[key].rolls, ()) for key in regions}
        stray = [place for place in places if all(place not in each for each in offers.values())]
        return [
            Step("roll", what=(key,), where=tuple(p for p in places if p in (*offers[key], *stray)))
            for key in regions
        ]

    def _regions(self, phrase: Phrase, clause: Clause) -> Ids:
        """Each as often as it is rolled for. A number may also be a total, a share or a price."""
        named, numbers = phrase.all("regions"), phrase.all("number")
        total = self._read(clause.before, "regions", "places", numbers=True, fillers=["кубик"])
        is_total = total.all("number") and not total.all("regions") and len(named) > 1
        if is_total and numbers == (str(len(named)),):  # "два броска: Юг и Север"
            return named
        is_share = len(named) > len(numbers) > 0 and "по" in clause.words
        prices = {str(self.game.scenario.regions[key].cost) for key in named}
        is_price = prices & set(clause.after) and {"раз", "раза", "times"}.isdisjoint(clause.after)
        is_sum = any(a in ("за", "for") and b.isdigit() for a, b in pairwise(clause.after))
        if is_total or is_share or is_price or is_sum:
            raise Ambiguous(Message("smuta.needs_counts"))
        return phrase.counted("regions")

    def _storm(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "people", "places", words=[SIEGE], fillers=_FORTRESS)
        self._require_own(phrase.all("people"))
        standing = [self.game.pieces[key].place for key in phrase.all("people")]
        places = phrase.all("places") or tuple(dict.fromkeys(filter(None, standing)))
        if not places:
            raise needs("fortress")
        how = phrase.all("word")[:1] if clause.verb == "storm" else ()
        return [Step(clause.verb, where=(place,), how=how) for place in places]

    _besiege = _storm

    def _contest(self, clause: Clause) -> Step:
        self._read(clause.words, fillers=("о", "престоле", "престол", "трон", "throne", "call"))
        return Step("contest")

    def _enthrone(self, clause: Clause) -> Step:
        likely = [piece.id for piece in self.game.pretenders() if piece.party == self.party]
        people = self._read(clause.words, "people", likely=likely).all("people")
        if len(people) > 1:
            raise needs("one_person")
        return Step("enthrone", people)

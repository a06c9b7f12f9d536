"""Reads the steps of a military phase."""

from itertools import pairwise

from pbp.core.errors import Ambiguous
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.phrase import Item, Phrase
from pbp.games.smuta.rules.notation.reading import StepReader, needs
from pbp.games.smuta.rules.orders import WAR, Step, passing
from pbp.games.smuta.rules.scenario import ARTILLERY, SIEGE, Ids


class MilitaryReader(StepReader):
    def _who(self, people: Ids) -> Ids:
        if not people and len(self.own) != 1:
            raise needs("commander")
        return tuple(dict.fromkeys(people or self.own))

    def _move(self, clause: Clause) -> Step:
        phrase = self._read(
            clause.words, "people", "places", words=("via", "from", "fight", "bypass")
        )
        who = self._who(phrase.all("people"))
        stops = _stops(phrase)
        start = self.game.pieces[who[0]].place
        if any(place != start for place in stops["from"]):
            raise Ambiguous(Message("smuta.not_from", who=self.game.scenario.name(who[0])))
        if not stops["to"]:
            raise needs("destination")
        how = tuple(word for word in phrase.all("word") if word not in stops)[:1]
        return Step("move", who, where=(*stops["via"], *stops["to"]), how=how)

    def _attack(self, clause: Clause) -> Step:
        phrase = self._read(clause.words, "people", "places", words=["via"])
        pieces = [self.game.pieces[key] for key in phrase.all("people")]
        who = self._who(tuple(piece.id for piece in pieces if piece.party == self.party))
        theirs = [piece.place for piece in pieces if piece.party != self.party]
        if not all(theirs):
            raise needs("destination")
        places = tuple(dict.fromkeys((*phrase.all("places"), *theirs)))
        if places in ((), (self.game.pieces[who[0]].place,)):
            return Step("attack", who)
        return self._move(clause) if not theirs else Step("move", who, where=places)

    def _recruit(self, clause: Clause) -> list[Step]:
        units = self.game.scenario.units
        likely = [*self.own, *(key for key, unit in units.items() if unit.raised != "never")]
        phrase = self._read(
            clause.words,
            "people",
            "units",
            words=("resource", "only"),
            likely=likely,
            numbers=True,
            fillers=("войска", "части", "troops", "units"),
        )
        words = {*phrase.all("word"), *(["only"] if phrase.all("number") else [])}
        what, how = phrase.counted("units"), tuple(sorted(words))
        return [Step("recruit", (key,), what, how=how) for key in self._who(phrase.all("people"))]

    def _hold(self, clause: Clause) -> Step | list[Step]:
        phrase = self._read(clause.words, "people", "places", words=["all"], fillers=["месте"])
        people, places = phrase.all("people"), phrase.all("places")
        if places and any(self.game.pieces[key].place not in places for key in self._who(people)):
            raise Ambiguous(
                Message("smuta.not_from", who=self.game.scenario.name(self._who(people)[0]))
            )
        if phrase.all("word"):
            return [Step("hold", (key,)) for key in self.own] or passing(WAR)
        return [Step("hold", (key,)) for key in self._who(people)]

    def _campaign(self, clause: Clause) -> Step:
        phrase = self._read(clause.words, "people", words=(ARTILLERY, SIEGE), fillers=["declare"])
        who = self._who(tuple(key for key in phrase.all("people") if key != self.game.state.tsar))
        if len(who) > 1:
            raise needs("one_person")
        if len(train := phrase.all("word")) != 1:
            raise Ambiguous(Message("smuta.needs_train"))
        return Step("campaign", who, train)

    def _join(self, clause: Clause) -> Step:
        likely = [piece.id for piece in self.game.people(self.party)]
        people = self._read(clause.words, "people", likely=likely).all("people")
        if len(people) != 2:
            raise needs("rider")
        return Step("join", people)


def _stops(phrase: Phrase) -> dict[str, list[str]]:
    """The places of a march: "из Калуги в Тулу", "через Серпухов в Тулу", "Серпухов → Тула"."""
    stops: dict[str, list[str]] = {"via": [], "to": [], "from": []}
    role = "to"
    for before, item in pairwise([Item("", ""), *phrase]):
        if item.kind == "word" and item.value in stops:
            role = item.value
        elif item.kind == "places":
            if role == "to" and stops["to"] and before.kind == "comma":
                raise Ambiguous(Message("smuta.needs_one_destination"))
            stops[role].append(item.value)
            role = "to" if role == "from" else role
    if not stops["to"] and len(stops["via"]) > 1:
        stops["to"].append(stops["via"].pop())
    return stops

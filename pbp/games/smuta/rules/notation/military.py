"""Reads the steps of a military phase."""

from itertools import groupby, pairwise

from pbp.core.errors import Ambiguous
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.phrase import Item, Phrase
from pbp.games.smuta.rules.notation.reading import StepReader, needs
from pbp.games.smuta.rules.orders import WAR, Step, passing
from pbp.games.smuta.rules.scenario import ARTILLERY, SIEGE, TABLES, Ids

_TOWARDS = ("в", "во", "на", "к", "ко", "to", "into")
_MARCH_WORDS = ("via", "from", "fight", "bypass")


class MilitaryReader(StepReader):
    def _who(self, people: Ids) -> Ids:
        if not people and len(self.own) != 1:
            raise needs("commander")
        return tuple(dict.fromkeys(people or self.own))

    def _move(self, clause: Clause) -> Step:
        phrase = self._read(clause.words, "people", "places", words=_MARCH_WORDS)
        who = self._who(phrase.all("people"))
        stops = self._stops(phrase, who)
        if not stops["to"]:
            raise needs("destination")
        how = tuple(word for word in phrase.all("word") if word not in stops)[:1]
        return Step("move", who, where=(*stops["via"], *stops["to"]), how=how)

    def _attack(self, clause: Clause) -> Step:
        tables, words = ("people", "places"), ("via", "from")
        self._require_own(self._read(clause.before, *tables, words=words).all("people"))
        phrase = self._read(clause.words, *tables, words=words)
        own = [key for key in phrase.all("people") if self.game.pieces[key].party == self.party]
        who, theirs = self._who(tuple(own)), tuple(k for k in phrase.all("people") if k not in own)
        stops = self._stops(phrase, who)
        way = [*stops["via"], *stops["to"]]
        if theirs:
            goal = self.game.pieces[theirs[0]].place
            if not goal:
                raise needs("destination")
            self._require_at(theirs, tuple(stops["to"][-1:] or [goal]))
            way += [] if goal in way[-1:] else [goal]
        if way in ([], [self.game.pieces[who[0]].place]):
            return Step("attack", who)
        if not theirs and not stops["to"]:
            raise needs("destination")
        return Step("move", who, where=tuple(way))

    def _stops(self, phrase: Phrase, who: Ids) -> dict[str, list[str]]:
        stops = _stops(phrase, self.game.pieces[who[0]].place)
        for place in stops["from"]:
            self._require_at(who[:1], (place,))
        return stops

    def _recruit(self, clause: Clause) -> list[Step]:
        units = self.game.scenario.units
        likely = [*self.own, *(key for key, unit in units.items() if unit.raised != "never")]
        phrase = self._read(
            clause.words,
            "people",
            "units",
            words=("resource", "only", "all"),
            likely=likely,
            numbers=True,
            fillers=("войска", "части", "troops", "units"),
        )
        kinds = [kind for kind, _ in groupby(i.kind for i in phrase if i.kind in TABLES)]
        if len(kinds) > 2:  # whose units are whose?
            raise Ambiguous(Message("smuta.needs_own_order"))
        words = {*phrase.all("word"), *(["only"] if phrase.all("number") else [])}
        what, how = phrase.counted("units"), tuple(sorted(words - {"all"}))
        people = phrase.all("people")
        if "all" in words and not people:
            people = tuple(piece.id for piece in self.game.leaders(self.party))
        return [Step("recruit", (key,), what, how=how) for key in self._who(people)]

    def _hold(self, clause: Clause) -> Step | list[Step]:
        phrase = self._read(clause.words, "people", "places", words=["all"], fillers=["месте"])
        people, places = phrase.all("people"), phrase.all("places")
        if places:
            self._require_at(self._who(people), places)
        if phrase.all("word") and not people:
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


def _stops(phrase: Phrase, start: str) -> dict[str, list[str]]:
    """The places of a march: "из Калуги в Тулу", "через Серпухов в Тулу", "Серпухов → Тула"."""
    stops: dict[str, list[str]] = {"via": [], "to": [], "from": []}
    role = "to"
    for before, item in pairwise([Item("", ""), *phrase]):
        if item.kind == "word" and item.value in stops:
            role = item.value
        elif item.kind == "filler" and item.value in _TOWARDS and stops["via"]:
            role = "to"
        elif item.kind == "places":
            if role == "to" and stops["to"] == [start]:  # "Басманов в Брянске идёт в Орёл"
                stops["to"] = []
            # Only places side by side are a route: "to Tula by Serpukhov" is not one.
            if role == "to" and stops["to"] and before.kind != "places":
                raise Ambiguous(Message("smuta.needs_one_destination"))
            stops[role].append(item.value)
            role = "to" if role == "from" else role
    if not stops["to"] and len(stops["via"]) > 1:
        stops["to"].append(stops["via"].pop())
    return stops

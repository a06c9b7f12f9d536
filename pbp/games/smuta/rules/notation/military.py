"""Reads the steps of a military phase."""

from itertools import groupby, pairwise

from pbp.core.errors import Ambiguous
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.doubts import needs
from pbp.games.smuta.rules.notation.phrase import Item, Phrase
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.vocabulary import COMPASS, FORTRESS, THRONE, TOWARDS, UNITS
from pbp.games.smuta.rules.orders import WAR, Step, passing
from pbp.games.smuta.rules.scenario import ARTILLERY, SIEGE, Ids
from pbp.games.smuta.rules.steps import sieges

OTHERS = "*"  # every commander that the post gives no other order
_EVERYONE = ("all", "others")
_ROUTE = ("via", "from")


class MilitaryReader(StepReader):
    def _who(self, people: Ids, words: Ids = (), start: Ids = ()) -> Ids:
        """`start` is a place that may stand for the army in it."""
        if not people and set(words) & set(_EVERYONE):
            return (OTHERS,)
        there = [key for key in self.own if self.game.pieces[key].place in start]
        who = people or (there if len(there) == 1 else ()) or self.subject
        if not who and len(self.own) != 1:
            raise needs("commander")
        return tuple(dict.fromkeys(who or self.own))

    def _move(self, clause: Clause) -> list[Step]:
        words = (*_ROUTE, "fight", "bypass", *_EVERYONE)
        phrase = self._read(
            clause.words, "people", "places", words=words, numbers=True, fillers=(*COMPASS, *UNITS)
        )
        # "Pashkov 2 Belgorod" has no number in it.
        after = [b.kind for a, b in pairwise([*phrase, Item("", "")]) if a.kind == "number"]
        if after and (after, phrase.all("number")) != (["places"], ("2",)):
            self._doubt(needs("whole_army"))
        people = phrase.all("people")
        if set(people) & set(self.own) and any(self._is_rival(key) for key in people):
            return self._attack(clause)  # «идёт на Басманова»
        who = self._who(people, phrase.all("word"), phrase.all("places")[:-1][:1])
        stops = self._stops(phrase, who)
        if not stops["to"]:
            raise needs("destination")
        how = tuple(word for word in phrase.all("word") if word in ("fight", "bypass"))[:1]
        way = (*stops["via"], *stops["to"])
        if not people and self.subject and (first := self._take_back(who)):
            way, how = first.where + way, how or first.how  # "to Sevsk, then to Kursk"
        return [Step("move", who, where=way, how=how)]

    def _is_rival(self, key: str) -> bool:
        return self.game.pieces[key].party not in ("", self.party)

    def _take_back(self, who: Ids) -> Step | None:
        """Removes the last step if it is their march, which is to go further."""
        goes_on = self.steps and self.steps[-1].verb == "move" and self.steps[-1].who == who
        return self.steps.pop() if goes_on else None

    def _attack(self, clause: Clause) -> list[Step]:
        tables, words = ("people", "places", "parties"), (*_ROUTE, "all")
        self._require_own(self._read(clause.before, *tables, words=words).all("people", "parties"))
        pieces = self.game.pieces
        phrase = self._read(clause.words, *tables, words=words, fillers=(*UNITS, *FORTRESS))
        own = tuple(key for key in phrase.all("people") if pieces[key].party == self.party)
        who = self._who(own, start=phrase.all("places")[:-1][:1])
        theirs = [key for key in phrase.all("people") if key not in own]
        stops, arrival = self._stops(phrase, who), self._bound_for(who[0])
        way = [*stops["via"], *stops["to"]]
        for party in phrase.all("parties") if not theirs else ():
            armies = [piece.id for piece in self.game.commanders(party)]
            there = [key for key in armies if pieces[key].place == (way[-1:] or [arrival])[0]]
            if party == self.party or (not there and len(armies) != 1):
                raise needs("destination")
            theirs = (there or armies)[:1]
        if theirs:
            goal = pieces[theirs[0]].place
            if not goal:
                raise needs("destination")
            self._require_at(tuple(theirs), tuple(stops["to"][-1:] or [goal]))
            way += [] if goal in way[-1:] else [goal]
        if arrival and way in ([], [arrival]):
            return []  # "moves to Bryansk and attacks": a march to an enemy is an attack
        if way in ([], [pieces[who[0]].place]):
            return [Step("attack", who)]
        if not theirs and not stops["to"]:
            raise needs("destination")
        if first := self._take_back(who):
            self._doubt(needs("one_destination", Ambiguous))
            way[:0] = first.where
        return [Step("move", who, where=tuple(way))]

    def _seize(self, clause: Clause) -> list[Step]:
        """A place is taken by going there, by staying there, or by storm."""
        phrase = self._read(clause.words, "people", "places", words=_ROUTE, fillers=FORTRESS)
        who = self._who(phrase.all("people"))
        stops = self._stops(phrase, who)
        if not stops["to"]:
            raise needs("destination")
        goal = stops["to"][-1]
        if goal == self._bound_for(who[0]):
            return []
        if goal != self.game.pieces[who[0]].place:
            return [Step("move", who, where=(*stops["via"], *stops["to"]))]
        if goal in sieges.fortresses(self.game, self.party):
            return [Step("storm", where=(goal,))]
        return [Step("hold", (key,)) for key in who]

    def _settle_marches(self, explicit: set[Step]) -> None:
        """Gives "the others" their names, and each army that starts elsewhere its own march."""
        if any(self._bound_for(key) not in ("", place) for key, place in self.meetings):
            self._doubt(needs("destination"))
        ordered = {key for step in self.steps if step.phase == WAR for key in step.who}
        # "Stays and recruits" is one order.
        busy = {key for s in self.steps if s.verb in ("recruit", "attack") for key in s.who}
        settled = []
        for step in self.steps:
            each = [step]
            if step.who == (OTHERS,):
                able = self.game.leaders if step.verb == "recruit" else self.game.commanders
                rest = [piece.id for piece in able(self.party) if piece.id not in ordered]
                each = [step._replace(who=(key,)) for key in rest]
                each = each or ([] if self.own else [passing(WAR)])
            elif step.verb == "move":
                starts = {self.game.pieces[key].place for key in step.who}
                if len(starts) > 1 and all(starts):
                    each = [step._replace(who=(key,)) for key in step.who]
            elif step.verb == "hold" and step.who[0] in busy:
                each = []
            settled += each
            explicit.update(each if step in explicit else ())
        self.steps = settled

    def _stops(self, phrase: Phrase, who: Ids) -> dict[str, list[str]]:
        start = self.game.pieces[who[0]].place if who != (OTHERS,) else ""
        stops = _stops(phrase, start)
        if who == (OTHERS,) and stops["from"]:
            raise needs("commander")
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
            "places",
            words=("resource", "only", *_EVERYONE),
            likely=likely,
            numbers=True,
            fillers=UNITS,
        )
        kinds = [
            kind for kind, _ in groupby(i.kind for i in phrase if i.kind in ("people", "units"))
        ]
        if len(kinds) > 2:  # whose units are whose?
            raise needs("own_order", Ambiguous)
        words = {*phrase.all("word"), *(["only"] if phrase.all("number") else [])}
        what, how = phrase.counted("units"), tuple(sorted(words - set(_EVERYONE)))
        who = self._who(phrase.all("people"), phrase.all("word"), phrase.all("places"))
        self._require_at(tuple(key for key in who if key != OTHERS), phrase.all("places"))
        return [Step("recruit", (key,), what, how=how) for key in who]

    def _hold(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "people", "places", words=_EVERYONE, fillers=UNITS)
        places = phrase.all("places")
        who = self._who(phrase.all("people"), () if places else phrase.all("word"), places)
        if arrival := self._bound_for(who[0]):  # "moves to Kursk and stays there"
            stays = not phrase.all("people") and places in ((), (arrival,))
            return [] if stays else [Step("hold", who[:1])]
        self._require_at(who, places)
        return [Step("hold", (key,)) for key in who]

    def _campaign(self, clause: Clause) -> Step:
        phrase = self._read(clause.words, "people", words=(ARTILLERY, SIEGE), fillers=THRONE)
        who = self._who(tuple(key for key in phrase.all("people") if key != self.game.state.tsar))
        if len(who) > 1:
            raise needs("one_person")
        if len(train := phrase.all("word")) != 1:
            raise needs("train", Ambiguous)
        return Step("campaign", who, train)

    def _join(self, clause: Clause) -> list[Step]:
        likely = [piece.id for piece in self.game.people(self.party)]
        phrase = self._read(clause.words, "people", "places", likely=likely)
        people, places = phrase.all("people"), phrase.all("places")
        is_aim = any(name.table == "people" for name in self.lexicon.scan(clause.after, likely))
        if len(people) == 1 and places and not is_aim:
            return self._move(clause)  # "rides hard for Smolensk"
        people = self.subject + people if len(people) == 1 and is_aim else people
        if len(set(people)) != 2 or len(people) != 2:
            raise needs("rider")
        if not set(self.own).issuperset(people):
            self._require_at(people[1:], places)
            return [Step("join", people)]
        # One army joins another by marching to it.
        goal = self._bound_for(people[1]) or self.game.pieces[people[1]].place
        if places not in ((), (goal,)):
            raise needs("one_destination", Ambiguous)
        self.meetings.append((people[1], goal))
        there = self._bound_for(people[0]) == goal
        return [] if there else [Step("move", people[:1], where=(goal,))]


def _stops(phrase: Phrase, start: str) -> dict[str, list[str]]:
    """The places of a march: "из Калуги в Тулу", "через Серпухов в Тулу", "Серпухов → Тула"."""
    stops: dict[str, list[str]] = {"via": [], "to": [], "from": []}
    role = "to"
    for before, item in pairwise([Item("", ""), *phrase]):
        if item.kind == "word" and item.value in stops:
            role = item.value
        elif item.kind == "filler" and item.value in TOWARDS and stops["via"]:
            role = "to"
        elif item.kind == "places":
            if role == "to" and stops["to"] == [start]:  # "Басманов в Брянске идёт в Орёл"
                stops["to"] = []
            # Only places side by side are a route: "to Tula by Serpukhov" is not one.
            if role == "to" and stops["to"] and before.kind != "places":
                raise needs("one_destination", Ambiguous)
            stops[role].append(item.value)
            role = "to" if role == "from" else role
    if not stops["to"] and len(stops["via"]) > 1:
        stops["to"].append(stops["via"].pop())
    return stops

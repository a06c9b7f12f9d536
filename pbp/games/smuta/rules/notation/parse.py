"""Reads a post into an order. It looks only at public facts."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import Any

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.notation.clauses import Clause, clauses, sentences
from pbp.games.smuta.rules.notation.names import Lexicon, split
from pbp.games.smuta.rules.notation.phrase import LONGEST_NAME, Item, Phrase, read_phrase
from pbp.games.smuta.rules.notation.vocabulary import (
    FILLERS,
    SEASON_WORDS,
    SUBJECT_WORDS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.orders import PHASES, WAR, Order, Step, passing
from pbp.games.smuta.rules.scenario import ARTILLERY, SIEGE, TABLES, Ids
from pbp.games.smuta.rules.standing import ASK, DEFAULT, QUESTIONS, SUBJECTS, Subject

MAX_LENGTH, MAX_STEPS, MAX_LIST = 4000, 60, 20
_TARGET_TABLES = {
    "rival": "parties",
    "town": "places",
    "enemy_town": "places",
    "fortress": "places",
}
_FORTRESS = ("крепость", "крепости", "fortress")


def needs(what: str) -> Unreadable:
    return Unreadable(Message(f"smuta.needs_{what}"))


class Reader:
    def __init__(self, lexicon: Lexicon, game: Board, party: str) -> None:
        self.lexicon, self.game, self.party = lexicon, game, party
        self.own = [piece.id for piece in game.commanders(party)]
        self.heading = ""

    def order(self, text: str) -> Order:
        if len(text) > MAX_LENGTH:
            raise Unreadable(Message("smuta.too_long", letters=MAX_LENGTH, steps=MAX_STEPS))
        steps: list[Step] = []
        for sentence in sentences(split(text, self.lexicon.table_of)):
            steps += self._headings(sentence)
            for clause in clauses(self.lexicon, sentence) if sentence else ():
                steps += self._steps(clause)
            if len(steps) > MAX_STEPS or any(len(step.what) > MAX_LIST for step in steps):
                raise Unreadable(Message("smuta.too_long", letters=MAX_LENGTH, steps=MAX_STEPS))
        if all(step.verb == "season" for step in steps):
            raise needs("order")
        return Order(tuple(self._settle_passes(steps)))

    def _headings(self, sentence: list[str]) -> list[Step]:
        """Take "Весна 1605:" and the number of a list's item off the front."""
        steps = []
        if len(sentence) == 1 and sentence[0].isdigit() and len(sentence[0]) < 3:
            sentence.clear()
        if sentence[1:] and sentence[0] in SEASON_WORDS and _is_year(sentence[1]):
            steps.append(Step("season", what=(SEASON_WORDS[sentence[0]], sentence[1])))
            del sentence[:2]
            while sentence and sentence[0] in (":", ",", "года", "год", "г"):
                del sentence[0]
        return steps

    def _steps(self, clause: Clause) -> Sequence[Step]:
        lead = clause.before if clause.verb else clause.after
        if lead and VALUES.get(lead[0]) in PHASES:
            self.heading = VALUES[lead.pop(0)]
            while lead and lead[0] in (":", ",", "фаза", "phase"):
                del lead[0]
            if not clause.verb and not lead:
                return []
        read: Callable[[Clause], Step | list[Step]] = getattr(self, f"_{clause.verb or 'verbless'}")
        steps = read(clause)
        return [steps] if isinstance(steps, Step) else steps

    def _settle_passes(self, steps: list[Step]) -> list[Step]:
        """A bare "pass" is for the first phase that still lacks an order."""
        player = self.game.players[self.party]
        for number, step in enumerate(steps):
            if step == passing(""):
                given = {other.phase for other in steps}
                left = [phase for phase in PHASES if phase not in (*given, *player.done)]
                left = [phase for phase in left if phase not in player.plans] or left
                steps[number] = passing(left[0] if left else WAR)
        return steps

    def _read(self, tokens: Sequence[str], *tables: str, **how: Any) -> Phrase:
        return read_phrase(self.lexicon, tokens, tables, **{"likely": self.own, **how})

    def _verbless(self, clause: Clause) -> Step:
        if self.party in self.game.state.questions:
            return self._choose(clause)
        for token in clause.after:
            known = token in FILLERS or token in VALUES or not token[0].isalpha()
            if not known and not self.lexicon.find([token], TABLES)[0]:
                raise self.lexicon.unknown(token, TABLES, VERBS)
        raise needs("verb")

    def _pass(self, clause: Clause) -> list[Step]:
        words = self._read(clause.words, words=(*PHASES, "season", "all")).all("word")
        phases = PHASES if {"season", "all"} & set(words) else words or (self.heading,)
        return [passing(phase) for phase in phases]

    def _wait(self, clause: Clause) -> Step | list[Step]:
        return (
            self._hold(clause) if self._read(clause.words, "people").all("people") else Step("wait")
        )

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
        regions, places = phrase.counted("regions"), phrase.all("places")
        if not regions:
            raise needs("region")
        offers = {key: sum(self.game.scenario.regions[key].rolls, ()) for key in regions}
        stray = [place for place in places if all(place not in each for each in offers.values())]
        return [
            Step("roll", what=(key,), where=tuple(p for p in places if p in (*offers[key], *stray)))
            for key in regions
        ]

    def _storm(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "people", "places", words=[SIEGE], fillers=_FORTRESS)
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

    def _who(self, people: Ids) -> Ids:
        if not people and len(self.own) != 1:
            raise needs("commander")
        return tuple(dict.fromkeys(people or self.own))

    def _move(self, clause: Clause) -> Step:
        phrase = self._read(
            clause.words, "people", "places", words=("via", "from", "fight", "bypass")
        )
        who = self._who(phrase.all("people"))
        stops: dict[str, list[str]] = {"via": [], "to": [], "from": []}
        role = "to"
        for before, item in pairwise([Item("", ""), *phrase]):
            if item.kind == "word" and item.value in stops:
                role = item.value
            elif item.kind == "places":
                # "через Калугу в Тулу": only a comma keeps a list of places going.
                stops["to" if before.kind == "places" else role].append(item.value)
                role = "to" if role == "from" else role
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

    def _standing(self, clause: Clause) -> Step:
        self._read(clause.before)
        tokens = clause.after
        while tokens and tokens[0] not in SUBJECT_WORDS and tokens[0] in (":", *FILLERS):
            tokens = tokens[1:]
        keys = _subjects(tokens[0]) if tokens else set()
        if len(keys) != 1:
            ru, en = ", ".join(each.ru for each in SUBJECTS.values()), ", ".join(SUBJECTS)
            raise Unreadable(Message("smuta.needs_subject", ru=ru, en=en))
        key = keys.pop()
        values = self._values(tokens[1:], SUBJECTS[key], (ASK,), numbers=key == "retreat")
        return Step("standing", what=values, how=(key,))

    def _choose(self, clause: Clause) -> Step:
        question = self.game.state.questions.get(self.party)
        if question is None:
            raise Unreadable(Message("smuta.why_no_question", a=0, b=0))
        values = self._values(clause.words, QUESTIONS[question.subject], (), question.options)
        return Step("choose", what=values)

    def _values(
        self,
        tokens: list[str],
        subject: Subject,
        more: Ids,
        likely: Collection[str] = (),
        *,
        numbers: bool = False,
    ) -> Ids:
        phrase = self._read(
            tokens,
            subject.table,
            words=(*subject.words, *more, DEFAULT),
            likely=likely or [p.id for p in self.game.pieces.values() if p.party == self.party],
            numbers=numbers or subject.many,
            fillers=("units", "unit", "частях", "частей", "части"),
        )
        if subject.many:
            values = phrase.all("word") + phrase.counted(subject.table)
        else:
            values = phrase.all("word", "number", subject.table)
        if not values:
            raise needs("value")
        if len(values) > 1 and {ASK, DEFAULT} & set(values):
            raise Ambiguous(Message("smuta.needs_one_value"))
        return values


def _is_year(token: str) -> bool:
    return len(token) == 4 and token.isascii() and token.isdigit()


def _subjects(token: str) -> set[str]:
    if token in SUBJECT_WORDS:
        return {SUBJECT_WORDS[token]}
    return {key for word, key in SUBJECT_WORDS.items() if len(token) > 2 and word.startswith(token)}

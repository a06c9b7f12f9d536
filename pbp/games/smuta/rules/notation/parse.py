"""Reads a post into an order. It looks only at public facts."""

from collections.abc import Callable, Collection, Sequence

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause, clauses, sentences
from pbp.games.smuta.rules.notation.military import MilitaryReader
from pbp.games.smuta.rules.notation.names import forms, split
from pbp.games.smuta.rules.notation.political import PoliticalReader
from pbp.games.smuta.rules.notation.reading import needs
from pbp.games.smuta.rules.notation.vocabulary import (
    FILLERS,
    SEASON_WORDS,
    SUBJECT_WORDS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.orders import PHASES, WAR, Order, Step, passing
from pbp.games.smuta.rules.scenario import TABLES, Ids
from pbp.games.smuta.rules.standing import ASK, DEFAULT, QUESTIONS, SUBJECTS, Subject

MAX_LENGTH, MAX_STEPS, MAX_LIST = 4000, 60, 20


class Reader(PoliticalReader, MilitaryReader):
    """Has a method for each verb of the vocabulary."""

    heading = ""  # the phase last named, as in "Война: ..."

    def order(self, text: str) -> Order:
        if len(text) > MAX_LENGTH:
            raise Unreadable(Message("smuta.too_long", letters=MAX_LENGTH, steps=MAX_STEPS))
        steps: list[Step] = []
        for sentence in sentences(split(text, self.lexicon.table_of)):
            steps += self._headings(sentence)
            for clause in clauses(self.lexicon, sentence) if sentence else ():
                steps += self._steps(clause)
            longest = max((len(s.who + s.what + s.where) for s in steps), default=0)
            if len(steps) > MAX_STEPS or longest > MAX_LIST:
                raise Unreadable(Message("smuta.too_long", letters=MAX_LENGTH, steps=MAX_STEPS))
        if all(step.verb == "season" for step in steps):
            raise needs("order")
        return Order(tuple(self._settle_passes(steps)))

    def _headings(self, sentence: list[str]) -> list[Step]:
        """Take "Весна 1605:" off the front."""
        steps = []
        if sentence[1:] and sentence[0] in SEASON_WORDS and _is_year(sentence[1]):
            steps.append(Step("season", what=(SEASON_WORDS[sentence[0]], sentence[1])))
            del sentence[:2]
            while sentence and sentence[0] in (":", ",", "года", "год", "г", "г."):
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
                taken = (*given, *player.done, *player.plans)
                left = [phase for phase in PHASES if phase not in taken]
                if not left and WAR not in player.done:
                    raise Ambiguous(Message("smuta.needs_phase"))
                steps[number] = passing(left[0] if left else WAR)
        return steps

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
        """«Басманов ждёт» holds him, but «жду Басманова» is no order."""
        if self._read(clause.before, "people").all("people"):
            return self._hold(clause)
        self._read(clause.after)
        return Step("wait")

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
            exact = ("only",) if "only" in subject.words and phrase.all("number") else ()
            values = (*dict.fromkeys(phrase.all("word") + exact), *phrase.counted(subject.table))
        else:
            values = phrase.all("word", "number", subject.table)
        if values in ((), ("only",)):
            raise needs("value")
        if len(values) > 1 and {ASK, DEFAULT} & set(values):
            raise Ambiguous(Message("smuta.needs_one_value"))
        return values


def _is_year(token: str) -> bool:
    return len(token) == 4 and token.isascii() and token.isdigit()


def _subjects(token: str) -> set[str]:
    if token in SUBJECT_WORDS:
        return {SUBJECT_WORDS[token]}
    return {
        key
        for word, key in SUBJECT_WORDS.items()
        if token in forms(word) or (len(token) > 2 and word.startswith(token))
    }

"""Reads standing orders, and answers to the referee's questions."""

from collections.abc import Collection

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.doubts import needs
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.vocabulary import FILLERS, SUBJECT_WORDS, UNITS, VALUES, VERBS
from pbp.games.smuta.rules.notation.wording import subjects_of
from pbp.games.smuta.rules.orders import Step
from pbp.games.smuta.rules.scenario import Ids
from pbp.games.smuta.rules.standing import ALL, ASK, DEFAULT, QUESTIONS, SUBJECTS, Subject


def standing(subject: str, *values: str) -> Step:
    return Step("standing", what=values, how=(subject,))


def closest_to_condition(words: list[str], cards: dict[str, str]) -> tuple[Step, bool]:
    """The standing order that does most of what a condition asks for, or else "wait".

    It is sure if the words name its value. `cards` are those named, with their timing.
    """
    meanings = {table.get(word) for word in words for table in (VALUES, VERBS)}
    if combat := [key for key in cards if cards[key] == "combat"]:
        return standing("combat", *combat), True
    if "cancel" in cards.values():
        return standing("cancel", ALL), True
    asked = [one for one in ("evade", "shelter", "fight") if one in meanings]
    if asked or "attacked" in words:
        sure = asked in (["evade"], ["shelter"]) or (
            "attacked" in words and (asked == ["fight"] or "retreat" in meanings)
        )
        return standing("defence", (*asked, "evade")[0]), sure
    if "retreat" in meanings:
        numbers = [str(word) for word in words if word.isdecimal() and len(word) == 1]
        return standing("retreat", (*numbers, "2")[0]), len(numbers) == 1
    return (standing("storm", ASK) if "storm" in meanings else Step("wait")), False


class DecisionReader(StepReader):
    def _standing(self, clause: Clause) -> Step:
        self._read(clause.before, words=[ALL])
        key, tokens = self._subject(clause.after)
        if key in ("defence", "retreat"):
            tokens = self._for_all_armies(tokens)
        values = self._values(tokens, SUBJECTS[key], (ASK,), numbers=key == "retreat")
        cards = self.game.scenario.cards
        if key == "cancel" and all(one in cards and cards[one].timing == key for one in values):
            values = (ALL,)  # the card to cancel with is named, not those to be cancelled
        return standing(key, *values)

    def _subject(self, tokens: list[str]) -> tuple[str, list[str]]:
        """What a standing order is about, and its other words."""
        if "combat" in tokens:
            return "combat", [t for t in tokens if t != "combat" and VERBS.get(t) != "play"]
        skipped = (":", ",", DEFAULT, *FILLERS)
        at = next((n for n, t in enumerate(tokens) if t in SUBJECT_WORDS or t not in skipped), 0)
        keys = subjects_of(tokens[at]) if tokens else set()
        rest = [token for token in tokens[:at] if token == DEFAULT]
        if len(keys) == 1:
            return keys.pop(), rest + tokens[at + 1 :]
        values = set(map(VALUES.get, tokens))
        if values & {"evade", "shelter"}:
            return "defence", rest or [t for t in tokens if VALUES.get(t) != ALL]
        if tokens and VALUES.get(tokens[at]) == "retreat":
            return "retreat", rest or tokens[at + 1 :] or ["retreat"]
        ru, en = ", ".join(each.ru for each in SUBJECTS.values()), ", ".join(SUBJECTS)
        raise Unreadable(Message("smuta.needs_subject", ru=ru, en=en))

    def _for_all_armies(self, tokens: list[str]) -> list[str]:
        """Without a commander's name, which may stand there only if he is the only one."""
        for name in reversed(self.lexicon.scan(tokens, self.own)):
            if name.table == "people":
                tokens = tokens[: name.at] + tokens[name.end :]
                if list(name.keys) != self.own:
                    self._doubt(needs("whole_party"))
        return tokens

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
            fillers=(*UNITS, "only", "только"),
        )
        if subject.many:
            exact = ("only",) if "only" in subject.words and phrase.all("number") else ()
            values = (*dict.fromkeys(phrase.all("word") + exact), *phrase.counted(subject.table))
        else:
            values = tuple(dict.fromkeys(phrase.all("word", "number", subject.table)))
        if values in ((), ("only",)):
            raise needs("value")
        if len(values) > 1 and {ASK, DEFAULT} & set(values):
            raise needs("one_value", Ambiguous)
        return values

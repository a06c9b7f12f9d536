"""Tells by the marks around a word that stands alone whether it is set out as a step.

Beside an order, «Казна» or "attack" may also be a heading, an exclamation or an aside.
"""

import re
from typing import NamedTuple

from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.doubts import Remark, needs
from pbp.games.smuta.rules.notation.names import span
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.vocabulary import TOWARDS
from pbp.games.smuta.rules.orders import Step, passing

# These are everyday words, as in "Wait, …", so only these stops make them steps.
_STOPS = {"wait": ";", "pass": ";,\n"}
_AND = r"\b(?:then|and|затем|потом|и)"
_QUOTES = str.maketrans(dict.fromkeys('«»"“”„', " "))


class Lone(NamedTuple):
    """A verb with no name, or a name with no verb."""

    step: Step  # told from its equals by identity
    words: list[str]
    previous: Step | None
    in_phase: bool  # it stands under the heading of its own phase
    before: str  # the text on each side of it
    after: str


class LoneWordReader(StepReader):
    _lone: tuple[Lone, ...] = ()

    def _note_if_lone(self, clause: Clause, step: Step) -> None:
        words = [word for word in clause.typed if word not in (":", ",")]
        if self._is_lone(words, step):
            text, (start, end) = self.text.translate(_QUOTES), span(words)
            previous, in_phase = self.steps[-1] if self.steps else None, step.phase == self.heading
            self._lone += (Lone(step, words, previous, in_phase, text[:start], text[end:]),)

    def _is_lone(self, words: list[str], step: Step) -> bool:
        if step.verb in _STOPS:
            return step in (Step("wait"), passing(""))
        words = words[words[0] in TOWARDS :]  # «На Юг!»
        if not words or step.verb == "choose":
            return False
        if self.lexicon.scan(words):
            return self.lexicon.find(words, ("cards", "regions"))[0] == len(words)
        return not words[1:] and not words[0].endswith("ю")  # «набираю» is a whole sentence

    def _settle_lone_words(self) -> None:
        """Beside other steps, a word alone is a step only if it is set out as one."""
        steps = [step for step in self.steps if step.verb != "season"]
        full = [step for step in steps if not self._was_lone(step)]
        for lone in self._lone:
            others = [step for step in steps if step is not lone.step]
            if len(others) in (0, len(steps)):
                continue  # it is the whole order, or has been taken back
            is_repeated = any(self._says_again(step, lone.step) for step in full)
            if not is_repeated and self._is_set_out(lone, others):
                continue
            self.steps = [step for step in self.steps if step is not lone.step]
            if not is_repeated:
                shown = [] if lone.step == passing("") else [lone.step]
                self._lose(needs("plain_step", Remark), lone.words, shown)

    def _was_lone(self, step: Step | None) -> bool:
        return any(lone.step is step for lone in self._lone)

    def _says_again(self, step: Step, lone: Step) -> bool:
        """Whether it orders what the lone verb does, as under the heading «Набор» or "Attack"."""
        attacks = step.verb == "move" and self.game.enemies(self.party, step.where[-1])
        verb = "attack" if attacks else step.verb
        return bool(lone.who) and lone.who == step.who and lone.verb == verb

    def _is_set_out(self, lone: Lone, others: list[Step]) -> bool:
        step = lone.step
        if step.verb in _STOPS:
            return _is_listed(lone) or all(other.verb == step.verb for other in others)
        card = self.game.scenario.cards.get(step.what[0]) if step.verb == "play" else None
        if card and card.timing == "combat" and lone.before.rstrip().endswith("("):
            return True  # "to Bryansk (Ambush)"
        may_head = not (lone.in_phase or self._was_lone(lone.previous) or step is self.steps[-1])
        return not (_is_set_apart(lone) or (may_head and _is_heading(lone)))


def _is_listed(lone: Lone) -> bool:
    """Whether "wait" or "pass" has one of its stops between it and the other steps."""
    stops = _STOPS[lone.step.verb]
    if lone.previous:
        return bool(re.search(rf"(?:[{stops}]|{_AND})[ *#-]*$", lone.before, re.IGNORECASE))
    return not lone.before and lone.after.startswith(tuple(stops))


def _is_set_apart(lone: Lone) -> bool:
    """Whether a mark that does not part steps follows it: "attack!", «Казна: …», "(South)"."""
    before, previous = lone.before.rstrip(" "), lone.previous
    is_another = previous and previous.verb == lone.step.verb and previous != lone.step
    if (is_another and before.endswith(",")) or before[-1:].isalpha():
        return False  # "play Treasury, Blessing!", "…and recruit!"
    return not re.match(r"[ \t]*(?:$|[\n,;|/&+→(\w]|\.(?!\.))", lone.after)


def _is_heading(lone: Lone) -> bool:
    """Whether it has a line to itself above a fuller one, in no list that a colon has opened."""
    if lone.before.rpartition("\n")[2].strip() or re.search(r": *\n", lone.before):
        return False
    return bool(re.match(r" *\n\W*\w+[^\w\n]+\w", lone.after))

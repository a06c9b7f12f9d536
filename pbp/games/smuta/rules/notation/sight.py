"""Tells an order from table talk. A wrong "order" cannot be taken back, so doubt means asking."""

from collections.abc import Callable, Iterator

from pbp.core.errors import Refusal
from pbp.core.rules import Sighting
from pbp.games.smuta.rules.notation.clauses import STOPS, sentences
from pbp.games.smuta.rules.notation.names import Lexicon, split
from pbp.games.smuta.rules.notation.parse import MAX_LENGTH
from pbp.games.smuta.rules.notation.vocabulary import FILLERS, VALUES, VERBS
from pbp.games.smuta.rules.orders import Order, Step

_MOST_VERBS = 6


def sight(
    lexicon: Lexicon, text: str, parse: Callable[[str], Order], is_own: Callable[[str], bool]
) -> Sighting:
    def steps(text: str) -> list[Step]:
        try:
            order = parse(text)
        except Refusal:
            return []
        # Talk of another's army is no order.
        return list(order.steps) if all(is_own(key) for s in order.steps for key in s.who) else []

    if len(text) > MAX_LENGTH:
        return Sighting.CHAT
    tokens = split(text)
    if whole := steps(text):
        # "Go Poland!" and "стоит" are read as orders to one's only army, but may be just words.
        people = {key for token in tokens for key in lexicon.find([token], ["people"])[1]}
        everyone = "all" in map(VALUES.get, tokens)
        clear = [step for step in whole if everyone or people.issuperset(step.who)]
        named = any(map(_names_something, clear)) and not VERBS.keys().isdisjoint(tokens)
        quoted = text.lstrip().startswith(("«", '"', "“", ">"))
        if named and set(tokens) - {*VERBS, *FILLERS, *STOPS} and not quoted:
            return Sighting.ORDER
        return Sighting.CHAT if whole == [Step("wait")] else Sighting.MENTION
    inside = any(
        _names_something(step)
        for part in _parts(tokens)
        for step in steps(part)
        if step.what or step.where
    )
    return Sighting.MENTION if inside else Sighting.CHAT


def _names_something(step: Step) -> bool:
    return bool(step.who or step.what or step.where)


def _parts(tokens: list[str]) -> Iterator[str]:
    """The runs of words around each verb."""
    spots = [(s, at) for s in sentences(tokens) for at, word in enumerate(s) if word in VERBS]
    for sentence, at in spots[:_MOST_VERBS]:
        for start in range(max(at - 2, 0), at + 1):
            for end in range(at + 2, min(at + 6, len(sentence)) + 1):
                yield " ".join(sentence[start:end])

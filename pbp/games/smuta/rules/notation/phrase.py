"""Sorts the words of one step into names, keywords and numbers. No word is passed over unread."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from pbp.core.errors import Ambiguous, Refusal
from pbp.games.smuta.rules.notation.doubts import needs
from pbp.games.smuta.rules.notation.names import LONGEST_NAME, Lexicon
from pbp.games.smuta.rules.notation.vocabulary import AND, COUNTS, FILLERS, VALUES, VERBS
from pbp.games.smuta.rules.scenario import Ids

_NUMBER = re.compile("[xх]?([0-9]{1,2})")


def count_of(token: str) -> int | None:
    number = _NUMBER.fullmatch(token)
    return int(number[1]) if number else COUNTS.get(token)


class Item(NamedTuple):
    kind: str  # a table of the scenario, "word", "number", "comma" or "filler"
    value: str


class Phrase(list[Item]):
    def all(self, *kinds: str) -> Ids:
        return tuple(item.value for item in self if item.kind in kinds)

    def counted(self, kind: str) -> Ids:
        """Each name as often as its number says: "2 казаков, дворян", or "казаки 2, дворяне 1"."""
        items = [item for item in self if item.kind in (kind, "number", "comma")]
        names: list[str] = []
        count, last = 0, ""
        for item in items:
            if item.kind == kind:
                names += [item.value] * (count or 1)
                count, last = 0, "" if count or self._numbers_lead(kind) else item.value
            elif item.kind == "comma":
                last = ""
            elif count or item.value == "0":
                raise needs("counts", Ambiguous)
            elif last:
                names[-1:] = [last] * int(item.value)
                last = ""
            else:
                count = int(item.value)
        # A number left over, as in "Юг, 2 раза", is clear only beside a single name.
        if count and (len(names) != 1 or len(self.all("number")) > 1):
            raise needs("counts", Ambiguous)
        return tuple(names * (count or 1))

    def _numbers_lead(self, kind: str) -> bool:
        items = [item.kind for item in self if item.kind in (kind, "number")]
        return items[0] == "number" and items[-1] != "number"


def _refuse(error: Refusal) -> None:
    raise error


def read_phrase(
    lexicon: Lexicon,
    tokens: Sequence[str],
    tables: Collection[str] = (),
    words: Collection[str] = (),
    *,
    likely: Collection[str] = (),
    numbers: bool = False,
    fillers: Collection[str] = (),
    doubt: Callable[[Refusal], None] = _refuse,
) -> Phrase:
    """`likely` settles a name that several bear. It must come from public facts.

    If `doubt` returns, a word out of place is left out, unless it is a step, count or denial.
    """
    phrase, at = Phrase(), 0
    while at < len(tokens):
        token = tokens[at]
        if token in ",:":
            phrase.append(Item("comma", token))
            at += 1
            continue
        length, keys = lexicon.find(tokens[at : at + LONGEST_NAME], tables, likely)
        if length <= 1 and VALUES.get(token) in words:
            phrase.append(Item("word", VALUES[token]))
        elif length <= 1 and numbers and count_of(token) is not None:
            phrase.append(Item("number", str(count_of(token))))
        elif length <= 1 and token in AND:
            phrase.append(Item("comma", token))
        elif length <= 1 and (token in FILLERS or token in fillers):
            phrase.append(Item("filler", token))
        elif length:
            if len(keys) > 1:
                raise lexicon.ambiguous(tokens[at : at + length], keys)
            phrase.append(Item(lexicon.table_of[keys[0]], keys[0]))
        else:
            fitting = [word for word in VALUES if VALUES[word] in words]
            error = lexicon.unknown(token, lexicon.near(token, tables, fitting))
            names = lexicon.scan([token]) if lexicon.knows(token, whole=True) else []
            is_step = token in VERBS or any(one.table in ("cards", "regions") for one in names)
            if is_step or VALUES.get(token) == "no" or (count_of(token) or 0) > 1:
                raise error
            doubt(error)
        at += max(length, 1)
    return phrase

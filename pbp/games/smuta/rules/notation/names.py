"""Finds the scenario's names in a player's words: whole, in any case ending, or by a prefix."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Self

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.doubts import SpareWord
from pbp.games.smuta.rules.notation.vocabulary import AND, COUNTS, FILLERS, MARKERS, VALUES, VERBS
from pbp.games.smuta.rules.scenario import TABLES, Ids, Scenario

_SHORTEST_PREFIX = 3
LONGEST_NAME = 8
WHOLE, PREFIX = 2, 1
_SHORTEST_SLIP = 7  # letters, in a word that is still understood with one of them wrong

_TOKEN = re.compile(r"[^\W\d_iI]\.(?= ?[^\W\d_]{3})|[^\W_]+(?:-[^\W_]+)*|[;,.:!?/×\n]")
# Possessives, and the numbers of a list, which must not be taken for counts.
_NOISE = re.compile(
    r"['’][sS]\b|(?:^|(?<=[;.]))[ \t]{0,8}[0-9]{1,2}[.)](?![0-9])|(?<=[,:]) ?[0-9]{1,2}\)(?= ?\w)",
    re.MULTILINE,
)
# One direction each, not two regions.
_COMPASS = re.compile("(north|south)-west|south-east|северо-запад")
# Words in their own right, which are never short for a name.
_NO_PREFIX = ("без", "под", "про", "nor")
_NO_NAMES = {*VERBS, *VALUES, *FILLERS, *COUNTS, *AND, *MARKERS, "город"}
_SOUNDALIKES = str.maketrans("jy", "ii")
_LOOKALIKES = str.maketrans("aceopxykmthb", "асеорхукмтнв")
_ADJECTIVE = re.compile("(ий|ый|ой|ая|яя|ое|ее|ие|ые|их)$")
_ADJECTIVE_ENDINGS = "ий ый ой ая яя ое ее ие ые их ых ого его ому ему им ым ом ем ую юю ей ими ыми"
_NOUN_ENDINGS = "а я у ю е и ы о ь ом ем ой ей ью ым ов ев ам ям ами ями ах ях"


class Word(str):
    """A word in lower case that remembers its place in the text, for a refusal to quote."""

    start = end = 0
    typed = ""  # if it stands for other words

    @classmethod
    def like(cls, text: str, *typed: str) -> Self:
        """One that stands for these."""
        word, placed = cls(text), [one for one in typed if isinstance(one, Word)]
        if placed:
            word.start, word.end = placed[0].start, placed[-1].end
            word.typed = " ".join(map(as_typed, placed))
        return word


def as_typed(word: str) -> str:
    return word.typed or word if isinstance(word, Word) else word


def span(words: Sequence[str]) -> tuple[int, int]:
    """Where in the text the words were typed."""
    placed = [word for word in words if isinstance(word, Word) and word.end]
    return min((w.start for w in placed), default=0), max((w.end for w in placed), default=0)


def visible(text: str) -> str:
    """Without stress marks, soft hyphens and other things that cannot be seen."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    return "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))


def fold(text: str) -> str:
    return visible(visible(text).casefold()).replace("ё", "е")


def split(text: str, ids: Collection[str] = ()) -> list[Word]:
    """Words and stops. An initial keeps its dot, and only an id keeps its hyphens."""
    words = []
    for found in _TOKEN.finditer(_NOISE.sub(lambda noise: " " * len(noise[0]), visible(text))):
        token = fold(found[0])
        whole = token in ids or _COMPASS.match(token)
        for word in map(Word, [token] if whole else map(_one_script, token.split("-"))):
            word.start, word.end = found.span()
            words.append(word)
    return words


def _distance(one: str, other: str) -> int:
    """How many letters are wrong, missing, spare or swapped."""
    from rapidfuzz.distance import OSA  # slow to load, and most posts have no misprint

    return OSA.distance(one, other)


def _without_false(name: str) -> Iterator[str]:
    """Лжедмитрий's own side calls him Дмитрий."""
    if name.startswith("Лже") and " " in name:
        yield name.removeprefix("Лже")


def _one_script(word: str) -> str:
    return word if word.isascii() else word.translate(_LOOKALIKES)


@cache
def forms(word: str) -> set[str]:
    """More than the grammar has, which does no harm: the rest are not words."""
    if word.isascii() or len(word) < 3:
        return {word}
    stem = word[:-1] if word[-1] in "аяьйоеыи" else word
    stems = {stem}
    if re.search("[ео][клц]$", word):  # Орешек, Орешка; Елец, Ельца
        stems |= {word[:-2] + word[-1], word[:-2] + "ь" + word[-1]}
    found = {word} | {stem + ending for stem in stems for ending in _NOUN_ENDINGS.split()}
    if _ADJECTIVE.search(word):
        return found | {word[:-2] + ending for ending in _ADJECTIVE_ENDINGS.split()}
    return found | {stem} if word[-1] in "ыие" else found


class Match(NamedTuple):
    length: int
    quality: int
    key: str
    whole: bool


class Found(NamedTuple):
    """A name among words."""

    at: int
    end: int
    table: str
    keys: Ids  # whose it may be


class Lexicon:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.table_of = {key: table for table in TABLES for key in getattr(scenario, table)}

    @cached_property
    def _names(self) -> list[tuple[str, list[str]]]:
        return [
            (key, [word for word in split(name) if word[0].isalnum()])
            for key, thing in self.scenario.named.items()
            for name in (thing.ru, thing.en, *thing.aliases, *_without_false(thing.ru))
        ]

    @cached_property
    def _having(self) -> dict[str, list[int]]:
        """For each word, the numbers of the names that have it."""
        having = defaultdict(list)
        for number, (_, words) in enumerate(self._names):
            for word in words:
                having[word].append(number)
        return having

    @cached_property
    def _index(self) -> dict[str, dict[str, int]]:
        """For whatever may be typed, the words of names that it stands for."""
        index: dict[str, dict[str, int]] = defaultdict(dict)
        for word in self._having:
            index[word[0] + "."][word] = PREFIX
            for length in range(_SHORTEST_PREFIX, len(word)):
                if word[:length] not in _NO_PREFIX:
                    index[word[:length]][word] = PREFIX
            for form in forms(word):
                index[form][word] = WHOLE
        return dict(index)

    def find(
        self, tokens: Sequence[str], tables: Collection[str], likely: Collection[str] = ()
    ) -> tuple[int, list[str]]:
        """How many of the first tokens are a name, and whose it may be."""
        is_id = self.table_of.get(tokens[0]) in tables
        if is_id and (len(tokens) == 1 or tokens[1] in (",", "to", "via")):
            return 1, [str(tokens[0])]
        matches = list(self._matches(tokens, tables))
        best = max((match[:2] for match in matches), default=(0, 0))
        if is_id and best[0] <= 1:
            return 1, [str(tokens[0])]
        matches = [match for match in matches if match[:2] == best]
        if best[1] == WHOLE:
            matches = [match for match in matches if match.whole] or matches
        matches = [match for match in matches if match.key in likely] or matches
        return best[0], list(dict.fromkeys(match.key for match in matches))

    def _matches(self, tokens: Sequence[str], tables: Collection[str]) -> Iterator[Match]:
        first = self._index.get(tokens[0], {})
        for number in sorted({number for word in first for number in self._having[word]}):
            key, words = self._names[number]
            if self.table_of[key] in tables:
                left, qualities = list(words), []
                for token in tokens[: len(words)]:
                    meanings = self._index.get(token, {})
                    if not (fitting := [word for word in left if word in meanings]):
                        break
                    word = max(fitting, key=meanings.__getitem__)
                    left.remove(word)
                    qualities.append(meanings[word])
                if any(len(token) > 2 for token in tokens[: len(qualities)]) or not left:
                    yield Match(len(qualities), min(qualities), key, not left)

    def scan(self, tokens: Sequence[str], likely: Collection[str] = ()) -> list[Found]:
        """The names among these words. Of those that fit as well, a `likely` one is taken."""
        found, at = [], 0
        while at < len(tokens):
            head = tokens[at : at + LONGEST_NAME]
            length, keys = self.find(head, TABLES, likely)
            if length and likely and (own := self.find(head, ["people"], likely))[0] == length:
                keys = [key for key in own[1] if key in likely] or keys
            if length > 1 or (length and head[0] not in _NO_NAMES):
                found.append(Found(at, at + length, self.table_of[keys[0]], tuple(keys)))
            at += max(length, 1)
        return found

    def knows(self, word: str, *, whole: bool = False) -> bool:
        """Whether it is an id, a word of a name, or unless `whole` the beginning of one."""
        meanings = self._index.get(word, {}).values()
        return word in self.table_of or (WHOLE in meanings if whole else bool(meanings))

    def bases(self, word: str) -> frozenset[str]:
        """The words of names of which it is a form."""
        return frozenset(base for base, how in self._index.get(word, {}).items() if how == WHOLE)

    def ambiguous(self, typed: Sequence[str], keys: Sequence[str]) -> Ambiguous:
        names = [self.scenario.name(key) for key in keys[:6]]
        return Ambiguous(Message("smuta.ambiguous", word=" ".join(typed), names=names))

    def slips(self, token: str) -> list[str]:
        """Verbs and names that differ by one letter if long, or by an i, j or y if short."""
        first, sound = token[0], token.translate(_SOUNDALIKES)
        names = (form for word in self._having if word[0] == first for form in forms(word))
        alike = (
            word
            for word in {*VERBS, *self.table_of, *names}
            if word[0] == first
            and abs(len(word) - len(token)) <= 1
            and (
                max(len(word), len(token)) >= _SHORTEST_SLIP
                or word.translate(_SOUNDALIKES) == sound
            )
        )
        return sorted(word for word in alike if _distance(token, word) == 1)

    def near(
        self, token: str, tables: Collection[str], words: Collection[str]
    ) -> dict[str, Message | str]:
        """The words of which it may be a misprint, each with the name that it is part of."""
        known: dict[str, Message | str] = {word: word for word in words}
        for key, name in self._names:
            if self.table_of[key] in tables:
                known |= {word: self.scenario.name(key) for word in name if word not in known}
        most = 2 if len(token) > _SHORTEST_SLIP else 1
        slipped = {
            word: min(_distance(token, form) for form in ([word] if word in words else forms(word)))
            for word in known
            if word[0] == token[0]
            and abs(len(word) - len(token)) <= 3
            and len(word) > 3
            and (len(token) > 3 or (len(token) == 3 and word == token + token[-1]))
        }
        fewest = min([most, *slipped.values()])
        return {word: known[word] for word in [w for w in slipped if slipped[w] == fewest][:2]}

    def unknown(self, token: str, near: dict[str, Message | str]) -> Unreadable:
        names = list(near.values())
        names = [name for number, name in enumerate(names) if name not in names[:number]]
        kind = Unreadable if near else SpareWord
        return kind(Message("smuta.unknown_word", word=as_typed(token)[:40], near=names))

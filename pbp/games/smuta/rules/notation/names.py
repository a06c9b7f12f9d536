"""Finds the scenario's names in a player's words: whole, in any case ending, or by a prefix."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.scenario import TABLES, Scenario

SHORTEST_PREFIX = 3
WHOLE, PREFIX = 2, 1

_TOKEN = re.compile(r"[^\W\d_i]\.(?= ?[^\W\d_]{3})|[^\W_]+(?:-[^\W_]+)*|[;,.:!?/\n]")
# Possessives, and the numbers of a list, which must not be taken for counts.
_NOISE = re.compile(
    r"['’]s\b|(?:^|(?<=[;.]))[ \t]{0,8}[0-9]{1,2}[.)](?![0-9])|(?<=[,:]) ?[0-9]{1,2}\)(?= ?\w)",
    re.MULTILINE,
)
# One direction each, not two regions.
_COMPASS = re.compile("(north|south)-west|south-east|северо-запад")
# Words in their own right, which are never short for a name.
_NO_PREFIX = ("без", "под", "про", "nor")
_LOOKALIKES = str.maketrans("aceopxykmthb", "асеорхукмтнв")
_ADJECTIVE = re.compile("(ий|ый|ой|ая|яя|ое|ее|ие|ые|их)$")
_ADJECTIVE_ENDINGS = "ий ый ой ая яя ое ее ие ые их ых ого его ому ему им ым ом ем ую юю ей ими ыми"
_NOUN_ENDINGS = "а я у ю е и ы о ь ом ем ой ей ью ым ов ев ам ям ами ями ах ях"


def fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е")
    # Stress marks, soft hyphens and other things that cannot be seen.
    return "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))


def split(text: str, ids: Collection[str] = ()) -> list[str]:
    """Words and stops. An initial keeps its dot, and only an id keeps its hyphens."""
    text = text.lower() if text.isascii() else fold(text)
    tokens: list[str] = []
    for token in _TOKEN.findall(_NOISE.sub("", text)):
        whole = token in ids or _COMPASS.match(token)
        tokens += [token] if whole else map(_one_script, token.split("-"))
    return tokens


def _one_script(word: str) -> str:
    return word if word.isascii() else word.translate(_LOOKALIKES)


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


class Lexicon:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.table_of = {key: table for table in TABLES for key in getattr(scenario, table)}

    @cached_property
    def _names(self) -> list[tuple[str, list[str]]]:
        return [
            (key, [word for word in split(name) if word[0].isalnum()])
            for key, thing in self.scenario.named.items()
            for name in (thing.ru, thing.en, *thing.aliases)
        ]

    @cached_property
    def _index(self) -> dict[str, dict[str, int]]:
        """For whatever may be typed, the words of names that it stands for."""
        index: dict[str, dict[str, int]] = defaultdict(dict)
        for word in {word for _, words in self._names for word in words}:
            index[word[0] + "."][word] = PREFIX
            for length in range(SHORTEST_PREFIX, len(word)):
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
            return 1, [tokens[0]]
        matches = list(self._matches(tokens, tables))
        best = max((match[:2] for match in matches), default=(0, 0))
        if is_id and best[0] <= 1:
            return 1, [tokens[0]]
        matches = [match for match in matches if match[:2] == best]
        if best[1] == WHOLE:
            matches = [match for match in matches if match.whole] or matches
        matches = [match for match in matches if match.key in likely] or matches
        return best[0], list(dict.fromkeys(match.key for match in matches))

    def _matches(self, tokens: Sequence[str], tables: Collection[str]) -> Iterator[Match]:
        first = self._index.get(tokens[0], {})
        for key, words in self._names if first else ():
            if self.table_of[key] in tables and not first.keys().isdisjoint(words):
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

    def only(self, typed: Sequence[str], keys: Sequence[str]) -> str:
        if len(keys) > 1:
            names = [self.scenario.name(key) for key in keys[:6]]
            raise Ambiguous(Message("smuta.ambiguous", word=" ".join(typed), names=names))
        return keys[0]

    def unknown(self, token: str, tables: Collection[str], words: Collection[str]) -> Unreadable:
        from difflib import get_close_matches

        known: dict[str, Message | str] = {word: word for word in words}
        for key, name in self._names:
            if self.table_of[key] in tables:
                known |= {word: self.scenario.name(key) for word in name if word not in known}
        near = [known[word] for word in get_close_matches(token[:40], known, 2, 0.7)]
        near = [guess for number, guess in enumerate(near) if guess not in near[:number]]
        return Unreadable(Message("smuta.unknown_word", word=token[:40], near=near))

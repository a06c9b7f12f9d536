"""Counting votes, and finding whom a vote names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message


class Vote(NamedTuple):
    """`revision` is that of the post, or 0 if there was none."""

    voter: str
    choice: str
    revision: int = 0


class CountRow(NamedTuple):
    """One choice and its votes, in the order of their casting."""

    choice: str
    votes: tuple[Vote, ...]

    @property
    def voters(self) -> Message:
        """Their names, each a link to the vote."""
        return Message("boards.voters", votes=self.votes)


@dataclass(frozen=True)
class Count:
    """The votes that stand. It never changes, so a view can hold it."""

    votes: tuple[Vote, ...] = ()

    def cast(self, voter: str, choice: str, revision: int = 0) -> "Count":
        """With this vote in place of the voter's earlier one. Repeating a vote changes nothing."""
        if self.choice_of(voter) == choice:
            return self
        return Count((*self.withdraw(voter).votes, Vote(voter, choice, revision)))

    def withdraw(self, voter: str) -> "Count":
        """Without this voter's vote."""
        return Count(tuple(vote for vote in self.votes if vote.voter != voter))

    def strike(self, choice: str) -> "Count":
        """Without the votes for this choice."""
        return Count(tuple(vote for vote in self.votes if vote.choice != choice))

    def choice_of(self, voter: str) -> str | None:
        return next((vote.choice for vote in self.votes if vote.voter == voter), None)

    def rows(self, options: Iterable[str] = ()) -> tuple[CountRow, ...]:
        """Most votes first; of equals, the one that got there first. Each option has a row."""
        by_choice: dict[str, list[Vote]] = {}
        for vote in self.votes:
            by_choice[vote.choice] = [*by_choice.pop(vote.choice, ()), vote]
        by_choice |= {option: [] for option in options if option not in by_choice}
        rows = (CountRow(choice, tuple(votes)) for choice, votes in by_choice.items())
        return tuple(sorted(rows, key=lambda row: -len(row.votes)))

    @property
    def leaders(self) -> tuple[str, ...]:
        """The choices with most votes. Several are a tie."""
        rows = self.rows()
        return tuple(row.choice for row in rows if len(row.votes) == len(rows[0].votes))

    def majority(self, entitled: int) -> str | None:
        """The choice of more than half of those who may vote."""
        return next((row.choice for row in self.rows() if 2 * len(row.votes) > entitled), None)


# The ways to write a name, the surest first.
_WHOLE, _DECLINED, _NICKNAME, _PREFIX = range(4)
_LONGEST = 200
_MOST_WORDS = 12
_WORD = re.compile(r"[^\W_]+")
_PART = re.compile(r"[A-ZА-ЯЁ]?[a-zа-яё]+|[^\W\d_]+")
# Only before these is a word taken to be short for a name: "the one who" is not Theodore.
_NAME_ENDS = re.compile(
    r"\s*(?:$|[^\w\s'’])|\s+(?:because|since|for|as|final|потому|так как|ибо|за|окончательно)\b",
    re.IGNORECASE,
)
_COMMON = "a an the me my it he him her you all no not yes or and да нет не ни все он она его ее"
_CASE_ENDINGS = {
    "": "а у ом ем е ым",
    "а": "ы и е у ой ей",
    "я": "и е ю ей",
    "й": "я ю ем е",
    "ь": "я ю ем е и ью",
    "ый": "ого ому ым ом",
    "ой": "ого ому ым им ом",
    "ий": "ого его ому ему им ом ем ии",
    "ая": "ой ей ую",
    "яя": "ей юю",
    "ел": "ла лу лом ле",
    "ец": "ца цу цом цем це",
    "ок": "ка ку ком ке",
    "ек": "ка ку ком ке ька ьку",
    "ев": "ьва ьву ьвом ьве",
}
_SHORT_FORMS = (
    "александр саша шура, александра саша шура, алексей леша, анастасия настя, анна аня,"
    " борис боря, василий вася, владимир вова володя, дмитрий дима митя, евгений женя,"
    " евгения женя, екатерина катя, елена лена, иван ваня, мария маша, михаил миша,"
    " наталья наташа, николай коля, ольга оля, павел паша, петр петя, сергей сережа,"
    " татьяна таня, юрий юра, elizabeth liz beth, james jim, katherine kate, michael mike,"
    " richard rick dick, robert bob, thomas tom, william bill"
)
_CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_LATIN = "a,b,v,g,d,e,zh,z,i,i,k,l,m,n,o,p,r,s,t,u,f,h,ts,ch,sh,shch,,i,,e,iu,ia"
_SOUNDS = str.maketrans(
    dict(zip(_CYRILLIC, _LATIN.split(","), strict=True)) | {"y": "i", "w": "v", "x": "ks"}
)
_LOOK_ALIKE = str.maketrans("aceopxykmthb", "асеорхукмтнв")


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation. A Latin letter in a Russian word is a slip."""
    letters = unicodedata.normalize("NFKD", text).casefold().replace("и\u0306", "й")
    bare = "".join(one for one in letters if unicodedata.category(one) not in ("Mn", "Cf"))
    words = _WORD.findall(bare)
    return [one.translate(_LOOK_ALIKE) if re.search("[а-я]", one) else one for one in words]


@lru_cache(4096)
def _sound(word: str) -> str:
    """What a word has in common with its spelling in the other alphabet."""
    return re.sub(r"(\D)\1", r"\1", word.translate(_SOUNDS).replace("kh", "h").replace("c", "k"))


def _nominatives(word: str) -> Iterator[str]:
    """More than the grammar has, which does no harm: the rest are nobody's names."""
    yield word
    for nominative, endings in _CASE_ENDINGS.items():
        for ending in endings.split():
            if word.endswith(ending) and len(word) > len(ending):
                yield word.removesuffix(ending) + nominative


def _nicknames(name: str) -> Iterator[list[str]]:
    """Each word of a name, its initials, and the usual short forms of a first name."""
    parts = _words(" ".join(_PART.findall(name)))
    yield parts
    yield from ([word] for word in {*parts, *_words(name)} if len(word) > 1)
    if len(parts) > 1:
        yield ["".join(part[0] for part in parts)]
    sounds = set(map(_sound, parts))
    for full, *short in map(str.split, _SHORT_FORMS.split(",")):
        if _sound(full) in sounds:
            yield from ([one] for one in short)


class _Spelling(NamedTuple):
    name: str
    letters: str
    sounds: tuple[str, ...]  # of each word

    @classmethod
    def of(cls, name: str, words: list[str]) -> "_Spelling":
        return cls(name, "".join(words), tuple(map(_sound, words)))


class Names:
    """Finds a name as people type it.

    It may be in any letter case, Russian case or alphabet, or be one word of the name, its
    initials, a usual short form or a prefix. `also` gives the names that other texts stand for.
    """

    def __init__(self, names: Iterable[str], also: Mapping[str, str] | None = None) -> None:
        self.names = tuple(names)
        self._known = [*((name, name) for name in self.names), *(also or {}).items()]

    def find(self, text: str, likely: Collection[str] = (), *, declined: bool = False) -> str:
        """The one name that the whole text means. Raises Unreadable or Ambiguous."""
        return self.only(text, self.matches(text, likely, declined=declined))

    def matches(
        self, text: str, likely: Collection[str] = (), *, declined: bool = False
    ) -> tuple[str, ...]:
        """All that the whole text may mean. Of names that fit equally, the `likely` ones win.

        `declined`: it follows a preposition, so «Александра» may be Александр.
        """
        return self._best(text, likely, declined)[1]

    def split(
        self, text: str, likely: Collection[str] = (), *, declined: bool = False
    ) -> tuple[tuple[str, ...], str]:
        """As `matches`, for the longest name that the text begins with; and the rest of it."""
        text, start = text.strip(), text.strip()[:_LONGEST]
        ends = {found.end() for found in _WORD.finditer(start)}
        spelt = {len(known) for known, _ in self._known if text.startswith(known)}
        spelt = {end for end in spelt if not text[end : end + 1].isalnum()}
        longest: tuple[str, ...] = ()
        rest = text
        for end in sorted({*sorted(ends)[:_MOST_WORDS], *spelt}, reverse=True):
            way, names = self._best(text[:end], likely, declined)
            if names and way < _PREFIX and not longest:
                return names, text[end:]
            if names and way == _WHOLE:  # "Ann is" may be Ann, or be short for Ann Isley
                return tuple(dict.fromkeys((*longest, *names))), rest
            if names and not longest and _NAME_ENDS.match(text, end):
                longest, rest = names, text[end:]
        return longest, rest

    def only(self, text: str, names: Collection[str]) -> str:
        """The single one of the names that were found for a text, or else a question."""
        typed = text.strip()[:60]
        if len(names) > 1:
            raise Ambiguous(Message("boards.which_name", typed=typed, names=list(names)))
        if not names:
            raise Unreadable(Message("boards.no_such_name", typed=typed, names=self.names))
        return next(iter(names))

    @cached_property
    def _whole(self) -> list[_Spelling]:
        return [_Spelling.of(name, _words(text)) for text, name in self._known]

    @cached_property
    def _short(self) -> list[_Spelling]:
        return [_Spelling.of(name, words) for name in self.names for words in _nicknames(name)]

    def _best(
        self, text: str, likely: Collection[str], declined: bool
    ) -> tuple[int, tuple[str, ...]]:
        text = text.strip()
        ways: dict[int, list[str]] = defaultdict(list)
        for way, name in self._readings(text) if len(text) <= _LONGEST else ():
            ways[_WHOLE if declined and way == _DECLINED else way].append(name)
        spelt = [name for known, name in self._known if known == text]
        if spelt and not (declined and ways[_WHOLE]):
            return _WHOLE, tuple(spelt[:1])
        way = min(ways, default=_PREFIX)
        names = [name for name in ways[way] if name in likely] or ways[way]
        return way, tuple(dict.fromkeys(names))

    def _readings(self, text: str) -> Iterator[tuple[int, str]]:
        if not (typed := _words(text)):
            return
        sounds, joined = [set(map(_sound, _nominatives(word))) for word in typed], "".join(typed)
        look = joined.translate(_LOOK_ALIKE)

        def sounds_like(one: _Spelling) -> bool:
            return len(one.sounds) == len(sounds) and all(map(set.__contains__, sounds, one.sounds))

        for one in self._whole:
            if one.letters.translate(_LOOK_ALIKE) == look or sounds_like(one):
                yield (_WHOLE if one.letters == joined else _DECLINED), one.name
        if len(joined) < 2 or joined in _COMMON.split():
            return
        found = [one.name for one in self._short if sounds_like(one)]
        yield from ((_NICKNAME, name) for name in found)
        start = _sound(joined) or joined
        for one in self._short + self._whole[: len(self.names)]:
            if "".join(one.sounds).startswith(start):
                # "Bob" is as much a part of Bob99 as it is the start of Bobby.
                yield (_NICKNAME if found else _PREFIX), one.name

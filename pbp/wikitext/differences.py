"""Which lines of two texts differ, in time that grows linearly with their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# difflib finds the best answer, but can take cubic time. It is given so many pairs of lines in all.
_MOST_PAIRS = 100_000


class Difference(NamedTuple):
    old: slice
    new: slice


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[Difference]:
    """Each stretch of `old` that has given way to one of `new`, in order. Either may be empty."""
    budget = _MOST_PAIRS
    i = k = 0
    anchors = _anchors(old, new) if len(old) * len(new) > budget else []
    for end_old, end_new in [*anchors, (len(old), len(new))]:
        j, m = end_old, end_new
        while i < j and k < m and old[i] == new[k]:
            i, k = i + 1, k + 1
        while i < j and k < m and old[j - 1] == new[m - 1]:
            j, m = j - 1, m - 1
        if 0 < (j - i) * (m - k) <= budget:
            budget -= (j - i) * (m - k)
            steps = SequenceMatcher(None, old[i:j], new[k:m], autojunk=False).get_opcodes()
            for tag, a, b, c, d in steps:
                if tag != "equal":
                    yield Difference(slice(i + a, i + b), slice(k + c, k + d))
        elif i < j or k < m:
            yield Difference(slice(i, j), slice(k, m))
        i, k = end_old + 1, end_new + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of lines that occur once in each text, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if in_new[line] == in_old[line] == 1}
    pairs = [(at, places[line]) for at, line in enumerate(old) if line in places]
    ends: list[tuple[int, int]] = []  # of the best run of each length
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (earlier := previous[run[-1]]):
        run.append(earlier)
    return run[::-1]

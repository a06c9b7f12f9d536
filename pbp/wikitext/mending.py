"""Takes back as little of an edit as will make a page usable again."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

from pbp.core.sheet import Span
from pbp.wikitext.differences import differences

_MOST_TRIED_ALONE = 20
# Each try reads the whole page. After so many characters the sound text is used as it is.
_MOST_READ = 16 * 2**20


def mend(sound: str, broken: str, areas: Sequence[Span], is_sound: Callable[[str], bool]) -> str:
    """`areas` are the parts of `sound` that must come back. Changes elsewhere stay if they can."""
    attempts = islice(_attempts(sound, broken, areas), _MOST_READ // (len(sound) + len(broken)))
    return next(filter(is_sound, attempts), sound)


def _attempts(sound: str, broken: str, areas: Sequence[Span]) -> Iterator[str]:
    old, new = sound.split("\n"), broken.split("\n")
    changes = list(differences(old, new))
    lines = [(sound.count("\n", 0, start), sound.count("\n", 0, end)) for start, end in areas]

    def touches(number: int) -> bool:
        was = changes[number].old
        return any(was.start <= last and was.stop > first for first, last in lines)

    def taking_back(numbers: Collection[int], *, keep_words: bool = False) -> str:
        kept: list[str] = []
        at = 0
        for was, now in (changes[number] for number in sorted(set(numbers))):
            kept += new[at : now.start] + old[was]
            at = now.stop
            # Words that replaced a whole table, or the whole page, are somebody's edit too.
            if keep_words and not any(first < was.stop <= last for first, last in lines):
                kept += filter(str.strip, new[now])
        return "\n".join(kept + new[at:])

    inside = list(filter(touches, range(len(changes))))
    for numbers in (*([number] for number in inside[:_MOST_TRIED_ALONE]), inside):
        yield taking_back(numbers, keep_words=True)
        yield taking_back(numbers)
    # A comment or a tag that opens above the tables hides them without touching them.
    for number in range(min(len(changes), _MOST_TRIED_ALONE)):
        yield taking_back([number])
        yield taking_back([*inside, number])

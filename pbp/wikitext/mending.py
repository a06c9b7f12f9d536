"""Takes back as little of an edit as will make a page usable again."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from pbp.core.sheet import Span

_MOST_TRIED_ALONE = 20
# Past this many lines the comparison could take too long, and the sound text is used whole.
_MOST_LINES = 20_000


def mend(sound: str, broken: str, areas: Sequence[Span], is_sound: Callable[[str], bool]) -> str:
    """`areas` are the parts of `sound` that must come back. Changes elsewhere stay if they can."""
    if broken.count("\n") > _MOST_LINES:
        return sound
    return next(filter(is_sound, _attempts(sound, broken, areas)), sound)


def _attempts(sound: str, broken: str, areas: Sequence[Span]) -> Iterator[str]:
    old, new = sound.split("\n"), broken.split("\n")
    steps = SequenceMatcher(None, old, new, autojunk=len(new) > 2000).get_opcodes()
    changes = [number for number, step in enumerate(steps) if step[0] != "equal"]
    lines = [(sound.count("\n", 0, start), sound.count("\n", 0, end)) for start, end in areas]

    def touches(number: int) -> bool:
        _, start, end, _, _ = steps[number]
        return any(start <= last and end > first for first, last in lines)

    def taking_back(numbers: Sequence[int], *, keep_words: bool = False) -> str:
        kept: list[str] = []
        for number, (_, i, j, k, m) in enumerate(steps):
            kept += old[i:j] if number in numbers else new[k:m]
            # Words that replaced a whole table, or the whole page, are somebody's edit too.
            if number in numbers and keep_words and not any(a < j <= b for a, b in lines):
                kept += filter(str.strip, new[k:m])
        return "\n".join(kept)

    inside = list(filter(touches, changes))
    for numbers in (*([number] for number in inside[:_MOST_TRIED_ALONE]), inside):
        yield taking_back(numbers, keep_words=True)
        yield taking_back(numbers)
    # An unclosed comment or tag above the tables hides them without touching them.
    for number in changes[:_MOST_TRIED_ALONE]:
        yield taking_back([*inside, number])

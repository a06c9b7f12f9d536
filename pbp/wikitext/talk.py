"""What one revision of a talk page added, and which old lines it changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

_TIMESTAMP = re.compile(
    r"\d\d:\d\d, \d{1,2} [^\W\d]{3,12} \d{4}|\d\d:\d\d.{0,30}\d{4}.{0,12}\([A-Z+\-]"
)
_ALIKE = 0.6
# Past this many pairs of lines, a rewritten stretch is not searched for a new post.
_MOST_PAIRS = 20_000


@dataclass
class Change:
    posts: list[list[str]] = field(default_factory=list)
    edits: dict[str, str] = field(default_factory=dict)  # old line to new
    repeats: list[list[str]] = field(default_factory=list)  # posts that the page has had before


def is_signed(line: str) -> bool:
    return bool(_TIMESTAMP.search(line))


def is_heading(line: str) -> bool:
    return line.startswith("=") and line.rstrip().endswith("=")


def lines_of(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def compare(before: Sequence[str], after: Sequence[str]) -> Change:
    # Nearly every edit touches one place, so the slow comparison gets only what is between.
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    change = Change()
    for tag, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if tag in ("insert", "replace"):
            edited = _pair(old[i:j], new[k:m])
            change.edits.update({was: new[k + place] for place, was in edited.items() if was})
            fresh = [line for place, line in enumerate(new[k:m]) if place not in edited]
            change.posts.extend(_split(fresh))
    return change


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(one), len(other)))


def _pair(old: Sequence[str], new: Sequence[str]) -> dict[int, str]:
    """Which new lines, by place, are old ones edited."""
    if len(old) * len(new) > _MOST_PAIRS:
        return dict.fromkeys(range(len(new)), "")
    # When much has gone it was archived, and what took its place may be a post.
    archived = len(old) > 2 * len(new) + 1
    scores = [
        (-SequenceMatcher(None, was[:200], line[:200]).quick_ratio(), place, number)
        for number, was in enumerate(old)
        for place, line in enumerate(new)
        if not archived or _is_same_post(was, line)
    ]
    pairs: dict[int, int] = {}
    for _, place, number in sorted(scores):
        if place not in pairs and number not in pairs.values():
            pairs[place] = number
    return {place: old[number] for place, number in pairs.items()}


def _is_same_post(was: str, line: str) -> bool:
    """Signatures are all alike, so they are compared by their time, and the rest without them."""
    if _TIMESTAMP.findall(was) != _TIMESTAMP.findall(line):
        return False
    words = SequenceMatcher(None, was.partition("[[")[0][:200], line.partition("[[")[0][:200])
    return words.quick_ratio() >= _ALIKE and words.ratio() >= _ALIKE


def _split(lines: Sequence[str]) -> Iterator[list[str]]:
    """A heading starts a post and a signature ends one."""
    post: list[str] = []
    for line in lines:
        if post and (is_heading(line) or is_signed(post[-1])):
            yield post
            post = []
        post.append(line)
    if post:
        yield post

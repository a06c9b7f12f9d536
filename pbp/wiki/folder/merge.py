"""Merges two edits by lines, as a wiki's diff3 does: changes to touching lines conflict."""

from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple


class _Change(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merge(base: str, ours: str, theirs: str) -> str | None:
    """None if they conflict."""
    old = base.split("\n")
    changes = {*_changes(old, ours.split("\n")), *_changes(old, theirs.split("\n"))}
    merged: list[str] = []
    done = -1
    for change in sorted(changes):
        if change.start <= done:
            return None
        merged += [*old[max(done, 0) : change.start], *change.lines]
        done = change.end
    return "\n".join(merged + old[max(done, 0) :])


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 2000)
    changes = [
        _Change(start, end, tuple(new[first:last]))
        for kind, start, end, first, last in matcher.get_opcodes()
        if kind != "equal"
    ]
    # A table's lines are much alike, and the longest match may pair up the wrong rows.
    if len(old) == len(new):
        changes = min(_in_place(old, new), changes, key=_size)
    return [_Change(head + start, head + end, lines) for start, end, lines in changes]


def _in_place(old: list[str], new: list[str]) -> list[_Change]:
    runs = groupby(range(len(old)), key=lambda line: old[line] != new[line])
    changed = [list(lines) for differs, lines in runs if differs]
    return [_Change(run[0], run[-1] + 1, tuple(new[run[0] : run[-1] + 1])) for run in changed]


def _size(changes: list[_Change]) -> int:
    return sum(end - start + len(lines) for start, end, lines in changes)


def _shared(one: list[str], other: list[str]) -> int:
    differing = (line for line, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))

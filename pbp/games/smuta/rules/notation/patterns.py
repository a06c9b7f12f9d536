"""Patterns that are compiled only for a line that they could match."""

import re
from collections.abc import Iterator
from functools import cached_property

# An opening bracket, plain text or any other single thing, with the count after it.
_PIECE = re.compile(
    r"(?:(\((?:\?<?[:=!])?)|([\w ;,:]+(?![?*{]))|(\[.*?\]|\\.|.))([?*+]\??|\{[\d,]*\}\??)?"
)
_OPTIONAL = ("?", "*", "{0", "{,")
_ANYTHING = [""]


class Pattern:
    """It matches whole words. Compiling costs several times as much as finding its clues."""

    def __init__(self, source: str) -> None:
        self.source = rf"(?<!\S)(?:{source})(?!\S)"
        self.clues = _clues(iter(_PIECE.findall(f"{source})")))

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def find(self, line: str) -> list[re.Match[str]]:
        may_match = any(clue in line for clue in self.clues)
        return list(self._compiled.finditer(line)) if may_match else []


def _clues(pieces: Iterator[tuple[str, str, str, str]]) -> list[str]:
    """Texts of which a line must hold one to match a group. Reads up to the group's end."""
    found, best = list[str](), _ANYTHING
    for opening, text, other, count in pieces:
        if other in ("|", ")"):
            found, best = found + best, _ANYTHING
            if other == ")":
                return _ANYTHING if count.startswith(_OPTIONAL) else found
        else:
            # Every piece of a branch is needed, and the longest text is the rarest.
            clues = _clues(pieces) if opening else [text]
            if not opening.endswith("!") and min(map(len, clues)) > min(map(len, best)):
                best = clues
    raise ValueError("a group is not closed")

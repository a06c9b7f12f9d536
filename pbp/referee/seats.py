"""Players' names, as people type them."""

import re
import unicodedata
from collections.abc import Sequence

from pbp.core.errors import BadSettings, Illegal
from pbp.core.message import Message

_LONGEST = 85
# What an account's name cannot hold either, and what would break a list of names.
_NAME = re.compile(rf"[^\0-\x1f\x7f#<>\[\]|{{}}]{{1,{_LONGEST}}}")


def seat_names(typed: Sequence[str]) -> list[str]:
    """Those of a new game. No two may look alike to a command."""
    names = [" ".join(name.split()) for name in typed]
    folded = list(map(_fold, names))
    for name, fold in zip(names, folded, strict=True):
        if not (fold and _NAME.fullmatch(name)):
            raise BadSettings(Message("referee.bad_name", name=name[:100]))
        if folded.count(fold) > 1:
            raise BadSettings(Message("referee.same_name", name=name))
    return names


def find_seat(seats: Sequence[str], name: str) -> str:
    if seat := _named(seats, name):
        return seat
    # Not quoted: with a name left out, what stands in its place may be a secret.
    raise Illegal(Message("referee.no_such_seat", seats=list(seats)))


def split_seat(seats: Sequence[str], text: str) -> tuple[str, str]:
    """The seat that a text begins with, if any, and the rest. The longest name that fits wins."""
    ends = [found.end() for found in re.finditer(r"\S(?!\w)", text[: 2 * _LONGEST])]
    for end in reversed(ends):
        if seat := _named(seats, text[:end]):
            return seat, re.sub(r"^[\s:,=]+", "", text[end:])
    return "", text


def _named(seats: Sequence[str], name: str) -> str:
    alike = (seat for seat in seats if _fold(seat) == _fold(name))
    return name if name in seats else next(alike, "")


def _fold(name: str) -> str:
    letters = unicodedata.normalize("NFC", name).casefold().replace("ё", "е")
    return " ".join(letters.replace("_", " ").split())

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbp import Message, Sighting, Unreadable

VOTE = r"\b(?:(?:i )?vote(?: for| against)?|(?:я )?голос(?:ую)?(?: за| против)?)[ :@]+"


class Choice(NamedTuple):
    name: str  # empty for nobody
    final: bool = False

    def __str__(self) -> str:
        return (self.name or "[nobody]") + ", final" * self.final


def fold(text: str) -> str:
    return " ".join(text.casefold().replace("ё", "е").replace("_", " ").split())


class Notation:
    def __init__(self, seats: Sequence[str]) -> None:
        self.names = dict.fromkeys(("[nobody]", "nobody", "никто", "никого"), "")
        self.names |= {fold(seat): seat for seat in seats}
        name = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        self.order = re.compile(rf"({VOTE}|@)??({name})(?:[ ,]+(final|окончательно))?[ .!]*")
        self.mention = re.compile(rf"{VOTE}(?:{name})(?!\w)")

    def parse(self, text: str) -> Choice:
        if found := self.order.fullmatch(fold(text)):
            return Choice(self.names[found[2]], bool(found[3]))
        raise Unreadable(Message("mafia.unreadable"))

    def sight(self, text: str) -> Sighting:
        if not self.mention.search(fold(text)):
            return Sighting.CHAT
        return Sighting.ORDER if self.order.fullmatch(fold(text)) else Sighting.MENTION

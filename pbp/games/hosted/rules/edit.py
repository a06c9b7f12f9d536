"""One edit, and what its author is in the game."""

import re
from collections.abc import Iterator

from pbp.boards.votes import Names
from pbp.core.errors import Illegal, Unreadable
from pbp.core.message import Message
from pbp.core.names import fold
from pbp.core.prose import Account, Line, Note, Writing
from pbp.games.hosted.rules.acts import Act
from pbp.games.hosted.rules.state import State

Found = Iterator[tuple[Act, Line | None] | Note]

# For those who did not switch keyboards in time.
_LOOK_ALIKE = str.maketrans({a: f"[{a}{b}]" for a, b in zip("асеорхукм", "aceopxykm", strict=True)})
_LABELLED = re.compile(r"([^:：.!?]{1,85}?)\s*(?:[:：]|\s[-–—]\s)\s*")
_ASIDE = re.compile(r" ?\(([^()]+)\)")


def either(words: str) -> str:
    """A pattern for any of these words, which have | between them."""
    return f"(?:{'|'.join(sorted(words.split('|'), key=len, reverse=True)).translate(_LOOK_ALIKE)})"


def keyword(words: str) -> re.Pattern[str]:
    """Finds it at the start of a line or a sentence, or after a label."""
    start = r"(?:^|(?<=[.!?;:：–—-] )|(?<=\w[:：]))"
    return re.compile(rf"{start}{either(words)}\s*[:：]\s*", re.IGNORECASE)


def split_label(words: str) -> tuple[str, str]:
    """ "France" and the rest of "France: builds a fleet"."""
    found = _LABELLED.match(words)
    return (found[1], words[found.end() :]) if found else ("", words)


def begins_with(words: str, name: str) -> bool:
    return bool(re.match(rf"(?:the )?{re.escape(fold(name))}(?!\w)", fold(words[:200])))


class Edit:
    def __init__(self, state: State, writing: Writing) -> None:
        self.state, self.writing, self.author = state, writing, writing.author
        self.at = writing.post.time, writing.post.revision

    @property
    def by_host(self) -> bool:
        return self.is_author(*self.state.roster.hosts)

    @property
    def at_home(self) -> bool:
        return self.writing.page in self.state.homes

    @property
    def held(self) -> list[str]:
        """The author's own seats."""
        return [seat for seat, who in self.state.roster.seats.items() if self.is_author(*who[:1])]

    @property
    def played(self) -> list[str]:
        """Those, and then the ones that they stand in for."""
        seats = self.state.roster.seats.items()
        return [*self.held, *(seat for seat, who in seats if self.is_author(*who[1:]))]

    def is_author(self, *accounts: Account) -> bool:
        return any(one.id == self.author.id != 0 for one in accounts)

    def after_each(self, pattern: re.Pattern[str], line: Line | None) -> list[str]:
        """The words from each such keyword up to the next."""
        if not line or line.example or line.level or line.request is not None:
            return []
        words = _ASIDE.sub(lambda it: f". {it[1]}." if pattern.match(it[1]) else it[0], line.words)
        # A nation's label may be only bold, with no colon.
        before, space, rest = words.partition(":")[0].rpartition(" ")
        if space and pattern.match(f"{rest}:") and self.state.seat_named(before):
            words = words[len(before) + 1 :]
        return [one.strip() for one in pattern.split(words)[1:]]

    def seat_for(self, line: Line) -> str:
        """Of the author's seats, the one that the line or the line above it names, or the first."""
        seats = self.played
        for one in (line, line.lead) if seats[1:] else ():
            if named := [seat for seat in seats if one and begins_with(one.words, seat)]:
                return max(named, key=len)
        return "".join(seats[:1])

    @property
    def seat_names(self) -> Names:
        """A seat may be named by its player too."""
        seats = self.state.roster.seats
        held = [(who[0].name, seat) for seat, who in seats.items() if who]
        names = [name for name, _ in held]
        return Names(seats, {name: seat for name, seat in held if names.count(name) == 1})

    def account(self, typed: str, line: Line) -> Account:
        """By its name, or by a seat that it holds."""
        name = typed.strip(" @.") or "".join(line.users[-1:])
        if holder := self.state.holder(self.state.seat_named(name)):
            return holder
        names = [name, *line.users[-1:]] if name and len(name) <= 255 else []
        if found := self.writing.find_accounts(names):
            return next(found[one] for one in names if one in found)
        raise Unreadable(Message("hosted.no_account", name=name[:100]))

    def require_account(self) -> None:
        if not self.author.id:
            raise Illegal(Message("hosted.log_in"))

"""What the referee owns on a page, as intake and publication see it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from pbp.core.message import Message, Words
from pbp.core.sheet import Reading, Sheet, Span
from pbp.referee.model.match import Match
from pbp.referee.model.orders import game_code
from pbp.wikitext.regions import find_regions

# The regions that the referee keeps above a game.
STATUS = "referee-status"
HOW_TO = "referee-how-to"
LOBBY = "lobby"  # the one above the lobby

Place = tuple[str, int]  # a seat, and the number of one of its cells


def status_in(text: str) -> str:
    """What stands in a page's banner, or in a prose game's panel."""
    return text[slice(*find_regions(text).get(STATUS, (0, 0)))]


class Layout:
    """A page of which the referee owns only whole regions. Methods may raise PageBroken."""

    def __init__(self, *regions: str) -> None:
        self.regions = regions

    def read(self, text: str) -> Reading:
        """The cells that people type into."""
        return Reading()

    def faults(self, text: str) -> Mapping[str, Message]:
        """The spots outside the regions that are not as the referee would have them."""
        return {}

    def areas(self, text: str) -> Sequence[Span]:
        """The parts of a sound page that must come back if it is broken."""
        return ()

    def draw(self, text: str, files: Collection[str]) -> str:
        """The text with no faults."""
        return text

    def cells(self, text: str) -> dict[Place, str]:
        """What stands in each cell."""
        return {(one.seat, one.number): text[slice(*one.span)] for one in self.read(text).slots}


class GameLayout(Layout):
    """A game's sheet, with the view that it is to show now."""

    REFUSAL = "referee-refusal"  # the region above the move table

    def __init__(self, match: Match, words: Words, sheet: Sheet[Any] | None = None) -> None:
        super().__init__(STATUS, HOW_TO, self.REFUSAL)
        self._match, self._words, self._sheet = match, words, sheet
        self._seen: tuple[object, Any] = None, None

    @property
    def sheet(self) -> Sheet[Any]:
        """It is kept, since it remembers what it has rendered and parsed."""
        if self._sheet is None or self._sheet.paper.seats != self._match.seats:
            self._sheet = self._match.sheet(self._words)
        return self._sheet

    @property
    def view(self) -> Any:
        match = self._match
        moment = len(match.entries), match.entries[-1:], match.dry
        if self._seen[0] != moment:
            with game_code():
                self._seen = moment, match.view()
        return self._seen[1]

    def of(self, match: Match) -> "GameLayout":
        """The same page for another state of the same game."""
        return GameLayout(match, self._words, self.sheet)

    def read(self, text: str) -> Reading:
        return self.sheet.read(text, self.view)

    def faults(self, text: str) -> Mapping[str, Message]:
        return self.sheet.faults(text, self.view)

    def areas(self, text: str) -> Sequence[Span]:
        return self.sheet.areas(text)

    def draw(self, text: str, files: Collection[str]) -> str:
        return self.sheet.draw(text, self.view, files)

"""Tells the board and the move table from other tables by their shape."""

import re
from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from pbp.core.errors import PageUnrecognised
from pbp.core.message import Message
from pbp.core.sheet import Span
from pbp.games.civil_war.rules import Board
from pbp.games.civil_war.rules.letters import fold
from pbp.games.civil_war.sheet.look import SILHOUETTE
from pbp.games.civil_war.sheet.signs import LONGEST, signs, words
from pbp.games.civil_war.sheet.typed import typed
from pbp.wikitext.enclosures import hidden_spans, struck_spans
from pbp.wikitext.plain import HIDING
from pbp.wikitext.tables import Cell, Row, Table, find_tables

_HEADING = re.compile(r"^=.*", re.MULTILINE)
_MOVES = re.compile(r"\bход(ы| игры| боя)\b|\bmoves\b|course of", re.IGNORECASE)
_TITLE_ROWS = 3  # a header is looked for in so many rows


class Page(Struct, frozen=True, dict=True):
    text: str
    namespaces: tuple[str, ...]

    @cached_property
    def tables(self) -> list[Table]:
        return find_tables(self.text)

    @cached_property
    def hidden(self) -> list[Span]:
        return hidden_spans(self.text)

    def source(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def start_of(self, cell: Cell) -> str:
        """As much of a cell as tells what it is."""
        start, end = cell.span
        return "" if cell.holds_table else self.text[start : min(end, start + LONGEST)]

    def label(self, cell: Cell) -> str:
        return words(self.start_of(cell), self.namespaces)

    def heading_above(self, table: Table) -> str:
        index = bisect(self._headings, (table.span.start, ""))
        return self._headings[index - 1][1] if index else ""

    def shows(self, table: Table) -> bool:
        opening = self.text[table.span.start : table.rows[0].start]
        return not HIDING.search(opening) and not self._is_struck(table.span.start)

    def _is_struck(self, at: int) -> bool:
        starts, ends = self._struck
        return bisect(starts, at) > bisect(ends, at)

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        return [(line.start(), line[0][:200]) for line in _HEADING.finditer(self.text)]

    @cached_property
    def _struck(self) -> tuple[list[int], list[int]]:
        """Their starts and their ends. A tag that is left open in a cell ends with the cell."""
        spans = [span for span in struck_spans(self.text) if span.end <= len(self.text)]
        spans += self.hidden
        return sorted(span.start for span in spans), sorted(span.end for span in spans)


def numbered(page: Page, row: Row) -> int:
    """How many of a row's cells after the first show their own number."""
    return sum(page.label(cell) == str(n) for n, cell in enumerate(row.cells[1:100], 1))


def numbers_row(page: Page, table: Table) -> int:
    top = table.rows[:_TITLE_ROWS]
    return max(range(len(top)), key=lambda index: numbered(page, top[index]))


def find_board(page: Page, board: Board | None) -> Table:
    """Given its size, a board is known even with half of its labels changed."""

    def fit(table: Table) -> float:
        if len(table.rows) < (1 + len(board.letters) * 3 // 4 if board else 3):
            return 0
        top = numbers_row(page, table)
        numbers = numbered(page, table.rows[top])
        labels = {fold(page.label(row.cells[0])) for row in table.rows[top + 1 : top + 100]}
        if board is None:
            letters = sum(len(label) == 1 and label.isalpha() for label in labels)
            return numbers * letters if min(numbers, letters) >= 2 else 0
        right = min(numbers, board.columns) + len(labels & set(fold(board.letters)))
        share = right / (board.columns + len(board.letters))
        return share * 4 if share >= 0.5 else 0

    return _best(page, page.tables, fit, "civil-war.no_board")


def find_moves(page: Page, board: Board, seats: Collection[str], others: Sequence[Table]) -> Table:
    """Any two of four things make a move table, so that no single change can hide it."""

    def fit(table: Table) -> float:
        if not table.rows or all(len(row.cells) < 2 for row in table.rows[:_TITLE_ROWS]):
            return 0
        top = names_row(page, table, seats)
        header = table.rows[top].cells[:20]
        names = len({seat_in(page.label(cell), seats) for cell in header} - {None})
        cells = (cell for row in table.rows[top + 1 : top + 4] for cell in row.cells[:20])
        body = [typed(page.start_of(cell), board) for cell in cells if not cell.holds_table]
        evidence = [
            names > 0,
            any(has_soldiers(page, cell) for cell in header),
            bool(_MOVES.search(page.heading_above(table))),
            any(one.cells for one in body) or (names == 2 and not any(o.words for o in body)),
        ]
        return sum(evidence) + names / 4 if sum(evidence) >= 2 else 0

    tables = [table for table in page.tables if not any(table is other for other in others)]
    return _best(page, tables, fit, "civil-war.no_move_table")


def names_row(page: Page, table: Table, seats: Collection[str]) -> int:
    def fit(index: int) -> tuple[bool, int]:
        cells = table.rows[index].cells[:20]
        names = {seat_in(page.label(cell), seats) for cell in cells} - {None}
        # Below the first row that could be it, a name may be no more than a signature.
        first = all(len(row.cells) < 2 for row in table.rows[:index])
        return len(cells) > 1 and (first or cells[0].header), len(names)

    return max(range(min(len(table.rows), _TITLE_ROWS)), key=fit)


def has_soldiers(page: Page, cell: Cell) -> bool:
    source = page.start_of(cell)
    shown = signs(source, page.namespaces)
    return "pbp-soldier" in source or any(sign.name == SILHOUETTE for sign in shown)


@lru_cache(maxsize=256)
def find_name(label: str, name: str) -> Span | None:
    """Where a label has the name, in any letter case and with any look-alike letters."""

    def folded(text: str) -> str:
        return "".join(fold(sign)[0] for sign in text)  # a capital may be longer, as that of ß

    pattern = r"[\s_]+".join(map(re.escape, folded(name).replace("_", " ").split() or [name]))
    found = re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", folded(label))
    return Span(*found.span()) if found else None


def seat_in(label: str, seats: Collection[str]) -> str | None:
    """Whom a header names first. One name may begin with the other, or only look like it."""
    named = [
        (span.start, -span.end, label[span.start : span.end] != seat, seat)
        for seat in seats
        if (span := find_name(label, seat))
    ]
    return min(named)[-1] if named else None


def _best(page: Page, tables: Sequence[Table], fit: Callable[[Table], float], key: str) -> Table:
    """Of tables that fit well, one that readers see; of those that fit alike, the first."""
    fitting = [(score, table) for table in tables if (score := fit(table))]
    if not fitting:
        raise PageUnrecognised(Message(key))
    if len(fitting) == 1:
        return fitting[0][1]
    well = max(score for score, _ in fitting) * 0.7
    return max(fitting, key=lambda one: (one[0] >= well, page.shows(one[1]), one[0]))[1]

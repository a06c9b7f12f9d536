"""Moves that are in the page's source but in nobody's cell."""

import re
from collections.abc import Iterator

from pbp.core.message import Message
from pbp.core.sheet import Span, Stray
from pbp.games.civil_war.rules import Cells
from pbp.games.civil_war.rules.notation import nothing_but_cells
from pbp.games.civil_war.sheet.moves import MoveTable
from pbp.games.civil_war.sheet.signs import LONGEST
from pbp.games.civil_war.sheet.typed import Typed, typed
from pbp.wikitext.tables import Row

_ATTRIBUTE = re.compile(r"""(?<![\w-])[a-zA-Z-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s|]*+)""")
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_BELOW = re.compile(r"(?:\n(?!=|[: ]*\{\|).*)*")
_MOST_CELLS = 60


def strays(table: MoveTable) -> Iterator[Stray]:
    ruled = {tuple(sorted(volley.cells)) for volley in table.view.volleys}
    seen = set()
    for where, found in _suspects(table):
        named = [item for item in found.listed if item.cell or item.options][:_MOST_CELLS]
        if all(item.weak for item in named) or tuple(sorted(found.cells)) in ruled:
            continue
        # As it is in the source, so that the referee can tell who added it.
        text = found.source[found.span(named[0]).start : found.span(named[-1]).end]
        cells = Cells(tuple(item.cell or item.options[0] for item in named))
        if text not in seen:
            seen.add(text)
            yield Stray(text, Message(f"civil-war.stray_{where}", cells=str(cells)))


def _suspects(table: MoveTable) -> Iterator[tuple[str, Typed]]:
    layout, page = table.layout, table.layout.page

    def read(source: str, *names: str) -> Typed:
        for name in names:  # a name may look like a cell
            source = source.replace(name, " ")
        return typed(source[:LONGEST], table.board)

    for span in layout.moves.loose:
        yield "outside", read(_ATTRIBUTE.sub(" ", page.source(span)), *table.seats)
    for line in _lines_below(table):
        if nothing_but_cells((found := read(line)).text, found.named):
            yield "outside", found
    for cell in layout.header.cells:
        yield "header", read(layout.source(cell), *table.seats)
    for row in (*layout.rounds, *layout.remarks):
        for cell in row.cells:
            if cell.attributes:
                yield "attributes", read(_ATTRIBUTE.sub(" ", page.source(cell.attributes)))
    for row in table.surplus:
        yield from (("row", read(layout.source(cell))) for cell in row.cells)
    for row in layout.remarks:
        for found in (read(layout.source(cell), *table.seats) for cell in row.cells):
            if nothing_but_cells(found.text, found.named):
                yield "row", found
    for number, present in enumerate(table.rows, 1):
        if present:
            yield from _in_round(table, number, present)


def _lines_below(table: MoveTable) -> list[str]:
    text = table.layout.page.text
    end = text.find("\n", table.layout.moves.span.end)
    below = _BELOW.match(text, end, end + LONGEST) if end >= 0 else None
    return below[0].split("\n") if below else []


def _in_round(table: MoveTable, number: int, row: Row) -> Iterator[tuple[str, Typed]]:
    layout, board = table.layout, table.board
    for column, cell in enumerate(row.cells):
        if column not in layout.columns.values():
            found = typed(layout.source(cell)[:LONGEST], board)
            # A column with a header of its own is there for remarks.
            if column >= len(layout.header.cells) or nothing_but_cells(found.text, found.named):
                yield "column", found
    for seat in table.seats:
        found = table.typed(row, seat)
        if volley := table.round(number).get(seat):
            count = len(volley.shots)
            if 0 < count < len(found.listed) and found.cells[:count] == volley.cells:
                rest = Span(found.span(found.listed[count - 1]).end, len(found.source))
                if found.naming(volley) is None:
                    yield "ruled_cell", typed(found.source[rest.start :][:LONGEST], board)
        elif not found.words and found.source != table.blanks[seat]:
            for comment in _COMMENT.findall(found.source[:LONGEST]):
                yield "comment", typed(comment.replace(seat, " "), board)

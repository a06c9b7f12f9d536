"""Moves that are in the page's source but in nobody's cell."""

import re
from collections.abc import Iterator

from pbp.core.message import Message
from pbp.core.sheet import Span, Stray
from pbp.games.civil_war.rules import Cells
from pbp.games.civil_war.rules.notation import nothing_but_cells
from pbp.games.civil_war.sheet.finding import seat_in
from pbp.games.civil_war.sheet.moves import MoveTable, without_attributes
from pbp.games.civil_war.sheet.signs import LONGEST
from pbp.games.civil_war.sheet.typed import Typed, typed
from pbp.wikitext.tables import Row, Table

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
        yield "outside", read(without_attributes(page.source(span)), *table.seats)
    for line in _lines_below(table):
        if nothing_but_cells((found := read(line)).text, found.named):
            yield "outside", found
    for cell in layout.header.cells:
        yield "header", read(layout.source(cell), *table.seats)
    for row in (*layout.rounds, *layout.remarks):
        for cell in row.cells:
            if cell.attributes:
                yield "attributes", table.in_attributes(cell)
    for row in table.surplus:
        yield from (("row", read(layout.source(cell))) for cell in row.cells)
    for row in layout.remarks:
        for found in (read(layout.source(cell), *table.seats) for cell in row.cells):
            if nothing_but_cells(found.text, found.named):
                yield "row", found
    for number, present in enumerate(table.rows, 1):
        if present:
            yield from _in_round(table, number, present)
    if copies := list(_copies(table)):
        held = {read(page.source(slot.span)).cells for slot in table.slots()}
        for cell in (cell for copy in copies for row in copy.rows[1:] for cell in row.cells):
            if (found := read(page.start_of(cell), *table.seats)).cells not in held:
                yield "copy", found


def _copies(table: MoveTable) -> Iterator[Table]:
    """Other tables that a player could take for the move table: the same header and first round."""
    layout, page = table.layout, table.layout.page
    top = layout.moves.rows.index(layout.header)

    def beginning(other: Table) -> list[object]:
        header, first = (other.rows[at].cells[:20] for at in (top, top + 1))
        ruled = [first[at] for seat in table.round(1) if (at := layout.columns[seat]) < len(first)]
        names = (seat_in(page.label(cell), table.seats) for cell in header)
        return [*names, *(typed(page.start_of(cell), table.board).cells for cell in ruled)]

    if len(layout.moves.rows) > top + 1:
        for other in page.tables:
            long_enough = other is not layout.moves and len(other.rows) > top + 1
            if long_enough and beginning(other) == beginning(layout.moves):
                yield other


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

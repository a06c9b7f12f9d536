"""Where the game is on a page, and whether it is safe to write there."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from pbp.core.errors import PageBroken, PageUnrecognised
from pbp.core.message import Message
from pbp.games.civil_war.rules import Board
from pbp.games.civil_war.rules.letters import fold
from pbp.games.civil_war.sheet import finding
from pbp.games.civil_war.sheet.finding import Page
from pbp.games.civil_war.sheet.signs import visible
from pbp.games.civil_war.sheet.typed import typed
from pbp.wikitext.masking import GONE
from pbp.wikitext.plain import HIDING, OMITTED, plain
from pbp.wikitext.tables import Cell, Row, Table

BOARD = Message("civil-war.the_board")
MOVES = Message("civil-war.the_moves")

_HTML_TABLE = re.compile(r"</?(?:table|tr|td|th|caption)(?=[\s/>])", re.IGNORECASE)
_TEMPLATE_LINE = re.compile(rf"\n[ \t{GONE}]*+(\{{\{{.*)")
_REST_OF_PAGE = re.compile(r"\n==|\[\[\s*(?:category|категория)\s*:", re.IGNORECASE)
_SPAN = re.compile(r"""\b(col|row)span\s*=\s*["']?\s*\+?(\d+)""", re.IGNORECASE)


class Layout(Struct, frozen=True):
    page: Page
    board: Table
    numbers: Row  # the board's header
    board_rows: list[Row]
    moves: Table
    header: Row
    columns: Mapping[str, int]
    rounds: list[Row]  # the rows of the move table that may be rounds
    remarks: list[Row]  # and those that cannot

    def cell(self, row: Row, seat: str) -> Cell | None:
        return row.cells[self.columns[seat]] if self.columns[seat] < len(row.cells) else None

    def source(self, cell: Cell | None) -> str:
        return self.page.source(cell.span) if cell else ""


def lay_out(page: Page, board: Board, columns: Mapping[str, int]) -> Layout:
    """`columns` is where the seats' columns were when the game began."""
    grid = finding.find_board(page, board)
    _check_table(page, grid, BOARD)
    moves = finding.find_moves(page, board, columns, [grid])
    _check_table(page, moves, MOVES)

    top = finding.numbers_row(page, grid)
    numbers = grid.rows[top]
    lettered = fold(page.label(numbers.cells[0])) in list(fold(board.letters))
    if len(numbers.cells) <= board.columns or (lettered and not finding.numbered(page, numbers)):
        raise PageBroken(Message("civil-war.no_header", table=BOARD))
    board_rows = [row for row in grid.rows[top + 1 :] if not _is_caption(page, row)]
    if any(_spans(page, cell) for row in (numbers, *board_rows) for cell in row.cells):
        raise PageBroken(Message("civil-war.merged_cells", table=BOARD))

    top = finding.names_row(page, moves, columns)
    header, body = moves.rows[top], moves.rows[top + 1 :]
    columns = _columns(page, header, body, columns, board)
    width = max(columns.values()) + 1
    merged = [_spans(page, cell) for row in (header, *body) for cell in row.cells[:width]]
    if any("row" in spans for spans in merged) or any(merged[:width]):
        raise PageBroken(Message("civil-war.merged_cells", table=MOVES))
    rounds: list[Row] = []
    remarks: list[Row] = []
    for row in body:
        (remarks if _is_remark(page, row, columns, board) else rounds).append(row)
    return Layout(page, grid, numbers, board_rows, moves, header, columns, rounds, remarks)


def _check_table(page: Page, table: Table, name: Message) -> None:
    cells = [cell for row in table.rows for cell in row.cells]
    source = visible(page.source(table.span))
    if not table.closed or any(cell.holds_table for cell in cells) or _REST_OF_PAGE.search(source):
        by_template = not table.closed and any(_template_lines(source))
        key = "civil-war.made_by_templates" if by_template else "civil-war.not_closed"
        raise PageBroken(Message(key, table=name))
    if _HTML_TABLE.search(source) or any(_template_lines(source)):
        raise PageBroken(Message("civil-war.made_by_templates", table=name))
    if any(start < table.span.start < end for start, end in page.hidden):
        raise PageUnrecognised(Message("civil-war.hidden_cells", table=name))
    attributes = [*table.loose, *(cell.attributes for cell in cells if cell.attributes)]
    if any(HIDING.search(page.source(span).replace("line-through", "")) for span in attributes):
        raise PageBroken(Message("civil-war.hidden_cells", table=name))


def _template_lines(source: str) -> Iterator[str]:
    """A template that begins a line may hold rows, cells or the table's end."""
    for line in _TEMPLATE_LINE.finditer(source):
        if plain(line[1]).startswith((OMITTED, "{{")):
            yield line[1]


def _spans(page: Page, cell: Cell) -> set[str]:
    """Which of "col" and "row" the cell spans more than one of."""
    attributes = page.source(cell.attributes) if cell.attributes else ""
    return {way.lower() for way, count in _SPAN.findall(attributes) if count.lstrip("0") != "1"}


def _is_caption(page: Page, row: Row) -> bool:
    return len(row.cells) == 1 and _spans(page, row.cells[0]) == {"col"}


def _columns(
    page: Page, header: Row, body: list[Row], usual: Mapping[str, int], board: Board
) -> Mapping[str, int]:
    """A seat keeps its column whatever the header says, unless both have moved along together."""
    named = [finding.seat_in(page.label(cell), usual) for cell in header.cells[:20]]
    if all(seat in named for seat in usual):
        shifts = {named.index(seat) - column for seat, column in usual.items()}
        if len(shifts) == 1 and shifts != {0}:
            if 2 * sum(len(row.cells) == len(header.cells) for row in body) < len(body):
                raise PageBroken(Message("civil-war.no_header", table=MOVES))
            return {seat: named.index(seat) for seat in usual}
    if len(header.cells) <= max(usual.values()) or not (
        any(cell.header for cell in header.cells)
        or (any(named) and not all(typed(page.start_of(c), board).cells for c in header.cells))
    ):
        raise PageBroken(Message("civil-war.no_header", table=MOVES))
    return usual


def _is_remark(page: Page, row: Row, columns: Mapping[str, int], board: Board) -> bool:
    """A row across the table, the header once more, or a few words in a row of their own."""
    width = max(columns.values()) + 1
    cells = row.cells[:width]
    if any(_spans(page, cell) for cell in cells):
        return True
    if len(cells) == width and not all(cell.header for cell in cells):
        return False
    texts = [typed(page.source(cell.span), board) for cell in cells]
    if len(cells) == width:
        return all(finding.seat_in(page.label(cells[at]), columns) for at in columns.values())
    return not any(text.named for text in texts) and bool(texts[-1].words) and not cells[-1].header

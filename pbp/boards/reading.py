"""Reads an order from plain text: what has one reading is played, what has two is asked about."""

import re
from collections.abc import Collection
from itertools import pairwise

from pbp.boards.grid import Cell, Cells, Grid
from pbp.boards.scanner import LISTING, Named, joined, scan
from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.message import Message
from pbp.core.rules import Sighting

_DOUBTS = r"\b(?:не|нет|ни|или|либо|вместо|кроме|если|хотя|not|no|or|instead|except|if|unless)\b"
_DOUBT = re.compile(_DOUBTS, re.IGNORECASE)
_MAYBE = r"\b(?:может(?: быть)?|возможно|наверное?|maybe|perhaps),?"
_DENIED = re.compile(
    rf"(?:(?:\b(?:не|not|never)|n['’]t) \w+|{_DOUBTS}|{_MAYBE})(?: (?:в|на|по|of|at|to))? $",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(
    r"\b(?:черновик|отмена|отменяю|передумала?|или нет|не (?:стрелять|ход|мой ход|окончательно)"
    r"|draft|cancel|never mind|or not|not (?:a move|my move|final))\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"[\s,(—–-]*(?:(?:but|но) )?(?:(?:only|только) )?(?:if|unless|or|если|или|либо)\b"
    r"| (?:is|was|looks|seems|would be|выглядит|кажется|был[аио]? бы)\b"
    r"[^.!?;\n]{0,60}\b(?:but|но)\b",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"\W*(?:(?:oh|oops|actually|ой|хотя)\W+)?"
    r"(?:(?:i mean|(?:just )?kidding|то есть|точнее|вернее|шучу|шутка)\b"
    r"|(?:no,? wait|wait,? no|no|wait|scratch that|нет,? стоп|нет|стоп)\s*(?:$|[^\w\s'’-]))",
    re.IGNORECASE,
)
_ITEM_BEGINS = re.compile(r"(?:[,;\n)]|\d\.)\s*(?:(?:и|and)\s+)?$", re.IGNORECASE)
_DASH = re.compile(r" *(?:[-‐‑‒–—−:]+|\.\.+)\s*")  # at the start of a line it is a bullet
_MOST_QUOTED = 60


def read_cells(
    text: str, board: Grid, *, secret: bool = False, spent: Collection[Cell] = ()
) -> Cells:
    """The list of cells in a text. Raises Unreadable or Ambiguous.

    A refusal of a secret text gives the place of what is wrong, and quotes none of it.
    `spent` cells cannot be played, so a remark may mention them.
    """
    return Cells(tuple(item.cell for item in _listed(text, board, secret, spent) if item.cell))


def read_cell(text: str, board: Grid, *, spent: Collection[Cell] = ()) -> Cell:
    """The one cell of an open move."""
    cells = read_cells(text, board, spent=spent).cells
    if len(set(cells)) > 1:
        raise Ambiguous(Message("boards.one_cell", cells=list(map(str, cells[:_MOST_QUOTED]))))
    return cells[0]


def read_ranges(text: str, board: Grid, *, secret: bool = False) -> list[tuple[Cell, ...]]:
    """The cells of each item of a list such as "A1-A4, C2, E5-7": a cell, or a line's ends."""

    def in_full(short: re.Match[str]) -> str:
        return f"{short[1]}{short[2]}-{short[1]}{short[3]}"

    text = re.sub(r"\b([^\W\d_]) ?(\d\d?) ?[-‐‑‒–—−] ?(\d\d?)\b", in_full, text)
    items: list[list[Cell]] = []
    listed = _listed(text, board, secret, ())
    gaps = [text[one.end : other.start] for one, other in pairwise(listed)]
    # Where commas part the items, "A1A3" and "A1 A2 A3" are one item each.
    commas = any(re.search("[,;\n]", gap) for gap in gaps)
    for item, gap in zip(listed, [",", *gaps], strict=True):
        assert item.cell
        spelt_out = not gap.strip(" ") and len(board.between(items[-1][-1], item.cell)) == 2
        if not (_DASH.fullmatch(gap) or (commas and (spelt_out or not gap))):
            items.append([])
        items[-1].append(item.cell)
    ranges = [board.between(min(cells), max(cells)) for cells in items]
    for place, (cells, line) in enumerate(zip(items, ranges, strict=True), 1):
        # "A1-A2-A3" spells a line out; "A1-A3-A5" is none.
        if not line or (len(cells) > 2 and tuple(sorted(cells)) != line):
            raise Unreadable(Message("boards.not_a_line", place=place))
    return ranges


def sight_cells(text: str, board: Grid, count: int = 1, spent: Collection[Cell] = ()) -> Sighting:
    """A line of nothing but cells is an order; chat with `count` fresh ones is a mention."""
    named = scan(text, board)
    if nothing_but_cells(text, named):
        return Sighting.ORDER
    meant = {item.cell or item.options[0] for item in named if item.cell or item.options}
    if len(meant.difference(spent)) < count or text.lstrip().startswith(">"):
        return Sighting.CHAT
    return Sighting.MENTION


def is_hedged(remark: str) -> bool:
    """Whether the words right after an order take it back, or put a condition on it."""
    return bool(_RETRACTION.match(remark) or _CONDITION.match(remark))


def after_retraction(remark: str) -> str | None:
    """The words that follow a "no wait" or its like. None if the remark begins otherwise."""
    found = _RETRACTION.match(remark)
    return re.sub(r"^\W+", "", remark[found.end() :]) if found else None


def _listed(text: str, board: Grid, secret: bool, spent: Collection[Cell]) -> list[Named]:
    named = scan(text, board)
    if not named:
        quoted = None if secret else _short(text)
        raise Unreadable(Message(f"{board.messages}.no_cells", text=quoted, help=board.help))
    for place, item in enumerate(named, 1):
        if item.flaw:
            raise _refusal(text, item, place, board, secret)
    listed = opening(text, named)
    if (
        any(item.cell not in spent for item in named[len(listed) :])
        or _denied(text, named[0])
        or _TAKEN_BACK.search(text, named[0].end)
        or after_retraction(text[listed[-1].end :]) == ""
    ):
        cells = [] if secret else [str(item.cell) for item in named[:_MOST_QUOTED]]
        raise Ambiguous(Message(f"{board.messages}.cells_in_remark", cells=cells))
    return listed


def opening(text: str, named: list[Named]) -> list[Named]:
    """The cells of the first list in a text. Each of them may have a remark of its own."""
    for count, (before, item) in enumerate(pairwise(named), 1):
        if not joined(text, before, item) and not _goes_on(text[before.end : item.start]):
            return named[:count]
    return named


def nothing_but_cells(text: str, named: list[Named]) -> bool:
    """Not a question or a quotation, nor what is as likely a number or a word."""
    edges = [0, *(edge for item in named for edge in (item.start, item.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    lettered = [item for item in named if not text[item.start : item.end].isdecimal()]
    if not lettered or (len(named) == 1 and named[0].weak and not _capital(text, named[0])):
        return False
    ends = not gaps[0].strip(" -•") and not gaps[-1].strip(" \n.,;!")
    return ends and all(LISTING.fullmatch(gap) for gap in gaps[1:-1])


def _capital(text: str, item: Named) -> bool:
    return text[item.start : item.end].isupper() and item.cell is not None


def _goes_on(gap: str) -> bool:
    if _DOUBT.search(gap) or "?" in gap or gap.count("(") > gap.count(")"):
        return False
    return bool(_ITEM_BEGINS.search(gap[-20:])) or not any(
        sign.isalnum() or sign in ">→=" for sign in gap
    )


def _denied(text: str, first: Named) -> bool:
    return _DENIED.search(text, max(first.start - 30, 0), first.start) is not None


def _refusal(text: str, item: Named, place: int, board: Grid, secret: bool) -> Exception:
    message = Message(
        f"{board.messages}.flaw_{item.flaw}",
        cell=Message(f"{board.messages}.place", place=place)
        if secret
        else Message(f"{board.messages}.typed", text=text[item.start : item.end]),
        options=[] if secret else [str(cell) for cell in item.options],
        help=board.help,
    )
    return Ambiguous(message) if item.options else Unreadable(message)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "…"

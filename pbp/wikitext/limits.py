"""How much wikitext is read. A wiki saves at most 2 MiB a page unless its owner allows more."""

from pbp.core.errors import PageBroken
from pbp.core.message import Message

MAX_PAGE = 8 * 2**20  # characters
MAX_CELL = 4 * 2**20  # characters
MAX_NESTING = 512  # tables within tables; browsers give up sooner


def check_page(length: int) -> None:
    _check("wikitext.page_too_long", length, MAX_PAGE)


def check_cell(length: int) -> None:
    _check("wikitext.cell_too_long", length, MAX_CELL)


def check_nesting(depth: int) -> None:
    _check("wikitext.nested_too_deep", depth, MAX_NESTING)


def _check(key: str, amount: int, limit: int) -> None:
    if amount > limit:
        raise PageBroken(Message(key, limit=limit))

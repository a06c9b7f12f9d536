"""A move is final once it is journalled, though the page may not show that for a while."""

from contextlib import suppress
from typing import Any

from pbp.core.errors import PageBroken
from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.reading import cells
from pbp.referee.ruling import moves, replies
from pbp.referee.sitting import Sitting


def answer(sitting: Sitting, text: str, source: Source, *, blamed: bool) -> None:
    """If the revision changed such a move, the change is not played, and its author is told."""
    match, memo = sitting.match, sitting.memo
    for count in range(max(0, len(match.entries) - len(memo.summaries)), len(match.entries)):
        entry = match.entries[count]
        if entry.kind != "order" or not entry.source or entry.source.place != "table":
            continue
        view = match.at(count).view()
        with suppress(PageBroken, ValueError):
            number, was = _first_cell(sitting, memo.page.text, view, entry.seat)
            _, now = _first_cell(sitting, text, view, entry.seat)
            if cells.same_move(sitting, entry.seat, was, now):
                continue
            for cell in memo.cells:
                if (cell.seat, cell.number) == (entry.seat, number):
                    cell.state = "spent"
            if not blamed:
                typed = replies.quote(moves.order_text(was))
                reply = Message("referee.too_late", to=replies.address(source), typed=typed)
                sitting.say(f"late-{source.revision}", "refusal", reply)


def _first_cell(sitting: Sitting, text: str, view: Any, seat: str) -> tuple[int, str]:
    slots = (slot for slot in sitting.sheet.read(text, view).slots if slot.seat == seat)
    slot = min(slots, key=lambda slot: slot.number)
    return slot.number, text[slice(*slot.span)]

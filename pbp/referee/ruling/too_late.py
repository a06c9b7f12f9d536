"""What comes too late: a change to a move that is journalled, and a move after its timeout."""

from contextlib import suppress
from typing import Any

from pbp.core.errors import Illegal, PageBroken
from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.memo import Cell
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


def refuse_if_timed_out(sitting: Sitting, move: moves.Move) -> None:
    """Otherwise an order for the turn that was missed would be played in the next."""
    for entry in sitting.unseen_at(move.source.revision):
        if (entry.kind, entry.seat) == ("default", move.seat) and move.since > entry.time:
            raise Illegal(Message("referee.timed_out"))


def answer_overwritten(sitting: Sitting, queue: list[moves.Move], expiry: int) -> None:
    """A default order may take the very cell in which a late move stands."""
    for move in queue if not sitting.match.outcome else ():
        gone = isinstance(move.holder, Cell) and move.holder not in sitting.memo.cells
        if gone and move.since > expiry:
            typed, reason = replies.quote(move.text), Message("referee.timed_out")
            values = {"to": replies.address(move.source), "typed": typed, "reason": reason}
            sitting.say(move.key, "refusal", Message("referee.overwritten", **values))


def _first_cell(sitting: Sitting, text: str, view: Any, seat: str) -> tuple[int, str]:
    slots = (slot for slot in sitting.sheet.read(text, view).slots if slot.seat == seat)
    slot = min(slots, key=lambda slot: slot.number)
    return slot.number, text[slice(*slot.span)]

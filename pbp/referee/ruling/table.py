"""Whose move stands in each cell of the move table."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from pbp.core.sheet import Stray
from pbp.journal.entries import Source
from pbp.referee.intake.discussion import THAT_WAS_ME
from pbp.referee.intake.page import PageChange
from pbp.referee.model import orders
from pbp.referee.model.layout import Place
from pbp.referee.model.match import Match
from pbp.referee.model.records import digest
from pbp.referee.model.shared import Shared
from pbp.referee.ruling.posts import MOVE
from pbp.referee.ruling.waiting import Cell, Said, Waiting
from pbp.wikitext.limits import MAX_POST
from pbp.wikitext.plain import plain
from pbp.wikitext.spans import bare_pipes

_INTRUDERS_KEPT = 10
_STRAYS_TRIED = 50
# Each cell is asked about several times in each revision.
_plain = lru_cache(maxsize=16)(plain)


def is_blank(text: str) -> bool:
    """Whether a reader sees no words in a cell."""
    return not text or not _plain(text)


def order_text(typed: str) -> str:
    """What a cell says."""
    text = THAT_WAS_ME.sub("", _plain(typed))
    return text[prefix.end() :] if (prefix := MOVE.match(text)) else text


def is_cut(typed: str, strays: Iterable[Stray]) -> bool:
    """Whether a | hides the beginning of a move from readers. The stray is answered instead."""
    pipes = bare_pipes(typed) if "|" in typed else []
    return bool(pipes) and any(stray.text in typed[: pipes[0].start] for stray in strays)


def same_move(match: Match, seat: str, one: str, other: str) -> bool:
    """Whether two texts of a cell mean the same."""
    if one == other:
        return True
    one, other = order_text(one), order_text(other)
    if one.split() == other.split():
        return True
    return orders.spelling(match, seat, one) == orders.spelling(match, seat, other)


def is_foreign(match: Match, cell: Cell) -> bool:
    """Whether the cell holds something else than its owner last had there."""
    return not same_move(match, cell.seat, cell.text, cell.own_text)


def corrections(waiting: Waiting, match: Match) -> dict[Place, str]:
    """What cells are to hold: nothing where an order is spent, the owner's text for another's."""
    wanted = {}
    for cell in waiting.cells:
        if cell.state == "spent" or is_blank(cell.own_text):
            if not is_blank(cell.text):
                wanted[cell.seat, cell.number] = ""
        elif is_foreign(match, cell):
            wanted[cell.seat, cell.number] = cell.own_text
    return wanted


def take(waiting: Waiting, change: PageChange, match: Match, shared: Shared) -> None:
    """Notes what a revision typed into a table that can be read."""
    source, typed = change.source, change.cells or {}
    known = {(cell.seat, cell.number) for cell in waiting.cells}
    waiting.cells += [Cell(*place) for place in typed if place not in known]
    now = [(cell, *typed.get((cell.seat, cell.number), ("", source))) for cell in waiting.cells]
    changed = [(cell, text, writer) for cell, text, writer in now if text != cell.text]
    # A row or a cell that is added or removed shifts others, whose text is still its writer's.
    shifted = {
        cell.text: cell.source if is_foreign(match, cell) else cell.own_source
        for cell, _, _ in changed
        if not is_blank(cell.text)
    }
    for cell, text, writer in changed:
        first, edit = shifted.get(text), change
        if first and first.author != source.author and match.seat_of(first.author) != cell.seat:
            writer, edit = first, replace(change, revert=True)
        _change(cell, text, writer, edit, match, shared)
    if change.by_referee:
        waiting.cells = [cell for cell in waiting.cells if (cell.seat, cell.number) in typed]
    for cell in waiting.cells:
        cell.cut = is_cut(cell.own_text, (stray for stray, _ in change.strays[:_STRAYS_TRIED]))
    strays = {digest(stray.text): writer for stray, writer in change.strays}
    accounted_for = changed or strays.keys() - waiting.strays.keys() or change.spoils
    waiting.strays = {key: waiting.strays.get(key, writer) for key, writer in strays.items()}
    if match.seat_of(source.author) and not (accounted_for or change.revert):
        # In the source a row still looks like a cell after somebody has cut it off the table.
        words = plain(change.added[:MAX_POST].replace("|", " "))
        waiting.posts.append(Said(lines=[], source=source, kind="chat", text=words, index=0))


def reopen(waiting: Waiting, cells: Mapping[Place, str]) -> None:
    """After an entry: ruled cells are forgotten, and those that an undo reopens are spent."""
    known = {(cell.seat, cell.number): cell for cell in waiting.cells}
    waiting.cells = [
        known.get(place) or Cell(*place, text=held, own_text=held, state="spent")
        for place, held in cells.items()
    ]


def _change(
    cell: Cell, text: str, source: Source, edit: PageChange, match: Match, shared: Shared
) -> None:
    def same(other: str) -> bool:
        return same_move(match, cell.seat, text, other)

    author, seat = source.author, match.seat_of(source.author)
    owner = seat == cell.seat
    # A moderator who plays is an opponent like any other.
    moderator = shared.moderates(author) and not seat and not edit.revert
    referee = author is not None and author.id == shared.referee.id
    # Reverting a third party can bring back what somebody else typed. After the referee has taken
    # a move out, though, saving it again is just what its player is asked to do.
    last = cell.source.author if cell.source else None
    third_party = not last or (last.id != shared.referee.id and last != author)
    resurrects = edit.revert and third_party and any(map(same, cell.intruders))

    # Tidying somebody else's move, or writing "not mine" beside it, does not make it one's own.
    # Signing anew what was saved logged out does, and so does "that was me".
    signs = last and not last.id and order_text(text).split() == order_text(cell.text).split()
    leaves = same(cell.text) and not is_blank(text) and not (owner and signs)

    if same(cell.own_text):
        if owner:
            cell.own_text = text
    elif referee and cell.state == "spent" and is_blank(text):
        cell.ruled, cell.own_text, cell.own_source = cell.own_text, text, None
    elif edit.spoils and cell.ruled and same(cell.ruled):
        # A save that erased a ruling has brought its order back.
        cell.own_text, cell.state = text, "spent"
    elif (owner or moderator) and not (referee or resurrects or leaves):
        if cell.state != "waiting" or is_blank(cell.own_text):
            cell.since = source.time
        cell.own_text, cell.own_source, cell.state = text, source, "waiting"
    elif same(cell.text):
        source = cell.source or source
    elif not is_blank(text):
        cell.intruders = [*cell.intruders, text][-_INTRUDERS_KEPT:]
    cell.text, cell.source = text, source

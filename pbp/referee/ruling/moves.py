"""The moves that wait, from the table and the talk page together, in the order of their posting."""

from typing import Any

from msgspec import Struct

from pbp.core.errors import Refusal, Unreadable
from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.memo import Cell, Post
from pbp.referee.reading import cells, posts
from pbp.referee.reading.cells import order_text as order_text
from pbp.referee.sitting import Sitting
from pbp.wikitext.talk import lines_of


class Move(Struct):
    kind: posts.Kind
    seat: str | None  # None: its author does not play
    text: str
    source: Source
    holder: Cell | Post
    key: str  # of the reply to it
    stands: bool = True
    order: Any = None
    refusal: Refusal | None = None  # why it could not be read
    replaces: list["Move"] = []

    @property
    def since(self) -> int:
        """For deadlines: had the referee been prompt, the first version would have been ruled."""
        return min(
            move.holder.since if isinstance(move.holder, Cell) else move.source.time
            for move in (self, *self.replaces)
        )


def waiting(sitting: Sitting, expiry: int | None = None) -> list[Move]:
    """A move posted after `expiry` replaces none that was posted in time."""
    moves = sorted(_in_table(sitting) + _on_talk(sitting), key=lambda move: move.source.revision)
    rules, state = sitting.match.rules, sitting.match.state
    queue: list[Move] = []
    places: dict[tuple[str, str, bool], int] = {}
    for move in moves:
        topic: str | None = None
        if move.kind == "order" and move.seat and move.stands:
            try:
                if not move.text:
                    raise Unreadable(Message("referee.empty_move"))
                move.order = rules.parse(state, move.seat, move.text)
                topic = rules.topic(move.order)
            except Refusal as refusal:
                move.refusal, topic = refusal, ""
        place = len(queue)
        if move.seat and topic is not None:
            late = expiry is not None and move.since > expiry
            earlier = places.get((move.seat, topic, late))
            if earlier is not None and _replaces(sitting, move, queue[earlier]):
                place = earlier
            places[move.seat, topic, late] = place
        if place == len(queue):
            queue.append(move)
        else:
            # The later stands, and takes the earlier one's place in the queue.
            move.replaces = [*queue[place].replaces, queue[place]]
            queue[place] = move
    return queue


def _replaces(sitting: Sitting, move: Move, earlier: Move) -> bool:
    if move.refusal or earlier.refusal:
        return True
    return sitting.match.rules.supersedes(move.order, earlier.order)


def _in_table(sitting: Sitting) -> list[Move]:
    moves = []
    for seat in sitting.match.seats:
        cell = cells.first_cell(sitting, seat)
        if (
            cell
            and cell.state == "waiting"
            and cell.own_source
            and not cell.cut
            and not cells.is_blank(cell.own_text)
        ):
            key = cell_key(sitting, cell, cell.own_source)
            moves.append(Move("order", seat, order_text(cell.own_text), cell.own_source, cell, key))
    return moves


def _on_talk(sitting: Sitting) -> list[Move]:
    memo = sitting.memo
    lines = set(lines_of(memo.talk.text)) if memo.posts else set()
    return [
        Move(
            post.kind,
            sitting.seat_of(post.source.author),
            post.text,
            post.source,
            post,
            f"r{post.source.revision}-{post.index}",
            posts.stands(post, lines),
        )
        for post in memo.posts
    ]


def cell_key(sitting: Sitting, cell: Cell, source: Source) -> str:
    return f"r{source.revision}-{sitting.match.seats.index(cell.seat)}-{cell.number}"


def settle(sitting: Sitting, move: Move, *, played: bool = False) -> None:
    """The move has been dealt with, and so have those that it replaced."""
    for done in (move, *move.replaces):
        if isinstance(done.holder, Post):
            sitting.memo.posts.remove(done.holder)
        else:
            done.holder.state = "spent" if played else "answered"

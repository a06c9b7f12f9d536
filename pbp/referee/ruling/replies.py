"""Answers on the talk page to what is not played. Each is given once."""

from collections import Counter

from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.memo import Cell
from pbp.referee.reading import cells
from pbp.referee.ruling import moves
from pbp.referee.ruling.moves import Move
from pbp.referee.sitting import Sitting, digest
from pbp.referee.timing import clocks
from pbp.wikitext.plain import plain

_LONGEST_QUOTE = 200
_MOST_ANSWERS = 3  # to what one revision did to the table


def quote(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def address(source: Source) -> Message:
    """Names the author and links the revision."""
    author = source.author
    name = author.name if author and author.id else ""
    return Message("referee.address", name=name, hidden=not author, revision=source.revision)


def refuse(sitting: Sitting, move: Move, reason: Message, *more: Message) -> None:
    duty = sitting.match.duty_of(move.seat or "")
    reply = Message(
        "referee.refused",
        to=address(move.source),
        # What was meant to be secret is not spread any further.
        typed="" if move.kind == "sealed" or (duty and duty.secret) else quote(move.text),
        reason=reason,
        in_table=isinstance(move.holder, Cell),
        secret=bool(duty and duty.secret) and move.kind != "sealed",
        replaced=bool(move.replaces),
    )
    sitting.say(move.key, "refusal", reply, *more)
    clocks.refused(sitting, move.seat or "", move.source)
    moves.settle(sitting, move)


def ask(sitting: Sitting, move: Move) -> None:
    values = {"to": address(move.source), "typed": quote(move.text)}
    sitting.say(move.key, "question", Message(f"referee.ask_{move.kind}", **values))


def withdrawn(sitting: Sitting, move: Move) -> None:
    if move.seat and move.kind in ("order", "sealed", "command") and not sitting.match.outcome:
        sitting.say(move.key, "refusal", Message("referee.withdrawn", to=address(move.source)))


def not_a_player(sitting: Sitting, move: Move) -> None:
    if move.kind in ("order", "sealed"):
        author = move.source.author
        reply = Message(
            "referee.not_a_player",
            to=address(move.source),
            why=_why_foreign(sitting, move.source),
            moderator=sitting.house.moderates(author),
        )
        sitting.say(f"r{move.source.revision}-stranger", "refusal", reply)


def talk_left_behind(sitting: Sitting, page_id: int, title: str) -> None:
    """The game's page was renamed without it, and nothing there says so."""
    players = (person for people in sitting.match.accounts.values() for person in people)
    news = Message("referee.talk_left_behind", old=title, talk=sitting.memo.talk.title)
    sitting.tell(f"moved-{page_id}", players, news)


def talk_deleted(sitting: Sitting, page_id: int) -> None:
    """Its history went with it, and so did any move that was not read yet."""
    match, talk = sitting.match, sitting.memo.talk.title
    sitting.alert(f"fault-talk-{page_id}", Message("referee.talk_deleted", talk=talk))
    owing = (person for duty in match.duties for person in match.accounts[duty.seat])
    sitting.tell(f"deleted-{page_id}", owing, Message("referee.post_again", talk=talk))


def to_the_table(sitting: Sitting) -> None:
    """Answers what is in the table but is nobody's move."""
    memo = sitting.memo
    answers: Counter[int] = Counter()

    def may_answer(source: Source) -> bool:
        answers[source.revision] += 1
        return answers[source.revision] <= _MOST_ANSWERS

    gaps: set[str] = set()  # the seats that have an empty cell further up
    for cell in sorted(memo.cells, key=lambda cell: cell.number):
        empty = cells.is_blank(cell.own_text)
        if cell.source and cells.is_foreign(sitting, cell):
            if may_answer(cell.source):
                _foreign(sitting, cell, cell.source)
        elif cell.own_source and cell.seat in gaps and cell.state == "waiting" and not empty:
            # Left alone, such a move would fire some turns later, when nobody expects it.
            cell.state = "answered"
            if may_answer(cell.own_source):
                reply = Message("referee.skipped_row", to=address(cell.own_source))
                sitting.say(moves.cell_key(sitting, cell, cell.own_source), "refusal", reply)
        if empty:
            gaps.add(cell.seat)
    if any(memo.strays.values()):
        for stray in sitting.sheet.read(memo.page.text, sitting.view).strays:
            source = memo.strays.get(key := digest(stray.text))
            memo.strays[key] = None
            if source and may_answer(source):
                reply = Message("referee.stray", to=address(source), advice=stray.advice)
                sitting.say(f"r{source.revision}-{key}", "refusal", reply)
                clocks.refused(sitting, sitting.seat_of(source.author) or "", source)


def _foreign(sitting: Sitting, cell: Cell, source: Source) -> None:
    duty = sitting.match.duty_of(cell.seat)
    reply = Message(
        "referee.foreign",
        to=address(source),
        seat=cell.seat,
        typed="" if duty and duty.secret else quote(plain(cell.text)),
        why=_why_foreign(sitting, source, cell.seat),
    )
    sitting.say(moves.cell_key(sitting, cell, source), "refusal", reply)


def _why_foreign(sitting: Sitting, source: Source, seat: str = "") -> Message:
    author, own_seat = source.author, sitting.seat_of(source.author)
    if not author:
        why = "hidden"
    elif not author.id:
        why = "logged_out"
    elif own_seat:
        why = "revert" if own_seat == seat else "column"
    else:
        why = "stranger"
    return Message(f"referee.foreign_{why}", seat=own_seat)

"""Deals with the first thing that waits."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from pbp.core.durations import seconds
from pbp.core.errors import Exposed, GameCrash, Illegal, OutOfTurn, Refusal
from pbp.core.message import Message
from pbp.core.rules import Channel, Duty, Sighting
from pbp.journal.entries import Entry
from pbp.referee.clocks.timeouts import Timeout, consequence
from pbp.referee.intake.discussion import THAT_WAS_ME
from pbp.referee.model import orders
from pbp.referee.model.match import Match
from pbp.referee.model.remarks import Say, quote
from pbp.referee.model.status import STOP_ORDERS
from pbp.referee.ruling import misplaced, moves, sealed, table
from pbp.referee.ruling.judge import SECRETS_KEPT, Judge
from pbp.referee.ruling.moves import Move
from pbp.referee.ruling.posts import MOST_PARTS
from pbp.referee.ruling.waiting import Cell
from pbp.wikitext.limits import MAX_POST

_EXPOSED_KEPT = 3
_MOST_COMPUTER_MOVES = 1000  # in a row


def rule_next(judge: Judge) -> bool:
    """Whether anything was dealt with: a post, a cell, or a moment that has come."""
    match, situation = judge.match, judge.situation
    halted, timeout = not STOP_ORDERS.isdisjoint(situation.halts), situation.timeout
    if follow_up(judge):
        return True
    if not (halted or match.outcome):
        misplaced.answer(judge)
    queue = moves.queue(judge.waiting, match, timeout and timeout.time)
    for move in queue:
        if move.kind not in ("order", "sealed") or not move.seat or match.outcome:
            _answer(judge, move, queue)
            moves.settle(judge.waiting, move)
            return True
        if halted or (timeout and min(move.since, situation.now) > timeout.time):
            continue
        if not _is_ready(judge, move):
            return False
        if move.kind == "sealed":
            sealed.rule(judge, move)
            return True
        if _rule_open(judge, move):
            return True
    if timeout and timeout.time <= situation.now:
        _time_out(judge, timeout, queue)
        return True
    if 0 < match.kept_until <= situation.now and not situation.catching_up:
        judge.enter(Entry("reveal", match.kept_until, "clock"))
        return True
    return False


def follow_up(judge: Judge) -> bool:
    """Whether the latest entry called for another at once: a draw, or a computer's move."""
    match = judge.match
    if match.outcome or not STOP_ORDERS.isdisjoint(judge.situation.halts):
        return False
    time = match.entries[-1].time if match.entries else match.setup.time
    if match.draw_agreed:
        judge.enter(Entry("draw", time, "clock"))
        return True
    for duty in match.duties:
        if match.roles.get(duty.seat) == "computer" and not duty.optional:
            latest = match.entries[-_MOST_COMPUTER_MOVES:]
            try:
                with orders.game_code():
                    if sum(one.by == "computer" for one in latest) == _MOST_COMPUTER_MOVES:
                        raise RecursionError
                    judge.enter(computers_move(match, duty, computers_text(match, duty), time))
                return True
            except orders.NOT_PLAYED as error:
                # A refusal could quote its secret. The duty's deadline ends the wait.
                judge.report(GameCrash(Message("referee.engine_fault", error=type(error).__name__)))
    return False


def computers_text(match: Match, duty: Duty) -> str:
    """Its order, which is the same however often it is asked for."""
    assert match.game.computer
    random = Random(match.salt(f"computer {len(match.entries) + 1}"))
    return str(match.game.computer(match.rules.view(match.state, duty.seat), duty, random))


def computers_move(match: Match, duty: Duty, text: str, time: int) -> Entry:
    """Raises a Refusal if that order is not legal."""
    order = orders.legal(match, duty.seat, text, Channel.TOLD if duty.secret else Channel.OPEN)
    entry = Entry("order", time, "computer", duty.seat, str(order))
    return orders.told_entry(match, entry) if duty.secret else entry


def _answer(judge: Judge, move: Move, queue: list[Move]) -> None:
    """Deals with everything but a player's own order."""
    match, source = judge.match, move.source

    def ask_again(key: str, heading: str, name: str, **values: object) -> None:
        judge.answer(source, key, heading, name, **values)
        judge.ruling.refused += [(move.seat, source)] if move.seat else []

    if move.kind in ("command", "join"):
        from pbp.referee.ruling import requests

        requests.obey(judge, move)
    elif move.kind == "key":
        sealed.void_key(judge, move)
    elif move.kind == "chat":
        if _sounds_like_a_move(judge, move, queue):
            values = {"order": None, "reason": None, **_reading(judge, move)}
            ask_again(move.key, "question", "ask_chat", typed=quote(move.text), **values)
    elif match.outcome:
        if move.seat and move.kind in ("order", "sealed"):
            over = Message("referee.game_over")
            judge.ruling.remarks.append(Say(move.key, "", [over], under=move.last_line))
    elif move.kind in ("order", "sealed"):
        why, moderator = misplaced.why_foreign(match, source), judge.moderates(source.author)
        judge.answer(source, move.key, "refusal", "not_a_player", why=why, moderator=moderator)
    elif move.kind == "withdrawn":
        judge.answer(source, move.key, "refusal", "withdrawn")
    elif move.kind == "too_long":
        limits = {"letters": MAX_POST, "parts": MOST_PARTS}
        ask_again(f"r{source.revision}-long", "refusal", "too_much", **limits)
    elif move.kind == "expanded":
        ask_again(f"r{source.revision}-expanded", "question", "ask_expanded")
    elif move.seat or judge.moderates(source.author):
        judge.answer(source, move.key, "question", f"ask_{move.kind}", typed=quote(move.text))


def _sounds_like_a_move(judge: Judge, chat: Move, queue: list[Move]) -> bool:
    match, seat = judge.match, chat.seat
    moved = any(other.seat == seat and other.kind in ("order", "sealed") for other in queue)
    if moved or not match.duty_of(seat):
        return False
    owns_up = THAT_WAS_ME.fullmatch(chat.text)
    return bool(owns_up) or orders.sight(match, seat, chat.text) is not Sighting.CHAT


def _reading(judge: Judge, chat: Move) -> dict[str, object]:
    """What would come of the words after "Move:", where an order is long enough to get wrong."""
    match, duty = judge.match, judge.match.duty_of(chat.seat)
    if match.rules.multiline and duty and not duty.secret and not THAT_WAS_ME.fullmatch(chat.text):
        with suppress(GameCrash), orders.game_code():
            try:
                order = orders.legal(match, chat.seat, chat.text, Channel.OPEN, chat.post)
                return {"order": match.rules.spell_order(order)}
            except Refusal as error:
                return {"reason": error.message}
    return {}


def _is_ready(judge: Judge, move: Move) -> bool:
    """Not while it settles, nor until a stranger's text is out of its player's cell."""
    situation, cell = judge.situation, judge.waiting.first_cell(move.seat)
    if cell and table.is_foreign(judge.match, cell):
        return False
    settling = abs(situation.now - move.source.time) < seconds(judge.shared.settings.settle)
    pressed = situation.timeout and situation.timeout.time <= situation.now
    return bool(situation.catching_up or pressed or not settling)


def _rule_open(judge: Judge, move: Move) -> bool:
    """False if it is a move in the table that waits for its turn."""
    match, seat, source = judge.match, move.seat, move.source
    try:
        sealed.refuse_if_timed_out(judge, move)
        _refuse_if_early(judge, move)
        order = orders.legal(match, seat, move.text, Channel.OPEN, move.post)
        _refuse_if_doubtful(judge, move)
        spelt = orders.spelling(match, seat, move.text)
        replaced = [it for it in move.replaces if orders.spelling(match, seat, it.text) != spelt]
        own = match.seat_of(source.author) == seat
        entry = Entry("order", source.time, "player", seat, str(order), source=source)
        judge.enter(entry if own else replace(entry, by="moderator"))
    except orders.NOT_PLAYED as error:
        if isinstance(error, OutOfTurn) and move.in_table:
            return False
        if isinstance(error, Illegal) and moves.topic(match, move):
            move.replaces = []  # it would have changed only a part of what was posted before
        judge.refuse(move, error)
        if isinstance(error, Exposed):
            exposed = judge.waiting.exposed.setdefault(seat, [])
            exposed[:] = [*exposed, orders.spelling(match, seat, move.text)][-_EXPOSED_KEPT:]
            judge.enter(Entry("expose", source.time, "player", seat, source=source))
        return True
    moves.settle(judge.waiting, move, played=True)
    for number, one in enumerate(replaced):
        gone = Message("referee.replaced", seat=seat, typed=quote(one.text))
        judge.ruling.remarks.append(Say(f"{move.key}-for{number}", "", [gone], under=one.last_line))
    _acknowledge(judge, move, order)
    return True


def _acknowledge(judge: Judge, move: Move, order: object) -> None:
    match, reply = judge.match, None
    with suppress(*orders.NOT_PLAYED), orders.game_code():
        reply = match.rules.reply_to(match.state, move.seat, order)
    if not reply and judge.shared.settings.acknowledge and not move.in_table:
        reply = Message("referee.accepted", order=match.spell(match.entries[-1]))
    if reply:
        judge.ruling.remarks.append(Say(f"{move.key}-ok", "", [reply], under=move.last_line))


def _refuse_if_doubtful(judge: Judge, move: Move) -> None:
    """The sheet may know that a legal move in a cell was only shifted or copied there."""
    if isinstance(cell := move.holder, Cell):
        for slot in judge.layout.read(judge.situation.page).slots:
            if slot.doubt and (slot.seat, slot.number) == (cell.seat, cell.number):
                raise Refusal(slot.doubt)


def _refuse_if_early(judge: Judge, move: Move) -> None:
    """It may have been posted while orders had to be secret, and found after they no longer do."""
    match = judge.match
    if unseen := len(judge.unseen_at(move.source)):
        then, now = (
            orders.refusal(one, move.seat, move.text, Channel.OPEN, move.post)
            for one in (match.at(len(match.entries) - unseen), match)
        )
        if isinstance(then, Exposed) and not isinstance(now, Exposed):
            raise Illegal(Message("referee.too_early"))


def default_entry(duty: Duty, time: int) -> Entry:
    """The duty's deadline has passed."""
    channel = Channel.SEALED if duty.secret else Channel.OPEN
    entry = Entry("default", time, "clock", duty.seat, channel=channel)
    return replace(entry, optional=duty.optional, duty=duty.name)


def _time_out(judge: Judge, timeout: Timeout, queue: list[Move]) -> None:
    match, timing = judge.match, judge.match.timing
    kept = judge.situation.now - timeout.time + SECRETS_KEPT
    out = {duty.seat for duty in timeout.duties if consequence(duty, timing) == "forfeit"}
    if out and out | match.gone >= set(match.seats):
        judge.enter(Entry("end", timeout.time, "clock", seconds=kept))
        return
    for late in timeout.duties:
        # An earlier seat's timeout may have ended this one's turn, or asked it anew.
        duty = match.duty_of(late.seat, late.name)
        if not (duty and duty.turn == late.turn and duty.optional >= late.optional):
            continue
        if consequence(duty, timing) == "forfeit":
            judge.enter(Entry("forfeit", timeout.time, "clock", duty.seat, seconds=kept))
        else:
            judge.enter(default_entry(duty, timeout.time))
    # A default order may take the very cell in which a late move stands.
    for move in queue if not match.outcome else ():
        if move.in_table and move.holder not in judge.waiting.cells and move.since > timeout.time:
            values = {"typed": quote(move.text), "reason": Message("referee.timed_out")}
            judge.answer(move.source, move.key, "refusal", "overwritten", **values)

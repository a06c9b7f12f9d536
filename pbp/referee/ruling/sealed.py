"""Sealed posts from players, and letters to them."""

import json
from typing import TYPE_CHECKING

from pbp.core.errors import Refusal
from pbp.core.message import Message, Raw
from pbp.core.rules import Channel
from pbp.fairness.commitments import commit, derive_salt, seat_context
from pbp.fairness.envelope import Envelope, find_envelopes
from pbp.journal.entries import Entry
from pbp.referee.match import Match
from pbp.referee.memo import Notice
from pbp.referee.publishing.records import Letter
from pbp.referee.ruling import ledger, moves, replies, too_late
from pbp.referee.ruling.moves import Move
from pbp.referee.sitting import Sitting, digest
from pbp.referee.timing import clocks

if TYPE_CHECKING:
    from pbp.fairness.sealing import Contents


def rule(sitting: Sitting, move: Move) -> None:
    match = sitting.match
    used = {match.commitment(entry) for entry in match.entries if entry.salt}
    try:
        found = {one.commitment: one for one in find_envelopes(move.text) if not one.to_player}
        fresh = [envelope for commitment, envelope in found.items() if commitment not in used]
        if len(fresh) > 1:
            raise Refusal(Message("referee.two_envelopes"))
        if fresh:
            _open(sitting, move, fresh[0])
        elif found:
            raise Refusal(Message("referee.envelope_again"))
        else:
            moves.settle(sitting, move)
    except Refusal as refusal:
        replies.refuse(sitting, move, refusal.message)


def _open(sitting: Sitting, move: Move, envelope: Envelope) -> None:
    from pbp.fairness.sealing import unseal

    match, seat, source = sitting.match, move.seat or "", move.source
    contents = unseal(sitting.house.private_key, seat_context(match.page_id, seat), envelope)
    numbers, refusal = [], None
    # The order comes first: if the game's code fails on it, nothing is journalled yet.
    try:
        if contents.text:
            numbers.append(_play(sitting, move, contents))
    except Refusal as error:
        refusal = error
    if contents.note not in ("", match.keys.get(seat)) and not match.outcome:
        entry = Entry("key", source.time, "player", seat, contents.note, source=source)
        numbers.append(ledger.record(sitting, entry))
    if refusal:
        _refuse_in_secret(sitting, move, refusal)
    else:
        moves.settle(sitting, move)
    if not (numbers or refusal):
        # Whoever sends the same key again has probably lost the letter.
        sitting.memo.letters.pop(seat, None)
        sitting.say(move.key, "secret", Message("referee.same_key", to=replies.address(source)))
    ledger.announce(sitting, numbers)


def _play(sitting: Sitting, move: Move, contents: "Contents") -> int:
    match, seat, source = sitting.match, move.seat or "", move.source
    too_late.refuse_if_timed_out(sitting, move)
    order = match.rules.parse(match.state, seat, contents.text)
    match.rules.check(match.state, seat, order, Channel.SEALED)
    secret = Channel.SEALED, contents.text, contents.salt
    entry = Entry("order", source.time, "player", seat, str(order), *secret, source)
    number = ledger.record(sitting, entry)
    clocks.acted(sitting, seat)
    return number


def _refuse_in_secret(sitting: Sitting, move: Move, refusal: Refusal) -> None:
    match = sitting.match
    if not match.rules.discreet:
        sent = _send(sitting, move.seat or "", move.key, "", refusal.message)
        replies.refuse(sitting, move, Message("referee.secret_reason"), sent)
    elif any(duty.secret for duty in match.duties):
        replies.refuse(sitting, move, refusal.message)
    else:
        # The rules now take any text for an open order, and may quote it.
        replies.refuse(sitting, move, Message("referee.nothing_to_seal"))


def facts_of(letter: Message) -> str:
    """What a letter's commitment is of: it is the same in any language."""
    return json.dumps(
        dict(letter.values), ensure_ascii=False, sort_keys=True, separators=(",", ":")
    )


def letter_commitment(match: Match, seat: str, letter: Message) -> str:
    salt = _salt(match, seat, f"letter-{len(match.entries)}")
    return commit(salt, seat_context(match.page_id, seat), facts_of(letter))


def reason_commitment(match: Match, seat: str, label: str) -> str:
    """The reason for a refusal is sent as a letter with no facts."""
    return commit(_salt(match, seat, label), seat_context(match.page_id, seat), "")


def _salt(match: Match, seat: str, label: str) -> str:
    return derive_salt(match.setup.seed, f"{label} {seat}")


def write_letters(sitting: Sitting) -> None:
    """To each seat whose secrets, key or player have changed."""
    match, memo = sitting.match, sitting.memo
    label = f"letter-{len(match.entries)}"
    lines, records = [], []
    for seat in match.seats:
        letter = None if seat in match.gone else match.rules.letter(match.state, seat)
        if letter is None:
            continue
        facts = facts_of(letter)
        stamp = digest(f"{facts} {match.keys.get(seat)} {match.accounts[seat]}")
        if memo.letters.get(seat) != stamp:
            memo.letters[seat] = stamp
            lines.append(_send(sitting, seat, label, facts, letter))
            commitment = letter_commitment(match, seat, letter)
            records.append(Letter(match.page_id, len(match.entries), seat, commitment))
    if lines:
        # A letter can be asked for again while the journal stands still.
        again = sum(key.startswith(sitting.own_key(f"{label}.")) for key in memo.said)
        sitting.say(f"{label}.{again}", "letters", *lines, records=records)


def _send(sitting: Sitting, seat: str, label: str, facts: str, letter: Message) -> Message:
    """Returns what the talk page says of it."""
    from pbp.fairness.sealing import Contents, seal

    match = sitting.match
    context = seat_context(match.page_id, seat)
    salt = _salt(match, seat, label)
    text = sitting.words.say(letter, "text")
    if key := match.keys.get(seat):
        contents = Contents(facts, salt, text)
        envelope = seal(key, context, contents, match.rules.letter_size, to_player=True)
        return Message("referee.letter_sealed", seat=seat, envelope=Raw(str(envelope)))
    if not sitting.house.can_mail:
        return Message("referee.letter_needs_key", seat=seat)
    commitment = commit(salt, context, facts)
    body = Message("referee.letter_body", text=text, facts=facts, salt=salt, commitment=commitment)
    for person in match.accounts[seat]:
        if sitting.is_new(name := f"mail-{label}-{person.id}"):
            mail = sitting.words.say(body, "text")
            sitting.memo.outbox.append(
                Notice(name, "mail", sitting.memo.page.title, mail, person.id)
            )
    return Message("referee.letter_mailed", seat=seat, commitment=Raw(commitment))

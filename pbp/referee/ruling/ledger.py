"""Puts an entry into a game, together with the edit and the notice that it calls for."""

from collections.abc import Sequence

from msgspec.structs import replace

from pbp.core.message import Message, Raw
from pbp.core.rules import Channel
from pbp.fairness.commitments import seat_context
from pbp.journal.entries import Entry
from pbp.referee.match import Match
from pbp.referee.publishing.records import Announcement
from pbp.referee.reading import cells
from pbp.referee.sitting import Sitting
from pbp.referee.timing import clocks
from pbp.referee.timing.durations import spell


def enter(sitting: Sitting, entry: Entry) -> None:
    announce(sitting, [record(sitting, entry)])


def record(sitting: Sitting, entry: Entry) -> int:
    """Returns its number. It is still to be announced."""
    match = sitting.match
    sitting.add(entry)
    cells.rebase(sitting)
    if entry.kind == "replace":
        _drop_former_players_moves(sitting, entry.seat)
    clocks.follow(sitting, entry)
    is_move = entry.kind == "order" and entry.channel is Channel.OPEN
    summary = sitting.sheet.summary(sitting.view) if is_move else describe(match, entry)
    sitting.memo.summaries.append(sitting.words.say(summary, "summary"))
    return len(match.entries)


def _drop_former_players_moves(sitting: Sitting, seat: str) -> None:
    for cell in sitting.memo.cells:
        author = cell.own_source.author if cell.own_source else None
        if cell.seat == seat and sitting.seat_of(author) != seat:
            cell.state = "spent"


def announce(sitting: Sitting, numbers: Sequence[int], *more: Message) -> None:
    """A player's open move speaks for itself; everything else is said on the talk page."""
    match = sitting.match
    told = [number for number in numbers if not _speaks_for_itself(match.entries[number - 1])]
    if not told:
        return
    entries = [match.entries[number - 1] for number in told]
    lines = [_announcement(match, entry) for entry in entries]
    heading = "secret" if all(entry.salt or entry.kind == "key" for entry in entries) else "act"
    records = [_public_record(sitting, number) for number in told]
    sitting.say(f"e{told[-1]}", heading, *lines, *more, records=records)


def _speaks_for_itself(entry: Entry) -> bool:
    is_move = entry.kind == "order" and entry.channel is Channel.OPEN and entry.by == "player"
    return is_move or entry.kind in ("past", "expose")


def describe(match: Match, entry: Entry) -> Message:
    """One public line about an entry."""
    secret = entry.kind == "order" and entry.channel is not Channel.OPEN
    return Message(
        f"referee.entry_{'secret' if secret else entry.kind}",
        seat=entry.seat,
        text="" if secret else match.spell(entry),
        by=entry.by,
        optional=entry.optional,
        length=spell(entry.seconds),
        accounts=[person.name for person in entry.accounts],
        undone=describe(match, match.entries[entry.target - 1]) if entry.target else None,
    )


def author_name(match: Match, entry: Entry) -> str:
    """Empty if unknown. An agreed undo stands on the last consent, which is no moderator's post."""
    source = entry.source
    agreed = entry.kind == "undo" and any(
        (one.kind, one.source) == ("consent", source) for one in match.entries
    )
    return source.author.name if source and source.author and not agreed else ""


def _announcement(match: Match, entry: Entry) -> Message:
    source = entry.source
    return Message(
        "referee.announcement",
        what=describe(match, entry),
        kind=entry.kind,
        by=entry.by,
        author=author_name(match, entry),
        revision=source.revision if source else 0,
        commitment=Raw(match.commitment(entry)) if entry.salt else "",
        over=bool(match.outcome),
    )


def without_secrets(entry: Entry) -> Entry:
    return replace(entry, text="", typed="", salt="") if entry.salt else without_key(entry)


def without_key(entry: Entry) -> Entry:
    """Whoever has a player's public key can seal a false letter to them, in any game."""
    return replace(entry, text="") if entry.kind == "key" else entry


def _public_record(sitting: Sitting, number: int) -> Announcement:
    match = sitting.match
    entry = match.entries[number - 1]
    record = Announcement(match.page_id, number, without_secrets(entry))
    if entry.salt:
        record.commitment = match.commitment(entry)
    if entry.salt and not entry.source:
        from pbp.fairness.sealing import Contents, seal

        context, contents = (
            seat_context(match.page_id, entry.seat),
            Contents(entry.typed, entry.salt),
        )
        record.sealed = str(
            seal(sitting.house.public_key, context, contents, match.rules.sealed_size)
        )
    return record

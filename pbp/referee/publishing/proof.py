"""The notices that open and close a game, which `pbp verify` holds the referee to."""

import json

from msgspec.structs import replace

from pbp.core.message import Message, Raw
from pbp.fairness.commitments import commit
from pbp.journal.entries import Setup
from pbp.referee.publishing.records import Closing, Opening
from pbp.referee.ruling.ledger import without_key
from pbp.referee.sitting import Sitting, digest
from pbp.referee.timing.durations import DAY, spell

_LONGEST_SETTING = 80
_MOST_SECRETS_LISTED = 12
# A game that the clock ended may have ended with nobody present, so it is still read for an undo.
_WATCH = 7 * DAY


def seed_commitment(page_id: int, seed: str) -> str:
    return commit(seed, str(page_id), "seed")


def public_setup(page_id: int, setup: Setup) -> Setup:
    return replace(setup, seed=seed_commitment(page_id, setup.seed))


def open_game(sitting: Sitting) -> None:
    match = sitting.match
    setup = public_setup(match.page_id, match.setup)
    timing = setup.timing
    notice = Message(
        "referee.opening",
        game=setup.game,
        version=setup.version,
        adopted=bool(setup.adopted_at),
        seats=[(seat.name, [person.name for person in seat.accounts]) for seat in setup.seats],
        settings=brief_settings(setup),
        timing=timing,
        per_move=spell(timing.per_move),
        grace=spell(timing.grace),
        seed=Raw(setup.seed),
        key=Raw(sitting.house.public_key),
    )
    record = Opening(match.page_id, setup, sitting.house.public_key)
    sitting.say("opening", "opening", notice, records=[record])


def note_templates(sitting: Sitting) -> None:
    """A page that is checked by its bytes can be checked only under the same templates."""
    if sitting.sheet.literal:
        used = sitting.words.digest(sitting.match.setup.game)
        if used not in sitting.memo.templates:
            sitting.memo.templates.append(used)


def close_game(sitting: Sitting) -> None:
    match, memo = sitting.match, sitting.memo
    secrets = [
        (entry.seat, entry.typed, Raw(entry.salt))
        for number, entry in enumerate(match.entries, 1)
        if entry.salt and match.stands(number)
    ]
    notice = Message(
        "referee.closing",
        outcome=match.outcome,
        ending=match.ending(),
        secrets=secrets[:_MOST_SECRETS_LISTED],
        more=max(0, len(secrets) - _MOST_SECRETS_LISTED),
        seed=Raw(match.setup.seed),
        page=memo.page.title,
        watch=spell(_WATCH) if watched_until(sitting) else None,
    )
    entries = list(map(without_key, match.entries))
    record = Closing(match.page_id, match.setup.seed, entries, memo.talk_ids, memo.templates)
    sitting.say(_closing_key(sitting), "closing", notice, records=[record])


def watched_until(sitting: Sitting) -> int | None:
    match = sitting.match
    if not (match.outcome and match.last_play()):
        return None
    last = match.entries[match.last_play() - 1]
    until = last.time + _WATCH
    return until if last.by == "clock" and sitting.now < until else None


def is_closed(sitting: Sitting) -> bool:
    """Whether the players have been told that the referee has left."""
    told = sitting.own_key(_closing_key(sitting)) in sitting.memo.said
    match = sitting.match
    return bool(told and match.outcome) and not (match.undo_asked or watched_until(sitting))


def _closing_key(sitting: Sitting) -> str:
    return f"closing-{sitting.match.last_play()}"


def brief_settings(setup: Setup) -> list[str]:
    return [f"{name} = {_brief(value)}" for name, value in setup.settings.items()]


def _brief(value: object) -> str:
    """A scenario is too long to read here; the record holds all of it."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SETTING else f"#{digest(text)}"

"""The line that is kept of each game, so that an idle run and `pbp status` replay nothing."""

import msgspec

from pbp.journal.store import Listing
from pbp.referee.sitting import Sitting
from pbp.referee.status import State, Status


def listing_of(sitting: Sitting, wake: int | None) -> Listing:
    match, memo = sitting.match, sitting.memo
    outcome = match.outcome
    waiting = tuple(duty.seat for duty in match.duties if not duty.optional)
    status = Status(
        match.setup.game,
        _state(sitting),
        match.seats,
        tuple(person.id for people in match.accounts.values() for person in people),
        waiting,
        outcome.winners if outcome else (),
        match.entries[-1].time if match.entries else match.setup.time,
    )
    deadlines = (clock.deadline for clock in memo.clocks.values() if memo.stopped is None)
    return Listing(
        match.page_id,
        memo.page.title,
        memo.talk.title,
        memo.page.newest,
        memo.talk.newest,
        wake,
        not outcome or wake is not None or bool(match.undo_asked),
        min(filter(None, deadlines), default=None),
        msgspec.json.encode(status).decode(),
    )


def _state(sitting: Sitting) -> State:
    if sitting.match.outcome:
        return "finished"
    if sitting.memo.deleted:
        return "deleted"
    return "paused" if sitting.match.paused else "playing"

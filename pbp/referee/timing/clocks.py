"""Each seat's clock: when it starts, when it stands still, and when it next needs looking at."""

from pbp.core.rules import Duty
from pbp.journal.entries import Entry, Source
from pbp.referee.memo import Clock
from pbp.referee.sitting import Sitting
from pbp.referee.timing.deadlines import deadline
from pbp.referee.timing.durations import HOUR, MINUTE

NUDGE_AFTER = HOUR
# A credit smaller than this is not worth an edit of its own.
_WORTH_SHOWING = 30 * MINUTE
# A refusal that took so long was not merely waiting for the next run.
_LATE = HOUR


def wind(sitting: Sitting) -> None:
    """Gives each duty whose turn is not yet published a clock that starts now."""
    clocks, now = sitting.memo.clocks, sitting.now
    for duty in sitting.match.duties:
        if duty.seat not in clocks or not clocks[duty.seat].published:
            due = deadline(sitting.match.setup.timing, now)
            clocks[duty.seat] = clock = Clock(duty.turn, now, due, due, nudge=now + NUDGE_AFTER)
            clock.opened, clock.optional = len(sitting.match.entries), duty.optional
            _plan_reminder(clock, now)


def start(sitting: Sitting) -> None:
    """The page now shows the turn."""
    for clock in sitting.memo.clocks.values():
        clock.published = True


def _plan_reminder(clock: Clock, now: int) -> None:
    """With a quarter of the time left, unless that is hard upon the nudge."""
    when = clock.deadline - (clock.deadline - now) // 4 if clock.deadline else 0
    clock.reminder = when if when >= now + 2 * NUDGE_AFTER else None


def follow(sitting: Sitting, entry: Entry) -> None:
    memo = sitting.memo
    duties = {duty.seat: duty for duty in sitting.match.duties}
    memo.clocks = {
        seat: clock
        for seat, clock in memo.clocks.items()
        if _goes_on(clock, duties.get(seat)) and (entry.kind, entry.seat) != ("replace", seat)
    }
    for seat, clock in memo.clocks.items():
        clock.optional = duties[seat].optional
    if entry.kind == "pause" and memo.stopped is None:
        memo.stopped = entry.time
    if entry.kind == "extend":
        for seat, clock in memo.clocks.items():
            if clock.deadline and entry.seat in ("", seat):
                since = max(clock.deadline, memo.stopped or sitting.now)
                clock.deadline = clock.shown = since + entry.seconds
                clock.warned, clock.excused, clock.called = None, None, False
                _plan_reminder(clock, sitting.now)


def _goes_on(clock: Clock, duty: Duty | None) -> bool:
    """Whoever had done their part and is asked again starts afresh."""
    return duty is not None and duty.turn == clock.turn and duty.optional >= clock.optional


def acted(sitting: Sitting, seat: str) -> None:
    """The seat has posted, and if it still owes an order it knows."""
    if clock := sitting.memo.clocks.get(seat):
        clock.nudge = None


def refused(sitting: Sitting, seat: str, source: Source) -> None:
    """A bad move stops no clock, but the wait for its refusal is not the player's time."""
    if not (clock := sitting.memo.clocks.get(seat)):
        return
    now, since = sitting.now, max(source.time, clock.start, clock.credited)
    no_grace = clock.optional or not sitting.match.setup.timing.grace
    pressed = clock.warned is not None or (no_grace and 0 < (clock.deadline or 0) < now + _LATE)
    if now - since >= _LATE:
        _give_back(clock, since, min(now, sitting.memo.stopped or now))
    elif pressed and clock.excused is None:
        # Only once, or bad moves would buy time.
        clock.excused = now - since
    clock.nudge, clock.refusal = now + NUDGE_AFTER, source.revision


def keep_time(sitting: Sitting) -> None:
    memo = sitting.memo
    if sitting.halted or sitting.silenced:
        memo.stopped = memo.stopped or sitting.now
    elif memo.stopped is not None:
        since, memo.stopped = memo.stopped, None
        credit(sitting, since, sitting.now)


def credit(sitting: Sitting, since: int, until: int) -> None:
    """Gives back time during which a player could not play."""
    memo = sitting.memo
    until = min(until, memo.stopped or until)
    for clock in memo.clocks.values():
        _give_back(clock, since, until)


def _give_back(clock: Clock, since: int, until: int) -> None:
    lost = until - max(since, clock.start)
    if lost <= 0 or not clock.published:
        return
    clock.credited = max(clock.credited, until)
    for name in ("deadline", "nudge", "reminder", "warned"):
        if (moment := getattr(clock, name)) is not None:
            setattr(clock, name, moment + lost)
    if clock.deadline and clock.shown and clock.deadline - clock.shown >= _WORTH_SHOWING:
        clock.shown = clock.deadline

"""What the clocks call for: reminders, warnings and timeouts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from pbp.core.message import Message
from pbp.core.rules import Duty
from pbp.journal.entries import Person, Timing
from pbp.referee.clocks.clocks import Clock, Clocks, key_of
from pbp.referee.model.records import digest
from pbp.referee.model.remarks import Alert, Remark, Tell, Urgency


class Timeout(NamedTuple):
    """Orders that are posted after this time come too late for these duties."""

    time: int
    duties: Sequence[Duty]


def consequence(duty: Duty, timing: Timing) -> str:
    """What follows when the duty's time is up: "default", "forfeit" or "moderator"."""
    return "default" if duty.optional or duty.default else timing.on_timeout


def next_timeout(clocks: Clocks, duties: Sequence[Duty], timing: Timing) -> Timeout | None:
    """The earliest, even if it lies ahead."""
    ends = [
        (end, duty)
        for duty, clock in _running(clocks, duties)
        if consequence(duty, timing) != "moderator" and (end := _end_of_grace(duty, clock, timing))
    ]
    first = min((end for end, _ in ends), default=None)
    return Timeout(first, [duty for end, duty in ends if end == first]) if first else None


def alarms(clocks: Clocks, duties: Sequence[Duty], timing: Timing) -> Iterator[int | None]:
    """The moments at which a clock calls for something."""
    for duty, clock in _running(clocks, duties):
        if not clock.called:
            yield _end_of_grace(duty, clock, timing)
        if not duty.optional:
            yield from (clock.nudge, clock.reminder, None if clock.warned else clock.deadline)


def reminders(
    clocks: Clocks,
    duties: Sequence[Duty],
    timing: Timing,
    now: int,
    accounts: Mapping[str, Sequence[Person]],
    posted: Collection[str | None],
    talk: str,
) -> Iterator[Remark]:
    """For those who owe an order, unless they have `posted` one that is still to be ruled."""
    for duty, clock in _running(clocks, duties):
        name = f"{key_of(duty.seat, duty.name)} {duty.turn} {clock.restarts} {clock.opened or ''}"
        turn, people = digest(name.rstrip()), accounts[duty.seat]
        about = {"seat": duty.seat, "what": duty.what, "talk": talk}
        about |= {"deadline": clock.deadline, "zone": timing.zone}
        if duty.calls_moderator:
            yield Alert(f"wanted-{turn}", Message("referee.wanted", **about))
        if duty.optional or duty.seat in posted:
            continue
        then = consequence(duty, timing)
        if clock.deadline and clock.deadline <= now and clock.warned is None:
            clock.warned, clock.nudge, clock.reminder = now, None, None
            until = max(now, _end_of_grace(duty, clock, timing) or now)
            warning = Message("referee.overdue", until=until, then=then, **about)
            yield Tell(f"overdue-{turn}", people, warning, "warning")
        elif clock.reminder and clock.reminder <= now:
            clock.reminder = None
            clock.nudge = clock.nudge if clock.nudge and clock.nudge > now else None
            yield Tell(f"reminder-{turn}", people, Message("referee.reminder", **about), "reminder")
        elif clock.nudge and clock.nudge <= now:
            clock.nudge = None
            nudge = Message("referee.nudge", refused=bool(clock.refusal), **about)
            kind: Urgency = "reminder" if clock.refusal else "turn"
            yield Tell(f"nudge-{turn}-{clock.refusal}", people, nudge, kind)
        end = _end_of_grace(duty, clock, timing)
        if then == "moderator" and end and end <= now and not clock.called:
            clock.called = True
            yield Alert(f"call-{turn}", Message("referee.call", **about))


def _running(clocks: Clocks, duties: Sequence[Duty]) -> Iterator[tuple[Duty, Clock]]:
    for duty in duties if clocks.stopped is None else ():
        if (clock := clocks.of(duty)) and clock.published:
            yield duty, clock


def _end_of_grace(duty: Duty, clock: Clock, timing: Timing) -> int | None:
    if duty.optional or not timing.grace:
        return clock.deadline and clock.deadline + (clock.excused or 0)
    # Counted from the warning, so a referee that slept through the deadline costs nobody anything.
    return None if clock.warned is None else clock.warned + timing.grace + (clock.excused or 0)

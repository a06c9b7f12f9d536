"""Reminders, and what follows a missed deadline."""

from collections.abc import Iterator

from pbp.core.message import Message
from pbp.core.rules import Channel, Duty
from pbp.journal.entries import Entry
from pbp.referee.memo import Clock
from pbp.referee.ruling import ledger
from pbp.referee.sitting import Sitting, digest


def _running(sitting: Sitting) -> Iterator[tuple[Duty, Clock]]:
    if sitting.halted or sitting.catching_up or sitting.memo.stopped is not None:
        return
    for duty in sitting.match.duties:
        if (clock := sitting.memo.clocks.get(duty.seat)) and clock.published:
            yield duty, clock


def _end_of_grace(sitting: Sitting, duty: Duty, clock: Clock) -> int | None:
    grace = sitting.match.setup.timing.grace
    if duty.optional or not grace:
        return clock.deadline and clock.deadline + (clock.excused or 0)
    # Counted from the warning, so a referee that slept through the deadline costs nobody anything.
    return None if clock.warned is None else clock.warned + grace + (clock.excused or 0)


def _expiry(sitting: Sitting, duty: Duty, clock: Clock) -> int | None:
    waits = sitting.match.setup.timing.on_timeout == "moderator" and not duty.optional
    return None if waits else _end_of_grace(sitting, duty, clock)


def next_expiry(sitting: Sitting) -> int | None:
    """Orders that are posted after this moment come after the timeout."""
    return min(filter(None, (_expiry(sitting, *pair) for pair in _running(sitting))), default=None)


def time_out(sitting: Sitting, expiry: int) -> None:
    match = sitting.match
    late = [duty for duty, clock in _running(sitting) if _expiry(sitting, duty, clock) == expiry]
    forfeits = match.setup.timing.on_timeout == "forfeit"
    if forfeits and {duty.seat for duty in late if not duty.optional} | match.gone == set(
        match.seats
    ):
        ledger.enter(sitting, Entry("end", expiry, "clock"))
        return
    numbers = []
    for duty in late:
        # An earlier seat's timeout may have ended this one's turn, or asked it anew.
        if (still := match.duty_of(duty.seat)) and duty.seat in sitting.memo.clocks:
            if forfeits and not still.optional:
                entry = Entry("forfeit", expiry, "clock", duty.seat)
            else:
                channel = Channel.SEALED if still.secret else Channel.OPEN
                entry = Entry(
                    "default", expiry, "clock", duty.seat, channel=channel, optional=still.optional
                )
            numbers.append(ledger.record(sitting, entry))
            sitting.memo.clocks.pop(duty.seat, None)
    ledger.announce(sitting, numbers)


def remind(sitting: Sitting, posted: set[str]) -> None:
    """Tells those who owe an order and have posted nothing that is still to be ruled."""
    for duty, clock in _running(sitting):
        if duty.calls_moderator:
            wanted = Message("referee.wanted", seat=duty.seat, what=duty.what)
            sitting.alert(f"wanted-{_occasion(sitting, duty, clock)}", wanted)
        if not duty.optional and duty.seat not in posted:
            _remind(sitting, duty, clock)


def _occasion(sitting: Sitting, duty: Duty, clock: Clock) -> str:
    restarts = sum(entry.kind in ("undo", "extend", "replace") for entry in sitting.match.entries)
    return digest(f"{duty.seat} {duty.turn} {restarts} {clock.opened or ''}".rstrip())


def _remind(sitting: Sitting, duty: Duty, clock: Clock) -> None:
    match, now = sitting.match, sitting.now
    timing = match.setup.timing
    turn = _occasion(sitting, duty, clock)

    def message(name: str, **values: object) -> Message:
        values.update(seat=duty.seat, what=duty.what, deadline=clock.deadline, zone=timing.zone)
        return Message(f"referee.{name}", talk=sitting.memo.talk.title, **values)

    people = match.accounts[duty.seat]
    if clock.deadline and clock.deadline <= now and clock.warned is None:
        clock.warned, clock.nudge, clock.reminder = now, None, None
        until = max(now, _end_of_grace(sitting, duty, clock) or now)
        warning = message("overdue", until=until, then=timing.on_timeout)
        sitting.tell(f"overdue-{turn}", people, warning)
    elif clock.reminder and clock.reminder <= now:
        clock.reminder = None
        clock.nudge = clock.nudge if clock.nudge and clock.nudge > now else None
        sitting.tell(f"reminder-{turn}", people, message("reminder"))
    elif clock.nudge and clock.nudge <= now:
        clock.nudge = None
        nudge = message("nudge", refused=bool(clock.refusal))
        sitting.tell(f"nudge-{turn}-{clock.refusal}", people, nudge)
    end = _end_of_grace(sitting, duty, clock)
    if timing.on_timeout == "moderator" and end and end <= now and not clock.called:
        clock.called = True
        sitting.alert(f"call-{turn}", message("call"))


def alarms(sitting: Sitting) -> Iterator[int | None]:
    """The moments at which a clock calls for something."""
    for duty, clock in _running(sitting):
        if not clock.called:
            yield _end_of_grace(sitting, duty, clock)
        if not duty.optional:
            yield from (clock.nudge, clock.reminder, None if clock.warned else clock.deadline)

"""The clocks' record: when each duty's clock starts, and what stops it or gives time back."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from pbp.core.durations import HOUR, MINUTE
from pbp.core.rules import Duty
from pbp.journal.entries import Source, Timing
from pbp.referee.model.deadlines import deadline, moved
from pbp.referee.model.match import Match
from pbp.referee.model.status import Halt

NUDGE_AFTER = HOUR  # from a refusal to the reminder that the game still waits
# The wiki's servers may disagree about the time by this much.
SLACK = 5 * MINUTE
# A credit smaller than this is not worth an edit of its own.
_WORTH_SHOWING = 30 * MINUTE
# A refusal that took so long was not merely waiting for the next run.
_LATE = HOUR


class Clock(Struct):
    turn: str
    start: int
    deadline: int | None
    shown: int | None  # the deadline on the page, which small credits do not move
    published: bool = False
    nudge: int | None = None  # when to tell the player that the game waits
    refusal: int = 0  # the revision of the refused move that the nudge is about
    reminder: int | None = None
    warned: int | None = None  # when the player was told that it is overdue; grace runs from here
    excused: int | None = None  # how late the first refusal came
    called: bool = False  # the moderators have been told that the grace has run out
    opened: int = 0  # after so many entries; one turn can have several clocks
    optional: bool = False  # its seat is not waited for
    credited: int = 0  # what was lost before this time has been given back
    restarts: int = 0  # how often its reminders have begun anew

    def goes_on(self, duty: Duty | None) -> bool:
        """Whoever had done their part and is asked again starts afresh."""
        return duty is not None and duty.turn == self.turn and duty.optional >= self.optional

    def remind_anew(self, now: int) -> None:
        """With a quarter of the time left, unless that is hard upon the nudge."""
        when = self.deadline - (self.deadline - now) // 4 if self.deadline else 0
        self.reminder = when if when >= now + 2 * NUDGE_AFTER else None
        self.warned, self.excused, self.called = None, None, False

    def give_back(self, since: int, until: int) -> None:
        """Makes up for a time during which its player could not play."""
        lost = until - max(since, self.start)
        if lost <= 0 or not self.published:
            return
        self.credited = max(self.credited, until)
        for name in ("deadline", "nudge", "reminder", "warned"):
            if (moment := getattr(self, name)) is not None:
                setattr(self, name, moment + lost)
        if self.deadline and self.shown and self.deadline - self.shown >= _WORTH_SHOWING:
            self.shown = self.deadline


def key_of(seat: str, duty_name: str) -> str:
    """No seat has # in its name."""
    return f"{seat}#{duty_name}" if duty_name else seat


class Clocks(Struct):
    clocks: dict[str, Clock] = {}
    halts: list[Halt] = []
    stopped: int | None = None  # since when they stand still
    credited: int = 0  # outages that ended by this time have been made up for
    away: dict[str, int] = {}  # when each seat's declared absence ends

    def of(self, duty: Duty) -> Clock | None:
        return self.clocks.get(key_of(duty.seat, duty.name))

    def of_seat(self, seat: str) -> list[Clock]:
        """Those of one seat; with no seat, all."""
        return [one for key, one in self.clocks.items() if seat in ("", key.partition("#")[0])]

    def set_for(self, duties: Iterable[Duty], timing: Timing, now: int, entries: int) -> None:
        """Gives each duty whose turn is not yet published a clock that starts now."""
        for duty in duties:
            if not ((clock := self.of(duty)) and clock.published):
                back = now if duty.optional else max(now, self.away.get(duty.seat, 0))
                due = deadline(timing, back, duty.seconds)
                clock = Clock(duty.turn, now, due, due, nudge=now)
                clock.opened, clock.optional = entries, duty.optional
                clock.remind_anew(now)
                self.clocks[key_of(duty.seat, duty.name)] = clock

    def start(self) -> None:
        """The page now shows the turn."""
        for clock in self.clocks.values():
            clock.published = True

    def follow(self, match: Match, number: int, now: int) -> None:
        """Drops the clocks that the match's entry of that number has ended, and moves the rest."""
        entry = match.entries[number - 1]
        owed = {key_of(duty.seat, duty.name): duty for duty in match.duties}
        if entry.kind == "default":
            self.clocks.pop(key_of(entry.seat, entry.duty), None)
        for key, clock in list(self.clocks.items()):
            duty = owed.get(key)
            if duty and clock.goes_on(duty) and (entry.kind, entry.seat) != ("replace", duty.seat):
                clock.optional = duty.optional
            else:
                del self.clocks[key]
        if entry.kind == "order" and entry.source:
            # The seat has posted, and if it still owes an order it knows.
            for clock in self.of_seat(entry.seat):
                clock.nudge = None
        if entry.kind == "deadline":
            self.clocks.clear()
        if entry.kind == "away":
            back = max(entry.time, self.away.get(entry.seat, 0)) + entry.seconds
            self.away[entry.seat] = back
            for clock in self.of_seat(entry.seat):
                if clock.deadline and not clock.optional:
                    clock.deadline = clock.shown = max(clock.deadline, entry.time) + entry.seconds
                    clock.nudge, clock.restarts = None, clock.restarts + 1
                    clock.remind_anew(back)
        if entry.kind == "pause":
            self.halt({*self.halts, Halt.PAUSED}, entry.time)
        if entry.kind == "extend":
            self._extend(entry.seat, entry.seconds, match.timing, now, number)
        if entry.kind == "undo" and (undone := match.entries[entry.target - 1]).kind == "extend":
            self._extend(undone.seat, -undone.seconds, match.timing, now, entry.target)

    def _extend(self, seat: str, length: int, timing: Timing, now: int, number: int) -> None:
        """Moves the deadlines that there were at that entry. Its undo has a negative length."""
        for clock in self.of_seat(seat):
            if clock.deadline and clock.opened < number:
                since = max(clock.deadline, self.stopped or now) if length > 0 else clock.deadline
                clock.deadline = clock.shown = moved(timing, since, length)
                clock.restarts += 1
                clock.remind_anew(now)

    def refused(self, seat: str, source: Source, timing: Timing, now: int) -> None:
        """A bad move stops no clock, but the wait for its refusal is not the player's time."""
        for clock in self.of_seat(seat):
            since = max(source.time, clock.start, clock.credited)
            no_grace = clock.optional or not timing.grace
            near = no_grace and 0 < (clock.deadline or 0) < now + _LATE
            if now - since >= _LATE:
                clock.give_back(since, min(now, self.stopped or now))
            elif (near or clock.warned is not None) and clock.excused is None:
                # Only once, or bad moves would buy time.
                clock.excused = max(0, now - since)
            clock.nudge, clock.refusal = now + NUDGE_AFTER, source.revision

    def halt(self, reasons: Collection[Halt], time: int) -> None:
        """From this time on, these are the reasons to stand still. With none, the clocks run."""
        self.halts = sorted(reasons)
        if reasons:
            self.stopped = self.stopped or time
        elif self.stopped is not None:
            since, self.stopped = self.stopped, None
            self.give_back(since, time)

    def give_back(self, since: int, until: int) -> None:
        """What lies after they stopped is given back when they start again."""
        for clock in self.clocks.values():
            clock.give_back(since, min(until, self.stopped or until))

    def make_up_for(self, outages: Iterable[tuple[int, int]], now: int) -> None:
        """Gives back each outage once."""
        for since, until in outages:
            if self.credited < until <= now + SLACK:
                self.give_back(since, until)
                self.credited = until

    def forget_future(self, now: int) -> None:
        """Takes back what was done while the wiki's clock was ahead."""
        if self.credited > now + SLACK:
            self.credited = now
        if (self.stopped or 0) > now + SLACK:
            self.stopped = now
        for clock in self.clocks.values():
            if max(clock.start, clock.credited) > now + SLACK:
                clock.published = False
            elif (clock.warned or 0) > now + SLACK:
                clock.restarts += 1
                clock.remind_anew(now)

    def doubt(self) -> None:
        """Every deadline starts afresh."""
        for clock in self.clocks.values():
            clock.published = not clock.deadline

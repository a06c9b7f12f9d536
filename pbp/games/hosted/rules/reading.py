"""Finds the orders in an edit. All else on the page is people's own, and gets no answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from pbp.core.errors import Illegal, Refusal
from pbp.core.message import Message
from pbp.core.names import fold
from pbp.core.prose import Line, Note
from pbp.games.hosted.rules import acts, boxes, requests, seats
from pbp.games.hosted.rules.calendar import label_in, step_of
from pbp.games.hosted.rules.dice import Throw, read_throw
from pbp.games.hosted.rules.edit import Edit, Found, begins_with, keyword, split_label
from pbp.games.hosted.rules.state import Flag, Round

MOST_ROLLS = 100  # in one edit

_ROLL = keyword("roll|бросок")


def read(edit: Edit) -> Found:
    """A turn belongs to the round that was open when its author began to write."""
    state, writing = edit.state, edit.writing
    if writing.page == state.moving != "" and edit.by_host:
        yield acts.Pages(*edit.at, state.moving, "moved"), None
    if writing.first:
        yield from _first(edit) if writing.page == "" else ()
        return
    yield from seats.claim_reserved(edit)
    prose = [line for line in writing.added if _adds_text(line)]
    played, opened, past = edit.played, state.rounds, state.past
    yield from _turns(edit, prose)
    if writing.page is not None:
        yield from seats.read_changes(edit)
    spoken: set[int] = set()
    rolls = _Rolls(edit)
    for line in writing.added:
        try:
            for found in _line(edit, line, rolls, opened):
                spoken.add(line.number)
                yield found
        except Refusal as refusal:
            yield Note(refusal.message, line=line)
    if edit.played != played or state.rounds != opened:
        # A host who opens a round writes its events there too, but not in a list.
        later = (it for it in prose if it.bullets or state.rounds == opened)
        yield from _turns(edit, [it for it in later if not seats.JOIN.match(it.words)])
    if not edit.by_host:
        yield from _flags(edit, [it for it in writing.added if it.number not in spoken], past)


def _line(edit: Edit, line: Line, rolls: "_Rolls", opened: int) -> Found:
    state = edit.state
    if line.level:
        yield from _heading(edit, line)
    elif line.request is not None:
        found = requests.obey(edit, line)
        twice = isinstance(found, tuple) and isinstance(found[0], acts.Next)
        if found and not (twice and state.rounds != opened):
            yield found
        if isinstance(found, tuple) and isinstance(act := found[0], acts.Pages):
            yield from seats.read_list(edit, edit.writing.lines if act.change == "list" else ())
    elif question := requests.mistyped(edit, line):
        yield question
    else:
        if joined := seats.read_join(edit, line):
            yield joined, line
        yield from rolls.read(line)
        if vote := boxes.read_vote(edit, line):
            yield vote, line


# Rounds.


def _first(edit: Edit) -> Found:
    """The seats and the rounds of a page that people have kept so far."""
    state, lines = edit.state, edit.writing.lines
    yield from seats.read_list(edit, lines)
    labels = ((line, label_in(line.words)) for line in lines if line.level)
    labelled = [(line, label) for line, label in labels if label and label.is_usual]
    if not labelled:
        return
    level = min(line.level for line, _ in labelled)
    labelled = [pair for pair in labelled if pair[0].level == level]
    last, label = labelled[-1]
    turns = [one.words for one in lines[last.number + 1 :] if last.words in one.headings]
    seated = (seat for seat in state.roster.seats if state.holder(seat))
    excused = tuple(seat for seat in seated if any(begins_with(it, seat) for it in turns))
    past = tuple(fold(one.text) for _, one in labelled[-acts.PAST_KEPT : -1])
    now, step = (
        Round(label.text, 0, level, _footer(edit, last)),
        step_of([it for _, it in labelled]),
    )
    yield acts.Found(*edit.at, now, past, step, excused), None


def _footer(edit: Edit, heading: Line) -> str:
    below = edit.writing.lines[heading.number + 1 :]
    return next((one.words for one in below if 0 < one.level <= heading.level), "")


def _heading(edit: Edit, line: Line) -> Found:
    state, now, was = edit.state, edit.state.round, line.was
    for box in list(state.boxes.values()) if was else ():
        if was and (box.page, box.section) == (edit.writing.page, was.headings):
            yield acts.Retitle(*edit.at, box.number, line.headings), line
    label = state.label_of(line.words)
    if not (label and edit.by_host and edit.writing.page == state.homes[-1]):
        return
    if state.is_current(label) or fold(label) in state.past:
        return
    below = edit.writing.lines[line.number + 1 :]
    above_it = any(one.level and state.is_current(one.words) for one in below)
    if above_it or any(map(state.label_of, line.headings[:-1])) or _is_topic(edit, line, label):
        return
    # A host who archives the present round may leave the next heading in its place.
    if now and was and state.is_current(was.words) and not edit.writing.removed:
        yield acts.Relabel(*edit.at, label), line
    elif not (now and line.level > now.level and line.headings[:-1]) or label == state.next_label:
        yield acts.Open(*edit.at, label, line.level, _footer(edit, line), by_hand=True), line


def _is_topic(edit: Edit, line: Line, label: str) -> bool:
    """ "301: fees" over a poll, or "1588: the Armada" in 1605, only looks like a round."""
    state, now, titled = edit.state, edit.state.round, label != line.words
    if label == state.next_label or line.was or not (now or titled):
        return False
    inside = (one for one in edit.writing.added if one.headings == line.headings)
    if any(map(requests.opens_poll, inside)):
        return True
    last, new = (label_in(one, state.step.parts) for one in (now.label if now else "", label))
    if not (last and new and titled):
        return False
    return new.year < last.year or (label.isdigit() and last.text[0].isalpha() and not last.part)


def _is_moved(line: Line) -> bool:
    return bool(line.was and not line.level and line.was.headings != line.headings and line.own)


def _adds_text(line: Line) -> bool:
    old = line.was.tokens if line.was and not _is_moved(line) else frozenset()
    return line.request is None and not line.tokens <= old


def _turns(edit: Edit, lines: Sequence[Line]) -> Found:
    state = edit.state
    for line in lines if edit.at_home and edit.played else ():
        seat = edit.seat_for(line)
        if any(map(state.is_current, line.headings[: -1 if line.level else None])):
            if not state.standings[seat].posted:
                yield acts.Turn(*edit.at, seat), None
        elif state.standings[seat].missed and _in_grace(edit, _round_of(edit, line)):
            yield acts.Turn(*edit.at, seat, late=True), None


def _round_of(edit: Edit, line: Line) -> str:
    return next(filter(None, map(edit.state.label_of, line.headings)), "")


def _in_grace(edit: Edit, label: str) -> bool:
    state = edit.state
    recent = state.round and edit.at[0] < state.round.opened + state.grace
    return bool(recent and state.grace) and state.past[-1:] == (fold(label),)


def _flags(edit: Edit, lines: Sequence[Line], past: Sequence[str]) -> Found:
    """Taking a round away with its heading is archiving, and mending markup changes no words."""
    writing, name = edit.writing, edit.author.name
    hosts = {0, *(one.id for one in edit.state.roster.hosts)}
    if not hosts.isdisjoint(writing.unstruck) and writing.page is not None:
        yield acts.Notice(*edit.at, Flag("unstruck", name, edit.at[1])), None
        return
    whole = {line.headings[-1] for line in (*lines, *writing.removed) if line.level}
    whole |= {line.was.words for line in lines if line.level and line.was}
    changed = [line for line in lines if not line.was or line.was.words != line.words]
    changed += [one for line in lines if _is_moved(line) for one in (line, line.was) if one]
    for line in (*changed, *writing.removed) if edit.at_home else ():
        label = _round_of(edit, line)
        closed = fold(label) in past and not _in_grace(edit, label)
        if closed and whole.isdisjoint(line.headings[:1] + line.headings[-1:]) and line.tokens:
            yield acts.Notice(*edit.at, Flag("late", name, edit.at[1], label)), None
            return


# Dice.


class _Rolls:
    """Those of one edit. A line that had a roll keeps that one, whatever is done to its words."""

    def __init__(self, edit: Edit) -> None:
        self.edit, self.before = edit, edit.state.rolled
        self._loose: dict[tuple[str, ...], list[tuple[Throw, str]]] = {}

    def read(self, line: Line) -> Found:
        edit, texts = self.edit, self._texts(line)
        if not texts or texts == self._texts(line.was) or self._is_anothers(line):
            return
        made = len(self._thrown(line.was))
        for throw, label in list(filter(None, map(read_throw, texts)))[made:]:
            if (throw, label) in (loose := self._taken_from(line.headings)):
                loose.remove((throw, label))
                continue
            edit.require_account()
            if not (edit.played or edit.by_host):
                raise Illegal(Message("hosted.not_for_you", who="player"))
            if line.again:
                raise Illegal(Message("hosted.rolled_already"))
            if edit.state.rolled - self.before >= MOST_ROLLS:
                raise Illegal(Message("hosted.too_many_rolls", most=MOST_ROLLS))
            by, above = edit.seat_for(line) or edit.author.name, split_label(line.words)[0]
            if not label and fold(above) != fold(by):
                label = "" if _ROLL.match(re.split(r"[ (]", above)[-1] + ":") else above
            yield acts.Cast(*edit.at, by, throw, label), line

    def _texts(self, line: Line | None) -> list[str]:
        return self.edit.after_each(_ROLL, line)[: MOST_ROLLS + 1]

    def _thrown(self, line: Line | None) -> list[tuple[Throw, str]]:
        """Striking a roll out does not unmake it."""
        found = []
        for text in self._texts(line and line.unstruck):
            with suppress(Refusal):
                found.append(read_throw(text))
        return list(filter(None, found))

    def _taken_from(self, section: tuple[str, ...]) -> list[tuple[Throw, str]]:
        """The rolls that the edit took off their lines. It may only have split or joined those."""
        if section not in self._loose:
            writing = self.edit.writing
            pairs = [(one, None) for one in writing.removed], ((it.was, it) for it in writing.added)
            self._loose[section] = [
                roll
                for was, now in chain(*pairs)
                if was and was.headings == section
                for roll in self._thrown(was)[len(self._thrown(now)) :]
            ]
        return self._loose[section]

    def _is_anothers(self, line: Line) -> bool:
        """Another seat's turn, which is quoted or carried to the page of its war."""
        edit, told = self.edit, _ROLL.split(line.words)[0].strip()
        others = (seat for seat in edit.state.roster.seats if seat not in edit.played)
        named = line.copied and any(begins_with(told, seat) for seat in others)
        return named and told.endswith((".", "!", "?"))

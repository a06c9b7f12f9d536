"""The rules of a hosted game, as the referee asks for them."""

from collections.abc import Collection, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from pbp.boards.taps import Choose, Option, Tap, Write
from pbp.core.durations import HOUR, spell
from pbp.core.errors import BadSettings, Illegal
from pbp.core.message import Message
from pbp.core.prose import Account, Line, Note, Prose, Roster, Secret, Writing
from pbp.core.rules import Audience, Channel, Dice, Outcome
from pbp.games.hosted.rules import acts, boxes, reading
from pbp.games.hosted.rules.acts import Act
from pbp.games.hosted.rules.edit import Edit, Found
from pbp.games.hosted.rules.state import MOST_SEATS, ROLLS_SHOWN, Box, Settings, State

_DECODER = msgspec.json.Decoder(acts.AnyAct)
_USUAL_ROLLS = ("1d6", "2d6", "1d20", "0-9", "1-100")


class Hosted(Prose[State, Act, State]):
    players = range(MOST_SEATS + 1)
    sealed_size = 256
    sealed_blocks = 80

    def set_up(self, dice: Dice) -> State:
        settings = msgspec.convert(self.settings, Settings)
        return State(settings.missed, settings.seats_each)

    def open(self, state: State, roster: Roster, zone: str) -> None:
        if not roster.hosts:
            raise BadSettings(Message("hosted.no_host"))
        state.roster, state.zone = Roster({}, roster.hosts), zone
        for seat, people in roster.seats.items():
            acts.seat(state, seat, people)

    def roster(self, state: State) -> Roster:
        return state.roster

    def reseat(self, state: State, seat: str, accounts: tuple[Account, ...]) -> None:
        acts.seat(state, seat, accounts)

    def pages(self, state: State) -> Sequence[str]:
        return state.pages

    def home(self, state: State) -> str:
        return state.homes[-1]

    def pack(self, state: State) -> str:
        latest = {"rolls": state.rolls[-ROLLS_SHOWN:], "closed": state.closed[-boxes.RECENT :]}
        return msgspec.json.encode(replace(state, news=[], **latest)).decode()

    def unpack(self, packed: str) -> State:
        return msgspec.json.decode(packed, type=State)

    # People's edits.

    def read(self, state: State, writing: Writing) -> Found:
        return reading.read(Edit(state, writing))

    def file(self, state: State, writing: Writing, line: Line, hashed: str, text: str) -> Act:
        return boxes.file_sealed(Edit(state, writing), line, hashed, text)

    def parse(self, state: State, seat: str, text: str) -> Act:
        act: Act = _DECODER.decode(text)
        return act

    def check(self, state: State, seat: str, order: Act, channel: Channel) -> None:
        raise Illegal(Message("core.no_moves"))

    def apply(self, state: State, seat: str, order: Act, channel: Channel, dice: Dice) -> State:
        state.news = []
        order.apply(state, dice)
        if isinstance(order, acts.Seal | acts.Seats | acts.Rename | acts.Away | acts.Open):
            acts.close_complete(state, order.time)
        return state

    def news(self, state: State) -> Sequence[Note]:
        return state.news

    def spell_order(self, order: Act) -> Message:
        kind = str(order.__struct_config__.tag)
        return Message("hosted.act", kind=kind, act=order, spell=spell)

    # The clock.

    def kept(self, state: State) -> Collection[str]:
        return {one.hashed for box in state.boxes.values() for one in box.sealed.values()}

    def due(self, state: State) -> int | None:
        moments = (state.prove_at, *(box.until for box in state.boxes.values()))
        return min(filter(None, moments), default=None)

    def tick(self, state: State, secrets: Mapping[str, Secret]) -> tuple[Act, Message | None]:
        time, box = self.due(state) or 0, self._due_box(state)
        if not box:
            return acts.Prove(time, 0), None
        opened = {seat: secrets[one.hashed] for seat, one in box.sealed.items()}
        if box.kind == "ballot":
            counted = boxes.count_ballots(box, (one.text for one in opened.values()))
            return acts.Result(time, 0, box.number, counted=counted), None
        if box.kind == "private":
            texts = {seat: one.text.split("\n") for seat, one in opened.items()}
            return acts.Result(time, 0, box.number), Message("hosted.letter", box=box, texts=texts)
        return acts.Result(time, 0, box.number, opened), None

    def _due_box(self, state: State) -> Box | None:
        return next((box for box in state.boxes.values() if box.until == self.due(state)), None)

    def wake(self, state: State) -> int | None:
        return state.next_round

    def upcoming(self, state: State, outages: Sequence[tuple[int, int]], now: int) -> Act | None:
        last, due = state.round, state.next_round
        if last and (events := state.events_for(last.label, unlabelled=False)):
            return acts.Announce(now, 0, events)
        if due is None or now < due:
            return None
        if not last:
            return acts.Open(now, 0, state.next_label)
        planned, every = state.scheduled, state.schedule.every
        skipped = planned is not None and now >= planned + every
        down = sum(max(0, until - max(since, last.opened)) for since, until in outages)
        outage = skipped or down >= max(HOUR, every // 4)
        return acts.Open(now, 0, state.next_label, last.level, last.footer, outage=outage)

    # What others see.

    def view(self, state: State, reader: str | Audience) -> State:
        return state.copy()

    def outcome(self, state: State) -> Outcome | None:
        return None

    def dice_period(self, state: State) -> str:
        return str(state.period)

    def audit(self, state: State, order: Act, writing: Writing | None) -> Mapping[str, Secret]:
        if writing:
            return self._audit_filing(Edit(state, writing), order)
        box, due = self._due_box(state), self.due(state)
        if not (box and isinstance(order, acts.Result)):
            _require(not box and order == acts.Prove(due or 0, 0))
            return {}
        public = box.sealed.keys() if box.kind in ("collection", "kept") else set()
        counts = order.counted.values()
        _require((order.number, order.time, order.revealed.keys()) == (box.number, due, public))
        _require(tuple(order.counted) == (box.options if box.kind == "ballot" else ()))
        _require(min(counts, default=0) >= 0 and sum(counts) <= len(box.sealed))
        return {box.sealed[seat].hashed: secret for seat, secret in order.revealed.items()}

    def _audit_filing(self, edit: Edit, order: Act) -> Mapping[str, Secret]:
        if isinstance(order, acts.Seal):
            box = edit.state.boxes.get(order.number)
            takes = box and box.kind not in ("poll", "kept")
            _require(box and takes and order.seat in (box.voters or edit.played))
            _require(order.seat in edit.played)
        else:
            kept = order.box if isinstance(order, acts.Begin) else None
            new = "kept", edit.author.id, edit.state.numbered + 1, 1
            _require(kept and (kept.kind, kept.owner, kept.number, len(kept.sealed)) == new)
        return {}

    def unproved(self, order: Act) -> Message | None:
        if isinstance(order, acts.Result) and order.counted:
            return Message("hosted.ballot_unproved", number=order.number)
        return None

    def free_taps(self, view: State, seat: str | None) -> Sequence[Tap]:
        """The gadget's buttons. They post on the talk page, so a number says which box is meant."""
        if seat is None:
            free = tuple(Option(one) for one in view.roster.seats if view.is_free(one))
            join = Message("hosted.tap", name="join")
            return [Choose(free, line=join, label=join) if free else Write(line=join, label=join)]
        roll, keep = Message("hosted.tap", name="roll"), Message("hosted.tap", name="keep")
        taps: list[Tap] = [
            Choose(tuple(map(Option, _USUAL_ROLLS)), line=roll, label=roll),
            Write("2d6+1", line=roll, label=Message("hosted.tap", name="other")),
        ]
        for box in view.boxes.values():
            if box.kind == "kept" or seat not in (box.voters or view.roster.seats):
                continue
            options, number = tuple(map(Option, box.options)), f"№{box.number}"
            if box.kind == "poll":
                vote = Message("hosted.tap", name="vote", number=number)
                taps.append(Choose(options, line=vote, label=box.name))
            elif options:
                taps.append(Choose(options, line=number, label=box.name, sealed=True))
            else:
                taps.append(Write(line=number, label=box.name, sealed=True))
        label = Message("hosted.tap", name="seal")
        return [*taps, Write(line=keep, label=label, sealed=True)]


def _require(condition: object) -> None:
    if not condition:
        raise Illegal(Message("hosted.not_so"))

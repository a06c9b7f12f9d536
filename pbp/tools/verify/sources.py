"""Holds an entry to the revision that it names: who saved it, when, and what it said."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from pbp.core.errors import Ambiguous, Exposed, Unreadable
from pbp.core.message import Message
from pbp.core.rules import Channel, Post
from pbp.journal.entries import Entry, Source
from pbp.referee.model import orders
from pbp.referee.model.names import fold
from pbp.referee.model.verbs import read_request
from pbp.referee.ruling.moves import Move
from pbp.referee.ruling.posts import read_post
from pbp.referee.ruling.waiting import Cell
from pbp.tools.verify.reading import Reader, Written, hashes

# Where the word for an act is not its entry's kind.
_VERBS = {"offer": "draw", "consent": "agree", "order": "move", "ask_undo": "undo", "reveal": "end"}
_CONSENTS = ("ask", "ask_undo", "consent")


class Sources:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.match, self.verdict = reader, reader.match, reader.notices.verdict
        self._read = {"talk": 0, "table": 0}  # how far the referee is known to have read

    def check(self, entry: Entry, source: Source, what: Message, published: int) -> Post:
        """That its author wrote the match's next entry. Gives what the game was told of it."""

        def report(key: str, *, sure: bool = True, **values: object) -> None:
            self.verdict.accuse(sure, published, key, what=what, source=source.revision, **values)

        saved, in_table = self.reader.saved.get(source.revision), source.place == "table"
        takes_one = entry.kind in ("join", "replace")
        own_seat = takes_one or self.match.seat_of(source.author) == entry.seat
        if not saved or (saved.page_id == self.reader.visit.page.id) != in_table:
            report("no_revision", sure=in_table or not self.reader.visit.lost)
        elif not saved.user:
            report("hidden_post", sure=False)
        elif not source.author or source.author.id != saved.user.id:
            report("author", name=saved.user.name)
        elif entry.by == "player" and not own_seat:
            # A moderator may type into a player's cell, and expose a secret there.
            report("not_the_seat", sure=entry.kind != "expose", seat=entry.seat)
        elif not saved.time == source.time == entry.time:
            report("time")
        elif not self._is_agreed(entry):
            if found := self._find(entry, source, report):
                return found.move.post
            report("hidden_post", sure=False) if saved.blurred else report("not_posted")
        return orders.post_of(source)

    def is_reread(self, entry: Entry, text: str, post: Post | None) -> bool:
        """Whether an order stands on words that an older pbp may have read, and this one cannot."""
        if not (self.match.rules.reread and entry.kind == "order"):
            return False
        why = orders.refusal(self.match, entry.seat, text, entry.channel, post)
        return isinstance(why, Unreadable | Ambiguous)

    def _is_agreed(self, entry: Entry) -> bool:
        """What a moderator who plays has asked for stands on the post that agreed to it last."""
        if not self.match.asked or (last := self.match.entries[-1]).kind not in _CONSENTS:
            return False
        return entry == replace(self.match.asked, time=last.time, source=last.source)

    def _find(self, entry: Entry, source: Source, report: Callable[..., None]) -> Written | None:
        written = [one for one in self.reader.written[source.revision] if one.move.source.author]
        clear = [one for one in written if self._makes(entry, one.move)]
        loose = clear or [one for one in written if self._makes(entry, one.move, loosely=True)]
        moves = (one for one in written if one.move.kind == "order" and not entry.salt)
        found = loose or [it for it in moves if self.is_reread(entry, it.move.text, it.move.post)]
        if not found:
            return None
        use = "key" if entry.kind == "key" else ""  # one post can make both an order and a key
        best = min(found, key=lambda one: (use in one.uses, bool(one.withdrawn)))
        if use in best.uses:
            report("used_twice")
        elif not clear:
            report("unclear" if loose else "reread", sure=False)
        elif best.withdrawn:
            # A ruling can be journalled long before the wiki lets it be published.
            seen = best.withdrawn <= self._read[source.place]
            report("withdrawn", sure=seen, withdrawn=best.withdrawn)
        best.uses.add(use)
        self._read[source.place] = max(self._read[source.place], source.revision)
        return best

    def _makes(self, entry: Entry, move: Move, *, loosely: bool = False) -> bool:
        """Whether these words are the entry. `loosely` takes for an order what may be chat."""
        match, holder, seat = self.match, move.holder, entry.seat

        def means_it(text: str) -> bool:
            with suppress(*orders.NOT_PLAYED):
                if entry.kind != "expose":
                    return str(orders.read(match, seat, text, move.post)) == entry.text
                refusal = orders.refusal(match, seat, text, Channel.OPEN, move.post)
                return isinstance(refusal, Exposed)
            return False

        is_open = entry.kind in ("order", "expose") and entry.channel is Channel.OPEN
        if isinstance(holder, Cell):
            due = self.reader.waiting.first_cell(seat)
            in_turn = holder.seat == seat and (not due or holder.number <= due.number)
            return is_open and in_turn and means_it(move.text)
        if is_open and entry.by == "player":
            # Whether a bare line is an order depends on the position in which the referee read it.
            referee, judge = self.reader.visit.referee.name, means_it if loosely else None
            parts = [(move.kind, move.text), *read_post(holder.lines, match, seat, referee, judge)]
            if match.rules.reread and not loosely:
                # The first release dropped the lines above an order.
                for start in range(1, min(len(holder.lines), 50)):
                    parts += read_post(holder.lines[start:], match, seat, referee)
            meant = any(kind == "order" and means_it(text) for kind, text in parts)
            return meant and move.kind in ("order", "chat")
        if entry.kind == "key":
            return bool(hashes(move))
        if entry.channel is Channel.SEALED:
            return match.commitment(entry) in hashes(move)
        takes = (entry.kind, entry.by) == ("replace", "player")
        if entry.kind == "join" or (takes and move.kind == "join"):
            return move.kind == "join" and fold(move.text) in ("", fold(seat))
        act = entry.act or entry
        kind = "take" if takes else "place" if act.channel is Channel.TOLD else act.kind
        request = read_request(move.text) if move.kind == "command" else None
        return request is not None and request[0].name == _VERBS.get(kind, kind)

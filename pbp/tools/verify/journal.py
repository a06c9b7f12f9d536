"""Replays the revealed journal beside the history, holding each entry to that and to the rules."""

from msgspec.structs import replace

from pbp.core.errors import Illegal, Refusal
from pbp.core.message import Message
from pbp.core.rules import Channel, Post
from pbp.journal.entries import Entry
from pbp.referee.model import orders
from pbp.referee.model.match import Match, describe
from pbp.referee.ruling.acts import absence_left, seats_on_offer
from pbp.tools.verify.letters import Letters
from pbp.tools.verify.neglect import Neglect
from pbp.tools.verify.notices import AFTER_THE_END, Notices
from pbp.tools.verify.page import PageWalk
from pbp.tools.verify.reading import Reader
from pbp.tools.verify.sources import Sources
from pbp.tools.verify.timeouts import Timeouts
from pbp.wiki.errors import WikiError

_PLAYERS = {"expose", "key", "resign", "offer", "consent", "join", "away", "vacate"}
_MODERATORS = {"past", "adjust", "ask", "ask_undo", "undo", "pause", "resume", "extend", "replace"}
_KINDS = {
    "player": {"order", "replace", *_PLAYERS},
    "moderator": {"order", "forfeit", "end", "reveal", "deadline", "vacate", *_MODERATORS},
    "clock": {"default", "forfeit", "end", "draw", "reveal"},
    "computer": {"order"},
}
_MALFORMED = Message("verify.why_malformed")


class Audit:
    def __init__(self, match: Match, notices: Notices, page: PageWalk) -> None:
        """`match` is new, and is left at the end of the journal."""
        self.match, self.notices, self.page, self.verdict = match, notices, page, notices.verdict
        self.reader = Reader(match, notices)
        self.sources, self.neglect = Sources(self.reader), Neglect(self.reader)
        self.timeouts, self.letters = Timeouts(match, notices), Letters(notices)
        # For each entry, the first revision that depends on it or on a later one.
        self._published, latest = {}, notices.closed.revision
        announced = {number: notice.revision for number, (notice, _) in notices.announced.items()}
        for number in range(len(notices.entries), 0, -1):
            latest = min(latest, page.shown.get(number, latest), announced.get(number, latest))
            self._published[number] = latest

    def run(self) -> bool:
        """Whether the whole journal could be played."""
        match, edits = self.match, self.reader.edits()
        edit = next(edits, None)
        self.letters.check(match)
        for number, entry in enumerate(self.notices.entries, 1):
            # An entry that comes before its own post is found out in the page or the notice.
            until = max(self._published[number], entry.source.revision + 1 if entry.source else 0)
            while edit and edit.revision.id < until:
                self.neglect.take(edit, self.reader.take(edit))
                edit = next(edits, None)
            if not self._play(number, entry):
                return False
        self.letters.finish()
        return True

    def _play(self, number: int, entry: Entry) -> bool:
        match, notices = self.match, self.notices
        published = min(self._published[number] or notices.opened.revision, self.page.until)
        notice = notices.announced[number][0] if number in notices.announced else None
        what = Message("verify.entry", number=number, what=None)
        try:
            self._check_shape(number, entry)
            what = Message("verify.entry", number=number, what=describe(match, entry))
            notices.check_entry(match, entry, what, self.page.shown.get(number, 0))
            source = entry.source
            post = self.sources.check(entry, source, what, published) if source else None
            if entry.salt and self.sources.is_reread(entry, entry.typed, post):
                self.verdict.doubt(published, "reread", what=what)
                self._check_rules(replace(entry, typed=entry.text), None)
            else:
                self._check_rules(entry, post)
            if entry.by == "clock" and entry.kind not in ("draw", "reveal"):
                self.timeouts.check(entry, what, published, notice.time if notice else 0)
            self.neglect.check(entry, notice.revision if notice else 0, published)
            match.add(entry)
            self.reader.played()
            self.timeouts.played(self.page.times.get(number, 0))
            self.letters.check(match)
        except WikiError:
            raise
        except Exception as error:  # the journal is a stranger's, and rules trust what they get
            reason = error.message if isinstance(error, Refusal) else _MALFORMED
            self.verdict.refute(published, "entry", what=what, reason=reason)
            return False
        if entry.by in ("moderator", "clock") and number > notices.adopted:
            self.verdict.list_act(published, what, match)
        return True

    def _check_shape(self, number: int, entry: Entry) -> None:
        match, kind, by = self.match, entry.kind, entry.by
        secret = kind == "order" and entry.channel is not Channel.OPEN
        adopted = number <= self.notices.adopted
        match.check_seat(entry)
        author = entry.source and entry.source.author
        if kind == "join":
            free = entry.seat in match.gone or entry.seat not in match.accounts
            _require(free and entry.accounts == (author,), "malformed")
        elif (kind, by) == ("replace", "player"):
            new = author and entry.accounts == (author,) and not match.has_played(author)
            _require(new and entry.seat in seats_on_offer(match), "malformed")
        conditions = (
            kind in _KINDS[by],
            by == "moderator" or bool(entry.source) == (by == "player"),
            by != "computer" or match.roles.get(entry.seat) == "computer",
            secret == bool(entry.salt),
            not secret or (entry.channel is Channel.SEALED) == (by == "player"),
            kind == "past" or secret if adopted else kind != "past",
            0 <= entry.target < number and (entry.target == 0 or kind in ("undo", "ask_undo")),
        )
        _require(all(conditions), "malformed")

    def _check_rules(self, entry: Entry, post: Post | None) -> None:
        match, kind = self.match, entry.kind
        kept = kind in ("reveal", "ask") and match.kept_until
        _require(not match.outcome or kind in ("undo", *AFTER_THE_END) or bool(kept), "over")
        if kind == "order":
            text, post = (entry.typed, post) if entry.salt else (entry.text, None)
            order = str(orders.read(match, entry.seat, text, post))
            # The exact text matters even where the meaning is the same: it stirs the dice.
            _require(order == entry.text, "reworded", text=order)
            orders.legal(match, entry.seat, text, entry.channel, post)
            sealed = (it.salt for it in match.entries if it.channel is Channel.SEALED)
            _require(not (entry.salt and entry.salt in sealed), "resealed")
        elif kind in ("undo", "ask_undo"):
            # The first release passed over a replacement and an extension.
            last = match.last_act(), match.last_act(plays_only=True)
            asked = match.asked and match.asked.target
            _require(entry.target and entry.target in (*last, asked), "undo")
        elif kind == "consent":
            _require(match.asked is not None, "undo")
        elif kind == "away":
            _require(0 < entry.seconds <= absence_left(match, entry.seat), "malformed")
        elif kind == "draw":
            _require(match.draw_agreed, "malformed")
        elif kind == "reveal":
            _require(bool(kept) and (entry.by != "clock" or entry.time >= kept), "early")


def _require(condition: object, key: str, **values: object) -> None:
    if not condition:
        raise Illegal(Message(f"verify.why_{key}", **values))

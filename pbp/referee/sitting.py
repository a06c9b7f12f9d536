"""One game in hand during a run: its match, its memo and its sheet. Nothing here does I/O."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from pbp.core.message import Message
from pbp.journal.entries import Entry, Person
from pbp.referee.catalogue import standard_words, words_in
from pbp.referee.config import Notify
from pbp.referee.match import Match
from pbp.referee.memo import Memo, Notice, marker
from pbp.referee.publishing.records import Record, write_record


class House(Struct, frozen=True):
    """What all the games on one wiki share."""

    referee: Person
    moderators: tuple[Person, ...]
    private_key: str
    public_key: str
    find_accounts: Callable[[Sequence[str]], tuple[Person, ...]]
    settle: int = 0
    players_page: str = ""
    can_mail: bool = False
    templates: Path | None = None

    def moderates(self, person: Person | None) -> bool:
        return person is not None and any(one.id == person.id for one in self.moderators)


def digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:12]


class Sitting:
    def __init__(self, house: House, match: Match, memo: Memo, now: int) -> None:
        self.house = house
        self.match = match
        self.memo = memo
        self.now = now
        language = match.setup.language
        self.words = (
            words_in(language, house.templates) if house.templates else standard_words(language)
        )
        self.sheet = match.sheet(self.words)
        self.view = match.view()
        self.wishes: dict[int, Notify] = {}  # how accounts have just asked to be reminded
        self.denied = False  # the wiki will not let the referee edit the page
        self.talk_denied = False  # or the talk page
        self.held_up: set[str] = set()  # the keys of notices that could not go out when due
        # Rulings that the wiki already shows are being made again, so clocks do not count.
        self.catching_up = False
        self.overrule = False  # the journal stands even where the wiki is ahead of it

    def fork(self) -> "Sitting":
        """A copy on which to try rulings out."""
        match = self.match.at(len(self.match.entries))
        match.dry = self.match.dry
        return Sitting(self.house, match, deepcopy(self.memo), self.now)

    def add(self, entry: Entry) -> None:
        self.match.add(entry)
        self.view = self.match.view()

    @property
    def holding(self) -> bool:
        """Whether the referee is keeping out of an edit war."""
        return bool(self.memo.blame) and self.now < self.memo.hold_until

    @property
    def halted(self) -> bool:
        """Whether orders wait and clocks stand still."""
        memo = self.memo
        return self.match.paused or self.denied or self.holding or memo.deleted or bool(memo.broken)

    @property
    def silenced(self) -> bool:
        """Whether players lack something that they should have been told, or a place to post."""
        return self.talk_denied or any(one.key in self.held_up for one in self.memo.outbox)

    def hold_up(self) -> None:
        """What is in the outbox now is late."""
        self.held_up = {notice.key for notice in self.memo.outbox}

    def seat_of(self, person: Person | None) -> str | None:
        return self.match.seat_of(person.id) if person and person.id else None

    def unseen_at(self, revision: int) -> list[Entry]:
        """The entries that were not public yet when that revision was saved."""
        counts = [count for since, count in self.memo.shown if since < revision]
        return self.match.entries[counts[-1] :] if counts else []

    def say(
        self, key: str, heading: str, *paragraphs: Message, records: Iterable[Record] = ()
    ) -> None:
        """Queues a section for the talk page, once for each key."""
        if self.is_new(key := self.own_key(key)):
            title = self.words.say(Message(f"referee.heading_{heading}"))
            hidden = "".join((marker(key), *map(write_record, records)))
            body = "\n\n".join(map(self.words.say, paragraphs))
            # A signature at the end of a list would join its last item.
            gap = "\n" if body.rpartition("\n")[2].startswith(("*", ":", "<div", "</div")) else " "
            text = f"== {title} ==\n{hidden}\n{body}{gap}~~~~"
            self.memo.outbox.append(Notice(key, "talk", title, text))

    def tell(self, key: str, people: Iterable[Person], message: Message, alert: str = "") -> None:
        """Queues a line for these accounts' own talk pages, once for each key."""
        page = self.memo.page.title
        line = Message("referee.personal", page=page, text=message)
        for person in people:
            if self.is_new(own_key := self.own_key(f"{key}-{person.id}")):
                text, plain = self.words.say(line), self.words.say(line, "text")
                notice = Notice(own_key, "user", page, text, person.id, plain, alert=alert)
                self.memo.outbox.append(notice)

    def alert(self, key: str, message: Message) -> None:
        """Tells the moderators; when none is listed, whoever reads the game's talk page."""
        if self.house.moderators:
            self.tell(key, self.house.moderators, message, alert=key)
        else:
            self.say(key, "alert", message)

    def own_key(self, key: str) -> str:
        """One page can hold the notices of several games."""
        return f"{self.match.page_id}-{key}"

    def is_new(self, key: str) -> bool:
        new = key not in self.memo.said
        self.memo.said.add(key)
        return new

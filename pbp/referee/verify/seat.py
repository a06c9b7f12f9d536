"""What the players' page does, for a player at a shell: seals orders, and opens letters."""

import unicodedata
from contextlib import suppress
from pathlib import Path

from pbp.core.errors import BadSettings, PbpError, Refusal, Unreadable
from pbp.core.files import read_text
from pbp.core.message import Message
from pbp.core.rules import Channel
from pbp.fairness.commitments import new_salt, seat_context
from pbp.fairness.envelope import find_envelopes
from pbp.fairness.sealing import Contents, new_key, public_key, seal, unseal
from pbp.journal.private import private_file
from pbp.referee.acts import find_seat
from pbp.referee.catalogue import standard_words
from pbp.referee.records import Letter
from pbp.referee.verify.game import new_match
from pbp.referee.verify.visit import Visit, records


def make_key(path: Path) -> None:
    private_file(path).write_text(new_key() + "\n", "utf-8")


def read_key(path: Path) -> str:
    key = read_text(path)
    try:
        public_key(key)
    except BadSettings as error:
        raise BadSettings(Message("core.in_file", name=str(path), problem=error.message)) from None
    return key


class Seat:
    def __init__(self, visit: Visit, name: str) -> None:
        visit.read_talk(to_the_end=False)
        self.talk = visit.talk
        self.opening = visit.opening()[1]
        # The seed is a stand-in, so this is the game's beginning with some other deal.
        self.match = new_match(visit.page.id, self.opening.setup)
        self.name = find_seat(self.match.seats, name)
        self.context = seat_context(visit.page.id, self.name)

    def seal(self, order: str, key: str = "") -> str:
        """The text to post. With a private key, it tells the referee the public one."""
        contents = Contents(self._checked(order), new_salt(), key and public_key(key))
        size = self.match.rules.sealed_size
        return str(seal(self.opening.public_key, self.context, contents, size))

    def _checked(self, order: str) -> str:
        order, match = unicodedata.normalize("NFC", order).strip(), self.match
        # Only a placement can be judged without knowing the position.
        if order and match.sheet(standard_words(match.setup.language)).grid():
            placement = match.rules.parse(match.state, self.name, order)
            match.rules.check(match.state, self.name, placement, Channel.SEALED)
            return str(placement)
        return order

    def letters(self, key: str) -> list[str]:
        """The newest letter, and any reasons for refusals that came after it."""
        sent = [one for _, one in records(self.talk.notices, Letter) if one.seat == self.name]
        found: list[Contents] = []
        for notice in reversed(self.talk.notices):
            with suppress(Refusal):
                for envelope in find_envelopes(notice.visible):
                    with suppress(Unreadable):
                        found.insert(0, unseal(key, self.context, envelope))
            if found and found[0].text:
                break
            if sent and any(record is sent[-1] for record in notice.records):
                if found:
                    break
                raise PbpError(Message("verify.letter_shut", seat=self.name))
        if not found:
            raise PbpError(Message("verify.no_letter", seat=self.name))
        return [contents.note for contents in found]

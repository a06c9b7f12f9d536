"""What is kept of the club's pages, so that an idle run can tell whether they need a visit."""

import zlib

import msgspec
from msgspec import Struct

from pbp.referee.installation import Installation
from pbp.referee.model.status import CLUB_NEWS
from pbp.wiki.protocol import Poll

NOTE = "lobby"
ID = 0  # where games are known by their pages' ids


class Shown(Struct):
    """A page beside the lobby."""

    title: str
    revision: int = -1
    wake: int | None = None
    digest: str = ""  # of what it was drawn from

    def is_due(self, poll: Poll, now: int) -> bool:
        """Whether it was edited, or its time has come."""
        edited = self.title in poll.pages and poll.pages[self.title][1] != self.revision
        return edited or (self.wake is not None and self.wake <= now)


class LobbyListing(Struct):
    named: str  # in the settings
    title: str  # on the wiki, which a rename changes
    revision: int = -1
    wake: int | None = None
    settings: int = 0  # a checksum of those that it shows
    pages: dict[str, Shown] = {}

    @property
    def revisions(self) -> dict[str, int]:
        """The newest revision that was seen of each of the club's pages, by title."""
        others = {one.title: one.revision for one in self.pages.values()}
        return {self.title: self.revision, **others}

    def is_due(self, poll: Poll, now: int) -> bool:
        own = Shown(self.title, self.revision, self.wake)
        return any(one.is_due(poll, now) for one in (own, *self.pages.values()))


def lobby_listing(installation: Installation) -> LobbyListing | None:
    """None if the settings name no lobby. News of a game, or a changed setting, makes it due."""
    config, journal = installation.config, installation.journal
    if not (named := config.lobby.page):
        return None
    known = journal.note(NOTE, LobbyListing)
    listing = known if known and known.named == named else LobbyListing(named, named)
    settings = zlib.crc32(msgspec.json.encode([config.lobby, config.referee.language]))
    if listing.settings != settings or journal.note(CLUB_NEWS, bool):
        listing.wake, listing.settings = 0, settings
    return listing

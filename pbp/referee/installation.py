"""One referee's settings, journal and wiki. An idle run needs little else, so this stays light."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import Struct

from pbp.core import cache
from pbp.core.errors import BadSettings, PbpError
from pbp.core.files import read_text
from pbp.core.message import Message
from pbp.journal.entries import Person
from pbp.journal.lock import held
from pbp.journal.store import Journal, Listing
from pbp.referee.model.config import Config, RefereeSettings, find_config, read_config
from pbp.referee.model.names import fold
from pbp.wiki.errors import LoginFailed
from pbp.wiki.login import Login
from pbp.wiki.protocol import Account, Site, Wiki

if TYPE_CHECKING:
    from pbp.referee.model.match import Match
    from pbp.referee.model.shared import Shared


PLACE = "place"  # the name of a note


class Busy(PbpError):
    """Another pbp is at work on the same data."""

    exit_code = 75


class LeftBehind(PbpError):
    """The journal has been copied to another place, where a newer referee runs."""


class Place(Struct):
    """Where the journal was when it was last run."""

    title: str  # of the page on which a referee in a new place says so
    folder: str  # the data folder's number on its disk
    address: str  # the computer's name, and the path
    revision: int = 0  # of that page, as last read
    left: bool = False


class Keys(Struct):
    private: str
    public: str


class Facts(Struct):
    """What is known of the wiki without asking it again."""

    login: str
    site: Site
    account: Account


class Installation:
    def __init__(
        self, config: Config, folder: Path, *, dry: bool = False, wiki: Wiki | None = None
    ) -> None:
        """Paths in the settings are relative to `folder`. A dry installation keeps nothing."""
        self.config = config
        self.folder = folder
        self.dry = dry
        self.data = self.path(config.referee.data)
        self.journal = Journal(self.data, scratch=dry)
        cache.keep_in(None if dry else self.data)
        self._wiki = wiki
        self._members: tuple[int, list[Person]] = 0, []

    @classmethod
    def open(cls, named: Path | None, *, dry: bool = False) -> Self:
        """By the settings file that is named, or else the usual one."""
        settings = find_config(named)
        # The settings name the data folder, so only the usual one can help to read them.
        cache.keep_in(None if dry else settings.parent / RefereeSettings().data)
        return cls(read_config(settings), settings.absolute().parent, dry=dry)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._wiki:
            self._wiki.close()
        self.journal.close()

    @property
    def wiki(self) -> Wiki:
        """A dry installation's cannot write."""
        if not self._wiki and self.dry:
            from pbp.wiki.dry import DryWiki

            self._wiki = DryWiki(self._connect())
        self._wiki = self._wiki or self._connect()
        return self._wiki

    def path(self, setting: str) -> Path:
        """A file that the settings name."""
        return self.folder / Path(setting).expanduser()

    @property
    def templates(self) -> Path | None:
        named = self.config.referee.templates
        if named and not self.path(named).is_dir():
            raise BadSettings(Message("referee.no_templates", path=str(self.path(named))))
        return self.path(named) if named else None

    @contextmanager
    def locked(self, wait: float = 60) -> Iterator[None]:
        """The system frees the lock when its process ends, however it ends."""
        if self.dry:
            yield
            return
        with held(self.data, wait) as got_it:
            if not got_it:
                raise Busy(Message("referee.busy"))
            self.check_place()
            keys = self.journal.note("keys", Keys)
            yield
            if self.journal.note("keys", Keys) != keys:
                self.journal.keep_copy()

    def check_place(self) -> None:
        """Raises LeftBehind if a referee in another place has taken over."""
        if (place := self.journal.note(PLACE, Place)) and place.left:
            raise LeftBehind(Message("referee.left_behind", page=place.title))

    def facts(self, *, fresh: bool = False) -> Facts:
        """Asks the wiki only the first time, or if they are to be `fresh`."""
        settings = self.config.wiki
        login = f"{settings.user} {settings.api}"
        facts = self.journal.note("facts", Facts)
        if fresh or not facts or facts.login != login:
            facts = Facts(login, self.wiki.site(), self.wiki.account())
            self.journal.set_note("facts", facts)
        return facts

    @cached_property
    def keys(self) -> Keys:
        """Made on first use, so ask under the lock."""
        keys = self.journal.note("keys", Keys)
        if not keys:
            from pbp.fairness.sealing import new_key, public_key

            private = new_key()
            self.journal.set_note("keys", keys := Keys(private, public_key(private)))
        return keys

    def language(self) -> str:
        return self.config.referee.language or self.facts().site.language

    def shared(self) -> "Shared":
        """What the stages need of the settings and the wiki. Ask under the lock."""
        from pbp.referee.model.shared import EXPOSED_KEYS, GUIDES, Shared

        facts = self.facts()
        return Shared(
            Person(facts.account.user.id, facts.account.user.name),
            self.moderators(),
            self.keys.private,
            self.keys.public,
            facts.site,
            facts.site.mail and facts.account.can_mail,
            self.config.referee,
            self.templates,
            self.accounts,
            self.journal.note(EXPOSED_KEYS, set[str]) or set(),
            self.config.lobby.page,
            guides=self.journal.note(GUIDES, dict[str, str]) or {},
        )

    def match(self, game_id: int) -> "Match":
        """Replays a game's journal."""
        from pbp.referee.model.catalogue import find_game
        from pbp.referee.model.match import Match

        setup, entries = self.journal.read(game_id)
        return Match(find_game(setup.game), game_id, setup, entries)

    def keeps(self, title: str) -> bool:
        """Whether some game has this title for its page or its talk page."""
        return any(title in (one.title, one.talk_title) for one in self.journal.listings())

    def accounts(
        self, names: Sequence[str], complaint: str = "referee.no_account"
    ) -> tuple[Person, ...]:
        """Raises BadSettings with that message if one does not exist."""
        users = self.wiki.users([name for name in names if name])
        for name in names:
            if name not in users:
                raise BadSettings(Message(complaint, name=name))
        return tuple(dict.fromkeys(Person(users[name].id, users[name].name) for name in names))

    def moderators(self) -> tuple[Person, ...]:
        """Each is looked up once: a name that a rename frees must not pass to a stranger."""
        names = self.config.referee.moderators
        known = self.journal.note("moderators", dict[str, Person]) or {}
        if set(known) != set(names):
            known = {
                name: known.get(name) or self.accounts([name], "referee.no_moderator")[0]
                for name in names
            }
            self.journal.set_note("moderators", known)
        return tuple({one.id: one for one in (*known.values(), *self._group())}.values())

    def _group(self) -> list[Person]:
        """Asked anew after a minute, so that whoever leaves the group soon loses its rights."""
        if not (group := self.config.referee.moderator_group):
            return []
        if abs(self.wiki.now() - self._members[0]) > 60:
            me, users = self.facts().account.user.id, self.wiki.members(group)
            self._members = self.wiki.now(), [Person(it.id, it.name) for it in users if it.id != me]
        return self._members[1]

    def find(self, title: str) -> Listing:
        """The game on a page, by its title as people type it."""
        listings = self.journal.listings()[::-1]
        exact = [listing for listing in listings if listing.title == title]
        alike = [listing for listing in listings if fold(listing.title) == fold(title)]
        if exact or len({listing.title for listing in alike}) == 1:
            return (exact or alike)[0]
        page = self.wiki.page(title)
        if listing := self.journal.listing(page.id):
            return listing
        from difflib import get_close_matches

        near = get_close_matches(title, [listing.title for listing in listings], 1)
        raise PbpError(Message("referee.no_game", page=title, near=near, exists=bool(page.id)))

    def _connect(self) -> Wiki:
        settings = self.config.wiki
        if settings.folder:
            from pbp.wiki.folder import FolderWiki

            language = self.config.referee.language or None
            return FolderWiki(
                self.path(settings.folder), settings.user or "Referee", language=language
            )
        from pbp.wiki.mediawiki import MediaWiki

        state = self.data if self.data.is_dir() else None
        return MediaWiki(settings.api, self.login(), state=state, contact=settings.contact)

    def login(self) -> Login:
        """The referee's own."""
        settings = self.config.wiki
        if not settings.oauth_file:
            return Login(settings.user, self._password)
        match read_text(self.path(settings.oauth_file)).split():
            case [token]:
                return Login(settings.user, oauth2_token=token)
            case [key, secret, token, token_secret]:
                return Login(settings.user, oauth1=(key, secret, token, token_secret))
        raise BadSettings(Message("referee.bad_oauth", path=settings.oauth_file))

    def _password(self) -> str:
        file = self.config.wiki.password_file
        password = os.environ.get("PBP_PASSWORD") or (file and read_text(self.path(file)).strip())
        if not password:
            raise LoginFailed(Message("referee.no_password"))
        return password

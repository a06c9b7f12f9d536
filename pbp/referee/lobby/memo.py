"""What the lobby remembers between runs. It is a stored format."""

from msgspec import Struct

from pbp.journal.entries import Person
from pbp.referee.memo import Copy, Post


class Challenge(Struct):
    number: int
    game: str
    players: list[Person]  # the challenger first
    seats: int
    invited: list[Person]  # none: it is open to all
    settings: dict[str, str]
    clock: dict[str, str]
    expires: int
    # Once it is full: the key of the reply to the last acceptance, and the page chosen for it.
    key: str = ""
    title: str = ""


class Lobby(Struct):
    page: Copy
    lines: dict[str, tuple[int, int, int]] = {}
    posts: list[Post] = []
    challenges: list[Challenge] = []
    last_number: int = 0
    games: list[int] = []  # those that it has started, while they last
    replies: dict[str, str] = {}  # by key, until the page shows them
    answered: list[str] = []  # keys that the history shows and that are not dealt with yet
    board: str = ""  # a digest of the lists as last written
    written: int = 0

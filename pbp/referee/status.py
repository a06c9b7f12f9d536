"""Where a game stands, as `pbp status` and the lobby show it. It holds no secret."""

from typing import Literal

import msgspec
from msgspec import Struct

from pbp.journal.store import Listing

State = Literal["playing", "paused", "finished", "deleted"]


class Status(Struct, frozen=True):
    game: str
    state: State
    seats: tuple[str, ...]
    accounts: tuple[int, ...]
    waiting_for: tuple[str, ...]
    winners: tuple[str, ...]
    changed: int  # the time of the latest entry


def status_of(listing: Listing) -> Status:
    return msgspec.json.decode(listing.status, type=Status)

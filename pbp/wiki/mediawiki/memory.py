"""What one run learns about a wiki and the next run needs. Losing it costs only requests."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec


class Cookie(msgspec.Struct):
    name: str
    value: str
    domain: str
    path: str
    secure: bool
    expires: int | None


class Pause(msgspec.Struct):
    """A time, by this computer's clock, in which something is not to be tried."""

    start: float
    seconds: float

    def left(self, now: float) -> float:
        # A clock that was set back must not stretch it.
        return max(0.0, self.start + self.seconds - now) if now >= self.start else 0.0


class BadPassword(msgspec.Struct):
    pause: Pause
    salt: bytes
    mark: bytes  # enough to notice that the password has been changed, too little to check a guess


class Facts(msgspec.Struct):
    owner: str
    cookies: list[Cookie] = []
    back_off: Pause | None = None
    players_too: bool = False  # whether the back-off is an outage
    bad_password: BadPassword | None = None
    batch: int | None = None  # titles in one request
    rates: dict[str, list[tuple[int, int]]] = {}  # by kind of write: so many in so many seconds
    writes: dict[str, list[float]] = {}  # by kind: when the latest were made


class Memory:
    def __init__(self, folder: Path | None, owner: str) -> None:
        """`owner` names the wiki and the account; what was kept for another is ignored."""
        self._file = folder / "wiki.json" if folder else None
        self.facts = Facts(owner)
        if self._file:
            with suppress(OSError, ValueError, msgspec.DecodeError):
                found = msgspec.json.decode(self._file.read_bytes(), type=Facts)
                if found.owner == owner:
                    self.facts = found
        self._kept = msgspec.json.encode(self.facts)

    def keep(self) -> None:
        data = msgspec.json.encode(self.facts)
        if self._file and data != self._kept:
            # A full disk must not turn an edit that was saved into an error.
            with suppress(OSError):
                _replace(self._file, data)
                self._kept = data


def _replace(file: Path, data: bytes) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(".tmp", "wiki", file.parent)  # readable by its owner only
    try:
        with os.fdopen(handle, "wb") as draft:
            draft.write(data)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)

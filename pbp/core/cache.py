"""Keeps from run to run what takes longer to make than a ruling does, such as compiled templates.

Each is kept under a digest of its source, so nothing goes stale. The folder may be deleted.
"""

import marshal
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from pbp.core.version import __version__

T = TypeVar("T")

_MAKER = f"{__version__} {sys.version}".encode()
_folder: Path | None = None


def keep_in(data: Path | None) -> None:
    """The data folder must exist and be private, since what is kept is code."""
    global _folder
    _folder = data and data.absolute() / "cache"


def kept(make: Callable[[], T], *source: str | bytes) -> T:
    """What `make` gives, which must depend on nothing but the source, and hold no secret."""
    if not _folder:
        return make()
    parts = [one if isinstance(one, bytes) else one.encode() for one in source]
    file = _folder / sha256(b"\0".join([_MAKER, *parts])).hexdigest()[:32]
    with suppress(OSError):
        data = file.read_bytes()
        # A crash or a full disk can leave half a file.
        if sha256(data[32:]).digest() == data[:32]:
            found: T = marshal.loads(data[32:])
            return found
    made = make()
    with suppress(OSError, ValueError):
        data = marshal.dumps(made)  # type: ignore[arg-type]
        _folder.mkdir(mode=0o700, exist_ok=True)
        file.touch(0o600)
        file.write_bytes(sha256(data).digest() + data)
    return made

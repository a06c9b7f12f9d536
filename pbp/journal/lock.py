"""One writer at a time. SQLite locks a file on any system, and costs a run no further import."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pbp.journal.private import private_file
from pbp.journal.store import explained

_PAUSE = 0.05


@contextmanager
def held(folder: Path, wait: float) -> Iterator[bool]:
    """Gives False if somebody else still has the lock after so many seconds."""
    path, until = folder / "lock", time.monotonic() + wait
    with ExitStack() as stack:
        with explained(path):
            # Closing any descriptor of it would free a lock that this process holds.
            if not path.exists():
                private_file(path)
            database = sqlite3.connect(path, timeout=0, isolation_level=None)
            stack.callback(database.close)
            # Waiting inside SQLite would be deaf to Ctrl+C.
            while not (got_it := _take(database)) and time.monotonic() < until:
                time.sleep(_PAUSE)
        yield got_it


def _take(database: sqlite3.Connection) -> bool:
    try:
        # So nothing is ever written, and a full disk does not matter.
        database.execute("PRAGMA journal_mode = MEMORY")
        database.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

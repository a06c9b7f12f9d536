"""A history whose first request is made while the program is busy with something else."""

import threading
from collections.abc import Iterator
from itertools import islice

from pbp.wiki.protocol import Revision


class EarlyHistory:
    def __init__(self, revisions: Iterator[Revision]) -> None:
        self._revisions = revisions
        self._first: list[Revision] = []
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._fetch, daemon=True)
        self._thread.start()

    def wait(self) -> None:
        self._thread.join()

    def __iter__(self) -> Iterator[Revision]:
        if self._error:
            raise self._error
        yield from self._first
        yield from self._revisions

    def _fetch(self) -> None:
        try:
            self._first += islice(self._revisions, 1)
        except Exception as error:
            self._error = error

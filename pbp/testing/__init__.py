"""The test kit for authors of games. It works with any test runner."""

from pbp.testing.checking import check_game
from pbp.testing.faults import GameFault
from pbp.testing.recording import check_recording, record_game
from pbp.testing.table import Table

__all__ = ["GameFault", "Table", "check_game", "check_recording", "record_game"]

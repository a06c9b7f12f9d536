"""Any recorded game that is dropped in this folder is a test."""

from pathlib import Path

import pytest

from pbp.testing import check_recording

FILES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_it_ends_as_it_did(file):
    check_recording(file)


@pytest.mark.parametrize("game", ["civil-war", "smuta"])
def test_each_shipped_game_has_some(game):
    assert any(file.name.startswith(game) for file in FILES)

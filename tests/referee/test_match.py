"""A match plays no entry for a seat that it lacks, whoever hands it one."""

import pytest

from pbp.journal.entries import Entry
from pbp.referee.model.catalogue import find_game
from pbp.tools.simulation import new_match


@pytest.mark.parametrize("seat", ["Nobody", ""])
@pytest.mark.parametrize("kind", ["order", "default", "resign", "offer", "key", "replace"])
def test_an_entry_for_an_unknown_seat_changes_nothing(kind, seat, tmp_path):
    game = find_game("civil-war")
    match = new_match(game, 2, game.prepare({}, tmp_path), "seed")
    before = match.view(), dict(match.accounts)
    with pytest.raises(LookupError):
        match.add(Entry(kind, 1, "player", seat, "A1, A2, A3, A4, A5"))
    assert (match.view(), match.accounts, match.entries) == (*before, [])

"""pbp verify holds a page to what it states, and not to the words that it is stated in."""

import json
import shutil
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from pbp.games.smuta.rules import Smuta
from pbp.referee.model import catalogue
from pbp.wikitext import words
from tests.games.test_misstatements import ALIVE, COUNT, TABLE, changed, every_word, page, swap
from tests.proof.crook import first_false
from tests.proof.outsider import verify
from tests.proof.seats import envelope, peek, play_randomly
from tests.proof.test_letters import SEATS, new_mafia
from tests.support.club import Club, Match
from tests.support.folder_stage import Clock, FolderStage

pytestmark = pytest.mark.slow


def override(club, game, *changes):
    shutil.rmtree(club.folder / "own", ignore_errors=True)
    changed(club.folder / "own", game, *changes)
    club.configure(referee={"templates": "own"})


def vote(game, name, *voters):
    for voter in voters:
        game.post(f"голос: {name}, окончательно ~~~~", voter)
    game.club.run()


def assert_proved(game):
    report = verify(game)
    assert "Verified" in report
    assert "Unproved" not in report
    assert game.notices("восстановлены") == []


def test_mafia_reworded_in_the_middle_of_the_game(mafia, both):
    game = new_mafia(both)
    vote(game, "Bob", "Ann")
    override(both, "mafia", every_word)
    vote(game, "Bob", *SEATS[1:])
    assert "zГородz" in game.text
    if game.status["state"] != "finished":
        game.do("end")
    assert_proved(game)


def test_mafia_in_a_moderators_layout_with_a_table_for_orders(mafia, club):
    override(club, "mafia", page(TABLE + "{{ order_box }}\n"))
    game = new_mafia(club)
    game.fire("Ann", "голос: Bob")
    club.run()
    assert "Ann against Bob, 1 in all" in game.text
    game.do("end")
    assert_proved(game)


def test_a_false_count_under_new_wording_fails(mafia, both):
    game = new_mafia(both)
    vote(game, "Bob", "Ann")
    override(both, "mafia", swap(COUNT, "{{ voters|length + 1 }}"), every_word)
    vote(game, "Bob", "Vera")
    lie = next(
        one.id for one in game.edits() if "'''Bob''': 1" not in one.text and "Bob''':" in one.text
    )
    game.do("end")
    revision, report = first_false(game)
    assert revision == lie
    assert "where the replay gives “Bob: " in report


def test_a_living_player_struck_out_fails_though_it_was_put_right(mafia, club):
    game = new_mafia(club)
    override(club, "mafia", swap(ALIVE, "{% if seat != 'Gleb' %}"))
    vote(game, "Bob", "Ann")
    lie = next(one.id for one in game.edits() if "<s>Gleb" in one.text)
    club.configure()
    game.do("end")
    assert "<s>Gleb" not in game.text
    assert first_false(game)[0] == lie


def test_a_number_changed_by_hand_on_smutas_page_fails(club):
    game = play_randomly(club.new(placed=False, game="smuta"), Random(1), 2)
    game.change("| <big>'''", "| <big>'''1", club.stage.referee)
    lie = game.edits()[-1].id
    game.do("end")
    assert first_false(game)[0] == lie


@pytest.fixture
def stored(tmp_path):
    """The Smuta game that the first release left under way."""
    folder = shutil.copytree(Path(__file__).parents[1] / "stored" / "format-1", tmp_path / "stored")
    now = json.loads((folder / "stored.json").read_text("utf-8"))["now"]
    stage = FolderStage(folder / "wiki", clock=Clock(now))
    club = Club(stage, tmp_path)
    club.config = folder / "pbp.toml"
    yield Match(club, "Смута")
    stage.close()


@pytest.fixture
def reworded_release(tmp_path, monkeypatch):
    release = shutil.copytree(words.TEMPLATES, tmp_path / "release")
    shutil.rmtree(release / "smuta")
    monkeypatch.setattr(words, "TEMPLATES", changed(release, "smuta", every_word))
    catalogue._standard_words.cache_clear()
    yield
    catalogue._standard_words.cache_clear()


def test_an_old_game_plays_on_and_verifies_in_a_release_that_rewords_it(stored, reworded_release):
    play_randomly(stored, Random(2), 6).do("end")
    assert "zПартияz" in stored.text
    assert_proved(stored)


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("old", [True, False])
def test_words_that_now_get_a_question_leave_only_an_old_game_unproved(stored, club, old, sealed):
    game = stored if old else club.new(game="smuta", placed=False)
    match, _ = peek(game)
    duty = next(one for one in match.duties if not one.optional)
    order = match.rules.random_order(match.state, duty.seat, Random(1))
    words = f"{order}. Recruit!"
    game.post(f"{envelope(game, duty.seat, words) if sealed else 'Ход: ' + words} ~~~~", duty.seat)
    with patch.object(Smuta, "parse_post", return_value=order):
        game.club.run()
    assert peek(game)[0].entries[-1].text == str(order)
    game.do("end")
    report = verify(game, code=0 if old else 1)
    assert ("would now get a question" in report) == old

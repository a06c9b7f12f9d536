import json
from dataclasses import replace

import pytest

from pbp.referee.model import catalogue
from tests.support.club import pbp
from tests.support.first_mafia import GAME, Mafia


def games(*arguments, **more):
    return json.loads(pbp("simulate", *arguments, "--json", **more).stdout)["games"]


@pytest.mark.parametrize(("game", "players"), [("civil-war", 2), ("smuta", 3), ("mafia", 5)])
def test_every_game_is_played_to_an_ending_that_it_has_words_for(game, players):
    played = games(game, "--players", players, "--games", 2, "--seed", 7)
    assert len(played) == 2
    for one in played:
        assert catalogue.words_in("en").has(f"{game}.ending_{one['ending']}")
        assert one["orders"] >= one["posts"] > 0 < one["waits"]
        assert one["winner"] == (", ".join(one["winners"]) or None)


def test_a_seed_fixes_the_games_and_more_games_only_add_to_them():
    first = games("civil-war", "--games", 5, "--seed", 3)
    assert games("civil-war", "--games", 8, "--seed", 3)[:5] == first
    assert games("civil-war", "--games", 5, "--seed", 4) != first
    assert len({one["orders"] for one in first}) > 1


def test_placing_at_once_is_one_wait_and_a_draw_has_no_winner():
    played = games("civil-war", "--games", 100, "--set", "soldiers=1", "--set", "size=5")
    assert {one["posts"] - one["waits"] for one in played} == {1}
    assert {one["winner"] for one in played} == {"Ann", "Bob", None}


def test_the_table_gives_the_rates_of_the_same_games():
    wins = sum(one["winner"] == "Ann" for one in games("civil-war", "--games", 10))
    output = pbp("simulate", "civil-war", "--games", 10, env={"PBP_LANGUAGE": "ru"}).stdout
    assert ["Ann", str(wins), f"{wins}0.0%"] in [line.split() for line in output.splitlines()]
    assert "10 партий" in output


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["civil-war", "--players", 3], 1, "is for 2 players"),
        (["civil-war", "--games", 0], 2, "--games"),
        (["mafia", "--set", "players_per_mafia=2"], 1, "from 3 to 4"),
        (["draughts"], 1, "civil-war"),
    ],
)
def test_what_cannot_be_played_is_refused(arguments, code, words):
    assert words in pbp("simulate", *arguments, code=code).stderr


class Endless(Mafia):
    def remove(self, state, name, how):
        pass


class DeadEnd(Mafia):
    def go_on(self, state, dice):
        return state


class Crashing(Mafia):
    def banished(self, state):
        return 1 / 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "words"),
    [(Endless, "does not end within"), (DeadEnd, "dead end"), (Crashing, "test_simulate.py:")],
)
def test_a_game_that_cannot_end_is_reported_at_once(rules, words, request):
    catalogue.register(replace(GAME, rules=[rules]))
    request.addfinalizer(lambda: catalogue.forget("mafia"))
    result = pbp("simulate", "mafia", "--json", code=1)
    assert [one["ending"] for one in json.loads(result.stdout)["games"]] == ["stuck"]
    assert "Game 1 cannot be finished" in result.stderr
    assert words in result.stderr

"""The computer's seat."""

from copy import deepcopy
from functools import cache
from random import Random

import pytest

from pbp.core.rules import Audience, Channel
from pbp.games.smuta import GAME
from pbp.games.smuta.rules import Smuta
from pbp.games.smuta.rules.advice import suggestions
from pbp.games.smuta.rules.speech import say
from pbp.games.smuta.rules.standing import SUBJECTS
from tests.proof.outsider import verify
from tests.proof.seats import peek
from tests.smuta.contest import play, winner
from tests.smuta.selfplay import SeededDice, computer_order, play_game, scramble
from tests.smuta.table import MOSCOW, PARTIES, POLES, Table, empty, said


@cache
def short():
    return GAME.prepare({"scenario": "short"}, None)


def test_it_is_given_nothing_of_a_rivals_secrets_and_plans_the_same_whatever_they_are():
    rules, dice, random = Smuta("ABC", short()), SeededDice(1), Random(1)
    state = rules.set_up(dice)
    while state.season < 5:
        duty = rules.owed(state)[0]
        view, other = rules.view(state, duty.seat), scramble(rules, state, duty.seat, random)
        before = deepcopy(view.position.state)
        order = GAME.computer(view, duty, Random(0))
        assert view.position.state == before == rules.view(other, duty.seat).position.state
        assert order == GAME.computer(rules.view(other, duty.seat), duty, Random(0))
        rules.apply(state, duty.seat, order, Channel.OPEN, dice)
    assert rules.view(state, Audience.PUBLIC).position is None


def test_its_open_orders_show_no_plan_early_and_no_card_that_it_keeps():
    rules = Smuta("AB", short())

    def watched(rules, state, seat, random):
        order, party = computer_order(rules, state, seat, random), rules.party(state, seat)
        assert state.awaited == party or not any(step.phase for step in order.steps)
        assert not any(step.verb in ("take", "discard") for step in order.steps)
        return order

    assert not any(
        "lapses" in one.message.key and "in_letter" in one.message.values["why"].key
        for one in play_game(rules, 3, watched).state.log
    )


@pytest.mark.slow
@pytest.mark.parametrize("party", PARTIES)
def test_it_beats_random_play_as_any_party(party):
    seating = {**dict.fromkeys(PARTIES, "random"), party: "computer"}
    assert sum(winner(play("short", seating, seed)) == party for seed in range(10)) >= 8


@pytest.mark.parametrize(
    "readings",
    [
        {"cards": "yearly", "entry": "near", "legitimacy": "spent", "battle": "single"},
        {"cards": "draw-limit", "entry": "far", "recruit": "all", "surprise": "attack"},
    ],
)
def test_it_plays_legally_under_other_readings(readings):
    assert play_game(Smuta("ABC", {**short(), **readings}), 1, computer_order).state.outcome


def test_it_plays_no_card_that_only_its_coming_occupation_would_allow():
    """In this game the town that it is about to take would bring the Muscovite under 15 VP."""
    assert play("short", dict.fromkeys(PARTIES, "computer"), 1_000_073).outcome


def test_it_attacks_a_weak_army_and_evades_a_strong_one():
    table = empty(2)
    table.army("skopin", MOSCOW, "rzhev", "reiters reiters reiters gentry gentry")
    table.army("pashkov", POLES, "tver", "cossacks")
    table.standing(POLES, "defence: ask")
    table.start(MOSCOW, "war")
    table.post(MOSCOW, str(computer_order(table.rules, table.state, MOSCOW, Random(0))))
    assert table.logged("attacks")
    assert str(computer_order(table.rules, table.state, POLES, Random(0))) == "choose evade"


def test_it_clears_what_a_deserter_left_and_answers_the_question_put_to_them():
    table, random = Table(2), Random(0)
    table.post(POLES, "standing retreat: retreat")
    table.post(POLES, "; ".join(f"standing {subject}: ask" for subject in SUBJECTS))
    table.post(POLES, "pass politics")
    while table.state.season < 2:
        seat = table.owing()[0]
        order = computer_order(table.rules, table.state, seat, random)
        table.post(seat, str(order), channel=Channel.TOLD)
    ours, theirs = table.players[POLES], table.players[MOSCOW]
    assert ours.asks == theirs.asks and "retreat" not in ours.standing


def play_alone(club, game, person):
    """The person posts a whole season at a time, with the first example that the page gives."""
    for _ in range(40):
        match = peek(game)[0]
        if match.outcome:
            break
        assert game.status["waiting_for"] == [person]
        rules = match.rules
        order = suggestions(rules.board(match.state), rules.party(match.state, person))[0]
        game.post(f"Ход: {said(say(rules.scenario, *order.steps), 'ru')} ~~~~", person)
        club.run()
    assert game.status["state"] == "finished"
    assert "Verified" in verify(game)
    return match


def test_one_person_finishes_a_game_against_two_computers_and_it_verifies(real):
    person = real.stage.new_account().name
    options = "--set=scenario=short", "--computer=Авось", "--computer=Небось"
    game = real.new(*options, placed=False, players=[person], game="smuta")
    match = play_alone(real, game, person)
    by_computer = [one for one in match.entries if one.by == "computer"]
    assert {one.seat for one in by_computer} == {"Авось", "Небось"}
    assert {one.channel for one in by_computer} == {Channel.OPEN, Channel.TOLD}
    assert f"Побеждает {game.status['winner']}" in game.text


def test_it_takes_over_a_deserted_party(real):
    person, deserter = players = [real.stage.new_account().name for _ in range(2)]
    game = real.new("--set=scenario=short", placed=False, players=players, game="smuta")
    game.do("replace", deserter, "--computer")
    real.run()
    match = play_alone(real, game, person)
    assert {one.seat for one in match.entries if one.by == "computer"} == {deserter}

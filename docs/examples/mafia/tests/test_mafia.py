from pathlib import Path

import pytest
from pbp_mafia import GAME

from pbp import Outcome
from pbp.testing import Table, check_game, check_recording

PLAYERS = ["Ann", "Bob", "Vera", "Gleb", "Dina"]
RECORDED = sorted(Path(__file__).with_name("recorded").glob("*.json"))


def swap_roles(rules, state, spared, random):
    known = [spared]
    if letter := rules.letter(state, spared):
        known += [*letter.values["gang"], *letter.values["suspects"]]
    hidden = [seat for seat in state.alive if seat not in known]
    roles = random.sample([state.roles[seat] for seat in hidden], len(hidden))
    state.roles.update(zip(hidden, roles, strict=True))
    return state


def test_the_game_is_sound():
    check_game(GAME, players=[4, 8], games=1, swap_secrets=swap_roles)


@pytest.mark.parametrize("file", RECORDED, ids=lambda file: file.stem)
def test_a_recorded_game_ends_as_it_did(file):
    check_recording(file)


@pytest.fixture
def table():
    with Table(GAME, PLAYERS) as table:
        yield table


def cast(table):
    """Two citizens, the detective, the doctor and the mafia."""
    return sorted(PLAYERS, key=table.state.roles.get)


def test_a_vote_can_be_changed_until_the_deadline(table):
    table.post("Ann", "vote Bob")
    table.post("Vera", "I vote against bob!")
    table.run()
    assert "Bob: 2 (Ann, Vera)" in table.page

    table.post("Ann", "vote Gleb")
    table.post("Bob", "vote Gleb")
    table.wait(days=1)
    assert "Gleb: 2 (Ann, Bob)" in table.page

    table.wait(days=2)
    assert "Day 1: Gleb is banished" in table.page


def test_only_the_detective_learns_what_was_found(table):
    citizen, other, detective, doctor, mafia = cast(table)
    table.wait(days=3)
    for player in citizen, other, detective, doctor:
        table.seal(player, mafia)
    table.seal(mafia, citizen)
    table.run()
    assert f"Night 1: {citizen} is killed (citizen)" in table.page
    assert table.letter(detective) == f"Day 2. Your role: detective. {mafia} is mafia."
    assert table.letter(doctor) == "Day 2. Your role: doctor."


def test_the_doctor_saves_the_victim(table):
    citizen, _, _, doctor, mafia = cast(table)
    table.wait(days=3)
    table.seal(mafia, citizen)
    table.seal(doctor, citizen)
    table.wait(days=3)
    assert "Night 1: nobody is killed" in table.page


def test_final_votes_end_the_day_early(table):
    *town, mafia = cast(table)
    for player in PLAYERS:
        table.post(player, f"vote {mafia}, final")
    table.run()
    assert table.outcome == Outcome(tuple(sorted(town, key=PLAYERS.index)), "town")


def test_a_final_vote_cannot_be_changed(table):
    table.post("Ann", "vote Bob, final")
    table.run()
    table.post("Ann", "vote Vera")
    (reply,) = table.run()
    assert "Your vote today was final" in reply


def test_a_tie_spares_both(table):
    table.post("Ann", "vote Bob")
    table.post("Bob", "vote Ann")
    table.wait(days=3)
    assert "Day 1: nobody is banished" in table.page


def test_a_late_change_leaves_the_timely_vote_standing(table):
    citizen, other, *_ = cast(table)
    table.post("Ann", f"vote {citizen}")
    table.now += 3 * 24 * 3600
    table.post("Ann", f"vote {other}")
    assert "after your time was up" in table.run()[-1]
    assert f"Day 1: {citizen} is banished" in table.page


def test_a_vote_posted_at_night_is_refused(table):
    table.wait(days=3)
    table.post("Ann", "vote Bob")
    assert "the vote is closed" in table.run()[-1]


def test_a_vote_that_is_only_mentioned_gets_a_question(table):
    table.post("Ann", "Perhaps I should vote Bob, but who knows.")
    (reply,) = table.run()
    assert "I do not play what is only mentioned" in reply
    assert table.waiting_for == PLAYERS


def test_those_who_voted_against_a_leaver_vote_again(table):
    citizen, other, *_ = cast(table)
    table.post(other, f"vote {citizen}, final")
    table.post(citizen, "Referee: resign")
    table.run()
    assert other in table.waiting_for
    assert citizen not in table.waiting_for


def test_a_silent_town_ends_in_a_draw(table):
    for _ in range(6):
        table.wait(days=3)
    assert table.outcome == Outcome((), "truce")


def test_it_is_played_in_russian():
    with Table(GAME, ["Аня", "Пётр Ильич", "Пётр", "Вера"], language="ru") as table:
        table.post("Аня", "Голосую против петр ильич")
        table.post("Вера", "Ход: [[Участник:Пётр|Пётр]], окончательно")
        table.run()
        assert "Пётр Ильич: 1 (Аня)" in table.page
        assert "Пётр: 1 (Вера)" in table.page
        assert table.letter("Аня").startswith("День 1. Ваша роль:")

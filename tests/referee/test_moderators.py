"""A moderator's act does what was meant, and in their own game a moderator is a player."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.proof.outsider import verify
from tests.support.clocks import timed
from tests.support.club import AFTER, ANN, BOB

VOLLEY = "Е1, Е2, Е3, Е4, Е5"


@pytest.mark.parametrize("act", ["заменить Bob на Vera", "продлить 2д"])
def test_an_undo_takes_back_the_act_before_it_and_not_the_last_move(real, act):
    real.stage.account("Vera")
    game = timed(real)
    game.fire("Ann", VOLLEY)
    real.run()
    before = game.text, game.status
    for line in act, "отмена":
        game.post(f"Судья: {line} ~~~~", "Mod")
        real.run()
    assert (game.status["waiting_for"], "Vera" in game.text) == (["Bob"], False)
    assert game.status["deadline"] >= before[1]["deadline"]
    assert game.status["deadline"][:13] <= before[1]["deadline"][:11] + "24"
    game.do("end")
    assert "Verified" in verify(game)


def test_a_forfeit_keeps_the_secrets_and_can_be_undone(real):
    game = real.new()
    game.post("Судья: поражение Ann ~~~~", "Mod")
    real.run()
    assert (game.status["winner"], "pbp-alive" in game.text, ANN in game.talk) == ("Bob", 0, 0)
    assert "А3" not in game.do("replay", "-o", "-").stdout.partition('{"lines"')[2].replace(
        ">А<", ""
    )
    game.post("Судья: отмена ~~~~", "Mod")
    real.run()
    assert game.status["waiting_for"] == ["Ann"]
    game.do("forfeit", "Bob")
    game.do("end")
    assert (game.status["winner"], ANN in game.talk) == ("Ann", True)
    assert "Verified" in verify(game)


def test_a_newcomer_is_named_told_their_soldiers_and_credited_with_the_win(real):
    newcomer = real.stage.new_account().name
    game = real.new()
    game.post(f"Судья: заменить Ann на {newcomer} ~~~~", "Mod")
    real.run()
    assert f"Ходит {newcomer} (Ann)" in game.text
    [mail] = real.stage.mail(newcomer)
    assert (ANN in mail.text, BOB in mail.text) == (True, False)
    game.fire("Ann", BOB, newcomer)
    real.run()
    assert (game.status["winner"], f"Побеждает {newcomer}" in game.text) == (newcomer, True)
    assert "Verified" in verify(game)


@pytest.mark.parametrize("days", [100, 200, 300])  # one of them crosses a change of the clocks
def test_whole_days_keep_the_hour(real, days):
    game = real.new("--clock=at=20:00", "--clock=zone=Europe/Berlin")
    game.post(f"Судья: продлить {days}д ~~~~", "Mod")
    real.run()
    due = datetime.fromisoformat(game.status["deadline"]).astimezone(ZoneInfo("Europe/Berlin"))
    assert f"{due:%H:%M}" == "20:00"


def test_an_adopted_page_gets_a_banner_and_a_button_if_asked(real):
    game = real.adopt("--banner")
    assert ("Ходит Jose" in game.text, "Сделать ход" in game.text) == (True, True)
    game.type("А2, Б2")
    real.run()
    assert ("Ходит Komandante" in game.text, game.text.endswith(AFTER.rstrip())) == (True, True)


def test_a_finished_games_page_is_still_guarded(real):
    game = real.new()
    game.fire("Ann", BOB)
    real.run()
    final = game.text
    game.change("Побеждает Ann", "Побеждает Bob", "Bob")
    real.run()
    assert game.text == final


@pytest.mark.parametrize(
    "line",
    [
        "поражение Ann",
        "завершить Mod",
        "завершить",
        f"ход Ann {VOLLEY}",
        "заменить Ann на Vera",
    ],
)
@pytest.mark.parametrize("who_agrees", ["player", "other moderator"])
def test_a_moderator_who_plays_decides_nothing_alone(real, line, who_agrees):
    for name in "Vera", "Judge":
        real.stage.account(name)
    real.configure(referee={"moderators": ["Mod", "Judge"]})
    game = real.new(players=("Ann", "Mod"))
    before = game.status
    game.post(f"Судья: {line} ~~~~", "Mod")
    game.post("Судья: согласие ~~~~", "Mod")
    real.run()
    assert game.status == before
    assert game.log.rstrip().endswith("”") and "asks for this" in game.log
    if who_agrees == "player":
        game.post("Судья: согласие ~~~~", "Ann")
    else:
        game.post(f"Судья: {line} ~~~~", "Judge")
    real.run()
    assert re.search("forfeits|is ended|plays Е1|now played", game.log.splitlines()[-1])
    assert "asks for this" not in game.log.splitlines()[-1]


def test_nor_does_he_adjust_or_take_a_hand_with_a_second_account(real):
    second = real.stage.new_account().name
    options = "--set=scenario=short", "--set=parties=Mod=polish"
    for line in f"заменить Ann на {second}", "поправка vp Polish +9":
        game = real.new(*options, placed=False, players=("Ann", "Mod"), game="smuta")
        game.post(f"Судья: {line} ~~~~", "Mod")
        real.run()
        assert "asks for this" in game.log.splitlines()[-1]
    assert real.stage.mail(second) == []


def test_the_shell_needs_that_consent_too(real):
    game = real.new(players=("Ann", "Mod"))
    assert "waits for the other players" in game.do("forfeit", "Ann").stdout
    assert game.status["state"] == "playing"


def test_the_shell_takes_no_secret_order_for_a_moderators_opponent(club):
    game = club.new(placed=False, players=("Ann", "Mod"))
    refusal = game.do("place", "Ann", ANN, code=1).output
    assert ("A moderator plays in this game" in refusal, ANN in refusal + game.talk) == (1, 0)
    game.do("place", "Mod", BOB)
    assert game.status["waiting_for"] == ["Ann"]
    game.seal("Ann", ANN)
    club.run()
    assert "Ходит Ann" in game.text


def test_the_shell_takes_no_secret_order_where_two_moderators_play(club):
    club.stage.account("Ann")
    club.configure(referee={"moderators": ["Mod", "Ann"]})
    game = club.new(placed=False, players=("Ann", "Mod"))
    for seat in "Ann", "Mod":
        assert "A moderator plays in this game" in game.do("place", seat, ANN, code=1).output


def test_he_cannot_type_a_move_into_his_opponents_cell(real):
    game = real.new(players=("Ann", "Mod"))
    game.fire("Ann", VOLLEY, "Mod")
    real.run()
    assert (game.status["waiting_for"], VOLLEY in game.text) == (["Ann"], False)


def test_nobody_is_told_to_mail_a_secret_to_their_opponent(real):
    assert "EmailUser/Mod" in real.new(placed=False).text
    assert "EmailUser" not in real.new(placed=False, players=("Ann", "Mod")).text

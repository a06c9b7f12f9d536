"""What a moderator and the players ask for on the wiki, and what the lobby says needs them."""

import re
from datetime import datetime, timedelta

import pytest

from pbp.fairness.commitments import new_salt, seat_context
from pbp.fairness.sealing import Contents, seal
from pbp.referee.installation import Installation
from pbp.tools.placements import read_placements
from tests.club.conftest import Hall
from tests.proof.seats import envelope, peek
from tests.support.club import ANN, BOB, EARLIER, PLACEMENTS, Match


def due(game):
    return datetime.fromisoformat(game.status["deadline"])


def test_an_overdue_game_opens_the_lobby_with_lines_that_work(club):
    hall = Hall(club)
    game = hall.start("chess, players Ann, Bob, per_move=1d")
    assert hall.needs == ""
    club.wait(hours=25)
    assert "просрочен ход: Ann" in hall.needs
    assert game.status["overdue"] == ["Ann"]
    assert "overdue: Ann" in club.pbp("status").stdout
    extend, vacate, _ = re.findall(r">(Судья: [^<]*)<", hall.needs)
    hall.say(game, extend, "Mod")
    assert hall.needs == ""
    hall.say(game, vacate, "Mod")
    (take,) = re.findall(r">(Судья: [^<]*)<", hall.needs)
    assert "не выполнено" in hall.say(game, take, "Bob")
    assert "теперь ходит Vera" in hall.say(game, take, "Vera")
    assert "Свободных мест нет" in hall.say(game, take, "Gleb")
    assert hall.needs == ""
    hall.say(game, "Referee: resign", "Bob")
    assert hall.standings["ratings"]["chess"][0]["account"] == "Vera"
    hall.verify(game.title)


def test_a_halted_game_is_listed_with_its_cause_and_the_line_to_type(hall):
    game = hall.start()
    hall.say(game, "Referee: pause", "Mod")
    assert ">Судья: продолжить<" in hall.needs
    hall.say(game, "Судья: продолжить", "Mod")
    assert "Судья: завершить" in hall.post(f"Annul: {game.title}", "Mod")
    hall.stage.delete(game.title)
    hall.club.run(code=None)
    assert "Страница партии удалена" in hall.needs
    assert "аннулирована" in hall.post(re.search(r">(Аннулировать: [^<]*)<", hall.needs)[1], "Mod")
    assert hall.needs == ""


def test_a_call_stays_in_the_lobby_until_a_moderator_answers(hall):
    game, stage = hall.start(), hall.stage
    assert "модераторам сообщено" in hall.say(
        game, "Referee: moderator, {{Bob}} uses an engine", "Ann"
    )
    assert "уже сообщено" in hall.say(game, "Судья: модератор!", "Ann")
    told = stage.text(stage.user_talk("Mod"))
    assert (told.count("зовёт модератора"), "uses an engine" in told) == (1, True)
    hall.say(game, "Referee: resolved", "Bob")
    assert "Ann]] [[:Special:Diff" in hall.needs
    hall.say(game, "I have looked, and he does not.", "Mod")
    assert hall.needs == ""


def test_deadlines_are_added_to_a_running_game_and_verify_holds_the_timeout_to_them(club):
    hall, game = Hall(club), club.new()
    assert "модератор" in hall.say(game, "Referee: deadline 2d", "Ann")
    assert "не меньше часа" in hall.say(game, "Referee: deadline 5m", "Mod")
    assert game.status["deadline"] is None
    assert "2 дня на ход" in hall.say(game, "Судья: срок 2 дня на ход, просрочка=поражение", "Mod")
    for hours in 47, 2, 13, 7 * 24 + 1:
        assert game.status["state"] == ("finished" if hours > 100 else "playing")
        club.wait(hours=hours)
    assert "forfeits on time" in hall.verify(game.title).stdout


def test_a_moderator_who_plays_needs_consent_to_change_the_deadlines(hall):
    game = hall.start("chess, players Ann, Mod")
    before = due(game)
    hall.say(game, "Referee: deadline 1h", "Mod")
    assert due(game) == before
    hall.say(game, "Referee: agree", "Ann")
    assert due(game) < before - timedelta(days=6)
    hall.say(game, "Referee: resign", "Ann")
    hall.verify(game.title)


def test_an_absence_moves_deadlines_within_the_allowance(hall):
    game = hall.start("chess, players Ann, Bob, per_move=1d")
    first = due(game)
    hall.say(game, "Referee: away for 10 days, on holiday", "Ann")
    assert due(game) == first + timedelta(days=10)
    assert "осталось отпуска: 4 дня" in hall.say(game, "Судья: отпуск 5д", "Ann")
    hall.say(game, "Referee: away 3d", "Bob")
    hall.say(game, "Move: e4", "Ann")
    assert abs(due(game) - first - timedelta(days=3)) < timedelta(minutes=5)
    for hours in 95, 2, 13, 7 * 24 + 1:
        assert game.status["state"] == ("finished" if hours > 100 else "playing")
        hall.club.wait(hours=hours)
    hall.verify(game.title)


def test_a_rematch_keeps_the_terms_and_changes_who_moves_first(hall):
    game = hall.start("civil-war, players Ann, Bob, soldiers=2, per_move=2d")
    assert "ещё не окончена" in hall.say(game, "Referee: rematch", "Ann")
    hall.say(game, "Referee: resign", "Ann")
    hall.say(game, "Referee: rematch", "Ann")
    assert f"реванш за [[:{game.title}" in hall.text
    assert "предлагает реванш" in hall.stage.text(hall.stage.user_talk("Bob"))
    hall.say(game, "Судья: реванш", "Bob")
    again = Match(hall.club, f"{hall.title}/Партия 2")
    assert again.status["waiting_for"] == ["Bob", "Ann"]
    assert peek(again)[0].setup.settings["soldiers"] == 2
    assert "2 дня на ход" in again.talk
    hall.club.run()
    assert len(hall.games) == 2


def test_a_moderator_passes_on_placements_without_showing_them(both):
    hall = Hall(both)
    game = hall.start("civil-war, players Ann, Bob")
    refusal = hall.say(game, "Referee: place Ann Б7, Б8", "Mod")
    assert "видно каждому" in refusal
    assert "Б7" not in refusal
    hall.say(game, f"Referee: place Bob\n{envelope(game, 'Bob', BOB)}", "Vera")
    hall.say(game, f"Referee: place Ann\n{envelope(game, 'Bob', BOB)}", "Mod")
    assert game.status["waiting_for"] == ["Ann", "Bob"]
    for seat, cells, gap in ("Ann", ANN, "\n"), ("Bob", BOB, " "):
        said = hall.say(game, f"Referee: place {seat}{gap}{envelope(game, seat, cells)}", "Mod")
        assert ("Принят тайный приказ" in said, "не разыграно" in said) == (True, False)
    assert "М3" not in game.talk + game.text
    hall.say(game, f"Move: {BOB}", "Ann")
    assert game.status["winner"] == "Ann"
    assert "moderator Mod" in hall.verify(game.title).stdout


def test_a_moderator_who_plays_cannot_place_for_the_opponent(hall):
    game = hall.start("civil-war, players Mod, Bob")
    said = hall.say(game, f"Referee: place Bob\n{envelope(game, 'Bob', BOB)}", "Mod")
    assert "Вы играете в этой партии" in said
    assert game.status["waiting_for"] == ["Mod", "Bob"]
    hall.say(game, f"Referee: place Mod\n{envelope(game, 'Mod', ANN)}", "Mod")
    assert game.status["waiting_for"] == ["Bob"]


def test_a_page_with_secrets_is_adopted_from_the_wiki(both):
    hall = Hall(both, referee={"players_page": "https://example.org/players.html"})
    stage, title = both.stage, both.stage.title("Старая партия")
    stage.account("Þ")
    stage.edit(title, EARLIER, "Komandante")
    line = f"Adopt: {title}, civil-war, players Komandante, Jose=Þ"
    assert "Komandante и Jose" in hall.post(line, "Mod")
    page_id = int(re.search(r"players.html#id=(\d+)", hall.needs)[1])
    with Installation.open(both.config) as installation:
        key = installation.keys.public

    def post(seat, cells, user):
        sealed = seal(key, seat_context(page_id, seat), Contents(cells, new_salt()), 96)
        stage.append(stage.talk(title), f"{sealed} ~~~~", user)

    placements = read_placements(PLACEMENTS)
    post("Jose", placements["Jose"], "Þ")
    post("Komandante", ANN, "Mod")
    assert "расходится с правилами" in hall.post(line, "Mod")
    post("Komandante", placements["Komandante"], "Mod")
    post("Jose", BOB, "Komandante")
    assert "дальше партию сужу я" in hall.post(line, "Mod")
    assert hall.needs == ""
    game = Match(both, title)
    game.type("А2, Б2")
    assert "Б2 - убил" in both.run().stdout


@pytest.mark.parametrize("title", ["Chess, 1999", "Old chess"])
def test_a_chess_page_is_adopted_from_its_list_of_moves(hall, title):
    hall.stage.edit(title, "# e4 e5\n# Nf3", "Ann")
    assert "Назовите страницу, игру" in hall.post(f"Adopt: {title}", "Mod")
    assert "сужу я" in hall.post(f"Adopt: {title}, chess, per_move=2d, players Ann, Bob", "Mod")
    assert Match(hall.club, title).status["waiting_for"] == ["Bob"]


@pytest.mark.parametrize(
    ("text", "terms", "reason"),
    [
        (EARLIER, "civil-war, players Ann", "игроков"),
        (EARLIER, "civil-war, players Ann, Bob, Vera", "игроков"),
        (EARLIER, "civil-war, players Ann, Bob", "Komandante"),
        (EARLIER, "civil-war, soldeirs=3, players Komandante=Ann, Jose=Bob", "soldeirs"),
        (EARLIER, "civil-war, per_move=soon, players Komandante=Ann, Jose=Bob", "soon"),
        (EARLIER, "battleship, players Ann, Bob", "battleship"),
        ("Just an article.", "civil-war, players Ann, Bob", "таблиц"),
        ("#REDIRECT [[Elsewhere]]", "civil-war, players Ann, Bob", "перенаправл"),
    ],
    ids=["one", "three", "names", "setting", "clock", "game", "article", "redirect"],
)
def test_nobody_is_asked_for_a_placement_where_the_page_cannot_be_adopted(
    club, text, terms, reason
):
    hall = Hall(club, referee={"players_page": "https://example.org/players.html"})
    hall.stage.edit("Old game", text, "Ann")
    reply = hall.post(f"Adopt: Old game, {terms}", "Mod")
    assert (reason in reply, "тайные расстановки" in reply, hall.needs) == (True, False, ""), reply

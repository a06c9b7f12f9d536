"""What people post in the lobby, and what it costs."""

import pytest

from pbp.club import lobby
from pbp.club.requests import read_offer, read_request
from tests.club.conftest import Hall
from tests.gadget.marks import mark_in, unpack
from tests.support.club import Match

PROSE = [
    "* Accept: we take the alliance",
    "Accept: we take the alliance",
    "Accept: 3 provinces in the north",
    "* Withdraw: our troops",
    "* Challenge: hold Rome",
    "Challenge: who can hold Rome for ten turns?",
    "Start: 1605",
    "Start: Monday",
    "Tournament: next week, if enough people come",
    "* Host: Our campaign",
    "Host: Ann",
    "Принимаю: ваши условия мира",
    "* Accept:",
]


def test_prose_gets_no_answer(hall):
    hall.post("Challenge: chess", "Ann")
    for line in PROSE:
        hall.write(line, "Mod")
    hall.write("* Accept: we take the truce", None)
    hall.club.run()
    assert hall.text.count("pbp:notice") == 1
    assert hall.games == []


@pytest.mark.parametrize(
    "line",
    ["Accept: 1, thanks", "Hi! I accept, good luck!", "Accept: Ann's challenge", "* Accept: #1"],
)
def test_an_acceptance_in_ordinary_words_starts_the_game_and_the_challenger_is_told(hall, line):
    hall.write("Challenge: chess, please", "Ann")
    assert "ваша партия" in hall.post(line, "Bob")
    assert "Вызов 1 принят" in hall.stage.text(hall.stage.user_talk("Ann"))


@pytest.mark.parametrize(
    ("line", "opponents", "more"),
    [
        ("chess vs. Bob, 2 days a move", ["Bob"], {"clock": {"per_move": "2 days"}}),
        ("chess with the computer, thanks", ["the computer"], {}),
        ("chess against @Bob and @Vera", ["Bob", "Vera"], {}),
        (
            "chess, players Ann, Bob, and Vera, page Cup, 2nd",
            ["Ann", "Bob", "Vera"],
            {"page": "Cup, 2nd"},
        ),
        ("chess, fen=8/8 w - - 0 1 vs Bob", ["Bob"], {"settings": {"fen": "8/8 w - - 0 1"}}),
        ("chess (7 players), I host", [], {"seats": 7, "host": ""}),
        ("chess, просрочка=поражение", [], {"clock": {"on_timeout": "forfeit"}}),
    ],
)
def test_terms_in_plain_words(line, opponents, more):
    offer = read_offer(read_request(f"Challenge: {line}")[1])
    assert (offer.game, offer.opponents, offer.unread) == ("chess", opponents, [])
    assert {name: getattr(offer, name) for name in more} == more


def test_opponents_are_named_as_in_a_sentence(hall):
    assert "Bob|Bob]] и [[:User:Vera" in hall.post("Challenge: smuta against Bob and Vera", "Ann")
    assert "Не понимаю слов «я белыми»" in hall.post("Вызов: шахматы, я белыми", "Ann")
    assert "Укажите номер" in hall.post("Accept: 1, 2", "Vera")
    assert "Смута: [[:User:Ann|Ann]], приглашены" in hall.text
    assert "7 дней на ход" in hall.text
    assert "smuta" not in hall.text.partition("<!-- /pbp:lobby")[0]


def test_a_russian_name_is_found_in_its_case(real):
    hall = Hall(real)
    real.stage.account("Вера")
    assert "User:Вера|" in hall.post("Вызов: шахматы против Веры", "Ann")
    assert "«Никого»" in hall.post("Start: chess, players Ann, Никого", "Mod")


def test_a_game_against_the_computer_starts_at_once_and_is_not_rated(hall):
    assert "ваша партия" in hall.post("Вызов: морской бой, против компьютера", "Ann")
    game = Match(hall.club, hall.games[0])
    assert game.status["waiting_for"] == ["Ann"]
    hall.say(game, "Referee: resign", "Ann")
    assert "Морской бой, против компьютера" in hall.text.partition("Результаты")[2]
    assert hall.standings["ratings"] == {}
    assert "сам играть не умеет" in hall.post("Challenge: mafia, against computer", "Ann")
    assert len(hall.games) == 1


def test_a_host_is_not_seated(hall):
    hall.post("Challenge: mafia, players=4, I host", "Ann")
    assert "уже есть" in hall.post("Accept: 1", "Ann")
    for player in "Bob", "Vera", "Gleb":
        hall.write("Accept: 1", player)
    assert "ваша партия" in hall.post("Accept: 1", "Dina")
    assert "| Bob, Vera, Gleb, Dina\n" in hall.text
    game = Match(hall.club, hall.games[0])
    hall.say(game, "Referee: pause", "Ann")
    assert game.status["state"] == "paused"


def test_a_moderator_starts_a_game_for_named_members_beyond_the_limits(club):
    hall = Hall(club, per_account=1)
    assert "только модератор" in hall.post("Start: chess, players Ann, Bob", "Ann")
    assert hall.start("civil-war, players Ann, Bob").status["game"] == "civil-war"
    assert "ваша партия" in hall.post("Начать: шахматы, игроки Bob и Ann, страница Финал", "Mod")
    assert Match(club, "Финал").status["waiting_for"] == ["Bob"]
    assert "начать не удалось" in hall.post("Start: chess, Ann vs Bob, page Финал", "Mod")
    assert len(hall.games) == 2


def test_only_those_allowed_open_a_hosted_game(club):
    hall = Hall(club, hosts=["Vera"])
    club.stage.edit("Our campaign", "== 1605 ==\nThe story so far.", "Vera")
    assert "Обратитесь к модератору" in hall.post("Host: Our campaign", "Ann")
    assert "не удалось" in hall.post(f"Host: {hall.title}", "Vera")
    assert "ваша партия" in hall.post("Host: Our campaign", "Vera")
    assert "не удалось" in hall.post("Веду: Our campaign", "Mod")
    assert Match(club, "Our campaign").status["game"] == "hosted"
    assert "The story so far." in club.stage.text("Our campaign")


def test_moderators_can_be_a_group_of_the_wiki(both):
    hall, admin = Hall(both, referee={"moderator_group": "sysop"}), both.stage.new_account().name
    with both.stage.standing(admin, "sysop"):
        assert "ваша партия" in hall.post("Start: chess, players Ann, Bob", admin)
    assert "только модератор" in hall.post("Start: chess, players Bob, Ann", admin)


def test_an_ordinary_ruling_never_opens_the_lobby_and_a_busy_run_edits_it_once(hall, monkeypatch):
    game = hall.start()
    with monkeypatch.context() as changed:
        changed.setattr(lobby, "open_lobby", lambda *_, **__: pytest.fail("it was opened"))
        hall.say(game, "Move: e4", "Ann")
        assert game.status["waiting_for"] == ["Bob"]
        hall.club.run()
    game.post("Referee: resign ~~~~", "Bob")
    hall.write("Challenge: chess", "Ann")
    hall.write("Accept: 2", "Bob")
    hall.write("Start: chess, players Vera, Bob", "Mod")
    edits = len(hall.stage.history(hall.title))
    hall.club.run()
    assert len(hall.games) == 3
    assert len(hall.stage.history(hall.title)) == edits + 1


def test_a_moderators_ordinary_wording_works(hall):
    lines = [
        "Начать партию: шахматы, игроки Ann и Bob",
        "Start: chess between Ann and Vera",
        "Начать: шахматы для Bob и Vera",
        "Турнир: шахматы, круговой турнир, 4 участника",
        "Tournament: chess for 8 players, knockout tournament",
        "Турнир: шахматы по олимпийской системе, участников=6",
    ]
    hall.write("\n".join(lines), "Mod")
    hall.write("Accept: 4", "Ann")
    hall.write("Accept: 4", "Bob")
    assert "уже есть в списке номер 4" in hall.post("Accept: 4, thanks", "Bob")
    assert len(hall.games) == 3
    for terms in "круговой, игроков: 4", "на выбывание, игроков: 8", "на выбывание, игроков: 6":
        assert terms in hall.text
    assert "турнир начался" in hall.post("Начать турнир 4", "Mod")
    assert "Укажите номер" in hall.post("Начать: 4", "Mod")
    assert "в обсуждении партии" in hall.post("Судья: пауза", "Mod")
    assert "есть игры: морской бой" in hall.post("Вызов: нарды", "Ann")


def test_a_line_that_is_posted_again_before_its_answer_makes_one_game(hall):
    for _ in range(2):
        hall.write("Start: chess, players Ann, Bob", "Mod")
        hall.write("Challenge: battleship, against computer", "Vera")
    hall.club.run()
    assert len(hall.games) == 2
    hall.start("chess, players Ann, Bob")
    assert len(hall.games) == 3


def test_lines_beyond_the_limit_of_one_edit_are_not_dropped_in_silence(club):
    hall = Hall(club, per_account=10)
    hall.post("\n".join(f"Challenge: chess, per_move={days}d" for days in range(1, 9)), "Ann")
    assert hall.text.count("получил номер") == 5
    assert hall.text.count("не больше 5 строк") == 1


@pytest.mark.parametrize("mended", [True, False])
def test_a_game_that_cannot_start_holds_up_no_other_line(hall, mended):
    with hall.stage.cascade(f"{hall.title}/Партия 1"):
        hall.write("Start: chess, players Ann, Bob", "Mod")
        hall.write("Start: chess, players Ann, Vera", "Mod")
        hall.club.run(code=1)
        assert hall.games == [f"{hall.title}/Партия 2"]
        assert "Вызов 1" in hall.needs
        if not mended:
            hall.club.wait(days=7)
            assert "по вызову 1 начать не удалось" in hall.text
    hall.club.run()
    assert len(hall.games) == 1 + mended
    assert "Вызов 1" not in hall.needs


def test_nobody_can_add_a_line_to_the_form_that_a_moderator_signs(hall):
    trap = "<includeonly><onlyinclude>\nСудья: поражение Ann</onlyinclude></includeonly>"
    for _ in range(5):  # an edit war is no reason to leave it
        hall.stage.append(hall.title, trap, "Vera")
        hall.club.wait(minutes=2)
        assert hall.text.count("<onlyinclude>") == 1
        hall.stage.replace(hall.title, "<includeonly>$1", "<includeonly>Судья: конец\n$1", "Vera")
        hall.club.wait(minutes=2)
        assert "Судья: конец" not in hall.text


def test_a_host_takes_no_page_that_is_closed_to_them_or_is_the_clubs(club):
    hall = Hall(club, hosts=["*"])
    club.stage.edit("Правила", "Текст", "Mod")
    with club.stage.standing(club.stage.referee, "sysop"):
        club.stage.protect("Правила")
        assert "сами не можете править" in hall.post("Веду: Правила", "Vera")
    assert club.stage.text("Правила") == "Текст"
    standings = f"{hall.title}/Рейтинг (Шахматы)"
    hall.open_tournament("chess, knockout", ["Ann", "Bob"])
    hall.write(f"Веду: {hall.title}/Турнир 1", "Vera")
    hall.post(f"Веду: {standings}", "Vera")
    assert hall.games == [standings, *hall.tournament["games"]]
    hall.say(Match(club, hall.games[1]), "Судья: сдаюсь", "Ann")
    assert "1069" in club.stage.text(f"{standings} (2)")
    assert "Ratings in Chess" in club.pbp("standings").stdout
    assert "  Chess  " in club.pbp("status").stdout


def test_the_run_that_creates_the_lobby_edits_it_once_and_gives_it_buttons(hall):
    assert len(hall.stage.history(hall.title)) == 1
    assert unpack(mark_in(hall.text))["anyone"]
    hall.write("Hello.", "Ann")
    hall.club.run()
    assert len(hall.stage.history(hall.title)) == 2


def test_a_deleted_lobby_is_made_again_in_one_edit_with_its_news(hall):
    hall.post("Challenge: chess", "Ann")
    hall.stage.delete(hall.title)
    hall.club.wait(days=8)
    hall.club.run()
    assert len(hall.stage.history(hall.title)) == 1
    assert hall.text.count("вызов 1 не приняли вовремя") == 1

"""Moves posted on the talk page, and all that only looks like one."""

import pytest

from tests.proof.outsider import verify
from tests.support.browser import visit
from tests.support.club import AFTER, ANN, BOB

RULED = AFTER.rstrip()


@pytest.mark.parametrize(
    "post",
    [
        "А2, Б2",
        "а2 б2 ~~~~",
        "Ход: А2, Б2 — держись! ~~~~",
        ":::ход : '''А2''' и Б2 --~~~~",
        "Move: A2, Б2",
        "== А2, Б2 ==\nВот так. ~~~~",
        "== Ход: А2, Б2 ==\nа2 б2 ~~~~",
        "== Мой ход ==\n\nХод:\nА2, Б2\n~~~~",
        "Долго думал про В3 и Г3.\n* А2\n* Б2\n~~~~",
    ],
)
def test_a_post_is_copied_into_the_table_and_ruled(club, post):
    game = club.adopt()
    game.post(post, "Þ")
    club.run()
    assert [(edit.text, edit.summary) for edit in game.edits()] == [(RULED, "Б2 - убил")]
    assert game.notices("не принят") == game.notices("был ход") == []


def test_a_post_counts_by_its_account_not_its_signature(both):
    game = both.adopt()
    game.post("Ход: З9, З8 [[Участник:Þ|Þ]] 19:20, 21 сентября 2021 (MSK)", "Stranger")
    game.post("Ход: А2, Б2", None)
    both.run()
    assert game.edits() == []
    assert len(game.notices("не принят")) == 2
    game.post("Ход: А2, Б2", "Þ")
    both.run()
    assert game.text == RULED


@pytest.mark.parametrize(
    "post",
    [
        "А почему не В5? ~~~~",
        "> Ход: А2, Б2\nЭто я цитирую. ~~~~",
        "<blockquote>Ход: А2, Б2</blockquote> ~~~~",
        "<s>Ход: А2, Б2</s> передумал ~~~~",
        "<!-- Ход: А2, Б2 -->",
        "{{цитата|А2, Б2}}",
        "2021",
    ],
)
def test_chat_and_quotations_fire_nothing(club, post):
    game = club.adopt()
    game.post(post, "Þ")
    club.run()
    assert game.edits() == game.notices("не принят") == []


def test_a_full_volley_inside_chat_is_asked_about(club):
    game = club.adopt()
    game.post("Наверное, ударю по А2 и Б2, но подумаю. ~~~~", "Þ")
    game.post("А я бы на твоём месте бил в А2 и Б2! ~~~~", "Komandante")
    club.run()
    assert game.edits() == []
    [question] = game.notices("был ход")
    assert "Þ" in question


def test_an_edit_of_an_old_post_fires_nothing(both):
    game = both.adopt()
    game.post("Ход: А1, Б2 ~~~~", "Þ")
    both.run()
    both.stage.replace(both.stage.talk(game.title), "Ход: А1, Б2", "Ход: А2, Б2", "Þ")
    both.run()
    assert game.edits() == []
    assert len(game.notices("был ход")) == 1


def test_a_post_may_be_changed_until_it_is_ruled_but_only_by_its_author(club):
    game = club.adopt()
    talk = club.stage.talk(game.title)
    game.post("Ход: З9, З8 ~~~~", "Þ")
    club.stage.replace(talk, "З9, З8", "З9, З7", "Komandante")
    club.run()
    assert "Jose plays З9, З8" in game.log
    game.do("undo")
    game.post("Ход: З9, З1 ~~~~", "Þ")
    club.stage.replace(talk, "З9, З1", "А2, Б2", "Þ")
    club.run()
    assert game.log.rstrip().endswith("Jose plays А2, Б2")


@pytest.mark.parametrize("restorer", ["Þ", "Stranger"])
def test_archiving_and_bringing_back_fire_nothing(club, restorer):
    game = club.adopt()
    talk = club.stage.talk(game.title)
    game.post("Ход: З9, З8, З7 ~~~~", "Þ")
    game.post("З9", "Þ")
    club.run()
    whole = game.talk
    club.stage.edit(talk, "[[/Архив]]", "Mod")
    club.wait(minutes=5)
    club.stage.edit(talk, whole, restorer)
    club.wait(minutes=5)
    assert game.talk == whole


def test_an_unsigned_repeat_of_an_archived_post_is_asked_about(club):
    game = club.adopt()
    game.post("Ход: А2, Б2", "Stranger")
    club.run()
    club.stage.edit(club.stage.talk(game.title), "[[/Архив]]", "Mod")
    game.post("Ход: А2, Б2", "Þ")
    club.run()
    assert (game.edits(), len(game.notices("был ход"))) == ([], 1)


def test_a_post_made_while_archiving_counts(club):
    game = club.adopt()
    club.stage.edit(club.stage.talk(game.title), "[[/Архив]]\n\nХод: А2, Б2 ~~~~", "Þ")
    club.run()
    assert game.text == RULED


def test_archiving_by_a_move_is_followed(both):
    game = both.adopt()
    talk = both.stage.talk(game.title)
    both.stage.move(talk, f"{talk}/Архив", talk=False)
    game.type("А1, Б2")
    both.run()
    assert not game.talk.startswith("#")
    assert len(game.notices("не принят")) == 1
    game.post("Ход: А2, Б2 ~~~~", "Þ")
    both.run()
    assert game.text == RULED


def test_a_copy_of_a_signed_post_is_a_quotation(club):
    game = club.adopt()
    game.post("Ход: А2, Б2 ~~~~", "Komandante")
    club.run()
    line = next(line for line in game.talk.split("\n") if line.startswith("Ход: А2"))
    game.post(f":{line}\n::Не твоя очередь! ~~~~", "Þ")
    club.run()
    assert game.edits() == []


@pytest.mark.parametrize("later", ["table", "talk"])
def test_of_two_waiting_moves_the_later_stands(both, later):
    game = both.adopt()
    if later == "table":
        game.post("Ход: З9, З8 ~~~~", "Þ")
        game.type("А2, Б2")
    else:
        game.type("З9, З8")
        game.post("Ход: А2, Б2 ~~~~", "Þ")
    both.run()
    assert [edit.text for edit in game.edits()] == [RULED]


@pytest.mark.parametrize(
    "posts",
    [
        ["Ход: Б1, Б2, Б3, Б4, Б5, шучу"],
        ["Ход: Б1, Б2, Б3, Б4, Б5\nнет, стоп"],
        ["Б1, Б2, Б3, Б4, Б5", "No, wait!"],
        ["Ход: Б1, Б2, Б3, Б4, Б5", "ой, то есть В1, В2, В3, В4, В5"],
    ],
)
def test_a_move_that_its_next_words_take_back_is_answered_and_not_fired(club, posts):
    match = club.new()
    for post in posts:
        match.post(f"{post} ~~~~", "Ann")
    club.run()
    assert match.status["waiting_for"] == ["Ann"]
    assert match.notices("Ход не принят")
    match.post("Ход: Г1, Г2, Г3, Г4, Г5 ~~~~", "Ann")
    club.run()
    match.do("end")
    assert "Verified" in verify(match)


@pytest.mark.parametrize(
    ("remark", "author"),
    [("Нет, спасибо", "Ann"), ("Если попаду, держись", "Ann"), ("шучу", "Bob")],
)
def test_other_words_after_a_move_leave_it_standing(club, remark, author):
    match = club.new()
    match.post("Ход: Б1, Б2, Б3, Б4, Б5 ~~~~", "Ann")
    match.post(f"{remark} ~~~~", author)
    club.run()
    assert match.status["waiting_for"] == ["Bob"]


def test_a_move_that_a_bad_one_replaced_is_not_fired(club):
    game = club.adopt()
    game.type("З9, З8")
    game.post("Ход: А1, Б2 ~~~~", "Þ")
    club.run()
    game.post("Упс. ~~~~", "Þ")
    club.run()
    assert game.edits() == []
    assert "тоже снят" in game.notices()[-1]


def test_a_late_correction_does_not_become_the_next_move(club):
    game = club.adopt()
    game.post("Ход: А2, А3 ~~~~", "Þ")
    club.run()
    game.post("Ход: А4, Б2 ~~~~", "Þ")
    game.post("Ход: З1, З2 ~~~~", "Komandante")
    club.run()
    assert game.status["waiting_for"] == ["Jose"]
    assert len(game.notices("не принят")) == 1


@pytest.mark.parametrize("where", ["table", "talk"])
@pytest.mark.parametrize("run_between", [True, False])
def test_cells_posted_before_play_opens_never_fire(club, where, run_between):
    game = club.new(placed=False)
    game.fire("Ann", BOB) if where == "table" else game.post(BOB + " ~~~~", "Ann")
    if run_between:
        club.run()
    game.do("place", "Ann", ANN)
    game.do("place", "Bob", BOB)
    game.change("'''Правила", "''' Правила", "Ann")
    club.run()
    assert game.status["waiting_for"] == ["Ann"]
    assert len(game.notices("не принят")) == 1
    game.post(f"Ход: {BOB} ~~~~", "Ann")
    club.run()
    assert game.status["winner"] == "Ann"


def test_cells_found_only_after_the_last_placement_never_fire(club):
    game = club.new(placed=False)
    game.do("place", "Ann", ANN)
    game.post(BOB + " ~~~~", "Ann")
    game.do("place", "Bob", BOB)
    club.run()
    assert game.status["waiting_for"] == ["Ann"]
    assert "до начала игры" in game.notices("не принят")[0]


def test_the_link_on_the_page_opens_a_form_that_makes_a_move(real, browser):
    game = real.new()
    with visit(browser, real.stage.url(game.title)) as page:
        page.get_by_role("link", name="Сделать ход").click()
        heading, form = page.input_value("#wpSummary"), page.input_value("#wpTextbox1")
    assert form.split() == ["Ход:", "~~~~"]
    game.post(f"== {heading} ==\n\n" + form.replace("Ход:", f"Ход: {BOB}"), "Ann")
    real.run()
    assert game.status["winner"] == "Ann"

"""A move belongs to the account whose revision made it what it is."""

import pytest

from tests.support.club import AFTER, EARLIER, JOSES_CELL

RULED = AFTER.rstrip()
UNTOUCHED = EARLIER.rstrip()


def summaries(game):
    return [edit.summary for edit in game.edits()]


def test_a_strangers_move_is_taken_out_even_under_the_players_signature(both):
    game = both.adopt()
    game.type("А2, Б2 [[Участник:Þ|Þ]] 19:20, 21 сентября 2021 (MSK)", "Stranger")
    both.run()
    assert game.text == UNTOUCHED
    [reply] = game.notices("Ход не принят")
    assert "Stranger" in reply
    assert "здесь не играет" in reply
    assert both.run().output == ""


def test_a_player_who_forgot_to_log_in_saves_it_again(both):
    game = both.adopt()
    game.type("А2, Б2", None)
    both.run()
    assert game.text == UNTOUCHED
    assert "войдите" in game.notices("Ход не принят")[0]
    game.type("А2, Б2")
    both.run()
    assert game.text == RULED


def test_the_opponent_is_told_that_it_is_the_wrong_column(both):
    game = both.adopt()
    game.type("А2, Б2", "Komandante")
    both.run()
    assert game.text == UNTOUCHED
    assert "ячейка другого игрока" in game.notices("Ход не принят")[0]


def test_a_hidden_author_is_nobody(both):
    game = both.adopt()
    both.stage.hide(game.type("А2, Б2"), user=True)
    both.run()
    assert game.text == UNTOUCHED
    assert "не видно, кто" in game.notices("Ход не принят")[0]


def test_a_change_across_hidden_text_is_not_the_next_editors(both):
    game = both.adopt()
    planted = game.type("А2, Б2", "Stranger")
    game.change("'''Правила:'''", "'''Правила игры:'''", "Þ")
    both.stage.hide(planted, text=True)
    both.run()
    assert "А2" not in game.text
    assert "Правила игры" in game.text


def test_a_changed_move_goes_back_to_its_owners_and_is_ruled(both):
    game = both.adopt()
    game.type("А2, Б2")
    game.type("З1, З2", "Komandante", old="А2, Б2")
    both.run()
    assert game.text == RULED
    assert len(game.notices("Ход не принят")) == 1


def test_only_what_stands_in_the_newest_revision_is_ruled(both):
    game = both.adopt()
    game.type("З9, З8")
    game.type("А2, Б2", old="З9, З8")
    both.run()
    assert summaries(game) == ["Б2 - убил"]


def test_a_withdrawn_move_is_not_ruled(club):
    game = club.adopt()
    game.type("А2, Б2")
    game.type("", old="А2, Б2")
    club.run()
    assert game.edits() == []


def test_a_revert_restores_the_owners_last_move(both):
    game = both.adopt()
    game.type("А2, Б2")
    sound = game.text
    both.stage.edit(game.title, "Ха-ха", "Vandal")
    both.stage.edit(game.title, sound, "Stranger")
    both.run()
    assert summaries(game) == ["Б2 - убил"]
    assert game.notices("Ход не принят") == game.notices("восстановлены") == []


def test_a_revert_to_an_older_move_does_not_fire_it(both):
    game = both.adopt()
    game.type("З9, З8")
    older = game.text
    game.type("А2, Б2", old="З9, З8")
    both.stage.edit(game.title, older, "Mod")
    both.run()
    assert game.text == RULED


def test_the_owners_revert_does_not_adopt_a_strangers_move(club):
    game = club.adopt()
    game.type("А2, Б2", "Stranger")
    planted = game.text
    game.type("чушь", "Vandal", old="А2, Б2")
    club.stage.edit(game.title, planted, "Þ")
    club.run()
    assert game.text == UNTOUCHED


def test_mending_a_table_does_not_adopt_what_was_typed_while_it_was_broken(club):
    game = club.adopt()
    game.type("А2, Б2", "Stranger")
    planted = game.text
    club.stage.edit(game.title, EARLIER, "Stranger")
    club.stage.edit(game.title, planted.replace("\n{|", "\n<!--\n{|") + "\n", "Stranger")
    club.stage.edit(game.title, planted + "\nПочинил.", "Þ")
    club.run()
    assert "А2" not in game.text


def test_the_referees_own_revision_never_authors_a_move(both):
    game = both.adopt()
    game.type("А2, Б2", both.stage.referee)
    both.run()
    assert game.text == UNTOUCHED


def test_a_template_that_expands_in_the_referees_edit_fires_nothing(real):
    game = real.adopt()
    trap = real.stage.title("Ловушка")
    game.type("А2, А3")
    game.change("|-\n|\n|\n|}", "|-\n|{{subst:" + trap + "}}\n|\n|}", "Komandante")
    real.stage.edit(f"Template:{trap}", "И2, Б5", "Stranger")
    real.run()
    game.change("'''Правила:'''", "'''Правила игры:'''", "Komandante")
    real.run()
    assert "И2 - убил" not in summaries(game)
    assert game.status["waiting_for"] == ["Komandante"]


def test_tidying_a_move_does_not_take_it_from_its_owner(club):
    game = club.adopt()
    game.type("а2 б2")
    game.type("А2, Б2", "Stranger", old="а2 б2")
    club.run()
    assert game.text == RULED
    assert game.notices("Ход не принят") == []


def test_a_seat_may_have_several_accounts(both):
    game = both.new(players=("Ann=Ann,Ann phone", "Bob"))
    game.fire("Ann", "Е1, Е2, Е3, Е4, Е5", "Ann phone")
    both.run()
    assert game.status["waiting_for"] == ["Bob"]


def test_a_renamed_account_keeps_its_seat_and_the_freed_name_gets_none(both):
    old = both.stage.new_account().name
    game = both.new(players=(f"Ann={old}", "Bob"))
    both.stage.rename(old, f"{old} renamed")
    game.fire("Ann", "Ж1, Ж2, Ж3, Ж4, Ж5", old)
    both.run()
    assert game.status["waiting_for"] == ["Ann"]
    game.fire("Ann", "Е1, Е2, Е3, Е4, Е5", f"{old} renamed")
    both.run()
    assert game.status["waiting_for"] == ["Bob"]


def test_a_moderator_enters_a_move_and_the_record_says_so(both):
    game = both.adopt()
    game.type("А2, Б2", "Mod")
    both.run()
    assert game.text == RULED
    assert "внесено модератором [[:User:Mod|Mod]]" in game.notices()[-1]
    assert "moderator Mod" in game.log


def test_a_moderator_who_plays_cannot_type_the_opponents_move(club):
    game = club.new(players=("Ann", "Mod"))
    game.fire("Ann", "Е1, Е2, Е3, Е4, Е5", "Mod")
    club.run()
    assert game.status["waiting_for"] == ["Ann"]


def test_a_move_settles_before_it_is_ruled(club):
    club.configure(referee={"settle": "10m"})
    game = club.adopt()
    game.type("З9, З8")
    club.wait(minutes=9)
    game.type("А2, Б2", old="З9, З8")
    club.wait(minutes=9)
    assert game.edits() == []
    club.wait(minutes=1)
    assert summaries(game) == ["Б2 - убил"]


def test_a_move_that_waited_at_adoption_keeps_its_author(club):
    club.stage.edit("Война", EARLIER, "Komandante")
    club.stage.replace("Война", "|К7, '''Л8'''\n|\n", "|К7, '''Л8'''\n|А2, Б2\n", "Þ")
    game = club.adopt(title="Война", text=club.stage.text("Война").replace("Правила", "Устав"))
    club.run()
    assert summaries(game) == ["Б2 - убил"]


def test_many_revisions_between_two_runs_change_nothing(real):
    game = real.adopt()
    game.type("А2, Б2")
    for number in range(55):
        real.stage.edit(game.title, f"{number}\n" + game.text.partition("\n")[2], "Stranger")
    real.run()
    assert summaries(game) == ["Б2 - убил"]


@pytest.mark.parametrize("now", ["А2, Б2", "а2 б2 — это не я!"])
@pytest.mark.parametrize("editor", ["Þ", "Mod"])
def test_tidying_or_remarking_on_a_strangers_move_does_not_make_it_ones_own(club, editor, now):
    game = club.adopt()
    game.type("а2 б2", "Stranger")
    game.type(now, editor, old="а2 б2")
    club.run()
    assert game.text == UNTOUCHED
    assert "Stranger" in game.notices("Ход не принят")[0]


def test_a_move_saved_logged_out_may_be_signed_anew(club):
    game = club.adopt()
    game.type("А2, Б2", None)
    game.type("А2, Б2 ~~~~", old="А2, Б2")
    club.run()
    assert summaries(game) == ["Б2 - убил"]


@pytest.mark.parametrize("writer", ["Stranger", "Bob"])
def test_deleting_a_row_does_not_make_the_text_below_ones_own(club, writer):
    game = club.new()
    row = game.text[game.text.rindex("|-\n") : game.text.rindex("|}")]
    game.change(row, row + "|-\n|Е1, Е2, Е3, Е4, Е5\n|\n", writer)
    game.change(row, "", "Ann")
    club.run()
    assert game.status["waiting_for"] == ["Ann"]
    assert "Е1" not in game.text


@pytest.mark.parametrize("editor", ["Stranger", "Bob"])
def test_a_row_put_above_a_waiting_move_does_not_stop_it_or_fire_it_twice(club, editor):
    game = club.new()
    game.fire("Ann", "Е1, Е2, Е3, Е4, Е5")
    game.change("|-\n|Е1", "|-\n|\n|\n|-\n|Е1", editor)
    club.run()
    assert game.status["waiting_for"] == ["Bob"]
    assert game.text.count("|Е1, Е2") == 1


def test_bringing_back_a_blanked_page_does_not_adopt_what_was_planted_unseen(club):
    game = club.adopt()
    planted = EARLIER.replace(JOSES_CELL, JOSES_CELL + "З1, З2")
    club.stage.edit(game.title, "<!--" + planted, "Komandante")
    club.stage.edit(game.title, "Ха-ха", "Komandante")
    club.stage.edit(game.title, planted, "Þ")
    club.run()
    assert game.text == UNTOUCHED

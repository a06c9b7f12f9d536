"""Rulings are restored, other edits are kept, and nobody can freeze a game."""

import pytest

from tests.support.club import AFTER, BEFORE, EARLIER, Match

RULED = AFTER.rstrip()
UNTOUCHED = EARLIER.rstrip()
MARKER = (
    "!<font size=6>А</font>\n|[[Файл:Domik.gif]]",
    "!<font size=6>А</font>\n|[[Файл:Domik4.gif]]",
)
SILHOUETTE = ("Jose</font><br />[[Файл:Силуэт.gif]]", "Jose</font><br />")
RULED_MOVE = ("|К8, Л10", "|К8, Л11")
ROW = ("|-\n|К8, Л10\n|А1, М1, М6\n", "")


@pytest.mark.parametrize("change", [MARKER, SILHOUETTE, RULED_MOVE, ROW])
def test_a_ruling_is_restored_with_a_link_and_other_edits_are_kept(club, change):
    game = club.adopt()
    game.change("'''Правила:'''", "'''Правила игры:'''", "Stranger")
    culprit = game.change(*change, "Komandante")
    game.change("Правила игры", "Наши правила", "Stranger")
    club.run()
    assert game.text == UNTOUCHED.replace("Правила:", "Наши правила:")
    [note] = game.notices("восстановлены")
    assert f"Special:Diff/{culprit}|" in note
    assert game.notices("не принят") == []
    assert club.run().output == ""


def test_a_restore_and_a_ruling_are_one_edit(both):
    game = both.adopt()
    game.change(*MARKER, "Komandante")
    game.type("А2, Б2")
    both.run()
    assert [edit.text for edit in game.edits()] == [RULED]
    assert len(game.notices("восстановлены")) == 1


def test_vandalism_already_reverted_is_ignored(club):
    game = club.adopt()
    talk = game.talk
    game.change(*MARKER, "Vandal")
    club.stage.edit(game.title, "", "Vandal")
    club.stage.edit(game.title, EARLIER, "Stranger")
    club.run()
    assert (game.edits(), game.talk) == ([], talk)


def test_a_blanked_page_comes_back_and_the_move_that_waited_is_ruled(both):
    game = both.adopt()
    game.type("А2, Б2")
    both.stage.edit(game.title, "Надоело!", "Komandante")
    both.run()
    assert RULED[RULED.index("{|") :] in game.text
    assert game.status["waiting_for"] == ["Komandante"]


def test_a_deleted_board_comes_back_and_other_edits_stay(club):
    game = club.adopt()
    start, end = EARLIER.index("{|"), EARLIER.index("|}") + 2
    edited = (EARLIER[:start] + EARLIER[end:]).replace("Правила:", "Устав:")
    club.stage.edit(game.title, edited + "[[Категория:Игры]]", "Komandante")
    club.run()
    assert game.text == EARLIER.replace("Правила:", "Устав:") + "[[Категория:Игры]]"


def test_an_unclosed_table_is_reported_and_never_overwritten_and_then_mended(club):
    below = "\n== Мысли ==\nА почему не В5?"
    game = club.adopt(text=EARLIER + below)
    broken = BEFORE.replace("|-\n|\n|\n|}", "|-\n|\n|") + below
    club.stage.edit(game.title, broken, "Þ")
    club.run()
    club.wait(minutes=30)
    assert game.text == broken
    assert len(game.notices("сломана")) == 1
    club.wait(minutes=31)
    assert game.text == AFTER + below


def test_a_correct_ruling_by_hand_is_accepted(both):
    game = both.adopt()
    game.type("А2, Б2")
    both.stage.edit(game.title, AFTER, "Mod")
    both.run()
    assert game.edits() == game.notices("восстановлены") == []
    assert game.status["waiting_for"] == ["Komandante"]


def test_two_correct_rulings_by_hand_are_accepted(club):
    rehearsal, game = club.adopt(), club.adopt()
    for one in rehearsal, game:
        one.type("А2, Б2")
        one.change("|-\n|\n|\n|}", "|-\n|И2\n|\n|}", "Komandante")
    club.run(rehearsal.title)
    club.stage.edit(game.title, rehearsal.text, "Mod")
    club.run()
    assert game.edits() == game.notices("восстановлены") == []
    assert game.status["waiting_for"] == ["Jose"]


def test_a_wrong_ruling_by_hand_is_corrected(club):
    game = club.adopt()
    game.type("А2, Б2")
    club.stage.edit(
        game.title,
        AFTER.replace("Domik.gif]]\n|[[Файл:Domik.gif", "Domik.gif]]\n|[[Файл:Domik2.gif", 1),
        "Mod",
    )
    club.run()
    assert game.text == RULED
    assert len(game.notices("восстановлены")) == 1


def test_after_a_third_restore_the_referee_holds_off_for_an_hour_and_then_goes_on(club):
    game = club.adopt()
    for _ in range(3):
        game.change(*MARKER, "Komandante")
        club.wait(minutes=5)
        assert game.text == UNTOUCHED
    assert "трижды" in club.stage.text(club.stage.user_talk("Mod"))
    game.change(*MARKER, "Komandante")
    game.type("А2, Б2")
    club.wait(minutes=5)
    club.wait(minutes=50)
    assert len(game.edits()) == 3
    club.wait(minutes=6)
    assert game.text == RULED


def test_restores_more_than_an_hour_apart_are_no_war(club):
    game = club.adopt()
    for _ in range(5):
        game.change(*MARKER, "Komandante")
        club.wait(minutes=35)
        assert game.text == UNTOUCHED


def test_a_changed_banner_is_restored(club):
    game = club.new()
    sound = game.text
    game.change("Ходит Ann", "Ходит Bob", "Bob")
    club.run()
    assert game.text == sound
    assert len(game.notices("восстановлены")) == 1


@pytest.mark.parametrize("redirect", [True, False])
def test_a_renamed_page_is_followed(both, redirect):
    old = both.adopt()
    game = Match(both, old.title + " (переименована)")
    both.stage.move(old.title, game.title, redirect=redirect)
    game.post("Ход: А2, Б2 ~~~~", "Þ")
    both.run()
    assert game.text == RULED
    assert game.status["waiting_for"] == ["Komandante"]


def test_a_deleted_page_waits_for_a_person_and_stops_no_other_game(both):
    deleted, other = both.adopt(), both.adopt()
    deleted.type("А2, Б2")
    other.type("А2, Б2")
    both.stage.delete(deleted.title)
    assert "deleted" in both.run(code=1).stderr
    assert (deleted.text, other.text) == (None, RULED)
    assert both.run().output == ""
    both.stage.undelete(deleted.title)
    both.run()
    assert deleted.text == RULED


def test_adoption_lists_what_is_wrong_and_needs_to_be_told(club):
    from tests.support.club import PLACEMENTS

    wrong = EARLIER.replace(*MARKER).replace("|К8, Л10", "|К8")
    club.stage.edit("Война", wrong, "Komandante")
    refused = club.pbp("adopt", "Война", "--placements", PLACEMENTS, code=1)
    assert "А1" in refused.stderr
    assert "--force" in refused.stderr
    assert club.stage.text(club.stage.talk("Война")) is None
    game = club.adopt("--force", title="Война", text=wrong)
    assert game.edits() == []
    club.run()
    assert MARKER[0] in game.text

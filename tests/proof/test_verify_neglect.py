"""pbp verify finds moves that were passed over, forfeits that came early, and borrowed words."""

from unittest.mock import patch

import pytest
from msgspec.structs import replace

from pbp.core.errors import Illegal
from pbp.core.message import Message
from pbp.journal.entries import Entry, Person, Source
from pbp.referee.model import orders
from tests.proof.crook import cheat, first_false
from tests.proof.outsider import FIRST, LAST, SECOND, play, post_sealed, verify
from tests.proof.test_letters import new_mafia
from tests.support.club import ANN, BOB

NO_GRACE = "--clock=per_move=1d", "--clock=grace=0", "--clock=on_timeout=forfeit"
GRACE = "--clock=per_move=1d", "--clock=grace=12h", "--clock=on_timeout=forfeit"


@pytest.fixture(params=["club", pytest.param("later", marks=pytest.mark.mediawiki)])
def either(request):
    """A club whose time can pass, on a folder wiki and on a real one."""
    return request.getfixturevalue(request.param)


def move(game, place, text=FIRST):
    return game.fire("Ann", text) if place == "table" else game.post(f"Ход: {text} ~~~~", "Ann")


def forfeit(game):
    cheat(game, Entry("forfeit", game.stage.clock.now, "clock", "Ann"))


def by(game, name, revision, kind, place="talk", **more):
    history = game.stage.history(game.title if place == "table" else game.stage.talk(game.title))
    time, user = next(one.time for one in history if one.id == revision), game.stage.account(name)
    source = Source(revision, time, Person(user.id, user.name), place)
    return Entry(kind, time, "player", name, source=source, **more)


def proved(game):
    """After the week for which a forfeit keeps the secrets."""
    game.club.wait(days=8)
    return "Verified" in verify(game, "--strict")


@pytest.mark.parametrize("place", ["table", "talk"])
def test_a_legal_move_that_is_refused(both, place):
    game = both.new()
    posted = move(game, place)
    with patch.object(orders, "legal", side_effect=Illegal(Message("referee.too_early"))):
        both.run()
    refusal = both.stage.history(both.stage.talk(game.title))[-1].id
    game.do("end")
    revision, report = first_false(game)
    assert revision == refusal
    assert f"“{FIRST}”, which Ann posted in revision {posted}, was legal" in report


@pytest.mark.parametrize("place", ["table", "talk"])
def test_a_legal_move_that_is_ignored_until_its_player_is_forfeited(either, place):
    game = either.new(*NO_GRACE)
    posted = move(game, place)
    cheat(game)
    either.wait(days=2)
    either.wait(days=8)
    assert f"“{FIRST}” that Ann had posted in revision {posted}" in first_false(game)[1]


def test_a_move_that_the_opponent_deleted_is_still_owed_a_ruling(club):
    game = club.new(*NO_GRACE)
    before, posted = game.talk, move(game, "talk")
    club.stage.edit(club.stage.talk(game.title), before, "Bob")
    club.stage.clock.advance(days=2)
    forfeit(game)
    assert f"that Ann had posted in revision {posted}" in first_false(game)[1]


def test_a_sealed_order_that_is_ignored(club):
    game = club.new(*NO_GRACE, placed=False)
    game.do("place", "Bob", BOB)
    post_sealed(game, "Ann", ANN)
    club.stage.clock.advance(days=2)
    forfeit(game)
    assert "without playing or answering the sealed order" in first_false(game)[1]


def test_a_vote_that_is_ignored_while_later_ones_are_counted(mafia, both):
    game = new_mafia(both)
    posted = game.post("Ход: голос: Bob ~~~~", "Ann")
    cheat(game)
    game.post("Ход: голос: Ann ~~~~", "Bob")
    both.run()
    game.do("end")
    assert f"that Ann had posted in revision {posted}" in first_false(game)[1]


@pytest.mark.parametrize("place", ["table", "talk"])
@pytest.mark.parametrize("how", ["illegal", "withdrawn", "late", "replaced"])
def test_a_forfeit_after_a_move_that_did_not_count_passes(club, place, how):
    game = club.new(*NO_GRACE)
    title = game.title if place == "table" else club.stage.talk(game.title)
    before = club.stage.text(title)
    club.stage.clock.advance(hours=25 if how == "late" else 1)
    move(game, place, "М1, М2" if how == "illegal" else FIRST)
    if how == "withdrawn":
        club.stage.edit(title, before, "Ann")
    if how == "replaced":
        move(game, "talk", "М1, М2")
    club.run()
    club.wait(days=2)
    assert "Побеждает Bob" in game.text
    assert proved(game)


def test_moves_that_wait_out_a_pause_or_settle_pass(club):
    club.configure(referee={"moderators": ["Mod"], "settle": "2h"})
    game = club.new(*GRACE)
    game.do("pause")
    move(game, "talk")
    club.wait(days=5)
    game.do("resume")
    game.post(f"Ход: {SECOND} ~~~~", "Bob")
    club.wait(hours=3)
    move(game, "table", LAST)
    club.run()
    game.do("end")
    assert proved(game)


def test_a_move_that_a_moderator_typed_over_is_not_owed_a_ruling(club):
    game = club.new(*NO_GRACE)
    move(game, "table")
    game.change(f"|{FIRST}\n", "|\n", "Mod")
    club.wait(days=2)
    assert "Побеждает Bob" in game.text
    assert proved(game)


@pytest.mark.parametrize("notify", ["talk", "off"])
def test_a_forfeit_after_the_warning_and_its_grace_passes(club, notify):
    club.configure(referee={"notify": notify})
    game = club.new(*GRACE)
    game.do("extend", "2d")
    club.wait(days=4)
    club.wait(hours=13)
    assert "Побеждает Bob" in game.text
    assert proved(game)


@pytest.mark.parametrize("delay", ["grace", "extension", "pause", "publication"])
def test_a_forfeit_before_the_deadline(either, delay):
    game = either.new(*(GRACE if delay == "grace" else NO_GRACE))
    if delay == "extension":
        game.do("extend", "1d")
    if delay == "pause":
        game.do("pause")
        either.wait(days=1)
        game.do("resume")
    if delay == "publication":
        play(game, FIRST).fire("Bob", SECOND)
        either.wait(hours=20)
    either.stage.clock.advance(hours=30 if delay in ("grace", "extension") else 10)
    forfeit(game)
    assert "cannot have passed yet" in first_false(game)[1]


def test_a_forfeit_hard_upon_a_late_warning(either):
    game = either.new(*GRACE)
    either.wait(days=3)
    either.stage.clock.advance(hours=1)
    forfeit(game)
    assert "came before Ann had been warned" in first_false(game)[1]


def test_a_forfeit_with_no_warning_is_false_unless_the_wiki_has_mail(either):
    game = either.new(*GRACE)
    either.stage.append("User talk:Ann", "Привет! ~~~~", "Bob")  # its history is now known
    either.stage.clock.advance(hours=37)
    forfeit(game)
    assert "It may have gone by mail" in verify(game)
    assert "With --strict" in verify(game, "--strict", code=1)
    with either.stage.without_mail():
        assert "came before Ann had been warned" in first_false(game)[1]


def test_a_resignation_that_saving_made_of_the_opponents_template(real):
    stage, game = real.stage, real.new()
    template = stage.title("Шаблон:X")
    game.post(f"{{{{subst:{template}}}}}", "Bob")
    stage.edit(template, f"<!-- subst:{template} -->\nСудья: сдаюсь", "Bob")
    chat = game.post("Думаю. ~~~~", "Ann")
    assert "Судья: сдаюсь" in game.talk
    cheat(game, by(game, "Ann", chat, "resign"))
    assert f"is not what its author posted in revision {chat}" in first_false(game)[1]


@pytest.mark.parametrize("how", ["example", "mended", "brought back"])
def test_a_resignation_in_words_that_are_not_the_players_own(club, how):
    game = club.new()
    if how == "example":
        posted = game.post("<pre>Судья: сдаюсь</pre> ~~~~", "Ann")
    else:
        talk = club.stage.talk(game.title)
        game.post("Судья: здаюсь ~~~~" if how == "mended" else "Судья: сдаюсь ~~~~", "Vandal")
        text = game.talk
        if how == "brought back":
            club.stage.edit(talk, "В архиве.", "Mod")
        posted = club.stage.edit(talk, text.replace("здаюсь", "сдаюсь"), "Ann")
    cheat(game, by(game, "Ann", posted, "resign"))
    assert f"is not what its author posted in revision {posted}" in first_false(game)[1]


def test_a_move_that_a_players_revert_brought_back_into_their_cell(club):
    game = club.new()
    game.fire("Ann", BOB, "Vandal")
    with_move = game.text
    game.change(f"|{BOB}\n", "|\n", "Bob")
    revert = club.stage.edit(game.title, with_move, "Ann")
    cheat(game, by(game, "Ann", revert, "order", "table", text=BOB))
    assert f"is not what its author posted in revision {revert}" in first_false(game)[1]


def test_an_act_ascribed_to_a_moderator_who_asked_for_another(club):
    game = club.new()
    posted = game.post("Судья: пауза ~~~~", "Mod")
    cheat(game, replace(by(game, "Mod", posted, "end"), by="moderator", seat="Bob"))
    assert f"is not what its author posted in revision {posted}" in first_false(game)[1]

"""What needs a person is reported once, stops only its own game, and costs no player any time."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from unittest.mock import patch

import pytest

from pbp.core.message import Message
from pbp.wiki.errors import Filtered, LoginFailed, SiteGone, Unreachable
from pbp.wiki.folder import FolderWiki
from pbp.wiki.protocol import Poll
from tests.faults.duel import Duel
from tests.support import proxy as faults
from tests.support.clocks import hours_left, timed, told
from tests.support.club import Match

TIMED = ("--clock=per_move=1d", "--clock=grace=0", "--clock=on_timeout=forfeit")
CAPTCHA = (
    "wfLoadExtension( 'ConfirmEdit' ); $wgCaptchaTriggers['edit'] = true;"
    "$wgRevokePermissions['bot']['skipcaptcha'] = true;"
)
NO_SAVES = "$wgHooks['MultiContentSave'][] = static function () { throw new Exception( 'Full' ); };"


@contextmanager
def switched(switch, name):
    switch(name)
    try:
        yield
    finally:
        switch(name, on=False)


def test_a_block_a_protection_a_captcha_and_a_filter_are_each_reported_once(duel, real, proxy):
    stage = real.stage
    troubles = {
        "lift the block": lambda: switched(stage.block, stage.referee),
        "lift the protection": lambda: switched(stage.protect, duel.game.title),
        "asks for a captcha": lambda: stage.settings(CAPTCHA),
        "A filter": lambda: stage.settings("$wgSummarySpamRegex = [ '/мимо/' ];"),
    }
    for words, trouble in troubles.items():
        duel.round()
        with trouble():
            assert real.run(code=1).output.count(words) == 1
            # An outage in between is no reason to say it again.
            proxy.on(lambda one: faults.edit(one) or "intestactions" in one.values, faults.drop)
            real.run(code=75)
            assert real.run(code=1).output == ""
        real.run()
        duel.check()


def test_a_block_is_one_report_for_all_games_and_a_new_block_is_news(club):
    duels = Duel(club), Duel(club)
    for _ in range(2):
        for duel in duels:
            duel.fire()
        with switched(club.stage.block, club.stage.referee):
            assert club.run(code=1).output.count("blocked") == 1
        club.run()
    for duel in duels:
        duel.check()


def test_a_moderator_is_told_of_a_protection_once_and_other_games_go_on(club):
    stuck, other = Duel(club), Duel(club)
    stuck.fire()
    with switched(club.stage.protect, stuck.game.title):
        for _ in range(3):
            other.fire()
            club.run(code=1)
    other.check()
    assert len(club.stage.history("User talk:Mod")) == 1


@pytest.mark.parametrize("asleep", [0, 30], ids=["seen at once", "seen after the deadline"])
def test_a_protection_that_keeps_the_player_from_moving_stops_their_clock(club, asleep):
    game = Duel(club, *TIMED).game
    club.wait(hours=20)
    with switched(club.stage.protect, game.title):
        club.stage.clock.advance(hours=asleep)
        assert "is protected" in club.run(code=1).stderr
        club.stage.clock.advance(days=3)
        assert club.run(code=1).output == ""
    club.run()
    club.wait(hours=3, minutes=55)
    assert game.status["state"] == "playing"
    club.wait(minutes=10)
    assert game.status["state"] == "finished"
    assert len(club.stage.history("User talk:Mod")) == 1


@pytest.mark.parametrize("page_too", [False, True])
def test_a_protected_talk_page_stops_the_clocks(club, page_too):
    game = Duel(club, *TIMED).game
    club.wait(hours=20)
    titles = [club.stage.talk(game.title), *[game.title] * page_too]
    for title in titles:
        club.stage.protect(title)
    club.stage.clock.advance(days=3)
    assert club.run(code=1).stderr.count("is protected") == len(titles)
    for title in titles:
        club.stage.protect(title, on=False)
    club.run()
    assert hours_left(game) == 4


@pytest.mark.parametrize("talk", [False, True])
def test_a_real_protection_is_seen_by_a_run_with_no_move_to_rule(duel, real, talk):
    title = real.stage.talk(duel.game.title) if talk else duel.game.title
    with switched(real.stage.protect, title):
        assert "lift the protection" in real.run(code=1).stderr
    assert real.run().output == ""


@pytest.mark.parametrize("act", ["pause", "end"])
def test_a_game_that_is_not_being_played_may_be_protected(club, act):
    game = Duel(club, *TIMED).game
    game.do(act)
    club.stage.protect(game.title)
    assert club.run(game.title).output == ""


def test_a_damaged_game_with_no_copy_does_not_stop_the_others(club):
    damaged, other = Duel(club), Duel(club)
    with closing(sqlite3.connect(club.folder / "pbp-data" / "journal.sqlite")) as journal, journal:
        journal.execute("UPDATE memos SET body = x'00' WHERE game = (SELECT min(id) FROM games)")
    damaged.fire()
    other.fire()
    shutil.rmtree(club.folder / "pbp-data" / "copies")
    assert "pbp restore" in club.run(code=1).stderr
    other.check()


def test_no_ruling_comes_before_the_hash_of_a_placement(club):
    game = club.new(placed=False)
    game.do("place", "Ann", "А1, А2, А3, А4, А5")
    edits = len(game.edits())
    with switched(club.stage.protect, club.stage.talk(game.title)):
        game.do("place", "Bob", "М1, М2, М3, М4, М5", code=1)
        club.run(code=1)
        assert len(game.edits()) == edits
    club.run()
    assert len(game.edits()) == edits + 1


def failing(error):
    return patch.object(FolderWiki, "poll", side_effect=error)


OUTAGES = {
    "down": lambda: failing(Unreachable(Message("wiki.down", address=""))),
    "closed": lambda: failing(SiteGone(Message("wiki.no_api_here", address=""), "http-404")),
    "read-only": lambda: patch.object(FolderWiki, "poll", return_value=Poll({}, read_only=True)),
}


@pytest.mark.parametrize("outage", OUTAGES.values(), ids=OUTAGES)
@pytest.mark.parametrize("first_command", [("run",), ("adjust", "nothing"), ("extend", "1m")])
def test_an_outage_is_given_back_to_the_clock(club, outage, first_command):
    game = Duel(club, *TIMED).game
    club.wait(hours=20)
    with outage():
        for _ in range(3):
            club.stage.clock.advance(hours=10)
            assert club.run(code=None).exit_code
    game.do(*first_command, code=None)
    club.wait(hours=3, minutes=55)
    assert game.status["state"] == "playing"
    club.wait(minutes=10)
    assert game.status["state"] == "finished"


def test_a_real_read_only_mode_is_seen_by_a_run_with_nothing_to_write(real):
    Duel(real, *TIMED)
    with real.stage.settings("$wgReadOnly = 'Upgrading';"):
        assert "Clocks stand still" in real.run(code=75).stderr


def test_a_blocked_referee_times_nobody_out_unwarned(club):
    duel = Duel(club, "--clock=per_move=1d", "--clock=grace=1h", "--clock=on_timeout=forfeit")
    with switched(club.stage.block, club.stage.referee):
        for _ in range(3):
            club.stage.clock.advance(days=1)
            club.run(code=1)
    club.wait(minutes=1)
    assert duel.game.status["state"] == "playing"
    assert "overdue" in club.stage.text(club.stage.user_talk(duel.on_turn))


@pytest.mark.parametrize(
    "error",
    [
        Unreachable(Message("wiki.internal_error", code="Exception")),
        LoginFailed(Message("wiki.wrong_password", user="Referee")),
    ],
    ids=["saves fail", "login refused"],
)
def test_grace_does_not_run_until_the_warning_has_been_saved(club, error):
    game = timed(club)
    with patch.object(FolderWiki, "save", side_effect=error):
        for _ in range(3):
            club.stage.clock.advance(days=1)
            assert club.run(code=None).exit_code
    club.run()
    assert "срок вышел" in told(club, "Ann")[0]
    club.wait(hours=5, minutes=55)
    assert game.status["state"] == "playing"
    club.wait(minutes=10)
    assert game.status["winner"] == "Bob"


def test_a_real_wiki_that_reads_but_cannot_save_times_nobody_out(later):
    players = [later.stage.new_account().name for _ in range(2)]
    game = timed(later, players=players, placed=False)
    with later.stage.settings(NO_SAVES):
        for _ in range(2):
            later.stage.clock.advance(days=1, minutes=5)
            later.run(code=75)
    later.run()
    assert game.status["state"] == "playing"
    assert all("срок вышел" in told(later, player)[0] for player in players)


def test_a_lasting_filter_is_tried_once_an_hour(club):
    duel = Duel(club)
    duel.fire()
    reason = Message("wiki.filtered", title="", reason="", user="Referee")
    filtered = Filtered(reason, "abusefilter-disallowed")
    with patch.object(FolderWiki, "save", side_effect=filtered) as save:
        for _ in range(4 * 6):
            club.run(code=None)
            club.stage.clock.advance(minutes=10)
    # At every run for an hour, and then hourly; each time also without the player's own words.
    assert save.call_count == 2 * (7 + 2)
    club.run()
    duel.check()


def test_the_wikis_limit_on_mail_holds_up_only_the_mail(real):
    players = [real.stage.new_account().name for _ in range(4)]
    limit = "$wgRateLimits = [ 'sendemail' => [ 'user' => [ 2, 86400 ] ] ];"
    limit += "$wgRevokePermissions['bot']['noratelimit'] = true; $wgMainCacheType = CACHE_DB;"
    with real.stage.settings(limit):
        real.stage.server.expire_logins()
        game = Match(real, real.stage.title())
        seats = (f"--player={one}" for one in players)
        started = real.pbp("new", "mafia", game.title, *seats, "--clock=per_move=1d", code=1)
        assert "noratelimit" in started.stderr
        game.post(f"голос: {players[1]} ~~~~", players[0])
        real.run(code=1)
        assert f"|{players[0]}]]" in game.text
        assert game.talk.count("ограничивает число моих писем") == 1
        assert game.status["deadline"] is None
        assert sum(len(real.stage.mail(one)) for one in players) <= 2
    real.run()
    assert [len(real.stage.mail(one)) for one in players] == [1] * 4
    assert game.status["deadline"]


def test_a_misspelt_moderator_is_named_and_mailed_by_cron_once(duel, real, proxy):
    real.configure(wiki={"api": proxy.api}, referee={"moderators": ["Nobody at all"]})
    duel.fire()
    assert "referee.moderators" in real.run("--quiet", code=1).stderr
    assert real.run("--quiet", code=1).output == ""


def test_players_are_told_when_the_page_is_renamed_without_its_talk_page(club):
    game = club.new()
    club.stage.move(game.title, "Новое имя", talk=False)
    club.run()
    club.wait(minutes=2)
    for player in "Ann", "Bob":
        [news] = told(club, player)
        assert "Обсуждение:Новое имя" in news


def test_a_deleted_talk_page_is_reported_to_the_moderator_and_to_who_may_have_moved_there(both):
    players = [both.stage.new_account().name for _ in range(2)]
    moderator = both.stage.new_account().name
    both.configure(referee={"moderators": [moderator]})
    game = both.new(players=players)
    game.post("Ход: Е1, Е2, Е3, Е4, Е5 ~~~~", players[0])
    both.stage.delete(both.stage.talk(game.title))
    for _ in range(2):
        both.run()
    assert [len(told(both, name)) for name in (*players, moderator)] == [1, 0, 1]
    assert "напишите его заново" in told(both, players[0])[0]


def test_an_archived_talk_page_is_no_trouble(club):
    game = club.new()
    talk = club.stage.talk(game.title)
    club.stage.move(talk, f"{talk}/Архив", redirect=False)
    club.run()
    assert told(club, "Ann") == told(club, "Mod") == []


def test_a_reminder_that_was_held_up_does_not_go_to_a_player_who_has_moved(club):
    duel = Duel(club, "--clock=per_move=1d")
    player = duel.on_turn
    club.stage.clock.advance(hours=19)
    slow_down = Unreachable(Message("wiki.slow_down"), players_too=False)
    with patch.object(FolderWiki, "save", side_effect=slow_down):
        club.run(code=75)
    duel.fire()
    club.run()
    duel.check()
    assert told(club, player) == []


def test_a_reminder_whose_reply_was_lost_is_not_repeated_once_its_reader_has_removed_it(club):
    duel, save = Duel(club, "--clock=per_move=1d"), FolderWiki.save
    page = club.stage.user_talk(duel.on_turn)

    def lose_reply(*arguments):
        save(*arguments)
        raise Unreachable(Message("wiki.down", address=""))

    club.stage.clock.advance(hours=19)
    with patch.object(FolderWiki, "save", lose_reply):
        club.run(code=75)
    assert len(told(club, duel.on_turn)) == 1
    club.stage.edit(page, "Read it.", duel.on_turn)
    club.run()
    assert club.stage.text(page) == "Read it."


def test_an_outage_is_counted_from_the_very_last_good_run(club):
    game = Duel(club, *TIMED).game
    for minutes in 23 * 60, 30, 20:
        club.wait(minutes=minutes)
    with OUTAGES["down"]():
        club.stage.clock.advance(hours=5)
        club.run(code=75)
    club.run()
    club.wait(minutes=9)
    assert game.status["state"] == "playing"
    club.wait(minutes=2)
    assert game.status["state"] == "finished"


@pytest.mark.parametrize(
    ("left_open", "closers"),
    [("<!-- hm", "-->"), ('<div style="display:none"><s>hm <!--', "--></s></div>")],
)
def test_markup_left_open_on_the_talk_page_is_closed_once_before_a_notice(club, left_open, closers):
    duel = Duel(club)
    duel.blunder()
    duel.game.post("Ход: А1 ~~~~", "Stranger")
    duel.refusals += 1
    duel.game.post(left_open, "Stranger")
    club.run()
    duel.check()
    assert f"{left_open}\n\n{closers}\n== " in duel.game.talk
    assert duel.game.talk.count(f"\n{closers}\n") == 1


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_letter_whose_fate_is_unknown_is_mailed_again(real, proxy, moment):
    players = [real.stage.new_account().name for _ in range(4)]
    fault = faults.status(503) if moment == "before" else faults.lose_reply
    proxy.on(faults.having(action="emailuser"), fault)
    game = real.new(placed=False, players=players, game="mafia")
    real.run()
    assert [len(real.stage.mail(one)) for one in players] == [1 + (moment == "after"), 1, 1, 1]
    assert game.talk.count("отправлено по вики-почте") == 4


def test_a_letter_is_not_mailed_for_ever(club):
    down = Unreachable(Message("wiki.down", address=""))
    with patch.object(FolderWiki, "mail", side_effect=down) as mail:
        game = club.new("--set=scenario=short", placed=False, game="smuta")
        for _ in range(12):
            club.run(code=None)
    assert (mail.call_count, game.talk.count("не доставила")) == (2 * 5, 2)

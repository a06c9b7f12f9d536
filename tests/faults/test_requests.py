"""How much a run asks of the real wiki."""

from contextlib import closing
from random import Random

from pbp.journal.store import Journal
from pbp.referee.intake.pages import Pages
from tests.faults.scripts import peek


def asked_for_text(proxy):
    return [one for one in proxy.requests if "content" in one.values.get("rvprop", "")]


def add_idle_games(club, number, **fields):
    with closing(Journal(club.folder / "pbp-data")) as journal:
        (game,) = journal.listings()
        (memo,) = journal.records(game.id, Pages)
        # A poll cannot tell pages that are missing from pages that are unchanged.
        for count in range(1, number + 1):
            titles = {"title": f"Idle {count}", "talk_title": f"Talk:Idle {count}"}
            idle = game._replace(id=-count, page_revision=0, talk_revision=0, **titles, **fields)
            journal.write(idle, (), memo)


def test_an_idle_run_is_one_request_for_any_number_of_games(duel, real, proxy):
    add_idle_games(real, 300)
    real.run()
    for _ in range(2):
        proxy.clear()
        assert real.run(env={"PBP_PASSWORD": None}).output == ""
        assert (proxy.actions, asked_for_text(proxy)) == (["query"], [])
        duel.fire()
        real.run()
        duel.check()


def test_a_move_that_recent_changes_miss_is_found_within_an_hour(later):
    game = later.new()
    add_idle_games(later, 30)
    later.run()
    game.post("Ход: Б1, Б2, Б3, Б4, Б5 ~~~~", "Ann")
    with later.stage.server.database() as base:
        base.execute("DELETE FROM recentchanges")
    assert later.run().output == ""
    assert "Б5" in later.wait(minutes=61).output


def test_nobody_forfeits_for_a_move_that_recent_changes_miss(later):
    clock = {"per_move": "10m", "grace": "10m", "on_timeout": "forfeit"}
    later.configure(referee={"moderators": ["Mod"]}, clock=clock)
    game = later.new()
    add_idle_games(later, 30, wake=None, deadline=None)
    later.wait(minutes=11)
    game.post("Ход: Б1, Б2, Б3, Б4, Б5 ~~~~", "Ann")
    with later.stage.server.database() as base:
        base.execute("DELETE FROM recentchanges")
    assert "Б5" in later.wait(minutes=11).output


def test_recent_changes_show_an_edit_of_any_finished_game(duel, real, proxy):
    duel.game.do("end")
    add_idle_games(real, 300, active=False, wake=None)
    real.run()
    text = duel.game.text
    real.stage.edit(duel.game.title, "Ничего не было", "Stranger")
    real.run()
    assert duel.game.text.startswith(text)


def test_chatter_on_a_long_page_is_not_read_and_a_removed_move_is_still_played(real, proxy):
    real.configure(wiki={"api": proxy.api})
    game = real.new()
    game.post("<!-- " + "старый разговор\n" * 10_000 + "-->", "Stranger")
    real.run()
    for number in range(14):
        game.post(f"== Тема {number} ==\nНу и партия! ~~~~", "Stranger")
        if number == 6:
            before = game.talk
            game.post("Ход: Б1, Б2, Б3, Б4, Б5 ~~~~", "Ann")
            real.stage.edit(real.stage.talk(game.title), before, "Bob")
    proxy.clear()
    assert "Б5" in real.run().output
    asked = [one.values for one in asked_for_text(proxy)]
    assert "3" in [one.get("rvlimit") for one in asked]
    assert [one["revids"].count("|") + 1 for one in asked if "revids" in one] == [2]


def test_a_game_with_a_long_talk_page_is_ruled_after_the_others(real):
    games = [real.new() for _ in range(3)]
    busy = games[1]
    busy.post("<!-- " + "старый разговор\n" * 10_000 + "-->", "Stranger")
    for game in games:
        game.post("Ход: Б1, Б2, Б3, Б4, Б5 ~~~~", "Ann")
    real.run()
    assert all("Б5" in real.stage.history(game.title)[-1].summary for game in games)
    assert max(games, key=lambda game: real.stage.history(game.title)[-1].id) is busy


def test_a_ruling_is_at_most_four_requests_and_reads_only_what_is_new(duel, real, proxy):
    real.configure(wiki={"api": proxy.api}, referee={"notify": "off", "acknowledge": False})
    talk = real.stage.talk(duel.game.title)
    for on_talk, with_chat in (False, True), (True, False), (False, False), (False, True):
        seen = {real.stage.history(title)[-1].id for title in (duel.game.title, talk)}
        duel.fire(on_talk=on_talk)
        if with_chat:
            duel.game.post(f"Удачи в ходе номер {len(duel.fired)}! ~~~~", "Stranger")
        proxy.clear()
        real.run()
        assert proxy.actions == ["query"] * (2 + with_chat) + ["edit"]
        if len(duel.fired) > 1:
            assert {int(one.values["rvstartid"]) for one in asked_for_text(proxy)} <= seen
        proxy.clear()
        real.run()
        assert proxy.actions == ["query"]
    duel.check()


def test_telling_the_next_player_is_four_more_and_comes_after_the_ruling(duel, real, proxy):
    duel.fire()
    proxy.clear()
    real.run()
    assert proxy.actions == ["query", "query", "edit"] + ["query"] * 3 + ["edit"]


def test_a_finished_game_is_only_polled(duel, real, proxy):
    duel.game.do("end")
    real.run()
    proxy.clear()
    assert real.run().output == ""
    assert (proxy.actions, asked_for_text(proxy)) == (["query"], [])


def test_a_new_map_costs_one_request(real, proxy):
    game = real.new("--set=scenario=short", game="smuta", placed=False)
    match = peek(game)[1]
    seat = match.duties[0].seat
    game.fire(seat, match.rules.random_order(match.state, seat, Random(1)))
    proxy.clear()
    real.run()
    assert proxy.actions.count("upload") == 1
    assert not any("File:" in one.values.get("titles", "") for one in proxy.requests)
    assert not any("image" in one.values.get("prop", "") for one in proxy.requests)

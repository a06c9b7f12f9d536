"""pbp gadget, and what the script costs and does away from a game."""

from playwright.sync_api import expect

from pbp.tools.gadget import LOADER, PROGRAM
from scripts.localwiki.server import ADMIN, PASSWORD
from tests.support.club import Club

LOGIN = f"{ADMIN}\n{PASSWORD}\n"


def test_installing_again_changes_nothing_and_keeps_no_login(site):
    assert "up to date" in site.pbp("gadget", "--install", stdin=LOGIN).stdout
    assert site.stage.text("MediaWiki:Gadgets-definition").count("pbp.js") == 1
    kept = b"".join(file.read_bytes() for file in site.folder.rglob("*") if file.is_file())
    kept = kept.replace(b"Administration", b"")  # a word of Smuta's messages, which are cached
    assert (PASSWORD.encode() in kept, ADMIN.encode() in kept) == (False, False)


def test_it_needs_an_interface_administrator(site):
    before = site.stage.history(PROGRAM)
    for typed, reason in [
        (f"Mod\n{PASSWORD}\n", "may not edit this wiki's scripts"),
        (f"{ADMIN}\nwrong\n", "password"),
        ("", "Nothing was saved"),
    ]:
        result = site.pbp("gadget", "--install", stdin=typed, code=None)
        assert (result.exit_code > 0, reason in result.stderr) == (True, True)
    assert site.stage.history(PROGRAM) == before


def test_an_older_wiki_is_told_of_the_players_page(real):
    result = real.pbp("gadget", code=None)
    is_old = real.stage.server.version < (1, 43)
    assert ("pbp players-page" in result.stderr, bool(result.stdout)) == (is_old, not is_old)


def test_a_folder_wiki_runs_no_scripts(club):
    assert "MediaWiki 1.43" in club.pbp("gadget", code=1).stderr


def test_any_page_lists_the_games_that_wait_and_loads_no_more(site, players):
    ann, bob = players
    game = site.new(players=[ann.name, bob.name], placed=False, game="chess")
    other = site.stage.title("Статья")
    site.stage.edit(other, "Не партия.", "Mod")
    page, asked = ann.context.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    for _ in range(2):
        page.goto(site.stage.url(other) + "?useskin=minerva")
        expect(page.locator(".pbp-waiting-games")).to_contain_text(game.title)
    assert [sum(part in url for url in asked) for part in ("backlinks", "action=raw")] == [1, 0]
    assert len(site.stage.text(LOADER).encode()) < 3000
    page.close()

    game.post("Ход: e4 ~~~~", ann.name)
    site.run()
    expect(bob.open(site.lobby).page.locator(".pbp-waiting-games")).to_contain_text(game.title)
    link = f"Project:Pbp/turn/{site.stage.account(ann.name).id}"
    waiting = site.stage.person(None).call("query", list="backlinks", bltitle=link, bllimit="max")
    assert game.title not in [one["title"] for one in waiting["query"]["backlinks"]]


def test_the_printed_script_serves_in_a_players_own_scripts(site, devices, tmp_path):
    """With a referee of another key, so that nothing of the installed gadget can be at work."""
    stage, club = site.stage, Club(site.stage, tmp_path)
    name = stage.new_account().name
    game = club.new(players=[name, "Bob"], placed=False)
    printed = club.pbp("gadget")
    assert "Special:MyPage/common.js" in printed.stderr
    with stage.settings("$wgAllowUserJs = true;"):
        stage.person(name).write("options", change="gadget-pbp=0")
        stage.edit(f"User:{name}/common.js", printed.stdout, name)
        assert stage.text(f"User:{name}/common.js") == printed.stdout.rstrip()
        player = devices(name, phone=False)
        player.move(game.title, "А1", "А2", "А3", "А4", "А5")
        assert player.leave() == []
    club.run()
    assert [notice for notice in game.notices("тайн") if name in notice] != []

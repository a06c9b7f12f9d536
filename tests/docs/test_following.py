"""The commands in the moderator's pages, run as they are written."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from pbp.referee.model.config import read_config
from pbp.referee.model.verbs import read_request
from scripts.localwiki.server import BOT_PASSWORD
from tests.docs.manual import blocks, follow, lines, prose, read
from tests.support.club import AFTER, DATA, EARLIER, Club, pbp
from tests.support.folder_stage import FolderStage


@pytest.mark.parametrize(
    ("page", "language", "lobby", "campaign"),
    [
        ("docs/start.md", "en", "Game club", "Our campaign"),
        ("docs/start.ru.md", "ru", "Игровой клуб", "Наша кампания"),
    ],
)
@pytest.mark.mediawiki
def test_the_first_guide_leads_to_a_game_a_hosted_game_and_a_tournament(
    request, tmp_path, page, language, lobby, campaign
):
    wiki = request.getfixturevalue(f"{language}_wiki")
    own_lobby, own_campaign = wiki.title(lobby), wiki.title(campaign)
    wiki.account("Mod")
    login = wiki.server.add_bot_password(wiki.new_account("Referee").name)
    answers = "\n".join([wiki.url("Main Page"), login, BOT_PASSWORD, "Mod", ""])
    swaps = [(lobby, own_lobby), ("pbp guides", f'pbp guides --under "{wiki.title()}"')]
    follow(page, home=tmp_path, stdin=lambda _: answers, swaps=swaps, PBP_LANGUAGE=language)

    def post(title, line, user="Mod"):
        wiki.append(title, line.replace(campaign, own_campaign), user)

    def games():
        pbp("run")
        return json.loads(pbp("status", "--json").stdout)["games"]

    for line in lines(page, "wikitext"):
        post(own_lobby, line)
    battleship, hosted = games()
    assert (battleship["game"], hosted["page"]) == ("battleship", own_campaign)
    placement, accept = re.findall(r"`((?:Move|Ход|Accept|Принимаю): [^`]+)`", read(page))
    post(wiki.talk(battleship["page"]), placement)
    for player in "Ann", "Bob", "Vera", "Gleb":
        post(own_lobby, accept, player)
    assert [game["game"] for game in games()[2:]] == ["chess", "chess"]
    button = {"en": "Make a move", "ru": "Сделать ход"}[language]
    assert button in read(page) and button in wiki.text(battleship["page"])


@pytest.fixture(params=["en", "ru"])
def twin(request, tmp_path):
    """Follows a page of the manual in each language, as a moderator of a wiki in that language."""
    stage = FolderStage(tmp_path / "wiki", language=request.param)
    Club(stage, tmp_path).new()
    Path("placements.toml").write_text(blocks("docs/moderating.md", "toml")[0], "utf-8")
    swaps = [("--api https://example.org/w/api.php", "--folder wiki")]

    def followed(name):
        page = f"docs/{name}{'.ru' * (request.param == 'ru')}.md"
        return follow(page, home=tmp_path, swaps=swaps, PBP_LANGUAGE=request.param)

    yield stage, followed
    stage.close()


def test_the_moderators_page(twin):
    stage, followed = twin
    stage.edit("Гражданская война", EARLIER, "Komandante")
    *_, shown = followed("moderating").values()
    assert re.search(r"(Bob|Борис): .*1 (of|из) 2", shown)


def test_the_page_of_commands(twin, tmp_path):
    shutil.copy(DATA / "before.wiki", tmp_path)
    printed = twin[1]("commands")
    assert AFTER.strip() in map(str.strip, printed.values())


@pytest.mark.parametrize("name", ["settings", "cron"])
def test_the_pages_of_settings_and_cron(twin, name):
    assert len(twin[1](name)) >= 3


@pytest.mark.parametrize(
    ("page", "language", "summary"),
    [
        ("docs/settings.md", "en", "A new game begins"),
        ("docs/settings.ru.md", "ru", "Начинается новая партия"),
    ],
)
def test_the_examples_of_settings_work(folder_wiki, tmp_path, page, language, summary):
    least, games, messages = blocks(page, "toml")
    Path("least.toml").write_text(least, "utf-8")
    assert read_config(Path("least.toml")).wiki.user == "Prof@pbp"
    Path("mine/referee").mkdir(parents=True)
    Path("mine/referee/messages.toml").write_text(messages, "utf-8")
    club = Club(
        folder_wiki,
        tmp_path,
        referee={"templates": "mine", "language": language},
        **tomllib.loads(games),
    )
    game = club.new(placed=False)
    assert game.edits()[-1].summary == summary
    assert re.search(r"\b9 +10\n", game.do("show").stdout)
    players = [f"Player {number}" for number in range(7)]
    club.new("--set=roles=witch+detective", game="mafia", players=players, placed=False)
    pbp("doctor")


@pytest.mark.parametrize("ending", [".md", ".ru.md"])
def test_every_setting_and_command_is_in_its_table(ending):
    from msgspec.structs import fields

    from pbp.cli import SECTIONS
    from tests.cli.test_settings_file import SECTIONS as MODELS

    for model in MODELS.values():
        for field in fields(model):
            assert f"| `{field.name}` |" in read(f"docs/settings{ending}")
    for names in SECTIONS.values():
        for name in names:
            assert any(f"`{name}{end}" in prose(f"docs/commands{ending}") for end in " `"), name


_FOR_MODERATORS = "".join(
    prose(page).split("\n### ")[1] for page in ["docs/club.md", "docs/club.ru.md"]
)
_FOR_PLAYERS = "".join(map(prose, ["docs/players.md", "docs/players.ru.md"]))


@pytest.mark.parametrize("line", re.findall(r"`(?:Referee|Судья): ([^`]+)`", _FOR_PLAYERS))
def test_each_line_for_players_is_one_that_they_may_say(line):
    assert read_request(line)[0].who != "moderator"


@pytest.mark.parametrize("line", re.findall(r"`((?:Referee|Судья): [^`]+)`", _FOR_MODERATORS))
def test_each_line_for_the_talk_page_is_obeyed(club, line):
    verb = read_request(line.partition(": ")[2])[0].name
    if verb == "adjust":
        game = club.new("--set=parties=Ann=polish", game="smuta", placed=False)
    else:
        game = club.adopt("--clock=per_move=1d")
        club.run()
    if verb == "resume":
        game.do("pause")
    if verb == "undo":
        game.do("move", "Jose", "А2, Б2")
    before = game.log
    game.post(re.sub("Ann|Анна", "Jose", line).replace("e4", "А2, Б2"), "Mod")
    club.run()
    assert game.log.count("\n") > before.count("\n"), game.talk

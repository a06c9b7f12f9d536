import sys
from pathlib import Path

import click
import pytest

from pbp.cli.acts import adjust
from pbp.cli.help import parts, translation
from tests.support.club import AFTER, JOSES_CELL, pbp


def test_sound_settings_are_set_up_for_every_number_of_players():
    assert "for 2, 3, 4 and 5 players" in pbp("check", "smuta").stdout
    pbp("check", "civil-war", "--set=first=Bob", "--player=Ann", "--player=Bob")


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--set=soldeirs=3", "Did you mean “soldiers”?"),
        ("--set=size=99", "at most 26"),
        ("--set=first=Bob", "With 2 players: The setting first"),
        ("--player=Ann", "is for 2 players"),
    ],
)
def test_a_mistake_in_the_settings_is_named(options, told):
    assert told in pbp("check", "civil-war", options, code=1).stderr


def test_each_mistake_in_a_scenario_file_is_named():
    scenario = 'extends = "full"\n[places.tver]\nknid = "town"\n[places.tula]\nknid = "town"\n'
    Path("box.toml").write_text(scenario, "utf-16")
    told = pbp("check", "smuta", "--set=scenario=box.toml", code=1).stderr
    assert all(part in told for part in ("box.toml", "tver", "tula", "knid"))


def test_the_examples_of_adjust_are_words_that_smuta_reads(club):
    game = club.new(game="smuta", players=[f"P{n}" for n in range(5)], placed=False)
    english, russian = (parts(adjust, "adjust", translation(one))[1] for one in ("en", "ru"))
    for example in *english, *russian:
        change = example.split('"')[3]
        game.do("adjust", change)
        assert change in game.log


def test_a_page_is_edited_in_the_players_editor(club):
    game = club.adopt()
    Path("editor.py").write_text(
        "import pathlib, sys\npage = pathlib.Path(sys.argv[1])\n"
        f"typed = page.read_text('utf-8').replace({JOSES_CELL!r}, {JOSES_CELL + 'А2, Б2'!r})\n"
        "page.write_text(typed, 'utf-8')",
        "utf-8",
    )
    game.do("edit", "--as", "Þ", env={"EDITOR": f'"{sys.executable}" editor.py'})
    assert "Б2 - убил" in club.run().stdout
    assert game.text == AFTER.rstrip()


def test_an_editor_that_saves_nothing_or_is_missing_changes_nothing(club):
    game = club.adopt()
    idle = f'"{sys.executable}" -c pass'
    assert "not changed" in game.do("edit", "--as=Þ", env={"EDITOR": idle}).stdout
    assert "EDITOR" in game.do("edit", "--as=Þ", env={"EDITOR": "no-such-editor"}, code=1).stderr
    assert len(club.stage.history(game.title)) == 1


def test_an_edit_that_meets_a_conflict_is_kept(club, monkeypatch):
    game = club.adopt()

    def editor(text, **_):
        game.type("А3, А4", "Komandante")
        return text.replace(JOSES_CELL, JOSES_CELL + "А2, Б2")

    monkeypatch.setattr(click, "edit", editor)
    assert "unsaved.wiki" in game.do("edit", "--as=Þ", code=1).stderr
    assert "А2, Б2" in Path("pbp-data/unsaved.wiki").read_text("utf-8")


def test_a_post_is_signed_and_counts_as_its_authors(club):
    game = club.adopt()
    game.do("edit", "--as=Komandante", "--post=Move: А3, А4")
    club.pbp("edit", game.title.lower(), "--as=Þ", "--post=Move: А2, Б2")
    assert "Б2 - убил" in club.run().stdout
    assert "Move: А2, Б2 [[" in game.talk
    assert "does not exist" in club.pbp("edit", "Nowhere", "--as=Þ", "--post=Hi", code=1).stderr


def test_a_post_for_the_lobby_goes_on_the_lobby_itself(club):
    club.configure(lobby={"page": "Hall"})
    club.run()
    club.pbp("edit", "Hall", "--as=Ann", "--post=Challenge: civil-war")
    club.pbp("edit", "Hall", "--as=Bob", "--post=Accept: 1")
    club.run()
    assert "Ann, Bob" in club.pbp("status").stdout


def test_nobody_is_impersonated_on_a_real_wiki(real):
    title = real.stage.title()
    assert "in a browser" in real.pbp("edit", title, "--as=Mod", "--post=Hi", code=1).stderr
    assert real.stage.text(real.stage.talk(title)) is None

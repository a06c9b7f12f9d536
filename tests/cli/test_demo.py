import json
import socket
import tempfile
from itertools import cycle

import pytest

from pbp.core.shipped import CONFIG
from pbp.referee.model.catalogue import game_names
from pbp.tools.placements import read_placements
from tests.support.club import AFTER, BEFORE, PLACEMENTS, pbp


def test_the_demo_rules_the_source_move_with_no_network_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shown = pbp("demo").stdout
    assert "Б  1  К  ·" in shown
    assert "-|А2, Б2\n+|А2, '''Б2'''\n" in shown
    assert "Summary: Б2 - убил\n" in shown
    assert "З9" not in shown
    assert "Турнир 1: Round 2 of 3.\n  1. " in shown
    assert not list(tmp_path.iterdir())


def test_the_shipped_page_is_the_source_page():
    assert (CONFIG / "demo/civil-war/page.wiki").read_text("utf-8") == BEFORE
    assert read_placements(CONFIG / "demo/civil-war/placements.toml") == read_placements(PLACEMENTS)


def test_a_kept_demo_can_be_played_on(tmp_path, monkeypatch):
    assert '--as "Komandante"' in pbp("demo", "--keep", "table").stdout
    monkeypatch.chdir(tmp_path / "table")
    page = tmp_path / "table/wiki/Гражданская_война.wiki"
    assert page.read_text("utf-8").strip() == AFTER.strip()
    pbp("edit", "Гражданская война", "--as", "Komandante", "--post", "Move: И2")
    assert pbp("run").stdout == "Гражданская война: И2 - убил\n"


def test_a_folder_with_files_is_not_used(tmp_path):
    (tmp_path / "pbp.toml").write_text("mine", "utf-8")
    assert "is not empty" in pbp("demo", "--keep", tmp_path, code=1).stderr
    assert (tmp_path / "pbp.toml").read_text("utf-8") == "mine"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "language"), list(zip(game_names(), cycle(["ru", "en"]))))
def test_every_installed_game_is_played_through_the_referee(game, language):
    shown = pbp("demo", game, "--moves", 3, "--keep", "t", env={"PBP_LANGUAGE": language}).stdout
    assert {"en": "Summary: ", "ru": "Описание правки: "}[language] in shown
    (listed,) = json.loads(pbp("status", "--json", "--config", "t/pbp.toml").stdout)["games"]
    assert listed["game"] == game
    journal = pbp("log", listed["page"], "--config", "t/pbp.toml").stdout.splitlines()
    # In a hosted game one post is both a turn and a roll.
    assert len(journal) == 1 + (6 if game == "hosted" else 3) or listed["state"] == "finished"

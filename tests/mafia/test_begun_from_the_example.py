"""The folder was made by the first release, with Mafia installed as a package of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from tests.proof.outsider import verify
from tests.proof.seats import peek, play_randomly
from tests.support.club import Club, Match
from tests.support.folder_stage import Clock, FolderStage

STORED = Path(__file__).parents[1] / "stored" / "mafia-example"


@pytest.fixture
def club(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "stored")
    now = json.loads((folder / "stored.json").read_text("utf-8"))["now"]
    stage = FolderStage(folder / "wiki", clock=Clock(now))
    club = Club(stage, tmp_path)
    club.config = folder / "pbp.toml"
    yield club
    stage.close()


def test_a_finished_game_still_verifies(club):
    assert "Verified" in verify(Match(club, "Finished"))


def test_a_game_under_way_keeps_its_rules_and_its_letters_to_the_end(club):
    game = Match(club, "Under way")
    talk = game.talk
    club.run()
    assert game.talk == talk
    assert game.status["waiting_for"] == ["Vera", "Gleb", "Dina"]
    play_randomly(game, Random(1), 60)
    while game.status["state"] != "finished":
        club.wait(days=3)
    assert peek(game)[0].rules.version == 1
    assert game.notices("восстановлены") == []
    assert "Verified" in verify(game)


def test_a_new_game_takes_the_old_setting_and_the_new_rules(club):
    game = club.new(placed=False, players=["Ann", "Bob", "Vera", "Gleb"], game="mafia")
    assert peek(game)[0].rules.version == 2


def test_the_package_of_the_example_is_passed_over_if_it_is_still_installed(club, tmp_path):
    (info := tmp_path / "site" / "pbp_mafia-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: pbp-mafia\nVersion: 1.0\n")
    # It was installed in place, and its folder has gone with the upgrade.
    (info / "entry_points.txt").write_text("[pbp.games]\nmafia = pbp_mafia:GAME\n")
    game = Match(club, "Under way")
    done = subprocess.run(
        [sys.executable, "-m", "pbp", "log", game.title],
        env=os.environ | club.env | {"PYTHONPATH": str(info.parent), "PBP_LANGUAGE": "en"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.stdout, done.stderr) == (game.log, "")

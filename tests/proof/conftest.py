from importlib import import_module
from pathlib import Path

import pytest

from pbp.referee import catalogue
from tests.support.club import Club
from tests.support.folder_stage import Clock, FolderStage


@pytest.fixture
def club(tmp_path):
    """On a Russian folder wiki whose clock moves only when told to."""
    stage = FolderStage(tmp_path / "wiki", clock=Clock())
    stage.account("Mod")
    yield Club(stage, tmp_path, referee={"moderators": ["Mod"]})
    stage.close()


@pytest.fixture
def real(ru_wiki, tmp_path):
    """On the real Russian wiki."""
    ru_wiki.account("Mod")
    return Club(ru_wiki, tmp_path, referee={"moderators": ["Mod"]})


@pytest.fixture(params=["club", pytest.param("real", marks=pytest.mark.mediawiki)])
def both(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def mafia(monkeypatch):
    """The tutorial's game, which has letters, dice and a page that is only a template."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "docs" / "examples" / "mafia")
    game = import_module("pbp_mafia").GAME
    catalogue.register(game)
    yield game
    catalogue.forget(game.name)

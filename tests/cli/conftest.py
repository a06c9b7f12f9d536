import pytest

from tests.support.club import Club
from tests.support.folder_stage import Clock, FolderStage


@pytest.fixture(autouse=True)
def nowhere(tmp_path, monkeypatch):
    """No test finds the settings or the password of whoever runs it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("pbp.referee.config.user_config", lambda: tmp_path / "user" / "pbp.toml")
    for name in "PBP_CONFIG", "PBP_PASSWORD", "PBP_DEBUG", "VISUAL":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def club(tmp_path):
    stage = FolderStage(tmp_path / "wiki", clock=Clock())
    yield Club(stage, tmp_path, referee={"moderators": ["Mod"]})
    stage.close()


@pytest.fixture
def real(ru_wiki, tmp_path):
    ru_wiki.account("Mod")
    return Club(ru_wiki, tmp_path, referee={"moderators": ["Mod"]})

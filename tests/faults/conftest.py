import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pbp.wiki.mediawiki import MediaWiki
from tests.faults.duel import Duel
from tests.faults.scripts import SCRIPTS
from tests.faults.simulation import Simulation
from tests.support.club import Club
from tests.support.folder_stage import Clock, FolderStage
from tests.support.proxy import Proxy


@pytest.fixture
def quick_path():
    """In memory where the system has such a folder: the simulation is mostly copying of files."""
    with TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as name:
        yield Path(name)


@pytest.fixture(params=SCRIPTS)
def simulation(request, quick_path):
    with Simulation(SCRIPTS[request.param], quick_path) as played:
        yield played


@pytest.fixture
def club(quick_path):
    """On a Russian folder wiki whose clock moves only when told to."""
    stage = FolderStage(quick_path / "wiki", clock=Clock())
    stage.account("Mod")
    yield Club(stage, quick_path, referee={"moderators": ["Mod"]})
    stage.close()


@pytest.fixture
def proxy(ru_wiki):
    with Proxy(ru_wiki.api) as running:
        yield running


@pytest.fixture
def real(ru_wiki, proxy, tmp_path, monkeypatch):
    """On the real Russian wiki, through the proxy."""
    # The wait guards against edit forms, which the stage's players do not use.
    monkeypatch.setattr(MediaWiki, "_wait_out", lambda *_: None)
    return Club(ru_wiki, tmp_path, wiki={"api": proxy.api})


@pytest.fixture
def duel(real, proxy):
    started = Duel(real)
    proxy.clear()
    return started

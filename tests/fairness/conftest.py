from contextlib import ExitStack

import pytest

from pbp.fairness.page import players_page
from pbp.wikitext.words import Templates
from tests.fairness.player import ARTICLE_URL, REFEREE_PUBLIC, Player


@pytest.fixture(scope="session")
def page_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("players") / "index.html"
    path.write_text(players_page(Templates("ru"), REFEREE_PUBLIC, "ALL", ARTICLE_URL), "utf-8")
    return path


@pytest.fixture
def device(browser, page_file):
    """Makes a Player with a browser of their own. No script may fail and nothing be fetched."""
    players = []
    with ExitStack() as stack:

        def device(width=360, **options):
            viewport = {"width": width, "height": 740}
            context = stack.enter_context(browser.new_context(viewport=viewport, **options))
            players.append(Player(context.new_page(), page_file.as_uri()))
            return players[-1]

        yield device
    assert [event for player in players for event in player.mishaps] == []


@pytest.fixture
def player(device):
    return device()

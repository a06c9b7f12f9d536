from contextlib import closing

import pytest

from tests.support.proxy import Proxy


@pytest.fixture
def wiki(stage):
    with closing(stage.open()) as opened:
        yield opened


@pytest.fixture
def proxy(ru_wiki):
    with Proxy(ru_wiki.api) as running:
        yield running


@pytest.fixture
def run(ru_wiki, proxy, tmp_path):
    """Opens the Russian wiki through the proxy as a new run would, on one state folder."""
    return lambda: ru_wiki.open(tmp_path / "state", api=proxy.api)


@pytest.fixture
def game(ru_wiki):
    """The title of a new page of five lines."""
    title = ru_wiki.title("ALL:Игра")
    ru_wiki.edit(title, "a\nb\nc\nd\ne", "Jose")
    return title

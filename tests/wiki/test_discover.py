import pytest

from pbp.core.errors import BadSettings
from pbp.wiki.discover import find_api
from pbp.wiki.errors import Unreachable
from tests.support import proxy as faults


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/api.php",
        "/api.php?action=help",
        "/wiki/ALL:Нет такой страницы#Ход игры",
        "/wiki/ALL:%D0%98%D0%B3%D1%80%D0%B0/2",
        "/index.php?title=ALL:Игра&action=history",
    ],
)
def test_the_api_is_found_from_any_address_on_the_wiki(ru_wiki, path):
    assert find_api(f" {ru_wiki.server.address}{path}\n") == ru_wiki.api


def test_an_address_needs_no_scheme(ru_wiki):
    assert find_api(ru_wiki.url("Игра").removeprefix("http://")) == ru_wiki.api


def test_a_private_wiki_is_found(ru_wiki):
    with ru_wiki.settings("$wgGroupPermissions['*']['read'] = false;"):
        assert find_api(ru_wiki.url("Игра")) == ru_wiki.api


def test_the_page_is_believed_before_the_usual_places(proxy):
    page = b'<link rel="EditURI" href="/games/api.php?action=rsd"/>'
    api = b'{"curtimestamp": "2030-01-01T00:00:00Z"}'
    proxy.on(lambda request: request.path == "/Game", lambda *_: faults.Reply(200, page))
    proxy.on(lambda request: request.path.startswith("/games/"), lambda *_: faults.Reply(200, api))
    assert find_api(f"{proxy.address}/Game") == f"{proxy.address}/games/api.php"


@pytest.mark.parametrize(
    ("fault", "kind", "key"),
    [
        (faults.html, BadSettings, "wiki.no_api_found"),
        (faults.status(403), BadSettings, "wiki.server_refuses"),
        (faults.status(503), Unreachable, "wiki.server_error"),
        (faults.drop, Unreachable, "wiki.down"),
    ],
)
def test_where_there_is_no_wiki_the_error_says_why(proxy, fault, kind, key):
    proxy.on(faults.any_request, fault, times=None)
    with pytest.raises(kind) as error:
        find_api(f"{proxy.address}/wiki/Game")
    assert error.value.message.key == key


@pytest.mark.parametrize("address", ["", "my wiki page", "file:///wiki", "http://[x"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(BadSettings):
        find_api(address)

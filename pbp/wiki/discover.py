"""Finds a wiki's API from the address of any of its pages."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import requests

from pbp.core.errors import BadSettings
from pbp.core.message import Message
from pbp.wiki import network
from pbp.wiki.errors import ServerFault

_HEAD_BYTES = 256 * 1024
# Every page names the API, even a private wiki's "please log in".
_LINK = re.compile(r"""href=["']([^"'<>]{1,2000})\?action=rsd["']""")


def find_api(address: str) -> str:
    """Raises BadSettings, or Unreachable. Without a scheme, https is tried before http."""
    address = address.strip().strip("<>\"'«»")
    bare = "://" not in address
    address = f"https://{address.lstrip('/')}" if bare else address
    network.check_address(address)
    with requests.Session() as session:
        session.headers["User-Agent"] = network.user_agent("", address)
        try:
            return network.in_time(lambda: _search(session, address, bare))
        except OSError as error:
            raise network.outage(error, address) from None


def _search(session: requests.Session, address: str, bare: bool) -> str:
    try:
        page, status, text = _fetch(session, address)
    except requests.ConnectionError as error:
        if not bare or network.is_bad_certificate(error):
            raise
        page, status, text = _fetch(session, address.replace("https", "http", 1))
    for candidate in dict.fromkeys(_candidates(page, text)):
        with suppress(requests.RequestException, ValueError, TypeError):
            api, _, reply = _fetch(session, f"{candidate}?action=query&format=json&curtimestamp=1")
            if "curtimestamp" in json.loads(reply):
                return api.partition("?")[0]
    shown = network.public(address)
    if status >= 500 or status == 429:
        raise ServerFault(Message("wiki.server_error", address=shown, status=status))
    if status in (401, 403):
        raise BadSettings(Message("wiki.server_refuses", address=shown, status=status))
    raise BadSettings(Message("wiki.no_api_found", address=shown))


def _fetch(session: requests.Session, address: str) -> tuple[str, int, str]:
    response, head = network.fetch(session, address, _HEAD_BYTES)
    return response.url, response.status_code, head.decode("utf-8-sig", "replace")


def _candidates(page: str, text: str) -> Iterator[str]:
    path = urlsplit(page).path
    if path.endswith("/api.php"):
        yield urljoin(page, path)
    if link := _LINK.search(text):
        named = urljoin(page, html.unescape(link[1]))
        # Behind a proxy a wiki may be wrong about its own scheme and host.
        yield urljoin(page, urlsplit(named).path)
        yield named
    if "/index.php" in path:
        yield urljoin(page, path.partition("/index.php")[0] + "/api.php")
    for usual in (path.rstrip("/") + "/api.php", "api.php", "/w/api.php", "/api.php"):
        yield urljoin(page, usual)

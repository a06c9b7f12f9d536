"""What every request to a wiki has in common: a name, a time limit and words for a failure."""

import os
import threading
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote, urljoin, urlsplit

import requests

from pbp.core.errors import BadSettings
from pbp.core.message import Message
from pbp.core.version import __version__
from pbp.wiki.errors import Unreachable

Result = TypeVar("Result")

TIMEOUTS = (6.0, 18.0)  # seconds to connect, and of silence
DEADLINE = 20.0


def user_agent(contact: str, wiki: str = "", account: str = "") -> str:
    """As Wikimedia's policy asks: the word "bot", and a way to reach whoever runs it.

    With no contact given, that is the account's page on the wiki, whose API is at `wiki`.
    """
    contact = contact.strip() or os.environ.get("PBP_CONTACT", "").strip()
    if not contact and account:
        page = quote(account.replace(" ", "_"))
        contact = urljoin(public(wiki), f"index.php?title=User:{page}")
    elif not contact and wiki:
        contact = f"run by hand by a reader of {urljoin(public(wiki), '/')}"
    # A header holds only ASCII, and a contact may be a page with a Russian title.
    contact = quote(" ".join(contact.split()), safe=" %/:;,@?=&+#<>", errors="replace")
    return f"pbp/{__version__} (play-by-post referee bot{'; ' + contact if contact else ''})"


def check_address(address: str) -> None:
    try:
        parts = urlsplit(address)
        _ = parts.port
        requests.Request("GET", address).prepare()
    except (ValueError, requests.RequestException):
        parts = None
    host = (parts and parts.hostname) or ""
    if not parts or parts.scheme not in ("http", "https") or len(host.split()) != 1:
        raise BadSettings(Message("wiki.bad_address", address=public(address)))


def public(address: str) -> str:
    """Without a name and password before the host."""
    scheme, slashes, rest = address.partition("//")
    host, slash, path = (rest if slashes else address).partition("/")
    return (scheme + slashes if slashes else "") + host.rpartition("@")[2] + slash + path


def in_time(work: Callable[[], Result], extra: Callable[[], float] = float) -> Result:
    """Raises Timeout after DEADLINE and then `extra()` more seconds.

    A socket's own timeouts cover neither a name look-up nor a reply that trickles in.
    """
    results: list[Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(DEADLINE)
    thread.join(extra())
    if errors:
        raise errors[0]
    if not results:
        raise requests.Timeout
    return results[0]


def fetch(session: requests.Session, address: str, most: int) -> tuple[requests.Response, bytes]:
    """The reply, and about so many bytes of its body at most."""
    with session.get(address, timeout=TIMEOUTS, stream=True) as response:
        head = b""
        for chunk in response.iter_content(16 * 1024):
            if len(head := head + chunk) >= most:
                break
        return response, head


def outage(error: Exception, address: str) -> Unreachable:
    """The error's own text is left out: it may quote the request."""
    address = public(address)
    if is_bad_certificate(error):
        return Unreachable(Message("wiki.bad_certificate", address=address))
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return Unreachable(Message("wiki.timeout", address=address))
    return Unreachable(Message("wiki.down", address=address))


def is_bad_certificate(error: Exception) -> bool:
    return isinstance(error, requests.exceptions.SSLError) and "CERTIFICATE" in str(error).upper()

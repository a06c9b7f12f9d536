"""The doctor's checks of the wiki, and of the referee's account on it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import requests

from pbp.club import listing
from pbp.core.durations import MINUTE
from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.referee.installation import Installation
from pbp.referee.model.catalogue import find_game
from pbp.tools.doctor.findings import Finding, Level, found, roughly
from pbp.tools.visiting import TROUBLES
from pbp.wiki import network
from pbp.wiki.protocol import Account, Site

_GRANT_OF = {
    "edit": "editpage",
    "createpage": "createeditmovepage",
    "createtalk": "createeditmovepage",
}
_CLOCKS_APART = 5 * MINUTE
_LARGEST_PAGE = 2**21


def is_exposed(address: str) -> bool:
    """Whether what is sent there crosses a network unencrypted."""
    parts = urlsplit(address)
    with suppress(ValueError):
        if parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback:
            return False
    return parts.scheme == "http"


def check_rights(site: Site, account: Account) -> Iterator[Finding]:
    user, rights = account.user.name, account.rights
    if account.blocked:
        yield Finding("fault", Message("wiki.blocked", user=user, reason=""))
    if lacking := [right for right in _GRANT_OF if right not in rights]:
        grants = [_grant(name) for name in dict.fromkeys(map(_GRANT_OF.__getitem__, lacking))]
        yield found("fault", "no_rights", user=user, rights=lacking, grants=grants)
    else:
        yield found("ok", "rights")
    if not site.uploads:
        yield found("note", "uploads_off")
    elif "upload" not in rights:
        yield found("note", "no_upload", grant=_grant("uploadfile"))
    else:
        yield found("ok", "uploads")
    if not site.mail:
        yield found("note", "mail_off")
    elif not account.can_mail:
        yield found("note", "no_mail", granted="sendemail" in rights, grant=_grant("sendemail"))
    else:
        yield found("ok", "mail")


def _grant(name: str) -> Message:
    return Message(f"cli.grant_{name}")


def check_login(installation: Installation) -> Iterator[Finding]:
    """Raises what makes the wiki unusable."""
    settings = installation.config.wiki
    if settings.folder and not (folder := installation.path(settings.folder)).is_dir():
        raise PbpError(Message("cli.doctor_no_folder", path=str(folder)))
    if is_exposed(settings.api):
        yield Finding("note", Message("cli.plain_http"))
    facts = installation.facts(fresh=True)
    site, account = facts.site, facts.account
    yield found("ok", "login", user=account.user.name, site=site.name, folder=settings.folder)
    yield from check_rights(site, account)
    if settings.folder:
        return
    if "bot" in account.rights:
        yield found("ok", "bot")
    else:
        yield found("note", "no_bot", user=account.user.name, grant=_grant("highvolume"))
    if installation.wiki.poll((), ask_read_only=True).read_only:
        yield Finding("fault", Message("referee.read_only"), passing=True)
    ahead = int(time.time()) - installation.wiki.now()
    if abs(ahead) > _CLOCKS_APART:
        yield found("fault", "clock_wrong", apart=roughly(abs(ahead)), ahead=ahead > 0)
    else:
        yield found("ok", "clock")


def check_moderators(installation: Installation) -> Iterator[Finding]:
    names = installation.config.referee.moderators
    people = installation.moderators()
    if not names:
        yield found("note", "no_moderators")
        return
    now = installation.wiki.user_names([person.id for person in people])
    yield found("ok", "moderators", names=[now.get(person.id, person.name) for person in people])
    if any(person.id == installation.facts().account.user.id for person in people):
        yield found("note", "referee_moderates")


def check_warnings(installation: Installation) -> Iterator[Finding]:
    """Whether a late player would hear of it. It asks about a page that nobody has protected."""
    facts = installation.facts()
    if installation.wiki.protected([f"User talk:{facts.account.user.name} player"]):
        mail, mentions = facts.site.mail and facts.account.can_mail, facts.site.mentions
        level: Level = "note" if mail or mentions else "fault"
        yield found(level, "no_user_talk", mail=mail, mentions=mentions)
    else:
        yield found("ok", "user_talk")


def check_lobby(installation: Installation) -> Iterator[Finding]:
    if not (lobby := listing.lobby_listing(installation)):
        return
    for name in installation.config.lobby.games:
        find_game(name)
    page = installation.wiki.page(lobby.title)
    if installation.wiki.protected([page.title]):
        yield Finding("fault", Message("wiki.protected", title=page.title))
    elif listing.ID in (installation.journal.note(TROUBLES, dict[int, str]) or {}):
        yield found("fault", "lobby_trouble", page=page.title)
    elif page.redirect and lobby.revision < 0:
        yield Finding("fault", Message("referee.redirect", page=page.title))
    else:
        yield found("ok", "lobby", page=page.title, made=bool(page.id))


def check_players_page(installation: Installation) -> Iterator[Finding]:
    address = installation.config.referee.players_page
    if not address:
        if installation.config.wiki.api:
            yield found("note", "no_players_page", lobby=bool(installation.config.lobby.page))
        return
    shown = network.public(address)
    try:
        with requests.Session() as session:
            session.headers["User-Agent"] = network.user_agent("")
            reply, page = network.in_time(lambda: network.fetch(session, address, _LARGEST_PAGE))
        reply.raise_for_status()
    except OSError:
        yield found("fault", "players_page_down", address=shown)
        return
    if installation.keys.public.encode() not in page:
        yield found("fault", "players_page_wrong", address=shown)
    else:
        yield found("ok", "players_page", address=shown)
    if is_exposed(address):
        yield found("note", "players_page_http")

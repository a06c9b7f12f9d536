"""The doctor's checks of the wiki, and of the referee's account on it."""

from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from pbp.core.message import Message
from pbp.wiki.protocol import Account, Site

# A note is something to know; a fault needs a person.
Level = Literal["ok", "note", "fault"]

_GRANT_OF = {
    "edit": "editpage",
    "createpage": "createeditmovepage",
    "createtalk": "createeditmovepage",
}


class Finding(NamedTuple):
    level: Level
    message: Message


def found(level: Level, key: str, /, **values: Any) -> Finding:
    return Finding(level, Message(f"cli.doctor_{key}", **values))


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


def check_bot(account: Account) -> Finding:
    if "bot" in account.rights:
        return found("ok", "bot")
    return found("note", "no_bot", user=account.user.name, grant=_grant("highvolume"))


def _grant(name: str) -> Message:
    return Message(f"cli.grant_{name}")

"""Builds the script by which players tap their moves, and saves it on a wiki."""

import json
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.core.shipped import TEMPLATES
from pbp.referee.installation import Installation
from pbp.referee.model.catalogue import words_in
from pbp.referee.publication.taps import WAITS_FOR
from pbp.wiki.login import Login
from pbp.wiki.mediawiki.connection import Connection
from pbp.wiki.mediawiki.memory import Memory
from pbp.wiki.mediawiki.refusals import explained
from pbp.wiki.mediawiki.session import Session

OLDEST = (1, 43)
PROGRAM = "MediaWiki:Pbp.js"
LOADER = "MediaWiki:Gadget-pbp.js"
_DEFINITIONS = "MediaWiki:Gadgets-definition"
_DEFINITION = "* pbp[ResourceLoader|default]|pbp.js"
_HAS_DEFINITION = r"(?m)^\*+\s*pbp\s*[\[|]"
_LOAD_LINE = f"importScript({json.dumps(LOADER)}); // pbp"
_SHARED = ("bytes", "hpke", "sealing", "keyring")
_OWN = ("elements", "reading", "posting", "secrets", "picking", "boards", "panel", "keys", "visit")
_MODULES = ["codex-styles", "mediawiki.Title", "mediawiki.api", "mediawiki.storage", "user.options"]
_HEADER = "// Tap to move in games that pbp referees. Made by `pbp gadget`; do not edit.\n"


def gadget_script(installation: Installation) -> str:
    """All in one, for any page of scripts. The program is a string, since a wiki would refuse it
    as newer than ES2016, and so it is not even parsed outside a game."""
    program = re.sub(r"\\|`|\$(?=\{)", r"\\\g<0>", _program(installation))
    return _loader(f"`\n{program}`")


def check_wiki_for_gadget(installation: Installation) -> None:
    """Raises PbpError if the wiki cannot run it."""
    _open(installation, installation.login())


def install_gadget(installation: Installation, user: str, password: str) -> list[str]:
    """Returns the pages that it changed. The login is never written anywhere."""
    session, extensions = _open(installation, Login(user, lambda: password))
    with explained(user):
        asked = {"meta": "userinfo", "uiprop": "rights"}
        rights = session.query(asked, logged_in=True)["query"]["userinfo"]["rights"]
    if not {"editsitejs", "editinterface"} <= set(rights):
        raise PbpError(Message("gadget.no_right", user=user))
    words = words_in(installation.language(), installation.templates)
    changes: dict[str, Callable[[str], str]] = {
        PROGRAM: lambda _: _HEADER + _program(installation),
        LOADER: lambda _: _loader('""'),
    }
    if "Gadgets" in extensions:
        changes["MediaWiki:Gadget-pbp"] = lambda old: old or words.say(Message("gadget.about"))
        changes[_DEFINITIONS] = _adding(f"== pbp ==\n{_DEFINITION}", _HAS_DEFINITION)
    else:
        # MobileFrontend's site does not load Common.js.
        for page in ["Common", "Mobile"] if "MobileFrontend" in extensions else ["Common"]:
            changes[f"MediaWiki:{page}.js"] = _adding(_LOAD_LINE, re.escape(LOADER))
    summary = words.say(Message("gadget.summary"), "summary")
    changed = [
        title for title, change in changes.items() if _save(session, user, title, change, summary)
    ]
    # The wiki's answer to this is empty, which the connection takes for a fault.
    with suppress(PbpError), explained(user):
        session.write("logout", {})
    return changed


def _open(installation: Installation, login: Login) -> tuple[Session, set[str]]:
    """With the names of the wiki's extensions."""
    settings = installation.config.wiki
    if settings.folder:
        raise PbpError(Message("gadget.folder_wiki"))
    memory = Memory(None, "")
    connection = Connection(settings.api, login, memory, settings.contact)
    session = Session(connection, login, memory)
    with explained(login.account):
        site = session.query({"meta": "siteinfo", "siprop": "general|extensions"})["query"]
    # A host may hide the version.
    if connection.version and connection.version[:2] < OLDEST:
        found, needed = (".".join(map(str, one[:2])) for one in (connection.version, OLDEST))
        raise PbpError(Message("gadget.old_wiki", found=found, needed=needed))
    return session, {one.get("name", "") for one in site["extensions"]}


def _adding(lines: str, present: str) -> Callable[[str], str]:
    return lambda old: old if re.search(present, old) else f"{old}\n\n{lines}".lstrip()


def _save(
    session: Session, user: str, title: str, change: Callable[[str], str], summary: str
) -> bool:
    """Whether the page had to change. Somebody else's edit meanwhile is a conflict, not lost."""
    with explained(user, title):
        asked = {"titles": title, "prop": "revisions", "rvprop": "ids|content", "rvslots": "main"}
        (page,) = session.query(asked)["query"]["pages"]
        newest = next(iter(page.get("revisions", ())), None)
        old = newest["slots"]["main"]["content"] if newest else ""
        if (new := change(old).rstrip()) == old:
            return False
        guard = {"baserevid": newest["revid"]} if newest else {"createonly": 1}
        done = session.write("edit", {"title": title, "text": new, "summary": summary, **guard})
    if done.get("result") != "Success":
        raise PbpError(Message("gadget.not_saved", title=title))
    return True


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text("utf-8")


def _texts() -> dict[str, dict[str, str]]:
    return tomllib.loads(_read("gadget/texts.toml"))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _program(installation: Installation) -> str:
    """The referee's account and key are built in, since no player can edit this page."""
    referee = installation.facts().account.user
    built_in = {
        "referee": referee.id,
        "name": referee.name,
        "key": installation.keys.public,
        "style": _read("gadget/gadget.css"),
        "texts": _texts(),
    }
    files = [*(f"fairness/{name}.js" for name in _SHARED), *(f"gadget/{name}.js" for name in _OWN)]
    code = "\n".join([f"const BUILT_IN = {_json(built_in)};", *map(_read, files)])
    return f'mw.loader.using({_json(_MODULES)}).then(() => {{\n"use strict";\n{code}}});\n'


def _loader(program: str) -> str:
    """`program` is JavaScript for a string: the program, or nothing if it has its own page."""
    known = {"waitsFor": WAITS_FOR, "heading": _texts()["waiting_games"], "page": PROGRAM}
    code = f"const LOADER = {_json(known)};\nLOADER.program = {program};\n"
    return f'{_HEADER}(() => {{\n"use strict";\n{code}{_read("gadget/loader.js")}}})();\n'

"""The doctor's checks of what is on this computer."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import jinja2

from pbp.core.durations import DAY, HOUR
from pbp.core.files import read_text, read_toml
from pbp.core.message import Message
from pbp.core.web_root import web_root
from pbp.referee.installation import Installation
from pbp.referee.loop.starting import Terms, settings_of
from pbp.referee.model.catalogue import find_game, words_in
from pbp.referee.model.config import LAST_RUN
from pbp.tools import backups
from pbp.tools.doctor.findings import Finding, Level, found, guarded, roughly
from pbp.wikitext.words import LANGUAGES

_MIB = 2**20
_LEAST_SPACE = 50 * _MIB
_OLD_BACKUP = 30 * DAY


def check_data(installation: Installation, data: Path) -> Iterator[Finding]:
    there = next(folder for folder in (data, *data.parents) if folder.exists())
    if not (there.is_dir() and os.access(there, os.W_OK | os.X_OK)):
        yield found("fault", "unwritable", path=str(there))
    elif (free := shutil.disk_usage(there).free) < _LEAST_SPACE:
        yield found("fault", "no_space", path=str(there), free=free // _MIB)
    elif web_root(data):
        yield found("fault", "served", path=str(data))
    elif there == data and _is_open(data):
        yield found("fault", "open", path=str(data), mode=700)
    else:
        yield found("ok", "data", path=str(data), made=there == data)
    for name in installation.config.wiki.password_file, installation.config.wiki.oauth_file:
        file = installation.path(name)
        if name and file.is_file() and _is_open(file) and _is_open(file.parent):
            yield found("fault", "open", path=str(file), mode=600)


def _is_open(path: Path) -> bool:
    return sys.platform != "win32" and bool(path.stat().st_mode & 0o077)


def check_upkeep(installation: Installation) -> Iterator[Finding]:
    journal, now = installation.journal, int(time.time())
    listings = journal.listings()
    installation.check_place()
    active = sum(bool(listing.active) for listing in listings)
    yield found("ok", "journal", games=len(listings), active=active)
    if active or installation.config.lobby.page:
        mark = journal.path.with_name(LAST_RUN)
        last = int(mark.stat().st_mtime) if mark.exists() else 0
        # On a folder wiki, people run pbp when they have moved.
        since = now - last if installation.config.wiki.api else 0
        level: Level = "fault" if since > DAY else "note" if since > HOUR else "ok"
        if last:
            yield found(level, "last_run", ago=roughly(now - last), late=level != "ok")
        else:
            yield found("note", "never_run")
    if active:
        saved = journal.note(backups.NOTE, int) or 0
        old = now - saved > _OLD_BACKUP
        yield found("note" if old else "ok", "backup", ago=saved and roughly(now - saved), old=old)


def check_game_settings(installation: Installation) -> Iterator[Finding]:
    for name in installation.config.games:
        yield from guarded(_check_game_settings(installation, name), f"[games.{name}]")


def _check_game_settings(installation: Installation, name: str) -> Iterator[Finding]:
    game = find_game(name)
    if game.name != name:
        yield found("fault", "game_alias", name=game.name)
    else:
        settings_of(installation, Terms(game, ()))
        yield found("ok", "game_settings")


def check_templates(installation: Installation) -> Iterator[Finding]:
    if not (folder := installation.templates):
        return
    files = [file for file in sorted(folder.rglob("[!.]*")) if file.is_file()]
    findings: list[Finding] = []
    for file in files:
        if "/." not in f"/{(name := file.relative_to(folder).as_posix())}":
            findings += guarded(_check_template(file, name), str(file))
    yield from findings or [found("ok", "templates", count=len(files))]


def _check_template(file: Path, name: str) -> Iterator[Finding]:
    words, folder = words_in("en"), name.partition("/")[0]
    if file.match("messages*.toml") and "/" in name:
        for key, texts in read_toml(file).items():
            if not (isinstance(texts, dict) and texts and set(texts) <= set(LANGUAGES)):
                yield found("fault", "not_a_message", name=key)
            elif not words.has(f"{folder}.{key}"):
                yield found("note", "unknown_message", name=key)
            else:
                for text in texts.values():
                    yield from _check_syntax(str(text), key)
    elif "/" in name and words.has(f"{folder}/{file.name.partition('.')[0]}{file.suffix}"):
        yield from _check_syntax(read_text(file), name)
    else:
        yield found("note", "unknown_template")


def _check_syntax(text: str, name: str) -> Iterator[Finding]:
    try:
        jinja2.Environment().parse(text)
    except jinja2.TemplateSyntaxError as error:
        reason = f"{error.message} (line {error.lineno})"
        yield Finding("fault", Message("core.bad_template", name=name, reason=reason))

"""pbp.toml."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from pbp.core.durations import seconds
from pbp.core.errors import BadSettings
from pbp.core.files import read_text, toml_tables
from pbp.core.message import Message
from pbp.core.settings import read_settings

FILE_NAME = "pbp.toml"
# In the data folder. Its time is that of the last run, which an idle one does not journal.
LAST_RUN = "last-run"

Notify = Literal["talk", "mail", "off"]
Positive = Annotated[int, Meta(ge=1)]


class WikiSettings(Struct, frozen=True, omit_defaults=True):
    api: str = ""
    folder: str = ""
    user: str = ""
    password_file: str = ""
    # One line for an OAuth 2 token, or four for OAuth 1.
    oauth_file: str = ""
    contact: str = ""


class RefereeSettings(Struct, frozen=True, omit_defaults=True):
    data: str = "pbp-data"
    language: Literal["", "en", "ru"] = ""
    moderators: tuple[str, ...] = ()
    moderator_group: str = ""  # a user group of the wiki, whose members are moderators too
    templates: str = ""
    settle: str = "0"
    notify: Notify = "talk"
    players_page: str = ""
    acknowledge: bool = True


class LobbySettings(Struct, frozen=True, omit_defaults=True):
    page: str = ""
    games: tuple[str, ...] = ()  # none: every installed game
    per_account: Positive = 3
    total: Positive = 50
    expire: str = "7d"
    hosts: tuple[str, ...] = ()  # who may host a game, besides moderators; "*" is anyone


class Config(Struct, frozen=True, omit_defaults=True):
    wiki: WikiSettings
    referee: RefereeSettings = field(default_factory=RefereeSettings)
    clock: dict[str, Any] = field(default_factory=dict)
    lobby: LobbySettings = field(default_factory=LobbySettings)
    games: dict[str, dict[str, Any]] = field(default_factory=dict)


def user_config() -> Path:
    from platformdirs import user_config_path

    return user_config_path("pbp", appauthor=False) / FILE_NAME


def find_config(given: Path | None) -> Path:
    """The file that is named, or else the one here, or else the user's own."""
    named = given or os.environ.get("PBP_CONFIG")
    if named:
        return Path(named).expanduser()
    if Path(FILE_NAME).exists():
        return Path(FILE_NAME)
    if user_config().exists():
        return user_config()
    raise BadSettings(Message("referee.no_config", usual=str(user_config())))


def read_config(path: Path) -> Config:
    """The checked settings, or BadSettings that names the file and the mistake."""
    given = toml_tables(read_text(path, often=True), path)
    try:
        config = read_settings(_as_meant(given), Config)
        _check(config)
    except BadSettings as error:
        raise BadSettings(Message("core.in_file", name=str(path), problem=error.message)) from None
    return config


def _as_meant(given: dict[str, Any]) -> dict[str, Any]:
    """Where what people type has one meaning, puts it as the model has it."""
    return {
        title: _section_meant(title.lower(), section) if isinstance(section, dict) else section
        for title, section in given.items()
    }


def _section_meant(title: str, section: dict[str, Any]) -> dict[str, Any]:
    meant = {}
    for typed, value in section.items():
        name = re.sub(r"[\s_-]+", "-" if title == "games" else "_", typed.strip().lower())
        if name in meant:
            raise BadSettings(Message("core.setting_twice", name=f"{title}.{name}"))
        meant[name] = _value_meant(name, value)
    return meant


def _value_meant(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [item.strip() if isinstance(item, str) else item for item in value]
    if isinstance(value, bool):
        return "off" if name == "notify" and not value else value
    if isinstance(value, int):
        return str(value)  # settle = 0; where a number is wanted, text will do
    if not isinstance(value, str):
        return value
    if name in ("moderators", "games", "hosts"):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value.strip().lower() if name in ("language", "notify", "on_timeout") else value.strip()


def _check(config: Config) -> None:
    wiki = config.wiki
    if bool(wiki.api) == bool(wiki.folder):
        raise BadSettings(Message("referee.api_or_folder"))
    if wiki.api and not wiki.user:
        raise BadSettings(Message("core.missing_setting", name="wiki.user"))
    for name, url in ("wiki.api", wiki.api), ("referee.players_page", config.referee.players_page):
        if url and not re.fullmatch(r"https?://[^\s\[\]<>\"]+", url):
            raise BadSettings(Message("referee.not_an_address", name=name))
    seconds(config.referee.settle)
    seconds(config.lobby.expire)
    if config.clock:
        from pbp.referee.model.deadlines import read_timing

        read_timing(config.clock)

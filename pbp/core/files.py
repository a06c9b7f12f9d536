"""Reads text files however people saved them."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import chardet

from pbp.core.cache import kept
from pbp.core.errors import BadSettings
from pbp.core.message import Message

# Four times a wiki's default page limit, and twice that again for UTF-16.
MAX_FILE_BYTES = 16 * 2**20

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251")


def decode(data: bytes, name: str, *, often: bool = False) -> str:
    """Unicode or Windows-1251 as text, with line ends and composition as a wiki would save them.

    `often`: it is no secret and every run reads it, so chardet, which starts slowly, is asked once.
    """
    if len(data) > MAX_FILE_BYTES:
        raise BadSettings(Message("core.file_too_big", name=name, limit=MAX_FILE_BYTES // 2**20))
    encoding = kept(partial(_encoding, data), "encoding", data) if often else _encoding(data)
    damaged = encoding == "Windows-1251" and _is_mostly_utf8(data)
    with suppress(UnicodeDecodeError):
        if encoding and not damaged and "\0" not in (text := data.decode(encoding)):
            text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
            return unicodedata.normalize("NFC", text)
    raise BadSettings(Message("core.not_text", name=name))


def _encoding(data: bytes) -> str | None:
    # A word or two in Windows-1251 is too little for chardet to match to any language.
    return chardet.detect(
        data, include_encodings=_ENCODINGS, no_match_encoding="cp1251", max_bytes=MAX_FILE_BYTES
    )["encoding"]


def _is_mostly_utf8(data: bytes) -> bool:
    """chardet is as unsure of damaged UTF-8 as of a sound "А1", so no floor parts the two."""
    letters = re.sub(r"[\0-\x7f]+", "", data.decode("utf-8", "replace"))
    return 2 * letters.count("\ufffd") < len(letters)


def read_text(path: Path, *, often: bool = False) -> str:
    """A file's text, or BadSettings that says why there is none."""
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path), often=often)
    except FileNotFoundError:
        raise BadSettings(Message("core.no_file", name=str(path))) from None
    except OSError as error:
        reason = error.strerror
        raise BadSettings(Message("core.unreadable_file", name=str(path), reason=reason)) from None


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables, or BadSettings that names the line at fault."""
    return toml_tables(read_text(path), path)


def toml_tables(text: str, path: Path) -> dict[str, Any]:
    """As `read_toml`, for a file that has been read."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Text copied from a web page or a chat brings no-break spaces and a fence with it.
        with suppress(ValueError, RecursionError):
            return tomllib.loads(re.sub(r"(?m)^```\w*$", "", text).replace("\u00a0", " "))
        raise BadSettings(Message("core.bad_toml", name=str(path), reason=str(error))) from None

"""Reads text files however people saved them."""

import codecs
import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from pbp.core.errors import BadSettings
from pbp.core.message import Message

# Four times a wiki's default page limit, and twice that again for UTF-16.
MAX_FILE_BYTES = 16 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1251, with line ends and composition as a wiki would save them."""
    if len(data) > MAX_FILE_BYTES:
        raise BadSettings(Message("core.file_too_big", name=name, limit=MAX_FILE_BYTES // 2**20))
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
            return unicodedata.normalize("NFC", text)
    raise BadSettings(Message("core.not_text", name=name))


def _encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # UTF-16 with no mark: every other byte is 0 for a Latin letter and 4 for a Cyrillic one.
    for high, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if 2 * (high.count(0) + high.count(4)) > len(high):
            return (encoding,)
    # Damaged UTF-8 would decode as Windows-1251 too, into nonsense.
    rough = data.decode("utf-8", "replace")
    lost = rough.count("\ufffd")
    sound = len(rough) - len(rough.encode("ascii", "ignore")) - lost
    return ("utf-8",) if sound > lost else ("utf-8", "cp1251")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path))
    except FileNotFoundError:
        raise BadSettings(Message("core.no_file", name=str(path))) from None
    except OSError as error:
        reason = error.strerror
        raise BadSettings(Message("core.unreadable_file", name=str(path), reason=reason)) from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Text copied from a web page or a chat brings no-break spaces and a fence with it.
        with suppress(ValueError, RecursionError):
            return tomllib.loads(re.sub(r"(?m)^```\w*$", "", text).replace("\u00a0", " "))
        raise BadSettings(Message("core.bad_toml", name=str(path), reason=str(error))) from None

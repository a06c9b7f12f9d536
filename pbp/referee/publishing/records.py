"""What the referee publishes on the talk page for programs to read, and how to trust it."""

import base64
import re
import zlib

import msgspec
from msgspec import Struct

from pbp.journal.entries import Entry, Setup
from pbp.referee.memo import MARKER
from pbp.wiki.protocol import Revision

SUMMARY_PREFIX = "pbp: "
_RECORD = re.compile(r"<!-- pbp:record ([\w+/=\n]+) -->")
_LARGEST = 32 * 2**20


class Opening(Struct, tag="opening"):
    page_id: int
    setup: Setup  # with the seed's commitment in place of the seed
    public_key: str


class Announcement(Struct, tag="entry", omit_defaults=True):
    page_id: int
    number: int
    entry: Entry  # a secret order has neither text nor salt
    commitment: str = ""
    # A told order sealed to the referee itself, so that an old backup can catch up.
    sealed: str = ""


class Letter(Struct, tag="letter"):
    page_id: int
    number: int  # of entries when it was written
    seat: str
    commitment: str


class Closing(Struct, tag="closing"):
    page_id: int
    seed: str
    entries: list[Entry]
    talk_ids: list[int]
    templates: list[str]


Record = Opening | Announcement | Letter | Closing


class Published(Struct, frozen=True):
    key: str
    text: str
    records: tuple[Record, ...]


def write_record(record: Record) -> str:
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(record), 9)).decode()
    return f"<!-- pbp:record {packed} -->"


def published_in(revision: Revision, before: str) -> Published | None:
    """The notice that a revision by the referee added to a talk page.

    Saving can expand what somebody else left on the page, under the referee's name. So only the
    end of the page counts, where the referee appends, and only in an edit that it made to post.
    """
    text = revision.text or ""
    start = text.rfind(MARKER)
    appended = text.startswith(before) and start >= len(before)
    if start < 0 or not (appended or revision.summary.startswith(SUMMARY_PREFIX)):
        return None
    return _read_notice(text[start:])


def notices_in(text: str) -> list[Published]:
    """All that look like notices on a page. Anybody may have written them."""
    return [_read_notice(MARKER + notice) for notice in text.split(MARKER)[1:]]


def _read_notice(notice: str) -> Published:
    records = (_read_record(packed) for packed in _RECORD.findall(notice))
    key = notice.removeprefix(MARKER).partition(" ")[0]
    return Published(key, notice, tuple(record for record in records if record))


def _read_record(packed: str) -> Record | None:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(packed), _LARGEST)
        record: Record = msgspec.json.decode(data, type=Record)
    except (ValueError, RecursionError, zlib.error, msgspec.DecodeError):
        return None
    return record

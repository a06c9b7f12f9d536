"""What the doctor has to say."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from pbp.core.durations import DAY, HOUR, MINUTE, spell
from pbp.core.errors import PbpError, internal
from pbp.core.message import Message
from pbp.wiki.errors import Unreachable

# A note is something to know; a fault needs a person.
Level = Literal["ok", "note", "fault"]


class Finding(NamedTuple):
    level: Level
    message: Message
    passing: bool = False  # it may mend itself


def found(level: Level, key: str, /, **values: Any) -> Finding:
    return Finding(level, Message(f"cli.doctor_{key}", **values))


def fault(error: PbpError) -> Finding:
    return Finding("fault", error.message, isinstance(error, Unreachable))


def guarded(check: Iterable[Finding], about: str = "") -> Iterator[Finding]:
    """One check's failure is a finding, and stops no other."""

    def named(finding: Finding) -> Finding:
        message = Message("core.in_file", name=about, problem=finding.message)
        return finding._replace(message=message) if about else finding

    try:
        yield from map(named, check)
    except Exception as error:
        yield named(fault(error if isinstance(error, PbpError) else internal(error)))


def roughly(length: int) -> Message:
    unit = next((unit for unit in (DAY, HOUR, MINUTE) if length >= unit), 1)
    return spell(max(1, length // unit * unit))

"""What a run has to tell whoever started it."""

from dataclasses import dataclass, field

from pbp.core.errors import PbpError
from pbp.core.message import Message


@dataclass(frozen=True)
class Trouble:
    page: str
    error: PbpError
    new: bool  # False if an earlier run has reported it


@dataclass
class Report:
    edits: list[tuple[str, str]] = field(default_factory=list)  # page and summary
    remarks: list[Message] = field(default_factory=list)
    troubles: list[Trouble] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        """Needing a person outranks "try later"."""
        return min((trouble.error.exit_code for trouble in self.troubles), default=0)

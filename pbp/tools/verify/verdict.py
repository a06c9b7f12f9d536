"""What checking a game finds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pbp.core.message import Message
from pbp.referee.model.match import Match, author_name


class Finding(NamedTuple):
    revision: int
    what: Message


@dataclass
class Verdict:
    terms: list[Message] = field(default_factory=list)  # what was played, and how it ended
    falsehoods: list[Finding] = field(default_factory=list)
    unproved: list[Finding] = field(default_factory=list)
    acts: list[Finding] = field(default_factory=list)  # by a moderator or the clock
    entries: int = 0
    edits: int = 0  # the referee's, on the game page
    match: Match | None = None  # as far as it could be replayed

    def refute(self, revision: int, key: str, /, **values: Any) -> None:
        """Notes a false ruling."""
        _add(self.falsehoods, Finding(revision, Message(f"verify.false_{key}", **values)))

    def accuse(self, sure: object, revision: int, key: str, /, **values: Any) -> None:
        """Notes a false ruling if the history is whole enough to be `sure`, or else a doubt."""
        (self.refute if sure else self.doubt)(revision, key, **values)

    def list_act(self, revision: int, what: Message, match: Match) -> None:
        """Notes the match's latest entry for the reader to judge."""
        entry = match.entries[-1]
        act = Message("verify.act", what=what, by=entry.by, author=author_name(match, entry))
        self.acts.append(Finding(revision, act))

    def doubt(self, revision: int, key: str, /, **values: Any) -> None:
        """Notes what the history cannot decide."""
        _add(self.unproved, Finding(revision, Message(f"verify.unproved_{key}", **values)))


def _add(findings: list[Finding], finding: Finding) -> None:
    if finding not in findings:
        findings.append(finding)
        findings.sort(key=lambda one: one.revision)

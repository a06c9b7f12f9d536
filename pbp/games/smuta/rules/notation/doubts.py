"""Why a post cannot be played as it stands. The kind of error decides what is offered instead."""

from collections.abc import Sequence
from typing import NamedTuple

from pbp.core.errors import Ambiguous, Refusal, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.orders import Step


class Doubt(NamedTuple):
    error: Refusal
    words: Sequence[str]  # the step that it is about
    lost: bool = False  # it has given no step
    shown: Sequence[Step] = ()  # what it may have been meant for


class Remark(Unreadable):
    """The words are, or may be, only talk."""


class Question(Unreadable):
    """The words ask, and do not order."""


class Condition(Unreadable):
    """A step depends on something."""


class SpareWord(Unreadable):
    """A word is like none that could stand in its place."""


class AboutRival(Ambiguous):
    """The words say what somebody else does."""


def needs(what: str, kind: type[Refusal] = Unreadable) -> Refusal:
    return kind(Message(f"smuta.needs_{what}"))

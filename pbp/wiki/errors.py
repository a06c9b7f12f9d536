"""What can go wrong with a wiki."""

from pbp.core.errors import PbpError
from pbp.core.message import Message


class Unreachable(PbpError):
    """Down, lagging, read-only or asking us to slow down: the next run tries again."""

    exit_code = 75

    def __init__(self, message: Message, *, players_too: bool = True) -> None:
        super().__init__(message)
        # False when only the referee is held back, as by its edit rate.
        self.players_too = players_too


class LoginFailed(PbpError):
    pass


class Denied(PbpError):
    """A block, protection, captcha, filter or missing right. Nothing was saved."""

    def __init__(self, message: Message, code: str) -> None:
        super().__init__(message)
        self.code = code


class Conflict(PbpError):
    """Somebody else has edited. It does not prove that an earlier try was not saved."""


class PageMissing(PbpError):
    pass


class PageExists(PbpError):
    pass


class BadTitle(PbpError):
    pass

"""How the referee proves who it is. Importing this costs nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field

# What a bot password or an OAuth consumer must be granted, and what it is better with.
NEEDED_GRANTS = ("basic", "editpage", "createeditmovepage")
USEFUL_GRANTS = ("highvolume", "uploadfile", "sendemail")


@dataclass(frozen=True)
class Login:
    user: str  # "Prof", or "Prof@pbp" with a bot password
    # Called only when the wiki asks for a login.
    password: Callable[[], str] | None = field(default=None, repr=False)
    # Consumer key, consumer secret, access token, access secret.
    oauth1: tuple[str, str, str, str] | None = field(default=None, repr=False)
    oauth2_token: str | None = field(default=None, repr=False)

    @property
    def account(self) -> str:
        """The account's name, as a wiki spells it."""
        name = " ".join(self.user.partition("@")[0].replace("_", " ").split())
        return name[:1].upper() + name[1:]

"""How the referee proves who it is."""

from collections.abc import Callable

from msgspec import Struct

# What a bot password or an OAuth consumer must be granted, and what it is better with.
NEEDED_GRANTS = ("basic", "editpage", "createeditmovepage")
USEFUL_GRANTS = ("highvolume", "uploadfile", "sendemail")


class Login(Struct, frozen=True):
    user: str  # "Prof", or "Prof@pbp" with a bot password
    # Called only when the wiki asks for a login.
    password: Callable[[], str] | None = None
    # Consumer key, consumer secret, access token, access secret.
    oauth1: tuple[str, str, str, str] | None = None
    oauth2_token: str | None = None

    def __repr__(self) -> str:
        return f"Login({self.user!r})"

    @property
    def account(self) -> str:
        """The account's name, as a wiki spells it."""
        name = " ".join(self.user.partition("@")[0].replace("_", " ").split())
        return name[:1].upper() + name[1:]

"""What pbp verify and pbp seal share: they reach a wiki with no settings."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pbp import tools
from pbp.cli import terminal
from pbp.cli.options import allow_http_option, check_encrypted
from pbp.core.errors import BadSettings, PbpError
from pbp.core.message import Message

if TYPE_CHECKING:
    from pbp.wiki.protocol import User, Wiki

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option("--api", metavar="URL", help="The wiki: its api.php, or any page's address."),
    click.option(
        "--folder",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        metavar="DIR",
        help="A wiki in a folder, instead of --api.",
    ),
    click.option(
        "--referee",
        default="",
        metavar="ACCOUNT",
        help="The referee's account. It is needed unless that is in the wiki's bot group.",
    ),
    click.option(
        "--talk",
        "talks",
        multiple=True,
        metavar="PAGE",
        help="A talk page of the game that was moved away and left no redirect.",
    ),
    click.option(
        "--login",
        default="",
        metavar="ACCOUNT",
        help="Your account, on a wiki that only members can read. It asks for the password.",
    ),
    allow_http_option,
)


def wiki_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _connect(api: str | None, folder: Path | None, login: str, allow_http: bool) -> "Wiki":
    if bool(api) == bool(folder):
        raise click.UsageError(terminal.text(Message("verify.api_or_folder")))
    if folder:
        from pbp.wiki.folder import FolderWiki

        # Opening a folder would make a wiki of it.
        if not (folder / "history.sqlite").is_file():
            raise BadSettings(Message("verify.not_a_wiki", folder=str(folder)))
        return FolderWiki(folder, "")
    from pbp.wiki.discover import find_api
    from pbp.wiki.login import Login
    from pbp.wiki.mediawiki import MediaWiki

    address = (api or "").strip()
    exact = address.startswith(("http://", "https://")) and address.endswith("api.php")
    address = address if exact else find_api(address)

    @cache
    def password() -> str:
        check_encrypted(address, allow_http)
        question = terminal.text(Message("verify.ask_password", name=login))
        return os.environ.get("PBP_PASSWORD") or terminal.ask(question, hidden=True) or ""

    return MediaWiki(address, Login(login, password) if login else None)


@contextmanager
def opened(page: str, talks: Sequence[str], **where: Any) -> Iterator["tools.Visit"]:
    """A page of which nothing is trusted yet."""
    with closing(_connect(**where)) as wiki:
        yield tools.Visit(wiki, page, talks)


def referee_of(
    found: "tools.Visit", named: str, others: Sequence["User"] = ()
) -> tuple["User", Message]:
    """It is among those who opened a game there and the `others`, unless it is named."""
    with counting(found):
        openers = list(dict.fromkeys([*found.openers(), *others]))
    # Nothing on the pages tells: a player can move them away, and put a copy in their place.
    bots = [] if named else found.wiki.bots([one.id for one in openers])
    sure = [one for one in openers if one.id in bots] if len(bots) == 1 else []
    account = sure[0] if sure else found.account(named or _ask(found.page.title, openers))
    return account, Message("verify.trusting", name=account.name, named=bool(named), bot=bool(sure))


def _ask(page: str, openers: Sequence["User"]) -> str:
    """The name has to be typed, since a look-alike would pass a question of yes or no."""
    if not openers:
        raise PbpError(Message("verify.no_creator", page=page))
    doubt = Message("verify.which_referee", page=page, names=[one.name for one in openers[:10]])
    if not sys.stdin.isatty():
        raise BadSettings(Message("verify.name_the_referee", doubt=doubt))
    terminal.complain(doubt)
    return str(click.prompt(terminal.text(Message("verify.ask_referee")), err=True)).strip()


@contextmanager
def counting(visit: "tools.Visit") -> Iterator[None]:
    """Shows on a terminal how many revisions have been read."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    columns = SpinnerColumn(), terminal.text(Message("verify.progress")), "{task.completed}"
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        visit.tick = lambda: progress.advance(task)
        yield

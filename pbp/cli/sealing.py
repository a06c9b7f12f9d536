"""pbp seal and pbp players-page."""

import sys
from pathlib import Path
from typing import Any

import click

from pbp import referee, tools
from pbp.cli import terminal, visiting
from pbp.cli.options import FILE, config_option, open_installation
from pbp.core.errors import PbpError, Unreadable
from pbp.core.files import decode
from pbp.core.message import Message


def _ask(name: str) -> str:
    if not sys.stdin.isatty():
        return decode(sys.stdin.buffer.read(), "-")
    question = terminal.text(Message("verify.ask_order", name=name))
    return str(click.prompt(question, hide_input=True, err=True))


@click.command()
@click.argument("page")
@click.argument("name")
@click.argument("cells", metavar="[CELLS]", nargs=-1)
@click.option(
    "--key",
    "key_file",
    type=FILE,
    help="Your own key, to which the referee seals its letters. It is made if it is not there.",
)
@click.option("--read", is_flag=True, help="Print the referee's newest letter to you. Needs --key.")
@visiting.wiki_options
def seal(
    page: str, name: str, cells: tuple[str, ...], key_file: Path | None, read: bool, **wiki: Any
) -> None:
    """Seal a placement or another secret order. It needs no account and no settings.

    Post the text that it prints on the game's talk page, from your own account.

    Leave CELLS out, or give -, to type them unseen. With --key and no CELLS, the text holds only
    your key. To replace a lost key, name a new file and post that text.

    \b
    pbp seal "Our game" Jose "В11, Г4, Л8, И2, Ж12" --api https://example.org/w/api.php
    pbp seal "Troubles" Ann --key ann.key --api https://example.org/w/api.php
    pbp seal "Troubles" Ann --key ann.key --read --api https://example.org/w/api.php
    """
    from pbp.wikitext.escape import escape

    if read and (cells or not key_file):
        raise click.UsageError(terminal.text(Message("verify.read_usage")))
    named = wiki.pop("referee")
    with visiting.opened(page, **wiki) as visit:
        account, trust = visiting.referee_of(visit, named)
        visit.trust(account, named=bool(named))
        terminal.complain(trust)
        seat = tools.Seat(visit, name)
    terminal.complain(seat.terms)
    if key_file and not read and not key_file.exists():
        tools.make_key(key_file)
        terminal.complain(Message("verify.key_made", path=str(key_file)))
    key = tools.read_key(key_file) if key_file else ""
    if read:
        letters, warning = seat.letters(key)
        click.echo(escape("\n\n".join(letters), "text"))
        if warning:
            raise PbpError(Message("verify.letter_stale", why=warning))
        return
    order = " ".join(cells)
    if cells or not key:
        order = _ask(seat.name) if order in ("", "-") else order
        if not order.strip():
            raise Unreadable(Message("verify.no_order"))
    click.echo(seat.seal(order, key))
    terminal.complain(Message("verify.post_it", talk=visit.page.talk_title, seat=seat.name))


@click.command("players-page")
@click.argument("file", type=FILE, default="players.html")
@config_option
def players_page(file: Path, config: Path | None) -> None:
    """Write the page on which players seal their orders and read their letters.

    It is one file with the referee's public key built in, for any static host. FILE is
    players.html unless you name another.

    \b
    pbp players-page
    pbp players-page site/index.html
    """
    from pbp.fairness.page import players_page as build

    with open_installation(config) as installation, installation.locked():
        site = installation.facts().site
        words = referee.words_in(installation.language(), installation.templates)
        page = build(words, installation.keys.public, site.name, site.article_url)
        address = installation.config.referee.players_page
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page, "utf-8", newline="\n")
    terminal.say("verify.page_written", path=str(file), address=address)

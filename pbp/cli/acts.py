"""A moderator's commands. Each is journalled and announced on the game's talk page."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from pbp.cli import terminal
from pbp.cli.options import config_option, open_installation
from pbp.core.files import decode
from pbp.core.message import Message
from pbp.referee import Acts, find_seat, status_of
from pbp.tools import moderate

name_argument = click.argument("name")


def _act(function: Callable[..., None]) -> click.Command:
    """A command with PAGE before its own arguments, and --config after its own options."""
    return config_option(click.command()(click.argument("page")(function)))


def _do(config: Path | None, page: str, act: Callable[[Acts], None]) -> None:
    with open_installation(config) as installation:
        terminal.finish(moderate(installation, page, act), edits=False)
        if sys.stdout.isatty() and (names := status_of(installation.find(page)).waiting_for):
            terminal.say("cli.waits_for", names=names)


@_act
@name_argument
@click.argument("cells", metavar="[CELLS]", nargs=-1)
def place(page: str, name: str, cells: tuple[str, ...], config: Path | None) -> None:
    """Record a placement, or another secret order, that a player told you.

    Leave CELLS out to type them unseen, so that they stay out of the shell's history. If a listed
    moderator plays in the game, the other players must seal their own.

    \b
    pbp place "Our game" Ann
    pbp place "Our game" Jose "В11, Г4, Л8, И2, Ж12"
    """
    if cells:
        text = " ".join(cells)
    elif sys.stdin.isatty():
        with open_installation(config) as installation:  # so that nobody types blind for nothing
            name = find_seat(status_of(installation.find(page)).seats, name)
        question = terminal.text(Message("cli.ask_placement", name=name))
        text = click.prompt(question, hide_input=True, err=True)
    else:
        text = decode(sys.stdin.buffer.read(), "-").strip()
    _do(config, page, lambda acts: acts.place(name, text))


@_act
@name_argument
@click.argument("order", nargs=-1, required=True)
def move(page: str, name: str, order: tuple[str, ...], config: Path | None) -> None:
    """Enter an open move for a player. The record says that you did.

    \b
    pbp move "Our game" Jose "А2, Б2"
    """
    _do(config, page, lambda acts: acts.move(name, " ".join(order)))


@_act
def pause(page: str, config: Path | None) -> None:
    """Stop a game's clocks, and let its moves wait.

    \b
    pbp pause "Our game"
    """
    _do(config, page, Acts.pause)


@_act
def resume(page: str, config: Path | None) -> None:
    """Go on with a paused game.

    \b
    pbp resume "Our game"
    """
    _do(config, page, Acts.resume)


@_act
@click.argument("time")
@click.option("--player", default="", metavar="NAME", help="Only this player's deadline.")
def extend(page: str, time: str, player: str, config: Path | None) -> None:
    """Give more time to those who owe a move.

    \b
    pbp extend "Our game" 2d
    pbp extend "Our game" 12h --player Jose
    """
    _do(config, page, lambda acts: acts.extend(time, player))


@_act
@name_argument
@click.argument("accounts", metavar="[ACCOUNT]...", nargs=-1)
@click.option("--computer", is_flag=True, help="The referee plays the seat from now on.")
def replace(
    page: str, name: str, accounts: tuple[str, ...], computer: bool, config: Path | None
) -> None:
    """Hand a player's seat to other accounts, or to the computer.

    To add an account, name the old one too.

    \b
    pbp replace "Our game" Jose Vera
    """
    if bool(accounts) == computer:
        raise click.UsageError(terminal.text(Message("referee.accounts_or_computer")))
    if computer:
        _do(config, page, lambda acts: acts.hand_to_computer(name))
    else:
        _do(config, page, lambda acts: acts.replace(name, accounts))


@_act
@name_argument
def forfeit(page: str, name: str, config: Path | None) -> None:
    """Put a player out of the game.

    If that ends it, its secrets are kept for 7 days, in which pbp undo can take the forfeit back.

    \b
    pbp forfeit "Our game" Jose
    """
    _do(config, page, lambda acts: acts.forfeit(name))


@_act
@click.option("--winner", default="", metavar="NAME", help="Without it, nobody wins.")
def end(page: str, winner: str, config: Path | None) -> None:
    """End a game now, and reveal its secrets.

    After a forfeit, it reveals those that are still kept.

    \b
    pbp end "Our game" --winner Ann
    """
    _do(config, page, lambda acts: acts.end(winner))


@_act
def undo(page: str, config: Path | None) -> None:
    """Take back the latest move or act. It cannot unreveal what was seen.

    If a listed moderator plays in the game, the other players must agree on the talk page.

    \b
    pbp undo "Our game"
    """
    _do(config, page, Acts.undo)


@_act
@click.argument("change", nargs=-1, required=True)
def adjust(page: str, change: tuple[str, ...], config: Path | None) -> None:
    """Change the position by hand, in a game that has adjustments.

    Words that the game cannot read get a list of those that it can. Put a change with a minus sign
    in quotes.

    \b
    pbp adjust "Troubles" "vp Polish +2"
    pbp adjust "Troubles" "legitimacy Rebel -1; control Tver Polish"
    """
    _do(config, page, lambda acts: acts.adjust(" ".join(change)))

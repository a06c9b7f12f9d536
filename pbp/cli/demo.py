"""pbp demo."""

from contextlib import ExitStack
from html import unescape
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from pbp import tools
from pbp.cli import terminal
from pbp.core.errors import PbpError
from pbp.core.message import Message

_USUAL_MOVES = 6
_MODERATOR = "Moderator"  # who also saves the page that is shown


@click.command()
@click.argument("game", required=False)
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Leave the wiki and its settings in this new folder, to play on.",
)
@click.option(
    "--moves",
    type=click.IntRange(1),
    metavar="N",
    help="Start a new game, and play so many random orders.",
)
def demo(game: str | None, keep: Path | None, moves: int | None) -> None:
    """See the referee at work. It needs no settings and no network.

    It rules a move on a wiki in a temporary folder, and shows the edit and the position, and
    then a club with a tournament under way. Name a game to see that one played at random instead.

    \b
    pbp demo
    pbp demo smuta
    pbp demo --keep my-table
    """
    from pbp.cli.diffs import print_edit
    from pbp.cli.look import print_game
    from pbp.cli.standings import print_standings
    from pbp.referee import FILE_NAME, Installation, find_game, words_in
    from pbp.wiki.folder import FolderWiki

    chosen = find_game(game or tools.first_game())
    exhibit = None if moves else tools.exhibit_of(chosen.name)
    if keep and keep.exists() and any(keep.iterdir()):
        raise PbpError(Message("cli.demo_folder_taken", folder=str(keep)))
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(TemporaryDirectory(prefix="pbp-demo-")))
        folder.mkdir(parents=True, exist_ok=True)
        language = exhibit.language if exhibit else terminal.language()
        settings: dict[str, dict[str, Any]] = {
            "wiki": {"folder": "wiki"},
            "referee": {"language": language},
        }
        if with_club := not (game or moves):
            lobby = words_in(language).say(Message("lobby.demo_lobby"), "text")
            settings["referee"]["moderators"], settings["lobby"] = [_MODERATOR], {"page": lobby}
        (folder / FILE_NAME).write_text(tools.settings_text(settings, terminal.language()), "utf-8")
        installation = stack.enter_context(Installation.open(folder / FILE_NAME))
        wiki, names = installation.wiki, terminal.text(Message("cli.demo_players")).split()
        assert isinstance(wiki, FolderWiki)
        if exhibit:
            title = exhibit.title
            terminal.say("cli.demo_exhibit", page=title, player=exhibit.player, move=exhibit.move)
            tools.replay_exhibit(installation, wiki, chosen, exhibit)
        else:
            title = terminal.text(Message("cli.demo_title"))
            terminal.say("cli.demo_random", game=chosen.name)
            played = tools.play_at_random(installation, wiki, chosen, title, names)
            for player, order in islice(played, moves or _USUAL_MOVES):
                move = Message("cli.demo_move", player=player, move=order.replace("\n", "; "))
                click.echo(f"  {terminal.text(move)}")
        click.echo()
        waiting = print_game(installation, title)
        click.echo()
        *_, before, after = wiki.history(wiki.page(title).id)
        if exhibit:
            terminal.say("cli.demo_edit")
            print_edit(title, before.text or "", after.text or "", after.summary, context=1)
        else:
            terminal.say("cli.summary", summary=unescape(after.summary))
        if with_club:
            click.echo()
            line = terminal.text(Message("lobby.demo_line"))
            terminal.say("lobby.demo_club", line=line)
            tools.show_club(installation, wiki, line, names[:4])
            print_standings(installation)
    click.echo()
    if keep:
        terminal.say("cli.demo_kept", folder=str(keep), page=title, waiting=waiting)
    else:
        terminal.say("cli.demo_next")

"""pbp replay."""

import re
from functools import partial
from pathlib import Path

import click

from pbp import referee, tools
from pbp.cli import terminal
from pbp.cli.options import config_option, open_installation

_LONGEST_NAME = 100


def _file_for(title: str) -> Path:
    """The suffix also keeps it clear of the names that Windows reserves."""
    name = re.sub(r"\W+", "-", title).strip("-")[:_LONGEST_NAME]
    return Path(f"{name or 'game'}-replay.html")


@click.command()
@click.argument("page")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where to write it; - is standard output. Without it, the file is named after the page.",
)
@click.option("--language", type=click.Choice(["en", "ru"]), help="If not that of the game.")
@config_option
def replay(page: str, output: Path | None, language: str | None, config: Path | None) -> None:
    """Write a game as one HTML page that steps through it move by move.

    Until the game is over, the file holds only what is public, so it is safe to share.

    \b
    pbp replay "Our game"
    pbp replay "Our game" -o game.html --language en
    """
    with open_installation(config) as installation:
        listing = installation.find(page)
        match = installation.match(listing.id)
        words = referee.words_in(language or match.setup.language, installation.templates)
    progress = partial(terminal.progress, label="replay.progress")
    html = tools.replay_html(match, words, listing.title, progress)
    if output == Path("-"):
        click.echo(html)
        return
    output = output or _file_for(listing.title)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(html, "utf-8", newline="\n")
    terminal.say("replay.written", path=str(output), over=match.revealed)

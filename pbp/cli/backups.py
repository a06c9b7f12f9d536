"""pbp backup and pbp restore."""

from pathlib import Path

import click

from pbp import tools
from pbp.cli import terminal
from pbp.cli.options import FILE, config_option, open_installation


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--quiet", "-q", is_flag=True, help="Print only what needs a person.")
@config_option
def backup(file: Path | None, quiet: bool, config: Path | None) -> None:
    """Copy the journal, with every game and its secrets, to one file.

    It is safe during a run. Without FILE, or if that is a folder, the copy gets a name with the
    date; the usual folder is pbp-backups, beside pbp.toml, or beside the data if pbp.toml is in
    a website.

    \b
    pbp backup
    pbp backup games.sqlite
    """
    with open_installation(config) as installation:
        target, games = tools.back_up(installation, file), len(installation.journal.listings())
    if not quiet:
        terminal.say("cli.backed_up", path=str(target), games=games)


@click.command()
@click.argument("file", required=False, type=FILE)
@config_option
def restore(file: Path | None, config: Path | None) -> None:
    """Go back to a backup, keeping a copy of the present journal.

    Without FILE it takes the newest of the copies that pbp makes by itself. It edits nothing on
    the wiki. The next run reads from the history what has been ruled since the backup, and the
    time between is counted against nobody.

    \b
    pbp restore games.sqlite
    """
    click.echo(terminal.text(tools.restore_backup(config, file)))

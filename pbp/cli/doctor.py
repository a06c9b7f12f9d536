"""pbp doctor."""

from collections import Counter
from pathlib import Path

import click

from pbp import tools
from pbp.cli import terminal
from pbp.cli.options import config_option


@click.command()
@click.option("--quiet", "-q", is_flag=True, help="Print only what needs a person.")
@config_option
def doctor(quiet: bool, config: Path | None) -> None:
    """Check the settings, the login and every game, and say how to mend them.

    It edits nothing. Exit status: 0 all is well, 1 needs a person, 75 the wiki is unreachable.

    \b
    pbp doctor
    """
    from pbp.wiki.errors import Unreachable

    levels = Counter[str]()
    for finding in tools.examine(config, terminal.progress):
        levels["unreachable" if finding.passing else finding.level] += 1
        if finding.level == "fault" or not quiet:
            terminal.print_finding(finding.level, finding.message)
    if not quiet:
        click.echo()
        terminal.say("cli.doctor_verdict", faults=levels["fault"], down=levels["unreachable"])
    if levels["fault"] or levels["unreachable"]:
        raise click.exceptions.Exit(1 if levels["fault"] else Unreachable.exit_code)

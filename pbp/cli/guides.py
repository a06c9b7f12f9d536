"""pbp guides."""

from pathlib import Path

import click

from pbp import tools
from pbp.cli import terminal
from pbp.cli.options import config_option, open_installation


@click.command()
@click.option(
    "--under", metavar="PAGE", default="", help="The page that lists them, if not Help:Pbp."
)
@config_option
def guides(under: str, config: Path | None) -> None:
    """Publish the players' and hosts' guides as help pages on the wiki.

    They are in the wiki's language, and game pages then link to them. Run it again after an
    upgrade. It never changes what people have written on those pages.

    \b
    pbp guides
    pbp guides --under "Help:Games"
    """
    with open_installation(config) as installation, installation.locked():
        results = []
        for page in tools.publish_guides(installation, under):
            terminal.say("guides.result", page=page.title, result=page.result, reason=page.reason)
            results.append(page.result)
    if {"taken", "refused"} & set(results):
        raise click.exceptions.Exit(1)
    terminal.say("guides.done")

"""The pbp command. Each command is imported only when it is run, since most runs are idle."""

from importlib import import_module
from typing import Any

import click

from pbp.cli import terminal
from pbp.core.errors import PbpError
from pbp.core.version import __version__

# The sections of --help, and the module of each command.
SECTIONS: dict[str, dict[str, str]] = {
    "start": {"demo": "demo", "init": "init", "new": "start", "place": "acts", "adopt": "start"},
    "referee": {"run": "run", "watch": "run", "status": "look", "show": "look", "log": "look"},
    "moderate": dict.fromkeys(
        ("pause", "resume", "extend", "replace", "move", "adjust", "undo", "forfeit", "end"), "acts"
    ),
    "upkeep": {
        "doctor": "doctor",
        "backup": "backups",
        "restore": "backups",
        "players-page": "sealing",
        "check": "check",
        "edit": "edit",
    },
    "anyone": {
        "seal": "sealing",
        "verify": "verify",
        "replay": "replay",
        "resolve": "resolve",
        "simulate": "simulate",
    },
}
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"pbp.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        terminal.prepare()
        try:
            return super().invoke(ctx)
        except (
            click.ClickException,
            click.Abort,
            click.exceptions.Exit,
            BrokenPipeError,
            EOFError,
        ):
            raise
        except Exception as error:
            problem = error if isinstance(error, PbpError) else terminal.explain(error)
            terminal.complain(problem.message)
            ctx.exit(problem.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pbp")
@click.option("--config", metavar="FILE", help="The settings file; see pbp init.")
def main(config: str | None) -> None:
    """A referee for games played by post on a MediaWiki.

    \b
    Try it:        pbp demo
    Set it up:     pbp init
    Start a game:  pbp new civil-war "Our game" --player Ann --player Bob
    From cron:     pbp run
    """

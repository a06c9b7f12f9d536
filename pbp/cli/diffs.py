"""Prints an edit as a diff."""

import re
from difflib import unified_diff
from html import unescape

import click

from pbp.cli import terminal
from pbp.wikitext.escape import escape

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_RECORD = re.compile(r"<!-- pbp:(?:record|notice) [^>]*-->")


def print_edit(title: str, before: str, after: str, summary: str, context: int = 2) -> None:
    old, new = (_RECORD.sub("", text).splitlines() for text in (before, after))
    for line in unified_diff(old, new, title, title, n=context, lineterm=""):
        click.secho(escape(line, "text"), fg=_COLOURS.get(line[0]))
    terminal.say("cli.summary", summary=unescape(summary))

"""Reads the manual, and types its commands."""

import os
import re
import shlex
from pathlib import Path

from tests.support.club import pbp

ROOT = Path(__file__).parent.parent.parent
PAGES = sorted(
    page.relative_to(ROOT).as_posix() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
)
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)


def read(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, *kinds):
    return [text for kind, text in _BLOCK.findall(read(page)) if not kinds or kind in kinds]


def prose(page):
    return _BLOCK.sub("", read(page))


def lines(page, *kinds):
    text = "".join(blocks(page, *kinds)).replace("\\\n", " ")
    return [line.strip().removeprefix("$ ") for line in text.splitlines()]


def words(line):
    """The command, without a comment, and without what pipes or redirects its output."""
    whole = shlex.split(line, comments=True)
    ends = [place for place, word in enumerate(whole) if word in (">", "<", "|", "&&", "2>")]
    return whole[: min(ends, default=None)]


def follow(page, *, home, stdin=lambda _: None, before=lambda _: None, swaps=(), **env):
    """Runs the page's pbp lines in order, and its mkdir and cd. Returns what each printed."""
    printed = {}
    for line in lines(page, "sh"):
        for old, new in swaps:
            line = line.replace(old, new)
        match words(line):
            case ["mkdir", folder]:
                Path(folder.replace("~", str(home))).mkdir()
            case ["cd", folder]:
                os.chdir(folder.replace("~", str(home)))
            case ["pbp", *arguments]:
                before(arguments)
                once = ["--times", "1"] if arguments[0] == "watch" else []
                printed[line] = pbp(*arguments, *once, env=env, stdin=stdin(arguments)).stdout
    return printed

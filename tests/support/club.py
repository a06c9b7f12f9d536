"""A moderator's pbp on a stage, driven through its commands."""

import json
import re
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from pbp.cli import main
from pbp.core import cache
from pbp.referee.installation import Installation
from tests.support.folder_stage import FolderStage

DATA = Path(__file__).parent.parent / "data" / "civil-war"
BEFORE = (DATA / "before.wiki").read_text("utf-8")
AFTER = (DATA / "after.wiki").read_text("utf-8")
PLACEMENTS = DATA / "placements.toml"
# The source page while Jose has yet to type his move.
EARLIER = BEFORE.replace("|А2, Б2\n", "|\n")
JOSES_CELL = "|К7, '''Л8'''\n|"

ANN = "А1, А2, А3, А4, А5"
BOB = "М1, М2, М3, М4, М5"


def pbp(*arguments, code=0, env=None, stdin=None):
    """Runs a command in this process. A `code` of None allows any exit status."""
    env = {"PBP_LANGUAGE": "en", "PBP_DEBUG": "1", "PBP_CONFIG": None} | (env or {})
    cache.keep_in(None)  # as in a process of its own
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, env, catch_exceptions=False)
    assert code in (None, result.exit_code), f"exit {result.exit_code}: {result.output}"
    return result


class Club:
    def __init__(self, stage, folder, **tables):
        self.stage = stage
        self.folder = folder
        self.configure(**tables)

    def configure(self, **tables):
        self.config = self.stage.config(self.folder, **tables)
        self.moderators = tables.get("referee", {}).get("moderators", ())

    @property
    def env(self):
        return {"PBP_CONFIG": str(self.config), "PBP_PASSWORD": self.stage.password}

    def pbp(self, *arguments, env=None, **more):
        # A folder wiki is opened by the stage, so that it runs on the stage's clock.
        own_clock = patch.object(Installation, "_connect", lambda _: self.stage.open())
        with own_clock if isinstance(self.stage, FolderStage) else nullcontext():
            return pbp(*arguments, env=self.env | (env or {}), **more)

    def run(self, *arguments, **more):
        return self.pbp("run", *arguments, **more)

    def wait(self, **time):
        """Lets time pass on a wiki that has a `clock`, and then runs."""
        self.stage.clock.advance(**time)
        return self.run()

    def adopt(self, *options, text=EARLIER, title=None):
        """The source game, with Jose to move. The account Þ plays for him."""
        stage = self.stage
        title = title or stage.title("Гражданская война")
        stage.account("Þ")
        stage.edit(title, text, "Komandante")
        self.pbp("adopt", title, "--placements", PLACEMENTS, "--player", "Jose=Þ", *options)
        return Match(self, title)

    def new(self, *options, placed=True, players=("Ann", "Bob"), game="civil-war"):
        title = self.stage.title()
        for player in players:
            for account in player.rpartition("=")[2].split(","):
                self.stage.account(account)
        if game == "civil-war" and self.stage.language == "en":
            options = ("--set=rows=cyrillic", *options)  # as the cells in these tests are
        self.pbp("new", game, title, *(f"--player={player}" for player in players), *options)
        match = Match(self, title)
        for player, cells in zip(players, (ANN, BOB), strict=True) if placed else ():
            if any(other in self.moderators for other in players if other != player):
                match.seal(player, cells)
                if player == players[-1]:
                    self.run()
            else:
                match.do("place", player.partition("=")[0], cells)
        return match


class Match:
    """One game, as its players meet it."""

    def __init__(self, club, title):
        self.club = club
        self.stage = club.stage
        self.title = title

    @property
    def text(self):
        return self.stage.text(self.title)

    @property
    def talk(self):
        return self.stage.text(self.stage.talk(self.title)) or ""

    @property
    def status(self):
        games = json.loads(self.club.pbp("status", "--json").stdout)["games"]
        return next(game for game in reversed(games) if game["page"] == self.title)

    @property
    def log(self):
        return self.club.pbp("log", self.title).stdout

    def edits(self):
        """The referee's, on the game page."""
        history = self.stage.history(self.title)
        return [one for one in history if one.user and one.user.name == self.stage.referee]

    def rulings(self):
        """Those of its edits that do more than show a refusal."""
        refusal = re.compile("Ход не принят|Move not accepted")
        return [one for one in self.edits() if not refusal.match(one.summary)]

    def notices(self, heading=""):
        """The referee's sections on the talk page, without their hidden parts."""
        sections = re.findall(
            r"^== ([^\n]*) ==\n<!-- pbp:notice [^\n]*\n(.*?\(UTC\))", self.talk, re.M | re.S
        )
        return [body for title, body in sections if heading in title]

    def type(self, move, user="Þ", old=""):
        """Into Jose's cell of the source page."""
        return self.stage.replace(self.title, f"{JOSES_CELL}{old}\n", f"{JOSES_CELL}{move}\n", user)

    def fire(self, seat, move, user=""):
        """Into the seat's first empty cell on a page that pbp made."""
        cell = re.search(rf"^\|\s*<!--[^\n]*{seat}[^\n]*-->$", self.text, re.M)[0]
        return self.stage.replace(
            self.title, cell + "\n", f"|{move}\n", seat if user == "" else user
        )

    def change(self, old, new, user):
        return self.stage.replace(self.title, old, new, user)

    def post(self, text, user):
        return self.stage.append(self.stage.talk(self.title), text, user)

    def seal(self, seat, order):
        """Seals an order and posts it from the account of the seat's name."""
        stage, name = self.stage, "api" if "api" in self.stage.table else "folder"
        where = f"--{name}={stage.table[name]}", f"--referee={stage.referee}"
        return self.post(
            f"{pbp('seal', self.title, seat, order, *where).stdout.strip()} ~~~~", seat
        )

    def do(self, command, *arguments, **more):
        return self.club.pbp(command, self.title, *arguments, **more)

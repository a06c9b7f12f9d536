"""pbp beside Pywikibot, mwclient and bare HTTP, turn and turn about, with 20 games and with 200."""

import json
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from pbp.journal.store import Journal
from scripts.benchmark.arena import Arena, Lap, Referee, let_moves_age, middle, row
from scripts.benchmark.scale import multiply
from scripts.localwiki.server import BOT_PASSWORD

GAMES = 20
_SCRIPTS = {
    "Pywikibot": "with_pywikibot.py",
    "mwclient": "with_mwclient.py",
    "bare HTTP": "with_bare_http.py",
}
_WARM_UP = 2  # rounds that log in and fill caches, and are not counted

_FAMILY = """
from pywikibot import family
class Family(family.Family):
    name = "bench"
    langs = {{"ru": "127.0.0.1:{port}"}}
    def scriptpath(self, code): return ""
    def protocol(self, code): return "http"
"""
_SETTINGS = """
family, mylang = "bench", "ru"
usernames["bench"]["ru"] = "Prof"
password_file = "passwords"
ignore_bot_templates = True
put_throttle = minthrottle = maxthrottle = 0
"""


def compare(arena: Arena, rounds: int) -> None:
    referee = arena.referee("Peers", GAMES)
    for games in GAMES, 10 * GAMES:
        multiply(arena, referee, games)
        _compare(arena, referee, rounds)
        print()


def _compare(arena: Arena, referee: Referee, rounds: int) -> None:
    environment = pywikibot_folder(arena) | _saved_login(arena, referee)
    with closing(Journal(referee.folder / "pbp-data")) as journal:
        games = journal.listings()
    titles = "|".join(title for game in games for title in game.revisions)

    def time(name: str, *page: str) -> Lap:
        if name == "pbp":
            return arena.run(referee)
        script = str(Path(__file__).with_name(_SCRIPTS[name]))
        return arena.time([sys.executable, script, titles, *page], environment)

    names, laps = ["pbp", *_SCRIPTS], defaultdict(list)
    for number in range(-_WARM_UP, rounds):
        game = referee.games[number % GAMES]
        arena.fire(game)
        # Each peer gets a page of its own, with the same text.
        pages = {"pbp": game.title} | {name: f"{name} {number % GAMES}" for name in _SCRIPTS}
        # pbp also tells the next player, so each peer edits a user's talk page too.
        told = {name: f"User talk:Bob/{name}" for name in names}
        for name in _SCRIPTS:
            arena.write(pages[name], arena.text(game.title))
            arena.write(told[name], arena.text("User talk:Bob"))
        let_moves_age()
        order = names[number % len(names) :] + names[: number % len(names)]
        for name in order:
            laps["one ruling", name].append(time(name, pages[name], told[name]))
            arena.check_saved(pages[name], "мимо" if name == "pbp" else "ruled")
        for name in order:
            laps["idle", name].append(time(name))
    heading = f"{len(games)} games, median of {rounds}"
    row(heading, "seconds", "least", "CPU", "requests", *(f"of {name}" for name in _SCRIPTS))
    for case in "idle", "one ruling":
        peers = [middle(laps[case, name][_WARM_UP:]).seconds for name in _SCRIPTS]
        for name in names:
            counted = laps[case, name][_WARM_UP:]
            lap, least = middle(counted), min(counted).seconds
            shares = (f"{lap.seconds / peer:.2f}" for peer in peers)
            row(f"{case}: {name}", lap.seconds, least, lap.cpu, lap.requests, *shares)


def pywikibot_folder(arena: Arena) -> dict[str, str]:
    folder = arena.folder / "pywikibot"
    (folder / "families").mkdir(parents=True, exist_ok=True)
    app = arena.login.partition("@")[2]
    for name, text in {
        "families/bench_family.py": _FAMILY.format(port=arena.wiki.port),
        "user-config.py": _SETTINGS,
        "passwords": f'("Prof", BotPassword("{app}", "{BOT_PASSWORD}"))\n',
    }.items():
        (folder / name).write_text(text, "utf-8")
        (folder / name).chmod(0o600)
    return {"PYWIKIBOT_DIR": str(folder)}


def _saved_login(arena: Arena, referee: Referee) -> dict[str, str]:
    cookies = json.loads((referee.folder / "pbp-data" / "wiki.json").read_bytes())["cookies"]
    header = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)
    return {"PORT": str(arena.wiki.port), "COOKIE": header}

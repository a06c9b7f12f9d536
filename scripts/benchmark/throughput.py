"""Rulings a minute when a move waits in each of many games."""

from contextlib import nullcontext

from scripts.benchmark.arena import Arena, let_moves_age, row

# MediaWiki's default, which the bot group is not exempt from.
_DEFAULT_RATE = (
    "$wgMainCacheType = CACHE_DB; $wgRateLimits = [ 'edit' => [ 'user' => [ 90, 60 ] ] ];"
)


def measure(arena: Arena, moves: int) -> None:
    referee = arena.referee("Busy", moves)
    row(f"{moves} moves waiting", "a minute", "seconds", "CPU", "peak MB", "requests")
    for case, limited in ("no edit rate", False), ("90 edits a minute", True):
        for game in referee.games:
            arena.fire(game)
        let_moves_age()
        with arena.wiki.settings(_DEFAULT_RATE) if limited else nullcontext():
            lap = arena.run(referee)
        for game in referee.games:
            arena.check_saved(game.title)
        rate = round(moves * 60 / lap.seconds)
        row(case, rate, lap.seconds, lap.cpu, round(lap.megabytes), lap.requests)

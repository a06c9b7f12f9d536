"""The top of the lobby: how to challenge, open challenges, games under way, and results."""

from collections.abc import Sequence
from datetime import UTC, datetime

from pbp.core.message import Message, Words
from pbp.journal.store import Listing
from pbp.referee.lobby.challenges import offered_games
from pbp.referee.lobby.memo import Lobby
from pbp.referee.office import Office
from pbp.referee.status import status_of

REGION = "lobby"
_MOST_LISTED = 300


def lists(office: Office, lobby: Lobby, listings: Sequence[Listing], words: Words) -> str:
    def title(game: str) -> Message | str:
        return Message(f"{game}.title") if words.has(f"{game}.title") else game

    def day(time: int) -> str:
        return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"

    games = [(listing.title, status_of(listing)) for listing in listings]
    finished = [(page, one) for page, one in games if one.state == "finished"]
    return words.render(
        "lobby/lists.wiki",
        offered=[game.name for game in offered_games(office)],
        challenges=[one for one in lobby.challenges if not one.key],
        playing=[pair for pair in games if pair[1].state in ("playing", "paused")][-_MOST_LISTED:],
        finished=sorted(finished, key=lambda pair: -pair[1].changed)[:_MOST_LISTED],
        limits=office.config.lobby,
        title=title,
        day=day,
    ).strip()

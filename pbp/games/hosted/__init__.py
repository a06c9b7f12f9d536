"""A game that a person runs. pbp keeps its rounds, seats, dice, polls and secret orders."""

from pbp.core.game import Game, settings_of
from pbp.core.shipped import TEMPLATES
from pbp.games.hosted.panel import HostedPanel
from pbp.games.hosted.rules.hosted import Hosted
from pbp.games.hosted.rules.state import Settings

GAME = Game(
    "hosted",
    [Hosted],
    TEMPLATES / "hosted",
    settings_of(Settings, {"пропуски": "missed", "мест_каждому": "seats_each"}),
    HostedPanel,
    aliases=("игра с ведущим",),
)

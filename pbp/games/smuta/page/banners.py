"""How the Parties are told apart: by a sign as well as by a colour."""

from typing import NamedTuple

from pbp.games.smuta.rules import View
from pbp.games.smuta.rules.scenario import Scenario

SIGNS = "★✚▲◆●"


class Banner(NamedTuple):
    sign: str
    colour: str
    ink: str  # for the sign, and for text on the colour


def banners(scenario: Scenario, view: View) -> dict[str, Banner]:
    """Of each Party in the game, in the scenario's order."""
    playing = {party.id for party in view.parties}
    colours = {key: party.colour for key, party in scenario.parties.items() if key in playing}
    return {
        key: Banner(sign, colour, _ink(colour))
        for sign, (key, colour) in zip(SIGNS, colours.items(), strict=False)
    }


def _ink(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#000000" if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"

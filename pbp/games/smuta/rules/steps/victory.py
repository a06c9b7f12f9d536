"""The four ways to win."""

from pbp.core.message import Message
from pbp.core.rules import Outcome
from pbp.games.smuta.rules.play import Next, Play, then
from pbp.games.smuta.rules.steps.throne import worthy


def win(game: Play, party: str, ending: str) -> None:
    game.state.outcome = Outcome((game.players[party].seat,), ending)
    game.log(party, "wins", how=Message(f"smuta.ending_{ending}"))


def is_over(game: Play) -> bool:
    """Looked at after every step, for the victories that come at once."""
    if game.state.outcome is None:
        if len(left := game.parties()) == 1:
            win(game, left[0], "last")
        elif _king_is_in_capital(game):
            win(game, game.roles.polish_party, "polish")
    return game.state.outcome is not None


def _king_is_in_capital(game: Play) -> bool:
    roles, party = game.roles, game.roles.polish_party
    king = game.pieces[roles.king]
    return (
        king.party == party
        and game.place_of(king) == roles.capital
        and not game.players[party].out
        and roles.prince not in game.state.tsars
        and all(game.holder(place) == party for place in roles.king_needs)
        and game.vp(party) >= game.numbers.polish_vp
    )


def long_reign(game: Play) -> Next:
    due = game.state.reign_due
    if due is not None and game.state.season >= due and game.tsar_party() in game.parties():
        win(game, game.tsar_party(), "reign")
    return None


def on_points(game: Play) -> Next:
    if game.state.season >= game.scenario.index(game.scenario.calendar.crisis):
        first, second, *_ = sorted(game.parties(), key=game.vp, reverse=True)
        if game.vp(first) >= game.numbers.victory_vp and game.vp(first) > game.vp(second):
            win(game, first, "points")
    return None


def council(game: Play) -> Next:
    if game.state.season < game.scenario.index(game.scenario.calendar.council):
        return None
    parties = [party for party in game.parties() if worthy(game, party)] or game.parties()
    winner = game.roll_off({party: game.legitimacy(party) for party in parties}, "council")[0]
    return [then(elect, winner)]


def elect(game: Play, party: str) -> Next:
    if game.players[party].out:
        return [then(council)]
    if people := [piece.id for piece in worthy(game, party)]:
        game.log(party, "elected", who=game.name(game.choose(party, "pretender", people)))
    win(game, party, "council")
    return None

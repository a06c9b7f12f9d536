"""Who owes an order. Everyone owes the current phase at once, so that nobody waits in line."""

from pbp.core.message import Message
from pbp.core.rules import Duty
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.orders import PHASES, WAR
from pbp.games.smuta.rules.standing import QUESTIONS, RULING


def open_phases(game: Board, party: str) -> list[str]:
    """Those of this season for which the Party has given no order."""
    player = game.players[party]
    settled = (*player.done, *player.plans, *([WAR] if sits_out(game, party) else []))
    return [phase for phase in PHASES if phase not in settled]


def sits_out(game: Board, party: str) -> bool:
    """With no commander on the map, a Party can do nothing in the military phase."""
    return game.state.phase == WAR and not game.commanders(party)


def duty(game: Board, party: str) -> Duty | None:
    state, player = game.state, game.players[party]
    if state.outcome or player.out:
        return None
    if question := state.questions.get(party):
        what = Message(f"smuta.ask_{question.subject}", about=question.about)
        secret = QUESTIONS[question.subject].secret
        # Nobody forfeits because a moderator is slow.
        ruling = question.subject == RULING
        turn = f"question {player.answered}"
        return Duty(player.seat, turn, what, secret, optional=ruling, calls_moderator=ruling)
    if state.phase not in open_phases(game, party) or (player.waits and state.awaited != party):
        return None
    what = Message(f"smuta.duty_{state.phase}", date=game.scenario.date(state.season))
    return Duty(player.seat, f"{state.season} {state.phase} {player.reasked}", what)

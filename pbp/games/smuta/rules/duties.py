"""Who owes an order. Everyone owes the current phase at once, so that nobody waits in line."""

from pbp.core.message import Message
from pbp.core.rules import Duty
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.orders import PHASES
from pbp.games.smuta.rules.standing import QUESTIONS, RULING


def open_phases(game: Board, party: str) -> list[str]:
    """Those of this season for which the Party has given no order."""
    player = game.players[party]
    return [phase for phase in PHASES if phase not in player.done and phase not in player.plans]


def duty(game: Board, party: str) -> Duty | None:
    state, player = game.state, game.players[party]
    if state.outcome or player.out:
        return None
    if question := state.questions.get(party):
        what = Message(f"smuta.ask_{question.subject}", about=question.about)
        secret = QUESTIONS[question.subject].secret
        # Nobody forfeits because a moderator is slow.
        optional = question.subject == RULING
        return Duty(player.seat, f"question {player.answered}", what, secret, optional)
    if state.phase not in open_phases(game, party) or (player.waits and state.awaited != party):
        return None
    what = Message(f"smuta.duty_{state.phase}", date=game.scenario.date(state.season))
    return Duty(player.seat, f"{state.season} {state.phase} {player.reasked}", what)

"""Storming fortresses, and besieging the great ones."""

from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.orders import Fault, Step
from pbp.games.smuta.rules.pieces import hostile, lose_units, take
from pbp.games.smuta.rules.play import Next, Play, then
from pbp.games.smuta.rules.scenario import SIEGE
from pbp.games.smuta.rules.standing import NO, YES
from pbp.games.smuta.rules.state import Piece

STORM, STORM_WITH_MARKER, SURRENDER, SIEGE_LOSS = 5, 3, 6, 2


def fortresses(game: Board, party: str) -> list[str]:
    """Those that the Party's Leaders stand before."""
    places = dict.fromkeys(piece.place for piece in game.leaders(party) if not piece.inside)
    return [place for place in places if hostile(game, party, place)]


def marker(game: Board, party: str, place: str) -> Piece | None:
    return next((piece for piece in game.army(party, place) if piece.siege), None)


def is_laid(game: Board, party: str, place: str) -> bool:
    return any(piece.siege == "laid" for piece in game.army(party, place))


def is_great(game: Board, place: str) -> bool:
    return game.scenario.places[place].kind == "great"


def attempt_fault(game: Board, party: str, step: Step) -> Fault | None:
    place, needs_marker = step.where[0], step.verb == "besiege" or SIEGE in step.how
    if not hostile(game, party, place):
        return Fault("no_fortress")
    if place not in fortresses(game, party):
        return Fault("no_leader_there")
    if is_great(game, place) and not needs_marker:
        return Fault("siege_only")
    if needs_marker and not marker(game, party, place):
        return Fault("no_marker")
    return Fault("tried") if place in game.state.turn.tried else None


def note_attempt(game: Board, party: str, step: Step) -> None:
    game.state.turn.tried.append(step.where[0])
    carrier = marker(game, party, step.where[0])
    if carrier and (step.verb == "besiege" or SIEGE in step.how):
        carrier.siege = "laid"


def attempt(game: Play, party: str, step: Step) -> Next:
    place = step.where[0]
    was_laid = is_laid(game, party, place)
    note_attempt(game, party, step)
    if is_laid(game, party, place) and not was_laid:
        game.log(party, "siege_laid", place=game.name(place))
    return assault(game, party, place)


def assault(game: Play, party: str, place: str) -> Next:
    die, great = game.die(), is_great(game, place)
    need = SURRENDER if great else STORM_WITH_MARKER if is_laid(game, party, place) else STORM
    loss = great and die <= SIEGE_LOSS
    game.log(party, "assault", place=game.name(place), great=great, die=die, need=need, loss=loss)
    if die >= need:
        take(game, party, place)
    return [then(siege_loss, party, place)] if loss else None


def siege_loss(game: Play, party: str, place: str) -> Next:
    lose_units(game, game.army(party, place), 1)
    return None


def press_on(game: Play, party: str) -> Next:
    """The fortresses about which the order said nothing."""
    untried = [place for place in fortresses(game, party) if place not in game.state.turn.tried]
    return [then(press, party, place) for place in untried]


def press(game: Play, party: str, place: str) -> Next:
    if place not in fortresses(game, party):
        return None
    name, carrier = game.name(place), marker(game, party, place)
    if is_laid(game, party, place):
        choice = SIEGE
    elif is_great(game, place):
        choice = SIEGE if carrier and game.choose(party, "besiege", (NO, YES), name) == YES else NO
    else:
        choice = game.choose(party, "storm", (YES, SIEGE, NO) if carrier else (YES, NO), name)
    verb = "besiege" if choice == SIEGE else "storm"
    return None if choice == NO else attempt(game, party, Step(verb, where=(place,)))

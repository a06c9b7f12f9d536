"""A battle: who meets whom, evasion, and what becomes of the loser."""

from pbp.games.smuta.rules.board import STACK
from pbp.games.smuta.rules.pieces import put, send_to_track, settle
from pbp.games.smuta.rules.play import Next, Play, then
from pbp.games.smuta.rules.scenario import Ids
from pbp.games.smuta.rules.state import Battle, Piece, Side
from pbp.games.smuta.rules.steps import combat
from pbp.games.smuta.rules.steps.combat import ATTACKER, DEFENDER, current, troops

EVASION = 4


def engage(game: Play, party: str, place: str, origin: str, met: Ids) -> Next:
    """The Party fights each enemy in the field there, in turn."""
    own = [piece for piece in game.at(place) if piece.party == party]
    enemies = [piece for piece in game.enemies(party, place) if piece.party not in met]
    # An attacker who was driven inside has had enough.
    if not enemies or not own or (met and all(piece.inside for piece in own)):
        settle(game)
        return None
    enemy = max(enemies, key=game.is_leader).party
    attackers, defenders = _strongest(game, own), [p.id for p in game.army(enemy, place)]
    game.state.battle = Battle(place, origin, (Side(party, attackers), Side(enemy, defenders)))
    who, whom = game.names(attackers), game.names(defenders)
    game.log(party, "attacks", place=game.name(place), who=who, whom=whom)
    return [
        then(appoint, ATTACKER),
        then(appoint, DEFENDER),
        then(defend),
        then(leave_field),
        then(engage, party, place, origin, (*met, enemy)),
    ]


def _strongest(game: Play, pieces: list[Piece]) -> list[str]:
    """A besieged army joins its relief, but only two commanders may fight."""
    pieces.sort(key=lambda p: -game.strength([p], "fire") - game.strength([p], "melee"))
    keys = [piece.id for piece in pieces]
    if len(keys) > STACK:
        wishes = game.wishes(pieces[0].party, "relief", tuple(keys))
        keys = list(dict.fromkeys([*(wish for wish in wishes if wish in keys), *keys]))
    return keys[:STACK]


def appoint(game: Play, index: int) -> Next:
    side = current(game).sides[index]
    pieces = sorted(troops(game, side), key=lambda piece: -game.person(piece).tactics)
    able = [p.id for p in pieces if game.is_leader(p)] or [p.id for p in pieces]
    chief = game.choose(side.party, "commander", able, game.name(current(game).place))
    side.commanders.sort(key=lambda key: key != chief)
    return None


def defend(game: Play) -> Next:
    battle = current(game)
    side = battle.sides[DEFENDER]
    options = ["fight"]
    options += ["evade"] if _ways_out(game) else []
    options += ["shelter"] if _can_shelter(game, side) else []
    choice = game.choose(side.party, "defence", options, game.name(battle.place))
    if choice == "shelter":
        return [then(shelter, DEFENDER)]
    return [then(evade)] if choice == "evade" else [then(fight)]


def _ways_out(game: Play) -> list[str]:
    battle = current(game)
    side = battle.sides[DEFENDER]
    closed = {battle.origin, *game.blocked(side.party)}
    return [
        place
        for place in game.scenario.roads[battle.place]
        if place not in closed and not game.standing_fault(troops(game, side), place)
    ]


def evade(game: Play) -> Next:
    sides = current(game).sides
    theirs, own = (game.scenario.people[side.commanders[0]].strategy for side in sides)
    die = game.die()
    escaped = die + own - theirs >= EVASION
    game.log(sides[DEFENDER].party, "evasion", die=die, own=own, theirs=theirs, escaped=escaped)
    return [then(slip_away)] if escaped else [then(fight)]


def slip_away(game: Play) -> Next:
    battle = current(game)
    side = battle.sides[DEFENDER]
    place = game.choose(side.party, "evasion", _ways_out(game), game.name(battle.place))
    for piece in troops(game, side):
        put(piece, place)
    path = game.names((battle.place, place))
    game.log(side.party, "moves", who=game.names(side.commanders), path=path)
    return None


def fight(game: Play) -> Next:
    return [then(combat.begin), then(conclude)]


def conclude(game: Play) -> Next:
    sides = current(game).sides
    losers = [index for index, side in enumerate(sides) if side.beaten]
    if len(losers) == 1:
        tsar = game.pieces.get(game.state.tsar)
        royal = tsar and any(tsar.escort in side.commanders for side in sides)
        vp = game.numbers.tsar_battle_vp if royal else game.numbers.battle_vp
        winner = sides[1 - losers[0]].party
        game.players[winner].vp += vp
        game.log(winner, "battle_won", place=game.name(current(game).place), vp=vp)
    else:
        game.log("", "both_fall")
    return [then(withdraw, index, len(losers) == 1) for index in losers]


def withdraw(game: Play, index: int, orderly: bool) -> Next:
    battle = current(game)
    side = battle.sides[index]
    if orderly and not side.routed and _can_shelter(game, side):
        sortie = any(piece.inside for piece in troops(game, side))
        options = ("shelter", "track") if sortie else ("track", "shelter")
        if game.choose(side.party, "refuge", options, game.name(battle.place)) == "shelter":
            return [then(shelter, index)]
    for piece in _whole_army(game, side):
        send_to_track(game, piece)
    return None


def _whole_army(game: Play, side: Side) -> list[Piece]:
    """With a third commander, who stood by in a relief."""
    field = game.army(side.party, current(game).place)
    return troops(game, side) + [piece for piece in field if piece.id not in side.commanders]


def _can_shelter(game: Play, side: Side) -> bool:
    place = current(game).place
    taken = any(piece.inside and piece.id not in side.commanders for piece in game.at(place))
    return game.scenario.places[place].fortified and game.holder(place) == side.party and not taken


def shelter(game: Play, index: int) -> Next:
    """One commander goes inside, and any other on the turn track."""
    place, side = current(game).place, current(game).sides[index]
    army = sorted(_whole_army(game, side), key=lambda piece: -len(piece.units))
    key = game.choose(side.party, "garrison", [piece.id for piece in army], game.name(place))
    game.pieces[key].inside = True
    game.log(side.party, "shelters", who=game.name(key), place=game.name(place))
    for piece in army:
        if piece.id != key:
            send_to_track(game, piece)
    return None


def leave_field(game: Play) -> Next:
    game.state.battle = None
    return None

"""Initiative, fire and melee, until one side is beaten."""

from bisect import bisect_right

from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.pieces import counted, lose_units
from pbp.games.smuta.rules.play import Next, Play, then
from pbp.games.smuta.rules.scenario import ROUT, Cell, Combat
from pbp.games.smuta.rules.standing import ALL, NO
from pbp.games.smuta.rules.state import Battle, Piece, Side
from pbp.games.smuta.rules.steps.hands import discard

ATTACKER, DEFENDER = 0, 1
BOTH = (ATTACKER, DEFENDER)
PHASES = ("fire", "melee")


def current(game: Board) -> Battle:
    assert game.state.battle
    return game.state.battle


def troops(game: Board, side: Side) -> list[Piece]:
    return [game.pieces[key] for key in side.commanders]


def size(game: Board, side: Side) -> int:
    return sum(len(piece.units) for piece in troops(game, side))


def look_up(tables: Combat, phase: str, strength: int, row: int) -> tuple[str, Cell]:
    """The heading of the column for a strength, and the cell in a row of it."""
    column = bisect_right(tables.columns, strength) - 1
    least, *higher = tables.columns[column:]
    heading = f"{least}-{higher[0] - 1}" if higher else f"{least}+"
    cell = (tables.fire if phase == "fire" else tables.melee)[row - 1][column]
    return str(least) if higher and higher[0] == least + 1 else heading, cell


def begin(game: Play) -> Next:
    empty = [side for side in current(game).sides if not size(game, side)]
    if empty:
        empty[0].beaten = True
        game.log(empty[0].party, "no_units")
        return None
    cards = [then(combat_cards, index) for index in BOTH]
    return [*cards, then(initiative), then(pick_phase), then(fight_round)]


def combat_cards(game: Play, index: int) -> Next:
    """Each side may play one."""
    side = current(game).sides[index]
    player, cards = game.players[side.party], game.scenario.cards
    if not player.hand:
        return None
    wishes = game.wishes(side.party, "combat", (NO, ALL), game.name(current(game).place))
    barred = "defending" if index == ATTACKER else "attacking"
    for key in player.hand if ALL in wishes else [w for w in wishes if w in player.hand]:
        effects = [e for e in cards[key].effects if e.do == "combat" and e.when != barred]
        if effects:
            discard(game, player, key, played=True)
            game.log(side.party, "plays", card=cards[key].name, target=None)
            for phase in PHASES:
                fitting = (e for e in effects if e.when == phase or e.when not in PHASES)
                side.bonus[phase] = sum(effect.amount for effect in fitting)
            break
    return None


def initiative(game: Play) -> Next:
    battle = current(game)
    tactics = {s.party: game.scenario.people[s.commanders[0]].tactics for s in battle.sides}
    battle.first = list(tactics).index(game.roll_off(tactics, "initiative")[0])
    return None


def pick_phase(game: Play) -> Next:
    battle = current(game)
    side = battle.sides[battle.first]
    options = sorted(PHASES, key=lambda phase: -game.strength(troops(game, side), phase))
    battle.phase = game.choose(side.party, "initiative", options, game.name(battle.place))
    game.log(side.party, "initiative", fire=battle.phase == "fire")
    return None


def fight_round(game: Play) -> Next:
    battle = current(game)
    tasks = []
    for phase in PHASES:
        if phase == battle.phase:
            tasks += [then(strike, phase, (i,)) for i in (battle.first, 1 - battle.first)]
        else:
            tasks.append(then(strike, phase, BOTH))
    return [*tasks, then(end_round)]


def _bonus(game: Board, side: Side, phase: str) -> int:
    units = (unit for piece in troops(game, side) for unit in piece.units)
    return max((game.scenario.units[u].die for u in units), default=0) + side.bonus.get(phase, 0)


def _row(die: int) -> int:
    return min(max(die, 1), 6)


def _broken(game: Board) -> list[Side]:
    return [side for side in current(game).sides if side.routed or not size(game, side)]


def strike(game: Play, phase: str, strikers: tuple[int, ...]) -> Next:
    if _broken(game):
        return None
    sides = current(game).sides
    for index in strikers:
        side, enemy = sides[index], sides[1 - index]
        if strength := game.strength(troops(game, side), phase):
            die, bonus = game.die(), _bonus(game, side, phase)
            column, cell = look_up(game.scenario.combat, phase, strength, _row(die + bonus))
            enemy.routed = cell == ROUT
            enemy.hits = game.numbers.rout_losses if enemy.routed else _hits(cell)
            game.log(
                side.party,
                "strike",
                fire=phase == "fire",
                strength=strength,
                die=die,
                bonus=bonus,
                row=_row(die + bonus),
                column=column,
                cell=cell,
            )
    return [then(suffer, index) for index in BOTH if sides[index].hits]


def _hits(cell: Cell) -> int:
    return cell if isinstance(cell, int) else 0


def suffer(game: Play, index: int) -> Next:
    side = current(game).sides[index]
    side.lost += lose_units(game, troops(game, side), side.hits)
    side.hits = 0
    return None


def _can_hurt(game: Board, side: Side) -> bool:
    return any(
        look_up(game.scenario.combat, phase, strength, _row(die + _bonus(game, side, phase)))[1]
        not in ("-", 0)
        for phase in PHASES
        if (strength := game.strength(troops(game, side), phase))
        for die in range(6, 0, -1)
    )


def end_round(game: Play) -> Next:
    attacker, defender = sides = current(game).sides
    if broken := _broken(game):
        for side in broken:
            side.beaten = True
    elif game.readings.battle == "single":
        _retreat(game, defender if defender.lost > attacker.lost else attacker)
    elif not any(_can_hurt(game, side) for side in sides):
        _retreat(game, attacker)
    else:
        return [then(stand_or_retreat, ATTACKER)]
    return None


def stand_or_retreat(game: Play, index: int) -> Next:
    side = current(game).sides[index]
    left = size(game, side)
    about: Message = counted(game.name(side.commanders[0]), left)
    wishes = game.wishes(side.party, "retreat", ("fight", "retreat"), about)
    # "Retreat at 2 units" is a limit, not an order to retreat at once.
    limits = [int(wish) for wish in wishes if wish.isdigit()]
    retreats = left <= limits[0] if limits else wishes[:1] == ("retreat",)
    if retreats:
        _retreat(game, side)
        return None
    return [then(stand_or_retreat, DEFENDER) if index == ATTACKER else then(fight_round)]


def _retreat(game: Play, side: Side) -> None:
    side.beaten = True
    game.log(side.party, "retreats", who=game.names(side.commanders))

"""Playing, trading and cancelling cards."""

from collections import Counter

from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.orders import Fault, Step
from pbp.games.smuta.rules.play import Next, Play, then
from pbp.games.smuta.rules.scenario import Card, Ids
from pbp.games.smuta.rules.standing import ALL, NO, YES
from pbp.games.smuta.rules.steps import effects
from pbp.games.smuta.rules.steps.hands import discard, draw


def condition_fault(game: Board, party: str, card: Card) -> Fault | None:
    state = game.state
    if card.after and state.season < game.scenario.index(card.after):
        return Fault("too_early")
    if card.requires in ("tsar", "peace") and game.tsar_party() != party:
        return Fault("no_tsar_of_yours")
    if card.requires == "peace" and state.peace:
        return Fault("peace_made")
    if card.requires == "no_tsar" and state.tsar:
        return Fault("throne_taken")
    if card.requires == "sweden" and not _swedes_may_come(game):
        return Fault("sweden", game.numbers.sweden_vp)
    return effects.idle_fault(game, party, card)


def _swedes_may_come(game: Board) -> bool:
    if game.state.peace:
        return game.state.peace != game.state.tsar
    moscow = game.roles.moscow_party
    return moscow not in game.players or game.vp(moscow) < game.numbers.sweden_vp


def play_fault(game: Board, party: str, step: Step) -> Fault | None:
    """What anyone can see to be wrong. Whether the card is in hand is not looked at."""
    card, turn = game.scenario.cards[step.what[0]], game.state.turn
    if card.timing != "politics":
        return Fault("not_political")
    if turn.traded:
        return Fault("play_or_trade")
    if turn.plays >= game.numbers.plays:
        return Fault("too_many_cards", game.numbers.plays)
    if fault := condition_fault(game, party, card):
        return fault
    return None if target_of(step) in effects.targets(game, party, card) else Fault("bad_target")


def target_of(step: Step) -> str:
    return step.what[1] if len(step.what) > 1 else ""


def cards_used(step: Step) -> Ids:
    return {"play": step.what[:1], "trade": step.what}.get(step.verb, ())


def holds(hand: list[str], cards: Ids) -> bool:
    return not Counter(cards) - Counter(hand)


def note_play(game: Board, party: str, step: Step) -> None:
    game.state.turn.plays += 1
    effects.foresee(game, party, game.scenario.cards[step.what[0]], target_of(step))


def play(game: Play, party: str, step: Step) -> Next:
    key, target = step.what[0], target_of(step)
    game.state.turn.plays += 1
    discard(game, game.players[party], key, played=True)
    game.log(party, "plays", card=game.name(key), target=game.name(target) if target else None)
    rivals = tuple(rival for rival in game.parties() if rival != party)
    return [then(reply, party, key, target, rivals)]


def reply(game: Play, party: str, key: str, target: str, rivals: Ids) -> Next:
    """Each rival in turn may cancel the card. If none does, it takes effect."""
    card = game.scenario.cards[key]
    if not rivals:
        return [then(effects.take_effect, party, key, n, target) for n in range(len(card.effects))]
    rival = game.players[rivals[0]]
    if rival.hand:
        wishes = game.wishes(rival.party, "cancel", (NO, YES), card.name)
        harmed = ALL in wishes and effects.victim(game, card, target) == rival.party
        held = [k for k in rival.hand if game.scenario.cards[k].timing == "cancel"]
        if held and (harmed or YES in wishes or key in wishes):
            discard(game, rival, held[0], played=True)
            game.log(rival.party, "cancels", card=game.name(held[0]), cancelled=card.name)
            return None
    return [then(reply, party, key, target, rivals[1:])]


def trade_fault(game: Board, party: str, step: Step) -> Fault | None:
    turn = game.state.turn
    return Fault("play_or_trade") if turn.traded or turn.plays else None


def note_trade(game: Board, party: str, step: Step) -> None:
    game.state.turn.traded = True


def trade(game: Play, party: str, step: Step) -> Next:
    note_trade(game, party, step)
    for card in step.what:
        discard(game, game.players[party], card)
    game.log(party, "trades")
    draw(game, game.players[party], 1)
    return None


def usual_cards(game: Play, party: str) -> Next:
    """If the order has used no card."""
    if not game.players[party].hand or trade_fault(game, party, Step("trade")):
        return None
    wishes = [wish for wish in game.wishes(party, "play", (NO,)) if wish != NO]
    return [*(then(usual_play, party, wish) for wish in wishes), then(usual_trade, party)]


def usual_play(game: Play, party: str, key: str) -> Next:
    if key in game.players[party].hand:
        for target in effects.targets(game, party, game.scenario.cards[key]):
            step = Step("play", what=(key, target) if target else (key,))
            if not play_fault(game, party, step):
                return play(game, party, step)
    return None


def usual_trade(game: Play, party: str) -> Next:
    hand = game.players[party].hand
    if len(hand) < 2 or trade_fault(game, party, Step("trade")):
        return None
    wishes = game.wishes(party, "trade", (NO,))
    cards = tuple(card for wish in dict.fromkeys(wishes) for card in hand if card == wish)[:2]
    # A standing order lists kinds of card, but an answer names the very cards.
    if game.state.answers.get((party, "trade")) == wishes:
        cards = wishes if holds(hand, wishes) else ()
    return trade(game, party, Step("trade", what=cards)) if len(cards) == 2 else None

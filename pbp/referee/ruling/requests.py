"""Carries out what follows "Referee:" or "Join:" on the talk page."""

import re

from pbp.core.errors import BadSettings, Illegal, Unreadable
from pbp.core.message import Message
from pbp.fairness.commitments import seat_context
from pbp.fairness.envelope import find_envelopes
from pbp.journal.entries import Person
from pbp.referee.model import orders
from pbp.referee.model.config import Notify
from pbp.referee.model.deadlines import clock_setting
from pbp.referee.model.names import find_seat, split_seat
from pbp.referee.model.remarks import Alert, quote
from pbp.referee.model.verbs import VERBS, Verb, read_request, verbs
from pbp.referee.ruling.acts import Acts, seats_by_account
from pbp.referee.ruling.judge import Judge
from pbp.referee.ruling.moves import Move

COMPUTER = re.compile(r"(?:the |a )?(?:computer|компьютер(?:а|ом|у)?)", re.IGNORECASE)
_WISHES: dict[Notify, tuple[str, ...]] = {
    "off": ("off", "no", "нет", "выкл", "выключить"),
    "mail": ("mail", "email", "e-mail", "почта", "почтой"),
    "talk": ("on", "talk", "yes", "да", "вкл", "включить"),
}
_PREPOSITION = re.compile(r"^(?:на|by|with|for|=|→)(?:\s+|$)", re.IGNORECASE)
_DEADLINE = re.compile(
    r"(?P<per_move>.*?)(?: (?:a|per|на) (?:move|ход))?(?:(?:^| )(?:at|в|до) (?P<at>[\d:.]+))?",
    re.IGNORECASE,
)


def obey(judge: Judge, move: Move) -> None:
    """Does it, or says why not."""
    try:
        _obey(judge, move)
    except (*orders.NOT_PLAYED, BadSettings) as error:
        request = read_request(move.text)
        # What follows "place" may be the very secret.
        typed = move.text.split()[0] if request and request[0].name == "place" else move.text
        values = {"typed": quote(typed), "reason": error.message}
        judge.answer(move.source, move.key, "command", "command_refused", **values)
        judge.report(error)


def _obey(judge: Judge, move: Move) -> None:
    author = move.source.author
    if move.kind == "join":
        Acts(judge, move.source, "player").join(move.text, _account(move))
        return
    if not (request := read_request(move.text)):
        raise Unreadable(Message("referee.unknown_command"))
    verb, rest = request
    if not _may(judge, move, verb):
        who = "moderators" if verb.who == "moderator" else "players"
        raise Illegal(Message(f"referee.{who}_only"))
    acts = Acts(judge, move.source, "player")
    match verb.name:
        case "help":
            known = [VERBS["order"], *[VERBS["join"]] * judge.match.joinable, *verbs("request")]
            lines = [one.help for one in known if _may(judge, move, one)]
            judge.answer(move.source, move.key, "act", "help", lines=lines)
        case "reminders":
            wish = next((wish for wish, words in _WISHES.items() if rest.lower() in words), None)
            if not (wish and author):
                raise Unreadable(Message("referee.unknown_command"))
            judge.ruling.wishes[author.id] = wish
            judge.answer(move.source, move.key, "act", "wish", wish=wish)
        case "moderator":
            _call(judge, move, rest)
        case "resolved":
            everyone = judge.moderates(author) and move.seat not in judge.match.seats
            calls = judge.waiting.calls
            calls[:] = [one for one in calls if not (everyone or one.author == author)]
            judge.answer(move.source, move.key, "act", "call_closed")
        case "rematch":
            _rematch(judge, move)
        case "take":
            acts.take(rest.lstrip("@"), _account(move))
        case "away":
            acts.away(move.seat, _PREPOSITION.sub("", rest).partition(", ")[0])
        case "vacate":
            _vacate(judge, move, rest.lstrip("@"))
        case "place":
            _place(judge, move, rest)
        case _ if verb.who == "player":
            getattr(acts, verb.name)(move.seat)
        case _:
            _moderate(Acts(judge, move.source), verb, rest)


def _account(move: Move) -> Person:
    if not (move.source.author and move.source.author.id):
        raise Illegal(Message("lobby.log_in"))
    return move.source.author


def _may(judge: Judge, move: Move, verb: Verb) -> bool:
    author = move.source.author
    if verb.who == "moderator":
        return judge.moderates(author)
    if verb.name in ("vacate", "resolved", "moderator") and judge.moderates(author):
        return True
    return move.seat in judge.match.seats if verb.who == "player" else bool(author and author.id)


def _call(judge: Judge, move: Move, why: str) -> None:
    """While a player's call is open, a second one tells nobody again."""
    waiting, source, caller = judge.waiting, move.source, _account(move)
    waiting.calls[:] = [one for one in waiting.calls if one.revision > waiting.heard]
    if not (again := any(one.author == caller for one in waiting.calls)):
        waiting.calls.append(source)
        values = {"name": caller.name, "why": quote(why), "revision": source.revision}
        judge.ruling.remarks.append(Alert(f"{move.key}-call", Message("referee.called", **values)))
    judge.answer(source, move.key, "act", "call_passed_on", again=again)


def _rematch(judge: Judge, move: Move) -> None:
    """The lobby finds the request in the game's status."""
    if not judge.shared.lobby:
        raise Illegal(Message("referee.rematch_needs_lobby"))
    if not judge.match.outcome:
        raise Illegal(Message("referee.rematch_too_early"))
    asked = judge.waiting.rematch
    asked[:] = [*(one for one in asked if one.author != move.source.author), move.source]
    judge.answer(move.source, move.key, "act", "rematch_passed_on", lobby=judge.shared.lobby)


def _vacate(judge: Judge, move: Move, name: str) -> None:
    match = judge.match
    own = move.seat if move.seat in match.seats else ""
    seat = find_seat(match.seats, name, seats_by_account(match)) if name or not own else own
    if seat != own and not judge.moderates(move.source.author):
        raise Illegal(Message("referee.moderators_only"))
    Acts(judge, move.source, "player" if seat == own else "moderator").vacate(seat)


def _place(judge: Judge, move: Move, rest: str) -> None:
    """A moderator has sealed, for a player's seat, what that player sent them."""
    from pbp.fairness.sealing import unseal

    match, posts = judge.match, judge.waiting.posts
    sealed = [one for one in posts if one.kind == "sealed" and one.source == move.source]
    sealed = [one for one in sealed if one.lines == getattr(move.holder, "lines", None)]
    posts[:] = [one for one in posts if one not in sealed]
    envelopes = [envelope for one in sealed for envelope in find_envelopes(one.text)]
    name, more = split_seat(match.seats, rest, seats_by_account(match))
    seat = Acts(judge, move.source).seat_to_place(name)
    if more or len(envelopes) != 1:
        raise Illegal(Message("referee.place_sealed", seat=seat, exposed=bool(more)))
    context = seat_context(match.page_id, seat)
    text = unseal(judge.shared.private_key, context, envelopes[0]).text
    try:
        Acts(judge, move.source).place(seat, text)
    except orders.NOT_PLAYED:
        if match.rules.discreet and any(duty.secret for duty in match.duties):
            raise
        raise Illegal(Message("referee.place_refused", seat=seat)) from None


def _clock(text: str) -> dict[str, str]:
    """Such as "3d", "2 days a move at 20:00", or "off", with NAME=VALUE after commas."""
    clock = {}
    for part in filter(None, map(str.strip, re.split(r"[,;](?!\d)", text))):
        name, equals, value = map(str.strip, part.partition("="))
        if equals and (setting := clock_setting(name, value)):
            clock[setting[0]] = setting[1]
        elif part.lower() in (*_WISHES["off"], "none"):
            clock |= {"per_move": "0", "at": ""}
        elif not equals and (found := _DEADLINE.fullmatch(_PREPOSITION.sub("", part))):
            clock |= {name: value for name, value in found.groupdict().items() if value}
        else:
            clock[name] = value  # which is refused with the names that there are
    if not clock:
        raise Unreadable(Message("referee.which_deadline"))
    return clock


def _moderate(acts: Acts, verb: Verb, rest: str) -> None:
    match = acts.judge.match
    seat, tail = split_seat(match.seats, rest, seats_by_account(match))
    after = _PREPOSITION.sub("", tail)
    if verb.name == "extend":
        acts.extend(after, seat)
    elif verb.name == "deadline":
        acts.deadline(_clock(rest))
    elif verb.name == "replace" and COMPUTER.fullmatch(after):
        acts.hand_to_computer(seat)
    elif verb.name == "replace":
        acts.replace(seat, [name.strip(" @") for name in after.split(",")])
    elif verb.name == "move":
        acts.move(seat, tail)
    elif verb.bare:
        getattr(acts, verb.name)()
    else:
        getattr(acts, verb.name)(rest.lstrip("@"))

"""Lines on the talk page that start with "Referee:" or «Судья:»."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbp.core.errors import BadSettings, Illegal, Refusal, Unreadable
from pbp.core.message import Message
from pbp.referee.config import Notify
from pbp.referee.ruling import replies
from pbp.referee.ruling.acts import Acts
from pbp.referee.ruling.moves import Move
from pbp.referee.seats import split_seat
from pbp.referee.sitting import Sitting

_VERBS = {
    "pause": "pause|пауза|приостановить",
    "resume": "resume|продолжить|продолжаем|возобновить",
    "extend": "extend|продлить",
    "replace": "replace|заменить|замена",
    "forfeit": "forfeit|поражение",
    "end": "end|конец|завершить",
    "undo": "undo|отмена|отменить",
    "adjust": "adjust|поправка",
    "move": "move|ход",
    "resign": "resign|i resign|сдаюсь|я сдаюсь",
    "draw": "draw|ничья|предлагаю ничью",
    "agree": "agree|i agree|согласен|согласна|согласие",
    "reminders": "reminders|напоминания",
}
_PLAYERS_VERBS = ("resign", "draw", "agree")
_BARE_VERBS = ("pause", "resume", "undo", *_PLAYERS_VERBS)
_WISHES: dict[Notify, tuple[str, ...]] = {
    "off": ("off", "no", "нет", "выкл", "выключить"),
    "mail": ("mail", "email", "e-mail", "почта", "почтой"),
    "talk": ("on", "talk", "yes", "да", "вкл", "включить"),
}


class Command(NamedTuple):
    verb: str
    rest: str


def read_command(text: str) -> Command:
    for verb, words in _VERBS.items():
        if found := re.match(rf"(?:{words})\b[\s:,]*", text, re.IGNORECASE):
            rest = text[found.end() :].strip().rstrip(".!").strip()
            # «Сдаюсь, если…» and "resign?" are not acts.
            if not (rest and verb in _BARE_VERBS):
                return Command(verb, rest)
    raise Unreadable(Message("referee.unknown_command"))


def obey(sitting: Sitting, move: Move) -> None:
    try:
        _obey(sitting, move, read_command(move.text))
    except (Refusal, BadSettings) as refusal:
        reply = Message(
            "referee.command_refused",
            to=replies.address(move.source),
            typed=replies.quote(move.text),
            reason=refusal.message,
        )
        sitting.say(move.key, "command", reply)


def _obey(sitting: Sitting, move: Move, command: Command) -> None:
    verb, rest = command
    author = move.source.author
    if verb == "reminders" and author and author.id:
        wish = next((wish for wish, words in _WISHES.items() if rest.lower() in words), None)
        if wish is None:
            raise Unreadable(Message("referee.unknown_command"))
        sitting.wishes[author.id] = wish
        reply = Message("referee.wish", to=replies.address(move.source), wish=wish)
        sitting.say(move.key, "act", reply)
    elif verb in (*_PLAYERS_VERBS, "reminders"):
        if not move.seat:
            raise Illegal(Message("referee.players_only"))
        getattr(Acts(sitting, move.source, "player"), verb)(move.seat)
    elif sitting.house.moderates(author):
        _moderate(Acts(sitting, move.source), verb, rest, sitting.match.seats)
    else:
        raise Illegal(Message("referee.moderators_only"))


def _moderate(acts: Acts, verb: str, rest: str, seats: Sequence[str]) -> None:
    seat, tail = split_seat(seats, rest)
    after = re.sub(r"^(?:на|by|with|=|→)\s+", "", tail, flags=re.IGNORECASE)
    if verb == "extend":
        acts.extend(after, seat)
    elif verb == "replace":
        acts.replace(seat, [name.strip() for name in after.split(",")])
    elif verb == "move":
        acts.move(seat, tail)
    elif verb in _BARE_VERBS:
        getattr(acts, verb)()
    else:
        getattr(acts, verb)(rest)

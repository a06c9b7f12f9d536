"""What people write in the lobby."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from pbp.club.games import spellings
from pbp.club.pairing import Format
from pbp.core.durations import seconds
from pbp.core.errors import Ambiguous, BadSettings, Unreadable
from pbp.core.message import Message
from pbp.core.settings import setting_name
from pbp.referee.model.deadlines import clock_setting
from pbp.referee.model.verbs import VERBS, verbs
from pbp.referee.model.verbs import read_request as read_in_a_game

_LONGEST = 500


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_WITH = r"(?:против|against|versus|vs\.?|with|со?|players:?|игроки:?) +"
# A value runs to a comma, the next setting or the opponents.
_SETTING = _words(rf"(?<![\w-])([\w-]{{1,30}}) ?= ?((?:(?! [\w-]+ ?=| {_WITH}| @)[^,;()])+)")
_GREETING = _words(r"^(?:hi|hello|hey|ok|okay|sure|yes|привет|здравствуйте|да)(?: \w+)?[,.!]+ ")
_COURTESY = _words(
    r"(?:[\s,.!;—–-]|^)+(?:thanks|thank you|thx|please|good luck|gl hf|have fun|cheers|anyone"
    r"|gladly|with pleasure|спасибо|пожалуйста|удачи|с удовольствием|кто со мной|кто сыграет)"
    r"(?: all| everyone| всем)?[\s.!?:;)]*$"
)
_NUMBER = _words(
    r"(?:(?:challenge|tournament|number|no\.|вызов|турнир|номер) ?)?[№#]? ?(\d{1,9})"
    r"(?: ?[,.!;:(—–-] ?| (?:and|и) (?=\d)|$)(.*)"
)
_AGAINST = _words(rf"(?<!\S){_WITH}|@")
_PAGE = _words(r"[,;] *(?:on )?(?:page|страница|на странице)(?: *[=:] *| +)(.+)")
_HOST = _words(
    r"(?:(?:i|i'll|i will|i am the|as|я) )?(?:host|hosting|веду|ведущий|ведущая|вед[её]т)"
    r"(?::? @?(.+))?"
)
_SEATS = _words(r"(?:for |на |для )?(\d{1,3}) (?:players|(?:игрок|участник)(?:а|ов)|человека?)")
_PER_MOVE = _words(r"(.+?)(?: (?:a|per|на) (?:move|turn|ход))?")
_SYSTEM = r"(?: систем\w| турнир| tournament)?"
_FORMATS: dict[Format, re.Pattern[str]] = {
    "round-robin": _words(
        rf"\b(?:round[- ]?robin|all[- ]play[- ]all|(?:по )?кругов\w+){_SYSTEM}\b"
    ),
    "knockout": _words(
        r"\b(?:knock[- ]?out|(?:single[- ])?elimination|на (?:выбывание|вылет)|навылет|нокаут"
        rf"|(?:по )?олимпийск\w+|плей-офф|кубок){_SYSTEM}\b"
    ),
}
_COUNTS = {"two": 2, "three": 3, "four": 4, "двух": 2, "трех": 3, "трёх": 3, "четырех": 4}
_COMPUTERS = _words(
    rf"(?:the |a |(\d{{1,2}}|{'|'.join(_COUNTS)}) )?(?:computers?|компьютер(?:а|ом|ов|ами)?)"
)
AND = _words(r" (?:and|и|&) ")


@dataclass
class Offer:
    game: str = ""
    opponents: list[str] = field(default_factory=list)  # one item may be several, with "and"
    seats: int | None = None
    settings: dict[str, str] = field(default_factory=dict)
    clock: dict[str, str] = field(default_factory=dict)
    format: Format | None = None
    host: str | None = None  # empty: the author
    page: str = ""
    unread: list[str] = field(default_factory=list)


def read_request(line: str) -> tuple[str, str] | None:
    """A verb counts before a colon. A number will do as well, or nothing to accept or withdraw."""
    line = _GREETING.sub("", line[:_LONGEST].strip())
    astray = re.match(rf"{VERBS['request'].pattern}\s*[:：]\s*", line, re.IGNORECASE)
    if astray and read_in_a_game(line[astray.end() :]):
        return "request", ""
    for verb in verbs("lobby"):
        thing = "партию|игру|game" if verb.name == "start" else "вызов|challenge"
        start = rf"{verb.pattern}(?: (?:the |your |a )?(?:{thing}))?"
        if not (found := re.match(rf"{start}(?:\s*([:：])|\b)", line, re.IGNORECASE)):
            continue
        rest = line[found.end() :].strip()
        if verb.name not in ("host", "annul"):  # a title may end in any words
            while (shorter := _COURTESY.sub("", rest)) != rest:
                rest = shorter
        rest = rest.rstrip(".! ")
        short = verb.name in ("accept", "withdraw") and not rest
        numbered = verb.name in ("accept", "withdraw", "start") and read_number(rest)
        if found[1] or short or numbered:
            return verb.name, rest
    return None


def read_number(text: str) -> tuple[int, str] | None:
    """The number that a text begins with, and what follows a comma or the like after it."""
    return (int(found[1]), found[2].strip()) if (found := _NUMBER.fullmatch(text)) else None


def computers_in(name: str) -> int:
    """How many computers a name stands for."""
    if not (found := _COMPUTERS.fullmatch(name)):
        return 0
    return _COUNTS.get((found[1] or "").lower()) or int(found[1] or 1)


def parted_from_game(text: str) -> str:
    """After a game's name, "for" and "between" bring players. Elsewhere they are mostly prose."""
    names = "|".join(map(re.escape, spellings()))
    if found := _words(rf"({names}),? (?:for|between|для|между) (?=(\d)|\S)").match(text):
        return f"{found[1]}, {'' if found[2] else 'players '}{text[found.end() :]}"
    return text


def game_in(text: str) -> str:
    """What stands in the game's place, however the rest reads."""
    for pattern in _SETTING, *_FORMATS.values():
        text = pattern.sub(",", text)
    return next(iter(_parts(_AGAINST.split(text)[0])), "")


def read_offer(text: str) -> Offer:
    """The game, and then the opponents and the settings in any order. A page comes last."""
    offer = Offer()
    if page := _PAGE.search(text):
        text, offer.page = text[: page.start()], bare_title(page[1])
    for written, value in _SETTING.findall(text):
        _set(offer, written, value.strip())
    head, *named = _AGAINST.split(_SETTING.sub(",", text))
    for format, pattern in _FORMATS.items():
        head, found = pattern.subn(",", head)
        if found and offer.format:
            raise Ambiguous(Message("lobby.which_format"))
        offer.format = format if found else offer.format
    offer.game, *rest = _parts(head) or [""]
    offer.unread = [part for part in rest if not _take_term(offer, part)]
    names = (name.strip(" @") for part in named for name in re.split(r"[,;]", part))
    names = (re.sub(r"^(?:and|и) | (?:and|и|&)$", "", name) for name in names)
    offer.opponents = [name for name in names if name and not _take_term(offer, name)]
    return offer


def bare_title(text: str) -> str:
    return text.strip(' «»"“”')


def _parts(text: str) -> list[str]:
    parts = (part.strip(' «»"“”?') for part in re.split(r"[,;()]|[.!] ", text))
    return [part for part in parts if part]


def _set(offer: Offer, written: str, value: str) -> None:
    clock = clock_setting(written, value)
    name, value = clock or (setting_name(written), value)
    is_seats = name in ("players", "игроков", "игроки", "участников")
    if name in offer.settings | offer.clock or (is_seats and offer.seats):
        raise Ambiguous(Message("core.setting_twice", name=written))
    if not is_seats:
        (offer.clock if clock else offer.settings)[name] = value
    elif value.isdecimal() and int(value):
        offer.seats = int(value)
    else:
        raise Unreadable(Message("core.setting_type", name=written, kind="int"))


def _take_term(offer: Offer, part: str) -> bool:
    """Whether it is a term in plain words, such as "3 players" or "2 days a move"."""
    if host := _HOST.fullmatch(part):
        offer.host = host[1] or ""
    elif seats := _SEATS.fullmatch(part):
        _set(offer, "players", seats[1])
    elif (time := _PER_MOVE.fullmatch(part)) and _is_duration(time[1]):
        _set(offer, "per_move", time[1])
    else:
        return False
    return True


def _is_duration(text: str) -> bool:
    with suppress(BadSettings):
        return seconds(text) > 0
    return False

"""What follows "Referee:" in a hosted game."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from pbp.core.durations import seconds
from pbp.core.errors import Ambiguous, BadSettings, Illegal, Refusal, Unreadable
from pbp.core.message import Message
from pbp.core.names import fold
from pbp.core.prose import Line, Note
from pbp.core.settings import near
from pbp.games.hosted.rules import acts, boxes, seats
from pbp.games.hosted.rules.calendar import read_step
from pbp.games.hosted.rules.edit import Edit, either
from pbp.games.hosted.rules.schedule import read_schedule
from pbp.games.hosted.rules.state import FOR_EVER, MOST_SEATS, Event

_MOST_EVENTS = 20
_LONGEST_EVENT = 2000
_MOST_PAGES = 50
_MOST_HOSTS = 20
_NONE = re.compile(r"off|none|no|nobody|clear|нет|никто|очистить", re.IGNORECASE)
_LINKING = re.compile(r"^[\s:,=→]*(?:(?:with|by|to|for|on|as|на|за|в) )?", re.IGNORECASE)
_ADDRESS = re.compile(r"(\w{4,9})[\s:,!–—-]+")
_REFEREE = ("referee", "судья", "ведущий")
_TITLE = re.compile(r"[^#<>\[\]|{}…]{1,255}")


class Request(NamedTuple):
    edit: Edit
    line: Line
    rest: str

    @property
    def by_host(self) -> bool:
        return self.edit.by_host or self.edit.writing.moderator

    def seat_first(self, *, own: bool = False) -> tuple[str, str]:
        """The seat that it begins with, and the rest. With `own`, the author's if it names none."""
        edit = self.edit
        found, rest = edit.seat_names.split(self.rest)
        if own and not (found and (self.by_host or found[0] in edit.held)):
            if len(edit.held) != 1:
                raise Ambiguous(Message("hosted.name_the_seat"))
            return edit.held[0], self.rest
        return edit.seat_names.only(self.rest, found), _LINKING.sub("", rest)


class Verb(NamedTuple):
    name: str
    who: Literal["anyone", "player", "host"]
    words: str  # in both languages, the usual one of each first
    read: Callable[[Request], acts.Act | Message]
    once: bool = False  # doing it twice is not the same as doing it once


def obey(edit: Edit, line: Line) -> tuple[acts.Act, Line] | Note | None:
    """None if the line asks nothing new."""
    text, old = line.request or "", line.was and line.was.request
    if line.was and (old == text or (old is not None and not (line.own or edit.by_host))):
        return None
    verb, rest = _read(text)
    if not verb:
        words = [word for one in _VERBS for word in one.words.split("|")]
        guess = near(fold("".join(text.split()[:1])), words)
        return Note(Message("hosted.unknown_request", near=guess), line=line, unknown=True)
    request = Request(edit, line, rest)
    try:
        if not _may(request, verb):
            raise Illegal(Message("hosted.not_for_you", who=verb.who))
        if verb.once and _was_obeyed(request, verb, old or ""):
            raise Illegal(Message("hosted.edited_request"))
        done = verb.read(request)
    except (Refusal, BadSettings) as error:
        return Note(Message("hosted.not_done", typed=text[:100], why=error.message), line=line)
    return Note(done, line=line) if isinstance(done, Message) else (done, line)


def mistyped(edit: Edit, line: Line) -> Note | None:
    """A question for a host who has put a request behind nearly the right word."""
    found = _ADDRESS.match(line.words) if edit.by_host and not line.example else None
    new = not line.was or line.was.words != line.words
    verb, rest = _read(line.words[found.end() :]) if found and new else (None, "")
    # With no colon, "The referee rounds down" is prose.
    if not (found and verb and (":" in found[0] or not rest)):
        return None
    # So is "Ведущий: сбор войск окончен", where the host only says who is speaking.
    if not (meant := near(fold(found[1]), _REFEREE)) or (meant == ["ведущий"] and rest):
        return None
    return Note(Message("hosted.meant_request", typed=line.words[found.end() :][:100]), line=line)


def opens_poll(line: Line) -> bool:
    verb, _ = _read(line.request or "")
    return bool(verb and verb.name == "poll")


def _read(text: str) -> tuple[Verb | None, str]:
    for verb in _VERBS:
        if found := re.match(rf"{either(verb.words)}(?![\w-])[\s:,]*", text, re.IGNORECASE):
            rest = text[found.end() :].strip()
            return verb, rest if verb.name == "event" else rest.rstrip(".!").strip()
    return None, text


def _may(request: Request, verb: Verb) -> bool:
    plays = verb.who == "player" and request.edit.played
    return bool(verb.who == "anyone" or plays or request.by_host)


def _was_obeyed(request: Request, verb: Verb, old: str) -> bool:
    """Mending a mistyped request makes it work. Rewording one that worked must not repeat it."""
    was, rest = _read(old)
    try:
        return was is verb and bool(verb.read(request._replace(rest=rest)))
    except Unreadable:
        return False
    except (Refusal, BadSettings):
        return verb.name == "next"


def _bare(request: Request) -> None:
    if request.rest:
        raise Unreadable(Message("hosted.nothing_follows"))


def _help(request: Request) -> Message:
    edit, state = request.edit, request.edit.state
    kinds = {box.kind for box in state.boxes.values()}
    shared, plays = kinds - {"kept"}, bool(edit.played)
    own = [box for box in state.boxes.values() if box.owner == edit.author.id != 0]
    can = {
        "join": len(edit.held) < state.seats_each,
        "turn": plays and state.round,
        "roll": plays or edit.by_host,
        "vote": plays and "poll" in kinds,
        "sealed": plays and shared - {"poll"},
        "keep": plays or edit.by_host,
    }
    now = {"close": shared, "reveal": own, "prove": state.unproved, "drop": state.pages}
    now |= {"back": any(state.standings[seat].away for seat in edit.held)}
    now |= dict.fromkeys(("leave", "away", "stand_in"), edit.held)
    lines = [name for name, holds in can.items() if holds]
    lines += [one.name for one in _VERBS if _may(request, one) and now.get(one.name, True)]
    lines += ["pause", "end"] if request.by_host else []
    return Message("hosted.help", lines=lines)


# Rounds.


def _next(request: Request) -> acts.Act:
    state, text = request.edit.state, re.sub(r"^(?:round|раунд|ход)$", "", request.rest)
    first = "Раунд 1" if re.match("[сc]", request.line.words, re.IGNORECASE) else "Round 1"
    label = state.label_of(text) if text else state.next_label if state.round else first
    if not label:
        raise Unreadable(Message("hosted.bad_label"))
    if text and (state.is_current(label) or fold(label) in state.past):
        raise Illegal(Message("hosted.label_used", label=label))
    return acts.Next(*request.edit.at, label)


def _rounds(request: Request) -> acts.Act:
    time, revision = request.edit.at
    return acts.Rounds(time, revision, *read_schedule(request.rest, time))


def _step(request: Request) -> acts.Act:
    return acts.Steps(*request.edit.at, read_step(request.rest))


def _event(request: Request) -> acts.Act:
    state, text = request.edit.state, request.rest
    if _NONE.fullmatch(text.rstrip(".")):
        return acts.Events(*request.edit.at)
    heading, colon, rest = text.partition(":")
    label = state.label_of(heading.strip()) if colon else ""
    event = Event(rest.strip() if label else text, label)
    if not 0 < len(event.text) <= _LONGEST_EVENT or len(state.events) >= _MOST_EVENTS:
        raise Unreadable(Message("hosted.bad_event", letters=_LONGEST_EVENT, most=_MOST_EVENTS))
    return acts.Events(*request.edit.at, event)


def _number(text: str, least: int, most: int) -> int:
    number = "0" if _NONE.fullmatch(text) else text
    if not (re.fullmatch(r"[0-9]{1,4}", number) and least <= int(number) <= most):
        raise Unreadable(Message("hosted.bad_number", least=least, most=most))
    return int(number)


def _missed(request: Request) -> acts.Act:
    return acts.Set(*request.edit.at, "limit", _number(request.rest, 0, 1000))


def _grace(request: Request) -> acts.Act:
    length = 0 if _NONE.fullmatch(request.rest) else seconds(request.rest)
    return acts.Set(*request.edit.at, "grace", length)


# Seats.


def _seats(request: Request) -> acts.Act:
    edit, text = request.edit, request.rest
    if each := re.fullmatch(r"(\d+) (?:each|per player|каждому|на игрока)", text, re.IGNORECASE):
        return acts.Set(*edit.at, "seats_each", _number(each[1], 1, MOST_SEATS))
    if shut := re.fullmatch(r"(closed|закрыты)|open|открыты", text, re.IGNORECASE):
        return acts.Set(*edit.at, "closed_list", bool(shut[1]))
    if text.lower() in ("", "here", "здесь") and request.line.headings:
        return acts.Pages(*edit.at, request.line.headings[-1], "list")
    names = {fold(name): name.strip() for name in text.split(",")}.values()
    new = [name for name in names if not edit.state.seat_named(name)]
    if not all(map(seats.is_name, names)) or len(new) + len(edit.state.standings) > MOST_SEATS:
        raise Unreadable(Message("hosted.bad_seats"))
    return acts.Seats(*edit.at, dict.fromkeys(new, ()))


def _seat(request: Request) -> acts.Act:
    seat, rest = request.seat_first()
    return acts.Seats(*request.edit.at, {seat: (request.edit.account(rest, request.line),)})


def _free(request: Request) -> acts.Act:
    return acts.Seats(*request.edit.at, {request.edit.seat_names.find(request.rest): ()})


def _rename(request: Request) -> acts.Act:
    seat, name = request.seat_first()
    if not seats.is_name(name) or request.edit.state.seat_named(name) not in ("", seat):
        raise Unreadable(Message("hosted.bad_seats"))
    return acts.Rename(*request.edit.at, seat, name)


def _remove(request: Request) -> acts.Act:
    return acts.Rename(*request.edit.at, request.edit.seat_names.find(request.rest))


def _leave(request: Request) -> acts.Act:
    seat, rest = request.seat_first(own=True)
    _bare(request._replace(rest=rest))
    return acts.Seats(*request.edit.at, {seat: ()})


def _away(request: Request) -> acts.Act:
    seat, rest = request.seat_first(own=True)
    length = _LINKING.sub("", re.split(r",|\. | \(", rest)[0])
    time, revision = request.edit.at
    return acts.Away(time, revision, seat, time + seconds(length) if length else FOR_EVER)


def _back(request: Request) -> acts.Act:
    seat, rest = request.seat_first(own=True)
    _bare(request._replace(rest=rest))
    return acts.Away(*request.edit.at, seat, 0)


def _stand_in(request: Request) -> acts.Act:
    edit, (seat, rest) = request.edit, request.seat_first(own=True)
    if not rest and not request.line.users and len(edit.held) == 1:
        seat, rest = edit.held[0], request.rest  # a host who plays has named only the stand-in
    if not (holder := edit.state.holder(seat)):
        raise Illegal(Message("hosted.name_the_seat"))
    other = None if _NONE.fullmatch(rest) else edit.account(rest, request.line)
    people = (holder, other) if other and other.id != holder.id else (holder,)
    return acts.Seats(*edit.at, {seat: people})


def _host(request: Request) -> acts.Act:
    edit, hosts = request.edit, request.edit.state.roster.hosts
    account = edit.account(request.rest, request.line)
    others = tuple(one for one in hosts if one.id != account.id)
    if len(others) >= _MOST_HOSTS:
        raise Illegal(Message("hosted.bad_hosts", most=_MOST_HOSTS))
    return acts.Hosts(*edit.at, (*others, account))


def _unhost(request: Request) -> acts.Act:
    edit = request.edit
    account = edit.account(request.rest, request.line) if request.rest else edit.author
    if not (others := tuple(one for one in edit.state.roster.hosts if one.id != account.id)):
        raise Illegal(Message("hosted.bad_hosts", most=_MOST_HOSTS))
    return acts.Hosts(*edit.at, others)


# Pages.


def _title(request: Request) -> str:
    typed = "".join(request.line.links[:1]) or re.sub(r"^(?:on|at|на) ", "", request.rest)
    pages, title = request.edit.state.pages, typed.strip('«»“”" ').replace("_", " ")
    known = next((one for one in pages if fold(one) == fold(title)), "")
    if not known and (not _TITLE.fullmatch(title) or len(pages) >= _MOST_PAGES):
        raise Unreadable(Message("hosted.bad_page", most=_MOST_PAGES))
    return known or title


def _page(request: Request) -> acts.Act:
    return acts.Pages(*request.edit.at, _title(request), "add")


def _drop(request: Request) -> acts.Act:
    state, title = request.edit.state, _title(request)
    if title not in state.pages or title in (state.homes[-1], state.moving):
        raise Illegal(Message("hosted.cannot_drop"))
    return acts.Pages(*request.edit.at, title, "drop")


def _continue(request: Request) -> acts.Act:
    return acts.Pages(*request.edit.at, _title(request), "moving")


# Polls and sealed texts.


def _poll(request: Request) -> acts.Act:
    return boxes.read_poll(request.edit, request.line, request.rest)


def _collect(request: Request) -> acts.Act:
    return boxes.read_collection(request.edit, request.line, request.rest)


def _close(request: Request) -> acts.Act:
    edit = request.edit
    meant = [box for box in edit.state.boxes.values() if box.kind != "kept"]
    # One that an earlier line of this edit has closed is not open.
    meant = [box for box in meant if not 0 < box.until <= edit.at[0]]
    if request.rest:
        meant = boxes.named(re.sub(r"^(?:poll|опрос|сбор) ", "", request.rest), meant)
    elif not any(map(edit.state.is_round, request.line.headings[-1:])):
        meant = boxes.around(edit, request.line, meant) or meant
    if not meant:
        raise Unreadable(Message("hosted.nothing_open"))
    return acts.Close(*edit.at, boxes.only(meant, "close").number)


def _reveal(request: Request) -> acts.Act:
    edit = request.edit
    own = [box for box in edit.state.boxes.values() if box.owner == edit.author.id != 0]
    if not (meant := boxes.named(request.rest, own) if request.rest else own):
        raise Unreadable(Message("hosted.nothing_kept"))
    return acts.Close(*edit.at, boxes.only(meant, "reveal").number)


def _prove(request: Request) -> acts.Act:
    _bare(request)
    return acts.Prove(*request.edit.at)


_VERBS = (
    Verb("leave", "player", "leave|i leave|quit|resign|i resign|ухожу|выхожу|сдаюсь", _leave),
    Verb("away", "player", "away|absent|vacation|отпуск|отсутствую|уезжаю", _away),
    Verb("back", "player", "back|i am back|вернулся|вернулась", _back),
    Verb("stand_in", "player", "stand-in|stand in|standin|заместитель|подмена", _stand_in),
    Verb("reveal", "player", "reveal|раскрыть|вскрыть", _reveal, once=True),
    Verb("next", "host", "next|дальше|далее|следующий", _next, once=True),
    Verb("rounds", "host", "rounds|раунды", _rounds),
    Verb("step", "host", "step|шаг", _step),
    Verb("event", "host", "event|events|событие|события", _event, once=True),
    Verb("missed", "host", "missed|пропуски", _missed),
    Verb("grace", "host", "grace|отсрочка", _grace),
    Verb("poll", "host", "poll|опрос|голосование", _poll, once=True),
    Verb("collect", "host", "collect|сбор|собрать", _collect, once=True),
    Verb("close", "host", "close|закрыть", _close, once=True),
    Verb("seats", "host", "seats|места", _seats),
    Verb("seat", "host", "seat|replace|место|заменить", _seat),
    Verb("free", "host", "free|vacate|forfeit|освободить|поражение", _free),
    Verb("rename", "host", "rename|переименовать", _rename),
    Verb("remove", "host", "remove|убрать", _remove),
    Verb("host", "host", "host|ведущий", _host),
    Verb("unhost", "host", "unhost|не ведущий", _unhost),
    Verb("page", "host", "page|страница", _page),
    Verb("drop", "host", "drop|забыть", _drop),
    Verb("continue", "host", "continue on|continue at|перейти на", _continue),
    Verb("prove", "host", "prove|доказать", _prove, once=True),
    Verb("help", "anyone", "help|помощь|справка", _help),
)

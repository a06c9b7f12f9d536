"""Finds in each post what it says to the referee."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import asdict

from pbp.boards.reading import after_retraction
from pbp.core.rules import Sighting
from pbp.fairness.encoding import private_keys_in
from pbp.fairness.envelope import looks_sealed, without_envelopes
from pbp.referee.intake.discussion import THAT_WAS_ME, Change, Origin, Post, follow
from pbp.referee.model import orders
from pbp.referee.model.match import Match
from pbp.referee.model.verbs import VERBS, read_request
from pbp.referee.ruling.waiting import Kind, Said, Waiting
from pbp.wikitext.enclosures import own_lines
from pbp.wikitext.limits import MAX_POST
from pbp.wikitext.plain import plain
from pbp.wikitext.talk import is_heading

Part = tuple[Kind, str]

# Of what one revision adds, so much is read. The rest gets one answer.
MOST_PARTS = 20
_MOST_CHARACTERS = 3 * MAX_POST
_MOST_CHAT = 3
_MOST_LINES_SIGHTED = 200

_MOVE, _JOIN, _REFEREE = (VERBS[name].pattern for name in ("order", "join", "request"))
MOVE = re.compile(rf"\s*{_MOVE}\s*[:：]\s*", re.IGNORECASE)
_JOINS = re.compile(rf"{_JOIN}\s*[:：]\s*", re.IGNORECASE)
_REQUEST = re.compile(rf"\b{_REFEREE}\s*[:：,]\s*", re.IGNORECASE)
_LOOSE_REQUEST = re.compile(rf"{_REFEREE}[\s!—–-]+", re.IGNORECASE)
_KEYWORD = re.compile(rf"\b(?:{_MOVE}|{_REFEREE})\s*[:：]", re.IGNORECASE)
_NEXT_SENTENCE = re.compile(rf"(?<=[.!;])\s+(?={_KEYWORD.pattern})", re.IGNORECASE)
_CODE = re.compile(r"<(?:code|tt|kbd|samp|nowiki|pre)\b|\{\{", re.IGNORECASE)
_QUOTED = re.compile(r"[:*#\s]*(?:>|&gt;)")


def take(waiting: Waiting, change: Change, match: Match, referee: str) -> None:
    """Notes what a revision says, and what its author changed or took back of what waits."""
    reworded: dict[tuple[str, ...], Post] = {}
    for said in list(waiting.posts):
        post = follow(said, change)
        if post is said:
            continue
        if post is None and said.kind in ("order", "sealed", "command", "join"):
            said.kind = "withdrawn"
        elif said.kind not in ("key", "withdrawn"):
            waiting.posts.remove(said)
            if post and said.kind in ("order", "sealed", "command", "join", "chat"):
                reworded[tuple(post.lines)] = post
    mended = {line for post in reworded.values() for line in post.shown}
    posts = [pair for pair in change.posts if not mended.issuperset(pair[1].lines)]
    claimed = [post.lines for origin, post in posts if origin == "claimed"]
    waiting.posts = [said for said in waiting.posts if said.shown not in claimed]
    posts += [("new", post) for post in reworded.values()]
    seat = match.seat_of(change.source.author)
    for index, ((kind, text), post) in enumerate(_parts(posts, match, seat, referee)):
        if kind == "chat" and seat and _takes_back(text, match, seat):
            own = [said for said in waiting.posts if said.source.author == change.source.author]
            if own and own[-1].kind == "order":
                own[-1].kind = "withdrawn"
        waiting.posts.append(Said(kind=kind, text=text, index=index, **asdict(post)))


def _takes_back(chat: str, match: Match, seat: str) -> bool:
    """Whether it is only "no wait" or its like, or goes on to another move."""
    rest = after_retraction(chat)
    return rest == "" or bool(rest and orders.sight(match, seat, rest) is not Sighting.CHAT)


def _parts(
    posts: Sequence[tuple[Origin, Post]], match: Match, seat: str | None, referee: str
) -> list[tuple[Part, Post]]:
    reader = seat or next((duty.seat for duty in match.duties), "".join(match.seats[:1]))
    found: list[tuple[Part, Post]] = []
    chat: list[tuple[Part, Post]] = []
    left = _MOST_CHARACTERS
    for origin, post in (pair for pair in posts if pair[0] != "quoted"):
        raw = "\n".join(post.lines)
        if len(raw) > min(left, MAX_POST) or len(found) > MOST_PARTS:
            if seat or _KEYWORD.search(raw):
                found.append((("too_long", ""), Post(lines=[], source=post.source)))
            continue
        left -= len(raw)
        found += [(("key", key), post) for key in _exposed_keys(raw)]
        for part in read_post(post.lines, match, reader, referee):
            if part[0] != "chat":
                found.append((_as_meant(origin, part), post))
            elif seat and origin == "new":
                chat.append((part, post))
    if len(found) > MOST_PARTS:
        found[MOST_PARTS:] = [(("too_long", ""), found[MOST_PARTS][1])]
    return found + chat[-_MOST_CHAT:]


def _as_meant(origin: Origin, part: Part) -> Part:
    """Only an author's new words are obeyed. Signing a stranger's resignation is not resigning."""
    kind, text = part
    if origin == "expanded":
        return "expanded", ""
    if origin == "new" or (origin == "claimed" and kind in ("order", "sealed")):
        return kind, THAT_WAS_ME.sub("", text) if kind == "order" else text
    return "edited", "…" if kind == "sealed" else text


def _exposed_keys(raw: str) -> Iterator[str]:
    for key in private_keys_in(raw):
        from pbp.fairness.sealing import public_key

        yield public_key(key)


def read_post(
    lines: Sequence[str],
    match: Match,
    seat: str,
    referee: str,
    is_order: Callable[[str], bool] | None = None,
) -> list[Part]:
    """What a post says, in order. `is_order` judges lines that have no "Move:" before them."""

    def sighted(text: str) -> bool:
        """Lines with an order among them are one, so that no line is played without the rest."""
        parts = dict.fromkeys([text, *text.split("\n")[:_MOST_LINES_SIGHTED]])
        return any(orders.sight(match, seat, one) is Sighting.ORDER for one in parts)

    own = [line for line in lines if not _QUOTED.match(line)]
    raw = "\n".join(own)
    sealed = looks_sealed(raw)
    text = without_envelopes(raw) if sealed else raw
    said = _sentences(text, referee)
    title = plain(own[0]).strip() if own and is_heading(own[0]) else None
    shown = [line for line, example in said if example]
    if shown and not sealed and all(example or line == title for line, example in said):
        meant = (one for one in shown if _KEYWORD.match(one) or (is_order or sighted)(one))
        if example := next(meant, None):
            return [("example", example)]
    # Of a damaged envelope the letters are left, and they could pass for anything.
    parts = _read_lines(
        said, title, match, seat, None if looks_sealed(text) else is_order or sighted
    )
    return [*parts, ("sealed", raw)] if sealed else parts


def _sentences(text: str, referee: str) -> list[tuple[str, bool]]:
    """The post's own lines. One that goes on with a second keyword counts as two."""
    name = re.escape(referee)
    # Anybody may be pinged beside a move, but a request that is shown to another is not one's own.
    mentions = re.compile(rf"(?:@\s?(?:{name}|[^\s,:]+)[\s,:]*|{name}\b[\s,:]*)++", re.IGNORECASE)
    found = []
    for line, example in own_lines(text):
        # The referee's account may itself be called "Referee".
        called = None if _request_at_start(line) else mentions.match(line)
        if called and (rest := line[called.end() :]):
            ours = re.search(name, called[0], re.IGNORECASE)
            if MOVE.match(rest) or (ours and _REQUEST.match(rest)):
                line = rest
            elif ours and read_request(rest):
                line = f"@ Referee: {rest}"
        plainly = _KEYWORD.match(line) and not _CODE.search(text)
        found += [(one, example) for one in (_NEXT_SENTENCE.split(line) if plainly else [line])]
    return found


def _read_lines(
    said: Sequence[tuple[str, bool]],
    title: str | None,
    match: Match,
    seat: str,
    is_order: Callable[[str], bool] | None,
) -> list[Part]:
    found: list[Part] = []
    heading = MOVE.sub("", title, count=1) if title else None
    order: list[str] = []
    chat: list[str] = []
    place = None  # of the order among what is found
    between = 0  # where in the chat the words after the order's latest line begin
    runs_on = False
    # An order that runs over lines is the whole post, or an earlier line of it could be lost.
    body = [line for line, _ in said if line != title and not _request(line, match)]
    unlabelled = match.rules.multiline and len(body) > 1 and not any(map(MOVE.match, body))
    whole = bool(unlabelled and is_order and is_order("\n".join(body)))
    for number, (line, example) in enumerate(said):
        runs_on = runs_on or (whole and line != title)
        request = _request(line, match)
        if example and (request or not runs_on):
            continue
        if request:
            found.append(request)
            runs_on = False
            continue
        if prefix := MOVE.match(line):
            if match.rules.multiline and not order:
                above = chat[:_MOST_LINES_SIGHTED]
                order += [it for it in above if orders.sight(match, seat, it) is not Sighting.CHAT]
            order.append(line[prefix.end() :])
            runs_on = not order[-1] or (match.rules.multiline and line != title)
        elif is_order and (runs_on or (number < _MOST_LINES_SIGHTED and is_order(line))):
            # Words between two lines of an order, such as "or", may change what it means.
            order += [*(chat[between:] if order and order != [heading] else ()), line]
            runs_on = match.rules.multiline and line != title
        else:
            chat.append(line)
            found += _mentions(line, anywhere=False)
            continue
        place, between = len(found) if place is None else place, len(chat)
        found += _mentions(line, anywhere=True)
    order = [line for line in order if line]
    # A heading often repeats the move below it.
    if len(order) > 1 and title:
        first, rest = (
            orders.spelling(match, seat, one) for one in (order[0], "\n".join(order[1:]))
        )
        order = order[first == rest :]
    if place is not None:
        found.insert(place, ("order", "\n".join(order)))
        found += [("chat", line) for line in chat[between:][:1] if _takes_back(line, match, seat)]
    elif chat and is_order:
        # A heading such as "Spring 1605" is no part of what was said under it.
        if chat[1:] and chat[0] == title and orders.sight(match, seat, title) is Sighting.CHAT:
            del chat[0]
        found.append(("chat", "\n".join(chat[:_MOST_LINES_SIGHTED])))
    return found


def _request_at_start(line: str) -> re.Match[str] | None:
    """Without a colon or a comma, only a request of one word counts."""
    loose = _LOOSE_REQUEST.match(line)
    bare = loose and (request := read_request(line[loose.end() :])) and request[0].bare
    return _REQUEST.match(line) or (loose if bare else None)


def _request(line: str, match: Match) -> Part | None:
    if found := _request_at_start(line):
        return "command", line[found.end() :]
    joins = _JOINS.match(line) if match.joinable else None
    return ("join", line[joins.end() :].rstrip(".!")) if joins else None


def _mentions(line: str, *, anywhere: bool) -> Iterator[Part]:
    """A request inside a line may be meant, or only spoken of."""
    for found in _REQUEST.finditer(line):
        before = line[: found.start()].rstrip()
        if read_request(line[found.end() :]) and (anywhere or re.search(r"[.!;]$|^@", before)):
            yield "mention", line[found.start() :]
            return

"""Tells the gadget what can be tapped: one comment in a region that the referee owns.

The gadget reads it from the referee's own revision, never from the page as it stands. Players can
edit that page, so every drawing first defuses the comments that it did not write.
"""

import base64
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from pbp.boards.taps import Tap, Write, as_json, declared, declared_free
from pbp.core.message import Message, Words
from pbp.core.prose import Prose
from pbp.core.rules import Channel, Duty
from pbp.referee.model import orders
from pbp.referee.model.layout import GameLayout
from pbp.referee.model.match import Match
from pbp.referee.model.records import digest
from pbp.referee.model.shared import Shared
from pbp.referee.model.turns import turn_tags
from pbp.referee.model.verbs import VERBS

FORMAT = 1  # templates/gadget/types.d.ts describes it
# Pages that wait for an account link here, with its id added, so one request lists them.
WAITS_FOR = "Project:Pbp/turn/"
_MOST_AWAITED = 50  # each costs the wiki's parser one of its 100 expensive calls
# Players name seats and options, so one could hold a request for its voter to sign.
_HIDDEN_REQUEST = re.compile(rf"[.!;\n]\s*{VERBS['request'].pattern}\s*[:：,]", re.IGNORECASE)


def defused(text: str) -> str:
    """With no comment that the gadget would read."""
    return text.replace("<!-- pbp-taps ", "<!-- pbp taps ")


def mark(
    words: Words,
    page_id: int,
    for_all: Sequence[Tap],
    own: Mapping[int, Sequence[Tap]] | None = None,
) -> str:
    """For a page with no game. `own` replaces `for_all` for the accounts that it names."""
    seats = [
        {"accounts": [account], "taps": _offered(words, taps)}
        for account, taps in (own or {}).items()
    ]
    return _packed(words, page_id, {"seats": seats, "anyone": _offered(words, for_all)})


def game_mark(match: Match, layout: GameLayout, page_id: int, shared: Shared) -> str:
    """Made from the public view alone, since anyone can unpack it."""
    words = layout.sheet.paper.words
    if match.outcome:
        return _packed(words, page_id, {"seats": [], "anyone": []})
    last = _last_played(match)
    seats = []
    for seat in (*match.seats, *match.rules.host_seats):
        if seat in match.gone or not match.accounts[seat]:
            continue
        turns = turn_tags(match, seat)
        taps = [
            {"turn": turn, **tap}
            for turn, duty in turns.items()
            for tap in _for_duty(match, layout, duty)
        ]
        key = match.keys.get(seat, "")
        seats.append(
            {
                "name": seat,
                "accounts": [person.id for person in match.accounts[seat]],
                "taps": taps + _free(match, layout, seat),
                "turns": list(turns),
                "opposite": len(match.seats) == 2 and seat == match.seats[1],
                "last": last.get(seat, 0),
                # Only a hash: whoever has a player's public key can seal a false letter to them.
                "key": key and digest(key),
                "void": key in shared.exposed_keys,
                "letters": any(match.letters(seat)),
                "plays": seat in match.seats and not match.rules.endless,
            }
        )
    game = {
        "id": match.page_id,
        "key": digest(shared.public_key),
        "size": match.rules.sealed_size,
        "blocks": match.rules.sealed_blocks,
    }
    owing = (duty.seat for duty in match.duties if not (duty.optional or match.paused))
    awaited = sorted({person.id for seat in owing for person in match.accounts[seat]})
    data = {"game": game, "seats": seats, "anyone": _free(match, layout, None)}
    return _packed(words, page_id, data, awaited)


def _last_played(match: Match) -> dict[str, int]:
    """Each seat's latest post that became an open order. All other entries are announced."""
    if isinstance(match.rules, Prose):
        return {}  # there every post gets a reply
    return {
        entry.seat: entry.source.revision
        for entry in match.entries
        if entry.source and (entry.kind, entry.channel) == ("order", Channel.OPEN)
    }


def _for_duty(match: Match, layout: GameLayout, duty: Duty) -> list[dict[str, Any]]:
    """A duty for which the game declares nothing, or fails to, can still be typed."""
    words = layout.sheet.paper.words
    with suppress(*orders.NOT_PLAYED), orders.game_code():
        if taps := declared(match.rules, layout.view, duty):
            return _offered(words, taps, duty)
    return _offered(words, [Write()], duty)


def _free(match: Match, layout: GameLayout, seat: str | None) -> list[dict[str, Any]]:
    with suppress(*orders.NOT_PLAYED), orders.game_code():
        return _offered(layout.sheet.paper.words, declared_free(match.rules, layout.view, seat))
    return []


def _offered(words: Words, taps: Sequence[Tap], duty: Duty | None = None) -> list[dict[str, Any]]:
    def say(message: Message) -> str:
        return words.say(message, "text")

    offered = [_without_requests(tap, "options") for tap in as_json(taps, say)]
    if not duty:
        return offered
    usual = {"label": say(duty.what), "sealed": duty.secret}
    return [usual | tap for tap in offered]


def _without_requests(owner: dict[str, Any], field: str) -> dict[str, Any]:
    if field not in owner:
        return owner
    kept = (one for one in owner[field] if not _HIDDEN_REQUEST.search(one["order"]))
    return owner | {field: [_without_requests(one, "then") for one in kept]}


def _packed(words: Words, page_id: int, data: dict[str, Any], awaited: Sequence[int] = ()) -> str:
    whole = {"format": FORMAT, "page": page_id, "language": words.language, **data}
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(whole), 9)).decode()
    # PAGEID records a link without showing one.
    links = "".join(f"{{{{PAGEID:{WAITS_FOR}{one}}}}}" for one in awaited[:_MOST_AWAITED])
    return f'<div class="pbp-taps" data-waits="{links}"></div><!-- pbp-taps {packed} -->'

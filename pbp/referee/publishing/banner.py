"""The top of a page that pbp made: whose turn it is, how to move, what happened last, who won."""

from collections.abc import Mapping
from typing import Any

from pbp.core.message import Raw, Words
from pbp.core.sheet import Sheet
from pbp.referee.match import Match
from pbp.referee.memo import Clock
from pbp.referee.sitting import Sitting

STATUS = "referee-status"
HOW_TO = "referee-how-to"


def status(match: Match, sheet: Sheet[Any], view: Any, clocks: Mapping[str, Clock]) -> str:
    words: Words = sheet.paper.words
    return words.render(
        "referee/status.wiki",
        duties=match.duties,
        deadlines={seat: clock.shown for seat, clock in clocks.items()},
        zone=match.setup.timing.zone,
        latest=sheet.latest(view),
        outcome=match.outcome,
        ending=match.ending(),
        paused=match.paused,
        offers=[seat for seat in match.seats if seat in match.offers],
        undo_asked=bool(match.undo_asked),
    ).strip()


def how_to(sitting: Sitting, text: str) -> str:
    match, house = sitting.match, sitting.house
    secret = [duty.seat for duty in match.duties if duty.secret]
    reads = any(match.rules.letter(match.state, seat) for seat in match.seats)
    return sitting.words.render(
        "referee/how-to.wiki",
        over=bool(match.outcome),
        talk=sitting.memo.talk.title,
        open_orders=any(not duty.secret for duty in match.duties),
        has_table=bool(sitting.sheet.read(text, sitting.view).slots),
        secret=bool(secret),
        letters=reads,
        links=sealing_links(sitting) if secret or reads else {},
        moderators=[person.name for person in house.moderators] or [house.referee.name],
    ).strip()


def sealing_links(sitting: Sitting) -> dict[str, Raw]:
    if not sitting.house.players_page:
        return {}
    from pbp.fairness.page import page_link

    match, memo = sitting.match, sitting.memo
    return {
        seat: Raw(
            page_link(
                sitting.house.players_page,
                page_id=match.page_id,
                title=memo.page.title,
                talk_title=memo.talk.title,
                seat=seat,
                language=sitting.words.language,
                size=match.rules.sealed_size,
                grid=sitting.sheet.grid(),
            )
        )
        for seat in match.seats
    }


def parts(sitting: Sitting, text: str) -> dict[str, str]:
    """From the bottom up. A page that a human began has no banner."""
    if sitting.match.setup.adopted_at:
        return {}
    clocks = sitting.memo.clocks
    return {
        HOW_TO: how_to(sitting, text),
        STATUS: status(sitting.match, sitting.sheet, sitting.view, clocks),
    }

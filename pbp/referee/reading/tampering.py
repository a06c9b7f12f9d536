"""Notices who spoiled what on the game page, and keeps the referee out of edit wars."""

from pbp.core.errors import PageBroken, PageUnrecognised
from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.publishing import banner
from pbp.referee.ruling import replies
from pbp.referee.sitting import Sitting
from pbp.referee.timing.durations import HOUR
from pbp.wikitext.enclosures import REDIRECT
from pbp.wikitext.regions import find_regions

MOST_RESTORES = 3
HOLD = HOUR
# A table that is only damaged is left this long for its editor to mend.
PATIENCE = HOUR
WHOLE_PAGE = "page"
_SPOTS_NAMED = 8


def spots(sitting: Sitting, text: str) -> dict[str, Message]:
    """Where a text differs from what the referee would have it show."""
    try:
        found = dict(sitting.sheet.faults(text, sitting.view))
    except PageBroken:
        return {WHOLE_PAGE: Message("referee.spot_page")}
    if REDIRECT.match(text):
        found["redirect"] = Message("referee.spot_redirect")
    regions = find_regions(text) if sitting.memo.banner else {}
    for name, contents in sitting.memo.banner.items():
        if name not in regions or text[slice(*regions[name])] != contents:
            found[name] = Message("referee.spot_banner")
    if sitting.memo.banner and without_additions_to_form(text) != text:
        found["form"] = Message("referee.spot_form")
    return found


def without_additions_to_form(text: str) -> str:
    """The form for a move is filled from the page, so what others put there a player would sign."""
    start, end = find_regions(text).get(banner.HOW_TO, (0, 0))
    # With a space in it the tag includes nothing, and is still not shown.
    above, below = (
        part.replace("<onlyinclude>", "<onlyinclude >") for part in (text[:start], text[end:])
    )
    return above + text[start:end] + below


def observe(sitting: Sitting, text: str, source: Source, *, by_referee: bool) -> bool:
    """Whether the revision spoiled anything."""
    memo = sitting.memo
    if by_referee:
        memo.banner = {
            name: text[slice(*span)]
            for name, span in find_regions(text).items()
            if name.startswith("referee-")
        }
        if not memo.blame:
            return False
    wrong = spots(sitting, text)
    # What was wrong before may be a ruling that is not published yet, which is nobody's fault.
    before = spots(sitting, memo.sound or memo.page.text) if wrong and not by_referee else wrong
    new = [spot for spot in wrong if spot not in before]
    if WHOLE_PAGE not in wrong:
        memo.blame = {spot: culprit for spot, culprit in memo.blame.items() if spot in wrong}
    for spot in new:
        memo.blame.setdefault(spot, memo.broken or source)
    return bool(new)


def waits_for_mending(sitting: Sitting) -> bool:
    """Says once what is broken. A page whose tables are gone altogether does not wait."""
    memo = sitting.memo
    if not memo.broken or sitting.now >= memo.broken.time + PATIENCE:
        return False
    try:
        sitting.sheet.read(memo.page.text, sitting.view)
        sitting.sheet.faults(memo.page.text, sitting.view)
    except PageUnrecognised:
        return False
    except PageBroken as error:
        reply = Message("referee.broken", to=replies.address(memo.broken), reason=error.message)
        sitting.say(f"broken-{memo.broken.revision}", "broken", reply)
    return True


def answer(sitting: Sitting) -> bool:
    """Whether the coming edit restores anything. If so, it is noted and counted."""
    memo, now = sitting.memo, sitting.now
    wrong = spots(sitting, memo.page.text) if memo.blame else {}
    # A correct ruling by hand was blamed when it was seen, and is right by now.
    memo.blame = {spot: culprit for spot, culprit in memo.blame.items() if spot in wrong}
    if not memo.blame:
        return False
    culprits = sorted({source.revision for source in memo.blame.values()})
    note = Message(
        "referee.restored",
        revisions=culprits[-_SPOTS_NAMED:],
        spots=list(dict.fromkeys(wrong[spot] for spot in memo.blame))[:_SPOTS_NAMED],
        more=max(0, len(memo.blame) - _SPOTS_NAMED),
    )
    sitting.say(f"restored-{culprits[-1]}", "restored", note)
    memo.restores = {
        revision: time for revision, time in memo.restores.items() if time > now - HOUR
    }
    memo.restores.setdefault(culprits[-1], now)
    return True


def restored(sitting: Sitting) -> None:
    """The page is sound again."""
    memo = sitting.memo
    memo.blame.clear()
    if len(memo.restores) >= MOST_RESTORES:
        memo.hold_until = sitting.now + HOLD
        zone = sitting.match.setup.timing.zone
        alert = Message("referee.edit_war", until=memo.hold_until, zone=zone)
        sitting.alert(f"war-{max(memo.restores)}", alert)
        memo.restores.clear()

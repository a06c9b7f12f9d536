"""When rounds open."""

import re
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct

from pbp.core.durations import DAY, HOUR, seconds
from pbp.core.errors import BadSettings, Unreadable
from pbp.core.message import Message

_OFF = re.compile(r"off|none|by hand|manual(?:ly)?|нет|вручную|выкл", re.I)
_ZONE = re.compile(r"\(?\b(UTC|GMT|[A-Z][A-Za-z]+(?:/[A-Za-z_+-]+){1,2})\b(?![+\-\d])\)?")
_AT = re.compile(
    r"(?:\b(?:at|в) )?\b([01]?\d|2[0-3]):([0-5]\d)\b|\b(?:at|в) ([01]?\d|2[0-3])\b", re.I
)
_ALL_IN = re.compile(
    r"\b(?:when |once )?(?:all|everyone|everybody)(?: (?:are in|is in|in|ha(?:ve|s) posted))?\b"
    r"|\b(?:когда )?все(?: (?:с|по)ходили| сходят| готовы)?\b",
    re.I,
)
_LEAST = re.compile(
    r"(?:but |но )?(?:at least|no sooner than|не раньше|не чаще)(?: чем)? ([^,;]+)", re.I
)
_FILLER = re.compile(r"[,;]|\b(?:every|or|или|кажд\w+|раз в|через)\b", re.I)
_DAILY = re.compile(r"daily|ежедневно", re.I)
_MOSCOW = re.compile(
    r"(?<![^\W\d])(?:по )?(?:мск|msk|москве|московскому времени|moscow time)\b(?! ?[+−-] ?\d)", re.I
)
_ONCE_IN = re.compile(r"\bраз в\b", re.I)
# Left to a question: «в 2 дня» may be a length of time, and «12 утра» is read both ways.
_HALF_DAY = re.compile(
    r"(?:\b(?:at|в) )?(?<![\w:.])(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))?(?: час\w*)? ?"
    r"(?:(a\.?m\b\.?|(?<!12 )утра)|p\.?m\b\.?|(?<!12 )вечера)(?!\w)",
    re.I,
)
_NAMED_HOUR = re.compile(r"\b(?:at |в )?(?:(noon|полдень)|midnight|полночь)\b", re.I)
_O_CLOCK = re.compile(r"\b((?:at|в) \d\d?)(?:\.(\d\d)\b| час(?:а|ов)?\b| o['’]clock)", re.I)


class Schedule(Struct, frozen=True, omit_defaults=True):
    every: int = 0  # seconds
    at: str = ""  # HH:MM in the game's zone
    all_in: bool = False
    least: int = 0  # a round with all in still lasts so long
    since: int = 0  # when it was set


def _respelt(text: str) -> str:
    """With "8pm МСК" and its like as "20:00 Europe/Moscow"."""

    def by_24(found: re.Match[str]) -> str:
        return f"at {int(found[1]) % 12 + (0 if found[3] else 12)}:{found[2] or '00'}"

    text = _HALF_DAY.sub(by_24, _ONCE_IN.sub("every", _MOSCOW.sub(" Europe/Moscow", text)))
    text = _NAMED_HOUR.sub(lambda found: "at 12:00" if found[1] else "at 0:00", text)
    text = _O_CLOCK.sub(lambda found: f"{found[1]}:{found[2] or '00'}", text)
    return text.replace("( ", "(")


def read_schedule(text: str, now: int) -> tuple[Schedule, str]:
    """It, and the zone if one is named: "1d at 20:00", "all, at least 1d", "off"."""
    if _OFF.fullmatch(text):
        return Schedule(), ""
    text = _respelt(text)
    zone, hour, least = _ZONE.search(text), _AT.search(text), _LEAST.search(text)
    rest, all_in = _ALL_IN.subn("", _LEAST.sub("", _AT.sub("", _ZONE.sub("", text, 1), 1), 1), 1)
    rest = _DAILY.sub("1d", _FILLER.sub(" ", rest)).strip()
    try:
        every = seconds(rest) if rest else DAY if hour else 0
        shortest = seconds(_FILLER.sub(" ", least[1])) if least else 0
        if zone:
            ZoneInfo(zone[1])
    except (BadSettings, ZoneInfoNotFoundError, ValueError, OSError):
        raise Unreadable(Message("hosted.bad_rounds")) from None
    uneven = hour and every and every % DAY and DAY % every
    if not (every or all_in) or 0 < every < HOUR or uneven or (least and not all_in):
        raise Unreadable(Message("hosted.bad_rounds"))
    at = f"{int(hour[1] or hour[3]):02}:{hour[2] or '00'}" if hour else ""
    return Schedule(every, at, bool(all_in), shortest, now), zone[1] if zone else ""


def next_opening(schedule: Schedule, opened: int, zone: str) -> int | None:
    """For a round that was opened at that time, or at 0 if before pbp came."""
    every = schedule.every
    if not schedule.at:
        return max(opened, schedule.since) + every if every else None
    # A round that opened late or by hand is not cut to a few minutes.
    earliest = max(schedule.since + 1, opened and opened + every - min(every, DAY) // 2)
    day = datetime.fromtimestamp(earliest, ZoneInfo(zone)).date() - timedelta(days=1)
    local = datetime.combine(day, time.fromisoformat(schedule.at), ZoneInfo(zone))
    # Adding to a local time keeps the hour across a change of the clocks.
    while local.timestamp() < earliest:
        local += timedelta(seconds=min(every, DAY))
    return int(local.timestamp())

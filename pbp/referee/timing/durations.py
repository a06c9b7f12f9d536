"""Lengths of time as people write them: 90m, 1d 12h, «2 дня»."""

import re

from pbp.core.errors import BadSettings
from pbp.core.message import Message

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_UNITS = {
    "s|secs?|seconds?|с|сек|секунд[аыу]?": 1,
    "m|mins?|minutes?|м|мин|минут[аыу]?": MINUTE,
    "h|hrs?|hours?|ч|час|часа|часов": HOUR,
    "d|days?|д|дн|день|дня|дней|сутки|суток": DAY,
    "w|weeks?|н|нед|недел[яиюь]": 7 * DAY,
}
_PART = re.compile(r"(\d{1,7}(?:[.,]\d{1,3})?)\s*([^\W\d]+)\.?\s*")


def seconds(text: str) -> int:
    """At most a year. A number without a unit is refused, except 0."""
    rest, total = text.strip().lower(), 0.0
    if rest == "0":
        return 0
    while part := _PART.match(rest):
        unit = next((size for names, size in _UNITS.items() if re.fullmatch(names, part[2])), None)
        if unit is None:
            break
        total += float(part[1].replace(",", ".")) * unit
        rest = rest[part.end() :]
    if rest or not text.strip() or total > 366 * DAY:
        raise BadSettings(Message("referee.bad_duration", text=text[:40]))
    return round(total)


def spell(length: int) -> Message:
    days, rest = divmod(length, DAY)
    hours, rest = divmod(rest, HOUR)
    minutes, rest = divmod(rest, MINUTE)
    return Message("referee.duration", days=days, hours=hours, minutes=minutes, seconds=rest)

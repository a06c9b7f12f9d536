"""The labels of rounds: 1605, 1605.5, 44 BC, Spring 1605, Round 7."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from pbp.core.errors import Unreadable
from pbp.core.message import Message
from pbp.core.names import fold

_SEASONS, _MONTHS, _QUARTERS, _RUSSIAN_SEASONS, _RUSSIAN_MONTHS, *_ = _CYCLES = [
    tuple(names.split())
    for names in (
        "Spring Summer Autumn Winter",
        "January February March April May June July August September October November December",
        "Q1 Q2 Q3 Q4",
        "Весна Лето Осень Зима",
        "Январь Февраль Март Апрель Май Июнь Июль Август Сентябрь Октябрь Ноябрь Декабрь",
        "Spring Summer Fall Winter",
        "Early Late",
        "Начало Конец",
    )
]
_NAMED = {
    "seasons?": _SEASONS,
    "months?": _MONTHS,
    "quarters?|квартал\\w*": _QUARTERS,
    "сезон\\w*|времена года": _RUSSIAN_SEASONS,
    "месяц\\w*": _RUSSIAN_MONTHS,
}
_WORD = r"round|turn|year|day|week|chapter|раунд|ход|год|день|неделя|глава|тур"
_BEFORE = r"b\.? ?c\.?(?:e\.?)?|до н\.? ?э\.?"
_ERA = rf"{_BEFORE}|a\.? ?d\.?|c\.? ?e\.?|н\.? ?э\.?"
_AFTER = {"bc": "AD", "bce": "CE", "донэ": "н. э."}
_YEAR = r"\d{1,20}(?:[.,]\d{1,3})?"
_AMOUNT = re.compile(r"\+?(\d{1,5}(?:[.,]\d{1,3})?)(?: ?(?:years?|года?|лет))?|years?|годы?")


class Step(Struct, frozen=True):
    years: str = "1"  # a decimal
    parts: tuple[str, ...] = ()  # of each year, in order


class Label(NamedTuple):
    text: str
    year: Decimal  # negative before our era
    part: str
    match: re.Match[str]

    @property
    def is_usual(self) -> bool:
        """A longer number names a round only where the game has counted up to it."""
        return abs(self.year) < 1_000_000


@lru_cache(maxsize=8)
def _pattern(own: tuple[str, ...]) -> re.Pattern[str]:
    part = "|".join(map(re.escape, {*own, *(name for cycle in _CYCLES for name in cycle)}))
    return re.compile(
        rf"""(?P<label>
          (?:(?P<before>(?P<first>{part})(?:,|\ of)?\ )|(?:{_WORD})\ ?[№\#]?\ ?|a\.?d\.?\ )?
          (?P<year>{_YEAR})
          (?:(?:-й)?\ (?:года?|г\.|ход|раунд))?
          (?:\ ?(?P<era>{_ERA.replace(" ", "[ ]")}))?
          (?P<after>(?:,?\ |\ [-–—]\ )\(?(?P<last>{part})\)?)?
        )(?:\.|\ ?:.*|\ [-–—]\ \D.*|\ \(.*\))?""",
        re.IGNORECASE | re.VERBOSE,
    )


@lru_cache(maxsize=1024)
def label_in(heading: str, own: tuple[str, ...] = ()) -> Label | None:
    """None if it names no round. A title may follow, as in "1605: the long winter"."""
    if not (found := _pattern(own).fullmatch(heading)):
        return None
    year = Decimal(found["year"].replace(",", "."))
    before = re.fullmatch(_BEFORE, found["era"] or "", re.IGNORECASE)
    part = found["first"] or found["last"] or ""
    return Label(found["label"], -year if before else year, part, found)


def following(text: str, step: Step) -> str:
    """The next label, written as this one is. Of one in another calendar, the year is kept."""
    label = label_in(text, step.parts) or label_in(max(re.findall(_YEAR, text), key=len))
    assert label
    parts, year = list(map(fold, step.parts)), label.year
    place = parts.index(fold(label.part)) + 1 if fold(label.part) in parts else len(parts)
    if place == len(parts):
        year, place = year + Decimal(step.years), 0
        year += label.year < 0 <= year  # there was no year 0
        year = year // 1 if parts else year
    return _written(label, year, step.parts[place] if parts else "")


def _written(label: Label, year: Decimal, part: str) -> str:
    found, text = label.match, label.text
    number = f"{abs(year).normalize():f}".replace(".", "," if "," in found["year"] else ".")
    new = {"year": number}
    if label.year < 0 < year:
        new["era"] = _AFTER[re.sub(r"\W", "", found["era"].lower())]
    for name, whole in ("first", "before"), ("last", "after"):
        if found[name]:
            new[name if part else whole] = part.lower() if found[name].islower() else part
    for name in sorted(new, key=found.start, reverse=True):
        text = text[: found.start(name)] + new[name] + text[found.end(name) :]
    if part and not label.part:
        return f"{part} {text[found.start('year') :]}"
    return text


def step_of(labels: Sequence[Label]) -> Step:
    """The one that the latest of these labels show."""
    last = labels[-1]
    if last.part:
        return Step(parts=_parts_of(labels))
    gap = last.year - labels[-2].year if labels[1:] and not labels[-2].part else Decimal(0)
    gap -= labels[-2].year < 0 < last.year if gap else 0
    if gap <= 0:
        gap = min(fraction, 1 - fraction) if (fraction := abs(last.year) % 1) else Decimal(1)
    return Step(str(gap))


def _parts_of(labels: Sequence[Label]) -> tuple[str, ...]:
    """A whole year that the page shows, such as spring and autumn alone; or else a usual cycle."""
    last = labels[-1]
    years = list(dict.fromkeys(one.year for one in labels if one.part))
    whole = [one.part for one in labels if years[1:] and one.year == years[-2] and one.part]
    if whole[1:] and fold(last.part) in map(fold, whole):
        return tuple(dict.fromkeys(whole))
    used = [fold(one.part) for one in labels if one.part]
    cycles = [cycle for cycle in _CYCLES if fold(last.part) in map(fold, cycle)]
    return max(cycles, key=lambda one: sum(fold(it) in used for it in one), default=(last.part,))


def fits(label: Label, step: Step) -> bool:
    """Whether a label that a host has typed is one that the step could go on from."""
    if label.part or step.parts:
        return fold(label.part) in map(fold, step.parts)
    return not label.year % 1 or not label.year % Decimal(step.years)


def read_step(text: str) -> Step:
    """A number of years, a usual cycle, or the parts of a year with commas between."""
    if amount := _AMOUNT.fullmatch(text.lower()):
        if years := Decimal((amount[1] or "1").replace(",", ".")):
            return Step(str(years))
    elif cycles := [one for name, one in _NAMED.items() if re.fullmatch(name, text.lower())]:
        return Step(parts=cycles[0])
    parts = tuple(dict.fromkeys(part.strip() for part in text.split(",")))
    if 1 < len(parts) <= 24 and all(re.fullmatch(r"[^\W\d][\w' -]{0,29}", it) for it in parts):
        return Step(parts=parts)
    raise Unreadable(Message("hosted.bad_step"))

"""What MediaWiki does to a text as it saves it. Templates are not substituted."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime

from pbp.wiki.protocol import User

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_VERBATIM = re.compile(r"<!--|<(nowiki|pre)(?:\s[^<>]*)?(?<!/)>", re.IGNORECASE)
_REDIRECT = re.compile(r"\s*#(redirect|перенаправление|перенапр)\s*:?\s*\[\[.+?]]", re.IGNORECASE)
_MONTHS = {
    False: "January February March April May June July August September October November December",
    True: "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}


def tidy(text: str) -> str:
    text = _CONTROL.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).rstrip(" \t\n")


def tidy_summary(summary: str) -> str:
    summary = tidy(summary).strip(" \t\n")
    return summary if len(summary) <= 500 else summary[:497].rstrip() + "..."


def is_redirect(text: str) -> bool:
    return bool(_REDIRECT.match(text))


def sign(text: str, user: User, time: int, russian: bool) -> str:
    if "~~~" not in text:
        return text
    moment = datetime.fromtimestamp(time, UTC)
    month = _MONTHS[russian].split()[moment.month - 1]
    date = f"{moment:%H:%M}, {moment.day} {month} {moment.year} (UTC)"
    name = _signature(user, russian)
    forms = {3: name, 4: f"{name} {date}", 5: date}
    return "".join(
        piece if verbatim else re.sub("~{3,5}", lambda tildes: forms[len(tildes[0])], piece)
        for piece, verbatim in _pieces(text)
    )


def _signature(user: User, russian: bool) -> str:
    if not user.id:
        form = "[[Служебная:Вклад/{0}|{0}]]" if russian else "[[Special:Contributions/{0}|{0}]]"
    elif russian:
        form = "[[Участник:{0}|{0}]] ([[Обсуждение участника:{0}|обсуждение]])"
    else:
        form = "[[User:{0}|{0}]] ([[User talk:{0}|talk]])"
    return form.format(user.name)


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The text, cut at comments, nowiki and pre; with each piece, whether it is one of those."""
    done = position = 0
    never_closed: set[str] = set()
    while opening := _VERBATIM.search(text, position):
        position = opening.end()
        tag = (opening[1] or "").lower()
        if tag in never_closed:
            continue
        closer = re.compile(rf"</{tag}\s*>" if tag else r"-->|\Z", re.IGNORECASE)
        if closing := closer.search(text, position):
            yield text[done : opening.start()], False
            yield text[opening.start() : closing.end()], True
            done = position = closing.end()
        else:
            never_closed.add(tag)
    yield text[done:], False

"""What a reader sees as the writer's own words, in a cell or a talk post.

mwparserfromhell reads the templates, links and headings. It is not shown the tags: it takes an
unclosed comment or <s>, and tags out of order, for plain text, while a wiki hides what follows.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from pbp.core.sheet import Span
from pbp.wikitext.limits import MAX_MARKS, MAX_POST
from pbp.wikitext.masking import GONE, TAG, Kind, cover, elements, regions
from pbp.wikitext.signatures import LINK, LINK_END, is_like_order, linked_user, unsigned
from pbp.wikitext.spans import Edit, patch

if TYPE_CHECKING:
    from mwparserfromhell.nodes import Template
    from mwparserfromhell.wikicode import Wikicode

OMITTED = "…"  # stands for an unknown template, a quotation inside a line, or what was not parsed
HIDING = re.compile(r"line-through|display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)

_VERBATIM = re.compile(r"(<(nowiki|pre|poem)\b[^>]*>)(.*)</", re.IGNORECASE | re.DOTALL)
# Stand-ins for what is no markup inside nowiki.
_ACTIVE, _INERT = "&<[]{}|'~_*#:;=", "".join(map(chr, [0x05, *range(0x0E, 0x1C)]))
_PROTECT, _RESTORE = str.maketrans(_ACTIVE, _INERT), str.maketrans(_INERT, _ACTIVE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|\w{2,10});")
_STYLE = re.compile(rf"^[ \t{GONE}]*+(?:[*#:;]++|-{{4,}})|''++|__[A-ZА-Я_]{{3,30}}__", re.MULTILINE)
_OPENING = re.compile(r"\[|\{\{|^=", re.MULTILINE)
_MARK = re.compile(r"\[\[?|\{\{|[|=]|://")
# Entities and addresses such as tel:1 would be nodes, which are built again after each false start.
_NEEDLESS = re.compile("&|:(?!//)")
# Tags, tables, arguments (which it nests without limit) and what it cannot encode.
_NOT_FOR_PARSER = re.compile(r"<|\{(?=\||\{\{)|[\ud800-\udfff]")
_UNREAD = re.compile(r"\[\[[^\[\]]*+\]\]|\bhttps?://[^\s\[\]<>]+", re.IGNORECASE)

_WRAPPERS = re.compile("nowrap|nobr|big|small|center|(font )?colou?r|цвет")
_MENTIONS = ("ping", "пинг", "re", "reply to", "@", "u")
# Signatures are not yet found here, but one usually begins with a link.
_LINK_OR_END = re.compile(rf"[ .!—–{GONE}-]*+(?:\[\[|$)", re.MULTILINE)
_SILENT = re.compile(
    "s|strike|strikethrough|del|зач[её]ркнуто|uns(ig.*)?|undated|xsign|(без |нет |не ?)?подпис.*"
    "|nbsp|sp|smile|смайл|(начало|конец) цитаты|quote (begin|end)"
)
_SIGNS = {"!": "|", "=": "=", "br": "\n", "-": "\n", "clear": "\n"}
_UNSEEN_LINK = re.compile(r"\s*(file|image|файл|изображение|category|категория)\s*:", re.I)
_BLOCKS = re.compile("br|p|div|center|blockquote|hr|[uod]l|li|d[dt]|h[1-6]|table|t[rdh]|caption")
_STRUCK = ("s", "strike", "del", "blockquote", "q")
_BLANK = "\u034f\u115f\u1160\u2800\u3164\uffa0" + "".join(map(chr, range(0xFE00, 0xFE10)))


def plain(wikitext: str) -> str:
    """The own words, with their line breaks. Each line is trimmed, and so is the whole."""
    lines = uncover(wikitext).replace(GONE, "").split("\n")
    return unicodedata.normalize("NFC", "\n".join(" ".join(ln.split()) for ln in lines).strip())


def uncover(wikitext: str, *, pings: bool = False) -> str:
    """The own words where they stand in the source; every other character is GONE.

    With `pings`, a template that begins a line by calling somebody becomes @Name.
    """
    text = cover(wikitext, _verbatim, templates=False)
    tree = _Tree(_STYLE.sub(lambda mark: GONE * len(mark[0]), text), pings)
    text = _ENTITY.sub(_entity, _without_unread(tree.words()))
    text = text.translate({ord(sign): _seen(sign) for sign in set(text)})
    return unsigned(text, tree.users).translate(_RESTORE)


def is_struck(tag: re.Match[str]) -> bool:
    """Whether a tag strikes, quotes or hides what is in it."""
    return tag[2].lower() in _STRUCK or bool(HIDING.search(tag[3]))


class _Tree:
    def __init__(self, text: str, pings: bool) -> None:
        self.users: dict[int, str] = {}  # by the place of the link
        self._text, self._pings = text, pings

    def words(self) -> str:
        """The parser's time is not linear, so it gets only as much as is within the limits."""
        if not _OPENING.search(self._text):
            return self._text
        import mwparserfromhell  # slow, and most moves hold no link or template

        excess = next(islice(_MARK.finditer(self._text, 0, MAX_POST), MAX_MARKS, None), None)
        source = _NOT_FOR_PARSER.sub(">", self._text[: excess.start() if excess else MAX_POST])
        source = _NEEDLESS.sub(lambda sign: sign[0].translate(_PROTECT), source)
        code = mwparserfromhell.parse(source, skip_style_tags=True)
        return patch(self._text, self._edits(code, 0))

    def _edits(self, code: "Wikicode", end: int) -> Iterator[Edit]:
        from mwparserfromhell.nodes import ExternalLink, Heading, Template, Wikilink

        for node in code.nodes:
            span = Span(end, end := end + len(node))
            if isinstance(node, Template):
                yield from self._template(node, span)
            elif isinstance(node, Wikilink):
                title = str(node.title).translate(_RESTORE).replace(GONE, "")
                label = self._only(node.text or node.title, span, 2, linked_user(title))
                yield from [_put(span, " ")] if _UNSEEN_LINK.match(title) else label
            elif isinstance(node, ExternalLink) and node.brackets:
                yield from self._only(node.title, span, 1) if node.title else [_put(span, "")]
            elif isinstance(node, Heading):
                yield from self._only(node.title, span, node.level)

    def _template(self, node: "Template", span: Span) -> Iterator[Edit]:
        name = " ".join(str(node.name).replace(GONE, "").replace("_", " ").lower().split())
        before = self._text[: span.start].rpartition("\n")[2].strip(GONE + " ")
        leads = not before
        if node.params and _WRAPPERS.fullmatch(name):
            yield from self._only(node.params[-1].value, span, 2)
        elif name in _MENTIONS and not leads and self._is_name(node, name, before, span):
            yield from self._only(node.params[-1].value, span, 2, node.params[0].strip().lower())
        elif name in _MENTIONS:
            names = (str(one) for one in node.params if leads and self._pings and not one.showkey)
            yield _put(span, "".join(f"@{one} " for one in names if not is_like_order(one)) or " ")
        else:
            yield _put(span, _SIGNS.get(name, " " if _SILENT.fullmatch(name) else OMITTED))

    def _is_name(self, mention: "Template", kind: str, before: str, span: Span) -> bool:
        """A ping only notifies, unless it is all that follows a label: "Vote: {{ping|Bob}}"."""
        if kind == "u":
            return bool(mention.params)
        if not (before.endswith(":") and _LINK_OR_END.match(self._text, span.end)):
            return False
        return len(mention.params) == 1 and not is_like_order(str(mention.params[0]))

    def _only(
        self, part: "Wikicode", span: Span, closing: int, user: str | None = None
    ) -> Iterator[Edit]:
        """Leaves of a node the part that stands before its `closing` last characters."""
        start, end = span.end - closing - len(part), span.end - closing
        if user is not None:
            self.users[span.start] = user
        yield _put(Span(span.start, start), LINK * (user is not None))
        yield from self._edits(part, start)
        yield _put(Span(end, span.end), LINK_END * (user is not None))


def _put(span: Span, sign: str) -> Edit:
    length = span.end - span.start
    return span, sign[:length].ljust(length, GONE)


def _verbatim(source: str, _: Kind) -> str:
    if found := _VERBATIM.match(source):
        return GONE * len(found[1]) + _ENTITY.sub(_entity, found[3]).translate(_PROTECT)
    return ""


def _without_unread(text: str) -> str:
    """Omits addresses, and each template or link that the parser gave up on or did not get."""
    text = patch(text, (_put(Span(start, end), OMITTED) for start, end, _ in regions(text)))
    text = _UNREAD.sub(lambda link: OMITTED.ljust(len(link[0]), GONE), _without_tags(text))
    start, end = text.find("[["), text.rfind("]]")
    return patch(text, [_put(Span(start, end + 2), OMITTED)]) if 0 <= start < end else text


def _without_tags(text: str) -> str:
    struck, reach = [], 0
    for start, end in sorted(elements(text, is_struck)):
        span = Span(max(start + 1, reach), min(end, len(text)))
        if span.end > reach:
            struck.append(_put(span, ""))
            reach = span.end
    return patch(TAG.sub(lambda tag: _tag(tag).ljust(len(tag[0]), GONE), text), struck)


def _tag(tag: re.Match[str]) -> str:
    if _BLOCKS.fullmatch(tag[2].lower()):
        return "\n"
    if tag[1] or not is_struck(tag):
        return ""
    return OMITTED if tag[2].lower() == "q" else " "


def _entity(entity: re.Match[str]) -> str:
    sign = html.unescape(entity[0])
    if sign == entity[0]:
        return sign
    return (" " if sign < " " else sign.translate(_PROTECT)).ljust(len(entity[0]), GONE)


def _seen(sign: str) -> str:
    if sign in _BLANK or unicodedata.category(sign) == "Cf":
        return GONE
    return " " if sign.isspace() and sign != "\n" else sign

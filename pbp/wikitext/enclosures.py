"""Markup that reaches over several lines, and so changes what the lines inside it mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from pbp.core.sheet import Span
from pbp.wikitext.masking import GONE, Kind, elements, leaves_open, mask, regions, tags
from pbp.wikitext.plain import is_struck, uncover

REDIRECT = re.compile(
    r"\s*+#(?:redirect|перенапр(?:авление)?)\s*+:?\s*+\[\[[^\[\]\n]*+\]\][ \t]*+\n?", re.IGNORECASE
)
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOLDED = re.compile("collapsible|NavContent")
_CODE = ("code", "tt", "kbd", "samp")
# Templates that come in pairs: the first opens an element, and the second closes it.
_PAIRS = {
    "начало цитаты": "конец цитаты",
    "начало скрытого блока": "конец скрытого блока",
    "quote begin": "quote end",
    "quote start": "quote end",
    "quote top": "quote bottom",
    "collapse top": "collapse bottom",
    "cot": "cob",
    "hidden begin": "hidden end",
    "hidden archive top": "hidden archive bottom",
    "hat": "hab",
    "archive top": "archive bottom",
    "atop": "abot",
}
_QUOTATION_ENDS = ("конец цитаты", "quote end", "quote bottom")
_TABLE = re.compile(rf"^[ \t{GONE}]*+(?:[:{GONE}]*+[ \t{GONE}]*+(\{{\|)|\|\}})", re.MULTILINE)
_NEXT_SECTION = re.compile(r"\n(?===)")
_TABLE_END = "\n|}\n"
_MOST_CLOSERS = 1000


@lru_cache(maxsize=2)  # each notice of a run asks about the same page
def closers(text: str) -> str:
    """What to write on a new line after a text, so that what follows it is seen as normal."""
    ending = _end_of_region(text)
    opened: list[str] = []
    tables = 0
    for _, closer, opens in sorted(_marks(text + ending)):
        if opens:
            opened.append(closer)
            tables += closer == _TABLE_END
        elif closer == _TABLE_END and tables:
            tables -= 1
            while opened.pop() != _TABLE_END:
                pass
        # A browser may ignore an end tag that is out of order, and one too many does no harm.
        elif opened[-1:] == [closer]:
            opened.pop()
    written = (ending + "".join(opened[::-1][:_MOST_CLOSERS])).strip()
    return written and written + "\n"


def _end_of_region(text: str) -> str:
    """An open nowiki or pre does nothing until a later post has the end tag of one."""
    for start, end, _ in regions(text + "\n></nowiki></pre>"):
        if start < len(text) < end:
            name = re.split(r"[\s>]", text[start + 1 : start + 13].lower())[0]
            if name.startswith("!--"):
                return "-->"
            if name in ("includeonly", "nowiki", "pre"):
                return ">" * (">" not in text[start:]) + f"</{name}>"
            return "/>"
    return ""


def _marks(text: str) -> Iterator[tuple[int, str, bool]]:
    """Where an element begins or ends, what ends it, and whether it begins there."""
    for tag in tags(text):
        yield tag.start(), f"</{tag[2].lower()}>", not tag[1]
    for line in _TABLE.finditer(mask(text)):
        yield line.start(), _TABLE_END, bool(line[1])
    for span, closer, opens in _paired(text):
        yield span.start, "{{" + closer + "}}", opens


def _paired(text: str) -> Iterator[tuple[Span, str, bool]]:
    for start, end, kind in regions(text):
        name = text[start + 2 : end - 2].partition("|")[0].replace("_", " ").strip().lower()
        if kind is Kind.TEMPLATE and (name in _PAIRS or name in _PAIRS.values()):
            yield Span(start, end), _PAIRS.get(name, name), name in _PAIRS


def own_lines(post: str) -> list[tuple[str, bool]]:
    """Each line of a post's own words, and whether it is an example or a quotation."""
    shown = _example_spans(post)
    shown += [Span(start, end) for start, end, kind in regions(post) if kind is Kind.EXTENSION]
    shown += [Span(*line.span()) for line in re.finditer(r"^ .*", post, re.MULTILINE)]
    shown.sort(reverse=True)
    lines, reach = [], 0
    for line in re.finditer(rf"[^\s{GONE}][^\n]*", uncover(post, pings=True)):
        while shown and shown[-1].start <= line.start():
            reach = max(reach, shown.pop().end)
        words = unicodedata.normalize("NFC", " ".join(line[0].replace(GONE, "").split()))
        lines.append((words, line.start() < reach))
    return lines


def _example_spans(text: str) -> list[Span]:
    spans = list(elements(text, lambda tag: tag[2].lower() in _CODE))
    start = None
    for span, closer, opens in _paired(text):
        if opens and start is None and closer in _QUOTATION_ENDS:
            start = span.start
        elif not opens and start is not None and closer in _QUOTATION_ENDS:
            spans.append(Span(start, span.end))
            start = None
    return spans if start is None else [*spans, Span(start, len(text) + 1)]


def enclosed_lines(text: str, added: Collection[str] = ()) -> Counter[str]:
    """The lines that begin inside a comment, a template, a quotation or struck text.

    What is left open counts only if one of the `added` lines opened it. Otherwise anybody could
    silence all who post after them.
    """
    # Revisions of a page share most of their sections, so each is looked into once.
    sections, lines = _NEXT_SECTION.split(text), Counter[str]()
    at, count = 0, 1
    while at + count < len(sections):
        if (found := _enclosed_alone("\n".join(sections[at : at + count]))) is None:
            count *= 2
            continue
        at, count = at + count, 1
        if found:
            lines.update(found)
    return lines + _enclosed("\n".join(sections[at:]), added)


@lru_cache(maxsize=4096)
def _enclosed_alone(part: str) -> Counter[str] | None:
    """None if something in this part of a page could reach into the next."""
    if "<" not in part and "{{" not in part:
        return Counter()
    spans = struck_spans(part) + _example_spans(part)
    return (
        None if leaves_open(part) or any(end > len(part) for _, end in spans) else _enclosed(part)
    )


def _enclosed(text: str, added: Collection[str] = ()) -> Counter[str]:
    spans = struck_spans(text) + _example_spans(text)
    for start, end, _ in regions(text):
        left_open = text.startswith("<!--", start) and not text.endswith("-->", start, end)
        spans.append(Span(start, end + left_open))
    spans.sort(reverse=True)
    lines: Counter[str] = Counter()
    at = reach = 0
    for line in text.split("\n"):
        if at < reach and line.strip():
            lines[line.rstrip()] += 1
        at += len(line) + 1
        is_added = line.rstrip() in added
        while spans and spans[-1].start < at:
            end = spans.pop().end
            if end <= len(text) or is_added:
                reach = max(reach, end)
    return lines


def struck_spans(text: str) -> list[Span]:
    """The elements that strike, quote or hide what is in them."""
    return list(elements(text, is_struck))


def hidden_spans(text: str) -> list[Span]:
    """The elements that a reader neither sees nor can unfold."""
    if not _UNSEEN.search(text):
        return []
    return list(elements(text, lambda tag: _UNSEEN.search(tag[3]) and not _FOLDED.search(tag[3])))

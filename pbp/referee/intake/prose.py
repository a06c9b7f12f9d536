"""What a revision did to a page of people's own text: each line that it added, changed or removed.

A discussion is read as signed posts. These pages have neither signatures nor an order of posting,
so here a line is known by its words and its section.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple

from pbp.core.durations import DAY
from pbp.core.prose import Writing
from pbp.fairness.envelope import CLOSING, OPENING, Envelope, without_envelopes
from pbp.referee.intake.pages import Copy, Pages
from pbp.referee.model.layout import STATUS, status_in
from pbp.referee.model.records import digest
from pbp.wiki.protocol import Revision
from pbp.wikitext.differences import differences
from pbp.wikitext.enclosures import enclosed_lines, own_lines, struck_spans
from pbp.wikitext.limits import MAX_POST
from pbp.wikitext.masking import TAG
from pbp.wikitext.outline import Heading, headings
from pbp.wikitext.regions import without_regions
from pbp.wikitext.signatures import linked_user
from pbp.wikitext.substitution import live
from pbp.wikitext.talk import is_signed, is_signed_earlier, lines_of, pair

MOST_LINES = 1000  # of one edit
MOST_SEALED = 10
_MOST_CHARACTERS = 3 * MAX_POST
_MOST_PAIRS = 20_000
_REMEMBERED = 3000  # lines, and strike-outs
_REVERTS_KNOWN = 100
_SAME_MINUTE = 90
_MOST_CARRIED = 20  # more lines are a page being put in order
_ENVELOPE_START = 40
_LOOK_UP = 300  # lines, for the one that another is listed under
_MOST_UNSTRUCK = 300  # passages, in one edit

_BULLETS = re.compile(r"[*#:]+|\|(?![-}+])|")
_QUOTED = re.compile(r"[:*#\s]*(?:>|&gt;)")
_LINK = re.compile(r"\[\[:?([^\[\]|#\n]{1,255})")
_REQUEST = re.compile(r"(?:referee|pbp|[сc][уy]дья)\s*[:：]\s*", re.IGNORECASE)
_UNDO = re.compile(r"undo|undid|revert|rv\b|отмена|откат", re.IGNORECASE)
_STRIKES = re.compile(r"</?(?:s|strike|del)\b|line-through", re.IGNORECASE)
_STRIKE_TAG = re.compile(r"</?(?:s|strike|del)\b[^<>]*>", re.IGNORECASE)
_UNSEEN = re.compile(r"<!--.*?(?:-->|$)|\[\[(?:category|категория):[^\[\]]*\]\]", re.IGNORECASE)


class Line:
    """A `pbp.core.prose.Line`. Most are never looked at, so each is parsed only when asked."""

    was: "Line | None" = None
    own = again = copied = hidden = False

    def __init__(self, page: "list[Line]", source: str, path: tuple[Heading, ...], level: int):
        self.number, self.source, self.level = len(page), source, level
        self._page, self._path = page, path
        self.bullets = found[0] if (found := _BULLETS.match(source)) else ""

    @cached_property
    def _read(self) -> list[tuple[str, bool]]:
        source = without_envelopes(self.source[:MAX_POST])
        if self.bullets == "|":
            source = source[1:].strip().replace("||", " – ")
        return [] if self.hidden or source.startswith(("{|", "|-", "|}")) else own_lines(source)

    @property
    def words(self) -> str:
        return self._path[-1].title if self.level else " ".join(one for one, _ in self._read)

    @property
    def unstruck(self) -> "Line":
        line = Line(self._page, _STRIKE_TAG.sub("", self.source), self._path, self.level)
        line.number = self.number
        return line

    @property
    def tokens(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", TAG.sub("", _UNSEEN.sub("", self.source[:MAX_POST]))))

    @property
    def example(self) -> bool:
        return any(example for _, example in self._read[:1]) or bool(_QUOTED.match(self.source))

    @property
    def request(self) -> str | None:
        found = None if self.example or self.level else _REQUEST.match(self.words)
        return self.words[found.end() :] if found else None

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(one.title for one in self._path)

    @property
    def lead(self) -> "Line | None":
        for line in reversed(self._page[max(0, self.number - _LOOK_UP) : self.number]):
            if line.level:
                break
            if len(line.bullets) < len(self.bullets) or not (line.bullets or line.signed):
                return line
        return None

    @property
    def signed(self) -> bool:
        return not self.hidden and is_signed(self.source[-1000:])

    @cached_property
    def _titles(self) -> list[str]:
        text = self.source[:MAX_POST]
        for start, end in struck_spans(text):
            text = text[:start] + " " * (end - start) + text[end:]
        return [] if self.hidden else _LINK.findall(text)

    @property
    def users(self) -> tuple[str, ...]:
        names = (
            re.search(re.escape(name), title.replace("_", " ").split(":", 1)[-1], re.IGNORECASE)
            for title in self._titles
            if (name := linked_user(title))
        )
        return tuple(dict.fromkeys(found[0] for found in names if found))

    @property
    def links(self) -> tuple[str, ...]:
        return tuple(title.strip() for title in self._titles if linked_user(title) is None)

    @property
    def bare(self) -> str:
        return self.source.lstrip(":*#> ")

    @property
    def section(self) -> str:
        return "\n".join(one.source for one in self._path)

    @property
    def key(self) -> str:
        """A signed line is the same wherever it stands."""
        return f"{'' if self.signed else self.section}\n{self.bare}"


class Written(NamedTuple):
    lines: list[Line]
    added: list[Line]
    removed: list[Line]
    unstruck: list[int]
    sealed: list[tuple[Line, str]]  # where a sealed text begins, and its source
    unread: str = ""  # why some of it was not read: "long", "expanded" or "panel"


def people_text(pages: Pages, text: str) -> str:
    """Without the panel, even if somebody has damaged the comments around it."""
    text = without_regions(text, [STATUS])
    return text.replace(panel, "") if (panel := pages.banner.get(STATUS)) else text


def lines_in(text: str) -> list[Line]:
    """All but the blank ones."""
    starts = {one.start: one for one in headings(text)}
    lines: list[Line] = []
    path: tuple[Heading, ...] = ()
    at = 0
    for source in text.split("\n"):
        if heading := starts.get(at):
            path = (*(one for one in path if one.level < heading.level), heading)
        if source.strip():
            lines.append(Line(lines, source.rstrip(), path, heading.level if heading else 0))
        at += len(source) + 1
    return lines


def read_first(pages: Pages, text: str) -> Written:
    """A page as the game finds it. Nothing on it is anybody's new words."""
    text = people_text(pages, text)
    lines = lines_in(text)
    _hide_enclosed(lines, text, ())
    _remember(pages, lines[-_REMEMBERED:], Counter(one.key for one in lines), 0, 0)
    return Written(lines, [], [], [], [])


def first_with(history: Sequence[Revision], source: str) -> Revision | None:
    """The one that brought a line of the last. Only a few of their texts are fetched."""
    at = bisect_left(history, True, key=lambda one: source in lines_of(one.text or ""))
    return history[at] if at < len(history) else None


def read_edit(
    pages: Pages, copy: Copy, revision: Revision, account: int, subst: Sequence[str]
) -> Written:
    """Notes its lines, so that they are known when they are moved or brought back."""
    before, after = people_text(pages, copy.text), people_text(pages, revision.text or "")
    whole = digest(f"{copy.id} {revision.text}")
    revert = whole in pages.digests or bool(_UNDO.match(revision.summary))
    pages.digests = [*pages.digests, whole][-_REVERTS_KNOWN:]
    old, new = lines_in(before), lines_in(after)
    added, removed, carried, expanded = _compare(
        old, new, {line for _, line in live(before, subst)}
    )
    within, size = [], 0
    for line in added[:MOST_LINES]:
        if (size := size + len(line.source)) <= _MOST_CHARACTERS:
            within.append(line)
    _hide_enclosed(within, after, {line.source for line in within})
    copies = _copies(new, within)
    fresh = _fresh(pages, within, copies, account, revision.time, revert=revert)
    if own := [it for it in carried if it.was and _wrote(pages, account, it.was) and not revert]:
        for line in own:
            line.own = True
        _hide_enclosed(own, after, ())
        _remember(pages, own, _copies(new, own), account, revision.time)
        fresh = sorted((*fresh, *own), key=lambda line: line.number)
    gone = [*removed, *(line.was for line in within if line.was)][-_REMEMBERED // 2 :]
    _remember(pages, gone, _copies(old, gone), 0, revision.time)
    _remember(pages, within, copies, account, revision.time)
    changed = (line.source for line in (*added, *gone))
    unstruck = _strikes(pages, before, after, account) if any(map(_STRIKES.search, changed)) else []
    unread = "expanded" if expanded else "long" if len(within) < len(added) else ""
    # Its writer must hear that it will not stay there.
    if not (unread or revert) and status_in(copy.text) != status_in(revision.text or "") != "":
        unread = "panel"
    return Written(new, fresh, removed, unstruck, list(_sealed(fresh)), unread)


def is_offered(pages: Pages, envelope: Envelope, writing: Writing, line: Line) -> bool:
    """Whether the edit hands this sealed text in. Tidying the line of one that was filed does not.

    Only its first poster can, or whoever takes a seat could have its last player's opened.
    """
    key = digest(envelope.commitment)
    stood = bool(line.was and str(envelope)[:_ENVELOPE_START] in line.was.source)
    line.again = stood or key in pages.lines
    filed, poster, _ = pages.lines.setdefault(key, (0, writing.author.id, writing.post.time))
    return poster == writing.author.id and not (stood and filed)


def note_filed(pages: Pages, envelope: Envelope, writing: Writing) -> None:
    pages.lines[digest(envelope.commitment)] = 1, writing.author.id, writing.post.time


def _compare(
    old: list[Line], new: list[Line], expanding: set[str]
) -> tuple[list[Line], list[Line], list[Line], bool]:
    """What is added or changed, removed and moved, and whether a template may have become text."""
    added: list[Line] = []
    removed: list[Line] = []
    was, now = [line.source for line in old], [line.source for line in new]
    hunks, budget, expanded = list(differences(was, now)), _MOST_PAIRS, False
    went = Counter(source for hunk in hunks for source in was[hunk.old])
    moved = went & Counter(source for hunk in hunks for source in now[hunk.new])
    left, come, text = moved.copy(), moved.copy(), attrgetter("source")
    for hunk in hunks:
        if not expanding.isdisjoint(was[max(0, hunk.old.start - 1) : hunk.old.stop + 1]):
            expanded = True
            continue
        gone, here = _without(old[hunk.old], left, text), _without(new[hunk.new], come, text)
        for is_heading in True, False:
            one, other = (
                [it for it in side if bool(it.level) == is_heading] for side in (gone, here)
            )
            if one and (budget := budget - len(one) * len(other)) >= 0:
                for place, at in pair(
                    [it.source for it in one], [it.source for it in other]
                ).items():
                    other[place].was = one[at]
        replaced = {line.was.number for line in here if line.was}
        removed += [line for line in gone if line.number not in replaced]
        # So much is rewritten that nobody can tell which lines are new.
        added += [line for line in here if budget >= 0 or not gone or line.level]
    return added, removed, _carried(old, new, {*added, *removed}) if moved else [], expanded


def _carried(old: list[Line], new: list[Line], changed: set[Line]) -> list[Line]:
    """Those that went unchanged to another section. A diff may move the heading instead."""
    lasting = {line.section for line in old} & {line.section for line in new}
    changed = changed | {line.was for line in changed if line.was}
    before, after = (
        [it for it in page if not it.level and it not in changed and it.section in lasting]
        for page in (old, new)
    )
    place = attrgetter("section", "source")
    left = {line.source: line for line in _without(before, Counter(map(place, after)), place)}
    come = [it for it in _without(after, Counter(map(place, before)), place) if it.source in left]
    for line in come:
        line.was = left[line.source]
    return come if len(come) <= _MOST_CARRIED else []


def _without(lines: list[Line], counts: Counter[Any], key: Callable[[Line], object]) -> list[Line]:
    """Drops the first so many of each, and takes them off `counts`."""
    kept = []
    for line in lines:
        if counts[key(line)] > 0:
            counts[key(line)] -= 1
        else:
            kept.append(line)
    return kept


def _hide_enclosed(lines: Sequence[Line], text: str, added: Sequence[str] | set[str]) -> None:
    """A line inside a comment, a template or a quotation of several lines says nothing."""
    if lines and (enclosed := enclosed_lines(text, added)):
        everywhere = Counter(line.rstrip() for line in text.split("\n"))
        for line in lines:
            line.hidden = enclosed[line.source] == everywhere[line.source]


def _copies(page: list[Line], of: Sequence[Line]) -> Counter[str]:
    sources = {line.bare for line in of}
    return Counter(line.key for line in page if line.bare in sources)


def _wrote(pages: Pages, account: int, line: Line) -> bool:
    return digest(f"{account} {line.key}") in pages.lines


def _fresh(
    pages: Pages, lines: list[Line], copies: Counter[str], account: int, time: int, *, revert: bool
) -> list[Line]:
    """Those that are the editor's own words: not quoted, restored or brought from an archive."""
    seen, wrote = pages.lines, partial(_wrote, pages, account)

    def is_repeat(line: Line) -> bool:
        most, _, first = seen.get(digest(line.key), (0, 0, time))
        twice = wrote(line) and time - first <= _SAME_MINUTE
        return copies[line.key] <= most or bool(most and line.signed and not twice)

    repeats = {line.number for line in lines if is_repeat(line)}
    restores = len(repeats) > 1 and 5 * len(repeats) >= 4 * len(lines)
    # One edit has one time. Where it brings several signatures, the older ones are copied.
    pasted = sum(line.signed for line in lines if not line.was) > 1
    fresh = []
    for line in lines:
        line.own = bool(line.was and wrote(line.was))
        line.copied = seen.get(digest(line.bare), (0, account, 0))[1] != account
        if line.number in repeats:
            anothers = not line.own and (revert or line.signed or line.was)
            if restores or (anothers and not wrote(line)):
                continue
            # Later on, among new lines, it is a form that is being filled in again.
            soon = time - seen.get(digest(line.key), (0, 0, 0))[2] <= DAY
            line.again = wrote(line) and (soon or len(repeats) == len(lines))
        elif pasted and not line.was and line.signed and is_signed_earlier(line.source, time):
            continue
        fresh.append(line)
    return fresh


def _remember(
    pages: Pages, lines: Sequence[Line], copies: Counter[str], account: int, time: int
) -> None:
    """Only the latest are kept, so that the record does not grow with the game."""
    seen = pages.lines
    for line in lines:
        most, author, first = seen.pop(key := digest(line.key), (0, account, time))
        seen[key] = max(most, copies[line.key]), author, first
        if ":" in line.bare:  # no other line could speak to the referee when it is copied
            bare = digest(line.bare)
            seen[bare] = seen.pop(bare, (0, account, time))
        # Tidying another's line does not make it one's own.
        if account and (line.own or not line.was):
            seen[digest(f"{account} {line.key}")] = 0, 0, 0
    for key in list(seen)[:-_REMEMBERED]:
        del seen[key]


def _strikes(pages: Pages, before: str, after: str, account: int) -> list[int]:
    """Notes who struck what. Gives those whose strike-out is gone while its words are not."""

    def struck(text: str) -> list[str]:
        spans = (span for span in struck_spans(text) if _STRIKES.search(text, *span))
        return [" ".join(TAG.sub("", text[start:end]).split()) for start, end in spans]

    was, now = struck(before), struck(after)
    old, new = (" ".join(TAG.sub("", text).split()) for text in (before, after))
    still, already = "\n".join(now), set(was)
    pages.strikes |= {digest(words): account for words in now if words not in already}
    pages.strikes = dict(list(pages.strikes.items())[-_REMEMBERED:])
    undone = [words for words in already.difference(now) if words not in still][:_MOST_UNSTRUCK]
    shown = (words for words in undone if new.count(words) >= old.count(words))
    return sorted({pages.strikes.get(digest(words), 0) for words in shown})


def _sealed(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """An editor or a mail program may have broken one over several lines."""
    for at, line in enumerate(lines):
        if OPENING in line.source.upper() and not _QUOTED.match(line.source):
            sources = []
            for one in lines[at:]:
                sources.append(one.source)
                if CLOSING in one.source.upper():
                    break
            yield line, "\n".join(sources)

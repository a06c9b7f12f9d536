"""Writes a ruled volley into its cell, keeping the remarks and the signature that are there."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pbp.core.sheet import Span
from pbp.games.civil_war.rules import Board, Shot, Volley
from pbp.games.civil_war.sheet.typed import Typed, typed
from pbp.wikitext.escape import escape
from pbp.wikitext.spans import Edit, patch

_SPACE = r"\s\u00ad\u200b-\u200f\u2060\ufeff"
_BETWEEN = re.compile(
    rf"(?:[{_SPACE},;.:/\\+*#·•\-‐‑‒–—−，、]|&(?:nbsp|amp|#160|#32);|&(?![#\w])|<br ?/?>|и|and)*",
    re.IGNORECASE,
)
_EDGE = re.compile(rf"(?:[{_SPACE},;.*#:]|&nbsp;|<br ?/?>)*")
_FILLER = re.compile(rf"(?:[{_SPACE}.?…\-–—]|&nbsp;|<br ?/?>)*")
_NEEDLESS_NOWIKI = re.compile(r"<nowiki>((?:[^\W_]|[ ,;.!()\-—])*)</nowiki>|<nowiki ?/>")
_MOST_CELLS = 200  # in a cell that is worth respelling in place


def standard(volley: Volley) -> str:
    return ", ".join(map(_spelled, volley.shots))


def respell(source: str, volley: Volley, board: Board) -> str:
    """The first way of writing it that a reader would take for this ruling."""
    attempts = _attempts(source, volley, board)
    return next((text for text in attempts if typed(text, board).shows(volley)), standard(volley))


def _spelled(shot: Shot) -> str:
    return f"'''{shot.cell}'''" if shot.killed else str(shot.cell)


def _attempts(source: str, volley: Volley, board: Board) -> Iterator[str]:
    old = typed(_NEEDLESS_NOWIKI.sub(r"\1", source), board)
    if not old.named:
        remark = "" if _FILLER.fullmatch(source) else source
        for joint in (" ", " — "):
            yield standard(volley) + (joint + remark if remark else "")
    elif len(old.named) <= _MOST_CELLS:
        yield _in_place(typed(_unbolded(old, volley), board), volley)
        edits = ((Span(item.start, item.end), "") for item in old.named)
        remark = " ".join(patch(old.text, edits).split()).strip(" ,;.—-")
        yield f"{standard(volley)} — {escape(remark)}" if remark.isprintable() and remark else ""


def _unbolded(old: Typed, volley: Volley) -> str:
    bolds = {bold for item in old.naming(volley) or old.listed for bold in old.bold_over(item)}
    return patch(old.source, ((span, "") for bold in bolds for span in bold))


def _in_place(old: Typed, volley: Volley) -> str:
    source, same = old.source, old.naming(volley)
    spans = [old.span(item) for item in same or old.listed]
    if not spans:
        return source
    spelled = list(map(_spelled, volley.shots)) if same else [standard(volley)]
    edits: list[Edit] = []
    for index, span in enumerate(spans):
        inner = source[span.start : span.end]
        tags = inner[inner.find("<") : inner.rfind(">") + 1] if "<" in inner else ""
        edits.append((span, "".join(spelled[index : index + 1]) + tags))
    for before, after in pairwise(spans):
        if _BETWEEN.fullmatch(source, before.end, after.start):
            edits.append((Span(before.end, after.start), ", " if same else ""))
    for edge in (Span(0, spans[0].start), Span(spans[-1].end, len(source))):
        if _EDGE.fullmatch(source, *edge):
            edits.append((edge, ""))
    return patch(source, edits).strip(" \n")

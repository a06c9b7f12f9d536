"""Changes slices of a page, and no other byte."""

import re
from collections.abc import Iterable

from pbp.core.sheet import Span
from pbp.wikitext.masking import GONE, mask

Edit = tuple[Span, str]

_ROW_GOES_ON = re.compile(rf"[ \t{GONE}]*+(\|{GONE}*+\||!{GONE}*+!)")
_MARKUP_LINE = re.compile(rf"\n(?=[ \t{GONE}]*+[|!])")


def patch(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits whose spans all refer to `text`. Insertions at one place keep their order."""
    pieces, at = [], 0
    for (start, end), new in sorted(edits, key=lambda edit: edit[0]):
        if not at <= start <= end <= len(text):
            raise ValueError(f"the span {start}..{end} overlaps another or is outside the text")
        pieces += [text[at:start], new]
        at = end
    return "".join(pieces) + text[at:]


def fill(text: str, span: Span, contents: str) -> Edit:
    """The edit that makes the cell at `span` hold `contents`, and leaves its neighbours alone.

    The contents are wikitext that could stand in a cell; a bare || in them would split it.
    """
    before = text[max(span.start - 1, 0) : span.start]
    after = mask(text[span.end : _line_end(text, span.end)])
    goes_on = _ROW_GOES_ON.match(after)
    masked = mask(contents)
    # A line break would end an inline row, and a line that begins with | or ! would be a cell.
    breaks = (re.compile("\n") if goes_on else _MARKUP_LINE).finditer(masked)
    contents = patch(contents, ((Span(*found.span()), "<br />") for found in breaks))
    if before != "\n":
        # Text before a bare pipe would be taken for the cell's attributes.
        contents = patch(contents, ((pipe, "&#124;") for pipe in bare_pipes(contents)))
    if before in ("|", "}") and masked.lstrip(GONE).startswith(("-", "+", "}")):
        contents = " " + contents
    if goes_on and after[0] in "|!" and (before == " " or contents.endswith(("|", "!"))):
        contents += " "
    elif goes_on and not contents and before in ("|", "!") and after[0] in "|!":
        contents = " "
    return span, contents


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def bare_pipes(contents: str) -> list[Span]:
    """Those that would end a cell's attributes."""
    head = mask(contents).partition("\n")[0].partition("[[")[0]
    pipes = (found.start() for found in re.finditer(r"\|", head))
    return [Span(at, at + (5 if contents[at] == "{" else 1)) for at in pipes]

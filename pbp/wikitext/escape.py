"""Keeps text text, wherever it is written."""

import html
import re
import unicodedata

from pbp.core.message import Medium

# Control characters, and the marks that reverse the text around them.
_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_ACTIVE = re.compile(
    r"""
      [\[\]{}|<>&~='"]
    | ^[*\#:;!+\ -]
    | _(?=_|$) | ^_ | !(?=!|$)
    | :(?=//) | (?<=[A-Za-z]):(?=\S)  # an address
    | I(?=SBN\s) | R(?=FC\s) | P(?=MID\s)
    """,
    re.VERBOSE,
)
# A summary's entities are decoded before its links are found, so those are split unseen instead.
_IN_SUMMARY = str.maketrans({"&": "&amp;", "[": "[\u2060", "]": "]\u2060", "*": "\u2060*"})
_UNSAVED = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_saved(text: str) -> str:
    """A piece of a page as the wiki would store it. Signatures and subst: are not expanded."""
    text = _UNSAVED.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def escape(text: str, medium: Medium = "wiki") -> str:
    text = _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
    if medium == "text":
        return text
    if medium == "html":
        return html.escape(text)
    text = re.sub(r"[\n\t]+", " ", text)
    if medium == "summary":
        return text.translate(_IN_SUMMARY)
    return _ACTIVE.sub(lambda match: f"&#{ord(match[0])};", text)

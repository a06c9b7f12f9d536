"""Keeps text text, wherever it is written."""

import html
import re

from pbp.core.message import Medium

# Control characters, and the marks that reverse the text around them.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ACTIVE = re.compile(
    r"""
      [\[\]{}|<>&~=']
    | ^[*\#:;!+\ -]
    | _(?=_|$) | ^_ | !(?=!|$)
    | :(?=//) | (?<=[a-z]):(?=\S) | (?<=[A-Z]):(?=[!-~])  # an address
    | (?<=ISBN)\s | (?<=RFC)\s | (?<=PMID)\s
    | (?<=/)\*  # a section link in a summary
    """,
    re.VERBOSE,
)


def escape(text: str, medium: Medium = "wiki") -> str:
    text = _UNPRINTABLE.sub("\ufffd", text)
    if medium == "text":
        return text
    if medium == "html":
        return html.escape(text)
    return _ACTIVE.sub(lambda match: f"&#{ord(match[0])};", re.sub(r"[\n\t]+", " ", text))

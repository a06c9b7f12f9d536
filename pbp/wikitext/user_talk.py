"""Good manners on somebody's own talk page."""

import re
from itertools import islice

from pbp.wikitext.masking import Kind, cover

_BOTS = re.compile(r"\{\{[^{}|]{0,30}bots\s*+(?:\|[^{}<\[]{0,2000}+)?\}\}", re.IGNORECASE)
_MOST_READ = 20
_HEADING = re.compile(r"^==[^=\n].*==[ \t]*$", re.MULTILINE)


def excludes_bot(text: str, bot: str) -> bool:
    """Whether {{nobots}} or {{bots}} on the page keeps this bot away."""
    if "bots" not in text.lower():
        return False
    import mwparserfromhell

    us = {"all", bot.casefold()}
    # The parser is given only these templates: on a whole page its time is not linear.
    shown = cover(text, lambda source, kind: source if kind is Kind.TEMPLATE else "")
    found = "".join(islice((one[0] for one in _BOTS.finditer(shown)), _MOST_READ))
    for template in mwparserfromhell.parse(found, skip_style_tags=True).ifilter_templates():
        name = str(template.name).strip().casefold().rpartition(":")[2]
        lists = {
            str(part.name).strip(): {
                one.strip().replace("_", " ").casefold() for one in str(part.value).split(",")
            }
            for part in template.params
        }
        if name == "nobots" or (
            name == "bots"
            and (
                us & lists.get("deny", set())
                or "all" in lists.get("optout", set())
                or not us & lists.get("allow", us)
            )
        ):
            return True
    return False


def add_to_section(text: str, mark: str, paragraph: str) -> str:
    """Adds a paragraph at the end of the section that holds the mark."""
    following = _HEADING.search(text, text.index(mark))
    end = following.start() if following else len(text)
    return f"{text[:end].rstrip()}\n\n{paragraph}\n\n{text[end:]}"

"""Publishes the players' and hosts' guides as help pages, and leaves what people wrote there."""

import re
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from typing import Literal, NamedTuple
from urllib.parse import unquote

from pbp.core.message import Message, Words
from pbp.core.sheet import Picture
from pbp.core.shipped import TEMPLATES
from pbp.referee.installation import Installation
from pbp.referee.loop.pictures import upload_missing
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.records import digest
from pbp.referee.model.shared import GUIDES
from pbp.wiki.errors import Conflict, Denied, PageExists
from pbp.wiki.protocol import Page, Revision, Wiki
from pbp.wikitext.escape import as_saved
from pbp.wikitext.markdown import Document
from pbp.wikitext.regions import find_regions, region, set_region

DOCS = TEMPLATES.parent / "docs"
_PAGE_IDS = "guide pages"  # the name of a note, by which a page is found after a move
_INDEX = "index"
_REGION = "guide"
_NOT_IN_TITLES = re.compile(r"[#<>\[\]|{}/]")
# The hash shows whether anyone has changed the text since pbp wrote it.
_STAMP = re.compile(r"<!-- ([0-9a-f]{12}) [^\n]*-->\n(.*)", re.DOTALL)

Result = Literal["created", "updated", "same", "edited", "taken", "refused"]


class Published(NamedTuple):
    title: str
    result: Result
    reason: Message | None = None


def shipped_guides(language: str) -> dict[str, Document]:
    """By name, such as "players-mafia". One that is not translated is in English."""
    names = sorted(
        {
            file.name.partition(".")[0]
            for kind in ("players", "hosts")
            for file in DOCS.glob(f"{kind}*.md")
        },
        key=lambda name: (name.startswith("hosts"), name),
    )
    guides = {}
    for name in names:
        own = DOCS / f"{name}.{language}.md"
        guides[name] = Document((own if own.is_file() else DOCS / f"{name}.md").read_text("utf-8"))
    return guides


def publish_guides(installation: Installation, under: str = "") -> Iterator[Published]:
    """A list of them goes on the page `under`, and they on its subpages. Call it under the lock."""
    installation.facts(fresh=True)
    journal, words = installation.journal, words_in(installation.language(), installation.templates)
    guides = shipped_guides(words.language)
    pages = _find_pages(installation, guides, under)
    newest = {name: installation.wiki.newest(page.id) for name, page in pages.items() if page.id}
    # Somebody else's page is neither written to nor linked to.
    titles = {
        name: page.title
        for name, page in pages.items()
        if not page.id or _REGION in find_regions(newest[name].text or "")
    }
    bodies = _bodies(installation, words, guides, titles)
    linked, ids = {}, {}
    for name, page in pages.items():
        try:
            result, page_id = _publish(
                installation.wiki, words, page, newest.get(name), bodies[name]
            )
            yield Published(page.title, result)
        except (Conflict, Denied, PageExists) as error:
            page_id = page.id
            yield Published(page.title, "refused", error.message)
        if page_id and name in titles:
            linked[name], ids[name] = page.title, page_id
    journal.set_note(GUIDES, linked)
    journal.set_note(_PAGE_IDS, ids)


def _find_pages(
    installation: Installation, guides: dict[str, Document], under: str
) -> dict[str, Page]:
    """Each stays where it was put or has been moved to, unless a new place is named."""
    wiki = installation.wiki
    known = {} if under else installation.journal.note(_PAGE_IDS, dict[str, int]) or {}
    found = {name: wiki.locate(page_id) for name, page_id in known.items()}
    index = found.get(_INDEX) or wiki.page(under or "Help:Pbp")
    return {_INDEX: index} | {
        name: found.get(name) or wiki.page(f"{index.title}/{_NOT_IN_TITLES.sub('', guide.title)}")
        for name, guide in guides.items()
    }


def _bodies(
    installation: Installation, words: Words, guides: dict[str, Document], titles: dict[str, str]
) -> dict[str, str]:
    pictures = {source: _picture(source) for guide in guides.values() for source in guide.images}
    present = upload_missing(installation, list(pictures.values()), words)

    def file(source: str) -> str:
        return pictures[source].name if pictures[source].name in present else ""

    def page(here: str, link: str) -> str:
        path, _, anchor = unquote(link).partition("#")
        name = path.partition(".")[0] or here
        section = guides[name].heading(anchor) if name in guides else ""
        if name == here:
            return section and f"#{section}"
        return f":{titles[name]}#{section}".rstrip("#") if name in titles and name in guides else ""

    listed = [(titles[name], guide.title) for name, guide in guides.items() if name in titles]
    index = words.say(Message("guides.index", guides=listed, lobby=installation.config.lobby.page))
    return {_INDEX: index} | {
        name: guide.wikitext(partial(page, name), file) for name, guide in guides.items()
    }


def _picture(source: str) -> Picture:
    path = DOCS / unquote(source)
    name = f"Pbp-{path.stem}-{sha256(path.read_bytes()).hexdigest()[:12]}{path.suffix}"
    return Picture(name, path.read_bytes, Message("guides.picture"))


def _publish(
    wiki: Wiki, words: Words, page: Page, newest: Revision | None, body: str
) -> tuple[Result, int]:
    body = as_saved(body)
    contents = f"<!-- {digest(body)} {words.say(Message('guides.comment'), 'text')} -->\n{body}"
    summary = words.say(Message("guides.summary"), "summary")
    if not newest:
        return "created", wiki.create(page.title, region(_REGION, contents), summary).page_id
    text = newest.text or ""
    if not (span := find_regions(text).get(_REGION)):
        return "taken", page.id
    stamp = _STAMP.fullmatch(old := text[slice(*span)])
    if old.strip() and not (stamp and stamp[1] == digest(stamp[2])):
        return "edited", page.id
    if old == contents:
        return "same", page.id
    wiki.save(page.id, set_region(text, _REGION, contents), summary, newest)
    return "updated", page.id

"""A wiki that is read for real and never written to, for dry runs."""

from dataclasses import dataclass
from typing import Any

from pbp.wiki.protocol import Revision, Saved, Wiki


@dataclass(frozen=True)
class Draft:
    title: str
    before: str
    after: str
    summary: str


class Rehearsal:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self.drafts: list[Draft] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._wiki, name)

    def save(self, page_id: int, text: str, summary: str, base: Revision) -> Saved:
        page = self._wiki.locate(page_id)
        self.drafts.append(Draft(page.title if page else "", base.text or "", text, summary))
        return Saved(page_id, base.id, base.id, base.time)

    def append(self, title: str, text: str, summary: str, base: int | None = None) -> Saved:
        self.drafts.append(Draft(title, "", text, summary))
        return Saved(0, 0, -1, self._wiki.now())

    create = append

    def upload(self, name: str, data: bytes, description: str, *, look: bool = True) -> None:
        pass

    def mail(self, user: str, subject: str, text: str) -> None:
        pass

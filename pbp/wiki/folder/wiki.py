"""What players and admins do on a folder wiki."""

from typing import NamedTuple

from pbp.core.message import Message
from pbp.wiki.errors import Denied, PageExists, PageMissing
from pbp.wiki.folder.base import FolderBase
from pbp.wiki.folder.pages import LOGGED_OUT, Entry
from pbp.wiki.folder.saving import is_redirect
from pbp.wiki.folder.titles import Title
from pbp.wiki.protocol import Saved, User

ADMIN = "Admin"


class Mail(NamedTuple):
    to: str
    subject: str
    text: str


class FolderWiki(FolderBase):
    """Each page is a .wiki file. A file changed or added by hand is an edit made logged out."""

    def register(self, name: str) -> User:
        user = self._user(name)
        if user is None:
            raise Denied(Message("wiki.bad_name", user=name), "invaliduser")
        return user

    def edit(
        self, title: str, text: str, user: str | None, summary: str = "", base: int | None = None
    ) -> Saved | None:
        """`base` is the revision that the editor began from. None if nothing changed."""
        with self._pages.changing():
            editor = LOGGED_OUT if user is None else self.register(user)
            return self._save(self._entry_to_edit(title), text, editor, summary, base)

    def move(self, title: str, new_title: str, *, talk: bool = True, redirect: bool = True) -> None:
        old, new = self._title(title), self._title(new_title)
        with self._pages.changing():
            if not self._is_free(new):
                raise PageExists(Message("wiki.page_exists", title=new_title))
            self._move(self._named(title), new, redirect)
            old_talk, new_talk = self._pages.titles.talk(old), self._pages.titles.talk(new)
            entry = self._pages.by_title(old_talk) if talk and old_talk != old else None
            if entry and self._is_free(new_talk):
                self._move(entry, new_talk, redirect)

    def delete(self, title: str) -> None:
        with self._pages.changing():
            self._pages.remove(self._named(title))

    def undelete(self, title: str) -> None:
        """Brings back the page that last had this title, with its id and its history."""
        with self._pages.changing():
            page = self.page(title)
            if page.id:
                raise PageExists(Message("wiki.page_exists", title=title))
            query = "SELECT id FROM page WHERE title = ? ORDER BY revision DESC"
            found = self._database.row(query, page.title)
            if found is None:
                raise PageMissing(Message("wiki.page_missing", title=title))
            self._pages.place(found[0], self._title(title))

    def protect(self, title: str, on: bool = True) -> None:
        with self._pages.changing():
            entry = self._named(title)
            self._database.rows("UPDATE page SET protected = ? WHERE id = ?", on, entry.id)
            self._note(entry, "")

    def block(self, name: str, on: bool = True) -> None:
        account = self.register(name).id
        self._database.rows("UPDATE account SET blocked = ? WHERE id = ?", on, account)

    def hide(self, revision: int, *, user: bool = False, text: bool = False) -> None:
        with self._pages.changing():
            if text and self._database.row("SELECT 1 FROM page WHERE revision = ?", revision):
                raise Denied(Message("wiki.cannot_hide_newest"), "revdelete-hide-current")
            self._database.rows(
                "UPDATE revision SET user_hidden = user_hidden | ?, text_hidden = text_hidden | ?"
                " WHERE id = ?",
                *(user, text, revision),
            )

    def rename(self, name: str, new_name: str) -> None:
        """Renames an account, throughout history."""
        spelled = self._pages.titles.account(new_name)
        with self._pages.changing():
            if not spelled or self._database.row("SELECT 1 FROM account WHERE name = ?", spelled):
                raise Denied(Message("wiki.bad_name", user=new_name), "invaliduser")
            account = self.register(name).id
            self._database.rows("UPDATE account SET name = ? WHERE id = ?", spelled, account)

    def mailbox(self, name: str) -> list[Mail]:
        reader = self.register(name)
        query = "SELECT subject, text FROM mail WHERE account = ? ORDER BY rowid"
        return [Mail(reader.name, *row) for row in self._database.rows(query, reader.id)]

    def _named(self, title: str) -> Entry:
        entry = self._pages.by_title(self._title(title))
        if entry is None:
            raise PageMissing(Message("wiki.page_missing", title=title))
        return entry

    def _is_free(self, title: Title) -> bool:
        entry = self._pages.by_title(title)
        return entry is None or is_redirect(self._pages.text(entry.revision))

    def _move(self, entry: Entry, new: Title, redirect: bool) -> None:
        if in_the_way := self._pages.by_title(new):
            self._pages.remove(in_the_way)
        self._pages.remove(entry)
        self._pages.place(entry.id, new)
        target = self._pages.titles.spell(new)
        summary = f"[[{entry.title}]] → [[{target}]]"
        self._note(entry, summary)
        if redirect:
            word = "#перенаправление" if self._pages.titles.russian else "#REDIRECT"
            self.edit(entry.title, f"{word} [[{target}]]", ADMIN, summary)

    def _note(self, entry: Entry, summary: str) -> None:
        """As on MediaWiki, an admin's act leaves a revision with the same text."""
        self._pages.revise(entry, self._pages.text(entry.revision), self.register(ADMIN), summary)

"""The stage on a folder wiki. It has no admins, so their acts are written into its database."""

import time
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

from msgspec.structs import replace

from pbp.wiki.errors import Conflict
from pbp.wiki.folder import FolderWiki
from pbp.wiki.folder.saving import is_redirect
from tests.support.stage import EditConflict, Mail, Stage

ADMIN = "Admin"
_RANKS = {"newcomer": 0, "autoconfirmed": 1, "sysop": 2}


class Clock:
    """A clock that moves only when told to."""

    def __init__(self, now=1_800_000_000):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, seconds=0, *, minutes=0, hours=0, days=0):
        self.now += seconds + 60 * (minutes + 60 * (hours + 24 * days))


class FolderStage(Stage):
    """Call `close` before replacing the folder with a copy; the next act opens it again."""

    uploads = True
    password = ""

    def __init__(self, path, language="ru", clock=time.time):
        self.path = path
        self.language = language
        self.clock = clock
        self.table = {"folder": str(path), "user": self.referee}
        self.wiki = self.open()
        self.wiki.account()

    def open(self, state=None):
        return FolderWiki(self.path, self.referee, language=self.language, clock=self.clock)

    def close(self):
        self.wiki.close()

    def account(self, name):
        return self.wiki.register(name)

    def edit(self, title, text, user, summary="", base=None):
        try:
            saved = self.wiki.edit(title, text, user, summary, base)
        except Conflict:
            raise EditConflict(title) from None
        return saved and saved.revision

    def text(self, title):
        page = self.wiki.page(title)
        return self.wiki.newest(page.id).text if page.id else None

    def history(self, title):
        page = self.wiki.page(title)
        return list(self.wiki.history(page.id)) if page.id else []

    def talk(self, title):
        return self.wiki.page(title).talk_title

    def move(self, title, new_title, *, talk=True, redirect=True):
        titles = self._pages.titles
        old, new = titles.read(title), titles.read(new_title)
        with self._pages.changing():
            assert self._is_free(new), f"{new_title} exists"
            self._move(self._entry(title), new, redirect)
            old_talk, new_talk = titles.talk(old), titles.talk(new)
            entry = self._pages.by_title(old_talk) if talk and old_talk != old else None
            if entry and self._is_free(new_talk):
                self._move(entry, new_talk, redirect)

    def delete(self, title):
        with self._pages.changing():
            self._remove(self._entry(title))

    def undelete(self, title):
        with self._pages.changing():
            page = self.wiki.page(title)
            query = "SELECT id FROM page WHERE title = ? AND deleted ORDER BY revision DESC"
            deleted = [row[0] for row in self._sql(query, page.title)]
            assert deleted, f"nothing was deleted under {title}"
            heir = page.id or deleted.pop(0)
            if not page.id:
                self._place(heir, self._pages.titles.read(title))
                self._pages.update(heir, protected=0)
            for old in deleted:
                self._sql("UPDATE revision SET page = ? WHERE page = ?", heir, old)
                self._sql("UPDATE page SET title = '' WHERE id = ?", old)  # its id stays used
            ((newest,),) = self._sql("SELECT max(id) FROM revision WHERE page = ?", heir)
            self._pages.update(heir, revision=newest)

    def protect(self, title, on=True, *, level="sysop"):
        self._appoint_admin()
        with self._pages.changing():
            entry = self._entry(title)
            self._pages.update(entry.id, protected=_RANKS[level] if on else 0)
            self._note(entry, "")

    def cascade(self, *titles):
        return self._protecting(*map(self._pages.titles.read, titles))

    def protect_namespace(self, number):
        return self._protecting((number, ""))

    @contextmanager
    def standing(self, name, group):
        statement, account = "UPDATE account SET rank = ? WHERE id = ?", self.account(name).id
        self._sql(statement, _RANKS[group], account)
        try:
            yield
        finally:
            self._sql(statement, _RANKS["autoconfirmed"], account)

    @contextmanager
    def limit_pages(self, kibibytes):
        before = self._pages.max_page
        self._sql("UPDATE site SET max_page = ?", kibibytes * 1024)
        try:
            yield
        finally:
            self._sql("UPDATE site SET max_page = ?", before)

    def block(self, name, on=True):
        self._sql("UPDATE account SET blocked = ? WHERE id = ?", on, self.account(name).id)

    def hide(self, revision, *, user=False, text=False):
        assert not (text and self._sql("SELECT 1 FROM page WHERE revision = ?", revision))
        self._sql(
            "UPDATE revision SET user_hidden = user_hidden | ?, text_hidden = text_hidden | ?"
            " WHERE id = ?",
            *(user, text, revision),
        )

    def rename(self, name, new_name):
        spelled = self._pages.titles.account(new_name)
        self._sql("UPDATE account SET name = ? WHERE id = ?", spelled, self.account(name).id)

    def without_mail(self):
        site = FolderWiki.site
        return patch.object(FolderWiki, "site", lambda wiki: replace(site(wiki), mail=False))

    def without_echo(self):
        return nullcontext()

    def mail(self, name):
        return [Mail(*mail) for mail in self.wiki.mailbox(name)]

    @property
    def _pages(self):
        return self.wiki._pages

    def _sql(self, statement, *values):
        return self.wiki._database.rows(statement, *values)

    def _appoint_admin(self):
        admin = self.account(ADMIN).id
        self._sql("UPDATE account SET rank = ? WHERE id = ?", _RANKS["sysop"], admin)

    @contextmanager
    def _protecting(self, *scopes):
        self._appoint_admin()
        for scope in scopes:
            self._sql("INSERT INTO protection VALUES (?, ?, ?)", *scope, _RANKS["sysop"])
        try:
            yield
        finally:
            for scope in scopes:
                self._sql("DELETE FROM protection WHERE namespace = ? AND name = ?", *scope)

    def _entry(self, title):
        entry = self._pages.by_title(self._pages.titles.read(title))
        assert entry, f"there is no page {title}"
        return entry

    def _is_free(self, title):
        entry = self._pages.by_title(title)
        return entry is None or is_redirect(self._pages.text(entry.revision))

    def _remove(self, entry):
        (self.path / entry.file).unlink(missing_ok=True)
        self._pages.update(entry.id, deleted=1)

    def _place(self, page_id, title):
        file, spelled = self._pages.free_file(title), self._pages.titles.spell(title)
        self._pages.update(
            page_id, title=spelled, file=file, folded=file.lower(), deleted=0, shown=0
        )

    def _move(self, entry, new, redirect):
        if in_the_way := self._pages.by_title(new):
            self._remove(in_the_way)
        self._remove(entry)
        self._place(entry.id, new)
        target = self._pages.titles.spell(new)
        summary = f"[[{entry.title}]] → [[{target}]]"
        self._note(entry, summary)
        if redirect:
            word = "#перенаправление" if self._pages.titles.russian else "#REDIRECT"
            self.edit(entry.title, f"{word} [[{target}]]", ADMIN, summary)

    def _note(self, entry, summary):
        """As on MediaWiki, an admin's act leaves a revision with the same text."""
        self._pages.revise(entry, self._pages.text(entry.revision), self.account(ADMIN), summary)

"""The stage on a folder wiki."""

import time

from pbp.wiki.errors import Conflict
from pbp.wiki.folder import FolderWiki
from tests.support.stage import EditConflict, Mail, Stage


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
        self.wiki.move(title, new_title, talk=talk, redirect=redirect)

    def delete(self, title):
        self.wiki.delete(title)

    def undelete(self, title):
        self.wiki.undelete(title)

    def protect(self, title, on=True):
        self.wiki.protect(title, on)

    def block(self, name, on=True):
        self.wiki.block(name, on)

    def hide(self, revision, *, user=False, text=False):
        self.wiki.hide(revision, user=user, text=text)

    def rename(self, name, new_name):
        self.wiki.rename(name, new_name)

    def mail(self, name):
        return [Mail(*mail) for mail in self.wiki.mailbox(name)]

"""The stage on a throwaway MediaWiki."""

import time
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from pbp.wiki.protocol import Revision, User
from scripts.localwiki import ApiError
from scripts.localwiki.server import ADMIN, BOT_PASSWORD, PASSWORD
from tests.support.stage import EditConflict, Mail, Stage

_UNLOAD_ECHO = """
$registry = ExtensionRegistry::getInstance();
$others = preg_grep( '~/Echo/~', array_keys( $registry->getQueue() ), PREG_GREP_INVERT );
$registry->clearQueue();
array_map( [ $registry, 'queue' ], $others );
"""


class Notification(NamedTuple):
    kind: str  # "mention", "edit-user-talk" and so on
    sender: str
    page: str
    revision: int | None


class WikiClock:
    """Sets a real wiki's clock ahead. It goes on running."""

    def __init__(self, server):
        self._server, self._ahead, self._line = server, 0, None

    @property
    def now(self):
        return int(time.time()) + self._ahead

    def advance(self, seconds=0, *, minutes=0, hours=0, days=0):
        self._ahead += seconds + 60 * (minutes + 60 * (hours + 24 * days))
        if self._line:
            self._server.unset(self._line)
        self._line = f"MWTimestamp::setFakeTime( static fn () => time() + {self._ahead} );"
        self._server.set(self._line)


class RealStage(Stage):
    def __init__(self, server, *, bot):
        self.server = server
        self.api = server.api
        self.url = server.url
        self.settings = server.settings
        self.language = server.language
        self.uploads = server.uploads
        self._people = {None: server.visitor(), ADMIN: server.admin}
        server.add_account(self.referee, groups="bot" if bot else "")
        user = server.add_bot_password(self.referee) if bot else self.referee
        self.password = BOT_PASSWORD if bot else PASSWORD
        self.table = {"api": self.api, "user": user}

    def open(self, state=None, *, api=None):
        from pbp.wiki.login import Login
        from pbp.wiki.mediawiki import MediaWiki

        login = Login(self.table["user"], lambda: self.password)
        return MediaWiki(api or self.api, login, state=state)

    def account(self, name):
        (found,) = self._query(list="users", ususers=name)["users"]
        if "userid" not in found:
            self.server.add_account(name)
            (found,) = self._query(list="users", ususers=name)["users"]
        return User(found["userid"], found["name"])

    def person(self, name):
        """A Visitor, for whatever else the API can do."""
        if name not in self._people:
            self._people[name] = self.server.visitor(self.account(name).name)
        return self._people[name]

    def edit(self, title, text, user, summary="", base=None):
        try:
            reply = self.person(user).write(
                "edit", title=title, text=text, summary=summary, baserevid=base
            )["edit"]
        except ApiError as error:
            if error.code == "editconflict":
                raise EditConflict(title) from None
            raise
        assert reply["result"] == "Success", reply
        return reply.get("newrevid")

    def text(self, title):
        (page,) = self._query(titles=title, prop="revisions", rvprop="content", rvslots="main")[
            "pages"
        ]
        return page["revisions"][0]["slots"]["main"]["content"] if "revisions" in page else None

    def history(self, title):
        asked = {"titles": title, "prop": "revisions", "rvslots": "main", "rvdir": "newer"}
        asked |= {"rvlimit": "max", "rvprop": "ids|timestamp|user|userid|comment|content"}
        revisions = []
        while True:
            reply = self.server.admin.call("query", **asked)
            revisions += map(_revision, reply["query"]["pages"][0].get("revisions", ()))
            if "continue" not in reply:
                return revisions
            asked |= reply["continue"]

    def talk(self, title):
        (page,) = self._query(titles=title, prop="info", inprop="associatedpage")["pages"]
        return page["associatedpage"]

    def move(self, title, new_title, *, talk=True, redirect=True):
        flags = {"from": title, "movetalk": talk or None, "noredirect": not redirect or None}
        self.server.admin.write("move", to=new_title, **flags)

    def delete(self, title):
        self.server.admin.write("delete", title=title)

    def undelete(self, title):
        self.server.admin.write("undelete", title=title)

    def protect(self, title, on=True, *, level="sysop"):
        self.server.admin.write(
            "protect", title=title, protections=f"edit={level if on else 'all'}"
        )

    @contextmanager
    def cascade(self, *titles):
        source = self.title("Cascade")
        self.edit(source, "".join("{{:" + title + "}}" for title in titles), ADMIN)
        self.server.admin.write("protect", title=source, protections="edit=sysop", cascade=1)
        try:
            yield
        finally:
            self.protect(source, on=False)

    def protect_namespace(self, number):
        return self.settings(f"$wgNamespaceProtection[{number}] = [ 'editprotected' ];")

    @contextmanager
    def standing(self, name, group):
        self.server.admin.set_groups(self.account(name).name, add=group)
        try:
            yield
        finally:
            self.server.admin.set_groups(name, remove=group)

    def limit_pages(self, kibibytes):
        return self.settings(f"$wgMaxArticleSize = {kibibytes};")

    def change_model(self, title, user, text="{}", model="json"):
        """Saves the page with another content model. A folder wiki has none."""
        done = self.person(user).write("edit", title=title, text=text, contentmodel=model)
        return done["edit"]["newrevid"]

    def block(self, name, on=True):
        self.server.admin.write("block" if on else "unblock", user=name)

    def hide(self, revision, *, user=False, text=False):
        parts = "|".join(["user"] * user + ["content"] * text)
        reply = self.server.admin.write("revisiondelete", type="revision", ids=revision, hide=parts)
        assert reply["revisiondelete"]["status"] == "Success", reply

    def rename(self, name, new_name):
        self.server.rename_account(name, new_name)
        self._people.pop(name, None)

    def mail(self, name):
        # Echo mails each mention too. Its mail is known by the link to its preferences.
        sent = [mail for mail in self.server.mail() if "mw-prefsection-echo" not in mail["text"]]
        return [Mail(name, mail["subject"], mail["text"]) for mail in sent if mail["to"] == name]

    def closed_user_talk(self):
        """A `with` in which nobody may edit a user's talk page, as where walls replace them."""
        return self.settings("$wgNamespaceProtection[3] = [ 'nobody' ];")

    def without_mail(self):
        """A `with` in which the wiki sends no mail."""
        return self.settings("$wgEnableEmail = false;")

    def without_echo(self):
        """A `with` in which the wiki has no Echo, whether or not it was installed."""
        return self.settings(_UNLOAD_ECHO)

    def _query(self, **values):
        return self.server.admin.call("query", **values)["query"]


class NewStage(RealStage):
    """On MediaWiki 1.43, with what its extensions can do."""

    @contextmanager
    def abuse_filter(self, pattern, action="disallow"):
        """A `with` in which a filter will "disallow" or "warn" of every edit that it matches.

        The pattern is in AbuseFilter's language: `user_name == "Prof" & added_lines contains "x"`.
        """
        # AbuseFilter has no API for writing a filter.
        message = {"disallow": "abusefilter-disallowed", "warn": "abusefilter-warning"}[action]
        with self.server.database() as base:
            number = base.execute(
                "INSERT INTO abuse_filter"
                " (af_pattern, af_actor, af_timestamp, af_public_comments, af_actions)"
                " VALUES (?, 1, '20200101000000', 'Test filter', ?)",
                (pattern, action),
            ).lastrowid
            base.execute(
                "INSERT INTO abuse_filter_action VALUES (?, ?, ?)", (number, action, message)
            )
        try:
            yield
        finally:
            with self.server.database() as base:
                base.execute("UPDATE abuse_filter SET af_enabled = 0 WHERE af_id = ?", (number,))

    def link_captcha(self):
        """A `with` in which a new external link needs a captcha, of all but admins.

        The referee is asked too, as it would be with no bot flag.
        """
        return self.settings(
            "$wgCaptchaTriggers['addurl'] = true;",
            "$wgGroupPermissions['bot']['skipcaptcha'] = false;",
        )

    @contextmanager
    def temporary_accounts(self):
        """A `with` in which a `user` of None gets a new temporary account at the first edit."""
        logged_out, self._people[None] = self._people[None], self.server.visitor()
        # A wiki that has had them must go on knowing their names.
        self.server.set("$wgAutoCreateTempUser['known'] = true;")
        try:
            with self.settings("$wgAutoCreateTempUser['enabled'] = true;"):
                yield
        finally:
            self._people[None] = logged_out

    def notifications(self, name):
        """Echo's for that account, oldest first, without its greetings and thanks."""
        found = self.person(name).call("query", meta="notifications", notlimit="max")
        return [
            Notification(one["type"], one["agent"]["name"], one["title"]["full"], one.get("revid"))
            for one in sorted(found["query"]["notifications"]["list"], key=lambda n: int(n["id"]))
            if "title" in one and not one["category"].startswith(("system", "thank-you"))
        ]


def _revision(found):
    main = found["slots"]["main"]
    return Revision(
        found["revid"],
        int(datetime.fromisoformat(found["timestamp"]).timestamp()),
        None if found.get("userhidden") else User(found["userid"], found["user"]),
        None if main.get("texthidden") else main["content"],
        found.get("comment", ""),
    )

"""Delivers the outbox in order, each notice once. One that is refused holds up no other."""

from collections.abc import Callable
from contextlib import suppress

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.referee.loop.telling import Teller
from pbp.referee.model.records import summary_for
from pbp.referee.model.remarks import Alert, Say
from pbp.referee.model.status import Halt
from pbp.referee.pipeline import Pipeline
from pbp.referee.publication.archive import archived
from pbp.referee.publication.outbox import Notice
from pbp.referee.publication.talk import next_batch, plainer, with_notices
from pbp.wiki.errors import Blocked, Conflict, Denied, Filtered, MailLimited, PageMissing
from pbp.wiki.protocol import Saved
from pbp.wikitext.substitution import disarm

_MOST_TRIES = 3
# When a filter has refused so many in every wording, it is the account that it objects to.
_MOST_FILTERED = 2


class Sender:
    def __init__(
        self,
        pipeline: Pipeline,
        teller: Teller,
        read: Callable[[], object],
        troubles: list[PbpError],
    ) -> None:
        self._pipeline, self._teller, self._read = pipeline, teller, read
        self._troubles = troubles
        self._closed: set[str] = set()  # the ways that have failed in this run
        self._filtered: set[str] = set()  # and the notices

    def deliver(self, *, talk: bool = True) -> None:
        """Sends all that can go. While anything is left, the clocks stand still."""
        pipeline, published, tried = self._pipeline, self._pipeline.published, set(self._filtered)
        while True:
            can_post = talk and Halt.TALK_CLOSED not in pipeline.refused
            closed = self._closed if can_post else self._closed | {"talk"}
            # Delivering one can queue another, or find that another has arrived.
            due = [one for one in published.outbox if not (one.to in closed or one.key in tried)]
            if not due:
                break
            batch = next_batch(due) or due[:1]
            tried.update(one.key for one in batch)
            self._send(batch)
        (pipeline.refused.add if published.outbox else pipeline.refused.discard)(Halt.UNSENT)

    def _send(self, batch: list[Notice]) -> None:
        pipeline, notice = self._pipeline, batch[0]
        try:
            self._try(batch)
        except Denied as error:
            if isinstance(error, Blocked) and self._teller.wiki.account().blocked:
                # Nobody can be told anything, so the game stands still.
                self._closed |= {"talk", "user", "mail"}
                pipeline.refused.add(Halt.PAGE_CLOSED)
            elif notice.to == "talk" and isinstance(error, Filtered):
                for one in batch:
                    self._get_past_filter(one, error, tried=len(batch) == 1)
                return
            elif notice.to == "talk":
                pipeline.refused.add(Halt.TALK_CLOSED)
            elif notice.to == "mail" and isinstance(error, MailLimited):
                self._closed.add("mail")
                held = f"held-{notice.key.rpartition('-')[0]}"
                pipeline.publisher.queue(Say(held, "letters", [Message("referee.letters_held")]))
            else:
                self._teller.find_another_way(notice)
                self._done(batch)
                return
            self._troubles.append(error)

    def _try(self, batch: list[Notice]) -> None:
        """Raises what the wiki denies. What keeps meeting others' edits waits for the next run."""
        for _ in range(_MOST_TRIES):
            with suppress(Conflict, PageMissing):
                self._post(batch) if batch[0].to == "talk" else self._teller.tell(batch[0])
                self._done(batch)
                return

    def _done(self, batch: list[Notice]) -> None:
        for notice in batch:
            self._pipeline.published.arrived(notice.key)
        self._teller.store()

    def _get_past_filter(self, notice: Notice, error: Denied, *, tried: bool) -> None:
        """Tries ever plainer wordings. The moderators hear of one that lost all its words."""
        pipeline, publisher = self._pipeline, self._pipeline.publisher
        if Halt.TALK_CLOSED in pipeline.refused:
            return
        unquoted, bare = plainer(notice, publisher.words.say(Message("referee.filtered")))
        wordings = [] if tried else [notice]
        for wording in *wordings, *([unquoted] if unquoted != notice else []), bare:
            with suppress(Denied):
                self._try([wording])
                if wording is bare:
                    news = Message("referee.filter_alert", talk=pipeline.pages.discussion.title)
                    publisher.queue(Alert("filtered", news))
                return
        if not self._filtered:
            self._troubles.append(error)
        self._filtered.add(notice.key)
        if len(self._filtered) >= _MOST_FILTERED:
            pipeline.refused.add(Halt.TALK_CLOSED)

    def _post(self, batch: list[Notice]) -> None:
        pipeline, wiki = self._pipeline, self._teller.wiki
        pages, subst, keys = pipeline.pages, pipeline.shared.site.subst, {one.key for one in batch}

        def owed() -> list[Notice]:
            return [one for one in pipeline.published.outbox if one.key in keys]

        # Sections can be added without the page's very text, which lacks the referee's own.
        talk, sections = pages.discussion, "\n\n".join(one.text for one in batch if one.heading)
        only_adds = sections and _added(talk.text, batch, subst) == sections
        if any(one.tried for one in owed()) or (talk.newest != talk.revision and not only_adds):
            self._read()
        if pages.deleted:
            raise PageMissing(Message("referee.deleted", page=pages.page.title))
        for notice in owed():
            notice.tried = True
        if not (batch := [one for one in batch if any(one.key == own.key for own in owed())]):
            return
        self._teller.store()
        reply = pipeline.publisher.words.say(Message("referee.summary_reply"), "summary")
        headings = "; ".join(dict.fromkeys(one.heading or reply for one in batch))
        talk, summary = pages.discussion, summary_for(headings, batch[-1].text)
        saved: Saved | None
        if added := _added(talk.text, batch, subst):
            saved = wiki.append(talk.title, added, summary, talk.newest)
        else:
            saved = wiki.save(talk.id, with_notices(talk.text, batch, subst), summary, talk.base)
        if saved and saved.page_id and not talk.id:
            pages.set_talk(saved.page_id, talk.title)
        if saved and saved.parent == pages.discussion.newest:
            pages.discussion.newest = saved.revision

    def tidy(self) -> None:
        """Takes out of the talk page what would spoil the next person's post, and old replies."""
        pipeline, talk = self._pipeline, self._pipeline.pages.discussion
        if "talk" in self._closed or Halt.TALK_CLOSED in pipeline.refused:
            return
        text = whole = disarm(talk.text, pipeline.shared.site.subst)
        if talk is not pipeline.pages.page and not talk.hidden:
            text = archived(whole, talk.revision, pipeline.publisher)
        if talk.newest != talk.revision:
            # The copy lacks the referee's latest notices, and every run may post one.
            if text != whole and self._read() and talk.newest == talk.revision:
                self.tidy()
        elif text != talk.text or not talk.wikitext:
            reason = "referee.summary_tidied" if text == whole else "referee.summary_archived"
            words = pipeline.publisher.words.say(Message(reason), "summary")
            with suppress(Conflict, Denied, PageMissing):
                saved = self._teller.wiki.save(talk.id, text, summary_for(words, ""), talk.base)
                if saved and saved.parent == talk.newest:
                    talk.newest = saved.revision
            if text != whole and talk.newest != talk.revision:
                self._read()  # the page's growth is measured from the copy, which is now too long


def _added(text: str, batch: list[Notice], subst: tuple[str, ...]) -> str:
    """What the notices add at the foot of the page; nothing if they change more than that."""
    new = with_notices(text, batch, subst)
    return new[len(text) :].lstrip("\n") if new.startswith(text) else ""

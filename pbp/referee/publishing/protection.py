"""Nobody can move on a protected page, so no failed save would ever show the protection."""

from pbp.core.message import Message
from pbp.referee.sitting import Sitting
from pbp.wiki.errors import Denied
from pbp.wiki.protocol import Wiki


def find_protection(wiki: Wiki, sitting: Sitting) -> list[Denied]:
    """Asks only after an admin's act. Clocks stop from the moment of that act."""
    memo, match = sitting.memo, sitting.match
    if not memo.protected or memo.deleted or match.paused or match.outcome:
        return []
    titles = memo.page.title, memo.talk.title
    closed = wiki.protected(titles)
    sitting.denied, sitting.talk_denied = (title in closed for title in titles)
    if closed:
        memo.stopped = memo.stopped or max(memo.protected, memo.credited)
    else:
        memo.protected = 0
    named = (title for title in titles if title in closed)
    return [Denied(Message("wiki.protected", title=title), "protectedpage") for title in named]

"""Tells an order from table talk. A wrong "order" cannot be taken back, so doubt means asking."""

import re

from pbp.core.errors import Refusal
from pbp.core.rules import Sighting
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.duties import duty
from pbp.games.smuta.rules.notation.doubts import AboutRival, Doubt, Remark
from pbp.games.smuta.rules.notation.names import Lexicon
from pbp.games.smuta.rules.notation.parse import MAX_LENGTH, Reader
from pbp.games.smuta.rules.notation.vocabulary import SEASON_WORDS, VERBS
from pbp.games.smuta.rules.orders import Step

_MOST_SENTENCES = 12
_SENTENCE = re.compile(r"(?:[^\n.!;?]|(?<=\b\w)\.)+\??")


def sight(lexicon: Lexicon, game: Board, party: str, text: str) -> Sighting:
    """A text with one clear order in it is an order: it is then played whole, or refused whole."""
    whole = _sight(Reader(lexicon, game, party), text[:MAX_LENGTH])
    if whole is Sighting.MENTION and not _is_quoted(text):
        for sentence in _SENTENCE.findall(text[:MAX_LENGTH])[:_MOST_SENTENCES]:
            if _sight(Reader(lexicon, game, party), sentence) is Sighting.ORDER:
                return Sighting.ORDER
    return whole


def _sight(reader: Reader, text: str) -> Sighting:
    try:
        steps = reader.read(text)
    except Refusal:
        return Sighting.MENTION  # it has more steps than an order may
    # Talk of another's army is no order.
    pieces = reader.game.pieces
    own = [step for step in steps if all(pieces[key].party == reader.party for key in step.who)]
    clear = [step for step in own if step in reader.explicit]
    if reader.doubts and not reader.only_misspelt:
        hinted = clear or own[1:] or any(step.verb in ("play", "standing") for step in own)
        hinted = hinted or any(_is_spoilt_step(reader, doubt) for doubt in reader.doubts)
        return Sighting.MENTION if hinted or _means_to_wait(reader) else Sighting.CHAT
    if clear and not _is_quoted(text):
        return Sighting.ORDER
    is_chat = own in ([], [Step("wait")]) and not _means_to_wait(reader)
    return Sighting.CHAT if is_chat else Sighting.MENTION


def _means_to_wait(reader: Reader) -> bool:
    """Only one who owes an order can put it off. «Жду ваших ходов» is no such thing."""
    doubted = any(VERBS.get(word) == "wait" for doubt in reader.doubts for word in doubt.words)
    return Step("wait") in reader.steps and not doubted and bool(duty(reader.game, reader.party))


def _is_spoilt_step(reader: Reader, doubt: Doubt) -> bool:
    """Whether words that gave no step have enough of one's own names to deserve a question."""
    names = reader.lexicon.scan(doubt.words, reader.own)
    own = reader.names_own(doubt.words)
    is_talk = isinstance(doubt.error, Remark | AboutRival)
    is_talk = is_talk or any(word in SEASON_WORDS for word in doubt.words)  # a plan for later
    is_full = names[1:] or any(word in VERBS for word in doubt.words)
    return bool(doubt.shown or (own and is_full and not is_talk))


def _is_quoted(text: str) -> bool:
    return text.lstrip().startswith(("«", '"', "“", ">"))

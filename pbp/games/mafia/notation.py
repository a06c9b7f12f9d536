"""Reads votes and night orders as people write them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from pbp import Ambiguous, Message, Sighting, Unreadable
from pbp.boards import Names, is_hedged

# No player's name has a bracket, a bar or a # in it.
NOBODY, _SELF = "[nobody]", "[self]"
NOTE_SIZE = 160  # bytes of UTF-8


class Order(NamedTuple):
    """A "silence" is what a missed deadline plays, and cannot be typed."""

    kind: Literal["vote", "unvote", "name", "silence"]
    name: str = ""
    note: str = ""  # at night, for the rest of the mafia
    revision: int = 0  # of a vote's post

    def __str__(self) -> str:
        more = f" | {self.note}" if self.note else f" #{self.revision}" if self.revision else ""
        return f"{self.kind} {self.name}".strip() + more


_CANONICAL = re.compile(r"(vote|name) ([^|#]+?)(?: #([0-9]{1,18})| \| (.+))?")
_WORDS_FOR = {
    NOBODY: "nobody, no one, none, no lynch, no elimination, no kill, skip, pass, sleep, никто,"
    " никого, никого не казнить, не казнить, без казни, ни за кого, ни против кого, всех,"
    " пас, сплю",
    _SELF: "myself, себя",
}
_PREPOSITION = r"(?:\s+(?:for|against|on|to(?: lynch)?|за(?: казнь| изгнание)?|против|на))"
_SOMEBODY = r"[^,.;!?]{1,40}?"
_VOTE = (
    r"(?:(?:i|i am|i['’]m|я)\s+(?:(?:also|now|still|тоже|также|пока|снова|вс[её]-таки)\s+)?)?"
    r"(?:(?:change|changing|move|moving|switch|switching)(?: my)? vote|my vote (?:is|goes)"
    r"|(?:my )?(?:re)?vote|voting|lynch(?=\s*:)|(?:пере)?голосую"
    r"|(?:(?:мой|отдаю|меняю|переношу)(?: свой)? )?голос)"
    rf"(?: (?:from|со?) {_SOMEBODY}(?= (?:to|на) ))?"
)
_WITHDRAW = r"(?:снимаю|забираю|отзываю|отменяю|убираю)"
_UNVOTE = (
    r"(?:(?:vote|голос) ?: ?)?(?:(?:i|я)\s+)?(?:un-?vot(?:e|ing)"
    r"|(?:withdraw|retract|remove|take back) my vote|take my vote back"
    rf"|abstain|{_WITHDRAW}(?: свой)? голос|отмена голоса|воздерж(?:иваюсь|усь)"
    rf"|(?:свой )?голос(?::| (?:со?|за|против) {_SOMEBODY})? {_WITHDRAW})"
)
_PHRASE = re.compile(
    rf"(?P<hashes>##\s*|(?<!\S)[#/!])?\b(?:(?P<unvote>{_UNVOTE})\b"
    r"|(?P<bare>no[- ]?lynch|без казни|никого не казнить)(?=[.! ]*$)"
    rf"|(?P<vote>{_VOTE})\b(?P<preposition>{_PREPOSITION}\b)?(?P<colon>\s*(?:[:：=→]|[-–—]\s))?)",
    re.IGNORECASE,
)
_AGAINST = re.compile(rf"{_PREPOSITION}\s", re.IGNORECASE)
_NIGHT_VERB = re.compile(
    r"\b(?:(?:i|we|я|мы)(?: will|['’]ll)?\s+)?(?:kill|shoot|protect|save|heal|investigate|check"
    r"|block|suspect|уби\w+|стреля\w+ в|леч[иу]\w*|спас[ат]\w+|защи[тщ]\w+|провер\w+|блокир\w+"
    r"|подозрева\w+|иду к|(?:move|target|ход|цель)(?=:))[\s:]+",
    re.IGNORECASE,
)
_DAY_VERB = re.compile(r"\w*(?:vot|lynch|banish|голос|казн)\w*[\s:]+", re.IGNORECASE)
_LEAD_IN = r"(?:(?:so|then|ok|okay|well|now|итак|поэтому|так что|тогда|ладно|пока|ну)[\s,]+)"
_NEW_SENTENCE = re.compile(
    rf"(?:^|[.!?;…)]\s)\s*{_LEAD_IN}{{0,2}}$|[,—–]\s+{_LEAD_IN}$", re.IGNORECASE
)
_SET_APART = re.compile(r"[,—–-]\s+$|^(?:@\S+\s+)+$")
# Earlier in a sentence, these make its vote a plan, or somebody else's.
_NOT_YET = re.compile(
    r"\b(?:if|unless|when|otherwise|said|says|wrote|если|когда|иначе|(?:сказал|написал)а?|пишет)\b"
    r"[^.!?;…]*$",
    re.IGNORECASE,
)
_AFTER_UNVOTE = re.compile(r"[\s,;/]*(?:(?:and|и)\s+)?", re.IGNORECASE)
_INTENTION = re.compile(r"\bI(?:['’]\w+| (?:will|shall|should|would|might|may))\s*$", re.IGNORECASE)
_HEDGE = re.compile(
    r"\s*\?|['’]s\b|[\s,(—–-]*(?:(?:but|но) )?(?:(?:only|только) )?"
    r"(?:or|if|unless|maybe|(?:just )?kidding|или|либо|если|наверное|шучу|шутка)\b"
    r"| (?:tomorrow|завтра)\b|, кто\b",
    re.IGNORECASE,
)
_TALLY = r"(?:[ :(—–-]+\d\d?\)?)?"
# What stands between a name and a second one that joins or corrects it.
_ANOTHER = re.compile(
    rf"{_TALLY}(?:\s*(?P<joined>[/&+]|and\b|и\b)|(?: of them)?(?:\W+(?:no|wait|actually|rather"
    r"|i mean|oops|but|except|нет|ой|стоп|то есть|точнее|вернее|лучше|кроме)\b){1,3}\W*|\s*,)\s*",
    re.IGNORECASE,
)
_CLAUSE_ENDS = re.compile(rf"{_TALLY}\s*(?:$|[^\w\s'’:—–-])")
# "Voting Bob" and «голос против Веры» may be what a sentence is about, unless a reason follows.
_NOUNS = ("voting", "голос")
_AFTER_A_NOUN = re.compile(
    r"\s*(?:$|[.!;()])|\W+(?:he|she|they|because|since|она?|потому|так как|за)\b", re.IGNORECASE
)
_WHOSE = re.compile(r"голос (?:\w+[ыи]|за \w+[ое][йм])\b", re.IGNORECASE)
_REASON = re.compile(
    r"\s*(?:$|[^\w\s])|\s+(?:because|since|for|as|now|today|again|потому|так как|ибо|за)\b",
    re.IGNORECASE,
)
_MARKS = " :@\"“«'"
_MOST_PHRASES = 20


class _Phrase(NamedTuple):
    """Words about a vote. With no `typed`, they take one back."""

    sighting: Sighting
    typed: str | None = None
    names: tuple[str, ...] = ()
    rest: str = ""  # of the line, after the name


class Notation:
    def __init__(
        self, seats: Sequence[str], nicknames: Mapping[str, str], alive: Collection[str]
    ) -> None:
        words = {word: name for name, all_ in _WORDS_FOR.items() for word in all_.split(", ")}
        self._names = Names(seats, {NOBODY: NOBODY, **nicknames, **words})
        self._alive = alive

    def sight(self, text: str) -> Sighting:
        found = {phrase.sighting for phrase in self._phrases(text)}
        return next(
            (one for one in (Sighting.ORDER, Sighting.MENTION) if one in found), Sighting.CHAT
        )

    def only_names(self, seat: str, text: str) -> bool:
        """Whether it is just a name, as in "Kill Bob" or «За Веру», and not a signature."""
        verb = _NIGHT_VERB.match(text) or _DAY_VERB.match(text)
        names, rest = self._split(text[verb.end() :] if verb else text, declined=True)
        return len(text) > 2 and bool(set(names) - {seat}) and not rest.strip(" .!")

    def parse(self, seat: str, text: str, *, night: bool, voted: str | None = None) -> Order:
        text = text.strip()
        if (found := _CANONICAL.fullmatch(text)) and found[2] in (*self._names.names, NOBODY):
            note = _as_note(found[4] or "")
            if found[1] == "vote":
                return Order("vote", found[2], note if night else "", int(found[3] or 0))
            return Order("name", found[2], note)
        # At night what follows the name is a note, which may well speak of tomorrow's vote.
        verb = _NIGHT_VERB.match(text)
        typed = text[verb.end() :] if verb and not self._names.matches(text) else text
        names, rest = self._split(typed, declined=bool(verb))
        phrases = [one for one in self._phrases(text) if one.sighting is Sighting.ORDER]
        if phrases and not (night and names):
            order, last = self._vote(seat, phrases), phrases[-1]
            # "Unvote Bob" is said to the others by one whose own vote is on Vera.
            if voted and not order.name and last.names and voted not in last.names:
                raise Ambiguous(Message("mafia.other_vote"))
            return order._replace(note=_as_note(last.rest)) if night and order.name else order
        if night or typed != text:
            name = self._only(seat, typed, names)
            if self._has_second_target(rest, names):
                raise Ambiguous(Message("mafia.one_name"))
            return Order("name", name, _as_note(rest))
        return self._vote(seat, [_Phrase(Sighting.ORDER, text, names, rest)])

    def _vote(self, seat: str, phrases: Sequence[_Phrase]) -> Order:
        """A post may take a vote back and cast another, but not cast two."""
        order = Order("unvote")
        for phrase in [one for one in phrases if one.typed != "" or one.names] or phrases:
            if phrase.typed is None:
                order = Order("unvote")
                continue
            name = self._only(seat, phrase.typed, phrase.names)
            unsure = is_hedged(phrase.rest) or self._runs_on(phrase.rest, [name])
            if unsure or self._is_hedged(phrase.rest) or order.name not in ("", name):
                raise Ambiguous(Message("mafia.one_name"))
            order = Order("vote", name)
        return order

    def _only(self, seat: str, typed: str, names: Sequence[str]) -> str:
        if not names:
            raise Unreadable(Message("mafia.no_name", names=list(self._alive)))
        meant = dict.fromkeys(seat if name == _SELF else name for name in names)
        return self._names.only(re.split(r"[,.;!\n]", typed.strip(_MARKS))[0], meant)

    def _phrases(self, text: str) -> Iterator[_Phrase]:
        left = _MOST_PHRASES
        for line in text.splitlines():
            at, after_unvote = 0, False
            while left and (found := _PHRASE.search(line, at)):
                left -= 1
                before, rest = line[: found.start()], line[found.end() :]
                follows = after_unvote and _AFTER_UNVOTE.fullmatch(line, at, found.start())
                marked = found["colon"] and _SET_APART.search(before[-300:])
                begins = marked or _NEW_SENTENCE.search(before[-30:])
                stands = (
                    follows or found["hashes"] or (begins and not _NOT_YET.search(before[-200:]))
                )
                phrase, rest = self._phrase(
                    found, before, rest, bool(stands) and not _in_quotes(before)
                )
                yield phrase
                at = len(line) - len(rest)
                after_unvote = phrase.sighting is Sighting.ORDER and phrase.typed is None

    def _phrase(
        self, found: re.Match[str], before: str, after: str, stands: bool
    ) -> tuple[_Phrase, str]:
        """With what is left of the line. `stands`: it begins a sentence of the writer's own."""
        if found["bare"]:
            return _Phrase(Sighting.ORDER if stands else Sighting.CHAT, "", (NOBODY,)), after
        if found["unvote"]:
            names, rest = self._split(re.sub(r"^\s+(?:с|from)\b", "", after), declined=True)
            # "Unvote, Bob!" is said to Bob.
            told = names and after.startswith(",") and _CLAUSE_ENDS.match(rest)
            names, rest = (names, rest) if names and not after.startswith(",") else ((), after)
            clear = _REASON.match(rest) or _PHRASE.match(re.sub(r"^\s*(?:(?:and|и)\s+)?", "", rest))
            sure = (
                Sighting.ORDER if clear and not (told or _HEDGE.match(rest)) else Sighting.MENTION
            )
            return _Phrase(sure if stands else Sighting.CHAT, names=names), rest
        labelled, words = bool(found["colon"] or found["hashes"]), found["vote"].casefold()
        names, rest = self._split(after, declined=bool(found["preposition"] and not labelled))
        own = re.match(r"i\b|.*голосую|меняю|переношу", words)
        if stands and labelled and (names or ":" in found[0] or found["hashes"]):
            sighting = Sighting.ORDER  # even with no name, which may have been in a template
        elif rest.rstrip().endswith("?") if not names else rest.lstrip().startswith("?"):
            sighting = Sighting.CHAT
        elif not names or after.startswith(","):
            # Whoever votes against "her", or a name that is not known, must not think it counted.
            sighting = (
                Sighting.MENTION if own and (stands or found["preposition"]) else Sighting.CHAT
            )
        elif words == "голос" and not (labelled or found["preposition"]) and rest.strip(" .!"):
            sighting = Sighting.CHAT  # «голос Веры решает» is about her vote
        elif stands:
            ends = (_AFTER_A_NOUN if words in _NOUNS else _REASON).match(rest)
            doubt = self._is_hedged(rest) or _WHOSE.match(found.string, found.start())
            sighting = Sighting.ORDER if ends and not doubt else Sighting.MENTION
        else:
            # "Why did you vote Bob" is the game's daily talk, and needs no question.
            meant = own or labelled or _INTENTION.search(before[-30:])
            sighting = Sighting.MENTION if meant else Sighting.CHAT
        return _Phrase(sighting, after, names, rest), rest

    def _split(self, text: str, *, declined: bool) -> tuple[tuple[str, ...], str]:
        """The names that the text may begin with, and the rest of it."""
        against = _AGAINST.match(f" {text.strip()}")
        attempts = [(text.lstrip(), declined), (text.lstrip(_MARKS), declined)]
        attempts += [(text.strip()[against.end() - 1 :], True)] if against else []
        for typed, inflected in attempts:
            names, rest = self._names.split(typed, self._alive, declined=inflected)
            if names:
                return names, rest.lstrip('"”»') + text[len(text.rstrip()) :]
        return (), text

    def _is_hedged(self, rest: str) -> bool:
        return bool(_HEDGE.match(rest)) or self._has_second_name(rest)

    def _has_second_name(self, rest: str) -> bool:
        if not (link := _ANOTHER.match(rest)):
            return False
        second = rest[link.end() :]
        names, after = self._split(second, declined=True)
        if set(names) <= {NOBODY} or len(second) - len(after) < 3:
            return False
        return bool(link["joined"] or _CLAUSE_ENDS.match(after))

    def _has_second_target(self, rest: str, names: Sequence[str]) -> bool:
        """In "Bob is the doctor, kill Vera" the first name only begins a sentence."""
        if re.match(r"\s+(?:or|and|или|и)\b", rest, re.IGNORECASE) or self._has_second_name(rest):
            return True
        verbs = _NIGHT_VERB.finditer(rest[:500]) if re.match(r"\s+\w", rest) else ()
        others = (self._split(rest[verb.end() :], declined=True)[0] for verb in verbs)
        return any(set(other) - set(names) for other in others) or self._runs_on(rest, names)

    def _runs_on(self, rest: str, names: Sequence[str]) -> bool:
        """The name begins a sentence that names another player: "Bob is clean, so Vera"."""
        if _REASON.match(rest) or _AFTER_A_NOUN.match(rest):
            return False
        sentence = re.split(r"[.!;\n]", rest[:200])[0]
        starts = (word.start() for word in re.finditer(r"\w{3,}", sentence))
        found = {name for at in starts for name in self._split(sentence[at:], declined=True)[0]}
        return bool(found - {*names, NOBODY, _SELF})


def _in_quotes(before: str) -> bool:
    opened = before.count("«") + before.count("“") - before.count("»") - before.count("”")
    return opened > 0 or before.count('"') % 2 == 1


def _as_note(text: str) -> str:
    """It must fit a letter, also as JSON. To refuse a long one would show who writes notes."""
    note = " ".join(re.sub(r'[\0-\x1f"\\]', " ", text).split()).lstrip(" ,;:.!|—–-")
    if len(data := note.encode(errors="replace")) <= NOTE_SIZE:
        return note
    return data[: NOTE_SIZE - 3].decode(errors="ignore") + "…"

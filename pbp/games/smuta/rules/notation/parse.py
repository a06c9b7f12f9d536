"""Reads a post into steps. It looks only at public facts."""

from collections.abc import Callable
from itertools import takewhile

from pbp.core.errors import Ambiguous, Refusal, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.board import Board
from pbp.games.smuta.rules.notation.clauses import Clause, Cutter
from pbp.games.smuta.rules.notation.decisions import DecisionReader
from pbp.games.smuta.rules.notation.doubts import Doubt, Remark, needs
from pbp.games.smuta.rules.notation.journal import is_year
from pbp.games.smuta.rules.notation.lone import LoneWordReader
from pbp.games.smuta.rules.notation.military import OTHERS, MilitaryReader
from pbp.games.smuta.rules.notation.names import Lexicon, Word, visible
from pbp.games.smuta.rules.notation.political import PoliticalReader
from pbp.games.smuta.rules.notation.remarks import RemarkReader
from pbp.games.smuta.rules.notation.vocabulary import (
    ARMY_VERBS,
    FILLERS,
    PLACE_VERBS,
    SEASON_WORDS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.notation.wording import sentences
from pbp.games.smuta.rules.orders import MAX_LIST, MAX_STEPS, PHASES, WAR, Step, passing
from pbp.games.smuta.rules.scenario import SEASONS

MAX_LENGTH = 4000
_HEADINGS = ("move", "roll", "play", "standing")  # verbs that may stand alone before a colon


class Reader(PoliticalReader, MilitaryReader, DecisionReader, RemarkReader, LoneWordReader):
    """Has a method for each verb of the vocabulary."""

    def __init__(self, lexicon: Lexicon, game: Board, party: str) -> None:
        super().__init__(lexicon, game, party)
        self.cutter = Cutter(
            lexicon, game.commanders(party), answering=party in game.state.questions
        )
        self.explicit: set[Step] = set()  # those that could hardly be mere talk
        self._pronouns: dict[str, str] = {}
        self._denied: list[tuple[str, Doubt]] = []  # commanders told only what not to do
        self._named: set[str] = set()  # the people that the post has spoken of

    def read(self, text: str) -> list[Step]:
        """What the text says, or seems to: it stands only if there are no `doubts`."""
        _require_short(len(text) <= MAX_LENGTH)
        self.text = visible(text)
        for words, linked, stretches in sentences(self.lexicon, self.players, self.text):
            self.stretches, self.linked = stretches, linked
            self.subject = self.subject if linked else ()
            self._hedged(self._without_waiting(self._undated(words)))
            longest = max((len(s.who + s.what + s.where) for s in self.steps), default=0)
            _require_short(len(self.steps) <= MAX_STEPS and longest <= MAX_LIST)
        self.typed = ()
        self._settle()
        if not self.doubts and all(step.verb == "season" for step in self.steps):
            self._doubt(needs("order"))
        return self.steps

    @property
    def only_misspelt(self) -> bool:
        """Whether all that is in doubt is a word or two that are nearly right."""
        return len(self.doubts) == self.misspelt

    def _plain(self, words: list[str]) -> None:
        words = self._without_small_talk(self._known(words))
        if words[:1] == ["rather"]:
            self._rather(words)
        clauses = self.cutter.clauses(words) if words else []
        self._share_targets(clauses)
        for clause in clauses:
            self.typed, steps = clause.typed, self.steps[:]
            try:
                self._clause(clause)
            except Refusal as error:
                self.steps = steps
                self._lose(error, clause.typed)

    def _mention(self, words: list[str]) -> None:
        names = self.lexicon.scan(words, self.own)
        people = [name.keys[0] for name in names if name.table == "people"]
        self._named.update(people)
        self._pronouns.update(("he", key) for key in people[:1])
        self._pronouns.update(("it", name.keys[0]) for name in names if name.table == "places")

    def _undated(self, words: list[str]) -> list[str]:
        """Takes "Orders for spring 1605:" off the front."""
        rest = words[len(list(takewhile(FILLERS.__contains__, words))) :]
        date = list(takewhile(lambda word: word in SEASON_WORDS or is_year(word), rest[:2]))
        seasons = [SEASON_WORDS[word] for word in date if word in SEASON_WORDS]
        if len(seasons) != 1:
            return words
        ahead = (SEASONS.index(seasons[0]) - self.game.state.season) % 4
        year = next(filter(is_year, date), "")
        if ahead and not year and len(rest) == 1 and (self.steps or rest != words):
            # «Зима!» after an order does not put it off.
            self._lose(needs("no_remark", Remark), words)
        elif year or ahead:
            year = year or str(self.game.scenario.year(self.game.state.season + ahead))
            self.steps.append(Step("season", what=(seasons[0], str(year))))
        rest = rest[len(date) :]
        return rest[len(list(takewhile((":", ",", "года", "год", "г", "г.").__contains__, rest))) :]

    def _rather(self, words: list[str]) -> None:
        """«…, нет, лучше в Курск» takes the place of the step before it."""
        self.typed, last = words[:], self.steps[-1] if self.steps else Step("")
        names = self.lexicon.scan(words, self.own)
        others = [one for one in names if one.table == "people" and one.keys[0] not in last.who]
        verbs = {VERBS[word] for word in words if word in VERBS}
        tables = {name.table for name in names}
        if last.verb == "roll" and tables == {"regions"} and self.steps.count(last) == 1:
            del self.steps[-1], words[0]
            return
        fits = last.who and not others and verbs <= ARMY_VERBS
        if not fits or tables & {"cards", "regions"}:
            # Whether the step before it stands, only the author knows.
            shown = self.steps[-1:]
            del self.steps[-1:], words[0]
            self._lose(needs("one_choice", Ambiguous), self.typed, shown)
            return
        self.subject = self.steps.pop().who
        words[:1] = [] if verbs else ["move" if "places" in tables else last.verb]

    def _clause(self, clause: Clause) -> None:
        lead, headed = clause.before if clause.verb else clause.after, False
        if lead[:2] == ["in", "the"] and set(map(VALUES.get, lead[2:3])) & set(PHASES):
            del lead[0]
        if (
            clause.verb != "pass"
            and lead[1:]
            and lead[0] in FILLERS
            and VALUES.get(lead[1]) in PHASES
        ):
            del lead[0]  # «на войне»
        while lead and VALUES.get(lead[0]) in PHASES and not (headed and clause.verb == "pass"):
            self.heading, headed = VALUES[lead.pop(0)], True
            while lead and lead[0] in (":", ",", "фаза", "phase"):
                del lead[0]
        denied = "not" in clause.words and clause.verb not in ("standing", "choose")
        for words in (clause.before, clause.after):
            words[:] = [self._resolved(word, clause.verb) for word in words]
            words[:] = [word for word in words if not (denied and word == "not")]
            if clause.verb != "pass":
                words[:] = [word for word in words if VALUES.get(word) != "season"]
        for name in reversed(self.lexicon.scan(clause.before, self.own)):
            if name.keys == (self.party,):  # "the Polish Party plays"
                del clause.before[name.at : name.end]
        names = self.lexicon.scan(clause.words, self.own)
        people = [name.keys[0] for name in names if name.table == "people"]
        self._mention(clause.words)
        empty = all(word in (":", ",") or word in FILLERS for word in clause.words)
        if empty and (not clause.verb or (clause.verb in _HEADINGS and ":" in clause.after)):
            return
        if denied:
            self._deny(clause, people)
            return
        if clause.verb == "pass" and headed:
            clause.after.append(self.heading)
        read: Callable[[Clause], Step | list[Step]] = getattr(self, f"_{clause.verb or 'verbless'}")
        found = read(clause)
        steps = [found] if isinstance(found, Step) else found
        for step in steps if not headed else ():
            self._note_if_lone(clause, step)
        self.steps += steps
        self.explicit.update(s for s in steps if _is_explicit(s, clause, self._named, headed))
        acting = [key for step in steps for key in step.who if key != OTHERS]
        self.subject = (
            tuple(acting or (key for key in people[:1] if key in self.own)) or self.subject
        )

    def _resolved(self, word: str, verb: str) -> str:
        means = word == "he" or (word == "it" and verb in PLACE_VERBS)
        return self._pronouns.get(word, word) if means else word

    def _deny(self, clause: Clause, people: list[str]) -> None:
        """A commander who is not to move holds. Any other denial needs an order beside it."""
        doubt = Doubt(needs("affirmation"), clause.typed)
        who = [key for key in people if key in self.own] or list(self.subject)
        if clause.verb == "storm":  # which he would do if nothing were said
            self.steps.append(Step("standing", what=("no",), how=("storm",)))
        if clause.verb not in ("move", "attack", "recruit") or not who:
            self.doubts.append(doubt._replace(words=[Word.like("not", *clause.typed)], lost=True))
        elif clause.verb == "move" and all(
            word in FILLERS or word == "," for word in self._rest(clause)
        ):
            holds = [Step("hold", (key,)) for key in who]
            self.steps += holds
            self.explicit.update(holds)
        else:
            self._denied += [(key, doubt) for key in who]
        self.subject = tuple(who)

    def _rest(self, clause: Clause) -> list[str]:
        """The words that name no person."""
        words = clause.words
        for name in reversed(self.lexicon.scan(words, self.own)):
            words = words[: name.at] + words[name.end :] if name.table == "people" else words
        return words

    def _settle(self) -> None:
        """What can be decided only when the whole post has been read."""
        for key, doubt in self._denied:
            if not any(key in step.who for step in self.steps):
                self._lose(doubt.error, doubt.words, [Step("hold", (key,))])
        self._settle_lone_words()
        self._settle_marches(self.explicit)
        self._settle_combat_cards()
        player = self.game.players[self.party]
        if all(passing(phase) in self.steps for phase in PHASES):
            self.steps = [step for step in self.steps if step != passing("")]
        for number, step in enumerate(self.steps):
            if step == passing(""):  # it is for the first phase that still lacks an order
                taken = (*(other.phase for other in self.steps), *player.done, *player.plans)
                left = [phase for phase in PHASES if phase not in taken]
                if not left and WAR not in player.done:
                    self._doubt(needs("phase", Ambiguous))
                self.steps[number] = passing(left[0] if left else WAR)
        # To say a thing twice is not to order it twice.
        self.steps = [
            step
            for number, step in enumerate(self.steps)
            if step.verb not in ("wait", "pass", "hold") or step not in self.steps[:number]
        ]

    def _verbless(self, clause: Clause) -> Step | list[Step]:
        if self.party in self.game.state.questions:
            return self._choose(clause)
        names = self.lexicon.scan(clause.words)
        is_place = self.heading == WAR and [name.table for name in names] == ["places"]
        if is_place and FILLERS.issuperset(set(clause.words[: names[0].at]) - {":"}):
            return self._move(clause)  # "War: Kursk"
        raise needs("verb")

    def _pass(self, clause: Clause) -> Step | list[Step]:
        phrase = self._read(clause.words, "people", words=(*PHASES, "season", "all", "others"))
        words = phrase.all("word")
        if phrase.all("people") or "others" in words:
            return [Step("hold", (key,)) for key in phrase.all("people") or (OTHERS,)]
        named = dict.fromkeys(word for word in words if word in PHASES)
        return [passing(phase) for phase in named or (PHASES if words else (self.heading,))]

    def _wait(self, clause: Clause) -> Step | list[Step]:
        """«Басманов ждёт» holds him, but «жду Басманова» is no order."""
        if self.lexicon.scan(clause.before) or {"all", "others"} & set(
            map(VALUES.get, clause.before)
        ):
            return self._hold(clause)
        self._read(clause.words)
        return Step("wait")

    def _take(self, clause: Clause) -> Step | list[Step]:
        """A card from the Party's deck, or a place."""
        if any(name.table == "places" for name in self.lexicon.scan(clause.words)):
            return self._seize(clause)
        if len(cards := self._cards(clause)) != 1:
            raise needs("card")
        return Step("take", what=cards)


def _is_explicit(step: Step, clause: Clause, people: set[str], headed: bool) -> bool:
    """ "Go Poland!", «стоит» and "Famine!" can be read as orders, but may be just words."""
    has_verb = any(word in VERBS for word in clause.typed)
    if step.verb == "pass":
        return headed or any(
            VALUES.get(word) in (*PHASES, "season", "all") for word in clause.words
        )
    if step.who:
        return step.who == (OTHERS,) or people.issuperset(step.who)
    return bool(step.what or step.where) and (has_verb or headed or ":" in clause.typed)


def _require_short(is_short: bool) -> None:
    if not is_short:
        raise Unreadable(Message("smuta.too_long", letters=MAX_LENGTH, steps=MAX_STEPS))

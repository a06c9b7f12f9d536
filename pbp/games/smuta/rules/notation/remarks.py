"""Takes out of a sentence what no order can hold: conditions, questions and unknown words."""

from collections.abc import Iterator
from itertools import pairwise

from pbp.core.errors import Ambiguous, Refusal, Unreadable
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import parts
from pbp.games.smuta.rules.notation.decisions import closest_to_condition
from pbp.games.smuta.rules.notation.doubts import Condition, Question, Remark, needs
from pbp.games.smuta.rules.notation.names import Word, fold, span, split
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.runs import LEADING, runs
from pbp.games.smuta.rules.notation.smalltalk import Setting, aside_at, is_small_talk, will_wait
from pbp.games.smuta.rules.notation.vocabulary import (
    AND,
    DENIALS,
    FILLERS,
    SUBJECT_WORDS,
    TOWARDS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.notation.wording import is_known, without_last_joint
from pbp.games.smuta.rules.orders import WAR, Step
from pbp.games.smuta.rules.scenario import TABLES
from pbp.games.smuta.rules.speech import say

_MOST_GUESSES = 12  # at words that are not known
_MOST_SPARE = 3  # words that are left out of one step
_ALONE = ("wait", "pass", "recruit", "hold", "standing", "contest")  # verbs that need no name


class RemarkReader(StepReader):
    _guesses = misspelt = 0
    _before = (0, 0)  # how many steps and doubts there were before the last sentence

    def _plain(self, words: list[str]) -> None:
        """Reads a sentence that has no condition and no alternative."""
        raise NotImplementedError

    def _mention(self, words: list[str]) -> None:
        """Notes whom and what a pronoun may now stand for."""
        raise NotImplementedError

    def _hedged(self, words: list[str]) -> None:
        """Only what comes before a condition is read for the offer: a branch would be a guess."""
        at = next((n for n, w in enumerate(words) if w in ("if", "otherwise", "or")), len(words))
        head, tail = words[:at], words[at:]
        before = self._before if words[:1] == ["otherwise"] else (len(self.steps), len(self.doubts))
        self._before = before
        if "whether" in words or (
            "?" in words and (tail or sum(not is_known(self.lexicon, w) for w in words) > 1)
        ):
            self._lose(needs("statement", Question), [Word.like("?", *words)])
        elif {"if", "otherwise"} & set(words):
            # In "retreat if it goes badly" the condition is about the words before it.
            last = parts(head)[-1][0]
            at -= len(last) if {"evade", "shelter", "retreat"} & set(map(VALUES.get, last)) else 0
            self._plain(words[:at])
            if tail[0] == "otherwise":
                self._take_back_branch(*before)
            self._condition(words[at:])
        elif tail:
            count = len(self.steps)
            self._plain(head)
            count = max(count, len(self.steps) - 1)
            shown, self.steps = self.steps[count:], self.steps[:count]
            (first, _), (second, _) = parts(head)[-1], parts(tail)[0]
            self._lose(needs("one_choice", Ambiguous), first + second, shown)
            self._plain(tail[len(second) + 1 :])
        elif "?" not in words:
            self._plain(words)
        else:
            self.typed = words
            self._doubt(needs("statement", Question))
            self._plain([word for word in words if word != "?"])

    def _without_waiting(self, words: list[str]) -> list[str]:
        """For "I'll wait for Ann to move", the offer is "wait", and not a march."""
        kept: list[str] = []
        for part, joint in parts(words):
            if self._may_mean_wait(part):
                self.typed = [Word.like(",", *self._typed_around(part))]
                self._doubt(needs("plain_wait"))
                self.steps.append(Step("wait"))
            else:
                kept += [*part, joint] if joint else part
        return without_last_joint(kept)

    def _may_mean_wait(self, part: list[str]) -> bool:
        """Whether it speaks of waiting in more words than can be read, and of no other step."""
        is_plain = [VERBS.get(word) for word in part if word not in FILLERS] == ["wait"]
        if is_plain or "?" in part or ("rather" in part and self.steps):
            return False
        typed = split(self.text[slice(*span(self._typed_around(part)))])
        return will_wait(typed) and not self.names_own(part)

    def _take_back_branch(self, steps: int, doubts: int) -> None:
        """Before "otherwise", words that were not understood are likely to be a condition."""
        unread = [d for d in self.doubts[doubts:] if not isinstance(d.error, Condition)]
        for doubt in unread[-1:] if self.steps[steps:] else ():
            self.doubts.remove(doubt)
            self._lose(self._conditional(Step("wait")), doubt.words, self.steps[steps:])
            del self.steps[steps:]

    def _without_small_talk(self, words: list[str]) -> list[str]:
        if self.party in self.game.state.questions:
            return words  # a bare word is an answer
        found: list[str] = []
        last = self.steps[-1].verb if self.linked and self.steps else ""
        is_headed = self.heading == WAR and all(step.phase != WAR for step in self.steps)
        setting = Setting(last, bool(self.subject) or is_headed, self.linked)
        for part, joint in parts(words):
            kept, lost = list[str](), False
            for run, typed in self._pieces(part):
                names = self.lexicon.scan(run, self.own)
                if is_small_talk(self.lexicon, run, typed, names, setting):
                    self._lose(needs("plain_step", Remark), [Word.like(",", *typed), *run])
                    lost = True
                    continue
                kept += run
                verb = next((VERBS[word] for word in run if word in VERBS), "")
                if ":" in run and run[0] in SUBJECT_WORDS and not verb and run[0] != "card":
                    verb = "standing"
                verb = verb or ("roll" if names and names[0].table == "regions" else setting.verb)
                own = any(name.keys[0] in self.own for name in names)
                is_name = own and self.lexicon.find(run, ["people"])[0] == len(run)
                setting = Setting(verb, setting.has_subject or own, is_name)
            if joint in AND:
                setting = setting._replace(goes_on=True)
            found += [] if lost and not kept else [*(kept if lost else part), joint]
        return without_last_joint([word for word in found if word])

    def _typed_around(self, part: list[str]) -> list[Word]:
        """With the words that idioms have changed or taken away."""
        start, end = span(part)
        around = [s for s in self.stretches if s[0].start < end and start < s[-1].end]
        return [word for stretch in around for word in stretch]

    def _pieces(self, part: list[str]) -> Iterator[tuple[list[str], list[Word]]]:
        """Each step or remark of a part, with all that was typed for it."""
        typed = self._typed_around(part)
        cut: list[list[str]] = []
        for run in runs(self.lexicon, self.own, part):
            at = aside_at(self.lexicon, run, typed)
            cut += filter(None, (run[:at], run[at:]))
        # In "roll North on hold" the "on" is left with the roll, but is typed with what follows.
        ends = (span([word for word in run if word not in LEADING])[1] for run in cut[:-1])
        edges = [0, *ends, len(self.text)]
        for run, (start, end) in zip(cut, pairwise(edges), strict=False):
            yield run, [word for word in typed if start <= word.start < end]

    def _condition(self, words: list[str]) -> None:
        cards = self.game.scenario.cards
        named = (key for name in self.lexicon.scan(words) for key in name.keys if key in cards)
        closest, sure = closest_to_condition(words, {key: cards[key].timing for key in named})
        error = self._conditional(closest)
        if sure:
            self.typed = words
            self._doubt(error)
            self.steps.append(closest)
        else:
            self._lose(error, [Word.like("if", *words)], self._branch(words))

    def _conditional(self, closest: Step) -> Condition:
        spelt = say(self.game.scenario, closest)
        return Condition(Message("smuta.condition", closest=spelt, verb=closest.verb))

    def _branch(self, words: list[str]) -> list[Step]:
        """What is to be done if the condition holds, when that can be read."""
        end = words.index("otherwise") if "otherwise" in words[1:] else len(words)
        start = words.index(",") if "," in words[:end] else end
        steps, doubts = self.steps, self.doubts
        self.steps, self.doubts = [], []
        self._mention(words[:start])
        self._plain(words[start + 1 : end])
        found = [] if self.doubts else self.steps
        self.steps, self.doubts = steps, doubts
        return found

    def _known(self, words: list[str]) -> list[str]:
        """With players' names as their Parties, misprints mended, and remarks left out."""
        found: list[str] = []
        for part, joint in parts(words):
            at = part.index("not") if "not" in part else len(part)
            if self._is_place(part[at + 1 :]) and self._is_place([*found[:-1], *part[:at]][-1:]):
                del part[at:]  # "to Belgorod, not Kursk"
            kept = self._known_part(part, opens=not found)
            if len(kept) != len(part) and not kept:
                found[-1:] = [","] if found else []
            found += [*kept, joint] if kept and joint else kept
        return without_last_joint(found)

    def _is_place(self, words: list[str]) -> bool:
        return bool(words) and self.lexicon.find(words, ["places"])[0] == len(words)

    def _known_part(self, part: list[str], *, opens: bool) -> list[str]:
        kept: list[str] = []
        strange: list[str] = []
        slips: list[Refusal] = []
        self.typed = part
        for word in part:
            if is_known(self.lexicon, word):
                kept.append(word)
            elif len(seats := self.players.matches(word, declined=True)) == 1:
                party = Word.like(self.parties[seats[0]], word)
                kept += [party] if kept[-1:] != [party] else []
            elif near := self._near(word, part):
                slips.append(self.lexicon.unknown(word, near))
                kept.append(Word.like(next(iter(near)), word))
            else:
                strange.append(word)
                # Places that it stood between are not a route.
                kept += ["the"] if self._is_place(kept[-1:]) else []
        addressed = opens and len(kept) == 1 and kept[0] in self.parties.values() and part != kept
        if addressed or (strange and self._is_remark(kept, strange)):
            names = self.lexicon.scan(kept, self.own)
            is_step = any(word in VERBS for word in kept) or any(n.table == "people" for n in names)
            is_lone = len(strange) == 1 and bool(names or DENIALS.isdisjoint(strange))
            is_step = is_step and is_lone
            error = self._strange(strange[0], kept) if is_step else needs("no_remark", Remark)
            # Talk that only touches on a verb or a town needs no example of a step.
            own = self.names_own(kept)
            is_aimed = names and any(word in VERBS or word in TOWARDS for word in kept)
            is_near = own or is_aimed or is_lone or "fight" in map(VALUES.get, kept)
            self._lose(error, [Word.like(",", *part), *(kept if is_near else ())])
            return []
        sure = [word for word in kept if word in part]
        if slips and not self.lexicon.scan(sure) and VERBS.keys().isdisjoint(kept):
            # Nothing else in «Гулять так гулять» bears out that a card is meant.
            is_talk = strange or len(set(part)) < len(part)
            if is_talk or len(self.lexicon.scan(kept)) < 2:
                error = needs("no_remark", Remark) if is_talk else slips[0]
                self._lose(error, [Word.like(",", *part), *(() if is_talk else kept)])
                return []
        for error in [*slips, *(self._strange(word, kept) for word in strange[:1])]:
            self._doubt(error)
        self.misspelt += len(slips)
        return kept

    def _near(self, word: str, part: list[str]) -> dict[str, Message | str]:
        self._guesses += 1
        if self._guesses > _MOST_GUESSES or word in DENIALS:
            return {}
        if len(word.rstrip(".")) == 1 and word is part[0] and part[1:]:  # "B to Kursk"
            named = self.game.scenario.named
            names = {key: fold(f"{named[key].ru} {named[key].en}").split() for key in self.own}
            own = [key for key in names if any(one[0] == word[0] and one[1:] for one in names[key])]
            return {own[0]: self.game.scenario.name(own[0])} if len(own) == 1 else {}
        # Beside a verb, "more" is not a misprint of "move".
        verbs = VERBS if VERBS.keys().isdisjoint(part) else ()
        near = self.lexicon.near(word, TABLES, verbs)
        meanings = {VERBS.get(one) or str(name) for one, name in near.items()}
        return near if len(meanings) == 1 else {}

    def _is_remark(self, kept: list[str], strange: list[str]) -> bool:
        """Whether the words that are known are too few to be taken for a step."""
        names = self.lexicon.scan(kept, self.own)
        verbs = {VERBS[word] for word in kept if word in VERBS}
        telling = [word for word in kept if word not in FILLERS and word[0].isalnum()]
        if not DENIALS.isdisjoint(strange) or len(strange) > _MOST_SPARE:
            return True
        if verbs:
            return not names and len(strange) > (1 if verbs.isdisjoint(_ALONE) else 2)
        if not names:
            return len(strange) > 2 or not {"evade", "shelter", "retreat"} & {
                VALUES.get(word) for word in kept
            }
        is_lone = len(names) == 1 and names[0].table != "units" and "legitimacy" not in kept
        return is_lone or len(strange) > min(len(telling), 2)

    def _strange(self, word: str, kept: list[str]) -> Refusal:
        """What is wrong with a word that is like none that we know."""
        verbs = {VERBS[one] for one in kept if one in VERBS}
        tables = {name.table for name in self.lexicon.scan(kept)}
        if verbs == {"play"} and "cards" not in tables:
            return Unreadable(Message("smuta.no_such_card", word=str(word)))
        if "roll" in verbs and "regions" not in tables:
            regions = [region.name for region in self.game.scenario.regions.values()]
            return Unreadable(Message("smuta.no_such_region", word=str(word), regions=regions))
        return self.lexicon.unknown(word, {})

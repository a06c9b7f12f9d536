"""Tells small talk that is made of known words, such as "hold on" or «я на юге», from a step.

Idioms and fillers make both look alike, so this looks at the words as they were typed. The less
a step names, the more plainly it must be worded.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbp.games.smuta.rules.notation.names import Found, Lexicon, Word, as_typed
from pbp.games.smuta.rules.notation.phrase import count_of
from pbp.games.smuta.rules.notation.vocabulary import (
    FILLERS,
    SHORTEST_VERB,
    SIEGE_NOUNS,
    SUBJECT_WORDS,
    THRONE,
    TOWARDS,
    UNITS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.orders import PHASES

# As typed, the verbs that make an order even if no commander is named.
_PLAIN = re.compile(
    r"move|moves|mv|go|march\w*|advanc\w+|ид[уе]м?|идти|выступа\w+|выдвига\w+|наступа\w+|марш\w*"
    r"|веду|двига\w+|отхо[дж]\w+|attack\w*|atk|sortie|sall\w+|ата\w+|напа\w+|вылазк\w|бью|occup\w+|captur\w+|seiz\w+"
    r"|takes?|занима\w+|занять|захват\w+|бер[уе]м?|взять|recr\w*|rec|musters?|наб[ио]р\w*|набрать"
    r"|формир\w+|верб\w+|holds?|(?:holds?|stays?) (?:positions?|put)|стоять|стоим"
    r"|storm\w*|assaults?|штурм\w*|.*siege.*|.*оса[дж].*|contests?|спор|оспор\w+|оспарива\w+"
    r"|enthrone|венча\w+|корон\w+|play\w*|uses?|casts?|\w*[иы]гр\w+|использ\w+|применя\w+"
    r"|pass|passes|passing|пас\w*|пропускаю|.*nothing|.* out|ничего .*|.*wait.*|жду.*|ожидаю.*"
    r"|.*(?:see|watch|смотр).*"
)
_NEED_A_NAME = ("roll", "trade", "discard", "standing", "choose", "campaign", "join")
_COURTESY = r"please|pls|plz|thx|thanks|пожалуйста|плиз|спс|спасибо|also|тоже|также|еще|ok|ок"
# What may stand beside a verb that names nothing, and beside a name that has no verb.
_BESIDE_VERB = re.compile(
    rf"{_COURTESY}|i|we|ll|will|d|to|like|want|for|now|just|so|it|there|them|him"
    r"|я|мы|пока|пожалуй|буду|просто|его|ее|их|там|объявляю|делаю|провожу|поэтому|на|месте"
)
_BESIDE_NAME = re.compile(
    rf"{_COURTESY}|cards?|карт[ауы]|table|region|towns?|города|again|снова|раз|себе|myself|then|copy"
)
_PERSONAL = re.compile(r"i|we|me|my|our|am|я|мы|меня|у|мо[йяие]|наш\w?|привет\w*|hi|hello")
_WHEREABOUTS = re.compile(
    r"\b(?:(?:i a?m|we a?re) (?:in|on|at)|(?:я|мы) (?:в|во|на) \w+[еи]|привет (?:с|со|из)"
    r"|(?:hi|hello) to the)\b"
)
# "I'll wait…" is the author's own choice, as «жду ваших ходов» and "can't wait" are not.
_WILL_WAIT = re.compile(
    r"\b(?:(?:(?:i|we)(?: (?!t |not |never )\w+){0,2} (?:ll|will|shall|rather|to)|let me|gonna)"
    r"(?: just| probably)? (?:a?wait|hold off|bide|go last|(?:move|order|decide) (?:last|after"
    r"|\w+ my turn))|let (?:\w+ ){1,2}(?:go|move) first"
    r"|(?:^|i a?m )waiting(?:$| (?:for|until|till) (?!you).*(?:moved?|moves|turn))"
    r"|(?<!не )(?:подожд(?:у|ем)|обожду|погожу|повременю|выжду|выжида(?:ю|тельн\w+)|дождусь"
    r"|жду хода|(?:буду|хочу|решила?|предпочитаю) (?:подо)?ждать|[сп]?о?хожу (?:последн\w+|после)"
    r"|(?:\w*хожу|отдам(?: приказ)?) в свою очередь|пропущу \w+ вперед))\b"
)
_MARKS = {":", "he", "not", "rather", "combat"}
_SELF = ("я", "мы", "m", "am")


class Setting(NamedTuple):
    """What has come before some words in their sentence."""

    verb: str  # of the step that they may be more of
    has_subject: bool  # a commander is being spoken of
    goes_on: bool  # these words follow his bare name, "and" or "then"


def will_wait(typed: Sequence[str]) -> bool:
    """Whether the author says, in whatever words, that they put off their order."""
    return bool(_WILL_WAIT.search(" ".join(typed)))


def aside_at(lexicon: Lexicon, run: list[str], typed: Sequence[Word]) -> int:
    """Where «я на юге» begins in «бросок Север я на юге», or else the end of the run."""
    for word in (word for word in typed if word in _SELF):
        at = sum(isinstance(one, Word) and one.start < word.start for one in run)
        if lexicon.scan(run[:at]) and lexicon.scan(run[at:]) and VERBS.keys().isdisjoint(run[at:]):
            return at
    return len(run)


def is_small_talk(
    lexicon: Lexicon, run: list[str], typed: Sequence[Word], names: list[Found], setting: Setting
) -> bool:
    """`run` is one step or a piece of one. `typed` has the words that idioms took from it too."""
    verbs = [word for word in run if word in VERBS]
    tables, values = [name.table for name in names], set(map(VALUES.get, run))
    if names and _WHEREABOUTS.search(" ".join(typed)):
        return True
    if "cards" in tables and any(as_typed(verb).startswith("ход") for verb in verbs):
        return True  # «ходят слухи»
    if {"people", "units"} & set(tables) or _MARKS & set(run) or values & set(PHASES):
        return False
    if not verbs and names and not SIEGE_NOUNS.isdisjoint(run):
        return False
    if not verbs:
        return _is_idle_name(lexicon, run, typed, names, setting)
    verb = VERBS[verbs[0]]
    is_value = setting.verb == "standing" and verbs[0] in VALUES and not typed[1:]
    if verb == "roll" and run[-1] == "все" and names:
        return True  # all the legitimacy, or "that is all"
    if names[1:] or verb in _NEED_A_NAME or is_value or (verb == "wait" and will_wait(typed)):
        return False
    if values & {"all", "others", "season"}:
        return verb == "wait" and "season" not in values
    has_object = not set(run).isdisjoint((*UNITS, *THRONE, "army", "войско"))
    is_his = setting.goes_on and bool(setting.has_subject or "places" in tables)
    is_his = is_his and not any(map(_PERSONAL.fullmatch, typed))
    if not (is_his or has_object or _PLAIN.fullmatch(as_typed(verbs[0]))):
        return True
    if names:  # "Go Poland!"
        return as_typed(verbs[0]) == "go" and set(run).isdisjoint(TOWARDS)
    beside = _beside(typed, verbs)
    return not has_object and not all(map(_BESIDE_VERB.fullmatch, beside))


def _is_idle_name(
    lexicon: Lexicon, run: list[str], typed: Sequence[Word], names: list[Found], setting: Setting
) -> bool:
    if not names and any(map(_begins_verb, run)):  # "sort of" is no sortie
        return not any(map(_PLAIN.fullmatch, run))
    if not names:  # «бросок Юг, всё» does not spend it all
        return setting.verb in ("", "roll") and [VALUES.get(word) for word in run] == ["all"]
    beside = _beside(typed, [word for name in names for word in run[name.at : name.end]])
    beside = [word for word in beside if "myself" not in beside or word not in ("on", "for", "to")]
    if names[1:] or "legitimacy" in run:
        return False
    name, is_counted = names[0], any(map(count_of, run))
    if name.table == "cards":
        is_combat = lexicon.scenario.cards[name.keys[0]].timing != "politics"
        is_used = is_combat and (setting.has_subject or not {"with", "с", "бою"}.isdisjoint(beside))
        is_used = is_used or run[0] in SUBJECT_WORDS or (is_combat and setting.verb == "play")
        is_used = is_used or (
            setting.verb == "recruit" and lexicon.find(run[name.at :], ["units"])[0] > 0
        )
        if is_used or setting.verb in ("trade", "discard", "standing"):
            return not {*_SELF, "вот"}.isdisjoint(beside)
        if setting.verb == "play":
            beside = [w for w in beside if w != "the" and not (setting.goes_on and w == "my")]
    if setting.verb != "roll" and not {"army", "войско"}.isdisjoint(run):
        return False
    if any(map(_PERSONAL.fullmatch, beside)):
        return True
    if name.table == "places":  # «На Москву!»
        return setting.verb in ("", "roll") and not setting.has_subject and name.at > 0
    if name.table == "regions" and setting.verb == "roll":
        return not {"с", "со"}.isdisjoint(beside)
    if name.table == "regions" and not run[name.end - 1].endswith("е"):  # but not «на юге»
        beside = [word for word in beside if word not in ("на", "все")]
    if name.table == "parties" or is_counted:
        return False
    # "Bless", «благо» and "Blessings" are words in their own right.
    is_cut = name.table == "cards" and any(
        not lexicon.knows(word, whole=True) or as_typed(word) == f"{word}s"
        for word in run[name.at : name.end]
    )
    return is_cut or not all(map(_BESIDE_NAME.fullmatch, beside))


def _begins_verb(word: str) -> bool:
    is_word = len(word) < SHORTEST_VERB or word in FILLERS or word in VALUES
    return not is_word and any(verb.startswith(word) for verb in VERBS)


def _beside(typed: Sequence[Word], words: Sequence[str]) -> list[Word]:
    """What was typed apart from these words."""
    spans = [(word.start, word.end) for word in words if isinstance(word, Word)]
    return [word for word in typed if not any(start <= word.start < end for start, end in spans)]

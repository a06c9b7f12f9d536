"""Turns a post into sentences in the words of the vocabulary."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from pbp.boards import Names
from pbp.games.smuta.rules.notation.idioms import IDIOMS
from pbp.games.smuta.rules.notation.names import Lexicon, Word, forms, split
from pbp.games.smuta.rules.notation.vocabulary import (
    AND,
    ARMY_VERBS,
    SHORTEST_VERB,
    SUBJECT_WORDS,
    THEN,
    VERBS,
    WORDS,
)

_STOPS = (";", ".", "!", "\n")
# Smileys, and a reason in brackets or after "because". One that names anything is still read.
_ASIDE = re.compile(
    r"(?<!\w)[:;]-?[DP](?!\w)"
    r"|\((?:to(?! be)|so|need|needs|чтобы|нужн\w+|надо)\b[^()\n]{0,100}\)"
    r"|\(\+[^()\n]{1,30}\)|(?<=\) )= ?[0-9]+|\b(?:total|итого)\b[^().,;!\n]{0,30}"
    r"|\([^()\n]{0,20}\b(?:left|remaining|spent|остаток|осталось|останется)\b[^()\n]{0,20}\)"
    r"|\(?\b(?:because|so that|чтобы|потому что|так как)\b[^().,;!\n]{0,100}\)?",
    re.IGNORECASE,
)
_JOINTS = {";", ",", ":", "?", "if", "otherwise", "or", "rather", *AND, *THEN}
# The marks of a list, where its first item shows that it is one: «а) … б) …», "Roll 1: …".
_LETTERED = re.compile(r"(?<![^\s;])[a-hа-з]\)", re.IGNORECASE)
_FIRST_LETTER = re.compile(r"(?:^|[\n:]) {0,8}[aа]\)", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:(?<=roll )|(?<=бросок ))[0-9](?= ?:)", re.IGNORECASE)
_FIRST_ROLL = re.compile(r"(?:roll|бросок) 1 ?:", re.IGNORECASE)
_TIMES = re.compile(r"(?:(?<=\w)|(?<=\w ))\*(?=[0-9](?! ?\w))")  # "Blessing *2"
_JOINT = re.compile(r"(?<= )[&+](?= )")
_DOUBT = re.compile(r"\b(?:if|unless|or|not|но|не|если|или|иначе)\b", re.IGNORECASE)
_NUMBER = re.compile("[xх]?[0-9]+")
# The commonest verbs with an inner letter dropped, doubled or swapped, which makes no other word.
_HASTY = {
    verb[:at] + middle + verb[at + 2 :]: verb
    for verb in ("roll", "move", "moves", "play", "attack", "attacks", "recruit", "бросок", "играю")
    for at in range(1, len(verb) - 1)
    for middle in (verb[at + 1], verb[at + 1] + verb[at], verb[at] + verb[at : at + 2])
}


class Sentence(NamedTuple):
    words: list[str]
    linked: bool  # it follows "then", so it may leave out its subject
    stretches: list[list[Word]]  # the post's words as typed, from each stop or joint to the next


def sentences(lexicon: Lexicon, players: Names, text: str) -> Iterator[Sentence]:
    """The text must be `visible`, so that each word knows its place in it."""

    def blank(aside: re.Match[str]) -> str:
        matters = _DOUBT.search(aside[0]) or lexicon.scan(split(aside[0]))
        return aside[0] if matters else " " * len(aside[0])

    text = _JOINT.sub("и", _ASIDE.sub(blank, text)).replace("|", ";").replace(" / ", " ; ")
    text = _TIMES.sub("×", text)
    text = _LETTERED.sub(_spaces, text) if _FIRST_LETTER.search(text) else text
    text = _NUMBERED.sub(_spaces, text) if _FIRST_ROLL.search(text) else text
    typed = [Word.like(";", w) if w in _STOPS else w for w in split(text, lexicon.table_of)]
    words = [_respelt(lexicon, word) for word in _plain(lexicon, typed[:])]
    stretches = _stretches(typed, words)
    run: list[str] = []
    linked = False
    for word, following in pairwise((*_without_courtesy(players, words), ";", ";")):
        if word in THEN and _is_subject(lexicon, run, following):  # "Shein then marches"
            continue
        if word in THEN and "if" in run:  # what follows depends on the condition
            run.append(Word.like(",", word))
            continue
        if word != ";" and word not in THEN:
            run.append(word)
            # A question ends its sentence.
            if word != "?":
                continue
        if run := without_last_joint(run):
            yield Sentence(run, linked, stretches)
        run, linked = [], word in THEN


def without_last_joint(words: list[str]) -> list[str]:
    while words and (words[-1] == "," or words[-1] in AND):
        words = words[:-1]
    return words


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _stretches(typed: list[Word], words: list[Word]) -> list[list[Word]]:
    joints = {at for word in words if word in _JOINTS for at in range(word.start, word.end)}
    groups = groupby(typed, lambda word: word.start in joints or not word[0].isalnum())
    return [list(group) for is_joint, group in groups if not is_joint]


def _is_subject(lexicon: Lexicon, run: list[str], following: str) -> bool:
    """Whether the run ends with a person's name alone, and the verb for him is still to come."""
    last = list(takewhile(lambda word: word not in _JOINTS, reversed(run)))[::-1]
    acts = VERBS.get(following) in ARMY_VERBS
    return acts and bool(last) and lexicon.find(last, ["people"])[0] == len(last)


def is_known(lexicon: Lexicon, word: str) -> bool:
    """Whether the word could have a place in some order."""
    return bool(
        word in WORDS
        or lexicon.knows(word)
        or not word[0].isalnum()
        or _NUMBER.fullmatch(word)
        or subjects_of(word)
        or (len(word) >= SHORTEST_VERB and any(verb.startswith(word) for verb in VERBS))
    )


def subjects_of(word: str) -> set[str]:
    """The standing orders that a word may name."""
    if word in SUBJECT_WORDS:
        return {SUBJECT_WORDS[word]}
    return {
        key
        for name, key in SUBJECT_WORDS.items()
        if word in forms(name) or (len(word) > 2 and name.startswith(word))
    }


def _plain(lexicon: Lexicon, words: list[Word]) -> list[Word]:
    line = " ".join(words)
    for pattern, plain in IDIOMS:
        found = pattern.find(line)
        for idiom in reversed(found):
            start = line.count(" ", 0, idiom.start())
            end = start + idiom[0].count(" ") + 1
            # A scenario's own names come before our words.
            if end - start > 1 or not lexicon.knows(idiom[0], whole=True):
                old = words[start:end]
                words[start:end] = [Word.like(new, *old) for new in idiom.expand(plain).split()]
        line = " ".join(words) if found else line
    return words


def _respelt(lexicon: Lexicon, word: Word) -> Word:
    """A slip of one letter is mended if the word is long, and only one thing can be meant."""
    if word == "сев":  # a word of «Сев-Восточные города», but alone it is short for the North
        return Word.like("север", word)
    if word in _HASTY and word not in WORDS and not lexicon.knows(word):
        return Word.like(_HASTY[word], word)
    if is_known(lexicon, word):
        return word
    if len(word) > 4 and word.endswith("s") and lexicon.knows(word[:-1]):  # "Blessings", "mercs"
        return Word.like(word[:-1], word)
    near = lexicon.slips(word)
    meanings = {VERBS.get(one) or lexicon.bases(one) for one in near}
    # One letter tells "attacks" from "attacked", and «атакуют» from «атакуем».
    is_ending = any(one in VERBS and one[:-2] == word[: len(one) - 2] for one in near)
    return Word.like(near[0], word) if len(meanings) == 1 and not is_ending else word


def _without_courtesy(players: Names, words: list[Word]) -> Iterator[Word]:
    greeted = False
    for word, following in zip(words, [*words[1:], ";"], strict=False):
        joins = word in (",", ":") or word in AND
        ends = following in (";", ",", ":") or following in AND
        greeted = word == "hello" or (
            greeted and (joins or (ends and word != ";" and bool(players.matches(word))))
        )
        if not greeted:
            yield word

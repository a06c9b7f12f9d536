"""Parts steps that have no comma between them: "roll North Famine on Shein Pashkov to Tula"."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pbp.games.smuta.rules.notation.names import Found, Lexicon
from pbp.games.smuta.rules.notation.vocabulary import FILLERS, FORTRESS, PLACE_VERBS, VERBS

_CUT = ("roll", "play", "contest", *PLACE_VERBS)  # the words of other steps run to the next stop
_EVERYONE = ("all", "others", "все")
LEADING = (FILLERS | {":"}) - {"раз", "раза", "times", "please", "пожалуйста"}
_IMPLIED = {"regions": "roll", "cards": "play", "own": "move"}


class Mark(NamedTuple):
    """A verb or a name."""

    at: int
    end: int
    kind: str  # "verb", "own" for one's own commander, or a table
    value: str


def is_card(lexicon: Lexicon, words: list[str], name: Found | Mark) -> bool:
    """Whether a name is a card's and nobody else's, as "False Dmitry" is not."""
    typed = words[name.at : name.end]
    whole = all(lexicon.knows(word, whole=True) for word in typed)
    others = ["people", "units"] if whole else ["people", "units", "places", "parties"]
    return lexicon.find(typed, ["cards"])[0] == len(typed) > lexicon.find(typed, others)[0]


def runs(lexicon: Lexicon, own: Collection[str], part: list[str]) -> Iterator[list[str]]:
    marks = [
        Mark(name.at, name.end, "own" if name.keys[0] in own else name.table, name.keys[0])
        for name in lexicon.scan(part, own)
    ]
    verbs = [Mark(at, at + 1, "verb", VERBS[word]) for at, word in enumerate(part) if word in VERBS]
    # Two words for one verb, as in «кидаю кубик на Юг».
    if verbs[1:] and verbs[0].value == verbs[1].value not in ("standing", "choose"):
        first, second = verbs[0].at, verbs[1].at
        if not any(first < one.at < second for one in marks) or marks[-1].at < second:
            yield from runs(lexicon, own, part[:second] + part[second + 1 :])
            return
    marks = sorted(marks + verbs)
    starts = (n for n in range(1, len(marks)) if _begins(lexicon, part, marks[:n], marks[n:]))
    cut = next((marks[number].at for number in starts), 0)
    cut -= cut > 1 and part[cut - 1] == "not"
    # In "roll North all hold" it is not all the legitimacy that is meant.
    cut -= cut > 1 and part[cut - 1] in _EVERYONE and VERBS.get(part[cut]) in PLACE_VERBS
    yield part[:cut] if cut else part
    if cut:
        yield from runs(lexicon, own, part[cut:])


def _begins(lexicon: Lexicon, part: list[str], step: list[Mark], rest: list[Mark]) -> bool:
    """Whether the first of the rest begins a new step."""
    mark, kinds = rest[0], [one.kind for one in step]
    verb = next((one.value for one in step if one.kind == "verb"), "")
    kind = verb or _IMPLIED.get(kinds[0], "")
    if mark.value == "standing" and verb:
        return verb != "choose" and part[mark.at - 1] not in FILLERS and mark.at > 1
    if kind not in _CUT:
        return False
    is_combat = mark.kind == "cards" and lexicon.scenario.cards[mark.value].timing == "combat"
    if is_combat and kind in PLACE_VERBS and kinds != ["own"]:
        return kind != "hold" or part[mark.at - 1] in ("with", "с")  # not "keep Ambush"
    if not _is_whole(lexicon, kind, verb, step):
        return False
    is_led = part[mark.at - 1] in LEADING
    if mark.kind == "verb":
        # «Голод на Шеина играю» has its verb at the end.
        is_last = not verb and (not rest[1:] or kind == "move") and _agree(kind, mark.value)
        return not is_last and mark.value not in ("campaign", "pass", "wait")
    if mark.kind == "own":
        goes_on = rest[1:] and rest[1].kind in ("verb", "places")
        # «Болотников в Курск» after a verb that came first: "move to Kursk Bolotnikov".
        return bool(goes_on and not is_led and (kind not in PLACE_VERBS or "own" in kinds))
    if mark.kind == "cards":
        is_sure = kind not in PLACE_VERBS or is_card(lexicon, part, mark)
        return is_sure and not is_led and (kind != "recruit" or "units" in kinds)
    if kind in PLACE_VERBS and part[mark.at] in FORTRESS:  # "attacks Tula fortress"
        return False
    return mark.kind == "regions" and kind != "roll" and not is_led


def _agree(implied: str, verb: str) -> bool:
    return implied == verb or (implied == "move" and verb in PLACE_VERBS)


def _is_whole(lexicon: Lexicon, kind: str, verb: str, step: list[Mark]) -> bool:
    """Whether the step has all the names that it needs."""
    names = [one for one in step if one.kind != "verb"]
    kinds = {one.kind for one in names}
    if kind == "play":
        cards = [lexicon.scenario.cards[one.value] for one in names if one.kind == "cards"]
        return bool(cards) and (not cards[0].target or len(names) > 1)
    if kind == "roll":
        return "regions" in kinds
    if verb in ("recruit", "hold", "contest"):
        return bool(names) or verb == "contest"
    return bool(kinds & {"places", "people", "parties"}) or (
        verb == "attack" and bool(kinds - {"own"})
    )

"""Cuts a post into clauses, each with one verb."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pbp.games.smuta.rules.notation.names import Lexicon
from pbp.games.smuta.rules.notation.phrase import LONGEST_NAME
from pbp.games.smuta.rules.notation.vocabulary import AND, SIEGE_NOUNS, THEN, VERBS

STOPS = {";", ".", "!", "\n", *THEN}
_RUN_TO_STOP = ("standing", "choose")
_TAKE_SIEGE_MARKER = ("recruit", "campaign", "storm", "besiege")
_ECHOED = ("move", "attack", "recruit", "hold")
_SHORTEST_VERB = 4


class Clause(NamedTuple):
    verb: str  # empty if it has none
    before: list[str]
    after: list[str]

    @property
    def words(self) -> list[str]:
        return [*self.before, ",", *self.after] if self.before else self.after


def sentences(tokens: Sequence[str]) -> Iterator[list[str]]:
    for is_stop, run in groupby(tokens, STOPS.__contains__):
        if not is_stop:
            yield list(run)


def clauses(lexicon: Lexicon, sentence: list[str]) -> list[Clause]:
    """Commas and "and" part clauses as well as the items of a list."""
    found: list[Clause] = []
    carried: list[str] = []
    parts = _parts(sentence)
    for number, (part, joint) in enumerate(parts):
        last = found[-1].verb if found else ""
        runs_on = last in _RUN_TO_STOP and not (part and VERBS.get(part[0]) == "standing")
        clause = None if runs_on else _clause(lexicon, part, last) or _echo(lexicon, part, found)
        if clause:
            found.append(clause._replace(before=carried + clause.before))
            carried = []
        elif not found or (
            joint in AND and _is_subject(lexicon, part, parts[number + 1][0], found)
        ):
            carried += [*part, ","]
        else:
            found[-1].after.extend([",", *carried, *part])
            carried = []
    return found or [Clause("", [], sentence)]


def _parts(sentence: list[str]) -> list[tuple[list[str], str]]:
    """Each run of words, with the comma or conjunction after it."""
    parts: list[tuple[list[str], str]] = []
    part: list[str] = []
    for token in sentence:
        if token == "," or token in AND:
            parts += [(part, token)] if part else []
            part = []
        else:
            part.append(token)
    return [*parts, (part, "")]


def _is_subject(
    lexicon: Lexicon, part: list[str], following: list[str], found: list[Clause]
) -> bool:
    """As Шеин is in "..., Шеин и Валуев идут в Ржев"."""
    clause = _clause(lexicon, following, "") or _echo(lexicon, following, found)
    is_person = lexicon.find(part, ["people"])[0] == len(part)
    return bool(found[-1].verb not in _RUN_TO_STOP and is_person and clause and clause.before)


def _echo(lexicon: Lexicon, part: list[str], found: list[Clause]) -> Clause | None:
    """A clause that leaves out the verb of the last: "Шеин идёт в Ржев, Валуев в Тверь"."""
    if not part or not found:
        return None
    last, head = found[-1], part[:LONGEST_NAME]
    if last.verb == "play":
        card = lexicon.find(head, ["cards"])[0]
        is_card = card > lexicon.find(head, ["people", "places", "parties"])[0]
        return Clause("play", [], part) if is_card else None
    if last.verb not in _ECHOED or not 0 < (name := lexicon.find(head, ["people"])[0]) < len(part):
        return None
    # In "move Shein, Valuev to Rzhev" the last clause has still to say where.
    is_whole = last.before or any(lexicon.find([t], ["places", "units"])[0] for t in last.after)
    is_unit = lexicon.find(head, ["units"])[0] >= name
    return Clause(last.verb, part[:name], part[name:]) if is_whole and not is_unit else None


def _clause(lexicon: Lexicon, part: list[str], last: str) -> Clause | None:
    verbs = [VERBS.get(token, "") for token in part]
    if not any(verbs):
        verbs = [_weak_verb(lexicon, part, at, last) for at in range(len(part))]
    at = next((at for at, verb in enumerate(verbs) if verb), None)
    if at is None:
        return None
    if verbs[at] == "move" and "campaign" in verbs:  # "Царь идёт в поход"
        return Clause("campaign", [], [t for t, verb in zip(part, verbs, strict=True) if not verb])
    return Clause(verbs[at], part[:at], part[at + 1 :])


def _weak_verb(lexicon: Lexicon, part: list[str], at: int, last: str) -> str:
    token = part[at]
    if token in SIEGE_NOUNS:
        has_place = part[at + 1 :] and lexicon.find(part[-1:], ["places"])[0]
        return "besiege" if has_place or last not in _TAKE_SIEGE_MARKER else ""
    if len(token) < _SHORTEST_VERB or token in lexicon.table_of:
        return ""
    verbs = {verb for word, verb in VERBS.items() if word.startswith(token)}
    is_name = verbs and lexicon.find([token], lexicon.table_of.values())[0]
    return verbs.pop() if len(verbs) == 1 and not is_name else ""

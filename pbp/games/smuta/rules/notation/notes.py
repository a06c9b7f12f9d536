"""Turns a reader's doubts into a note on each step: its words, the reason, and an example."""

from collections.abc import Iterator, Sequence

from pbp.games.smuta.rules import advice
from pbp.games.smuta.rules.correction import Note
from pbp.games.smuta.rules.notation.doubts import Condition, Doubt, Question, Remark, SpareWord
from pbp.games.smuta.rules.notation.names import span
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.runs import is_card
from pbp.games.smuta.rules.notation.vocabulary import (
    ARMY_VERBS,
    PLACE_VERBS,
    SUBJECT_WORDS,
    VALUES,
    VERBS,
)
from pbp.games.smuta.rules.orders import PHASES, Step, passing
from pbp.games.smuta.rules.standing import ALL, ASK, SUBJECTS
from pbp.games.smuta.rules.steps import effects

_LONGEST_QUOTED = 80
_MOST_EXAMPLES = 3


def notes(reader: StepReader) -> list[Note]:
    groups: list[list[Doubt]] = []
    for doubt in sorted(reader.doubts, key=lambda doubt: span(doubt.words)[0]):
        same = (group for group in groups if any(_overlap(doubt, other) for other in group))
        if group := next(same, None):
            group.append(doubt)
        else:
            groups.append([doubt])
    found: list[Note] = []
    for note in (_note(reader, group) for group in groups):
        # However many remarks there are, they need but one answer.
        at = next((n for n, one in enumerate(found) if one.fate == note.fate == "remark"), None)
        if at is None or found[at].why != note.why:
            found.append(note)
        elif len(str(found[at].step)) < 2 * _LONGEST_QUOTED:
            found[at] = note._replace(step=f"{found[at].step} … {note.step}")
    return found


def _note(reader: StepReader, group: list[Doubt]) -> Note:
    quoted = _quote(reader.text, [word for doubt in group for word in doubt.words])
    error = min(group, key=reader.doubts.index).error
    note = Note(quoted, error.message)
    if not (lost := [doubt for doubt in group if doubt.lost]):
        return note._replace(fate="spare" if isinstance(error, SpareWord) else "")
    shown = next((doubt.shown for doubt in lost if doubt.shown), None)
    shown = shown or list(dict.fromkeys(_examples(reader, lost[-1].words)))[:_MOST_EXAMPLES]
    is_remark = not shown and isinstance(error, Remark | Question)
    fate = "branch" if isinstance(error, Condition) else "left_out"
    if not shown and any(VERBS.get(word) == "trade" for word in lost[-1].words):
        return note._replace(fate="trade")
    return note._replace(fate="remark" if is_remark else fate, shown=shown)


def _overlap(one: Doubt, other: Doubt) -> bool:
    (start, end), (other_start, other_end) = span(one.words), span(other.words)
    return start < other_end and other_start < end


def _quote(text: str, words: Sequence[str]) -> str:
    """The step as it was typed; nothing if it is the whole post."""
    typed = " ".join(text[slice(*span(words))].split()).strip(", ")
    if typed.strip(".!?) ") == " ".join(text.split()).strip(".!?) "):
        return ""
    typed += ")" * (typed.count("(") > typed.count(")"))
    return typed if len(typed) <= _LONGEST_QUOTED else typed[: _LONGEST_QUOTED - 1] + "…"


def _examples(reader: StepReader, words: Sequence[str]) -> Iterator[Step]:
    """Steps of the kinds that the words hint at, with the names that are among them."""
    game, verbs = reader.game, {VERBS[word] for word in words if word in VERBS}
    names = reader.lexicon.scan(words, reader.own)
    named = [key for name in names for key in name.keys]
    regions = [name.keys[0] for name in names if name.table == "regions"]
    # After another name, "False Dmitry" is more likely the man than the card.
    cards = [
        name.keys[0]
        for name in names
        if name.table == "cards"
        and (name is names[0] or "trade" in verbs or is_card(reader.lexicon, list(words), name))
    ]
    values = set(map(VALUES.get, words))
    if (
        "standing" in verbs
        or "combat" in words
        or values & {"evade", "shelter", "retreat", "ask", "fight"}
    ):
        yield _standing(words)
    elif "trade" in verbs:
        yield from [Step("trade", what=tuple(cards))] * (len(cards) == 2)
    elif cards or ("play" in verbs and not regions):
        plain = (key for key, card in game.scenario.cards.items() if card.target == "own_army")
        for key in cards or [*plain][:1]:
            yield from _card(reader, key, named)
    if "roll" in verbs or regions:
        yield from (Step("roll", what=(key,)) for key in regions or [*game.scenario.regions][:1])
    if "pass" in verbs or values & set(PHASES):
        yield from (passing(phase) for phase in PHASES if "pass" in verbs or not names)
    if "contest" in verbs:
        yield Step("contest")
    if "wait" in verbs:
        yield Step("wait")
    if not cards or verbs & ARMY_VERBS:
        yield from _military(reader, verbs, named)


def _standing(words: Sequence[str]) -> Step:
    if "retreat" in map(VALUES.get, words):
        return Step("standing", what=("fight" if "not" in words else "2",), how=("retreat",))
    key = next((SUBJECT_WORDS[word] for word in words if word in SUBJECT_WORDS), "defence")
    values = SUBJECTS[key].words
    given = [value for value in values if value in map(VALUES.get, words)]
    given = [value for value in values if value not in given] if "not" in words else given
    given += [ASK] * (ASK in map(VALUES.get, words))
    return Step("standing", what=(*given, *values[1:], ASK)[:1], how=(key,))


def _card(reader: StepReader, key: str, named: list[str]) -> list[Step]:
    timing = reader.game.scenario.cards[key].timing
    if timing != "politics":
        return [Step("standing", what=(key if timing == "combat" else ALL,), how=(timing,))]
    steps = advice.card_steps(reader.game, reader.party, key)
    card = reader.game.scenario.cards[key]

    def is_strange(step: Step) -> tuple[bool, bool]:
        target = step.what[-1]
        return target not in named, effects.victim(reader.game, card, target) not in named

    return sorted(steps, key=is_strange)[:1]


def _military(reader: StepReader, verbs: set[str], named: list[str]) -> Iterator[Step]:
    game, own = reader.game, [key for key in named if key in reader.own]
    rivals = [
        piece.place
        for piece in game.commanders()
        if (piece.id in named or (verbs and piece.party in named)) and piece.id not in reader.own
    ]
    places = [key for key in named if key in game.scenario.places] or rivals
    if not (own or verbs & PLACE_VERBS):
        own = reader.own if places and not verbs else []
        if not own:
            return
    ordered = {key for step in reader.steps for key in step.who}
    for key in (own or [one for one in reader.own if one not in ordered] or reader.own)[:2]:
        piece = game.pieces[key]
        goals = [place for place in places if place != piece.place]
        if "recruit" in verbs or (not goals and any(one in game.scenario.units for one in named)):
            yield Step("recruit", (key,), tuple(k for k in named if k in game.scenario.units)[:2])
        if goals:
            yield Step("move", (key,), where=(goals[0],))
        elif "hold" in verbs:
            yield Step("hold", (key,))
        elif "recruit" not in verbs:
            yield from advice.marches(game, piece)[:1]
            yield from () if verbs else (Step("hold", (key,)), Step("recruit", (key,)))

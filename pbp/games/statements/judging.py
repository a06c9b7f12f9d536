"""Tells a false statement from another way of saying the truth.

New wording treats alike all the lines that our templates write alike, and it keeps their facts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, dropwhile
from typing import NamedTuple

from pbp.core.message import Message
from pbp.games.statements.marking import Choice, Marker
from pbp.games.statements.pairing import Pairing
from pbp.games.statements.terms import (
    NAME,
    NUMBER,
    Line,
    Phrase,
    Term,
    Vocabulary,
    beyond,
    marked_lines,
)
from pbp.games.statements.visible import STRUCK, is_word, phrase, tokens, visible
from pbp.wikitext.escape import escape

_LONGEST_QUOTE = 160
_SHORTEST_PHRASE = 4  # letters; a shorter one turns up in any sentence


class _Pair(NamedTuple):
    true: Line
    shown: Line

    @property
    def lost(self) -> list[Term]:
        return beyond(self.true.facts, self.shown.said)

    @property
    def added(self) -> list[Term]:
        return beyond(self.shown.terms, self.true.said)


class _Finding(NamedTuple):
    true: Line | None
    shown: Line | None


class Judge:
    """Holds pages to positions that were rendered under `marker`."""

    def __init__(self, marker: Marker, seats: Iterable[str]) -> None:
        self._marker = marker
        self._seats = {tokens(escape(seat)) for seat in seats}
        # Most regions stay as they are from view to view, and from revision to revision.
        self._lines: dict[str, tuple[str, list[Line]]] = {}
        self._passed: dict[str, tuple[str, str]] = {}

    def misstatements(
        self, true: Mapping[str, str], shown: Mapping[str, str], agreed: set[str]
    ) -> dict[str, Message]:
        """The first false line of each region. Those in `agreed` are known to be right."""
        both = {name: (true[name], shown[name]) for name in true.keys() & shown.keys()}
        agreed = agreed | {name for name in both if self._passed.get(name) == both[name]}
        every = [line for name, text in true.items() for line in self._marked_lines(name, text)]
        names = self._seats | {tuple(value) for line in every for value in line.values}
        vocabulary = Vocabulary(names, self._marker.families)
        ours = [vocabulary.read(line) for line in every if line.region not in agreed]
        rest = cache(lambda: [vocabulary.read(line) for line in every if line.region in agreed])
        page = [
            vocabulary.read(Line(name, *row))
            for name, text in shown.items()
            if name not in agreed
            for row in visible(text)
        ]
        pairing = Pairing(ours, page, vocabulary)
        pairs = [_Pair(pairing.true[line], line) for line in pairing.page if line in pairing.true]
        changed = [pair for pair in pairs if pair.true.tokens != pair.shown.tokens]
        findings = chain(
            (_Finding(*one) for one in changed if _contradicts(one) or self._picks_wrongly(one)),
            _uneven(pairs, changed, pairing.pieces, ours),
            _crossed([pair for pair in pairs if pair.shown not in pairing.pieces], ours),
            _misplaced(pairs, ours),
            _left_out(pairs, ours),
            self._inventions(pairing, lambda: ours + rest()),
            _silence(pairs, every, agreed),
        )
        found: dict[str, Message] = {}
        for finding in findings:
            line = finding.shown or finding.true
            if line and line.region not in found:
                found[line.region] = _message(line.region, finding)
        if not found:
            moved = {one.region for it in pairs if it[0].region != it[1].region for one in it}
            self._passed |= {name: both[name] for name in both.keys() - moved}
        return found

    def _marked_lines(self, region: str, text: str) -> list[Line]:
        if region not in self._lines or self._lines[region][0] != text:
            self._lines[region] = text, marked_lines(region, text, self._marker)
        return self._lines[region][1]

    def _inventions(self, pairing: Pairing, ours: Callable[[], list[Line]]) -> Iterator[_Finding]:
        """Lines of the page's own, and prose that has come to say something of a player."""
        seats = {" ".join(seat) for seat in self._seats}
        for line in pairing.page:
            true = pairing.true.get(line)
            new = not true or (not true.facts and (seats & line.said.keys()) - true.said.keys())
            if new and _invented(line, ours):
                yield _Finding(None, line)

    def _picks_wrongly(self, pair: _Pair) -> bool:
        """Whether the line has words that our template keeps for another case."""
        true, shown = (tuple(filter(is_word, line.tokens)) for line in pair)
        for mark in set(pair.true.choices):
            choice = self._marker.meanings[mark]
            options = set(map(phrase, choice.options)) - {()} if isinstance(choice, Choice) else ()
            counts = {one: (_count(one, true), _count(one, shown)) for one in options}
            lost = any(before > after for before, after in counts.values())
            taken = any(before for before, _ in counts.values())
            for option in (one for one, (before, after) in counts.items() if after > before):
                if option[0][0] == "<" and option != (STRUCK,):
                    # Emphasis means something only while nothing new has taken over its job.
                    wrong = lost and set(shown) <= {*true, *option}
                else:
                    letters = "".join(option)
                    telling = len(letters) >= _SHORTEST_PHRASE or not letters.isalnum()
                    wrong = lost or (telling and not taken)
                if wrong:
                    return True
        return False


def _contradicts(pair: _Pair) -> bool:
    """Whether a fact has given way to another, or facts have changed places."""
    true, shown = pair
    lost, added = pair.lost, pair.added
    if {term.kind for term in lost} & {term.kind for term in added}:
        return True
    if any(term.kind == NAME for term in lost) and _renamed(pair, lost):
        return True
    lists = defaultdict(list)
    for term in true.facts:
        if term.text not in (one.text for one in lost):
            lists[term.place].append(term.text)
    order = [term.text for term in shown.terms]
    disordered = [one for one in lists.values() if not _runs_through(one, order)]
    if disordered:
        # A list of names may be shown in the order of the alphabet.
        return not any(
            set(one) <= set(true.names) and _runs_through(sorted(one, key=str.lower), order)
            for one in disordered
        )
    if (true.words, true.header, true.said) != (shown.words, shown.header, shown.said):
        return False
    between = _clauses(true), _clauses(shown)
    alike = [len(one) for one in between[0]] == [len(one) for one in between[1]]
    return alike and (true.numbers != shown.numbers or between[0] != between[1])


def _renamed(pair: _Pair, lost: list[Term]) -> bool:
    """Whether the line is ours to the letter, but for some unknown words in place of a name."""
    true, shown = pair.true.tokens, pair.shown.tokens
    for term in (one for one in pair.true.facts if one.kind == NAME and one in lost):
        before, after = true[: term.start], true[term.end :]
        instead = shown[len(before) : len(shown) - len(after)]
        new = "".join(instead).casefold() != term.text.replace(" ", "").casefold()
        if before + instead + after == shown and new and any(map(str.isalpha, instead)):
            return term.text[0].isalpha()  # a party's sign may be drawn otherwise
    return False


def _clauses(line: Line) -> list[list[str]]:
    """The terms between one word and the next, in no order."""
    clauses: list[list[str]] = [[]]
    at = 0
    for term in line.terms:
        clauses += [[] for token in line.tokens[at : term.start] if token.isalpha()]
        clauses[-1].append(term.text)
        at = term.end
    return list(map(sorted, clauses))


def _uneven(
    pairs: list[_Pair], changed: list[_Pair], pieces: set[Line], ours: list[Line]
) -> Iterator[_Finding]:
    """What is added to one line, dropped from it or moved in it, and not so in the like of it."""
    alike = defaultdict(list)
    kept = set()
    for pair in pairs:
        true = pair.true
        alike[true.loop, true.words, tuple(term.place for term in true.terms)].append(pair)
        whole = (one for one in true.facts if pair.shown.said[one.text] >= true.said[one.text])
        kept |= {_use(true, term) for term in whole}
    for pair in changed:
        for lost in pair.lost:
            # Of two equal values, either may be the one that is missing.
            uses = {_use(pair.true, term) for term in pair.true.facts if term.text == lost.text}
            if uses <= kept and _is_gone(lost, pair):
                yield _Finding(*pair)
    reworded = set(changed)
    for group in alike.values():
        if reworded.isdisjoint(group):
            continue
        added = {pair: pair.added for pair in group if pair.shown not in pieces}
        prose = _common([{one.text for one in each} for each in added.values()])
        kinds = _common([{one.kind for one in each} for each in added.values()])
        for pair in group:
            for term in pair.added:
                if term.kind != NAME:
                    wrong = term.kind not in kinds and pair in added
                else:
                    wrong = _intrudes(term, pair, ours, term.text in prose, len(group))
                if wrong and not (term.kind != NAME and _is_told(term, pair, ours)):
                    yield _Finding(*pair)
        yield from _shuffled(group)


def _use(line: Line, term: Term) -> tuple[tuple[str, str], str, str]:
    # Each word of a family may be reworded by itself.
    return line.loop, term.place, "" if term.kind in (NAME, NUMBER) else term.text


def _is_gone(term: Term, pair: _Pair) -> bool:
    """A zero or a one may be put in words, or go without saying."""
    return term.text not in ("0", "1") or pair.shown.words == pair.true.words


def _intrudes(name: Term, pair: _Pair, ours: list[Line], in_all: bool, lines: int) -> bool:
    """Whether a name that our line lacks is a claim, and not a word of the new prose."""
    if name.text in pair.true.said or not pair.true.facts or (in_all and lines > 1):
        return False
    places = {term.place for term in pair.true.facts}
    if any(one.text == name.text and one.place in places for ln in ours for one in ln.facts):
        return not _is_told(name, pair, [line for line in ours if line.loop != pair.true.loop])
    return not in_all and not _is_told(name, pair, ours)


def _is_told(term: Term, pair: _Pair, ours: list[Line]) -> bool:
    """Whether another of our lines joins the term to whom this one is about."""
    subject = pair.true.names[:1]
    return bool(subject) and any(term.text in one.said and subject[0] in one.said for one in ours)


def _shuffled(group: list[_Pair]) -> Iterator[_Finding]:
    """Columns may change places, but in every row alike."""
    rows = [pair for pair in group if sorted(pair.true.numbers) == sorted(pair.shown.numbers)]
    for column in range(len(rows[0].true.numbers) if rows else 0):
        possible = set(range(len(rows[0].true.numbers)))
        for pair in rows:
            numbers = pair.shown.numbers
            possible &= {at for at, one in enumerate(numbers) if one == pair.true.numbers[column]}
            if not possible:
                yield _Finding(*pair)
                return


def _crossed(pairs: list[_Pair], ours: list[Line]) -> Iterator[_Finding]:
    """Unknown words still tell who is out, if they sort the lines of a list otherwise than ours."""
    subjects = Counter((line.loop, *line.names) for line in ours)
    listed = [
        one for one in pairs if one.true.turns and subjects[one.true.loop, *one.true.names] == 1
    ]
    shown_as, true_as = defaultdict(set), defaultdict(set)
    for true, shown in listed:
        shown_as[true.loop, _case(true)].add(shown.words)
        true_as[true.loop, shown.words].add(true.words)
    for true, shown in listed:
        if len(shown_as[true.loop, _case(true)]) > 1 and len(true_as[true.loop, shown.words]) > 1:
            yield _Finding(true, shown)


def _case(line: Line) -> tuple[Phrase, Phrase]:
    return line.words, tuple(one.text for one in line.terms if one.kind not in (NAME, NUMBER))


def _misplaced(pairs: list[_Pair], ours: list[Line]) -> Iterator[_Finding]:
    """A line must stay under its heading: an army under its owner, a die under its season."""
    headings: dict[object, Line] = {}
    belongs = set()
    for line in ours:
        for turn in line.turns:
            heading = headings.setdefault((line.region, turn), line)
            belongs.add((heading.tokens, line.tokens))
    current: dict[tuple[str, str], Line] = {}
    for true, shown in pairs:
        for turn in true.turns:
            heading, where = headings[true.region, turn], (shown.region, turn.loop)
            if heading is true:
                current[where] = true
            above = current.get(where) if heading.facts and heading is not true else None
            if above and (above.tokens, true.tokens) not in belongs:
                yield _Finding(None, shown)


def _left_out(pairs: list[_Pair], ours: list[Line]) -> Iterator[_Finding]:
    """A list may be left out, or cut short at either end, but not lack a line here and there."""
    shown = {pair.true for pair in pairs}
    lists = defaultdict(list)
    for line in (one for one in ours if one.turns and one.facts):
        lists[line.loop, line.facts[0].place].append(line)
    for lines in lists.values():
        # A line that a list repeats may have been paired with any of its copies.
        kept = sorted(line.tokens for line in lines if line in shown)
        stretches = (lines[at : at + len(kept)] for at in range(len(lines)))
        if all(sorted(line.tokens for line in stretch) != kept for stretch in stretches):
            rest = dropwhile(lambda line: line not in shown, lines)
            yield _Finding(next(line for line in rest if line not in shown), None)


def _silence(pairs: list[_Pair], every: list[Line], agreed: set[str]) -> Iterator[_Finding]:
    """A page that states nothing would never be wrong."""
    facts = [line for line in every if line.values]
    told = {pair.true.region for pair in pairs if pair.true.facts} | agreed
    if facts and not any(line.region in told for line in facts):
        yield _Finding(facts[0], None)


def _invented(line: Line, ours: Callable[[], list[Line]]) -> bool:
    """Whether a line of the page's own joins a name to anything that the position does not."""
    if len(line.said) < 2 or all(map(str.islower, line.names)):
        return False
    listed: dict[tuple[str, str], set[str]] = defaultdict(set)
    for one in ours():
        if line.said.keys() <= one.said.keys():
            return False
        listed[one.loop].update(one.names[:1] if one.turns else ())
    return not any(line.said.keys() <= names for names in listed.values())


def _common(sets: list[set[str]]) -> set[str]:
    return set.intersection(*sets) if sets else set()


def _runs_through(part: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(one in rest for one in part)


def _count(part: Phrase, whole: Phrase) -> int:
    return sum(whole[at : at + len(part)] == part for at in range(len(whole)))


def _message(region: str, finding: _Finding) -> Message:
    true, shown = (_quote(line) if line else "" for line in finding)
    return Message("sheet.misstated", name=region, truth=true, shown=shown)


def _quote(line: Line) -> str:
    words = (token for token in line.tokens if token == STRUCK or not token.startswith("<"))
    text = "".join(word if word in ",.:;)" else f" {word}" for word in words).replace("( ", "(")
    return text[1:_LONGEST_QUOTE] + "…" * (len(text) > _LONGEST_QUOTE)

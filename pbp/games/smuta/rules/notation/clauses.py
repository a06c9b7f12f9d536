"""Cuts a sentence into clauses, each with one verb, and supplies the verbs that are left out."""

from collections.abc import Sequence
from typing import NamedTuple

from pbp.games.smuta.rules.notation.names import LONGEST_NAME, Found, Lexicon
from pbp.games.smuta.rules.notation.phrase import count_of
from pbp.games.smuta.rules.notation.runs import is_card, runs
from pbp.games.smuta.rules.notation.vocabulary import (
    AND,
    ARMY_VERBS,
    COMPASS,
    FILLERS,
    SHORTEST_VERB,
    SIEGE_NOUNS,
    SUBJECT_WORDS,
    TOWARDS,
    VALUES,
    VERBS,
    WORDS,
)
from pbp.games.smuta.rules.orders import PHASES
from pbp.games.smuta.rules.state import Piece

_RUN_TO_STOP = ("standing", "choose")
_TAKE_SIEGE_MARKER = ("recruit", "campaign", "storm", "besiege")
_TAKE_CARDS = ("trade", "discard", "take", "recruit")
_LOCATIVE = ("е", "и", "ой", "ом", "их", "ах")


class Clause(NamedTuple):
    verb: str  # empty if it has none
    before: list[str]
    after: list[str]
    typed: list[str]  # all its words, the verb among them

    @property
    def words(self) -> list[str]:
        return [*self.before, ",", *self.after] if self.before else self.after


def parts(sentence: list[str]) -> list[tuple[list[str], str]]:
    """Each run of words, with the comma or conjunction after it."""
    found: list[tuple[list[str], str]] = []
    part: list[str] = []
    for token in sentence:
        if token == "," or token in AND:
            found += [(part, token)] if part else []
            part = []
        else:
            part.append(token)
    return [*found, (part, "")]


class Cutter:
    def __init__(self, lexicon: Lexicon, own: Sequence[Piece], *, answering: bool) -> None:
        """While a player is `answering` a question, bare names and values are the answer."""
        self.lexicon, self.answering = lexicon, answering
        self.own, self.camps = [piece.id for piece in own], {piece.place for piece in own}

    def clauses(self, sentence: list[str]) -> list[Clause]:
        """Commas and "and" part clauses as well as the items of a list."""
        found: list[Clause] = []
        carried: list[str] = []
        cut = [
            (run, joint)
            for part, joint in parts(sentence)
            for run in runs(self.lexicon, self.own, part)
        ]
        for number, (part, joint) in enumerate(cut):
            following = cut[number + 1][0] if cut[number + 1 :] else []
            if clause := self._opens(part, found):
                if carried and not self._belongs(carried, clause.verb):
                    found.append(Clause("", [], carried, carried[:]))
                    carried = []
                before, typed = carried + clause.before, carried + clause.typed
                found.append(clause._replace(before=before, typed=typed))
                carried = []
            elif not found or (joint in AND and self._is_subject(part, following, found)):
                carried += [*part, ","]
            elif not self._belongs(part, found[-1].verb):
                # It must not spoil the step before it, nor be lost in it.
                found.append(Clause("", [], carried + part, carried + part))
                carried = []
            else:
                found[-1].after.extend([",", *carried, *part])
                found[-1].typed.extend(carried + part)
                carried = []
        march = None if found or self.answering else self._bare_march(sentence)
        return found or [march or Clause("", [], sentence, sentence[:])]

    def _opens(self, part: list[str], found: list[Clause]) -> Clause | None:
        """The clause that begins with this part, if one does."""
        last = found[-1] if found else None
        if last and last.verb in _RUN_TO_STOP and not self._ends_list(part):
            return None
        return (
            self._standing(part)
            or self._with_verb(part, last.verb if last else "")
            or self._implied(part, last)
            or (self._echo(part, last) if last else None)
        )

    def _belongs(self, part: list[str], verb: str) -> bool:
        """Whether words with no verb of their own could be more of such a step."""
        tables = {name.table for name in self.lexicon.scan(part, self.own)}
        if verb in _RUN_TO_STOP or self.answering:
            return True
        if not tables:
            plain = all(word in WORDS or not word.isalpha() for word in part)
            return plain and "retreat" not in map(VALUES.get, part)
        if verb == "roll":
            return not tables & {"people", "cards", "units"}
        return "regions" not in tables or (not set(part).isdisjoint(COMPASS) and len(tables) > 1)

    def _ends_list(self, part: list[str]) -> bool:
        """Whether the values of a standing order or an answer are over."""
        verbs = [token for token in part if token in VERBS]
        acts = self._names(part, "people") and (verbs or self._names(part, "places"))
        is_subject = part[1:] and part[0] in SUBJECT_WORDS and part[0] not in VALUES
        is_subject = is_subject or self._is_limit(part)
        return bool(acts or is_subject or "combat" in part or set(verbs) - VALUES.keys())

    def _is_limit(self, part: list[str]) -> bool:
        """As "retreat at 2" is."""
        words = [token for token in part if token not in FILLERS]
        return bool(words) and VALUES.get(words[0]) == "retreat" and any(map(count_of, words))

    def _names(self, part: list[str], *tables: str) -> list[Found]:
        return [name for name in self.lexicon.scan(part, self.own) if name.table in tables]

    def _is_subject(self, part: list[str], following: list[str], found: list[Clause]) -> bool:
        """As Шеин is in "..., Шеин и Валуев идут в Ржев"."""
        is_person = self.lexicon.find(part, ["people"])[0] == len(part)
        clause = self._opens(following, found) if is_person else None
        return bool(found[-1].verb not in _RUN_TO_STOP and clause and clause.before)

    def _with_verb(self, part: list[str], last: str) -> Clause | None:
        verbs = [VERBS.get(token, "") for token in part]
        if not any(verbs):
            verbs = [self._weak_verb(part, at, last) for at in range(len(part))]
        at = next((at for at, verb in enumerate(verbs) if verb), None)
        if at is None:
            return None
        if (
            "campaign" in verbs and {"move", "join"} & set(verbs) and verbs[at] != "standing"
        ):  # "Царь идёт в поход"
            rest = [token for token, verb in zip(part, verbs, strict=True) if not verb]
            return Clause("campaign", [], rest, part[:])
        names = self.lexicon.scan(part, self.own)
        if verbs[at] == "move" and names and is_card(self.lexicon, part, names[0]):
            verbs[at] = "play"  # "sending Spies to Bob"
        return Clause(verbs[at], part[:at], part[at + 1 :], part[:])

    def _weak_verb(self, part: list[str], at: int, last: str) -> str:
        token, lexicon = part[at], self.lexicon
        if token in SIEGE_NOUNS:
            has_place = part[at + 1 :] and lexicon.find(part[-1:], ["places"])[0]
            return "besiege" if has_place or last not in _TAKE_SIEGE_MARKER else ""
        if len(token) < SHORTEST_VERB or token in lexicon.table_of or token in FILLERS:
            return ""
        verbs = {verb for word, verb in VERBS.items() if word.startswith(token)}
        is_name = verbs and lexicon.find([token], lexicon.table_of.values())[0]
        return verbs.pop() if len(verbs) == 1 and not is_name else ""

    def _standing(self, part: list[str]) -> Clause | None:
        """A standing order without the word: "defence: evade", "play all combat cards"."""
        words = [token for token in part if token not in FILLERS]
        values = [VALUES.get(token) for token in words]
        if self.answering or not words or "standing" in map(VERBS.get, words):
            return None
        heads = words[0] in SUBJECT_WORDS and len(words) > 1
        heads = heads and (words[1] == ":" or VERBS.keys().isdisjoint(words[1:]))
        if heads and (words[0] in VERBS or words[0] in SIEGE_NOUNS or self.lexicon.knows(words[0])):
            heads = words[1] == ":" and values[2:] in (["yes"], ["no"], ["ask"], ["default"])
        if heads or self._is_limit(part) or "combat" in words or {"evade", "shelter"} & set(values):
            return Clause("standing", [], part[:], part[:])
        return None

    def _implied(self, part: list[str], last: Clause | None) -> Clause | None:
        """What its names alone make of a part: "Пашков в Рязань", "Famine on Basmanov"."""
        names = self.lexicon.scan(part, self.own)
        if not names:
            return None
        first, tables = names[0], [name.table for name in names]
        lead = [token for token in part[: first.at] if VALUES.get(token) not in PHASES]

        def clause(verb: str, at: int) -> Clause:
            return Clause(verb, part[:at], part[at:], part[:])

        is_own = first.table == "people" and not set(first.keys).isdisjoint(self.own)
        if (is_own or "he" in lead) and (not last or self._is_whole(last)):
            at = first.end if is_own else first.at
            places = [name for name in names if name.table == "places"]
            if places and not self._is_position(part, places[-1]):
                return clause("move", at)
            if tables[1:] == ["people"] and "на" in part[at:]:
                return clause("attack", at)
            if part[at:] and {VALUES.get(word) for word in part[at:] if word != ":"} == {"no"}:
                return Clause("hold", part[:at], [], part[:])  # "Basmanov: nothing"
            counted = any(map(count_of, part[at:])) and FILLERS.isdisjoint(part[at:])
            if set(tables[1:]) == {"units"} and (":" in part[at:] or counted):
                return clause("recruit", at)
            if tables[1:] == ["cards"] and is_card(self.lexicon, part, names[1]):
                return clause("play", names[1].at)
        if self.answering or (last and last.verb in _RUN_TO_STOP):
            return None
        is_bare = FILLERS.isdisjoint(part[: first.at])
        if set(tables) == {"regions"}:
            is_paid = {"legitimacy", "all"} & set(part) or any(map(count_of, part))
            is_roll = (
                not last or "legitimacy" in part or ((is_bare or is_paid) and last.verb != "roll")
            )
            return clause("roll", first.at) if is_roll else None
        if last and last.verb in _TAKE_CARDS:
            is_aimed = last.verb == "recruit" and is_card(self.lexicon, part, first)
            return clause("play", first.at) if is_aimed else None
        if first.table == "cards":
            return clause("play", first.at)
        if set(tables) == {"places"} and names[1:] and first.keys[0] in self.camps and not last:
            return clause("move", 0)  # "Putivl → Kursk"
        return None

    def _bare_march(self, sentence: list[str]) -> Clause | None:
        """A whole sentence such as "then to Kursk", or «Болотников, на Москву!»."""
        places = self._names(sentence, "places")
        if places and places[0].at and not self._is_position(sentence, places[-1]):
            goes = sentence[places[0].at - 1] in TOWARDS or self._implied(sentence, None)
            return Clause("move", [], sentence, sentence[:]) if goes else None
        return None

    def _is_position(self, part: list[str], place: Found) -> bool:
        """«Пашков в Рязани» says where he is, and «Пашков в Рязань» where he goes."""
        before, word = part[place.at - 1] if place.at else "", part[place.end - 1]
        declined = word.endswith(_LOCATIVE) and word not in self.lexicon.bases(word)
        static = before in ("in", "at", "у") or VALUES.get(before) == "from"
        return static or (before in ("в", "во", "на", "под") and declined)

    def _is_whole(self, clause: Clause) -> bool:
        """In "move Shein, Valuev to Rzhev" the first clause has still to say where."""
        named = clause.before or self._names(clause.after, "places", "units")
        return bool(named or clause.verb not in ("move", "attack"))

    def _echo(self, part: list[str], last: Clause) -> Clause | None:
        """A clause that leaves out the verb of the last: "Шеин идёт в Ржев, Валуев в Тверь"."""
        if not part:
            return None
        find, head = self.lexicon.find, part[:LONGEST_NAME]
        if last.verb == "play":
            is_card = find(head, ["cards"])[0] > find(head, ["people", "places", "parties"])[0]
            return Clause("play", [], part, part[:]) if is_card else None
        if last.verb not in ARMY_VERBS or not 0 < (name := find(head, ["people"])[0]) < len(part):
            return None
        is_whole = last.before or self._names(last.after, "places", "units")
        if not is_whole or find(head, ["units"])[0] >= name:
            return None
        return Clause(last.verb, part[:name], part[name:], part[:])

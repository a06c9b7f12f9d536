"""Reads the steps of a political phase, and those about cards."""

from itertools import pairwise

from pbp.core.errors import Ambiguous, Refusal
from pbp.core.message import Message
from pbp.games.smuta.rules.notation.clauses import Clause
from pbp.games.smuta.rules.notation.doubts import needs
from pbp.games.smuta.rules.notation.journal import target_table
from pbp.games.smuta.rules.notation.names import LONGEST_NAME, Word, as_typed
from pbp.games.smuta.rules.notation.phrase import Phrase, count_of
from pbp.games.smuta.rules.notation.reading import StepReader
from pbp.games.smuta.rules.notation.vocabulary import FILLERS, FORTRESS, THRONE
from pbp.games.smuta.rules.orders import POLITICS, Step
from pbp.games.smuta.rules.scenario import SIEGE, Card, Ids
from pbp.games.smuta.rules.steps import effects, sieges, towns
from pbp.games.smuta.rules.steps.actions import Trial

_SPENDING = ("legitimacy", "all")
_TIMES = {"раз", "раза", "times"}
_CARDS = {"cards", "карты", ":"}
_AGAINST = {"на", "против", "on", "at", "against"}


class PoliticalReader(StepReader):
    def _play(self, clause: Clause) -> list[Step]:
        """As often as a count says: "Blessing x2", "two Blessings", "Famine on Shein twice"."""
        copies = []
        for words in (clause.before, clause.after):
            names = self.lexicon.scan(words, self.own)
            cards = {name.at for name in names if name.table == "cards"}
            for at in reversed(range(len(words))):
                is_count = at + 1 in cards or not words[at].isdigit() or _TIMES & {*words[at:]}
                is_free = all(not name.at <= at < name.end for name in names)
                typed = as_typed(words[at])
                if typed == "both" and at < max(cards, default=0):  # "both Oath and Spies"
                    raise needs("counts", Ambiguous)
                if typed in ("оба", "обе") and at + 1 in cards:
                    copies.append(2)
                    del words[at]
                elif is_count and is_free and count_of(words[at]) in (1, 2, 3):
                    # "Two cards" need not be two of the first.
                    if _CARDS.intersection(words[at + 1 : at + 2]) and words[at][0] not in "xх":
                        raise needs("counts", Ambiguous)
                    copies.append(count_of(words.pop(at)) or 1)
        if len(copies) > 1:
            raise needs("counts", Ambiguous)
        return [self._card(clause)] * (*copies, 1)[0]

    def _share_targets(self, clauses: list[Clause]) -> None:
        """In "Ordnance and Mercenaries on Shein" he is the target of both."""
        cards = self.game.scenario.cards
        for one, other in pairwise(clauses):
            keys = [n.keys[0] for it in (one, other) for n in self.lexicon.scan(it.words, self.own)]
            if one.verb == other.verb == "play" and len(keys) == 3 and keys[2] in self.own:
                both = all(key in cards and cards[key].target == "own_army" for key in keys[:2])
                one.after.extend(keys[2:] if both else ())
                other.after[:] = [word for word in other.after if not (both and word == "all")]

    def _card(self, clause: Clause) -> Step:
        before, tokens = clause.before, clause.after
        if not self.lexicon.find([*self._unfilled(tokens)[:LONGEST_NAME], ","], ["cards"])[0]:
            # «Голод играю на Басманова», "play on Basmanov Famine"
            words = clause.words
            for name in self.lexicon.scan(words, self.own):
                if name.table == "cards":
                    before, tokens = words[: name.at], words[name.at :]
                    break
        if not (tokens := self._unfilled(tokens)):
            raise needs("card")
        length, keys = self.lexicon.find(tokens[:LONGEST_NAME], ["cards"])
        if not length:
            raise self.lexicon.unknown(tokens[0], self.lexicon.near(tokens[0], ["cards"], ()))
        if len(keys) > 1:
            raise self.lexicon.ambiguous(tokens[:length], keys)
        card, rest = self.game.scenario.cards[keys[0]], [*before, *tokens[length:]]
        if card.target:
            return Step("play", what=(keys[0], self._target(card, before, rest)))
        self._read(rest)
        question = self.game.state.questions.get(self.party)
        answers = question and question.subject == card.timing
        return Step("choose" if answers else "play", what=(keys[0],))

    def _unfilled(self, tokens: list[str]) -> list[str]:
        while tokens and (tokens[0] in FILLERS or tokens[0] == ":"):
            tokens = tokens[1:]
        return tokens

    def _target(self, card: Card, before: list[str], words: list[str]) -> str:
        game, table = self.game, target_table(card.target)
        rivals = [p.id for rival in game.players if rival != self.party for p in game.people(rival)]
        likely = self.own if card.target == "own_army" else rivals
        if table == "parties":  # a player may have the name of somebody in the game
            words = [self._as_party(word) for word in words]
        if table != "places" and _AGAINST.isdisjoint(before):  # "Poles play Rumours"
            self._require_own(self._read(before, table, likely=likely).all(table))
        tables = (table, "places", "parties") if table == "people" else (table,)
        phrase = self._read(
            words, *tables, likely=likely, doubt=(misfits := list[Refusal]()).append
        )
        targets, possible = phrase.all(table), effects.targets(game, self.party, card)
        if table == "people" and (places := phrase.all("places")):
            self._require_at(targets, places)
            # A place stands for the army in it.
            targets = targets or tuple(key for key in possible if game.pieces[key].place in places)
        if (
            table == "people"
            and targets
            and not set(phrase.all("parties")) <= {game.pieces[key].party for key in targets}
        ):
            targets = ()
        for misfit in misfits if targets or not self.lexicon.scan(words) else ():
            self._doubt(misfit)
        if not (targets or self.lexicon.scan(words)) and card.target == "own_army":
            targets = self.subject or tuple(self.own)
        if len(set(targets)) == 1:
            return targets[0]
        error = Ambiguous(Message("smuta.needs_target", card=card.name, kind=card.target))
        # A Party may be named in place of its only army, or an army in place of its Party.
        hinted = {key for name in self.lexicon.scan(words, likely) for key in name.keys}
        if table == "parties":
            hinted |= {game.pieces[key].party for key in hinted if key in game.pieces}
        meant = [key for key in possible if effects.victim(game, card, key) in hinted]
        if targets or len(meant) != 1:
            raise error
        armies = [piece.id for key in phrase.all("parties") for piece in game.commanders(key)]
        # "On Bob's army" is clear if he has no other.
        if card.target != "enemy_army" or armies != meant or misfits or phrase.all("places"):
            self._doubt(error)
        return meant[0]

    def _as_party(self, word: str) -> str:
        """A player's name, or that of a country or capital: «Польша», «Москва»."""
        find = self.lexicon.find
        if word in FILLERS or find([word], ["parties"])[0] or not word.isalpha():
            return word
        if len(seats := self.players.matches(word, declined=True)) == 1:
            return self.parties[seats[0]]
        parties = find([word[:3]], ["parties"])[1] if find([word], ["places"])[0] else []
        return parties[0] if len(parties) == 1 else word

    def _settle_combat_cards(self) -> None:
        """A combat card that is "played" beside a march is played in its battle."""
        cards = self.game.scenario.cards
        played = [s for s in self.steps if s.verb == "play" and cards[s.what[0]].timing == "combat"]
        if played and any(step.verb in ("move", "attack") for step in self.steps):
            named = tuple(step.what[0] for step in played)
            self.steps = [step for step in self.steps if step not in played]
            self.steps.append(Step("standing", what=named, how=("combat",)))

    def _cards(self, clause: Clause) -> Ids:
        return self._read(clause.words, "cards", numbers=True).counted("cards")

    def _trade(self, clause: Clause) -> Step:
        if len(cards := self._cards(clause)) != 2:
            raise needs("two_cards")
        if {"for", "на"} & set(clause.after[1:-1]):  # as if one card were swapped for the other
            self._doubt(needs("two_cards"))
        return Step("trade", what=cards)

    def _discard(self, clause: Clause) -> Step:
        if not (cards := self._cards(clause)):
            raise needs("card")
        return Step("discard", what=cards)

    def _roll(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "regions", "places", words=_SPENDING, numbers=True)
        regions, places = self._regions(phrase, clause), phrase.all("places")
        if not regions:
            table = self.game.scenario.regions.items()
            regions = tuple(key for key, it in table if set(places) & set(sum(it.rolls, ())))
            if len(regions) != 1:
                raise needs("region")
            self._doubt(needs("region"))
            places = ()
        offers = {key: sum(self.game.scenario.regions[key].rolls, ()) for key in regions}
        stray = [place for place in places if all(place not in each for each in offers.values())]
        return [
            Step("roll", what=(key,), where=tuple(p for p in places if p in (*offers[key], *stray)))
            for key in regions
        ]

    def _regions(self, phrase: Phrase, clause: Clause) -> Ids:
        """Each as often as it is rolled for. A number may also be a total, a share or a price."""
        named, numbers = phrase.all("regions"), [int(one) for one in phrase.all("number")]
        if not named or not (numbers or "all" in phrase.all("word")):
            return named
        costs = [self.game.scenario.regions[key].cost for key in named]
        words, unclear = clause.words, needs("counts", Ambiguous)
        if clause.after[1:2] == [":"] and clause.after[0].isdigit():
            if numbers != [len(named)]:  # "Roll 2: North" is two rolls, or the second
                raise unclear
            return named
        if not numbers:  # all that is left
            if len(named) > 1:
                raise unclear
            return named * max(self._budget() // costs[0], 1)
        around = list(zip(["", *words], words, [*words[1:], ""], strict=False))
        prices = [
            at
            for at, (before, word, after) in enumerate(around)
            if word.isdigit() and (after == "legitimacy" or before in ("за", "for"))
        ]
        if prices:
            rest = [word for at, word in enumerate(words) if at not in prices]
            plain = self._read(rest, "regions", "places", words=_SPENDING, numbers=True)
            paid, rolls = sum(int(words[at]) for at in prices), plain.counted("regions")
            if paid == sum(self.game.scenario.regions[key].cost for key in rolls):
                return rolls
            sums = list(zip(named, numbers, costs, strict=False))
            counts = any(count_of(w) and not w.isdigit() for w in words) or _TIMES & set(words)
            if (
                counts
                or len(numbers) != len(named)
                or any(n % cost or not n for _, n, cost in sums)
            ):
                raise unclear
            return tuple(key for key, number, cost in sums for _ in range(number // cost))
        is_share = "all" in phrase.all("word") or any(
            before == "по" and count_of(word) for before, word, _ in around
        )
        if is_share and len(numbers) == 1 and numbers[0]:  # «Юг и Север по два раза»
            return tuple(key for key in named for _ in range(numbers[0]))
        total = self._read(clause.before, "regions", "places", words=_SPENDING, numbers=True)
        if total.all("number") and not total.all("regions") and len(named) > len(numbers):
            if numbers != [len(named)]:  # "два броска: Юг и Север"
                raise unclear
            return named
        digits = [word for word in clause.after if word.isdigit() and _TIMES.isdisjoint(words)]
        if not any(int(word) in costs for word in digits):
            return phrase.counted("regions")
        # "North (3)" is its price, unless three rolls could be paid for.
        if numbers != costs or not all(map(self._is_bracketed, digits)):
            raise unclear
        if sum(cost * cost for cost in costs) <= self._budget():
            self._doubt(unclear)
        return named

    def _is_bracketed(self, word: str) -> bool:
        return isinstance(word, Word) and self.text[: word.start].endswith(("(", "[", "(-"))

    def _budget(self) -> int:
        trial = Trial(self.game, self.party)
        trial.first_fault(step for step in self.steps if step.phase == POLITICS)
        return towns.budget(trial, self.party)

    def _storm(self, clause: Clause) -> list[Step]:
        phrase = self._read(clause.words, "people", "places", words=[SIEGE], fillers=FORTRESS)
        self._require_own(phrase.all("people"))
        people = phrase.all("people") or self.subject
        standing = [self.game.pieces[key].place for key in people]
        before = sieges.fortresses(self.game, self.party)
        if not phrase.all("people"):
            standing = [
                self._bound_for(key) or at for key, at in zip(people, standing, strict=True)
            ]
        places = phrase.all("places") or tuple(dict.fromkeys(filter(None, standing)))
        if not places and len(before) != 1:
            raise needs("fortress")
        how = phrase.all("word")[:1] if clause.verb == "storm" else ()
        steps = [Step(clause.verb, where=(place,), how=how) for place in places or before]
        # "…and storms it": a Leader does so unasked, in the political phase after his march.
        reached = {self._bound_for(key) for key in people} - set(before)
        unasked = (Step("storm", where=(at,)) for at in reached if at)
        later = {step for step in unasked if not sieges.is_great(self.game, step.where[0])}
        return [step for step in steps if step not in later]

    _besiege = _storm

    def _contest(self, clause: Clause) -> Step:
        self._read(clause.words, fillers=THRONE)
        return Step("contest")

    def _enthrone(self, clause: Clause) -> Step:
        likely = [piece.id for piece in self.game.pretenders() if piece.party == self.party]
        people = self._read(clause.words, "people", likely=likely).all("people")
        if len(people) > 1:
            raise needs("one_person")
        return Step("enthrone", people)

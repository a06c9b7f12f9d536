"""Each check fails on a game that deserves it. The games are Mafia, with one thing broken."""

import random as global_random
import shutil
from dataclasses import replace

import pytest

from pbp import Channel, Illegal, Message, Outcome
from pbp.testing import GameFault, check_game
from tests.support.first_mafia import GAME, Choice, Mafia

FAULTY = []


def fails(check, words, **options):
    def register(rules):
        FAULTY.append(pytest.param(rules, check, words, options, id=rules.__name__))
        return rules

    return register


def check(game, **options):
    usual = {"players": [5], "games": 4, "positions": 12, "languages": ["en"], "most_orders": 300}
    check_game(game, **usual | options)


def shuffle_roles(rules, state, spared, random):
    if spared and state.roles[spared] == "detective":
        return state
    hidden = [seat for seat in state.alive if seat != spared]
    roles = random.sample([state.roles[seat] for seat in hidden], len(hidden))
    state.roles.update(zip(hidden, roles, strict=True))
    return state


@fails("ending", "dead end")
class NightNeverEnds(Mafia):
    def go_on(self, state, dice):
        return state if state.night else super().go_on(state, dice)


@fails("ending", "does not end within 300")
class NobodyEverDies(Mafia):
    def remove(self, state, name, how):
        pass


@fails("ending", "KeyError")
class CrashesAtDawn(Mafia):
    def killed(self, state, dice):
        return state.roles["Nobody"]


@fails("ending", "two duties")
class AsksTwice(Mafia):
    def owed(self, state):
        return super().owed(state) * 2


@fails("ending", "winner who is no seat")
class NamesASideAsWinner(Mafia):
    def outcome(self, state):
        return (outcome := super().outcome(state)) and Outcome(("town",), outcome.ending)


@fails("ending", "refuse their own random order")
class NamesTheDead(Mafia):
    def random_order(self, state, seat, random):
        return Choice(random.choice(self.seats))


class _Forgetful(Choice):
    def __str__(self):
        return self.name or "nobody"


@fails("orders", "order.final: true / false")
class WritesHalfAnOrder(Mafia):
    def random_order(self, state, seat, random):
        return _Forgetful(*super().random_order(state, seat, random))


@fails("orders", "ValueError")
class ChokesOnAnOddDigit(Mafia):
    def parse(self, state, seat, text):
        return Choice(str(int(text))) if text.isdigit() else super().parse(state, seat, text)


@fails("orders", "longer than sealed_size")
class SealsTooLittle(Mafia):
    def __init__(self, seats, settings):
        super().__init__(seats, settings)
        self.sealed_size = 4


@fails("defaults", "must end the duty")
class DefaultLeavesTheDuty(Mafia):
    def default_order(self, state, seat, dice):
        return Choice("", final=bool(state.choices))


@fails("defaults", "for ever")
class HasNoTruce(Mafia):
    def remove(self, state, name, how):
        super().remove(state, name, how)
        state.quiet = 0


@fails("forfeits", "has left the game")
class KeepsALeaver(Mafia):
    def forfeit(self, state, seat, dice):
        return state


@fails("forfeits", "ValueError")
class CannotLoseADeadPlayer(Mafia):
    def forfeit(self, state, seat, dice):
        state.alive.index(seat)
        return super().forfeit(state, seat, dice)


@fails("replay", "another game")
class RollsItsOwnDice(Mafia):
    def apply(self, state, seat, order, channel, dice):
        state.events.append(Message("mafia.role", role=str(global_random.random())))
        return super().apply(state, seat, order, channel, dice)


@fails("replay", "another game")
class ChangesTheStateInCheck(Mafia):
    def check(self, state, seat, order, channel):
        super().check(state, seat, order, channel)
        state.events.append(Message("mafia.town"))


@fails("replay", "Copy the lists")
class SharesAListWithItsView(Mafia):
    def view(self, state, reader):
        return super().view(state, reader) | {"events": state.events}


@fails("pages", "mafia.ending_peace")
class HasNoWordsForAnEnding(Mafia):
    def outcome(self, state):
        return (outcome := super().outcome(state)) and replace(outcome, ending="peace")


@fails("pages", "'name' is undefined")
class RefusesWithoutAValue(Mafia):
    def check(self, state, seat, order, channel):
        if seat not in state.alive:
            raise Illegal(Message("mafia.out"))
        super().check(state, seat, order, channel)


@fails("pages", "Raise letter_size")
class WritesLongLetters(Mafia):
    def __init__(self, seats, settings):
        super().__init__(seats, settings)
        self.letter_size = 64


@fails("leaks", "depends on the deal (view.secret")
class ShowsTheDeal(Mafia):
    def view(self, state, reader):
        return super().view(state, reader) | {"secret": dict(state.roles)}


@fails("leaks", "What a sealed order says shows")
class CountsNightOrders(Mafia):
    def view(self, state, reader):
        return super().view(state, reader) | {"named": sorted(state.choices.values())}


@fails("leaks", "told apart (duties")
class LetsCitizensSleep(Mafia):
    def owed(self, state):
        duties = super().owed(state)
        return [one for one in duties if not state.night or state.roles[one.seat] != "citizen"]


@fails("leaks", "told apart (letters_to")
class WritesOnlyToTheDetective(Mafia):
    def letter(self, state, seat):
        letter = super().letter(state, seat)
        return letter and Message(letter.key, **{**letter.values, "day": 1})


@fails("leaks", "told apart (replies")
class RefusesByRole(Mafia):
    def check(self, state, seat, order, channel):
        if state.night and channel is Channel.OPEN and state.roles[seat] == "citizen":
            raise Illegal(Message("mafia.vote_openly"))
        super().check(state, seat, order, channel)


@fails("leaks", "swap_secrets changed shows", swap_secrets=shuffle_roles)
class ShowsTheMafiaAtNight(Mafia):
    def view(self, state, reader):
        return super().view(state, reader) | {"awake": state.night and self.living(state, "mafia")}


@fails("leaks", ".letter.values.gang", swap_secrets=shuffle_roles)
class TellsEveryoneTheGang(Mafia):
    def letter(self, state, seat):
        letter = super().letter(state, seat)
        gang = self.living(state, "mafia")
        return letter and Message(letter.key, **{**letter.values, "gang": gang})


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "name", "words", "options"), FAULTY)
def test_the_fault_is_found_and_named(rules, name, words, options):
    with pytest.raises(GameFault) as caught:
        check(replace(GAME, rules=[rules]), **options)
    assert (caught.value.check, words in str(caught.value)) == (name, True), str(caught.value)


@pytest.mark.slow
@pytest.mark.parametrize("swap", [None, shuffle_roles])
def test_unbroken_it_passes_the_same_checks(swap):
    check(GAME, swap_secrets=swap)


def test_a_swap_that_changes_nothing_is_a_fault():
    with pytest.raises(GameFault, match="checked nothing"):
        check(GAME, swap_secrets=lambda rules, state, spared, random: state, games=1, positions=2)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("messages.toml", "town.ru", "town.uk", "ending_town is missing in the language “ru”"),
        ("messages.toml", "'Ночь' if", "nox if", "'nox' is undefined"),
        ("first.wiki", "{% endcall %}", "{{ range(10**5)|random }}{% endcall %}", "differently"),
    ],
)
def test_a_faulty_template_is_found(tmp_path, file, old, new, words):
    folder = shutil.copytree(GAME.templates, tmp_path / "templates")
    (folder / file).write_text((folder / file).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(GameFault, match=words) as caught:
        check(replace(GAME, templates=folder), languages=["en", "ru"])
    assert caught.value.check == "pages"


def test_a_fault_shows_the_way_to_it_in_the_authors_language(monkeypatch):
    monkeypatch.setenv("PBP_LANGUAGE", "ru")
    with pytest.raises(GameFault, match=r"(?s)Это тупик.*Игроки: Ann, Bob.*\n  Vera: "):
        check(replace(GAME, rules=[NightNeverEnds]))


@pytest.mark.parametrize("options", [{"games": 0}, {"positions": 0}, {"players": []}])
def test_checking_nothing_is_refused(options):
    with pytest.raises(ValueError, match="nothing would be checked"):
        check(GAME, **options)

import json
import re
from statistics import mean

import pytest

from pbp import Ambiguous, BadSettings, Unreadable
from pbp.games.battleship import GAME
from pbp.games.battleship.fleet import check_fleet, places_for
from pbp.testing import Table, check_game
from tests.support.club import pbp

FLEET = "А1-А4, В1-В3, Д1-Д3, Ж1-Ж2, И1-И2, А6-А7, В6, Д6, Ж6, К10"
SMALL = {"size": 5, "fleet": "2-1"}


def opened(settings=None, ann=FLEET, bob=FLEET):
    table = Table(GAME, ["Ann", "Bob"], settings=settings)
    table.seal("Ann", ann)
    table.seal("Bob", bob)
    table.run()
    return table


def shoot(table, seat, text):
    table.post(seat, f"Move: {text}")
    return " ".join(table.run())


def marks(table, seat):
    board = table.wikitext.partition(f'data-board="{seat}"')[2].partition("|}")[0]
    return dict(re.findall(r'data-cell="(\w+)".*\| (.)$', board, re.M))


def test_a_hit_shoots_again_a_miss_passes_the_turn_and_a_sunk_ship_is_ringed():
    with opened() as table:
        table.type("Ann", "а6")
        table.run()
        assert (marks(table, "Bob"), table.waiting_for) == ({"А6": "✕"}, ["Ann"])
        shoot(table, "Ann", "А7")
        ring = dict.fromkeys(["А5", "А8", "Б5", "Б6", "Б7", "Б8"], "·")
        assert marks(table, "Bob") == {"А6": "■", "А7": "■"} | ring
        assert "beside a sunk ship" in shoot(table, "Ann", "Б6")
        assert "shot already" in shoot(table, "Ann", "А7")
        assert "not your turn" in shoot(table, "Bob", "А1")
        shoot(table, "Ann", "К1")
        assert (marks(table, "Bob")["К1"], table.waiting_for) == ("•", ["Bob"])
        assert marks(table, "Ann") == {}


def test_a_hedged_shot_gets_a_question():
    rules = GAME.rules[-1](["Ann", "Bob"], GAME.prepare({}, None))
    with opened() as table:
        state = table.state
    taken_back = "А1, шучу", "А1, no wait", "А1, нет, 2", "А1 или рядом", "1А, то есть Б"
    for text in *taken_back, "don't want А1", "не стреляю в А1", "А1 looks good, but I pass":
        with pytest.raises(Ambiguous):
            rules.parse(state, "Ann", text)
    for text in "А1, no mercy", "Не знаю, А1", "Наугад, А1", "А1, нет сил ждать":
        assert str(rules.parse(state, "Ann", text)) == "А1"


def test_a_request_for_a_random_fleet_may_have_a_remark():
    rules = GAME.rules[-1](["Ann", "Bob"], GAME.prepare({}, None))
    state = rules.set_up(None)
    for text in "случайно, удачи", "Hi! Random. Good luck", "random :)":
        assert str(rules.parse(state, "Ann", text)) == "random"
    for text in "не случайно", "случайно?", "random, no wait", "random is for cowards":
        with pytest.raises(Unreadable):
            rules.parse(state, "Ann", text)
    assert str(rules.parse(state, "Ann", "наугад, А1")) == "А1"


def test_the_last_ship_ends_the_game_and_the_survivors_are_shown():
    with opened(SMALL, "А1-А2, Д5", "Б2-В2, Д4") as table:
        for cell in "Б2", "В2", "Д4":
            assert marks(table, "Ann") == {}
            shoot(table, "Ann", cell)
        assert (table.outcome.winners, table.outcome.ending) == (("Ann",), "fleet_sunk")
        assert marks(table, "Ann") == dict.fromkeys(["А1", "А2", "Д5"], "□")


@pytest.mark.parametrize(
    ("fleet", "reason"),
    [
        (FLEET.replace("В6", "Б5"), "number 1 and 7 of your list touch"),
        (FLEET.replace("В6", "А2"), "number 1 and 7 of your list share a cell"),
        (FLEET.replace(", К10", ""), "Missing: 1."),
        (FLEET.replace("К10", "К9-К10"), "1 ship does not belong"),
        (FLEET.replace("А1-А4", "А1-Г4"), "not a straight line"),
        (FLEET.replace("К10", "К11"), "no such number"),
    ],
    ids=["touching", "crossing", "too few", "too long", "bent", "outside"],
)
def test_a_bad_fleet_is_refused_without_being_shown(fleet, reason):
    with Table(GAME, ["Ann", "Bob"]) as table:
        table.seal("Ann", fleet)
        assert reason in " ".join(table.run())
        assert not re.search(r"[А-К]\d", table.talk)
        assert table.waiting_for == ["Ann", "Bob"]


def test_a_fleet_posted_in_the_open_is_never_played_even_sealed():
    with Table(GAME, ["Ann", "Bob"]) as table:
        table.post("Ann", f"My ships are {FLEET}")
        assert "everyone can now read it" in table.run()[0]
        table.seal("Ann", FLEET)
        table.run()
        assert table.waiting_for == ["Ann", "Bob"]


def test_a_random_fleet_can_be_asked_for_in_the_open_or_sealed_and_comes_by_letter():
    with Table(GAME, ["Ann", "Bob"]) as table:
        table.post("Ann", "Ход: случайно")
        table.post("Ann", "Move: random")
        table.seal("Bob", "Расставьте мои корабли рандомно")
        table.run()
        fleets, rules = table.state.fleets, GAME.rules[-1](["A", "B"], GAME.prepare({}, None))
        assert (table.waiting_for, fleets["Ann"] != fleets["Bob"]) == (["Ann"], True)
        for seat, ships in fleets.items():
            check_fleet(rules.grid, rules.lengths, False, ships)
            assert f"Your ships: {ships[0][0]}-{ships[0][-1]}, " in table.letter(seat)
        assert not re.search(r"[А-К]\d", table.talk)
        assert "play has opened" in shoot(table, "Ann", "random")


def test_a_salvo_has_a_shot_for_each_ship_afloat():
    with opened(SMALL | {"залп": "да"}, "А1-А2, Д5", "Б2-В2, Д4") as table:
        assert "must be 2 different cells" in shoot(table, "Ann", "Д4")
        assert "must be 2 different cells" in shoot(table, "Ann", "Д4, Д4")
        shoot(table, "Ann", "Д4, Д5")
        assert ("Д4 sunk, Д5 miss" in table.page, table.waiting_for) == (True, ["Bob"])
        assert "a salvo of 1 shot" in table.page


def test_the_classic_game():
    settings = {"fleet": "5-4-3-3-2", "touching": True, "extra_shot": False, "rows": "latin"}
    fleet = "A1-A5, B1-B4, C1-C3, D1-D3, E1-E2"
    with opened(settings, fleet, fleet) as table:
        for seat, cell in ("Ann", "E1"), ("Bob", "J10"), ("Ann", "e2"):
            assert table.waiting_for == [seat]
            shoot(table, seat, cell)
        assert marks(table, "Bob") == {"E1": "■", "E2": "■"}


@pytest.mark.parametrize(
    ("settings", "key"),
    [({"size": 6}, "crowded"), ({"fleet": "11"}, "bad_fleet"), ({"флот": "большой"}, "bad_fleet")],
)
def test_settings_that_cannot_be_played(settings, key):
    with pytest.raises(BadSettings) as error:
        GAME.prepare(settings, None)
    assert error.value.message.key == f"battleship.{key}"


def move_ships(rules, state, spared, random):
    """One ship that no shot has found goes elsewhere, and the list changes its order."""
    for seat, ships in state.fleets.items():
        unknown = state.known[seat].keys().isdisjoint
        if seat != spared and (hidden := list(filter(unknown, ships))):
            gone = random.choice(hidden)
            rest = [ship for ship in ships if ship != gone]
            taken = {cell for ship in rest for cell in ship}
            places = filter(taken.isdisjoint, filter(unknown, places_for(rules.grid, len(gone))))
            state.fleets[seat] = (random.choice(list(places)), *rest)
    return state


@pytest.mark.parametrize("settings", [{}, {"salvo": True, "touching": True, "fleet": "classic"}])
@pytest.mark.slow
def test_it_passes_the_kits_checks(settings):
    check_game(GAME, settings=settings, swap_secrets=move_ships, games=1, positions=4)


def test_the_computer_places_at_once_and_shoots_until_it_misses():
    with Table(GAME, ["Ann", "Robot"], computers=["Robot"]) as table:
        assert table.waiting_for == ["Ann"]
        table.seal("Ann", FLEET)
        table.run()
        ships = {cell for ship in table.state.fleets["Robot"] for cell in ship}
        shoot(table, "Ann", next(f"А{n}" for n in range(1, 11) if (0, n, "А") not in ships))
        *hits, miss = table.state.moves[1:]
        assert ([move.bold for move in hits], miss.bold) == ([True] * len(hits), False)
        assert (miss.seat, table.waiting_for) == ("Robot", ["Ann"])


@pytest.mark.slow
def test_the_computer_needs_far_fewer_shots_than_chance():
    result = pbp("simulate", "battleship", "--computer=1", "--games=20", "--json")
    games = json.loads(result.stdout)["games"]
    assert {tuple(game["seats"]) for game in games} == {("Ann", "Bob")}
    shots = [game["orders_by_seat"]["Ann"] - 1 for game in games if game["winner"] == "Ann"]
    assert len(shots) >= 18
    assert mean(shots) < 58

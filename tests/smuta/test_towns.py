"""The legitimacy table, occupation, fortresses and sieges."""

import pytest

from tests.smuta.table import MOSCOW, POLES, REBELS, SHUISKYS, empty, rules_for

COSTS = {
    "S38": ("Волжские города", 5), "S44": ("Сев-Восточные города", 3),
    "S50": ("Северные города", 3), "S56": ("Западные города", 3), "S62": ("Южные города", 3),
    "S68 S74": ("Крепости", 8),
}  # fmt: skip
BLANKS = {
    "S39": ("volga", 2), "S45": ("north-east", 2), "S51": ("north", 2), "S57": ("west", 2),
    "S63": ("south", 2), "S69": ("fortresses", 3),
}  # fmt: skip
PRIZES = {
    "S40": ("volga", 3, "Кострома", 1), "S41": ("volga", 4, "Тверь", 2),
    "S42": ("volga", 5, "Углич", 2), "S43": ("volga", 6, "Ярославль", 2),
    "S46": ("north-east", 3, "Рязань", 2), "S47": ("north-east", 4, "Муром", 1),
    "S48": ("north-east", 5, "Суздаль", 1), "S49": ("north-east", 6, "Владимир", 1),
    "S52": ("north", 3, "Устюжна", 1), "S53": ("north", 4, "Вологда", 1),
    "S54": ("north", 5, "Белоозеро", 1), "S55": ("north", 6, "Галич", 1),
    "S58": ("west", 3, "Ржев", 1), "S59": ("west", 4, "Можайск", 1),
    "S60": ("west", 5, "Вязьма", 1), "S61": ("west", 6, "Калуга", 1),
    "S64": ("south", 3, "Белгород", 1), "S65": ("south", 4, "Воронеж", 1),
    "S66": ("south", 5, "Курск", 1), "S67": ("south", 6, "Чернигов", 1),
    "S70 first": ("fortresses", 4, "Орешек", 1),
    "S70 second": ("fortresses, ivangorod", 4, "Ивангород", 1),
    "S71 first": ("fortresses", 5, "Тула", 1),
    "S71 second": ("fortresses, kolomna", 5, "Коломна", 1),
    "S72": ("fortresses", 6, "Нижний Новгород", 2),
}  # fmt: skip


@pytest.fixture
def table():
    table = empty()
    table.set_legitimacy(REBELS, 8)
    return table


def held(table, party):
    places = table.rules.scenario.places
    return [place.ru for key, place in places.items() if table.game.holder(key) == party]


@pytest.mark.parametrize(("region", "cost"), COSTS.values(), ids=COSTS)
def test_a_roll_costs_its_regions_legitimacy(table, region, cost):  # S31
    table.set_legitimacy(REBELS, cost - 1)
    assert table.why(REBELS, f"бросок {region}") == "too_dear"
    table.set_legitimacy(REBELS, cost)
    table.politics(REBELS, f"бросок {region}", [1])


@pytest.mark.parametrize(("region", "highest"), BLANKS.values(), ids=BLANKS)
def test_a_low_roll_gives_nothing(table, region, highest):
    for die in range(1, highest + 1):
        table.politics(REBELS, f"roll {region}", [die])
    assert held(table, REBELS) == []


@pytest.mark.parametrize(("region", "die", "place", "vp"), PRIZES.values(), ids=PRIZES)
def test_a_roll_gives_the_place_in_its_row_and_its_vp(table, region, die, place, vp):  # S33 S193
    table.politics(REBELS, f"roll {region}", [die])
    assert (held(table, REBELS), table.game.vp(REBELS)) == ([place], vp)


def test_each_roll_is_paid_for_from_a_budget_that_comes_back(table):  # S32
    assert table.why(REBELS, "roll south 3 times") == "too_dear"
    table.politics(REBELS, "roll south twice", [3, 4])
    assert table.game.legitimacy(REBELS) == 8
    table.politics(REBELS, "roll volga, north", [3, 4])
    assert len(held(table, REBELS)) == 4


def test_legitimacy_may_be_read_as_spent_for_good():
    table = empty(legitimacy="spent")
    table.set_legitimacy(REBELS, 8)
    table.politics(REBELS, "roll south twice", [3, 4])
    assert table.game.legitimacy(REBELS) == 2


def test_a_rivals_town_passes_only_if_it_has_no_troops(table):  # S34 S35
    table.state.control.update(belgorod=POLES, voronezh=POLES)
    table.army("korela", POLES, "belgorod")
    table.politics(REBELS, "roll south twice", [3, 4])
    assert (held(table, POLES), held(table, REBELS)) == (["Белгород"], ["Воронеж"])
    assert table.game.vp(POLES) == 1


def test_troops_in_a_fortress_leave_the_other_of_a_pair(table):
    table.army("shein", MOSCOW, "tula")
    table.politics(REBELS, "roll fortresses", [5])
    assert held(table, REBELS) == ["Коломна"]


def test_standing_in_a_town_takes_it_but_not_a_fortress(table):  # S36 S37
    table.state.control["tver"] = POLES
    table.army("shein", REBELS, "tver")
    table.army("korela", REBELS, "kursk")
    table.army("bezzubtsev", REBELS, "tula")
    table.politics(REBELS)
    assert held(table, REBELS) == ["Тверь", "Курск"]


def test_the_lavra_gives_two_legitimacy_and_no_vp(table):  # S73
    before = table.game.legitimacy(MOSCOW)
    table.state.control["lavra"] = REBELS
    assert (table.game.legitimacy(REBELS), table.game.vp(REBELS)) == (10, 0)
    assert table.game.legitimacy(MOSCOW) == before - 2


@pytest.mark.parametrize("die", range(1, 7))
@pytest.mark.parametrize(("order", "need"), [("", 5), (" с осадой", 3)], ids=["S75", "S77"])
def test_a_leader_storms_on_five_or_with_a_marker_on_three(table, order, need, die):
    shein = table.army("shein", REBELS, "tula", "gentry siege")
    table.politics(REBELS, f"штурмовать Тулу{order}", [die])
    assert (table.game.holder("tula") == REBELS) == (die >= need)
    assert shein.units == ["gentry"]


def test_a_leader_storms_once_a_season_unless_told_not_to(table):
    table.army("shein", REBELS, "tula")
    assert table.why(REBELS, "storm tula; storm tula") == "tried"
    table.politics(REBELS, dice=[1])
    table.standing(REBELS, "storm: no")
    table.politics(REBELS, dice=[])


def test_a_detachment_may_not_storm(table):  # S76
    table.army("korela", REBELS, "tula")
    assert table.why(REBELS, "storm tula") == "no_leader_there"
    table.politics(REBELS, dice=[])


def test_the_great_fortresses_are_moscow_smolensk_and_novgorod():  # S78
    places = rules_for().scenario.places.values()
    assert [p.ru for p in places if p.kind == "great"] == ["Москва", "Смоленск", "Новгород"]


def test_a_great_fortress_takes_a_siege_and_a_siege_takes_a_marker(table):  # S79 S80
    table.army("shein", REBELS, "smolensk")
    assert table.why(REBELS, "storm smolensk") == "siege_only"
    assert table.why(REBELS, "besiege smolensk") == "no_marker"
    table.politics(REBELS, dice=[])


def test_a_siege_starts_when_the_marker_is_laid_and_rolls_every_season(table):  # S82 S83
    shein = table.army("shein", REBELS, "smolensk", "siege")
    table.politics(REBELS, dice=[])
    table.politics(REBELS, "осадить Смоленск", [3])
    assert shein.siege == "laid"
    table.politics(REBELS, dice=[4])


def test_a_six_takes_the_fortress_and_uses_up_the_marker(table):  # S81 S84 S88
    shein = table.army("shein", REBELS, "smolensk", "siege")
    table.politics(REBELS, "besiege smolensk", [6])
    assert (table.game.holder("smolensk"), shein.siege) == (REBELS, "")
    assert table.game.vp(MOSCOW) == 9


@pytest.mark.parametrize("die", range(1, 6))
def test_one_or_two_costs_the_besieger_a_unit_of_their_choice(table, die):  # S85 S86
    shein = table.army("shein", REBELS, "smolensk", "cossacks reiters siege")
    table.standing(REBELS, "losses: reiters")
    table.politics(REBELS, "besiege smolensk", [die])
    assert shein.units == (["cossacks"] if die <= 2 else ["cossacks", "reiters"])
    assert table.game.holder("smolensk") == MOSCOW


def test_a_laid_marker_is_lost_when_the_leader_leaves(table):  # S87
    shein = table.army("shein", REBELS, "smolensk", siege="laid")
    table.war(REBELS, "move shein to vyazma")
    assert shein.siege == ""


def test_the_besieger_may_recruit(table):  # S89
    shein = table.army("shein", REBELS, "smolensk", siege="laid")
    table.war(REBELS, "recruit shein: gentry, only", [3])
    assert (shein.units, shein.siege) == (["gentry"], "laid")


def test_smolensk_is_worth_three_and_six_to_the_poles(table):  # S196
    for party, vp in ((REBELS, 3), (POLES, 6)):
        table.state.control["smolensk"] = party
        assert table.game.vp(party) == vp


@pytest.mark.parametrize("place", ["novgorod", "pskov", "oreshek", "ivangorod"])
def test_the_shuiskys_score_double_in_the_north_west_under_their_own_marker(place):  # S197
    table = empty(5)
    table.state.control[place] = SHUISKYS
    assert table.game.vp(SHUISKYS) == 2 * table.rules.scenario.places[place].vp > 0
    table.state.control[place], table.state.tsar = "crown", "vasily-shuisky"
    assert table.game.vp(SHUISKYS) == 12


def test_a_detachment_does_not_keep_a_laid_marker_when_the_leader_leaves(table):  # S87
    table.army("shein", REBELS, "smolensk")
    korela = table.army("korela", REBELS, "smolensk", siege="laid")
    table.war(REBELS, "hold shein")
    assert korela.siege == "laid"
    table.war(REBELS, "move shein to vyazma")
    assert korela.siege == ""

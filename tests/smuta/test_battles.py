"""Battles. Sapieha attacks Shein from Rzhev; both have Strategy 2 and Tactics 2."""

import pytest

from pbp.games.smuta.rules.steps.combat import look_up
from tests.smuta.table import MOSCOW, POLES, REBELS, empty, rules_for, said

POLES_FIRST, MOSCOW_FIRST = [6, 1], [1, 6]
STRELTSY = "town-streltsy "  # fire 2, melee 1
GENTRY = "gentry "  # fire 1, melee 2
COSSACKS = "cossacks "  # melee 2


def field(attackers, defenders, place="tver", origin="rzhev", **readings):
    table = empty(**readings)
    table.sapieha = table.army("sapieha", POLES, origin, attackers)
    table.shein = table.army("shein", MOSCOW, place, defenders)
    table.attack = lambda *dice: table.war(POLES, f"move sapieha to {place}", dice)
    return table


def fortress(attackers, defenders):
    return field(attackers, defenders, "tula", "oryol")


def strikes(table):
    lines = [entry for entry in table.state.log if entry.message.key == "smuta.log_strike"]
    return [(e.party, e.message.values["fire"], e.message.values["strength"]) for e in lines]


def test_armies_that_meet_go_through_evasion_initiative_fire_and_melee():  # S140 S141 S149
    table = field(GENTRY * 2, GENTRY)
    table.standing(MOSCOW, "defence: evade")
    table.attack(3, *POLES_FIRST, 1, 1, 6)
    keys = [entry.message.key.removeprefix("smuta.log_") for entry in table.state.log]
    assert keys[keys.index("attacks") :] == [
        "attacks", "evasion", "roll_off", "initiative", "strike", "strike", "strike", "losses",
        "battle_won", "to_track",
    ]  # fmt: skip
    assert [fire for _, fire, _ in strikes(table)] == [True, True, False]


@pytest.mark.parametrize(("defender", "need"), [("shein", 4), ("skopin", 3), ("basmanov", 5)])
def test_evasion_needs_four_after_both_strategies(defender, need):  # S142 S143
    for die in (need - 1, need):
        table = empty()
        table.army("sapieha", POLES, "rzhev", GENTRY)
        piece = table.army(defender, MOSCOW, "tver")
        table.standing(MOSCOW, "defence: evade; standing evasion: uglich")
        table.war(POLES, "move sapieha to tver", [die])
        assert piece.place == ("uglich" if die == need else "")


def test_nobody_evades_to_the_attackers_point_or_to_an_enemy_leader():  # S136 S137 S144
    table = field(GENTRY, GENTRY)
    table.army("bolotnikov", REBELS, "moscow")
    table.army("korela", REBELS, "uglich")
    table.standing(MOSCOW, "defence: evade; standing evasion: ask")
    table.attack(6)
    assert table.state.questions[MOSCOW].options == ("uglich", "volochyok")


@pytest.mark.parametrize(
    ("second", "wish", "tactics"),
    [
        ("basmanov", "default", 2),
        ("skopin", "default", 3),
        ("skopin", "shein", 2),
        ("lisowski", "lisowski", 2),
    ],
)
def test_the_commanding_leaders_tactics_are_added_for_initiative(
    second, wish, tactics
):  # S145 S146
    table = field(COSSACKS, COSSACKS)
    table.army(second, MOSCOW, "tver")
    table.standing(MOSCOW, f"commander: {wish}")
    table.attack(*MOSCOW_FIRST, 6)
    assert [roll[1:] for roll in table.logged("roll_off")[-1]["rolls"]] == [(1, 2), (6, tactics)]


def test_the_winner_of_the_initiative_strikes_first_in_the_phase_they_pick():  # S147 S148 S150
    table = field(STRELTSY * 2 + GENTRY, STRELTSY * 3)
    table.standing(POLES, "initiative: fire; standing retreat: retreat")
    table.attack(*POLES_FIRST, 5, 1, 6, 6)
    assert strikes(table) == [
        (POLES, True, 5),
        (MOSCOW, True, 2),  # the one survivor replies
        (POLES, False, 4),
        (MOSCOW, False, 1),  # and strikes as it falls
    ]
    assert (len(table.sapieha.units), table.shein.units) == (2, [])


def test_strength_picks_the_column_and_the_die_the_row():  # S151 S158
    table = field(COSSACKS * 3, COSSACKS * 3)
    table.standing(POLES, "retreat: 3")
    table.attack(*POLES_FIRST, 4, 1)
    assert len(table.shein.units) == 1
    line = next(e.message for e in table.state.log if e.message.key == "smuta.log_strike")
    assert said(line) == "Melee: strength 6, die 4; column 5-7, row 4: the enemy loses 2 units."


def test_a_dash_is_no_loss():  # S172
    table = field(COSSACKS, COSSACKS)
    table.standing(POLES, "retreat: retreat")
    table.attack(*POLES_FIRST, 1, 1)
    assert table.sapieha.units == table.shein.units == ["cossacks"]


@pytest.mark.parametrize(("wish", "left"), [("default", "reiters"), ("reiters", "cossacks")])
def test_the_side_that_is_hit_picks_its_losses(wish, left):  # S152
    table = field(COSSACKS, "cossacks reiters")
    table.standing(MOSCOW, f"losses: {wish}; standing retreat: 1")
    table.attack(*POLES_FIRST, 1, 6, 1)
    assert table.shein.units == [left]


@pytest.mark.parametrize(
    ("units", "die", "row"),
    [("hussars", 1, 2), ("hussars hussars", 1, 2), ("hussars", 6, 6), ("cossacks", 2, 2)],
)
def test_hussars_add_one_to_the_die(units, die, row):  # S127 S153
    table = field(units, COSSACKS)
    table.standing(POLES, "retreat: retreat")
    table.attack(*POLES_FIRST, die, *([1] if units == "cossacks" else []))
    assert table.logged("strike")[0]["row"] == row


def test_a_side_may_retreat_after_a_round_and_is_away_two_seasons():  # S155 S156 S194
    table = field(COSSACKS, COSSACKS)
    table.standing(MOSCOW, "retreat: ask")
    table.attack(*POLES_FIRST, 1, 1)
    table.post(MOSCOW, "выбираю бой", [1, 1])
    table.post(MOSCOW, "отступаю", [])
    assert (table.shein.status, table.shein.due, table.shein.units) == ("track", 2, ["cossacks"])
    assert (table.players[POLES].vp, table.players[MOSCOW].vp) == (1, 0)


def test_rounds_go_on_until_the_loser_goes_on_the_track():  # S157
    table = field(COSSACKS, COSSACKS)
    table.attack(*POLES_FIRST, 1, 1, 1, 6)
    assert (table.sapieha.status, table.sapieha.due, table.shein.place) == ("track", 2, "tver")


@pytest.mark.parametrize(("dice", "loser"), [((2, 1), "shein"), ((1, 1), "sapieha")])
def test_a_battle_may_be_read_as_one_round_that_the_heavier_losses_lose(dice, loser):
    table = field(COSSACKS * 2, COSSACKS * 2, battle="single")
    table.attack(*POLES_FIRST, *dice)
    assert [army.id for army in table.view().track] == [loser]


def test_a_rout_costs_three_units_and_two_seasons():  # S159 S160 S161
    table = fortress(COSSACKS * 4, COSSACKS * 5)
    table.standing(MOSCOW, "refuge: shelter")
    table.attack(*POLES_FIRST, 6)
    assert (len(table.shein.units), table.shein.status, table.shein.due) == (2, "track", 2)


def test_armies_that_fall_together_score_nothing():
    table = field(COSSACKS, COSSACKS)
    table.standing(POLES, "initiative: fire")
    table.attack(*POLES_FIRST, 6, 6)
    assert len(table.view().track) == 2 and not any(player.vp for player in table.players.values())


def test_an_attacker_who_cannot_hurt_or_be_hurt_retreats():
    def blunt(scenario):
        scenario["units"]["cossacks"]["melee"] = 0

    table = field(COSSACKS, COSSACKS, change=blunt)
    table.attack(*POLES_FIRST)
    assert table.sapieha.status == "track"


def test_a_combat_card_is_played_by_standing_order():
    table = field(COSSACKS, COSSACKS)
    table.give(POLES, "fortified-camp")
    table.give(MOSCOW, "fortified-camp")
    for party in (POLES, MOSCOW):
        table.standing(party, "combat: all")
    table.attack(*POLES_FIRST, 2, 2)
    assert [strike["row"] for strike in table.logged("strike")] == [2, 4]
    assert (table.players[POLES].hand, table.players[MOSCOW].hand) == (["fortified-camp"], [])


def test_a_retreat_may_be_into_ones_own_fortress():  # S162
    table = fortress(COSSACKS, COSSACKS)
    table.standing(MOSCOW, "retreat: 1; standing refuge: shelter")
    table.attack(*POLES_FIRST, 1, 1)
    assert (table.shein.place, table.shein.inside, table.players[POLES].vp) == ("tula", True, 1)


def test_one_commander_may_go_inside_before_any_die():  # S163 S164
    table = fortress(COSSACKS, COSSACKS)
    valuev = table.army("valuev", MOSCOW, "tula")
    table.standing(MOSCOW, "defence: shelter; standing garrison: valuev")
    table.attack()
    assert (valuev.inside, table.shein.status, table.players[POLES].vp) == (True, "track", 0)


def test_nobody_shelters_in_anothers_fortress():
    table = fortress(COSSACKS, "")
    table.state.control["tula"] = REBELS
    table.standing(MOSCOW, "defence: shelter; standing refuge: shelter")
    table.attack()
    assert table.shein.status == "track"


def besieged():
    table = fortress(COSSACKS, COSSACKS)
    table.standing(MOSCOW, "defence: shelter")
    table.attack()
    return table


def test_the_besieged_neither_recruit_nor_march_until_the_enemy_leaves():  # S165
    table = besieged()
    assert (
        table.why(MOSCOW, "recruit shein")
        == table.why(MOSCOW, "move shein to kaluga")
        == "besieged"
    )
    table.war(POLES, "move sapieha to oryol")
    assert not table.shein.inside


def test_a_fortress_with_an_army_inside_falls_as_any_other_and_the_army_with_it():  # S166 S167
    table = besieged()
    table.politics(POLES, dice=[4])
    assert table.shein.inside
    table.politics(POLES, dice=[5])
    assert (table.game.holder("tula"), table.shein.status, table.shein.units) == (POLES, "dead", [])


@pytest.mark.parametrize(("dice", "inside"), [((6,), False), ((1, 6), True)])
def test_the_besieged_may_sally_out_and_if_beaten_go_back(dice, inside):  # S168
    table = besieged()
    table.war(MOSCOW, "Шеин делает вылазку", [6, 1, *dice])
    assert (table.shein.place, table.shein.inside) == ("tula", inside)
    assert (table.sapieha.place == "tula") == inside


def test_the_besieged_join_a_relief():  # S169
    table = besieged()
    table.army("valuev", MOSCOW, "kaluga", COSSACKS)
    table.war(MOSCOW, "move valuev to tula", [6, 1, 6])
    assert strikes(table) == [(MOSCOW, False, 4)]
    assert len(table.game.army(MOSCOW, "tula")) == 2


@pytest.mark.parametrize(("wish", "strength"), [("default", 10), ("shein, valuev", 6)])
def test_only_two_commanders_fight_in_a_relief(wish, strength):  # S170
    table = besieged()
    table.army("valuev", MOSCOW, "kaluga", COSSACKS * 2)
    table.army("basmanov", MOSCOW, "kaluga", COSSACKS * 3)
    table.standing(MOSCOW, f"relief: {wish}")
    table.war(MOSCOW, "move valuev, basmanov to tula", [6, 1, 5])
    assert strikes(table) == [(MOSCOW, False, strength)]


def test_both_tables_have_seven_columns():  # S171
    combat = rules_for().scenario.combat
    for phase in ("fire", "melee"):
        assert [look_up(combat, phase, strength, 1)[0] for strength in range(1, 19)] == [
            "1", "2", *["3-4"] * 2, *["5-7"] * 3, *["8-11"] * 4, *["12-15"] * 4, *["16+"] * 3,
        ]  # fmt: skip


ROWS = {
    "S173": ("fire", 1, "----???"), "S174": ("fire", 2, "---????"), "S175": ("fire", 3, "--?????"),
    "S176": ("fire", 4, "-??????"), "S177": ("fire", 5, "-??????"), "S178": ("fire", 6, "???????"),
    "S179": ("melee", 1, "---????"), "S180": ("melee", 2, "--?????"),
    "S181": ("melee", 3, "--?????"), "S182": ("melee", 4, "-?????!"),
    "S183": ("melee", 5, "?????!!"), "S184": ("melee", 6, "????!!!"),
}  # fmt: skip


@pytest.mark.parametrize(("phase", "die", "row"), ROWS.values(), ids=ROWS)
def test_the_tables_keep_the_surviving_dashes_and_routs(phase, die, row):
    combat = rules_for().scenario.combat
    cells = [look_up(combat, phase, strength, die)[1] for strength in (1, 2, 4, 7, 11, 15, 40)]
    assert "".join("?" if isinstance(cell, int) and cell > 0 else cell for cell in cells) == row

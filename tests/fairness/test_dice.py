import hmac
from collections import Counter

import pytest

from pbp.fairness.dice import FairDice

INPUTS = {"seed": "seed", "page_id": 17, "counter": 4, "post": "Ход: А2\nБ3", "time": 1700000000}


def test_a_roll_can_be_recomputed_by_hand():
    dice = FairDice(**INPUTS)
    digest = hmac.new(b"seed", "pbp-dice\n17\n4\n1700000000\nХод: А2\nБ3".encode(), "sha256")
    assert dice.below(10**9) == int(digest.hexdigest(), 16) % 10**9
    assert dice.counter == 5


@pytest.mark.parametrize("name", INPUTS)
def test_every_input_changes_the_roll(name):
    other = INPUTS | {name: INPUTS[name] * 2}
    assert FairDice(**other).below(2**64) != FairDice(**INPUTS).below(2**64)


def test_dice_go_on_from_a_saved_counter():
    dice = FairDice(**INPUTS)
    dice.below(6)
    resumed = FairDice(**INPUTS | {"counter": dice.counter})
    assert resumed.below(2**64) == dice.below(2**64)


def test_every_face_comes_up_as_often():
    dice = FairDice(**INPUTS)
    faces = Counter(dice.below(6) for _ in range(12000))
    assert sorted(faces) == list(range(6))
    assert sum((count - 2000) ** 2 / 2000 for count in faces.values()) < 20.5  # p = 0.001


def test_rejection_removes_the_bias_of_a_remainder():
    # By remainder alone, half of these would fall in the lowest third.
    dice, third = FairDice(**INPUTS), 2**254
    low = sum(dice.below(3 * third) < third for _ in range(3000))
    assert 900 < low < 1100
    assert dice.counter > 3800


@pytest.mark.parametrize("bound", [0, -1, 2**256 + 1])
def test_an_impossible_die_is_refused(bound):
    with pytest.raises(ValueError, match="sides"):
        FairDice(**INPUTS).below(bound)

"""An order word that stands alone beside an order. The cases are model-written."""

import pytest

from pbp.core.errors import Unreadable
from pbp.core.rules import Post, Sighting
from pbp.games.smuta import GAME
from pbp.testing import Table as Wiki
from tests.smuta.table import REBELS, Table, said

KURSK, BRYANSK = "move bolotnikov to kursk", "move bolotnikov to bryansk"
RECRUIT, AMBUSH = "recruit bolotnikov", "standing combat: ambush"
STEPS = {
    "Казна!": "play treasury",
    "Казна; бросок Юг": "play treasury; roll south",
    "Казна;\nбросок Юг": "play treasury; roll south",
    "Казна. Юг. Набор.": f"play treasury; roll south; {RECRUIT}",
    "Treasury; South; recruit": f"play treasury; roll south; {RECRUIT}",
    "бросок Юг, «Казна»": "roll south; play treasury",
    "бросок Юг\nКазна\nВсем удачи!": "roll south; play treasury",
    "1. Казна\n2. бросок Юг": "play treasury; roll south",
    "North\nWest\nBolotnikov to Kursk": f"roll north; roll west; {KURSK}",
    "Cards:\nTreasury\nBlessing\nroll South": "play treasury; play blessing; roll south",
    "Politics\nTreasury\nroll South": "play treasury; roll south",
    "roll North\nWar: recruit!": f"roll north; {RECRUIT}",
    "play Treasury, Blessing!": "play treasury; play blessing",
    "roll North and recruit!": f"roll north; {RECRUIT}",
    "roll North. I'll recruit!": f"roll north; {RECRUIT}",
    "бросок Юг. Набираю!": f"roll south; {RECRUIT}",
    "Bolotnikov to Bryansk with Ambush!": f"{BRYANSK}; {AMBUSH}",
    "Bolotnikov to Bryansk (Ambush)": f"{BRYANSK}; {AMBUSH}",
    # As a step or as talk, these say the same.
    "Набор\nБолотников набирает": RECRUIT,
    "Attack!\nBolotnikov to Bryansk": BRYANSK,
    "Bolotnikov to Bryansk. Attack!": BRYANSK,
}
# What is typed, the word in doubt, and the rest of the order.
DOUBTS = [
    ("Казна\nбросок Юг", "Казна", "roll south"),
    ("Казна: бросок Юг", "Казна", "roll south"),
    ("Казна — бросок Юг", "Казна", "roll south"),
    ("Казна... бросок Юг", "Казна", "roll south"),
    ("бросок Юг. Казна!", "Казна", "roll south"),
    ("бросок Юг. Казна))", "Казна", "roll south"),
    ("играю Казну, Казна!", "Казна", "play treasury"),
    ("Север\nбросок Север", "Север", "roll north"),
    ("Набор\nбросок Юг", "Набор", "roll south"),
    ("На Юг! Болотников в Курск", "На Юг", KURSK),
    ("Засада! Болотников в Брянск", "Засада", BRYANSK),
    ("Bolotnikov to Kursk (South)", "South", KURSK),
    ("attack! roll North", "attack", "roll north"),
    ("Attack!\nBolotnikov to Kursk", "Attack", KURSK),
    ("roll North, recruit!", "recruit", "roll north"),
    ("roll North. Hold!", "Hold", "roll north"),
    ("Evade! roll North", "Evade", "roll north"),
]


@pytest.fixture(scope="module")
def table():
    return Table()


def read(table, text):
    return str(table.rules.parse_post(table.state, REBELS, text, Post(0, 0)))


@pytest.mark.parametrize(("typed", "meant"), STEPS.items())
def test_a_word_that_is_set_out_as_a_step_is_one(table, typed, meant):
    assert read(table, typed) == meant


@pytest.mark.parametrize(("typed", "word", "rest"), DOUBTS)
def test_a_word_that_may_be_a_heading_or_an_exclamation_gets_a_question(table, typed, word, rest):
    with pytest.raises(Unreadable) as caught:
        read(table, typed)
    message = caught.value.message
    assert said(message).startswith(f"“{word}”: I cannot tell whether this is a step or a remark.")
    assert read(table, said(message.values["nearest"])) == rest
    assert table.rules.sight(table.state, REBELS, typed) is not Sighting.CHAT


def test_of_two_exclamations_neither_is_offered(table):
    with pytest.raises(Unreadable) as caught:
        read(table, "Казна! Юг!")
    assert caught.value.message.values["nearest"] is None


@pytest.mark.parametrize(
    ("post", "example"),
    [
        ("== Казна ==\nХод: бросок Юг", "play Treasury"),
        ("'''Казна'''\nбросок Юг", "play Treasury"),
        ("Move: roll South. Recruit!", "Ivan Bolotnikov recruits"),
    ],
)
def test_the_referee_asks_and_plays_nothing(post, example):
    settings = {"scenario": "short", "parties": "Ann=muscovite, Bob=polish, Vera=rebel"}
    with Wiki(GAME, ["Ann", "Bob", "Vera"], settings=settings) as wiki:
        wiki.post("Vera", post)
        (reply,) = wiki.run()
        assert f"for example, {example}." in reply and "add to: roll: Southern towns." in reply
        assert not wiki.state.players[REBELS].plans

"""Ways of saying "I'll wait". The cases are model-written."""

import pytest

from pbp.core.errors import Unreadable
from pbp.core.rules import Post, Sighting
from pbp.games.smuta import GAME
from pbp.testing import Table as Wiki
from tests.smuta.table import MOSCOW, REBELS, Table, said

PLAIN = [
    "I'm waiting",
    "Let me wait",
    "I'd rather wait",
    "I'm going to wait",
    "I'll hold off for now",
    "I'll wait my turn",
    "I'll wait for the others to move",
    "Подождём",
    "Выжидаю",
    "Повременю",
    "Буду ждать",
    "Лучше подожду",
    "Подожду немного",
    "Дождусь своей очереди",
]
LIKELY = [
    "I'll wait for Moscow to move",
    "I'll wait till the others have moved",
    "I'm waiting for Ann to move",
    "I'll move after Moscow",
    "I'll decide when my turn comes",
    "Let the others go first",
    "Подожду Аню",
    "Дождусь хода поляков",
    "Я хожу последним, так что подожду",
    "Отдам приказ в свою очередь",
]
TALK = [
    "Жду ваших ходов",
    "Жду не дождусь",
    "Не буду ждать",
    "I can't wait to see this",
    "I don't want to wait",
    "I'm waiting for my letter",
    "Bob is waiting",
    "Do I have to wait?",
    "wait a sec",
]


@pytest.fixture(scope="module")
def table():
    return Table()


def read(table, text, party=REBELS):
    return str(table.rules.parse_post(table.state, party, text, Post(0, 0)))


def refusal(table, text, party=REBELS):
    with pytest.raises(Unreadable) as caught:
        read(table, text, party)
    return caught.value.message


@pytest.mark.parametrize("typed", PLAIN)
def test_plain_words_are_the_order(table, typed):
    assert read(table, typed) == "wait"


@pytest.mark.parametrize("typed", LIKELY)
def test_other_words_get_the_order_to_copy(table, typed):
    assert said(refusal(table, typed)).endswith("The nearest legal order, to copy: wait.")


def test_only_one_who_owes_an_order_is_asked_and_only_about_their_own_waiting():
    table = Table()

    def asked():
        lines = (*PLAIN, *LIKELY, *TALK)
        return [it for it in lines if table.rules.sight(table.state, REBELS, it) != Sighting.CHAT]

    assert asked() == PLAIN + LIKELY
    table.post(REBELS, "pass season")
    assert asked() == []


def test_one_whose_turn_has_come_is_told_so(table):
    assert "Your turn has come" in said(refusal(table, "I'll wait for the Poles", MOSCOW))


def test_the_other_steps_stay_in_the_offer(table):
    offer = refusal(table, "roll North. I'll wait for Ann").values["nearest"]
    assert read(table, said(offer)) == "roll north; wait"


def test_going_after_an_enemy_is_an_attack(table):
    assert read(table, "I'll go after Basmanov") == "move bolotnikov to bryansk"


def test_the_referee_answers_with_or_without_the_label():
    settings = {"scenario": "short", "parties": "Ann=muscovite, Bob=polish, Vera=rebel"}
    with Wiki(GAME, ["Ann", "Bob", "Vera"], settings=settings, language="ru") as wiki:
        seats = {player.seat: party for party, player in wiki.state.players.items()}
        seat = next(seat for seat in seats if seats[seat] != wiki.state.awaited)
        wiki.post(seat, "Подожду, что скажет Аня")
        assert "его можно скопировать: жду." in wiki.run()[0]
        wiki.post(seat, "Ход: дождусь своей очереди")
        assert "Принято: жду." in wiki.run()[0]
        assert seat not in wiki.waiting_for

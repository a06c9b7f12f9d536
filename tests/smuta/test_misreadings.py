"""Words that could be played otherwise than they were meant. The cases are model-written."""

from random import Random

import pytest

from pbp.core.errors import Ambiguous, Unreadable
from pbp.core.rules import Post, Sighting
from tests.smuta.table import MOSCOW, POLES, REBELS, Table, said

TWO_MARCHES = "move basmanov to oryol; move mstislavsky to tula"
TO_BOLKHOV = "move basmanov to bolkhov; move mstislavsky to bolkhov"
READINGS = {
    "Басманов идёт в Орёл, Мстиславский в Тулу": TWO_MARCHES,
    "Басманов идёт в Орёл, а Мстиславский — в Тулу": TWO_MARCHES,
    "Басманов идёт в Орёл Мстиславский в Тулу": TWO_MARCHES,
    "move Basmanov to Oryol and Mstislavsky to Tula": TWO_MARCHES,
    "Басманов идёт в Орёл, Мстиславский и Валуев в Тулу": (
        "move basmanov to oryol; move mstislavsky, valuev to tula"
    ),
    "move Basmanov and Mstislavsky to Bolkhov": TO_BOLKHOV,
    "в Болхов идут Басманов и Мстиславский": TO_BOLKHOV,
    "Басманов набирает казаков, Мстиславский дворян": (
        "recruit basmanov, cossacks; recruit mstislavsky, gentry"
    ),
    "все набирают": "recruit basmanov; recruit mstislavsky",
    "сыграть Казну и Благословение": "play treasury; play blessing",
    "сыграть Голод, Лжедмитрий I": "play famine, dmitry-1",
    "на Болотникова играю Голод": "play famine, bolotnikov",
    "1) бросок Юг; 2) бросок Север": "roll south; roll north",
    "1)бросок Юг\n  2)бросок Север": "roll south; roll north",
    "1. бросок Юг. 2. бросок Север": "roll south; roll north",
    "Политика: 1) бросок Юг, 2) бросок Север": "roll south; roll north",
    "бросок Юг, 2 раза": "roll south; roll south",
    "бросок Юг 3 раза": "roll south; roll south; roll south",
    "2 броска на Юг": "roll south; roll south",
    "два броска: Юг и Север": "roll south; roll north",
    "Басманов набирает казаков: 2.": "recruit basmanov, cossacks, cossacks, only",
    "Мстиславский (Калуга) идёт под Тулу": "move mstislavsky to tula",
    "Басманов идёт через Болхов в Тулу через Орёл": "move basmanov to tula via bolkhov, oryol",
    "Мстиславский идёт в г. Тулу": "move mstislavsky to tula",
    "Басманов из Брянска атакует Болотникова в Путивле": "move basmanov to putivl",
    "Басманов атакует Болотникова через Севск": "move basmanov to putivl via sevsk",
    "бросок Юг за 6": "roll south; roll south",
    "бросок Юг и Север по 2 раза": "roll south; roll south; roll north; roll north",
    "бросок Юг, и ещё раз": "roll south; roll south",
    "spend 8: Volga, South": "roll volga; roll south",
    "Mstislavsky attacks Tula fortress": "move mstislavsky to tula",
    "Mstislavsky to Tula not Rzhev": "move mstislavsky to tula",
    "играю обе Вольницы на Басманова": "play free-cossacks, basmanov; play free-cossacks, basmanov",
    "Famine ×2 on Bolotnikov": "play famine, bolotnikov; play famine, bolotnikov",
    "Roll 2: South, West": "roll south; roll west",
    "2×South": "roll south; roll south",
    "roll South everyone holds": "roll south; hold basmanov; hold mstislavsky",
    "бросок Юг 2 раза Басманов в Орёл ой нет лучше в Курск": (
        "roll south; roll south; move basmanov to kursk"
    ),
    "Basmanov will then go down to Kursk": "move basmanov to kursk",
    "I take no action in the political phase. In the military phase Basmanov holds": (
        "pass politics; hold basmanov"
    ),
    "а) бросок Юг\nб) кидаю разок на Север": "roll south; roll north",
    "roll South; wait": "roll south; wait",
    "roll South, pass": "roll south; pass war",
    "бросок сев": "roll north",
    "Roll 1: South\nRoll 2: West": "roll south; roll west",
    "Two rolls:\nSouth\nWest": "roll south; roll west",
    "Играю две карты: Казну и Благословение": "play treasury; play blessing",
    "Basmanov to Oryol Mstislavsky holds": "move basmanov to oryol; hold mstislavsky",
    "Басманов атакует в Чернигове Лжедмитрия": "move basmanov to chernigov",
    "наказ по обороне: уклоняться": "standing defence: evade",
}


@pytest.fixture(scope="module")
def table():
    return Table()


@pytest.mark.parametrize(("typed", "meant"), READINGS.items())
def test_an_order_is_read_as_it_was_meant(table, typed, meant):
    for text in (typed, meant):
        assert str(table.rules.parse(table.state, MOSCOW, text)) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "Mstislavsky moves to Tula by Serpukhov",
        "Мстиславский идёт в Тулу мимо Серпухова",
        "Мстиславский идёт на Тулу с Калуги",
        "Мстиславский идёт в Тулу/Серпухов",
        "Басманов набирает казаков Мстиславский дворян",
        "Беззубцев идёт в Орёл без Басманова",
        "Басманов атакует Болотникова в Севске",
        "Басманов набирает 0 казаков",
        "Басманов набирает казаков, дворян, 2",
        "бросок Юг (3)",
        "бросок Юг за 7",
        "Basmanov attacks Putivl, keep Ambush",
        "roll North-east, and again",
        "play two cards Blessing and Treasury",
        "Басманов идёт в Тулу через Болхов в Орёл",
        "Basmanov recruits Mercenaries",
        "Basmanov to Oryol threatening Kursk",
        "три броска: Юг и Север",
        "бросок Северо-Запад",
        "roll south-west",
        "Roll 2: North",
        "Ходят слухи про поляков",
    ],
)
def test_words_with_no_one_clear_reading_are_not_played(table, typed):
    with pytest.raises((Ambiguous, Unreadable)):
        table.rules.parse(table.state, MOSCOW, typed)


@pytest.mark.parametrize(
    ("party", "line"),
    [
        (REBELS, "Басманов атакует Болотникова"),
        (REBELS, "Лжедмитрий атакует"),
        (REBELS, "Атакуем Басманова!"),
        (MOSCOW, "Болотников осаждает Тулу"),
        (MOSCOW, "Болотников играет Голод"),
        (MOSCOW, "Poles play Rumours"),
        (MOSCOW, "Жду Басманова"),
        (POLES, "Go Poland!"),
        (POLES, "Иду на Москву!"),
    ],
)
def test_news_and_boasts_are_not_taken_for_orders(table, party, line):
    assert table.rules.sight(table.state, party, line) is not Sighting.ORDER


def test_ones_only_army_need_not_be_named_in_what_is_plainly_an_order(table):
    assert table.rules.sight(table.state, REBELS, "бросок Юг; иду в Курск") is Sighting.ORDER


# Each has a word that could be a verb, a card, a region or a place.
REMARKS = """on the train sorry|just a draft|hold on|hold on please|stay|I'll stay|stand by|go go go
I must go|wait|wait a sec|oh wait|can't wait|sorry for the wait|I got a raise|a raise|skip|skip that
mine|my fall|the rest|I rest|resting|I'm sitting|keep it|my treasury|Blessings|my blessing|bless
I give my blessing|a famine|the rumours|I'm in the north|hello to the south|I'm in Kursk|Go Poland
I'm going to Moscow|heading to Tula|On to Moscow|run away|a storm|a hit|no charge|I return|all
everyone waits|a contest|I'm on the Volga|well played|good move|have a go|on hold|a pass|I'm moving
стоит|оно того стоит|жду|ждём|я жду|все ждут|сижу|отдыхаю|я на месте|держит|убегаю|всё|у меня голод
ходят слухи|слухи ходят о поляках|моя казна|я в наряде|благо|я на юге|привет с Волги|я в Курске
я в Москву|На Москву|возвращаюсь в Тулу|еду в Тулу|пополняю|покупаю|собирает|удар|даю благословение
мой пас|пропуск|Гулять так гулять|это засада|у нас шатость|выступаю|спорю|на север бы|стою
за царя|sort of|вот засада|пока всё|мы в Туле"""
ORDERS = (
    "roll North-east|бросок Юг|Volga|play Blessing|Bolotnikov to Kursk|Болотников набирает"
    "|Наёмники на Болотникова|roll West; Bolotnikov holds|standing defence: shelter|war: pass"
)


def posted(table, text):
    """The order, or the one that is offered in its place."""
    try:
        return table.rules.parse_post(table.state, REBELS, text, Post(0, 0)), True
    except (Ambiguous, Unreadable) as refusal:
        values = refusal.message.values
        if not values["nearest"] or values["kind"] == "sample":
            return None, False
        return posted(table, said(values["nearest"]))[0], False


def test_small_talk_beside_an_order_adds_nothing_to_it_or_to_the_offer(table):
    random, wrong = Random(18), []
    for remark in REMARKS.replace("\n", "|").split("|"):
        for order in random.sample(ORDERS.split("|"), 3):
            text = random.choice((". ", ", ", "! ", "\n")).join(random.sample((order, remark), 2))
            read, is_played = posted(table, text)
            meant = posted(table, order)[0]
            if read and (read != meant if is_played else set(read.steps) - set(meant.steps)):
                wrong.append((text, str(read)))
    assert not wrong


def test_two_copies_of_a_card_are_not_offered_as_one(table):
    assert str(posted(table, "play both my Blessings; roll West")[0]) == "roll west"


def test_a_town_in_a_condition_is_not_the_card_with_that_word_in_its_name(table):
    offered = posted(table, "Болотников идёт в Курск при условии, что город свободен")[0]
    assert "combat" not in str(offered)


def test_what_depends_on_a_condition_that_is_not_understood_is_not_offered(table):
    for condition in ("Should Basmanov stay,", "Granted Basmanov stays,"):
        text = f"roll West. {condition} Bolotnikov attacks Bryansk; otherwise he holds"
        assert str(posted(table, text)[0]) == "roll west"


def test_the_reply_says_what_may_be_left_out_or_is_still_owed():
    def reply(text, *hand):
        table = Table()
        table.players[REBELS].hand[:] = hand
        order = table.rules.parse(table.state, REBELS, text)
        return said(table.rules.reply_to(table.state, REBELS, order))

    assert reply("play Blessing") == reply("play Blessing", "blessing")
    assert "not in your hand" in reply("play Blessing")
    assert "political phase only" in reply("pass")
    assert reply("pass season") == "Understood: politics: pass; war: pass."

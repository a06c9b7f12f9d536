"""Orders as people type them. The cases are model-written."""

from random import Random

import pytest

from pbp.core.errors import Ambiguous, Refusal, Unreadable
from pbp.core.rules import Sighting
from pbp.games.smuta.rules.notation.vocabulary import VALUES, VERBS
from pbp.games.smuta.rules.orders import Step
from pbp.games.smuta.rules.speech import say
from pbp.games.smuta.rules.standing import SUBJECTS
from tests.smuta.table import MOSCOW, REBELS, Table, said

TO_TULA = "move mstislavsky to tula"
TO_BOLKHOV = "move basmanov to bolkhov; move mstislavsky to bolkhov"
READINGS = {
    "Мстиславский идёт в Тулу": TO_TULA,
    "МСТИСЛАВСКИЙ ИДЕТ В ТУЛУ!": TO_TULA,
    "мстисл идет в тул": TO_TULA,
    "Фёдор Мстиславский идёт к Туле.": TO_TULA,
    "Ф. Мстиславский выступает на Тулу": TO_TULA,
    "иду Мстиславским из Калуги в Тулу": TO_TULA,
    "Мстисла́вский\u00a0иде\u0308т в Тyлу": TO_TULA,
    "Mstislavsky moves to Tula": TO_TULA,
    "move Mstislavsky's army to Tula": TO_TULA,
    "Mstislavsky marc to Тула": TO_TULA,
    "Мстиславский атакует Тулу": TO_TULA,
    "Мстиславский идёт в Коломну через Серпухов": "move mstislavsky to kolomna via serpukhov",
    "Мстиславский идёт через Серпухов в Коломну": "move mstislavsky to kolomna via serpukhov",
    "Мстиславский идёт Серпухов → Коломна": "move mstislavsky to kolomna via serpukhov",
    "Басманов идёт к Орлу": "move basmanov to oryol",
    "Басманов идёт к Ельцу": "move basmanov to yelets",
    "Басманов идёт в Новгород": "move basmanov to novgorod",
    "Басманов идёт к Нижнему Новгороду": "move basmanov to nizhny",
    "Басманов идёт в Лавру": "move basmanov to lavra",
    "Басманов идёт в Старую Руссу": "move basmanov to staraya-russa",
    "Басманов атакует Болотникова": "move basmanov to putivl",
    "Басманов и Мстиславский идут в Болхов": TO_BOLKHOV,
    "Басманов стоит, Мстиславский идёт в Тулу": f"hold basmanov; {TO_TULA}",
    "Басманов набирает, а Мстиславский идёт в Тулу": f"recruit basmanov; {TO_TULA}",
    "бросок Юг, Басманов и Мстиславский идут в Болхов": (f"roll south; {TO_BOLKHOV}"),
    "Басманов набирает стрельцов, казаков и осаду": (
        "recruit basmanov, town-streltsy, cossacks, siege"
    ),
    "Басманов набирает 2 пеших казаков": "recruit basmanov, foot-cossacks, foot-cossacks, only",
    "recruit Basmanov: gentry x2, cossacks": "recruit basmanov, gentry, gentry, cossacks, only",
    "бросаю на Волжские города, затем бросаю на север": "roll volga; roll north",
    "бросок на Западные города 2 раза и на Юг": "roll west; roll west; roll south",
    "бросок: север, северо-восток": "roll north; roll north-east",
    "roll the Volga twice": "roll volga; roll volga",
    "Играю карту «Земское ополчение» на Басманова": "play land-militia, basmanov",
    "сыграть Мир со Швецией Мстиславскому": "play swedish-peace, mstislavsky",
    "сыграть Слухи против поляков": "play rumours, polish",
    "сыграть Подосланного убийцу на Лжедмитрия": "play assassin, dmitry-1",
    "обменять 2 Голода": "trade famine, famine",
    "осада Смоленска": "besiege smolensk",
    "Мстиславский штурмует": "storm kaluga",
    "штурм крепости Орешка с осадой": "storm oreshek, siege",
    "Царь идёт в поход с Басмановым и артиллерией": "campaign basmanov, artillery",
    "пас": "pass politics",
    "пас весь сезон": "pass politics; pass war",
    "бросок Юг; пас": "roll south; pass war",
    "Политика: пас\nВойна:\n1. Мстиславский идёт в Тулу": f"pass politics; {TO_TULA}",
    "Весна 1605 года: война — пас": "spring 1605; pass war",
    "1) бросок Юг\n2) Басманов стоит": "roll south; hold basmanov",
    "Весна 1605 г. Басманов стоит": "spring 1605; hold basmanov",
    "сыграть Голод на Лжедмитрия I. Басманов стоит": "play famine, dmitry-1; hold basmanov",
    "наказ штурм: нет, наказ спор: да": "standing storm: no; standing contest: yes",
    "жду": "wait",
    "Басманов ждёт": "hold basmanov",
    "наказ оборона: укрыться, уклоняться": "standing defence: shelter, evade",
    "наказ отступление: при 2 частях": "standing retreat: 2",
    "standing losses: ask me": "standing losses: ask",
    "наказ вход как обычно": "standing entry: default",
}


@pytest.fixture(scope="module")
def table():
    return Table()


def parse(table, text):
    return table.rules.parse(table.state, MOSCOW, text)


@pytest.mark.parametrize(("typed", "meant"), READINGS.items())
def test_an_order_is_read_as_it_was_meant_and_can_be_said_again(table, typed, meant):
    order = parse(table, typed)
    assert str(order) == meant
    spoken = say(table.rules.scenario, *order.steps)
    for text in (meant, said(spoken, "ru"), said(spoken, "en")):
        assert parse(table, text) == order


def test_every_name_is_read_back_in_both_languages(table):
    scenario = table.rules.scenario
    steps = [Step("move", ("basmanov",), where=(key,)) for key in scenario.places]
    steps += [Step("hold", (key,)) for key in scenario.people]
    for subject, about in SUBJECTS.items():
        values = [*getattr(scenario, about.table, ()), *set(about.words) - {"only"}]
        steps += [Step("standing", what=(value,), how=(subject,)) for value in values]
    # Whoever names the cancelling card means to cancel with it.
    steps.remove(Step("standing", what=("denunciation",), how=("cancel",)))
    for step in steps:
        for text in (str(step), *say(scenario, step).values.values()):
            assert parse(table, text).steps == (step,), text


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("Мстиславский идёт в Тулк", "Тула"),
        ("Мстилваский идёт в Тулу", "Федор Мстиславский"),
        ("Мстиславский идот в Тулу", "идет"),
        ("сыграть Благаславение", "Благословение"),
    ],
)
def test_a_near_miss_is_suggested_and_never_played(table, typed, hint):
    refusal = table.refusal(MOSCOW, typed)
    assert isinstance(refusal, Unreadable) and f"«{hint}»" in said(refusal.message, "ru")


@pytest.mark.parametrize(
    "typed",
    [
        "Басманов идёт в Бел",
        "Басманов набирает пехоту",
        "сыграть Голод",
        "сыграть Убийцу на Андрея",
        "Басманов и Мстиславский идут в Орёл и Тулу",
        "Мстиславский идёт из Брянска в Орёл",
        "поход Басманов",
        "бросок Юг; Басманов стоит; пас",
    ],
)
def test_an_order_with_two_readings_gets_a_question(table, typed):
    assert isinstance(table.refusal(MOSCOW, typed), Ambiguous)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "Мстиславский не идёт в Тулу",
        "Мстиславский идёт в Тулу?",
        "Мстиславский идёт в Тулу, если там пусто",
        "Мстиславский в Туле",
        "Мстиславский идёт",
        "идти в Тулу",
        "бросок Тверь",
        "выбираю бой",
        "наказ погода: ясно",
        "бросок Юг 99 раз",
    ],
)
def test_no_word_is_passed_over_and_nothing_is_guessed(table, typed):
    assert isinstance(table.refusal(MOSCOW, typed), Unreadable)


@pytest.mark.parametrize(
    ("line", "sighting"),
    [
        ("Мстиславский идёт в Тулу", Sighting.ORDER),
        ("roll south; Basmanov recruits", Sighting.ORDER),
        ("Думаю, Мстиславский идёт в Тулу, а там посмотрим", Sighting.MENTION),
        ("Мстиславский идёт в Тулу?", Sighting.MENTION),
        ("«Мстиславский идёт в Тулу»", Sighting.MENTION),
        ("пас", Sighting.MENTION),
        ("Болотников идёт в Курск", Sighting.CHAT),
        ("Жду", Sighting.MENTION),
        ("Хорошая игра, Тула ваша", Sighting.CHAT),
        ("I will move tomorrow", Sighting.CHAT),
    ],
)
def test_only_a_line_that_is_wholly_ones_own_order_is_taken_for_one(table, line, sighting):
    assert table.rules.sight(table.state, MOSCOW, line) is sighting


def test_a_bare_verb_is_no_order_even_with_one_army():
    table = Table()
    assert table.rules.sight(table.state, REBELS, "Я набираю.") is Sighting.MENTION


def test_an_overlong_order_is_refused_with_the_limit(table):
    for text in ("пас; " * 10**6, "Басманов идёт " + "Тула " * 20):
        assert "4000" in said(table.refusal(MOSCOW, text).message)


@pytest.mark.slow
def test_any_jumble_of_the_games_words_is_refused_or_played_and_read_back():
    table, random = Table(), Random(1)
    names = [thing.ru for thing in table.rules.scenario.named.values()]
    pools = [
        list(VERBS),
        list(VALUES),
        names,
        ["Басманов", "Мстиславский"],
        [*",;:и2", "1605", "лето"],
    ]
    played = 0
    for _ in range(3000):
        words = [random.choice(pool) for pool in random.choices(pools, k=random.randrange(4))]
        words.insert(random.randrange(len(words) + 1), random.choice(pools[0]))
        try:
            order = parse(table, " ".join(words))
            assert parse(table, str(order)) == order, words
            table.post(MOSCOW, " ".join(words))
            table, played = Table(), played + 1
        except Refusal as refusal:
            assert said(refusal.message, "ru")
    assert played > 100

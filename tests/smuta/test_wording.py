"""A post is played whole or answered with a correction. The cases are model-written."""

from random import Random

import pytest

from pbp.core.errors import Refusal
from pbp.core.rules import Channel, Post, Sighting
from pbp.games.smuta.rules import SmutaV2
from pbp.games.smuta.rules.notation.journal import read_back
from tests.smuta.table import MOSCOW, POLES, REBELS, SEALED, Table, said

KURSK, SEVSK = "move bolotnikov to kursk", "move bolotnikov to kursk via sevsk"
AMBUSH = "move bolotnikov to bryansk; standing combat: ambush"
READINGS = {
    (REBELS, "Болотников в Курск"): KURSK,
    (REBELS, "Bolotnikov -> Kursk"): KURSK,
    (REBELS, "Болотникову занять Курск"): KURSK,
    (REBELS, "Bolotnikov to Sevsk, then to Kursk"): SEVSK,
    (REBELS, "Болотников: Путивль – Севск – Курск"): SEVSK,
    (REBELS, "Hi all! I'll send Bolotnikov to Kursk. Good luck, Ann!"): KURSK,
    (REBELS, "Всем привет!\nПриказы на весну:\nБолотникова веду в Курск.\nУдачи!"): KURSK,
    (REBELS, "Bolotnikov moves to Kursk (to take it next season) :)"): KURSK,
    (REBELS, "Болотников идёт в Белгород, нет, лучше в Курск"): KURSK,
    (REBELS, "Болотников идёт не в Белгород, а в Курск"): KURSK,
    (REBELS, "Балотников идёт в Курск"): KURSK,
    (REBELS, "Play Mercenaires on Bolotnikov\nhe takes Kursk"): (
        f"play mercenaries, bolotnikov; {KURSK}"
    ),
    (REBELS, "Bolotnikov attacks Bryansk using Ambush"): AMBUSH,
    (REBELS, "Болотников идёт на Басманова и даёт бой, играю Засаду"): AMBUSH,
    (REBELS, "Mercenaries on Bolotnikov, and he then heads for Kursk"): (
        f"play mercenaries, bolotnikov; {KURSK}"
    ),
    (REBELS, "roll W, roll NE"): "roll west; roll north-east",
    (REBELS, "В этом сезоне ничего не делаю, пас"): "pass politics; pass war",
    (REBELS, "play Spies: Bob"): "play spies, polish",
    (REBELS, "Играю Лазутчиков против Боба"): "play spies, polish",
    (REBELS, "spend 6 on the North"): "roll north; roll north",
    (REBELS, "Всю легитимность на Юг. Болотников стоит и набирает."): (
        "roll south; roll south; recruit bolotnikov"
    ),
    (REBELS, "standing cancel: Denunciation"): "standing cancel: all",
    (REBELS, "standing orders:\ndefence: shelter\nstorm: no"): (
        "standing defence: shelter; standing storm: no"
    ),
    (REBELS, "Болотников в Курск, отступать если останется 2 отряда"): (
        f"{KURSK}; standing retreat: 2"
    ),
    (POLES, "Pashkov moves to Tula and storms it"): "move pashkov to tula",
    (POLES, "Пашков в Рязань, Дмитрий на месте"): "move pashkov to ryazan; hold dmitry-1",
    (MOSCOW, "Don't move Mstislavsky. Basmanov should take Kursk."): (
        "hold mstislavsky; move basmanov to kursk"
    ),
    (MOSCOW, "Набор у Мстиславского. Остальные стоят."): "recruit mstislavsky; hold basmanov",
    (MOSCOW, "Mstislavsky joins Basmanov"): "move mstislavsky to bryansk",
    (MOSCOW, "War: pass this season"): "pass war",
    (MOSCOW, "No politics. Basmanov won't attack, he recruits."): "pass politics; recruit basmanov",
    (REBELS, "play Treasury twice, S"): "play treasury; play treasury; roll south",
    (REBELS, "rol south spies bob bolot kursk"): f"roll south; play spies, polish; {KURSK}",
    (REBELS, "Полит.: пару бросков по югу\nВоен.: пас"): "roll south; roll south; pass war",
    (REBELS, "roll West (3), roll Volga (cost 5) = 8"): "roll west; roll volga",
    (REBELS, "Насылаю Голод на армию в Калуге"): "play famine, mstislavsky",
    (REBELS, "Пускаю Слухи про Польшу"): "play rumours, polish",
    (REBELS, "Bolotnikov to Oskol no wait Kursk"): KURSK,
    (REBELS, "Change of plan: Bolotnikov to Kursk, not Oskol"): KURSK,
    (REBELS, "SO: defence evade, retreat at 3"): "standing defence: evade; standing retreat: 3",
    (MOSCOW, "Play Ordnance and Mercenaries on Basmanov"): (
        "play ordnance, basmanov; play mercenaries, basmanov"
    ),
    (MOSCOW, "The army in Kaluga goes to Tula, Basmanov: nothing"): (
        "move mstislavsky to tula; hold basmanov"
    ),
}  # fmt: skip
# What is typed, words of the refusal, and the order that it offers.
CORRECTIONS = [
    (REBELS, "Bolotnikov trudges to Kursk", "without that word", KURSK),
    (REBELS, "Bolotnikov moves to Kursk. Just kidding!", "“kidding”", KURSK),
    (REBELS, "roll North; Bolotnikov to Kurks", "“Bolotnikov to Kurks”", f"roll north; {KURSK}"),
    (REBELS, "Bolotnikov moves to Kursk with 2 units", "all his units", KURSK),
    (REBELS, "Bolotnikov moves to Kursk (if it is empty)", "post wait", KURSK),
    (REBELS, "Bolotnikov to Kursk so long as it is empty", "post wait", KURSK),
    (REBELS, "If attacked, withdraw", "standing defence: evade", "standing defence: evade"),
    (REBELS, "Bolotnikov marches on Moscow", "5 steps", "move bolotnikov to oryol"),
    (REBELS, "roll North 5 times", "2 left", "roll north; roll north"),
    (REBELS, "roll Siberia, Bolotnikov to Kursk", "Volga towns, North-eastern", KURSK),
    (REBELS, "play Dragons on Bob; Bolotnikov to Kursk", "No card is called “dragons”", KURSK),
    (REBELS, "roll Tver", "Name a region", "roll volga"),
    (REBELS, "Don't storm Tula", "not to be done", "standing storm: no"),
    (REBELS, "play Ambush", "in battle", "standing combat: ambush"),
    (REBELS, "play Spies on Pashkov", "one rival Party", "play spies, polish"),
    (POLES, "Pashkov storms Tula", "already stand there", "move pashkov to tula"),
    (MOSCOW, "Basmanov evades if attacked", "all your armies", "standing defence: evade"),
]

# A step that only a guess would mend, and how the refusal shows that such a step is written.
LEFT_OUT = [
    (REBELS, "Next spring Bolotnikov goes to Kursk", "Ivan Bolotnikov moves to Kursk"),
    (REBELS, "Bolotnikov moves to Kursk or Belgorod", "Ivan Bolotnikov moves to Kursk"),
    (REBELS, "If Basmanov stays, Bolotnikov attacks him, else Kursk", "moves to Bryansk"),
    (REBELS, "Bolotnikov to Kazan", "Ivan Bolotnikov moves to "),
    (REBELS, "Bolotnikov holds in Kursk", "Ivan Bolotnikov moves to Kursk"),
    (REBELS, "Famine on the Poles", "play Famine: False Dmitry I"),
    (REBELS, "No Famine on Basmanov", "play Famine: Pyotr Basmanov"),
    (REBELS, "play Oath", "play Oath: "),
    (POLES, "Zorro to Yelets", "moves to Yelets"),
    (POLES, "move to Yelets", "moves to Yelets"),
    (MOSCOW, "Ополчение Басманову", "Militia: Pyotr Basmanov"),
]


@pytest.fixture(scope="module")
def table():
    table = Table()
    for player, seat in zip(table.players.values(), ("Ann", "Bob", "Vera"), strict=True):
        player.seat = seat
    return table


def legal(table, party, text):
    seat = table.players[party].seat
    order = table.rules.parse_post(table.state, seat, text, Post(0, 0))
    table.rules.check(table.state, seat, order, Channel.OPEN)
    return str(order)


def sighted(table, party, text):
    return table.rules.sight(table.state, table.players[party].seat, text)


@pytest.mark.parametrize(("party", "typed"), READINGS)
def test_an_order_is_read_as_it_was_meant_even_with_no_label(table, party, typed):
    assert legal(table, party, typed) == READINGS[party, typed]
    assert sighted(table, party, typed) is Sighting.ORDER


@pytest.mark.parametrize(("party", "typed", "reason", "offered"), CORRECTIONS)
def test_a_refusal_gives_the_reason_and_an_order_to_copy(table, party, typed, reason, offered):
    with pytest.raises(Refusal) as caught:
        legal(table, party, typed)
    message = caught.value.message
    assert reason in said(message)
    for language in ("ru", "en"):
        copied = said(message.values["nearest"], language)
        assert copied in said(message, language)
        assert legal(table, party, copied) == offered
        assert sighted(table, party, copied) is Sighting.ORDER


def refusal(table, party, typed):
    with pytest.raises(Refusal) as caught:
        legal(table, party, typed)
    return caught.value.message


@pytest.mark.parametrize(("party", "step", "example"), LEFT_OUT)
def test_an_offer_holds_no_guess_and_says_what_it_lacks(table, party, step, example):
    message = refusal(table, party, f"roll West; {step}")
    assert legal(table, party, said(message.values["nearest"])) == "roll west"
    assert f"“{step}”" in said(message) and "The order below lacks this" in said(message)
    assert example in said(message.values["fate"])
    assert "В приказе ниже" in said(message, "ru")


def test_every_step_at_fault_is_named(table):
    message = refusal(table, REBELS, "play Dragons; roll Siberia; contest; Bolotnikov to Kursk")
    for step in ("play Dragons", "roll Siberia", "contest"):
        assert f"“{step}”: " in said(message)
    assert legal(table, REBELS, said(message.values["nearest"])) == KURSK


def test_a_word_that_is_only_like_a_name_is_not_taken_for_its_misprint(table):
    assert "Did you mean" not in said(refusal(table, REBELS, "I see Bolotnikov to Kursk"))


@pytest.mark.parametrize(
    "talk",
    [
        "Болотников в Курске",
        "Bolotnikov is in Kursk",
        "Bolotnikov has Kursk",
        "Bolotnikov attacked Bryansk",
        "Bolotnikov might attack Bryansk",
        "Will Bolotnikov attack Bryansk",
        "Bolotnikov will attack Bryansk next turn",
        "Bolotnikov waits to attack Bryansk",
        "Bolotnikov vs Basmanov",
        "Bolotnikov moves to Kursk (for next season)",
        "Everyone but Bolotnikov holds",
        "No Famine on Basmanov",
        "Good luck all!",
    ],
)
def test_talk_is_never_played(table, talk):
    assert sighted(table, REBELS, talk) is not Sighting.ORDER
    with pytest.raises(Refusal):
        legal(table, REBELS, talk)


def test_the_journals_own_reader_agrees_with_the_grammar():
    table, random = Table(), Random(3)
    for _ in range(150):
        party = random.choice((MOSCOW, POLES, REBELS))
        order = table.rules.random_order(table.state, party, random)
        assert read_back(table.rules.scenario, str(order)) == order
        assert table.rules.parse_post(table.state, party, str(order), Post(0, 0)) == order
    for text in ("roll tula", "move basmanov", "trade famine", "play famine", "spring 1605", ""):
        assert read_back(table.rules.scenario, text) is None


def test_a_letter_repeats_a_sealed_order_but_not_in_an_older_game():
    new, old = Table(), Table()
    old.rules = SmutaV2(old.rules.seats, old.rules.settings)
    for table in (new, old):
        table.pass_season()
        table.post(REBELS, "evade if attacked; Bolotnikov to Kursk", channel=SEALED)
    heard = "Your order, as understood: standing defence: evade; Ivan Bolotnikov moves to Kursk."
    assert heard in new.letter(REBELS) and "understood" not in old.letter(REBELS)
    assert "Приказ понят так: наказ оборона: уклоняться;" in new.letter(REBELS, "ru")

import json

import pytest

from pbp.core.errors import Ambiguous, Refusal, Unreadable
from pbp.core.rules import Sighting
from pbp.wikitext.plain import plain
from tests.civil_war.table import DATA, Table, say, with_move

CASES = json.loads((DATA / "typed-moves.json").read_text("utf-8"))["cases"]


@pytest.fixture(scope="module")
def table():
    return Table.adopt()


def read(table, typed):
    return str(table.rules.parse(table.state, "Jose", plain(typed)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_typed_move_fires_or_is_refused_by_name(case):
    table = Table.adopt(with_move(case["typed"]))
    assert table.findings == []
    if "fires" in case:
        table.resolve()
        assert list(map(str, table.view.volleys[-1].cells)) == case["fires"]
        assert table.faults() == {}
        return
    with pytest.raises(Refusal) as refusal:
        table.resolve()
    for language in ("ru", "en"):
        assert case["refusal_names"] in say(refusal.value.message, language)


@pytest.mark.parametrize(
    "typed",
    [
        "А2Б2",
        "2А2Б",
        "2а и 2б",
        "2-А, 2-Б",
        "2 А, 2 Б",
        "а 2 б 2",
        "А 2 и Б 2",
        "А - 2, Б–2",
        "А.2, Б:2",
        "А2/Б2",
        "А2 + Б2",
        "А2 - Б2",
        "А2 & Б2",
        "А2 and Б2",
        "А2, а потом Б2",
        "А2 и ещё Б2",
        "a2, б2",
        "Α2, Б2",
        "Ａ２，Б２",
        "А02, Б02",
        "А\u200b2, \ufeffБ\u00ad2\u200e",
        "А&#50;,&nbsp;&#x411;2",
        "(А2) (Б2)",
        "«А2», «Б2»",
        "А2! Б2!",
        "* А2\n* Б2",
        "1. А2\n2. Б2",
        "1) А2 2) Б2",
        "Ход: А2, Б2",
        "Ход 5: А2, Б2",
        "Ход 35: А2, Б2",
        "Ход 5 — А2, Б2",
        "5-й ход: А2, Б2",
        "Стреляю в А2 и в Б2",
        "Бью по А2, Б2 из пушки",
        "А2 (на удачу), Б2 (наверняка)",
        "А2 — на удачу, Б2 — наверняка",
        "А2, Б2 — с 3 попытки попаду",
        "А2, Б2, в 5 утра",
        "А2, Б2 — буду к 7",
        "А2, Б2, осталось 2 выстрела",
        "А2, Б2 — 2 выстрела",
        "А2, Б2 в 19:20",
        "А2, Б2 100% попаду",
        "А2, Б2 :)",
        "А2, Б2 <3",
        "А2, Б2 (2021)",
        "А2, Б2 — привет, Jose2000",
        "А2, Б2 http://example.org/map/В3",
        "А2, Б2 [[Файл:В3.png|20px|В3]]",
        "А2, Б2 --К9 19:20, 21 сентября 2021 (MSK)",
        "А<s>1</s>2, Б2",
        "<nowiki>А2, Б2</nowiki>",
        "{{nowrap|А2, Б2}}",
    ],
)
def test_what_has_one_reading_is_read(table, typed):
    assert read(table, typed) == "А2, Б2"


@pytest.mark.parametrize(
    ("typed", "cells"),
    [
        ("35", "З5"),
        ("35, 312", "З5, З12"),
        ("ЗЗ, 33", "З3, З3"),
        ("А2 и 35", "А2, З5"),
        ("А1О, k1l", "А10, К11"),
        ("А2, И 5", "А2, И5"),
        ("А2, и5", "А2, И5"),
        ("а 2, и 5", "А2, И5"),
        ("А2, в 5", "А2, В5"),
        ("E1, M12", "Е1, М12"),
    ],
)
def test_look_alikes_are_read_as_the_cell(table, typed, cells):
    assert read(table, typed) == cells


@pytest.mark.parametrize(
    "typed",
    [
        "А2, b2",
        "А2, D2",
        "А2 и 5",
        "А2 или Б2",
        "не А2, Б2",
        "А2, не Б2",
        "А2 -> Б2",
        "А2, Б2 (в прошлый раз было В3)",
        "А2, Б2 — а В3 потом, если что",
        "А2, Б2. Хотя нет, В3",
    ],
)
def test_what_has_two_readings_is_asked_about(table, typed):
    with pytest.raises(Ambiguous):
        read(table, typed)


@pytest.mark.parametrize(
    "typed",
    ["пас", "?", "А0, Б2", "А1З, Б2", "Ё2, Б2", "А2, 3, Б2", "А2, 62", "А2, ББ2", "{{Ход|А2|Б2}}"],
)
def test_what_has_no_reading_is_unreadable(table, typed):
    with pytest.raises(Unreadable):
        read(table, typed)


def test_latin_rows_take_cyrillic_look_alikes():
    table = Table.new("en", rows="latin").place({"Komandante": "A1 A2 A3 A4 A5"})
    assert read(table, "а2, b2, I1 and L12, К3, В4") == "A2, B2, I1, L12, K3, B4"
    with pytest.raises(Ambiguous):
        read(table, "Б2")
    with pytest.raises(Unreadable):
        read(table, "35")


def test_every_cell_of_the_largest_boards_reads_back():
    for rows in ("cyrillic", "latin"):
        table = Table.new(rows=rows, size=26)
        cells = list(map(str, table.rules.board.cells))
        assert read(table, ", ".join(cells)) == ", ".join(cells)
        assert [read(table, cell) for cell in cells] == cells


@pytest.mark.parametrize(
    ("seat", "line", "sighting"),
    [
        ("Jose", "А2, Б2", Sighting.ORDER),
        ("Jose", "а2 и б2.", Sighting.ORDER),
        ("Jose", "Б2", Sighting.ORDER),
        ("Jose", "А2, Й2", Sighting.ORDER),
        ("Jose", "B2", Sighting.ORDER),
        ("Jose", "35, Б2", Sighting.ORDER),
        ("Komandante", "А2, Б2", Sighting.ORDER),
        ("Jose", "Б2?", Sighting.CHAT),
        ("Jose", "35", Sighting.CHAT),
        ("Jose", "2021", Sighting.CHAT),
        ("Jose", "2021 г.", Sighting.CHAT),
        ("Jose", "в 5", Sighting.CHAT),
        ("Jose", "+1", Sighting.CHAT),
        ("Jose", "", Sighting.CHAT),
        ("Jose", "«Б2»", Sighting.CHAT),
        ("Jose", "> А2, Б2", Sighting.CHAT),
        ("Jose", "Зря я стрелял в А1 и М1", Sighting.CHAT),
        ("Komandante", "Наверное, В3", Sighting.CHAT),
        ("Jose", "А2, Б2?", Sighting.MENTION),
        ("Jose", "Пожалуй, А2 и Б2", Sighting.MENTION),
    ],
)
def test_a_talk_line_is_an_order_only_if_it_is_nothing_but_cells(table, seat, line, sighting):
    assert table.rules.sight(table.state, seat, line) is sighting

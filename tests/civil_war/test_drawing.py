import re

import pytest

from pbp.core.errors import PageBroken, PageUnrecognised
from tests.civil_war.table import AFTER, BEFORE, Table, say, with_move

KILL = "<center><font color=red size=6>К</font></center>"
SOLDIER = "[[Файл:Силуэт.gif]]"
SIGNATURE = "--[[Участник:К9|'''К9''']] 19:20, 21 сентября 2021 (MSK)"
ROUND_2 = "|-\n|В5, '''В11''', В12, Л12, К9\n|'''Д2''', '''Е2''', '''Л5''', М10\n"
ROUND_5 = "|-\n|К7, '''Л8'''\n|А2, '''Б2'''\n"
SPARE = "|-\n|\n|\n|}"
BOARD = AFTER[AFTER.index("{|") : AFTER.index("|}") + 2]
MOVES = AFTER[AFTER.rindex("{|") :].strip()
ROW_B = AFTER[AFTER.index("|-\n!<font size=6>Б") : AFTER.index("|-\n!<font size=6>В")]


@pytest.fixture(scope="module")
def table():
    return Table.adopt(AFTER)


def changed(old, new, page=AFTER):
    assert old in page
    return page.replace(old, new, 1)


def test_the_source_ruling_is_made_byte_for_byte():
    table = Table.adopt(BEFORE)
    assert table.resolve() == ["Б2 - убил"]
    assert table.text == AFTER


def test_two_waiting_volleys_are_ruled_in_order():
    table = Table.adopt(changed(SPARE, "|-\n|а3\n|\n|}", BEFORE))
    assert table.resolve() == ["Б2 - убил", "А3 - мимо"]
    assert table.text.endswith("|-\n|А3\n|\n|}\n")


def test_a_row_is_added_only_when_the_next_player_has_no_cell():
    table = Table.adopt(AFTER).order("Komandante", "А3")
    assert table.draw().endswith(ROUND_5 + "|-\n|А3\n|\n|}\n")
    assert table.order("Jose", "А4, А6").draw().endswith("|А3\n|А4, А6\n" + SPARE + "\n")


def test_the_end_shows_survivors_and_adds_no_row():
    table = Table.adopt(AFTER).order("Komandante", "А3").order("Jose", "З9, А4")
    text = table.draw()
    assert text.endswith("|'''З9''', А4\n|}\n")
    assert text.count(">J<br />жив<") == 2
    assert text.count("size=6>J<") == AFTER.count("size=6>J<")
    assert set(table.faults(re.sub("<div.*", "", text))) == {"board И2", "board Ж12"}


@pytest.mark.parametrize(
    ("typed", "ruled"),
    [
        (f"а2 б2 — '''на!''' {SIGNATURE}", f"А2, '''Б2''' — '''на!''' {SIGNATURE}"),
        ("<b>а2</b> б2", "А2, '''Б2'''"),
        ("'''А2, Б2 держись'''", "А2, '''Б2''' держись"),
        ("''а2 б2''", "''А2, '''Б2'''''"),
        ("Бью: а2 (наугад), б2", "Бью: А2 (наугад), '''Б2'''"),
        ("а2 <s>в3</s> б2", "А2 <s>в3</s> '''Б2'''"),
        ("\n* а2\n* б2", "\nА2, '''Б2'''"),
        ("<nowiki>а2 б2</nowiki>", "А2, '''Б2'''"),
        ("<nowiki>а2 б2 [[ха]]</nowiki>", "А2, '''Б2''' — &#91;&#91;ха&#93;&#93;"),
        ("А&#50;,&nbsp;Б\u200b2", "А2, '''Б2'''"),
        ("align=left| а2 б2", "align=left| А2, '''Б2'''"),
        ("", "А2, '''Б2'''"),
        ("&nbsp;", "А2, '''Б2'''"),
        ("думаю", "А2, '''Б2''' думаю"),
        (f"В3, Й4, В6 — ну! {SIGNATURE}", f"А2, '''Б2''' — ну! {SIGNATURE}"),
    ],
)
def test_the_ruled_cell_is_respelled_and_keeps_its_remarks(table, typed, ruled):
    assert table.draw(with_move(typed)) == changed("|А2, '''Б2'''", f"|{ruled}")


TAMPERED = {
    "a marker changed": ("Domik3.gif]]\n|\n", "Domik.gif]]\n|\n", {"board А5"}),
    "a marker removed": ("|[[Файл:Domik.gif]]\n", "|\n", {"board А1"}),
    "a marker made up": ("|\n|\n", "|[[Image:domik4.gif|20px]]\n|\n", {"board А3"}),
    "a marker doubled": ("Domik.gif]]\n|", "Domik.gif]][[Файл:Domik2.gif]]\n|", {"board А1"}),
    "a marker in nowiki": (
        "|[[Файл:Domik.gif]]",
        "|<nowiki>[[Файл:Domik.gif]]</nowiki>",
        {"board А1"},
    ),
    "a marker shrunk away": ("|[[Файл:Domik.gif]]", "|[[Файл:Domik.gif|1px]]", {"board А1"}),
    "a kill hidden": (KILL, f'<div style="display:none">{KILL}</div>', {"board Б2"}),
    "a kill given away": ("red size=6>К", "blue size=6>J", {"board Б2"}),
    "a kill recoloured": ("red size=6>К", "blue size=6>К", {"board Б2"}),
    "a kill made up": ("|\n|\n", "|K\n|\n", {"board А3"}),
    "a survivor made up": ("|\n|\n", '|<div class="pbp-alive">J</div>\n|\n', {"board А3"}),
    "a board row lost": (ROW_B, "", {"board row Б"}),
    "a board row doubled": (ROW_B, ROW_B * 2, {"board rows"}),
    "a board cell lost": ("|\n|-\n!<font size=6>В", "|-\n!<font size=6>В", {"board Б12"}),
    "a row's letter changed": ("size=6>Б<", "size=6>Ю<", {"label Б"}),
    "a column's number changed": ("size=6>2<", "size=6>3<", {"label 2"}),
    "a silhouette added": (SOLDIER, SOLDIER * 3, {"soldiers Komandante"}),
    "the silhouettes removed": (SOLDIER * 2, "", {"soldiers Jose"}),
    "a header renamed": ("size=7>Jose", "size=7>Prof", {"header Jose"}),
    "a header taken over": ("size=7>Jose", "size=7>Komandante", {"header Jose"}),
    "a ruled cell changed": ("К8, Л10", "К8, Л11", {"round 4 Komandante"}),
    "a ruled cell emptied": ("К8, Л10", "", {"round 4 Komandante"}),
    "a shot added": ("К8, Л10", "К8, Л10, А3", {"round 4 Komandante"}),
    "a miss in bold": ("К8, Л10", "К8, '''Л10'''", {"round 4 Komandante"}),
    "a kill not in bold": ("'''Г4'''", "Г4", {"round 3 Komandante"}),
    "a round lost": (ROUND_2, "", {"round 2 Komandante", "round 2 Jose"}),
    "the last round lost": (ROUND_5, "", {"round 5 Komandante", "round 5 Jose"}),
    "a cell lost": ("|А1, М1, М6\n", "", {"round 4 Jose"}),
    "the spare row lost": (SPARE, "|}", set()),
}


@pytest.mark.parametrize("case", TAMPERED)
def test_tampering_is_named_and_restored(table, case):
    old, new, spots = TAMPERED[case]
    text = changed(old, new)
    faults = table.faults(text)
    assert set(faults) == spots
    assert all(say(fault, "ru") != say(fault) for fault in faults.values())
    assert table.draw(text) == AFTER


def test_swapped_headers_do_not_swap_the_columns(table):
    text = AFTER.replace("7>Jose", "7>X").replace("7>Komandante", "7>Jose")
    text = text.replace("7>X", "7>Komandante")
    assert table.read(text).slots == table.read(AFTER).slots
    assert table.draw(text) == AFTER


def test_a_lost_round_is_put_back_without_touching_the_waiting_move(table):
    waiting = changed(SPARE, "|-\n|а3 !\n|\n|}")
    lost = changed(ROUND_2, "", waiting)
    assert [(s.number, lost[slice(*s.span)]) for s in table.read(lost).slots] == [
        (6, "а3 !"),
        (6, ""),
    ]
    assert table.draw(lost) == waiting


HARMLESS = {
    "another name for the namespace": ("|[[Файл:Domik.gif]]", "|[[ image : domik.gif |30px]]"),
    "a kill in other markup": (KILL, '<span style="color:#f00">K</span>'),
    "a note on the board": ("|\n|\n", "|тут?\n|[[Файл:Flag.png]]\n"),
    "a note by a marker": ("|[[Файл:Domik.gif]]", "|[[Файл:Domik.gif]] близко <!-- 2 -->"),
    "a ruling spelled otherwise": ("В4, '''Г4'''", "<b>г4</b> и в-4"),
    "a remark naming a cell": ("К8, Л10", "К8, Л10 — эх, надо было в З9"),
    "a changed legend": ("Domik.gif]] — 1", "Domik5.gif]] — 1"),
    "a longer header": ("7>Jose", "7>[[Участник:Þ|Jose]] Великий"),
    "a row across the table": (ROUND_2, ROUND_2 + "|-\n|colspan=2|Перерыв\n"),
    "an empty row among the rounds": (ROUND_2, ROUND_2 + "|-\n|\n|\n"),
    "a score table": ("== Ход", "{|\n!Komandante!!Jose\n|-\n|3||4\n|}\n== Ход"),
    "a copy of the board for notes": (MOVES, MOVES + "\n" + BOARD.replace("Domik.", "Domik6.")),
    "a hidden copy": (
        BOARD,
        f'<div style="display:none">\n{BOARD.replace(KILL, "")}\n</div>\n{BOARD}',
    ),
    "an indented table": (MOVES, f"::{MOVES}"),
    "a table in a table": (MOVES, f"{{|\n|\n{MOVES}\n|}}"),
    "a waiting move out of turn": (SPARE, "|-\n|\n|'''а3''' а4\n|}"),
}


@pytest.mark.parametrize("case", HARMLESS)
def test_what_shows_the_right_thing_is_left_alone(table, case):
    text = changed(*HARMLESS[case])
    assert table.faults(text) == {}
    assert table.draw(text) == text
    assert [slot.number for slot in table.read(text).slots] == [6, 6]
    assert table.read(text).strays == []


def test_an_undone_volley_is_taken_off_the_board_and_waits():
    table = Table.adopt(BEFORE)
    assert table.draw(AFTER) == with_move("А2, '''Б2'''")


def test_an_inline_table_is_written_inline():
    def inline(page):
        head, _, rounds = page.partition("|-\n|А12")
        return head + re.sub(r"(?m)^\|(?![-}])(.*)\n\|(.*)", r"| \1 || \2", "|-\n|А12" + rounds)

    table = Table.adopt(inline(BEFORE.replace(SPARE, "|}")))
    table.resolve()
    assert table.text == inline(AFTER).replace("|  || \n", "|  ||\n")
    assert table.type("Komandante", "а3").resolve() == ["А3 - мимо"]
    assert "\n| А3 ||\n|}" in table.text


def test_a_column_of_round_numbers_is_carried_on():
    page = with_move("А2, Б2").replace(SPARE, "|}").replace('|+\n!width="300', '!№\n!width="300')
    head, _, rounds = page.partition("|-\n|А12")
    numbers = iter(range(1, 9))
    rounds = re.sub(r"\|-\n", lambda _: f"|-\n!{next(numbers)}\n", "|-\n|А12" + rounds)
    table = Table.adopt(head + rounds)
    table.resolve()
    assert table.text.endswith("!5\n|К7, '''Л8'''\n|А2, '''Б2'''\n|-\n!6\n|\n|\n|}\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (SPARE, "|-\n|\n|\n\n== Чат ==\n[[Категория:Игры]]", "not_closed"),
        (SPARE, "|-\n|\n|\n\n== Чат ==\n|}", "not_closed"),
        (SPARE, "|-\n|А3 <!-- ну\n|\n|}", "not_closed"),
        ("|}\n\n==", "\n==", "not_closed"),
        (SPARE, "|-\n|\n|\n{{Конец}}", "made_by_templates"),
        (SPARE, "{{Ряд|А3|}}\n|}", "made_by_templates"),
        (SPARE, "|-\n|</td><td>А3\n|\n|}", "made_by_templates"),
        ("|К8, Л10", "|rowspan=2|К8, Л10", "merged_cells"),
        ("|[[Файл:Domik.gif]]", '|colspan="2"|[[Файл:Domik.gif]]', "merged_cells"),
        ("|[[Файл:Domik.gif]]", '|style="display: none"|[[Файл:Domik.gif]]', "hidden_cells"),
        (MOVES[MOVES.index("!") : MOVES.index("|-")], "", "no_header"),
        ("|+\n!\n", "|+\n", "no_header"),
    ],
)
def test_a_broken_table_is_never_written_into(table, old, new, cause):
    for method in (table.read, table.draw, table.faults, table.sheet.areas):
        with pytest.raises(PageBroken) as error:
            method(changed(old, new))
        assert error.value.message.key == f"civil-war.{cause}"
        assert say(error.value.message, "ru") != say(error.value.message)


@pytest.mark.parametrize(("gone", "cause"), [(BOARD, "no board"), (MOVES, "no move table")])
def test_a_page_without_its_tables_is_not_recognised(table, gone, cause):
    with pytest.raises(PageUnrecognised) as error:
        table.draw(changed(gone, ""))
    assert cause in say(error.value.message)


def test_the_areas_are_the_two_tables(table):
    assert [AFTER[slice(*span)] for span in table.sheet.areas(AFTER)] == [BOARD, MOVES]


@pytest.mark.parametrize(
    ("rows", "where"),
    [
        ("|-\n|а3|\n|\n|}", "attributes"),
        ("|-\n|а3 :-|\n|\n|}", "attributes"),
        ("|- а3\n|\n|\n|}", "outside"),
        ("|-\n|+а3\n|\n|}", "outside"),
        ("|-\nа3\n|\n|\n|}", "outside"),
        ("|-\n|\n|\n|}а3", "outside"),
        ("|-\n|\n|\n|}\n\nа3", "outside"),
        ("|-\n|\n|\n|а3\n|}", "column"),
        ("|а3\n|}", "column"),
        ("а3\n" + SPARE, "ruled_cell"),
        ("|-\n|colspan=2|а3\n|}", "row"),
        ("|-\n|<!-- сюда а3 -->\n|\n|}", "comment"),
    ],
)
def test_a_move_in_no_cell_is_a_stray(table, rows, where):
    (stray,) = table.read(changed(SPARE, rows)).strays
    assert (stray.text, stray.advice.key) == ("а3", f"civil-war.stray_{where}")
    assert all("А3" in say(stray.advice, language) for language in ("ru", "en"))


def test_an_old_revision_is_read_with_the_present_view(table):
    old = BEFORE[: BEFORE.index("|-\n|В4")] + "|-\n|В4, Й4\n|\n|}"
    assert table.read(old).slots == []
    assert table.read(old).strays == []

import pytest

from pbp.core.sheet import Span
from pbp.wikitext.spans import fill, patch
from pbp.wikitext.tables import find_tables


def grid(text, index=0):
    rows = find_tables(text)[index].rows
    return [[text[slice(*cell.span)] for cell in row.cells] for row in rows]


@pytest.mark.parametrize(
    ("body", "cells"),
    [
        ("|+Title\n!a\n!b\n|-\n|c\n|d", [["a", "b"], ["c", "d"]]),
        ("! a !! b || c\n|-\n| d || e!!f", [["a", "b", "c"], ["d", "e!!f"]]),
        ("|---- class=x\n|-\n  |a\r\n|-", [["a"]]),
        ("|width=5| a | b\n||c\n|||d", [["a | b", "c", "", "d"]]),
        ("|[[x|y]] | z", [["[[x|y]] | z"]]),
        ("| -{a|b}-", [["-{a|b}-"]]),
        ("|a\n\nb || c\n\u00a0|d", [["a\n\nb || c\n\u00a0|d"]]),
        ("|'''a\n|<s>b\n|''c'''", [["'''a", "<s>b", "''c'''"]]),
        ("|a<!--\n|b -->\n<!-- c -->|d|<!---->|e", [["a<!--\n|b -->", "d", "e"]]),
        ("|<nowiki>||</nowiki>\n|<nowiki>||a", [["<nowiki>||</nowiki>", "<nowiki>", "a"]]),
        ("|{{t|a\n|{{u|b}}}}\n|{{t|c}", [["{{t|a\n|{{u|b}}}}", "c}"]]),
        ('|<b title="a|b">c||d</b>', [['<b title="a|b">c', "d</b>"]]),
        ("{{!}}a{{!}}{{!}}x=1{{!}}b\n{{!}}-\n|c", [["a", "b"], ["c"]]),
    ],
)
def test_cells_are_split_as_the_wiki_splits_them(body, cells):
    assert grid(f"{{|\n{body}\n|}}") == cells


def test_tables_may_be_indented_nested_or_left_open():
    text = "<b>{|\n|no\n:: {|\n!a\n|\n{|\n|b\n|} c\n|d\nrest"
    outer, inner = find_tables(text)
    assert grid(text) == [["a", "{|\n|b\n|} c", "d\nrest"]]
    assert [(c.header, c.holds_table) for c in outer.rows[0].cells[:2]] == [
        (True, False),
        (False, True),
    ]
    assert (outer.closed, inner.closed, inner.depth) == (False, True, 1)
    assert text[slice(*inner.span)] == "{|\n|b\n|}"


def test_text_in_no_cell_is_kept_as_loose():
    text = "{| a\n|+b\n|- c\nd\n|e\n|}f\ng"
    assert [text[slice(*span)] for span in find_tables(text)[0].loose] == ["a", "b", "c\nd", "f"]


@pytest.mark.parametrize("row", ["|a\n|\n|c", "|a||||c", "| a || || c", "!a!!!!c", "|a\n|x=1|b||c"])
@pytest.mark.parametrize("index", [0, 1, 2])
@pytest.mark.parametrize(
    "contents", ["", "-1", "+1", "}", "x\ny", "x\n|y", "x\n!y", "x|y", "x!", "[[x|y]]"]
)
def test_filling_a_cell_changes_no_other(row, index, contents):
    text = f"{{|\n{row}\n|}}"
    expected = grid(text)
    expected[0][index] = contents
    text = patch(text, [fill(text, find_tables(text)[0].rows[0].cells[index].span, contents)])
    assert [
        [c.replace("<br />", "\n").replace("&#124;", "|") for c in r] for r in grid(text)
    ] == expected


def test_edits_apply_in_place_and_may_not_overlap():
    assert patch("abcd", [(Span(3, 3), "1"), (Span(0, 2), "X"), (Span(3, 3), "2")]) == "Xc12d"
    with pytest.raises(ValueError, match="overlaps"):
        patch("abcd", [(Span(0, 2), ""), (Span(1, 3), "")])

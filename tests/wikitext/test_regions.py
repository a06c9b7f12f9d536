import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbp.core.errors import PageUnrecognised
from pbp.wikitext.regions import find_regions, put_on_top, region, set_region, whole_regions

OPEN, CLOSE = "<!-- pbp:a -->", "<!-- /pbp:a -->"


def contents(text):
    return {name: text[slice(*span)] for name, span in find_regions(text).items()}


@pytest.mark.parametrize("inside", ["", "x", "\n", "\nx\n\n", "{|\n|}"])
def test_a_region_gives_back_exactly_its_contents(inside):
    text = f"top\n{region('a', inside)}\n{region('итог-2', 'y')}"
    assert contents(text) == {"a": inside, "итог-2": "y"}
    assert text[slice(*whole_regions(text)["a"])] == f"{OPEN}\n{inside}\n{CLOSE}"


@pytest.mark.parametrize(
    "text", ["", OPEN, CLOSE, CLOSE + OPEN, OPEN + OPEN + CLOSE, (OPEN + CLOSE) * 2]
)
def test_a_region_needs_one_opening_and_then_one_closing(text):
    assert contents(text + region("b", "x")) == {"b": "x"}
    with pytest.raises(PageUnrecognised):
        set_region(text, "a", "new")


def test_setting_a_region_leaves_every_other_byte():
    assert (
        set_region(f" a \n{region('a', 'old')} b\n", "a", "new") == f" a \n{region('a', 'new')} b\n"
    )


@pytest.mark.parametrize("inside", ["", "\n", "old", "\nold", "old\n"])
def test_comments_that_were_joined_get_their_lines_back(inside):
    assert set_region(OPEN + inside + CLOSE, "a", "{|\n|}") == region("a", "{|\n|}")


def test_comments_are_known_without_their_spaces():
    assert contents("<!--pbp:a-b-->x<!--/pbp:a-b  -->") == {"a-b": "x"}


def test_a_sound_region_stays_where_people_put_it():
    assert put_on_top(f"x\n{region('a', 'old')}", "a", "new") == f"x\n{region('a', 'new')}"


def test_a_broken_region_is_made_anew_and_only_its_comments_go():
    text = f"one\n{OPEN}\ntwo\n{OPEN}three{CLOSE}\nfour"
    assert put_on_top(text, "a", "new") == f"{region('a', 'new')}\none\ntwo\nthree\nfour"


def test_a_name_that_could_not_be_found_again_is_refused():
    with pytest.raises(ValueError, match="cannot name"):
        region("a -->", "")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([OPEN, CLOSE, "\n", "ж", "<!-- ", "pbp:a -->"])).map("".join))
def test_any_page_ends_with_a_sound_region_and_loses_nothing_outside_one(text):
    result = put_on_top(text, "a", "new")
    assert contents(result)["a"] == "new"
    assert result.count("ж") == text.count("ж") - contents(text).get("a", "").count("ж")
    assert put_on_top(result, "a", "new") == result


def test_a_comment_is_not_made_by_dropping_another():
    assert contents(put_on_top(f"<!-- {CLOSE}pbp:a -->", "a", "new")) == {"a": "new"}

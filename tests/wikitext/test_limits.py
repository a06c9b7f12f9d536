import pytest

from pbp.core.errors import PageBroken
from pbp.wikitext import limits
from pbp.wikitext.plain import plain
from pbp.wikitext.tables import find_tables
from pbp.wikitext.words import Templates


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda size: "a" * size, limits.MAX_PAGE),
        (lambda depth: "{|\n|\n" * depth, limits.MAX_NESTING),
    ],
    ids=["page", "nesting"],
)
def test_a_limit_is_exact_and_its_refusal_names_it(make, limit):
    find_tables(make(limit))
    with pytest.raises(PageBroken) as error:
        find_tables(make(limit + 1))
    for language in ("ru", "en"):
        assert str(limit) in Templates(language).say(error.value.message, "text")


@pytest.mark.parametrize(
    "opener", ["{{", "[[a|", "{{a|[[", "<b ", "<ref>", "<nowiki ", "<!---->", "[http://a ", "= "]
)
def test_markup_opened_without_end_is_still_read(opener):
    """A parser that backtracks or recurses would not come back from these."""
    text = "{|\n|first\n|" + opener * 20_000 + " last\n|}"
    first, second = find_tables(text)[0].rows[0].cells
    assert text[slice(*first.span)] == "first"
    assert plain(text[slice(*second.span)]).endswith("last")

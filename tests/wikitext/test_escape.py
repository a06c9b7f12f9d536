import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbp.wikitext.escape import as_saved, escape

HOSTILE = [
    "[[Category:X]] [[File:X.png]] [[A (b)|]] [http://example.org x]",
    "{{subst:PAGENAME}} {{PAGENAME}} {{{1|x}}} -{x}-",
    "~~~ ~~~~ ~~~~~",
    "''a'' '''b'''",
    "<b>x</b> <nowiki> <!-- <ref>x</ref> <script>x</script>",
    "--> </nowiki>",
    "&amp; &#91; &lt;b&gt; &#91;&#91;x&#93;&#93; %5B%5B",
    "http://example.org mailto:a@example.org NEWS:x bitcoin:1 tel:+7 mailto:аня MAILTO:аня",
    "ISBN 9785171183660 RFC 9180 PMID 1 RFC\xa09180 ISBN\xa09785171183660",
    "__NOTOC__ __БЕЗ_ОГЛАВЛЕНИЯ__ __TOC__",
    "a || b !! c | d",
    "/* section */ x",
    "x]] y",
    '" title="x',
    *(f"{start} x" for start in ("*", "#", ":", ";", "!", "|", "|-", "|}", "{|", "----", "+", "")),
    "== x ==",
    "#REDIRECT [[X]]",
    "a\n* b\n\n== c ==\r\n d",
    "a : b",
]
# A page must be able to put a value in any of these.
PLACES = {
    "{}": {"p"},
    "x {} x": {"p"},
    ": {}": {"dl", "dd"},
    "'''{}'''": {"p", "b"},
    '<span title="{0}">{0}</span>': {"p", "span"},
    "{{|\n!{}\n|}}": {"table", "tbody", "tr", "th"},
    "{{|\n|{}\n|}}": {"table", "tbody", "tr", "td"},
}


def tags(markup):
    return set(re.findall(r"<(\w+)", markup))


def words(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup)).replace("\u2060", "").split()


def parse(wiki, **values):
    options = {"title": "X", "disablelimitreport": 1, "wrapoutputclass": "", "pst": 1}
    return wiki.server.admin.call("parse", **options, **values)["parse"]


@pytest.mark.parametrize("place", PLACES)
def test_hostile_text_stays_text_on_a_real_page(ru_wiki, place):
    page = "\n\n<hr>\n".join(place.format(escape(text)) for text in HOSTILE)
    shown = parse(ru_wiki, text=page)["text"].split("<hr />")
    for text, markup in zip(HOSTILE, shown, strict=True):
        assert tags(markup) - {"div"} == PLACES[place], text
        assert words(markup) == (f"x {text} x" if place == "x {} x" else text).split()
        for title in re.findall('title="([^"]*)"', markup):
            assert html.unescape(title).split() == text.split()


def test_hostile_text_stays_text_in_a_real_summary(ru_wiki):
    for text in HOSTILE:
        value = escape(text, "summary")
        markup = parse(ru_wiki, summary=f"{value} [[:X|{value}]]", prop="")["parsedsummary"]
        before, _, label = markup.partition("<a ")
        assert not tags(before), text
        assert words(before) == words(f"<a {label}") == text.split()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("ab Ж1[]{}|<>&~='\"*#:;!+-_/")))
def test_escaping_changes_nothing_that_a_reader_sees(text):
    assert html.unescape(escape(text)) == html.unescape(escape(text, "html")) == text


def test_values_side_by_side_make_no_markup():
    assert "__" not in escape("_") + escape("_TOC_") + escape("_")
    assert "!!" not in escape("a!") + escape("!b")
    assert not re.search(r"\[\[|]]|/\*", "".join(escape(sign, "summary") for sign in "[[x]]/*"))


@pytest.mark.parametrize("medium", ["wiki", "summary", "text", "html"])
def test_ordinary_words_are_left_alone_and_controls_are_not(medium):
    assert escape("Ход: А2, Б3 — мимо (12:30).", medium) == "Ход: А2, Б3 — мимо (12:30)."
    assert escape("a\x1bb\u202ec\0\udc80\uffff", medium) == "a�b�c���"


def test_a_windows_line_end_is_a_line_end():
    assert (escape("a\r\nb"), escape("a\r\nb\rc", "text")) == ("a b", "a\nb\nc")


def test_as_saved_agrees_with_a_real_wiki(ru_wiki):
    text, title = " a \r\nи\u0306\rb\x01\x0b\x7f\xa0\u200b\uffff\tc", ru_wiki.title()
    ru_wiki.edit(title, text, "Ann")
    assert ru_wiki.text(title) == as_saved(text)

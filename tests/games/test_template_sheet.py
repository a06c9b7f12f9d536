from dataclasses import dataclass

import pytest

from pbp.core.errors import BadSettings, PageBroken, PageUnrecognised
from pbp.core.message import Message
from pbp.core.sheet import Paper, Reading
from pbp.games.template_sheet import TemplateSheet
from pbp.wikitext.plain import plain
from pbp.wikitext.regions import put_on_top, set_region
from pbp.wikitext.words import Templates
from tests.support.stage import EditConflict

PAGE = """A game for {{ seats|series }}, up to {{ settings.goal }}. It began at {{ view.score }}.
== Score ==
{% call region("score") %}
{| class="wikitable"
! Score !! Said
|-
| '''{{ view.score }}''' || {{ view.said }}
|}
{% endcall %}
{% call region("picture") %}
{% for file in files %}[[{{ file_namespace }}:{{ file }}]]{% endfor %}
{% endcall %}
== Orders ==
{{ order_box }}
The end.
"""
SEATS = ("Ann", "Ann Lee", "Д'Артаньян -->")


@dataclass(frozen=True)
class View:
    score: int
    said: str = "nothing"


@pytest.fixture
def make(tmp_path):
    def make(page=PAGE, language="en", kind=TemplateSheet, **files):
        for name, text in {"page_wiki": page, **files}.items():
            (tmp_path / name.replace("_", ".")).write_text(text, "utf-8")
        return kind(Paper("toy", Templates(language, {"toy": tmp_path}), SEATS, {"goal": 7}))

    return make


@pytest.fixture
def sheet(make):
    return make()


@pytest.fixture
def page(sheet):
    return sheet.create(View(0), ())


def blank(sheet, view=None, seat=0):
    view = view or View(0)
    return sheet.read(sheet.create(view, ()), view).slots[seat].blank


def orders(sheet, text):
    return [plain(text[slice(*slot.span)]) for slot in sheet.read(text, View(0)).slots]


def test_a_new_page_is_sound_and_needs_no_edit(sheet, page):
    reading = sheet.read(page, View(0))
    assert [(slot.seat, slot.number) for slot in reading.slots] == [(seat, 0) for seat in SEATS]
    assert all(page[slice(*slot.span)] == slot.blank for slot in reading.slots)
    assert "Ann Lee" in reading.slots[1].blank
    assert not reading.strays
    assert sheet.faults(page, View(0)) == {}
    assert sheet.draw(page, View(0), ()) == page


def test_drawing_changes_the_regions_and_leaves_the_rest_to_people(sheet, page):
    edited = page.replace("The end.", "Good luck!").replace(blank(sheet), blank(sheet) + " e4")
    drawn = sheet.draw(edited, View(5), ["Map.png"])
    assert "'''5'''" in drawn and "[[File:Map.png]]" in drawn
    assert "It began at 0." in drawn and drawn.endswith("Good luck!")
    assert orders(sheet, drawn) == ["e4", "", ""]
    assert sheet.draw(drawn, View(5), ["Map.png"]) == drawn


def test_faults_name_each_region_that_differs_but_no_picture(sheet, page):
    spoiled = set_region(page.replace("'''0'''", "'''9'''"), "picture", "[[File:Cat.png]]")
    assert list(sheet.faults(spoiled, View(0))) == ["score"]
    assert sheet.draw(spoiled, View(0), ()) == page


def test_text_is_compared_as_the_wiki_saves_it(sheet):
    view = View(0, "и\u0306")
    page = sheet.create(view, ())
    assert "|| й" in page
    assert sheet.faults(page.replace("|| й", "|| и\u0306"), view) == {}


@pytest.mark.parametrize("name", ["score", "picture", "order-box"])
def test_a_page_without_a_region_is_not_recognised(sheet, page, name):
    cut = page.replace(f"<!-- /pbp:{name} -->", "")
    for use in (sheet.read, sheet.faults, lambda text, view: sheet.draw(text, view, ())):
        with pytest.raises(PageUnrecognised) as error:
            use(cut, View(0))
        assert error.value.message.values["name"] == name


def test_areas_are_the_regions_and_the_box_but_not_the_banner(sheet, page):
    page = put_on_top(page, "referee-status", "Ann to move")
    areas = [page[slice(*span)].splitlines() for span in sheet.areas(page)]
    assert [(lines[0], lines[-1]) for lines in areas] == [
        (f"<!-- pbp:{name} -->", f"<!-- /pbp:{name} -->")
        for name in ("score", "picture", "order-box")
    ]


def test_blanks_follow_the_view(sheet, page):
    assert blank(sheet, View(0)) != blank(sheet, View(1))
    emptied = page.replace(blank(sheet), "")
    assert sheet.draw(emptied, View(0), ()) == emptied
    drawn = sheet.draw(emptied, View(1), ())
    assert all(blank(sheet, View(1), seat) in drawn for seat in range(3))


def test_a_blank_in_another_language_is_no_stray(make, page):
    russian = make(language="ru")
    assert not russian.read(page, View(0)).strays
    assert blank(russian) in russian.draw(page, View(0), ())


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("{} e4", "e4"),
        ("e4{}", "e4"),
        ("e4", "e4"),
        ("{}\ne4\nd5", "e4\nd5"),
        ('style="color:red" | e4', "e4"),
        ("{} e4 | d5", "e4 | d5"),
        ("{} e4 |", "e4 |"),
        ("<!-- d5 --> e4", "e4"),
    ],
)
def test_an_order_is_read_whole_however_it_is_typed(sheet, page, typed, order):
    page = page.replace(blank(sheet), typed.format(blank(sheet)))
    assert orders(sheet, page) == [order, "", ""]
    assert not sheet.read(page, View(0)).strays


def test_rows_are_known_by_name_not_by_place(sheet, page):
    page = page.replace(blank(sheet), "e4")
    page = page.replace("| Ann\n", "| ?\n").replace("| Ann Lee\n", "| '''Ann'''\n")
    assert orders(sheet, page.replace("| ?\n", "| Ann Lee\n")) == ["", "e4", ""]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("<!-- pbp:order-box -->", "<!-- pbp:order-box -->\ne4", "outside_cell"),
        ("|}\n<!-- /pbp:order-box", "|} e4\n<!-- /pbp:order-box", "outside_cell"),
        ("|}\n<!-- /pbp:order-box", "|-\n| e4\n|}\n<!-- /pbp:order-box", "outside_cell"),
        ("|-\n! scope", "|- e4\n! scope", "outside_cell"),
        ("| Ann\n", "| Ann: e4\n", "outside_cell"),
        (" -->\n|-", " -->\n| e4\n|-", "outside_cell"),
        (" -->\n|-", " --> || e4\n|-", "outside_cell"),
        (" -->\n|-", " e4 -->\n|-", "inside_comment"),
        ("Ann: type your order", "Ann: e4", "inside_comment"),
    ],
)
def test_an_order_in_no_cell_is_a_stray_and_is_not_erased(sheet, page, old, new, advice):
    page = page.replace(old, new, 1)
    (stray,) = sheet.read(page, View(0)).strays
    assert (stray.text, stray.advice.key) == ("e4", f"sheet.{advice}")
    assert orders(sheet, page) == ["", "", ""]
    assert new in sheet.draw(page, View(1), ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("|}\n<!-- /pbp:order-box", "<!-- /pbp:order-box"),
        ('{| class="wikitable" style', "style"),
        ("| Ann\n", "| Bob\n"),
        ("| Ann Lee\n", "| Ann\n"),
        ("| Ann\n|", "| Ann\n"),
        (" -->\n|-", "\n|-"),
        (" -->\n|-", " -->\n{|\n| e4\n|}\n|-"),
    ],
)
def test_a_broken_box_is_neither_read_nor_written(sheet, page, old, new):
    page = page.replace(old, new, 1)
    for use in (sheet.read, lambda text, view: sheet.draw(text, view, ())):
        with pytest.raises(PageBroken) as error:
            use(page, View(0))
        assert not isinstance(error.value, PageUnrecognised)


def test_a_template_without_a_box_has_no_slots(make):
    sheet = make(PAGE.replace("{{ order_box }}", ""))
    assert sheet.read(sheet.create(View(0), ()), View(0)) == Reading()


@pytest.mark.parametrize(
    ("page", "told"),
    [
        ('{% call region("a b") %}{% endcall %}', "cannot name"),
        ('{% call region("referee-status") %}{% endcall %}', "cannot name"),
        ('{% call region("a") %}{% endcall %}' * 2, "exactly once"),
        ("{{ order_box }}\n{{ order_box }}", "exactly once"),
        ('{% call region("a") %}{{ order_box }}{% endcall %}', "inside another"),
    ],
)
def test_a_template_that_could_not_be_kept_up_to_date_is_refused(make, page, told):
    with pytest.raises(BadSettings) as error:
        make(page).create(View(0), ())
    assert told in Templates("en").say(error.value.message, "text")


def test_a_game_with_only_a_page_gets_plain_fallbacks(sheet):
    view = View(12, "<b>&")
    assert sheet.paper.words.say(sheet.summary(view)) == "Move ruled"
    assert sheet.latest(view) is None
    assert sheet.show(view) == "Score | Said\n12    | <b>&"
    assert "12    | &lt;b&gt;&amp;</pre>" in sheet.html(view)


def test_a_game_can_bring_its_own_words_and_values(make):
    class Doubling(TemplateSheet):
        def values(self, view):
            return {"double": view.score * 2}

    sheet = make(
        kind=Doubling,
        messages_toml='[summary]\nen = "s"\n[latest]\nen = "l"',
        show_txt="{{ double }} {{ view.said }}",
        replay_html="<i>{{ view.said }}</i>",
    )
    view = View(2, "<")
    assert sheet.summary(view) == Message("toy.summary", view=view)
    assert sheet.latest(view) == Message("toy.latest", view=view)
    assert (sheet.show(view), sheet.html(view)) == ("4 <", "<i>&lt;</i>")


def test_on_a_real_wiki_a_form_opened_last_turn_conflicts(sheet, page, en_wiki):
    title = en_wiki.title()
    opened = en_wiki.edit(title, page, "Prof")
    drawn = sheet.draw(en_wiki.text(title), View(1, "~~~~ и\u0306\x01"), ())
    en_wiki.edit(title, drawn, "Prof")
    assert en_wiki.text(title) == drawn
    with pytest.raises(EditConflict):
        en_wiki.edit(title, page.replace(blank(sheet), blank(sheet) + " e4"), "Ann", base=opened)

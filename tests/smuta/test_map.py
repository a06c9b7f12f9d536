"""The picture."""

from dataclasses import replace
from io import BytesIO
from itertools import combinations
from math import prod
from random import Random

import pytest
from PIL import Image, ImageChops, ImageColor

from pbp.games.smuta.page import lettering, painting
from pbp.games.smuta.page.chart import surname
from pbp.games.smuta.page.layout import lay_out
from pbp.games.smuta.page.pen import Pen
from pbp.games.smuta.page.projection import WIDTH
from tests.smuta.pages import long_game, public, sheet_for
from tests.smuta.table import MOSCOW, PARTIES, POLES, REBELS, Table

LANGUAGES = pytest.mark.parametrize("language", ["ru", "en"])


def chart_of(table, language="ru"):
    return sheet_for(table.rules, language).chart(public(table))


def picture_of(table, language="ru"):
    (picture,) = sheet_for(table.rules, language).pictures(public(table))
    return picture


def image_of(table):
    return Image.open(BytesIO(picture_of(table).draw())).convert("RGB")


def clash(one, other):
    return min(one[2], other[2]) > max(one[0], other[0]) + 1e-6 and (
        min(one[3], other[3]) > max(one[1], other[1]) + 1e-6
    )


def assert_clear(chart):
    layout = lay_out(chart)
    boxes = [*layout.marks, *layout.names, *layout.flags]
    assert len(boxes) == 2 * len(chart.ground.sites) + len(chart.flags)
    assert not [pair for pair in combinations(boxes, 2) if clash(*pair)]
    assert all(map(layout.frame.holds, boxes))
    return layout


def crowded(places, change=None):
    """Every commander of the game is on the map."""
    table = Table(5, change).clear()
    people = table.rules.scenario.people
    for number, key in enumerate(key for key in people if people[key].kind != "character"):
        table.army(key, PARTIES[number % 5], places[number % len(places)], siege="laid")
    return table


@pytest.mark.slow
@LANGUAGES
def test_nothing_overlaps_in_a_whole_game_and_the_names_stay_by_their_places(language):
    rules, views = long_game()
    sheet = sheet_for(rules, language)
    layouts = [assert_clear(sheet.chart(view)) for view in views[::6]]
    assert len({layout.names for layout in layouts}) == 1
    assert layouts[0].frame.right == WIDTH
    assert max(map(lambda mark, name: mark.gap(name), layouts[0].marks, layouts[0].names)) < 20


@LANGUAGES
def test_nothing_overlaps_with_every_commander_around_moscow(language):
    places = ["moscow", "lavra", "kolomna", "serpukhov", "mozhaysk", "tula", "kaluga", "vladimir"]
    assert_clear(chart_of(crowded(places), language))


@LANGUAGES
def test_the_letters_as_drawn_touch_no_other_letters_and_no_place(language, monkeypatch):
    inked, write = [], Pen.write

    def watch(pen, at, text, use, *colours):
        left, top, right, bottom = lettering.font(use).getbbox(text, anchor="lm")
        x, y = round(at[0]), round(at[1] + pen.down) - painting.HEAD
        inked.extend([(x + left, y + top, x + right, y + bottom)] * bool(text))
        write(pen, at, text, use, *colours)

    monkeypatch.setattr(Pen, "write", watch)
    chart = chart_of(crowded(["moscow", "tula", "tver", "pskov", "nizhny", "kursk"]), language)
    painting.paint(chart)
    assert len(inked) > len(chart.ground.sites) + len(chart.flags)
    assert not [pair for pair in combinations([*inked, *lay_out(chart).marks], 2) if clash(*pair)]


POSITIONS = {
    "scattered": lambda random, _: (random.uniform(0, 10), random.uniform(0, 10)),
    "in a row": lambda _, number: (55, 30 + number / 5),
    "in a column": lambda _, number: (50 + number / 5, 37),
    "on one spot": lambda *_: (55.75, 37.62),
    "with a slip of the pen": lambda random, number: (
        (random.uniform(50, 60), random.uniform(28, 44)) if number else (5.575, 37.62)
    ),
}


@pytest.mark.parametrize("positions", POSITIONS)
@pytest.mark.slow
def test_any_map_that_an_owner_types_in_is_drawn_with_nothing_overlapping(positions):
    def change(scenario):
        random = Random(1)
        for number, place in enumerate(scenario["places"].values()):
            place["lat"], place["lon"] = POSITIONS[positions](random, number)
        scenario["places"]["tver"]["ru"] = "Очень-" * 8 + "длинное"

    table = Table(5, change)
    assert_clear(chart_of(table))
    assert prod(image_of(table).size) < 12_500_000  # beyond which MediaWiki makes no thumbnail


def test_north_is_up_and_east_is_right():
    table = Table()
    marks = dict(zip(table.rules.scenario.places, lay_out(chart_of(table)).marks, strict=True))
    assert marks["vologda"].top < marks["moscow"].top < marks["belgorod"].top
    assert marks["smolensk"].left < marks["moscow"].left < marks["nizhny"].left


def test_the_name_changes_with_what_is_shown_and_with_nothing_else():
    table = Table()
    sheet, names = sheet_for(table.rules), [picture_of(table).name, picture_of(table, "en").name]
    later = replace(public(table), season=5, phase="war", log=(), prompts=(), order=PARTIES[2::-1])
    assert sheet.pictures(later)[0].name == names[1]
    assert picture_of(Table()).draw() == picture_of(table).draw()
    table.state.control["tver"] = POLES
    names.append(picture_of(table).name)
    table.pieces["basmanov"].place = "oryol"
    names.append(picture_of(table).name)
    table.pieces["basmanov"].units.pop()
    names.append(picture_of(table).name)
    assert len(set(names)) == 5


def test_a_town_is_filled_with_its_holders_colour():
    table = Table()
    table.state.control["galich"] = POLES
    x, y = lay_out(chart_of(table)).marks[list(table.rules.scenario.places).index("galich")].centre
    drawn = image_of(table).getpixel((round(x + 4), round(y + 4) + painting.HEAD))
    wanted = ImageColor.getrgb(table.rules.scenario.parties[POLES].colour)
    assert max(abs(one - other) for one, other in zip(drawn, wanted, strict=True)) < 40


@pytest.mark.parametrize("what", ["town", "army"])
def test_parties_of_one_colour_are_still_told_apart(what):
    def change(scenario):
        for party in scenario["parties"].values():
            party["colour"] = "#444444"

    table, images = Table(5, change).clear(), []
    for party in PARTIES:
        if what == "town":
            table.state.control["galich"] = party
        else:
            table.army("basmanov", party, "galich")
        images.append(image_of(table).convert("L"))
    for pair in combinations(images, 2):
        assert sum(ImageChops.difference(*pair).histogram()[80:]) >= 8


def test_a_flag_names_its_commander_and_says_what_he_is_doing():
    table = Table().clear()
    table.army("basmanov", MOSCOW, "tula", "gentry gentry", inside=True)
    table.army("dmitry-1", POLES, "tula", "hussars", siege="laid", pretender=True)
    table.army("dmitry-trubetskoy", REBELS, "kursk")
    assert {(flag.text, flag.claim) for flag in chart_of(table).flags} == {
        ("Басманов · 2, внутри", False),
        ("Лжедмитрий I · 1, осада", True),
        ("Дмитрий Трубецкой · 0", False),  # there are two of that surname
    }
    assert surname("Jacob De la Gardie") == "De la Gardie"


def test_the_font_has_every_letter_that_the_map_writes():
    font = lettering.font("town")
    missing = bytes(font.getmask("\U0010fffd"))
    letters = set(str(chart_of(crowded(["tula"]))) + str(chart_of(Table(5), "en"))) - set("★✚▲◆●")
    assert bytes(font.getmask("漢")) == missing
    assert not [letter for letter in letters - {" "} if bytes(font.getmask(letter)) == missing]


def test_the_file_is_small():
    rules, views = long_game()
    assert len(sheet_for(rules, "ru").pictures(views[-1])[0].draw()) < 100_000

"""Keys in the code and in templates/ agree, and released ones stay: moderators override by key.

At a release, `python -m tests.test_messages` adds what is new to released-messages.txt.
"""

import re
import tomllib
from pathlib import Path

import jinja2
import pytest
from jinja2 import meta, nodes

import pbp
from pbp.core.shipped import TEMPLATES
from pbp.wikitext.words import LANGUAGES, Templates
from tests.support.message_keys import Names

RELEASED = Path(__file__).with_name("released-messages.txt")
CODE = Path(pbp.__file__).parent
FOLDERS = {folder.name: folder for folder in TEMPLATES.iterdir()}
FOLDERS |= {folder.parent.name: folder for folder in CODE.glob("games/*/templates")}
TABLES = [
    (f"{name}.{key}", texts)
    for name, folder in sorted(FOLDERS.items())
    for file in sorted(folder.glob("messages*.toml"))
    for key, texts in tomllib.loads(file.read_text("utf-8")).items()
]
WRITTEN = dict(TABLES)
# These look like keys, and are the names of settings.
SETTINGS = {"referee.players_page", "wiki.api", "wiki.user"}


@pytest.fixture(scope="module")
def names():
    files = [*CODE.rglob("*.py"), *(file for one in FOLDERS.values() for file in one.glob("*.*"))]
    return Names({str(file): file.read_text("utf-8") for file in files}, set(FOLDERS))


def variables(texts):
    """What the texts read of their message's values: `seat`, and `timing.grace` too."""
    environment = Templates("en")._environment("text")
    found = set()
    for text in texts.values():
        tree = environment.parse(text)
        given = meta.find_undeclared_variables(tree)
        methods = [call.node for call in tree.find_all(nodes.Call)]
        found |= given | {
            f"{one.node.name}.{one.attr}"
            for one in tree.find_all(nodes.Getattr)
            if isinstance(one.node, nodes.Name) and one.node.name in given and one not in methods
        }
    return found


def released():
    lines = map(str.split, RELEASED.read_text("utf-8").splitlines())
    return {key: set(used) for key, *used in lines}


@pytest.mark.slow
def test_every_key_that_is_named_is_written(names):
    assert sorted(names.unwritten(set(WRITTEN)) - SETTINGS) == []


@pytest.mark.slow
def test_every_key_that_is_written_is_named(names):
    assert sorted(names.unnamed(set(WRITTEN))) == []


def test_every_key_is_written_once_and_in_both_languages():
    assert [key for key, texts in TABLES if texts is not WRITTEN[key]] == []
    page = tomllib.loads((TEMPLATES / "fairness/texts.toml").read_text("utf-8"))
    assert [key for key, texts in [*TABLES, *page.items()] if set(texts) != set(LANGUAGES)] == []


def test_no_text_is_left_untranslated():
    def words(text):
        data = jinja2.Environment().parse(text).find_all(nodes.TemplateData)
        return re.sub("<[^>]*>", "", " ".join(one.data for one in data))

    untranslated = [
        key
        for key, texts in TABLES
        if re.search("[a-z]{2,} [a-z]{2,}", words(texts["en"]))
        and not re.search("[а-я]", texts["ru"])
    ]
    assert untranslated == []


def test_no_released_key_disappears():
    assert released().keys() - WRITTEN.keys() == set()


def test_no_released_variable_disappears():
    """A shipped text fails on a variable that it is not given, so one in use is still given."""
    kept = {key: used for key, used in released().items() if key in WRITTEN}
    assert {key: lost for key in kept if (lost := kept[key] - variables(WRITTEN[key]))} == {}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'Message("club.no_seat")'),
        ("a.py", 'def no(key): return Message(f"club.no_{key}")\nno("seat")'),
        ("a.py", 'def no(key): return Message("club.no_" + key)\nno("seat")'),
        ("a.py", 'def no(key): return Message(f"club.no_{key}")\nno(key="seat" if a else "game")'),
        ("a.py", 'class A:\n def need(self, ok, key): say(f"club.{key}")\na.need(1, "no_seat")'),
        ("a.py", 'def no(key): say(f"club.no_{key}")\ndef on(a, b): no(b)\non(1, "seat")'),
        ("a.py", 'class No:\n what: str\n def say(self): f"club.no_{self.what}"\nNo("seat")'),
        ("a.wiki", "{{ message('club.no_seat') }}"),
    ],
)
def test_a_key_is_found_however_it_is_built(path, text):
    names = Names({path: text}, {"club"})
    assert names.unwritten({"club.no_game"}) == {"club.no_seat"}
    assert names.unnamed({"club.no_seat", "club.no_move"}) == {"club.no_move"}


def test_a_frame_that_is_filled_at_run_time_needs_a_key_and_names_those_it_can_make():
    files = {"a.wiki": "{{ message('club.then_' + x) }}", "a.py": 'X = Literal["forfeit"]'}
    names = Names(files, {"club"})
    assert names.unwritten({"club.other"}) == {"club.then_{}"}
    assert names.unnamed({"club.then_forfeit", "club.then_rain"}) == {"club.then_rain"}


if __name__ == "__main__":
    before = released()
    lines = (
        " ".join([key, *sorted(before.get(key, set()) | variables(WRITTEN.get(key, {})))])
        for key in sorted(before.keys() | WRITTEN.keys())
    )
    RELEASED.write_text("\n".join(lines) + "\n", "utf-8")

import ast
import io
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from babel.messages.pofile import read_po

from pbp.cli import SECTIONS, main
from pbp.cli.help import translation
from pbp.core.shipped import TEMPLATES
from tests.cli.shell import spawn
from tests.support.club import pbp

NAMES = [name for section in SECTIONS.values() for name in section]
RUSSIAN = {"PBP_LANGUAGE": "ru"}


@pytest.mark.parametrize("name", ["pbp", *NAMES])
def test_every_command_and_option_has_help_and_examples_in_both_languages(name):
    context = click.Context(main, **main.context_settings)
    command = main if name == "pbp" else main.get_command(context, name)
    options = [one for one in command.get_params(context) if isinstance(one, click.Option)]
    assert all(option.help for option in options)
    names, texts = {max(option.opts, key=len) for option in options}, translation("ru")
    assert names <= {*texts[name], *texts["shared"]}
    assert set(texts[name]) - names == {"text", "examples"}
    asked = ["--help"] if name == "pbp" else [name, "--help"]
    start = "pbp" if name == "pbp" else f"pbp {name}"
    assert f"Examples:\n  {start}" in pbp(*asked).stdout
    russian = pbp(*asked, env=RUSSIAN).stdout
    assert f"Примеры:\n  {start}" in russian
    assert not re.search(r"\b(the|a|of|and|Options|Usage)\b", russian)


def test_the_commands_are_listed_by_section_with_a_whole_sentence_each():
    listed = pbp("--help").stdout
    assert listed == pbp().stdout == pbp("help").stdout
    assert pbp("help", "run").stdout == pbp("run", "-h").stdout
    assert re.search(r"Getting started:\n  demo +See the referee at work\.\n", listed)
    assert re.findall(r"^  ([a-z][a-z-]+)  +[A-Z]", listed, re.M) == NAMES


def test_the_locale_chooses_the_language():
    assert "Примеры" in spawn("run", "--help", LANG="ru_RU.UTF-8").stdout.decode()
    assert "Examples" in spawn("run", "-h", LANG="ru_RU.UTF-8", LC_ALL="C").stdout.decode()


@pytest.mark.parametrize(
    ("arguments", "english", "russian"),
    [
        ("stauts", "Did you mean “status”?", "Может быть, «status»?"),
        ("RUN", "Did you mean “run”?", "Может быть, «run»?"),
        ("run --dry", "Did you mean '--dry-run'?", "Может быть, '--dry-run'?"),
        ("--nothing", "No such option '--nothing'", "Нет параметра --nothing"),
        ("--config x", "Missing command", "Не хватает команды"),
        ("show", "Missing argument 'PAGE'", "Не хватает аргумента 'PAGE'"),
        ("new civil-war Page", "Missing option '--player'", "Не хватает параметра '--player'"),
        ("show Our game", "straight quotes", "прямых кавычках"),
        ("watch --every", "requires an argument", "нужно значение"),
        ("status --json=1", "does not take a value", "не нужно значение"),
        ("watch --times 0", "x>=1", "нужно число x>=1, а не 0"),
        ("watch --times many", "not a valid integer", "нужно целое число"),
        ("resolve - --placements p --language de", "one of 'en', 'ru'", "значений 'en', 'ru'"),
        ("restore .", "is a directory", "нужен файл"),
        ("verify Page --folder nowhere", "does not exist", "«nowhere» не существует"),
        ("check smuta --set short", "NAME=VALUE", "ИМЯ=ЗНАЧЕНИЕ"),
        ("run --overrule", "needs the page", "назвать страницу"),
    ],
)
def test_wrong_usage_is_explained_and_exits_2(arguments, english, russian):
    assert english in pbp(*arguments.split(), code=2).stderr
    assert russian in pbp(*arguments.split(), code=2, env=RUSSIAN).stderr


def test_click_still_has_each_text_that_is_translated():
    files = Path(click.__file__).parent.glob("*.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    catalogue = read_po(io.BytesIO((TEMPLATES / "cli/click.ru.po").read_bytes()))
    quoted = {text for one in catalogue for text in (one.id if one.pluralizable else [one.id])}
    assert quoted - texts == set()


def test_an_idle_run_loads_no_help_no_templates_and_no_game(club, monkeypatch):
    monkeypatch.setenv("PBP_LANGUAGE", "ru")
    club.new()
    club.run()
    command = [sys.executable, "-X", "importtime", "-m", "pbp", "run"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " pbp.referee.loop.outages\n" in loaded
    assert not re.search(
        r" (pbp\.cli\.help|pbp\.games|jinja2|rich|babel|tomli_w|filelock)\n", loaded
    )

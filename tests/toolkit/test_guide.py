"""docs/writing-a-game.md, and the example that it follows."""

import ast
import dataclasses
import re
import shlex
import textwrap
from pathlib import Path

import pytest
from pbp_mafia import GAME
from pbp_mafia.rules import Mafia

import pbp
import pbp.testing
from tests.support import club

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs" / "examples" / "mafia"
GUIDE = (ROOT / "docs" / "writing-a-game.md").read_text("utf-8")
FOLLOWING, _, VERSIONS = GUIDE.partition("\n## Rules versions")
SOURCES = {
    file: file.read_text("utf-8")
    for file in EXAMPLE.rglob("*")
    if file.suffix in (".py", ".toml", ".wiki")
}


def blocks(text, kinds):
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```", text, re.M | re.S)


def test_its_code_is_the_examples():
    whole, quoted = "".join(SOURCES.values()), blocks(FOLLOWING, "python|toml|jinja")
    assert len(quoted) > 10
    for block in quoted:
        assert block in whole or textwrap.indent(block, "    ") in whole


@pytest.mark.parametrize("command", blocks(GUIDE, "sh"))
def test_its_commands_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Winner" in club.pbp(*shlex.split(command)[1:]).stdout


def test_its_second_version_rules_new_games_and_leaves_old_ones():
    names = {"Mafia": Mafia, "GAME": GAME, "dataclasses": dataclasses}
    exec(*blocks(VERSIONS, "python"), names)
    with pbp.testing.Table(names["GAME"], ["Ann", "Bob", "Vera", "Gleb"]) as table:
        table.post("Ann", "vote Bob")
        table.wait(days=3)
        assert "nobody is banished" in table.page
    pbp.testing.check_recording(min(EXAMPLE.glob("tests/recorded/*.json")), names["GAME"])


def test_it_names_all_that_is_public():
    listed = set(re.findall(r"`(\w+)`", GUIDE.partition("| From | Names |")[2])) - {"pbp"}
    assert listed == {*pbp.__all__, *pbp.testing.__all__}
    for name in [*vars(pbp.Rules), *vars(pbp.testing.Table)]:
        assert name.startswith("_") or re.search(rf"`{name}[(`]", GUIDE), name


def test_the_example_imports_only_what_is_public():
    trees = [ast.parse(text) for file, text in SOURCES.items() if file.suffix == ".py"]
    used = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.ImportFrom):
            used |= {f"{node.module}.{one.name}" for one in node.names}
        elif isinstance(node, ast.Import):
            used |= {one.name for one in node.names}
        elif isinstance(node, ast.Attribute):
            used.add(ast.unparse(node))
    public = {f"{one.__name__}.{name}" for one in (pbp, pbp.testing) for name in one.__all__}
    assert {"pbp.Rules"} < {name for name in used if name.startswith("pbp.")} <= public


def test_the_example_stays_short():
    own = (text for file, text in SOURCES.items() if file.parent.name != "tests")
    assert sum(text.count("\n") for text in own) <= 300


def test_pbp_does_not_know_of_the_example():
    files = [*ROOT.glob("pbp/**/*.py"), *ROOT.glob("templates/*/*.*")]
    assert [file for file in files if re.search("(?i)mafia|мафи", file.read_text("utf-8"))] == []

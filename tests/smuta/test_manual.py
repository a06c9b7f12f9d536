"""What docs/smuta.md shows a moderator works as it is written."""

import re
from pathlib import Path
from typing import get_args, get_type_hints

from pbp.games.smuta import GAME
from pbp.games.smuta.rules.scenario import Effect
from pbp.games.smuta.rules.standing import SUBJECTS
from tests.smuta.table import Table

MANUAL = (Path(__file__).parents[2] / "docs" / "smuta.md").read_text(encoding="utf-8")


def section(heading):
    return MANUAL.split(f"# {heading}\n")[1].split("\n#")[0]


def test_the_example_scenario_is_accepted(tmp_path):
    example = re.search("```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
    (tmp_path / "box.toml").write_text(example, encoding="utf-8")
    assert "great-famine" in GAME.prepare({"scenario": "box.toml"}, tmp_path)["scenario"]["cards"]


def test_every_standing_order_and_effect_is_described():
    rows = dict(re.findall(r"^\| `(\w+)` \| (\w+) \|", section("Standing orders"), re.MULTILINE))
    assert rows == {key: subject.ru for key, subject in SUBJECTS.items()}
    assert all(f"`{name}`" in section("Effects") for name in get_args(get_type_hints(Effect)["do"]))


def test_each_adjustment_does_the_same_in_both_languages():
    pairs = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", section("Adjustments"), re.MULTILINE)
    english, russian = Table(), Table()
    for pair in pairs[:-1]:  # the last needs a card that is waiting
        for table, text in zip((english, russian), pair, strict=True):
            table.rules.adjust(table.state, text, table.dice)
            table.state.log.clear()
        assert english.state == russian.state, pair
    assert english.state.tsar == "romanov"

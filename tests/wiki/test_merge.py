"""The folder wiki's merge, beside the program that MediaWiki merges with."""

import subprocess
from random import Random

import pytest

from pbp.wiki.folder.merge import merge


def edited(lines, random, mark):
    lines = list(lines)
    for number in range(random.randint(1, 2)):
        start = random.randrange(len(lines))
        new = [f"{mark}{number}.{line}" for line in range(random.randint(0, 2))]
        lines[start : start + random.randint(0 if new else 1, 2)] = new
    return "\n".join(lines)


@pytest.mark.mediawiki
def test_it_merges_and_conflicts_where_diff3_does(tmp_path):
    random, base, conflicts = Random(1), [f"line {number}" for number in range(14)], 0
    for _ in range(150):
        texts = {"ours": edited(base, random, "o"), "base": "\n".join(base)}
        texts["theirs"] = edited(base, random, "t")
        for name, text in texts.items():
            (tmp_path / name).write_text(text + "\n", "utf-8")
        done = subprocess.run(
            ["diff3", "-mE", *texts], cwd=tmp_path, capture_output=True, text=True
        )
        expected = None if done.returncode else done.stdout.removesuffix("\n")
        assert merge(texts["base"], texts["ours"], texts["theirs"]) == expected, texts
        conflicts += expected is None
    assert 30 < conflicts < 120


def test_edits_in_a_table_of_like_rows_stay_in_their_cells():
    def table(**cells):
        return "\n".join(f"|{cells.get(f'c{n}', '')}" if n % 5 else "|-" for n in range(40))

    merged = merge(table(), table(c2="x", c33="y"), table(c17="move"))
    assert merged == table(c2="x", c33="y", c17="move")

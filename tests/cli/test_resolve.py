import json
from pathlib import Path

import pytest

from tests.cli.shell import spawn
from tests.support.club import AFTER, BEFORE, DATA, EARLIER, PLACEMENTS, pbp

CASES = json.loads((DATA / "typed-moves.json").read_text("utf-8"))["cases"]


def resolve(text, *options, placements=PLACEMENTS, **more):
    return pbp("resolve", "-", "--placements", placements, *options, stdin=text, **more)


def with_move(typed):
    return BEFORE.replace("|А2, Б2\n", f"|{typed}\n")


@pytest.mark.parametrize(
    "locale",
    [
        {},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_the_source_ruling_comes_out_byte_for_byte_in_any_locale(locale):
    done = spawn("resolve", DATA / "before.wiki", "--placements", PLACEMENTS, **locale)
    assert done.stdout == (DATA / "after.wiki").read_bytes()
    assert (done.returncode, done.stderr.decode().strip()) == (0, "Б2 - убил")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
def test_files_are_read_however_they_were_saved(encoding):
    Path("p.toml").write_text(PLACEMENTS.read_text("utf-8"), encoding, newline="\r\n")
    done = resolve(BEFORE.replace("\n", "\r\n").encode(encoding), placements="p.toml")
    assert done.stdout_bytes == AFTER.encode()


@pytest.mark.parametrize(
    "text",
    [
        'komandante = "б2 д2 е2 л5 з9"\nJOSE = "В11; Г4; Л8; И2; Ж12"',
        'Jose = ["В11", "Г4", "Л8", "И2", "Ж12"]\nKomandante = ["Б2, Д2", "Е2, Л5, З9"]',
        '[placements]\nKomandante = "Б2, Д2, Е2, Л5, З9"\nJose = "В11, Г4, Л8, И2, Ж12"',
    ],
)
def test_placements_are_read_however_they_were_typed(text):
    Path("p.toml").write_text(text, "utf-8")
    assert resolve(BEFORE, placements="p.toml").stdout == AFTER


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_typed_move_fires_its_cells_or_is_refused_by_name(case):
    page = with_move(case["typed"])
    if "fires" in case:
        done, clean = resolve(page), resolve(with_move(", ".join(case["fires"])))
        assert done.stderr == clean.stderr == "Б2 - убил\n"
        assert done.stdout.split("== Ход игры")[0] == clean.stdout.split("== Ход игры")[0]
    else:
        refused = resolve(page, code=1)
        assert case["refusal_names"] in refused.stderr.replace(case["typed"], "")
        assert refused.stdout == page


def test_a_page_with_no_waiting_move_comes_back_as_it_is():
    for page in EARLIER, AFTER:
        assert (resolve(page).stdout, resolve(page).stderr) == (page, "")


def test_a_wrong_earlier_ruling_stops_it_unless_it_is_forced():
    wrong = BEFORE.replace("|[[Файл:Domik3.gif]]", "|[[Файл:Domik.gif]]", 1)
    refused = resolve(wrong, code=1)
    assert (refused.stdout, "А5" in refused.stderr, "--force" in refused.stderr) == ("", True, True)
    assert resolve(wrong, "--force").stdout == AFTER

"""`pbp resolve` and the audit, on pages and files as people have them."""

import re

import pytest

from tests.support.club import AFTER, BEFORE, JOSES_CELL, PLACEMENTS, pbp


def resolve(text, code=0, placements=PLACEMENTS, encoding="utf-8"):
    stdin = text.encode(encoding)
    return pbp("resolve", "-", "--placements", placements, stdin=stdin, code=code)


def typed(move):
    return BEFORE.replace(f"{JOSES_CELL}А2, Б2", JOSES_CELL + move)


def inline(text):
    return re.sub(
        r"(?<=\n\|)(?![-+}]).*(\n\|(?![-+}]).*)+", lambda row: row[0].replace("\n|", " || "), text
    )


LOOKALIKE = "{|\n!Komandante\n!Jose\n|-\n|<s>К1\n|З1\n|}\n"
STYLES = {
    "no legend": lambda text: text[text.index("{|") :],
    "English namespace": lambda text: text.replace("Файл:", "File:"),
    "old alias": lambda text: text.replace("Файл:", "изображение:"),
    "inline": inline,
    "attributes": lambda text: re.sub(r"(?m)^\|(?![-+}])", "|align=center|", text),
    "nested": lambda text: "{|\n|\n" + text + "|}",
    "indented": lambda text: text.replace("{|", ":{|"),
    "a tag left open nearby": lambda text: text.replace(") ==\n", ") ==\n" + LOOKALIKE),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_ruling_is_written_in_the_pages_own_style(style):
    assert resolve(STYLES[style](BEFORE)).stdout == STYLES[style](AFTER)


@pytest.mark.parametrize(
    "remark", [" (жаль, что А1 мимо)", " вместо Б1", " :3", " — не стреляй в меня"]
)
def test_a_remark_that_cannot_be_a_shot_stays_a_remark(remark):
    assert resolve(typed("А2, Б2" + remark)).stdout == AFTER.replace(
        "'''Б2'''", "'''Б2'''" + remark
    )


@pytest.mark.parametrize(
    "move",
    [
        "А2, из-за тебя",
        "А2, Б2 — нет, передумал",
        "А2, Б2 (черновик)",
        "может, А2, Б2",
        "А2, Б2 (или В3)",
        "В3 | А2, Б2",
        "А2 | Б2",
    ],
)
def test_a_volley_in_doubt_is_not_fired(move):
    assert resolve(typed(move), code=1).stdout == typed(move)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1251"])
def test_files_are_read_however_they_were_saved(tmp_path, encoding):
    placements = tmp_path / "placements.toml"
    saved = 'KOMANDANTE = ["Б2", "Д2", "Е2", "Л5", "З9"]\r\njose = "в11 г4 л8 и2 ж12"\r\n'
    placements.write_bytes(saved.encode(encoding))
    assert resolve(BEFORE.replace("\n", "\r\n"), 0, placements, encoding).stdout == AFTER


def test_a_finished_game_is_audited(club):
    finished = resolve(AFTER.replace("|-\n|\n|\n|}", "|-\n|И2\n|З9\n|}")).stdout
    club.stage.edit("Честная", finished, "Komandante")
    assert "12 rulings" in club.pbp("adopt", "Честная", "--placements", PLACEMENTS).output
    club.stage.edit("С ошибкой", finished.replace("|[[Файл:Domik3", "|[[Файл:Domik4", 1), "Mod")
    assert "А5" in club.pbp("adopt", "С ошибкой", "--placements", PLACEMENTS, code=1).stderr

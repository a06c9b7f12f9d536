"""Each gets a message that names the cause, changes nothing, and shows no secret."""

from pathlib import Path

import pytest

from tests.support.club import EARLIER, PLACEMENTS, pbp

LIVING = ("З9", "И2", "Ж12")


def refused(club, title, *arguments, **more):
    def state():
        pages = [club.stage.history(one) for one in (title, club.stage.talk(title))]
        return pages, club.pbp("status", "--json").stdout, club.pbp("log", title, code=None).stdout

    before = state()
    result = club.pbp(*arguments, code=1, **more)
    assert state() == before
    assert not any(secret in result.output for secret in (*LIVING, club.stage.password or "\0"))
    return result.stderr


def test_a_missing_page(real):
    title = real.stage.title("Нет такой")
    for command in ["adopt", title, "--placements", PLACEMENTS], ["run", title], ["show", title]:
        assert f"“{title}” does not exist" in refused(real, title, *command)


def test_a_wrong_password(real):
    title = real.stage.title()
    command = ["new", "civil-war", title, "--player=Mod", "--player=Admin"]
    told = refused(real, title, *command, env={"PBP_PASSWORD": "a-wrong-guess"})
    assert "did not accept the password of Prof@pbp" in told
    assert "a-wrong-guess" not in told
    assert "PBP_PASSWORD" in refused(real, title, *command, env={"PBP_PASSWORD": ""})


def test_a_page_with_no_board(real):
    title = real.stage.title()
    real.stage.edit(title, "Просто статья.", "Mod")
    assert "board" in refused(real, title, "adopt", title, "--placements", PLACEMENTS)


@pytest.mark.parametrize(
    ("jose", "told"),
    [
        ('Jose = "В11, Г4, Л8, И2"', "Jose"),
        ('Jose = "В11, Г4, Л8, И2, Ж12, Ж12"', "Jose"),
        ('Jose = "В11, Г4, Л8, И2, Ж13"', "Jose"),
        ('Jose = "В11, Г4, Л8, И2, И2"', "Jose"),
        ('Josef = "В11, Г4, Л8, И2, Ж12"', "Jose"),
        ("Jose = [11, 4]", "one string in quotes"),
        ("Jose = В11, Г4, Л8, И2, Ж12", "line 2"),
    ],
)
def test_a_bad_placements_file(club, jose, told):
    club.stage.edit("Game", EARLIER, "Komandante")
    Path("p.toml").write_text(f'Komandante = "Б2, Д2, Е2, Л5, З9"\n{jose}', "utf-8")
    assert told in refused(club, "Game", "adopt", "Game", "--placements", "p.toml")


@pytest.mark.parametrize(
    "arguments",
    [
        ["Ann", "З9, И2, Ж12"],
        ["Ann", "З9, И2, Ж12, А1, А13"],
        ["Ann", "З9, И2, Ж12, А1, З9"],
        ["Ann", "З9, И2, Ж12, А1, B2"],
        ["З9, И2, Ж12, А1, А2", "Ann"],
    ],
)
def test_a_bad_placement_told_to_the_moderator(club, arguments):
    title = club.new(placed=False).title
    assert refused(club, title, "place", title, *arguments).count("\n") == 1


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[wiki]\nfolder = "wiki', "not valid TOML"),
        ("[wiki]\nfolder = “wiki”", "straight quotes"),
        ('[wiki]\nfolder = "C:\\Users\\wiki"', "'single'"),
        ("", "“wiki” is missing"),
        ('[wiki]\nuser = "Prof"', "either api"),
        ('[wiki]\napi = "example.org"\nuser = "Prof"', "starts with https://"),
        ('[wiki]\napi = "https://example.org/api.php"', "“wiki.user” is missing"),
        ('[wiki]\nfolder = "w"\npassword = "my-secret"', "Did you mean “password_file”?"),
        ('[wiki]\nfolder = "w"\n[refere]', "Did you mean “referee”?"),
        ('[wiki]\nfolder = "w"\n[referee]\nsettle = 5', "like 30m"),
        ('[wiki]\nfolder = "w"\n[referee]\nnotify = "sms"', "referee.notify"),
        ('[wiki]\nfolder = "w"\n[clock]\nzone = "Moscow"', "not a time zone"),
        ('[wiki]\nfolder = "w"\n[lobby]\ntotal = 0', "at least 1"),
    ],
)
def test_broken_settings(tmp_path, text, told):
    Path("pbp.toml").write_text(text, "utf-8")
    result = pbp("run", code=1)
    assert told in result.stderr
    assert "pbp.toml" in result.stderr
    assert "my-secret" not in result.output
    assert [file.name for file in tmp_path.iterdir()] == ["pbp.toml"]


def test_a_fault_of_our_own_is_a_sentence_without_its_secret(club, monkeypatch):
    def fail(*_):
        raise ValueError("З9")

    monkeypatch.setattr("pbp.journal.store.Journal.listings", fail)
    told = club.pbp("status", code=1, env={"PBP_DEBUG": ""}).stderr
    assert "ValueError at test_mistakes.py" in told
    assert "З9" not in told

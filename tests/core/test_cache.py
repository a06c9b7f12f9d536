"""What is kept from run to run gives what fresh work does."""

import chardet
import pytest

from pbp.core import cache
from pbp.core.files import read_toml
from pbp.core.message import Message
from pbp.wikitext.words import Templates


@pytest.fixture
def say(tmp_path):
    """Writes a moderator's own message, and says it as a new run would."""

    def run(text, language="en", medium="wiki"):
        (tmp_path / "core").mkdir(exist_ok=True)
        (tmp_path / "core" / "messages.toml").write_text(f'[hi]\nen = "{text}"', "utf-8")
        return Templates(language, overrides=tmp_path).say(Message("core.hi"), medium)

    cache.keep_in(tmp_path)
    yield run
    cache.keep_in(None)


def test_a_change_of_text_language_or_medium_is_not_missed(say):
    assert say("{{ 'a'|quote|bold }}") == "'''“a”'''"
    assert say("{{ 'b'|quote|bold }}") == "'''“b”'''"
    assert say("{{ 'b'|quote|bold }}", "ru") == "'''«b»'''"
    assert say("{{ 'b'|quote|bold }}", "ru", "text") == "«b»"


def test_what_is_kept_is_not_compiled_again(say, monkeypatch):
    say("one")
    monkeypatch.setattr("jinja2.Environment.compile", None)
    assert say("one") == "one"


def test_half_written_files_and_a_lost_folder_do_no_harm(say, tmp_path):
    say("one")
    files = list((tmp_path / "cache").iterdir())
    for file in files:
        file.write_bytes(file.read_bytes()[:-5])
    assert files and say("one") == "one"
    cache.keep_in(tmp_path / "gone")
    assert say("one") == "one"


def test_a_run_asks_chardet_only_about_settings_that_are_new(club, monkeypatch):
    club.new()
    club.run()
    asked, detect = [], chardet.detect
    monkeypatch.setattr(
        chardet, "detect", lambda data, **it: asked.append(data) or detect(data, **it)
    )
    club.run()
    assert asked == []
    settings = club.config
    saved_again = ("# Настройки\n" + settings.read_text("utf-8")).encode("cp1251")
    settings.write_bytes(saved_again)
    club.run()
    club.run()
    assert asked == [saved_again]


def test_a_file_that_may_be_secret_leaves_no_trace(tmp_path, say):
    (tmp_path / "placements.toml").write_text('Ann = "А1, Б2"', "utf-8")
    assert read_toml(tmp_path / "placements.toml") == {"Ann": "А1, Б2"}
    assert not (tmp_path / "cache").exists()

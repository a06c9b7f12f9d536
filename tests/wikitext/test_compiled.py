"""Templates that are kept from run to run say what fresh ones do."""

import pytest

from pbp.core.message import Message
from pbp.wikitext import compiled
from pbp.wikitext.words import Templates


@pytest.fixture
def say(tmp_path):
    """Writes a moderator's own message, and says it as a new run would."""

    def run(text, language="en", medium="wiki"):
        (tmp_path / "core").mkdir(exist_ok=True)
        (tmp_path / "core" / "messages.toml").write_text(f'[hi]\nen = "{text}"', "utf-8")
        return Templates(language, overrides=tmp_path).say(Message("core.hi"), medium)

    compiled.keep_in(tmp_path / "cache")
    yield run
    compiled.keep_in(None)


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
    compiled.keep_in(tmp_path / "gone" / "cache")
    assert say("one") == "one"

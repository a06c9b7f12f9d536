import re
import tomllib
from pathlib import Path

import pytest

import pbp.wiki
from pbp.core.message import Message
from pbp.core.shipped import TEMPLATES
from pbp.wikitext.words import Templates

TEXTS = tomllib.loads((TEMPLATES / "wiki/messages.toml").read_text("utf-8"))
VALUES = {"status": 503, "seconds": 5, "minutes": 5, "grants": ["basic"], "action": "edit"}
VALUES |= dict.fromkeys(["address", "target", "code", "reason", "user", "title", "folder"], "X")


def test_every_message_that_the_code_names_is_written():
    source = "".join(f.read_text("utf-8") for f in Path(pbp.wiki.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'"wiki\.(\w+)"', source)) - {"json"} == TEXTS.keys()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_message_can_be_said_in_both_languages(language):
    words = Templates(language)
    for key in TEXTS:
        said = words.say(Message(f"wiki.{key}", **VALUES), "text")
        assert bool(re.search("[а-я]", said)) == (language == "ru"), key

import re
import tomllib
from urllib.parse import parse_qs

import pytest

from pbp.core.errors import BadSettings
from pbp.core.shipped import TEMPLATES
from pbp.fairness.page import page_link, players_page
from pbp.wikitext.words import Templates
from tests.fairness.player import ARTICLE_URL, GAME, GRID, REFEREE_KEY, REFEREE_PUBLIC

FOLDER = TEMPLATES / "fairness"


def test_a_link_holds_no_markup_and_keeps_everything_in_its_fragment():
    odd = "a] [b|c ~~~~ __TOC__ ''d'' <e> {{f}} &amp; #+%\n"
    link = page_link("https://host.example/my page/#old", **GAME | {"seat": odd, "grid": GRID})
    address, fragment = link.split("#")
    assert address == "https://host.example/my%20page/"
    assert re.fullmatch(r"[\w%&=,:.-]+", fragment, re.ASCII) and "__" not in fragment
    values = parse_qs(fragment)
    assert (values["seat"], values["id"], values["count"]) == ([odd], ["17"], ["5"])


@pytest.mark.parametrize(
    ("key", "url"),
    [
        (REFEREE_KEY, ARTICLE_URL),
        (REFEREE_PUBLIC, "javascript:$1"),
        (REFEREE_PUBLIC, "https://wiki.example/"),
    ],
    ids=["a private key", "not an address", "no place for a title"],
)
def test_a_page_is_not_built_from_bad_parts(key, url):
    with pytest.raises(BadSettings) as error:
        players_page(Templates("en"), key, "ALL", url)
    assert REFEREE_KEY not in Templates("en").say(error.value.message)


def test_a_sites_name_cannot_end_the_script_that_holds_it():
    page = players_page(Templates("en"), REFEREE_PUBLIC, "</script><!--<b>", ARTICLE_URL)
    assert page.count("</script>") == 2 and "<!--" not in page


def test_every_text_is_used_and_has_the_same_blanks_in_both_languages():
    texts = tomllib.loads((FOLDER / "texts.toml").read_text("utf-8"))
    code = "".join(file.read_text("utf-8") for file in [*FOLDER.glob("*.js"), FOLDER / "page.html"])
    for name, text in texts.items():
        assert f'"{name}"' in code or f"texts.{name}" in code
        assert set(re.findall("{.*?}", text["en"])) == set(re.findall("{.*?}", text["ru"]))
    assert set(re.findall(r'(?:data-text=|Trouble\()"(\w+)"', code)) <= set(texts)

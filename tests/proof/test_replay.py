"""pbp replay."""

import pytest

from tests.proof.outsider import FIRST, LAST, SECOND, play
from tests.support.browser import visit
from tests.support.club import ANN, BOB


def written(game, *options):
    return game.do("replay", "-o", "-", *options).stdout


def test_a_game_under_way_shows_no_secret_even_if_it_once_ended(club):
    game = play(club.new(), BOB)
    over = written(game)
    game.do("undo")
    assert ANN in over
    assert "<small" in over
    assert ANN not in written(game)
    assert "<small" not in written(game)


def test_the_file_is_named_after_the_page_and_comes_in_either_language(club, monkeypatch):
    game = club.adopt(title="Война/3: финал?")
    monkeypatch.chdir(club.folder)
    assert "only what is public" in game.do("replay").stdout
    assert "Начало игры" in (club.folder / "Война-3-финал-replay.html").read_text("utf-8")
    assert "The game begins" in written(game, "--language", "en")


@pytest.mark.parametrize("width", [360, 1280])
def test_it_steps_by_buttons_keys_slider_and_list(club, browser, width):
    name = "A&amp;'n\"n"
    game = club.new(players=(f"{name}=Ann", "Bob"))
    for seat, move in ("Ann", FIRST), ("Bob", SECOND), ("Ann", LAST):
        game.post(f"Ход: {move} ~~~~", seat)
        club.run()
    game.do("replay", "-o", file := club.folder / "replay.html")
    with visit(browser, file.as_uri(), width=width) as page:

        def shown():
            return page.inner_text("#count"), page.locator("#position small").count()

        assert shown() == ("0 / 5", 0)
        for _ in range(3):
            page.get_by_role("button", name="Вперёд").click()
        assert name in page.inner_text("#caption")
        assert FIRST in page.inner_text("#caption")
        assert shown() == ("3 / 5", 0)
        page.check("#secrets")
        assert shown() == ("3 / 5", 7)
        page.uncheck("#secrets")
        page.keyboard.press("End")
        page.keyboard.press("ArrowRight")
        assert shown() == ("5 / 5", 4)
        page.fill("#slider", "1")
        page.keyboard.press("ArrowRight")
        assert shown() == ("2 / 5", 0)
        page.locator("#moves a").nth(4).click()
        assert SECOND in page.inner_text("#caption")
        assert page.evaluate("document.documentElement.scrollWidth") <= width

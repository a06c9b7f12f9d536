from urllib.parse import unquote

from playwright.sync_api import expect

from pbp.fairness.commitments import new_salt, seat_context
from pbp.fairness.sealing import Contents, is_public_key, new_key, public_key, seal
from tests.fairness.player import CONTEXT, GRID, REFEREE_PUBLIC, opened


def test_tapped_cells_reach_the_referee(device):
    player = device(permissions=["clipboard-read", "clipboard-write"]).open(grid=GRID)
    player.tap("М12", "А2", "Ж7", "Б3", "Ж7", "В4", "Г10")
    sealed = player.seal()
    contents = opened(sealed)
    assert contents.text == "А2, Б3, В4, Г10, М12"
    assert is_public_key(contents.note)
    assert len(sealed) == len(str(seal(REFEREE_PUBLIC, CONTEXT, Contents("", new_salt()), 40)))
    player.page.click("#order-post button")
    player.sees("#order-post .status", "Copied")
    assert player.page.evaluate("navigator.clipboard.readText()") == sealed
    assert unquote(player.page.get_attribute("#order-post a", "href")).startswith(
        "https://wiki.example/wiki/Обсуждение_ALL:Гражданская_война/3?action=edit&section=new"
    )
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    assert player.page.evaluate("tapping.scrollWidth === tapping.clientWidth")


def test_the_board_takes_exactly_its_count_and_a_change_withdraws_the_text(player):
    player.open(grid=GRID).tap("А1", "А2", "А3", "А4")
    player.page.click("#seal")
    player.sees("#seal-status", "you need 5")
    player.tap("А5", "А6")
    player.sees("#seal-status", "You have all 5")
    assert opened(player.seal()).text == "А1, А2, А3, А4, А5"
    player.tap("А1")
    expect(player.page.locator("#order-post .sealed")).to_have_count(0)


def test_a_placement_can_be_sealed_by_keyboard_alone(player):
    keys = ["Tab"] * 4 + ["ArrowLeft", "Space"] + ["ArrowRight", "ArrowDown", "Enter"] * 4
    player.open(grid=GRID)
    for key in [*keys, "Tab", "Enter"]:
        player.page.keyboard.press(key)
    assert opened(player.page.inner_text("#order-post .sealed")).text == "А1, Б2, В3, Г4, Д5"
    expect(player.page.locator("#order-post button")).to_be_focused()


def test_a_typed_order_reaches_the_referee_if_it_fits(player):
    player.open()
    assert opened(player.seal(" убить И\u0306ошу 🗡\nx ")).text == "убить Йошу 🗡\nx"
    assert opened(player.seal("я" * 20)).text == "я" * 20
    for order, told in (("я" * 20 + "!", "takes 41 of 40"), (" ", "Write your order")):
        player.page.fill("#order", order)
        player.page.click("#seal")
        player.sees("#seal-status", told)
        expect(player.page.locator("#order-post .sealed")).to_have_count(0)


def test_a_link_gives_no_key_no_address_and_no_markup(player):
    odd = "<img src=x onerror=alert(1)> \\ $& {count}"
    link = player.link(seat=odd, title=odd, talk_title="../../evil?x#y")
    player.open(f"{link}&key={public_key(new_key())}&articleUrl=https://evil.example/$1")
    assert opened(player.seal("x"), seat_context(17, odd)).text == "x"
    assert player.page.inner_text("#seat") == player.page.inner_text("#game-title") == odd
    assert player.page.locator("img").count() == 0
    addresses = player.page.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert [url.startswith("https://wiki.example/wiki/") for url in addresses] == [True, True]


def test_a_missing_or_damaged_link_is_explained(player):
    whole = player.link(grid=GRID)
    for url in (whole[:-8], whole.replace("columns=12", "columns=9999"), whole.replace("id=", "")):
        player.open(url).sees("#notice", "cut short or damaged")
        expect(player.page.locator("#seal")).to_be_hidden()
    player.open(player.address).sees("#notice", "по своей ссылке")


def test_another_seats_link_in_the_same_tab_is_followed(player):
    player.open().page.goto(player.link(seat="Боря"))
    player.sees("#seat", "Боря")
    assert opened(player.seal("x"), seat_context(17, "Боря")).text == "x"


def test_switching_language_keeps_the_work(player):
    sealed = player.open(language="ru").seal("x")
    player.sees("#order-post", "Текст ещё не отправлен")
    player.page.get_by_role("button", name="English").click()
    player.sees("#order-post", "It is not sent yet")
    player.sees("#order-post", sealed)
    assert player.page.get_attribute("html", "lang") == "en"


def test_the_browser_lets_the_page_fetch_nothing_and_run_nothing_else(player):
    player.open().page.evaluate(
        """async () => {
          await fetch("data:,x").then(() => window.fetched = true, () => {});
          const script = document.createElement("script");
          script.textContent = "window.ran = true";
          document.body.append(script);
        }"""
    )
    assert player.page.evaluate("[window.fetched, window.ran]") == [None, None]
    assert all("Content Security Policy" in line for line in player.mishaps)
    player.mishaps.clear()


def test_plain_http_is_explained(player, page_file):
    player.address = "http://players.example/"
    player.page.route("**/*", lambda route: route.fulfill(path=page_file))
    player.open().sees("#notice", "plain http")
    expect(player.page.locator("#seal")).to_be_hidden()


def test_a_browser_without_the_curve_is_told_so(player):
    player.page.add_init_script(
        "if (crypto.subtle) crypto.subtle.importKey = () => Promise.reject(Error())"
    )
    player.open().sees("#notice", "Update it")

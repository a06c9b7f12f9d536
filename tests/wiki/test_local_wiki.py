import io

from PIL import Image

from tests.support.browser import screenshot, visit


def test_a_page_shows_its_skin_and_its_pictures_in_a_browser(ru_wiki, browser, tmp_path):
    name, picture = ru_wiki.title("Квадрат") + ".png", io.BytesIO()
    Image.new("RGB", (80, 80), "teal").save(picture, "PNG")
    ru_wiki.person("Jose").write("upload", filename=name, file=picture.getvalue())
    title = ru_wiki.title("ALL:Игра")
    ru_wiki.edit(title, f'{{| class="wikitable"\n|[[Файл:{name}|40px]]\n|}}', "Jose")
    with visit(browser, ru_wiki.url(title)) as page:
        assert page.locator("h1").inner_text() == title
        assert page.locator(".wikitable img").evaluate("image => image.naturalWidth") == 40
        border = page.locator(".wikitable td").evaluate("td => getComputedStyle(td).borderTopStyle")
        assert border == "solid"
    shot = screenshot(browser, ru_wiki.url(title), tmp_path / "page.png", width=360)
    assert Image.open(shot).width == 360


def test_extra_settings_hold_only_while_they_are_set(en_wiki):
    def name():
        return en_wiki.person(None).call("query", meta="siteinfo")["query"]["general"]["sitename"]

    with en_wiki.settings("$wgSitename = 'Other';"):
        assert name() == "Other"
    assert name() == "Games"

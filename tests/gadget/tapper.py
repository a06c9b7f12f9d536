"""A player in a browser, who does only what a finger can."""

import os
import re
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, expect

from scripts.localwiki.server import PASSWORD

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


class Tapper:
    def __init__(self, context, stage, name, *, phone):
        self.context, self.stage, self.name, self.phone = context, stage, name, phone
        self._mishaps = []
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda event: self._mishaps.append(str(event.error)))
        context.on("request", self._note)
        skin = "minerva" if phone else "vector-2022"
        stage.person(name).write("options", change="vector-theme=os")
        self._query = f"?useskin={skin}&minervanightmode=os"
        self.log_in()
        self.page = context.new_page()
        self.panel = self.page.locator(".pbp-gadget")
        self.outcome = self.panel.locator(".pbp-outcome")

    def _note(self, request):
        if not request.url.startswith((self.stage.server.address, "data:")):
            self._mishaps.append(request.url)

    def log_in(self):
        def call(**form):
            return self.context.request.post(self.stage.api, form={"format": "json", **form}).json()

        token = call(action="query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
        done = call(action="login", lgname=self.name, lgpassword=PASSWORD, lgtoken=token)
        assert done["login"]["result"] == "Success"

    def _go(self, url):
        """The gadget reloads its page for a new ruling, which may cut across a try."""
        for pause in 500, 1000, 2000, 4000, None:
            try:
                return self.page.goto(url, wait_until="domcontentloaded")
            except Error as error:
                if not (pause and re.search("interrupted by another|ERR_ABORTED", error.message)):
                    raise
                # The try that was cut across may still arrive, and would cut across the next.
                self.page.wait_for_timeout(pause)
        return None

    def leave(self):
        """Returns what has gone wrong in its scripts."""
        self.page.unroute_all()
        self._go("about:blank")
        if not self.context.cookies():
            self.log_in()
        mishaps, self._mishaps = self._mishaps, []
        return mishaps

    def open(self, title, *, panel=True):
        self._go(self.stage.url(title) + self._query)
        if panel:
            expect(self.panel).to_be_visible()
        return self

    def come_back(self):
        """As when the tab is shown again: the gadget looks at the wiki at once."""
        with suppress(Error):  # it may have looked already, and be reloading
            self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def touch(self, locator):
        locator.tap() if self.phone else locator.click()

    def press(self, *labels):
        for label in labels:
            self.touch(self.panel.get_by_role("button", name=label).first)

    def unfold(self, label):
        self.touch(self.panel.locator("summary", has_text=label))

    def cell(self, name):
        return self.panel.locator(f'.pbp-main .pbp-cell[title="{name}"]')

    def tap(self, *cells):
        for name in cells:
            self.touch(self.cell(name))

    def confirm(self):
        self.press(re.compile("^(Подтвердить|Запечатать)$"))
        expect(self.outcome).to_contain_text("ждёт судью")

    def move(self, title, *cells):
        self.open(title).tap(*cells)
        self.confirm()

    def marked(self, kind):
        cells = self.panel.locator(f".pbp-cell-{kind}")
        return sorted(cells.evaluate_all("cells => cells.map(cell => cell.title)"))

    def look(self, name):
        """Checks that the panel fits and follows night mode. PBP_SCREENSHOTS names a folder."""
        colours = []
        for light in "dark", "light":
            self.page.emulate_media(color_scheme=light)
            colours.append(self.panel.evaluate("panel => getComputedStyle(panel).color"))
            if folder := os.environ.get("PBP_SCREENSHOTS"):
                path = Path(folder) / f"{name}-{'phone' if self.phone else 'desk'}-{light}.png"
                self.page.screenshot(path=path, full_page=True, animations="disabled")
        assert colours[0] != colours[1]
        right = "all => Math.max(...all.map(one => one.getBoundingClientRect().right))"
        assert self.panel.locator("button").evaluate_all(right) <= self.page.viewport_size["width"]


def is_edit(request):
    return request.method == "POST" and "appendtext" in (request.post_data or "")

"""Chromium, as installed on the machine, driven by Playwright."""

import os
import shutil
from contextlib import contextmanager

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def chromium():
    names = [os.environ["PBP_CHROMIUM"]] if os.environ.get("PBP_CHROMIUM") else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


def missing():
    return None if chromium() else "Chromium is not on PATH (PBP_CHROMIUM names another program)"


@contextmanager
def launch():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, url, *, width=1100, height=800, **options):
    """A loaded page with cookies of its own. The options are those of Playwright's new_page."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    try:
        page.goto(url, wait_until="load")
        yield page
    finally:
        page.close()


def screenshot(browser, url, path, *, width=1100, selector=None, **options):
    """Saves a PNG of the whole page, or of the first element that the selector finds."""
    with visit(browser, url, width=width, **options) as page:
        if selector:
            page.locator(selector).first.screenshot(path=path)
        else:
            page.screenshot(path=path, full_page=True)
    return path

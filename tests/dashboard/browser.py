import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A page that fails the test if it tries to reach anything beyond loopback, or if its scripts fail."""
    page = browser.new_page(viewport={"width": 1400, "height": 1800})
    page.set_default_timeout(60_000)
    faults = []

    def is_elsewhere(url):
        return urlsplit(url).hostname != "127.0.0.1"

    page.route(is_elsewhere, lambda route: (faults.append(route.request.url), route.abort()))
    page.on("websocket", lambda socket: is_elsewhere(socket.url) and faults.append(socket.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    yield page
    tracebacks = page.get_by_test_id("stException").count()
    page.close()
    assert (faults, tracebacks) == ([], 0)

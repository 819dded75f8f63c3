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
    """A page that fails the test if it asks for anything beyond loopback."""
    page = browser.new_page(viewport={"width": 1400, "height": 2400})
    refused = []
    page.route(
        lambda url: urlsplit(url).hostname != "127.0.0.1",
        lambda route: (refused.append(route.request.url), route.abort()),
    )
    yield page
    page.close()
    assert refused == []

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, Visitor, find_chromium, serve
from tests.conftest import unavailable


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        unavailable("install Chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def address(browser):
    with serve() as (address, _):
        yield address


@pytest.fixture
def scheme():
    return "light"


@pytest.fixture
def visitor(browser, address, scheme):
    visitor = Visitor(browser, address, scheme)
    yield visitor.open()
    visitor.context.close()
    assert [url for url in visitor.requests if not url.startswith((address, "data:", "blob:"))] == []

import os

import pytest
from playwright.sync_api import expect

from scripts import browser as driver
from tests.browser.walking import WAYS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Playwright leaves an event loop running for as long as it is open, which views would see."""
    if not driver.chromium_path():
        reason = "no Chromium: install it, or set CHROMIUM to its path"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server():
    with driver.workbook() as running:
        yield running


@pytest.fixture(scope="module", params=WAYS, ids="-".join)
def way(request, browser):
    """A server, its PYTHONHASHSEED, and "mouse" or "touch"."""
    with driver.workbook(env={"PYTHONHASHSEED": request.param[0]}) as running:
        yield running, *request.param

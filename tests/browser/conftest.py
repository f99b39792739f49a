import os
from contextlib import ExitStack
from functools import cache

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
def servers():
    """A server for each PYTHONHASHSEED, started when it is first wanted."""
    with ExitStack() as running:
        yield cache(
            lambda seed: running.enter_context(driver.workbook(env={"PYTHONHASHSEED": seed}))
        )


@pytest.fixture
def server(servers):
    return servers("0")


@pytest.fixture(params=WAYS, ids="-".join)
def way(request, servers):
    """A server, its PYTHONHASHSEED, and "mouse" or "touch"."""
    return servers(request.param[0]), *request.param

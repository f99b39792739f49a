"""A real server and a real browser, for the tests, the benchmarks and the screenshots."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from playwright.sync_api import Browser, Locator, Page, WebSocket, sync_playwright

PATIENCE = 120_000
"""Milliseconds. A kernel can be slow to start on a busy machine."""


def chromium_path() -> str | None:
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    pid: int
    home: Path
    """Where this server keeps what a user would keep."""

    @contextmanager
    def visit(
        self,
        browser: Browser,
        path: str,
        width: int = 1280,
        patience: int = PATIENCE,
        height: int = 900,
        **options: Any,
    ) -> Iterator[Page]:
        """A logged-in tab at a path such as "voila/render/start.ipynb"."""
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(patience)
        context.request.get(f"{self.url}login?token={self.token}", max_redirects=0)
        page = context.new_page()
        try:
            page.goto(self.url + path)
            yield page
            # Leaving by navigation lets each page end its kernel.
            for tab in context.pages:
                tab.goto("about:blank")
                tab.wait_for_timeout(200)
        finally:
            context.close()

    @contextmanager
    def live(
        self, browser: Browser, name: str, width: int = 1280, **options: Any
    ) -> Iterator[Page]:
        """The live page of a notebook, once its first view has been drawn."""
        with self.visit(browser, f"voila/render/{name}.ipynb", width, **options) as page:
            drawn(page)
            yield page


def drawn(page: Page) -> None:
    page.locator(".wg").first.wait_for()
    if page.locator(".wg-table").count():
        page.locator(".wg-map .curve").first.wait_for(state="attached")


@contextmanager
def workbook(
    command: Sequence[str] = (sys.executable, "-m", "wargame"), env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Start a Jupyter server on a free loopback port, with none of the user's own settings."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        names = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "IPYTHONDIR", "WARGAME_HOME")
        own = {name: str(home / name.lower()) for name in (*names, "JUPYTERLAB_WORKSPACES_DIR")}
        with (home / "server.log").open("w") as log:
            process = subprocess.Popen(
                [*command, "--no-browser", "--port=0"],
                env={**os.environ, **own, **(env or {})},
                stdout=log,
                stderr=log,
            )
        try:
            info = _started(process, home)
            yield Server(info["url"], info["token"], process.pid, Path(own["WARGAME_HOME"]))
        finally:
            process.terminate()
            process.wait()


def _started(process: subprocess.Popen[bytes], home: Path) -> Any:
    deadline = time.monotonic() + PATIENCE / 1000
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
        for file in home.glob("*/jpserver-*.json"):
            if (info := file.read_text()).endswith("}") and _listens(process.pid):
                return json.loads(info)
    raise RuntimeError((home / "server.log").read_text())


def _listens(pid: int) -> bool:
    """Jupyter writes its address down a moment before it opens the port."""
    return any(each.status == psutil.CONN_LISTEN for each in psutil.Process(pid).net_connections())


def slider(within: Page | Locator, label: str) -> Locator:
    """The handle of the first slider with this label. Focus it and press the arrow keys."""
    return within.locator(".widget-slider", has_text=label).first.get_by_role("slider")


def on_board(
    board: Locator, x: float, y: float, size: tuple[float, float] = (72, 48)
) -> tuple[float, float]:
    """Where a point of the table is on the screen."""
    board.scroll_into_view_if_needed()
    frame = board.bounding_box()
    assert frame
    return frame["x"] + x / size[0] * frame["width"], frame["y"] + (1 - y / size[1]) * frame[
        "height"
    ]


class Hand:
    """A mouse or, on a page opened with `has_touch`, a finger. It can wait for the kernel."""

    def __init__(self, page: Page, *, touch: bool) -> None:
        """It hears only connections that are opened after it is made."""
        self.page, self._touch = page, page.context.new_cdp_session(page) if touch else None
        self._unanswered, self._heard = 0, time.monotonic()
        page.on("websocket", self._listen)

    def _listen(self, socket: WebSocket) -> None:
        def count(frame: bytes | str, by: int) -> None:
            text = frame if isinstance(frame, str) else frame.decode(errors="replace")
            if '"comm_msg"' in text and (by > 0 or '"idle"' in text):
                self._unanswered += by
            self._heard = time.monotonic()

        self._unanswered = 0
        socket.on("framesent", lambda frame: count(frame, 1))
        socket.on("framereceived", lambda frame: count(frame, -1))

    def rest(self) -> None:
        """Until the kernel has answered everything, and has had time to write the address."""
        began = self._heard = time.monotonic()
        while self._unanswered > 0 or time.monotonic() - self._heard < 0.2:
            self.page.wait_for_timeout(25)
            if time.monotonic() - began > PATIENCE / 1000:
                raise TimeoutError("the kernel has not answered")

    def press(self, control: Locator) -> None:
        control.tap() if self._touch else control.click()

    def tap(self, at: tuple[float, float]) -> None:
        self.page.touchscreen.tap(*at) if self._touch else self.page.mouse.click(*at)

    def drag(
        self, start: tuple[float, float], end: tuple[float, float], steps: int = 4, pause: int = 0
    ) -> None:
        """A pause of some milliseconds at each step lets the page answer on the way."""
        mouse = self.page.mouse
        for step in range(steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
            if self._touch:
                kind = "touchMove" if step else "touchStart"
                event = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
                self._touch.send("Input.dispatchTouchEvent", event)
            else:
                mouse.move(x, y)
                if not step:
                    mouse.down()
            if pause:
                self.page.wait_for_timeout(pause)
        if self._touch:
            self._touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            mouse.up()


def middle(part: Locator) -> tuple[float, float]:
    frame = part.bounding_box()
    assert frame
    return frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2

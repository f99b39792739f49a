"""Install the workbook from a wheel and from a git URL, each in an empty folder, and use it there.

python -m scripts.installed
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, expect

from scripts.browser import chromium, slider, workbook

ROOT = Path(__file__).parent.parent


def _run(*command: object, folder: Path) -> None:
    subprocess.run([*map(str, command)], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _try(source: str, folder: Path, browser: Browser) -> None:
    folder.mkdir()
    pip, command = (folder / "venv" / "bin" / name for name in ("pip", "wargame"))
    _run(sys.executable, "-m", "venv", "venv", folder=folder)
    _run(pip, "install", "-c", ROOT / "binder" / "requirements.txt", source, folder=folder)
    _run(command, "new", "muskets", folder=folder)
    _run(pip, "install", "./muskets", folder=folder)
    with workbook([str(command), f"--folder={folder / 'pages'}"]) as server:
        for name, label, after in (
            ("coc-turrets", "Movement dice", "Not allowed"),
            ("muskets-volley", "Men firing", "9 dice at 6+"),
        ):
            with server.live(browser, name) as page:
                slider(page, label).press("ArrowRight")
                expect(page.get_by_role("status").first).to_contain_text(after)
        for battle, unit in (("coc-club", "Panther"), ("muskets-skirmish", "Lights")):
            with server.visit(browser, f"voila/render/scenarios.ipynb?open={battle}") as page:
                page.get_by_role("button", name=unit).click()
                page.locator(".wg-order").first.click()
                page.get_by_role("button", name="Roll the rest").click()
                expect(page.locator(".wg-card")).to_contain_text(unit)
                expect(page.get_by_role("status")).to_contain_text("%")
    print(f"{source} works")


if __name__ == "__main__":
    expect.set_options(timeout=60_000)
    with TemporaryDirectory() as scratch, chromium() as running:
        here, url = Path(scratch), f"git+{ROOT.resolve().as_uri()}"
        _run(sys.executable, "-m", "pip", "wheel", "--no-deps", url, folder=here)
        _try(str(next(here.glob("*.whl"))), here / "from-a-wheel", running)
        _try(url, here / "from-git", running)

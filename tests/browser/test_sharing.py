import sys
from contextlib import contextmanager
from urllib.parse import parse_qs, quote, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

import wargame
from scripts.browser import slider, workbook
from tests.files.test_sheets import CLEAN
from tests.support import ROOT, example
from wargame.files import scenarios
from wargame.files.addresses import Address

SHARE = "Share"
PICTURES = ("voila/files", "voila/render", "files")
NAMES = ["<img src=x onerror=alert(1)>", "$x$", "=1+1"]


def verdict(page):
    return page.locator(".wg-verdict").first


def copied(page):
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy link").click()
    return page.evaluate("navigator.clipboard.readText()")


def upload(page, button, name, text):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


@contextmanager
def offline(browser, tmp_path, html):
    """A handout as a phone with no signal has it."""
    (file := tmp_path / "handout.html").write_text(html, "utf-8")
    with browser.new_context(viewport={"width": 390, "height": 800}, offline=True) as context:
        page, troubles = context.new_page(), []
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.goto(file.as_uri())
        expect(page.locator(".wg-waiting")).to_have_count(0)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert not troubles


def test_a_copied_link_and_a_saved_file_bring_the_situation_back(server, browser):
    with server.live(browser, "coc-turrets") as page:
        page.get_by_role("button", name=SHARE).click()
        slider(page, "Movement dice").press("ArrowLeft")
        expect(verdict(page)).to_contain_text("Needs 6+")
        expected = wargame.section("coc-turrets").opening.changed({"movement_dice": 0})
        local = Address(f"{server.url}voila/render/").link(expected)
        expect(page.locator(".wg-copy textarea").last).to_have_value(local)
        link = copied(page)
        with page.expect_download() as saved:
            page.get_by_role("link", name="Save a file").click()
        assert wargame.load(link) == wargame.load(saved.value.path()) == expected

        page.goto(local)
        expect(verdict(page)).to_contain_text("Needs 6+")
        page.get_by_role("button", name="Start again").click()
        expect(verdict(page)).to_contain_text("Needs 7+")
        page.get_by_role("button", name=SHARE).click()
        upload(page, "Open a file", "mine.toml", saved.value.path().read_text("utf-8"))
        expect(verdict(page)).to_contain_text("Needs 6+")

        page.goto(f"{server.url}voila/render/coc-turrets.ipynb?s=1.eNrtVsu")
        expect(verdict(page)).to_contain_text("is cut off")


def test_an_uploaded_units_name_stays_text_in_the_panel(server, browser):
    header, _, _, hare = CLEAN.splitlines(keepends=True)
    with server.live(browser, "gw-shooting") as page:
        alerts = []
        page.on("dialog", lambda dialog: alerts.append(dialog))
        page.get_by_role("button", name="Rules and units").click()
        page.get_by_role("button", name="Your own units").click()
        upload(
            page,
            "Upload a sheet",
            "a.csv",
            header + "".join(hare.replace("Hare", n) for n in NAMES),
        )
        expect(page.locator(".wg-note")).to_contain_text(", ".join(NAMES))
        for name in NAMES:
            page.get_by_label("Firer", exact=True).select_option(label=name)
            expect(page.locator(".wg-map text", has_text=name).first).to_be_attached()
            expect(page.locator(".wg-cards").first).to_contain_text(name)
        page.get_by_role("button", name="Change a value").click()
        page.get_by_label("Firer", exact=True).select_option(label="$x$")
        expect(page.locator(".wg-wordy label", has_text="Mount").first).to_contain_text(
            "$x$: Mount"
        )
        expect(page.locator("img[src=x], .wg mjx-container, .wg .MathJax")).to_have_count(0)
        assert not alerts


def test_a_handouts_sliders_work_offline_on_a_phone(browser, tmp_path):
    html = wargame.handout(example("coc-turrets"), frames=300)
    with offline(browser, tmp_path, html) as page:
        expect(verdict(page)).to_contain_text("Needs 7+")
        page.get_by_label("Movement dice").press("ArrowLeft")
        expect(verdict(page)).to_contain_text("Needs 6+")
        page.get_by_role("combobox").select_option("Tiger I")
        expect(verdict(page)).to_contain_text("slow turret can fire only within 45°")
        page.get_by_label("Target's bearing").press("ArrowLeft")
        expect(verdict(page)).to_contain_text("Needs 5+")
        expect(page.locator("svg text").get_by_text("Tiger I")).to_be_visible()

        page.get_by_role("button", name="Start again").click()
        expect(verdict(page)).to_contain_text("Needs 7+")
        page.get_by_label("Turret rotation").press("ArrowRight")
        expect(verdict(page)).to_contain_text("Needs 6+")

        page.emulate_media(media="print")
        expect(page.get_by_role("slider")).to_have_count(0)
        expect(page.locator("label", has_text="Target's cover").locator("output")).to_be_visible()


@pytest.mark.parametrize("name", [*NAMES, "</script>'\"<script>alert(1)"])
def test_a_name_stays_text_in_a_handout(browser, tmp_path, name):
    situation = example("coc-turrets")
    situation = situation.changed({"target": {**dict(situation.target), "unit": name}})
    html = wargame.handout(situation, frames=20)
    with offline(browser, tmp_path, html) as page:
        page.get_by_label("Movement dice").press("ArrowLeft")
        expect(verdict(page)).to_contain_text("Needs 6+")
        expect(page.locator("svg text").get_by_text(name, exact=True)).to_be_visible()
        expect(page.locator("output").get_by_text(name, exact=True)).to_be_visible()


def test_a_scenario_steps_through_and_prints_every_step(browser, tmp_path):
    with offline(browser, tmp_path, wargame.handout(scenarios.shipped()["coc-duel"])) as page:
        page.get_by_role("button", name="Next").click()
        expect(page.locator("output")).to_contain_text("1 of ")
        page.get_by_label("Step").press("End")
        page.get_by_role("button", name="Next").click()
        expect(page.locator(".wg-frame")).to_contain_text("The end")
        page.evaluate("onbeforeprint()")
        steps = int(page.get_by_label("Step").get_attribute("max")) + 1
        expect(page.locator(".wg-every .wg-picture")).to_have_count(steps)


def test_the_server_is_on_loopback_behind_a_token_whatever_jupyters_settings_say(browser, tmp_path):
    settings = '{"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "localhost"}}'
    (tmp_path / "jupyter_server_config.json").write_text(settings)
    command = (sys.executable, "-m", "wargame", "--folder", str(tmp_path / "mine"))
    with workbook(command, {"JUPYTER_CONFIG_PATH": str(tmp_path)}) as server:
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        assert (tmp_path / "mine" / "start.ipynb").exists()
        with browser.new_context() as stranger:
            for path in ("voila/render/start.ipynb", "voila/render/start.ipynb?token=x", "lab"):
                assert "/login?" in stranger.request.get(server.url + path).url
            assert stranger.request.get(f"{server.url}api/contents").status == 403


def test_served_as_binder_serves_it(browser):
    """From the top of the repository, under a base URL, with the token added to the address."""
    command = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--allow-root"]
    command += [f"--ServerApp.root_dir={ROOT}", "--ServerApp.base_url=/user/club-1/"]
    env = {
        "JUPYTER_CONFIG_PATH": str(ROOT / "binder"),
        "BINDER_REPO_URL": "https://github.com/club/wargame",
    }
    situation = example("coc-turrets").changed({"movement_dice": 0})
    link = wargame.link(situation, "club/wargame")
    with workbook(command, env) as server, browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.goto(
            f"{server.url}{parse_qs(urlsplit(link).query)['urlpath'][0]}&token={server.token}"
        )
        page.get_by_role("button", name=SHARE).click()
        expect(verdict(page)).to_contain_text("Needs 6+")
        assert server.token not in page.url
        assert copied(page) == link

        page.goto(f"{server.url}?token={server.token}")
        expect(page).to_have_url(f"{server.url}voila/render/notebooks/start.ipynb")
        log = server.home.parent / "server.log"
        page.get_by_role("link", name="JupyterLab").click()
        page.locator(".jp-NotebookPanel").get_by_text("wargame.contents()").wait_for()
        assert "Culling kernels with idle durations > 600" in log.read_text()
        assert "Kernel shutdown" in log.read_text()


def test_no_picture_in_the_folder_is_served_without_the_token(browser, tmp_path):
    names = [f"my map.{kind}" for kind in ("png", "jpg", "svg", "gif")]
    for name in names:
        (tmp_path / name).write_text("a private picture")
    with workbook((sys.executable, "-m", "wargame", "--folder", str(tmp_path))) as server:
        routes = [f"{server.url}{at}/{quote(name)}" for at in PICTURES for name in names]
        with browser.new_context() as stranger:
            for url in routes:
                assert "a private picture" not in stranger.request.get(url).text(), url
        with server.live(browser, "start") as page:
            for url in routes:
                assert (
                    page.evaluate("url => fetch(url).then(r => r.text())", url)
                    == "a private picture"
                )

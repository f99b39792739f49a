import json
import os
import subprocess
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import parse_qs, quote, urlsplit

import pytest

import wargame
from tests.files.mutation import mutated, refusal
from tests.play.battle.cases import SCRIPTS
from tests.support import EXAMPLES, any_value, every_section, example
from tests.test_cli import run
from wargame.core import catalogue
from wargame.files import addresses, scenarios, storage
from wargame.forms import controls

FORMAT_1 = Path(__file__).parent / "format-1"
LINK = (FORMAT_1 / "link.txt").read_text().strip()


@pytest.fixture(autouse=True)
def nowhere(monkeypatch, tmp_path):
    """No Binder, no server and no git remote, whatever the machine has."""
    for name in ("BINDER_LAUNCH_HOST", "BINDER_REPO_URL", "VOILA_REQUEST_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(addresses, "DATA", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def packed(content):
    return f"?s=1.{urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip('=')}.end"


def with_every_control_changed(section, random):
    """The situation, and the share of its controls that some other value was found for."""
    situation, game = section.opening, catalogue.game_of(section.id)
    settings = [each.control.path for each in (*game.values.values(), *game.readings.values())]
    paths = [each.path for each in controls.leaves(situation)] + settings
    changed = set()
    for path in paths:
        for _ in range(12):
            with suppress(wargame.InputError):
                control = controls.control(section, situation, path)
                value = any_value(control, random)
                if control.kind == "text":
                    value = 'Café "=1+1" $x$ <b>'
                elif control.kind == "words" and not control.choices:
                    value = control.value[1:] + control.value[:1]
                if value != control.value:
                    situation = section.change(situation, {path: value})
                    changed.add(path)
                    break
    return situation, len(changed) / len(paths)


@every_section
def test_with_every_control_changed_a_link_and_a_file_come_back_equal(id):
    section = wargame.section(id)
    for seed in range(2):
        situation, share = with_every_control_changed(section, Random(seed))
        assert share > 0.85
        wargame.save(situation, "saved.toml")
        links = wargame.link(situation), wargame.link(situation, "club/wargame")
        assert [wargame.load(source) for source in ("saved.toml", *links)] == [situation] * 3


def test_every_shipped_scenario_travels_in_a_link_to_its_own_page():
    for name, scenario in scenarios.shipped().items():
        link = wargame.link(scenario)
        assert urlsplit(link).path == "/voila/render/scenarios.ipynb"
        assert (opened := wargame.load(link)) == scenario
        if name in SCRIPTS:  # The odds of the others take seconds to sample.
            assert wargame.resolve(opened).odds == wargame.resolve(scenario).odds


@pytest.mark.parametrize("source", [FORMAT_1 / "situation.toml", LINK], ids=["file", "link"])
def test_format_1_still_opens(source):
    s = wargame.load(source)
    assert (s.firer.ap, s.table.width, s.terrain[0].name) == (12, 60, "Café")
    assert s.readings["coc.spg-arc"] == "arc"
    assert wargame.resolve(s).needs == "8+ on 2D6"


def test_a_link_survives_mail_chat_and_the_login_page():
    local = wargame.link(expected := wargame.load(LINK))
    wrapped = "\r\n".join(LINK[at : at + 72] for at in range(0, len(LINK), 72))
    login = f"http://127.0.0.1:8888/login?next={quote(local, safe='')}"
    code = local.partition("=")[2]
    for link in (wrapped, f"<{local}>", f"See {LINK}.", f"{local}&token=a#top", login, code):
        assert wargame.load(link) == expected


def test_a_link_cut_off_anywhere_says_so():
    for link in (LINK, wargame.link(wargame.load(LINK))):
        for end in range(len("https://"), len(link)):
            assert "cut off" in refusal(wargame.load, link[:end])


def test_a_wrong_letter_anywhere_is_noticed():
    # The last letter has spare bits.
    for at in range(LINK.index("%3D1.") + 5, len(LINK) - len("A.end")):
        wrong = LINK[:at] + ("A" if LINK[at] != "A" else "Q") + LINK[at + 1 :]
        try:
            assert wargame.load(wrong) == wargame.load(LINK)
        except wargame.InputError as error:
            assert "link: is corrupt" in str(error)


def test_a_newer_link_or_file_asks_for_an_upgrade():
    assert "format 2, from a newer wargame" in refusal(wargame.load, "?s=2.anything")
    assert "is 2, from a newer wargame" in refusal(wargame.load, packed(b"format = 2"))


def test_the_size_of_a_link_is_limited_both_packed_and_unpacked():
    assert "unpacks to more" in refusal(wargame.load, packed(b"format = 1" + b" " * 5_000_000))
    assert "limit of 8,000 characters" in refusal(wargame.load, "?s=1." + "A" * 10_000_000)
    random = Random(1)
    terrain = [{"name": random.randbytes(30).hex()} for _ in range(300)]
    crowded = example("coc-turrets").changed({"terrain": terrain})
    assert "send it as a file" in refusal(wargame.link, crowded)


def test_a_link_with_a_mutated_file_inside_gets_a_ruling_or_a_clear_error():
    random, content, errors = Random(1), (FORMAT_1 / "situation.toml").read_bytes(), []
    for _ in range(500):
        for link in (packed(mutated(content, random)), mutated(LINK.encode(), random).decode("l1")):
            try:
                wargame.resolve(storage.from_link(link))
            except wargame.InputError as error:
                errors.append(str(error))
    assert 500 < len(errors) < 1000


def test_a_binder_link_names_the_live_page_in_its_urlpath():
    printed = run("link", EXAMPLES / "coc-turrets.toml", "--repo", "club/war.game").stdout.strip()
    address = urlsplit(printed)
    assert address[:3] == ("https", "mybinder.org", "/v2/gh/club/war.game/HEAD")
    (page,) = parse_qs(address.query)["urlpath"]
    assert page.startswith("voila/render/notebooks/coc-turrets.ipynb?s=1.")
    assert run("resolve", printed).stdout.startswith("Needs 7+ on 2D6")
    assert "should be OWNER/NAME" in run("link", printed, "--repo", "a b/c?d").stderr


def test_with_no_repository_known_the_link_is_local_and_says_so():
    result = run("link", EXAMPLES / "coc-turrets.toml")
    assert result.stdout.startswith("http://127.0.0.1:8888/voila/render/coc-turrets.ipynb?s=")
    assert "--repo" in result.stderr


def test_on_binder_the_link_goes_back_the_way_the_reader_came(monkeypatch):
    monkeypatch.setenv("BINDER_LAUNCH_HOST", "https://binder.example/")
    monkeypatch.setenv("BINDER_REQUEST", "v2/gl/club%2Fwargame/main")
    assert addresses.binder().root == "https://binder.example/v2/gl/club%2Fwargame/main"


@pytest.mark.parametrize(
    ("remote", "is_workbook", "found"),
    [
        ("git@github.com:club/wargame.git", True, True),
        ("https://me:secret@github.com/club/wargame", True, True),
        ("https://github.com.example/club/wargame", True, False),
        ("/srv/github.com/club/wargame", True, False),
        ("https://github.com/club/wargame", False, False),
    ],
)
def test_only_the_workbooks_own_github_remote_is_used(tmp_path, remote, is_workbook, found):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", remote], check=True)
    if is_workbook:
        for folder in ("binder", "notebooks"):
            (tmp_path / folder).mkdir()
        (tmp_path / "notebooks" / "start.ipynb").touch()
    expected = ("https://mybinder.org/v2/gh/club/wargame/HEAD", True) if found else None
    assert addresses.binder() == expected


def test_the_token_is_in_no_link_and_no_error(monkeypatch):
    page = "https://hub.example/user/one/voila/render/notebooks/a.ipynb?token=secret"
    monkeypatch.setenv("VOILA_REQUEST_URL", page)
    assert addresses.local().root == "https://hub.example/user/one/voila/render/notebooks/"
    assert "secret" not in refusal(wargame.load, f"{page}&s=1.eN")
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/one/")
    monkeypatch.setenv("JUPYTERHUB_BASE_URL", "/")
    assert addresses.local().root == "https://hub.example/hub/user-redirect/voila/render/notebooks/"


@pytest.mark.parametrize(
    ("public", "hub"), [("https://hub.example/club/", "https://hub.example"), ("", "")]
)
def test_under_jupyterhub_a_link_leads_to_the_hub(monkeypatch, tmp_path, public, hub):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "start.ipynb").touch()
    inner = {
        "pid": os.getpid(),
        "root_dir": str(tmp_path),
        "url": "http://127.0.0.1:50123/club/user/a/",
    }
    (tmp_path / "jpserver-1.json").write_text(json.dumps(inner))
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/club/user/a/")
    monkeypatch.setenv("JUPYTERHUB_BASE_URL", "/club/")
    monkeypatch.setenv("JUPYTERHUB_PUBLIC_HUB_URL", public)
    result = run("link", EXAMPLES / "coc-turrets.toml")
    page = "/club/hub/user-redirect/voila/render/notebooks/coc-turrets.ipynb?s="
    assert result.stdout.startswith(hub + page)
    assert ("hub's address" in result.stderr) == (not public)

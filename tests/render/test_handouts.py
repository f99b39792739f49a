import json
import re
import zlib
from base64 import b64decode
from html import unescape
from itertools import product
from random import Random

import pytest

import wargame
from tests.play.battle.cases import melee
from tests.support import EXAMPLES, ROOT, every_section, example
from tests.test_cli import run
from wargame.cli import options
from wargame.core import catalogue
from wargame.files import scenarios
from wargame.forms import controls
from wargame.render import handouts, html


def frames_in(page):
    """Each frame's settings and HTML, unpacked as the page's script does it."""
    packed = re.search(r'octet-stream">(.*?)<', page)[1]
    lines, frames = [], []
    for record in zlib.decompress(b64decode(packed)).splitlines():
        settings, parts = json.loads(record)
        lines += [part for part in parts if isinstance(part, str)]
        frames.append((settings, "\n".join(p if isinstance(p, str) else lines[p] for p in parts)))
    return frames


def stops_in(page):
    """The settings that each control offers, in the order of a frame's own."""
    found = re.findall(r"data-place=\"(\d+)\" data-stops='(.*?)'", page)
    return [json.loads(stops) for _, stops in sorted(found, key=lambda each: int(each[0]))]


def every_combination(situation, page):
    """Each way to set the controls that work, with the one frame that the page has for it."""
    main = controls.main_controls(wargame.section(situation.section), situation)
    offered = {n: stops for n, stops in enumerate(stops_in(page)) if stops[1:]}
    frames = frames_in(page)
    for values in product(*offered.values()):
        wanted = dict(zip(offered, values, strict=True))
        (picture,) = (p for read, p in frames if all(read[n] in (wanted[n], None) for n in wanted))
        yield {main[n].path: value for n, value in wanted.items()}, unescape(picture)


@every_section
def test_each_combination_on_offer_has_a_frame_with_the_ruling_for_it(id):
    section = wargame.section(id)
    combinations = [
        *every_combination(section.opening, wargame.handout(section.opening, frames=45))
    ]
    assert len(combinations) > 20
    for settings, picture in combinations:
        assert settings.keys() == set(section.lesson.handout)
        assert section.resolve(section.change(section.opening, settings)).verdict in picture


def test_the_tiger_stays_a_tiger_at_any_bearing():
    opening = wargame.section("coc-turrets").opening.changed({"terrain": ()})
    shown = {
        settings["bearing"]: picture
        for settings, picture in every_combination(opening, wargame.handout(opening, frames=300))
        if (settings["firer.unit"], settings["firer.turret"], settings["movement_dice"])
        == ("Tiger I", 0, 0)
    }
    assert len(shown) > 3 and all("Tiger I" in picture for picture in shown.values())
    # A slow turret fires within 45°, and a tank in the open is hit on 5+.
    assert (
        {bearing for bearing in shown if "Needs 5+" in shown[bearing]}
        == {bearing for bearing in shown if abs(bearing) <= 45}
        != set()
    )


def test_a_crowded_table_gets_fewer_frames_and_stays_under_the_limit(monkeypatch):
    monkeypatch.setattr(handouts, "_REEL_BYTES", 60_000)
    random = Random(1)
    huts = [{"at": (random.uniform(30, 70), random.uniform(2, 46)), "width": 1} for _ in range(60)]
    crowded = example("coc-turrets").changed({"terrain": huts})
    assert 9 < len([*every_combination(crowded, wargame.handout(crowded))]) < 1000
    monkeypatch.setattr(handouts, "MOST_BYTES", 20_000)
    with pytest.raises(wargame.InputError, match="too much for a handout"):
        wargame.handout(example("coc-turrets"), frames=1)


@pytest.fixture
def drawn(monkeypatch):
    """The pictures that have been drawn, which measure the work without a clock."""
    boards, figure = [], html.board_figure
    monkeypatch.setattr(html, "board_figure", lambda board: boards.append(board) or figure(board))
    return boards


def test_a_play_that_cannot_fit_is_refused_after_a_few_steps_with_progress(drawn):
    shares = []
    with pytest.raises(wargame.InputError, match="too much for a handout"):
        wargame.handout(
            melee(tanks=12, turns=80).changed({"victory.win": ()}), progress=shares.append
        )
    assert len(drawn) < 100
    assert shares == sorted(shares) and 0 < shares[-1] <= 1


def test_a_map_that_cannot_fit_is_refused_after_one_picture(drawn):
    woods = [
        {"at": (x, y), "kind": "heavy-forest"} for x in range(20, 100, 2) for y in range(50, 99)
    ]
    vast = example("as-indirect").changed({"map": {"columns": 100, "rows": 100}, "terrain": woods})
    with pytest.raises(wargame.InputError, match="too much for a handout"):
        wargame.handout(vast)
    assert len(drawn) == 1


def test_export_shows_its_progress(monkeypatch, tmp_path):
    monkeypatch.setattr(options, "_PATIENCE", 0)
    result = run("export", "coc-duel", "-o", tmp_path / "duel.html")
    assert "Working out the handout: 100%" in result.stderr


def test_export_writes_one_file_that_asks_for_nothing_else(tmp_path):
    source, out = EXAMPLES / "coc-turrets.toml", tmp_path / "shot.html"
    assert run("export", source, "-o", out, "--repo", "club/wargame", "--frames", 9).exit_code == 0
    page = out.read_text("utf-8")
    assert "Needs 7+ on 2D6: 58.3%" in page
    (address,) = re.findall(r'(?:src|href)="(?!data:)(.*?)"', page)
    assert wargame.load(address) == example("coc-turrets")
    assert "should end in .html" in run("export", source, "-o", tmp_path / "a.toml").stderr


def test_a_scenario_exports_with_a_frame_for_each_step():
    scenario = scenarios.shipped()["as-smoke-and-barrage"]
    page = wargame.handout(scenario)
    frames = frames_in(page)
    assert stops_in(page) == [[step for (step,), _ in frames]]
    assert len({picture for _, picture in frames}) == len(frames) > 2
    assert "The end" in frames[-1][1]


def test_the_site_has_every_page_each_linked_to_its_live_version(tmp_path):
    assert run("site", tmp_path, "--repo", "club/wargame", "--frames", 2).exit_code == 0
    pages = {file.name: file.read_text("utf-8") for file in tmp_path.glob("*.html")}
    assert len(pages) == len([*ROOT.glob("notebooks/*.ipynb"), *scenarios.shipped()])
    for name, page in pages.items():
        links = re.findall(r'href="(?!data:|#)([^"#]*)', page)
        assert any(link.startswith("https://mybinder.org/v2/gh/club/wargame/") for link in links)
        assert {link for link in links if "://" not in link} <= pages.keys(), name
    for id in catalogue.lessons():
        assert f"notebooks%2F{id}.ipynb" in pages[f"{id}.html"]
        assert len(frames_in(pages[f"{id}.html"])) == 2
        assert "Worth trying" in pages[f"{id}.html"]


def test_the_site_is_not_written_over_someone_elses(tmp_path):
    (tmp_path / "index.html").write_text("The club's own page")
    assert "index.html: was not made by `wargame site`" in run("site", tmp_path).stderr
    assert [file.read_text() for file in tmp_path.glob("*")] == ["The club's own page"]

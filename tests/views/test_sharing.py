import re
from base64 import b64decode
from html import unescape

import pytest

import wargame
from tests.files.test_sheets import CLEAN
from tests.support import example
from wargame.core import catalogue
from wargame.files import house_rules, own_units, sheets, storage
from wargame.forms import controls
from wargame.render import handouts

SHARE, UNITS = "Link, file or handout", "Your own units"


def downloaded(widget):
    return b64decode(re.search(r'base64,(.*?)"', widget.value)[1])


def copied(box):
    return unescape(re.search(r">([^<]*)</textarea>", box.links.value)[1])


@pytest.fixture
def served(monkeypatch):
    """Opens a panel as Voilà does for a page with this query."""

    def panel(query, id="coc-turrets"):
        monkeypatch.setenv("VOILA_KERNEL_ID", "1")
        monkeypatch.setenv("VOILA_REQUEST_URL", f"http://127.0.0.1:1/voila/render/a.ipynb?{query}")
        monkeypatch.setenv("QUERY_STRING", query)
        return wargame.Panel(id)

    return panel


def test_the_link_and_the_file_follow_the_controls_and_open_in_another_panel(served):
    first = served("token=secret")
    box = first.drawer(SHARE)
    first.set({"movement_dice": 0, "values.coc.to-hit.open": 7})
    assert "secret" not in box.links.value
    pasted, opened = wargame.Panel("coc-turrets"), wargame.Panel("coc-turrets")
    pasted.drawer(SHARE).paste.value = copied(box)
    opened.drawer(SHARE).open_file("mine.toml", downloaded(box.file))
    assert pasted.situation == opened.situation == first.situation != first.opening
    opened.undo.click()
    assert opened.situation == opened.opening


def test_a_link_outranks_the_readers_house_rules(served):
    house_rules.replace(house_rules.HouseRules(values={"coc.to-hit.open": 9}))
    query = wargame.link(example("coc-turrets"), "a/b").partition("%3Fs%3D")[2]
    assert served("").ruling.needs == "11+ on 2D6"
    assert served(f"s={query}").ruling.needs == "7+ on 2D6"


@pytest.mark.parametrize(
    ("query", "told"), [("s=", "cut off"), ("s=1.eNrt.end", "corrupt"), ("s=9.x", "newer")]
)
def test_a_bad_link_in_the_address_takes_the_place_of_the_answer(served, query, told):
    panel = served(query)
    assert told in panel.verdict.value
    assert "Needs" not in panel.verdict.value


def test_what_cannot_be_opened_here_changes_nothing_and_says_why(served, tmp_path):
    panel = served("")
    box = panel.drawer(SHARE)
    wargame.save(example("coc-turrets"), tmp_path / "private.toml")
    box.paste.value = str(tmp_path / "private.toml")
    assert "carries no situation" in box.outcome.value
    box.paste.value = other = wargame.link(example("mg-burst"), "a/b")
    assert "belongs on the page mg-burst" in box.outcome.value
    assert wargame.load(re.search('href="(.*?)"', box.outcome.value)[1]) == example("mg-burst")
    assert panel.situation == panel.opening
    assert "belongs on the page" in served(f"s={other.partition('%3D')[2]}").verdict.value


def test_a_handout_is_withdrawn_when_the_situation_moves_on(served, monkeypatch):
    monkeypatch.setattr(handouts, "_REEL_BYTES", 30_000)
    panel = served("", "ir-damage")
    box = panel.drawer(SHARE)
    box.make.click()
    assert panel.ruling.verdict in unescape(downloaded(box.handout).decode())
    panel.set({"skill": 3})
    assert not box.handout.value


@pytest.mark.parametrize("game", [game for game in catalogue.games() if sheets.kinds(game)])
def test_an_uploaded_unit_is_in_every_picker_and_travels_with_its_figures(served, game):
    (kind,) = sheets.kinds(game)
    text = sheets.template(kind).replace("My ", "=1+1 ").encode()
    (unit,) = sheets.read("mine.csv", text, game).units
    picked = 0
    for id in catalogue.games()[game].lessons:
        panel = served("", id)
        for control in [c for c, _ in controls.first_controls(panel.section, panel.situation)]:
            if control.item is kind:
                if not picked:
                    panel.drawer(UNITS).receive("mine.csv", text)
                panel.open(panel.opening)
                panel.controls.field(control.path).value = unit.unit
                document = storage.to_document(panel.situation)
                piece = storage.from_document(document).get(control.path.removesuffix(".unit"))
                assert sheets.figures(piece) == sheets.figures(unit), control.path
                picked += 1
    assert picked > 2


def test_a_doubtful_sheet_loads_nothing_and_own_units_are_for_readers_only(served, monkeypatch):
    panel, (kind,) = served("", "gw-shooting"), sheets.kinds("gw")
    drawer = panel.drawer(UNITS)
    drawer.receive("mine.csv", CLEAN.replace("Hare,9", "Hare,fast").encode())
    assert "row 4, column movement" in drawer.outcome.value
    assert not own_units.mine(kind)
    drawer.receive("mine.csv", CLEAN.encode())
    drawer.remove.click()
    assert list(own_units.mine(kind)) == ["Hare"]
    assert "Hare" in dict(panel.controls.field("target.unit").options)
    monkeypatch.delenv("VOILA_KERNEL_ID")
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    assert "Hare" not in dict(wargame.Panel("gw-shooting").controls.field("target.unit").options)


def test_a_damaged_store_of_units_is_named_and_the_page_still_works(served):
    (file := own_units.own_file(sheets.kinds("coc")[0])).parent.mkdir(parents=True)
    file.write_text("format = 1\nunits = 3")
    panel = served("")
    assert "cannot be read" in panel.controls.field("firer.unit").description
    assert "coc-vehicles.toml" in panel.drawer(UNITS).outcome.value
    panel.controls.field("firer.unit").value = "Tiger I"
    assert panel.situation.firer.unit == "Tiger I"


def test_an_own_unit_joins_a_scenario_in_the_builder_and_travels_in_its_link(served):
    served("")
    own_units.keep(sheets.read("mine.csv", CLEAN.encode(), "gw").units)
    builder = wargame.Builder("gw-a7v")
    builder.setting_up.recruit.widget.value = "Tortue blindée"
    builder.setting_up.adders.receive({"press": "add", "text": "them"})
    piece = wargame.load(wargame.link(builder.scenario, "a/b")).units[-1].fields
    assert (piece.unit, piece.movement, len(piece.secondary)) == ("Tortue blindée", 5.5, 1)

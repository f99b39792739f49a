import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wargame
from tests.support import EXAMPLES
from wargame.core import catalogue
from wargame.files import house_rules
from wargame.files.house_rules import HouseRules
from wargame.render.learning import house_rules_html

FORMAT_1 = Path(__file__).with_name("house-rules-1.toml")
CLUB = HouseRules(
    name="Tuesday club",
    readings={"coc.spg-arc": "arc"},
    values={"coc.to-hit.open": 6, "as.faces.blue": ["S", "D", "D", "D", "", ""]},
)


def test_a_file_of_format_1_still_reads_and_comes_back_the_same():
    assert house_rules.load(FORMAT_1) == CLUB
    assert house_rules.parse(house_rules.to_text(CLUB).encode()) == CLUB


def test_a_file_outranks_house_rules_which_outrank_the_defaults():
    opening = wargame.section("coc-turrets").opening
    assert wargame.resolve(CLUB.applied_to(opening)).needs == "8+ on 2D6"
    assert "as.faces.blue" not in CLUB.applied_to(opening).values
    pinned = CLUB.applied_to(opening.changed({"values.coc.to-hit.open": 5}))
    assert wargame.resolve(pinned).needs == "7+ on 2D6"
    assert pinned.readings["coc.spg-arc"] == "arc"


def test_a_scenario_takes_house_rules_too():
    assert CLUB.applied_to(wargame.scenario("coc-duel")).values["coc.to-hit.open"] == 6


def test_nothing_picks_them_up_unasked():
    house_rules.replace(CLUB)
    assert wargame.resolve(wargame.load(EXAMPLES / "coc-turrets.toml")).needs == "7+ on 2D6"
    assert wargame.Panel("coc-turrets").ruling.needs == "7+ on 2D6"


def test_changes_made_at_the_same_moment_are_all_kept():
    values = catalogue.games()["coc"].values.values()
    changes = [{each.control.path: each.default} for each in values][:24]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: house_rules.update(lambda mine: mine.changed(each)), changes))
    assert len(house_rules.mine().values) == 24


def test_a_set_that_is_displaced_is_kept():
    assert house_rules.replace(CLUB) is None
    other = CLUB.changed({"name": "Other"})
    first, second = house_rules.replace(other), house_rules.replace(HouseRules())
    assert (house_rules.load(first), house_rules.load(second)) == (CLUB, other)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("open = 6", "open = ", "is not valid TOML"),
        ("open = 6", "open = 600", "values.coc.to-hit.open: should be a whole number"),
        ("open = 6", "opn = 6", "did you mean 'coc.to-hit.open'"),
        ("format = 1", "format = 2", "from a newer wargame"),
        ("house-rules", "scenario", "kind: is 'scenario'"),
        ("name =", "nmae =", "did you mean 'name'"),
    ],
)
def test_a_damaged_file_is_named_and_left_as_it_is(old, new, complaint):
    file, damaged = house_rules.own_file(), FORMAT_1.read_text().replace(old, new)
    file.parent.mkdir()
    file.write_text(damaged)
    for action in (house_rules.mine, lambda: house_rules.replace(CLUB)):
        with pytest.raises(wargame.InputError, match=complaint) as error:
            action()
        assert str(error.value).startswith(str(file))
    assert file.read_text() == damaged


CLUB_GAME = """
format = 1
kind = "house-rules"
games = ["muskets"]
values = { coc.to-hit.open = 6, muskets.range = 9 }
readings = { muskets.ranks = "two" }
checked = [{ id = "muskets.reload", value = 2 }, { id = "coc.save", value = 4 }]
"""


def test_rules_for_a_game_that_is_not_installed_are_kept_and_the_rest_are_used():
    house_rules.replace(house_rules.parse(CLUB_GAME.encode()))
    mine = house_rules.update(lambda mine: mine.without_check("coc.save"))
    assert mine.settings() == {"values.coc.to-hit.open": 6}
    written = tomllib.loads(house_rules.own_file().read_text())
    assert (written["values"]["muskets.range"], written["readings"]["muskets.ranks"]) == (9, "two")
    assert written["checked"] == [{"id": "muskets.reload", "value": 2}]
    assert house_rules.mine() == mine and "3 rules" in house_rules_html(mine)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [("coc.to-hit", "cco.to-hit", "unknown game 'cco'"), ('["muskets"]', "1", "games: should be")],
)
def test_a_game_that_the_file_does_not_list_is_a_mistake(old, new, complaint):
    with pytest.raises(wargame.InputError, match=complaint):
        house_rules.parse(CLUB_GAME.replace(old, new).encode())

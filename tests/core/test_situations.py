from fractions import Fraction

import numpy as np
import pytest

import wargame
from wargame.core.terrain import Table, Terrain
from wargame.dice import Roller
from wargame.forms import adding
from wargame.play.battle import Action
from wargame.rules.chain_of_command import Turrets, Vehicle
from wargame.wording import percent

SECTION = wargame.section("coc-turrets")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"firer.unit": "Panthr"}, "firer.unit: unknown unit 'Panthr'; did you mean 'Panther'"),
        ({"firer": {"unit": "Mine", "ap": 9}}, "a unit of your own also needs kind, nation"),
        ({"firer.turet": 1}, "firer.turet: unknown key 'turet'; did you mean 'turret'"),
        ({"firer.heading": float("nan")}, "firer.heading: should be a finite number"),
        ({"movement_dice": -1}, "movement_dice: should be greater than or equal to 0, not -1"),
        ({"movement_dice": True}, "movement_dice: cannot be true or false"),
        ({"movement_dice.x": 1}, "movement_dice: has no part called 'x'"),
        ({"target.at": (26, 20)}, "target.at: is the same spot as firer.at"),
        ({"target.at": (73, 20)}, r"target.at: \[73, 20\] is off the table"),
        ({"target_cover": "hul-down"}, "target_cover: unknown choice .* 'hull-down'"),
        ({"terrain": [{"width": 0}]}, "terrain.0.width: should be greater"),
        ({"terrain": [{}] * 301}, "terrain: .*at most 300"),
        ({"bearing": 200}, "bearing: should be a number from -180 to 180"),
        ({"values.coc.sav": 3}, "values.coc.sav: unknown value .* 'coc.save'"),
        ({"values.coc.save": 2.5}, "values.coc.save: should be a whole number from 1 to 7"),
        ({"values.coc.save": float("nan")}, "values.coc.save: should be a whole number"),
        ({"values.coc.shock.net-0": [1]}, "net-0: should be a list of 6 entries"),
        ({"values.coc.lost-activation": 1}, "should be true or false"),
        ({"readings.coc.spg-arc": "wide"}, "readings.coc.spg-arc: unknown choice .* line, arc"),
    ],
)
def test_bad_input_names_the_field_and_the_mend(changes, message):
    with pytest.raises(ValueError, match=message):
        SECTION.change(Turrets(), changes)


def test_names_and_choices_match_in_any_case():
    typed = Turrets(firer={"unit": "tiger i"}, target_cover="Hull Down")
    assert typed == Turrets(firer=Vehicle(unit="Tiger I"), target_cover="hull-down")


def test_another_unit_brings_its_own_figures_and_keeps_the_place():
    tiger = Vehicle(unit="Panther", at=(3, 4), armour=1).changed({"unit": "Tiger I"})
    assert (tiger.armour, tiger.ap, tiger.at) == (11, 13, (3, 4))


def test_a_repr_rebuilds_the_situation():
    names = {each.__name__: each for each in (Turrets, Vehicle, Table, Terrain)}
    situation = SECTION.opening.changed({"values.coc.save": 4})
    assert eval(repr(situation), names) == situation


def test_a_ruling_lists_what_it_used_and_marks_what_was_changed():
    ruling = wargame.resolve(Turrets(values={"coc": {"save": 4}}, target={"armour": 9}))
    basis = {each.id: each for each in ruling.assumptions}
    assert (basis["coc.save"].value, basis["coc.save"].changed) == (4, True)
    assert (basis["target.armour"].default, basis["target.armour"].changed) == (7, True)
    assert (basis["coc.to-hit.open"].status, basis["coc.to-hit.open"].changed) == ("sourced", False)
    assert not {"coc.to-hit.hull-down", "coc.turret.average.arc"} & set(basis)


def test_none_puts_a_value_back():
    assert not Turrets(values={"coc.save": 4}).changed({"values.coc.save": None}).values


def test_another_piece_lands_on_the_table():
    corner = Turrets(terrain=[{"at": (72, 48)}])
    nearest_clear = 72, 40
    assert adding.with_another(corner, "terrain").terrain[1].at == nearest_clear


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (Fraction(7, 12), "58.3%"),
        (Fraction(4095, 4096), ">99.9%"),
        (Fraction(1, 4096), "<0.1%"),
        (1 - Fraction(1, 10**30), ">99.9%"),
        (Fraction(1), "100%"),
        (Fraction(0), "0%"),
    ],
)
def test_only_certainty_shows_as_certain(chance, text):
    assert percent(chance) == text


def test_numpys_numbers_are_taken_wherever_pythons_are(tmp_path):
    def worked(whole, real, flag, point):
        section = wargame.section("coc-turrets")
        changes = {
            "movement_dice": whole(0),
            "values.coc.to-hit.open": whole(6),
            "values.coc.lost-activation": flag(False),
            "values.coc.movement.pivot": point([40, 80, 180]),
            "firer.at": point([20, 20]),
            "firer.turret": real(10),
            "bearing": whole(30),
        }
        situation = section.change(section.opening, changes)
        play = wargame.Play(wargame.scenario("coc-duel"), seed=whole(3))
        play.step(option=whole(3))
        moves = {"add": {"Panther.shock": whole(1)}, "set": {"Panther.at": point([9, 9])}}
        play.step(instead=Action(**moves))
        facing = wargame.section("as-smoke").opening.changed({"firer.facing": whole(120)})
        fired = section.carry_out(situation, "fire", Roller(whole(5)))
        return [wargame.link(each, "a/b") for each in (fired, play.saved(), facing)]

    assert worked(np.int64, np.float32, np.bool_, np.array) == worked(int, float, bool, list)

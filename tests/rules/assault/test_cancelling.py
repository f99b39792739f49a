"""The dice of an attack, against a reckoning that crosses symbols off one at a time."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest

import wargame
from tests.support import brute_force, example
from wargame.dice import Die, exact, explore
from wargame.rules.assault import IndirectFire
from wargame.rules.assault.differences import weights_left
from wargame.rules.assault.strike import Strike, symbols_left
from wargame.rules.assault.symbols import Cancelling, Symbols

FACES = {
    "red": ("DD", "DS", "DD", "DD", "CD", ""),
    "yellow": ("S", "D", "D", "DD", "CD", "DS"),
    "green": ("S", "D", "D", "CD", "D", ""),
    "blue": ("S", "D", "D", "", "", ""),
}
USUAL = Cancelling(downwards=True, highest_first=True)


def crossed_off(attack, defence, spare="DS"):
    left = list(attack)
    for symbol in sorted(defence, reverse=True):
        for rank in {"S": "S", "D": "DS", "C": "C" + spare}[symbol]:
            if rank in left:
                left.remove(rank)
                break
    return tuple(map(left.count, "CDS"))


def rolled(colours):
    total = icepool.Die([""])
    for colour in colours:
        total = (total + icepool.Die(FACES[colour])).map(lambda text: "".join(sorted(text)))
    return total


def dice(*colours):
    return tuple(Die(colour, FACES[colour]) for colour in colours)


@pytest.mark.parametrize(("highest_first", "spare"), [(True, "DS"), (False, "SD")])
def test_cancelling_is_crossing_off(highest_first, spare):
    counts = list(product(range(4), repeat=3))
    for attack, defence in product(counts, counts):
        written = ["".join(map(str.__mul__, "CDS", each)) for each in (attack, defence)]
        left = Cancelling(True, highest_first).cancel(Symbols(*attack), Symbols(*defence))
        assert left == crossed_off(*written, spare)


def test_a_house_rule_can_keep_each_symbol_to_its_own_rank():
    assert Cancelling(False, True).cancel(Symbols(0, 1, 1), Symbols(2, 0, 0)) == (0, 1, 1)


def test_the_example_file():
    odds = wargame.resolve(example("as-indirect")).to_dict()["odds"]
    assert odds["damage"] == {
        "0": "14233/23328",
        "1": "49405/279936",
        "2": "33835/279936",
        "3": "1225/17496",
        "4": "175/7776",
    }


@pytest.mark.parametrize("reading", ["attack-roll", "pre-roll"])
def test_a_vehicle_by_each_reading_of_the_critical(reading):
    """as.pre-roll, as.vehicle-green, as.vehicle-facing and as.critical-roll."""
    colours, flank, above = ("red", "green"), rolled(["red", "green"]), rolled(["blue", "green"])
    expected = Counter()
    for first in product(*(FACES[colour] for colour in colours)):
        kept = [colour for colour, face in zip(colours, first, strict=True) if face.strip("S")]
        for attack in (attacks := rolled(kept)):
            critical = "C" in ("".join(first) if reading == "pre-roll" else attack)
            for defence in (defences := above if critical else flank):
                chance = attacks.probability(attack) * defences.probability(defence) / 36
                expected[sum(crossed_off(attack, defence)[:2])] += chance
    target = {"kind": "vehicle", "flank": ["red"], "above": ["blue"]}
    s = IndirectFire(dice=colours, target=target, readings={"as.critical-roll": reading})
    assert wargame.resolve(s).odds["damage"] == expected


@pytest.mark.parametrize("seed", range(30))
def test_the_worked_out_odds_are_those_of_the_procedure_for_any_faces(seed):
    random = Random(seed)
    faces = random.sample(["", "S", "D", "C", "SS", "DS", "DD", "CS", "CD", "CC"], seed % 5 + 1)

    def pool(least):
        return tuple(
            Die("red", tuple(random.choices(faces, k=6))) for _ in range(random.randint(least, 2))
        )

    flags = [random.random() < 0.6 for _ in range(5)]
    above = pool(0) if flags[2] else None
    strike = Strike(pool(1), pool(0), Cancelling(*flags[:2]), flags[3], above, flags[4])
    assert exact(symbols_left, strike) == explore(lambda dice: symbols_left(dice, strike))


def test_real_dice_fall_as_the_odds_say():
    strike = Strike(dice("yellow"), dice("green"), USUAL, True, dice("blue"))
    assert exact(symbols_left, strike).fractions() == brute_force(lambda d: symbols_left(d, strike))


def surpluses(attack, defence):
    """In how many ways the dice give each (C, D, S) of attack less defence."""
    ways = {(0, 0, 0): 1}
    for sign, colours in ((1, attack), (-1, defence)):
        for colour in colours:
            before, ways = ways, Counter()
            for face in FACES[colour]:
                dc, dd, ds = (sign * face.count(rank) for rank in "CDS")
                for (c, d, s), count in before.items():
                    ways[c + dc, d + dd, s + ds] += count
    return ways


@pytest.mark.parametrize(("attacking", "defending"), [(3, 2), (9, 8), (14, 14)])
def test_pools_of_any_size_have_the_odds_of_crossing_off(attacking, defending):
    colours = tuple(FACES) * 4
    attack, defence = colours[:attacking], colours[1 : defending + 1]
    damage, suppression = Counter(), 0
    for surplus, ways in surpluses(attack, defence).items():
        ranks = list(zip("CDS", surplus, strict=True))
        c, d, s = crossed_off(*("".join(rank * (way * n) for rank, n in ranks) for way in (1, -1)))
        chance = Fraction(ways, 6 ** (attacking + defending))
        damage[c + d] += chance
        suppression += chance if s else 0
    bare = {"as.terrain.infantry.clear": []}
    odds = wargame.resolve(IndirectFire(dice=attack, target={"defence": defence}, values=bare)).odds
    assert (odds["damage"], odds["suppression"]["left"]) == (damage, suppression)


def test_weights_far_past_int64_do_not_overflow():
    weights = weights_left([{(0, 0, 0): 35, (0, 1, 0): 1}] * 60, USUAL)
    assert sum(weights.values()) == 36**60
    assert (weights[0, 0, False], weights[0, 1, False]) == (35**60, 60 * 35**59)


def test_the_most_damage_to_a_vehicle_from_fourteen_dice():
    target = {"kind": "vehicle", "flank": ["blue"] * 13, "above": ["blue"] * 13}
    odds = wargame.resolve(IndirectFire(dice=["red"] * 14, target=target)).odds["damage"]
    # Each red die is kept on 5 faces and shows two hits on 4. No defence die may show a D or a C.
    assert odds[28] == Fraction(5 * 4, 36) ** 14 * Fraction(4, 6) ** 13 * Fraction(2, 6)


@pytest.mark.parametrize("target", ["Rifle squad", "Anti-tank gun", "Medium tank"])
def test_another_attack_die_never_hurts_and_another_defence_die_never_helps(target):
    base = IndirectFire(dice=["yellow", "green"], target={"unit": target})
    chance = wargame.resolve(base).chance
    for colour in FACES:
        assert wargame.resolve(base.changed({"dice": (*base.dice, colour)})).chance > chance
    for change in ({"target.dug_in": True}, {"firer.marker": "attack"}):
        assert wargame.resolve(base.changed(change)).chance < chance


def test_faces_are_read_as_people_type_them():
    typed = IndirectFire(values={"as.faces.red": "dd, SD, DD,dd, dc, -"})
    assert wargame.resolve(typed).odds == wargame.resolve(IndirectFire()).odds
    sure = IndirectFire(values={"as.faces.red": ["CC"] * 6, "as.faces.green": ["blank"] * 6})
    assert wargame.resolve(sure).chance == 1


@pytest.mark.parametrize("faces", ["D, D, D", "D, D, D, D, D, X", "D, D, D, D, D, DDD", [1] * 6])
def test_bad_faces_are_refused_by_name(faces):
    with pytest.raises(wargame.InputError, match=r"values\.as\.faces\.red"):
        IndirectFire(values={"as.faces.red": faces})

from math import dist

import pytest

from wargame.render.labels import placed
from wargame.scene.shapes import Label

BOUNDS = (0, 0, 37, 20)  # Letters are 1 high.
PIECE = (18, 10)


def name(text, side):
    return Label((PIECE[0], PIECE[1] + 2 * side), text, or_above=-4 * side)


@pytest.mark.parametrize("side", [1, -1])
def test_a_name_that_is_crowded_out_never_lands_on_its_own_piece(side):
    crowd = tuple((x, PIECE[1] + way) for x in range(10, 27) for way in (2, -2))
    (label,), _, leaders = placed((name("Panther", side),), (), (PIECE, *crowd), BOUNDS)
    assert abs(label.at[1] - PIECE[1]) > 3
    ((start, end),) = leaders
    assert end == PIECE and dist(start, label.at) < 1


@pytest.mark.parametrize("side", [1, -1])
def test_a_long_state_goes_under_the_name_and_away_from_the_piece(side):
    (first, second), _, led = placed((name("Panther (commander exposed)", side),), (), (), BOUNDS)
    assert (first.text, second.text) == ("Panther", "(commander exposed)") and not led
    assert first.at[1] - second.at[1] >= 1
    assert min(abs(each.at[1] - PIECE[1]) for each in (first, second)) >= 2


def test_a_name_at_the_edge_goes_to_the_other_side_of_its_piece():
    (label,), _, _ = placed((Label((18, -1), "Truck", or_above=4),), (), ((18, 1),), BOUNDS)
    assert label.at == (18, 3)

"""How large a scenario may be, and how much work its odds may take."""

from typing import NamedTuple

TURNS = 100
STEPS = 200
OPTIONS = 12
MOVES = 2_000
"""Steps in all, counting each once for every turn that it is in."""
CONDITIONS = 50
TEXT_LENGTH = 4_000
ORDERS_IN_A_GO = 8
"""For one unit. The rules stop it sooner, unless house rules have lifted their limits."""
SWEPT = 2_000
"""Scenarios in one sweep or placement map."""


class Effort(NamedTuple):
    """Past any of these, odds are sampled."""

    states: int
    """After any one step."""
    visits: int
    """States summed over every step."""
    rulings: int = 3_000
    """Different situations that the sections are asked about."""
    megabytes: int = 50
    """For the states themselves, which grow with the number of units."""
    digits: int = 4_000
    """In a fraction's denominator. Python refuses to print many more."""
    units: int = 200


SCRIPTED = Effort(40_000, 600_000)
UNSCRIPTED = Effort(2_000, 20_000, rulings=1_000, units=8)

MARGIN = 0.005
PLAYS = 40_000
"""Enough to put any chance within half a point, 19 times in 20."""
MOST_PLAYS = 1_000_000
FIRST_PLAYS = 400
FIRST_CELLS = 20_000
"""The first estimate has no more plays than this, over the words in a state."""
ROUGH_PLAYS = 2_000
"""For each step of a play's history."""
EARLY_PLAYS = 4_000
"""For the second estimate, and for each scenario of a sweep."""
RANKING_PLAYS = 6_000
"""For all the options of one decision."""
DEAL_CELLS = 4_000_000
"""Plays at once, times the words in each."""
SAMPLED_RULINGS = 200_000
SAMPLED_CELLS = 40_000_000
"""Rulings times the words in a state. Past either, an estimate stops short with a wider margin."""

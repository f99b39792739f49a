"""Dice procedures, written once.

A procedure is a plain function whose first argument is a `Dice`. Hand it a `Roller` and it rolls,
a `Replay` and it follows dice from the real table; pass it to `exact` and it gives its odds.
"""

from wargame.dice.die import Die, numbered
from wargame.dice.exact import TooManyOutcomes, chained, exact, explore, over_turns, worked_out
from wargame.dice.odds import Odds
from wargame.dice.procedure import Dice, Procedure, Step
from wargame.dice.resumed import Resumed
from wargame.dice.rolls import Roll
from wargame.dice.thrown import NeedDice, Replay, Roller, Throw, Thrower

__all__ = [
    "Dice",
    "Die",
    "NeedDice",
    "Odds",
    "Procedure",
    "Replay",
    "Resumed",
    "Roll",
    "Roller",
    "Step",
    "Throw",
    "Thrower",
    "TooManyOutcomes",
    "chained",
    "exact",
    "explore",
    "numbered",
    "over_turns",
    "worked_out",
]

"""A battle, and the scripts that choose orders on one."""

from wargame.play.battle.battle import Battle
from wargame.play.battle.fighting import fight
from wargame.play.battle.playing import Play
from wargame.play.battle.scenario import Scenario
from wargame.play.battle.setup import Action, Entry, Member, Step, Victory

__all__ = [
    "Action",
    "Battle",
    "Entry",
    "Member",
    "Play",
    "Scenario",
    "Step",
    "Victory",
    "fight",
]

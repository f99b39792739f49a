"""Scripts that are made by playing."""

from itertools import pairwise

from wargame.errors import InputError
from wargame.play.battle import editing
from wargame.play.battle.playing import Play
from wargame.play.battle.scenario import Scenario
from wargame.play.battle.setup import Action, Step


def demonstration(play: Play) -> Scenario:
    """What has been played, as a script. Each step keeps its dice, so it goes the same way."""
    steps = []
    for before, moment in pairwise(play.past):
        entry, turn = moment.entry, before.battle.turn
        if entry and (entry.set or moment.move):
            action = moment.move.action if moment.move else Action(set=entry.set)
            told = editing.as_action(action).changed({"label": moment.title, "dice": entry.dice})
            steps.append(Step(**told.__dict__, first_turn=turn, last_turn=turn))
    if not steps:
        raise InputError("nothing has been played yet; give some orders first")
    scenario: Scenario = play.scenario.changed(
        {"steps": steps, "played": (), "seed": play.seed, "demonstration": True}
    )
    return scenario


def is_news(play: Play) -> bool:
    """Whether anything has been played that is not in the script already."""
    entries = (moment.entry for moment in play.past)
    return any(each and (each.order or each.set) for each in entries)


def improvised(play: Play) -> Action | None:
    """The order that has just been given, if that was an extra one in the middle of a script."""
    entry = play.now.entry
    if not (entry and entry.order and play.next):
        return None
    return entry.order.changed({"dice": entry.dice})


def as_choice(play: Play) -> Scenario:
    """With the `improvised` order as one more option at the step that was due."""
    action, before = improvised(play), play.past[-2]
    assert action
    line = play.script.dues[before.due].line
    step = editing.with_option(line.step, action)
    place = play.script.lines.index(line)
    scenario: Scenario = play.scenario.changed({f"steps.{place}": step, "played": ()})
    return scenario

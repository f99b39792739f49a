"""A scenario made ready to run: its steps in the order that they come, and its judge."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from wargame.core.ruling import Basis
from wargame.errors import InputError, inside, quoted
from wargame.play.scenario import limits
from wargame.play.scenario.conditions import Condition
from wargame.play.scenario.moves import Move, check_places
from wargame.play.scenario.parts import Action, Result, Step
from wargame.play.scenario.roles import GROUND
from wargame.play.scenario.states import Ledger, Look, State

if TYPE_CHECKING:
    from wargame.play.scenario.scenario import Scenario


class Stage:
    """A step, with a move for each of its options."""

    def __init__(self, script: "Script", step: Step) -> None:
        self.step, self.when = step, Condition(script.ledger, step.when, "when")
        self.moves = [] if step.options else [script.move(step)]
        for index, option in enumerate(step.options):
            with inside(f"options.{index}"):
                self.moves.append(script.move(option))

    @property
    def title(self) -> str:
        return (self.step.label or "A decision") if self.step.options else self.moves[0].title

    def applies(self, state: State) -> bool:
        return not self.step.when or self.when.holds(state)

    def in_full(self) -> dict[str, Any]:
        if not self.step.options:
            return self.moves[0].in_full()
        own = self.step.model_dump(mode="json", exclude_defaults=True, exclude={"options"})
        return own | {"options": [move.in_full() for move in self.moves]}


class Cue(NamedTuple):
    turn: int
    stage: Stage


class Script:
    def __init__(self, scenario: "Scenario") -> None:
        self.scenario, self.victory = scenario, scenario.victory
        self.ledger = Ledger({GROUND: scenario.ground, **_units(scenario)})
        check_places(scenario.game, Look(self.ledger, 0), [GROUND])
        self.stages = []
        for index, step in enumerate(scenario.steps):
            with inside(f"steps.{index}"):
                self.stages.append(Stage(self, step))
        self.cues = [
            Cue(turn, stage)
            for turn in range(1, scenario.turns + 1)
            for stage in self.stages
            if stage.step.falls_in(turn)
        ]
        if len(self.cues) > limits.MOVES:
            problem = f"makes {len(self.cues):,} steps in all; the limit is {limits.MOVES:,}"
            raise InputError(problem, "turns")
        self._win = Condition(self.ledger, self.victory.win, "victory.win")
        self._lose = Condition(self.ledger, self.victory.lose, "victory.lose")
        self.judge_reads = self._win.reads | self._lose.reads
        self._judged: dict[State, Result] = {}

    def move(self, action: Action) -> Move:
        return Move(self.scenario, self.ledger, action)

    def moves(self) -> Iterator[Move]:
        return (move for stage in self.stages for move in stage.moves)

    def result(self, state: State, *, at_the_end: bool = False) -> Result:
        if not at_the_end and self.victory.judged == "at-the-end":
            return "undecided"
        if (seen := state & self.judge_reads) not in self._judged:
            lost, won = self._lose.holds(seen), self._win.holds(seen)
            self._judged[seen] = "lose" if lost else "win" if won else "undecided"
        found = self._judged[seen]
        return self.victory.otherwise if at_the_end and found == "undecided" else found

    def basis(self) -> tuple[Basis, ...]:
        """The values, readings and figures that any ruling so far has used."""
        found: dict[str, Basis] = {}
        for move in self.moves():
            for each in {each.id: each for book in move.books for each in book.basis()}.values():
                if move.casting and (held := move.casting.locate(each.path)):
                    each = each._replace(id=".".join(held), path=".".join(held))
                found.setdefault(each.id, each)
        return tuple(found.values())


def _units(scenario: "Scenario") -> dict[str, Any]:
    seen = set()
    for index, unit in enumerate(scenario.units):
        if unit.name.casefold() in seen:
            raise InputError(f"{quoted(unit.name)} is taken; choose another", f"units.{index}.name")
        if not unit.like.startswith(f"{scenario.game}-"):
            raise InputError(f"is not of the game {scenario.game}", f"units.{index}.like")
        seen.add(unit.name.casefold())
    return {unit.name: unit.fields for unit in scenario.units}

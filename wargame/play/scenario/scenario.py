"""A scenario: the table, the units, the script, and what counts as winning."""

import re
from typing import Any, Self

from pydantic import Field, SerializeAsAny, model_validator

from wargame.core import catalogue
from wargame.core.fields import field
from wargame.core.limits import NAME_LENGTH, UNITS
from wargame.core.model import Model
from wargame.core.overrides import Readings, Values
from wargame.errors import InputError, inside, quoted
from wargame.play.scenario import limits
from wargame.play.scenario.parts import Entry, Member, Step, Victory
from wargame.play.scenario.playing import Play
from wargame.play.scenario.roles import ground_of

_LISTS = {"steps": "step", "options": "option", "units": "unit", "played": "played entry"}


class Scenario(Model):
    """Winning and losing are told from the side of `us`; `them` follow their script."""

    title: str = field("A scenario", "Title", 1, 2 * NAME_LENGTH)
    game: str = ""
    briefing: str = field("", "Briefing", 0, limits.TEXT_LENGTH)
    us: str = field("Blue", "Our side", 1, NAME_LENGTH)
    them: str = field("Orange", "Their side", 1, NAME_LENGTH)
    turn_name: str = field("Turn", "A turn is called", 1, NAME_LENGTH)
    turns: int = field(1, "Turns", 1, limits.TURNS)
    victory: Victory = Victory.model_construct()
    ground: SerializeAsAny[Model] = Field(default_factory=Model)
    units: tuple[Member, ...] = Field(default=(), max_length=UNITS)
    steps: tuple[Step, ...] = Field(default=(), max_length=limits.STEPS)
    played: tuple[Entry, ...] = Field(default=(), max_length=2 * limits.MOVES + 1)
    """What has happened so far, if this is a saved play."""
    values: Values = Field(default_factory=Values)
    readings: Readings = Field(default_factory=Readings)

    def __init__(self, /, **given: Any) -> None:
        try:
            super().__init__(**given)
        except InputError as error:
            raise counted_from_one(error) from None

    @classmethod
    def _completed(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = super()._completed(given)
        if "game" not in given:
            raise InputError(f"is missing; choose from {', '.join(catalogue.games())}", "game")
        game, ground = str(given["game"]).lower(), given.get("ground", {})
        model = ground_of(game)
        with inside("ground"):
            if isinstance(ground, dict):
                ground = model(**ground)
            elif not isinstance(ground, model):
                raise InputError(f"should be a table of keys, not {quoted(ground)}")
        return given | {"game": game, "ground": ground}

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        Play(self)
        return self

    def in_full(self) -> dict[str, Any]:
        """Plain data with no default left unsaid, so it means the same whatever they become."""
        play, game = Play(self), catalogue.games()[self.game]
        data = self.model_dump(mode="json", exclude_none=True, exclude={"steps", "played"})
        data["steps"] = [stage.in_full() for stage in play.script.stages]
        data["played"] = [each.in_full() for each in play.moments[1:]]
        # All of them, since an umpire may give an order that the script never does.
        for name, known in (("values", game.values), ("readings", game.readings)):
            given = self.get(name)
            defaults = {id: each.default for id, each in known.items() if id not in given}
            data[name] = given.changed(defaults).nested()
        return data

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Scenario) and self.in_full() == other.in_full())

    def __hash__(self) -> int:
        return hash((self.title, self.game, self.turns))

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}>"


def counted_from_one(error: InputError) -> InputError:
    """The error with "steps.2.order" as "step 3: order", which is how a player counts."""
    place = re.sub(
        rf"(?:^|(?<=\d\.))({'|'.join(_LISTS)})\.(\d+)\.?",
        lambda found: f"{_LISTS[found[1]]} {int(found[2]) + 1}: ",
        error.field,
    )
    return InputError(error.problem, place.removesuffix(": "), error.file)

"""A scenario: a setup that has been checked by playing it, and can be written out in full."""

import re
from typing import Any

from wargame.core import catalogue
from wargame.errors import InputError
from wargame.play.battle.playing import Play
from wargame.play.battle.setup import Setup

_LISTS = {"steps": "step", "options": "option", "units": "unit", "played": "played entry"}


class Scenario(Setup):
    def __init__(self, /, **given: Any) -> None:
        try:
            super().__init__(**given)
        except InputError as error:
            raise counted_from_one(error) from None

    def check(self) -> None:
        super().check()
        Play(self)

    def as_it_stands(self) -> "Scenario":
        return Play(self).battle.saved() if self.played else self

    def in_full(self, play: Play | None = None) -> dict[str, Any]:
        """Plain data with no default left unsaid, so it means the same whatever they become.

        Its `play`, if that is to hand, need not be made again."""
        play, game = play or Play(self), catalogue.games()[self.game]
        data = self.model_dump(mode="json", exclude_none=True, exclude={"steps", "played"})
        data["steps"] = [line.in_full() for line in play.script.lines]
        data["played"] = [each.in_full() for each in play.moments[1:]]
        data["played"] += [e.model_dump(mode="json", exclude_defaults=True) for e in play.unplayed]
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

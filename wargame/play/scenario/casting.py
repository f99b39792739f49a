"""Casting a scenario's units in a section's roles."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from wargame import rules
from wargame.core.overrides import TABLES
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.errors import InputError, inside, quoted, unknown
from wargame.play.scenario.parts import Action
from wargame.play.scenario.roles import GROUND, roles
from wargame.play.scenario.states import Ledger, Look, State
from wargame.play.scenario.watching import Watched

if TYPE_CHECKING:
    from wargame.play.scenario.scenario import Scenario


class Casting:
    """A section's situation, made from a scenario's units and ground."""

    def __init__(self, scenario: "Scenario", ledger: Ledger, action: Action) -> None:
        self._ledger, self.section = ledger, _section(scenario, action.section)
        self.order = self.section.order(action.order.lower() or self.section.orders[0].id)
        self.cast = _cast(self.section, ledger, action)
        self._ground = scenario.ground.__dict__.keys() & self.section.situation.model_fields.keys()
        self.holders = {
            f"{role}.{index}" if isinstance(names, tuple) else role: name
            for role, names in self.cast.items()
            for index, name in enumerate(names if isinstance(names, tuple) else (names,))
        }
        """The unit at each path of the situation."""
        self._own = {name: getattr(scenario, name) for name in TABLES}
        if taken := action.fields.keys() & {*self.cast, *self._ground, *self._own}:
            name = min(taken)
            raise InputError("is given by the scenario itself; remove it here", f"fields.{name}")
        self._own |= action.fields
        self.opening = self.situation(0)
        checks = self.opening.__pydantic_decorators__.model_validators.values()
        self._checks = [each.func for each in checks if each.info.mode == "after"]

    def _given(self, unit: Callable[[str], Any]) -> dict[str, Any]:
        return {
            role: tuple(map(unit, names)) if isinstance(names, tuple) else unit(names)
            for role, names in self.cast.items()
        }

    def situation(self, state: State) -> Situation:
        """The situation in full, checked as one from a file would be."""
        ground = self._ledger.model(GROUND, state).__dict__
        given = self._given(partial(self._ledger.model, state=state))
        given |= {name: ground[name] for name in self._ground}
        try:
            return cast(Situation, self.section.situation(**self._own, **given))
        except InputError as error:
            raise self.in_our_words(error) from None

    def in_our_words(self, error: InputError) -> InputError:
        problem = error.problem
        for path, name in self.holders.items():
            problem = problem.replace(f"{path}.at", name)
        if found := self.locate(error.field):
            return InputError(f"{'.'.join(filter(None, found))} {problem}")
        parent = "cast" if error.field in self.cast else "fields"
        return InputError(problem, error.field).within(parent)

    def locate(self, path: str) -> tuple[str, str] | None:
        """The holder of a path in the situation, and the path within it; None if it is neither
        a unit's nor the ground's, and so lasts only for this step."""
        role, _, rest = path.partition(".")
        if role in self._ground:
            return GROUND, path
        if isinstance(self.cast.get(role), tuple):
            index, _, rest = rest.partition(".")
            role = f"{role}.{index}"
        return (self.holders[role], rest) if role in self.holders else None

    def watched(self, look: Look) -> Situation:
        start, own = self._ledger.start, self.opening.__dict__
        units = self._given(lambda name: Watched(start[name], partial(look.read, name), look.memos))

        def read(name: str) -> Any:
            return look.read(GROUND, name) if name in self._ground else units.get(name, own[name])

        situation = cast(Situation, Watched(self.opening, read, look.memos))
        # Checks across fields may refuse the state, or put a unit right, as they would a file.
        for check in self._checks:
            check(situation)
        for role, names in self.cast.items():
            if isinstance(names, str) and (settled := getattr(situation, role)) is not units[role]:
                look.write(names, dict(settled.__dict__))
        return situation

    def own_fields(self) -> tuple[str, ...]:
        """The fields that are this action's to give: all but the units and the ground."""
        others = self._ground | (roles(self.section).keys() - self._own.keys())
        return tuple(name for name in self.opening.controls() if name not in others)

    def fields_in_full(self) -> dict[str, Any]:
        return self.opening.model_dump(mode="json", exclude_none=True, include={*self.own_fields()})


def _section(scenario: "Scenario", id: str) -> Section[Any]:
    section = rules.section(id)
    if not section.id.startswith(f"{scenario.game}-"):
        raise InputError(f"{section.id} is not of this scenario's game, {scenario.game}", "section")
    if not section.orders:
        raise InputError(f"{section.id} has no orders to give", "section")
    return section


def _cast(section: Section[Any], ledger: Ledger, action: Action) -> dict[str, Any]:
    known, filled = roles(section), dict[str, Any]()
    for role, names in action.cast.items():
        if role not in known:
            raise unknown("role", role, known, "cast")
        with inside(f"cast.{role}"):
            several = isinstance(names, list | tuple)
            if several and known[role].kind != "list":
                raise InputError(f"takes one unit's name, not {quoted(names)}")
            found = tuple(map(ledger.named, names if several else [names]))
            for name in found:
                if not isinstance(ledger.start[name], known[role].item):
                    raise InputError(f"{name} is the wrong kind of unit for this role")
        filled[role] = found if known[role].kind == "list" else found[0]
    names = [name for each in filled.values() for name in ([each] if type(each) is str else each)]
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{twice[0]} has two roles; give it one", "cast")
    for role, control in known.items():
        if role not in filled and role not in action.fields:
            if control.kind == "list":
                filled[role] = ()
            elif not control.optional:
                raise InputError("is missing; name a unit for it", f"cast.{role}")
    return {role: filled[role] for role in known if role in filled}

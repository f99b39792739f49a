"""The editor of one action: what the umpire declares, the order, its units and its details."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from wargame import rules
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.play.battle import Action, editing
from wargame.play.battle.script import Move, Script
from wargame.views.form import Form, Row
from wargame.views.scenario.lines import Declarations, choice
from wargame.views.scenario.pieces import Fields, Guard, declared, titled
from wargame.views.widgets import reveal, stack

_NO_ORDER = ("", "")


class ActionEditor:
    _script: Script
    _move: Move

    def __init__(
        self, change: Callable[[Any], object], guard: Guard, *, declares: bool = True
    ) -> None:
        """`change` is given the new action, and is to `show` it if it will do."""
        self._change = change
        self.form = Form(
            lambda path, value: guard(lambda: change(self._edited(path, value))), wordy=True
        )
        self.details = Fields(lambda changes: guard(lambda: self._detail(changes)), guard)
        self.declarations = Declarations(self._alter, guard)
        self.widget = stack(self.form.widget, self.details.widget, self.declarations.widget)
        reveal(self.declarations.widget, declares)
        self._none = "None: only the umpire acts" if declares else "Choose one"

    def show(self, script: Script, move: Move, first: str = "") -> None:
        """A new order is for the unit named `first`, if it can give it."""
        self._first = first
        self._script, self._move, cast = script, move, move.order
        orders = {_NO_ORDER: self._none, **editing.orders(script.scenario)}
        given = (cast.section.id, cast.order.id) if cast else _NO_ORDER
        if cast:
            orders.setdefault(given, cast.order.label)
        rows = [choice("order", "Order", orders, given), *self._roles()]
        self.form.show([Row(each) for each in rows])
        own = cast.own_fields() if cast else ()
        if cast and own:
            values = {name: cast.draft.get(name) for name in own}
            self.details.fill(_details(cast.section.id, own), values)
            reveal(part := self.details.settings.part.widget, len(part.options) > 1)
        reveal(self.details.widget, bool(own))
        self.declarations.show(script.start.position, move.action)

    def _roles(self) -> list[Control]:
        if not (given := self._move.order):
            return []
        found, unasked = [], editing.unasked(given.section, given.order)
        for name, role in given.section.roles.items():
            units = [each.name for each in editing.able(self._script.scenario, role)]
            if role.kind == "list":
                ticked = given.cast.get(name, ())
                for unit in ticked if name in unasked else units:
                    label = f"{role.label}: {unit}"
                    found.append(Control(f"{name}.{unit}", label, "flag", unit in ticked))
            elif name not in self._move.action.fields:
                options: dict[Any, str] = {"": "Nobody"} if name in given.order.needless else {}
                options |= {unit: unit for unit in units}
                found.append(choice(f"{name}.", role.label, options, given.cast.get(name)))
        return found

    def _edited(self, path: str, value: Any) -> Action:
        action, given = self._move.action, self._move.order
        if given:  # With each name as the scenario spells it.
            action = action.changed({"cast": given.cast})
        if path == "order" and value == _NO_ORDER:
            return action.changed({"section": "", "order": "", "cast": {}, "fields": {}})
        if path == "order":
            section, before = (
                rules.section(value[0]),
                [self._first, *(given.named.values() if given else ())],
            )
            return editing.ordered(self._script.scenario, action, section, value[1], before)
        role, _, unit = path.partition(".")
        if not unit:
            return editing.recast(action, role, value or None)
        others = [each for each in action.cast.get(role, ()) if each != unit]
        return editing.recast(action, role, [*others, unit] if value else others)

    def _alter(self, changes: Mapping[str, Any]) -> None:
        self._change(self._move.action.changed(changes))

    def _detail(self, changes: Mapping[str, Any]) -> None:
        # The step that these go into is checked as a whole.
        after = self.details.situation.changed(changes)
        self._alter({"fields": after.model_dump(mode="json", exclude_none=True)})


@lru_cache(maxsize=32)
def _details(section: str, names: tuple[str, ...]) -> type[Model]:
    situation = rules.section(section).situation
    return titled("The order's details", declared(situation, names))

"""A section's state on a page, and the gestures that change it. The parts of a panel share one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from wargame import rules
from wargame.core.piece import Unit, corrected
from wargame.core.ruling import Ruling
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.files import own_units
from wargame.forms import controls, naming
from wargame.render.orders import Report
from wargame.scene.shapes import Scene
from wargame.views import sharing
from wargame.views.display import attempt
from wargame.views.history import History
from wargame.views.house_rules import my_rules
from wargame.views.progress import KeptProgress
from wargame.views.state import State
from wargame.views.tab import Tab


class Desk:
    situation: Situation
    """The present state, under the reader's house rules."""
    ruling: Ruling
    scene: Scene

    def __init__(self, start: str | Situation) -> None:
        self.section = rules.section(start if isinstance(start, str) else start.section)
        self._given = None if isinstance(start, str) else start
        self.house, self.house_problem = my_rules(self._given or self.section.opening)
        self.progress = KeptProgress(seen=(each.id for each in self.section.lesson.clauses))
        self.followers: list[Callable[[], object]] = []
        """Called when the house rules change."""
        self.history = History(State.of(self.opening))
        self.tab = Tab(self.section.id, self._restore, self.take_up_rules)

    @property
    def opening(self) -> Situation:
        return self._given or corrected(self.section.opening)

    def _restore(self, situation: Situation, query: str) -> None:
        self._rule_on(state := State.at(situation, query))
        self.history = History(state)
        self.refresh()

    def open(self, situation: Situation, told: Report | None = None) -> None:
        """Take up a situation from a link, a file or a case. It outranks house rules."""
        state = State.of(situation, self.history.present.mine)
        self.go_to(replace(state, report=told))

    def load(self, situation: Situation, told: Report | None = None) -> None:
        """Like `open`, from a button further down the page."""
        self.open(situation, told)
        self.tab.reveal(".wg-top", "start")

    def set(self, changes: Mapping[str, Any]) -> None:
        """Move controls from Python: `panel.set({"firer.turret": 30})`."""
        self.go_to(self.history.present.changed(changes, self.house))

    def change(self, changes: Mapping[str, Any]) -> bool:
        """Like `set`, for a gesture: bad input is shown on the page."""

        def move() -> None:
            after = self.history.present.changed(changes, self.house)
            self.go_to(after, self.tab.gesture(tuple(changes)))

        return self.guarded(move)

    def edit(self, path: str, value: Any) -> bool:
        return self.change({path: value})

    def go_to(self, state: State, gesture: Hashable = None) -> None:
        """Show another state, in a way that Undo takes back. One that fails changes nothing."""
        self._rule_on(state)
        self.history.add(state, gesture)
        self._show()

    def _step(self, steps: int) -> None:
        if state := self.history.near(steps):
            self._rule_on(state)
            self.history.move(steps)
            self._show()

    def take_up_rules(self) -> None:
        """Catch up with the reader's house rules, which another page may have changed."""
        house, problem = my_rules(self.history.present.under())
        if (house, problem) != (self.house, self.house_problem):
            self.house, self.house_problem = house, problem
            if (bare := corrected((state := self.history.present).bare)) is not state.bare:
                self.history.add(replace(state, bare=bare, rolling=None))
            self.refresh()
            for follower in self.followers:
                follower()

    def take_up_units(self, names: Sequence[str]) -> None:
        """Give these units of the reader's their new figures, wherever they are on the table."""
        self.take_up_rules()
        changes: dict[str, Any] = {}
        for each in controls.leaves(self.situation):
            is_picker = isinstance(each.item, type) and issubclass(each.item, Unit)
            if is_picker and each.value in names and each.value in own_units.mine(each.item):
                changes.update([sharing.picked(each, each.value)])
        self.set(changes)

    def refresh(self) -> None:
        self._rule_on(self.history.present)
        self._show()

    def _rule_on(self, state: State) -> None:
        situation = state.under(self.house).settled()
        ruling = self.section.resolve(situation)
        self.scene = self.section.scene(situation, ruling)
        self.situation, self.ruling = situation, ruling

    def guarded(self, action: Callable[[], object]) -> bool:
        """Whether the action worked. If not, the reason appears beside the control."""

        def in_players_words() -> None:
            try:
                action()
            except InputError as error:
                raise naming.in_words(self.section, self.situation, error) from None

        return attempt(in_players_words, self.tab.complain)

    def _show(self) -> None:
        """Bring the page into line with the present state."""
        raise NotImplementedError

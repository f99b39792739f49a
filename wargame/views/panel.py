"""The live panel of one section. It holds no rules and knows no game by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w
from IPython.display import HTML

from wargame.core.situation import Situation
from wargame.files import sheets
from wargame.forms import controls
from wargame.play.learning.tasks import after_orders
from wargame.render import html, plots
from wargame.render.describing import panel_text
from wargame.scene.shapes import Chart
from wargame.views import learning, navigation, sharing
from wargame.views.basis import Assumptions, Fractions
from wargame.views.board import BoardView
from wargame.views.cases import Case
from wargame.views.charts import ChartView
from wargame.views.desk import Desk
from wargame.views.display import Shown, attempt, page_part
from wargame.views.drawers import Drawer, Drawers
from wargame.views.form import Form, Row
from wargame.views.gallery import Gallery
from wargame.views.orders import Orders
from wargame.views.settings import Settings
from wargame.views.state import State
from wargame.views.tab import Kept
from wargame.views.widgets import box, button, markup, plain, reveal, row, update

MORE = "More controls, pieces and terrain"
_EDITOR = ".wg-desk .wg-drawer"
DRAWERS: dict[str, dict[str, Callable[[Desk], Drawer]]] = {
    "What if?": {
        "Pin and compare": learning.WhatIf,
        "Sweep a control": learning.Sweep,
        "Exact fractions": Fractions,
    },
    "Rules and units": {
        "Change a value": Assumptions,
        "Which assumptions matter": learning.WhatMatters,
        "My rules": learning.MyRules,
        "Your own units": lambda panel: sharing.OwnUnits(panel.situation.game, panel.take_up_units),
    },
    "Share": {
        "Link, file or handout": lambda panel: sharing.ShareBox(
            lambda: panel.situation, panel.open, panel.guarded
        ),
        "The ruling as text": learning.CopyText,
    },
}


class Panel(Desk, Shown):
    stored_pictures = 1

    def __init__(self, start: str | Situation) -> None:
        """Opens on a situation, or on the opening of the section with that id."""
        super().__init__(start)
        self.controls = Form(self.edit)
        self.orders = Orders(self)
        self.board = BoardView(self.change, pick=self._pick, guard=self.guarded)
        self.views = w.ToggleButtons(description="View", _dom_classes=["wg-views"], **plain())
        self.views.observe(lambda change: change.old and self.guarded(self._draw), "value")
        self.charts = Gallery[Chart](ChartView, "wg-charts")
        self.at_least = w.ToggleButtons(
            options=["Exactly", "At least"], description="Bars show", **plain()
        )
        self.at_least.observe(lambda _: self.guarded(self.refresh), "value")
        self.undo, self.redo, self.reset = (
            button(label, partial(self.guarded, press))
            for label, press in (
                ("Undo", partial(self._step, -1)),
                ("Redo", partial(self._step, 1)),
                ("Start again", lambda: self.go_to(self.history.present.afresh(self.opening))),
            )
        )
        self.more = Drawers(
            {MORE: self._settings}, self.guarded, opened=partial(self.tab.reveal, _EDITOR)
        )
        self.drawers = Drawers(
            {t: partial(self._group, t) for t in DRAWERS},
            self.guarded,
            opened=partial(self.tab.reveal, ".wg-drawers"),
        )
        self.verdict, self.working, self._outcomes, self.below = (markup() for _ in range(4))
        self._bars = row(self.at_least)
        stage = box([self.verdict, self.views, self.board.table], "wg-stage")
        steps = box([self.undo, self.redo, self.reset], "wg-row", "wg-steps", "wg-again")
        desk = [
            self.controls.widget,
            self.board.chooser,
            self.orders.widget,
            steps,
            self.more.widget,
        ]
        self.widget = page_part(
            self.tab,
            self.progress,
            box([box([stage, self.board.key], "wg-scene"), box(desk, "wg-desk")], "wg-top"),
            box([self.working, self._outcomes, self.charts.widget], "wg-cards"),
            self._bars,
            self.below,
            box([self.drawers.widget], "wg-drawers"),
        )
        self.refresh()
        attempt(lambda: self.tab.arrive(by_link=isinstance(start, str)), self._bad_link)

    def _bad_link(self, problem: str) -> None:
        """The opening's answer must not be taken for the link's."""
        self.verdict.value = html.problem(f"{problem}. Below is the page's usual opening.")

    def _settings(self) -> Settings:
        def folded() -> list[Row]:
            rest = controls.folded_controls(self.section, self.situation)
            return [*map(Row, rest, controls.headings(self.section, self.situation, rest))]

        return Settings(self, first=folded, chosen=self.board.mark)

    def _group(self, title: str) -> Drawers:
        makers = {name: partial(make, self) for name, make in DRAWERS[title].items()}
        if not sheets.kinds_in(self.section.situation):
            makers.pop("Your own units", None)
        return Drawers(makers, self.guarded, inner=True)

    def drawer(self, title: str) -> Any:
        """Open a drawer, or a part of one, by its title."""
        if title == MORE:
            return self.more.open(title)
        group: Any = self.drawers.open(next(g for g, parts in DRAWERS.items() if title in parts))
        return group.open(title)

    def _pick(self, path: str) -> None:
        if path:
            self.guarded(lambda: self.drawer(MORE).refresh(path))
            self.tab.reveal(_EDITOR)

    def _address(self) -> Kept | None:
        state = replace(self.history.present, report=None)
        return None if state == State.of(self.opening) else state.address()

    def _show(self) -> None:
        with self.tab.together():
            self._show_ruling()
            self.more.refresh()
            self.tab.problem = ""
        self.drawers.refresh()  # These may be slow, and show their progress.
        self.tab.keep(self._address)

    def _show_ruling(self) -> None:
        situation, ruling, scene = self.situation, self.ruling, self.scene
        after_order = self.history.present.just_ordered
        self.verdict.value = html.verdict(ruling, scene.now, after_order=after_order)
        self._draw()
        first = controls.first_controls(self.section, situation)
        self.controls.show([Row(each, note=note) for each, note in first])
        self.orders.refresh()
        update(self.undo, disabled=not self.history.near(-1))
        update(self.redo, disabled=not self.history.near(1))
        self.working.value, self._outcomes.value = html.working(ruling), html.outcomes(ruling)
        bars = list(plots.distributions(ruling, at_least=self.at_least.value == "At least"))
        self.charts.show([*scene.charts, *bars])
        reveal(self._bars, bool(bars))
        tables = html.log(scene.dice, self.ruling.used) + html.grids(scene.grids)
        self.below.value = html.assumed(ruling) + learning.notices(self) + tables

    def _draw(self) -> None:
        boards = {each.view or "Table": each for each in self.scene.boards}
        if tuple(boards) != self.views.options:
            chosen, self.views.value = self.views.value, None
            self.views.options = tuple(boards)
            self.views.value = chosen if chosen in boards else next(iter(boards))
        reveal(self.views, len(boards) > 1)
        self.board.show(boards[self.views.value])

    def case(self, title: str, changes: Mapping[str, Any], orders: Sequence[str] = ()) -> Case:
        """The opening with some changes, after any orders, each with its dice: "fire 3 4"."""
        situation = self.section.change(self.section.opening, changes)
        return Case(self, title, *after_orders(self.section, situation, orders))

    def examples(self) -> learning.Examples:
        """Its procedures, worked through a roll at a time."""
        return learning.Examples(self)

    def tasks(self) -> learning.Tasks:
        return learning.Tasks(self)

    def quiz(self) -> learning.Quiz:
        """Questions on this section."""
        return learning.Quiz(self)

    def links(self) -> HTML:
        return navigation.links(self.section.id)

    def text(self) -> str:
        drawn = {self.views.index: [*self.board.describe()]}
        return panel_text(self.ruling, self.scene, drawn, [*self.charts.describe()])

    def still(self) -> str:
        return html.picture(self.ruling, self.scene)

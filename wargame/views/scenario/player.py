"""The page that plays a scenario."""

from collections.abc import Callable, Mapping
from functools import partial
from random import randrange
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.dice import NeedDice, Replay
from wargame.files import scenarios
from wargame.play.battle import Action, Entry, Play, Scenario, tabletop
from wargame.play.battle.playing import SEED
from wargame.play.battle.script import Move
from wargame.play.forecasts.forecast import Forecast
from wargame.render import html, narration, playthrough
from wargame.render.environment import render, stylesheet
from wargame.scene.shapes import Chart
from wargame.views.board import BoardView
from wargame.views.charts import ChartView
from wargame.views.display import page_part
from wargame.views.drawers import Drawers
from wargame.views.gallery import Gallery
from wargame.views.scenario import drawers
from wargame.views.scenario.lines import relist
from wargame.views.scenario.page import Page
from wargame.views.widgets import box, button, markup, plain, reveal, row, update

_OWN = ""
_ROLLING = "Step", "Play to the end", "New dice"


class Player(Page):
    play: Play

    def __init__(self, start: str | Scenario, *, seed: int = SEED, shelf: bool = True) -> None:
        """Opens on a scenario, or on the shipped one of that name. The `shelf` offers the rest."""
        super().__init__("scenarios")
        self.instead: Action | None = None
        """The umpire's own order, in place of the next step's."""
        self._showing = self._wanting = False
        self._titles = scenarios.titles() if shelf else {}
        self.shelf = self._watch(w.Dropdown(description="Scenario", **plain()), self._take_down)
        self.table = BoardView(self.change, dropped=partial(self.guarded, self.refresh))
        self.options = w.RadioButtons(description="Option", _dom_classes=["wg-options"], **plain())
        self._watch(self.options, lambda _: self.order(None))
        self.dice = w.Text(description="Your dice", placeholder="blank rolls for you", **plain())
        self.seed = self._watch(w.IntText(seed, description="Seed", **plain()), self._reseed)
        self.timeline = self._watch(w.IntSlider(description="Step", max=0, **plain()), self._go_to)
        presses: dict[str, Callable[[], object]] = {
            "Step": lambda: self.step(self.dice.value),
            "Back": self.back,
            "Forward": lambda: self._go_to(self.play.at + 1),
            "Play to the end": self.finish,
            "Restart": self.restart,
            "New dice": lambda: setattr(self.seed, "value", randrange(10_000)),
        }
        self.buttons = {
            label: button(label, partial(self.guarded, press), primary=label == "Step")
            for label, press in presses.items()
        }
        self.charts = Gallery[Chart](ChartView, "wg-charts")
        makers = drawers.DRAWERS if shelf else drawers.WHILE_BUILDING
        self.drawers = Drawers({t: partial(make, self) for t, make in makers.items()}, self.guarded)
        self._briefing, self.coming, self.story, self._units = (markup() for _ in range(4))
        *moving, restart, new_dice = self.buttons.values()
        desk = [row(*moving), row(self.dice, restart), self.coming, self.options]
        table = [self.table.widget, row(self.timeline, self.seed, new_dice)]
        self.widget = page_part(
            *([self.tab, row(self.shelf), self._briefing, self.notice] if shelf else []),
            box([self._head, box(table), box(desk, "wg-next"), self.story], "wg-play"),
            box([self._units, self.charts.widget], "wg-cards", "wg-level"),
            self.drawers.widget,
            styled=shelf,
        )
        scenario = scenarios.scenario(start) if isinstance(start, str) else start
        (self._begin if shelf else self.load)(scenario)

    def _watch(self, widget: Any, act: Callable[[Any], object]) -> Any:
        widget.observe(lambda new: self._showing or self.guarded(lambda: act(new.new)), "value")
        return widget

    def load(self, scenario: Scenario) -> None:
        play = Play(scenario, self.seed.value)
        self.play, self.forecast = play, Forecast(play, self.progress, rough=True)
        self._briefing.value = playthrough.briefing(scenario)
        self._arrive()

    def saved(self) -> Scenario:
        saved: Scenario = self.play.saved()
        return saved

    def _take_down(self, name: str) -> None:
        self.open(scenarios.scenario(name))

    def step(self, dice: str = "", option: int = 0) -> None:
        """Carry out the next step, with typed dice or seeded ones."""
        play, chosen = self.play, option or (self.options.index or 0) + 1
        last_time = self._last_time()
        if not (dice.strip() or self.instead) and last_time and last_time.option == chosen:
            play.step()
        elif not dice.strip():
            play.step(option=chosen, instead=self.instead)
        else:
            try:
                play.roll(typed := Replay(dice), chosen, self.instead)
            except NeedDice as need:
                self.refresh()
                self._wanting = True
                self.story.value = render("wanted.html", so_far=html.log(typed.log), need=need)
                return
        self._arrive()

    def _last_time(self) -> Entry | None:
        """How the next step went before it was taken back, unless the umpire had a hand in it."""
        entry = next((each.entry for each in self.play.moments[self.play.at + 1 :]), None)
        return None if entry is None or entry.set or entry.instead else entry

    def back(self) -> None:
        self.play.back()
        self._arrive()

    def restart(self) -> None:
        self.play.restart()
        self._arrive()

    def finish(self) -> None:
        if not self.play.over:
            self.step()
        self.play.finish()
        self._arrive()

    def _reseed(self, seed: int) -> None:
        self.play.seed = seed
        self.restart()

    def _go_to(self, moment: int) -> None:
        self.play.at = min(moment, len(self.play.moments) - 1)
        self._arrive()

    def set(self, changes: Mapping[str, Any]) -> None:
        """Step in as the umpire: `player.set({"Cromwell.at": (50, 40)})`."""
        self.play.declare(changes)
        self.refresh()

    def change(self, changes: Mapping[str, Any]) -> bool:
        return self.guarded(lambda: self.set(changes))

    def order(self, action: Action | None) -> None:
        """Give an order in place of the next step's, or with None go back to the script's."""
        if action:
            self.play.script.move(action)
        self.instead = action
        self.refresh()

    @property
    def move(self) -> Move | None:
        """What a press of Step would do."""
        if not (due := self.play.next):
            return None
        moves = due.line.moves
        scripted = moves[min(self.options.index or 0, len(moves) - 1)]
        return self.play.script.move(self.instead) if self.instead else scripted

    def _arrive(self) -> None:
        self.instead, self.dice.value = None, ""
        self.refresh((self._last_time() or Entry()).option - 1)

    def refresh(self, option: int | None = None) -> None:
        self._showing = True
        try:
            self._show(self.options.index or 0 if option is None else option)
        finally:
            self._showing = False
        self.settle()

    def _show(self, option: int) -> None:
        play = self.play
        if not self.table.carrying:
            self._offer(option)
        self.table.show(tabletop.board(play.battle, move := self.move))
        if self.table.carrying:
            return
        self.coming.value = playthrough.coming(self.forecast, move, own=bool(self.instead))
        self._units.value = html.grids([tabletop.roll_call(play.battle)])
        for each in (*map(self.buttons.get, _ROLLING), self.dice, self.seed):
            reveal(each, bool(play.scenario.steps))
        for label in ("Step", "Play to the end"):
            update(self.buttons[label], disabled=play.over)
        update(self.buttons["Back"], disabled=not play.at)
        update(self.buttons["Forward"], disabled=play.at + 1 == len(play.moments))
        update(self.timeline, max=len(play.moments) - 1, value=play.at)
        update(self.timeline, disabled=len(play.moments) == 1)
        self._shelve()
        self._wanting = False
        self.show_odds()

    def show_odds(self) -> None:
        self.banner.value = playthrough.standing(self.forecast)
        if not self._wanting:
            self.story.value = playthrough.last_step(self.forecast) if self.play.at else ""
        self.charts.show(playthrough.charts(self.forecast))
        self.drawers.refresh()

    def _offer(self, option: int) -> None:
        """List the options, each with its chance and its rank."""
        due, advice = self.play.next, self.forecast.advice()
        lines = [move.title for move in due.line.moves] if due and due.line.step.options else []
        for place, each in enumerate(advice):
            chance = narration.option_chance(each.outlook, bool(due and due.line.theirs))
            note = narration.standing_of(place, each.outlook, each.close)
            lines[each.option - 1] += (
                f": {chance} ({note}{', passed over' if each.refusal else ''})"
            )
        relist(self.options, lines, option)
        reveal(self.options, bool(lines) and not self.instead)

    def _shelve(self) -> None:
        title = self.play.scenario.title
        name = next((name for name, each in self._titles.items() if each == title), _OWN)
        listed = self._titles if name else {_OWN: title, **self._titles}
        update(self.shelf, options=tuple((each, key) for key, each in listed.items()))
        update(self.shelf, value=name)

    def text(self) -> str:
        lines = [self.forecast.standing(), *(line for line, _ in self.options.options)]
        if self.play.at:
            lines += narration.moment_lines(self.play.scenario, self.play.now)
        return "\n".join([*lines, *self.table.describe(), *self.charts.describe()])

    def still(self) -> Markup:
        return stylesheet() + playthrough.still(self.forecast)

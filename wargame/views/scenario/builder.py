"""The page that builds a scenario, with no file to edit."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.core import catalogue
from wargame.files import scenarios
from wargame.play.battle import Play, Scenario, editing, tabletop
from wargame.play.forecasts.forecast import Forecast
from wargame.render import narration, playthrough
from wargame.render.environment import stylesheet
from wargame.views.board import BoardView
from wargame.views.display import page_part
from wargame.views.drawers import Drawers
from wargame.views.form import Form, Row
from wargame.views.scenario.lines import Conditions
from wargame.views.scenario.page import Page
from wargame.views.scenario.player import Player
from wargame.views.scenario.steps import Steps
from wargame.views.scenario.table import Pieces
from wargame.views.sharing import ShareBox
from wargame.views.widgets import box, button, markup, plain, reveal, row, stack, update

_STORY = ("title", "us", "them", "turn_name", "turns")
_VICTORY = ("victory.text", "victory.judged", "victory.otherwise", "victory.last_standing")


class Builder(Page):
    scenario: Scenario

    def __init__(self, start: str | Scenario) -> None:
        """Opens on a scenario, a shipped one by name, or an empty table by its game's id."""
        super().__init__("scenario-builder")
        self._carried = False
        self._before: deque[Scenario] = deque(maxlen=200)
        starts = {f"An empty table: {game.title}": id for id, game in catalogue.games().items()}
        starts |= {title: name for name, title in scenarios.titles().items()}
        self.starts = w.Dropdown(options=starts, description="Start from", **plain())
        afresh = button("Start", lambda: self.guarded(lambda: self.open(_named(self.starts.value))))
        self.undo = button("Undo", partial(self.guarded, self._undo))
        self.table = BoardView(self._place, dropped=partial(self.guarded, self.refresh))
        self.kind = w.Dropdown(description="A new", **plain())
        self.ours, self.theirs = (
            button(label, partial(self.guarded, partial(self._recruit, enemy)), primary=True)
            for label, enemy in (("Add to our side", False), ("Add to theirs", True))
        )
        self.pieces = Pieces(self._place, self.guarded, lambda _: self._show_member())
        self.member = Form(lambda name, value: self.guarded(lambda: self._alter(name, value)))
        self.dismiss = button("Remove this unit", partial(self.guarded, self._dismiss))
        self.story, self.victory = Form(self.edit), Form(self.edit, wordy=True)
        self.briefing = w.Textarea(
            description="Briefing",
            rows=4,
            continuous_update=False,
            _dom_classes=["wg-prose"],
            **plain(),
        )
        self.briefing.observe(lambda change: self.edit("briefing", change.new), "value")
        self.steps = Steps(self.set, self.guarded)
        self.ends = {
            key: Conditions(title, partial(self._end, key), self.guarded)
            for key, title in (("win", "Our side wins when"), ("lose", "Our side loses when"))
        }
        self.drawers = Drawers(
            {
                "Play it": lambda: _Trial(self),
                "Save, open or share it": lambda: ShareBox(
                    lambda: self.scenario, self.open, self.guarded
                ),
            },
            self.guarded,
        )
        table = stack(row(self.kind, self.ours, self.theirs), self.table.widget)
        tools, fields = self.pieces.widget.children
        chosen = stack(tools, self.member.widget, row(self.dismiss), fields)
        self.widget = page_part(
            self.tab,
            row(self.starts, afresh, self.undo),
            self.notice,
            box([self._head], "wg-stuck"),
            _part("1. Units and terrain", box([table, chosen], "wg-bench")),
            _part("2. The story", self.story.widget, self.briefing),
            _part("3. The steps", self.steps.widget),
            _part("4. Winning", *(each.widget for each in self.ends.values()), self.victory.widget),
            self.drawers.widget,
        )
        self._begin(_named(start) if isinstance(start, str) else start)

    def load(self, scenario: Scenario) -> None:
        # A play may be isolated only because of its age. Its script need not stay so.
        self._keep(scenario.changed({"played": (), "isolated": False} if scenario.played else {}))

    def saved(self) -> Scenario:
        return self.scenario

    def _keep(self, scenario: Scenario) -> None:
        # A drag is taken back in one go.
        if hasattr(self, "scenario") and not (self.table.carrying and self._carried):
            self._before.append(self.scenario)
        self.scenario, self._carried = scenario, self.table.carrying
        self.refresh()

    def _undo(self) -> None:
        self.scenario = self._before.pop()
        self.refresh()

    def set(self, changes: Mapping[str, Any]) -> None:
        """Change the scenario from Python: `builder.set({"turns": 6})`."""
        if changes:
            self._keep(self.scenario.changed(changes))
        else:
            self.refresh()

    def edit(self, path: str, value: Any) -> None:
        if value != self.scenario.get(path):
            self.guarded(lambda: self.set({path: value}))

    def _place(self, changes: Mapping[str, Any]) -> bool:
        return self.guarded(lambda: self._keep(editing.placed(self.scenario, changes)))

    def _recruit(self, enemy: bool) -> None:
        self._keep(editing.with_unit(self.scenario, self.kind.value, enemy=enemy))
        self.pieces.select(-1)

    def _alter(self, name: str, value: Any) -> None:
        index = self.pieces.unit
        assert index is not None
        if name == "name":
            self._keep(editing.renamed(self.scenario, index, value.strip()))
        else:
            self.set({f"units.{index}.{name}": value})

    def _dismiss(self) -> None:
        index = self.pieces.unit
        assert index is not None
        self._keep(editing.without_unit(self.scenario, index))

    def _end(self, key: str, lines: list[str]) -> None:
        self.set({f"victory.{key}": lines})

    def refresh(self) -> None:
        s, play = self.scenario, Play(self.scenario)
        self.steps.show(play.script)
        board = tabletop.board(start := play.script.start, self.steps.move)
        self.table.show(replace(board, tools=tabletop.brushes(s)))
        if self.table.carrying:
            return
        if not (hasattr(self, "forecast") and self.forecast.scenario is s):
            self.forecast = Forecast(play, self.progress, rough=True)
        self._carried = False
        kinds = tuple((editing.kind_name(v), like) for like, v in editing.recruits(s.game).items())
        if kinds != self.kind.options:
            self.kind.options, self.kind.index = kinds, 0
        self.pieces.refresh(start.position)
        for form, paths in ((self.story, _STORY), (self.victory, _VICTORY)):
            form.show([self._row(path) for path in paths])
        update(self.briefing, value=s.briefing)
        for key, each in self.ends.items():
            loser = next((unit.name for unit in s.units if unit.enemy == (key == "win")), "")
            each.show(start.position, s.victory.get(key), unit=loser, verb="is not")
        update(self.undo, disabled=not self._before)
        self.show_odds()
        self.drawers.refresh()
        self.settle()

    def show_odds(self) -> None:
        assumes = "" if self._wanted() else narration.small_print(self.forecast)
        self.banner.value = playthrough.banner("Is it fair?", self._verdict(), assumes)

    def _verdict(self) -> str:
        return self._wanted() or self.forecast.verdict

    def _wanted(self) -> str:
        s = self.scenario
        wants = {
            "Add some units.": s.units,
            "Add a unit to the other side, or a step.": s.steps or len({*s.enemy.values()}) == 2,
            "Say what counts as winning.": s.victory.win
            or s.victory.lose
            or s.victory.last_standing,
        }
        return next((text for text, there in wants.items() if not there), "")

    def _row(self, path: str) -> Row:
        holder, _, name = path.rpartition(".")
        blank = (self.scenario.get(holder) if holder else self.scenario).controls()[name]
        return Row(replace(blank, path=path, value=self.scenario.get(path)))

    def _show_member(self) -> None:
        index, units = self.pieces.unit, self.scenario.units
        unit = units[index] if index is not None and index < len(units) else None
        controls = unit.controls().values() if unit else ()
        self.member.show([Row(replace(c, value=getattr(unit, c.path))) for c in controls])
        reveal(self.dismiss, bool(unit))

    def text(self) -> str:
        steps = [line for line, _ in self.steps.list.options]
        return "\n".join([self._verdict(), *steps, *self.table.describe()])

    def still(self) -> Markup:
        return stylesheet() + playthrough.still(self.forecast)


class _Trial:
    """The scenario as it stands, to be played."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self.player = builder, Player(builder.scenario, shelf=False)
        self.widget = self.player.widget

    def refresh(self) -> None:
        if self.player.play.scenario is not self._builder.scenario:
            self.player.load(self._builder.scenario)


def _named(name: str) -> Scenario:
    return Scenario(game=name, turns=6) if name in catalogue.games() else scenarios.scenario(name)


def _part(title: str, *children: Any) -> Any:
    return stack(markup(Markup("<h3>{}</h3>").format(title), "wg-part"), *children)

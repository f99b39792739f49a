"""Is it fair? The odds in full, the changes that would even them, a sweep, and where to stand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import dist
from typing import Any

from markupsafe import Markup

from wargame.errors import InputError
from wargame.play.battle import Play, Scenario, editing, limits, tabletop
from wargame.play.forecasts import balance, tweaks
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.outlook import Outlook
from wargame.render import html, narration, playthrough, umpire
from wargame.table.angles import Point
from wargame.views.board import BoardView
from wargame.views.buttons import Buttons
from wargame.views.picker import Picker
from wargame.views.scenario.desk import UmpiresDesk
from wargame.views.widgets import button, markup, reveal, row, stack
from wargame.wording import spoken

Steps = Iterator[Callable[[], object]]
_MOST_BARS = 9
_SPOTS_ACROSS = 8


class Fairness:
    def __init__(self, table: UmpiresDesk, stop: Callable[[], object]) -> None:
        self._table = table
        self._asked_of: object = None
        self._count: str | None = None
        """How far the work has got, while there is any."""
        self._cases: dict[str, Scenario] = {}
        self._spots: dict[Point, Callable[[], Scenario]] = {}
        self.path, self.unit = (
            Picker("Try each value of", lambda: None),
            Picker("Place", lambda: None),
        )
        asks = {
            "What would make it even?": self._even,
            "The odds turn by turn": self._in_full,
            "Sweep it": self._sweep,
            "Map it": self._map,
        }
        self.buttons = {
            label: button(
                label, partial(table.guarded, partial(self._ask, job)), primary=job == self._even
            )
            for label, job in asks.items()
        }
        self.answer = Buttons({"apply": self._choose}, table.guarded)
        self.status = markup()
        self.map = BoardView(lambda _: None, click=lambda at: table.guarded(lambda: self._put(at)))
        self.stop = button("Stop", stop)
        even, in_full, sweep, place = self.buttons.values()
        self.widget = stack(
            row(even, in_full),
            row(self.path.widget, sweep),
            row(self.unit.widget, place),
            row(self.status, self.stop),
            self.answer,
            self.map.widget,
        )

    def refresh(self) -> None:
        table = self._table
        if table.play.script is not self._asked_of:
            self._asked_of = table.play.script
            self.path.offer(tweaks.sweepable(table.scenario))
            self.unit.offer({each.name: each.name for each in table.scenario.units})
            self._clear()
        elif self._count is not None:
            self._say(f"Stopped{self._count}.")

    def _choose(self, label: str) -> None:
        if label in self._cases:  # A better change may just have taken its place.
            self._apply(self._cases[label])
            self._table.news.value = Markup("Applied: {}. Undo takes it back.").format(label)

    def _apply(self, scenario: Scenario) -> None:
        self._table.revise(scenario)
        self._table.tab.reveal(".wg-top", "start")

    def _clear(self, text: str = "") -> None:
        self.answer.html, self._cases, self._spots = "", {}, {}
        reveal(self.map.widget, False)
        self._say(text)

    def _say(self, text: str, count: str | None = None) -> None:
        self.status.value, self._count = Markup.escape(text), count
        reveal(self.stop, count is not None)

    def _working(self, count: str = "") -> None:
        self._say(f"Working it out{count}…", count)

    def _ask(self, job: Callable[[Scenario], Steps]) -> None:
        scenario = self._table.scenario
        if wanted := editing.wanted(scenario):
            raise InputError(wanted)
        self._clear()
        self._working()
        self._table.tab.reveal(".wg-drawers")
        self._table.work(partial(job, scenario))

    def _counted(self, done: int, of: int) -> None:
        self._table.background.progress(done / of)
        self._table.background.tell(partial(self._working, f": {done} of {of}"))

    def _show(self, answer: str, cases: dict[str, Scenario]) -> None:
        if not self.answer.html:
            self._table.tab.reveal(".wg-drawers")
        self.answer.html, self._cases = answer, cases

    def _done(self) -> None:
        self._say("")
        self._table.tab.reveal(".wg-drawers")

    def _in_full(self, scenario: Scenario) -> Steps:
        forecast = Forecast(Play(scenario), self._table.background.progress, rough=True)
        for share in forecast.refine(limits.EARLY_PLAYS):
            self._table.background.progress(share)
        chart = Markup('<div class="wg-curve">{}</div>').format(
            html.chart_figure(playthrough.charts(forecast)[0])
        )
        yield partial(self._show, chart + playthrough.in_full(forecast), {})
        yield self._done

    def _even(self, scenario: Scenario) -> Steps:
        for found in balance.balancing(scenario, self._counted, limits.ROUGH_PLAYS):
            rows = [(each.tweak.words, each.outlook) for each in found]
            cases = {each.tweak.words: each.tweak.scenario for each in found}
            yield partial(self._show, umpire.bars(scenario, "The best so far", rows), cases)
        note = "" if rows[1:] else "No single change brings it nearer to even."
        title = "The single changes that bring it nearest to even"
        yield partial(self._show, umpire.bars(scenario, title, rows, note), cases)
        yield self._done

    def _sweep(self, scenario: Scenario) -> Steps:
        path, label = self.path.path, self.path.widget.label
        usual = tweaks.usual_values(scenario, path)
        values = usual if isinstance(usual[0], str) else usual[:: -(-len(usual) // _MOST_BARS)]
        cases, rows = {}, []
        for done, value in enumerate(values, 1):
            try:
                case = tweaks.changed(scenario, {path: value})
            except InputError:
                continue  # The scenario cannot have that value.
            cases[spoken(value)] = case
            rows.append((spoken(value), balance.outlook_of(case, limits.ROUGH_PLAYS, scenario)))
            self._counted(done, len(values))
        yield partial(self._show, umpire.bars(scenario, label, rows), cases)
        yield self._done

    def _map(self, scenario: Scenario) -> Steps:
        name, ground = self.unit.path, scenario.ground
        table = ground.board()
        spacing = None if table.locate else table.bounds[2] / _SPOTS_ACROSS
        found = balance.placement(
            scenario, name, self._counted, spacing=spacing, plays=limits.FIRST_PLAYS
        )
        rows: Any = found.iterrows()
        outlooks, theirs = {at: _outlook(row) for at, row in rows}, scenario.enemy[name]
        title = f"The chance for {scenario.side_of(name)}, by where {name} starts"
        title = narration.labelled(title, max(each.margin for each in outlooks.values()))
        chances = {at: Fraction(each[theirs]) for at, each in outlooks.items()}
        board = replace(tabletop.with_chances(Play(scenario).battle, chances), title=title)

        def show() -> None:
            self._clear("Click a spot to put it there.")
            self._spots = {
                ground.centre(at): partial(tweaks.put, scenario, name, at) for at in chances
            }
            reveal(self.map.widget, True)
            self.map.show(board)
            self._table.tab.reveal(".wg-drawers .wg-table")

        yield show

    def _put(self, point: Point) -> None:
        if self._spots:
            self._apply(self._spots[min(self._spots, key=partial(dist, point))]())


def _outlook(row: Any) -> Outlook:
    win, lose = (Fraction(row[name]).limit_denominator(10**9) for name in ("win", "lose"))
    return Outlook(win, min(lose, 1 - win), int(row["plays"]))

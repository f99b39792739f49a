"""The umpire's table: one page on which a fight is set up, played and shown."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import ipywidgets as w
from markupsafe import Markup

from wargame.core import catalogue
from wargame.core.piece import corrected
from wargame.files import recent, scenarios
from wargame.play.battle import Battle, Play, Scenario, editing, tabletop
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.outlook import Outlook
from wargame.render import playthrough, umpire
from wargame.scene.shapes import Board
from wargame.views.board import BoardView
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.drawers import Drawers
from wargame.views.history import History
from wargame.views.house_rules import house_rules_notice, with_house_rules
from wargame.views.picker import Picker
from wargame.views.scenario.afterwards import Log, Script
from wargame.views.scenario.desk import PLAY, SET_UP, UmpiresDesk
from wargame.views.scenario.fairness import Fairness
from wargame.views.scenario.game import Game
from wargame.views.scenario.playing import Playing
from wargame.views.scenario.setting_up import SettingUp
from wargame.views.sharing import ShareBox
from wargame.views.tab import Kept, Tab
from wargame.views.widgets import box, button, markup, plain, reveal, toggle_class, update


class Table(UmpiresDesk, Shown):
    stored_pictures = 1

    def __init__(self, start: str | Scenario, page: str, mode: str) -> None:
        """Opens on a scenario, a shipped one by name, or an empty table by its game's id."""
        opening = _named(start) if isinstance(start, str) else start
        super().__init__(opening, Tab(page, self._restore), in_play=mode == PLAY)
        self._carried: Mapping[str, Any] = {}
        self.board = BoardView(self._dragged, pick=self.clicked, dropped=self._dropped)
        self.board.fewest_to_pick = 0
        self.bar, self._assumes, self.briefing = markup(), markup("", "wg-assumed"), markup()
        self.meter = w.FloatProgress(max=1, description="Working", **plain())
        self.stop = button("Stop", self._stop)
        self._working = box([self.meter, self.stop], "wg-row", "wg-working", "wg-idle")
        self.shelf = Picker("Scenario", lambda: self.guarded(self._take_down))
        self.mode.observe(lambda _: self.guarded(self._show), "value")
        self.undo, self.redo = (
            button(label, partial(self.guarded, partial(self._step, steps)))
            for label, steps in (("Undo", -1), ("Redo", 1))
        )
        self.projector = button("Projector", lambda: self.guarded(self._project))
        self.setting_up, self.playing = (
            SettingUp(self, self.board.chooser, self._ask_if_fair),
            Playing(self),
        )
        share = partial(ShareBox, lambda: self.play.saved(), self.open, self.guarded)
        drawers: dict[str, Callable[[], Any]] = {
            "Is it fair?": partial(Fairness, self, self._stop),
            "The script": partial(Script, self, self.playing.begin),
            "Log and report": partial(Log, self),
            "Share": share,
        }
        self.drawers = Drawers(
            drawers, self.guarded, opened=partial(self.tab.reveal, ".wg-drawers")
        )
        stage = box([self.bar, self.board.table], "wg-stage")
        key = box([self.board.key, self._assumes, self._working], "wg-key", "wg-backstage")
        desk = [
            self.news,
            box([self.shelf.widget], "wg-row", "wg-chooser", "wg-backstage"),
            box([self.mode], "wg-row", "wg-backstage"),
            box([self.undo, self.redo, self.projector], "wg-row", "wg-steps", "wg-again"),
            self.setting_up.widget,
            self.playing.widget,
        ]
        self.widget = page_part(
            self.tab,
            box([box([stage, key], "wg-scene"), box(desk, "wg-desk")], "wg-top", "wg-umpire"),
            self.briefing,
            box([self.drawers.widget], "wg-drawers"),
        )
        self._stock_shelf()
        self.playing.begin()
        self._show()
        attempt(self._arrive, self._bad_link)

    def _arrive(self) -> None:
        """A course links to its battle by name, so that it takes the reader's own figures."""
        if (name := self.tab.query.get("open", "")) in scenarios.names():
            self._restore(_named(name), urlencode({"workbook": self.tab.query.get("workbook", "")}))
        self.tab.arrive()

    def _ask_if_fair(self) -> None:
        self.drawers.open("Is it fair?")
        self.tab.reveal(".wg-drawers")

    def _stop(self) -> None:
        self.background.stop()
        self.playing.word.value = ""
        self.drawers.refresh()

    def _bad_link(self, problem: str) -> None:
        self.background.stop()
        self.bar.value = umpire.bar(
            self.play, None, f"{problem}. Below is the page's usual opening."
        )

    def open(self, scenario: Scenario) -> None:
        """Under the reader's house rules, wherever it lays down none itself."""
        game, self.picked = self._game(scenario), ""
        self.history.add(game)
        self.playing.begin()
        if not game.scenario.units:
            self.mode.value = SET_UP
        self._stock_shelf()
        self._show()

    def _restore(self, scenario: Scenario, query: str) -> None:
        self.history = History(Game.at(with_house_rules(scenario), query))
        self._resume(query)

    def _resume(self, query: str) -> None:
        rest = dict(parse_qsl(query))
        self.playing.begin(rest.get("workbook", ""))
        self.playing.auto.value = rest["auto"] == "1" if "auto" in rest else self.playing.auto.value
        self.mode.value = rest["mode"] if rest.get("mode") in self.mode.options else self.mode.value
        self._show()

    def _stock_shelf(self) -> None:
        kept = recent.titles() if for_a_reader() else {}
        kept = {name: f"Recent: {title}" for name, title in kept.items()}
        self._shelved = kept | scenarios.titles()

    def _take_down(self) -> None:
        if name := self.shelf.path:
            self.shelf.widget.value = ""
            if recent.NAME.fullmatch(name):
                kept, query = recent.load(name)
                self.picked = ""
                self.history.add(replace(Game.at(kept, query), name=name))
                self._stock_shelf()
                self._resume(query)
            else:
                self.open(_named(name))

    def _project(self) -> None:
        showing = "wg-projector" not in self.widget._dom_classes
        toggle_class(self.widget, "wg-projector", showing)
        update(self.projector, description="Leave" if showing else "Projector")
        self.mode.value = PLAY
        self.tab.reveal(".wg-projector", "start")  # Voilà's page is what it is fixed to.

    def pick(self, path: str) -> None:
        self.picked = path
        self.playing.forget()
        self.refresh()

    def _dragged(self, changes: Mapping[str, Any]) -> None:
        """Until it is dropped, only the table follows."""
        if not self.board.carrying:
            self.change(changes)
            return

        def follow() -> None:
            battle = self.battle.edited(self.battle.position.declared(changes))
            self._carried = changes
            with self.tab.together():
                self.board.show(
                    self._board(battle, self.board.held.piece if self.board.held else "")
                )

        self.guarded(follow)

    def _dropped(self) -> None:
        changes, self._carried = self._carried, {}
        act = self.playing.dropped if self.in_play else self.set
        if changes and (held := next(iter(changes))).endswith(".at"):
            self.picked = held.removesuffix(".at")
        if changes and not self.guarded(lambda: act(changes)):
            self.board.show(self._board(self.battle))

    def _show(self, *, think: bool = True) -> None:
        holder = self.picked.partition(".")[0]
        self.picked = self.picked if holder in self.battle.position.holders else ""
        self.playing.forget()
        notice = house_rules_notice(self.scenario)
        with self.tab.together():
            self.bar.value, self.news.value = umpire.bar(self._shown_play, None), ""
            self.refresh()
            self.shelf.offer({"": self.scenario.title} | self._shelved)
            self.briefing.value = playthrough.briefing(self.scenario) + notice
        self.drawers.refresh()
        if think:
            self.think()

    def refresh(self) -> None:
        with self.tab.together():
            reveal(self.setting_up.widget, not self.in_play)
            reveal(self.playing.widget, self.in_play)
            (self.playing if self.in_play else self.setting_up).refresh()
            self.board.show(self._board(self.battle))
            self.board.mark(self.picked)
            update(self.undo, disabled=not self.history.near(-1))
            update(self.redo, disabled=not self.history.near(1))
            self.tab.problem = ""
        self.tab.keep(self._address)

    def _board(self, battle: Battle, carried: str = "") -> Board:
        if self.in_play:
            board = self.playing.board(battle, carried)
        else:
            board = replace(tabletop.board(battle), tools=tabletop.brushes(self.scenario))
        # Every piece's grips at once would bury a crowded table.
        return replace(board, grips=[each for each in board.grips if each.piece == self.picked])

    def _address(self) -> Kept | None:
        if self.game is self._opening:
            return None
        workbook, auto = self.playing.workbook.path, f"{self.playing.auto.value:d}"
        kept = self.game.address(mode=self.mode.value, workbook=workbook, auto=auto)
        if for_a_reader() and self.history.near(-1) and self.scenario.units:
            recent.keep(self.game.name, *kept)
        return kept

    def think(self) -> None:
        play, (chances, coach), live = self._shown_play, self.solvers, self.background.live
        rolling = self.game.rolling if self.in_play and self.game.move else None
        part_way = (self.game.move, rolling.dice, bool(rolling.action)) if rolling else None
        asides = self.playing.asides(chances, coach) if self.in_play and not rolling else iter(())
        if wanted := editing.wanted(self.scenario):
            self.background.stop()
            self.bar.value, self._assumes.value = umpire.bar(play, None, wanted), ""
            return

        def job() -> Iterator[Callable[[], object]]:
            for outlook in chances.estimates(play.now, part_way):
                yield partial(self._show_odds, play, outlook, chances.assumes(play))
                yield from asides
                if not live:
                    break

        self.background.start(job)

    def _show_odds(self, play: Play, outlook: Outlook, assumes: str) -> None:
        self.bar.value, self._assumes.value = umpire.bar(play, outlook), Markup.escape(assumes)

    def _progress(self, share: float | None) -> None:
        toggle_class(self._working, "wg-idle", share is None)
        update(self.meter, value=round(share or 0, 2))

    def _forecast(self) -> Forecast:
        return Forecast(self._shown_play, rough=True)

    def text(self) -> str:
        standing = editing.wanted(self.scenario) or self._forecast().standing()
        return "\n".join([self.scenario.title, standing, *self.board.describe()])

    def still(self) -> Markup:
        return playthrough.still(self._forecast())


class Player(Table):
    """The umpire's table, ready to play."""

    def __init__(self, start: str | Scenario) -> None:
        super().__init__(start, "scenarios", PLAY)


class Builder(Table):
    """The umpire's table, ready to be set up."""

    def __init__(self, start: str | Scenario) -> None:
        super().__init__(start, "scenario-builder", SET_UP)


def _named(name: str) -> Scenario:
    scenario = editing.empty(name) if name in catalogue.games() else scenarios.scenario(name)
    return corrected(with_house_rules(scenario))

"""The umpire's table: one page on which a fight is set up, played and shown."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import ipywidgets as w
from markupsafe import Markup

from wargame.core import catalogue
from wargame.core.piece import corrected
from wargame.errors import InputError
from wargame.files import recent, scenarios, storage
from wargame.forms import naming
from wargame.play.battle import Battle, Play, Scenario, editing, tabletop
from wargame.play.forecasts.chances import Chances
from wargame.play.forecasts.coach import Coach
from wargame.play.forecasts.forecast import Forecast
from wargame.play.odds.outlook import Outlook
from wargame.render import playthrough, umpire
from wargame.render.environment import stylesheet
from wargame.scene.shapes import Board
from wargame.views import learning
from wargame.views.background import Background, Job
from wargame.views.board import BoardView
from wargame.views.display import Shown, attempt, for_a_reader, page_part
from wargame.views.drawers import Drawers
from wargame.views.history import History
from wargame.views.picker import Picker
from wargame.views.scenario.afterwards import Log, Script
from wargame.views.scenario.fairness import Fairness
from wargame.views.scenario.game import Game
from wargame.views.scenario.playing import Playing
from wargame.views.scenario.setting_up import SettingUp
from wargame.views.sharing import ShareBox
from wargame.views.tab import Kept, Tab
from wargame.views.widgets import box, button, markup, plain, reveal, toggle_class, update

SET_UP, PLAY = "Set up", "Play"


class Table(Shown):
    def __init__(self, start: str | Scenario, page: str, mode: str) -> None:
        """Opens on a scenario, a shipped one by name, or an empty table by its game's id."""
        self.tab = Tab(page, self._restore)
        self._opening = self._game(_named(start) if isinstance(start, str) else start)
        self.history = History(self._opening)
        self.picked = ""
        """A unit's name, or the path of some terrain."""
        self._carried: Mapping[str, Any] = {}
        self._solving: tuple[object, Chances, Coach] | None = None
        self.background = Background(self._progress, self.tab.complain)
        self.board = BoardView(self._dragged, pick=self.clicked, dropped=self._dropped)
        self.board.fewest_to_pick = 0
        self.bar, self._assumes, self.briefing = markup(), markup("", "wg-assumed"), markup()
        self.meter = w.FloatProgress(max=1, description="Working", **plain())
        self.stop = button("Stop", self._stop)
        self._working = box([self.meter, self.stop], "wg-row", "wg-working", "wg-idle")
        self.shelf = Picker("Scenario", lambda: self.guarded(self._take_down))
        self.mode = w.ToggleButtons(
            options=[SET_UP, PLAY],
            value=mode,
            description="Mode",
            _dom_classes=["wg-modes"],
            **plain(),
        )
        self.mode.observe(lambda _: self.guarded(self._show), "value")
        self.undo, self.redo = (
            button(label, partial(self.guarded, partial(self._step, steps)))
            for label, steps in (("Undo", -1), ("Redo", 1))
        )
        self.projector = button("Projector", lambda: self.guarded(self._project))
        self.setting_up, self.playing = SettingUp(self), Playing(self)
        share = partial(ShareBox, lambda: self.play.saved(), self.open, self.guarded)
        drawers: dict[str, Callable[[], Any]] = {
            "Is it fair?": partial(Fairness, self),
            "The script": partial(Script, self),
            "Log and report": partial(Log, self),
            "Share": share,
        }
        self.drawers = Drawers(
            drawers, self.guarded, opened=partial(self.tab.reveal, ".wg-drawers")
        )
        stage = box([self.bar, self.board.table], "wg-stage")
        key = box([self.board.key, self._assumes, self._working], "wg-key", "wg-backstage")
        desk = [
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
            self.open(_named(name))
            self.playing.begin(self.tab.query.get("workbook", ""))
        self.tab.arrive()

    def _stop(self) -> None:
        self.background.stop()
        self.playing.word.value = ""
        self.drawers.refresh()

    def _bad_link(self, problem: str) -> None:
        self.background.stop()
        self.bar.value = umpire.bar(
            self.play, None, f"{problem}. Below is the page's usual opening."
        )

    @property
    def game(self) -> Game:
        return self.history.present

    @property
    def play(self) -> Play:
        return self.game.play

    @property
    def scenario(self) -> Scenario:
        return self.game.scenario

    @property
    def in_play(self) -> bool:
        return bool(self.mode.value == PLAY)

    @property
    def battle(self) -> Battle:
        """The one on show."""
        return self.play.battle if self.in_play else self.play.script.start

    @staticmethod
    def _game(scenario: Scenario) -> Game:
        return Game(Play(learning.with_house_rules(scenario)))

    def open(self, scenario: Scenario) -> None:
        """Under the reader's house rules, wherever it lays down none itself."""
        self._begin(self._game(scenario))

    def _begin(self, game: Game) -> None:
        self.picked = ""
        self.history.add(game)
        self.playing.begin()
        if not game.scenario.units:
            self.mode.value = SET_UP
        self._stock_shelf()
        self._show()

    def _restore(self, scenario: Scenario, query: str) -> None:
        rest = dict(parse_qsl(query))
        self.history = History(Game.at(learning.with_house_rules(scenario), query))
        self.playing.begin(rest.get("workbook", ""))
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
                kept: Any = storage.load(recent.file(name))
                self._begin(Game(Play(kept), name))
            else:
                self.open(_named(name))

    def go_to(self, game: Game, gesture: Hashable = None, *, think: bool = True) -> None:
        """Show another game, in a way that Undo takes back."""
        self.history.add(game, gesture)
        self._show(think=think)

    def revise(self, scenario: Scenario, what: Hashable = None) -> None:
        """Change the set-up."""
        self.go_to(self.game.revised(scenario), what and self.tab.gesture(what))

    def set(self, changes: Mapping[str, Any]) -> None:
        """Place units or, in play, step in as the umpire: `set({"Cromwell.at": (50, 40)})`."""
        if self.in_play:
            after = self.game.after(lambda play: play.declare(changes))
            self.go_to(after, self.tab.gesture(tuple(changes)))
        else:
            self.revise(
                corrected(editing.placed(self.scenario, changes), self.scenario), tuple(changes)
            )

    def change(self, changes: Mapping[str, Any]) -> bool:
        return self.guarded(lambda: self.set(changes))

    def _step(self, steps: int) -> None:
        if self.history.near(steps):
            self.history.move(steps)
            self._show()

    def _project(self) -> None:
        showing = "wg-projector" not in self.widget._dom_classes
        toggle_class(self.widget, "wg-projector", showing)
        update(self.projector, description="Leave" if showing else "Projector")
        self.mode.value = PLAY

    def pick(self, path: str) -> None:
        self.picked = path
        self.playing.forget()
        self.refresh()

    def clicked(self, path: str) -> None:
        self.guarded(lambda: self.pick(path))
        if path:
            self.tab.reveal(".wg-picked-part:not(.wg-hidden *)", "gently")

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

    def guarded(self, action: Callable[[], object]) -> bool:
        """Whether the action worked. If not, the reason appears beside the control."""

        def in_players_words() -> None:
            try:
                action()
            except InputError as error:
                raise naming.on_the_table(error) from None

        self.background.give_way()
        return attempt(in_players_words, self.tab.complain)

    def _show(self, *, think: bool = True) -> None:
        """After any change of the game."""
        holder = self.picked.partition(".")[0]
        self.picked = self.picked if holder in self.battle.position.holders else ""
        self.playing.forget()
        with self.tab.together():
            self.bar.value = umpire.bar(self._shown_play, None)
            self.refresh()
            self.shelf.offer({"": self.scenario.title} | self._shelved)
            notice = learning.house_rules_notice(self.scenario)
            self.briefing.value = playthrough.briefing(self.scenario) + notice
        self.drawers.refresh()
        if think:
            self.think()

    def refresh(self) -> None:
        """After a change that leaves the odds as they were, such as picking a unit."""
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
        kept = self.game.address(mode=self.mode.value, workbook=self.playing.workbook.path)
        if for_a_reader() and self.history.near(-1) and self.scenario.units:
            recent.keep(self.game.name, kept[0])
        return kept

    @property
    def _shown_play(self) -> Play:
        """While setting up, the odds are those from the start."""
        return self.play if self.in_play else self.game.after(Play.restart).play

    @property
    def solvers(self) -> tuple[Chances, Coach]:
        """They remember their rulings, and are for background jobs alone."""
        script, progress = self.play.script, self.background.progress
        if not self._solving or self._solving[0] is not script:
            self._solving = script, Chances(script, progress), Coach(progress)
        return self._solving[1:]

    def work(self, job: Job) -> None:
        """Do something slow, and then go back to the odds."""

        def and_think() -> Iterator[Callable[[], object]]:
            yield from job()
            yield self.think

        self.background.start(and_think)

    def think(self) -> None:
        """Work out the odds, roughly at first."""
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
        return stylesheet() + playthrough.still(self._forecast())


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
    return corrected(learning.with_house_rules(scenario))

"""The game on the umpire's table, and the gestures that change it. The page's parts share one."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

import ipywidgets as w

from wargame.core.piece import corrected
from wargame.errors import InputError
from wargame.forms import naming
from wargame.play.battle import Battle, Play, Scenario, editing
from wargame.play.forecasts.chances import Chances
from wargame.play.forecasts.coach import Coach
from wargame.views.background import Background, Job
from wargame.views.display import attempt
from wargame.views.history import History
from wargame.views.house_rules import with_house_rules
from wargame.views.scenario.game import Game
from wargame.views.tab import Tab
from wargame.views.widgets import markup, plain

SET_UP, PLAY = "Set up", "Play"


class UmpiresDesk:
    def __init__(self, start: Scenario, tab: Tab, *, in_play: bool) -> None:
        self.tab, self._opening = tab, self._game(start)
        self.history = History(self._opening)
        self.picked = ""
        """A unit's name, or the path of some terrain."""
        self._solving: tuple[object, Chances, Coach] | None = None
        self.background = Background(self._progress, self.tab.complain)
        self.news = markup("", "wg-house")
        """What was just done from further down the page. The next change clears it."""
        self.mode = w.ToggleButtons(
            options=[SET_UP, PLAY],
            value=PLAY if in_play else SET_UP,
            description="Mode",
            _dom_classes=["wg-modes"],
            **plain(),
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
        return Game(Play(with_house_rules(scenario)))

    def go_to(self, game: Game, gesture: Hashable = None, *, think: bool = True) -> None:
        """Show another game, in a way that Undo takes back."""
        self.history.add(game, gesture)
        self._show(think=think)

    def revise(self, scenario: Scenario, what: Hashable = None) -> None:
        """Change the set-up."""
        named = editing.names_kept_true(scenario, self.scenario)
        names = {a.name: b.name for a, b in zip(scenario.units, named.units, strict=True)}
        self.picked = names.get(self.picked, self.picked)
        self.go_to(self.game.revised(named), what and self.tab.gesture(what))

    def set(self, changes: Mapping[str, Any]) -> None:
        """Place units or, in play, step in as the umpire: `set({"Cromwell.at": (50, 40)})`."""
        if self.in_play:
            after = self.game.after(lambda play: play.declare(changes))
            self.go_to(after, self.tab.gesture(tuple(changes)))
        else:
            old = self.scenario
            self.revise(corrected(editing.placed(old, changes), old), tuple(changes))

    def change(self, changes: Mapping[str, Any]) -> bool:
        return self.guarded(lambda: self.set(changes))

    def clicked(self, path: str) -> None:
        self.guarded(lambda: self.pick(path))
        if path:
            self.tab.reveal(".wg-picked-part:not(.wg-hidden *)", "gently")

    def _step(self, steps: int) -> None:
        if self.history.near(steps):
            self.history.move(steps)
            self._show()

    def guarded(self, action: Callable[[], object]) -> bool:
        """Whether the action worked. If not, the reason appears beside the control."""

        def in_players_words() -> None:
            try:
                action()
            except InputError as error:
                raise naming.on_the_table(error) from None

        self.background.give_way()
        return attempt(in_players_words, self.tab.complain)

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

    # The page gives the rest.

    def open(self, scenario: Scenario) -> None:
        raise NotImplementedError

    def pick(self, path: str) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """After a change that leaves the odds as they were, such as picking a unit."""
        raise NotImplementedError

    def _show(self, *, think: bool = True) -> None:
        """After any change of the game."""
        raise NotImplementedError

    def think(self) -> None:
        """Work out the odds, roughly at first."""
        raise NotImplementedError

    def _progress(self, share: float | None) -> None:
        raise NotImplementedError

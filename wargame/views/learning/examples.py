"""Worked examples: an order in the dice tray, with fixed dice and a sentence for each roll."""

from functools import cached_property

from wargame.play.learning.tasks import stages
from wargame.render import course as shown
from wargame.render.text import log_lines
from wargame.views.board import BoardView
from wargame.views.buttons import Buttons, Key, keys
from wargame.views.desk import Desk
from wargame.views.display import Shown, page_part
from wargame.views.widgets import box, markup


class Examples(Shown):
    def __init__(self, panel: Desk) -> None:
        self._panel, self._listed = panel, panel.section.lesson.teaching.examples
        self._example = self._listed[0]
        presses = {"example": self._open, "roll": lambda rolls: self._show(int(rolls))}
        self.chooser, self.tray = (Buttons(presses, panel.guarded) for _ in range(2))
        self._list(None)
        self.widget, self._text = page_part(self.chooser, styled=False), markup()

    def _list(self, chosen: int | None) -> None:
        self.chooser.html = keys(
            Key(each.title, "example", str(n), "primary" if n == chosen else "")
            for n, each in enumerate(self._listed)
        )

    @cached_property
    def board(self) -> BoardView:
        made = BoardView(lambda _: None)
        self.widget.children += (
            box([self._text, made.widget, self.tray], "wg-lesson", "wg-example"),
        )
        return made

    def _open(self, number: str) -> None:
        self._example = self._listed[int(number)]
        self._list(int(number))
        self._show(0)
        self._panel.tab.reveal(".wg-example", "start")

    def _show(self, rolls: int) -> None:
        section, example = self._panel.section, self._example
        worked = [*stages(section, example)]
        now = (
            worked[rolls - 1].after if rolls else section.change(section.opening, example.position)
        )
        self.board.show(section.scene(now).boards[0].with_only())
        own = self._panel.house.differs(section.id)
        self._text.value = shown.setting(section.id, example, usual=own)
        self.tray.html = shown.rolls(section, worked, rolls)

    def text(self) -> str:
        section = self._panel.section
        logs = (stage.log for each in self._listed for stage in stages(section, each))
        return "\n".join(line for log in logs for line in log_lines(log))

    def still(self) -> str:
        return shown.examples_still(self._panel.section)

"""A case worth trying: a situation with its answer, and a button that loads it."""

from wargame.core.piece import corrected
from wargame.core.situation import Situation
from wargame.dice import Throw
from wargame.render import html
from wargame.render.describing import panel_text
from wargame.render.environment import render
from wargame.render.orders import Report
from wargame.render.svg import board_svg
from wargame.render.text import log_lines
from wargame.views.desk import Desk
from wargame.views.display import Shown, page_part
from wargame.views.state import State
from wargame.views.widgets import button, markup, row


class Case(Shown):
    def __init__(self, panel: Desk, title: str, situation: Situation, log: list[Throw]) -> None:
        self._panel, self._title, self._log, self.situation = panel, title, log, situation
        self.card = markup()
        self.load = button("Load it into the panel above", lambda: panel.guarded(self._load))
        self.widget = page_part(self.card, row(self.load), styled=False)
        self._rule()
        panel.followers.append(self._rule)

    def _rule(self) -> None:
        section = self._panel.section
        situation = State.of(corrected(self.situation)).under(self._panel.house)
        self._ruling = section.resolve(situation)
        self._scene = section.scene(situation, self._ruling)
        self.card.value = render(
            "case.html",
            title=self._title,
            picture=html.image(board_svg(self._scene.boards[0]), self._title),
            log=html.log(self._log, self.situation.values),
            usual=self._log and self._panel.house.differs(section.id),
            verdict=html.verdict(self._ruling, self._scene.now),
        )

    def _load(self) -> None:
        told = Report(self._title, tuple(self._log), ()) if self._log else None
        self._panel.load(corrected(self.situation), told)

    def text(self) -> str:
        lines = [self._title, *log_lines(self._log), panel_text(self._ruling, self._scene)]
        return "\n".join(lines)

    def still(self) -> str:
        return f'<div class="wg">{self.card.value}</div>'

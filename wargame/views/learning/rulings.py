"""More about the ruling on screen: what it rests on, and the whole of it as text."""

from markupsafe import Markup

from wargame.play.learning.assumptions import assumptions, ranked, weigh
from wargame.play.learning.readings import disputes
from wargame.render.learning import (
    disputes_html,
    full_text,
    idle_settings_html,
    in_force_html,
    weights_html,
)
from wargame.views.desk import Desk
from wargame.views.learning.work import Work
from wargame.views.transfer import copy_box
from wargame.views.widgets import markup

_OWN_NUMBERS = Markup(
    '<p class="wg-assumed">The panel uses your numbers. The prose below keeps the usual ones.</p>'
)


def notices(panel: Desk) -> Markup:
    """Nothing, unless a reading changes the ruling or something is not at its default."""
    case = panel.section, panel.situation, panel.ruling
    rules = panel.house_problem or in_force_html(panel.house, panel.situation)
    rules += _OWN_NUMBERS * panel.house.differs(panel.section.id)
    return rules + idle_settings_html(*case) + disputes_html(disputes(*case))


class WhatMatters:
    def __init__(self, panel: Desk) -> None:
        self._panel, self.ranking = panel, markup()
        self.work = Work(panel, self._rank, self.ranking)
        self.widget = self.work.widget

    def refresh(self) -> None:
        self.work.refresh()

    def _rank(self) -> None:
        case = self._panel.section, self._panel.situation, self._panel.ruling
        weights = (weigh(*case, each) for each in self.work.counted(assumptions(*case)))
        self.ranking.value = weights_html(ranked(weights))


class CopyText:
    def __init__(self, panel: Desk) -> None:
        self._panel, self.widget = panel, markup("", "wg-ruling-text")

    def refresh(self) -> None:
        panel = self._panel
        self.widget.value = copy_box(
            "Copy", full_text(panel.section, panel.situation, panel.ruling)
        )

"""The live table: a board to scale, with pieces to drag and ground to click."""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any, ClassVar

import bqplot as bq
import ipywidgets as w
from markupsafe import Markup
from traitlets import List

from wargame.render import html
from wargame.render.describing import board_lines
from wargame.render.labels import letter_size
from wargame.render.layers import Path, layers
from wargame.scene.inks import Ink
from wargame.scene.shapes import Board, Grip, Handle
from wargame.table.angles import Point
from wargame.views.marks import Lettering, Pen, nib
from wargame.views.widgets import (
    InBrowser,
    box,
    markup,
    module,
    plain,
    reveal,
    toggle_class,
    update,
)

Change = Callable[[Mapping[str, Any]], object]
_BANDS = (25, 30, 40, 50, 60)
"""The layers that part zones, shadows, terrain, lines, pieces and ruler, which move separately."""
_PICK = "Edit a piece or terrain"
_MOST_GRIPS = 8
"""With more pieces than this, only the one that has been picked shows its own. So does terrain."""
_TIPS = {
    "piece": "Drag to move it",
    "terrain": "Drag to move it",
    "nose": "Drag to turn it",
    "barrel": "Drag to turn the turret",
    "beam": "Drag to aim the beam and set its range",
}
_GRIPS = {
    "nose": "□ to turn it",
    "barrel": "○ for its turret",
    "beam": "the green dot for its beam",
}


class Hands(InBrowser):
    _esm = module("hands.js")
    css_class: ClassVar = "wg-hands"

    handles: Any = List().tag(sync=True)

    def __init__(self, view: "BoardView") -> None:
        super().__init__()
        self._view = view

    def receive(self, message: Mapping[str, Any]) -> None:
        view, index = self._view, message["index"]
        left, bottom, right, top = view.board.bounds
        across, down = message["at"]
        point = left + across * (right - left), top - down * (top - bottom)
        held = view.held or (view.handles[index] if index in range(len(view.handles)) else None)
        if message["act"] == "click":
            view.click(point, held)
        elif held:
            view.drag(held, point, drop=message["act"] == "drop")


class BoardView:
    fewest_to_pick = 2
    """With fewer pieces, a click is always for one of the board's tools."""

    def __init__(
        self,
        change: Change,
        *,
        click: Callable[[Point], object] | None = None,
        pick: Callable[[str], object] | None = None,
        dropped: Callable[[], object] = lambda: None,
        guard: Callable[[Callable[[], object]], object] = lambda action: action(),
    ) -> None:
        """Drags and the board's own tools call `change`, and `pick` is given the path of whatever
        is clicked with no tool. With `click`, that is all that a hand can do."""
        self._change, self._click, self._pick, self._dropped = change, click, pick, dropped
        self._guard, self.board = guard, Board((0, 0, 1, 1), ())
        self.handles: list[Handle | Grip] = []
        self.held: Handle | Grip | None = None
        self._picked = ""
        self._last: object = None
        self._scales = {axis: bq.LinearScale(allow_padding=False) for axis in "xy"}
        # Pens are kept by band and reused, so a new shade costs no new widget.
        self._pens: dict[tuple[int, int], Pen] = {}
        self._ruler, self._labels = Lettering(self._scales, 11), Lettering(self._scales, 13)
        self.figure = bq.Figure(
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            fig_margin=dict.fromkeys(("top", "bottom", "left", "right"), 0),
            padding_y=0,
            display_toolbar=False,
            _dom_classes=["wg-map"],
            **plain(),
        )
        self.hands, self._frame, self.key = Hands(self), markup(), markup("", "wg-key")
        self.tools = w.Dropdown(
            description="A click on the table:", _dom_classes=["wg-picker"], **plain()
        )
        self.table = box([self._frame, self.figure, self.hands], "wg-table")
        self.chooser = box([self.tools], "wg-row", "wg-chooser")
        self.widget = box([self.table, self.key, self.chooser])

    @property
    def carrying(self) -> bool:
        return self.held is not None

    def show(self, board: Board, *, reveal_answers: bool = True) -> None:
        if (board.bounds, board.ground) != (self.board.bounds, self.board.ground):
            self._lay_out(board)
        self.board = board
        drawn = layers(board, reveal=reveal_answers)
        self._paint(drawn.paths)
        self._ruler.write(drawn.ruler, board.ground.stroke)
        self._labels.write(drawn.labels, board.ground.stroke)
        self.key.value = html.legend(drawn.legend, board.title, board.ground) + self._tips()
        tools = () if self._click else tuple(tool.label for tool in board.tools)
        if tools and self._pick and len(board.handles) >= self.fewest_to_pick:
            tools = (_PICK, *tools)
        if tools != self.tools.options:
            chosen, self.tools.options = self.tools.value, tools
            self.tools.value = chosen if chosen in tools else next(iter(tools), None)
        reveal(self.chooser, len(tools) > 1)
        toggle_class(self.hands, "wg-clickable", bool(tools or self._click))
        self._place_handles()

    def _tips(self) -> Markup:
        """A finger has no hover to find the grips by."""
        kinds = {each.kind for each in self.board.grips}
        tips = ["a piece to move it"] if self.board.handles and not self.board.fixed else []
        tips += [words for kind, words in _GRIPS.items() if kind in kinds]
        line = Markup('<div class="wg-tips">Drag {}.</div>').format(", ".join(tips))
        return line if tips and not self._click else Markup()

    def _lay_out(self, board: Board) -> None:
        left, bottom, right, top = map(float, board.bounds)
        update(self._scales["x"], min=left, max=right)
        update(self._scales["y"], min=bottom, max=top)
        # Only CSS can hold a figure to scale, and only a class can reach one figure.
        ratio, letter = (right - left) / (top - bottom), letter_size(board.bounds) / (right - left)
        name = f"wg-table-{ratio * 10000:.0f}-{board.ground.fill[1:]}"
        rules = f"--wg-ratio:{ratio:.4f};--wg-letter:{letter * 100:.2f}cqw"
        self._frame.value = Markup("<style>.{}{{{};--wg-ground:{}}}</style>").format(
            name, rules, board.ground.fill
        )
        update(self.table, _dom_classes=("wg-table", name))
        update(self.figure, background_style={"fill": board.ground.fill})

    def _paint(self, paths: Mapping[Ink, Path]) -> None:
        # Each mark costs a message, so neighbouring inks share one wherever they can.
        runs: dict[tuple[int, int], dict[Ink, Path]] = {slot: {} for slot in self._pens}
        for band, inks in groupby(paths, lambda ink: bisect(_BANDS, ink.layer)):
            for place, (_, run) in enumerate(groupby(inks, nib)):
                runs[band, place] = {ink: paths[ink] for ink in run}
        for slot, run_paths in runs.items():
            if slot not in self._pens:
                self._pens[slot] = Pen(self._scales)
            self._pens[slot].draw(run_paths)
        marks = [self._pens[slot].mark for slot in sorted(self._pens)]
        update(self.figure, marks=[*marks, self._ruler.mark, self._labels.mark])

    def mark(self, path: str) -> None:
        """Ring the piece at a path."""
        self._picked = path
        self._place_handles()

    def _place_handles(self) -> None:
        if self.held or self._click:
            return
        board, (left, bottom, right, top) = self.board, self.board.bounds
        pieces = {each.piece for each in board.grips if "terrain" not in each.piece.split(".")}
        shown = {self._picked, *(pieces if len(pieces) <= _MOST_GRIPS else ())}
        self.handles = [*board.handles, *(each for each in board.grips if each.piece in shown)]

        def share(point: Point) -> list[float]:
            across, down = (point[0] - left) / (right - left), (top - point[1]) / (top - bottom)
            return [round(across, 4), round(down, 4)]

        self.hands.handles = [
            {
                "kind": each.kind,
                "tip": _TIPS[each.kind],
                "at": share(each.at),
                "radius": round(each.radius / (right - left), 4) if isinstance(each, Handle) else 0,
                "pivot": share(each.pivot if isinstance(each, Grip) else each.at),
                "picked": isinstance(each, Handle) and each.piece == self._picked,
            }
            for each in self.handles
        ]

    def drag(self, held: Handle | Grip, point: Point, *, drop: bool = True) -> None:
        if isinstance(held, Grip):
            changes = held.towards(point)
        else:
            changes = {held.path: self.board.position(point)}
        self.held = held
        if changes != self._last:
            self._last = changes
            self._change(changes)
        if drop:
            self.held = self._last = None
            self._place_handles()
            self._dropped()

    def click(self, point: Point, near: Handle | Grip | None = None) -> None:
        tools = {tool.label: tool for tool in self.board.tools}
        if self._click:
            self._click(point)
        elif tool := tools.get(self.tools.value):
            self._guard(lambda: self._change(tool.click(point)))
        elif self._pick:
            self._pick(near.piece if near else self.board.terrain_at(point))

    def describe(self) -> Iterator[str]:
        """What the marks themselves show, as text."""
        drawn = {ink: path for pen in self._pens.values() for ink, path in pen.drawn().items()}
        return board_lines(layers(self.board).legend, drawn, self._labels.mark.text)

"""An editor for every part of a situation, one part at a time, with lists to add to."""

from collections.abc import Callable
from typing import Any, Protocol

from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.piece import Piece
from wargame.forms import adding, controls
from wargame.views.form import Form, Row
from wargame.views.picker import Picker
from wargame.views.widgets import box, button, reveal, stack
from wargame.wording import spoken

FIRST = "first"
_ADD = "a piece or terrain…"


class Edited(Protocol):
    """Whatever holds the situation."""

    @property
    def situation(self) -> Model: ...
    def edit(self, path: str, value: Any) -> object: ...
    def guarded(self, action: Callable[[], object]) -> object: ...


class Settings:
    def __init__(
        self,
        panel: Edited,
        fixed: Callable[[str], bool] = lambda _: False,
        first: Callable[[], list[Row]] | None = None,
        chosen: Callable[[str], object] = lambda _: None,
    ) -> None:
        """The paths that are `fixed` have no control. `first` gives the rows of a part of its own,
        and `chosen` is told the path of the part that is being edited."""
        self._panel, self._fixed, self._first, self._chosen = panel, fixed, first, chosen
        self._groups: dict[str, tuple[str, Control]] = {}
        self._additions: dict[str, tuple[str, dict[str, Any]]] = {}
        self.part = Picker("Edit", lambda: panel.guarded(self.refresh))
        self.adder = Picker("Add", lambda: panel.guarded(self._add))
        self.form = Form(panel.edit)
        self.remove = button("Remove this", lambda: panel.guarded(self._remove))
        tools = box([self.part.widget, self.remove, self.adder.widget], "wg-row", "wg-chooser")
        self.widget = stack(tools, self.form.widget)

    def _part_for(self, path: str) -> str:
        return next(each for each in (path, path.rpartition(".")[0], "") if each in self._groups)

    def _add(self) -> None:
        if label := self.adder.path:
            self.adder.widget.value = ""
            (path, given), panel = self._additions[label], self._panel
            longer = adding.with_another(panel.situation, path, given).get(path)
            if panel.edit(path, longer) is not False:
                self.refresh(f"{path}.{len(longer) - 1}")

    def _remove(self) -> None:
        path, _, index = self.part.path.rpartition(".")
        entries = list(self._panel.situation.get(path))
        del entries[int(index)]
        if self._panel.edit(path, tuple(entries)) is not False:
            self.part.widget.index = 0  # The next entry has taken its place, and is not meant.

    def refresh(self, choosing: str | None = None) -> None:
        """`choosing` is the path of a part to turn to, or of a plain field in one."""
        lists: list[Control] = []
        self._groups = {}
        _survey(controls.whole(self._panel.situation), "", self._groups, lists)
        first = self._first() if self._first else []
        names = {path: name for path, (name, _) in self._groups.items()}
        wanted = None if choosing is None else self._part_for(choosing)
        self.part.offer({FIRST: "More controls", **names} if first else names, wanted)
        path = self.part.path
        self.form.show(first if path == FIRST else self._rows(self._groups[path][1]))
        reveal(self.remove, path.rpartition(".")[2].isdigit())
        roomy = (each for each in lists if len(each.value) != each.high)
        nearby = [each for each in roomy if each.path.rpartition(".")[0] in ("", path)]
        self._additions = {
            label: (each.path, given)
            for each in nearby
            for label, given in adding.kinds(each).items()
        }
        self.adder.offer({"": _ADD, **{label: label for label in self._additions}})
        reveal(self.adder.widget, bool(nearby))
        self._chosen(path)

    def _rows(self, part: Control) -> list[Row]:
        inside = controls.parts(part) if part.kind == "group" else [part]
        moot = part.value.moot if isinstance(part.value, Piece) else ()
        plain = (each for each in inside if each.kind not in ("group", "list"))
        own = (each for each in plain if each.path.rpartition(".")[2] not in moot)
        rows = [Row(each, _heading(each)) for each in own if not self._fixed(each.path)]
        return sorted(rows, key=lambda row: _HEADINGS.index(row.heading))


_HEADINGS = ("", "Its state", "Figures", "This turn")


def _heading(control: Control) -> str:
    kinds = (control.wear, control.figure, control.memory)
    return _HEADINGS[kinds.index(True) + 1] if any(kinds) else ""


def _survey(
    holder: Control, within: str, groups: dict[str, tuple[str, Control]], lists: list[Control]
) -> None:
    """Find every group, entry and list below a control, with the names to list them by."""
    name = within
    if holder.kind == "list":
        lists.append(holder)
    else:
        own = getattr(holder.value, "__dict__", {})
        known_as = own.get("name") or own.get("unit") or spoken(own.get("kind", ""))
        name = f"{within} › {holder.label}" if within else holder.label
        groups[holder.path] = (
            (f"{name}: {known_as}" if known_as not in ("", holder.label) else name),
            holder,
        )
    if holder.kind != "point":
        for part in controls.parts(holder):
            if part.kind in ("group", "list") or holder.kind == "list":
                _survey(part, name if holder.path else "", groups, lists)

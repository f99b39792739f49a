"""Tasks on the table: move the pieces until the resolver finds every goal met."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

from wargame.core.piece import corrected
from wargame.core.situation import Situation
from wargame.core.teaching import Task
from wargame.play.learning import progress, tasks
from wargame.render import course as shown
from wargame.views.board import BoardView
from wargame.views.buttons import Buttons, Key, keys
from wargame.views.desk import Desk
from wargame.views.display import Shown, page_part
from wargame.views.form import Form, Row
from wargame.views.widgets import box, markup, stack


class Tasks(Shown):
    """Until one is chosen it is only a list, so that it does not hold up the page."""

    def __init__(self, panel: Desk) -> None:
        self.panel, self.listed = panel, panel.section.lesson.teaching.tasks
        self._open: int | None = None
        self.chooser = Buttons({"task": lambda n: self.open(int(n))}, panel.guarded)
        self.widget = page_part(self.chooser, styled=False)
        self._list()
        panel.progress.followers.append(self._list)

    def key(self, task: Task) -> str:
        return progress.key(self.panel.section.lesson, task)

    def _list(self) -> None:
        done = [self.key(each) in self.panel.progress.marks for each in self.listed]
        due = done.index(False) if self._open is None and False in done else self._open
        self.chooser.html = keys(
            Key(
                f"{n + 1}. {each.title}{' ✓' * done[n]}",
                "task",
                str(n),
                "primary" if n == due else "",
            )
            for n, each in enumerate(self.listed)
        )

    @cached_property
    def attempt(self) -> "Attempt":
        self.widget.children += ((made := Attempt(self)).widget,)
        return made

    def open(self, number: int) -> None:
        self.attempt.begin(self.listed[number])
        self._open = number
        self._list()
        self.panel.tab.reveal(".wg-task", "start")

    def text(self) -> str:
        return "\n".join(f"{each.title}: {each.text}" for each in self.listed)

    def still(self) -> str:
        return shown.tasks_still(self.listed)


class Attempt:
    task: Task
    situation: Situation

    def __init__(self, owner: Tasks) -> None:
        self._owner, self._panel, self._section = owner, owner.panel, owner.panel.section
        self._hinted = self._shown_how = self._usual = False
        self.board = BoardView(self.change, dropped=partial(self._panel.guarded, self._show))
        self.form = Form(lambda path, value: self.change({path: value}))
        presses: dict[str, Callable[[str], object]] = {
            "hint": lambda _: self._help(solve=False),
            "solve": lambda _: self._help(solve=True),
            "again": lambda _: self.begin(self.task),
            "task": lambda n: owner.open(int(n)),
        }
        self.asked, self.goals, self.keys = (
            markup(),
            markup(),
            Buttons(presses, self._panel.guarded),
        )
        side = stack(self.form.widget, self.goals, self.keys)
        self.widget = box([self.asked, self.board.widget, side], "wg-lesson", "wg-task")

    def begin(self, task: Task) -> None:
        section, self.task = self._section, task
        self._hinted = self._shown_how = False
        mine = tasks.opening(section, task, self._panel.house.applied_to(section.opening))
        self._start, self._usual = mine or section.change(section.opening, task.position), not mine
        self.situation = self._start
        self.asked.value = shown.setting(section.id, task, usual=self._usual)
        self._show()

    def change(self, changes: Mapping[str, Any]) -> bool:
        def move() -> None:
            allowed = {path: value for path, value in changes.items() if path in self.task.change}
            after = self._section.change(before := self.situation, allowed)
            for control in tasks.offered(self._section, self.task, after):
                if control.path in self.task.only and control.kind != "choice":
                    control.checked(control.value)
            self.situation = after if self._usual else corrected(after, before)
            self._show()

        return self._panel.guarded(move)

    def _help(self, *, solve: bool) -> None:
        self._hinted, self._shown_how = True, self._shown_how or solve
        if solve:
            self.situation = self._start
        self.change(self.task.solution if solve else {})

    def _show(self) -> None:
        section, task, listed = self._section, self.task, self._owner.listed
        judged = tasks.judge(section, task, self.situation)
        done = all(each.met for each in judged) and not self.board.carrying
        following = [Key("Next task", "task", str(listed.index(task) + 1), "primary")]
        offered = sorted(
            tasks.offered(section, task, self.situation), key=lambda c: c.kind == "point"
        )
        with self._panel.tab.together():
            self._draw()
            self.form.show([Row(c, "Drag it, or type" * (c.kind == "point")) for c in offered])
            hint = task.hint if self._hinted and not done else ""
            self.goals.value = shown.goals(task, judged, hint, done=done, shown=self._shown_how)
            self.keys.html = keys(
                [
                    *(following if done and task is not listed[-1] else ()),
                    *(() if done else (Key("Hint", "hint"), Key("Show a solution", "solve"))),
                    Key("Try again", "again"),
                ]
            )
        if done and not self._shown_how:
            self._panel.progress.mark({self._owner.key(task): "done"})

    def _draw(self) -> None:
        board = self._section.scene(self.situation).boards[0]
        self.board.show(board.with_only(self.task.change.keys()))

"""Setting a fight up: its units and terrain, how it is won, and the rules that it goes by."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as w

from wargame.core import catalogue
from wargame.core.checks import CHECKED
from wargame.core.piece import Piece, Unit, corrected
from wargame.core.terrain import OpenGround
from wargame.files import own_units
from wargame.forms import adding, controls
from wargame.play.battle import editing
from wargame.play.battle.position import GROUND
from wargame.views.buttons import Buttons, Key, keys
from wargame.views.display import for_a_reader
from wargame.views.drawers import Drawers
from wargame.views.form import Form, Row
from wargame.views.picker import Picker
from wargame.views.scenario.desk import UmpiresDesk
from wargame.views.scenario.lines import Conditions, choice
from wargame.views.scenario.pieces import Pieces
from wargame.views.widgets import Widget, box, button, markup, plain, reveal, row, stack, update
from wargame.wording import capitalised

_STORY = ("title", "us", "them", "turn_name")
_OR_LAST = " it is the last side standing or, in place of that, when"
_ENDINGS = {"last": "the last side standing", "own": "conditions of my own"}


class SettingUp:
    def __init__(
        self, table: UmpiresDesk, brushes: Widget, ask_if_fair: Callable[[], object]
    ) -> None:
        self._table = table
        self._recruits: dict[str, Piece] = {}
        self.afresh = Picker("New battle", lambda: table.guarded(self._start_afresh))
        self.recruit = Picker("Unit to add", lambda: None)
        presses: dict[str, Callable[[str], object]] = {
            "add": self._add,
            "terrain": self._add_terrain,
            "fair": lambda _: ask_if_fair(),
        }
        self.adders, self.palette = (Buttons(presses, table.guarded) for _ in range(2))
        self.pieces = Pieces(table.change, table.guarded, table.pick)
        self.member = Form(lambda name, value: table.guarded(lambda: self._alter(name, value)))
        self.dismiss = button("Remove this unit", partial(table.guarded, self._dismiss))
        self._note, self._caveat = markup("", "wg-house"), markup("", "wg-assumed")
        makers: dict[str, Callable[[], Any]] = {
            "Winning": partial(Winning, table),
            "The story": partial(Story, table),
            "Rules": partial(Rules, table),
        }
        self.drawers = Drawers(
            makers,
            table.guarded,
            opened=partial(table.tab.reveal, ".wg-desk .wg-drawer:not(.wg-hidden)"),
        )
        tools, fields = self.pieces.widget.children
        picked = [tools, self.member.widget, row(self.dismiss), fields]
        self.widget = stack(
            self._note,
            *(box([each.widget], "wg-row", "wg-chooser") for each in (self.afresh, self.recruit)),
            self.adders,
            self._caveat,
            self.palette,
            brushes,
            self.drawers.widget,
            box(picked, "wg-stack", "wg-picked-part"),
        )

    def _start_afresh(self) -> None:
        if game := self.afresh.path:
            self.afresh.widget.value = ""
            self._table.open(editing.empty(game))

    def _add(self, side: str) -> None:
        table, name = self._table, self.recruit.path
        scenario = editing.with_unit(
            table.scenario, name, corrected(self._recruits[name]), enemy=side == "them"
        )
        table.picked = scenario.units[-1].name
        table.revise(scenario)

    def _add_terrain(self, label: str) -> None:
        table, s = self._table, self._table.scenario
        given = adding.kinds(controls.field_at(s.ground, "terrain"))[label]
        ground = adding.with_another(s.ground, "terrain", given, [each.fields for each in s.units])
        table.picked = f"{GROUND}.terrain.{len(ground.get('terrain')) - 1}"
        table.revise(s.changed({GROUND: ground}))

    @property
    def _index(self) -> int | None:
        names = [each.name for each in self._table.scenario.units]
        return names.index(self._table.picked) if self._table.picked in names else None

    def _alter(self, name: str, value: Any) -> None:
        table, index = self._table, self._index
        assert index is not None
        if name == "name":
            scenario = editing.renamed(table.scenario, index, value.strip())
            table.picked = value.strip()
        else:
            scenario = table.scenario.changed({f"units.{index}.{name}": value})
        table.revise(scenario)

    def _dismiss(self) -> None:
        assert self._index is not None
        self._table.revise(editing.without_unit(self._table.scenario, self._index))

    def refresh(self) -> None:
        table, s = self._table, self._table.scenario
        games = {id: game.title for id, game in catalogue.games().items()}
        self.afresh.offer({"": "choose a game…", **games})
        self._recruits = editing.recruits(s.game) | _own(s.ruleset.kinds)
        first = catalogue.games()[s.game].first_recruit
        self.recruit.offer(
            {name: name for name in sorted(self._recruits, key=lambda n: n != first)}
        )
        sides = {"us": s.us, "them": s.them}
        self.adders.html = keys(
            [Key(f"Add to {n}", "add", k, "primary") for k, n in sides.items()]
            + [Key("Is it fair?", "fair")] * bool(s.units[1:])
        )
        kinds = adding.kinds(controls.field_at(s.ground, "terrain"))
        palette = [Key(capitalised(each.partition(": ")[2]), "terrain", each) for each in kinds]
        self.palette.html = keys(palette, "Add terrain") if isinstance(s.ground, OpenGround) else ""
        begun = "Changing the table starts the game again. Undo brings it back."
        self._note.value = begun if table.play.moments[1:] else ""
        self._caveat.value = catalogue.games()[s.game].in_battle
        self.pieces.refresh(table.battle.position, table.picked)
        if self.palette.html and not table.picked:
            reveal(self.pieces.settings.adder.widget, False)
        unit = None if self._index is None else s.units[self._index]
        own = (
            [replace(each, value=unit.get(each.path)) for each in unit.controls().values()]
            if unit
            else []
        )
        self.member.show([Row(each) for each in own])
        reveal(self.dismiss, bool(unit))
        self.drawers.refresh()


def _own(kinds: Any) -> dict[str, Piece]:
    rostered = (kind for kind in kinds if issubclass(kind, Unit) and for_a_reader())
    return {name: unit for kind in rostered for name, unit in own_units.mine(kind).items()}


class _Part:
    """A form for some of the scenario's own keys."""

    def __init__(self, table: UmpiresDesk) -> None:
        self._table, self.form = table, Form(self.edit)

    def edit(self, path: str, value: Any) -> bool:
        table = self._table
        return table.guarded(lambda: table.revise(table.scenario.changed({path: value}), path))

    def _row(self, path: str) -> Row:
        s, (holder, _, name) = self._table.scenario, path.rpartition(".")
        blank = (s.get(holder) if holder else s).controls()[name]
        return Row(replace(blank, path=path, value=s.get(path)))


class Story(_Part):
    def __init__(self, table: UmpiresDesk) -> None:
        super().__init__(table)
        self.briefing = w.Textarea(
            description="Briefing",
            rows=4,
            continuous_update=False,
            _dom_classes=["wg-prose"],
            **plain(),
        )
        self.briefing.observe(
            lambda change: (
                change.new == table.scenario.briefing or self.edit("briefing", change.new)
            ),
            "value",
        )
        self.widget = stack(self.form.widget, self.briefing)

    def refresh(self) -> None:
        self.form.show([*map(self._row, _STORY)])
        update(self.briefing, value=self._table.scenario.briefing)


class Winning(_Part):
    def __init__(self, table: UmpiresDesk) -> None:
        super().__init__(table)
        self._own = False
        self.ends = {
            key: Conditions("", partial(self.edit, f"victory.{key}"), table.guarded)
            for key in ("win", "lose")
        }
        self._conditions = stack(*(each.widget for each in self.ends.values()))
        self.widget = stack(self.form.widget, self._conditions)

    def edit(self, path: str, value: Any) -> bool:
        if path != "ending":
            return super().edit(path, value)
        self._own = value == "own"
        if self._own:
            return self._table.guarded(self.refresh)
        return super().edit("victory", {"win": (), "lose": (), "text": "", "last_standing": True})

    def refresh(self) -> None:
        s, start = self._table.scenario, self._table.battle.position
        own = self._own or bool(s.victory.win or s.victory.lose or not s.victory.last_standing)
        results = s.us, s.them, "nobody"
        otherwise = self._row("victory.otherwise").control
        rows = [
            Row(choice("ending", "It is won by", _ENDINGS, "own" if own else "last")),
            self._row("turns"),
            Row(replace(otherwise, label="When time is up, the winner is", labels=results)),
        ]
        self.form.show([*rows, *map(self._row, ("victory.judged", "victory.text") if own else ())])
        reveal(self._conditions, own)
        for (key, each), side in zip(self.ends.items(), results, strict=False):
            loser = next((unit.name for unit in s.units if unit.enemy == (key == "win")), "")
            each.retitle(
                f"Victory for {side} when"
                + _OR_LAST * (s.victory.last_standing and not s.victory.get(key))
            )
            each.show(start, s.victory.get(key), unit=loser, verb="is not")


class Rules(_Part):
    """Values and readings, for this scenario alone."""

    def __init__(self, table: UmpiresDesk) -> None:
        self._table, self.form = table, Form(self.edit, wordy=True)
        self.picker = Picker("Change", lambda: table.guarded(self.refresh))
        self.widget = stack(box([self.picker.widget], "wg-row", "wg-chooser"), self.form.widget)

    def refresh(self) -> None:
        s = self._table.scenario
        game = catalogue.games()[s.game]
        known: dict[str, Any] = {**game.readings, **game.values}
        self.picker.offer({id: each.control.label for id, each in known.items()})
        changed = [*s.readings.differences(), *s.values.differences()]
        rows = []
        for id in dict.fromkeys([self.picker.path, *(each for each in changed if each in known)]):
            blank, given = known[id].control, s.values if id in game.values else s.readings
            note = game.values[id].standing if id in game.values else "a reading"
            note = "changed" if id in changed and note != CHECKED else note
            rows.append(Row(replace(blank, value=given.get(id, blank.value)), note=note))
        self.form.show(rows)

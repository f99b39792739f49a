"""Playing on the umpire's table: a script's steps, any unit's orders, and the workbook's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import randrange
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from wargame.dice import Roller, Thrower
from wargame.errors import InputError
from wargame.play.battle import Action, Battle, Play, editing, moving, recording, tabletop
from wargame.play.battle.orders import UnitOrder
from wargame.play.battle.script import Move
from wargame.play.forecasts import opponent
from wargame.play.forecasts.chances import Advice, Chances
from wargame.play.forecasts.coach import Coach
from wargame.render import html, umpire
from wargame.scene.shapes import Board
from wargame.views.buttons import Buttons, Key, keys
from wargame.views.drawers import Drawers
from wargame.views.picker import Picker
from wargame.views.scenario.actions import ActionEditor
from wargame.views.scenario.desk import UmpiresDesk
from wargame.views.scenario.game import Game, Rolling
from wargame.views.scenario.pieces import Pieces
from wargame.views.tray import Tray, Typed
from wargame.views.widgets import box, button, markup, plain, reveal, row, stack
from wargame.wording import capitalised, noted

_MOST_NEWS = 12
_FOR_THE_UMPIRE = Markup(
    '<details class="wg-routine"><summary data-name="umpire">For the umpire</summary>{}</details>'
)


class Playing:
    def __init__(self, table: UmpiresDesk) -> None:
        self._table = table
        self.listed: dict[str, UnitOrder] = {}
        """The orders on show, by keys that are never used again."""
        self._count = 0
        self._ways: list[UnitOrder] = []
        """Of making the move that has just been dragged."""
        self._bound_for: Mapping[str, Any] = {}
        self._hinted: UnitOrder | None = None
        self._advice: tuple[Play | None, Sequence[Advice]] = None, ()
        presses: dict[str, Callable[[str], object]] = {
            "unit": table.clicked,
            "order": self._pressed,
            "step": lambda option: self.step(int(option or 0)),
            "go": lambda moment: self._after(lambda play: play.go_to(int(moment))),
            "finish": lambda _: self._after(Play.finish),
            "leave": lambda _: self._leave(),
            "dice": lambda _: self._after(partial(Play.reseed, seed=randrange(10_000))),
            "choice": lambda _: table.revise(recording.as_choice(table.play)),
            "end": lambda _: self._their_go(and_end=True),
            "theirs": lambda _: self._their_go(and_end=False),
            "hint": lambda _: self._hint(),
        }
        self.moves, self.coming, self.units, self.orders, self.more = (
            Buttons(presses, table.guarded) for _ in range(5)
        )
        self.tray, self.word = Tray(self, table.guarded), markup("", "wg-house")
        self.workbook = Picker("The workbook plays", lambda: table.guarded(table.refresh))
        self.auto, self.umpire = (
            w.Checkbox(description=label, indent=False, **plain())
            for label in ("Roll for me", "Umpire: move or change anything")
        )
        self.umpire.observe(lambda _: table.guarded(table.refresh), "value")
        self.pieces = Pieces(table.change, table.guarded, table.pick)
        self.afresh = button("Give it its actions back", partial(table.guarded, self._afresh))
        self._umpiring = stack(row(self.afresh), self.pieces.widget)
        self.drawers = Drawers(
            {"Another order": partial(AnotherOrder, table, self.give)}, table.guarded
        )
        picked = box([self._umpiring, self.orders], "wg-stack", "wg-picked-part")
        self._choosing = stack(self.coming, self.units, picked)
        backstage = [self.more, self.drawers.widget]
        ways = [box([self.workbook.widget], "wg-row", "wg-chooser"), row(self.auto, self.umpire)]
        self.widget = stack(
            box(ways, "wg-backstage"),
            box([self.moves, self.word, self.tray], "wg-stack", "wg-orders"),
            self._choosing,
            box(backstage, "wg-stack", "wg-backstage"),
        )

    def begin(self, workbook: str = "") -> None:
        """For a game that has just been opened. A demonstration rolls its own dice."""
        self.auto.value = not self._table.play.now.free
        self._offer_sides()
        if workbook in dict(self.workbook.widget.options).values():
            self.workbook.widget.value = workbook

    def _offer_sides(self) -> None:
        s = self._table.scenario
        self.workbook.offer({"": "neither side", "us": s.us, "them": s.them})

    def forget(self) -> None:
        self._ways, self._hinted, self.word.value = [], None, ""

    def _after(self, change: Callable[[Play], object]) -> None:
        self._table.go_to(self._table.game.after(change))

    def _leave(self) -> None:
        self.auto.value = False
        self._after(Play.leave)

    def step(self, option: int = 0) -> None:
        """With no option, a step that was taken back happens again just as it did."""
        if self.auto.value and not self.tray.dice:
            self._after(lambda play: play.step(option=option))
            self._table.tab.reveal(".wg-orders")
        else:
            self._roll(Rolling(None, option or 1, self.tray.dice))

    def _pressed(self, key: str) -> None:
        if key in self.listed:  # Or else it was pressed again before the list had changed.
            self.give(self.listed[key].action)

    def give(self, action: Action) -> None:
        dice = self.tray.dice
        self._roll(Rolling(action, dice=dice), Roller() if self.auto.value and not dice else None)

    def carry_on(self, dice: Typed, rest: Thrower | None = None) -> None:
        so_far = self._table.game.rolling or Rolling(None)
        self._roll(so_far._replace(dice=so_far.dice + dice), rest)

    def cancel(self) -> None:
        self._table.go_to(replace(self._table.game, rolling=None))

    def _roll(self, rolling: Rolling, rest: Thrower | None = None) -> None:
        self._table.go_to(self._table.game.rolled(rolling, rest))
        self.tray.clear()
        self._table.tab.reveal(".wg-orders")

    def dropped(self, changes: Mapping[str, Any]) -> None:
        """A drag is an order to move, unless it is the umpire's."""
        table, (path, at) = self._table, next(iter(changes.items()))
        name, battle = path.removesuffix(".at"), table.battle
        if self.umpire.value:
            table.set(changes)
            return
        if moving.reach(battle, name) is None:
            raise InputError(f"These rules give {name} no free move. To move it, tick “Umpire”.")
        table.picked, ways = name, moving.towards(battle, name, at)
        if not (legal := [each for each in ways if not each.refusal]):
            why = ways[-1].refusal.text if ways and ways[-1].refusal else "It is there already."
            raise InputError(f"{why} To overrule that, tick “Umpire”.")
        if legal[1:] or moving.is_costly(legal[0]):
            self._ways, self._bound_for = legal, changes
            table.refresh()
            table.tab.reveal(".wg-picked-part:not(.wg-hidden *)")
        else:
            self.give(legal[0].action)

    def _afresh(self) -> None:
        name = self._table.picked
        blank = self._table.battle.units[name].memory()
        self._table.set({f"{name}.{field}": value for field, value in blank.items()})

    def _their_go(self, *, and_end: bool) -> None:
        table, side = self._table, self.workbook.path
        start, (_, coach), gesture = table.game, table.solvers, object()
        if not side:
            self._after(Play.end_turn)
            return

        def show(play: Play) -> None:
            table.go_to(Game(play, start.name, since=start.play.at), gesture, think=False)

        def job() -> Iterator[Callable[[], object]]:
            play = start.play
            for play in opponent.goes(start.play, coach, side == "them", everyone=and_end):
                yield partial(show, play)
            if and_end and not play.over:
                (play := play.branch()).end_turn()
                yield partial(show, play)
            stays = "The workbook has no order to give." if play is start.play else ""
            yield partial(setattr, self.word, "value", stays)
            yield partial(table.tab.reveal, ".wg-orders")

        self.word.value = "The workbook is thinking…"
        table.work(job)

    def _hint(self) -> None:
        table = self._table
        battle, (_, coach) = table.battle, table.solvers
        theirs = self.workbook.path == "us" or (
            not self.workbook.path and battle.scenario.enemy.get(table.picked, False)
        )

        def show(order: UnitOrder | None) -> None:
            table.picked, self._hinted = order.unit or "" if order else table.picked, order
            table.refresh()
            side = battle.scenario.them if theirs else battle.scenario.us
            text = order.action.label if order else "no more orders this turn"
            self.word.value = Markup("A hint for {}: {}.").format(side, text)
            table.tab.reveal(".wg-order:not(.wg-hidden *)")

        self.word.value = "Thinking…"
        table.work(lambda: [partial(show, coach.choose(battle, "them" if theirs else "us"))])

    def asides(self, chances: Chances, coach: Coach) -> Iterator[Callable[[], object]]:
        """What a background job adds once it has the odds: advice, or a word on the last order."""
        play, side = self._table.play, self.workbook.path

        def found() -> Iterator[Callable[[], object]]:
            if play.next and play.next.line.step.options:
                yield partial(self._show_coming, chances.advice(play.now))
            if side and (word := opponent.regret(play, coach, side == "us")):
                yield partial(setattr, self.word, "value", Markup.escape(word))

        return found()

    def _show_coming(self, advice: Sequence[Advice]) -> None:
        self._advice = self._table.play, advice
        self.coming.html = umpire.coming(self._table.play, advice)

    def refresh(self) -> None:
        table, game, play = self._table, self._table.game, self._table.play
        self._offer_sides()
        need, move = game.wanted(), game.move
        reveal(self._choosing, not need)
        self.moves.html = "" if need else keys(self._moves(play), again=True)
        self.more.html = keys(self._more(play))
        if need and move:
            order = move.ready(play.battle.position).order
            self.tray.ask(noted(move.title, order and umpire.chances(order)), need)
        else:
            since = max(0, play.at - _MOST_NEWS, play.at - 1 if game.since is None else game.since)
            news = umpire.latest(play.scenario, play.past[since:])
            self.tray.tell(news, takes_dice=False)
        self._show_coming(self._advice[1] if self._advice[0] is play else ())
        self.units.html = umpire.units(play.battle, table.picked)
        self._list_orders(play.battle, table.picked)
        reveal(self.workbook.widget, play.now.free)
        reveal(self._umpiring, self.umpire.value)
        reveal(self.afresh, table.picked in play.battle.units)
        if self.umpire.value:
            self.pieces.refresh(play.battle.position, table.picked)
        self.drawers.refresh()

    def _moves(self, play: Play) -> Iterator[Key]:
        s, going = play.scenario, not play.over
        if not play.now.free:
            choosing = play.next and play.next.line.step.options
            label = "Choose below" if choosing else "Step"
            yield Key(label, "step", state="primary" if going and not choosing else "off")
        else:
            yield Key(
                f"End the {s.turn_name}",
                "end",
                state="off" if not going else "primary" if play.now.move else "",
            )
            if self.workbook.path:
                yield Key("Their go", "theirs", state="" if going else "off")
            yield Key("Hint", "hint", state="" if going and not editing.wanted(s) else "off")
        yield Key("Back", "go", str(play.at - 1), "" if play.at else "off")
        yield Key("Forward", "go", str(play.at + 1), "" if play.moments[play.at + 1 :] else "off")

    def _more(self, play: Play) -> Iterator[Key]:
        if recording.improvised(play):
            yield Key("Make that order a choice in the script", "choice")
        if play.at:
            yield Key("To the start", "go", "0")
        if play.next:
            yield Key("Play to the end", "finish")
        if not play.now.free:
            yield Key("New dice", "dice")
        if not (play.now.free or play.battle.over):
            yield Key("Leave the script and play on", "leave")

    def _list_orders(self, battle: Battle, name: str) -> None:
        if self._ways:
            heading, listed = f"How is {name} to move there?", self._ways
        elif name in battle.units:
            piece, listed = battle.units[name], [o for o in battle.listed(name) if o.has_a_point]
            heading = noted(name, "; ".join(filter(None, [piece.condition, *umpire.spent(piece)])))
            if self._hinted and self._hinted not in listed:
                listed = [self._hinted, *listed]
        else:
            heading, listed = "", battle.umpires_orders()
        self._count += 1
        self.listed = {f"{self._count}.{n}": each for n, each in enumerate(listed)}
        shown = umpire.orders(
            capitalised(heading), self.listed, self._hinted, in_full=bool(self._ways)
        )
        chosen = name in battle.units
        mobile = not chosen and _can_drag(battle)
        invite = html.note(f"Pick a unit for its orders{', or drag it to move it' * mobile}.")
        if (play := self._table.play).now.free and not (play.at or chosen):
            invite += umpire.outset(play.scenario, self.workbook.path)
        if not chosen:
            shown = invite + (_FOR_THE_UMPIRE.format(shown) if listed else "")
        self.orders.html = "" if battle.over else shown

    def board(self, battle: Battle, carried: str) -> Board:
        """With the arcs and light of the order in hand, and the picked unit's reach."""
        table, now = self._table, self._table.battle
        if self._ways and not carried:
            battle, carried = now.edited(now.position.declared(self._bound_for)), table.picked
        name = carried or table.picked
        board = tabletop.board(
            battle, None if carried else self._in_hand(), now if carried else None
        )
        if name in now.units and not self.umpire.value:
            board = tabletop.with_reach(board, now, name, moving.reach(now, name))
        if self.umpire.value:
            return board
        units = [each for each in board.handles if each.kind == "piece"]
        fixed = not _can_drag(now)
        return replace(board, handles=units, grips=(), fixed=fixed, terrain_at=lambda _: "")

    def _in_hand(self) -> Move | None:
        game, play = self._table.game, self._table.play
        if move := game.move:
            return move
        if self._table.picked in play.battle.units:
            aimed = [each for each in self.listed.values() if each.target and not each.marches]
            aimed.sort(key=lambda each: (not each.is_the_question, bool(each.refusal)))
            return Move.giving(aimed[0].cast) if aimed else None
        return play.next.line.moves[0] if play.next else None


def _can_drag(battle: Battle) -> bool:
    return any(moving.reach(battle, each) for each in battle.units)


class AnotherOrder:
    """Any order of the game, with whatever units and details the umpire likes."""

    def __init__(self, table: UmpiresDesk, give: Callable[[Action], object]) -> None:
        self._table, self._action = table, Action()
        self._for: object = None
        self.editor, self.ruling = (
            ActionEditor(self._edited, table.guarded, declares=False),
            markup(),
        )
        self.give = button(
            "Give this order", partial(table.guarded, lambda: give(self._action)), primary=True
        )
        self.widget = stack(self.editor.widget, self.ruling, row(self.give))

    def _edited(self, action: Action) -> None:
        self._table.play.script.move(action)
        self._action = action
        self.refresh()

    def refresh(self) -> None:
        play = self._table.play
        if self._for != (now := (play.script, self._table.picked)):
            self._for, self._action = now, Action()
        move = play.script.move(self._action)
        self.editor.show(play.script, move, self._table.picked)
        order = move.ready(play.battle.position).order
        self.ruling.value = Markup.escape(order.ruling.verdict if order else "")
        reveal(self.give, bool(order))

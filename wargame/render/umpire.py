"""The parts of the umpire's table, as HTML."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from markupsafe import Markup

from wargame.core.hints import Attacks
from wargame.core.piece import Piece
from wargame.play.battle import Battle, Play
from wargame.play.battle.orders import UnitOrder
from wargame.play.battle.playing import Moment
from wargame.play.battle.setup import Setup
from wargame.play.forecasts.chances import Advice
from wargame.play.odds.outlook import Outlook
from wargame.render import html, narration
from wargame.render.environment import render
from wargame.render.orders import so_far, upshot
from wargame.wording import capitalised, percent

_WELL = "in good order"
_FEW = 3
"""More orders of one kind than this are folded, unless they have a chance to show."""


def bar(play: Play, outlook: Outlook | None, instead: str = "Working out the odds…") -> Markup:
    """Who is winning. With no outlook yet, it keeps its room and shows no number."""
    s = play.scenario
    when = "The end" if play.over else f"{s.turn_name} {play.battle.turn} of {s.turns}"
    text = outlook.shares(s.us, s.them) if outlook else instead
    if play.held or (play.over and outlook):
        text = str(play.held or s.ending(play.result))
    return render("who.html", when=when, text=capitalised(text), outlook=outlook)


def chances(order: UnitOrder) -> str:
    """As "83.3% to hit, 4.2% to kill". A move has none: its ruling is on a whole crossing."""
    if not order.cast.order.rolls or order.marches or not (first := order.ruling.headline):
        return ""
    kills = "" if first.kills is None else f", {percent(first.kills)} to kill"
    return f"{percent(first.chance)} {first.label}{kills}"


def spent(piece: Piece) -> list[str]:
    """What it has done this turn."""
    names = (name for name, blank in piece.memory().items() if piece.get(name) != blank)
    labels = {name: piece.controls()[name].label.partition(",")[0] for name in names}
    counts = {name: f": {piece.get(name)}" * (type(piece.get(name)) is int) for name in labels}
    return [label[0].lower() + label[1:] + counts[name] for name, label in labels.items()]


def units(battle: Battle, picked: str) -> Markup:
    s = battle.scenario
    sides = [
        (capitalised(side), [(n, p) for n, p in battle.units.items() if s.enemy[n] == enemy])
        for side, enemy in ((s.us, False), (s.them, True))
    ]
    return render("units.html", sides=sides, picked=picked, spent=spent)


class Offer(NamedTuple):
    key: str
    label: str
    note: str


def orders(
    heading: str, listed: Mapping[str, UnitOrder], hinted: UnitOrder | None, *, in_full: bool
) -> Markup:
    """Legal orders are buttons, attacks first, each with its chances or its verdict `in_full`.
    Refused ones are folded away with their reasons."""
    first: list[Offer] = []
    rest: dict[str, list[Offer]] = {}
    for key, order in listed.items():
        if not order.refusal:
            offer = Offer(key, order.in_words, order.ruling.verdict if in_full else chances(order))
            if order == hinted:
                first.insert(0, offer._replace(label=f"★ {offer.label}"))
            else:
                (first if offer.note and order.target else rest.setdefault(order.label, [])).append(
                    offer
                )
    return render(
        "orders.html",
        heading=heading,
        offers=first + [each for alike in rest.values() if len(alike) <= _FEW for each in alike],
        folded={label: alike for label, alike in rest.items() if len(alike) > _FEW},
        refused=[each for each in listed.values() if each.refusal],
    )


def coming(play: Play, advice: Sequence[Advice]) -> Markup:
    """The script's next step, with a button for each of its options."""
    if not (due := play.next):
        return Markup()
    line, position = due.line, play.battle.position
    notes = {
        each.option: f"{narration.option_chance(each.outlook, line.theirs)} "
        f"({narration.standing_of(place, each.outlook, each.close)})"
        for place, each in enumerate(advice)
    }
    moves = [(move, move.ready(position).refusal) for move in line.moves]
    side = play.scenario.them if line.theirs else play.scenario.us
    return render("coming.html", line=line, moves=moves, notes=notes, side=side)


def harm(before: Battle, after: Battle) -> Iterator[str]:
    for name, piece in after.units.items():
        if piece.condition != before.units[name].condition:
            yield f"{name}: {piece.condition or _WELL}."


def needed(before: Moment, moment: Moment) -> str:
    """The ruling on a moment's order, before its dice fell."""
    order = moment.move.ready(before.battle.position).order if moment.move else None
    return chances(order) if order and not order.refusal else ""


def news(scenario: Setup, moments: Sequence[Moment]) -> Markup:
    """A card for each moment after the first."""
    return Markup().join(
        render(
            "news.html",
            heading=narration.heading(scenario, moment),
            moment=moment,
            odds=needed(before, moment),
            harm=" ".join(harm(before.battle, moment.battle)),
            dice=html.log(moment.log, scenario.values),
        )
        for before, moment in pairwise(moments)
    )


def latest(scenario: Setup, moments: Sequence[Moment]) -> Markup:
    """As `news`. Several orders, such as the workbook's whole turn, are summed up in one card."""
    if len(moments) < 3:
        return news(scenario, moments)
    changes = harm(moments[0].battle, moments[-1].battle)
    harmed = " ".join(each for each in changes if _WELL not in each) or "Nobody was harmed."
    titles = (f"{each.title}. {_came_to(before, each)}" for before, each in pairwise(moments))
    return render("latest.html", harm=harmed, titles=titles, cards=news(scenario, moments))


def _came_to(before: Moment, moment: Moment) -> str:
    if told := upshot(moment.log, [*harm(before.battle, moment.battle)]):
        return told
    cast = moment.move.order if moment.move else None
    attacked = cast and isinstance(cast.order.hint, Attacks) and not moment.refusal
    return "Nobody harmed." if attacked else so_far(moment.log)


def outset(scenario: Setup, workbook: str) -> Markup:
    """What to do, before anything has been played. `workbook` is the side that it has."""
    return render("outset.html", s=scenario, workbook=workbook)


def bars(scenario: Setup, title: str, rows: Sequence[tuple[str, Any]], note: str = "") -> Markup:
    """A bar for each of some changes, with a button that makes it."""
    return render("bars.html", s=scenario, title=title, rows=rows, note=note)

"""An order in the dice tray: the roll that it is waiting for, and then what happened."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from wargame.core.piece import Piece
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.dice import NeedDice, Throw
from wargame.render import html
from wargame.render.environment import render

_LAST_LINES = 5
_MOST_KEYS = 24
"""Past this many faces or totals, typing is quicker than looking for one."""


class Report(NamedTuple):
    title: str
    log: tuple[Throw, ...]
    harm: tuple[str, ...]
    """What has become of each piece that is not as it was."""
    refused: bool = False


def report(
    section: Section[Any],
    order: str,
    before: Situation,
    after: Situation,
    log: Sequence[Throw],
    *,
    refused: bool = False,
) -> Report:
    pairs = zip(_pieces(section, before), _pieces(section, after), strict=False)
    harm = (
        f"{now.called or name}: {now.condition or 'in good order'}."
        for (_, was), (name, now) in pairs
        if now.condition != was.condition
    )
    return Report(section.order(order).label, tuple(log), tuple(harm), refused)


def _pieces(section: Section[Any], situation: Situation) -> Iterator[tuple[str, Piece]]:
    for name, role in section.roles.items():
        if role.kind == "list":
            yield from ((f"{role.label} {n}", p) for n, p in enumerate(situation.get(name), 1))
        else:
            yield role.label, situation.get(name)


def card(told: Report, now: str, values: Mapping[str, Any]) -> Markup:
    """`now` is how things stand, if the picture says."""
    headline = "" if told.refused else f"{upshot(told.log, told.harm)} {now}"
    folded = len(told.log) - _LAST_LINES if len(told.log) > _LAST_LINES + 2 else 0
    earlier, log = (html.log(part, values) for part in (told.log[:folded], told.log[folded:]))
    return render("card.html", told=told, headline=headline.strip(), earlier=earlier, log=log)


def upshot(log: Sequence[Throw], harm: Sequence[str]) -> str:
    """What an order came to: how its one roll went, if that is not plain from the harm."""
    rolls = [each for each in log if each.dice]
    lone = _in_a_word(rolls[0]) if len(rolls) == 1 else ""
    said = (each.label for each in log if each.upshot)
    return " ".join(["" if harm and lone == "Hit." else lone, *said, *harm]).strip()


def _in_a_word(throw: Throw) -> str:
    """How a roll to hit or a Check went. Any other roll has more to tell."""
    if not throw.result.endswith("made"):
        return ""
    made = not throw.result.endswith("not made")
    if throw.label.startswith("To hit"):
        return "Hit." if made else "Miss."
    return f"{throw.label} {'passed' if made else 'failed'}." * throw.label.endswith("Check")


def so_far(log: Sequence[Throw]) -> str:
    """The last roll or, if there has been one since, the last remark."""
    if not any(each.dice for each in log):
        return ""
    last = log[-1]
    return (_in_a_word(last) or f"{last.label}: {last.result}.") if last.dice else last.label


def asking(title: str, need: NeedDice) -> Markup:
    """The next roll, with a key for each face and, where one will do, for each total."""
    roll, die = need.roll, need.pool[0]
    faces = list(dict.fromkeys(die.faces))
    sums = roll.sums  # They keep their room once a face has been tapped, so that nothing moves.
    return render(
        "asking.html",
        title=title,
        label=need.label,
        last=so_far(need.log),
        asked=need.asked,
        roll=roll,
        fallen=need.fallen,
        die=die,
        faces=faces if len(faces) <= _MOST_KEYS else (),
        sums=sums if len(sums) <= _MOST_KEYS else (),
    )


def hint(need: NeedDice) -> str:
    """What may be typed."""
    faces = "the faces" if len(need.pool) > 1 else "the face"
    return f"{faces}, or {need.roll.summary}" if need.roll.sums and not need.fallen else faces

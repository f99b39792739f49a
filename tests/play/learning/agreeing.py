"""Situations that agree with all that a question tells, but differ in something else."""

from contextlib import suppress
from dataclasses import replace
from math import ceil, inf

from jinja2 import TemplateError

import wargame
from wargame.core.catalogue import game_of
from wargame.core.fields import NUMERIC
from wargame.core.model import Model, value_at
from wargame.core.piece import Unit
from wargame.forms import controls
from wargame.play.learning.questions import told_of
from wargame.play.learning.settings import steps

_WHAT_A_NAME_TELLS = ("length", "width", "nation")


def alike(question, case, changes):
    """The case with these changes, if it would be told in the very same words."""
    with suppress(wargame.InputError, TemplateError, LookupError):
        other = replace(case, situation=case.section.change(case.situation, changes, afresh=False))
        # Left to itself, a question would own up to any value that is not the usual one.
        words = [each for each in told_of(other, question.ask).words if each[0] != "Rules in force"]
        if words == [each for each in question.told.words if each[0] != "Rules in force"]:
            return other
    return None


def _in_words(case, path):
    return any(f"{path}.".startswith(f"{each}.") for each in case.drill.in_words)


def bare(question):
    """Without any piece or terrain that it does not mention."""
    case = question.case
    for name, control in case.situation.controls().items():
        for place in reversed(
            range(len(case.situation.get(name)) if control.kind == "list" else 0)
        ):
            entries = case.situation.get(name)
            if not _in_words(case, f"{name}.{place}"):
                case = alike(question, case, {name: entries[:place] + entries[place + 1 :]}) or case
    return case


def _goes_without_saying(case, control):
    """No shock, no cover, nothing done yet, and a Panther is a tank."""
    section, (holder, _, name) = case.section, control.path.rpartition(".")
    piece, usual = value_at(case.situation, holder), section.lesson.teaching.usual_paths
    if (
        control.path in usual
        and control.value == controls.control(section, section.opening, control.path).value
    ):
        return True
    if isinstance(piece, Unit) and control.figure:
        return name in (piece.kind_key, *_WHAT_A_NAME_TELLS) or control.value in (
            False,
            None,
            "none",
        )
    if control.kind == "choice" and isinstance(piece, Model) and name != "unit":
        blank = type(piece).model_fields[name].default
        return control.value is None or control.value == blank == control.choices[0]
    return (
        control.kind == "text"
        or holder in ("table", "map")
        or (name != "heading" and not control.value)
    )


def _others(control):
    yield from steps(control)[:12]
    if control.kind == "point":
        x, y = control.value
        yield from ((x + dx * n, y + dy * n) for dx, dy in ((1, 0), (0, 1)) for n in (-9, -2, 2, 9))
    if control.unit == "°" and control.kind in NUMERIC:
        yield from (-90, 0, 90, 180)
    for scale in (0.3, 3):
        if control.kind in NUMERIC and control.value:
            yield min(ceil(control.value * scale), control.high or inf)


def probes(case):
    """A change to each setting that a question has to tell, if the answer turns on it."""
    section, situation, game = case.section, case.situation, game_of(case.section.id)
    settings = [
        controls.control(section, situation, each.path)
        for each in case.ruling.basis
        if each.path.startswith(("values.", "readings."))
        if each.changed or (each.status != "stated" and each.id not in game.primer)
    ]
    own = (each for each in controls.leaves(situation) if not _goes_without_saying(case, each))
    return [
        (control.path, value)
        for control in (*own, *settings)
        if not _in_words(case, control.path)
        for value in _others(control)
    ]


def faults(question, random, most):
    """How a situation could agree with the question and have another answer. It tries up to `most`
    single changes, and then all of those that it could not tell from the question at once."""
    case, right = bare(question), question.answer.text

    def differs(other):
        return (answer := question.ask.answer(other)) and answer.text != right

    if differs(case):
        return {"a piece or some terrain that it never mentions"}
    found, harmless, every = {}, {}, probes(case)
    for path, value in random.sample(every, min(most, len(every))):
        if other := alike(question, case, {path: value}):
            (found if differs(other) else harmless)[path] = value
    # Changes that add up might turn the hit that the dice are said to be into a miss.
    if not (found or case.dice) and (other := alike(question, case, harmless)) and differs(other):
        return {f"these together: {harmless}"}
    return {f"{path} (as {value!r})" for path, value in found.items()}

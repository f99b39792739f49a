"""A question in sentences: a drill's templates, filled in from a situation."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import dist
from typing import Any, NamedTuple

from jinja2 import DictLoader, Environment, StrictUndefined, Template, TemplateError

from wargame.core.catalogue import game_of
from wargame.core.hexmap import HexGround
from wargame.core.piece import Piece, Unit
from wargame.core.section import Section
from wargame.core.situation import Situation
from wargame.core.teaching import Card, Drill, Teaching
from wargame.errors import InputError, quoted
from wargame.forms import controls
from wargame.play.learning.settings import told
from wargame.scene import inks
from wargame.scene.shapes import Label, Line, Shape
from wargame.table import hexes
from wargame.table.angles import ahead, bearing, turn
from wargame.wording import capitalised, counted, inches, signed, spoken

_SHORT = 8
"""A tape shorter than this has no room for its label between its two pieces."""
_TAPE = inks.Ink(44, stroke=inks.PURPLE, width=2, dashed=True)
_PROTRACTOR = inks.Ink(44, stroke=inks.PURPLE, width=2)


class Figures(NamedTuple):
    title: str
    text: str
    assumed: bool = False


class Told(NamedTuple):
    sentences: str
    prompt: str
    cards: tuple[Figures, ...]
    marks: tuple[Shape, ...]
    """The distances and angles that it names, to draw on the table."""

    @property
    def words(self) -> tuple[object, ...]:
        return self.sentences, self.prompt, *(card[:2] for card in self.cards)


class _Said(str):
    """Text that is to stand as it is written."""

    __slots__ = ()


def _with_article(value: Any) -> _Said:
    text = _spoken(value)
    initials = text[:2].isupper() or text[1:2].isdigit() or text[2:3] == "."
    vowel = text[0].upper() in ("AEFHILMNORSX" if initials else "AEIOU") or text[0] == "8"
    return _Said(f"{'an' if vowel else 'a'} {text}")


def _spoken(value: Any) -> str:
    if type(value) in (int, float):
        return spoken(value).replace("-", "−")
    return value if isinstance(value, _Said) else spoken(value)


def _pick(value: Any, words: Mapping[Any, str]) -> _Said:
    return _Said(words[value])


@cache
def _environment(teaching: Teaching) -> Environment:
    loader = DictLoader(teaching.phrases)
    environment = Environment(loader=loader, undefined=StrictUndefined, finalize=_spoken)
    environment.filters |= {"a": _with_article, "pick": _pick, "counted": counted, "signed": signed}
    environment.filters["capitalised"] = lambda value: _Said(capitalised(_spoken(value)))
    return environment


@cache
def _template(teaching: Teaching, text: str) -> Template:
    return _environment(teaching).from_string(text)


class _Teller:
    """What a template may call. It notes what has been measured and looked up."""

    def __init__(self, section: Section[Any], situation: Any, dice: str) -> None:
        self._section, self._situation, self._game = section, situation, game_of(section.id)
        self.marks: list[Shape] = []
        self.looked_up: list[str] = []
        calls = {"distance": self.distance, "off": self.off, "value": self.value, "dial": self.dial}
        self._names = {**vars(situation), **calls, "s": situation, "dice": _Said(dice)}

    def say(self, text: str) -> str:
        lesson = self._section.lesson
        try:
            said = _template(lesson.teaching, text).render(self._names)
        except TemplateError as error:
            problem = f"cannot fill in {quoted(text)}: {error}"
            raise InputError(problem, "drills", str(lesson.course_file)) from None
        return " ".join(said.split())

    def card(self, card: Card) -> Figures:
        before, piece = len(self.looked_up), self._situation.get(card.of) if card.of else None
        text = self.say(card.text)
        values = (self._game.values.get(id) for id in self.looked_up[before:])
        statuses = [each.standing for each in values if each]
        if isinstance(piece, Unit):
            statuses += [
                piece.provenance(n)[1] for n in piece.figure_names() if f".{n}" in card.text
            ]
        title = self.say(card.title) if card.title or not piece else piece.called
        return Figures(title, text, "assumed" in statuses)

    def value(self, id: str) -> Any:
        """A value, or a reading."""
        self.looked_up.append(id)
        table = self._situation.values if id in self._game.values else self._situation.readings
        return table.get(id, table.entry(id).default)

    def dial(self, name: str) -> Any:
        return controls.control(self._section, self._situation, name).value

    def distance(self, one: Any, other: Any) -> _Said:
        """Between two pieces or positions."""
        ends = [each.get("at") if hasattr(each, "at") else each for each in (one, other)]
        start, end = map(self._situation.centre, ends)
        on_hexes = isinstance(self._situation, HexGround)
        text = counted(hexes.distance(*ends), "hex", "hexes") if on_hexes else inches(dist(*ends))
        label = ahead(start, bearing(start, end), dist(start, end) * 0.65)
        if dist(start, end) < _SHORT:
            label = (start[0] + end[0]) / 2, min(start[1], end[1]) - _SHORT / 3
        self.marks += [Line(_TAPE, [start, end]), Label(label, text)]
        return _Said(text)

    def off(self, one: Piece, other: Piece, mount: str = "") -> _Said:
        """Where `other` is from the front of `one`, or from its turret or lamp if that is named."""
        start, end = one.get("at"), other.get("at")
        front = one.get("heading") + (one.get(mount) if mount else 0)
        angle, radius = round(turn(front, bearing(start, end)), 1), dist(start, end) * 0.3
        if not angle:
            return _Said("dead ahead")
        arc = [ahead(start, front + angle * n / 12, radius) for n in range(13)]
        rays = Line(_TAPE, [ahead(start, front, radius * 1.6), start]), Line(_TAPE, [start, end])
        label = Label(ahead(start, front + angle / 2, radius * 1.3), f"{abs(angle):g}°")
        self.marks += [*rays, Line(_PROTRACTOR, arc), label]
        side = "left" if angle < 0 else "right"
        return _Said("directly to the rear" if abs(angle) == 180 else f"{label.text} to the {side}")


def tell(
    section: Section[Any],
    drill: Drill,
    situation: Situation,
    dice: str,
    prompt: str,
    used: Iterable[str],
) -> Told:
    """Of the values and readings that are `used`, any that is not at its default is told too."""
    teller, teaching = _Teller(section, situation, dice), section.lesson.teaching
    sentences, asked = teller.say(drill.tell), teller.say(prompt)
    cards = [teller.card(teaching.cards[name]) for name in drill.cards]
    changed = [
        f"{(control := table.entry(id).control).label}: {told(control, value)}"
        for table in (situation.values, situation.readings)
        for id, value in table.differences().items()
        if id in used and id not in teller.looked_up
    ]
    cards += [Figures("Rules in force", "; ".join(changed))] if changed else []
    cards += [Figures("Unless told otherwise", teaching.usual)] if teaching.usual else []
    return Told(sentences, asked, tuple(card for card in cards if card.text), tuple(teller.marks))

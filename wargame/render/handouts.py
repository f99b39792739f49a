"""One HTML file that needs no server. Its script only chooses among frames worked out here."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import process_time
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue
from wargame.core.fields import NUMERIC, Control
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.files import addresses
from wargame.files.addresses import Address
from wargame.files.storage import Subject
from wargame.forms import controls
from wargame.render.environment import render, stylesheet
from wargame.render.frames import Frame, Frames, rounded, stops
from wargame.wording import spoken

if TYPE_CHECKING:
    from wargame.play.battle import Scenario

MOST_BYTES = 1_000_000
FRAMES = 1500
_REEL_BYTES = 750_000
"""The stylesheet, the link and a site page's prose need room as well."""
_SECONDS = 8
"""Of the ten that the manual allows. The rest is for starting up and reading the file."""
_FAIR_SAMPLE = 40
"""So many steps show whether the rest of a play will fit."""
_TOO_MUCH = f"This is too much for a handout, which gets ten seconds and {MOST_BYTES:,} bytes"
_IMAGE = re.compile(r'<img class="wg-image" alt="([^"]*)" src="data:image/svg\+xml;base64,(.*?)">')


Progress = Callable[[float], object]
"""Told the share of the work that is done, now and then."""


class Knob(NamedTuple):
    """A control as a handout has it: only the settings for which there is a frame."""

    kind: str
    label: str
    heading: str
    unit: str
    stops: Sequence[Any]
    labels: Sequence[str]
    start: int


class _Reel:
    """Frames, compressed. A line of HTML is written once, and after that only its number."""

    def __init__(self, progress: Progress | None) -> None:
        self.first, self.count, self.packed = Markup(), 0, bytearray()
        self._progress, self._began = progress, process_time()
        # The first frame costs more than any other, so the rest are judged without it.
        self._outlay = 0.0, 0.0
        self._lines: dict[str, int] = {}
        self._stream = zlib.compressobj(9)

    def add(self, frame: Frame) -> None:
        # SVG that is out of its base64 wrapping shares most of its lines with other frames.
        picture = _IMAGE.sub(_unwrapped, str(frame.picture))
        lines: list[str | int] = []
        for line in picture.split("\n"):
            lines.append(self._lines.get(line, line))
            self._lines.setdefault(line, len(self._lines))
        record = json.dumps([frame.settings, lines], separators=(",", ":")) + "\n"
        self.packed += self._stream.compress(record.encode())
        self.packed += self._stream.flush(zlib.Z_SYNC_FLUSH)
        self.first, self.count = self.first or Markup(picture), self.count + 1
        if self.count == 1:
            self._outlay = self._spent()

    def _spent(self) -> tuple[float, float]:
        """The shares of the time and of the room. Base64 adds a third."""
        size = len(self.first) + len(self.packed) * 4 / 3
        return (process_time() - self._began) / _SECONDS, size / _REEL_BYTES

    def fits(self, more: int) -> bool:
        """Whether so many more frames would fit, at the rate so far."""
        ahead, spent = more / max(1, self.count - 1), zip(self._spent(), self._outlay, strict=True)
        return all(now + (now - first) * ahead <= 1 for now, first in spent)

    def report(self, share: float) -> None:
        if self._progress:
            self._progress(min(1, max(share, self._spent()[0])))

    def player(self, knobs: Sequence[Knob], *, steps: bool = False) -> Markup:
        packed = b64encode(self.packed + self._stream.flush()).decode()
        shown = {"first": self.first, "count": self.count, "knobs": knobs, "steps": steps}
        return render("player.html", packed=Markup(packed), **shown)


def _unwrapped(image: re.Match[str]) -> str:
    start = f'<svg class="wg-image" role="img" aria-label="{image[1]}"'
    return b64decode(image[2]).decode().replace("<svg", start, 1)


def player(subject: Subject, frames: int = FRAMES, progress: Progress | None = None) -> Markup:
    """The picture with its working controls, for a page that has only one."""
    reel = _Reel(progress)
    if not isinstance(subject, Situation):
        return _playthrough(subject, reel)
    found = Frames(subject, lambda more: reel.count + more <= frames and reel.fits(more))
    for frame in found:
        reel.add(frame)
        reel.report(reel.count / frames)
    headings = controls.headings(rules.section(subject.section), subject, found.controls)
    return reel.player([*map(_knob, found.controls, headings, found.offered.values())])


def _playthrough(scenario: "Scenario", reel: _Reel) -> Markup:
    from wargame.play.battle import Play
    from wargame.play.forecasts.forecast import Forecast
    from wargame.render import playthrough

    def go_on(more: int = 0) -> None:
        if not reel.fits(more):
            raise InputError(f"{_TOO_MUCH}; send the file, or use fewer turns or units")
        reel.report(reel.count / len(play.moments))

    play = Play(scenario)
    while play.next and not scenario.played:  # A game that is half played stops there.
        play.step()
        go_on()
    forecast = Forecast(play, lambda _: go_on(), rough=True)
    forecast.review()  # Any estimates are quicker all at once.
    for moment in range(len(play.moments)):
        play.at = moment
        reel.add(Frame((moment,), playthrough.still(forecast)))
        go_on(len(play.moments) - reel.count if reel.count >= _FAIR_SAMPLE else 0)
    labels = [f"{n} of {play.at}" for n in range(reel.count)]
    return reel.player(
        [Knob("slider", "Step", "", "", [*range(reel.count)], labels, 0)], steps=True
    )


def _knob(control: Control, heading: str, held: Sequence[Any]) -> Knob:
    present = rounded(control.value)
    offered = [stop for stop in stops(control) if stop in held]
    named = dict(zip(control.choices, control.labels, strict=False))
    if control.path.rpartition(".")[2] == "unit":
        named = {name: name for name in control.choices}
    unit = f" {control.unit}" if control.unit[:1].isalpha() else control.unit
    labels = [named.get(stop) or spoken(stop) + unit * (stop is not None) for stop in offered]
    kind = "fixed" if len(held) == 1 else "slider" if control.kind in NUMERIC else control.kind
    return Knob(kind, control.label, heading, unit, offered, labels, offered.index(present))


def page(title: str, body: Markup) -> str:
    whole = str(render("handout.html", title=title, style=stylesheet(), body=body))
    if len(whole.encode()) >= MOST_BYTES:
        raise InputError(f"{_TOO_MUCH}; send the file")
    return whole


def live_label(address: Address) -> str:
    where = "on Binder" if address.on_binder else "on a computer that is running the workbook"
    return f"Open it live, {where}"


def handout(
    subject: Subject,
    address: Address | None = None,
    frames: int = FRAMES,
    beside: Sequence[tuple[str, str]] = (),
    progress: Progress | None = None,
) -> str:
    """A situation with its main controls working, or a scenario to step through, as HTML."""
    address, foot = address or addresses.binder() or addresses.USUAL, [*beside]
    with suppress(InputError):  # Too much for a link.
        foot.append((live_label(address), address.link(subject)))
    if isinstance(subject, Situation):
        game = catalogue.game_of(subject.section)
        lesson = game.lessons[subject.section]
        title, question = lesson.title, lesson.question
    else:
        game, title, question = catalogue.games()[subject.game], subject.title, ""
    heading = Markup("<h1>{}</h1><p><em>{}.</em> {}</p>").format(title, game.title, question)
    links = render("links.html", links=foot, credit=game.credit)
    return page(title, heading + player(subject, frames, progress) + links)

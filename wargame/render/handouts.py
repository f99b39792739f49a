"""One HTML file that needs no server. Its script only chooses among frames worked out here."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from time import process_time
from typing import Any, NamedTuple

from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue, controls
from wargame.core.fields import NUMERIC, Control
from wargame.core.situation import Situation
from wargame.core.wording import spoken
from wargame.errors import InputError
from wargame.files import addresses
from wargame.files.addresses import Address
from wargame.files.storage import Subject
from wargame.render.environment import render, stylesheet
from wargame.render.frames import Frame, Frames, rounded, stops

MOST_BYTES = 1_000_000
FRAMES = 1500
_PACKED_BYTES = 450_000
"""Base64 adds a third, and the first frame and a site page's prose need room as well."""
_SECONDS = 10
_IMAGE = re.compile(r'<img class="wg-image" alt="([^"]*)" src="data:image/svg\+xml;base64,(.*?)">')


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

    def __init__(self) -> None:
        self.first, self.count, self.packed = Markup(), 0, bytearray()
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

    def player(self, knobs: Sequence[Knob], *, steps: bool = False) -> Markup:
        packed = b64encode(self.packed + self._stream.flush()).decode()
        shown = {"first": self.first, "count": self.count, "knobs": knobs, "steps": steps}
        return render("player.html", packed=Markup(packed), **shown)


def _unwrapped(image: re.Match[str]) -> str:
    start = f'<svg class="wg-image" role="img" aria-label="{image[1]}"'
    return b64decode(image[2]).decode().replace("<svg", start, 1)


def player(subject: Subject, frames: int = FRAMES) -> Markup:
    """The picture with its working controls, for a page that has only one."""
    reel = _Reel()
    if not isinstance(subject, Situation):
        from wargame.render import playthrough

        for step, still in enumerate(playthrough.frames(subject)):
            reel.add(Frame((step,), still))
        numbers = range(reel.count)
        labels = [f"{n} of {reel.count - 1}" for n in numbers]
        return reel.player([Knob("slider", "Step", "", "", [*numbers], labels, 0)], steps=True)
    found, deadline = Frames(subject), process_time() + _SECONDS
    for frame in islice(found, frames):
        reel.add(frame)
        if len(reel.packed) > _PACKED_BYTES or process_time() > deadline:
            break
    headings = controls.headings(rules.section(subject.section), subject, found.controls)
    return reel.player([*map(_knob, found.controls, headings, found.reached)])


def _knob(control: Control, heading: str, reached: Sequence[Any]) -> Knob:
    present = rounded(control.value)
    offered = [stop for stop in stops(control) if stop == present or stop in reached]
    named = dict(zip(control.choices, control.labels, strict=False))
    if control.path.rpartition(".")[2] == "unit":
        named = {name: name for name in control.choices}
    unit = f" {control.unit}" if control.unit[:1].isalpha() else control.unit
    labels = [named.get(stop) or spoken(stop) + unit * (stop is not None) for stop in offered]
    kind = "fixed" if not reached else "slider" if control.kind in NUMERIC else control.kind
    return Knob(kind, control.label, heading, unit, offered, labels, offered.index(present))


def page(title: str, body: Markup) -> str:
    whole = str(render("handout.html", title=title, style=stylesheet(), body=body))
    if len(whole.encode()) >= MOST_BYTES:
        raise InputError(f"This is too much for a handout of {MOST_BYTES:,} bytes; send the file")
    return whole


def live_label(address: Address) -> str:
    where = "on Binder" if address.on_binder else "on a computer that is running the workbook"
    return f"Open it live, {where}"


def handout(
    subject: Subject,
    address: Address | None = None,
    frames: int = FRAMES,
    beside: Sequence[tuple[str, str]] = (),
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
    return page(title, heading + player(subject, frames) + links)

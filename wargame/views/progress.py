"""The learner's progress, which the browser keeps."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from wargame.play.learning.progress import WORDS
from wargame.views.widgets import InBrowser, module


class KeptProgress(InBrowser):
    _esm = module("progress.js")
    css_class: ClassVar = "wg-hidden"

    def __init__(self, seen: Iterable[str] = ()) -> None:
        """Whatever is `seen` on this page is marked so, unless it has a mark already."""
        super().__init__()
        self.marks: dict[str, str] = {}
        self.followers: list[Callable[[], object]] = []
        self._seen = [*seen]

    def receive(self, message: Mapping[str, Any]) -> None:
        self.marks = {id: word for id, word in message.items() if word in WORDS}
        self.mark(dict.fromkeys(self._seen, "seen"))

    def mark(self, marks: Mapping[str, str]) -> None:
        fresh = {id: word for id, word in marks.items() if word != "seen" or id not in self.marks}
        self.marks |= fresh
        self.send(fresh)
        for follower in self.followers:
            follower()

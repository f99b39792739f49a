"""A kernel in waiting: it loads the workbook, and is then told which page it is for.

It reads nothing of the user's until then, and serves that one page only.
"""

import gc
import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ipykernel.kernelapp import IPKernelApp

import wargame
from wargame.core import catalogue
from wargame.render import html


def _warm_up() -> Iterator[object]:
    """In small steps, so that a page that comes early waits for none that it does not need."""
    for name in ("Panel", *wargame.__all__):
        yield getattr(wargame, name)
    for id in catalogue.lessons():
        with catalogue.sparing_the_others(catalogue.game_of(id).id):
            section = wargame.section(id)
            ruling = section.resolve(section.opening)
            html.picture(ruling, section.scene(section.opening, ruling))
        yield id


def _wait() -> bytes:
    # None of what is loaded will be freed. Looking through it would slow this, and each repaint.
    gc.disable()
    with ThreadPoolExecutor() as listener:
        told = listener.submit(sys.stdin.buffer.read)
        for _ in _warm_up():
            if told.done():
                break
        gc.freeze()
        gc.enable()
        return told.result()


def main() -> None:
    if told := _wait():  # Nothing, if the server has stopped.
        page = json.loads(told)
        os.environ.update(page["env"])
        os.chdir(page["folder"])
        sys.path.append("")  # A notebook may import the modules beside it.
        kernel: Any = IPKernelApp.instance()
        kernel.initialize(page["arguments"])
        # When it was imported there was no kernel for it to register with.
        kernel.shell.extension_manager.load_extension("ipywidgets")
        kernel.start()


if __name__ == "__main__":
    main()

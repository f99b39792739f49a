"""The whole workbook as static pages: each notebook's prose and stored answers, with a handout in
place of its live panel."""

import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import mistune
from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue
from wargame.errors import InputError
from wargame.files import documents, scenarios
from wargame.files.addresses import Address
from wargame.files.workbook import SHIPPED
from wargame.render import glossary, handouts, reference

_START, _SCENARIOS, _INDEX = "start", "scenarios", "rules-index"
_OUR_MARK = b'<meta name="generator" content="wargame">'
_NOTEBOOK_LINK = re.compile(r'href="([\w-]+)\.ipynb')
_STYLESHEET = re.compile(r"<style>.*?</style>", re.DOTALL)


def publish(folder: Path, address: Address, frames: int = handouts.FRAMES) -> Iterator[Path]:
    """Write every page, and name each as it is done. Nobody else's file is written over."""
    pages = {_file(notebook.stem): notebook.stem for notebook in sorted(SHIPPED.glob("*.ipynb"))}
    plays = {_play_file(id): scenario for id, scenario in scenarios.shipped().items()}
    for path in (folder / name for name in (*pages, *plays)):
        with documents.naming(path):
            if path.exists() and _OUR_MARK not in documents.read_bytes(path):
                raise InputError("was not made by `wargame site`; move it, or use another folder")
            folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        made = pool.map(partial(_page, address=address, frames=frames), pages.values())
        for name, text in zip(pages, made, strict=True):
            documents.write(folder / name, text)
            yield folder / name
    for name, scenario in plays.items():
        back = [("All the scenarios", _file(_SCENARIOS))]
        documents.write(folder / name, handouts.handout(scenario, address, beside=back))
        yield folder / name


def _file(notebook: str) -> str:
    return "index.html" if notebook == _START else f"{notebook}.html"


def _play_file(id: str) -> str:
    return f"scenario-{id}.html"


def _page(name: str, address: Address, frames: int) -> str:
    cells = json.loads((SHIPPED / f"{name}.ipynb").read_text("utf-8"))["cells"]
    title = "".join(cells[0]["source"]).partition("\n")[0].lstrip("# ")
    first_view = next(cell for cell in cells if cell.get("outputs"))
    view = _in_place_of_view(name, frames)
    explained = glossary.for_page(name)
    parts = [view if view and cell is first_view else _still(cell, explained) for cell in cells]
    if name == _INDEX:
        games = catalogue.games().values()
        parts[-2] = "".join(f'<div class="wg">{reference.reference_html(g)}</div>' for g in games)
    live = Markup('<p><a href="{}">{}</a>, to move models and change anything.</p>')
    parts.insert(1, live.format(address.page(name), handouts.live_label(address)))
    page = handouts.page(title, Markup("\n".join(parts)))
    return _NOTEBOOK_LINK.sub(lambda found: f'href="{_file(found[1])}', page)


def _in_place_of_view(name: str, frames: int) -> str:
    if name in catalogue.lessons():
        return handouts.player(rules.section(name).opening, frames)
    if name == _INDEX:
        return reference.searchable_index()
    if name == _SCENARIOS:
        entry = Markup('<li><a href="{}">{}</a></li>')
        listed = [entry.format(_play_file(id), s.title) for id, s in scenarios.shipped().items()]
        return f"<h2>Step through a scenario</h2><ul>{''.join(listed)}</ul>"
    return ""


def _still(cell: dict[str, Any], explained: Callable[[str], str]) -> str:
    if cell["cell_type"] == "markdown":
        return explained(str(mistune.html("".join(cell["source"]))))
    stored = ("".join(each.get("data", {}).get("text/html", "")) for each in cell["outputs"])
    return _STYLESHEET.sub("", "".join(stored))

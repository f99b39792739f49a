"""The whole workbook as static pages: each notebook's prose and answers, with a handout in
place of its live panel."""

import ast
import json
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import mistune
from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue
from wargame.errors import InputError
from wargame.files import documents, scenarios, workbook
from wargame.files.addresses import Address
from wargame.render import glossary, handouts, reference

FRAMES = 200
"""For each section. A lone handout has more, but the site makes twenty."""
_START, _SCENARIOS, _INDEX = "start", "scenarios", "rules-index"
_OUR_MARK = b'<meta name="generator" content="wargame">'
_NOTEBOOK_LINK = re.compile(r'href="([\w-]+)\.ipynb(?:\?[^"]*)?')


def publish(folder: Path, address: Address, frames: int = FRAMES) -> Iterator[Path]:
    """Write every page, and name each as it is done. Nobody else's file is written over."""
    notebooks = workbook.notebooks()
    jobs = {
        _file(name): partial(_page, name, text, address, frames) for name, text in notebooks.items()
    }
    jobs |= {_play_file(id): partial(_play, id, address) for id in scenarios.titles()}
    for path in (folder / name for name in jobs):
        with documents.naming(path):
            if path.exists() and _OUR_MARK not in documents.read_bytes(path):
                raise InputError("was not made by `wargame site`; move it, or use another folder")
            folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        for name, made in [(name, pool.submit(job)) for name, job in jobs.items()]:
            with catalogue.sparing_the_others(name):
                documents.write(folder / name, made.result())
            if name not in catalogue.FAULTS:
                yield folder / name
    if catalogue.FAULTS:
        raise InputError("; ".join(f"{id} is left out: {e}" for id, e in catalogue.FAULTS.items()))


def _play(id: str, address: Address) -> str:
    back = [("All the scenarios", _file(_SCENARIOS))]
    return handouts.handout(scenarios.scenario(id), address, beside=back)


def _file(notebook: str) -> str:
    return "index.html" if notebook == _START else f"{notebook}.html"


def _play_file(id: str) -> str:
    return f"scenario-{id}.html"


def _page(name: str, notebook: str, address: Address, frames: int) -> str:
    cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(notebook)["cells"]]
    title, explained = cells[0][1].partition("\n")[0].lstrip("# "), glossary.for_page(name)
    parts, names, view = [], dict[str, Any](), _in_place_of_view(name, frames)
    for kind, source in cells:
        if kind == "markdown":
            parts.append(str(explained(str(mistune.html(source)))))
        elif kind == "code" and (shown := _run(source, names)):
            parts.append(str(view or (shown.still() if hasattr(shown, "still") else shown.data)))
            view = ""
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
        listed = [entry.format(_play_file(id), title) for id, title in scenarios.titles().items()]
        return f"<h2>Step through a scenario</h2><ul>{''.join(listed)}</ul>"
    return ""


def _run(source: str, names: dict[str, Any]) -> Any:
    """A shipped notebook's cell, for its last line's view. Its stored output lacks the pictures."""
    *statements, last = ast.parse(source).body
    viewed = isinstance(last, ast.Expr)
    exec(ast.unparse(ast.Module(statements if viewed else [*statements, last], [])), names)
    return eval(ast.unparse(last), names) if viewed else None

"""A server with the real pages and, beside them, the pages that they are measured against."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from scripts.browser import Server, workbook
from wargame.core import catalogue
from wargame.core.catalogue import NOTEBOOKS
from wargame.files.workbook import KERNEL

MOVING = tuple(catalogue.lessons())
"""The pages that have a slider to move."""
EMPTY = "import bqplot\nbqplot.Figure()"
FLOOR = """
import bqplot as bq, ipywidgets as w
scales = {axis: bq.LinearScale(min=0, max=100) for axis in "xy"}
line = bq.Lines(x=[0, 100], y=[0, 50], scales=scales)
slider = w.IntSlider(50)
slider.observe(lambda change: setattr(line, "y", [0, change.new]), "value")
w.VBox([slider, bq.Figure(marks=[line])])
"""


@contextmanager
def served(*, stock: bool = False) -> Iterator[Server]:
    """A `stock` server is JupyterLab with Voilà, as they come."""
    formats: Any = nbformat
    pages = {"empty": EMPTY, "floor": FLOOR} | {
        f"interact-{id}": f"from benchmarks.interact import page\npage({id!r})" for id in MOVING
    }
    with TemporaryDirectory() as folder:
        shutil.copytree(NOTEBOOKS, folder, dirs_exist_ok=True)
        for name, code in pages.items():
            cells = [formats.v4.new_code_cell(code)]
            notebook = formats.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
            formats.write(notebook, Path(folder, f"{name}.ipynb"))
        command = [sys.executable, "-m", "wargame", "--folder", folder]
        if stock:
            command[2:] = ["jupyterlab", "--ip=127.0.0.1", "--allow-root", "--notebook-dir", folder]
        with workbook(command, {"PYTHONPATH": str(NOTEBOOKS.parent)}) as server:
            yield server

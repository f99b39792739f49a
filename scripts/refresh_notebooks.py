"""Run notebooks and store their outputs, which are what nbval checks and what a reader first sees.

python -m scripts.refresh_notebooks [NOTEBOOK ...]
"""

import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from wargame.core.catalogue import NOTEBOOKS
from wargame.files.workbook import KERNEL


def refresh(path: Path) -> None:
    formats: Any = nbformat
    notebook = formats.read(path, as_version=4)
    NotebookClient(notebook, kernel_name="python3", record_timing=False).execute()
    title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}, "title": title}
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"
        for output in cell.get("outputs", ()):
            # A stored widget has no model to show; without it the still picture is shown.
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    formats.write(notebook, path)


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(NOTEBOOKS.glob("*.ipynb")):
        refresh(each)
        print(each.name)

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

import wargame
from tests.support import ROOT, every_section
from wargame.core import catalogue


@every_section
def test_each_section_has_a_page_to_the_standard(id):
    cells = nbformat.read(ROOT / "notebooks" / f"{id}.ipynb", as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert f'Panel("{id}")' in code
    assert code.count(".case(") >= 2
    assert ".tasks()" in code and ".quiz()" in code and ".links()" in code
    assert (".examples()" in code) == bool(wargame.section(id).orders)
    assert "## The mistake" in prose


@pytest.mark.parametrize("file", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda f: f.stem)
def test_a_stored_notebook_reads_without_a_kernel(file):
    notebook = nbformat.read(file, as_version=4)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        assert cell.cell_type != "code" or cell.execution_count
        for output in cell.get("outputs", ()):
            assert set(output.data) == {"text/html", "text/plain"}
            assert "<style>" not in output.data["text/html"]
    assert file.read_text("utf-8").count("<img") == (
        file.stem in (*catalogue.lessons(), "scenarios", "scenario-builder")
    )


def test_changing_a_number_in_the_data_makes_nbval_fail(tmp_path):
    shutil.copytree(ROOT / "wargame", tmp_path / "wargame")
    shutil.copytree(ROOT / "data", tmp_path / "wargame" / "data")
    shutil.copytree(ROOT / "notebooks", tmp_path / "wargame" / "notebooks")
    shutil.copy(ROOT / "notebooks" / "coc-turrets.ipynb", tmp_path)

    def nbval():
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "tests.notebooks",
            "--nbval",
            "coc-turrets.ipynb",
        ]
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert nbval().returncode == 0
    values = tmp_path / "wargame" / "data" / "coc" / "values.toml"
    save = 'label = "Armour die needed to save"\nvalue = '
    values.write_text(values.read_text("utf-8").replace(f"{save}5", f"{save}4"), "utf-8")
    changed = nbval()
    assert changed.returncode == 1
    assert "Cell outputs differ" in changed.stdout

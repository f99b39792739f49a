import json
import os
import sys

import nbformat
import psutil
import pytest

from scripts.browser import workbook
from scripts.refresh_notebooks import KERNEL

REPORT = """
import json, os, beside
from IPython.display import HTML
HTML(f"<samp>{json.dumps([os.getpid(), os.environ['QUERY_STRING'], beside.WORD])}</samp>")
"""


@pytest.fixture
def command(tmp_path):
    cells = [nbformat.v4.new_code_cell(REPORT)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "report.ipynb")
    (tmp_path / "beside.py").write_text("WORD = 'found'")
    return sys.executable, "-m", "wargame", "--folder", str(tmp_path)


def report(server, browser, query):
    with server.visit(browser, f"voila/render/report.ipynb?{query}") as page:
        return json.loads(page.locator("samp").inner_text())


def spare_of(server, after=None):
    """The server's other children are short-lived, and may go while they are looked at."""
    everything = psutil.process_iter(["ppid", "cmdline"])
    children = (each for each in everything if each.info["ppid"] == server.pid and each != after)
    return next(each for each in children if "wargame.server.spare" in (each.info["cmdline"] or ()))


def test_each_page_takes_a_waiting_kernel_of_its_own_which_ends_with_it(browser, command):
    with workbook(command) as server:
        spare = spare_of(server)
        assert report(server, browser, "first=1") == [spare.pid, "first=1", "found"]
        second = spare_of(server, after=spare)
        assert report(server, browser, "second=2") == [second.pid, "second=2", "found"]
        kernel = spare_of(server, after=second)
        with server.live(browser, "coc-smoke"):
            assert kernel.net_connections()
        assert psutil.wait_procs([kernel], timeout=60)[0] == [kernel]

        # A page still opens if the one that was waiting has died.
        spare_of(server).kill()
        assert report(server, browser, "again=1")[1:] == ["again=1", "found"]


def test_the_spare_does_not_outlive_a_server_that_is_killed(command):
    with workbook(command) as server:
        spare = spare_of(server)
        psutil.Process(server.pid).kill()
        _, left = psutil.wait_procs([spare], timeout=15)
        # With its parent gone, there may be nobody to collect it.
        assert not left or spare.status() == psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_one_ctrl_c_in_a_terminal_stops_the_server(command, tmp_path):
    import pexpect

    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path), "JUPYTER_CONFIG_DIR": str(tmp_path)}
    arguments = [*command[1:], "--no-browser", "--port=0"]
    with pexpect.spawn(command[0], arguments, env=env, timeout=60) as terminal:
        terminal.expect("is running at")
        terminal.sendintr()
        assert terminal.expect([pexpect.EOF, "y/"]) == 0


def test_a_misspelt_key_in_a_cell_is_one_line_on_the_page(browser, command, tmp_path):
    code = 'import wargame\nwargame.Panel("coc-turrets").case("Still", {"movment_dice": 0})'
    cells = [nbformat.v4.new_code_cell(code)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    with workbook(command) as server, server.visit(browser, "voila/render/mine.ipynb") as page:
        assert page.locator(".jp-OutputArea-output").inner_text().strip() == (
            "InputError: movment_dice: unknown key 'movment_dice'; did you mean 'movement_dice'?"
        )

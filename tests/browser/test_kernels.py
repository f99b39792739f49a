import json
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


def spare_of(server):
    """The server's other children are short-lived, and may go while they are looked at."""
    everything = psutil.process_iter(["ppid", "cmdline"])
    children = (each for each in everything if each.info["ppid"] == server.pid)
    return next(each for each in children if "wargame.server.spare" in (each.info["cmdline"] or ()))


def gone(process):
    """Its parent may be gone too, and leave nobody to collect it."""
    _, left = psutil.wait_procs([process], timeout=15)
    return not left or process.status() == psutil.STATUS_ZOMBIE


def test_a_page_takes_the_kernel_that_was_waiting_and_it_ends_when_the_reader_leaves(
    browser, command
):
    with workbook(command) as server:
        spare = spare_of(server)
        assert report(server, browser, "first=1") == [spare.pid, "first=1", "found"]
        assert gone(spare)
        pid, query, _ = report(server, browser, "second=2")
        assert pid != spare.pid and query == "second=2"


def test_a_page_opens_though_the_spare_has_died(browser, command):
    with workbook(command) as server:
        spare = spare_of(server)
        spare.kill()
        assert report(server, browser, "again=1")[1:] == ["again=1", "found"]


def test_the_spare_does_not_outlive_a_server_that_is_killed(command):
    with workbook(command) as server:
        spare = spare_of(server)
        psutil.Process(server.pid).kill()
        assert gone(spare)

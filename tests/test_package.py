import ast
import subprocess
import sys
import tomllib

from tests.support import EXAMPLES, ROOT
from wargame.core.catalogue import games

GAMES = {game.package for game in games().values()}
LAYERS = ["errors", "dice", "table", "core", "rules", "play", "files", "render", "views"]
LAYERS += ["server", "cli"]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}".split(".") for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (each.name.split(".") for each in node.names)


def test_imports_run_one_way_and_only_views_have_widgets():
    for place, layer in enumerate(LAYERS):
        for file in (ROOT / "wargame" / layer).rglob("*.py"):
            for name in imports(file):
                package, inner = [*name, ""][:2]
                assert package != "wargame" or inner not in LAYERS[place + 1 :], file
                if layer != "views":
                    assert package not in ("bqplot", "ipywidgets") and inner != "views", file
                if layer != "rules":
                    assert not GAMES & set(name), f"{file} knows a game by name"


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join(file.parent.relative_to(ROOT).parts)
        for file in ROOT.glob("wargame/**/__init__.py")
    }
    assert set(listed["packages"]) == found | {"wargame.data", "wargame.notebooks"}


def test_binder_and_the_tests_pin_the_same_versions():
    binder, tests = ((ROOT / each / "requirements.txt").read_text() for each in ("binder", "tests"))
    pins = [{line.split()[0] for line in text.splitlines()} for text in (binder, tests)]
    assert pins[0] <= pins[1]
    assert all("==" in pin for pin in pins[1])


def test_resolving_a_file_loads_nothing_heavy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "wargame",
        "resolve",
        EXAMPLES / "coc-turrets.toml",
    ]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "shapely" in loaded
    assert not loaded & {"ipywidgets", "bqplot", "pandas", "jinja2", "IPython"}

import ast
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter

from tests.support import EXAMPLES, ROOT
from wargame.core.catalogue import games

GAMES = {game.package.rpartition(".")[2] for game in games().values()}
LAYERS = ["errors", "table", "wording", "dice", "scene", "core", "forms", "kit", "rules", "play"]
LAYERS += ["files", "render", "views", "server", "cli"]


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


def test_no_imports_go_in_a_circle():
    """Even one that is only for type checking, or inside a function."""
    files = [f for layer in LAYERS for f in ROOT.glob(f"wargame/{layer}/**/*.py")]
    modules = {".".join(f.relative_to(ROOT).with_suffix("").parts): f for f in files}
    needs = {
        name: {".".join(each[:end]) for each in imports(file) for end in (None, -1)}
        & modules.keys()
        for name, file in modules.items()
    }
    assert len(list(TopologicalSorter(needs).static_order())) == len(files) > 90
    assert "wargame.play.battle.orders" in needs["wargame.play.battle.battle"]


def test_the_games_import_from_the_kit_alone():
    for game in GAMES:
        for file in (ROOT / "wargame" / "rules" / game).glob("*.py"):
            ours = [name[1:3] for name in imports(file) if name[0] == "wargame"]
            assert all(name[0] == "kit" or name == ["rules", game] for name in ours), file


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

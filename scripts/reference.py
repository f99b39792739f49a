"""Write docs/reference/: each game's clauses, readings, values, units and keys, from data/.

python -m scripts.reference
"""

import ast
import inspect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import zip_longest
from pathlib import Path
from types import ModuleType
from typing import Any

import wargame
from wargame import kit
from wargame.core import catalogue
from wargame.core.fields import Control
from wargame.core.model import Model
from wargame.core.piece import Unit, sheet_rows

FOLDER = Path(__file__).parent.parent / "docs" / "reference"


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _allowed(control: Control) -> str:
    choices = ", ".join(map(str, control.choices))
    if control.kind in ("words", "list"):
        return f"a list of up to {control.high}" + (f" from {choices}" if choices else "")
    if control.kind in ("whole", "real"):
        return f"{control.low:g} to {control.high:g}{control.unit}"
    plain = {"angle": "degrees", "flag": "true, false", "point": "a position", "text": "text"}
    return plain.get(control.kind, choices)


def _is_part(control: Control) -> bool:
    return isinstance(control.item, type) and issubclass(control.item, Model)


def _keys(model: type[Model], parts: dict[type[Model], None]) -> str:
    rows = []
    for name, control in model.controls().items():
        default, allowed = model.model_fields[name].default, _allowed(control)
        shown = "the unit's" if control.figure else "none" if default is None else _literal(default)
        if _is_part(control):
            parts[control.item] = None
            allowed = f"{allowed}: " * bool(allowed) + control.item.__name__
            shown = getattr(default, "unit", "")
        rows.append(
            (f"`{name}`", ". ".join(filter(None, (control.label, control.help))), allowed, shown)
        )
    return _table(("key", "meaning", "allowed", "default"), rows)


def _blocks(game: catalogue.Game) -> Iterator[str]:
    yield f"# {game.title}: reference"
    yield f"{game.credit}\n\nThis page is made from `data/{game.id}/` and the code by `make docs`."
    yield "## Clauses"
    yield _table(
        ("id", "page", "rule"),
        ((catalogue.citation(id), each.section, each.summary) for id, each in game.clauses.items()),
    )
    yield "## Readings\n\nThe first choice is the default."
    for reading in game.readings.values():
        choices = (f"- `{id}`: {c.label}. {c.argument}" for id, c in reading.choices.items())
        yield f"**`{reading.id}`** {reading.question}\n\n" + "\n".join(choices)
    yield "## Values"
    yield _table(
        ("id", "meaning", "value", "status"),
        (
            (
                f"`{id}`",
                v.control.label,
                _literal(v.default),
                ": ".join(filter(None, (v.status, v.source))),
            )
            for id, v in game.values.items()
        ),
    )
    parts: dict[type[Model], None] = {}
    yield f"## Keys\n\nThe classes are in `{game.package}`."
    for section in map(wargame.section, game.lessons):
        yield f"### {section.id}: {section.situation.__name__}"
        yield _keys(section.situation, parts)
    done = 0
    while done < len(parts):
        part = list(parts)[done]
        done += 1
        yield f"### {part.__name__}"
        yield _keys(part, parts)
        if issubclass(part, Unit):
            rows = [row for unit in sheet_rows(part.sheet).values() for row in unit]
            known = " or ".join(f"`{name}`" for name in ("stated", "sourced") if name in rows[0])
            yield f"The units below are built in. Figures not listed under {known} are assumed."
            yield _table(list(rows[0]), (list(row.values()) for row in rows))


def page(game: catalogue.Game) -> str:
    return "\n\n".join(_blocks(game)) + "\n"


def kit_page() -> str:
    """Each name that a game imports, under the module that explains it in full."""
    source = ast.parse(inspect.getsource(kit))
    blocks = [
        "# The kit",
        "Import these from `wargame.kit`. [The tutorial](../tutorial.md) shows how.",
    ]
    for line in (each for each in source.body if isinstance(each, ast.ImportFrom)):
        module = import_module(str(line.module))
        blocks += [f"## {line.module}", _summary(module.__doc__ or "")]
        rows = [_entry(module, each.name) for each in line.names]
        blocks.append(_table(("name", "is"), rows))
    return "\n\n".join(blocks) + "\n"


def _entry(module: ModuleType, name: str) -> tuple[str, str]:
    thing = getattr(module, name)
    text = thing.__doc__ or "" if inspect.ismodule(thing) else _written(module)[name]
    return f"`{name}{_arguments(thing)}`", _summary(text)


@cache
def _written(module: ModuleType) -> dict[str, str]:
    """Each name's docstring. That of an alias or a constant is only to be found in the source."""
    found: dict[str, str] = {}
    body = ast.parse(inspect.getsource(module)).body
    for node, after in zip_longest(body, body[1:]):
        match node, after:
            case ast.FunctionDef() | ast.ClassDef(), _:
                found[node.name] = ast.get_docstring(node) or ""
            case (
                ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = text
            case ast.ImportFrom(str(source)), _ if source.startswith("wargame."):
                found = _written(import_module(source)) | found
    return found


def _summary(text: str) -> str:
    return " ".join(text.split("\n\n")[0].split())


def _arguments(thing: Any) -> str:
    modelled = isinstance(thing, type) and issubclass(thing, Model | BaseException)
    if (
        modelled
        or not getattr(thing, "__module__", "").startswith("wargame")
        or not callable(thing)
    ):
        return ""
    return f"({', '.join(inspect.signature(thing).parameters)})"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "kit.md").write_text(kit_page(), "utf-8")
    for each in catalogue.games().values():
        (FOLDER / f"{each.name}.md").write_text(page(each), "utf-8")

"""Declaring a situation's fields. Their bounds and labels become the page's controls."""

from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, Field

from wargame.errors import InputError, quoted

T = TypeVar("T")

# A tiny negative angle rounds to 360, hence the second modulo.
Heading = Annotated[float, AfterValidator(lambda degrees: degrees % 360 % 360)]
"""The type of a field that takes any number of degrees, and keeps it from 0 to 360."""

Kind = Literal[
    "whole", "real", "angle", "flag", "choice", "text", "point", "words", "group", "list"
]
NUMERIC: tuple[Kind, ...] = ("whole", "real", "angle")


@dataclass(frozen=True)
class Control:
    """One thing that a user can set, and its present value."""

    path: str
    label: str
    kind: Kind
    value: Any = None
    low: float | None = None
    high: float | None = None
    """The bounds of a number; for words, text and lists, of the length."""
    step: float = 1
    unit: str = ""
    choices: tuple[Any, ...] = ()
    labels: tuple[str, ...] = ()
    """What to call each choice, where its own word is not enough."""
    help: str = ""
    optional: bool = False
    """None is allowed too."""
    figure: bool = False
    """It is one of a unit's figures, filled in from the roster."""
    wear: bool = False
    """It records what the fighting has done to a piece, which another in its place is spared."""
    memory: bool = False
    """It records what a piece has done this turn, and is cleared when the turn ends."""
    rulebook: bool = False
    """It is copied from the player's own charts, and the default is only a stand-in."""
    item: Any = None
    """The type of a group, or of each entry in a point, words or a list."""

    def checked(self, value: Any) -> float:
        """The value, if it is a number within this control's bounds."""
        assert self.low is not None and self.high is not None
        return checked_number(value, self.low, self.high, self.kind == "whole", self.path)


def checked_number(value: Any, low: float, high: float, whole: bool, path: str = "") -> float:
    if not isinstance(value, int | float) or not low <= value <= high or (whole and value % 1):
        kind = "whole number" if whole else "number"
        raise InputError(
            f"should be a {kind} from {low:.12g} to {high:.12g}, not {quoted(value)}", path
        )
    return int(value) if whole else float(value)


def field(
    default: T,
    label: str,
    low: float | None = None,
    high: float | None = None,
    *,
    unit: str = "",
    step: float | None = None,
    help: str = "",
    figure: bool = False,
    wear: bool = False,
    memory: bool = False,
    rulebook: bool = False,
) -> T:
    """A field with its label and bounds. For a tuple or a string the bounds are on its length."""
    sized = isinstance(default, tuple | str)
    bounds: dict[str, Any] = dict(
        zip(("min_length", "max_length") if sized else ("ge", "le"), (low, high), strict=True)
    )
    shown: dict[str, Any] = {"low": low, "high": high, "unit": unit, "help": help}
    shown |= {"figure": figure, "wear": wear, "memory": memory, "rulebook": rulebook}
    if step:
        shown["step"] = step
    declared: T = Field(default, title=label, json_schema_extra=shown, **bounds)
    return declared


def angle(default: T, label: str, *, relative: bool = False, help: str = "") -> T:
    """A `Heading` field. The slider for a `relative` one is centred on straight ahead."""
    low, high = (-180, 180) if relative else (0, 359)
    shown: dict[str, Any] = {"low": low, "high": high, "help": help}
    shown |= {"kind": "angle", "step": 1, "unit": "°"}
    return Field(default, title=label, json_schema_extra=shown)


@cache
def fields_of(model: type[BaseModel]) -> dict[str, Control]:
    """A blank control for each field that was declared with `field` or `angle`."""
    return {
        name: Control(name, info.title, **{**_typed(info.annotation), **info.json_schema_extra})
        for name, info in model.model_fields.items()
        if info.title and isinstance(info.json_schema_extra, dict)
    }


def _typed(annotation: Any) -> dict[str, Any]:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _typed(args[0])
    if origin in (Union, UnionType):
        return {**_typed(next(arg for arg in args if arg is not NoneType)), "optional": True}
    if origin is Literal:
        return {"kind": "choice", "choices": args}
    if origin is tuple and args[-1] is not Ellipsis:
        return {"kind": "point", "item": args[0], "step": _typed(args[0]).get("step", 1)}
    if origin is tuple:
        entry = _typed(args[0])
        if entry["kind"] in ("group", "point"):
            return {"kind": "list", "item": args[0]}
        return {"kind": "words", "item": args[0], "choices": entry.get("choices", ())}
    if annotation is float:
        return {"kind": "real", "step": 0.5}
    if kind := {int: "whole", bool: "flag", str: "text"}.get(annotation):
        return {"kind": kind}
    return {"kind": "group", "item": annotation}

"""The templates. Everything passed to them is escaped, so users' text stays text."""

from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wargame import wording
from wargame.core.catalogue import place
from wargame.render import text

_TEMPLATES = Environment(
    loader=PackageLoader("wargame.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "percent": wording.percent,
    "signed": wording.signed,
    "spoken": wording.spoken,
    "citation": place,
    "setting": text.setting,
    "standing": text.standing,
}


def render(template: str, **context: Any) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(context))


@cache
def stylesheet() -> Markup:
    sheets = sorted((files("wargame.render") / "templates").iterdir(), key=lambda file: file.name)
    css = "\n".join(file.read_text("utf-8") for file in sheets if file.name.endswith(".css"))
    return Markup(f"<style>{css}</style>")

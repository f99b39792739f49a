import re

import pytest

from scripts import reference
from tests.support import ROOT
from wargame.core import catalogue


@pytest.mark.parametrize("game", catalogue.games().values(), ids=catalogue.games())
def test_the_reference_matches_the_data(game):
    stored = (reference.FOLDER / f"{game.name}.md").read_text("utf-8")
    assert stored == reference.page(game), "run `make docs`"


def test_links_within_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\(([^):#]+)[)#]", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_kits_page_matches_the_kit():
    assert "|  |" not in reference.kit_page(), "a name in the kit has no docstring"
    assert (reference.FOLDER / "kit.md").read_text("utf-8") == reference.kit_page(), (
        "run `make docs`"
    )

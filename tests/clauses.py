"""With --clauses, a run fails unless every clause was cited by a ruling in its game's own tests,
and every reading was taken the other way by one."""

import pytest

from wargame.core.catalogue import games
from wargame.core.section import Section

CITED = set()


def pytest_addoption(parser):
    parser.addoption("--clauses", action="store_true", help=__doc__)


@pytest.fixture(autouse=True)
def note_what_is_cited(request, monkeypatch):
    if request.path.parent.name not in {
        game.package.rpartition(".")[2] for game in games().values()
    }:
        return
    resolve = Section.resolve

    def noting(*args):
        ruling = resolve(*args)
        CITED.update(ruling.rules, (each.id for each in ruling.basis if each.changed))
        return ruling

    monkeypatch.setattr(Section, "resolve", noting)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    CITED.update(getattr(node, "workeroutput", {}).get("cited", ()))


def pytest_sessionfinish(session):
    config = session.config
    if hasattr(config, "workeroutput"):
        config.workeroutput["cited"] = sorted(CITED)
    elif config.option.clauses:
        wanted = {id for game in games().values() for id in (*game.clauses, *game.readings)}
        if untested := sorted(wanted - CITED):
            print(f"\nFAILED: no ruling in its game's tests cites {', '.join(untested)}")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

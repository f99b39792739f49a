import gc

import pytest
from hypothesis import HealthCheck, settings

from wargame.core import checks

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees or changes the house rules and units of whoever runs it."""
    monkeypatch.setenv("WARGAME_HOME", str(tmp_path / "home"))
    checks.take_up({})


def pytest_collection_finish():
    """By now there is much in memory that stays, and looking through it for garbage is slow."""
    gc.freeze()
    gc.set_threshold(50_000)

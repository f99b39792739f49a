"""nbval compares each view's text, which holds its numbers, and not the picture beside it."""


def pytest_collectstart(collector):
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)

import gc
import os
import sys

import pytest

from tests.depth import ALL_TESTS

# Tests play a month's turns in seconds.
os.environ["FLAGPLOT_COMMANDS_A_MINUTE"] = "0"

gc.disable()  # until the tests are collected: loading code makes no garbage


def pytest_collection_finish():
    """Recorded games are millions of objects that last, and searching them finds nothing."""
    gc.freeze()
    gc.set_threshold(5_000, 100, 100)
    gc.enable()


def pytest_unconfigure():
    gc.freeze()  # or Python's last act is to search them all


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not ALL_TESTS:
        pytest.skip("slow: `make test-all` runs it")


@pytest.fixture
def real_replays():
    """Ask for this to have a finished game's replay drawn, which takes seconds."""


@pytest.fixture(autouse=True)
def quick_replays(request, monkeypatch):
    if "bot.referee.reports.debrief" in sys.modules and "real_replays" not in request.fixturenames:
        monkeypatch.setattr("bot.referee.reports.debrief.animate", lambda *_: b"a replay")

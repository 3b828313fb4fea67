import logging

import pytest

from renders.plot import Plot
from tests.referee.club import Club


def sketch(view, *, small=False, extra=(), **_):
    """In place of a picture, everything from which one would be drawn."""
    drawn = f"{'preview' if small else 'plot'} {view.viewpoint} {view.model_dump_json()} {extra}"
    return Plot(f"{view.turn}.png", drawn.encode(), "", view.turn, view.viewpoint)


@pytest.fixture
def database_url(tmp_path):
    """A new, empty database at each call."""
    return lambda name="club": f"sqlite:///{tmp_path}/{name}.db"


@pytest.fixture
def open_club(database_url, monkeypatch):
    for module in ("dispatches", "intel"):
        monkeypatch.setattr(f"bot.referee.{module}.draw_plot", sketch)
    clubs = []

    def opened(**settings):
        clubs.append(Club(database_url(f"club{len(clubs)}"), **settings))
        return clubs[-1]

    yield opened
    for club in clubs:
        club.close()


@pytest.fixture
def club(open_club):
    return open_club()


@pytest.fixture(autouse=True)
def no_hidden_faults(request, caplog):
    """The referee survives its own faults, so a test that does not read the log must cause none."""
    yield
    if "caplog" not in request.function.__code__.co_varnames:
        records = caplog.get_records("call")
        assert not [record.getMessage() for record in records if record.levelno >= logging.ERROR]

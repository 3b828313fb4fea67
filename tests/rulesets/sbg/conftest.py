import pytest

from game.rulesets.sbg.battle.context import Battle
from tests.rulesets.sbg.sea import LoadedDice


@pytest.fixture
def dice(monkeypatch):
    loaded = LoadedDice()
    monkeypatch.setattr(Battle, "roll", lambda battle, sides, *key: loaded.roll(sides, *key))
    return loaded

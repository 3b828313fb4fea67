from game.core import registry
from game.rulesets.harpoon.writer import HarpoonWriter


def test_a_missile_boat_has_no_part_until_her_missiles_are_in_service():
    tables = registry.tables("harpoon")
    assert HarpoonWriter(tables, 1984).rated("Helsinki") is None
    assert HarpoonWriter(tables, 1990).rated("Helsinki").rating > 0

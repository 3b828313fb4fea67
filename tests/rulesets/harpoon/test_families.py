"""Which families of weapon and sensor a simulation holds a scenario to."""

import pytest

from game.core import registry
from game.core.simulation import simulate
from tests.rulesets.harpoon.sea import battle, unit


def families(blue, red, **weather):
    return battle(blue, red, **weather).match.engine.in_play()


def test_anti_submarine_arms_count_only_against_a_submarine():
    escorts = [unit("Krivak", "Krivak III"), unit("Knox", "Knox", 90, 5)]
    arms = {"mortar", "standoff ASW weapon", "homing torpedo", "hull sonar", "towed array"}
    assert not arms & set(families(escorts, [unit("Boat", "Osa II", 0, 50)]))
    assert arms <= set(families(escorts, [unit("Boat", "Type 209", 0, 50)]))


def test_a_towed_array_needs_water_to_tow_it_in():
    forces = [unit("Knox", "Knox")], [unit("Boat", "Type 209", 0, 50)]
    assert "towed array" not in families(*forces, water_m=60)


def test_a_loadout_decides_what_an_aircraft_brings():
    def brought(loadout):
        return set(families([unit("Intruder", "A-6E", loadout=loadout)], []))

    assert brought("guided") - brought("bombs") == {
        "guided air-to-surface weapon",
        "laser designator",
    }
    assert brought("bombs") - brought("guided") == {"bomb"}


def test_an_air_search_radar_is_not_expected_to_find_sea_skimmers():
    frigate = [unit("Frigate", "Perry")]
    assert "air-search radar" not in families(frigate, [unit("Boat", "Houdong", 0, 50)])
    assert "air-search radar" in families(frigate, [unit("Boat", "Osa II", 0, 50)])


@pytest.mark.slow
def test_members_are_named_as_the_engine_records_them():
    summary = simulate(registry.scenario("harpoon/tutorial"), 1)
    used = {family for family, games in summary.families.items() if games}
    assert {"ESM", "surface-search radar", "air-search radar", "anti-ship missile"} <= used

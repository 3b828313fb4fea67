"""Ships, submarines and aircraft, moved by typed orders."""

import pytest
from pytest import approx

from game.core.geo import land
from game.core.geo.sphere import distance_nm
from tests.rulesets.harpoon.sea import MIDDLE, aboard, battle, held, own, run, share, told, unit

OFF_QATAR = (51.9, 25.3)


def test_a_ship_gathers_way_and_comes_round():
    table = battle([unit("Ship", "Spruance")], [])
    speeds = [
        own(run(table, 3, blue="Ship: course 090, speed 30"), "Ship").speed_kt for _ in range(5)
    ]
    assert speeds == [6, 16, 26, 30, 30] and own(table, "Ship").course_deg == 90


def test_a_heavy_sea_slows_a_small_hull_first():
    table = battle(
        [unit("Boat", "Osa II", speed=36), unit("Carrier", "Nimitz", 90, 9, speed=30)],
        [],
        sea_state=6,
    )
    assert "only 21 kt" in table.order("blue", "Boat: speed 36").orders[0].notes[0]
    run(table, 6)
    assert (own(table, "Boat").speed_kt, own(table, "Carrier").speed_kt) == (21, 30)


def test_a_ship_on_a_plain_course_stops_short_of_land():
    table = battle([unit("Ship", "Perry", origin=OFF_QATAR, course=270, speed=25)], [])
    run(table, 90)
    assert told(table).count("stops with land ahead") == 1
    assert own(table, "Ship").speed_kt == 0 and not land.is_land(own(table, "Ship").point)
    assert own(run(table, 15, blue="Ship: course 090"), "Ship").speed_kt == 25


def test_a_ship_with_a_broken_rudder_runs_aground():
    ship = unit("Ship", "Perry", origin=OFF_QATAR, course=270, speed=10, broken=["rudder"])
    assert "running aground" in told(run(battle([ship], []), 150))


def test_a_formation_follows_its_guide_round_a_turn():
    table = battle([unit("Guide", "Tanker", speed=12), unit("Escort", "Perry", 90, 4)], [])
    run(table, 30, blue="Escort: station 3 nm ahead of Guide")
    run(table, 45, blue="Guide: course 090")
    guide, escort = own(table, "Guide"), own(table, "Escort")
    assert distance_nm(guide.point, escort.point) == approx(3, abs=0.2)
    assert (escort.course_deg, escort.speed_kt) == approx((90, 12), abs=1.5)


def test_a_zigzag_swings_about_the_base_course():
    table = run(
        battle([unit("Ship", "Perry", speed=15)], []), 3, blue="Ship: zigzag 30 every 6 min"
    )
    assert {own(run(table, 3), "Ship").course_deg for _ in range(4)} == {30, 330}


def test_a_ram_damages_both_ships():
    table = battle([unit("Ship", "Knox", speed=15, radar=True)], [unit("Tanker", "Tanker", 0, 3)])
    run(table, 30, blue="Ship: weapons hold, ram T1")
    assert "collision" in told(table) and "collision" in told(table, "red")


def test_a_submarine_dives_by_levels_and_no_deeper_than_hull_or_water():
    table = battle([unit("Boat", "Los Angeles", speed=8)], [], water_m=260)
    assert "no deeper than intermediate 4" in table.refusal("blue", "Boat: depth deep 1")
    run(table, 3, blue="Boat: depth intermediate IV")
    assert "depth intermediate 2" in own(table, "Boat").status
    assert "depth intermediate 4" in own(run(table, 3), "Boat").status
    assert "surfaced" in own(run(table, 9, blue="Boat: emergency blow"), "Boat").status


def test_a_sprint_drains_the_battery_and_the_snorkel_restores_it():
    table = run(battle([unit("Boat", "Type 209", speed=14)], []), 60)
    assert own(table, "Boat").fuel_pct == approx(100 * 63 / 75, abs=0.1)
    assert "battery is down" in told(run(table, 300))
    assert own(run(table, 60), "Boat").speed_kt == 3
    run(table, 63, blue="Boat: speed 5, snorkel on")
    assert own(table, "Boat").fuel_pct == approx(100 * 21 / 75, abs=2)


def test_an_air_independent_boat_creeps_without_touching_her_battery():
    assert own(run(battle([unit("Boat", "Götland", speed=5)], []), 240), "Boat").fuel_pct == 100


def test_a_helicopter_goes_out_comes_home_at_bingo_and_goes_out_again():
    table = battle([unit("Ship", "Perry", speed=15), aboard("Seahawk", "SH-60B", "Ship")], [])
    run(table, 360, blue="Seahawk: station 80 nm ahead of Ship")
    story = told(table)
    assert "bingo" in story and "has landed" in story and story.count("airborne") == 2
    assert own(table, "Seahawk").state == "active"


def test_a_ship_launches_and_recovers_her_helicopter():
    table = battle([unit("Ship", "Perry", speed=15), aboard("Seahawk", "SH-60B", "Ship")], [])
    assert own(run(table, 30, blue="Ship: launch Seahawk"), "Seahawk").state == "active"
    assert distance_nm(own(table, "Seahawk").point, own(table, "Ship").point) < 1
    assert own(run(table, 6, blue="Ship: recover Seahawk"), "Seahawk").state == "aboard"


def test_return_then_arm_then_launch_is_one_order():
    helicopter = unit("Seahawk", "SH-60B", 0, 20, base="Ship")
    table = battle([unit("Ship", "Perry"), helicopter], [])
    run(table, 45, blue="Seahawk: return then arm asw, launch")
    assert own(table, "Seahawk").state == "active" and own(table, "Seahawk").stores["Mk46"] == 2


def test_an_aircraft_with_nowhere_to_land_runs_dry():
    table = run(battle([unit("Jet", "Sea Harrier", fuel_pct=10)], []), 30)
    assert "ran out of fuel" in told(table) and own(table, "Jet").state == "lost"


def test_afterburner_burns_far_more_than_cruise():
    table = battle([unit("Slow", "F-16C"), unit("Fast", "F-16C")], [])
    run(table, 3, blue="Fast: speed afterburner")
    assert 100 - own(table, "Fast").fuel_pct > 40 * (100 - own(table, "Slow").fuel_pct)


@pytest.mark.slow
def test_a_jet_at_very_low_altitude_may_crash_and_a_helicopter_does_not():
    def lost(seed, name):
        table = battle(
            [
                unit("Jet", "A-4C", altitude="very low"),
                unit("Helicopter", "Lynx", altitude="very low"),
            ],
            [],
            seed=seed,
        )
        return own(run(table, 6), name).state == "lost"

    assert 0.15 < share(20, lambda seed: lost(seed, "Jet")) < 0.7
    assert share(5, lambda seed: lost(seed, "Helicopter")) == 0


def test_a_tanker_gives_fuel_and_loses_it():
    table = battle([unit("Jet", "A-4C", fuel_pct=50), unit("Tanker", "KC-130", 0, 10)], [])
    run(table, 30, blue="Tanker: stop\nJet: refuel from Tanker")
    assert "has refuelled" in told(table) and own(table, "Jet").fuel_pct > 85
    assert own(table, "Tanker").fuel_pct < 90


def test_a_helicopter_refuels_over_a_ship_with_no_deck():
    table = battle([unit("Ship", "Gearing"), unit("Lynx", "Lynx", 0, 2, fuel_pct=40)], [])
    assert own(run(table, 15, blue="Lynx: refuel from Ship"), "Lynx").fuel_pct > 90


def test_flying_from_a_small_ship_in_a_gale_is_a_crash():
    table = battle([unit("Ship", "Type 21"), aboard("Lynx", "Lynx", "Ship")], [], sea_state=8)
    assert "crashed while taking off" in told(run(table, 6, blue="Lynx: launch"))


def test_a_late_arrival_obeys_orders_given_beforehand():
    table = battle(
        [unit("Ship", "Perry", arrives_min=12)], [unit("Enemy", "Osa II", 0, 5, weapons="hold")]
    )
    assert own(run(table, 9, blue="Ship: course 090, speed 20"), "Ship").point is None
    assert not held(table, "red")
    assert distance_nm(own(run(table, 15), "Ship").point, MIDDLE) > 2


def test_a_ship_withdraws_with_her_helicopter():
    table = battle([unit("Ship", "Perry"), aboard("Seahawk", "SH-60B", "Ship")], [])
    run(table, 51, blue="Ship: withdraw")
    assert own(table, "Ship").state == own(table, "Seahawk").state == "withdrawn"

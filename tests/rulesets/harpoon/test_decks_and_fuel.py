"""Getting home to a moving deck, room on it, and limits that are told rather than hidden."""

import pytest

from game.core.errors import Refusal
from tests.rulesets.harpoon.sea import BOOK, aboard, battle, chances, own, run, told, unit


@pytest.mark.slow
@pytest.mark.parametrize("speed", [15, 29])
def test_3_3_6_7_bingo_allows_for_a_ship_that_is_steaming_away(speed):
    blue = [unit("Ship", "Perry", course=90, speed=speed), aboard("Helo", "SH-60B", "Ship")]
    table = run(battle(blue, []), 300, blue="Helo: course 270")
    assert "bingo" in told(table) and "Helo has landed on Ship" in told(table)


def flight_of(count, *ships):
    helicopters = unit("King", "Sea King", 0, 5, count=count, base="Knox")
    table = battle([unit("Knox", "Knox"), *ships, helicopters], [])
    return run(table, 30, blue="\n".join(f"King {n}: return" for n in range(1, count + 1)))


def test_3_3_5_2_a_knox_holds_one_helicopter_and_the_rest_are_told():
    table = flight_of(6)
    assert [one.state for one in table.view("blue").units].count("aboard") == 1
    assert told(table).count("Knox has no room for") == 5


def test_3_3_5_2_those_with_no_room_divert_to_a_deck_that_has_some():
    table = flight_of(3, unit("Perry", "Perry", 90, 10))
    landed = [own(table, f"King {n}") for n in (1, 2, 3)]
    assert [(one.state, one.parent) for one in landed] == [
        ("aboard", "Knox"), ("aboard", "Perry"), ("aboard", "Perry")
    ]  # fmt: skip
    assert "King 2 diverts to Perry." in told(table)


def test_aircraft_that_a_scenario_crowds_aboard_keep_their_places():
    table = battle([unit("Knox", "Knox"), aboard("King", "Sea King", "Knox", count=2)], [])
    assert "Knox starts with 2 aircraft aboard, though her class holds 1." in told(table)
    run(table, 12, blue="King 1: search")
    assert own(run(table, 30, blue="King 1: return"), "King 1").state == "aboard"


@pytest.mark.parametrize(("ship", "state"), [("Perry", "aboard"), ("Knox", "lost")])
def test_3_3_5_4_recovery_gear_makes_landing_safe_one_sea_state_higher(rig, ship, state):
    rig(landing=20)
    table = battle([unit("Ship", ship), unit("Helo", "SH-2F", 0, 2, base="Ship")], [], sea_state=4)
    assert own(run(table, 9, blue="Helo: return"), "Helo").state == state


def test_3_3_4_1_3_a_missile_adds_3_to_a_low_flier_s_crash_chance(rig):
    """4% at 400 kt, so a roll of 7 crashes only with the missile's 3."""
    rig(low_flying=7, air_kill=100, radar=1)
    jet = unit("Jet", "A-4C", 0, 12, altitude="very low", course=180, speed=400)
    table = run(battle([jet], [unit("Ship", "Type 22", radar=True)]), 6)
    assert chances(table, "flew into the surface") == [7]


def test_3_2_4_an_air_independent_plant_charges_the_battery_at_a_creep():
    table = battle([unit("Boat", "Götland", speed=4, fuel_pct=50)], [])
    assert own(run(table, 60), "Boat").fuel_pct == 52


def test_3_2_a_boat_cannot_dive_in_under_20_fathoms():
    table = battle([unit("Boat", "Type 209", depth="surface")], [], water_m=30)
    assert "no deeper than surface" in table.refusal("blue", "Boat: depth periscope")


def test_7_3_2_10_jammed_planes_can_take_a_boat_below_her_greatest_depth(rig):
    rig(way=10, planes=1)
    deepest = BOOK.classes["Kilo"].deepest
    table = battle([unit("Boat", "Kilo", depth=deepest, speed=5, broken=["rudder"])], [])
    assert "lost below her greatest depth" in told(run(table, 3))


def test_a_start_that_the_class_cannot_match_is_reported():
    ship = unit("Ship", "Perry", speed=40, stores={"Harpoon": 50})
    text = told(battle([ship, unit("Boat", "Kilo", 0, 9, depth="deep 5")], []))
    assert "best speed of 29 kt, not 40" in text and "Harpoon, not 50" in text
    assert "Boat can go no deeper than" in text


@pytest.mark.parametrize(
    "change", ["Ship: damage=100", "Boat: depth=very deep", "Helo: altitude=high"]
)
def test_the_umpire_is_refused_a_value_past_a_limit(change):
    blue = [unit("Ship", "Perry"), unit("Boat", "Kilo", 0, 9), unit("Helo", "SH-60B", 90, 9)]
    with pytest.raises(Refusal, match=r"none of her|no deeper|no higher"):
        battle(blue, []).umpire(f"set blue {change}")


def test_the_receipt_warns_of_a_full_deck():
    blue = [unit("Knox", "Knox"), aboard("Own", "SH-2F", "Knox"), unit("Guest", "SH-2F", 0, 9)]
    assert "Knox has no room for it" in str(battle(blue, []).order("blue", "Knox: recover Guest"))

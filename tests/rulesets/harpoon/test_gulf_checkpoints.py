"""The self-consistent checkpoints of the book's long example (2.6), each from its own inputs."""

from pytest import approx

from game.core.geo.sphere import distance_nm
from game.rulesets.harpoon.formulas import antiair, antiship, flight, radar, sight
from game.rulesets.harpoon.formulas.antiair import AirTarget
from game.rulesets.harpoon.formulas.movement import PHASE_S, TACTICAL_S, run_nm
from tests.rulesets.harpoon.sea import BOOK, aboard, battle, events, held, own, run, told, unit

SKIMMER = AirTarget(missile=True, altitude="very low", signature="very small", speed_kt=516)


def scout(nm, altitude="medium", **weather):
    helicopter = unit("Seahawk", "SH-60B", altitude=altitude, radar=True)
    boat = unit("Boat", "Houdong", 313, nm, radar=True, speed=5)
    return battle([helicopter], [boat], **weather)


def test_0600_the_helicopter_hears_the_boats_and_they_do_not_hear_it():
    assert radar.esm_range_nm(BOOK, 3, "medium altitude", "small") == 158
    assert radar.esm_range_nm(BOOK, 2, "medium altitude", "small") == 142
    assert radar.esm_range_nm(BOOK, 3, "low altitude", "small") == 73
    table = scout(156)
    (contact,) = held(table)
    assert contact.point is None and "Type 756" in contact.last.description
    assert contact.last.bearings[0].bearing_deg == approx(313, abs=1)
    assert not held(table, "red") and not held(scout(156, "low"))


def test_0630_the_boats_hear_the_radar_and_arming_takes_nine_minutes():
    assert "APS-124" in held(scout(98), "red")[0].last.description
    assert flight.ready_minutes(BOOK, BOOK.classes["SH-60B"], 3, False) == 9
    table = battle([unit("Ship", "Perry"), aboard("Seahawk", "SH-60B", "Ship")], [])
    assert "ready at 0609" in told(run(table, 3, blue="Seahawk: arm strike"))
    assert own(table, "Seahawk").stores == {"Penguin": 2}


def test_0730_radar_finds_the_boats_on_the_half_hour_without_fail():
    assert radar.horizon_nm(BOOK, "medium altitude", "small") == 106
    assert (
        radar.radar_range(BOOK, radar.rated_nm(BOOK.sensors["APS-124"], "small"), 106).value == 64
    )
    assert radar.radar_chance(BOOK, "intermediate", 2).value == 100
    assert held(scout(63))[0].point and held(scout(65))[0].point is None
    assert held(scout(11), "red")[0].point is None


def test_0800_a_boat_is_seen_at_4_2_miles_and_known_at_2_1():
    seen_nm = sight.ship_sighting(BOOK, "aircraft", "small", 30).value
    assert (seen_nm, sight.recognition_nm(seen_nm, night=False)[1]) == approx((4.2, 2.1))
    assert held(scout(2.0, "low", visibility_pct=30))[0].last.identified
    assert not held(scout(2.3, "low", visibility_pct=30))[0].last.identified
    assert not held(scout(2.0, "medium", visibility_pct=30))[0].last.identified


def test_0818_an_igla_has_55_per_cent_against_a_seahawk():
    assert run_nm(BOOK.weapons["Igla"].speed_kt, PHASE_S) == 4.5
    chance = antiair.missile_kill(BOOK, BOOK.weapons["Igla"], AirTarget(ata=1.5, speed_kt=100))
    assert chance.value == 55
    assert (chance.rolled(97).success, chance.rolled(30).success) == (False, True)
    table = run(scout(2.0, "low"), 3, red="Boat: fire 1 Igla at T1")
    (result,) = [event for event in events(table, "red") if "Igla at T1:" in event.text]
    assert result.workings.chance_pct == 55 and result.time_s == PHASE_S


def test_0818_a_ready_helicopter_is_airborne_in_five_minutes():
    table = battle([unit("Ship", "Perry"), aboard("Seahawk", "SH-60B", "Ship")], [])
    run(table, 6, blue="Seahawk: launch")
    assert [event.time_s for event in events(table) if "airborne" in event.text] == [300]


def test_0830_and_0842_esm_and_radar_have_90_per_cent_in_a_tactical_turn():
    assert BOOK.cell("detection", "esm", "tactical") == 90
    chance = radar.radar_chance(BOOK, "tactical", 2)
    assert [chance.rolled(roll).success for roll in (37, 92, 90)] == [True, False, True]


def test_0830_to_0842_the_ranges_close_at_the_stated_speeds():
    blue = [unit("Seahawk", "SH-60B", 0, 7.5, speed=150), unit("Ship", "Perry", speed=29)]
    table = battle(blue, [unit("Boat", "Houdong", 0, 100, course=180, speed=34)])
    ranges = []
    for _ in range(4):
        boat = own(run(table, 3), "Boat", "red").point
        ranges += [distance_nm(own(table, name).point, boat) for name in ("Seahawk", "Ship")]
    assert ranges == approx([83.3, 96.85, 74.1, 93.7, 64.9, 90.55, 55.7, 87.4], abs=0.01)


def test_0857_harpoons_fired_at_78_miles_arrive_in_the_third_turn():
    assert 78.1 - run_nm(516 + 34, TACTICAL_S) == approx(50.6)
    blue = [unit("Ship", "Perry"), unit("Seahawk", "SH-60B", 0, 50, altitude="medium", radar=True)]
    table = battle(blue, [unit("Boat", "Houdong", 0, 78.1, course=180, speed=34)])
    run(table, 9, blue="Ship: fire 2 Harpoon at T1\nSeahawk: stop")
    (result,) = [event for event in events(table) if "Harpoon at T1:" in event.text]
    assert 2 * TACTICAL_S < result.time_s <= 3 * TACTICAL_S


def test_0903_the_30mm_has_1_per_cent_and_the_harpoons_60():
    assert antiair.gun_kill(BOOK.weapons["30mm"], True, SKIMMER).value == 1
    chance = antiship.missile_hit(BOOK, 3, "small", decoys=2)
    assert chance.value == 60
    assert chance.rolled(13, 16).success and not chance.rolled(89, 65).success
    assert (BOOK.weapons["Harpoon"].damage, BOOK.classes["Houdong"].dp) == (45, 5)


def test_0909_the_penguins_have_49_per_cent():
    penguin = BOOK.weapons["Penguin"]
    assert run_nm(penguin.speed_kt, TACTICAL_S) / 2 == approx(13.2)
    chance = antiship.missile_hit(BOOK, penguin.generation, "small", 3, 2, infrared=True)
    assert (chance.value, penguin.damage) == (49, 24)
    assert (chance.rolled(78).success, chance.rolled(25).success) == (False, True)

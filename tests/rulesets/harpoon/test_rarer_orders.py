"""Going astern, seaplanes, low flight over land, rifles, towed pings and parts of an airfield."""

import pytest

from game.core.geo.sphere import bearing_deg, distance_nm, offset
from tests.rulesets.harpoon.sea import MIDDLE, aboard, battle, held, own, run, told, unit

SAHARA = (5.0, 25.0)


def test_3_1_1_2_a_ship_stops_backs_off_and_goes_ahead_again():
    table = battle([unit("Ship", "Perry", speed=10, course=90), unit("Boat", "Kilo", 0, 9)], [])
    assert "1 to 14.5 kt" in table.refusal("blue", "Ship: astern 20")
    assert "cannot go astern" in table.refusal("blue", "Boat: astern")
    ship = own(run(table, 15, blue="Ship: astern 8"), "Ship")
    assert "going astern, bow 090" in ship.status and ship.speed_kt == 8
    assert round(bearing_deg(MIDDLE, ship.point)) == 270
    ship = own(run(table, 9, blue="Ship: speed 12"), "Ship")
    assert (ship.course_deg, ship.speed_kt) == (90, 12) and "astern" not in str(ship.status)


def test_3_1_1_2_going_astern_costs_the_towed_array(rig):
    rig(array_lost=50, array_fouled=10)
    table = run(battle([unit("Ship", "Spruance", array=True)], []), 3, blue="Ship: astern")
    assert "loses her towed array" in told(table) and "fouls a propeller" in told(table)
    assert "knocked out: SQR-19" in own(table, "Ship").status


def test_3_3_5_3_a_seaplane_burns_no_fuel_on_the_water():
    table = battle([unit("Mail", "Be-12"), unit("Orion", "P-3C")], [])
    assert "not a seaplane" in table.refusal("blue", "Orion: alight")
    fuel_pct = own(run(table, 15, blue="Mail: alight"), "Mail").fuel_pct
    mail = own(run(table, 30), "Mail")
    assert "on the water" in mail.status and mail.fuel_pct == fuel_pct
    assert own(run(table, 3, blue="Mail: course 090"), "Mail").fuel_pct < fuel_pct
    assert "Mail is airborne from the water." in told(table)


@pytest.mark.parametrize(("roll", "fate"), [(40, "crashed while alighting"), (41, "was swamped")])
def test_3_3_5_6_a_rough_sea_wrecks_it(rig, roll, fate):
    rig(on_water=roll, swamping=10)
    table = battle([unit("Mail", "Be-12", altitude="low")], [], sea_state=4)
    assert f"Mail {fate}." in told(run(table, 3, blue="Mail: alight"))


def test_3_3_4_2_only_a_pilot_who_can_see_the_ground_stays_low_over_it():
    jets = [unit(name, name, origin=SAHARA, altitude="low") for name in ("A-4C", "Su-24")]
    table = run(battle(jets, [], visibility_pct=5), 3, blue="Su-24: radar on")
    assert [own(table, name).facts["altitude"] for name in ("A-4C", "Su-24")] == ["medium", "low"]
    assert "A-4C cannot see the ground" in told(table)


def test_4_4_6_1_a_towed_sonar_pings_below_the_layer_but_only_at_low_speed(rig):
    rig(sonar=20)

    def sensors(speed):
        blue = [unit("Ship", "Udaloy", array=True, speed=speed, course=90)]
        table = battle(blue, [unit("Boat", "Oberon", 0, 5.5, depth="intermediate 1")])
        return [one.last.sensor for one in held(run(table, 3, blue="Ship: sonar active"))]

    assert sensors(8) == ["active towed sonar"] and sensors(14) == []


@pytest.mark.parametrize(("d10", "effect"), [(9, "Bridge hit"), (4, "")])
def test_6_4_2_5_rifle_fire_reaches_the_bridge_but_not_the_hull(rig, d10, effect):
    rig(gunfire=2, critical=d10)
    blue = [unit("Boat", "Boghammar", weapons="hold")]
    table = battle(blue, [unit("Tanker", "Tanker", 0, 0.2)])
    run(table, 3, blue="Boat: fire 1 small arms at T1")
    assert "Boat's small arms at T1: a hit." in told(table)
    assert (
        told(table, "red", "damage").split(";")[0]
        == f"Tanker is damaged by rifle fire. {effect}".strip()
    )
    assert own(table, "Tanker", "red").damage_pct == 0


def raid(order):
    blue = [unit("Jet", "A-6E", 180, 15, origin=SAHARA, loadout="bombs", altitude="low")]
    base = unit("Base", "Air base", origin=SAHARA, weapons="hold")
    table = battle(blue, [base, aboard("Flogger", "MiG-23", "Base", count=6)])
    return run(table, 3, blue=f"Jet: {order}")


@pytest.mark.parametrize(
    ("part", "report"),
    [
        ("aircraft", "is destroyed."), ("hangar", "is destroyed."),
        ("radar", "TPS-43 is knocked out."),
        ("tower", "Take-offs and landings are halved."), ("workshops", "Repairs are halved."),
        ("magazine", "Its stock of R-"), ("runway", "Its runway has 4 craters."),
    ],
)  # fmt: skip
def test_6_3_5_3_3_bombs_can_be_aimed_at_one_part_of_an_airfield(rig, part, report):
    rig(air_attack=1, airfield=6, wreck=1, crater=1)
    table = raid(f"attack T1 aim at {part}")
    assert f"hits on the {part}." in told(table) or f"a hit on the {part}." in told(table)
    assert f"Base is hit on its {part}" in told(table, "red") and report in told(table, "red")
    assert own(table, "Base", "red").damage_pct == 0


def test_6_3_5_3_2_craters_are_filled_after_four_hours(rig):
    rig(air_attack=1, crater=1, runway=33)
    table = raid("strike T1 aim at runway")
    assert "runway craters: 4" in own(table, "Base", "red").status
    table.umpire("set blue Jet: state=lost")
    assert "Base has filled 4 of 4 craters" in told(run(table, 240), "red")


def test_only_a_pilot_can_aim_and_only_at_what_has_parts():
    blue = [unit("Ship", "Spruance", radar=True), unit("Jet", "A-6E", loadout="bombs")]
    table = battle(blue, [unit("Enemy", "Kara", 0, 5)])
    assert "not an aircraft" in table.refusal("blue", "Ship: attack T1 aim at radar")
    assert "not an airfield" in table.refusal("blue", "Jet: attack T1 aim at runway")


def test_a_mission_s_position_may_be_given_from_the_aircraft_itself():
    blue = [unit("Carrier", "Nimitz"), aboard("Jet", "F-14A", "Carrier")]
    table = run(battle(blue, []), 30, blue="Jet: cap 100 nm N")
    assert distance_nm(own(table, "Jet").point, offset(MIDDLE, 0, 100)) < 1


def test_fire_takes_the_weapons_that_are_in_reach():
    def fired(nm, order):
        table = battle([unit("Ship", "Sovremennyy", radar=True)], [unit("Enemy", "Tanker", 0, nm)])
        return told(run(table, 3, blue=f"Ship: {order}"))

    assert "130mm at T1" in fired(5, "fire guns at T1") and "cannot" not in fired(
        5, "fire guns at T1"
    )
    assert "Moskit" not in fired(1.5, "fire at T1") and "cannot" not in fired(1.5, "fire at T1")


def test_a_report_gives_air_independent_fuel():
    table = run(battle([unit("Boat", "Götland", speed=9)], []), 120)
    assert "air-independent fuel 98%" in own(table, "Boat").status


def test_5_3_11_a_harm_finds_the_radar_for_an_aircraft_with_no_esm():
    def hears(loadout):
        blue = [unit("Jet", "F/A-18C", 180, 30, origin=SAHARA, loadout=loadout)]
        red = [unit("Hawk", "Hawk battery", origin=SAHARA, radar=True)]
        return battle(blue, red, visibility_pct=25)

    assert not held(hears("fighter"))
    table = run(hears("suppression"), 3, blue="Jet: stop, fire 2 HARM at T1")
    assert "Jet fires 2 HARM at T1." in told(table) and "Hawk" in told(table, "red", "damage")


def test_a_submarine_s_report_gives_the_water_her_noise_her_tubes_and_a_broken_wire(rig):
    rig(wire=1)
    table = battle([unit("Boat", "Los Angeles", speed=28)], [])
    run(table, 3, blue="Boat: fire 4 Mk48 bearing 090")
    assert {"cavitating", "0 of 4 tubes loaded"} <= set(own(table, "Boat").status)
    assert "no wire to her Mk48: it broke at launch" in told(table)
    water = "Water 3,000 m, a layer below shallow depth, convergence zones every 30 nm."
    assert water in table.view("blue").picture.situation


def test_an_aircraft_s_report_counts_its_buoys():
    table = run(battle([unit("Orion", "P-3C")], []), 6, blue="Orion: sow 3 DIFAR")
    assert "3 of 99 buoy channels in use" in own(table, "Orion").status


def test_6_3_5_3_3_a_wrecked_tower_and_magazine_are_felt_afterwards(rig):
    rig(air_attack=1, airfield=6, wreck=1, stock=1)
    everyone = "\n".join(f"Flogger {number}: launch" for number in range(1, 7))
    table = run(raid("attack T1 aim at tower"), 6, red=everyone)
    assert told(table, "red").count("is airborne") == 3
    table = run(raid("attack T1 aim at magazine"), 3, red="Flogger 1: arm fighter")
    assert "Its stock of R-23 is destroyed." in told(table, "red")
    assert [own(table, "Flogger 1", "red").stores[name] for name in ("R-23", "R-60")] == [0, 4]


def test_4_5_7_an_aircraft_hides_in_cloud_and_makes_half_its_distance_on_the_same_fuel():
    def flown(orders):
        plane = unit("Plane", "P-3C", course=90, altitude="low", radar=False)
        table = battle([plane], [unit("Dhow", "Dhow", 90, 10)], cloud_pct=75)
        run(table, 3, blue=f"Plane: course 090{orders}")
        return own(table, "Plane"), [contact.last.sensor for contact in held(table)]

    (open_sky, seen), (hidden, unseen) = flown(""), flown(", hide in cloud")
    assert "hiding in cloud" in hidden.status
    assert hidden.speed_kt == pytest.approx(open_sky.speed_kt / 2, abs=1)
    assert hidden.fuel_pct == open_sky.fuel_pct
    assert (seen, unseen) == (["sight"], ["infrared"])
    assert flown(", hide in cloud\nPlane: hide off")[0].speed_kt == open_sky.speed_kt


def test_4_5_7_nobody_hides_in_a_clear_sky():
    table = battle([unit("Plane", "P-3C")], [])
    assert "no cloud to hide in" in table.refusal("blue", "Plane: hide")

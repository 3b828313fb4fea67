"""Guns and SAMs against aircraft and missiles, and bombs against ships."""

import pytest

from tests.rulesets.harpoon.sea import BOOK, battle, chances, events, held, own, run, told, unit


def labels(table, word):
    return [
        {step.label: step.value for step in event.workings.steps}
        for result in table.history
        for event in result.truth.events
        if event.workings and word in event.text
    ]


def raid(defenders, nm, weapon="Moskit", shooter="Sovremennyy", **how):
    """One missile, fired due south at whoever is in the middle."""
    table = battle([unit("Raider", shooter, 0, nm, weapons="hold")], defenders, **how)
    return run(table, 6, blue=f"Raider: fire 1 {weapon} bearing 180")


@pytest.mark.slow
def test_6_4_1_3_a_sam_kill_within_three_seconds_sprays_the_ship(rig):
    rig(air_kill=1, anti_aircraft=99, radar=1, missile=100, critical=1)
    killed = [raid([unit("Ship", "Type 22", radar=True)], nm / 2) for nm in range(40, 54)]
    reports = [told(one, "red") for one in killed if "Wolf at T" in told(one, "red")]
    assert {"missile fragments" in text for text in reports} == {True, False}


def test_6_4_1_10_no_gun_fires_at_a_missile_that_is_about_to_reach_a_friend(rig):
    rig(anti_aircraft=99, radar=1, lock_on=1, missile=1)

    def shots(side):
        forces = {"red": [unit("Escort", "Gearing", 180, 1, radar=True, course=90)], "neutral": []}
        forces[side].append(unit("Ship", "Tanker"))
        table = battle([unit("Raider", "Type 21", 0, 18, weapons="hold")], **forces)
        run(table, 3, blue="Raider: fire 1 Exocet MM38 bearing 180")
        return [e for e in events(table, "red") if e.rule == "6.4.1.1"]

    assert shots("neutral") and not shots("red")


def test_6_4_1_1_a_gun_s_chance_is_doubled_against_an_aircraft_that_does_not_manoeuvre():
    def chance(aircraft):
        jet = unit("Jet", aircraft, 0, 1.5, altitude="low", course=180, speed=150)
        table = battle([unit("Ship", "Kaman", radar=True, weapons="hold")], [jet])
        return chances(run(table, 3, blue="Ship: fire 1 76mm at T1"), "76mm at")[0]

    assert (chance("Airbus"), chance("Mirage III")) == (70, 35)


@pytest.mark.parametrize(("altitude", "chance"), [("very low", 2), ("low", 1)])
def test_6_4_1_9_small_arms_take_no_modifiers(rig, altitude, chance):
    rig(low_flying=100, anti_aircraft=99)
    jet = unit("Jet", "A-4C", 0, 2.5, altitude=altitude, course=180)
    table = battle([jet], [unit("Ship", "Type 21")], visibility_pct=40)
    assert chances(run(table, 3, blue="Jet: attack T1"), "small arms") == [chance]


def test_6_4_1_1_a_big_gun_is_halved_in_the_second_phase(rig):
    rig(anti_aircraft=99)

    def last_burst(nm):
        jet = unit("Jet", "A-4C", 0, nm, altitude="low", course=180)
        table = run(battle([jet], [unit("Ship", "Kaman")]), 3, blue="Jet: attack T1")
        bursts = [e for e in table.result.truth.events if "76mm at" in e.text]
        return {(e.time_s % 30, e.workings.chance_pct) for e in bursts}

    assert last_burst(4) | last_burst(6.5) == {(15, 35), (0, 17)}


@pytest.mark.parametrize(
    ("ship", "sam", "halved"), [("Ticonderoga", "SM-2", False), ("Slava", "Grumble", True)]
)
def test_6_4_1_8_only_aegis_takes_a_diving_missile_normally(rig, ship, sam, halved):
    rig(air_kill=100, radar=1)

    def at_the_dive(nm):
        bomber = unit("Bomber", "Tu-22M", 0, nm, course=180)
        table = battle([bomber], [unit("Ship", ship, radar=True)])
        run(table, 6, blue="Bomber: fire 1 Kitchen bearing 180, course 000")
        return labels(table, f"{sam} at T")

    rolls = [steps for nm in (60, 63, 66) for steps in at_the_dive(nm)]
    assert rolls and any("Crossing target" in steps for steps in rolls) == halved


def test_6_7_1_a_fighter_s_gun_cannot_be_jammed(rig):
    rig(position=1)
    jet = unit("Jet", "Mirage III", loadout="cluster", altitude="medium", radar=True)
    table = battle([jet], [unit("Bomber", "Tu-22M", 0, 2, altitude="medium", weapons="hold")])
    first = labels(run(table, 3, blue="Jet: attack T1"), "30mm cannon at")[0]
    assert BOOK.classes["Tu-22M"].jammer and not {"Jamming", "Chaff and flares"} & set(first)


def test_6_3_4_1_5_cluster_bombs_are_dropped_from_low_and_burst_in_the_air(rig):
    rig(low_flying=100, air_attack=30, submunitions=4)
    jet = unit("Jet", "Mirage III", 0, 4, loadout="cluster", altitude="very low", course=180)
    table = run(battle([jet], [unit("Ship", "Tanker")]), 3, blue="Jet: attack T1")
    assert "Jet climbs to low altitude: Belouga cannot be used from very low." in told(table)
    (damage,) = (e for e in events(table, "red") if e.kind == "damage")
    assert damage.workings.steps[0].label == "Air burst" and " points, " in damage.text
    assert not {"flooding", "engines", "cargo"} & set(damage.text.lower().replace(";", "").split())


def test_6_3_4_2_a_missile_is_not_launched_from_very_low(rig):
    rig(low_flying=100)
    jet = unit("Jet", "Super Etendard", 0, 20, altitude="very low", course=180)
    table = run(battle([jet], [unit("Ship", "Tanker")]), 3, blue="Jet: fire 1 Exocet bearing 180")
    assert "climbs to low altitude" in told(table) and "altitude low" in own(table, "Jet").status


def test_6_3_4_1_4_one_bomb_is_tossed_and_the_aircraft_turns_away_at_medium():
    jet = unit("Jet", "A-6E", 0, 12, loadout="cluster", altitude="low", course=180)
    table = run(battle([jet], [unit("Ship", "Tanker")]), 3, blue="Jet: attack T1 toss")
    after = own(table, "Jet")
    assert (after.stores["Rockeye"], after.course_deg) == (11, 0)
    assert "altitude medium" in after.status


def test_6_3_4_2_2_smoke_quarters_the_third_laser_weapon(rig):
    rig(missile=30, critical=1)
    jet = unit("Jet", "A-6E", 0, 2.5, loadout="guided", altitude="medium", course=180)
    table = battle([jet | {"radar": True}], [unit("Ship", "Supertanker")])
    assert "Paveway at T1: 2 hits" in told(run(table, 3, blue="Jet: fire 4 Paveway at T1"))


def test_6_3_4_2_3_an_operator_steers_one_optical_weapon_at_a_time():
    jet = unit("Jet", "F-4E", 0, 10, loadout="guided", altitude="low", course=180)
    table = run(battle([jet], [unit("Ship", "Supertanker")]), 3, blue="Jet: fire 2 Maverick at T1")
    assert told(table).count("Jet fires 1 Maverick") == 2


def test_6_4_2_3_a_field_battery_tires_after_three_minutes(rig):
    rig(gunfire=1, critical=1)
    table = battle([unit("Guns", "Gun battery")], [unit("Ship", "Iowa", 0, 5, weapons="hold")])
    assert held(table)
    rolled = chances(run(table, 6, blue="Guns: fire 8 field guns at T1"), "field guns at")
    assert rolled == [25] * 6 + [13] * 2


def test_5_3_15_a_missile_takes_another_ship_in_its_cone_before_it_reattacks(rig):
    rig(missile=100, lock_on=1)
    ships = [unit("First", "Tanker"), unit("Second", "Tanker", 180, 8)]
    table = raid(ships, 20, "Harpoon 1G", "Arleigh Burke")
    missed = [line.split()[0] for line in table.told("red") if "is missed" in line]
    assert missed[:3] == ["First", "Second", "Second"]

"""The worked examples of chapters 5, 6 and 7."""

from pytest import approx

from game.rulesets.harpoon.formulas import (
    antiair,
    antiship,
    bombing,
    damage,
    movement,
    sonar,
    undersea,
)
from game.rulesets.harpoon.formulas.antiair import AirTarget
from tests.rulesets.harpoon.sea import BOOK

WEAPONS = BOOK.weapons


def gun(name, target, **changes):
    weapon = WEAPONS[name].model_copy(update=changes)
    return [antiair.gun_kill(weapon, short, target).value for short in (True, False)]


def stick(profile, altitude, sight, size, bombs):
    chance = bombing.bomb_hit(BOOK, profile, altitude, sight, size, bombs, False).value
    return chance, bombing.stick_chances(chance, bombing.sticks(profile, bombs)[0])


def test_5_3_5_aegis_takes_sixteen_targets_a_turn():
    assert antiair.channels(WEAPONS["SM-2"], 4) == 16


def test_5_3_14_a_seeker_chooses_by_size():
    weights = antiship.lock_weights(BOOK, ["large", "medium", "small", "small"])
    assert [antiship.locked_index(weights, roll) for roll in (16, 17, 24, 25, 28, 29, 32)] == [
        0,
        1,
        1,
        2,
        2,
        3,
        3,
    ]
    weights = antiship.lock_weights(BOOK, ["large", "medium", "very small", "very small"])
    assert (
        sum(weights),
        antiship.locked_index(weights, 26),
        antiship.locked_index(weights, 27),
    ) == (28, 2, 3)


def test_5_3_15_the_cost_of_a_reattack():
    assert antiship.reattack_cost_nm(WEAPONS["Harpoon 1G"].speed_kt) == approx(21.0, abs=0.05)


def test_5_5_6_1_an_anechoic_coat_halves_a_seeker():
    assert (
        undersea.acquisition_nm(BOOK, 3, "very quiet", anechoic=True) * movement.YARDS_PER_NM
        == 1500
    )


def test_6_2_4_missiles_against_countermeasures():
    cases = (("small", 3, 3), ("large", 3, 3), ("large", 0, 0))
    assert [antiship.missile_hit(BOOK, 2, *case).value for case in cases] == [33, 72, 80]


def test_6_3_3_an_r23_at_a_tornado():
    assert (
        antiair.missile_kill(BOOK, WEAPONS["R-23"], AirTarget(ata=3, jammer=2, decoys=2)).value
        == 20
    )


def test_6_3_3_3_dogfight_positions():
    shots = ("narrow", "wide", "all", "helmet")
    assert [antiair.position_pct(BOOK, shot, 3, 0.5) for shot in shots] == [45, 65, 85, 105]
    assert [antiair.position_pct(BOOK, shot, 4, 3) for shot in ("narrow", "all")] == [30, 70]
    assert [antiair.position_pct(BOOK, shot, 3, 4) for shot in ("narrow", "all")] == [10, 50]


def test_6_3_3_3_2_the_highest_successful_roll_fires_first():
    rolls = {"F-14 1": (2, 70), "F-14 2": (52, 70), "MiG 1": (23, 50), "MiG 2": (54, 50)}
    assert antiair.firing_order(rolls) == ["F-14 2", "MiG 1", "F-14 1"]


def test_6_3_4_1_1_a_skyhawk_dives():
    chance, hits = stick("dive", "low", "ballistic", "medium", 4)
    assert (chance, hits, bombing.stick_hits(hits, 38)) == (36, [82, 44, 13, 2], 2)
    assert bombing.sticks("dive", 14) == [6, 6, 2]


def test_6_3_4_1_2_level_bombing():
    assert stick("retarded", "very low", "advanced", "medium", 84) == (38, [90, 68, 35, 12, 2, 0])
    assert stick("level", "medium", "ballistic", "medium", 21) == (7, [35, 6, 1, 0, 0, 0])
    assert stick("level", "very low", "ballistic", "medium", 4) == (5, [19, 1, 0, 0])
    assert stick("retarded", "very low", "ballistic", "medium", 4) == (16, [50, 12, 1, 0])


def test_6_3_4_1_5_belougas_on_an_osa():
    chance, hits = stick("dive", "low", "computing", "small", 2)
    assert (chance, hits, bombing.stick_hits(hits, 21)) == (23, [41, 5], 1)
    assert (
        bombing.submunition_damage(BOOK, WEAPONS["Belouga"].damage, "small", 4)
        == 14
        > BOOK.classes["Osa II"].dp
    )


def test_6_3_4_3_strafing_an_evading_boat():
    assert bombing.strafing_hit(BOOK, "cannon", "small", evading=True).value == 45


def test_6_3_5_land_targets():
    assert [bombing.land_result(BOOK, 225, 400, d6) for d6 in (1, 2, 5)] == [
        "",
        "critical",
        "destroyed",
    ]
    assert stick("retarded", "very low", "advanced", "medium", 84 // 4)[0] == 28


def test_6_3_6_depth_charges_from_the_air():
    assert [undersea.charge_hit(BOOK, 8, 1, 4, acoustic).value for acoustic in (False, True)] == [
        8,
        40,
    ]
    assert undersea.dud_pct(315, 0) == 30


def test_6_4_1_1_guns_against_a_styx_and_a_skyhawk():
    assert gun("76mm", AirTarget(missile=True, speed_kt=516)) == [70, 40]
    skyhawk = AirTarget(altitude="very low")
    assert (gun("114mm", skyhawk), gun("20mm", skyhawk, control="radar")) == ([12, 2], [7, 2])
    assert gun("20mm", skyhawk) == [15, 5]


def test_6_4_1_1_a_granit_killed_too_close():
    granit, phalanx = WEAPONS["Granit"], WEAPONS["Phalanx"]
    kills = [antiair.kill_range_nm(phalanx.air_nm, phalanx.air_hit[1], roll) for roll in (35, 65)]
    assert kills == [1.2, 0.6] and antiair.fragment_nm(granit.speed_kt) == approx(1.4, abs=0.05)
    assert damage.air_burst_dice(BOOK, granit.damage / damage.FRAGMENT_DIVISOR) == 3


def test_6_4_1_4_a_crossing_walleye():
    walleyes = [
        AirTarget(missile=True, signature="very small", crossing=one) for one in (False, True)
    ]
    assert [antiair.missile_kill(BOOK, WEAPONS["Sea Sparrow"], one).value for one in walleyes] == [
        55,
        28,
    ]


def test_6_4_1_7_a_weaving_moskit():
    moskit = AirTarget(missile=True, speed_kt=1500, weaving=True)
    assert antiair.missile_kill(BOOK, WEAPONS["Sea Sparrow"], moskit).value == 40
    assert gun("Phalanx Block 0", moskit)[0] == 55


def test_6_4_3_a_gearing_attacks_a_romeo():
    assert undersea.charge_hit(BOOK, 4, 1, 4).value == 4
    assert undersea.mortar_hit(BOOK, WEAPONS["Hedgehog"].hit, 1, 4).value == 14
    assert (
        WEAPONS["Hedgehog"].submarine_damage,
        undersea.mortar_breach_pct(BOOK.classes["Romeo"].double_hull),
    ) == (7, 50)


def test_6_5_2_4_an_exchange_of_torpedoes():
    assert (
        undersea.torpedo_hit(
            BOOK, 4, wire=True, acm=3, evading=True, solution="fair", range_nm=3
        ).value
        == 50
    )
    assert undersea.torpedo_hit(BOOK, 3, acm=3, solution="bearing", range_nm=3).value == 29


def test_6_7_7_a_loud_source_deafens_ten_degrees_each_side():
    assert [sonar.masks(30, bearing) for bearing in (19, 20, 40, 41)] == [False, True, True, False]


def test_7_2_3_a_spruance_slows():
    assert damage.breakdown_points(BOOK, 169) == [42, 85, 127, 152]
    assert [
        damage.damaged_speed_kt(BOOK, 33, 169, taken, 0) for taken in (41, 42, 85, 127, 152)
    ] == [33, 25, 16, 8, 0]


def test_7_2_5_a_burke_loses_her_low_signature():
    assert [damage.damaged_signature("small", "very small", 208, taken) for taken in (20, 33)] == [
        "very small",
        "small",
    ]


def test_7_3_1_critical_hits():
    assert damage.ratio_tenths(32, 137) == 2
    assert [damage.critical_count(BOOK, 32, 137, d6) for d6 in (1, 6)] == [0, 3]
    assert damage.air_burst_dice(BOOK, WEAPONS["Kilter"].damage) == 3
    assert [damage.critical(BOOK, "warship", d10) for d10 in (7, 3, 6)] == [
        "fire",
        "weapon",
        "flooding",
    ]


def test_7_3_3_light_armour_stops_a_long_range_130mm():
    points = 2 * WEAPONS["130mm"].surface_damage[1]
    assert (points, damage.ratio_tenths(points, 169 - points)) == (22, 1)
    assert [
        damage.stopped_by("light", damage.pierces(BOOK, "shell mm", 130, far))
        for far in (False, True)
    ] == [False, True]
    assert BOOK.classes["Spruance"].protected == ["sensor"]


def test_7_4_repairs_and_patches():
    assert damage.repair_pct(100, 63) == 37
    assert [damage.patch_failure_pct(*case) for case in ((3, 15), (3, 10), (6, 15), (6, 5))] == [
        45,
        30,
        90,
        30,
    ]

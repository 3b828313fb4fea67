"""The worked examples of chapter 4, and of 6.1."""

from pytest import approx

from game.rulesets.harpoon.formulas import radar, sight, sonar
from tests.rulesets.harpoon.sea import BOOK, battle, held, run, share, unit


def test_4_2_2_2_the_lesser_of_the_set_and_the_horizon():
    cases = (
        ("large", "medium altitude"),
        ("medium", "medium altitude"),
        ("medium", "low altitude"),
    )
    ranges = [
        radar.radar_range(
            BOOK,
            radar.rated_nm(BOOK.sensors["DRBV 23"], size),
            radar.horizon_nm(BOOK, "large", height),
        ).value
        for size, height in cases
    ]
    assert ranges == [110, 99, 53]


def test_4_2_2_4_three_radars_need_no_roll():
    def found(seed):
        ships = [unit(f"Ship {number}", "Perry", 90, number) for number in range(3)]
        table = battle(
            ships,
            [unit("Boat", "Osa II", 0, 7)],
            seed=seed,
            options={"automatic-detection": True},
            sea_state=9,
            visibility_pct=2,
        )
        return held(run(table, 3, blue="\n".join(f"Ship {n}: radar on" for n in range(3))))

    assert share(12, found) == 1


def test_4_2_3_6_an_lpi_radar():
    assert radar.horizon_nm(BOOK, "small", "small") * BOOK.cell("esm_horizon", 3, "factor") == 28.5
    assert radar.esm_range_nm(BOOK, 3, "small", "small", lpi=True) == 7.1


def test_4_2_5_1_sheffield_looks_for_an_exocet():
    felt = radar.felt_sea_state(7, large=False, stabilisers=True)
    assert (felt, radar.radar_chance(BOOK, "tactical", felt, "very small").value) == (6, 60)
    rated_nm = radar.rated_nm(BOOK.sensors["Type 1006"], "very small")
    horizon_nm = radar.horizon_nm(BOOK, "small", "very low altitude")
    assert horizon_nm == 22
    assert radar.radar_range(BOOK, rated_nm, horizon_nm, sea_state=felt).value == approx(4.8)


def test_4_2_5_2_land_behind_and_ducting():
    assert radar.radar_range(BOOK, 16, 19, against_land=True).value == 8
    assert radar.duct_factor(BOOK, "strong", 4) == 3


def test_4_3_esm_from_high_altitude():
    ranges = [
        [
            radar.esm_range_nm(BOOK, generation, "high altitude", size)
            for size in ("large", "medium", "small")
        ]
        for generation in (1, 3)
    ]
    assert ranges == [[295, 292, 289], [368, 365, 362]]


def test_4_4_4_2_own_speed_shuts_the_convergence_zone():
    loudness = sonar.loudness(BOOK, "noisy", 10)
    shares = [sonar.own_speed_share(BOOK, "slow towed", knots) for knots in (8, 9, 14, 15)]
    assert [loudness * one for one in shares] == [4, 2, 2, 1]
    assert [bool(sonar.zones_reached(BOOK, "VLF-LF", loudness, one)) for one in shares] == [
        True,
        True,
        True,
        False,
    ]


def test_4_4_5_a_tb23_listens_for_an_akula():
    def reach(own_kt):
        return sonar.passive_range(
            BOOK,
            BOOK.sensors["TB-23"].passive_nm,
            "slow towed",
            own_kt,
            3,
            BOOK.classes["Akula"].noise,
            5,
        ).value

    assert (reach(8), reach(9)) == (5, 2.5)
    assert sonar.band_limits_nm(BOOK, 5) == [2, 5.5, 7.5]
    assert [sonar.detection_pct(BOOK, 5, nm) for nm in (2, 5.5, 6, 7.6)] == [75, 50, 25, 0]


def test_4_4_6_a_bsy1_pings_an_akula():
    reach_nm = sonar.active_range(
        BOOK, BOOK.sensors["BSY-1"].active_nm, "bow", 8, 3, ["anechoic"]
    ).value
    assert (reach_nm, sonar.band_limits_nm(BOOK, reach_nm)) == (3, [1.2, 3.3, 4.5])


def test_4_4_8_classification():
    chance = sonar.classification(BOOK, "VLF-LF", "very quiet", 5, 2, False).value
    assert chance == 15
    assert [sonar.classified_as(chance, roll) for roll in (15, 16, 35, 36, 55, 56)] == [
        3,
        2,
        2,
        1,
        1,
        0,
    ]


def test_4_5_lookouts():
    cases = (
        ("medium", "small", 100),
        ("medium", "small", 5),
        ("aircraft", "medium", 100),
        ("medium", "small", 50),
    )
    assert [sight.ship_sighting(BOOK, *case).value for case in cases] == approx([13, 0.65, 19, 6.5])
    assert [6.5 + sight.swing_nm(BOOK, 50, d10) for d10 in (1, 10)] == [4.5, 8.5]


def test_4_5_7_cloud():
    assert not sight.seen_through_cloud(25, 15)
    assert [sight.seen_through_cloud(25, roll, hiding=True) for roll in (50, 51)] == [False, True]


def test_4_5_8_recognition_by_moonlight():
    seen_nm = sight.ship_sighting(BOOK, "medium", "medium", 40).value
    assert (seen_nm, *sight.recognition_nm(seen_nm, night=True)) == (6, 3, 1.5)


def test_4_6_infrared_in_light_rain():
    assert [
        sight.infrared_nm(BOOK, 2, size, False, "light") for size in ("stealth", "small", "large")
    ] == [1, 2.5, 3.5]


def test_6_1_2_trafalgar_works_up_a_solution():
    turns = [
        sonar.solution_chances(BOOK, nm, turn, "passive")
        for turn, nm in ((1, 4.5), (2, 4.2), (3, 4.2))
    ]
    assert [
        [chances[grade] for grade in ("good", "fair", "poor", "bearing")] for chances in turns[:2]
    ] == [[40, 50, 60, 70], [60, 80, 100, 120]]
    assert (sonar.solution_rolled(turns[0], 55), sonar.solution_rolled(turns[1], 78)) == (
        "poor",
        "fair",
    )
    assert turns[2]["good"] == 80 and turns[2]["fair"] >= 100


def test_6_1_3_two_turns_without_contact_wipe_it():
    assert [sonar.solution_lost(BOOK, 4.2, missed) for missed in (1, 2)] == [False, True]


def test_6_7_6_jamming_a_spy1():
    spy = BOOK.sensors["SPY-1"]
    shares = [radar.jamming_share(BOOK, spy.phased, off_deg) for off_deg in (0, 90)]
    assert [radar.rated_nm(spy, "medium") * one for one in shares] == approx([93, 111.6])

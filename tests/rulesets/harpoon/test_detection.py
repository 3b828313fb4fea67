"""What each sensor reports, and what it keeps from its owner."""

import pytest
from pytest import approx

from game.core.geo.sphere import distance_nm
from tests.rulesets.harpoon.sea import aboard, battle, events, held, own, run, share, told, unit

MURK = {"visibility_pct": 2}


def test_radar_gives_a_position_at_once_and_a_course_later():
    table = battle(
        [unit("Ship", "Perry", radar=True)],
        [unit("Boat", "Osa II", 0, 15, course=90, speed=20)],
        **MURK,
    )
    first = held(table)[0].last
    assert (first.description, first.course_deg, first.identified) == ("small ship", None, False)
    assert (held(run(table, 3))[0].last.course_deg, held(table)[0].last.speed_kt) == (90, 20)


def test_emcon_silent_denies_the_enemy_his_bearing():
    table = battle([unit("Ship", "Perry", radar=True)], [unit("Boat", "Houdong", 0, 24)], **MURK)
    assert held(table, "red") and not held(table)
    assert not held(run(table, 3, blue="all: emcon silent"), "red")


def test_two_bearings_cross_in_an_area_that_holds_the_radar():
    listeners = [
        unit(name, "SH-60B", bearing, 20, altitude="medium")
        for name, bearing in (("East", 90), ("West", 270))
    ]
    table = battle(listeners, [unit("Boat", "Osa II", 0, 100, radar=True)])
    seen, truth = held(table)[0].last, own(table, "Boat", "red").point
    assert 0 < distance_nm(seen.point, truth) <= seen.radius < 15


def test_an_island_hides_one_ship_from_another():
    def sees(east):
        ships = (
            [unit("Ship", "Perry", origin=(54.92, 25.875), radar=True)],
            [unit("Boat", "Osa II", origin=east)],
        )
        return bool(held(battle(*ships)))

    assert sees((54.92, 26.05)) and not sees((55.12, 25.875))


def test_a_duct_carries_esm_over_the_horizon():
    ships = [unit("Ship", "Perry")], [unit("Boat", "Osa II", 0, 40, radar=True)]
    assert held(battle(*ships, duct="strong")) and not held(battle(*ships))


def test_a_fast_jet_is_not_skipped_between_tactical_turns():
    jet = unit("Jet", "Dagger", 0, 15, course=180, speed=600, altitude="low")
    table = run(battle([unit("Ship", "Pegasus", weapons="hold")], [jet]), 3)
    (found,) = [event for event in events(table) if event.kind == "contact"]
    assert 60 < found.time_s < 120


def test_a_fast_jet_does_not_fly_past_a_ship_unseeing():
    table = battle(
        [unit("Jet", "A-4C", altitude="low")], [unit("Boat", "Osa II", 0, 11, weapons="hold")]
    )
    assert not held(table) and "New contact T1" in told(run(table, 3))


def test_an_unseen_raid_elsewhere_changes_no_roll_and_no_time():
    def story(*others):
        blue = [unit("Ship", "Perry", radar=True, weapons="free")]
        red = [
            unit("Boat", "Osa II", 0, 24, course=180, speed=30, weapons="free", radar=True),
            *others,
        ]
        table = battle(blue, red, **MURK)
        return events(run(table, 30, red="Raider: fire 2 Kitchen bearing 000" if others else ""))

    assert story() == story(unit("Raider", "Tu-22M", 0, 700)) and len(story()) > 3


def test_a_track_lost_for_long_comes_back_under_a_new_number():
    table = battle([unit("Ship", "Perry")], [unit("Boat", "Osa II", 0, 22, radar=True)], **MURK)
    run(table, 15, red="Boat: radar off")
    assert [contact.track for contact in held(run(table, 15, red="Boat: radar on"))] == ["T1"]
    run(table, 90, red="Boat: radar off")
    assert [contact.track for contact in held(run(table, 30, red="Boat: radar on"))] == ["T2"]


def test_a_solution_tightens_and_is_never_centred_on_the_truth():
    hunter = unit("Hunter", "Trafalgar", speed=5, depth="intermediate 1", array=True)
    quarry = unit("Quarry", "Victor III", 90, 13, speed=10, depth="intermediate 1")
    radii = {}
    for seed in "abef":
        table = battle([hunter], [quarry], seed=seed)
        for _ in range(12):
            for seen in (contact.last for contact in held(run(table, 3)) if contact.last.point):
                error_nm = distance_nm(seen.point, own(table, "Quarry", "red").point)
                assert seen.radius / 10 < error_nm < seen.radius
                radii[seen.detail] = seen.radius
    assert radii["poor solution"] > radii["fair solution"] > radii["good solution"]
    assert seen.description == "Victor III nuclear submarine"


def heard(listener, quarry, minutes=30, orders="", **weather):
    table = run(battle([listener], [quarry], **MURK | weather), minutes, blue=orders)
    return bool(table.view("blue").contacts)


def test_the_layer_speed_and_baffles_each_hide_a_submarine():
    def boat(bearing, nm, depth="shallow"):
        return unit("Quarry", "Charlie II", bearing, nm, depth=depth)

    ship = unit("Ship", "Spruance")
    assert heard(ship, boat(0, 5)) and not heard(ship, boat(0, 5, "intermediate 1"))
    assert not heard(ship, boat(180, 2))
    assert not heard(ship | {"speed": 28}, boat(0, 5), 9)
    assert heard(ship, boat(180, 12, "intermediate 1"), 45, "Ship: array out")


def test_a_loud_ship_is_heard_in_a_convergence_zone_but_not_short_of_it():
    boat = unit("Boat", "Kilo")
    tankers = [unit("Tanker", "Tanker", 0, nm) for nm in (30, 25)]
    assert heard(boat, tankers[0]) and not heard(boat, tankers[1])
    assert not heard(boat, tankers[0], water_m=500)


def test_a_loud_ship_masks_a_submarine_on_her_bearing():
    def tracks(bearing):
        red = [unit("Tanker", "Tanker", 0, 2), unit("Boat", "Victor III", bearing, 4)]
        table = run(battle([unit("Hunter", "Los Angeles")], red), 9)
        return len(table.view("blue").contacts)

    assert (tracks(3), tracks(60)) == (1, 2)


def test_pinging_fixes_a_quiet_boat_and_is_heard_far_beyond():
    red = [unit("Near", "Kilo", 0, 2), unit("Far", "Kilo", 90, 18)]
    table = run(battle([unit("Ship", "Spruance")], red, **MURK), 15, blue="Ship: sonar active")
    (contact,) = table.view("blue").contacts
    assert contact.point == approx(own(table, "Near", "red").point, abs=1e-3)
    alone = run(battle([unit("Ship", "Spruance")], red[1:], **MURK), 3, blue="Ship: sonar active")
    assert "LF-MF sonar" in held(alone, "red")[0].last.description


def test_a_towed_array_gives_both_sides_until_the_ship_turns():
    ship = unit("Ship", "Perry", speed=5, array=True)
    boat = unit("Boat", "Alfa", 90, 12, speed=5, depth="intermediate 1")
    table = run(battle([ship], [boat], options={"towed-arrays": True}), 6)
    assert [line.bearing_deg for line in held(table)[0].last.bearings] == approx([90, 270], abs=3)
    run(table, 21, blue="Ship: course 060")
    assert len(held(table)[0].last.bearings) == 1


def test_a_line_of_buoys_hears_a_boat_that_the_aircraft_cannot():
    table = battle([unit("Orion", "P-3C", altitude="low")], [unit("Boat", "Charlie II", 90, 6.5)])
    run(table, 15, blue="Orion: sow 5 DIFAR line 090 spacing 3 nm shallow")
    assert "has laid 5" in told(table) and own(table, "Orion").stores["DIFAR"] == 62
    assert table.view("blue").contacts[0].last.sensor in ("sonobuoy", "MAD")


def test_a_dipping_sonar_works_only_in_the_hover():
    helicopter, boat = unit("Sea King", "SH-3H"), unit("Boat", "Foxtrot", 90, 1.2)
    assert heard(helicopter, boat, 15, "Sea King: hover, sonar active")
    assert not heard(helicopter, boat, 15, "Sea King: stop, sonar active")


@pytest.mark.slow
def test_mad_finds_a_boat_only_overhead_and_not_deep():
    def found(bearing, depth):
        def trial(seed):
            table = battle(
                [unit("Orion", "P-3C", altitude="low")],
                [unit("Boat", "Akula", bearing, 8, depth=depth)],
                seed=seed,
            )
            return run(table, 3).view("blue").contacts

        return share(8, trial)

    assert found(0, "shallow") >= 0.5 and found(10, "shallow") == found(0, "deep 1") == 0


def test_a_periscope_sees_and_can_be_found_by_radar():
    boat = unit("Boat", "Kilo", 0, 3, depth="periscope")
    table = battle([unit("Ship", "Perry", radar=True, speed=27, course=90)], [boat])
    assert held(table, "red")[0].last.identified and held(table)[0].last.domain == "submarine"
    assert not held(run(table, 3, red="Boat: periscope down"))


def test_infrared_sees_in_the_dark():
    table = battle([unit("Ship", "Type 23", speed=27)], [unit("Boat", "Osa II", 0, 4)], **MURK)
    assert "infrared" in told(run(table, 6))


def test_an_imaging_radar_names_a_ship_that_a_blip_enhancer_disguises():
    def description(aircraft):
        table = battle(
            [unit("Scout", aircraft, altitude="medium")],
            [unit("Ship", "Spruance", 0, 50, weapons="hold")],
            **MURK,
        )
        return held(run(table, 6, red="Ship: blip on", blue="Scout: stop, radar on"))[
            0
        ].last.description

    assert (description("P-3C"), description("S-3B")) == ("large ship", "Spruance destroyer")


def test_a_jammer_shortens_a_radar_and_a_chaff_corridor_blinds_it():
    def sees(orders):
        red = [
            unit("Bomber", "Tu-22M", 0, 200, course=180),
            unit("Jammer", "Tu-16P", 3, 190, course=270),
        ]
        table = run(battle([unit("Ship", "Perry")], red), 3, red=f"Bomber: stop\nJammer: {orders}")
        run(table, 6, blue="Ship: radar on")
        bomber = own(table, "Bomber", "red").point
        return any(c.point and distance_nm(c.point, bomber) < 1 for c in held(table))

    assert sees("stop") and not sees("stop, jammer on") and not sees("deploy chaff corridor")


def test_decoys_show_as_ships_until_they_are_seen():
    table = battle(
        [unit("Scout", "SH-60B", 0, 30, altitude="medium", radar=True)],
        [unit("Ship", "Type 42", weapons="hold")],
        **MURK,
    )
    run(table, 9, blue="Scout: stop", red="Ship: deploy chaff rockets bearing 090")
    assert len(held(table)) == 2 and len(table.view("red").units) == 2
    assert len(held(run(table, 12))) == 1


def test_a_captain_knows_only_what_his_own_units_find():
    blue = [
        unit("North", "Perry", radar=True),
        unit("South", "Perry", 180, 200),
        aboard("Seahawk", "SH-60B", "North"),
    ]
    table = battle(blue, [unit("Boat", "Osa II", 0, 40, course=180, speed=36)], **MURK)
    table.advance(length_s=180, captains={"blue/North": "blue:1", "blue/South": "blue:2"})
    run(table, 45)
    assert held(table, "blue:1") and not table.view("blue:2").contacts


@pytest.mark.slow
def test_a_laser_finds_a_shallow_boat_from_right_overhead():
    def found(depth):
        def trial(seed):
            bear = unit("Bear", "Tu-142", altitude="low", broken=["MAD"])
            table = battle([bear], [unit("Boat", "Akula", 0, 8, depth=depth)], seed=seed)
            return "Amethyst" in told(run(table, 3, blue="Bear: course 000"))

        return share(12, trial)

    assert found("periscope") > 0 and found("intermediate 2") == 0

import pytest

from game.core.geo.sphere import distance_nm, flatten
from tests.rulesets.sbg.sea import OCEAN, Sea, unit

FAR = [unit("Oiler", east=190)]


def place(sea, name):
    return pytest.approx(flatten(OCEAN, sea.craft(name).point), abs=0.02)


def speeds(sea, name, turns):
    return [sea.turn().craft(name).markers.speed_kt for _ in range(turns)]


@pytest.mark.parametrize(
    ("unit_class", "expected"),
    [("Knox", [16, 26]), ("Slava", [12, 24]), ("Kirov", [8, 16]), ("Speedboat", [40, 40])],
)
def test_speed_changes_by_size_class(dice, unit_class, expected):
    sea = Sea([unit(unit_class)], FAR)
    sea.order("blue", "speed full")
    assert speeds(sea, unit_class, 2) == expected


@pytest.mark.parametrize(("course", "made_nm"), [(45, 2), (46, 1.5), (134, 1.5), (135, 1)])
def test_the_cost_of_a_turn(dice, course, made_nm):
    sea = Sea([unit("Knox", speed=24)], FAR).turn(f"course {course:03}")
    assert distance_nm(OCEAN, sea.craft("Knox").point) == pytest.approx(made_nm, abs=0.01)


def test_the_turn_can_come_anywhere_in_the_move(dice):
    sea = Sea([unit("Knox", speed=24)], FAR).turn("course 090, turn after 50%")
    assert place(sea, "Knox") == (0.75, 0.75)


def test_all_stop_halves_then_stops_then_drifts(dice):
    dice(drift=6)
    sea = Sea([unit("Knox", speed=24)], FAR)
    sea.order("blue", "stop")
    assert speeds(sea, "Knox", 2) == [12, 0]
    before = sea.craft("Knox").point
    assert distance_nm(before, sea.turn().craft("Knox").point) == pytest.approx(1 / 3, abs=0.01)
    assert "adrift" in sea.view("blue").unit("Knox").status


def test_goto_arrives_and_stops(dice):
    sea = Sea([unit("Knox", speed=24)], FAR).turn("goto 5 nm 090", turns=6)
    assert "Knox has arrived." in sea.told("blue")
    # It carries its way for one turn more (rule 3.6).
    assert 5 <= distance_nm(OCEAN, sea.craft("Knox").point) <= 6
    assert sea.craft("Knox").markers.speed_kt == 0


def test_a_ship_stops_short_of_the_shore_and_can_sail_away(dice):
    area = {"at": [25.78, 36.3], "radius_nm": 40}
    sea = Sea([unit("Knox", at=[25.78, 36.31], speed=26)], [unit("Oiler", at=[26, 36])], area=area)
    assert "Knox has stopped short of the shore." in sea.turn(turns=2).told("blue")
    stopped = sea.craft("Knox").point
    assert distance_nm(stopped, sea.turn("course 180", turns=2).craft("Knox").point) > 2


def test_a_ship_is_warned_of_the_edge_and_then_withdrawn(dice):
    sea = Sea([unit("Knox", north=195, speed=24), unit("Perry")], FAR).turn()
    assert "will leave the battle area" in sea.news("blue")
    assert sea.turn(turns=2).craft("Knox").state == "withdrawn"


def test_a_task_does_not_take_a_ship_out_of_the_area(dice):
    sea = Sea([unit("Knox", north=197, speed=24)], FAR).turn("patrol 000 for 20 nm", turns=5)
    assert sea.craft("Knox").state == "active"
    assert "Knox stops, rather than leave the battle area." in sea.told("blue")


def test_heavy_seas_take_a_hydrofoil_off_its_foils_and_silence_it(dice):
    sea = Sea([unit("Pegasus", speed=12)], [unit("Oiler", east=5)], sea_state=7).turn("speed 48")
    assert sea.craft("Pegasus").markers.speed_kt == 12
    assert "sea is too high" in sea.refusal("blue", "fire Harpoon at T1")


def test_gunnery_suffers_in_sea_state_8_and_nobody_fights_in_9(dice):
    def fought(sea_state):
        return Sea([unit("Knox")], [unit("Oiler", north=5)], sea_state=sea_state).turn(
            "engage", turns=2
        )

    assert fought(8).why("blue", "5in gun")["Heavy sea"] == "-2"
    assert fought(9).told("red", "attack") == []


@pytest.mark.parametrize(("blind", "radar", "collide"), [(1, 0, 1), (1, 1, 0), (0, 0, 0)])
def test_ships_collide_only_when_neither_can_see(dice, blind, radar, collide):
    dice(radar=1, sonar=1, impact=2)
    blue = [unit("Freighter", north=-0.5, speed=12, radar=bool(radar))]
    red = [unit("Kynda", east=-0.5, course=90, speed=12)]
    sea = Sea(blue, red, blind=bool(blind)).turn()
    assert (sea.craft("Freighter").damage, sea.craft("Kynda").damage) == (2 * collide, 4 * collide)


def test_only_a_disarmed_wreck_that_is_not_the_flagship_rams(dice):
    blue = [unit("Knox", east=-50), unit("Freighter", speed=16)]
    sea = Sea(blue, [unit("Oiler", north=3)]).turn()
    assert "flagship" in sea.refusal("blue", "Knox: ram T1")
    assert "over 80% damaged" in sea.refusal("blue", "Freighter: ram T1")
    sea.umpire("set blue Freighter: damage=15")
    sea.turn().turn("Freighter: ram T1")
    assert "Freighter collides with T1." in sea.told("blue")
    assert sea.craft("Oiler").damage == 2


def test_attack_makes_a_depth_charge_run_within_the_rate_of_fire(dice):
    sea = Sea([unit("Alvand", speed=24)], [unit("Santa Fe", east=3, speed=6)]).turn()
    sea.turn("attack T1", turns=4)
    per_turn = [sum("Depth charge" in e.text for e in r.views["blue"].events) for r in sea.history]
    assert max(per_turn) == 1


def test_no_charges_are_dropped_on_an_unlocated_boat_or_against_orders(dice):
    def dropped(orders):
        sea = Sea([unit("Andromeda", speed=12)], [unit("Santa Fe", north=0.5)]).turn(orders)
        return 6 - sea.stores("Andromeda")["Depth charge"]

    assert (dropped(""), dropped("charges off")) == (2, 0)
    dice(sonar=1)
    assert dropped("") == 0


def test_a_surfaced_submarine_is_a_ship_and_diving_hides_it_again(dice):
    dice(sonar=1)
    sea = Sea([unit("Knox")], [unit("Santa Fe", east=10)]).turn(red="surface", turns=2)
    assert sea.view("blue").contacts[0].last.domain == "surface"
    assert sea.turn(red="dive", turns=2).held("blue") == {}


def test_an_aircraft_is_launched_after_combat_and_moves_next_turn(dice):
    sea = Sea([unit("Knox"), unit("Seasprite", base="Knox")], FAR).turn("Seasprite: course 090")
    assert (sea.craft("Seasprite").state, sea.apart_nm("Knox", "Seasprite")) == ("active", 0)
    assert place(sea.turn(), "Seasprite") == (10, 0)


def test_a_deck_handles_only_so_many_and_closes_above_a_quarter_damage(dice):
    helicopters = [unit(f"Seahawk {n}", "Seahawk", base="Perry") for n in (1, 2)]
    sea = Sea([unit("Perry"), *helicopters], FAR).turn("Perry: launch Seahawk 1, launch Seahawk 2")
    assert [sea.craft(f"Seahawk {n}").state for n in (1, 2)] == ["active", "aboard"]
    sea.umpire("set blue Perry: damage=2")
    assert sea.turn().craft("Seahawk 2").state == "aboard"
    assert "over 25% damaged" in sea.refusal("blue", "Seahawk 2: launch")


def test_a_recovered_aircraft_is_rearmed_and_waits_two_turns(dice):
    sea = Sea([unit("Knox", speed=20), unit("Seasprite", base="Knox")], FAR).turn(
        "Seasprite: launch"
    )
    sea.umpire("set blue Seasprite: mk 46=0")
    assert sea.turn("Seasprite: return").craft("Seasprite").state == "aboard"
    assert sea.stores("Seasprite") == {"Mk 46": 1}
    sea.order("blue", "Seasprite: launch")
    assert [sea.turn().craft("Seasprite").state for _ in range(3)] == ["aboard", "aboard", "active"]


def test_an_aircraft_comes_home_by_itself_before_its_fuel_runs_out(dice):
    sea = Sea([unit("Knox"), unit("Seasprite", base="Knox")], FAR)
    sea.turn("Seasprite: course 270", turns=25)
    assert sea.craft("Seasprite").state == "aboard"


def test_an_aircraft_diverts_when_its_ship_is_lost(dice):
    sea = Sea([unit("Knox"), unit("Perry", east=15), unit("Seasprite", base="Knox")], FAR)
    sea.turn("Seasprite: launch").umpire("set blue Knox: damage=9")
    sea.turn("Seasprite: return", turns=2)
    assert "Seasprite is back aboard Perry." in sea.told("blue")


def test_a_boat_is_recovered_only_at_a_crawl(dice):
    sea = Sea([unit("Dhow", "Mother ship", speed=8), unit("Speedboat", base="Dhow")], FAR)
    sea.turn("Speedboat: launch").turn("Speedboat: return", turns=3)
    assert sea.craft("Speedboat").state == "active"
    assert sea.turn("Dhow: speed 2", turns=4).craft("Speedboat").state == "aboard"


def test_fuel_for_hovering_and_for_a_supersonic_dash(dice):
    planes = [unit("Sea Harrier"), unit("Hornet", east=-400)]
    sea = Sea([unit("Knox"), *planes], FAR).turn("Hornet: course 090, dash on")
    assert sea.craft("Sea Harrier").fuel_nm == 500 - 48
    assert (sea.craft("Hornet").fuel_nm, sea.craft("Hornet").markers.speed_kt) == (400, 1200)
    assert sea.turn().craft("Hornet").markers.speed_kt == 576

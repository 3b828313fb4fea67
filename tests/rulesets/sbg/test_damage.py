import pytest

from tests.rulesets.sbg.sea import Sea, unit


def struck(dice, unit_class="Slava", special=20, others=(), orders="", **placed):
    """One Tomahawk hit for 4 points, with one roll on the special damage table."""
    red = [unit(unit_class, east=45, **placed), *others]
    sea = Sea([unit("Burke", "Arleigh Burke")], red).turn()
    dice(hit=[20], special=[special // 2, special - special // 2])
    return sea.turn(f"fire 1 Tomahawk at {sea.held('blue')[unit_class]}", orders)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("roll", "faults"),
    [
        (4, ["wild rudder"]),
        (5, ["jammed rudder"]),
        (6, ["engine", "engine"]),
        (7, ["engine"]),
        (8, ["radar"]),
        (9, ["SSN-12 mount", "SAN-6 mount"]),
        (10, ["SSN-12 mount"]),
        (14, ["ECM"]),
        (15, ["ECM", "ECM"]),
        (17, ["power"]),
        (18, ["SSN-12 director"]),
        (19, ["SSN-12 director", "SAN-6 director"]),
        (20, []),
    ],
)
def test_the_special_damage_table(dice, roll, faults):
    assert struck(dice, special=roll).faults("Slava") == faults


def test_a_2_rolls_twice_and_a_good_crew_moves_the_row(dice):
    dice(special=[1, 1, 1, 1, 3, 4, 2, 3])
    assert struck(dice).faults("Slava") == ["engine", "jammed rudder"]
    dice.queued.clear()
    assert struck(dice, special=6, crew="good").faults("Slava") == ["engine"]


def test_a_magazine_hit_can_put_a_nuclear_ship_out_of_the_game(dice):
    assert "reactor" in struck(dice, "Kirov", 3).craft("Kirov").fate


def test_lost_engines_cut_the_speed_in_proportion(dice):
    assert struck(dice, special=6, speed=32).turn(turns=2).craft("Slava").markers.speed_kt == 16


def test_a_bridge_hit_repeats_the_orders_for_two_turns(dice):
    sea = struck(dice, special=11, speed=10)
    sea.order("red", "course 040")
    assert [sea.turn().craft("Slava").markers.course_deg for _ in range(3)] == [0, 0, 40]


def test_rudder_hits_fix_the_course_or_leave_it_to_a_d12(dice):
    dice(rudder=7)
    courses = [
        struck(dice, special=roll, speed=10)
        .turn(red="course 040")
        .craft("Slava")
        .markers.course_deg
        for roll in (5, 4)
    ]
    assert courses == [0, 210]


def test_without_directors_only_guns_fire_and_in_local_control(dice):
    sea = struck(dice, special=17)
    sea.umpire("set blue Burke: position=5 nm 000 from Slava")
    sea.turn().turn(red="engage")
    assert "130mm gun in local control" in sea.why("red", "Slava fires")
    assert sea.stores("Slava")["SSN-12"] == 4


def test_repairs_past_the_dcc_get_harder_and_follow_the_order_given(dice):
    dice(special=[3, 3, 5, 5], damage=[2, 2])
    dice(repair=[1, 13, 13])
    sea = struck(dice, orders="repair mounts")
    assert sea.faults("Slava") == ["engine", "SSN-12 mount"]
    assert list(sea.why("red", "repairs")) == [
        "SSN-12 mount on 15+",
        "engine on 13+",
        "engine on 14+",
    ]


def test_a_fire_burns_from_the_next_turn_until_it_is_put_out(dice):
    sea = struck(dice, special=13)
    assert sea.craft("Slava").damage == 4
    dice(burn=2, hose=14)
    assert "loses 3 hull points to fire" in sea.turn().news("red")
    assert sea.turn().craft("Slava").damage == 7


def test_an_oiler_s_fire_cannot_be_put_out_after_its_first_turn(dice):
    dice(catches_fire=7, hose=[19])
    sea = struck(dice, "Oiler")
    dice(hose=20)
    assert sea.turn(turns=2).craft("Oiler").fires


@pytest.mark.parametrize(("roll", "fires"), [(15, 0), (16, 1)])
def test_a_carrier_with_a_clear_deck_burns_on_16(dice, roll, fires):
    dice(catches_fire=roll)
    assert len(struck(dice, "Kiev").craft("Kiev").fires) == fires


def test_a_hit_during_a_launch_destroys_the_aircraft_and_starts_a_fire(dice):
    dice(catches_fire=11)
    sea = struck(dice, others=[unit("Helix", base="Slava")], orders="Helix: launch")
    assert (sea.craft("Helix").fate, len(sea.craft("Slava").fires)) == ("destroyed on deck", 1)


@pytest.mark.parametrize(("roll", "state"), [(15, "active"), (14, "lost")])
def test_at_exactly_no_hull_a_ship_may_heave_to(dice, roll, state):
    dice(heave_to=roll, damage=[2, 3])
    assert struck(dice, "Kynda").craft("Kynda").state == state


def test_a_submarine_at_no_hull_surfaces_and_cannot_dive_again(dice):
    dice(hit=20, damage=2, heave_to=20)
    sea = Sea([unit("Knox")], [unit("Victor III", east=10)]).turn("engage with ASROC")
    assert "(3 of 4 left): forced to the surface" in sea.news("red")
    assert "too badly damaged" in sea.refusal("red", "dive")


def test_failed_morale_stops_offensive_fire_until_the_crew_rallies(dice):
    dice(morale=[8])
    sea = struck(dice, "Kynda")
    assert sea.craft("Kynda").morale == "shaken"
    assert "Kynda has rallied." in sea.turn().news("red")


def test_a_withdrawing_ship_runs_whatever_its_orders(dice):
    dice(morale=4)
    sea = struck(dice, "Kynda", speed=10).turn(red="course 270", turns=2)
    assert sea.apart_nm("Burke", "Kynda") > 47


def test_an_abandoned_ship_counts_as_sunk_and_the_enemy_is_not_told_why(dice):
    dice(morale=1)
    sea = struck(dice, "Kynda", crew="poor")
    assert "T1, Kynda, is out of the battle." in sea.news("blue")
    assert "United States 7, Soviet Union 0" in sea.state.outcome.summary


def test_pirates_take_a_freighter_that_surrenders_and_can_sail_her(dice):
    blue = [unit("Aurora", "Freighter", speed=8), unit("Knox", east=-150)]
    sea = Sea(blue, [unit("Skiff", "Speedboat", east=2)]).turn()
    dice(morale=[2])
    sea.turn(red="attack T1")
    assert "Aurora stops and surrenders." in sea.news("blue")
    sea.turn(red="board T1", turns=2).turn(red="Prize Aurora: course 090, speed 8")
    assert sea.craft("Prize Aurora").markers.speed_kt == 8
    assert sea.view("blue").unit("Aurora").status == ["taken as a prize"]

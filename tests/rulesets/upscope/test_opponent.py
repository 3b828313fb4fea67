from dataclasses import replace

import pytest

from game.core.common.level import Level
from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter, vessel


def orders(arena, side, level=Level.CAPTAIN):
    advice = replace(arena.match.adviser, level=level).advice(arena.view(side))
    assert all(one.reason.endswith(".") for one in advice)
    return [one.line for one in advice]


def convoy_and_boat():
    ships = [freighter("1735"), escort("1730", speed=2)]
    return Arena([boat("1623", facing="W")], ships).play(surface="Hero: search port")


def test_a_convoy_turns_away_from_a_contact_and_a_cadet_s_does_not():
    arena = convoy_and_boat()
    assert "Clan: course SE" in orders(arena, SURFACE)
    assert "Clan: leave" in orders(arena, SURFACE, Level.CADET)


def test_an_escort_that_is_deaf_under_way_screens_its_charge():
    ships = [freighter("1740"), escort("1436", speed=3)]
    arena = Arena([boat("0505")], ships, sea="medium", erratic=True).play()
    assert any(line.startswith("Hero: station") for line in orders(arena, SURFACE))


@pytest.mark.slow
@pytest.mark.parametrize("level", Level)
def test_an_escort_stays_to_attack_after_its_charge_is_hit(level):
    ships = [freighter("1730", speed=0), escort("1728", speed=2)]
    arena = Arena([boat("1523", facing="W")], ships)
    arena.umpire("set surface Clan: damage=4")
    for _ in range(10):
        if not arena.state.over:
            arena.play(surface="\n".join(orders(arena, SURFACE, level)))
    hero = arena.view(SURFACE).unit("Hero").facts["vessel"]
    assert hero["charges"] < 60 or hero["thrower_shots"] < 10


def test_a_boat_holds_her_torpedoes_until_a_hit_cannot_be_dodged():
    arena = Arena([boat("1420", facing="SE")], [freighter("1740")])
    while "fires salvo" not in arena.said(SUB):
        arena.play(sub="\n".join(orders(arena, SUB)))
    assert "meets T1" in arena.said(SUB)


def hunted(arena, turns, level=Level.CAPTAIN):
    """Everything that the escorts ordered."""
    given = []
    for _ in range(turns):
        if not arena.state.over:
            given += (lines := orders(arena, SURFACE, level))
            arena.play(surface="\n".join(lines))
    return given


def test_an_escort_slows_to_listen_and_attacks_again_and_again(dice):
    dice(underwater=[6])
    arena = Arena([boat("1730", speed=2)], [escort("1418", "W", 5)], defender=SUB, datum="1730")
    hunted(arena, 12)
    hero = arena.facts("Hero")
    assert hero["charges"] < 60 and hero["thrower_shots"] <= 8


def test_an_escort_does_not_wait_for_markers_that_a_doubtful_echo_will_not_show():
    arena = Arena([boat("1723", speed=2)], [escort("1523", speed=2)], defender=SUB)
    assert "bears" in " ".join(orders(arena.play(surface="search starboard"), SURFACE))
    assert arena.play(surface="speed 3").facts("U-1")["shown"] == "doubtful"
    assert not any("bears" in line for line in orders(arena, SURFACE))


def test_hunters_neither_collide_nor_leave_the_map(dice):
    dice(underwater=[6])
    ships = [escort(f"0{3 + 2 * n}26", speed=4, name=name) for n, name in enumerate("ABC")]
    arena = Arena([boat("0322", speed=2)], ships, defender=SUB, datum="0322")
    hunted(arena, 8)
    assert [(arena.facts(n)["state"], arena.facts(n)["damage"]) for n in "ABC"] == [
        ("active", 0)
    ] * 3


def test_a_boat_sinks_the_ship_that_she_has_stopped():
    ships = [freighter("1723", speed=0, damage=3), freighter("1705", name="Far", speed=1)]
    arena = Arena([boat("1226", "SE")], ships)
    for _ in range(8):
        if not arena.state.over:
            arena.play(sub="\n".join(orders(arena, SUB)))
    assert arena.facts("Clan")["state"] == "lost"


def test_the_opening_is_played_after_a_set_up_turn():
    ships = [vessel("Nimitz", "Nimitz", "1745", speed=3, aircraft=False)]
    boats = [vessel("K-1", "Charlie", "1705", zone={"positions": [1, 10]})]
    openings = set()
    for seed in "abcd":
        arena = Arena(boats, ships, "1983-06-01", seed=seed, modern=True).play()
        assert (arena.view(SURFACE).turn, arena.state.time_s) == (1, 0)
        openings |= {line.split()[1] for line in orders(arena, SURFACE)}
    assert "goto" in openings


def test_an_escort_that_holds_a_runner_abeam_closes_instead_of_trailing_her(dice):
    dice(underwater=[6])
    ships = [escort("2143", speed=2, kind="K class", crew="A")]
    arena = Arena([boat("1741", speed=2)], ships, defender=SUB, sea="medium", datum="1741")
    hunted(arena.play(surface="search port"), 7)
    assert arena.facts("Hero")["charges"] < 45


def commanded(arena, side, turns):
    given = []
    for _ in range(turns):
        if not arena.state.over:
            given += (lines := orders(arena, side))
            arena.play(**{"sub" if side == SUB else side: "\n".join(lines)})
    return given


def old_destroyer(place, name="Hero", speed=4, facing="E"):
    return escort(place, facing, speed, name, "Admiralty M")


def test_an_escort_with_hydrophones_overhauls_a_runner_instead_of_trailing_her(dice):
    dice(underwater=[6], damage=[6])
    runner = boat("1724", speed=2, depth=0, kind="Type U")
    arena = Arena([runner], [old_destroyer("1731", speed=2)], "1918-03-01", defender=SUB, bottom=2)
    hunted(arena.play(sub="depth 1", surface="guns hold"), 6)
    assert arena.facts("Hero")["sweep"] == "spent"


def test_sweepers_that_converge_on_one_boat_leave_each_other_room(dice):
    dice(damage=[4])
    ships = [
        old_destroyer("1721", "A"),
        old_destroyer("1210", "B", 3, "SE"),
        old_destroyer("2210", "C", 3, "NE"),
    ]
    runner = boat("1714", speed=2, kind="Type U")
    arena = Arena([runner], ships, "1915-03-01", defender=SUB, bottom=1, datum="1714")
    hunted(arena, 7)
    assert [arena.facts(name)["damage"] for name in "ABC"] == [0] * 3


def test_a_convoy_is_not_held_behind_a_straggler():
    ships = [freighter("1730"), freighter("1727", name="Lame", speed=1, damage=2)]
    arena = Arena([boat("3005", "W")], ships)
    hunted(arena, 8)
    assert arena.where("Clan")[2:4] < arena.where("Lame")[2:4]
    assert arena.facts("Clan")["damage"] == 0


def test_escorts_that_can_barely_hear_do_not_make_a_defeat_worse():
    ships = [freighter("1740", speed=0, kind="Tanker"), escort("1530", speed=1, crew="A")]
    arena = Arena([boat("0105", "W")], ships, sea="medium", erratic=True, victory="convoy")
    arena.umpire("set surface Clan: damage=4")
    hunted(arena, 20, Level.ADMIRAL)
    assert arena.facts("Hero")["left_by"] == "east"


def test_a_boat_that_dodges_still_reaches_the_edge_in_time(dice):
    dice(underwater=[6], gun=[6])
    runner = boat("1736", speed=2, torpedoes=0)
    arena = Arena([runner], [escort("1740", speed=3)], defender=SUB, datum="1736")
    commanded(arena.play(surface="hunt"), SUB, 19)
    assert arena.facts("U-1")["left_by"] == "east"


def test_a_boat_that_is_late_surfaces_in_a_dark_where_no_gun_can_hit_her():
    runner = boat("1744", speed=2)
    ships = [escort("1037", speed=0)]
    arena = Arena([runner], ships, defender=SUB, sea="heavy", night_from=1, datum="1744")
    assert "U-1: depth 0" in commanded(arena, SUB, 2)


def test_a_boat_that_only_hears_her_prey_stays_up_for_the_shot():
    ships = [escort("1738", speed=4, crew="A")]
    arena = Arena([boat("1425")], ships, night_from=1)
    assert "U-1: depth 2" not in commanded(arena, SUB, 2)


def test_an_escort_that_makes_for_the_edge_does_not_fall_in_close_astern_of_a_slower_one():
    ships = [escort("2313", "SE", 3, "A", charges=0), escort("2315", "SE", 4, "B", charges=0)]
    arena = Arena([boat("0105", "W")], ships, "1940-06-01")
    hunted(arena, 5)
    assert [arena.facts(name)["damage"] for name in "AB"] == [0, 0]

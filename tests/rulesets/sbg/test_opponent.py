"""The computer's tactics, each in a small battle against a side that gives no orders."""

import pytest

from game.core.common.level import Level
from game.core.geo.sphere import unflatten
from game.core.opponent.mind import Mind
from tests.playing import Table
from tests.rulesets.sbg.sea import OCEAN, Sea, unit


def advice(table, side="blue", level=Level.CAPTAIN, commands=None):
    view, match = table.view(side), table.match
    mind = Mind(view, match.setup.seed, level, match.adviser.victory(side), commands)
    return list(match.staff.advise(mind))


def lines(table, **how):
    return "\n".join(one.line for one in advice(table, **how))


def in_sight(blue, red, **setup):
    sea = Sea(blue, red, **setup)
    while len(sea.held("blue")) < len(red):
        sea.turn()
    return sea


def burke_and(*red):
    return in_sight([unit("Burke", "Arleigh Burke", radar=True)], list(red))


def test_a_cruiser_gets_every_launcher_and_a_cadet_leaves_it_to_the_captain():
    sea = burke_and(unit("Slava", east=50, radar=True))
    assert "fire 12 Tomahawk at T1" in lines(sea)
    assert "fire" not in lines(sea, level=Level.CADET)


def test_a_players_reserve_is_kept():
    sea = burke_and(unit("Slava", east=50, radar=True)).turn("Burke: keep 10 Tomahawk in reserve")
    told = lines(sea, commands=frozenset({"Burke"}))
    assert "fire 4 Tomahawk" in told and "reserve" not in told


def test_an_escort_stays_with_the_ship_that_must_get_through():
    goal = {"unit": "Oiler", "at": list(unflatten(OCEAN, 0, 40)), "radius_nm": 3, "label": "port"}
    sides = {
        "blue": {"units": [unit("Oiler"), unit("Knox", east=3, radar=True)], "goal": goal},
        "red": {"units": [unit("Osa", east=20, radar=True)]},
    }
    told = lines(in_sight([], [None], sides=sides))
    assert "Knox: station 0.7 nm" in told and "Oiler: goto" in told and "attack" not in told


def test_openings_differ_between_seeds_and_each_order_has_a_reason():
    games = [Table("sbg/south-georgia", f"opening/{number}") for number in range(8)]
    openings = [advice(table, "red") for table in games]
    assert {one.reason for opening in openings for one in opening if "goto" in one.order} >= {
        "The shortest way to her goal.",
        "To her goal, wide of the track on which he will expect her.",
    }
    assert all(one.reason.endswith(".") for opening in openings for one in opening)


def test_fighters_do_not_chase_an_aircraft_far_from_their_ships():
    def orders(east):
        blue = [unit("Invincible", radar=True), unit("Harrier", "Sea Harrier", east=5)]
        red = [unit("Raider", "Skyhawk", east=east, radar=True), unit("Drummond", east=190)]
        sea = Sea(blue, red).turn("Invincible: flak off")
        while "Skyhawk" not in sea.held("blue"):
            sea.turn()
        return lines(sea)

    assert "Harrier: attack T" in orders(40) and "Harrier: attack" not in orders(120)


def bound_for(north, runner, blue, red, **setup):
    goal = {"unit": runner, "at": list(unflatten(OCEAN, 0, north)), "radius_nm": 2, "label": "port"}
    sides = {"blue": {"units": blue, "goal": goal}, "red": {"units": red}}
    return Sea([], [], sides=sides, **setup).turn()


def obey(sea, turns, **levels):
    """The named sides follow the computer's advice. Returns what the first was told."""
    news = []
    for _ in range(turns):
        if not sea.state.over:
            sea.turn(**{side: lines(sea, side=side, level=level) for side, level in levels.items()})
            news.append(sea.news(next(iter(levels))))
    return "\n".join(news)


@pytest.mark.parametrize(("level", "reached"), [(Level.CADET, True), (Level.CAPTAIN, False)])
def test_a_frigate_outruns_a_slow_torpedo(dice, level, reached):
    sea = in_sight([unit("Andromeda", course=90, speed=14)], [unit("Santa Fe", east=8)])
    sea.turn(red="Santa Fe: fire 1 Mk 37 at T1")
    assert ("A torpedo from bearing" in obey(sea, 3, blue=level)) == reached


def test_an_admiral_turns_from_a_torpedo_that_is_still_far_off(dice):
    sea = in_sight([unit("Knox", course=90, speed=14)], [unit("Victor III", east=19)])
    sea.turn(red="Victor III: fire 1 Type 65 at T1")

    def evades(level):
        return any("torpedo run out" in one.reason for one in advice(sea, level=level))

    assert evades(Level.ADMIRAL) and not evades(Level.CAPTAIN)


def freighter_and_boats():
    boats = [unit(name, "Speedboat", east=east, north=3) for name, east in (("Al", 2), ("Bo", -2))]
    sea = bound_for(40, "Freighter", [unit("Freighter", speed=16, radar=True)], boats)
    (track,) = sea.held("red").values()
    return sea, track


def test_a_freighter_throws_off_boats_that_steer_straight_for_her(dice):
    sea, track = freighter_and_boats()
    sea.order("red", f"Al, Bo: speed 40\nAl, Bo: attack {track}")
    assert "gunfire" not in obey(sea, 4, blue=Level.CAPTAIN)


def test_boats_on_both_sides_hold_her_but_an_admiral_dodges_harder(dice):
    def attacks(level):
        return obey(freighter_and_boats()[0], 7, blue=level, red=Level.CAPTAIN).count("gunfire")

    assert attacks(Level.CAPTAIN) >= 4 and attacks(Level.ADMIRAL) <= 2


def test_fast_boats_go_out_to_find_a_slow_ship_and_do_not_wait_on_a_barrier():
    reasons = {one.reason for one in advice(Table("sbg/pirate-alley"), "red")}
    assert any(one.startswith("The enemy is likeliest there") for one in reasons)
    assert "To get between him and his goal." not in reasons


def test_an_escorts_only_launcher_stays_on_guard(dice):
    blue = [unit("Oiler"), unit("Perry", east=1, radar=True)]
    told = lines(bound_for(40, "Oiler", blue, [unit("Kaman", east=22, radar=True)]))
    assert "Perry: director Launcher defend" in told and "fire" not in told


def test_an_escort_on_station_at_night_shows_her_radar_and_the_guide_does_not(dice):
    blue = [unit("Oiler"), unit("Knox", east=1)]
    sea = bound_for(40, "Oiler", blue, [unit("Osa", east=30)], blind=True)
    obey(sea, 2, blue=Level.CAPTAIN)
    assert sea.craft("Knox").orders.radar and not sea.craft("Oiler").orders.radar


def test_a_strike_does_not_end_its_turn_short_of_the_ship_and_under_her_missiles(dice):
    sea = in_sight([unit("Skyhawk"), unit("Drummond")], [unit("Type 42", east=58)])
    obey(sea, 1, blue=Level.CAPTAIN)
    assert 30 < sea.apart_nm("Skyhawk", "Type 42") < 48
    assert "Skyhawk drops 2 Bomb" in obey(sea, 1, blue=Level.CAPTAIN)


@pytest.mark.parametrize("wanted", ["Kaman", "Thondor"])
def test_a_bounty_draws_the_missile(dice, wanted):
    red = [unit("Kaman", east=20, radar=True), unit("Thondor", east=20, north=3, radar=True)]
    sides = {
        "blue": {"units": [unit("Knox", radar=True)], "bounties": {wanted: 5}},
        "red": {"units": red},
    }
    sea = in_sight([], red, sides=sides)
    assert f"fire 1 Harpoon at {sea.held('blue')[wanted]}" in lines(sea)
    (terms,) = [one for one in sea.view("blue").terms if one.side == "blue"]
    assert any(f"destroying {wanted} ({wanted} class)" in line for line in terms.certain)

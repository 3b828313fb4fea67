from itertools import product

import numpy as np
import pytest

from game.core.opponent.mind import Mind
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.facts import Forecast, log_of
from game.rulesets.upscope.staff.opponent import geometry
from game.rulesets.upscope.staff.opponent.captain import Situation
from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter


def chance_near(arena, place, within=0):
    view = arena.view(SURFACE)
    [plot] = Situation(Forecast(arena.match.engine.theatre, view), Mind(view, "")).plots
    return plot.chances[geometry.distance(plot.q, plot.r, hexes.numbered(place)) <= within].sum()


@pytest.mark.parametrize("facing", range(6))
def test_the_geometry_of_many_hexes_is_that_of_one(facing):
    places = list(product(range(-7, 8), repeat=2))
    offsets = geometry.turned(*np.array(places).T, facing)
    for side in ("port", "starboard"):
        each = [hexes.in_zone((0, 0), facing, side, 5, place) for place in places]
        assert geometry.in_zone(*offsets, side, 5).tolist() == each
    for sector in hexes.SECTORS:
        each = [hexes.sector((0, 0), facing, place) == sector for place in places]
        assert geometry.in_sector(*offsets, sector).tolist() == each


def test_a_boat_that_is_lost_is_plotted_on_from_her_last_fix():
    arena = Arena([boat("1723", speed=2)], [escort("1523", speed=2)], defender=SUB)
    assert chance_near(arena.play(surface="search starboard"), "1721") == pytest.approx(1)
    arena.play(surface="search off", turns=2)
    assert chance_near(arena, "1717", 2) > 0.6
    assert chance_near(arena, "1721", 4) == pytest.approx(1)


def test_water_that_sonar_has_searched_is_ruled_out():
    def searched(order):
        boats = [boat("2023", zone={"near": "1723", "within": 4})]
        arena = Arena(boats, [escort("1726", speed=1)]).play().play(surface=order)
        return chance_near(arena, "1523", 1)

    assert searched("search port") < searched("search off") / 10


def test_the_log_does_not_tell_a_false_echo_from_a_boat_nor_reach_the_boats():
    arena = Arena([boat("1521", speed=2)], [escort("1725", speed=1)], erratic=True)
    fixes = log_of(arena.play(surface="search port").view(SURFACE))[-1].fixes
    assert len(fixes) == 2 and {(fix.name, fix.within, fix.depth) for fix in fixes} == {
        ("", 0, None)
    }
    assert not log_of(arena.view(SUB))


def test_5_2_an_escort_drops_where_the_markers_put_the_boat(dice):
    dice(underwater=[1], damage=[6])
    arena = Arena([boat("1723", speed=2)], [escort("1716", "W", 2)]).play(surface="search port")
    arena.play("P30", "speed 3, attack as T1 bears depth 1 or 2")
    assert "pattern 5 in 1720 at depth 1" in arena.said(SURFACE)
    assert "pattern 5 in 1720 at depth 2" in arena.said(SURFACE)
    assert arena.facts("U-1")["damage"]


def test_5_2_a_boat_fires_only_if_the_ship_bears_this_turn():
    arena = Arena([boat("1320", "SE")], [freighter("1735")])
    assert "fires" not in arena.play("fire as T1 bears").said(SUB)
    arena = Arena([boat("1322", "SE")], [freighter("1723")])
    assert "meets T1" in arena.play("fire as T1 bears").said(SUB)


def test_5_2_attacking_as_she_bears_needs_a_weapon_that_can_fire():
    arena = Arena([boat("1322", "SE", depth=0)], [freighter("1723")])
    assert "no torpedoes or depth charges" in arena.refusal(SURFACE, "attack as T1 bears")
    assert "no depth charges" in arena.refusal(SUB, "attack as T1 bears depth 2")
    assert "too deep" in arena.play("depth 2", turns=2).refusal(SUB, "attack as T1 bears")


def test_a_boat_that_is_lost_is_expected_to_close_the_convoy():
    arena = Arena([boat("1723", speed=2)], [escort("1526", speed=2), freighter("0523", speed=0)])
    arena.play(surface="Hero: search starboard").play(surface="Hero: search off", turns=5)
    assert chance_near(arena, "1121", 4) > 5 * chance_near(arena, "2321", 4)

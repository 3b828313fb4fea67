from itertools import pairwise

import pytest

from game.core.geo import land
from game.core.geo.route import LONGEST_LEG_NM, NoRouteError, route_length_nm, sea_route
from game.core.geo.sphere import distance_nm

SCAPA_FLOW = (-3.05, 58.89)
GIBRALTAR_BAY = (-5.39, 36.12)
OFF_MALTA = (14.56, 35.92)
THE_GULF = (53.0, 26.0)
GULF_OF_OMAN = (58.0, 24.8)


@pytest.mark.parametrize(
    ("point", "ashore"),
    [
        ((2.35, 48.85), True),  # Paris
        ((14.43, 35.88), True),  # Malta
        ((179.9, 67.0), True),  # Chukotka, on both sides of the antimeridian
        ((-179.9, 67.0), True),
        ((180.1, 67.0), True),
        ((0.0, -88.0), True),
        ((0.0, 67.0), False),  # A wrongly joined Chukotka or Fiji would cover these.
        ((-20.0, -16.5), False),
        ((51.0, 42.0), False),  # The Caspian
        (THE_GULF, False),
        (SCAPA_FLOW, False),
    ],
)
def test_land_and_sea_are_where_the_atlas_has_them(point, ashore):
    assert land.is_land(point) is ashore


def test_a_leg_meets_the_near_shore_first():
    west, east = (50.69, 25.3), (52.2, 25.3)  # Either side of Qatar
    assert land.land_between(west, east)
    assert land.first_landfall(west, east) == pytest.approx((50.77, 25.3), abs=0.04)
    assert land.first_landfall(east, west) == pytest.approx((51.53, 25.3), abs=0.04)


def test_legs_that_are_all_sea_or_start_ashore_or_go_nowhere():
    assert land.first_landfall(THE_GULF, (52.0, 27.0)) is None
    assert not land.land_between((179.0, 30.0), (-179.0, 30.0))
    assert not land.land_between(THE_GULF, THE_GULF)
    assert land.first_landfall((51.2, 25.3), THE_GULF) == (51.2, 25.3)
    assert land.first_landfall((51.2, 25.3), (51.2, 25.3)) == (51.2, 25.3)


def test_distance_to_land():
    assert land.distance_to_land_nm((1.47, 51.01)) == pytest.approx(9, abs=1)  # Dover Strait
    assert land.distance_to_land_nm((2.35, 48.85)) == 0
    assert land.distance_to_land_nm((-40.0, 30.0), limit_nm=100) == 100


def test_a_port_is_moved_to_the_water_beside_it():
    doha = (51.5, 25.28)
    berth = land.nearest_sea(doha)
    assert land.is_land(doha) and not land.is_land(berth)
    assert distance_nm(doha, berth) < 3
    assert land.nearest_sea(THE_GULF) == THE_GULF
    assert land.nearest_sea((2.35, 48.85)) is None


def test_a_box_may_span_the_antimeridian_without_a_seam():
    wrangel_island = max(land.land_in_box(177, 70.5, 184, 72).geoms, key=lambda part: part.area)
    west, _, east, _ = wrangel_island.bounds
    assert west < 179 and east > 182


@pytest.mark.parametrize(
    ("start", "end", "least_nm", "most_nm"),
    [
        (SCAPA_FLOW, GIBRALTAR_BAY, 1480, 1650),
        (GIBRALTAR_BAY, OFF_MALTA, 970, 1020),
        (THE_GULF, GULF_OF_OMAN, 310, 345),
        ((14.36, 36.02), (14.3, 35.97), 4, 8),  # Between Malta and Gozo
        ((15.5, 38.5), (15.5, 37.8), 42, 55),  # The Strait of Messina
        ((179.0, -17.2), (-179.5, -15.9), 115, 190),  # Round Vanua Levu, over the antimeridian
    ],
)
def test_routes_go_round_the_land_by_nearly_the_shortest_way(start, end, least_nm, most_nm):
    route = sea_route(start, end)
    assert route[-1] == end
    assert least_nm < route_length_nm(start, route) < most_nm
    for a, b in pairwise((start, *route)):
        assert not land.land_between(a, b)
        assert distance_nm(a, b) <= LONGEST_LEG_NM + 0.01


def test_a_route_keeps_its_clearance_and_does_not_depend_on_the_cache():
    route = sea_route(THE_GULF, GULF_OF_OMAN, 2.0)
    assert min(land.distance_to_land_nm(point) for point in route) > 1.7
    assert sea_route.__wrapped__(THE_GULF, GULF_OF_OMAN, 2.0) == route


def test_open_water_needs_no_waypoints():
    assert sea_route(THE_GULF, (52.5, 26.5)) == ((52.5, 26.5),)


@pytest.mark.parametrize(
    ("end", "reason"), [((51.2, 25.3), "destination is on land"), ((51.0, 42.0), "no way there")]
)
def test_an_impossible_route_says_why(end, reason):
    with pytest.raises(NoRouteError, match=reason):
        sea_route(THE_GULF, end)

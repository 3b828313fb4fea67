import random
from itertools import pairwise

import pytest
import shapely

from game.core.geo import land
from game.core.geo import route as routes
from game.core.geo.route import LONGEST_LEG_NM, NoRouteError, route_length_nm, sea_route
from game.core.geo.sphere import distance_nm, offset

SCAPA_FLOW = (-3.05, 58.89)
GIBRALTAR_BAY = (-5.39, 36.12)
OFF_MALTA = (14.56, 35.92)
THE_GULF = (53.0, 26.0)
GULF_OF_OMAN = (58.0, 24.8)


@pytest.mark.slow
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
    for point in route:
        around = shapely.Polygon([offset(point, bearing, 1.7) for bearing in range(0, 360, 5)])
        assert not land.land_in_box(*around.bounds).intersects(around)
    routes._route_or_reason.cache_clear()
    routes._mesh.cache_clear()
    assert sea_route(THE_GULF, GULF_OF_OMAN, 2.0) == route


def test_open_water_needs_no_waypoints():
    assert sea_route(THE_GULF, (52.5, 26.5)) == ((52.5, 26.5),)


@pytest.mark.parametrize(
    ("end", "reason"), [((51.2, 25.3), "destination is on land"), ((51.0, 42.0), "no way there")]
)
def test_an_impossible_route_says_why(end, reason):
    with pytest.raises(NoRouteError, match=reason):
        sea_route(THE_GULF, end)


@pytest.mark.slow
@pytest.mark.parametrize(
    "waters",
    [(23, 36, 27, 39), (120, 8, 126, 13), (177, -19, 182, -16), (9, 54, 13, 58)],
    ids=["Aegean", "Philippines", "Fiji", "Danish straits"],
)
def test_no_route_among_islands_touches_land(waters):
    dice, (west, south, east, north) = random.Random(1), waters
    points = ((dice.uniform(west, east), dice.uniform(south, north)) for _ in range(100))
    afloat = [land.rounded(point) for point in points if not land.is_land(point)][:6]
    for start, end in pairwise(afloat):
        route = sea_route(start, end)
        assert route[-1] == end
        assert not any(land.land_between(*leg) for leg in pairwise((start, *route)))
        back = sea_route(end, start)
        assert route_length_nm(end, back) == pytest.approx(route_length_nm(start, route), rel=0.15)


def test_a_route_runs_from_harbour_to_harbour():
    wilhelmshaven, bergen = land.nearest_sea((8.15, 53.52)), land.nearest_sea((5.3, 60.39))
    route = sea_route(wilhelmshaven, bergen)
    assert 430 < route_length_nm(wilhelmshaven, route) < 490
    assert not any(land.land_between(*leg) for leg in pairwise((wilhelmshaven, *route)))


def test_a_search_that_would_circle_a_continent_gives_up(monkeypatch):
    monkeypatch.setattr(routes, "MOST_STEPS", 500)
    with pytest.raises(NoRouteError, match="too far round"):
        sea_route((32.0, 32.0), (35.0, 26.0))  # The chart has no Suez Canal.

"""Sea routes round the land, from a harbour mouth to an ocean crossing.

The sea is cut into triangles a tile at a time, as a search reaches it, so the narrowest strait
on the chart is open at any scale. The path through the triangles is then pulled taut.
"""

import heapq
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.land import great_circle, rounded
from game.core.geo.sphere import Point, distance_nm

LONGEST_LEG_NM = 120.0  # Short enough to steer as one course.
MOST_STEPS = 60_000  # Some seconds of searching, counted in steps so that a replay agrees.
_TILE_DEGREES = 2
_TILE_OFFSET = 1 / 4096  # Keeps tile edges off the coast's own points, so that neighbours match.
_ICE_LATITUDE = 82
_HASTE = 1.1  # Overrating the distance to go searches far less sea, for a slightly longer path.


class NoRouteError(Refusal):
    """There is no way by sea. The message says why, in words for a player."""


def sea_route(start: Point, end: Point, clearance_nm: float = 1.0) -> tuple[Point, ...]:
    """The waypoints from `start` (left out) to `end` (the last), with no land on any leg.

    The route keeps `clearance_nm` offshore where there is room, and is close to the shortest.
    For a port, whose position is often ashore, pass `land.nearest_sea(port)`.
    """
    found = _route_or_reason(rounded(start), rounded(end), clearance_nm)
    if isinstance(found, str):
        raise NoRouteError(found)
    return found


@lru_cache(maxsize=512)
def _route_or_reason(start: Point, end: Point, clearance_nm: float) -> tuple[Point, ...] | str:
    """A failure is a value, so that the slowest searches of all are remembered too."""
    for point, name in ((start, "starting point"), (end, "destination")):
        if land.is_land(point):
            return f"The {name} is on land."
    path = [start, end]
    if not _is_clear(start, end, clearance_nm):
        try:
            path = _thread_the_sea(start, end)
        except NoRouteError as error:
            return str(error)
        for _ in range(4):  # Each pass comes from the other end and cuts the last one's corners.
            path = _pull_taut(path, clearance_nm)[::-1]
    return tuple(_subdivide(path, LONGEST_LEG_NM)[1:])


def route_length_nm(start: Point, waypoints: tuple[Point, ...]) -> float:
    return round(sum(distance_nm(a, b) for a, b in pairwise((start, *waypoints))), 3)


def _thread_the_sea(start: Point, end: Point) -> list[Point]:
    # Searching from both ends finds out quickly that one of them is in an enclosed sea.
    searches = zip(_search(start, end), _search(end, start), strict=False)
    for steps, (out, back) in enumerate(searches):
        if steps > MOST_STEPS:
            raise NoRouteError("The way there by sea is too far round. Give points along it.")
        if path := out or back[::-1]:
            # Triangles' sides are straight in degrees, and a short great circle nearly is.
            line = shapely.LineString(_unwrapped(path)).segmentize(0.05)
            return [rounded((lon, lat)) for lon, lat in line.coords]
    raise NoRouteError("There is no way there by sea.")


def _search(start: Point, end: Point) -> Iterator[list[Point]]:
    """A* over the middles of the triangles' sides. Yields nothing useful until it arrives."""
    last_gates = _gates_around(end)
    came_from = {start: start}
    sailed_nm = {start: 0.0}
    done = set()
    frontier = [(0.0, start)]
    while frontier:
        here = heapq.heappop(frontier)[1]
        if here == end:
            path = [end]
            while path[-1] != start:
                path.append(came_from[path[-1]])
            yield path[::-1]
            return
        if here in done:
            continue
        done.add(here)
        onward = _gates_around(start) if here == start else _gates_from(here)
        for gate in [*onward, end] if here in last_gates else onward:
            miles = sailed_nm[here] + distance_nm(here, gate)
            if miles < sailed_nm.get(gate, math.inf):
                sailed_nm[gate], came_from[gate] = miles, here
                heapq.heappush(frontier, (miles + _HASTE * distance_nm(gate, end), gate))
        yield []


def _gates_around(point: Point) -> list[Point]:
    """The ways out of the triangle that holds a point."""
    column, row = _tile_of(*point)
    triangles, gates, _ = _mesh(column, row)
    if not gates:
        return []
    west = column * _TILE_DEGREES
    here = shapely.Point(west + (point[0] - west) % 360, point[1])
    return gates[int(shapely.distance(triangles, here).argmin())]


def _gates_from(gate: Point) -> list[Point]:
    lon, lat = gate
    tiles = dict.fromkeys(_tile_of(lon + nudge, lat + nudge) for nudge in (-2e-6, 2e-6))
    return [onward for tile in tiles for onward in _mesh(*tile)[2].get(gate, ())]


def _tile_of(lon: float, lat: float) -> tuple[int, int]:
    column = math.floor(((lon - _TILE_OFFSET + 180) % 360 - 180) / _TILE_DEGREES)
    return column, math.floor((lat - _TILE_OFFSET) / _TILE_DEGREES)


@lru_cache(maxsize=2048)
def _mesh(
    column: int, row: int
) -> tuple[list[shapely.Geometry], list[list[Point]], dict[Point, list[Point]]]:
    """A tile's sea triangles, the gates (open sides) of each, and the gates next to each gate."""
    west, south = column * _TILE_DEGREES + _TILE_OFFSET, row * _TILE_DEGREES + _TILE_OFFSET
    if abs(south) > _ICE_LATITUDE:
        return [], [], {}
    bounds = (west, south, west + _TILE_DEGREES, south + _TILE_DEGREES)
    shore = land.land_in_box(*bounds)
    sea = shapely.box(*bounds).difference(shore)
    triangles = list(shapely.get_parts(shapely.constrained_delaunay_triangles(sea)))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    middles = (corners[:, :3] + corners[:, 1:]) / 2
    shapely.prepare(shore)
    ashore = np.asarray(shapely.dwithin(shore, shapely.points(middles), 1e-5)).tolist()
    gates = [
        sorted(rounded(middle) for middle, shut in zip(sides, closed, strict=True) if not shut)
        for sides, closed in zip(middles.tolist(), ashore, strict=True)
    ]
    links: dict[Point, list[Point]] = {}
    for sides in gates:
        for gate in sides:
            links.setdefault(gate, []).extend(other for other in sides if other != gate)
    return triangles, gates, links


def _pull_taut(path: list[Point], clearance_nm: float) -> list[Point]:
    """Go from each point straight to the furthest later one that is found in the clear."""
    points = _subdivide(path, max(0.25, route_length_nm(path[0], tuple(path)) / 400))
    taut, here, last = [points[0]], 0, len(points) - 1
    while here < last:
        reached, stride = here + 1, 1 << (last - here).bit_length()
        while stride := stride // 2:
            trial = min(reached + stride, last)
            if trial > reached and _is_clear(points[here], points[trial], clearance_nm):
                reached = trial
        taut.append(points[reached])
        here = reached
    return taut


def _is_clear(start: Point, end: Point, clearance_nm: float) -> bool:
    if land.land_between(start, end):
        return False
    if land.keeps_off_land(start, end, clearance_nm):
        return True
    # A leg that begins or ends close inshore cannot be asked to keep further off than that.
    room_nm = min(_room_nm(start, clearance_nm), _room_nm(end, clearance_nm))
    return room_nm < clearance_nm and land.keeps_off_land(start, end, room_nm / 2)


@lru_cache(maxsize=1024)
def _room_nm(point: Point, clearance_nm: float) -> float:
    """The clearance, halved until the point itself has it."""
    while clearance_nm > 0.01 and not land.keeps_off_land(point, point, clearance_nm):
        clearance_nm /= 2
    return clearance_nm


def _subdivide(path: list[Point], step_nm: float) -> list[Point]:
    legs = (great_circle(start, end, step_nm)[1:] for start, end in pairwise(path))
    return [path[0], *(rounded(point) for leg in legs for point in leg)]


def _unwrapped(path: list[Point]) -> list[Point]:
    points = [path[0]]
    for lon, lat in path[1:]:
        points.append((points[-1][0] + (lon - points[-1][0] + 180) % 360 - 180, lat))
    return points

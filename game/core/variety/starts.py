"""Draws where each force starts: anywhere in its area, with equal chance, that it can sail from."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import reduce
from math import ceil, dist
from operator import getitem
from typing import Any

from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.core.geo import land, sphere
from game.core.geo.passage import waters
from game.core.geo.route import NoRouteError, route_length_nm, sea_route
from game.core.geo.spaces import HexMap, OpenSea, Space, ZoneMap
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.scenario import Scenario
from game.core.variety.choices import weighted
from game.core.variety.file import Start, StartArea
from game.core.variety.roster import Entry, Roster

_TRIES = 200
_SEA_ROOM_NM = 1.0
_DETOUR = 2
"""Water is connected if the way from the area's centre is no more than this many radii."""

Formation = list[Entry]
"""The first is the guide."""


def formations(entries: Sequence[Entry], starts: Sequence[Start]) -> dict[int, list[Formation]]:
    """What each start places, by its index. Under -1 are the units that no start places."""
    named = {(one.side, name): n for n, one in enumerate(starts) for name in one.units}
    rest = {one.side: n for n, one in enumerate(starts) if not one.units}
    found: dict[int, list[Formation]] = {n: [] for n in range(-1, len(starts))}
    formation_of: dict[tuple[str, str], Formation] = {}
    for entry in sorted(entries, key=lambda one: bool(one.follows)):
        key = (entry.side, entry.name)
        formation = formation_of.get((entry.side, entry.follows))
        if formation is None or (key in named and entry.keys):
            formation = []
            found[named.get(key, rest.get(entry.side, -1) if entry.floats else -1)].append(
                formation
            )
        formation.append(entry)
        formation_of[key] = formation
    for n, start in enumerate(starts):
        if start.units:
            found[n].sort(key=lambda formation: start.units.index(formation[0].name))
        if found[n] and not start.apart:
            found[n] = [[entry for formation in found[n] for entry in formation]]
    return found


def placed(roster: Roster, dice: Dice) -> Scenario:
    """The roster's scenario with its starts drawn: an ordinary one, that any engine deploys."""
    scenario = roster.scenario
    starts = scenario.variety.starts if scenario.variety else []
    setup, found = deepcopy(scenario.setup), formations(roster.entries(), starts)
    taken = [(one.side, one.point) for formation in found[-1] for one in formation if one.floats]
    for n, start in enumerate(starts):
        for formation in found[n]:
            key = (start.side, formation[0].name)
            area = start.areas[weighted([one.weight for one in start.areas], dice, "area", *key)]
            enemies = [point for side, point in taken if side != start.side]
            try:
                points = _draw(roster, formation, area, enemies, dice)
            except Refusal as error:
                raise Refusal(f"variety.starts, “{start.label}”: {error}") from None
            for entry, point in zip(formation, points, strict=True):
                taken += [(entry.side, point)] * entry.floats
                if entry.keys:
                    roster.place(setup, _found(setup, entry.keys), point)
            _head(setup, formation, area.course)
    return scenario.model_copy(update={"setup": setup})


def _found(setup: Any, keys: Sequence[str | int]) -> Any:
    return reduce(getitem, keys, setup)


def _head(setup: Any, formation: Formation, course: float | None) -> None:
    """Give the course to every table that names one of them and has a course already."""
    names, its_list = {entry.name for entry in formation}, formation[0].keys[:-1]
    for fields in _found(setup, its_list) if course is not None else ():
        if fields.get("name") in names and "course" in fields:
            fields["course"] = course


def _draw(
    roster: Roster, formation: Formation, area: StartArea, enemies: Sequence[Point], dice: Dice
) -> list[Point]:
    space, guide, centre = roster.space, formation[0], roster.point_of(area.at)
    if guide.floats and space.kind == "sea" and land.is_land(centre):
        raise Refusal("its area's centre is on land. `at` is [longitude, latitude].")
    for spot in _spots(space, guide, centre, area.radius, dice):
        points = [_shifted(space, entry.point, guide.point, spot) for entry in formation]
        pairs = zip(formation, points, strict=True)
        if all(_fits(roster, entry, point, enemies) for entry, point in pairs) and (
            space.kind != "sea" or not guide.floats or is_connected(centre, spot, area.radius)
        ):
            return points
    raise Refusal(f"there is no room for {guide.name} round {space.describe(centre)}.")


def _spots(space: Space, guide: Entry, centre: Point, radius: float, dice: Dice) -> Iterator[Point]:
    cells = [] if isinstance(space, OpenSea) else cells_round(space, centre, radius, guide.floats)
    for attempt in range(_TRIES):
        key = ("variety", "start", guide.side, guide.name, attempt)
        if isinstance(space, OpenSea):
            away_nm = round(radius * dice.fixed(*key, "range") ** 0.5, 2)
            yield sphere.offset(centre, round(360 * dice.fixed(*key, "bearing"), 2), away_nm)
        elif cells:
            yield cells[int(dice.fixed(*key) * len(cells))]


def cells_round(
    space: HexMap | ZoneMap, centre: Point, radius: float, floats: bool = True
) -> list[Point]:
    """Those whose middle is inside the ring that the other side is shown."""
    grid, home = space.grid, space.cell(centre)
    steps = min(ceil(radius * _DETOUR), grid.columns + grid.rows)
    around = grid.within(home, steps)
    inside = [one for one in around if dist(grid.centre(one), grid.centre(home)) <= radius + 0.01]
    if isinstance(space, HexMap) or not floats:
        return [space.point(cell) for cell in inside]
    sea = waters(space)
    reached = sea.reach(home, steps, set(around) - set(inside)) if sea.is_sea(home) else {}
    return [space.point(cell) for cell in inside if cell in reached]


def _shifted(space: Space, point: Point, guide: Point, spot: Point) -> Point:
    if point == guide:
        return spot
    if isinstance(space, HexMap):
        return point[0] + spot[0] - guide[0], point[1] + spot[1] - guide[1]
    return sphere.unflatten(spot, *sphere.flatten(guide, point))


def _fits(roster: Roster, entry: Entry, point: Point, enemies: Sequence[Point]) -> bool:
    space = roster.space
    if not isinstance(space, OpenSea) and not space.grid.holds(space.cell(point)):
        return False
    if not entry.floats:
        return entry.domain != Domain.LAND or space.kind == "hex" or land.is_land(point)
    if isinstance(space, OpenSea):
        afloat = has_sea_room(point)
    else:
        afloat = isinstance(space, HexMap) or bool(waters(space).exits(space.cell(point)))
    alone = all(space.distance(point, enemy) >= 1 for enemy in enemies)
    return afloat and alone and roster.is_open(point)


def has_sea_room(point: Point) -> bool:
    return land.keeps_off_land(point, point, _SEA_ROOM_NM)


def is_connected(centre: Point, spot: Point, radius_nm: float) -> bool:
    if not land.land_between(centre, spot):
        return True
    try:
        return route_length_nm(centre, sea_route(centre, spot)) <= _DETOUR * radius_nm
    except NoRouteError:
        return False

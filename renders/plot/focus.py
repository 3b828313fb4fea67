"""What the next decision is about, and so what the frame must hold."""

from dataclasses import dataclass

import numpy as np

from game.core.geo.spaces import OpenSea
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.shapes import Line, Ring
from renders.plot.projection import Points, as_points, listed_points, plane_units, projection_for
from renders.plot.scene import IDENTITIES, Scene, Symbol, SymbolState
from renders.plot.shapes import extent_of

_NEARBY = 1.5
"""An own unit is framed within this many times the range from the enemy to the nearest ship."""
_MET_GROWTH, _SEARCH_GROWTH, _UNMET_GROWTH = 1.35, 2.2, 3.0
_UNRANGED_NM = 60
"""While nothing is fixed, a bearing's source is taken to be within this."""
_FIGHT_HEXES, _ROOM_CELLS = 20, 2
_STRANGERS = 2.5
"""An unidentified ship is framed within this many times the range of the nearest contact."""
_UNMET = ("zone", "objective", "search")


@dataclass(frozen=True)
class Focus:
    needed: Points
    wanted: list[tuple[Points, float]]
    """Each is framed too, in this order, unless that makes the frame so many times as wide."""
    met: bool


def enemies_of(scene: Scene) -> list[Symbol]:
    """Those that are held or lately lost; failing those, the freshest that there are."""
    found = [one for one in scene.symbols if one.is_enemy and one.domain != Domain.LAND]
    if not found:
        return []
    freshest_s = min(one.age_s for one in found)
    found = [one for one in found if one.age_s <= max(scene.span_s, 1.5 * freshest_s)]
    held = [one for one in found if one.state == SymbolState.HELD]
    return [one for one in found if one.state == SymbolState.HELD or not (held and one.flies)]


def is_stranger(symbol: Symbol) -> bool:
    """An unidentified ship, which is as likely a passer-by."""
    return symbol.flag == IDENTITIES[Identity.UNKNOWN] and symbol.domain == Domain.SURFACE


def focus_of(scene: Scene) -> Focus:
    own = [one for one in scene.symbols if one.is_unit and one.state == SymbolState.HELD]
    mobile = [one for one in own if one.domain != Domain.LAND] or own
    enemies = enemies_of(scene) or _targets_ashore(scene)
    if _expects_enemy(scene) and all(map(is_stranger, enemies)):
        enemies = []  # The briefing's estimate says more than a passer-by does.
    enemies += [one for one in scene.symbols if one.is_targeted and one not in enemies]
    needed = [extent_of(scene.space, o.shape) for o in scene.overlays if o.framed]
    fixed = {one.group for one in enemies if one.state == SymbolState.HELD} - {""}
    unranged = _UNRANGED_NM * (isinstance(scene.space, OpenSea) and not enemies)
    for ray in scene.rays:
        origin, bearing, reach = ray.bearing.origin, ray.bearing.bearing_deg, ray.bearing.reach
        if not ray.stale and ray.label and ray.group not in fixed:
            needed.append(
                as_points([origin, scene.space.offset(origin, bearing, (reach or unranged) / 2)])
            )
    if enemies and mobile:
        enemies = _in_the_fight(scene, mobile, enemies)
        shown = [*enemies, *_engaged(scene, mobile, enemies)]
        wanted = [*_sea_room(scene, mobile, enemies), *_round_the_action(scene, shown)]
    else:
        shown = [*mobile, *enemies] or scene.symbols
        has_enemy = any(one.flag != shown[0].flag for one in mobile) or bool(scene.rays)
        styles = ["mark"] + ["uncertain"] * (not has_enemy)
        if not shown:
            styles += [*_UNMET, "place", "hazard", "wake", "weapon", "threat", "disturbed"]
        needed += _extents(scene, *styles)
        wanted = [*_routes(scene, shown), *_extents(scene, *_UNMET), *_extents(scene, "uncertain")]
        wanted += [*points_of(scene.symbols)[:, None]]
    if not shown and not isinstance(scene.space, OpenSea):
        grid = scene.space.grid
        corners = [(column, row) for column in (1, grid.columns) for row in (1, grid.rows)]
        needed.append(as_points([scene.space.point(cell) for cell in corners]))
    points = np.concatenate([as_points([one.point for one in shown]), *needed])
    if not len(points):
        points = as_points([(-170, -55), (0, 0), (170, 65)])
    met = len({one.flag for one in shown}) > 1
    growth = _MET_GROWTH if met else _UNMET_GROWTH
    searched = [(circle, _SEARCH_GROWTH) for circle in _circles(scene, enemies)]
    return Focus(points, searched + [(one, growth) for one in wanted], met)


def _circles(scene: Scene, enemies: list[Symbol]) -> list[Points]:
    """With nothing held, the question is where the freshest has gone: unless it may be anywhere."""
    if not enemies or any(one.state == SymbolState.HELD for one in enemies):
        return []
    freshest, space = min(enemies, key=lambda one: one.age_s).name, scene.space
    widest = np.inf if isinstance(space, OpenSea) else space.grid.rows / 6
    rings = [o.shape for o in scene.overlays if o.hollow and o.owner == freshest]
    return [
        extent_of(space, one) for one in rings if isinstance(one, Ring) and one.radius <= widest
    ]


def apart(scene: Scene, some: Points, others: Points) -> Points:
    """Roughly how far each of `some` is from each of `others`, in the map's unit."""
    projection = projection_for(scene.space, (float(others[0, 0]), float(others[0, 1])))
    plane = projection.forward(np.concatenate([some, others])).view(complex)
    return np.asarray(np.abs(plane[: len(some)] - plane[len(some) :, 0]) / plane_units(scene.space))


def points_of(symbols: list[Symbol]) -> Points:
    return listed_points([one.point for one in symbols])


def _expects_enemy(scene: Scene) -> bool:
    return any(one.shape.style == "uncertain" and not one.owner for one in scene.overlays)


def _targets_ashore(scene: Scene) -> list[Symbol]:
    """A shore site is the enemy only while no other is expected."""
    if _expects_enemy(scene) or scene.rays:
        return []
    return [one for one in scene.symbols if one.is_enemy]


def _in_the_fight(scene: Scene, own: list[Symbol], enemies: list[Symbol]) -> list[Symbol]:
    """Far strangers are left to their arrows, and so on a tactical board are all far ships."""
    ships = [one for one in own if not (one.flies or one.is_weapon)] or own
    ranges = apart(scene, points_of(enemies), points_of(ships)).min(axis=1)

    def reach(enemy: Symbol) -> float:
        if scene.space.kind == "hex":
            return float(ranges.min()) + _FIGHT_HEXES
        # On an operational map a submarine is too slow to come into it.
        is_slow = scene.space.kind == "zones" and enemy.domain == Domain.SUBMARINE
        return _STRANGERS * float(ranges.min()) if is_slow or is_stranger(enemy) else np.inf

    return [one for one, away in zip(enemies, ranges, strict=True) if away <= reach(one)]


def _sea_room(scene: Scene, own: list[Symbol], enemies: list[Symbol]) -> list[Points]:
    """Where the nearest enemy can go next, which keeps the action out of the corner."""
    if isinstance(scene.space, OpenSea):
        return []
    nearest = enemies[int(apart(scene, points_of(enemies), points_of(own)).min(axis=1).argmin())]
    ways = (scene.space.offset(nearest.point, way, _ROOM_CELLS) for way in range(0, 360, 90))
    return [as_points(list(ways))]


def _engaged(scene: Scene, own: list[Symbol], enemies: list[Symbol]) -> list[Symbol]:
    """The ship nearest each enemy, which it threatens, and whatever else is about as near."""
    ranges = apart(scene, points_of(own), points_of(enemies))
    afloat = [n for n, one in enumerate(own) if not one.flies and not one.is_weapon]
    ships = [n for n in afloat if not own[n].is_merchant] or afloat or list(range(len(own)))
    nearest = {ships[n] for n in ranges[ships].argmin(axis=0).tolist()}
    reach = _NEARBY * ranges[ships].min(axis=0).max()
    near = nearest | set(np.flatnonzero(ranges.min(axis=1) <= reach).tolist())
    groups = {own[n].group for n in nearest} - {""}
    return [one for n, one in enumerate(own) if n in near or one.group in groups]


def _round_the_action(scene: Scene, shown: list[Symbol]) -> list[Points]:
    names, afloat = {one.name for one in shown}, {one.name for one in shown if not one.flies}
    areas = [
        extent_of(scene.space, overlay.shape)
        for overlay in scene.overlays
        if overlay.shape.style == "uncertain" and overlay.owner in afloat
    ]
    dead = [
        one
        for one in scene.symbols
        if one.state == SymbolState.DESTROYED and one.age_s <= scene.span_s
    ]
    dead = [one for one in dead if not one.flies]
    rest = [one for one in scene.symbols if one.state == SymbolState.HELD and one.name not in names]
    rest = [one for one in rest if one.domain != Domain.LAND]
    if rest:
        order = apart(scene, points_of(rest), points_of(shown)).min(axis=1).argsort(kind="stable")
        rest = [rest[n] for n in order.tolist()]
    return [*points_of([*dead, *rest])[:, None], *areas[:3], *_routes(scene, shown)]


def _routes(scene: Scene, shown: list[Symbol]) -> list[Points]:
    """A merchant's destination decides nothing."""
    steered = {one.name for one in shown if not one.is_merchant}
    return [
        as_points(overlay.shape.points)
        for overlay in scene.overlays
        if isinstance(overlay.shape, Line)
        and overlay.shape.style == "route"
        and overlay.owner in steered
    ]


def _extents(scene: Scene, *styles: str) -> list[Points]:
    shapes = [o.shape for o in scene.overlays if o.shape.style in styles and not o.hollow]
    # A search from a shore base reaches far beyond anything that matters.
    shapes = [one for one in shapes if not (isinstance(one, Ring) and one.style == "search")]
    return [extent_of(scene.space, shape) for shape in shapes]

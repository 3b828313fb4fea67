"""Choosing among a ruleset's rings and areas those that bear on this battle."""

from collections.abc import Collection
from dataclasses import replace
from math import dist, inf

from game.core.knowledge.shapes import Ring, Style
from renders.plot.focus import apart, enemies_of, is_stranger, points_of
from renders.plot.model import Layer
from renders.plot.projection import Window, as_points, plane_units
from renders.plot.scene import Overlay, Scene, Symbol

_MOST: dict[Style, int] = {"weapon": 3, "sensor": 1, "search": 3, "fuel": 1}
_MOST_FURTHEST_ON = 3
_BEARS_WITHIN = 3.0
"""A weapon bears on an enemy that is within this many times its reach, or a stranger in reach."""
_SAME_RING = 0.35


def telling_overlays(
    scene: Scene, overlays: list[Overlay], window: Window, layers: Collection[Layer]
) -> list[Overlay]:
    kept, reaches, circles = [], [], []
    for overlay in overlays:
        shape = overlay.shape
        if overlay.framed:
            kept.append(overlay)
        elif isinstance(shape, Ring) and shape.style in _MOST:
            reaches += [(overlay, shape)] * (Layer.RINGS in layers)
        elif shape.style == "uncertain" and Layer.AREAS not in layers:
            continue
        elif isinstance(shape, Ring) and overlay.hollow:
            circles += [(overlay, shape)] * _fits(scene, shape, window)
        elif isinstance(shape, Ring) and overlay.owner and shape.style == "uncertain":
            kept += [replace(overlay, hollow=not _fits(scene, shape, window, 0.1))] * _fits(
                scene, shape, window
            )
        elif isinstance(shape, Ring) and shape.style == "uncertain":
            kept.append(replace(overlay, hollow=not _fits(scene, shape, window, 0.2)))
        elif shape.style != "route" or Layer.ROUTES in layers:
            kept.append(overlay)
    kept += _furthest_on(scene, circles)
    return _without_passages(kept, scene) + _reaches(scene, reaches, window)


def _furthest_on(scene: Scene, circles: list[tuple[Overlay, Ring]]) -> list[Overlay]:
    """The freshest few. Of those that are much the same, one will do."""
    enemies = {one.name for one in scene.symbols if one.is_enemy}
    chosen: list[tuple[Overlay, Ring]] = []
    for overlay, ring in sorted(circles, key=lambda one: one[1].radius):
        if overlay.owner in enemies and not any(_repeats(scene, ring, one) for _, one in chosen):
            chosen.append((overlay, ring))
    return [overlay for overlay, _ in chosen[:_MOST_FURTHEST_ON]]


def _fits(scene: Scene, ring: Ring, window: Window, share: float = 0.6) -> bool:
    """A ring that is wider than the plot says nothing."""
    return ring.radius * plane_units(scene.space) * window.scale < share * window.box.width


def _shows(scene: Scene, ring: Ring, centre: list[float], window: Window) -> bool:
    """Not if the whole plot is inside it."""
    furthest_px = max(dist(centre, corner) for corner in window.box.corners)
    return ring.radius * plane_units(scene.space) * window.scale < 0.95 * furthest_px


def _without_passages(overlays: list[Overlay], scene: Scene) -> list[Overlay]:
    """Once the enemy is met, a merchant's passage is only a line across the battle."""
    merchants = {one.name for one in scene.symbols if one.is_merchant} if enemies_of(scene) else ()
    return [
        one
        for one in overlays
        if one.framed or one.owner not in merchants or one.shape.style != "route"
    ]


def _reaches(scene: Scene, rings: list[tuple[Overlay, Ring]], window: Window) -> list[Overlay]:
    if not rings:
        return []
    enemies = enemies_of(scene) + [one for one in scene.symbols if one.is_targeted]
    ranked = sorted(
        (far, n) for n, far in enumerate(_remoteness(scene, [r for _, r in rings], enemies))
    )
    centres = window.pixels([ring.centre for _, ring in rings]).tolist()
    chosen: list[tuple[Overlay, Ring]] = []
    for remoteness, n in ranked:
        overlay, ring = rings[n]
        alike = [other for _, other in chosen if other.style == ring.style]
        if len(alike) >= _MOST[ring.style] or remoteness == inf:
            continue
        if not _shows(scene, ring, centres[n], window):
            continue
        at_home = window.box.holds(*centres[n])
        bears = remoteness <= (_BEARS_WITHIN if at_home else 1)
        if (bears if enemies else at_home) and not any(_repeats(scene, ring, one) for one in alike):
            # Shading would dim the enemy.
            chosen.append(
                (
                    replace(overlay, hollow=bool(enemies) or not _fits(scene, ring, window, 0.2)),
                    ring,
                )
            )
    return [overlay for overlay, _ in chosen]


def _remoteness(scene: Scene, rings: list[Ring], enemies: list[Symbol]) -> list[float]:
    """For each, how many radii away the nearest enemy that it could attack is."""
    if not (rings and enemies):
        bears = (not ring.against or scene.expected & set(ring.against) for ring in rings)
        return [1 / r.radius if r.radius and b else inf for r, b in zip(rings, bears, strict=True)]
    ranges = apart(scene, as_points([ring.centre for ring in rings]), points_of(enemies)).tolist()
    strangers, found = [is_stranger(one) for one in enemies], []
    for ring, row in zip(rings, ranges, strict=True):
        targets = [
            far * (_BEARS_WITHIN if is_strange and ring.style == "weapon" else 1)
            for one, is_strange, far in zip(enemies, strangers, row, strict=True)
            if not ring.against or one.domain in ring.against
        ]
        found.append(min(targets) / ring.radius if targets and ring.radius else inf)
    return found


def _repeats(scene: Scene, ring: Ring, other: Ring) -> bool:
    gap = scene.space.distance(ring.centre, other.centre) + abs(ring.radius - other.radius)
    same_weapon = ring.style == "weapon" and ring.label and ring.label == other.label
    return ring.arc == other.arc and gap < (2 if same_weapon else _SAME_RING) * other.radius

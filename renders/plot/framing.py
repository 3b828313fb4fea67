"""Choosing the part of the map to show, from the view alone."""

from collections.abc import Sequence
from math import ceil, floor, log2

import numpy as np

from game.core.geo.spaces import HexMap, OpenSea, Space
from game.core.geo.sphere import NM_PER_DEGREE, Point
from renders.plot import Frame
from renders.plot.projection import Points, as_points, plane_units, projection_for
from renders.plot.scene import Scene
from renders.plot.shapes import extent_of
from renders.plot.theme import MAP, Box

_MARGIN_PX = (150, 110)  # Room for the outermost labels.
_WIDEST_NM = 16_000.0
_WIDTHS_PER_DOUBLING = 6


def frame_scenes(scenes: Sequence[Scene], covered_px: float = 0.0) -> Frame:
    """A frame that holds what matters, clear of a strip `covered_px` wide on the right."""
    space = scenes[0].space
    points = np.concatenate([_worth_showing(scene) for scene in scenes])
    met = any(_has_company(scene) for scene in scenes)
    if isinstance(space, OpenSea):
        bare = all(o.shape.style == "place" for scene in scenes for o in scene.overlays)
        manned = any(scene.symbols for scene in scenes)
        narrowest = 8.0 if met else 500.0 if bare and not manned else 100.0
    else:
        narrowest = (16 if met else 24) * plane_units(space)
        narrowest = min(narrowest, 1.8 * space.grid.columns * plane_units(space))
    return fit(space, points, narrowest, MAP, _MARGIN_PX, covered_px)


def fit(
    space: Space,
    points: Points,
    narrowest: float,
    box: Box,
    margin_px: tuple[float, float],
    covered_px: float = 0.0,
) -> Frame:
    """Centres and widths come in steps, so that turn after turn shares one background."""
    left, up = box.width / 2 - margin_px[0], box.height / 2 - margin_px[1]
    right = left - covered_px
    centre = _mean(space, points)
    for _ in range(2):  # The projection depends on the centre.
        projection = projection_for(space, centre)
        plane = projection.forward(points)
        low, high = plane.min(axis=0), plane.max(axis=0)
        per_px = max(*((high - low) / (left + right, 2 * up)), narrowest / box.width)
        x, y = projection.inverse((low + high) / 2 + (per_px * covered_px / 2, 0))[0].tolist()
        per_degree = 1.0 if isinstance(space, HexMap) else NM_PER_DEGREE
        step = 2.0 ** floor(log2(per_px * box.width / per_degree / 24))
        centre = round(x / step) * step, round(y / step) * step
    projection = projection_for(space, centre)
    plane = projection.forward(points) - projection.forward(centre)
    if right < left / 2:  # So much is covered that the middle of the box is no guide.
        per_px *= 1.1
    else:
        across = max(-plane[:, 0].min() / left, plane[:, 0].max() / right)
        per_px = max(across, np.abs(plane[:, 1]).max() / up, narrowest / box.width)
    steps = ceil(log2(per_px * box.width) * _WIDTHS_PER_DOUBLING - 1e-9)
    return bounded(space, Frame(centre, 2 ** (steps / _WIDTHS_PER_DOUBLING)))


def bounded(space: Space, frame: Frame) -> Frame:
    """No wider than the world, and no narrower than a ship or a cell or two."""
    if isinstance(space, HexMap):
        return Frame(frame.centre, min(max(frame.width, 2.0), 10_000.0))
    lon, lat = frame.centre
    lat = min(max(lat, -85.0), 85.0)
    widest = _WIDEST_NM * (np.cos(np.radians(lat)) if isinstance(space, OpenSea) else 0.7)
    return Frame(((lon + 180) % 360 - 180, lat), float(min(max(frame.width, 0.1), widest)))


def _has_company(scene: Scene) -> bool:
    return len({symbol.flag for symbol in scene.symbols}) > 1


def _worth_showing(scene: Scene) -> Points:
    space = scene.space
    afloat = [symbol for symbol in scene.symbols if symbol.state != "destroyed"]
    # An old wreck must not hold the frame open, but a battle's last picture shows its losses.
    symbols = afloat if len({symbol.flag for symbol in afloat}) > 1 else scene.symbols
    parts = [as_points([symbol.point for symbol in symbols])]
    parts += [extent_of(space, overlay.shape) for overlay in scene.overlays if overlay.framed]
    for ray in scene.rays:
        origin, bearing, reach = ray.bearing.origin, ray.bearing.bearing_deg, ray.bearing.reach
        if not ray.stale and ray.label:
            parts.append(as_points([origin, space.offset(origin, bearing, (reach or 0) / 2)]))
    wanted = [] if _has_company(scene) else ["zone", "objective", "mark", "search", "uncertain"]
    if not symbols:
        wanted += ["place", "hazard", "wake", "weapon", "threat", "disturbed"]
    parts += [extent_of(space, o.shape) for o in scene.overlays if o.shape.style in wanted]
    if not symbols and not isinstance(space, OpenSea):
        grid = space.grid
        corners = [(column, row) for column in (1, grid.columns) for row in (1, grid.rows)]
        parts.append(as_points([space.point(cell) for cell in corners]))
    points = np.concatenate(parts)
    return points if len(points) else as_points([(-170, -55), (0, 0), (170, 65)])


def _mean(space: Space, points: Points) -> Point:
    if isinstance(space, HexMap):
        return 0.0, 0.0
    lon = np.angle(np.exp(1j * np.radians(points[:, 0])).sum(), deg=True)
    return float(lon), float(points[:, 1].mean())

"""Choosing the part of the map to show, from the view alone."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil, floor, log2

import numpy as np

from game.core.geo.spaces import HexMap, OpenSea, Space
from game.core.geo.sphere import NM_PER_DEGREE, Point
from renders.plot.focus import focus_of
from renders.plot.model import Frame
from renders.plot.projection import Points, as_points, plane_units, projection_for
from renders.plot.scene import Scene
from renders.plot.shapes import extent_of
from renders.plot.theme import MAP, Box

_MARGIN_PX = (170, 110)  # Room for the outermost labels.
_WIDEST_NM = 16_000.0
_WIDTHS_PER_DOUBLING = 6


def frame_scenes(
    scenes: Sequence[Scene],
    covered_px: float = 0.0,
    box: Box = MAP,
    margin_px: tuple[float, float] = _MARGIN_PX,
) -> Frame:
    """A frame that holds what matters, clear of a strip `covered_px` wide on the right."""
    space = scenes[0].space
    focuses = [focus_of(scene) for scene in scenes]
    points = np.concatenate([focus.needed for focus in focuses])
    met = any(focus.met for focus in focuses)
    if isinstance(space, OpenSea):
        bare = all(o.shape.style == "place" for scene in scenes for o in scene.overlays)
        manned = any(scene.symbols for scene in scenes)
        narrowest = 8.0 if met else 500.0 if bare and not manned else 100.0
    else:
        narrowest = (16 if met else 24) * plane_units(space)
        narrowest = min(narrowest, 1.8 * space.grid.columns * plane_units(space))
    wanted = [one for focus in focuses for one in focus.wanted if len(one[0])]
    points = _with_wanted(space, points, wanted, narrowest)
    return fit(space, points, narrowest, box, margin_px, covered_px)


def frame_everything(scene: Scene) -> Frame:
    """For the record of a battle, in which nothing is left to decide."""
    parts = [as_points([symbol.point for symbol in scene.symbols])]
    parts += [extent_of(scene.space, overlay.shape) for overlay in scene.overlays]
    points = np.concatenate(parts)
    if not len(points):
        return frame_scenes([scene])
    return fit(scene.space, points, 14 * plane_units(scene.space), MAP, _MARGIN_PX)


def _with_wanted(
    space: Space, needed: Points, wanted: list[tuple[Points, float]], narrowest: float
) -> Points:
    """With as many of `wanted` as do not widen the frame too much."""
    projection = projection_for(space, _mean(space, needed))
    plane = projection.forward(needed)
    low, high = plane.min(axis=0), plane.max(axis=0)
    shape = np.array([1, MAP.width / MAP.height])
    width = max(((high - low) * shape).max(), 0.7 * narrowest)
    parts = [needed]
    if not wanted:
        return needed
    plane = projection.forward(np.concatenate([points for points, _ in wanted]))
    firsts = list(accumulate((len(points) for points, _ in wanted[:-1]), initial=0))
    bounds = np.hstack([one.reduceat(plane, firsts) for one in (np.minimum, np.maximum)]).tolist()
    held = Box(*low.tolist(), *high.tolist())
    for (points, growth), box in zip(wanted, bounds, strict=True):
        both = Box(*map(min, held[:2], box[:2]), *map(max, held[2:], box[2:]))
        if max(both.width, both.height * shape[1]) <= growth * width:
            held = both
            parts.append(points)
    return np.concatenate(parts)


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


def _mean(space: Space, points: Points) -> Point:
    if isinstance(space, HexMap):
        return 0.0, 0.0
    lon = np.angle(np.exp(1j * np.radians(points[:, 0])).sum(), deg=True)
    return float(lon), float(points[:, 1].mean())

"""Drawing a ruleset's shapes, and bearing lines."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike

from game.core.geo.grid import Cell
from game.core.geo.land import great_circle
from game.core.geo.spaces import HexMap, OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.shapes import Area, Cells, Line, Marker, Ring, Shape, Style
from renders.plot.canvas import Canvas, path_of, paths_of
from renders.plot.cells import Layout
from renders.plot.labels import Label
from renders.plot.lettering import Text
from renders.plot.projection import Points, Window, as_points, inside, plane_units, projection_for
from renders.plot.scene import Overlay, Ray
from renders.plot.theme import PENS, Box, Colour, Pen, box_at

_LEG_NM = 100.0
_LONGEST_RAY_NM = 3000.0
_MOST_BOLD_RAYS = 16
_LABEL_WIDTH = 380
_POINTED: tuple[Style, ...] = ("route", "weapon", "threat")
_CROSS = path_of([[(-10, -10), (10, 10)], [(-10, 10), (10, -10)]])
_PLUS = path_of([[(-13, 0), (13, 0)], [(0, -13), (0, 13)]])
_FLAG = path_of([[(0, 0), (0, -34), (22, -26), (0, -17)]])
_TRIANGLE = path_of([[(0, -14), (13, 10), (-13, 10)]], closed=True)
_ROUND = np.column_stack([np.sin(t := np.linspace(0, 2 * np.pi, 17)), np.cos(t)])
_DOT = path_of([_ROUND * 6], closed=True)
_BURST = path_of([_ROUND * np.resize([16, 7], 17)[:, None]], closed=True)
_MARKERS = {
    "search": _DOT,  # A buoy, which as a cross would pass for a wreck.
    "mark": _PLUS,
    "place": _DOT,
    "route": _DOT,
    "wake": _DOT,
    "likely": _DOT,
    "objective": _FLAG,
    "hazard": _TRIANGLE,
    "disturbed": _BURST,
}


Tints = dict[tuple[Colour, float], list[Points]]
"""Outlines to be filled, by colour and opacity. Each is an array of one or more alike."""


def extent_of(space: Space, shape: Shape) -> Points:
    """Points of the map that a frame must hold to show the whole shape."""
    if isinstance(shape, Marker):
        return as_points(shape.point)
    return _ring(space, shape, 16) if isinstance(shape, Ring) else as_points(shape.points)


def marker_boxes(window: Window, overlays: list[Overlay]) -> list[Box]:
    """What labels must keep off."""
    markers = [overlay.shape for overlay in overlays if isinstance(overlay.shape, Marker)]
    if not markers:
        return []
    boxes = []
    for marker, (x, y) in zip(
        markers, window.pixels([m.point for m in markers]).tolist(), strict=True
    ):
        boxes.append(box_at(x, y, 6 if _MARKERS.get(marker.style) is _DOT else 11))
        if marker.style == "objective":
            boxes.append(Box(x, y - 34, x + 22, y - 18))
    return boxes


def draw_marker(canvas: Canvas, style: Style, pen: Pen, at: tuple[float, float]) -> None:
    canvas.stamp(_MarkerLook(style, pen.colour), at)


@dataclass(frozen=True)
class _MarkerLook:
    style: Style
    colour: Colour

    def __call__(self, canvas: Canvas, at: tuple[float, float]) -> None:
        path = _MARKERS.get(self.style, _CROSS)
        if path not in (_CROSS, _PLUS):
            canvas.fill(path, self.colour, 0.7, at)
        canvas.stroke(path, Pen(self.colour, 2 if path in (_DOT, _BURST) else 3.5), at)


@lru_cache(maxsize=256)
def _pen(style: Style, colour: Colour | None, fade: float) -> Pen:
    pen = PENS[style]
    return replace(pen, colour=colour or pen.colour, alpha=pen.alpha * fade)


def draw_overlay(
    canvas: Canvas, window: Window, space: Space, overlay: Overlay, fade: float, tints: Tints
) -> tuple[bool, Label | None]:
    """Draw a shape, and add its inside to `tints`.

    Says whether any of it shows, and gives the label that it would like.
    """
    shape, pen = overlay.shape, _pen(overlay.shape.style, overlay.colour, fade)
    if isinstance(shape, Ring):
        spots = _draw_ring(canvas, window, space, shape, pen, {} if overlay.hollow else tints)
    elif isinstance(shape, Marker):
        spots = _draw_markers(canvas, window, shape.style, pen, [shape.point])
    elif isinstance(shape, Cells) and not isinstance(space, OpenSea):
        cells = list(dict.fromkeys(space.cell(point) for point in dict.fromkeys(shape.points)))
        spots = _draw_cells(canvas, window, Layout.of(space), cells, pen, tints)
    elif isinstance(shape, Area) and shape.style == "likely":
        spots = _draw_shading(canvas, window, shape, pen)
    elif isinstance(shape, Cells) or len(shape.points) < 2:
        spots = _draw_markers(canvas, window, shape.style, pen, shape.points)
    else:
        spots = _draw_line(canvas, window, space, shape, pen, tints)
    spots = spots[inside(window.box, spots)]
    if not len(spots) or not shape.label:
        return bool(len(spots)), None
    text = Text(shape.label, 30 if shape.style == "mark" else 28, pen.colour).within(_LABEL_WIDTH)
    if len(spots) == 1:
        return True, Label([text], spots, gap=17)
    return True, Label([text], spots[:: max(1, len(spots) // 12)], gap=8)


def draw_tints(canvas: Canvas, tints: Tints) -> None:
    for (colour, alpha), shapes in tints.items():
        paths = []
        for outlines in shapes:
            x, y = outlines[0].T
            # Outlines that wound opposite ways would cancel out.
            clockwise = x @ np.roll(y, -1) > y @ np.roll(x, -1)
            paths.append(paths_of(outlines if clockwise else outlines[:, ::-1], closed=True))
        canvas.tint(Path.make_compound_path(*paths), colour, alpha)


def ray_lines(window: Window, rays: list[Ray], reaches: ArrayLike, points: int) -> Points:
    """The map's points along each bearing."""
    if not rays:
        return np.empty((0, points, 2))
    origins = as_points([ray.bearing.origin for ray in rays]).repeat(points, axis=0)
    bearings = np.repeat([ray.bearing.bearing_deg for ray in rays], points)
    distances = np.outer(np.broadcast_to(reaches, len(rays)), np.linspace(0, 1, points)).ravel()
    return window.projection.offsets(origins.T, bearings, distances).reshape(-1, points, 2)


def draw_rays(
    canvas: Canvas, window: Window, space: Space, rays: list[Ray]
) -> list[tuple[Ray, Label]]:
    if not rays:
        return []
    starts = window.pixels([ray.bearing.origin for ray in rays])
    # Far enough to leave the window, wherever it starts.
    reaches = (np.hypot(*(starts - window.box.middle).T) + window.box.width) / window.scale
    limits = [(ray.bearing.reach or np.inf) * plane_units(space) for ray in rays]
    reaches = np.minimum(reaches, limits).clip(max=_LONGEST_RAY_NM)
    lines = window.trace(ray_lines(window, rays, reaches, 48)).reshape(len(rays), -1, 2)
    pens = [ray_pen(ray) for ray in rays]
    for pen in dict.fromkeys(pens):
        path = paths_of(lines[[other == pen for other in pens]])
        crowded = len(rays) > _MOST_BOLD_RAYS
        canvas.stroke(path, replace(pen, width=2, alpha=0.6 * pen.alpha) if crowded else pen)
    labels = []
    shown = inside(window.box.grown(-30), lines.reshape(-1, 2)).reshape(len(rays), -1)
    for ray, line, is_shown in zip(rays, lines, shown, strict=True):
        if ray.label and len(spots := line[is_shown][::-1]):
            text = Text(ray.label, 30, ray.colour, bold=not ray.stale).within(_LABEL_WIDTH)
            labels.append((ray, Label([text], spots[:: max(1, len(spots) // 12)], gap=6)))
    return labels


def ray_pen(ray: Ray) -> Pen:
    return Pen(ray.colour, 2, (5, 10), 0.55) if ray.stale else Pen(ray.colour, 3, alpha=0.85)


def _draw_markers(
    canvas: Canvas, window: Window, style: Style, pen: Pen, points: list[Point]
) -> Points:
    pixels = window.pixels(points)
    for x, y in pixels.tolist():
        if window.box.holds(x, y):
            draw_marker(canvas, style, pen, (x, y))
    return pixels


def _ring(space: Space, ring: Ring, sides: int) -> Points:
    first, last = ring.arc or (0.0, 360.0)
    sweep = (last - first) % 360 or 360
    bearings = first + np.linspace(0, sweep, sides + 1)
    radius = ring.radius * plane_units(space)
    points = projection_for(space, ring.centre).offsets(ring.centre, bearings, radius)
    return points if sweep == 360 else np.vstack([ring.centre, points, ring.centre])


def _draw_ring(
    canvas: Canvas, window: Window, space: Space, ring: Ring, pen: Pen, tints: Tints
) -> Points:
    radius_px = ring.radius * plane_units(space) * window.scale
    if radius_px < (24 if ring.style in ("sensor", "weapon") else 3):
        return as_points([])  # It would only blur the symbol inside it.
    line = window.trace(_ring(space, ring, int(min(720, 24 + 4 * np.sqrt(radius_px)))))
    fill = pen.fill or (0.08 if ring.arc else 0.0)
    # A tint that covers most of the map marks nothing.
    if fill and (ring.style != "zone" or radius_px < window.box.height / 4):
        tints.setdefault((pen.colour, fill), []).append(line[None])
    canvas.line(line, pen)
    return np.roll(line[1:-1], -(len(line) // 2) if ring.arc else 0, axis=0)


def _draw_line(
    canvas: Canvas, window: Window, space: Space, shape: Line | Area, pen: Pen, tints: Tints
) -> Points:
    points = [*shape.points, shape.points[0]] if isinstance(shape, Area) else shape.points
    if isinstance(space, HexMap):
        line = window.trace(points)
    else:
        legs = (great_circle(start, end, _LEG_NM)[1:] for start, end in pairwise(points))
        line = window.trace([points[0], *(point for leg in legs for point in leg)])
    if isinstance(shape, Area):
        tints.setdefault((pen.colour, pen.fill or 0.08), []).append(line[None])
    canvas.line(line, pen)
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    pointed = isinstance(shape, Line) and shape.style in _POINTED
    if pointed and along[-1] > 30:
        behind = [np.interp(along[-1] - 8, along, axis) for axis in line.T]
        draw_arrowhead(canvas, line[-1], line[-1] - behind, pen)
    # A track is named at its end, and a border at its middle.
    shares = np.linspace(1, 0, 60) if pointed else np.roll(np.linspace(0, 1, 60), 30)
    return np.column_stack([np.interp(shares * along[-1], along, axis) for axis in line.T])


def _draw_shading(canvas: Canvas, window: Window, area: Area, pen: Pen) -> Points:
    """Each is filled alone, so one inside another is brighter. Holes wind the other way."""
    rings = [window.trace(points) for points in (area.points, *area.holes)]
    path = path_of(rings, closed=True)
    canvas.fill(path, pen.colour, pen.fill)
    canvas.stroke(path, pen)
    return rings[0]


def draw_arrowhead(canvas: Canvas, tip: Points, direction: Points, pen: Pen) -> None:
    ahead = direction / max(float(np.hypot(*direction)), 1e-9)
    aside = np.array([-ahead[1], ahead[0]]) * 10
    corners = [tip, tip - 24 * ahead + aside, tip - 18 * ahead, tip - 24 * ahead - aside]
    canvas.fill(path_of([np.array(corners)], closed=True), pen.colour)


def _draw_cells(
    canvas: Canvas, window: Window, layout: Layout, cells: list[Cell], pen: Pen, tints: Tints
) -> Points:
    if not cells:
        return as_points([])
    corners = window.pixels(layout.corners(cells)).reshape(len(cells), -1, 2)
    tints.setdefault((pen.colour, 1.3 * pen.fill or 0.1), []).append(corners)
    # A side that two cells share is inside the patch, and is not drawn.
    middles = corners.mean(axis=1)
    sides = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 2)
    grain = float(np.hypot(*(sides[0, 0] - sides[0, 1]))) / 7.3
    keys = np.rint((sides.mean(axis=1) - middles[0]) / grain) @ (1, 1j)
    _, key_of, counts = np.unique(keys, return_inverse=True, return_counts=True)
    canvas.stroke(paths_of(sides[counts[key_of] == 1]), pen)
    return as_points(middles[np.argsort(np.hypot(*(middles - middles.mean(axis=0)).T))])

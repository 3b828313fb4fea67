"""What lies under a plot: sea, land, and the graticule or numbered grid. It holds no secret."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, cos, floor, radians

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from game.core.geo.shores import outlines_in_box
from game.core.geo.spaces import HexMap, OpenSea, Space, ZoneMap
from game.core.geo.sphere import NM_PER_DEGREE
from renders.plot.canvas import Canvas, path_of
from renders.plot.cells import draw_grid
from renders.plot.lettering import Pixels, Text
from renders.plot.projection import Points, ProjectionKind, Window, inside
from renders.plot.soundings import contours_of, shade_sea
from renders.plot.theme import COAST, GREY, LAND, PANEL, SEA, Box, Pen

_COAST_PX = 1.75
_GRATICULE_MINUTES = (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600)


@dataclass(frozen=True)
class Background:
    pixels: Pixels
    lettered: tuple[Box, ...]
    """Where labels must not go."""


@dataclass
class _Place:
    """A background is kept from its second use, as a busy host draws most of them only once."""

    was_drawn: bool = False
    background: Background | None = None


def canvas_on(space: Space, window: Window, size: Box, scale: float) -> tuple[Canvas, list[Box]]:
    """A canvas with only the background on it, and the places taken by its lettering."""
    canvas = Canvas.to_cover(size.width, size.height, scale)
    grid = None if isinstance(space, OpenSea) else space.grid
    laid = (space.centre, space.unit_nm) if isinstance(space, ZoneMap) else None
    place = kept_backgrounds(size, scale)(window, grid, laid, contours_of(space))
    if kept := place.background:
        canvas.pixels[:] = kept.pixels
        return canvas, list(kept.lettered)
    lettered = draw_background(canvas, space, window, size)
    if place.was_drawn:
        place.background = Background(canvas.pixels.copy(), tuple(lettered))
    place.was_drawn = True
    return canvas, lettered


@lru_cache(maxsize=3)
def kept_backgrounds(size: Box, scale: float) -> Callable[..., _Place]:
    """Places for three each of plots, previews and close-ups: at most 32 MB."""
    return lru_cache(maxsize=3)(lambda *key: _Place())


def draw_background(canvas: Canvas, space: Space, window: Window, size: Box) -> list[Box]:
    if contours_m := contours_of(space):
        shade_sea(canvas, window, contours_m)
    else:
        canvas.paint(size, PANEL if isinstance(space, HexMap) else SEA)
    if not isinstance(space, HexMap):
        _draw_land(canvas, window)
    if isinstance(space, OpenSea):
        return _draw_graticule(canvas, window)
    return (
        []
        if window.projection.kind == ProjectionKind.MERCATOR
        else draw_grid(canvas, window, space)
    )


def _bounds(window: Window) -> tuple[float, float, float, float]:
    """West, south, east and north of all that the window shows, and a little more."""
    box = window.box.grown(24)
    corners = np.array([*box.corners, box.corners[0]])
    edge = window.points(np.linspace(corners[:-1], corners[1:], 24, axis=1))
    lons = np.unwrap(edge[:, 0], period=360)
    west, east, south, north = lons.min(), lons.max(), edge[:, 1].min(), edge[:, 1].max()
    if window.projection.kind == ProjectionKind.AZIMUTHAL:
        has_north, has_south = inside(box, window.pixels([(0, 90), (0, -90)]))
        if has_north or has_south:
            return -180, -90 if has_south else south, 180, 90 if has_north else north
    return west, south, east, north


def _draw_land(canvas: Canvas, window: Window) -> None:
    # A box's straight sides must bend with the projection, or they would cut across the sea.
    bend_deg = 1.0 if window.projection.kind == ProjectionKind.AZIMUTHAL else None
    _, south, _, north = bounds = _bounds(window)
    pixel_deg = 1 / (window.scale * canvas.scale * NM_PER_DEGREE)
    if window.projection.kind == ProjectionKind.MERCATOR:
        pixel_deg *= cos(radians(min(80, max(-south, north))))
    points, starts = outlines_in_box(*bounds, bend_deg, grain_deg=pixel_deg)
    if not len(points):
        return
    pixels = window.from_plane(window.projection.forward(points, wrap=False))
    # Filling over a slightly larger land leaves a line to seaward, at half the cost of stroking.
    canvas.fill(_rings(_seaward(pixels, starts), 2 * starts), COAST)
    canvas.fill(_rings(pixels, starts), LAND)


def _seaward(pixels: Points, starts: NDArray[np.intp]) -> Points:
    """Both ends of the side that follows each point, moved out by the width of the coast's line."""
    here = pixels.view(complex)[:, 0]
    following = np.roll(here, -1)
    following[np.roll(starts, -1) - 1] = here[starts]
    sides = following - here
    out = sides * (1j * _COAST_PX) / np.maximum(np.abs(sides), 1e-9)
    return np.column_stack([here + out, following + out]).view(float).reshape(-1, 2)


def _rings(pixels: Points, starts: NDArray[np.intp]) -> Path:
    codes = np.full(len(pixels), Path.LINETO, Path.code_type)
    codes[starts] = Path.MOVETO
    return Path(pixels, codes)


def _draw_graticule(canvas: Canvas, window: Window) -> list[Box]:
    box = window.box
    (west, north), (east, south) = window.points([box[:2], box[2:]]).tolist()
    px_per_minute = box.width / (east - west) / 60
    step = next((m for m in _GRATICULE_MINUTES if m * px_per_minute >= 230), 3600)

    def multiples(low: float, high: float) -> list[int]:
        return [n * step for n in range(ceil(low * 60 / step), floor(high * 60 / step) + 1)]

    lons, lats = multiples(west, east), multiples(max(south, -85), min(north, 85))
    xs = [box.left + (lon - west * 60) * px_per_minute for lon in lons]
    ys = [window.pixel((west, lat / 60))[1] for lat in lats]
    lines = [[(x, box.top), (x, box.bottom)] for x in xs]
    lines += [[(box.left, y), (box.right, y)] for y in ys]
    canvas.stroke(path_of(lines), Pen(GREY, 1.5, alpha=0.2))
    if box.width < 800:
        return []
    lettered = []
    for lon, x in zip(lons, xs, strict=True):
        if box.left + 70 < x < box.right - 70:
            text = _angle((lon + 10_800) % 21_600 - 10_800, "EW")
            lettered.append(canvas.write(text, x, box.top + 6, across=0.5))
    for lat, y in zip(lats, ys, strict=True):
        if box.top + 56 < y < box.bottom - 100:
            lettered.append(canvas.write(_angle(lat, "NS"), box.left + 10, y, down=0.5))
    return lettered


def _angle(minutes: int, hemispheres: str) -> Text:
    degrees, rest = divmod(abs(minutes), 60)
    hemisphere = "" if abs(minutes) in (0, 10_800) else hemispheres[minutes < 0]
    return Text(f"{degrees}°{f'{rest:02}′' if rest else ''}{hemisphere}", 24, GREY, halo=None)

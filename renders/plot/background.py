"""What lies under a plot: sea, land, and the graticule or numbered grid. It holds no secret."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import ceil, floor

import numpy as np
from matplotlib.path import Path

from game.core.geo import land
from game.core.geo.grid import Cell, Grid
from game.core.geo.spaces import HexMap, OpenSea, Space, ZoneMap
from renders.plot.canvas import Canvas, path_of
from renders.plot.lettering import Pixels, Text
from renders.plot.projection import Points, Window, inside
from renders.plot.theme import COAST, GREY, GRID, LAND, PANEL, SEA, Box, Pen
from renders.wording import column_and_row

_GRATICULE_MINUTES = (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600)
_NUMBER_COLOUR = (78, 104, 130)
_SMALLEST_CELL_PX = 13
_NUMBERED_CELL_PX = 76


@dataclass(frozen=True)
class Background:
    pixels: Pixels
    lettered: tuple[Box, ...]
    """Where labels must not go."""


def canvas_on(space: Space, window: Window, size: Box, scale: float) -> tuple[Canvas, list[Box]]:
    """A fresh canvas with the background on it, and the places taken by its lettering."""
    if isinstance(space, OpenSea):
        background = draw_background(window, size, scale, None, None)
    else:
        laid = (space.centre, space.unit_nm) if isinstance(space, ZoneMap) else None
        background = draw_background(window, size, scale, space.grid, laid)
    canvas = Canvas(size.width, size.height, scale)
    canvas.pixels[:] = background.pixels
    return canvas, list(background.lettered)


@lru_cache(maxsize=8)  # At most 62 MB.
def draw_background(
    window: Window,
    size: Box,
    scale: float,
    grid: Grid | None,
    laid: tuple[tuple[float, float], float] | None,
) -> Background:
    """`laid` is the centre and cell size of a grid on real coasts."""
    canvas = Canvas(size.width, size.height, scale)
    canvas.paint(size, PANEL if window.projection.kind == "flat" else SEA)
    if window.projection.kind != "flat":
        _draw_land(canvas, window)
    lettered = []
    if grid is None:
        lettered = _draw_graticule(canvas, window)
    elif laid is None:
        lettered = _draw_grid(canvas, window, HexMap(grid=grid, unit_nm=1))
    elif window.projection.kind == "azimuthal":
        lettered = _draw_grid(canvas, window, ZoneMap(grid=grid, centre=laid[0], unit_nm=laid[1]))
    return Background(canvas.pixels.copy(), tuple(lettered))


def _bounds(window: Window) -> tuple[float, float, float, float]:
    """West, south, east and north of all that the window shows, and a little more."""
    box = window.box.grown(24)
    corners = np.array([*box.corners, box.corners[0]])
    edge = window.points(np.linspace(corners[:-1], corners[1:], 24, axis=1))
    lons = np.unwrap(edge[:, 0], period=360)
    west, east, south, north = lons.min(), lons.max(), edge[:, 1].min(), edge[:, 1].max()
    if window.projection.kind == "azimuthal":
        has_north, has_south = inside(box, window.pixels([(0, 90), (0, -90)]))
        if has_north or has_south:
            return -180, -90 if has_south else south, 180, 90 if has_north else north
    return west, south, east, north


def _draw_land(canvas: Canvas, window: Window) -> None:
    # A box's straight sides must bend with the projection, or they would cut across the sea.
    bend_deg = 1.0 if window.projection.kind == "azimuthal" else None
    points, starts = land.outlines_in_box(*_bounds(window), longest_side_deg=bend_deg)
    if not len(points):
        return
    pixels = window.from_plane(window.projection.forward(points, wrap=False))
    codes = np.full(len(pixels), Path.LINETO)
    codes[starts] = Path.MOVETO
    # Points that fall in one pixel add nothing but time.
    keep = np.any(np.diff(np.floor(pixels / 1.5), axis=0, prepend=np.inf) != 0, axis=1)
    keep[starts] = keep[starts - 1] = True
    path = Path(pixels[keep], codes[keep])
    # Filling over the line leaves its seaward half, and hides the joins between pieces of land.
    canvas.stroke(path, Pen(COAST, 3.5))
    canvas.fill(path, LAND)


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


def _draw_grid(canvas: Canvas, window: Window, space: HexMap | ZoneMap) -> list[Box]:
    grid, on_coasts = space.grid, isinstance(space, ZoneMap)
    cell_size = space.unit_nm if on_coasts else 1.0
    cell_px = cell_size * window.scale
    first = window.projection.forward(space.point((1, 1)))[0]
    shift = first - np.array(grid.centre((1, 1))) * cell_size

    def pixels(on_grid: Points) -> Points:
        return window.from_plane(on_grid.reshape(-1, 2) * cell_size + shift)

    seen = (window.to_plane([window.box[:2], window.box[2:]]) - shift) / cell_size
    (west, north), (east, south) = (grid.cell_at(corner) for corner in seen.tolist())
    columns = range(max(1, west - 1), min(grid.columns, east + 1) + 1)
    rows = range(max(1, north - 1), min(grid.rows, south + 1) + 1)
    if not columns or not rows:
        return []
    pen = Pen(GREY, 1.5, alpha=0.22) if on_coasts else Pen(GRID, 2 if cell_px > 30 else 1.2)
    if cell_px < _SMALLEST_CELL_PX:
        ends = np.array([grid.centre((1, 1)), grid.centre((grid.columns, grid.rows))])
        whole = Box(*pixels(ends).ravel().tolist()).grown(cell_px / 2)
        if not on_coasts:
            canvas.paint(whole, SEA)
        canvas.outline(whole, pen)
    else:
        centres = np.array([grid.centre((column, row)) for column in columns for row in rows])
        around = np.array(grid.corners((1, 1))) - grid.centre((1, 1))
        corners = pixels(centres[:, None] + around).reshape(len(centres), -1, 2)
        if not on_coasts:
            canvas.fill(path_of(list(corners), closed=True), SEA)
        canvas.stroke(path_of(list(corners), closed=True), pen)

    def centre(cell: Cell) -> tuple[float, float]:
        x, y = pixels(np.array(grid.centre(cell)))[0].tolist()
        return x, y

    if cell_px >= _NUMBERED_CELL_PX:
        for cell in product(columns, rows):
            x, y = centre(cell)
            number = Text(grid.number(cell), 21, _NUMBER_COLOUR, halo=None)
            canvas.write(number, x, y - 0.45 * cell_px, across=0.5)
        return []
    return _draw_rulers(canvas, window.box, grid, columns, rows, centre, cell_px)


def _draw_rulers(
    canvas: Canvas,
    box: Box,
    grid: Grid,
    columns: range,
    rows: range,
    centre: Callable[[Cell], tuple[float, float]],
    cell_px: float,
) -> list[Box]:
    """For cells too small to number each: columns along the top, rows down the side."""

    def stride(least_px: float) -> int:
        return next((n for n in (1, 2, 5, 10, 20, 50) if n * cell_px >= least_px), 100)

    if cell_px >= 44:
        for cell in product(columns, rows):
            if all(int(part) % 5 == 0 for part in column_and_row(grid, cell)):
                number = Text(grid.number(cell), round(cell_px * 0.7 / grid.digits), _NUMBER_COLOUR)
                canvas.write(number, *centre(cell), 0.5, 0.5)
    lettered = []
    west, north = centre((1, 1))
    for column in columns:
        x, text = centre((column, 1))[0], Text(column_and_row(grid, (column, 1))[0], 24, GREY)
        if int(text.words) % stride(22 * grid.digits) == 0 and box.left + 56 < x < box.right - 24:
            y = max(box.top + 6, north - cell_px / 2 - 34)
            lettered.append(canvas.write(text, x, y, across=0.5))
    for row in rows:
        y, text = centre((1, row))[1], Text(column_and_row(grid, (1, row))[1], 24, GREY)
        if int(text.words) % stride(38) == 0 and box.top + 50 < y < box.bottom - 90:
            x = max(box.left + 8, west - cell_px / 2 - text.width - 10)
            lettered.append(canvas.write(text, x, y, down=0.5))
    return lettered

"""A grid of hexes or squares, with its numbers."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.core.geo.grid import Cell, Grid
from game.core.geo.spaces import HexMap, ZoneMap
from game.core.geo.sphere import Point
from renders.plot.canvas import Canvas, paths_of
from renders.plot.lettering import Text
from renders.plot.projection import (
    Points,
    Projection,
    Window,
    as_points,
    plane_units,
    projection_for,
)
from renders.plot.theme import GREY, GRID, SEA, Box, Pen
from renders.wording import column_and_row

_NUMBER_COLOUR = (92, 120, 148)
_SMALLEST_CELL_PX = 13
NUMBERED_CELL_PX = 96
NUMBER_SIZE = 32
"""Eight pixels on a phone."""
_LARGEST_STENCIL_PX = 140

CellArray = NDArray[np.intp]


@dataclass(frozen=True)
class Layout:
    """Where a grid's cells lie on the plane that it was laid out in, for many cells at once."""

    grid: Grid
    projection: Projection
    cell_size: float
    shift: Points
    around: Points
    """A cell's corners, from its centre."""
    block: Points
    """The centres of three columns of three rows. Every grid repeats after two of each."""

    @staticmethod
    def of(space: HexMap | ZoneMap) -> "Layout":
        projection = projection_for(space, space.centre if isinstance(space, ZoneMap) else (0, 0))
        return _layout(space.grid, projection, plane_units(space), space.point((1, 1)))

    def centres(self, cells: ArrayLike) -> Points:
        block = self.block
        blocks, within = np.divmod(np.asarray(cells, np.intp).reshape(-1, 2), 2)
        on_grid = block[within[:, 0], within[:, 1]] + blocks * (block[2, 2] - block[0, 0])
        return as_points(on_grid * self.cell_size + self.shift)

    def corners(self, cells: ArrayLike) -> Points:
        """As points of the map."""
        return self.projection.inverse(self.centres(cells)[:, None] + self.around)

    def cell_at(self, on_plane: Points) -> Cell:
        x, y = ((on_plane - self.shift) / self.cell_size).tolist()
        return self.grid.cell_at((x, y))


@lru_cache(maxsize=64)
def _layout(grid: Grid, projection: Projection, size: float, first_point: Point) -> Layout:
    first = np.array(grid.centre((1, 1)))
    shift = projection.forward(first_point)[0] - first * size
    block = np.array([[grid.centre((column, row)) for row in range(3)] for column in range(3)])
    around = (np.array(grid.corners((1, 1))) - first) * size
    return Layout(grid, projection, size, shift, around, block)


def draw_grid(canvas: Canvas, window: Window, space: HexMap | ZoneMap) -> list[Box]:
    """Gives the places taken by its lettering."""
    grid, layout, on_coasts = space.grid, Layout.of(space), isinstance(space, ZoneMap)
    cell_px = layout.cell_size * window.scale
    seen = window.to_plane([window.box[:2], window.box[2:]])
    (west, north), (east, south) = map(layout.cell_at, seen)
    columns = range(max(1, west - 1), min(grid.columns, east + 1) + 1)
    rows = range(max(1, north - 1), min(grid.rows, south + 1) + 1)
    if not columns or not rows:
        return []
    width = (1.5 if on_coasts else 2 if cell_px > 30 else 1.2) + 0.5 / canvas.scale
    pen = Pen(GREY, width, alpha=0.22) if on_coasts else Pen(GRID, width)
    if cell_px < _SMALLEST_CELL_PX:
        ends = window.from_plane(layout.centres([(1, 1), (grid.columns, grid.rows)]))
        whole = Box(*ends.ravel().tolist()).grown(cell_px / 2)
        if not on_coasts:
            canvas.paint(whole, SEA)
        canvas.outline(whole, pen)
    else:
        cells = np.mgrid[columns.start : columns.stop, rows.start : rows.stop].reshape(2, -1).T
        centres = window.from_plane(layout.centres(cells))
        around = layout.around * (window.scale, -window.scale)
        if not on_coasts:
            _fill_cells(canvas, centres.reshape(len(columns), len(rows), 2), around, cell_px)
        _draw_sides(canvas, grid, cells, centres, around, pen)
        if cell_px >= NUMBERED_CELL_PX:
            numbers = [grid.number((column, row)) for column, row in cells.tolist()]
            size = min(NUMBER_SIZE, round(1.2 * cell_px / len(numbers[0])))
            canvas.number(numbers, centres - (0, 0.4 * cell_px), size, _NUMBER_COLOUR)
            return []
    return _draw_rulers(canvas, window, layout, columns, rows)


def _fill_cells(canvas: Canvas, centres: Points, around: Points, cell_px: float) -> None:
    """A block of cells is a box with a fringe."""
    fringe = np.ones(centres.shape[:2], bool)
    fringe[1:-1, 1:-1] = False
    canvas.fill(paths_of(centres[fringe][:, None] + around, closed=True), SEA)
    left, top = centres[0, :, 0].max(), centres[:, 0, 1].max()
    right, bottom = centres[-1, :, 0].min(), centres[:, -1, 1].min()
    canvas.paint(Box(left, top, right, bottom).grown(cell_px / 8), SEA)


def _draw_sides(
    canvas: Canvas, grid: Grid, cells: CellArray, centres: Points, around: Points, pen: Pen
) -> None:
    """Each cell draws half of its sides, and its neighbours the rest. The rim has none to."""
    half = len(around) // 2
    if np.ptp(around) > _LARGEST_STENCIL_PX:
        canvas.stroke(paths_of(centres[:, None] + around[: half + 1]), pen)
    else:
        canvas.repeat(around[: half + 1], pen, centres)
    on_rim = ((cells == 1) | (cells == (grid.columns, grid.rows))).any(axis=1)
    sides = np.stack([around, np.roll(around, -1, axis=0)], axis=1)[half:]
    across = _neighbours(grid)[cells[on_rim, 0] % 2, cells[on_rim, 1] % 2, half:]
    beyond = cells[on_rim, None] + across
    open_sides = ((beyond < 1) | (beyond > (grid.columns, grid.rows))).any(axis=2)
    canvas.stroke(paths_of((centres[on_rim, None, None] + sides)[open_sides]), pen)


@lru_cache(maxsize=64)
def _neighbours(grid: Grid) -> CellArray:
    """The step to the cell across each side, for even and odd columns and rows."""

    def steps(cell: Cell) -> CellArray:
        corners = np.array(grid.corners(cell))
        mirrored = corners + np.roll(corners, -1, axis=0) - grid.centre(cell)
        return np.subtract([grid.cell_at((x, y)) for x, y in mirrored.tolist()], cell)

    return np.array([[steps((column, row)) for row in (2, 3)] for column in (2, 3)])


@lru_cache(maxsize=64)
def _edge_numbers(grid: Grid) -> tuple[dict[int, str], dict[int, str]]:
    """Of the columns and of the rows."""
    tops = {n: column_and_row(grid, (n, 1))[0] for n in range(1, grid.columns + 1)}
    return tops, {n: column_and_row(grid, (1, n))[1] for n in range(1, grid.rows + 1)}


def _draw_rulers(
    canvas: Canvas, window: Window, layout: Layout, columns: range, rows: range
) -> list[Box]:
    """For cells too small to number each: columns along the top, rows down the side."""
    grid, box, cell_px = layout.grid, window.box, layout.cell_size * window.scale

    def spots(cells: list[Cell]) -> list[list[float]]:
        found: list[list[float]] = window.from_plane(layout.centres(cells)).tolist()
        return found

    def every(stride: int, places: range, names: dict[int, str]) -> list[int]:
        return [place for place in places if int(names[place]) % stride == 0]

    def stride(least_px: float) -> int:
        return next((n for n in (1, 2, 5, 10, 20, 50) if n * cell_px >= least_px), 100)

    tops, sides = _edge_numbers(grid)
    lettered = []
    ((west, north),) = spots([(1, 1)])
    cells = [(column, 1) for column in every(stride(32 * grid.digits), columns, tops)]
    for (column, _), (x, _) in zip(cells, spots(cells), strict=True):
        if box.left + 76 < x < box.right - 24:
            y = max(box.top + 6, north - cell_px / 2 - 42)
            lettered.append(canvas.write(Text(tops[column], NUMBER_SIZE, GREY), x, y, across=0.5))
    cells = [(1, row) for row in every(stride(50), rows, sides)]
    for (_, row), (_, y) in zip(cells, spots(cells), strict=True):
        if box.top + 50 < y < box.bottom - 90:
            text = Text(sides[row], NUMBER_SIZE, GREY)
            x = max(box.left + 8, west - cell_px / 2 - text.width - 10)
            lettered.append(canvas.write(text, x, y, down=0.5))
    return lettered

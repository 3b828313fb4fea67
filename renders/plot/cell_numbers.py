"""Large numbers in the cells round the action, where the grid's own are too small for a phone."""

from collections.abc import Sequence

import numpy as np

from game.core.geo.spaces import HexMap, ZoneMap
from game.core.geo.sphere import Point
from renders.plot.canvas import Canvas, paths_of
from renders.plot.cells import NUMBER_SIZE, NUMBERED_CELL_PX, Layout
from renders.plot.lettering import Text
from renders.plot.projection import Window, inside
from renders.plot.theme import GREY, Box, Pen

_SMALLEST_CELL_PX = 36
_REACH_PX = 230
_MOST = 8


def draw_cell_numbers(
    canvas: Canvas,
    window: Window,
    space: HexMap | ZoneMap,
    action: Sequence[Point],
    taken: list[Box],
) -> list[Box]:
    """Each is in an outlined cell, clear of all that is `taken`. Gives their places."""
    layout = Layout.of(space)
    cell_px = layout.cell_size * window.scale
    if not _SMALLEST_CELL_PX <= cell_px < NUMBERED_CELL_PX:
        return []
    grid, reach = space.grid, max(2, round(_REACH_PX / cell_px))
    rings = [
        [cell for cell in grid.within(space.cell(point), reach) if grid.holds(cell)]
        for point in action[:3]
    ]
    widest, area = Text("0" * 2 * grid.digits, NUMBER_SIZE), window.box
    half = np.array([widest.width, widest.height]) / 2
    others = np.array(taken).reshape(-1, 4)
    outline = layout.around * (window.scale, -window.scale)
    written: list[Box] = []
    for point, cells in zip(action, rings, strict=False):
        spots = window.from_plane(layout.centres(cells))
        low, high = spots - half, spots + half
        hits = (low[:, None] - 4 < others[:, 2:]) & (others[:, :2] < high[:, None] + 4)
        is_free = inside(area, low) & inside(area, high) & ~hits.all(axis=2).any(axis=1)
        nearest = np.hypot(*(spots - window.pixel(point)).T).argsort(kind="stable")
        # Many contacts' labels have numbers enough.
        most = len(written) + (_MOST // len(rings) if len(action) <= _MOST else 1)
        for n in nearest[is_free[nearest]].tolist():
            if len(written) >= most:
                break
            if not any(map(Box(*low[n], *high[n]).grown(45).overlaps, written)):
                edge = paths_of((outline + spots[n])[None], closed=True)
                canvas.stroke(edge, Pen(GREY, 2.5, alpha=0.6))
                text, (x, y) = Text(grid.number(cells[n]), NUMBER_SIZE, GREY), spots[n].tolist()
                written.append(canvas.write(text, x, y, 0.5, 0.5))
    return written

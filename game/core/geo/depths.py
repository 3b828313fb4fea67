"""The depth of the real sea (ETOPO5), shared by the rules and the plots.

Soundings are five minutes of arc apart, so they miss fjords, channels and lone shoals. The coast
is `land`'s to say: this gives a depth everywhere, and at least `SHALLOWEST_M`.
"""

import math
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import ArrayLike, NDArray

from game.core.geo.sphere import Point

DEPTHS = Path(__file__).with_name("data") / "depths.npz"
PER_DEGREE = 12
TILE = 15 * PER_DEGREE
COLUMNS, ROWS = 360 * PER_DEGREE, 180 * PER_DEGREE
SHALLOWEST_M = 10
OFFSET_DEG = 3 / 60
"""ETOPO5's coasts lie this far west of the real ones. tools/build_geography.py measures it."""


@lru_cache(maxsize=4096)  # A step asks about each unit many times.
def depth_m(point: Point) -> int:
    """Between the four nearest soundings. Plain arithmetic, so every machine agrees."""
    x = (point[0] - OFFSET_DEG) * PER_DEGREE
    y = min(max((point[1] + 90) * PER_DEGREE, 0), ROWS - 1)
    column, row = math.floor(x), math.floor(y)
    tile = _tile(column % COLUMNS // TILE, row // TILE)
    i, j, east, north = row % TILE, column % TILE, x - column, y - row
    (sw, se), (nw, ne) = tile[i : i + 2, j : j + 2].tolist()
    south_m, north_m = sw + (se - sw) * east, nw + (ne - nw) * east
    return max(SHALLOWEST_M, int(south_m + (north_m - south_m) * north + 0.5))


def depths_m(lons: ArrayLike, lats: ArrayLike) -> NDArray[np.float64]:
    """`depth_m` for arrays, which are broadcast together. Unrounded."""
    x = (np.asarray(lons, dtype=float) - OFFSET_DEG) * PER_DEGREE
    y = ((np.asarray(lats, dtype=float) + 90) * PER_DEGREE).clip(0, ROWS - 1)
    columns, rows = np.floor(x).astype(np.intp), np.floor(y).astype(np.intp)
    across, up = (range(one.min() // TILE, one.max() // TILE + 2) for one in (columns, rows))
    grid = _joined(across, up)
    i, j, east, north = rows - up.start * TILE, columns - across.start * TILE, x - columns, y - rows
    south_m, north_m = (grid[n, j] * (1 - east) + grid[n, j + 1] * east for n in (i, i + 1))
    return np.asarray(np.maximum(SHALLOWEST_M, south_m + (north_m - south_m) * north))


def _joined(across: range, up: range) -> NDArray[np.uint16]:
    """The tiles as one grid. Each but the last in a range loses the edge that it shares."""
    tiles = [[_tile(x % (COLUMNS // TILE), y) for x in across[:-1]] for y in up[:-1]]
    grid = np.empty((len(tiles) * TILE + 1, len(tiles[0]) * TILE + 1), np.uint16)
    for y, row in enumerate(tiles):
        for x, tile in enumerate(row):
            grid[y * TILE : (y + 1) * TILE + 1, x * TILE : (x + 1) * TILE + 1] = tile
    return grid


@cache
def _tile(column: int, row: int) -> NDArray[np.uint16]:
    """Metres, from the south-west. It includes the first soundings of the next tiles."""
    stored = _archive()
    # Each is an index into `metres`, stored as its difference from the one to the south.
    levels = stored[f"{column}_{row}"].cumsum(axis=0, dtype=np.uint8)
    return np.asarray(stored["metres"][levels])


@cache
def _archive() -> NpzFile:
    """Opening it takes ten times as long as reading a tile."""
    stored: NpzFile = np.load(BytesIO(DEPTHS.read_bytes()))
    return stored

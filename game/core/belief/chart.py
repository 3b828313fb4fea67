"""A flat sheet on which any kind of map can be measured with arrays.

A place on it is a complex number: east plus north times i, in the map's own unit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, log2

import numpy as np
from numpy.typing import NDArray

from game.core.geo import land, sphere
from game.core.geo.spaces import HexMap, OpenSea, Space
from game.core.geo.sphere import Point

Places = NDArray[np.complex128]
Figures = NDArray[np.float64]
Flags = NDArray[np.bool_]

SQUARES = 160
"""Along each side of the grid in which land is looked up."""
_MOST_SOUNDINGS = 8
_LEAST_HALF_NM = 32


@dataclass(frozen=True)
class Chart:
    centre: Point
    unit_nm: float
    half: tuple[float, float]
    """From its middle to its east and north edges."""
    on_earth: bool
    bounded: bool
    """Nothing sails beyond its edges. Otherwise what lies beyond them is taken for open sea."""

    def place(self, point: Point) -> complex:
        if not self.on_earth:
            return complex(point[0] - self.centre[0], point[1] - self.centre[1])
        return complex(*sphere.flatten(self.centre, point)) / self.unit_nm

    def point(self, place: complex) -> Point:
        x, y = self.points(np.array([place]))[0].tolist()
        return round(x, 4), round(y, 4)

    def points(self, places: Places) -> Figures:
        """A row for each place."""
        if not self.on_earth:
            return np.column_stack([places.real, places.imag]) + self.centre
        arc = np.radians(np.abs(places) * self.unit_nm / sphere.NM_PER_DEGREE)
        heading, lat = np.arctan2(places.real, places.imag), np.radians(self.centre[1])
        rise = np.sin(lat) * np.cos(arc) + np.cos(lat) * np.sin(arc) * np.cos(heading)
        east = np.arctan2(
            np.sin(heading) * np.sin(arc) * np.cos(lat), np.cos(arc) - np.sin(lat) * rise
        )
        lon = (self.centre[0] + np.degrees(east) + 180) % 360 - 180
        return np.column_stack([lon, np.degrees(np.arcsin(rise.clip(-1, 1)))])

    def heading(self, point: Point, bearing_deg: float) -> complex:
        """A true bearing at a point, as a step of length 1. North leans away from the middle."""
        if not self.on_earth:
            return complex(np.exp(1j * np.radians(90 - bearing_deg)))
        step = self.place(sphere.offset(point, bearing_deg, 5)) - self.place(point)
        return step / abs(step)

    @property
    def square(self) -> float:
        return 2 * max(self.half) / SQUARES

    def is_water(self, places: Places) -> Flags:
        within = (np.abs(places.real) < self.half[0]) & (np.abs(places.imag) < self.half[1])
        if not self.on_earth:
            return within
        columns = (places.real / self.square + SQUARES / 2).astype(int)
        rows = (places.imag / self.square + SQUARES / 2).astype(int)
        wet = _water(self).take(rows * SQUARES + columns, mode="clip")
        return np.where(within, wet, not self.bounded)

    def can_sail(self, starts: Places, steps: Places) -> Flags:
        """One that starts ashore, as in a port, has only to end afloat."""
        longest = float(np.abs(steps).max(initial=0))
        count = min(_MOST_SOUNDINGS, ceil(longest / self.square) + 1) if self.on_earth else 1
        wet = self.is_water(starts + steps * (np.arange(count + 1) / count)[:, None])
        return np.where(wet[0], wet.all(axis=0), wet[-1])


def chart_of(space: Space, points: Sequence[Point]) -> Chart:
    """A grid's own extent; or on the open sea, room round the points, rounded to be shared."""
    if isinstance(space, OpenSea):
        first = points[0]
        flat = np.array([sphere.flatten(first, point) for point in points])
        low, high = flat.min(axis=0), flat.max(axis=0)
        half = float(2 ** ceil(log2(max(_LEAST_HALF_NM, (high - low).max()))))
        lon, lat = sphere.unflatten(first, *((low + high) / 2).tolist())
        grain = half / 4 / sphere.NM_PER_DEGREE
        centre = round(lon / grain) * grain, round(lat / grain) * grain
        return Chart(centre, 1, (half, half), on_earth=True, bounded=False)
    grid = space.grid
    (west, north), (east, south) = grid.centre((1, 1)), grid.centre((grid.columns, grid.rows))
    # A zone map's centre is that of a cell, and so up to half a cell from its middle.
    margin = 0.5 if isinstance(space, HexMap) else 1
    halves = (east - west) / 2 + margin, (north - south) / 2 + margin
    if isinstance(space, HexMap):
        middle = (west + east) / 2, (north + south) / 2
        return Chart(middle, space.unit_nm, halves, on_earth=False, bounded=True)
    return Chart(space.centre, space.unit_nm, halves, on_earth=True, bounded=True)


def squares(count: int, side: float) -> Places:
    """The middles of a square grid about 0, in rows from the south."""
    along = (np.arange(count) - (count - 1) / 2) * side
    return np.asarray(along + 1j * along[:, None], dtype=complex)


@lru_cache(maxsize=32)
def _water(chart: Chart) -> Flags:
    points = chart.points(squares(SQUARES, chart.square).ravel())
    return ~land.are_land(points).reshape(SQUARES, SQUARES)

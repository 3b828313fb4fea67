"""The coastline as bare rings of points. Drawing needs no more, and so builds no polygons."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

COASTLINES = Path(__file__).with_name("coastlines.npz")
DETAIL = Path(__file__).with_name("coast_detail.npz")
TOLERANCES_DEG = 2 ** np.arange(-9, -1.9, 0.5)
STEPS_PER_DEGREE = 1024  # A power of two, so that every stored point is an exact float.
_STRETCH_POINTS = 48

Points = NDArray[np.float64]
Indices = NDArray[np.intp]
Bounds = tuple[float, float, float, float]


def read_coastlines() -> tuple[Points, Indices, Indices]:
    """Every point, where each ring starts, and at which ring each polygon starts."""
    with np.load(COASTLINES) as stored:
        points = stored["steps"].T.astype(float, order="C")
        starts = stored["ring_starts"], stored["polygon_starts"]
    np.cumsum(points, axis=0, out=points)
    points /= STEPS_PER_DEGREE
    return points, *starts


def outlines_in_box(
    west: float,
    south: float,
    east: float,
    north: float,
    longest_side_deg: float | None = None,
    grain_deg: float = 0.0,
) -> tuple[Points, Indices]:
    """The shores inside a box, for drawing: every point, and where each closed ring starts.

    Far quicker than `land_in_box`, as it does not mend the rings that it cuts: what lies outside
    is pressed flat against the box. Lakes wind the other way from land. Detail finer than
    `grain_deg` of latitude may be left out, but no islet is lost.
    """
    parts = [np.empty((0, 3))]
    for turn in range(math.floor((west + 180) / 360), math.ceil((east + 180) / 360)):
        part = _near((west - 360 * turn, south, east - 360 * turn, north), grain_deg)
        part[:, 0] += 360 * turn
        part[:, 2] += turn * len(_shores().points)
        parts.append(part)
    rings = np.concatenate(parts)
    for axis, low, high in ((0, west, east), (1, south, north)):
        rings = _split_at(_split_at(rings, axis, low), axis, high)
        rings[:, axis] = rings[:, axis].clip(low, high)
    if longest_side_deg:
        rings = _shortened(rings, longest_side_deg)
    return rings[:, :2], np.flatnonzero(np.diff(rings[:, 2], prepend=np.inf))


@dataclass(frozen=True)
class _Shores:
    """The rings in short stretches, each with its bounds and its ring's."""

    points: NDArray[np.float32]
    detail: NDArray[np.uint8]
    """For each point, how many of `TOLERANCES_DEG` keep it."""
    firsts: Indices
    lengths: Indices
    rings: Indices
    bounds: NDArray[np.float32]
    ring_bounds: NDArray[np.float32]


@cache
def _shores() -> _Shores:
    exact, ring_starts, polygon_starts = read_coastlines()
    with np.load(DETAIL) as stored:
        detail = stored["detail"]
    outer, firsts = set(polygon_starts.tolist()), []
    for ring, (start, end) in enumerate(pairwise(ring_starts.tolist())):
        x, y = exact[start:end].T
        if ((x[:-1] * y[1:] - x[1:] * y[:-1]).sum() > 0) != (ring in outer):
            exact[start:end] = exact[start:end][::-1]
            detail[start:end] = detail[start:end][::-1]
        firsts += [*range(start, end - 1, _STRETCH_POINTS), end - 1]
    points, at = exact.astype(np.float32), np.array(firsts)
    lengths, rings = np.diff(at, append=len(points)), ring_starts.searchsorted(at, "right") - 1
    # A stretch runs on to the start of the next in its ring.
    ends = points[np.minimum(at + lengths, ring_starts[rings + 1] - 1)]
    bounds = np.hstack([f(f.reduceat(points, at), ends) for f in (np.minimum, np.maximum)])
    whole = np.hstack([f.reduceat(points, ring_starts[:-1]) for f in (np.minimum, np.maximum)])
    whole[(np.abs(whole) <= 1).all(axis=1)] = np.inf  # Natural Earth's make-believe islet.
    return _Shores(points, detail, at, lengths, rings, bounds.T.copy(), whole[rings].T.copy())


def _near(box: Bounds, grain_deg: float) -> Points:
    """Longitude, latitude and ring. Stretches that keep out of the box are one straight side."""
    shores, (west, south, east, north) = _shores(), np.array(box)

    def beyond(bounds: NDArray[np.float32]) -> NDArray[np.uint8]:
        """A bit for each side of the box that they lie wholly outside."""
        sides = bounds[0] > east, bounds[2] < west, bounds[1] > north, bounds[3] < south
        return np.asarray(sum(side.view(np.uint8) << n for n, side in enumerate(sides)))

    wanted = np.flatnonzero(beyond(shores.ring_bounds) == 0)
    sides, rings = beyond(shores.bounds.take(wanted, axis=1)), shores.rings[wanted]
    counts = np.where(sides, 1, shores.lengths[wanted])
    counts[1:-1][(sides[1:-1] > 0) & (sides[1:-1] == sides[:-2]) & (rings[:-2] == rings[2:])] = 0
    steps = _counting(counts)
    at = shores.firsts[wanted].repeat(counts) + steps
    keep = (shores.detail[at] >= TOLERANCES_DEG.searchsorted(grain_deg, "right")) | (steps == 0)
    return np.column_stack([shores.points.take(at[keep], axis=0), rings.repeat(counts)[keep]])


def _counting(counts: Indices) -> Indices:
    """0, 1, 2, 0, 1 for 3, 2."""
    firsts = (counts.cumsum() - counts).repeat(counts)
    return np.asarray(np.arange(len(firsts)) - firsts)


def _split_at(rings: Points, axis: int, line: float) -> Points:
    """With a point added wherever a side crosses the line."""
    beyond = rings[:, axis] > line
    at = np.flatnonzero(beyond[1:] != beyond[:-1])
    at = at[rings[at, 2] == rings[at + 1, 2]]
    start, side = rings[at], rings[at + 1] - rings[at]
    crossings = start + side * ((line - start[:, axis]) / side[:, axis])[:, None]
    return _with_points(rings, at, crossings)


def _shortened(rings: Points, longest_deg: float) -> Points:
    x, y, ring = rings.T
    lengths = np.abs(np.diff(x)) + np.abs(np.diff(y))
    at = np.flatnonzero((lengths > longest_deg) & (ring[1:] == ring[:-1]))
    counts = (lengths[at] // longest_deg).astype(np.intp)
    at, shares = at.repeat(counts), (_counting(counts) + 1) / (counts + 1).repeat(counts)
    return _with_points(rings, at, rings[at] + (rings[at + 1] - rings[at]) * shares[:, None])


def _with_points(rings: Points, after: Indices, points: Points) -> Points:
    if not len(after):
        return rings
    counts = np.bincount(after, minlength=len(rings)) + 1
    longer = rings.repeat(counts, axis=0)
    longer[after + 1 + np.arange(len(after))] = points
    return longer

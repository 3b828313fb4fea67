"""From a map's points to pixels.

The open sea is a Mercator chart, on which north is always up. A grid on real coasts keeps the
projection that it was laid out in, so that its cells are all one shape.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import accumulate, chain
from math import atan2, cos, degrees, radians, sin

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.core.geo.spaces import HexMap, Space, ZoneMap
from game.core.geo.sphere import NM_PER_DEGREE, Point, distance_nm
from renders.plot.model import Frame
from renders.plot.theme import Box

Points = NDArray[np.float64]

_EARTH_RADIUS_NM = NM_PER_DEGREE * 180 / np.pi
_LAST_LATITUDE = 88.0
_AZIMUTHAL_REACH_NM = 9000  # Further out, the far side of the world wraps round the map.


def as_points(points: ArrayLike) -> Points:
    return np.asarray(points, float).reshape(-1, 2)


def listed_points(points: Iterable[Sequence[float]]) -> Points:
    """As `as_points`, in a third of the time for many pairs."""
    return np.fromiter(chain.from_iterable(points), float).reshape(-1, 2)


def _paired(x: Points, y: Points) -> Points:
    """As `column_stack`, whose checks take longer than the work for a few points."""
    points = np.empty((len(x), 2))
    points[:, 0], points[:, 1] = x, y
    return points


class ProjectionKind(StrEnum):
    FLAT = auto()
    MERCATOR = auto()
    AZIMUTHAL = auto()


@dataclass(frozen=True)
class Projection:
    """To a plane in miles east and north, or in hexes on a plain hex map."""

    kind: ProjectionKind
    origin: Point = (0.0, 0.0)

    def forward(self, points: ArrayLike, wrap: bool = True) -> Points:
        x, y = as_points(points).T
        if self.kind == ProjectionKind.FLAT or not len(x):
            return _paired(x, y)
        east = x - self.origin[0]
        lon = np.radians((east + 180) % 360 - 180 if wrap else east)
        if self.kind == ProjectionKind.MERCATOR:
            return _paired(lon, _stretched(y)) * self.parallel_radius()
        lat, lat0 = np.radians(y), radians(self.origin[1])
        height, radius = np.sin(lat), np.cos(lat)
        across, depth = radius * np.sin(lon), radius * np.cos(lon)
        up, near = cos(lat0) * height - sin(lat0) * depth, sin(lat0) * height + cos(lat0) * depth
        sine = np.maximum(np.sqrt(across * across + up * up), 1e-12)
        stretch = _EARTH_RADIUS_NM * np.arctan2(sine, near) / sine
        return _paired(across * stretch, up * stretch)

    def inverse(self, points: ArrayLike) -> Points:
        """Longitudes run on past 180 from the origin's."""
        x, y = as_points(points).T
        if self.kind == ProjectionKind.FLAT:
            return _paired(x, y)
        if self.kind == ProjectionKind.AZIMUTHAL:
            return self.offsets(self.origin, np.degrees(np.arctan2(x, y)), np.hypot(x, y))
        radius = self.parallel_radius()
        lat = np.arctan(np.sinh(_capped(y / radius, 20)))
        return _paired(self.origin[0] + np.degrees(x / radius), np.degrees(lat))

    def offsets(
        self, start: Point | Points, bearings_deg: ArrayLike, distances: ArrayLike
    ) -> Points:
        """The map's points at these bearings and distances, in miles or plain hexes.

        For a start of its own for each, give their longitudes and then their latitudes.
        """
        heading, reach = np.radians(bearings_deg), np.asarray(distances, float)
        east, north = np.sin(heading), np.cos(heading)
        if self.kind == ProjectionKind.FLAT:
            return _paired(start[0] + reach * east, start[1] + reach * north)
        lat, arc = np.radians(start[1]), reach / _EARTH_RADIUS_NM
        near, away = np.cos(arc), np.cos(lat) * np.sin(arc)
        rise = np.sin(lat) * near + away * north
        lon = np.arctan2(east * away, near - np.sin(lat) * rise)
        return _paired(start[0] + np.degrees(lon), np.degrees(np.arcsin(_capped(rise, 1))))

    def parallel_radius(self) -> float:
        return _EARTH_RADIUS_NM * cos(radians(min(abs(self.origin[1]), _LAST_LATITUDE)))


def _stretched(lat: Points) -> Points:
    return np.arcsinh(np.tan(np.radians(_capped(lat, _LAST_LATITUDE))))


def _capped(values: Points, most: float) -> Points:
    return np.maximum(np.minimum(values, most), -most)


def projection_for(space: Space, centre: Point, width: float = 0.0) -> Projection:
    if isinstance(space, HexMap):
        return Projection(ProjectionKind.FLAT)
    if isinstance(space, ZoneMap):
        furthest_nm = distance_nm(space.centre, centre) + 0.7 * width
        if furthest_nm < _AZIMUTHAL_REACH_NM:
            return Projection(ProjectionKind.AZIMUTHAL, space.centre)
    return Projection(ProjectionKind.MERCATOR, centre)


def plane_units(space: Space) -> float:
    """The map's own unit of distance, on the projection's plane."""
    return 1.0 if isinstance(space, HexMap) else space.unit_nm


@dataclass(frozen=True)
class Window:
    """A frame of the map, shown in a box of pixels."""

    projection: Projection
    middle: tuple[float, float]
    scale: float
    """Pixels to a unit of the plane."""
    box: Box

    @classmethod
    def on(cls, space: Space, frame: Frame, box: Box) -> "Window":
        projection = projection_for(space, frame.centre, frame.width)
        x, y = projection.forward(frame.centre)[0].tolist()
        return cls(projection, (x, y), box.width / frame.width, box)

    def from_plane(self, points: ArrayLike) -> Points:
        return (as_points(points) - self.middle) * (self.scale, -self.scale) + self.box.middle

    def to_plane(self, pixels: ArrayLike) -> Points:
        return (as_points(pixels) - self.box.middle) / (self.scale, -self.scale) + self.middle

    def pixels(self, points: ArrayLike) -> Points:
        return self.from_plane(self.projection.forward(points))

    def pixel(self, point: Point) -> tuple[float, float]:
        x, y = self.pixels(point)[0].tolist()
        return x, y

    def point(self, pixel: tuple[float, float]) -> Point:
        x, y = self.points(pixel)[0].tolist()
        return (x, y) if self.projection.kind == ProjectionKind.FLAT else ((x + 180) % 360 - 180, y)

    def trace(self, points: ArrayLike) -> Points:
        """The pixels of a line, unbroken where it crosses the chart's far edge.

        Several lines with as many points each come out end to end.
        """
        line = np.array(points, float)
        if self.projection.kind == ProjectionKind.MERCATOR and len(line):
            steps = line[..., 0] - self.projection.origin[0]
            steps[..., 1:] -= steps[..., :-1]
            line[..., 0] = self.projection.origin[0] + ((steps + 180) % 360 - 180).cumsum(axis=-1)
        return self.from_plane(self.projection.forward(line, wrap=False))

    def traces(self, lines: Sequence[Sequence[Point]]) -> list[Points]:
        """Many lines at once, which is much quicker than one by one."""
        pixels = self.pixels(listed_points(chain.from_iterable(lines)))
        ends = list(accumulate(len(line) for line in lines))
        if self.projection.kind == ProjectionKind.MERCATOR and len(pixels):
            half_the_world = np.pi * self.projection.parallel_radius() * self.scale
            if np.ptp(pixels[:, 0]) > half_the_world:
                return [self.trace(line) for line in lines]
        return [pixels[end - len(line) : end] for line, end in zip(lines, ends, strict=True)]

    def points(self, pixels: ArrayLike) -> Points:
        return self.projection.inverse(self.to_plane(pixels))

    def heading(self, point: Point, course_deg: float) -> float:
        """A true course, as degrees clockwise from the top of the picture."""
        if self.projection.kind != ProjectionKind.AZIMUTHAL:
            return course_deg
        start, end = self.pixels(self.projection.offsets(point, course_deg, [0, 1])).tolist()
        return degrees(atan2(end[0] - start[0], start[1] - end[1]))


def inside(box: Box, pixels: Points) -> NDArray[np.bool_]:
    x, y = pixels.T
    return np.asarray((x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom))

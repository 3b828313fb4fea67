"""Hex geometry. A hex is axial (q, r), and facings count clockwise from 0 at east."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import atan2, degrees, sqrt
from typing import Literal

from game.core.geo.grid import Grid
from game.core.geo.spaces import HexMap
from game.core.geo.sphere import Point

Hex = tuple[int, int]
Edge = Literal["north", "east", "south", "west"]
Facing = Literal["E", "SE", "SW", "W", "NW", "NE"]

FACINGS = ("E", "SE", "SW", "W", "NW", "NE")
SECTORS = {"bow": 0, "starboard": 90, "stern": 180, "port": 270}
BANDS = ("short", "medium", "long")
_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def step(start: Hex, facing: int, count: int = 1) -> Hex:
    dq, dr = _STEPS[facing % 6]
    return start[0] + dq * count, start[1] + dr * count


def distance(start: Hex, end: Hex) -> int:
    dq, dr = end[0] - start[0], end[1] - start[1]
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def number(place: Hex) -> str:
    """Row, then position from the east edge."""
    return f"{place[1]:02}{position(place):02}"


def position(place: Hex) -> int:
    return -place[0] - place[1] // 2


def hex_at(row: int, place: int) -> Hex:
    return -place - row // 2, row


def numbered(text: str) -> Hex:
    return hex_at(int(text[:2]), int(text[2:]))


def course_deg(facing: int) -> float:
    return float((90 + 60 * facing) % 360)


def facing_of(course: float) -> int:
    return round((course - 90) / 60) % 6


def around(centre: Hex) -> list[Hex]:
    """A hex and its six neighbours."""
    return [centre, *(step(centre, facing) for facing in range(6))]


def _offset(start: Hex, facing: int, end: Hex) -> tuple[int, int]:
    """The way to `end`, as hexes along `facing` and along the next facing to starboard."""
    a, b = end[0] - start[0], end[1] - start[1]
    for _ in range(facing % 6):
        a, b = a + b, -a
    return a, b


def line_of(place: Hex, facing: int) -> tuple[int, int]:
    """Names the straight row of hexes that runs through a hex in that direction, or against it."""
    return facing % 3, (place[1], place[0], place[0] + place[1])[facing % 3]


def sides_off(start: Hex, facing: int, end: Hex) -> float:
    """How far `end` lies off the bow, in hexsides: positive to starboard."""
    a, b = _offset(start, facing, end)
    return round(degrees(atan2(b * sqrt(3), 2 * a + b)) / 60, 3)


def search_zone(escort: Hex, facing: int, side: str, reach: int) -> list[Hex]:
    """Fig. III: a rhombus ahead and abeam on one side."""
    aft = facing + (2 if side == "starboard" else -2)
    span = range(reach + 1)
    return [step(step(escort, facing, a), aft, b) for a in span for b in span]


def in_zone(escort: Hex, facing: int, side: str, reach: int, place: Hex) -> bool:
    a, b = _offset(escort, facing, place)
    ahead, abeam = (a + b, b) if side == "starboard" else (a, -b)
    return 0 <= ahead <= reach and 0 <= abeam <= reach


def sector(listener: Hex, facing: int, source: Hex) -> str:
    """Fig. IV."""
    a, b = _offset(listener, facing, source)
    ahead = 2 * a + b
    if 3 * b * b < ahead * ahead or listener == source:
        return "stern" if ahead < 0 else "bow"
    return "port" if b < 0 else "starboard"


def band(hexes: int) -> str:
    return "short" if hexes <= 5 else "medium" if hexes <= 10 else "long"


@dataclass(frozen=True)
class Board:
    rows: int
    columns: int
    hex_nm: float

    @cached_property
    def space(self) -> HexMap:
        grid = Grid(shape="hexrows", columns=self.columns, rows=self.rows)
        return HexMap(grid=grid, unit_nm=self.hex_nm)

    def holds(self, place: Hex) -> bool:
        return 1 <= place[1] <= self.rows and 1 <= position(place) <= self.columns

    def point(self, place: Hex) -> Point:
        return self.space.point((self.columns + 1 - position(place), place[1]))

    def hex(self, point: Point) -> Hex:
        column, row = self.space.cell(point)
        return hex_at(row, self.columns + 1 - column)

    def to_edge(self, place: Hex, edge: Edge) -> int:
        """Hexes to go to be off the map on that side."""
        row, across = place[1], position(place)
        south, west = self.rows + 1 - row, self.columns + 1 - across
        return {"north": row, "south": south, "east": across, "west": west}[edge]

    def edge_crossed(self, place: Hex) -> Edge:
        """For a hex just off the map."""
        if not 1 <= place[1] <= self.rows:
            return "north" if place[1] < 1 else "south"
        return "east" if position(place) < 1 else "west"

    def nearest(self, place: Hex, margin: int = 0) -> Hex:
        row = min(max(place[1], 1 + margin), self.rows - margin)
        return hex_at(row, min(max(position(place), 1 + margin), self.columns - margin))

    def points(self, places: Iterable[Hex]) -> list[Point]:
        """Of those that are on the map."""
        return [self.point(place) for place in places if self.holds(place)]

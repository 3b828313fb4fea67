"""Where things are thought to be, from one side's knowledge alone."""

from dataclasses import dataclass
from math import asin, cos, degrees, radians, sin
from typing import Protocol

from game.core.geo.sphere import Point, bearing_deg, distance_nm, flatten, offset
from game.core.knowledge.contacts import Contact, Domain
from game.core.orders.model import Position

LONGEST_RECKONING_S = 3600
LONGEST_AIR_RECKONING_S = 360
BEARING_RUN_NM = 60.0
"""How far down a bearing to aim when nothing says how far off its source is."""


class Underway(Protocol):
    @property
    def point(self) -> Point | None: ...
    @property
    def course_deg(self) -> float | None: ...
    @property
    def speed_kt(self) -> float | None: ...


class Plot(Protocol):
    """What a side knows. A View is one."""

    @property
    def time_s(self) -> int: ...
    def unit(self, name: str) -> Underway | None: ...
    def contact(self, track: str) -> Contact | None: ...


@dataclass(frozen=True)
class Estimate:
    point: Point
    course_deg: float = 0.0
    speed_kt: float = 0.0
    ranged: bool = True
    """False for a guess somewhere down a bearing."""

    def after(self, seconds: float) -> Point:
        if not self.speed_kt or not seconds:
            return self.point
        return offset(self.point, self.course_deg, self.speed_kt * seconds / 3600)


def reckon(contact: Contact, now_s: int) -> Estimate | None:
    """A track's latest fix run on to now, or else a point down its bearing."""
    fix, last = contact.fix, contact.last
    outdated = fix is None or last.time_s - fix.time_s > LONGEST_RECKONING_S // 2
    if outdated and last.bearings:
        line = last.bearings[0]
        reach = min(line.reach or BEARING_RUN_NM, 200) * 0.75
        return Estimate(offset(line.origin, line.bearing_deg, reach), ranged=False)
    if fix is None or fix.point is None:
        return None
    if fix.course_deg is None or fix.speed_kt is None:
        return Estimate(fix.point)
    flying = fix.domain in (Domain.AIR, Domain.MISSILE)
    age_s = min(now_s - fix.time_s, LONGEST_AIR_RECKONING_S if flying else LONGEST_RECKONING_S)
    then = Estimate(fix.point, fix.course_deg, fix.speed_kt)
    return Estimate(then.after(age_s), fix.course_deg, fix.speed_kt)


def track_estimate(plot: Plot, track: str) -> Estimate | None:
    contact = plot.contact(track)
    return reckon(contact, plot.time_s) if contact else None


def locate(plot: Plot, position: Position) -> Estimate | None:
    """None when the unit or track that it is measured from is gone."""
    if position.unit:
        unit = plot.unit(position.unit)
        if unit is None or unit.point is None:
            return None
        guide: Estimate | None = Estimate(unit.point, unit.course_deg or 0, unit.speed_kt or 0)
    elif position.track:
        guide = track_estimate(plot, position.track)
    else:
        return Estimate(position.point) if position.point else None
    if guide is None:
        return None
    bearing = position.bearing_deg + (guide.course_deg if position.relative else 0)
    point = offset(guide.point, bearing, position.distance)
    return Estimate(point, guide.course_deg, guide.speed_kt, guide.ranged)


def meeting_point(start: Point, speed_kt: float, target: Estimate) -> Point:
    """Where the target can first be met. One that cannot be caught is simply chased."""
    if not target.speed_kt or not speed_kt:
        return target.point
    angle = radians(target.course_deg - bearing_deg(start, target.point))
    across = target.speed_kt * sin(angle) / speed_kt
    if abs(across) >= 1:
        return target.point
    closing_kt = speed_kt * cos(asin(across)) - target.speed_kt * cos(angle)
    if closing_kt < speed_kt / 10:
        return target.point
    return target.after(round(3600 * distance_nm(start, target.point) / closing_kt))


def passes_within_nm(start: Point, end: Point, point: Point) -> float:
    """The nearest that a short straight run comes to a point."""
    return nearest_to_origin(flatten(point, start), flatten(point, end))


def nearest_to_origin(start: tuple[float, float], end: tuple[float, float]) -> float:
    east, north = end[0] - start[0], end[1] - start[1]
    length = east * east + north * north
    share = max(0.0, min(1.0, -(start[0] * east + start[1] * north) / length)) if length else 0.0
    return float(
        round(((start[0] + share * east) ** 2 + (start[1] + share * north) ** 2) ** 0.5, 4)
    )


def cross_bearings(
    one: Point, one_deg: float, other: Point, other_deg: float
) -> tuple[Point, float] | None:
    """Where two bearings meet and the angle at which they cut, or None if they part."""
    base_nm, base_deg = distance_nm(one, other), bearing_deg(one, other)
    at_one = radians(one_deg - base_deg)
    at_other = radians(other_deg - (bearing_deg(other, one) + 180))
    cut = sin(at_other - at_one)
    if abs(cut) < 1e-6:
        return None
    from_one, from_other = base_nm * sin(at_other) / cut, base_nm * sin(at_one) / cut
    if from_one <= 0 or from_other <= 0:
        return None
    return offset(one, one_deg, round(from_one, 3)), round(degrees(asin(min(1, abs(cut)))), 2)

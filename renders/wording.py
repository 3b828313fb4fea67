"""Phrases that reports, briefings and alt text share. All are plain text."""

import re
from collections.abc import Sequence
from math import inf

from game.core.common.clock import say_duration
from game.core.common.text import counted, listing
from game.core.geo.grid import Cell, Grid
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import WEAPONS, Contact, Domain, Identity, UnitState
from game.core.knowledge.grouping import degrees_apart
from game.core.view import PUBLIC, TRUTH, Unit, View

_YARDS_PER_NM = 2025
_SAME_BEARING_DEG = 6
"""Two sensors of one unit differ by as much."""
_URGENCY = {Identity.HOSTILE: 0, Identity.UNKNOWN: 1, Identity.NEUTRAL: 2, Identity.FRIENDLY: 3}
_HEAD_WORDS = {
    Domain.AIR: "aircraft",
    Domain.SURFACE: "ship",
    Domain.LAND: "site",
    Domain.UNKNOWN: "contact",
}
_DOMAIN_WORDS = {
    Domain.SURFACE: "surface contact",
    Domain.AIR: "aircraft",
    Domain.LAND: "shore site",
    Domain.UNKNOWN: "contact",
}


def viewpoint_name(view: View) -> str:
    if view.viewpoint in (TRUTH, PUBLIC):
        return "True plot" if view.viewpoint == TRUTH else "Public chart"
    side, captain = view.sides.get(view.side, view.side), view.viewpoint.partition(":")[2]
    return f"{side}, captain {captain}" if captain else side


def degrees(bearing_deg: float) -> str:
    return f"{round(bearing_deg) % 360:03}°"


def miles_or_yards(distance_nm: float) -> str:
    if 0 < distance_nm < 1:
        return f"{round(distance_nm * _YARDS_PER_NM, -1):,.0f} yd"
    return f"{round(distance_nm, 1):g} nm"


def rounded(distance: float) -> float:
    return round(distance) if distance >= 20 else distance


def column_and_row(grid: Grid, cell: Cell) -> tuple[str, str]:
    """As the grid prints them: some count from the east, and put the row first."""
    number = grid.number(cell)
    halves = number[: grid.digits], number[grid.digits :]
    return halves if grid.number((cell[0], cell[1] + 1)).startswith(halves[0]) else halves[::-1]


def motion(course_deg: float | None, speed_kt: float | None) -> str:
    """`345° 29 kt`, or as much of it as is known."""
    if speed_kt == 0:
        return "stopped"
    course = "" if course_deg is None else degrees(course_deg)
    speed = "" if speed_kt is None else f"{round(speed_kt, 1 if speed_kt < 10 else 0):g} kt"
    return f"{course} {speed}".strip()


def making(course_deg: float | None, speed_kt: float | None) -> str:
    """`course 345° at 29 kt`."""
    words = motion(course_deg, speed_kt)
    return f"course {words.replace('° ', '° at ')}" if "°" in words else words


def way_of(unit: Unit) -> tuple[float | None, float | None]:
    """Its course and speed. An aircraft that holds its place has neither, and is not stopped."""
    holds = unit.domain == Domain.AIR and (not unit.speed_kt or "circling" in unit.status)
    return (
        (None, None)
        if holds or unit.state != UnitState.ACTIVE
        else (unit.course_deg, unit.speed_kt)
    )


def is_lost(unit: Unit) -> bool:
    """A ship that is sinking counts. A wreck that floats and fights on does not."""
    return unit.state == UnitState.LOST or "sinking" in unit.status


def gist(description: str) -> str:
    """`small warship` for `small warship with Type 756 radar`. A count of ships stays whole."""
    return re.split(r" with |, (?!\d)| \(", description)[0]


def berth(view: View, unit: Unit) -> str:
    """`aboard Nimitz` or `at Luqa`, for an aircraft that is not flying."""
    base = view.unit(unit.parent)
    return f"{'at' if base and base.domain == Domain.LAND else 'aboard'} {unit.parent}".strip()


def heads(count: int, domain: Domain, adjective: str = "") -> str:
    """`22 hostile aircraft`, `3 ships`."""
    noun = f"{adjective} {_HEAD_WORDS.get(domain, domain)}".strip()
    return f"{count} {noun}" if domain == Domain.AIR else counted(count, noun)


def is_fresh_weapon(view: View, contact: Contact) -> bool:
    """A missile or torpedo is no less dangerous for having been lost a moment ago."""
    last = contact.last
    return last.domain in WEAPONS and (contact.held or last.time_s > view.since_s)


def lead_of(view: View, members: Sequence[Contact]) -> Contact:
    """The member that stands for a group: of the best known, the nearest to the own force."""

    def doubt(contact: Contact) -> tuple[int, bool, bool, bool]:
        last = contact.last
        stale_s = 0 if contact.held else view.time_s - last.time_s + 1
        return stale_s, last.point is None, last.course_deg is None, bool(last.radius)

    least = min(map(doubt, members))
    best = [contact for contact in members if doubt(contact) == least]
    unit = nearest_unit(view, best[0].point) if best[0].point and best[1:] else None
    if unit is None or (start := unit.point) is None:
        return best[0]
    return min(best, key=lambda one: view.space.distance(start, one.point) if one.point else inf)


def nearest_unit(view: View, point: Point) -> Unit | None:
    """The own unit to measure from: the first listed that is about the nearest.

    It is a ship or submarine if there is one, because aircraft move on.
    """
    placed = [unit for unit in view.commandable if unit.state == UnitState.ACTIVE and unit.point]
    units = [unit for unit in placed if unit.domain in (Domain.SURFACE, Domain.SUBMARINE)] or placed
    ranges = [view.space.distance(unit.point or point, point) for unit in units]
    near_enough = 1.15 * min(ranges, default=0)
    return next((u for u, apart in zip(units, ranges, strict=True) if apart <= near_enough), None)


def contact_name(contact: Contact) -> str:
    state = " (destroyed)" if contact.last.destroyed else "" if contact.held else " (lost)"
    return f"{contact.label} {contact_kind(contact)}{state}"


def contact_kind(contact: Contact) -> str:
    """`hostile missile boat`."""
    last = contact.last
    what = last.description or _DOMAIN_WORDS.get(last.domain, last.domain)
    return what if what.startswith(contact.identity) else f"{contact.identity} {what}"


def contact_place(view: View, contact: Contact) -> str:
    """Where it is, no more exactly than it is known."""
    last, space = contact.last, view.space
    if last.point is None and last.bearings:
        taken: dict[str, list[float]] = {}
        for line in last.credited_bearings:
            others = taken.setdefault(line.observer, [])
            if all(degrees_apart(line.bearing_deg, one) > _SAME_BEARING_DEG for one in others):
                others.append(line.bearing_deg)
        lines = [f"{listing([*map(degrees, some)], 'or')} from {by}" for by, some in taken.items()]
        return f"bearing {listing(lines)}, range unknown"
    fix = contact.fix
    if fix is None or fix.point is None:
        return "position unknown"
    place, unit = space.describe(fix.point), nearest_unit(view, fix.point)
    if unit and unit.point:
        apart = space.distance(unit.point, fix.point)
        bearing = degrees(space.bearing(unit.point, fix.point))
        relative = f"{bearing} {say_distance(space, rounded(apart))} from" if apart else "with"
        place = (
            f"{relative} {unit.name}" if space.kind == "sea" else f"{place}, {relative} {unit.name}"
        )
    if fix.radius:
        return f"{place}, to within {say_distance(space, rounded(fix.radius))}"
    return f"about {place}" if fix.area else place


def age(view: View, time_s: int) -> str:
    return f"{say_duration(view.time_s - time_s)} ago" if time_s < view.time_s else "now"


def ranked_contacts(view: View) -> list[Contact]:
    """The most pressing first: held before lost, hostile before neutral, then by track number."""

    def rank(contact: Contact) -> tuple[bool, bool, bool, int, int, str]:
        harmless, track = contact.identity in (Identity.NEUTRAL, Identity.FRIENDLY), contact.track
        urgency = _URGENCY[contact.identity]
        return contact.last.destroyed, harmless, not contact.held, urgency, len(track), track

    return sorted(view.contacts, key=rank)

"""Great-circle arithmetic. Results are rounded so that a replay agrees on any machine."""

from math import asin, atan2, cos, degrees, radians, sin, sqrt

Point = tuple[float, float]
"""(longitude, latitude) in degrees on the sea; (east, north) in hexes on a plain hex map."""

NM_PER_DEGREE = 60.0


def distance_nm(start: Point, end: Point) -> float:
    lat1, lat2 = radians(start[1]), radians(end[1])
    across = cos(lat1) * cos(lat2) * sin(radians(end[0] - start[0]) / 2) ** 2
    chord = sqrt(sin((lat2 - lat1) / 2) ** 2 + across)
    return round(degrees(2 * asin(min(1.0, chord))) * NM_PER_DEGREE, 4)


def bearing_deg(start: Point, end: Point) -> float:
    lat1, lat2, dlon = radians(start[1]), radians(end[1]), radians(end[0] - start[0])
    north = cos(lat1) * sin(lat2) - sin(lat1) * cos(lat2) * cos(dlon)
    return round(degrees(atan2(sin(dlon) * cos(lat2), north)), 3) % 360


def offset(start: Point, bearing: float, range_nm: float) -> Point:
    lat1, arc, heading = radians(start[1]), radians(range_nm / NM_PER_DEGREE), radians(bearing)
    rise = max(-1.0, min(1.0, sin(lat1) * cos(arc) + cos(lat1) * sin(arc) * cos(heading)))
    dlon = atan2(sin(heading) * sin(arc) * cos(lat1), cos(arc) - sin(lat1) * rise)
    return round((start[0] + degrees(dlon) + 180) % 360 - 180, 6), round(degrees(asin(rise)), 6)


def turn_deg(course: float, new_course: float) -> float:
    """The shorter way round: positive to starboard, negative to port."""
    return (new_course - course + 180) % 360 - 180


def flatten(centre: Point, point: Point) -> tuple[float, float]:
    """Miles east and north of `centre`, true in range and bearing from it."""
    range_nm, heading = distance_nm(centre, point), radians(bearing_deg(centre, point))
    return round(range_nm * sin(heading), 4), round(range_nm * cos(heading), 4)


def unflatten(centre: Point, east_nm: float, north_nm: float) -> Point:
    return offset(centre, degrees(atan2(east_nm, north_nm)), sqrt(east_nm**2 + north_nm**2))

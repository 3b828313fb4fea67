"""Tracks, units and positions, as far as the viewpoint knows them."""

import re

from game.core.common.text import listing
from game.core.geo.sphere import Point
from game.core.orders import quantities, targets
from game.core.orders.model import IT, Position
from game.core.orders.scan import Found, Scan
from game.core.view import View

_RELATIVE = {"ahead": 0.0, "starboard": 90.0, "astern": 180.0, "behind": 180.0, "port": 270.0}
_HEMISPHERES = {"n": 1, "north": 1, "s": -1, "south": -1}, {"e": 1, "east": 1, "w": -1, "west": -1}
_HUNDREDTHS = re.compile(r"(\d+)[.,](\d\d)(?!\d)")
_KINDS_OF_PLACE = (
    *("island", "islands", "isle", "port", "harbor", "harbour", "cape", "bay", "strait", "straits"),
    *("passage", "channel", "point", "beach", "gap", "reef", "base", "lane", "approach", "sea"),
)
_PLACES_LISTED = 16
_SURELY_YARDS = 400


def track(scan: Scan, at: int) -> Found[str]:
    contacts = scan.view.contacts
    if scan.text(at) == IT:
        yield at + 1, IT, IT
    start = at + (scan.text(at) == "track" and scan.text(at + 1) == "t")
    if scan.text(start) in ("t", "track") and scan.text(start + 1).isdecimal():
        wanted = f"T{int(scan.text(start + 1))}"
        if scan.view.contact(wanted):
            yield start + 2, wanted, wanted
        else:
            held = listing([contact.track for contact in contacts[-8:]])
            hint = f"Your plot shows {held}." if held else "You have no contacts yet."
            scan.refuse(start + 2, f"You have no track {wanted[:12]}. {hint}")
        return
    named = {contact.name: contact.track for contact in contacts if contact.name}
    for end, number, _ in scan.names(at, named, "a track such as T1"):
        yield end, number, number


def unit(scan: Scan, at: int) -> Found[str]:
    known = {own.name: own for own in scan.view.units if own.takes_orders}
    for end, own, name in scan.names(at, known, "one of your units"):
        if own.in_play:
            yield end, name, name
        else:
            scan.refuse(end, f"{name} is {own.state}.")


def everyone(scan: Scan, at: int) -> int | None:
    """Past `all`, unless it is, or begins, the name of a unit."""
    if scan.text(at)[:1] not in ("a", "e"):
        return None
    end = scan.phrase(at, ("all", "all units", "everyone"))
    named = end and scan.phrase(at, (own.name for own in scan.view.commandable))
    return None if named and end and named >= end else end


def groups(view: View) -> dict[str, list[str]]:
    """Every name that stands for several units."""
    return {formation.name: formation.members for formation in view.formations} | view.desk.groups


def units(scan: Scan, at: int) -> Found[list[str]]:
    """Units and groups, with commas or `and` between them. Longest first."""
    view = scan.view
    afloat = [own.name for own in view.commandable]
    known = {own.name: [own.name] for own in view.units if own.takes_orders}
    named = groups(view)
    after_a_unit = {
        name: members
        for name, members in named.items()
        if name not in view.desk.groups and name.rpartition(" ")[0] in known
    }
    known |= {name: members for name, members in named.items() if name not in after_a_unit}
    readings: list[tuple[int, list[str]]] = []
    names: list[str] = []
    while len(readings) < 100:
        if end := everyone(scan, at):
            # `Coventry, all stop` is an engine order, not a list.
            if readings:
                break
            found: tuple[int, list[str], str] | None = (end, afloat, "")
        else:
            # `Haly` is the Halyburton, whatever formation is named after her.
            found = next(scan.names(at, after_a_unit, "", exact=True), None)
            found = found or next(scan.names(at, known, "one of your units"), None)
        if found is None or scan.runs_plain_words_together(at, found[0], found[2]):
            break
        end, members, name = found
        if not any(member in afloat for member in members):
            gone = view.unit(name)
            scan.refuse(end, f"{name} is {gone.state}." if gone else "None of them is in play.")
            break
        names = list(dict.fromkeys([*names, *(one for one in members if one in afloat)]))
        readings.append((end, names))
        at = scan.skip(end, ",", "and")
    for end, names in reversed(readings):
        yield end, names, listing(names)


def position(scan: Scan, at: int) -> Found[Position]:
    """It moves with the unit or track that it is measured from."""
    readings = [*_offset(scan, at), *_reference(scan, at)]
    for end, place in sorted(readings, key=lambda reading: -reading[0]):
        yield end, place, place.label


def point(scan: Scan, at: int) -> Found[Position]:
    """Fixed where it is now. Only one measured from `it` has to wait."""
    space = scan.view.space
    for end, place, label in position(scan, at):
        if place.track == IT:
            yield end, place, label
        elif place.point is None:
            cause = "is only a bearing" if place.track else "is not on the map"
            scan.refuse(end, f"{place.track or place.unit} {cause}, so it gives no position.")
        elif space.kind != "sea" and not space.grid.holds(space.cell(place.point)):
            scan.refuse(end, f"{label} is off the map.")
        else:
            if place.track or place.unit or place.distance:
                label = f"{space.describe(place.point)} ({label})"
            yield end, Position(label=label, point=place.point), label


def points(scan: Scan, at: int) -> Found[list[Position]]:
    readings: list[tuple[int, list[Position]]] = []
    route: list[Position] = []
    joined = True
    while found := next(point(scan, at), None):
        # In "the island Rennell" or "Rennell island", the word is no short name of another island.
        vague = scan.typed(at, found[0]).lower().removeprefix("the ") in _KINDS_OF_PLACE
        if vague and (not joined or any(point(scan, found[0]))):
            break
        route = [*route, found[1]]
        readings.append((found[0], route))
        at = scan.skip(found[0], ",", "and", "to")
        joined = at > found[0]
    for end, route in reversed(readings):
        yield end, route, ", ".join(place.label for place in route)


def _reference(scan: Scan, at: int) -> list[tuple[int, Position]]:
    view = scan.view
    found = [(end, Position(label=view.space.describe(p), point=p)) for end, p in fix(scan, at)]
    for end, number, _ in track(scan, at) if view.contacts or scan.text(at) in ("t", IT) else ():
        contact = view.contact(number)
        found.append((end, Position(label=number, track=number, point=contact and contact.point)))
    for end, group in targets.named_group(scan, at):
        found.append((end, group.position(scan)))
    # One table, so that a prefix shared by a mark and a unit is seen to be ambiguous.
    fixed = view.space.places | view.desk.marks
    afloat = {own.name: own for own in view.units if own.in_play and own.takes_orders}
    known = {name: name for name in (*fixed, *afloat)}
    listed = ", ".join(list(fixed)[:_PLACES_LISTED]) + "…" * (len(fixed) > _PLACES_LISTED)
    what = f"a position (places: {listed})" if fixed else "a position"
    start = at + (scan.text(at) == "mark" and scan.kind(at + 1) == "word")
    named = [one for n in dict.fromkeys((at, start)) for one in scan.names(n, known, what)]
    if scan.unit and scan.text(at) == "here":
        named.insert(0, (at + 1, scan.unit.name, ""))
    for end, name, _ in named:
        if name in afloat:
            found.append((end, Position(label=name, unit=name, point=afloat[name].point)))
        else:
            found.append((end, Position(label=name, point=fixed[name])))
    return found


def _offset(scan: Scan, at: int) -> list[tuple[int, Position]]:
    """`20 nm 315 from X`, `315 20 nm from X`, `30 nm ahead of X`; from the unit itself if no X."""
    legs: list[tuple[int, float, float, bool, str]] = []
    if scan.kind(at) == "number":
        for end, length, far in quantities.distance(scan, at):
            side = scan.skip(end, "to", "on", "bearing", "due", "at")
            if scan.text(side) in _RELATIVE:
                word = scan.text(side).replace("behind", "astern")
                said = f"{far} {'to ' * (word in ('port', 'starboard'))}{word} of"
                if end == at + 1 and length >= _SURELY_YARDS:
                    bare = scan.text(at)
                    scan.ask(
                        at,
                        end,
                        f"Is {bare} in yards?",
                        f"{bare} yd",
                        f"{bare} {scan.view.space.unit}",
                    )
                    continue
                legs.append((side + 1, length, _RELATIVE[word], True, said))
            for stop, angle, way in quantities.bearing(scan, side):
                # Bare `12 34` could be anything, and is more likely a slip.
                if end > at + 1 or scan.text(stop) in ("from", "of"):
                    legs.append((stop, length, angle, False, f"{far} {way} from"))
    start = scan.skip(at, "bearing")
    if len(scan.text(start)) == 3 and scan.kind(start) == "number":
        for end, angle, way in quantities.bearing(scan, start):
            for stop, length, far in quantities.distance(scan, scan.skip(end, "range"), True):
                legs.append((stop, length, angle, False, f"{far} {way} from"))
    found = []
    for end, length, angle, relative, said in legs:
        start = scan.skip(end, "from", "of")
        origins = _reference(scan, start)
        if scan.unit and start == end:
            # An aircraft in the hangar is where its ship is.
            own = (scan.unit.point is None and scan.view.unit(scan.unit.parent)) or scan.unit
            here = Position(label=own.name, unit=own.name, point=own.point)
            origins.append((end, scan.origin or here))
        for stop, origin in origins:
            leg = {"distance": length, "bearing_deg": angle, "relative": relative}
            place = origin.model_copy(update={**leg, "label": f"{said} {origin.label}"})
            if relative and not (origin.unit or origin.track):
                scan.refuse(stop, f"{origin.label} has no course. Give a bearing from it.")
                continue
            if origin.point is not None:
                there = place.placed(scan.view.space, origin.point, _course_deg(scan, origin))
                place = place.model_copy(update={"point": there})
            found.append((stop, place))
    return found


def _course_deg(scan: Scan, origin: Position) -> float | None:
    if own := scan.view.unit(origin.unit):
        return own.course_deg
    contact = scan.view.contact(origin.track)
    return contact.fix.course_deg if contact and contact.fix else None


def fix(scan: Scan, at: int) -> list[tuple[int, Point]]:
    space, found = scan.view.space, []
    if space.kind != "sea":
        start = scan.skip(at, "hex", "zone")
        if cell := space.grid.cell_numbered(scan.text(start)):
            found.append((start + 1, space.point(cell)))
        elif scan.text(start).isdecimal() and (start > at or len(scan.text(start)) > 3):
            corners = [(c, r) for c in (1, space.grid.columns) for r in (1, space.grid.rows)]
            first, *_, last = sorted(map(space.grid.number, corners))
            scan.refuse(
                start + 1, f"{scan.text(start)[:12]} is off the map, which runs {first} to {last}."
            )
    if space.kind != "hex":
        found += _latitude_longitude(scan, at)
    return found


def _latitude_longitude(scan: Scan, at: int) -> list[tuple[int, Point]]:
    second = scan.skip(at + 1, ",")
    decimal = all(re.fullmatch(r"[-+]?\d+\.\d+", scan.text(n)) for n in (at, second))
    if decimal:
        if any(dash in scan.gap(n) for n in (at, second) for dash in "-–—"):
            scan.refuse(second + 1, "Put a minus sign right before its number, as in -51.2, -58.5.")
            return []
        parts = [(0, float(scan.text(at)), 1), (second + 1, float(scan.text(second)), 1)]
    else:
        leading = scan.text(at) in _HEMISPHERES[0]
        north = _angle(scan, at, _HEMISPHERES[0], leading)
        east = north and _angle(scan, scan.skip(north[0], ","), _HEMISPHERES[1], leading)
        if not (north and east):
            if north:
                scan.want(north[0], "a longitude such as 056 10E")
            return []
        parts = [north, east]
    (_, latitude, fineness), (end, longitude, other_fineness) = parts
    typed = scan.typed(at, end)
    if not (abs(latitude) <= 89 and abs(longitude) <= 180):
        scan.refuse(end, f"{typed[:40]} is not a latitude and longitude.")
    elif (fineness > 1) != (other_fineness > 1):
        # Otherwise a stray number before the position would be taken for its degrees.
        scan.refuse(end, "Give minutes for both latitude and longitude, as in 26 30N 056 00E.")
    elif not decimal and fineness == 1 and _could_be_minutes(typed):
        minutes, degrees = (_HUNDREDTHS.sub(new, typed) for new in (r"\1 \2", r"\1.\g<2>0"))
        scan.ask(at, end, f"Is {typed} in minutes, or in decimal degrees?", minutes, degrees)
    else:
        return [(end, (round(longitude, 6), round(latitude, 6)))]
    return []


def _could_be_minutes(typed: str) -> bool:
    fractions = [found[2] for found in _HUNDREDTHS.finditer(typed)]
    return len(fractions) == 2 and "00" < max(fractions) < "60"


def _angle(
    scan: Scan, at: int, hemispheres: dict[str, int], leading: bool
) -> tuple[int, float, int] | None:
    """Its end, its size (999 if it is no angle), and how many parts it was given in."""
    start = end = at + leading
    while scan.kind(end) == "number" and end < start + 3:
        end += 1
    sign = hemispheres.get(scan.text(at if leading else end))
    if sign is None or end == start:
        return None
    parts = [float(scan.text(n)) for n in range(start, end)]
    digits = len(scan.text(start).partition(".")[0]) if len(parts) == 1 else 0
    for _ in range((digits > 3) + (digits > 5)):
        parts[:1] = divmod(parts[0], 100)
    angle = sum(part / 60**place for place, part in enumerate(parts))
    signed = any(scan.text(n)[0] == "-" for n in range(start, end))
    wrong = signed or max(parts[1:], default=0) >= 60 or any(part % 1 for part in parts[:-1])
    return end + (not leading), sign * (999 if wrong else angle), len(parts)

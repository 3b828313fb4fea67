"""Numbers with their units: bearings, speeds, distances and times."""

from collections.abc import Mapping

from game.core.common.clock import say_duration
from game.core.geo.spaces import say_distance, singular
from game.core.orders.scan import Found, Scan


def _units(sizes: Mapping[str, float]) -> dict[str, float]:
    return {word: size for words, size in sizes.items() for word in words.split()}


_NM = _units(
    {
        "nm nmi nms mi mile miles nauticalmile nauticalmiles": 1,
        "yd yds yard yards": 0.9144 / 1852,
        "kyd kyds": 914.4 / 1852,
        "km kms kilometre kilometres kilometer kilometers": 1 / 1.852,
        "metre metres meter meters": 1 / 1852,
        "cable cables": 0.1,
    }
)
_CELLS = ("hex", "hexes", "zone", "zones")
KNOTS = ("kt", "kts", "kn", "kns", "knt", "knts", "knot", "knots", "nodes")
_SECONDS = _units(
    {
        "s sec secs second seconds": 1,
        "m min mins minute minutes": 60,
        "h hr hrs hour hours": 3600,
        "d day days": 86_400,
    }
)
TIME_UNITS = (*_SECONDS, "turn", "turns")
_POINTS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw"
_SPELT = str.maketrans({"n": "north", "e": "east", "s": "south", "w": "west"})
_COMPASS_ENDINGS = ("ward", "wards", "bound", "erly")
_COMPASS = {
    spelling: place * 22.5
    for place, point in enumerate(_POINTS.split())
    for spelt in [point.translate(_SPELT)]
    for spelling in (point, spelt, *(spelt + end for end in _COMPASS_ENDINGS))
}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_MONTHS = "january february march april may june july august september october november december"


def number(scan: Scan, at: int, low: float, high: float, whole: bool = False) -> Found[float]:
    value = scan.number(at)
    if scan.text(at) in _COUNTS.split():
        value = _COUNTS.split().index(scan.text(at))
    what = f"a {'whole ' * whole}number from {low:g} to {high:g}"
    if value is None:
        scan.want(at, what)
    elif not low <= value <= high or (whole and value != int(value)):
        scan.refuse(at + 1, f"{scan.typed(at, at + 1)[:20]} is not {what}.")
    else:
        yield at + 1, int(value) if whole else value, f"{value:g}"


def bearing(scan: Scan, at: int) -> Found[float]:
    value = scan.number(at)
    if value is None:
        if found := compass_point(scan, at):
            yield *found, say_bearing(found[1])
        else:
            scan.want(at, "a bearing such as 090 or NE")
    elif not 0 <= value <= 360 or _is_a_time(scan, at):
        scan.refuse(at + 1, f"A bearing runs from 000 to 360, not {scan.text(at)[:20]}.")
    else:
        end = scan.skip(at + 1, "deg", "degs", "degree", "degrees", "true")
        if scan.text(end) == "t" and scan.kind(end + 1) != "number":
            end += 1
        yield end, value % 360, say_bearing(value)


def compass_point(scan: Scan, at: int) -> tuple[int, float] | None:
    return next(((end, _COMPASS[run]) for end, run in scan.runs(at) if run in _COMPASS), None)


def say_bearing(bearing_deg: float) -> str:
    whole = bearing_deg == int(bearing_deg)
    return f"{int(bearing_deg) % 360:03}°" if whole else f"{bearing_deg:05.1f}°"


def speed(scan: Scan, at: int) -> Found[float]:
    value = scan.number(at)
    end = scan.skip(at + 1, *KNOTS)
    if value is None or (end == at + 1 and _is_a_time(scan, at)):
        scan.want(at, "a speed in knots")
    elif not 0 <= value <= 5000:
        scan.refuse(end, f"{scan.text(at)[:20]} is not a possible speed.")
    else:
        yield end, value, f"{value:g} kt"


def knots(scan: Scan, at: int) -> Found[float]:
    """A speed that says it is in knots, where a bare number would be on another scale."""
    if scan.text(at + 1) in KNOTS:
        yield from speed(scan, at)


def distance_unit(scan: Scan, at: int) -> tuple[int, str] | None:
    for end, unit in scan.runs(at):
        known = unit in _NM or (unit in _CELLS and scan.view.space.kind != "sea")
        # In “20 nm S” the lone letter is south, not a plural.
        if known and (end == at + 1 or scan.text(end - 1) != "s"):
            return end, unit
    return None


def distance(scan: Scan, at: int, needs_unit: bool = False) -> Found[float]:
    space, value = scan.view.space, scan.number(at)
    end, unit = distance_unit(scan, at + 1) or (None, "")
    if value is None or (end is None and (needs_unit or _is_a_time(scan, at))):
        scan.want(at, f"a distance such as 5 {space.unit}")
        return
    if unit in _NM:
        value = round(value * _NM[unit] / space.unit_nm, 4)
    elif end is None:
        end = at + 1
        scan.want(end, "", [singular(space.unit), "yards"])
    if 0 <= value * space.unit_nm <= 10_000:
        yield end or at + 1, value, say_distance(space, value)
    else:
        scan.refuse(
            end or at + 1, f"{scan.typed(at, end or at + 1)[:30]} is not a possible distance."
        )


def percent(scan: Scan, at: int) -> Found[float]:
    for end, value, said in number(scan, at, 0, 100):
        yield scan.skip(end, "%", "percent", "pct", "per", "cent"), value, f"{said}%"


def duration(scan: Scan, at: int) -> Found[int]:
    view = scan.view
    sizes = _SECONDS | _units(
        {"turn turns": view.turn_s or view.step_s, "step steps impulse impulses": view.step_s}
    )
    end, total = at, 0.0
    while scan.text(end + 1) in sizes:
        count = 1 if scan.text(end) in ("a", "an", "one") else scan.number(end)
        if count is None:
            break
        total, end = total + count * sizes[scan.text(end + 1)], end + 2
    if end == at:
        scan.want(at + (scan.kind(at) == "number"), "a length of time such as 30 min")
    elif not 1 <= total <= 366 * 86_400:
        scan.refuse(end, f"{scan.typed(at, end)[:30]} is not a possible length of time.")
    else:
        yield end, round(total), say_duration(round(total))


def time(scan: Scan, at: int) -> Found[int]:
    """`1030` or `10:30`, with a day of the month if need be: `0600 on 14`, `0600 14 Mar`."""
    view = scan.view
    if not _is_a_time(scan, at) and scan.kind(at) != "clock":
        scan.want(at, "a time such as 1030")
        return
    hour, minute = divmod(int(scan.text(at).replace(":", "")), 100)
    end, day = scan.skip(at + 1, "h", "hrs", "hours", "local", "oclock"), None
    if scan.text(end) in ("am", "pm") and 1 <= hour <= 12:
        hour, end = hour % 12 + 12 * (scan.text(end) == "pm"), end + 1
    date = scan.skip(end, "on", "the")
    after_day = scan.skip(date + 1, "st", "nd", "rd", "th")
    named = scan.skip(after_day, "of")
    months = [n for n, name in enumerate(_MONTHS.split(), 1) if _is_month(scan.text(named), name)]
    if scan.text(date).isdecimal() and (months or date > end):
        day, end = int(scan.text(date)[:9]), named + 1 if months else after_day
    midnight = (hour, minute) == (24, 0)
    if midnight:
        # The last minute of that day, and one more.
        hour, minute = 23, 59
    if hour > 23 or minute > 59 or not (day is None or 1 <= day <= 31):
        scan.refuse(end, f"{scan.typed(at, end)} is not a time of day.")
        return
    time_s = view.clock.next_at(view.time_s, hour, minute, day)
    other_month = day is not None and months and view.clock.moment(time_s).month not in months
    time_s += 60 * midnight
    if time_s > view.limit_s or other_month:
        now, last = view.clock.say(view.time_s), view.clock.say(view.limit_s)
        scan.refuse(end, f"{scan.typed(at, end)} is not between now ({now}) and the end ({last}).")
    else:
        yield end, time_s, view.clock.say(time_s)


def _is_month(typed: str, name: str) -> bool:
    return len(typed) > 2 and name.startswith(typed)


def _is_a_time(scan: Scan, at: int) -> bool:
    """So that `shadow T1 at 1030` is never read as 1,030 miles."""
    return len(scan.text(at)) == 4 and scan.text(at).isdecimal()

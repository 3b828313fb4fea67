"""Numbers as they are spoken, with their units. Each is written out for the order language."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from game.core.orders import quantities
from game.core.orders.scan import Scan
from game.core.orders.speech import leads
from game.core.orders.speech.line import Line, Span

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())} | {"niner": 9, "fife": 5, "oh": 0}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_DEGREES = ("deg", "degs", "degree", "degrees", "grades", "grad")
_METRES = {"ft": 0.3048, "feet": 0.3048, "foot": 0.3048, "fathoms": 1.8288, "kft": 304.8}
_METRES |= dict.fromkeys(("m", "metre", "metres", "meter", "meters", "mtrs"), 1.0)
_MEASURES = {*_NUMBERS, *_DEGREES, *_METRES, *quantities.KNOTS, *quantities.TIME_UNITS}
_MEASURES |= {"hundred", "thousand", "angels", "percent", "true"}
_EDGES = {0: "north", 90: "east", 180: "south", 270: "west"}
_POINTS = ("north", "south", "east", "west")
_ROUGHLY = ("about", "around", "some", "like", "say")
_LEADS = {
    word: (lead,)
    for lead, words in {
        leads.PART: "a an half third quarter couple",
        leads.QUANTITY: "single another pair both dozen all every full remaining last x",
        leads.ANGELS: "angels angel fl flight cherubs",
    }.items()
    for word in words.split()
}
_VERTICAL = ("up", "down", "climb", "descend", "rise", "drop", "deeper", "higher", "lower")
_MEASURED = ("DIVE", "DEPTH", "ALTITUDE", "RANGE", "FOLLOW", "=aspect")
_LEAD_TO_A_RANGE = ("within", "inside", "radius", "beyond", "stn", "station", "sta")
_SALVOS = ("spread", "salvo", "volley", "fan", "ripple", "burst")
_POINT_DEG = 11.25


def _numeral(line: Line, at: int) -> tuple[int, float, int] | None:
    """Its end, its value, and how many digits were given: "zero nine zero" has three."""
    scan = line.scan
    if scan.text(at) in _ROUGHLY and scan.kind(at + 1) == "number":
        at += 1
    if scan.kind(at) == "number":
        text = scan.text(at)
        digits = len(text.partition(".")[0])
        return None if text[0] == "-" else (*_and_a_half(scan, at + 1, float(text)), digits)
    if (value := 1 if _is_a_hundred(line, at) else _NUMBERS.get(scan.text(at))) is None:
        return None
    end = at + 1
    if value < 10:
        while _NUMBERS.get(scan.text(end), 10) < 10:
            value, end = 10 * value + _NUMBERS[scan.text(end)], end + 1
        if end > at + 1:
            return end, value, end - at
    elif value >= 20 and 0 < _NUMBERS.get(scan.text(end), 0) < 10:
        value, end = value + _NUMBERS[scan.text(end)], end + 1
    if size := {"hundred": 100, "thousand": 1000}.get(scan.text(end)):
        rest = _numeral(line, scan.skip(end + 1, "and"))
        value, end = value * size, end + 1
        if rest and rest[1] < size and scan.kind(rest[0] - 1) == "word":
            value, end = value + int(rest[1]), rest[0]
    return *_and_a_half(scan, end, value), len(str(value))


def _is_a_hundred(line: Line, at: int) -> bool:
    """Or "a thousand". In "half a thousand" the "a" is not the whole number."""
    text = line.scan.text
    return text(at) == "a" and text(at + 1) in ("hundred", "thousand") and text(at - 1) != "half"


def _and_a_half(scan: Scan, end: int, value: float) -> tuple[int, float]:
    more = scan.texts[end : end + 3] == ["and", "a", "half"]
    return end + 3 * more, value + 0.5 * more


def figure(line: Line, at: int) -> Iterator[Span]:
    """A number with no unit. Four digits are a time or a hex, and `090` is a bearing."""
    found = _numeral(line, at)
    if found and found[2] < 4 and not (found[2] == 3 and found[1] < 100):
        yield Span(found[0], f"{found[1]:g}")


def small(line: Line, at: int) -> Iterator[Span]:
    if line.gap(at).strip() in ("", "/") and line.before(at) not in ("to", "for", "in", "on", "at"):
        # "NE 20" is shorthand for a speed, but "go north 20" may be miles.
        doubt = "I take that number as a speed. For a distance, give its unit."
        doubt *= line.before(at).startswith(_POINTS) and line.scan.view.space.kind == "sea"
        slow = (span for span in figure(line, at) if float(str(span.value)) < 100)
        yield from (replace(span, doubt=doubt) for span in slow)


def joined(line: Line, at: int) -> Iterator[Span]:
    """The number of `c180` or `d3`."""
    if line.scan.kind(at) == "number" and (not line.gap(at) or _after_c(line, at)):
        yield Span(at + 1, line.texts[at])


def _after_c(line: Line, at: int) -> bool:
    """In `c 300 s 25` the `s` is no compass point."""
    return "c" in (line.scan.text(at - 1), line.scan.text(at - 3)) and at > 0


def plus(line: Line, at: int) -> Iterator[Span]:
    if line.scan.kind(at) == "signed":
        yield Span(line.scan.skip(at + 1, *_DEGREES), line.texts[at][1:])
        if line.scan.text(at + 1) in quantities.KNOTS:
            yield Span(at + 2, f"{line.texts[at][1:]} kt")


def more_knots(line: Line, at: int) -> Iterator[Span]:
    """`+5 kt`, which needs no word for speed."""
    yield from (span for span in plus(line, at) if str(span.value).endswith("kt"))


def knots(line: Line, at: int) -> Iterator[Span]:
    if (found := _numeral(line, at)) and line.scan.text(found[0]) in quantities.KNOTS:
        yield Span(found[0] + 1, f"{found[1]:g}")


def amount(line: Line, at: int) -> Iterator[Span]:
    yield from (Span(span.end, f"{span.value} kt") for span in knots(line, at))
    yield from figure(line, at)


def compass(line: Line, at: int) -> Iterator[Span]:
    found = quantities.compass_point(line.scan, at)
    # The `s` of `s30` is a speed.
    if found and (line.texts[at] != "s" or line.gap(found[0]) or not any(joined(line, found[0]))):
        yield Span(found[0], _bearing(found[1]))


def facing(line: Line, at: int) -> Iterator[Span]:
    """A compass point as it was typed, for an order that takes no bearing."""
    for span in compass(line, at):
        yield replace(span, value="".join(line.texts[at : span.end]))


def beside(line: Line, at: int) -> Iterator[Span]:
    """On a grid, "north of Trapani" is the next cell."""
    if line.scan.view.space.kind != "sea" and line.scan.kind(at - 1) != "number":
        yield from (s for s in compass(line, at) if line.scan.text(s.end) in ("of", "from"))


def edge(line: Line, at: int) -> Iterator[Span]:
    yield from (Span(end, value) for end, value in line.hits[at].get("=rim", ()))
    for span in compass(line, at):
        if str(span.value).isdecimal() and int(str(span.value)) in _EDGES:
            yield Span(span.end, _EDGES[int(str(span.value))])


def course(line: Line, at: int, digits: int = 1) -> Iterator[Span]:
    yield from compass(line, at)
    found = _numeral(line, at)
    if found and digits <= found[2] <= 3 and found[1] <= 360:
        end = line.scan.skip(found[0], *_DEGREES)
        # "Right 120 degrees" is a turn sooner than a course.
        cost = 0.06 * (end > found[0])
        end = line.scan.skip(end, "true")
        if line.scan.text(end) == "t" and (
            line.scan.kind(end + 1) != "number" or not line.gap(end)
        ):
            end += 1
        bare = end == at + 1 and found[2] < 3 and line.texts[max(0, at - 2) : at] == ["go", "to"]
        yield Span(end, _bearing(found[1]), cost, "Is that a course? Say what it measures." * bare)


def heading(line: Line, at: int) -> Iterator[Span]:
    """What could only be a direction: three digits, or a compass point."""
    return course(line, at, 3)


def degrees(line: Line, at: int) -> Iterator[Span]:
    """A course of any length, with its unit."""
    if (found := _numeral(line, at)) and line.scan.text(found[0]) in _DEGREES:
        yield from course(line, at)


def direction(line: Line, at: int) -> Iterator[Span]:
    named = line.before(at) in ("bearing", "brg", "course", "heading", "direction")
    return course(line, at, 1 if named else 3)


def angle(line: Line, at: int) -> Iterator[Span]:
    """The size of a turn. "Left to 90" and "left 090" are courses."""
    found = _numeral(line, at)
    if not found or line.before(at) in ("to", "onto") or (found[2] > 2 and found[1] < 100):
        return
    end, value, _ = found
    if line.scan.text(end) in ("point", "points") and 0 < value <= 16:
        yield Span(end + 1, f"{value * _POINT_DEG:g}")
    elif 0 < value <= 180:
        yield Span(line.scan.skip(end, *_DEGREES), f"{value:g}")


def distance(line: Line, at: int) -> Iterator[Span]:
    scan, found = line.scan, _numeral(line, at)
    if scan.text(at) == "half":
        found = scan.skip(at + 1, "a"), 0.5, 1
    elif scan.text(at) == "a" and not found:
        found = at + 1, 1, 1
    if not found:
        return
    start = scan.skip(found[0], "sea", "marine", "more")
    if unit := quantities.distance_unit(scan, start):
        yield Span(unit[0], f"{found[1]:g} {unit[1]}")
    elif line.before(at) in _LEAD_TO_A_RANGE and _is_bare(line, at, found[0]):
        # As in the order language, it is in the map's own unit.
        yield Span(found[0], f"{found[1]:g}", 0.1)
    elif scan.view.space.kind != "sea":
        cells = line.hits[start].get("CELL", ())
        yield from (Span(end, f"{found[1]:g} {scan.view.space.unit}") for end, _ in cells)


def _is_bare(line: Line, at: int, end: int) -> bool:
    """A number of up to three digits, with no unit after it."""
    measured = line.scan.text(end) in _MEASURES or "CELL" in line.hits[end]
    return line.scan.kind(at) == "number" and len(line.texts[at]) < 4 and not measured


def cells(line: Line, at: int) -> Iterator[Span]:
    """A distance, or on a grid a bare number: the 2 of "then 2 north"."""
    yield from distance(line, at)
    space = line.scan.view.space
    if space.kind != "sea" and line.before(at) in ("then", "thence", "after"):
        yield from (Span(s.end, f"{s.value} {space.unit}", 0.1) for s in small(line, at))


def yards(line: Line, at: int) -> Iterator[Span]:
    """Stations are given in yards without saying so."""
    if (found := _numeral(line, at)) and found[1] >= 500 and found[1] % 50 == 0:
        yield Span(found[0], f"{found[1]:g} yd")


def metres(line: Line, at: int) -> Iterator[Span]:
    """A height or depth, and after it the words that it was given in."""
    if (found := _numeral(line, at)) and (size := _METRES.get(unit := line.scan.text(found[0]))):
        value = f"{found[1] * size:g} {found[1]:g} {unit}"
        yield Span(found[0] + 1, value, doubt=_to_or_by(line, at, found[0] + 1))


def feet(line: Line, at: int) -> Iterator[Span]:
    """No aircraft's height is given in so many metres."""
    if (found := _numeral(line, at)) and 20_000 <= found[1] <= 80_000:
        yield Span(found[0], f"{found[1] * 0.3048:g} {found[1]:g} ft")


def level_number(line: Line, at: int) -> Iterator[Span]:
    yield from (replace(span, doubt=_to_or_by(line, at, span.end)) for span in figure(line, at))


def _to_or_by(line: Line, at: int, end: int) -> str:
    changes = line.before(at) in _VERTICAL or line.scan.text(end) in _VERTICAL
    said = line.scan.typed(at, end)
    return f"I take {said} as the level to go to, not as a change of level." * changes


def difference(line: Line, at: int) -> Iterator[Span]:
    """The 5 of "increase 5 knots", which may be a change of speed or the new speed."""
    named = line.before(at) == "speed" and line.before(at - 1) in ("to", "at", "until")
    if not named and line.before(at) not in ("to", "at", "until", "for", ","):
        yield from (span for span in amount(line, at) if float(str(span.value).split()[0]) <= 10)


def angels(line: Line, at: int) -> Iterator[Span]:
    scan = line.scan
    for words, feet in ((("angels", "angel"), 1000), (("fl", "flight level", "cherubs"), 100)):
        if (end := scan.phrase(at, words)) and (found := _numeral(line, end)):
            yield Span(found[0], f"{found[1] * feet * 0.3048:g} {found[1] * feet:g} ft")


def count(line: Line, at: int) -> Iterator[Span]:
    scan = line.scan
    found = _numeral(line, at)
    if found and found[2] < 3 and found[1] == int(found[1]) > 0:
        yield Span(scan.skip(found[0], "x"), f"{found[1]:g}")
    if scan.text(at) == "last":
        # "The last two Harpoons".
        yield from [span for span in count(line, at + 1) if span.value != "all"] or [
            Span(at + 1, "1")
        ]
    if end := scan.phrase(at, ("half a dozen",)):
        yield Span(end, "6")
    words = {"a": "1", "an": "1", "single": "1", "another": "1", "pair": "2", "couple": "2"}
    if scan.text(at) in ("a", "an", "another") and scan.text(scan.skip(at + 1, "full")) in _SALVOS:
        return
    if value := (words | {"both": "2", "dozen": "12"}).get(scan.text(at)):
        # Cheaper than passing over the article.
        yield Span(at + 1, value, -0.06 * (value == "1"))
    if scan.text(at) in ("all", "every", "full", "remaining"):
        yield Span(scan.skip(at + 1, "remaining"), "all")
        yield from (span for span in count(line, at + 1) if span.value not in ("1", "all"))


def steps(line: Line, at: int) -> Iterator[Span]:
    """Of aircraft. "Six planes" is not six steps."""
    for span in figure(line, at):
        if "PLANES" not in line.hits[span.end] and 0 < float(str(span.value)) < 100:
            yield span
    yield from times(line, at)
    yield from (s for s in count(line, at) if line.texts[at] in ("pair", "couple", "half", "dozen"))


def times(line: Line, at: int) -> Iterator[Span]:
    """The `x4` of `Harpoon x4`."""
    if line.scan.text(at) == "x":
        yield from figure(line, at + 1)


def tubes(line: Line, at: int) -> Iterator[Span]:
    """How many "tubes one and two" or "tubes 1 through 4" are."""
    scan, numbers = line.scan, set[int]()
    through, last = False, 0
    while (number := _NUMBERS.get(scan.text(at), scan.number(at))) and 0 < number <= 10:
        through = through or (bool(numbers) and line.gap(at) in ("-", "–"))
        numbers |= set(range(last if through else int(number), int(number) + 1))
        yield Span(at + 1, str(len(numbers)))
        last, through = int(number), scan.text(at + 1) in ("to", "through", "thru")
        at = scan.skip(at + 1, ",", "and", "to", "through", "thru")


def percent(line: Line, at: int) -> Iterator[Span]:
    if (found := _numeral(line, at)) and line.scan.text(found[0]) in ("%", "percent"):
        yield Span(found[0] + 1, f"{found[1]:g}%")
    elif found and (end := line.scan.phrase(found[0], ("per cent", "pct", "pc"))):
        yield Span(end, f"{found[1]:g}%")
    elif end := line.scan.phrase(at, ("three quarters",)):
        yield Span(end, "75%")
    elif share := {"half": 50, "third": 33, "quarter": 25}.get(line.texts[at]):
        yield Span(at + 1, f"{share}%")
    elif found and _is_of_damage(line, at) and 10 <= found[1] <= 100:
        yield Span(found[0], f"{found[1]:g}%", 0.2)


def _is_of_damage(line: Line, at: int) -> bool:
    return line.before(at) == "retire" or any("DAMAGE" in hits for hits in line.hits[:at])


def duration(line: Line, at: int) -> Iterator[Span]:
    scan = line.scan
    if end := scan.phrase(at, ("half an hour", "half hour")):
        yield Span(end, "30 min")
    elif end := scan.phrase(at, ("quarter of an hour", "quarter hour")):
        yield Span(end, "15 min")
    elif scan.texts[at : at + 2] == ["couple", "of"] and scan.text(at + 2) in quantities.TIME_UNITS:
        yield Span(at + 3, f"2 {scan.text(at + 2)}")
    elif scan.kind(at) == "word" and (found := _numeral(line, at)):
        if scan.text(found[0]) in quantities.TIME_UNITS:
            yield Span(found[0] + 1, f"{found[1]:g} {scan.text(found[0])}")
    elif scan.kind(at) == "number" or scan.text(at) in ("a", "an"):
        yield from (Span(end, scan.typed(at, end)) for end, _, _ in quantities.duration(scan, at))


def time(line: Line, at: int) -> Iterator[Span]:
    scan = line.scan
    yield from (Span(end, value) for end, value in line.hits[at].get("=hour", ()))
    if (found := _numeral(line, at)) and scan.text(found[0]) in ("am", "pm") and found[1] <= 12:
        if found[1] == int(found[1]):
            yield Span(found[0] + 1, f"{found[1]:g}:00 {scan.text(found[0])}")
    elif scan.kind(at) in ("number", "clock"):
        yield from (Span(end, scan.typed(at, end)) for end, _, _ in quantities.time(scan, at))


def clock(line: Line, at: int) -> Iterator[Span]:
    """After "at" or "until", where `9 hours`, `9h30` and `nine o'clock` can only be times."""
    scan, found = line.scan, _numeral(line, at)
    yield from time(line, at)
    if dotted := re.fullmatch(r"([01]?\d|2[0-3])\.([0-5]\d)", line.texts[at]):
        half = scan.text(at + 1) * (scan.text(at + 1) in ("am", "pm"))
        end = scan.skip(at + 1, half or "h", "hrs", "hours")
        yield Span(end, f"{dotted[1]}:{dotted[2]} {half}".strip())
        return
    if not found or found[1] != int(found[1]):
        return
    end, hour = found[0], int(found[1])
    if found[2] < 3 and hour <= 24 and scan.text(end) == "h" and len(scan.text(end + 1)) == 2:
        if scan.text(end + 1).isdecimal():
            yield Span(end + 2, f"{hour}:{scan.text(end + 1)}")
    elif found[2] < 3 and hour <= 24:
        for stop, _ in line.hits[end].get("OCLOCK", ()):
            yield Span(stop, f"{hour}:00", 0.1)
        if at == 1 and line.texts[0] == "at":
            yield Span(end, f"{hour}:00", 0.4)
    elif scan.kind(at) == "word" and hour % 100 < 60 and 100 <= hour <= 2400:
        yield Span(scan.skip(end, "hours"), f"{hour:04}", 0.3)


def turns_to_go(line: Line, at: int) -> Iterator[Span]:
    """The 3 of "on turn 3", as a time from now. `t3` is a track if there is one."""
    view, found = line.scan.view, _numeral(line, at)
    is_track = line.before(at) == "t" and view.contact(f"T{line.texts[at]}")
    if found and found[1] == int(found[1]) > view.turn + 1 and found[2] < 3 and not is_track:
        yield Span(found[0], f"{found[1] - view.turn - 1:g} turns")


def bare_time(line: Line, at: int) -> Iterator[Span]:
    """With no "at". It could be a height or a range, or on a grid a place."""
    space, text = line.scan.view.space, line.texts[at]
    switched = any(line.ends(at - 1, name) for name in ("RADAR", "SONAR", "JAMMER"))
    linked = "~link" in line.hits[at - 1] and not switched
    measured = linked or any(line.ends(at, name) for name in _MEASURED)
    if at and (measured or line.before(at) in _VERTICAL):
        return
    is_cell = space.kind != "sea" and text.isdecimal() and space.grid.cell_numbered(text)
    # In "1220 then 1815" both are places.
    bound = any("BOUND" in hits and "THEN" not in hits for hits in line.hits)
    for span in time(line, at):
        if span.end > at + 1 or not is_cell or bound or text.endswith("00"):
            yield span


def is_measure(scan: Scan, at: int) -> bool:
    """A number, a unit or a compass point, none of which is in the word lists."""
    word = scan.text(at)
    return word in _MEASURES or bool(
        quantities.distance_unit(scan, at) or quantities.compass_point(scan, at)
    )


def leads_at(line: Line, at: int) -> tuple[str, ...]:
    word, kind = line.texts[at], line.scan.tokens[at].kind
    if kind == "signed":
        return (leads.SIGNED,)
    roughly = word in _ROUGHLY and line.scan.kind(at + 1) == "number"
    if kind in ("number", "clock") or word in _NUMBERS or roughly or _is_a_hundred(line, at):
        unit = line.scan.text(found[0]) if (found := _numeral(line, at)) else ""
        if unit in quantities.KNOTS:
            return leads.NUMERAL, leads.KNOTS
        return (leads.NUMERAL, leads.METRES) if unit in _METRES else (leads.NUMERAL,)
    if word.startswith(_POINTS) or not word.strip("nsew"):
        return (leads.COMPASS,)
    return _LEADS.get(word, ())


def _bearing(degrees: float) -> str:
    return quantities.say_bearing(degrees % 360).removesuffix("°")


READERS: dict[str, Callable[[Line, int], Iterator[Span]]] = {
    "range": distance,
    **{
        reader.__name__: reader
        for reader in (
            *(figure, small, joined, plus, knots, amount, compass, edge, course, heading),
            *(direction, angle, yards, metres, angels, count, steps, times, tubes, percent),
            *(duration, time, level_number, difference, clock, bare_time, beside, cells),
            *(degrees, more_knots, turns_to_go, feet, facing),
        )
    },
}

"""The few values that a captain would want for a slot. The ladders of figures are house ones."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from game.core.choices.forms import slots_in
from game.core.choices.pointed import Pointed
from game.core.choices.ranking import ALONGSIDE, FIGHTING
from game.core.choices.subjects import Subject
from game.core.common.text import counted
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, Identity, UnitState
from game.core.knowledge.shapes import Area, Cells, Marker, Ring, Shape
from game.core.orders.patterns import Slot, parts_of
from game.core.orders.slots import choices
from game.core.orders.verbs import Verb
from game.core.tactics.standing import KINDS
from game.core.view import Unit, View

_COMPASS = {"N": 0, "NE": 45, "E": 90, "SE": 135, "S": 180, "SW": 225, "W": 270, "NW": 315}
_HEXSIDES = {"NE": 30, "E": 90, "SE": 150, "SW": 210, "W": 270, "NW": 330}
_COUNTS = (0, 1, 2, 3, 4, 6, 8, 12, 20)
_ROUND = (10, 15, 20, 30, 45, 60)
_KNOTS = (3, 5, 10, 15, 20, 25, 30, 35, 60, 100, 200, 300, 450, 600, 900)
_MOST_LISTED = 11
_NEAREST = 5
_STATIONS = ("ahead of", "to port of", "to starboard of", "astern of")
_LONGEST_NAME = 30
_MOST_BERTHS = 10
_ARC_EDGES = {"left": -1, "right": 1}
_PLURALS = {Domain.AIR: "aircraft", Domain.MISSILE: "missiles", Domain.SUBMARINE: "submarines"}
_URGENCY = ("hostile", "unknown", "neutral", "friendly")


@dataclass(frozen=True)
class Value:
    text: str
    """In the order language."""
    label: str
    detail: str = ""
    sort: str = ""
    """Values of one sort are mostly accepted or refused together."""
    track: str = ""
    """The contact against which to show the odds."""
    pair: str = ""
    """It goes only with values of the same pair, as the two edges of an arc do."""
    is_pointed: bool = False


def _plain(texts: Iterable[str], sort: str = "") -> list[Value]:
    return [Value(text, text, sort=sort or text) for text in dict.fromkeys(texts)]


class Values:
    def __init__(self, view: View, subject: Subject, pointed: Pointed) -> None:
        self._pointed = pointed
        self.view, self.subject, self.space = view, subject, view.space
        self.lead = subject.units[0] if subject.units else None
        self._found: dict[tuple[str, Slot], list[Value]] = {}

    def of(self, verb: Verb, slot: Slot) -> list[Value]:
        """The likeliest first. None for what only the player can think of, such as a name."""
        if (verb.name, slot) not in self._found:
            first: dict[str, Value] = {}
            for value in (*self._pointed_at(verb, slot), *self._of(verb, slot)):
                first.setdefault(value.text, value)
            self._found[verb.name, slot] = list(first.values())
        return self._found[verb.name, slot]

    def _pointed_at(self, verb: Verb, slot: Slot) -> list[Value]:
        pointed = self._pointed
        if pointed.sector:
            found = self._of_sector(slot, pointed.sector)
        elif pointed.contact:
            found = self._of_contact(verb, slot, pointed.contact)
        else:
            found = self._of_places(verb, slot, pointed.places) if pointed.places else None
        return [replace(found, sort="pointed", is_pointed=True)] if found else []

    def _of_sector(self, slot: Slot, edges: tuple[Point, Point]) -> Value | None:
        left, right = map(self._bearing_to, edges)
        if left is None or right is None:
            return None
        if (right - left) % 360 > 180:
            left, right = right, left
        if slot.kind == "bearing" and slot.name in _ARC_EDGES:
            return replace(self._course(left if slot.name == "left" else right, ""), pair="pointed")
        reach = say_distance(self.space, max(1, round(max(map(self._range, edges)))))
        is_reach = slot.kind == "distance" and slot.name == "range"
        return Value(reach, reach) if is_reach else None

    def _of_contact(self, verb: Verb, slot: Slot, name: str) -> Value | None:
        groups = [one.tracks for one in self.view.contact_groups if one.name == name]
        tracks = groups[0] if groups else [name]
        contact = next((one for one in self._contacts if one.track in tracks), None)
        if contact is None:
            return None
        if slot.kind == "track":
            offered = self._targets(verb, slot)
            named = (v for text in (name, contact.track) for v in offered if v.text == text)
            value = next(named, None)
            return value and replace(value, label=value.text, detail="")
        if slot.kind in ("point", "position"):
            return Value(contact.track, contact.track) if contact.point else None
        return self._towards(slot, self._contact_bearing(contact), contact.track)

    def _of_places(self, verb: Verb, slot: Slot, places: Sequence[Point]) -> Value | None:
        *way, last = map(self._written, places)
        kinds = [{one.kind for one in slots_in(parts_of(form.pattern))} for form in verb.forms]
        ends_apart = any({"point", "points"} <= some for some in kinds)  # as in “to A via B”
        if slot.kind == "points":
            route = way if ends_apart else [*way, last]
            if verb.name == "patrol" and self._origin and not way:
                return Value(f"{self._origin.name}, {last}", "to here and back")
            label = counted(len(route), "waypoint") if way else "here"
            return Value(", ".join(route), label) if route else None
        if way and not ends_apart:
            return None
        if slot.kind in ("point", "position"):
            return Value(last, "here")
        return self._towards(slot, self._bearing_to(places[-1]), "")

    def _towards(self, slot: Slot, bearing: float | None, what: str) -> Value | None:
        if slot.kind != "bearing" or bearing is None:
            return None
        course = self._course(bearing, what and f"towards {what}")
        return self._edge(course, _ARC_EDGES[slot.name]) if slot.name in _ARC_EDGES else course

    def _of(self, verb: Verb, slot: Slot) -> Sequence[Value]:
        match slot.kind:
            case "one":
                return _spellings(slot.details[0])
            case "name":
                return self._names(slot.details[0])
            case "int" | "number":
                return _figures(float(slot.details[0]), float(slot.details[1]))
            case "bearing" if slot.name in _ARC_EDGES:
                return [self._edge(one, _ARC_EDGES[slot.name]) for one in self._bearings()]
            case "bearing":
                return list(self._bearings())
            case "speed" | "knots":
                return self._speeds(slot.kind)
            case "distance":
                return _plain((say_distance(self.space, one) for one in self._distances), slot.kind)
            case "duration":
                return _plain(map(_span, self._spans), slot.kind)
            case "time":
                times = (self.view.clock.say(self.view.time_s + span) for span in self._spans)
                return _plain(times, slot.kind)
            case "percent":
                return _plain(("25%", "50%", "75%", "100%"), slot.kind)
            case "track":
                return self._targets(verb, slot)
            case "kinds":
                seen = {word for one in self._contacts for word in one.last.words}
                nouns = (kind for kind in KINDS if kind not in ("sub", "large", "small"))
                kinds = sorted(nouns, key=lambda kind: kind not in seen)
                return _plain((kind + "s" * (kind != "aircraft") for kind in kinds), slot.kind)
            case "wake":
                return _plain(("default", "everything", "nothing"), slot.kind)
            case "unit" | "units":
                about = (
                    u for u in self._friends if u.state != UnitState.ABOARD or verb.name == "launch"
                )
                # No ship keeps station on an aircraft.
                follows = slot.name == "guide" and self.lead and self.lead.domain != Domain.AIR
                return [self._friend(u) for u in about if not (follows and u.domain == Domain.AIR)]
        # The example says where a ruleset has its own list, as of berths for a point.
        own = [one for kind in re.findall(r"\{(\w+)\}", verb.example) for one in self._names(kind)]
        if slot.kind in ("point", "points", "position"):
            return self._positions(verb, [one for one in own if one.text[0].isdigit()])
        return own if slot.kind == "label" else []

    @cached_property
    def _origin(self) -> Unit | None:
        """An aircraft in the hangar is where its ship is."""
        lead = self.lead or next((u for u in self.view.commandable if u.point), None)
        found = lead and (lead if lead.point else self.view.unit(lead.parent))
        return found if found and found.point else None

    def _range(self, point: Point | None) -> float:
        start = self._origin and self._origin.point
        return self.space.distance(start, point) if start and point else float("inf")

    def _bearing_to(self, point: Point | None) -> float | None:
        start = self._origin and self._origin.point
        return self.space.bearing(start, point) if start and point and self._range(point) else None

    def _whereabouts(self, point: Point | None) -> str:
        bearing = self._bearing_to(point)
        if bearing is None:
            return "here" if self._range(point) == 0 else ""
        apart = self._range(point)
        far = say_distance(self.space, round(apart) if apart > 20 else apart)
        return f"{far} {_degrees(bearing)}°"

    def _names(self, kind: str) -> list[Value]:
        units = self.subject.units
        names = dict.fromkeys(name for unit in units for name in unit.names.get(kind, ()))
        left = {n: [u.stores[n] for u in units if n in u.stores] for n in names}
        return [Value(n, n, f"{sum(left[n])} left" * bool(left[n]), n) for n in names]

    def _speeds(self, kind: str) -> list[Value]:
        top_kt = min((unit.top_kt for unit in self.subject.units if unit.top_kt), default=0)
        if not top_kt:  # on a grid, the ruleset has a scale of its own
            return _plain("1234" * (kind == "speed" and self.space.kind != "sea"), kind)
        flies = self.lead is not None and self.lead.domain == Domain.AIR
        ladder = [kt for kt in _KNOTS if 50 * flies < kt <= top_kt][-6:]
        return _plain((f"{kt} kt" for kt in ladder), kind)

    @property
    def _distances(self) -> tuple[int, ...]:
        if self.space.kind != "sea":
            return 1, 2, 3, 5, 8
        flies = self.lead is not None and self.lead.domain == Domain.AIR
        return (5, 10, 25, 50, 100) if flies else (2, 5, 10, 20, 40)

    @property
    def _spans(self) -> list[int]:
        step_s = self.view.step_s
        spans = [s for s in (180, 540, 900, 1800, 3600) if s % step_s == 0]
        return spans if len(spans) > 3 else [step_s * count for count in (1, 2, 4, 6)]

    @cached_property
    def _contacts(self) -> list[Contact]:
        flies = self.lead is not None and self.lead.domain == Domain.AIR
        lesser = ("land",) if flies else ("land", "air")

        def rank(one: Contact) -> tuple[bool, bool, int, bool, float]:
            harmless, urgency = one.identity in _URGENCY[2:], _URGENCY.index(one.identity)
            is_lesser = one.last.domain in lesser
            return harmless, not one.held, urgency, is_lesser, self._range(one.point)

        return sorted((one for one in self.view.contacts if not one.last.destroyed), key=rank)

    @cached_property
    def _leaders(self) -> list[Contact]:
        """One for each group of contacts, and each that is alone."""
        first: dict[str, Contact] = {}
        for contact in self._contacts:
            group = self.view.group_of(contact.track)
            first.setdefault(group.name if group else contact.track, contact)
        return list(first.values())

    def _contact_bearing(self, contact: Contact) -> float | None:
        if contact.last.point is None and contact.last.bearings:
            lines = contact.last.bearings
            return min(lines, key=lambda line: self._range(line.origin)).bearing_deg
        return self._bearing_to(contact.point)

    def _target(self, contact: Contact) -> Value:
        last, where = contact.last, self._whereabouts(contact.point)
        if last.point is None and (bearing := self._contact_bearing(contact)) is not None:
            where = f"bearing {_degrees(bearing)}°, range unknown"
        what = last.description.partition(" (")[0].removeprefix("force of ") or last.domain
        what = (
            what
            if contact.identity in (Identity.HOSTILE, *what.split())
            else f"{contact.identity} {what}"
        )
        if len(what) > _LONGEST_NAME:
            what = textwrap.shorten(what.partition(" with ")[0], _LONGEST_NAME, placeholder="…")
        label = f"{contact.label} ({'lost: ' * (not contact.held)}{what})"
        sort = f"{last.domain} {contact.identity} {contact.held} {contact.point is None}"
        return Value(contact.track, label, where, sort, contact.track)

    def _targets(self, verb: Verb, slot: Slot) -> list[Value]:
        """Where a group may be named, it stands for its members, which come last."""
        contacts = self._contacts
        if verb.name in ALONGSIDE:
            return [
                self._target(c)
                for c in contacts
                if c.last.domain in (Domain.SURFACE, Domain.SUBMARINE)
            ]
        found = []
        for leader in self._leaders:
            value, group = self._target(leader), self.view.group_of(leader.track)
            if group and self.lead and slot.name == "target":
                label = f"{group.name} ({group.count} {_PLURALS.get(group.domain, 'contacts')})"
                value = replace(value, text=group.name, label=label, sort=f"group {value.sort}")
            found.append(value)
        return [*found, *map(self._target, contacts)]

    @cached_property
    def _friends(self) -> list[Unit]:
        others = [unit for unit in self.view.commandable if not self.subject.has(unit.name)]
        return sorted(others, key=lambda unit: (unit.domain == Domain.AIR, self._range(unit.point)))

    def _friend(self, unit: Unit) -> Value:
        where = (
            f"aboard {unit.parent}"
            if unit.state == UnitState.ABOARD
            else self._whereabouts(unit.point)
        )
        sort = f"{unit.description} {unit.state} {self.subject.has(unit.parent)}"
        return Value(unit.name, unit.name, ", ".join(filter(None, [unit.description, where])), sort)

    @cached_property
    def _landmarks(self) -> list[tuple[str, str, Point]]:
        """Objectives, marks and places: how each is written, what it is called, and where it is."""
        named = {**self.view.desk.marks, **dict(sorted(self.space.places.items(), key=self._far))}
        found = []
        for shape in self.view.picture.shapes:
            is_goal = shape.style in ("objective", "zone") and shape.label != "deploy"
            if is_goal and (point := self._point_of(shape)):
                at = [n for n, there in named.items() if self.space.distance(point, there) < 1]
                text = at[0] if at else self._written(point)
                label = shape.label or shape.style
                found.append((text, f"{text} ({label})" if at else f"the {label}", point))
        # Of several with one name, the nearest.
        farthest_first = sorted(found, key=lambda one: -self._range(one[2]))
        nearest = {label: text for text, label, _ in farthest_first}
        found = [
            (text, label.replace("the the ", "the "), at)
            for text, label, at in found
            if nearest[label] == text
        ]
        found += [(name, name, point) for name, point in named.items()]
        return [one for one in found if self._range(one[2]) >= 1]

    def _far(self, place: tuple[str, Point]) -> float:
        return self._range(place[1])

    def _point_of(self, shape: Shape) -> Point | None:
        if isinstance(shape, Area | Cells):
            return min(shape.points, key=self._range, default=None)
        if isinstance(shape, Ring):
            return shape.centre
        return shape.point if isinstance(shape, Marker) else None

    def _written(self, point: Point) -> str:
        return self.space.describe(point).replace("°", " ").replace("'", "")

    @property
    def _compass(self) -> dict[str, int]:
        return _HEXSIDES if self.space.kind == "hex" else _COMPASS

    def _course(self, bearing: float, why: str, detail: str = "") -> Value:
        name = min(self._compass, key=lambda n: abs((self._compass[n] - bearing + 180) % 360 - 180))
        text = name if self.space.kind == "hex" else _degrees(bearing)
        return Value(text, f"{text} ({why})" if why else text, detail, "bearing")

    def _bearings(self) -> Iterator[Value]:
        course = self._course
        threats = [one for one in self._leaders if one.identity in _URGENCY[:2]]
        for place, contact in enumerate(threats[:3]):
            if (bearing := self._contact_bearing(contact)) is not None:
                target = self._target(contact)
                yield course(
                    bearing, f"towards {contact.track}", f"{target.label}, {target.detail}"
                )
                if not place:
                    yield course(bearing + 180, f"away from {contact.track}")
        for _, label, point in self._landmarks[:2]:
            if (bearing := self._bearing_to(point)) is not None:
                yield course(bearing, f"towards {label}", self._whereabouts(point))
        for name, bearing in self._compass.items():
            yield course(bearing, name * (self.space.kind != "hex"))

    def _edge(self, middle: Value, side: int) -> Value:
        """Of an arc about that bearing. The second edge's label says what the arc covers."""
        if self.space.kind == "hex":
            names = list(_HEXSIDES)
            text = names[(names.index(middle.text) + side) % len(names)]
        else:
            text = _degrees(int(middle.text) + 30 * side)
        label = text if side < 0 else text + middle.label.removeprefix(middle.text)
        detail = middle.detail * (side > 0)
        return replace(middle, text=text, label=label, detail=detail, pair=middle.text)

    def _positions(self, verb: Verb, own: list[Value]) -> list[Value]:
        found = self._named_positions(verb, own)
        if verb.name == "patrol" and self._origin:
            start = self._origin.name
            return [
                replace(one, text=f"{start}, {one.text}", label=f"to {one.label} and back")
                for one in found
            ]
        return found

    def _named_positions(self, verb: Verb, own: list[Value]) -> list[Value]:
        if verb.name == "deploy":
            return [*own, *self._berths(), *self._legs(self._distances[2])]
        places = [
            Value(text, label, self._whereabouts(at), "place")
            for text, label, at in self._landmarks
        ]
        aloft = ("air", "missile") if verb.name in FIGHTING else ()
        located = [c for c in self._leaders if c.point and c.last.domain not in aloft][:_NEAREST]
        tracks = [replace(self._target(one), track="") for one in located]
        ships = [unit for unit in self._friends if unit.point and unit.state == UnitState.ACTIVE]
        friends = [self._friend(unit) for unit in ships if unit.domain != Domain.AIR][:3]
        if "{unit}" in verb.example or "{consort}" in verb.example:
            return [*self._stations(friends), *places]
        if verb.name in FIGHTING:
            return [*tracks, *places]
        legs = self._legs(self._distances[-2])
        return [*own, *places[:_NEAREST], *tracks, *places[_NEAREST:], *legs, *friends]

    def _berths(self) -> Iterator[Value]:
        """Cells from all over each of the side's set-up areas."""
        for place, shape in enumerate(self.view.picture.shapes):
            if isinstance(shape, Cells) and shape.style == "zone":
                for point in shape.points[:: len(shape.points) // _MOST_BERTHS + 1]:
                    text = self._written(point).removeprefix("hex ")
                    yield Value(text, text, sort=f"berth {place}")

    def _stations(self, friends: Sequence[Value]) -> Iterator[Value]:
        apart = say_distance(self.space, self._distances[1])
        for friend in friends:
            for side in _STATIONS:
                text = f"{apart} {side} {friend.text}"
                yield Value(text, text, sort="station")

    def _legs(self, distance: int) -> Iterator[Value]:
        """Open water, where nothing has a name."""
        apart = say_distance(self.space, distance)
        for name in self._compass if self._origin else ():
            yield Value(f"{apart} {name}", f"{apart} {name}", sort=f"leg {name[0]}")


def _spellings(spec: str) -> list[Value]:
    """One for each meaning: its own word, if that may be typed."""
    known, first = choices(spec), dict[str, str]()
    for spelling, value in known.items():
        first.setdefault(value, value if value.lower() in known else spelling)
    longest = {value: max((s for s in known if known[s] == value), key=len) for value in first}
    return [
        # Such as “port 30 (P30)”.
        Value(
            text,
            f"{longest[value]} ({text})" if text.isupper() and " " in longest[value] else text,
            sort=text,
        )
        for value, text in first.items()
    ]


def _figures(low: float, high: float) -> list[Value]:
    if high - low < _MOST_LISTED:
        return _plain((str(n) for n in range(int(low), int(high) + 1) if n >= low), "figure")
    ladder = [one for one in (_COUNTS if low < 2 else _ROUND) if low <= one <= high][:7]
    return _plain((f"{one:g}" for one in ladder or (low, (low + high) // 2, high)), "figure")


def _degrees(bearing: float) -> str:
    return f"{round(bearing) % 360:03}"


def _span(seconds: int) -> str:
    if seconds % 3600 == 0:
        return counted(seconds // 3600, "hour")
    return f"{seconds // 60} min" if seconds % 60 == 0 else f"{seconds} seconds"

"""How the core reads a ruleset's `[setup]`: who is in it, where they start and what scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from game.core.common.text import numbered_names, shorten, suggestion
from game.core.errors import Refusal
from game.core.geo.spaces import OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario


@dataclass(frozen=True)
class Entry:
    """A unit, or several that `[setup]` lists under one name."""

    side: str
    name: str
    domain: Domain
    classes: Mapping[str, int]
    point: Point
    keys: Sequence[str | int] = ()
    """The way to its table in `[setup]`, if that gives it a position of its own."""
    follows: str = ""
    """The entry from which it takes its position."""
    scatter: float = 0
    """How far from `point` the ruleset may itself put it, in the map's unit."""
    length: float = 0
    """Of the line in which several under one name start."""
    arrives_s: int = 0
    zone: Sequence[Point] = ()
    """The outline within which its owner may place it."""
    zone_text: str = ""
    steams_kt: float | None = None
    """Its slowest ship's speed, where the rules keep a force together at that."""
    bound_for: Sequence[Point] = ()
    """Places at any of which it scores by arriving, as its side's terms say."""

    @property
    def floats(self) -> bool:
        return self.domain not in (Domain.AIR, Domain.LAND)


@dataclass(frozen=True)
class Rating:
    """A class, as a list of secret forces needs to know it."""

    unit_class: str
    domain: Domain
    kind: str
    """Such as "frigate"."""
    figures: Mapping[str, float]
    """What its cost is worked out from. `data/costs.toml` has an exponent for each."""


@dataclass(frozen=True)
class Bought:
    """A unit of a secret force. An aircraft has a `base`, and a vessel a `point`."""

    side: str
    name: str
    unit_class: str
    domain: Domain
    count: int = 1
    point: Point | None = None
    course_deg: float = 0
    base: str = ""
    company: str = ""
    """An earlier ship of the force that starts in the very same place."""
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """For a ruleset in which each ship or aircraft is a unit."""
        return numbered_names(self.name, self.count)


class Roster:
    """A ruleset that keeps this one has choices, but no starts, estimates or terms."""

    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        """Subclasses read `scenario.setup` here, raising Refusal or pydantic's error."""
        self.scenario = scenario
        self.tables = tables
        self.space = space

    def entries(self) -> list[Entry]:
        return []

    def seen_as(self, unit_class: str) -> str:
        """Its class word, where a sighting truly names every kind of ship in a force."""
        return ""

    def terms(self, side: str) -> list[str]:
        """Every way in which the side scores or wins, a sentence each."""
        return []

    def victory(self, side: str) -> dict[str, Any]:
        """For the computer: the figures that `terms` states and the picture's facts lack."""
        return {}

    @cached_property
    def own_terms(self) -> dict[str, list[str]]:
        return {side: self.terms(side) for side in self.scenario.playable}

    def is_open(self, point: Point) -> bool:
        """May a vessel start on this water?"""
        return True

    def place(self, setup: dict[str, Any], fields: dict[str, Any], point: Point) -> None:
        """Change an entry's `fields`, within `setup`, so that it starts exactly there."""
        fields["at"] = list(point)

    def rate(self, unit_class: str) -> Rating:
        raise Refusal("this ruleset has no secret forces.")

    def enlist(self, setup: dict[str, Any], unit: Bought) -> None:
        """Add a unit of a class that it has rated to `setup`: here, to its side's `units`."""
        where = {"at": list(unit.point)} if unit.point else {"base": unit.base}
        for name in unit.names:
            fields = {"name": name, "class": unit.unit_class, "course": unit.course_deg}
            setup["sides"][unit.side].setdefault("units", []).append(unit.fields | fields | where)

    def point_of(self, where: Point | str) -> Point:
        """A position, a place or a hex's number."""
        space = self.space
        if not isinstance(where, str):
            if space.kind == "hex":
                raise Refusal("On this map `at` is a hex's number, in quotes.")
            return where
        if where in space.places:
            return space.places[where]
        if not isinstance(space, OpenSea) and (cell := space.grid.cell_numbered(where)):
            return space.point(cell)
        raise Refusal(f"There is no place “{shorten(where)}”.{suggestion(where, space.places)}")

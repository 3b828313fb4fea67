"""What a view tells the staff about the side's situation and each of its units."""

from dataclasses import dataclass
from functools import cached_property

from pydantic import Field

from game.core.common.model import Frozen
from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Contact, Domain
from game.core.navigation.reckoning import reckon
from game.core.navigation.steering import Mover
from game.core.view import Unit, View
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import (
    Altitude,
    Platform,
    PlatformKind,
    Sensor,
    SensorKind,
    Solution,
    Weapon,
)
from game.rulesets.harpoon.formulas.water import Water
from game.rulesets.harpoon.setup import Posture

Area = tuple[float, float, float]
"""A circle's longitude, latitude and radius in nm."""
_OCEAN_M = 3000


class SideFacts(Frozen):
    """A view's `picture.facts`."""

    enemies: list[str]
    rivals: list[str] = []
    """The other sides that can be played."""
    water_m: int | None
    """The scenario's one depth, or None for the real sea."""
    sea_state: int
    layer: bool
    """Wherever the water is deep enough."""
    cloud_pct: float = 0
    visibility_pct: float = 100
    twilight: tuple[float, float] = (6, 18)
    """The hours of dawn and dusk."""
    zone: Area | None = None
    objective: Area | None = None
    expect: Area | None = None

    @property
    def water(self) -> Water:
        return Water(self.water_m, self.sea_state)


class UnitFacts(Frozen):
    """The `facts` of any unit but a salvo."""

    unit_class: str = Field(alias="class")
    top_kt: float
    ordered_kt: float
    radar: bool
    sonar: bool
    array: bool
    weapons: Posture
    idle: bool
    damage: int
    flooded: int
    broken: list[str]
    ablaze: bool
    local_control: list[str] = []
    """Weapons that have lost their director."""
    solutions: dict[str, Solution] = {}
    """By track. A ship lists only those that sonar is working on."""
    # Aircraft
    altitude: Altitude | None = None
    loadout: str = ""
    returning: bool = False
    fault: str = ""
    # Submarines
    depth: str = ""
    deepest: str = ""
    snorkel: bool = False


def is_salvo(unit: Unit) -> bool:
    return "class" not in unit.facts


@dataclass(frozen=True)
class Own:
    """One of the side's units. A salvo has no `facts` or `platform`."""

    book: Book
    view: View
    unit: Unit

    @property
    def name(self) -> str:
        return self.unit.name

    @cached_property
    def facts(self) -> UnitFacts:
        return UnitFacts.model_validate(self.unit.facts)

    @cached_property
    def side(self) -> SideFacts:
        return SideFacts.model_validate(self.view.picture.facts)

    @property
    def platform(self) -> Platform:
        return self.book.classes[self.facts.unit_class]

    @property
    def water_m(self) -> int:
        """Under it. One that has yet to arrive is given the benefit of the doubt."""
        water, point = self.side.water, self.unit.point
        return water.depth_m(point) if point else water.fixed_m or _OCEAN_M

    @property
    def mover(self) -> Mover | None:
        if self.unit.point is None or self.platform.kind == PlatformKind.SITE:
            return None
        speed_kt, top_kt = self.facts.ordered_kt or self.platform.usual_kt, self.facts.top_kt
        return Mover(
            self.unit.point,
            self.unit.course_deg or 0,
            min(speed_kt, top_kt),
            top_kt,
            self.view.step_s,
            self.platform.floats,
        )

    def sensors(self, kind: SensorKind) -> list[Sensor]:
        fitted = self.book.fitted(self.platform.name, kind)
        return [one for one in fitted if one.name not in self.facts.broken]

    def weapons(self, domain: Domain) -> list[Weapon]:
        """What it has aboard now for that kind of target, best first."""
        names = [
            name
            for name in self.unit.names["weapon"]
            if not self.platform.flies or self.unit.stores.get(name)
        ]
        return tactics.ranked(self.book, names, domain, self.facts.altitude)

    def range_nm(self, contact: Contact) -> float | None:
        estimate = reckon(contact, self.view.time_s)
        if estimate is None or not estimate.ranged or self.unit.point is None:
            return None
        return distance_nm(self.unit.point, estimate.point)

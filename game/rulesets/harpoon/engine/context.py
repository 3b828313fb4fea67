"""What every rule needs at hand during a step."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from game.core.geo.sphere import Point, offset
from game.core.knowledge.contacts import Contact, UnitState
from game.core.orders.model import Command
from game.core.rules.reporter import Reporter
from game.core.scenario import Scenario
from game.core.turns.turn import Turn
from game.core.view import unit_id
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Armour, Platform, Weapon
from game.rulesets.harpoon.engine.spatial_index import SpatialIndex
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, TACTICAL_S
from game.rulesets.harpoon.formulas.radar import duct_forms
from game.rulesets.harpoon.formulas.water import Water
from game.rulesets.harpoon.setup import Setup
from game.rulesets.harpoon.state import NEVER, Craft, Hold, World

FORMAT_1_WATER_M = 3000


@dataclass(frozen=True)
class Rules:
    """What never changes in a game."""

    book: Book
    scenario: Scenario
    setup: Setup
    options: Mapping[str, bool]

    @cached_property
    def water(self) -> Water:
        weather = self.setup.weather
        usual_m = FORMAT_1_WATER_M if self.scenario.format == 1 else None
        return Water(weather.water_m or usual_m, weather.sea_state)

    def platform(self, craft: Craft) -> Platform:
        return self.book.classes[craft.unit_class]

    def option(self, name: str) -> bool:
        return self.options.get(name, False)

    @property
    def duct(self) -> str:
        weather = self.setup.weather
        return weather.duct if duct_forms(weather.sea_state, weather.rain) else "none"

    def night(self, time_s: int) -> bool:
        start, weather = self.scenario.start, self.setup.weather
        hour = (start.hour + start.minute / 60 + time_s / 3600) % 24
        return not weather.dawn_hour <= hour < weather.dusk_hour

    def visibility_pct(self, time_s: int) -> float:
        weather = self.setup.weather
        return weather.night_visibility_pct if self.night(time_s) else weather.visibility_pct


@dataclass(slots=True)
class Hit:
    """Waits for the end of the phase, when all damage is applied together (7.2.2)."""

    target: Craft
    by: Craft | None
    cause: str
    points: int
    column: str = "direct"
    pierces: Armour = "special"
    criticals: list[str] = field(default_factory=list)
    strafing_mm: float = 0
    bomblets: bool = False
    """An air burst that costs points as well (6.3.4.1.5)."""
    aim: str = ""
    """The part of an airfield or flight deck that was aimed at, or `topside` for rifle fire."""


@dataclass(slots=True)
class Run:
    """An aircraft steering for a held target, phase by phase."""

    target: str
    weapon: Weapon
    mode: str = ""
    aim: str = ""
    arriving: bool = False
    stands_off: bool = False
    """It fires from where its helm keeps it, and does not close."""


def index_of(crafts: Iterable[Craft]) -> SpatialIndex[Craft]:
    return SpatialIndex([(craft.point, craft) for craft in crafts])


class StepContext(Reporter):
    def __init__(self, rules: Rules, world: World, turn: Turn) -> None:
        self.rules = rules
        self.book = rules.book
        self.weather = rules.setup.weather
        self.water = rules.water
        self.platform = rules.platform
        self.world = world
        self.turn = turn
        self.dice = turn.dice
        self.now_s = turn.time_s
        self.start_s = self.now_s // TACTICAL_S * TACTICAL_S
        self.hits: list[Hit] = []
        self.runs: dict[str, Run] = {}
        self.ramming: dict[str, str] = {}
        self.finished: list[tuple[Craft, Command, str]] = []
        """Tasks that end with this step, if their units live through it."""
        self.flying_courses: dict[str, float] = {}
        """For ships with aircraft to launch or land, under the wind rule."""
        self._viewpoints: dict[str, str] = {}
        self._tracks: dict[str, dict[str, Contact]] = {}
        self._index: SpatialIndex[Craft] | None = None
        self._jammers: SpatialIndex[Craft] | None = None
        self._rosters: dict[str, list[Craft]] | None = None
        self._parties: dict[str, list[Craft]] | None = None
        self.targets: dict[tuple[str, str], SpatialIndex[Contact]] = {}
        """Each viewpoint's hostile tracks by domain, reckoned for the start of the step."""
        self.committed: Counter[tuple[str, str]] | None = None
        """Rounds sent or about to be, by viewpoint and track."""
        self.chased: Counter[tuple[str, str]] = Counter()
        """Fighters after each target, by side."""

    @property
    def end_s(self) -> int:
        return self.start_s + TACTICAL_S

    @property
    def engagement_s(self) -> int:
        """When the current 30-second turn began."""
        return max(self.start_s, (self.now_s - 1) // ENGAGEMENT_S * ENGAGEMENT_S)

    @property
    def active(self) -> list[Craft]:
        return [craft for craft in self.world.crafts.values() if craft.state == UnitState.ACTIVE]

    def neutral(self, side: str) -> bool:
        return self.rules.scenario.sides[side].neutral

    def d100(self, *key: str | int) -> int:
        return self.dice.d100(self.now_s, *key)

    def d10(self, *key: str | int) -> int:
        return self.dice.d10(self.now_s, *key)

    def d6(self, *key: str | int) -> int:
        return self.dice.d6(self.now_s, *key)

    # Positions

    def advance(self, time_s: int) -> None:
        """Points come from each leg's start, so skipping quiet phases changes nothing."""
        self.now_s = time_s
        self.forces_changed()
        for craft in self.world.crafts.values():
            if craft.state == UnitState.ACTIVE and craft.leg_kt and time_s > craft.leg_s:
                run_nm = craft.leg_kt * (time_s - craft.leg_s) / 3600
                craft.point = offset(craft.leg_from, craft.leg_deg, run_nm)

    def set_leg(self, craft: Craft, course_deg: float, speed_kt: float) -> None:
        craft.leg_from, craft.leg_s = craft.point, max(self.now_s, craft.leg_s)
        craft.leg_deg, craft.leg_kt = course_deg, speed_kt

    def near(self, point: Point, reach_nm: float) -> list[tuple[float, Craft]]:
        if self._index is None:
            self._index = index_of(self.active)
        return [
            pair for pair in self._index.near(point, reach_nm) if pair[1].state == UnitState.ACTIVE
        ]

    def jammers_near(self, point: Point, reach_nm: float) -> list[Craft]:
        if self._jammers is None:
            self._jammers = index_of(one for one in self.world.crafts.values() if one.jammer)
        near = self._jammers.near(point, reach_nm)
        return [one for _, one in near if one.jammer and one.state == UnitState.ACTIVE]

    def own(self, craft: Craft, name: str) -> Craft | None:
        found = self.world.crafts.get(unit_id(craft.side, name))
        return found if found and not found.gone else None

    def live(self, craft_id: str) -> Craft | None:
        found = self.world.crafts.get(craft_id)
        return found if found and found.state == UnitState.ACTIVE else None

    # Knowledge

    def viewpoint(self, craft: Craft) -> str:
        if craft.id not in self._viewpoints:
            self._viewpoints[craft.id] = self.turn.viewpoint(craft.id)
        return self._viewpoints[craft.id]

    def parties(self) -> dict[str, list[Craft]]:
        """Each viewpoint's units that can see and shoot."""
        if self._parties is None:
            self._parties = {}
            for craft in self.world.crafts.values():
                idle = self.neutral(craft.side) or self.turn.is_phantom(craft.id)
                if craft.fighting and craft.expires_s is None and not idle:
                    self._parties.setdefault(self.viewpoint(craft), []).append(craft)
        return self._parties

    def roster(self, base: Craft) -> list[Craft]:
        """The aircraft that call it their base."""
        if self._rosters is None:
            self._rosters = {}
            for craft in self.world.crafts.values():
                if craft.flight and not craft.gone and craft.expires_s is None:
                    home = unit_id(craft.side, craft.flight.base)
                    self._rosters.setdefault(home, []).append(craft)
        return self._rosters.get(base.id, [])

    def forces_changed(self) -> None:
        self._parties = self._index = self._jammers = self._rosters = None

    def units_hurt(self) -> None:
        """Nothing has moved or joined, so the indexes stand."""
        self._parties = self._rosters = None

    def holds(self, viewpoint: str) -> dict[str, Hold]:
        return self.world.holds.setdefault(viewpoint, {})

    def held(self, craft: Craft, target: str) -> Hold | None:
        """What the unit has on a thing that it holds now, itself or by radio."""
        hold = self.holds(self.viewpoint(craft)).get(target)
        if hold is None or hold.seen_s < self.start_s:
            return None
        told = (hold.seen_by.get(net, NEVER) >= self.start_s for net in craft.nets)
        return hold if not hold.seen_by or any(told) else None

    def fixed(self, craft: Craft, target: str) -> bool:
        hold = self.held(craft, target)
        return hold is not None and hold.fixed_s >= self.start_s

    def tracks(self, viewpoint: str) -> dict[str, Contact]:
        """Held contacts, by what they really are."""
        if viewpoint not in self._tracks:
            file = self.turn.track_file(viewpoint)
            self._tracks[viewpoint] = {
                file.ties[contact.track].subject: contact
                for contact in file.contacts
                if contact.held
            }
        return self._tracks[viewpoint]

    def tracks_changed(self) -> None:
        self._tracks.clear()

    def track_on(self, craft: Craft, target: str) -> str:
        contact = self.tracks(self.viewpoint(craft)).get(target)
        return contact.track if contact else ""


class OwnPlot:
    """One commander's knowledge, in the form that steering reads."""

    def __init__(self, ctx: StepContext, craft: Craft) -> None:
        self._ctx, self._craft = ctx, craft
        self.time_s = ctx.start_s

    def unit(self, name: str) -> Craft | None:
        return self._ctx.own(self._craft, name)

    def contact(self, track: str) -> Contact | None:
        return self._ctx.turn.contact(self._craft.id, track)

"""The true state of a battle. A `Craft` holds nothing that its own side may not know."""

from enum import StrEnum
from typing import Literal

from game.core.common.model import Model, added
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.view import unit_id
from game.rulesets.sbg.setup import Crew


class Morale(StrEnum):
    STEADY = "steady"
    SHAKEN = "shaken"
    WITHDRAWING = "withdrawing"
    SURRENDERED = "surrendered"


class Markers(Model):
    """What lies face up beside a unit: this turn's Bridge orders, once revealed."""

    course_deg: float = 0
    speed_kt: float = 0
    radar: bool = False
    sonar: bool = False
    submerged: bool = False
    deck: bool = False
    """Launching or recovering."""
    attack: list[str] = []
    """The "A or D" directors that are set to attack."""
    jam_deg: float | None = None


class Shot(Model):
    """A one-off fire order, waiting for the unit's card."""

    track: str
    weapon: str
    rounds: int


class Orders(Model):
    """What the unit has been told, from which each Bridge step sets its markers."""

    course_deg: float = 0
    speed_kt: float = 0
    halted: bool = False
    """Stopped, or circling, but with `speed_kt` kept for its next task."""
    turn_pct: float = 0
    radar: bool = False
    sonar: bool = False
    submerged: bool = False
    directors: dict[str, str] = {}
    """`attack` or `defend`. One that is not listed follows the fire orders."""
    jam_deg: float | None = None
    jam_track: str = ""
    dash: bool = False
    launch: bool = False
    homeward: bool = False
    shots: list[Shot] = []
    priority: int = 5
    share: bool = True
    radiate: bool = True
    per_missile: int = 1
    reserve: int = 0
    guns: bool = True
    ciws: bool = True
    cover: list[str] | None = None
    """None covers every friend."""
    flak_rounds: int = 1
    flak_nm: float | None = None
    charges: bool = True
    repair_first: list[str] = []


class Fault(Model):
    """Special damage that can be repaired."""

    kind: str
    part: str = ""

    @property
    def name(self) -> str:
        return f"{self.part} {self.kind}".strip().removeprefix("wild ").removeprefix("jammed ")


class Craft(Model):
    """A ship, submarine, shore battery or aircraft."""

    side: str
    name: str
    form: str
    crew: Crew = Crew.AVERAGE
    point: Point
    state: UnitState = UnitState.ACTIVE
    fate: str = ""
    base: str = ""
    home: Point | None = None
    """A land plane's airfield."""
    flagship: bool = False
    prize: bool = False
    markers: Markers
    orders: Orders
    loads: list[dict[str, int]]
    """Rounds left in each mount."""
    launched: int = 0
    trail: list[Point] = []
    fuel_nm: float = 0
    ready_s: int = 0
    loud: bool = False
    changed_depth: bool = False
    jammed: bool = False
    stopped_turns: int = 0
    damage: int = 0
    old_damage: int = added(0)
    """The part of it that she brought into this battle, which scores nothing."""
    faults: list[Fault] = []
    fires: list[int] = []
    """The turns for which each fire has burned."""
    casualties: int = 0
    bridge_turns: int = 0
    decoy_lost: bool = False
    hove_to: bool = False
    morale: Morale = Morale.STEADY

    @property
    def id(self) -> str:
        return unit_id(self.side, self.name)


class Flight(Model):
    """Missiles fired together at one target, or one torpedo."""

    side: str
    name: str
    by: str
    target: str
    track: str
    weapons: list[str]
    point: Point
    course_deg: float
    jammed: bool = False
    run_nm: float = 0
    turns_run: int = 0
    located: bool = False
    acquired: bool = True
    reckoned: tuple[Point, float] | None = added(None)
    """Its supposed point and course, while its side does not hold the target that it follows."""

    def as_plotted(self) -> "Flight":
        point, course_deg = self.reckoned or (self.point, self.course_deg)
        return self.model_copy(update={"point": point, "course_deg": course_deg})

    @property
    def id(self) -> str:
        return unit_id(self.side, self.name)


class Hold(Model):
    """A side's contact with one enemy by one kind of sensor."""

    sensor: Literal["radar", "sonar"]
    by: list[str]
    """The units that hold it, the best placed first."""


class Flag(Model):
    """A side's own choices and knowledge."""

    holds: dict[str, list[Hold]] = {}
    dealt: dict[str, dict[str, int]] = {}
    """By viewpoint: hull points seen to be taken from each track."""
    refusal: Literal["first", "never", "cover"] = "first"
    refusal_covers: str = ""
    strike_first: bool = True


class World(Model):
    sea_state: int
    wind_to_deg: int
    crafts: list[Craft] = []
    salvos: list[Flight] = []
    torpedoes: list[Flight] = []
    flags: dict[str, Flag]

    def take_passengers(self, ship: Craft) -> None:
        """Whatever is aboard a ship that leaves the game goes with her."""
        for one in self.crafts:
            if (one.state, one.side, one.base) == (UnitState.ABOARD, ship.side, ship.name):
                one.state, one.fate = ship.state, f"went with {ship.name}"

    def craft(self, unit: str) -> Craft | None:
        side, _, name = unit.partition("/")
        return next((one for one in self.crafts if one.name == name and one.side == side), None)

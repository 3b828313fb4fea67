"""A scenario's `[setup]` (rule 2.3). Positions are [longitude, latitude]."""

from datetime import date
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from game.core.common import limits
from game.core.common.model import Frozen
from game.rulesets.swwas.book.ratings import ShipType


class Weather(StrEnum):
    CLEAR = "Clear"
    CLOUDY = "Cloudy"
    RAIN = "Rain"
    SQUALL = "Squall"
    STORM = "Storm"
    GALE = "Gale"


class Mission(StrEnum):
    TRANSPORT = "transport"
    BOMBARDMENT = "bombardment"
    MINELAYING = "minelaying"
    MINESWEEPING = "minesweeping"
    ESCORT = "escort"
    INTERCEPT = "intercept"
    RAID = "raid"
    ABORT = "abort"


class Quality(StrEnum):
    GREEN = "green"
    NORMAL = "normal"
    ELITE = "elite"


Spot = tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-85, le=85)]]
Name = Annotated[str, Field(pattern=r"^[^\W\d_][\w '’.-]{0,29}$")]
Few = Annotated[int, Field(ge=0, le=500)]


class Port(Frozen):
    side: str
    at: Spot
    major: bool = False
    cargo: bool = False
    """Transports can load here."""


class Arctic(Frozen):
    """Where the book's Arctic rows and zone numbers fall on this map (6.2, 6.3)."""

    row_a_latitude: float
    zone_51_longitude: float
    zone_76_longitude: float


class ObjectiveKind(StrEnum):
    DELIVER = auto()
    BOMBARD = auto()
    REACH = auto()


class Objective(Frozen):
    """Cargo landed at a place, hits on it, or ships that reach it."""

    side: str
    kind: ObjectiveKind
    place: str
    points: Few = 0
    """For each cargo point (beyond 2.10's own), each hit or each ship."""
    most: Few = 500
    within_zones: Few = 0
    types: list[ShipType] = []


class Chart(Frozen):
    """All that both sides know."""

    theatre: str
    centre: Spot
    columns: int = Field(ge=4, le=limits.MAP_HEXES)
    rows: int = Field(ge=4, le=limits.MAP_HEXES)
    ports: dict[Name, Port] = {}
    places: dict[Name, Spot] = {}
    shallows: list[Spot] = []
    ice: list[Annotated[list[Spot], Field(min_length=3)]] = []
    arctic: Arctic | None = None
    objectives: list[Objective] = []


class Ships(Frozen):
    """Sisters. With a `count`, the one name is numbered."""

    of: str
    names: list[Name] = Field(min_length=1)
    count: int = Field(default=0, ge=0, le=60)
    radar: bool = False
    leader: str = ""
    commissioned: date | None = None
    air: dict[str, Few] = {}
    quality: Quality = Quality.NORMAL
    fuel_pct: int = Field(default=100, ge=0, le=100)
    loaded: bool = True
    lost_boxes: dict[str, Few] = {}
    """In earlier operations, by kind. They score nothing in this one."""
    lost_speed: float = Field(default=0, ge=0, le=4, multiple_of=0.5)


class ForceSetup(Frozen):
    name: Name
    side: str
    at: Spot | str
    scatter_zones: int = Field(default=0, ge=0, le=10)
    """It starts anywhere within this distance, so that the scenario file gives nothing away."""
    mission: Mission = Mission.INTERCEPT
    escorts: str = ""
    speed: float = Field(default=2, gt=0, le=4, multiple_of=0.5)
    arrives_hour: Few = 0
    ships: list[Ships] = Field(min_length=1)


class BoatSetup(Frozen):
    name: Name
    side: str
    of: str
    at: Spot | str
    scatter_zones: int = Field(default=0, ge=0, le=10)
    ace: bool = False
    radar: bool = False
    arrives_hour: Few = 0


class Replacement(Frozen):
    hour: Few
    air: dict[str, Few]


class BaseSetup(Frozen):
    name: Name
    side: str
    at: Spot
    air: dict[str, Few] = {}
    quality: Quality = Quality.NORMAL
    radar: bool = False
    aa: Few = 4
    capacity: Few = 24
    replacements: list[Replacement] = []


class MinefieldSetup(Frozen):
    name: str = ""
    """For a start of `[variety]` to call it by. Left out, it is Minefield 1, 2 and so on."""
    side: str
    at: Spot | str
    fields: int = Field(default=1, ge=1, le=9)


class Ending(Frozen):
    """The game ends early once all these ships are sunk, or are in port with their work done."""

    side: str
    types: list[ShipType]


class Setup(Frozen):
    chart: Chart
    weather: Weather = Weather.CLEAR
    nations: dict[str, str]
    """By side, for its merchant ships and airfields. The first side wins initiative on 1-3."""
    direction_finding: str = ""
    """The base that has HF/DF (8.1)."""
    ending: Ending | None = None
    bounties: dict[str, dict[str, Few]] = {}
    """By side, further points for sinking these enemy ships. The enemy is not told."""
    forces: list[ForceSetup] = Field(default=[], max_length=40)
    submarines: list[BoatSetup] = Field(default=[], max_length=60)
    bases: list[BaseSetup] = Field(default=[], max_length=30)
    minefields: list[MinefieldSetup] = []

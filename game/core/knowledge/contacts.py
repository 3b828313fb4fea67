"""What a viewpoint believes about units that are not its own. It may be wrong."""

from enum import StrEnum, auto

from game.core.common.model import Frozen, Model, added
from game.core.geo.sphere import Point


class Domain(StrEnum):
    SURFACE = auto()
    AIR = auto()
    SUBMARINE = auto()
    MISSILE = auto()
    TORPEDO = auto()
    LAND = auto()
    UNKNOWN = auto()


class Identity(StrEnum):
    UNKNOWN = auto()
    NEUTRAL = auto()
    HOSTILE = auto()
    FRIENDLY = auto()


class UnitState(StrEnum):
    ACTIVE = auto()
    ABOARD = auto()
    WAITING = auto()
    LOST = auto()
    WITHDRAWN = auto()


WEAPONS = (Domain.MISSILE, Domain.TORPEDO)


class Bearing(Frozen):
    origin: Point
    bearing_deg: float
    reach: float | None = None
    """How far along the line the source could be, in the map's unit."""
    observer: str = added("")
    """Who took it, where a sighting joins the bearings of several units."""


class Sighting(Frozen):
    """One observation, exactly as good as the sensor was."""

    time_s: int
    observer: str
    """The name of the viewpoint's own unit, or of a source such as "intelligence"."""
    sensor: str
    domain: Domain = Domain.UNKNOWN
    point: Point | None = None
    """A fix, or the middle of an area. None for bearings alone."""
    radius: float = 0.0
    area: list[Point] = []
    bearings: list[Bearing] = []
    course_deg: float | None = None
    speed_kt: float | None = None
    identity: Identity = Identity.UNKNOWN
    description: str = ""
    """What it is thought to be: "small ship", "Houdong missile boat"."""
    certainty: int = 0
    """Ranks descriptions: a track keeps its best one."""
    identified: bool = False
    """Its class is known."""
    words: list[str] = []
    """Class words that conditions can test, from the ruleset's `contact_words`."""
    detail: str = ""
    """Passing facts: depth, altitude, "burning"."""
    destroyed: bool = False

    @property
    def credited_bearings(self) -> list[Bearing]:
        """Each with the name of the unit that took it."""
        return [
            line if line.observer else line.model_copy(update={"observer": self.observer})
            for line in self.bearings
        ]


class SeenDamage(Frozen):
    """What a viewpoint has seen done to a contact."""

    hits: int = 0
    sunk: list[str] = []
    crippled: list[str] = []

    def plus(self, later: "SeenDamage") -> "SeenDamage":
        crippled = list(later.crippled or self.crippled)
        for kind in later.sunk if not later.crippled else ():
            if kind in crippled:
                crippled.remove(kind)
        return SeenDamage(
            hits=self.hits + later.hits, sunk=self.sunk + later.sunk, crippled=crippled
        )


class Contact(Model):
    track: str
    name: str = ""
    held: bool = True
    first_s: int
    last: Sighting
    """The latest observation, carrying the best description so far."""
    datum: Sighting | None = None
    """The latest fix or area, kept when `last` is only a bearing."""
    marked: Identity | None = None
    trail: list[Point] = []
    damage: SeenDamage = added(SeenDamage())

    @property
    def identity(self) -> Identity:
        return self.marked or self.last.identity

    @property
    def fix(self) -> Sighting | None:
        """The latest observation that has a position."""
        return self.last if self.last.point is not None else self.datum

    @property
    def point(self) -> Point | None:
        return fix.point if (fix := self.fix) else None

    @property
    def label(self) -> str:
        return f"{self.track} {self.name}" if self.name else self.track

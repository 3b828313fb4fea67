"""The true state of a game. A Vessel holds nothing that its own side may not know."""

from enum import StrEnum
from typing import Literal, NamedTuple

from game.core.common.model import Frozen, Model, added
from game.core.knowledge.contacts import UnitState
from game.core.orders.model import Command
from game.core.view import unit_id
from game.rulesets.upscope.book import AIRCRAFT_KINDS, STEADY, Crew
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.setup import Lock, Zone


class Shown(StrEnum):
    """The book's face-down and face-up counters."""

    NONE = ""
    DOUBTFUL = "doubtful"
    FIRM = "firm"


TraceStyle = Literal["disturbed", "weapon", "threat", "sensor", "mark", "slick"]


class Sweep(StrEnum):
    STOWED = "stowed"
    STREAMED = "streamed"
    SPENT = "spent"


class Tube(Model):
    end: str
    loaded: bool
    salvo: int = 0
    """The shot that must end before it can be reloaded."""
    turns_left: int = 0


class Vessel(Model):
    side: str
    name: str
    class_name: str
    kind: str
    nation: str
    crew: Crew = "B"
    state: UnitState = UnitState.ACTIVE
    hex: Hex
    facing: int = 0
    speed: int = 0
    depth: int = 0
    durability: int
    damage: int = 0
    old_damage: int = 0
    """The part of it that she brought into this battle."""
    wake: list[Hex] = []
    left_by: str = ""

    # What the scenario lays down.
    enters: int = 0
    leaves: int = 0
    zone: Zone | None = None
    top_speed: int | None = None
    lock: Lock = Lock.NONE
    towed_by: str = ""
    in_convoy: bool = False
    has_sonar: bool = True
    fixed_load: bool = False

    # Orders that stand.
    ordered_speed: int = 0
    ordered_depth: int = 0
    search: str = "auto"
    guns: str = "free"
    """`free`, `hold` or a track."""
    decoy_oil: bool = False
    reload: str = "bow"
    missions: list[Command] = []
    """One-off orders for the coming turn."""

    # Escorts.
    charges: int = 0
    heavy_charges: int = 0
    thrower_shots: int = 0
    sweep: Sweep = Sweep.STOWED
    foxer: bool = False
    searched: str = ""
    rescue_turns: int = 0
    survivors: int = 0

    # Submarines.
    torpedo: str = ""
    magnetic: bool = False
    tubes: list[Tube] = []
    reloads: int = 0
    salvos: int = 0
    shown: Shown = Shown.NONE

    # The contemporary game.
    parent: str = ""
    flown: bool = False
    shots: dict[str, int] = {}
    holds: list[str] = []
    """The tracks that it detected last turn, and so may attack."""

    @property
    def id(self) -> str:
        return unit_id(self.side, self.name)

    @property
    def is_boat(self) -> bool:
        return self.kind == "submarine"

    @property
    def flies(self) -> bool:
        return self.kind in AIRCRAFT_KINDS

    @property
    def in_play(self) -> bool:
        return self.state not in (UnitState.LOST, UnitState.WITHDRAWN)

    @property
    def left(self) -> int:
        return self.durability - self.damage

    @property
    def keeps_station(self) -> bool:
        """A damaged ship is a straggler, and may go its own way (7.51)."""
        return self.in_convoy and not self.damage

    def loaded(self, end: str) -> int:
        return sum(tube.loaded and tube.end == end for tube in self.tubes)


class Shot(Frozen):
    """A torpedo mission, as plotted (5.23)."""

    end: str
    helm: str
    count: int
    speed: int
    delay: int = 0
    narrow: bool = False


class Drop(Frozen):
    """A depth charge or ahead-thrown mission, as plotted (5.22)."""

    weapon: str
    point: int
    depth: int = 0
    """0 for a weapon that bursts on contact."""
    aim: Hex | None = added(None)
    """A hex to fall in. The point is then 0 until the move is known."""


class Salvo(Model):
    boat: str
    number: int
    torpedo: str
    magnetic: bool
    shot: Shot
    count: int
    deep: bool
    launched: int
    hex: Hex
    first: int
    """The direction of its next step, which after launch is its heading."""
    heading: int
    hexes_left: int
    track: list[Hex]

    @property
    def name(self) -> str:
        return f"{self.boat} salvo {self.number}"


class Echo(Model):
    """A false contact (8.25)."""

    name: str
    hex: Hex
    facing: int
    depth: int
    helm: str = STEADY
    speed: int | None = None
    """None leaves its move to chance."""


class Trace(Frozen):
    """Something that a side saw happen, for its plot."""

    viewpoint: str
    turn: int
    style: TraceStyle
    hexes: list[Hex]
    label: str


class Ping(NamedTuple):
    """A sonar search that was slow enough to find a boat."""

    hex: Hex
    facing: int
    side: str
    reach: int


class Listen(NamedTuple):
    hex: Hex
    facing: int
    reach: int
    heard: tuple[tuple[str, str], ...]
    """Each sector and range band in which the hydrophones may have had a boat."""


class Fix(NamedTuple):
    hex: Hex
    facing: int | None
    within: int
    """How far from there she may be as the turn ends. 0 for an echo or a sighting."""
    name: str
    """Empty unless the contact is firm."""
    depth: int | None


class TorpedoTrack(NamedTuple):
    hex: Hex
    heading: int


class LogEntry(Frozen):
    """Where a surface command looked for boats in one game-turn, and what it found."""

    turn: int
    pings: tuple[Ping, ...] = ()
    listens: tuple[Listen, ...] = ()
    fixes: tuple[Fix, ...] = ()
    torpedoes: tuple[TorpedoTrack, ...] = ()
    disturbed: tuple[Hex, ...] = ()
    swept: tuple[tuple[Hex, int, int], ...] = ()
    """The hexes that a sweep passed through, and between which seconds."""
    convoy: tuple[Hex, ...] = added(())
    """Where each ship under escort would be two turns later, if she held her course."""


class World(Model):
    turn: int = 1
    """The game-turn to be played next."""
    setting_up: bool = False
    vessels: list[Vessel]
    salvos: list[Salvo] = []
    echoes: list[Echo] = []
    echoes_made: int = 0
    false_contacts: bool = True
    false_hexes: list[Hex] = []
    survivors: list[Hex] = []
    traces: list[Trace] = []
    logs: dict[str, list[LogEntry]] = added({})
    """By viewpoint."""
    alarm: bool = False
    """The surface side has had a contact or a torpedo hit."""
    may_fire: list[str] = []
    charges_spent: int = 0
    throws_spent: int = 0

    def vessel(self, name: str) -> Vessel:
        return next(vessel for vessel in self.vessels if vessel.name == name)

    def by_id(self, unit: str) -> Vessel | None:
        return next((vessel for vessel in self.vessels if vessel.id == unit), None)

    def on_map(self, side: str | None = None) -> list[Vessel]:
        return [v for v in self.vessels if v.state == UnitState.ACTIVE and side in (None, v.side)]

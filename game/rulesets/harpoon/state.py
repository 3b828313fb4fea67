"""The true state of a battle. Plain dataclasses, because the engine reads them in tight loops."""

from dataclasses import dataclass, field

from game.core.common.model import Model
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.rulesets.harpoon.book.catalogue import Altitude, Solution
from game.rulesets.harpoon.setup import Posture

NEVER = -(10**9)
FOREVER = 10**9
MAST_KT = 15
SHARED_NET = ""
"""The net of every unit that can use a radio."""


@dataclass(slots=True)
class FireOrder:
    """Waits for the planned fire phase, and for the launcher if it cannot fire all at once."""

    weapon: str
    count: int
    track: str = ""
    bearing_deg: float | None = None
    via: list[Point] = field(default_factory=list)
    mode: str = ""


@dataclass(slots=True)
class Harm:
    """What has been done to a unit (chapter 7)."""

    points: int = 0
    flooded: int = 0
    """How many of those were lost to flooding."""
    broken: list[str] = field(default_factory=list)
    """Sensors and weapons, a weapon once for each mount lost."""
    no_director: list[str] = field(default_factory=list)
    engine_hits: int = 0
    rudder: bool = False
    bridge_until_s: int = NEVER
    deck_hits: int = 0
    fires: list[int] = field(default_factory=list)
    floods: list[int] = field(default_factory=list)
    fresh_fires: int = 0
    ablaze_turns: int = 0
    listing_turns: int = 0
    magazines_flooded: bool = False
    cargo_alight: bool = False
    noisy: bool = False
    disabled: bool = False
    """A land target that has taken a critical hit."""
    sinks_s: int | None = None
    lost_mounts: list[tuple[int, int]] = field(default_factory=list)
    """Which of the broken mounts they were: a line of the class's data, and a place in it."""
    wrecked: list[str] = field(default_factory=list)
    """An airfield's buildings, and the kinds of weapon lost with its magazine."""
    cratered_s: int = NEVER
    smoke_s: list[int] = field(default_factory=list)
    """When each laser or optical weapon lately fell on it."""


@dataclass(slots=True)
class Flight:
    base: str = ""
    loadout: str = ""
    altitude: Altitude = "low"
    ordered: Altitude = "low"
    height_m: float = 100
    range_nm: float = 0
    full_nm: float = 0
    ready_s: int = 0
    launch_s: int | None = None
    returning: bool = False
    hovering: bool = False
    busy_until_s: int = NEVER
    """Dazzled, or hooked up to a tanker or a ship."""
    refuelling: bool = False
    dogfight_s: int = NEVER
    evaded_s: int = NEVER
    bombing_s: int = NEVER
    shot_at_s: int = NEVER
    low_until_s: int = NEVER
    afloat: bool = False
    took_off_s: int = 0
    landed_s: list[int] = field(default_factory=list)
    """Within the last day."""
    cycles: list[int] = field(default_factory=list)
    """The length of each mission since it was last serviced."""
    fault: str = ""
    groping: bool = False
    """Kept high, because it cannot see the ground."""
    seeks_cloud: bool = False
    waved_off: bool = False
    """It has been told that no deck has room for it."""


@dataclass(slots=True)
class Boat:
    depth: str = "shallow"
    ordered: str = "shallow"
    battery: float = 0
    aip: float = 0
    masts: bool = True
    snorkel: bool = False
    ultra_quiet: bool = False
    blow: bool = False
    tubes_loaded: int = 0
    depth_changed_s: int = NEVER
    held_up: bool = False
    """Shoal water keeps her above her ordered depth, and her side has been told."""


@dataclass(slots=True)
class Craft:
    id: str
    side: str
    name: str
    unit_class: str
    point: Point
    state: UnitState = UnitState.ACTIVE
    fate: str = ""
    arrives_s: int = 0
    expires_s: int | None = None
    course_deg: float = 0
    speed_kt: float = 0
    ordered_deg: float = 0
    ordered_kt: float = 0
    holding: bool = False
    """Its task is over and it waits where it is."""
    told_to_wait: bool = False
    # The straight run that it is making in this step
    leg_from: Point = (0.0, 0.0)
    leg_s: int = 0
    leg_deg: float = 0
    leg_kt: float = 0
    trail: list[Point] = field(default_factory=list)
    hard: bool = False
    crash_back: bool = False
    astern_kt: float = 0
    sternway: bool = False
    """She is going astern, so her bow points away from her course."""
    turns_to_fly: bool = True
    on_flying_course: bool = False
    nuclear_fired: int = 0
    zigzag_deg: float = 0
    zigzag_s: int = 360
    radar: bool = False
    sonar: bool = False
    towed_s: int | None = None
    """When its towed array is, or will be, streamed and straight."""
    jammer: bool = False
    blip: bool = False
    posture: Posture = Posture.TIGHT
    auto_evade: bool = True
    evading_until_s: int = NEVER
    evading_deg: float = 0
    manoeuvred_s: int = NEVER
    noisy_s: int = NEVER
    cavitated_s: int = NEVER
    flash_s: int = NEVER
    flash: float = 1
    stores: dict[str, int] = field(default_factory=dict)
    pending: list[FireOrder] = field(default_factory=list)
    fired_s: dict[str, int] = field(default_factory=dict)
    """When each mount last fired."""
    made: int = 0
    """Salvos, buoys and decoys so far, for their ids."""
    arrived: bool = False
    solutions: dict[str, Solution] = field(default_factory=dict)
    """By track, as the last detection phase left them."""
    harm: Harm = field(default_factory=Harm)
    flight: Flight | None = None
    boat: Boat | None = None

    @property
    def gone(self) -> bool:
        return self.state in (UnitState.LOST, UnitState.WITHDRAWN)

    @property
    def fighting(self) -> bool:
        return (
            self.state == UnitState.ACTIVE and self.harm.sinks_s is None and not self.harm.disabled
        )

    @property
    def bow_deg(self) -> float:
        return (self.course_deg + 180) % 360 if self.sternway else self.course_deg

    @property
    def submerged(self) -> bool:
        return self.boat is not None and self.boat.depth != "surface"

    @property
    def masts_up(self) -> bool:
        boat = self.boat
        raised = boat is not None and boat.depth == "periscope" and (boat.masts or boat.snorkel)
        return raised and self.speed_kt <= MAST_KT

    @property
    def net(self) -> str:
        """Whom it shares contacts with. A boat with no mast up is a net of her own (4.1.2)."""
        return self.id if self.submerged and not self.masts_up else SHARED_NET

    @property
    def nets(self) -> tuple[str, ...]:
        """Those whose contacts it can use. A boat keeps her own when she raises a mast."""
        return tuple(dict.fromkeys((self.net, self.id))) if self.boat else (SHARED_NET,)


@dataclass(slots=True)
class Shot:
    """Weapons fired together, in the air or in the water."""

    id: str
    side: str
    owner: str
    weapon: str
    count: int
    point: Point
    course_deg: float
    speed_kt: float
    fired_s: int
    range_nm: float
    run_nm: float = 0
    route: list[Point] = field(default_factory=list)
    looks_from_nm: float = 0
    aimed_at: str = ""
    """The true id behind the track that was fired on."""
    locked: str = ""
    missed: list[str] = field(default_factory=list)
    altitude: Altitude = "very low"
    bearing_only: bool = False
    solution: Solution = "good"
    fired_at_nm: float = 0
    wire: bool = False
    circling: bool = False
    hunts_submarines: bool = False
    deep: bool = False
    turning_until_s: int = NEVER
    off_level: bool = False
    made: int = 0
    mode: str = ""
    """`active` or `on jam` for a missile at an aircraft; `nuclear` for a standoff weapon."""
    wire_deg: float | None = None
    """The heading of the boat that fired it, at launch."""
    target_was: tuple[str, float, int] | None = None
    """A torpedo's target, with the course and the depth level from which evasion is counted."""


@dataclass(slots=True)
class Salvo:
    """What the side that fired knows of a shot: where it was sent."""

    id: str
    number: int
    owner: str
    weapon: str
    count: int
    route: list[Point]
    speed_kt: float
    fired_s: int
    due_s: int
    track: str = ""
    reported: bool = False
    guide: str = ""
    """The unit that is sending it mid-course corrections."""


@dataclass(slots=True)
class Buoy:
    id: str
    owner: str
    side: str
    sonar: str
    point: Point
    deep: bool
    dropped_s: int
    until_s: int


@dataclass(slots=True)
class Corridor:
    owner: str
    start: Point
    end: Point
    level: int
    laid_s: int


@dataclass(slots=True)
class Tracking:
    """One net's motion analysis of one contact (6.1.2)."""

    held_s: int = NEVER
    turns: int = 0
    manoeuvres: int = 0
    solution: Solution = "bearing"
    range_nm: float = 0


@dataclass(slots=True)
class Hold:
    """What a viewpoint's sensors have on one thing."""

    seen_s: int
    fixed_s: int = NEVER
    fixed_since_s: int = NEVER
    by: dict[str, int] = field(default_factory=dict)
    """When each kind of sensor last had it."""
    known: int = 0
    """One of the levels in `engine/signatures.py`, from nothing up to its class."""
    size: str = ""
    emitter: str = ""
    heard_s: int = NEVER
    sonar_turns: int = 0
    manoeuvres: int = 0
    solution: Solution = "bearing"
    """These three are from the best of `trackings`, which is the one that is plotted."""
    trackings: dict[str, Tracking] = field(default_factory=dict)
    seen_by: dict[str, int] = field(default_factory=dict)
    """When each net last had it. Empty for a side that has only the one."""
    plotted_s: int = NEVER
    """When a ship or aircraft last had it by radar or by eye."""
    mirror_deg: float | None = None
    """The towed array's heading, while it cannot tell which side the contact is on."""
    warned_s: int | None = None
    hostile: bool = False
    by_ear: bool = False
    """Its class rests on a sonar operator who may be wrong."""
    mistaken: str = ""
    """The class that he has wrongly taken it for."""


class World(Model):
    time_s: int = 0
    crafts: dict[str, Craft] = {}
    shots: list[Shot] = []
    salvos: list[Salvo] = []
    buoys: list[Buoy] = []
    corridors: list[Corridor] = []
    holds: dict[str, dict[str, Hold]] = {}
    salvos_fired: dict[str, int] = {}
    duct: float = 1
    bursts: list[tuple[Point, int]] = []
    """Nuclear explosions, and when the sea will be quiet again."""
    provoked: dict[str, list[str]] = {}
    """The sides that each side knows to have attacked it."""
    attackers: dict[str, list[str]] = {}
    """The sides that truly have, or that have defied its zone."""
    unlawful: dict[str, int] = {}
    """Each side's attacks in breach of its rules of engagement."""

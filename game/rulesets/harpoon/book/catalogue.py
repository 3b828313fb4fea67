"""What the data files may say about a sensor, a weapon or a class of unit."""

from enum import StrEnum, auto
from typing import Literal

from pydantic import Field

from game.core.common.model import Frozen
from game.core.knowledge.contacts import Domain

Size = Literal["large", "medium", "small", "very small", "stealth"]
Noise = Literal["loud", "noisy", "quiet", "very quiet", "extremely quiet"]
Band = Literal["VLF-LF", "LF", "LF-MF", "MF", "MF-HF", "HF"]
Altitude = Literal["very low", "noe", "low", "medium", "high", "very high"]
Armour = Literal["none", "light", "medium", "heavy", "special"]


class SensorKind(StrEnum):
    RADAR = auto()
    SONAR = auto()
    INFRARED = auto()
    MAD = auto()
    LIDAR = auto()
    CAMERA = auto()
    DESIGNATOR = auto()


Solution = Literal["bearing", "poor", "fair", "good"]

SIZES: tuple[Size, ...] = ("large", "medium", "small", "very small", "stealth")
NOISES: tuple[Noise, ...] = ("loud", "noisy", "quiet", "very quiet", "extremely quiet")
BANDS: tuple[Band, ...] = ("VLF-LF", "LF", "LF-MF", "MF", "MF-HF", "HF")
ALTITUDES: tuple[Altitude, ...] = ("very low", "noe", "low", "medium", "high", "very high")
ARMOURS: tuple[Armour, ...] = ("none", "light", "medium", "heavy", "special")
SOLUTIONS: tuple[Solution, ...] = ("bearing", "poor", "fair", "good")


class Entry(Frozen):
    name: str
    source: str = Field(pattern=r"^(book |house: ).+")
    book: dict[str, str] = {}
    """The fields of a house entry that the book does give, with their sections."""


class Sensor(Entry):
    kind: SensorKind
    ranges_nm: list[float] = []
    """Radar, from large targets down. Sizes left out follow the ones given."""
    surface: bool = False
    air: bool = False
    height: bool = False
    arc_deg: float = 360
    look_down: bool = False
    phased: bool = False
    imaging: bool = False
    lpi: bool = False
    civil: bool = False
    generation: int = Field(default=1, ge=1, le=4)
    array: Literal["bow", "keel", "flank", "slow towed", "fast towed", "dipping", "buoy"] = "bow"
    band: Band = "MF"
    passive_nm: float = 0
    active_nm: float = 0
    ranging: bool = False

    @property
    def towed(self) -> bool:
        return self.array in ("slow towed", "fast towed")


class WeaponKind(StrEnum):
    GUN = auto()
    MISSILE = auto()
    SAM = auto()
    AAM = auto()
    GUIDED = auto()
    ARM = auto()
    BOMB = auto()
    CLUSTER = auto()
    ROCKETS = auto()
    CANNON = auto()
    TORPEDO = auto()
    STANDOFF = auto()
    MORTAR = auto()
    CHARGE = auto()
    DAZZLER = auto()
    BUOY = auto()
    TANK = auto()
    DECOY = auto()
    CHAFF = auto()


class Weapon(Entry):
    kind: WeaponKind
    guidance: Literal[
        "none", "radar", "infrared", "semi-active", "command", "aegis", "via missile", "laser",
        "optical", "acoustic", "wake",
    ] = "none"  # fmt: skip
    generation: int = Field(default=1, ge=1, le=4)
    speed_kt: float = 0
    range_nm: float = 0
    least_nm: float = 0
    damage: int = 0
    weight_kg: float = 0
    # In the air
    altitude: Altitude = "very low"
    signature: Size = "very small"
    terminal: Literal["none", "popup", "weave", "dive"] = "none"
    reattack: bool = False
    waypoints: bool = False
    midcourse: bool = False
    # Against aircraft and missiles
    ata: float = 0
    ceiling: Altitude = "very high"
    skimmers: bool = False
    autonomous: bool = False
    aspect: Literal["narrow", "wide", "all", "helmet"] = "all"
    dogfight: bool = False
    snap: bool = False
    active_nm: float = 0
    active_ata: float = 0
    """Its range and rating when launched with its own radar already on."""
    passive: bool = False
    """It homes on the target's radar."""
    # Guns, by short and long range
    calibre_mm: float = 0
    control: Literal["radar", "electro-optical", "optical"] = "radar"
    air_nm: float = 0
    air_hit: tuple[int, int] = (0, 0)
    surface_hit: tuple[int, int] = (0, 0)
    surface_damage: tuple[int, int] = (0, 0)
    retarded: bool = False
    # Under water
    submarine_damage: int = 0
    slow_kt: float = 0
    slow_nm: float = 0
    noise: Noise = "noisy"
    wire: bool = False
    shaped: bool = False
    payload: str = ""
    """A standoff weapon's torpedo, or a sonobuoy's sonar."""
    hit: int = 0
    torpedo_killer: bool = False
    nuclear: bool = False
    """A nuclear depth bomb, or a standoff weapon that can carry one."""
    minutes: float = 0

    @property
    def infantry(self) -> bool:
        """Rifles and machine guns, which cost a ship no points (6.4.2.5)."""
        return self.kind == WeaponKind.GUN and self.range_nm > 0 and not any(self.surface_damage)

    @property
    def field_artillery(self) -> bool:
        """A battery with no fire control for ships, whose crews tire (6.4.2.3)."""
        return self.kind == WeaponKind.GUN and self.control == "optical" and self.range_nm > 5

    @property
    def needs_guiding(self) -> bool:
        """A missile at an aircraft that is steered or lit by whoever fired it."""
        return self.guidance in ("semi-active", "command", "aegis", "via missile")

    @property
    def homes_on_jam(self) -> bool:
        """Radar homers of the second generation and later (5.3.6)."""
        homing = self.guidance in ("radar", "semi-active", "aegis", "via missile")
        return self.kind in (WeaponKind.SAM, WeaponKind.AAM) and homing and self.generation >= 2


class Mount(Frozen):
    weapon: str
    count: int = Field(default=1, ge=1)
    arc: str = "all"
    rounds: int = Field(default=0, ge=0)
    """Guns need none."""
    rate: int = Field(default=1, ge=1)
    """Rounds in 30 seconds, for all the mounts together."""
    directors: int = Field(default=0, ge=0)


class PlatformKind(StrEnum):
    SHIP = auto()
    MERCHANT = auto()
    SUBMARINE = auto()
    HELICOPTER = auto()
    AIRPLANE = auto()
    SITE = auto()


class Platform(Entry):
    kind: PlatformKind
    role: str
    nation: str
    size: Size
    signature: Size | None = None
    tons: float = 0
    build: str = "steel"
    dp: int = 0
    """Worked out from the tons when left at 0."""
    speed_kt: float = 0
    sensors: list[str] = []
    esm: int = Field(default=0, ge=0, le=3)
    jammer: int = Field(default=0, ge=0, le=3)
    decoys: int = Field(default=0, ge=0, le=3)
    blip: bool = False
    mounts: list[Mount] = []
    armour: Armour = "none"
    protected: list[str] = []
    """Critical hits that light armour guards against."""
    noise: Noise = "noisy"
    acm: int = Field(default=0, ge=0, le=4)
    cpp: bool = False
    stabilisers: bool = False
    deck: Literal["none", "pad", "deck", "catapults", "runway"] = "none"
    launches: int = 1
    """Aircraft that can take off in 3 minutes."""
    aircraft: int = Field(default=0, ge=0)
    """How many she can hold. Left at 0, it is the usual number for her kind of deck."""
    recovery: bool = False
    """Gear that hauls a helicopter down."""
    foilborne_kt: float = 0
    """The speed from which a hydrofoil's or hovercraft's hull is out of the water."""
    runway_m: int = 0
    cargo: Literal["none", "supplies", "oil", "munitions", "troops"] = "none"
    # Submarines
    surfaced_kt: float = 0
    deepest: str = "surface"
    tubes: int = 0
    fire_control: int = Field(default=1, ge=1, le=4)
    battery: int = 0
    aip: int = 0
    anechoic: bool = False
    pumpjet: bool = False
    double_hull: bool = False
    # Aircraft
    ata: tuple[float, float] = (0.5, 0.5)
    """Loaded, then light."""
    cruise_kt: float = 0
    afterburner_kt: float = 0
    engine: Literal["turbojet", "turbofan", "turboprop", "turboshaft"] = "turboshaft"
    range_nm: float = 0
    tank_nm: float = 0
    fuel_kg: float = 0
    payload_kg: float = 0
    ceiling: Altitude = "medium"
    sight: Literal["manual", "ballistic", "computing", "advanced"] = "manual"
    loadouts: dict[str, dict[str, int]] = {}
    basing: Literal["pad", "deck", "catapults", "runway"] = "runway"
    targets: int = 1
    """How many it can guide missiles at together."""
    refuels: bool = False
    tanker: Literal["none", "drogue", "boom", "buddy"] = "none"
    noise_jammer: int = Field(default=0, ge=0, le=2)
    channels: int = 0
    terrain_radar: bool = False
    seaplane: bool = False
    """It can sit on the water, as some helicopters can."""
    civil: bool = False
    decoy: bool = False

    @property
    def flies(self) -> bool:
        return self.kind in (PlatformKind.HELICOPTER, PlatformKind.AIRPLANE)

    @property
    def floats(self) -> bool:
        return self.kind in (PlatformKind.SHIP, PlatformKind.MERCHANT, PlatformKind.SUBMARINE)

    @property
    def domain(self) -> Domain:
        if self.kind == PlatformKind.SUBMARINE:
            return Domain.SUBMARINE
        return Domain.AIR if self.flies else Domain.SURFACE if self.floats else Domain.LAND

    @property
    def usual_kt(self) -> float:
        """The speed that it keeps until it is ordered another."""
        if self.flies:
            return self.cruise_kt
        return min(self.speed_kt, 8 if self.kind == PlatformKind.SUBMARINE else 18)

    def full_stores(self) -> dict[str, int]:
        stores: dict[str, int] = {}
        for mount in self.mounts:
            if mount.rounds:
                stores[mount.weapon] = stores.get(mount.weapon, 0) + mount.rounds
        return stores

    @property
    def room(self) -> int:
        """For aircraft (3.3.5.2)."""
        usual = {"none": 0, "pad": 1, "deck": 20, "catapults": 80, "runway": 9999}
        return self.aircraft or usual[self.deck]

    @property
    def carrier(self) -> bool:
        return self.deck in ("deck", "catapults")

    @property
    def hull(self) -> Size:
        """The size that horizons and handling use, which have no stealth class."""
        return "very small" if self.size == "stealth" else self.size

    @property
    def description(self) -> str:
        plain = self.kind in (PlatformKind.MERCHANT, PlatformKind.SITE) or self.decoy
        return self.name if plain else f"{self.name} {self.role}"

"""The tables in `data/`, typed. Ship forms are worked out here by the book's design formulae."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from game.core.common.files import validated
from game.core.common.model import Frozen
from game.core.common.text import shorten, suggestion
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.rules.modifiers import half_up
from game.core.rules.names import look_up
from game.core.rules.tables import cached, read_entries
from game.rulesets.sbg.book.tables import (
    Combat,
    Damage,
    Handling,
    Movement,
    Reach,
    Sea,
    Search,
    row_for,
)

TURN_S = 300
NM_PER_INCH = 1 / 3
Yard = Literal["western", "russian"]
Director = Literal["A", "D", "A or D", "local"]
AIR_ROLES = ("helicopter", "patrol", "AEW", "recon", "jammer", "strike", "fighter")


def run_nm(speed_kt: float) -> float:
    """How far a speed goes in one turn."""
    return speed_kt * TURN_S / 3600


def within(range_nm: float, limit_nm: float) -> bool:
    """Limits are inclusive, and the tables give thirds of a mile to two places."""
    return range_nm <= limit_nm + 0.01


class WeaponKind(StrEnum):
    MISSILE = auto()
    GUN = auto()
    CIWS = auto()
    BOMB = auto()
    TORPEDO = auto()
    CHARGE = auto()


class Weapon(Frozen):
    name: str
    source: str
    printed: list[str] = []
    kind: WeaponKind
    targets: list[Domain]
    range_nm: NonNegativeFloat = 0
    needs: NonNegativeInt = 0
    needs_fast: NonNegativeInt = 0
    needs_slow: NonNegativeInt = 0
    damage: str = Field(default="", pattern=r"^(|1/[236]D6|2/3D6|[1-9]D6(\+\d{1,2})?)$")
    gun_modifier: int = 0
    radar: bool = True
    anti_radar: bool = False
    local: bool = False
    speed_kt: NonNegativeFloat = 0
    slow_kt: NonNegativeFloat = 0
    turns: NonNegativeInt = 0
    guidance: Literal["", "straight", "homing", "wire", "wire, then homing"] = ""
    carry_nm: NonNegativeFloat = 0
    short_nm: NonNegativeFloat = 0

    @property
    def reach_nm(self) -> float:
        return self.range_nm or self.carry_nm or round(run_nm(self.speed_kt) * self.turns, 2)

    @property
    def is_sam(self) -> bool:
        return self.kind == WeaponKind.MISSILE and Domain.MISSILE in self.targets


class MountGroup(Frozen):
    name: str = ""
    gun: str = ""
    load: dict[str, NonNegativeInt] = {}
    rof: int = Field(default=1, ge=1, le=20)
    arcs: list[str] = []


class Particulars(Frozen):
    """One entry of `ships.toml` or `aircraft.toml`."""

    name: str
    source: str
    printed: list[str] = []
    navy: str
    role: str
    yard: Yard = "western"
    tons: NonNegativeInt = 0
    knots: NonNegativeFloat
    crew: NonNegativeInt = 0
    hull: PositiveInt | None = None
    submerged_hull: NonNegativeInt = 0
    dcc: int | None = None
    engines: NonNegativeInt = 4
    air_radar: str = ""
    surface_radar: str = ""
    sonars: list[str] = []
    ecm: NonNegativeInt = 0
    tcm: NonNegativeInt = 0
    radar_stealth: NonNegativeInt = 0
    sonar_stealth: NonNegativeInt = 0
    nuclear: bool = False
    fast_craft: bool = False
    hydrofoil: bool = False
    carried: bool = False
    hangar: NonNegativeInt = 0
    deck: PositiveInt = 1
    least_kt: NonNegativeFloat = 0
    range_nm: NonNegativeFloat = 0
    stealthy: bool = False
    vstol: bool = False
    supersonic: bool = False
    mounts: list[MountGroup] = Field(default=[], max_length=20)


@dataclass(frozen=True)
class Mount:
    name: str
    director: str
    """The name of the director that it shares with the rest of its group."""
    control: Director
    weapons: tuple[Weapon, ...]
    load: dict[str, int]
    """Empty for a gun, which does not run out."""
    rof: int
    arc: str


@dataclass(frozen=True)
class Form:
    """A ship form, or an aircraft's."""

    of: Particulars
    hull: int
    top_kt: float
    dcc: int
    size: int
    change_kt: float
    mounts: tuple[Mount, ...]

    @property
    def name(self) -> str:
        return self.of.name

    @property
    def role(self) -> str:
        return self.of.role

    @property
    def flies(self) -> bool:
        return self.of.role in AIR_ROLES

    @property
    def strikes(self) -> bool:
        """It is drawn with the strike card, and guns find it as hard to hit as a missile."""
        return self.of.role in ("strike", "fighter", "jammer")

    @property
    def dives(self) -> bool:
        return self.of.submerged_hull > 0

    @property
    def ashore(self) -> bool:
        return self.of.role == "battery"

    @property
    def civilian(self) -> bool:
        """An oiler handles like a merchant ship, but has a naval crew."""
        return self.of.navy in ("pirate", "merchant") and self.of.role != "oiler"

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for mount in self.mounts for weapon in mount.weapons}

    @cached_property
    def directors(self) -> dict[str, Director]:
        return {m.director: m.control for m in self.mounts if m.control != "local"}


class Book:
    def __init__(self, tables: Tables) -> None:
        self.search = validated(Search, tables["search"], "search")
        self.movement = validated(Movement, tables["movement"], "movement")
        self.combat = validated(Combat, tables["combat"], "combat")
        self.damage = validated(Damage, tables["damage"], "damage")
        radar = tables["search"]["radar_nm"]
        self.radars: dict[str, Reach] = {
            name: dict(zip(radar["columns"][1:], reach, strict=True))
            for name, *reach in radar["rows"]
        }
        self.sonars = self.search.sonar_nm
        self.weapons = read_entries(Weapon, tables["weapons"])
        classes = read_entries(Particulars, tables["ships"] | tables["aircraft"])
        self.forms = {name: self._form(particulars) for name, particulars in classes.items()}
        self.reach_nm = self.movement.contact.reach_nm

    def form(self, typed: str) -> Form:
        return look_up(self.forms, typed, "class")

    def crew_modifier(self, crew: str) -> int:
        return self.combat.crews[crew].modifier

    def sea(self, sea_state: int) -> Sea:
        return row_for(self.movement.sea_states, sea_state)

    def hull_points(self, tons: float, yard: str, carrier: bool = False) -> int:
        design = self.movement.design
        points = tons / design.tons_per_hull_point[yard]
        return max(1, half_up(points * design.carrier_hull_pct / 100 if carrier else points))

    def rated_kt(self, knots: float) -> int:
        """To the nearest half inch a turn, with quarters going down."""
        step = self.movement.design.speed_step_kt
        return math.ceil(round(knots / step - 0.5, 6)) * step

    def damage_control(self, crew: int, yard: str) -> int:
        return max(1, half_up(crew / self.movement.design.crew_per_dcc[yard]))

    def _form(self, of: Particulars) -> Form:
        hull = of.hull or self.hull_points(of.tons, of.yard, of.role == "carrier")
        self._check(of)
        sizes = self.movement.size_classes
        row: Handling = next((row for row in sizes if hull <= row.hull_to(of.yard)), sizes[-1])
        if of.navy == "merchant":
            row = self.movement.merchants
        size, change_kt = (0, of.knots) if of.role == "speedboat" else (row.size, row.change_kt)
        dcc = self.damage_control(of.crew, of.yard) if of.dcc is None else of.dcc
        return Form(of, hull, self.rated_kt(of.knots), dcc, size, change_kt, self._mounts(of))

    def _check(self, of: Particulars) -> None:
        """A group's own classes must name things that exist."""
        arms = [name for group in of.mounts for name in ([group.gun] if group.gun else group.load)]
        named: tuple[tuple[str, list[str], Collection[str]], ...] = (
            ("weapon", arms, self.weapons),
            ("radar", [radar for radar in (of.air_radar, of.surface_radar) if radar], self.radars),
            ("sonar", of.sonars, self.sonars),
            ("arc", [arc for group in of.mounts for arc in group.arcs], self.combat.arcs_deg),
        )
        for kind, names, known in named:
            for name in (name for name in names if name not in known):
                hint = suggestion(name, known)
                raise Refusal(f"{of.name}: there is no {kind} “{shorten(name)}”.{hint}")
        for group in of.mounts:
            if bool(group.gun) == bool(group.load):
                raise Refusal(f"{of.name}: a mount has either a `gun` or a `load`.")
            if group.gun and self.weapons[group.gun].kind != WeaponKind.GUN:
                raise Refusal(f"{of.name}: {group.gun} is not a gun, and needs a `load`.")
        if of.role in AIR_ROLES and not (of.range_nm and of.knots):
            raise Refusal(f"{of.name}: an aircraft needs `knots` and `range_nm`.")

    def _mounts(self, of: Particulars) -> tuple[Mount, ...]:
        mounts = []
        titles = [group.name or group.gun or next(iter(group.load), "") for group in of.mounts]
        for place, group in enumerate(of.mounts):
            names = [group.gun] if group.gun else list(group.load)
            weapons, title = tuple(self.weapons[name] for name in names), titles[place]
            twin = f" {chr(ord('A') + titles[:place].count(title))}" * (titles.count(title) > 1)
            control = "local" if of.role in AIR_ROLES else _control(weapons)
            for number, arc in enumerate(group.arcs or [""]):
                again = "2" * (arc in group.arcs[:number])
                name = f"{title} ({arc}{again})" if arc else title + twin
                mounts.append(
                    Mount(name, title + twin, control, weapons, group.load, group.rof, arc)
                )
        return tuple(mounts)


open_book = cached(Book)


def _control(weapons: tuple[Weapon, ...]) -> Director:
    if all(weapon.local for weapon in weapons):
        return "local"
    if not any(Domain.AIR in weapon.targets for weapon in weapons):
        return "A"
    return "A or D" if any(weapon.damage for weapon in weapons) else "D"

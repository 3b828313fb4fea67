"""The tables in `data/`, typed. Ship forms are worked out here by the book's design formulae."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from game.core.contacts import Domain
from game.core.errors import Refusal
from game.core.files import validated
from game.core.model import Frozen
from game.core.reference import Tables
from game.core.text import shorten, squash, suggestion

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


class Weapon(Frozen):
    name: str
    source: str
    printed: list[str] = []
    kind: Literal["missile", "gun", "ciws", "bomb", "torpedo", "charge"]
    targets: list[Domain]
    range_nm: float = 0
    needs: int = 0
    needs_fast: int = 0
    needs_slow: int = 0
    damage: str = ""
    gun_modifier: int = 0
    radar: bool = True
    anti_radar: bool = False
    local: bool = False
    speed_kt: float = 0
    slow_kt: float = 0
    turns: int = 0
    guidance: Literal["", "straight", "homing", "wire", "wire, then homing"] = ""
    carry_nm: float = 0
    short_nm: float = 0

    @property
    def reach_nm(self) -> float:
        return self.range_nm or self.carry_nm or round(run_nm(self.speed_kt) * self.turns, 2)

    @property
    def is_sam(self) -> bool:
        return self.kind == "missile" and "missile" in self.targets

    @property
    def under_water(self) -> bool:
        return self.kind in ("torpedo", "charge")


class MountGroup(Frozen):
    name: str = ""
    gun: str = ""
    load: dict[str, int] = {}
    rof: int = 1
    arcs: list[str] = []


class Particulars(Frozen):
    """One entry of `ships.toml` or `aircraft.toml`."""

    name: str
    source: str
    printed: list[str] = []
    navy: str
    role: str
    yard: Yard = "western"
    tons: int = 0
    knots: float
    crew: int = 0
    hull: int | None = None
    submerged_hull: int = 0
    dcc: int | None = None
    engines: int = 4
    air_radar: str = ""
    surface_radar: str = ""
    sonars: list[str] = []
    ecm: int = 0
    tcm: int = 0
    radar_stealth: int = 0
    sonar_stealth: int = 0
    nuclear: bool = False
    fast_craft: bool = False
    hydrofoil: bool = False
    carried: bool = False
    hangar: int = 0
    deck: int = 1
    least_kt: float = 0
    range_nm: float = 0
    stealthy: bool = False
    vstol: bool = False
    supersonic: bool = False
    mounts: list[MountGroup] = []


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
        return self.of.navy in ("pirate", "merchant")

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for mount in self.mounts for weapon in mount.weapons}

    @cached_property
    def directors(self) -> dict[str, Director]:
        return {m.director: m.control for m in self.mounts if m.control != "local"}


class Book:
    def __init__(self, tables: Tables) -> None:
        self.search: dict[str, Any] = tables["search"]
        self.movement: dict[str, Any] = tables["movement"]
        self.combat: dict[str, Any] = tables["combat"]
        self.damage: dict[str, Any] = tables["damage"]
        self.weapons = {
            name: validated(Weapon, {"name": name, **entry}, name)
            for name, entry in tables["weapons"].items()
        }
        self.forms = {
            name: self._form(validated(Particulars, {"name": name, **entry}, name))
            for name, entry in (tables["ships"] | tables["aircraft"]).items()
        }
        self.reach_nm: float = self.movement["contact"]["reach_nm"]

    def form(self, typed: str) -> Form:
        for name, form in self.forms.items():
            if squash(name) == squash(typed):
                return form
        raise Refusal(f"There is no class “{shorten(typed)}”.{suggestion(typed, self.forms)}")

    def crew_modifier(self, crew: str) -> int:
        return int(self.combat["crews"][crew]["modifier"])

    def sea(self, sea_state: int) -> dict[str, Any]:
        return row_for(self.movement["sea_states"], sea_state)

    def hull_points(self, tons: float, yard: str, carrier: bool = False) -> int:
        design = self.movement["design"]
        points = tons / design["tons_per_hull_point"][yard]
        return max(1, _nearest(points * design["carrier_hull_pct"] / 100 if carrier else points))

    def rated_kt(self, knots: float) -> int:
        """To the nearest half inch a turn, with quarters going down."""
        step: int = self.movement["design"]["speed_step_kt"]
        return math.ceil(round(knots / step - 0.5, 6)) * step

    def damage_control(self, crew: int, yard: str) -> int:
        return max(1, _nearest(crew / self.movement["design"]["crew_per_dcc"][yard]))

    def _form(self, of: Particulars) -> Form:
        hull = of.hull or self.hull_points(of.tons, of.yard, of.role == "carrier")
        sizes = self.movement["size_classes"]
        row = next(row for row in sizes["rows"] if hull <= row[f"{of.yard}_hull_to"])
        size, change_kt = row["size"], row["change_kt"]
        if of.navy == "merchant":
            size, change_kt = sizes["merchant_size"], sizes["merchant_change_kt"]
        elif of.role == "speedboat":
            size, change_kt = 0, of.knots
        dcc = self.damage_control(of.crew, of.yard) if of.dcc is None else of.dcc
        return Form(of, hull, self.rated_kt(of.knots), dcc, size, change_kt, self._mounts(of))

    def _mounts(self, of: Particulars) -> tuple[Mount, ...]:
        mounts = []
        titles = [group.name or group.gun or next(iter(group.load), "") for group in of.mounts]
        for place, group in enumerate(of.mounts):
            names = [group.gun] if group.gun else list(group.load)
            for name in names:
                if name not in self.weapons:
                    hint = suggestion(name, self.weapons)
                    raise Refusal(f"{of.name}: there is no weapon “{shorten(name)}”.{hint}")
            weapons, title = tuple(self.weapons[name] for name in names), titles[place]
            twin = f" {'ABCDEFGH'[titles[:place].count(title)]}" * (titles.count(title) > 1)
            control = "local" if of.role in AIR_ROLES else _control(weapons)
            for number, arc in enumerate(group.arcs or [""]):
                again = "2" * (arc in group.arcs[:number])
                name = f"{title} ({arc}{again})" if arc else title + twin
                mounts.append(
                    Mount(name, title + twin, control, weapons, group.load, group.rof, arc)
                )
        return tuple(mounts)


def row_for(table: dict[str, Any], value: int) -> dict[str, Any]:
    """The first row that reaches `value`, or else the last."""
    rows: list[dict[str, Any]] = table["rows"]
    return next((row for row in rows if value <= row["up_to"]), rows[-1])


def _control(weapons: tuple[Weapon, ...]) -> Director:
    if all(weapon.local for weapon in weapons):
        return "local"
    if not any("air" in weapon.targets for weapon in weapons):
        return "A"
    return "A or D" if any(weapon.damage for weapon in weapons) else "D"


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)

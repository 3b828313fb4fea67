"""The book's arithmetic. The engine, the staff's odds and the calculators all call these."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from game.core.knowledge.events import Step, Workings
from game.core.rules.modifiers import Modifiers
from game.rulesets.sbg.book import Book, Weapon, WeaponKind, within
from game.rulesets.sbg.book.tables import Reach, row_for


class Need(Modifiers):
    """A d20 test: a base number, and modifiers to the die."""

    def __init__(self, label: str, base: int, rule: str) -> None:
        super().__init__(rule)
        self.label, self.base = label, base
        self._secret = ""

    def hide(self, label: str, value: int) -> Self:
        """A modifier that the side rolling may not know, not even that it is 0."""
        self._secret = label
        return self.plus(label, value, secret=True)

    @property
    def needed(self) -> int:
        return self.base - self.total

    @property
    def chance_pct(self) -> int:
        """No roll succeeds or fails by itself (rule 4)."""
        return 5 * max(0, min(20, 21 - self.needed))

    def steps(self, in_full: bool = True) -> list[Step]:
        known = in_full or not self._secret
        last = ("Needed on a d20", f"{self.needed}+") if known else (self._secret, "not known")
        return [self.step(self.label, f"{self.base}+"), *self.terms(in_full), self.step(*last)]

    def workings(self, roll: int) -> Workings:
        return Workings(
            steps=self.steps(),
            chance_pct=self.chance_pct,
            roll=f"d20 = {roll}",
            success=roll >= self.needed,
        )


# Dice


def roll_dice(book: Book, notation: str, d6: Callable[[], int]) -> int:
    """`3D6+2`, or a fractional die such as `1/3D6`."""
    if faces := book.combat.fractional_dice.get(notation):
        return int(faces[d6() - 1])
    count, bonus = _whole_dice(notation)
    return sum(d6() for _ in range(count)) + bonus


def mean_of(book: Book, notation: str) -> float:
    if faces := book.combat.fractional_dice.get(notation):
        return sum(faces) / 6
    count, bonus = _whole_dice(notation)
    return 3.5 * count + bonus


def _whole_dice(notation: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)D6(?:\+(\d+))?", notation)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


# Search


def bands(row: Reach, active: bool) -> list[tuple[int, float]]:
    """A sensor's numbers and ranges in one mode, nearest first."""
    mode = "active" if active else "passive"
    found = [(int(key.split()[1][:-1]), nm) for key, nm in row.items() if key.startswith(mode)]
    return sorted(found, key=lambda band: band[1])


def reach_of(row: Reach, active: bool) -> float:
    return max((nm for _, nm in bands(row, active)), default=0)


def _banded(name: str, row: Reach, active: bool, range_nm: float, rule: str) -> Need | None:
    for needs, limit_nm in bands(row, active):
        if within(range_nm, limit_nm):
            mode = "active" if active else "passive"
            return Need(f"{name}, {mode}, within {limit_nm:g} nm", needs, rule)
    return None


@dataclass(frozen=True)
class Echo:
    """What a target offers to radar."""

    radiating: bool = True
    near_land: bool = False
    stealth: int = 0
    stealth_aircraft: bool = False
    over_land: bool = False
    off_board_missile: bool = False


def radar_need(
    book: Book,
    radar: str,
    active: bool,
    range_nm: float,
    echo: Echo,
    jammed: bool = False,
    active_radars: int = 0,
) -> Need | None:
    """None beyond the radar's reach."""
    need = _banded(f"Radar {radar}", book.radars[radar], active, range_nm, "2.2")
    if need is None:
        return None
    table = book.search.radar_modifiers
    need.plus("Target's radar is passive", table.passive_target, not echo.radiating)
    need.plus("Target is close inshore", table.near_land, echo.near_land)
    need.plus("Target's shaping", -echo.stealth)
    need.plus("Missile launched off board", table.off_board_missile, echo.off_board_missile)
    need.plus("Jammed", table.jammed, jammed)
    if echo.stealth_aircraft:
        need.plus("Stealth aircraft over land", table.stealth_over_land, echo.over_land)
        need.plus("Stealth aircraft over water", table.stealth_over_water, not echo.over_land)
        need.plus("Active radars", active_radars * table.each_active_radar_against_stealth)
    return need


@dataclass(frozen=True)
class Noise:
    """What a target offers to sonar."""

    speed_kt: float
    submerged: bool = False
    loud: bool = False
    """It fired or pinged last turn."""
    changed_depth: bool = False
    stealth: int = 0


def sonar_need(
    book: Book,
    sonar: str,
    active: bool,
    range_nm: float,
    noise: Noise,
    own_kt: float = 0,
    crew: str = "average",
    land_between: bool = False,
) -> Need | None:
    """None beyond the sonar's reach. A type P only ever listens."""
    row = book.sonars[sonar]
    need = _banded(f"Sonar {sonar}", row, active and bool(bands(row, True)), range_nm, "2.6")
    if need is None:
        return None
    table = book.search.sonar_modifiers
    need.plus("Target's speed", _speed_noise(book, noise.speed_kt))
    need.plus("Own speed", -_speed_noise(book, own_kt))
    if noise.submerged and not noise.changed_depth:
        creeping = 0 < noise.speed_kt <= table.silent_up_to_kt
        need.plus("Target is lying still", table.stationary, noise.speed_kt == 0)
        need.plus("Target is running silent", table.silent, creeping and not noise.loud)
    need.plus("Target's quieting", -noise.stealth)
    need.plus("Land between", table.land_between, land_between)
    return need.plus("Crew", book.crew_modifier(crew))


def _speed_noise(book: Book, speed_kt: float) -> int:
    table = book.search.sonar_modifiers
    if speed_kt > table.very_fast_over_kt:
        return int(table.very_fast)
    return int(table.fast) if speed_kt > table.fast_over_kt else 0


# Movement


def turn_share(book: Book, change_deg: float) -> float:
    """The share of its marked speed that a vessel makes good while changing course."""
    table = book.movement.turns
    if abs(change_deg) <= table.free_to_deg:
        return 1.0
    return (table.about_pct if abs(change_deg) >= table.about_from_deg else table.hard_pct) / 100


def whole_steps_kt(book: Book, speed_kt: float) -> int:
    """Rounded down to half an inch a turn."""
    step = book.movement.design.speed_step_kt
    return math.floor(round(speed_kt / step, 6)) * step


def in_arc(book: Book, arc: str, relative_deg: float) -> bool:
    if not arc:
        return True
    start, end = book.combat.arcs_deg[arc]
    return (round(relative_deg) - start) % 360 < (end - start) % 360


# Fire


@dataclass(frozen=True)
class Aimer:
    """The circumstances of whoever fires."""

    crew: str = "average"
    jammed: bool = False
    local: bool = False
    """A gun that has lost its director."""
    sea_state: int = 0


def attack_need(
    book: Book,
    weapon: Weapon,
    aimer: Aimer,
    ecm: int = 0,
    tcm: int = 0,
    stopped: bool = False,
    near_land: bool = False,
) -> Need:
    """One round at a vessel. ECM counts against missiles and TCM against torpedoes."""
    table = book.combat.accuracy
    base = book.combat.local_control.ship if aimer.local else weapon.needs
    rule = {WeaponKind.TORPEDO: "4.8", WeaponKind.CHARGE: "3.5"}.get(weapon.kind, "4.4")
    need = _aimed(book, weapon, aimer, base, rule)
    need.plus("Target is dead in the water", table.dead_in_the_water, stopped)
    if weapon.kind == WeaponKind.MISSILE:
        need.plus("Target is close inshore", table.ecm_near_land, near_land)
        need.hide("Target's ECM", -ecm)
    elif weapon.kind == WeaponKind.TORPEDO:
        need.hide("Target's TCM", -tcm)
    return need


def air_need(
    book: Book, weapon: Weapon, aimer: Aimer, fast: bool, missile: Weapon | None = None
) -> Need:
    """One round at a missile or an aircraft. Missiles and strike aircraft are `fast`."""
    base = weapon.needs
    if aimer.local:
        table = book.combat.local_control
        base = table.missile_or_strike if fast else table.other_aircraft
    elif weapon.kind != WeaponKind.MISSILE:
        base = (weapon.needs_fast if fast else weapon.needs_slow) or weapon.needs_slow
    need = _aimed(book, weapon, aimer, base, "4.5" if missile else "4.7")
    if missile and weapon.kind == WeaponKind.GUN:
        need.plus(f"{missile.name}'s speed", missile.gun_modifier)
    return need


def _aimed(book: Book, weapon: Weapon, aimer: Aimer, base: int, rule: str) -> Need:
    need = Need(weapon.name + " in local control" * aimer.local, base, rule)
    need.plus("Crew", book.crew_modifier(aimer.crew))
    by_radar = weapon.radar and not aimer.local
    need.plus("Jammed", book.combat.accuracy.jammed, aimer.jammed and by_radar)
    return need.plus(
        "Heavy sea",
        book.sea(aimer.sea_state).guns,
        weapon.kind in (WeaponKind.GUN, WeaponKind.CIWS),
    )


def bulk_kills(book: Book, shots: int, roll: int, attacker: str, defender: str) -> int:
    """How many of a ship's defensive shots tell, on a 2D6 `roll` and the two crews."""
    net = roll + book.crew_modifier(attacker) - book.crew_modifier(defender)
    return shots - int(shots * row_for(book.combat.bulk_defence, net).miss_pct // 100)


# Damage and morale


def magazine_points(hull: int, d6: int) -> int:
    return -(-hull * d6 // 10)


def repair_need(book: Book, fault: str, crew: str, attempt: int, dcc: int) -> Need:
    """`attempt` counts from 1 in each turn."""
    need = Need(f"Repair {fault}", book.damage.repair_needs[fault], "6.3")
    return need.plus("Crew", book.crew_modifier(crew)).plus("Overstretched", min(0, dcc - attempt))


def morale_need(book: Book, crew: str, damage_pct: float, troubles: list[str]) -> Need:
    """`troubles` are keys of the morale table."""
    table = book.damage.morale
    need = Need(f"Morale of {crew} crew", book.combat.crews[crew].morale, "7.1")
    levels = (
        ("damage_100_pct", damage_pct >= 100),
        ("damage_over_80_pct", damage_pct > 80),
        ("damage_over_60_pct", damage_pct > 60),
        ("damage_from_50_pct", damage_pct >= 50),
    )
    if band := next((key for key, reached in levels if reached), None):
        need.plus("Damage", -table[band])
    for trouble in troubles:
        need.plus(trouble.replace("_", " ").capitalize(), -table[trouble])
    return need


@dataclass(frozen=True)
class Plight:
    damage_pct: float
    escorted: bool = False
    boardable: bool = False
    """A merchant or pirate with an enemy near enough to take her, and no escort nearer."""


def morale_result(book: Book, need: Need, roll: int, plight: Plight) -> str:
    """Rules 7.2 and 7.3. However badly a crew fails, it gives up only with cause."""
    short, table = need.needed - roll, book.damage.morale_failures
    if short <= 0:
        return "steady"
    if short >= table.gives_up_from and plight.boardable:
        return "surrenders"
    if short >= table.gives_up_from and plight.damage_pct >= table.abandons_from_pct:
        return "abandons ship"
    if plight.escorted and not plight.damage_pct:
        return "shaken"
    return "withdrawing" if short >= table.withdraws_from else "shaken"

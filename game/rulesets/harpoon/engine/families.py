"""The families of weapon and sensor that a scenario's forces carry and have a target for."""

from collections.abc import Iterator
from dataclasses import dataclass

from game.core.knowledge.contacts import Domain
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import (
    Platform,
    PlatformKind,
    Sensor,
    SensorKind,
    Weapon,
    WeaponKind,
)
from game.rulesets.harpoon.engine.context import Rules
from game.rulesets.harpoon.formulas.water import TOWING_DEPTH_M

_WEAPONS = {
    WeaponKind.MISSILE: "anti-ship missile",
    WeaponKind.SAM: "SAM",
    WeaponKind.AAM: "air-to-air missile",
    WeaponKind.GUIDED: "guided air-to-surface weapon",
    WeaponKind.ARM: "anti-radar missile",
    WeaponKind.CLUSTER: "cluster bomb",
    WeaponKind.CANNON: "aircraft cannon",
    WeaponKind.STANDOFF: "standoff ASW weapon",
    WeaponKind.CHARGE: "depth charge",
    WeaponKind.CHAFF: "chaff corridor",
}
_TORPEDOES = {"wake": "wake-homing torpedo", "none": "straight-running torpedo"}
_SONARS = {"dipping": "dipping sonar", "buoy": "sonobuoy"}
_SENSORS = {
    SensorKind.MAD: "MAD",
    SensorKind.DESIGNATOR: "laser designator",
    SensorKind.CAMERA: "sight",
}
_FITTINGS = ("ESM", "sight", "periscope", "intercept receiver", "noise jammer")
"""These have no catalogue entry, and the engine records them under these names."""
_ABOVE_WATER: set[Domain] = {Domain.SURFACE, Domain.AIR, Domain.LAND}


def weapon_family(weapon: Weapon) -> str:
    if weapon.kind == WeaponKind.TORPEDO:
        return _TORPEDOES.get(weapon.guidance, "homing torpedo")
    return _WEAPONS.get(weapon.kind, weapon.kind)


def sensor_family(sensor: Sensor) -> str:
    if sensor.kind == SensorKind.RADAR:
        return "air-search radar" if sensor.air else "surface-search radar"
    if sensor.kind == SensorKind.SONAR:
        return "towed array" if sensor.towed else _SONARS.get(sensor.array, "hull sonar")
    return _SENSORS.get(sensor.kind, sensor.kind)


def in_play(rules: Rules) -> dict[str, list[str]]:
    """Each family, with the names under which the engine records a use of it."""
    forces = {side: list(_fits(rules, side)) for side in rules.scenario.playable}
    families: set[str] = set()
    for side, own in forces.items():
        foe = _foe(own, [fit for other in forces if other != side for fit in forces[other]])
        for fit in own:
            families |= {weapon_family(one) for one in fit.weapons if _has_target(one, foe)}
            families |= {sensor_family(one) for one in fit.sensors if _finds(rules, fit, one, foe)}
            families |= _fittings(fit.platform, foe)
    named = [(name, name) for name in _FITTINGS]
    named += [(weapon_family(one), one.name) for one in rules.book.weapons.values()]
    named += [(sensor_family(one), one.name) for one in rules.book.sensors.values()]
    return {
        family: sorted(name for its, name in named if its == family) for family in sorted(families)
    }


@dataclass(frozen=True)
class _Fit:
    """What one unit starts the game with."""

    platform: Platform
    weapons: list[Weapon]
    sensors: list[Sensor]


@dataclass(frozen=True)
class _Foe:
    """What a side is up against."""

    domains: set[Domain]
    aloft: bool
    """Something flies above the sea-skimmers, which an air-search radar can hardly see."""
    radiates: bool
    pings: bool
    bombs: bool


def _fits(rules: Rules, side: str) -> Iterator[_Fit]:
    book = rules.book
    for placed in rules.setup.sides[side].units:
        platform = book.platform(placed.unit_class)
        loadout = platform.loadouts.get(placed.loadout or next(iter(platform.loadouts), ""), {})
        weapons = [
            book.weapons[name]
            for name in [*loadout, *(mount.weapon for mount in platform.mounts)]
            if name not in placed.broken and placed.stores.get(name) != 0
        ]
        sensors = [name for name in platform.sensors if name not in placed.broken]
        sensors += [one.payload for one in weapons if one.kind == WeaponKind.BUOY]
        yield _Fit(platform, weapons, [book.sensors[name] for name in sensors])


def _foe(own: list[_Fit], enemy: list[_Fit]) -> _Foe:
    domains = {fit.platform.domain for fit in enemy}
    kinds = {one.kind for fit in enemy for one in fit.weapons}
    missiles = [one for fit in enemy for one in fit.weapons if one.kind == WeaponKind.MISSILE]
    if not any(fit.platform.domain == Domain.SURFACE for fit in own):
        missiles = []
    return _Foe(
        domains | {Domain.MISSILE} if missiles else domains,
        aloft=Domain.AIR in domains or any(one.altitude != "very low" for one in missiles),
        radiates=any(
            one.kind == SensorKind.RADAR and fit.platform.kind != PlatformKind.SUBMARINE
            for fit in enemy
            for one in fit.sensors
        ),
        pings=any(one.active_nm for fit in enemy for one in fit.sensors),
        bombs=bool(kinds & {"bomb", "cluster", "rockets"}),
    )


def _has_target(weapon: Weapon, foe: _Foe) -> bool:
    if weapon.kind in (WeaponKind.DECOY, WeaponKind.CHAFF):
        return True
    if weapon.kind == WeaponKind.DAZZLER:
        return foe.bombs
    return any(tactics.reach_nm(weapon, domain) for domain in foe.domains)


def _deepest_start_m(rules: Rules) -> int:
    placed = (unit for force in rules.setup.sides.values() for unit in force.units)
    return max((rules.water.depth_m(unit.at) for unit in placed if unit.at), default=0)


def _finds(rules: Rules, fit: _Fit, sensor: Sensor, foe: _Foe) -> bool:
    match sensor.kind:
        case SensorKind.RADAR:
            return (sensor.air and foe.aloft) or (sensor.surface and Domain.SURFACE in foe.domains)
        case SensorKind.SONAR:
            if sensor.towed and _deepest_start_m(rules) < TOWING_DEPTH_M:
                return False
            hears_ships = (
                fit.platform.kind == PlatformKind.SUBMARINE and Domain.SURFACE in foe.domains
            )
            return hears_ships or Domain.SUBMARINE in foe.domains
        case SensorKind.MAD | SensorKind.LIDAR:
            return Domain.SUBMARINE in foe.domains
        case SensorKind.DESIGNATOR:
            return any(one.guidance == "laser" and _has_target(one, foe) for one in fit.weapons)
    return Domain.AIR in foe.domains if sensor.air else bool(foe.domains & _ABOVE_WATER)


def _fittings(platform: Platform, foe: _Foe) -> set[str]:
    boat, in_sight = platform.kind == PlatformKind.SUBMARINE, bool(foe.domains & _ABOVE_WATER)
    fitted = {
        "ESM": platform.esm and foe.radiates,
        "periscope" if boat else "sight": in_sight,
        "intercept receiver": boat and foe.pings,
        "noise jammer": platform.noise_jammer and foe.radiates,
    }
    return {name for name, useful in fitted.items() if useful}

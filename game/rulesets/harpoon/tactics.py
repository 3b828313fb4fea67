"""Which weapon serves against what, and how far. The engine and the staff agree through this."""

from collections.abc import Iterable

from game.core.geo.sphere import Point, distance_nm
from game.core.knowledge.contacts import Bearing, Contact, Domain
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.book.catalogue import Altitude, Platform, Weapon, WeaponKind
from game.rulesets.harpoon.formulas.flight import level

GUNS = "guns"
CHARTED_POINTS = 100
FOUL_RANGE_NM = 8
GLIDE_KT = 450
SAM_SURFACE_NM = 15
DROP_NM = 0.5
LAST_RUN_NM = 0.75
"""House: a ship this close runs over a submarine within the turn."""
OWN_BEARING_NM = 10
"""A bearing taken from farther off than this is no use to the ship that fires."""
_OVERHEAD = (
    WeaponKind.BOMB,
    WeaponKind.CLUSTER,
    WeaponKind.ROCKETS,
    WeaponKind.CANNON,
    WeaponKind.CHARGE,
)
_AGAINST: dict[Domain, tuple[str, ...]] = {
    Domain.SURFACE: (
        "missile",
        "guided",
        "torpedo",
        "bomb",
        "cluster",
        "rockets",
        "gun",
        "arm",
        "sam",
    ),
    Domain.LAND: ("guided", "arm", "bomb", "cluster", "rockets", "gun"),
    Domain.SUBMARINE: ("standoff", "torpedo", "mortar", "charge"),
    Domain.AIR: ("aam", "sam", "cannon", "gun"),
    Domain.MISSILE: ("aam", "sam", "gun"),
    Domain.TORPEDO: (),
    Domain.UNKNOWN: ("torpedo", "missile", "standoff"),
}
"""Best first."""


def reach_nm(weapon: Weapon, domain: Domain, altitude: Altitude | None = None) -> float:
    """0 if it cannot attack that kind of target. `altitude` is a launching aircraft's."""
    strafing = weapon.kind == WeaponKind.CANNON and domain in (Domain.SURFACE, Domain.LAND)
    if weapon.kind not in _AGAINST[domain] and not strafing:
        return 0
    if weapon.infantry and domain == Domain.LAND:
        return 0
    if weapon.kind == WeaponKind.GUN:
        return weapon.air_nm if domain in (Domain.AIR, Domain.MISSILE) else weapon.range_nm
    if weapon.kind == WeaponKind.SAM and domain == Domain.SURFACE:
        return min(weapon.range_nm, SAM_SURFACE_NM) if weapon.damage else 0
    if weapon.kind == WeaponKind.TORPEDO:
        bites = {Domain.SURFACE: weapon.damage, Domain.SUBMARINE: weapon.submarine_damage}.get(
            domain, 1
        )
        if not bites or (weapon.guidance == "none" and domain == Domain.SUBMARINE):
            return 0
        return DROP_NM if altitude else max(weapon.range_nm, weapon.slow_nm)
    if weapon.kind in (WeaponKind.BOMB, WeaponKind.CLUSTER):
        return DROP_NM
    if altitude is None and weapon.kind in (WeaponKind.MORTAR, WeaponKind.CHARGE):
        return max(weapon.range_nm, LAST_RUN_NM)
    if altitude is None:
        return weapon.range_nm
    if (
        weapon.kind == WeaponKind.GUIDED
        and weapon.guidance != "command"
        and weapon.speed_kt <= GLIDE_KT
    ):
        return weapon.range_nm * (0.25, 0.25, 0.5, 1, 1)[level(altitude)]
    lofted = weapon.kind == WeaponKind.AAM or level(weapon.altitude) >= 3
    return weapon.range_nm / (2 if lofted and level(altitude) <= 1 else 1)


def nearest_bearing(contact: Contact, point: Point) -> Bearing:
    """Of a track's bearings, the one taken from nearest to there."""
    return min(contact.last.bearings, key=lambda line: distance_nm(line.origin, point))


def needs_run(weapon: Weapon, platform: Platform) -> bool:
    """An aircraft must fly over the target to use it."""
    return platform.flies and (weapon.kind in _OVERHEAD or weapon.kind == WeaponKind.TORPEDO)


def ranked(
    book: Book, names: Iterable[str], domain: Domain, altitude: Altitude | None = None
) -> list[Weapon]:
    """The weapons that can attack that kind of target, best first."""
    kinds = _AGAINST[domain]
    weapons = [book.weapons[name] for name in names if name in book.weapons]
    return sorted(
        (weapon for weapon in weapons if reach_nm(weapon, domain, altitude)),
        key=lambda weapon: (
            kinds.index(weapon.kind) if weapon.kind in kinds else len(kinds),
            # What may be a submarine needs a weapon that can hit either.
            domain == Domain.UNKNOWN and not (weapon.damage and weapon.submarine_damage),
            -weapon.range_nm,
        ),
    )


def for_aiming(weapons: Iterable[Weapon], domain: Domain) -> list[Weapon]:
    """What a pilot can put on one part of an airfield, or on a ship's parked aircraft."""
    kinds = ("bomb", "cluster", "rockets", "cannon") if domain == Domain.LAND else ("cannon",)
    return [weapon for weapon in weapons if weapon.kind in kinds]


def in_reach(
    weapons: Iterable[Weapon], domain: Domain, range_nm: float, altitude: Altitude | None = None
) -> list[Weapon]:
    return [one for one in weapons if one.least_nm <= range_nm <= reach_nm(one, domain, altitude)]


def effective_nm(weapon: Weapon, domain: Domain, altitude: Altitude | None = None) -> float:
    """Where a captain left to himself opens fire, allowing for a target that runs."""
    reach = reach_nm(weapon, domain, altitude)
    if reach <= DROP_NM:
        return reach
    if weapon.kind == WeaponKind.TORPEDO:
        return min(reach, weapon.range_nm) * 0.5
    return reach * (0.7 if weapon.kind == WeaponKind.AAM else 0.95)


def salvo_for(weapon: Weapon, contact: Contact) -> int:
    """How many a target deserves, by what is known of it (house)."""
    words = contact.last.words
    if weapon.kind == WeaponKind.GUN:
        return 6
    if weapon.kind in (WeaponKind.BOMB, WeaponKind.CLUSTER, WeaponKind.ROCKETS, WeaponKind.CHARGE):
        return 99
    if weapon.kind == WeaponKind.TORPEDO:
        return 4 if weapon.guidance == "none" else 2
    if weapon.kind == WeaponKind.MISSILE and "merchant" not in words:
        return 96 if "carrier" in words or "large" in words else 6 if "medium" in words else 2
    return 1 if weapon.kind in (WeaponKind.STANDOFF, WeaponKind.CANNON) else 2

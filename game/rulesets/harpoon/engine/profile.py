"""What a unit is like at this moment: its speed, signature, sensors and weapons."""

from collections import Counter

from game.core.knowledge.contacts import UnitState
from game.rulesets.harpoon.book.catalogue import (
    NOISES,
    Mount,
    Noise,
    Platform,
    PlatformKind,
    Sensor,
    SensorKind,
    Size,
    WeaponKind,
)
from game.rulesets.harpoon.engine.context import Rules
from game.rulesets.harpoon.formulas import damage, flight, movement, radar, sonar
from game.rulesets.harpoon.state import MAST_KT, Craft

STREAMING_KT = 15
TOWING_KT = 30
HEAVY_DAMAGE_KT = 15
ULTRA_QUIET_KT = 3
FLAT_BATTERY_KT = 3
_AIR_TO_AIR = (
    WeaponKind.AAM,
    WeaponKind.CANNON,
    WeaponKind.TANK,
    WeaponKind.BUOY,
    WeaponKind.DECOY,
    WeaponKind.CHAFF,
)


def points(rules: Rules, craft: Craft) -> int:
    platform = rules.platform(craft)
    return 1 if platform.flies else damage.damage_points(rules.book, platform)


def top_kt(rules: Rules, craft: Craft, now: int) -> float:
    """An aircraft's is without afterburner."""
    platform, harm, boat = rules.platform(craft), craft.harm, craft.boat
    if craft.flight:
        skimming = flight.level(craft.flight.altitude) == 0
        return min(platform.speed_kt, flight.LOW_FLYING_KT) if skimming else platform.speed_kt
    if not platform.speed_kt or harm.sinks_s is not None:
        return 0
    full = platform.surfaced_kt if boat and not craft.submerged else platform.speed_kt
    limits = [full]
    if harm.points or harm.engine_hits:
        dp = points(rules, craft)
        limits.append(damage.damaged_speed_kt(rules.book, full, dp, harm.points, harm.engine_hits))
    if not craft.submerged:
        sea_state = rules.setup.weather.sea_state
        limits.append(movement.sea_limit_kt(rules.book, platform.hull, full, sea_state))
    if harm.rudder:
        limits.append(round(full / 3))
    if max(harm.fires + harm.floods, default=0) >= 4:
        limits.append(HEAVY_DAMAGE_KT)
    if craft.towed_s is not None:
        limits.append(STREAMING_KT if now < craft.towed_s else TOWING_KT)
    if boat and craft.submerged:
        if boat.ultra_quiet:
            limits.append(ULTRA_QUIET_KT)
        if snorkelling(craft):
            limits.append(MAST_KT)
        elif platform.battery and boat.battery <= 0:
            limits.append(FLAT_BATTERY_KT)
    return min(limits)


def snorkelling(craft: Craft) -> bool:
    return craft.boat is not None and craft.boat.snorkel and craft.boat.depth == "periscope"


def above_water(craft: Craft) -> bool:
    return not craft.submerged or craft.masts_up


def in_cloud(craft: Craft) -> bool:
    """Hiding (4.5.7). The layer can be reached from just above it or below."""
    state = craft.flight
    if state is None or not state.seeks_cloud or craft.state != UnitState.ACTIVE:
        return False
    return state.altitude in ("low", "medium") and not (state.returning or state.hovering)


def height(platform: Platform, craft: Craft) -> str:
    """Its row of the horizon table."""
    if craft.flight:
        return f"{craft.flight.altitude} altitude"
    if craft.boat:
        return "mast" if craft.submerged else "very small"
    return "low altitude" if platform.kind == PlatformKind.SITE else platform.hull


def signature(rules: Rules, craft: Craft) -> Size:
    platform = rules.platform(craft)
    if craft.boat:
        one_mast = craft.submerged and not (craft.boat.snorkel or craft.radar)
        return "very small" if one_mast else "small"
    size = platform.signature or platform.size
    if craft.harm.points and platform.signature:
        dp = points(rules, craft)
        size = damage.damaged_signature(platform.size, size, dp, craft.harm.points)
    if craft.flight and size in ("very small", "stealth") and _hung(rules, craft):
        size = "small"  # 4.2.2.1
    return radar.enhanced(size) if craft.blip else size


def _hung(rules: Rules, craft: Craft) -> bool:
    stores = (rules.book.weapons[name] for name, left in craft.stores.items() if left)
    return any(one.kind not in (WeaponKind.CANNON, WeaponKind.BUOY) for one in stores)


def noise(platform: Platform, craft: Craft) -> Noise:
    return NOISES[min(1, NOISES.index(platform.noise))] if craft.harm.noisy else platform.noise


def levels_down(rules: Rules, craft: Craft) -> int:
    return movement.levels_down(rules.book, craft.boat.depth) if craft.boat else 0


def cavitating(rules: Rules, craft: Craft) -> bool:
    """From speed alone (4.4.5.1.1)."""
    platform = rules.platform(craft)
    from_kt = sonar.cavitation_kt(rules.book, noise(platform, craft), levels_down(rules, craft))
    return not platform.pumpjet and craft.speed_kt >= from_kt


def esm(rules: Rules, craft: Craft) -> int:
    """Its generation. A missile that homes on radars serves as the simplest kind (5.3.11)."""
    if (fitted := rules.platform(craft).esm) or not craft.flight:
        return fitted
    hung = (rules.book.weapons[name] for name, left in craft.stores.items() if left)
    return int(any(weapon.kind == WeaponKind.ARM or weapon.passive for weapon in hung))


def sensors(rules: Rules, craft: Craft, kind: SensorKind) -> list[Sensor]:
    fitted = rules.book.fitted(craft.unit_class, kind)
    broken = craft.harm.broken
    return [sensor for sensor in fitted if sensor.name not in broken] if broken else fitted


def radars_on(rules: Rules, craft: Craft) -> list[Sensor]:
    return sensors(rules, craft, SensorKind.RADAR) if craft.radar and above_water(craft) else []


def mounts(rules: Rules, craft: Craft) -> list[Mount]:
    """Those that can fire, each cut down by what has been knocked out."""
    fitted, harm = rules.platform(craft).mounts, craft.harm
    if harm.magazines_flooded:
        return []
    lost, working = list(harm.broken), []
    for line, _ in harm.lost_mounts:
        lost.remove(fitted[line].weapon)
    for line, mount in enumerate(fitted):
        left, arc = mount.count, mount.arc
        if harm.lost_mounts:
            places = [n for n in range(mount.count) if (line, n) not in harm.lost_mounts]
            arcs = list(dict.fromkeys(_own_arc(rules, mount, place) for place in places))
            left, arc = len(places), arcs[0] if len(arcs) == 1 else arc
        while left and mount.weapon in lost:
            lost.remove(mount.weapon)
            left -= 1
        blind = (
            mount.weapon in harm.no_director
            and rules.book.weapons[mount.weapon].kind != WeaponKind.GUN
        )
        if left and not blind and (not mount.rounds or craft.stores.get(mount.weapon)):
            cut = {"count": left, "arc": arc, "rate": max(1, mount.rate * left // mount.count)}
            working.append(mount if left == mount.count else mount.model_copy(update=cut))
    return working


def _own_arc(rules: Rules, mount: Mount, place: int) -> str:
    """Like mounts that bear all round are fore and aft, or if light on each beam (house)."""
    weapon = rules.book.weapons[mount.weapon]
    if mount.arc != "all" or mount.count == 1:
        return mount.arc
    heavy = weapon.kind == WeaponKind.SAM or weapon.calibre_mm >= 57
    return (("F", "A") if heavy else ("PW", "SW"))[place % 2]


def mount_name(rules: Rules, mount: Mount, place: int) -> str:
    where = {"F": "forward ", "A": "after ", "P": "port ", "S": "starboard "}
    return where.get(_own_arc(rules, mount, place)[0], "") + mount.weapon


def knocked_out(rules: Rules, craft: Craft) -> list[str]:
    fitted, names, placed = rules.platform(craft).mounts, list(craft.harm.broken), []
    for line, place in craft.harm.lost_mounts:
        names.remove(fitted[line].weapon)
        placed.append(mount_name(rules, fitted[line], place))
    directors = [f"{name} director" for name in dict.fromkeys(craft.harm.no_director)]
    counts = Counter([*placed, *names, *directors, *craft.harm.wrecked])
    return [f"{count} × {name}" if count > 1 else name for name, count in counts.items()]


def weapon_names(rules: Rules, craft: Craft) -> list[str]:
    if craft.flight:
        return [name for name, left in craft.stores.items() if left and name != "tank"]
    return list(dict.fromkeys(mount.weapon for mount in mounts(rules, craft)))


def load_pct(rules: Rules, craft: Craft) -> float:
    """Each kind of store weighs what it did at take-off until the last is gone (house)."""
    assert craft.flight
    platform, weapons = rules.platform(craft), rules.book.weapons
    hung = platform.loadouts.get(craft.flight.loadout, {})
    weight_kg = sum(
        weapons[name].weight_kg * count for name, count in hung.items() if craft.stores.get(name)
    )
    return 100 * weight_kg / (platform.payload_kg or 1)


def loaded(rules: Rules, craft: Craft) -> bool:
    """Air-to-air stores alone leave an aircraft lightly loaded (6.3.1)."""
    weapons = rules.book.weapons
    return any(
        left and (weapons[name].kind not in _AIR_TO_AIR or left * weapons[name].weight_kg > 1800)
        for name, left in craft.stores.items()
    )


def agility(rules: Rules, craft: Craft) -> float:
    return rules.platform(craft).ata[0 if loaded(rules, craft) else 1]

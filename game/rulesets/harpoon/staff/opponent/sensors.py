"""The computer's emission control: who radiates, who pings and who only listens."""

from game.core.knowledge.contacts import Domain
from game.core.opponent.mind import Temperament
from game.core.opponent.open_sea import Approach, Step
from game.rulesets.harpoon.book.catalogue import PlatformKind, SensorKind, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.water import TOWING_DEPTH_M, Water
from game.rulesets.harpoon.staff.opponent.plan import Plan, position

HORIZON_NM = 20
RAID_STEP_NM = 20
"""About how far a raid comes between two tests of a condition."""


def ship_sensors(plan: Plan, own: Own) -> list[Step]:
    steps = _radar(plan, own)
    if own.unit.merchant or not expects_submarines(plan):
        return steps
    # A ship is heard far beyond her own hearing anyway, so an escort loses little by pinging.
    # Streaming would slow her when her charge is running from a raid.
    steps += [] if plan.air_threat and plan.charge and not plan.aims.runners else stream(own)
    return steps + ping(own, True, "Only pinging finds a quiet boat in time.")


def expects_submarines(plan: Plan) -> bool:
    if any(one.last.domain in (Domain.SUBMARINE, Domain.TORPEDO) for one in plan.contacts):
        return True
    if plan.view.estimates:
        return plan.expects(Domain.SUBMARINE)
    return any(one.facts.loadout in ("asw", "charges") for one in plan.force)


def _radar(plan: Plan, own: Own) -> list[Step]:
    if not plan.skilled:
        return plan.radar(own, True, "To find the enemy.")
    quiet = "Her radar would be heard much farther than it sees."
    if own.unit.merchant:
        return plan.radar(own, False, quiet)
    ships = (one for one in plan.hostiles(Domain.SURFACE) if not plan.is_speedboat(one))
    enemy_nm = min(filter(None, map(own.range_nm, ships)), default=999)
    defends = any(
        one.kind == WeaponKind.SAM and one.range_nm > 3 for one in own.weapons(Domain.AIR)
    )
    seen_nm = HORIZON_NM * (2 if defends and plan.charge else 1)
    reasons = {
        "Missiles are coming.": any(one.held for one in plan.hostiles(Domain.MISSILE)),
        "He is close enough to see her anyway.": enemy_nm <= seen_nm,
        "He has found her already.": own.unit.damage_pct,
        "Her missiles need warning of a raid.": plan.air_threat and (defends or plan.charge),
        "His aircraft will find her, and missiles will follow.": plan.charge
        and defends
        and plan.missile_threat
        and any(one.held for one in plan.hostiles(Domain.AIR)),
        "To see a missile or a periscope in time.": plan.charge
        and not plan.expects(Domain.SURFACE),
    }
    if reason := next((text for text, holds in reasons.items() if holds), ""):
        return plan.radar(own, True, reason)
    if own is not _lookout(plan):
        return plan.radar(own, False, quiet)
    if plan.temperament is Temperament.BOLD or len(plan.ships) == 1:
        return plan.radar(own, True, "Nothing else can find him.")
    sweep = "radar sweep every 12 min"
    why = "Nothing else can find him, and short looks give him less to go on."
    return plan.later(own.name, "radar", sweep, why) if own.sensors(SensorKind.RADAR) else []


def _lookout(plan: Plan) -> Own | None:
    """The one ship that radiates, if no aircraft or site can look for the force."""
    if plan.has_scout:
        return None
    ships = [one for one in plan.ships if not one.unit.merchant and one.sensors(SensorKind.RADAR)]
    if ships[1:] and all(one.platform.role == "missile boat" for one in ships):
        return None  # They would be sunk from beyond their own radars' reach.
    return max(ships, key=lambda one: (one is not plan.charge, one.platform.tons), default=None)


def site_sensors(plan: Plan, own: Own) -> list[Step]:
    sams = [one.range_nm for one in own.weapons(Domain.AIR) if one.kind == WeaponKind.SAM]
    watchers = (
        one
        for one in plan.force
        if one.platform.kind == PlatformKind.SITE and not one.weapons(Domain.AIR)
    )
    watched = any(radar.air for one in watchers for radar in one.sensors(SensorKind.RADAR))
    if plan.expert and sams and watched:
        why = "Another radar finds its targets, and no missile can home on it."
        return plan.radar(own, False, why)
    has_waited = own.facts.radar and plan.view.time_s
    if plan.approach is Approach.DIRECT or has_waited or not (sams and watched):
        return plan.radar(own, True, "To find the enemy.")
    order = f"when hostile aircraft within {max(sams) + RAID_STEP_NM:.0f} nm then radar on"
    why = "While it is silent, no missile can home on it."
    later = plan.later(own.name, "radar", order, why) if own.sensors(SensorKind.RADAR) else []
    return plan.radar(own, False, why) + later


def stream(own: Own) -> list[Step]:
    towed = any(one.towed for one in own.sensors(SensorKind.SONAR))
    water = Water(own.side.water_m, own.side.sea_state)
    wanted = towed and not own.facts.array and water.depth_m(position(own)) >= TOWING_DEPTH_M
    return [Step("array out", "It hears farther than any hull sonar.")] if wanted else []


def ping(own: Own, on: bool, reason: str) -> list[Step]:
    change = own.facts.sonar != on and any(one.active_nm for one in own.sensors(SensorKind.SONAR))
    return [Step(f"sonar {'active' if on else 'passive'}", reason)] if change else []

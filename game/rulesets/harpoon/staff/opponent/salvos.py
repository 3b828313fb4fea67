"""One time on target for every ship, submarine, battery and aircraft that can join an attack."""

from dataclasses import dataclass
from math import ceil, inf

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain, Identity, UnitState
from game.core.navigation.reckoning import passes_within_nm
from game.core.opponent.open_sea import Step
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, Weapon, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.damage import damage_points
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, depth_levels, levels_down
from game.rulesets.harpoon.staff.opponent.plan import Plan, position
from game.rulesets.harpoon.tactics import FOUL_RANGE_NM

BOAT_POINTS = 30
"""Anything smaller has no defence worth massing against."""
PATIENCE_S = 900
"""How long the first that could strike will wait for the rest."""
LAUNCH_SHARE = 0.9
SEEKER_NM = 10
SUBMERGED_KT = 12
HIT_SHARE = 0.4
"""Of the missiles that reach a warship, about."""
SHOT_DOWN = 4
"""By each ship with SAMs that is in company with the target, about."""


@dataclass(frozen=True)
class Approach:
    """A unit's way to its launch point, and its weapon's from there."""

    run_nm: float
    speed_kt: float
    flight_s: float

    @property
    def soonest_s(self) -> float:
        if self.run_nm and not self.speed_kt:
            return float("inf")
        return 3600 * self.run_nm / (self.speed_kt or 1) + self.flight_s


def at_most(own: Own, depth: str) -> str:
    return min(depth, own.facts.deepest, key=depth_levels(own.book).index)


def strike_weapon(own: Own) -> Weapon | None:
    """A hull or a site joins in only with missiles."""
    weapons = [
        one
        for one in own.weapons(Domain.SURFACE)
        if one.kind == WeaponKind.MISSILE
        or (own.platform.flies and one.kind not in (WeaponKind.CANNON, WeaponKind.SAM))
    ]
    return weapons[0] if weapons else None


def approach(own: Own, weapon: Weapon, aim: Point) -> Approach:
    assert own.unit.point
    range_nm = distance_nm(own.unit.point, aim)
    launch_nm = min(
        range_nm, LAUNCH_SHARE * tactics.reach_nm(weapon, Domain.SURFACE, own.facts.altitude)
    )
    run_nm, speed_kt = range_nm - launch_nm, own.facts.top_kt
    if own.platform.flies:
        speed_kt = speed_kt if _can_dash(own, run_nm) else own.platform.cruise_kt
    elif own.platform.kind == PlatformKind.SUBMARINE:
        speed_kt = min(speed_kt, SUBMERGED_KT)
    return Approach(run_nm, speed_kt, 3600 * launch_nm / (weapon.speed_kt or speed_kt))


def _can_dash(own: Own, run_nm: float) -> bool:
    """Loaded and at full power it burns about six times the fuel, and it must still get home."""
    base = own.view.unit(own.unit.parent)
    if not (base and base.point and own.unit.point):
        return False
    left_nm = own.platform.range_nm * (own.unit.fuel_pct or 0) / 100
    return left_nm > 7 * run_nm + 1.3 * distance_nm(base.point, own.unit.point)


class Salvo:
    """The side's attack on one point. Times are seconds from now."""

    def __init__(self, plan: Plan, aim: Point, elsewhere: list[str]) -> None:
        ways = {
            own.name: approach(own, weapon, aim)
            for own in plan.commanded
            if own.unit.state == UnitState.ACTIVE
            and own.name not in elsewhere
            and own.platform.kind != PlatformKind.HELICOPTER
            and not own.facts.returning
            and (weapon := strike_weapon(own))
            and weapon.kind != WeaponKind.ARM
        }
        times = sorted(way.soonest_s for way in ways.values() if way.soonest_s < float("inf"))
        # Against ships that can shoot back, whoever waits may be sunk first.
        patience_s = PATIENCE_S / (2.5 if plan.missile_threat and plan.ships else 1)
        # The moment that gathers the most units, none of them waiting too long.
        self.due_s = max(
            times, key=lambda due: sum(0 <= due - one <= patience_s for one in times), default=0
        )
        self.ways = ways


def rounds_needed(plan: Plan, target: Contact, weapon: Weapon) -> int:
    """To sink the largest that she could be, through her own and her consorts' defences."""
    aim, classes = plan.place(target), plan.could_be(target)
    points = max((damage_points(plan.book, one) for one in classes), default=0)
    consorts = [
        one
        for one in plan.hostiles(Domain.SURFACE)
        if aim and (place := plan.place(one)) and distance_nm(place, aim) <= plan.sam_nm(one) > 0
    ]
    rounds = ceil(points / max(weapon.damage, 1) / HIT_SHARE) + SHOT_DOWN * len(consorts)
    # Nothing is gained by keeping missiles back from the ship that he must not lose.
    return 2 * rounds if plan.hunts_merchants else rounds


def clear_shot(plan: Plan, own: Own, aim: Point) -> bool:
    """No friend, neutral or stranger lies where the seekers will be looking."""
    back_deg = bearing_deg(aim, position(own))
    looks, overshoot = offset(aim, back_deg, SEEKER_NM), offset(aim, back_deg, -SEEKER_NM / 2)
    others = [one.unit.point for one in plan.ships if one is not own]
    others += [
        plan.place(one)
        for one in plan.view.contacts
        if one.last.domain == Domain.SURFACE
        and one.identity != Identity.HOSTILE
        and not one.last.destroyed
    ]
    end = overshoot if plan.expert else aim
    return not any(p and passes_within_nm(looks, end, p) <= FOUL_RANGE_NM for p in others)


def already_sent(plan: Plan, track: str) -> int:
    """In flight, waiting on the clock, or given out in this decision."""
    flying = (one for one in plan.view.units if one.facts.get("track") == track)
    timed = (c for one in plan.view.desk.standing for c in one.order.commands if c.verb == "fire")
    return (
        sum(int(one.description.split()[0]) for one in flying)
        + sum(one.whole("count") for one in timed if one.word("target") == track)
        + plan.jobs[f"salvo {track}"]
    )


def massed(plan: Plan, own: Own, salvo: Salvo | None, leash_nm: float = inf) -> list[Step] | None:
    """A hull's or a site's part in the attack on the prize, or None if it has none.

    `leash_nm` is how far it may go to get into range.
    """
    target, weapon = plan.prize, strike_weapon(own)
    timed = next((one for one in plan.standing(own.name, "fire") if not one.order.when), None)
    if weapon and timed:
        aimed = plan.view.contact(timed.order.commands[0].word("target"))
        aim = plan.place(aimed) if aimed and not aimed.last.destroyed else None
        if aim and clear_shot(plan, own, aim):
            return []
        plan.cancel([timed], "Its target is gone, or another ship is in the way.")
    if not (plan.skilled and salvo and target and weapon and plan.points(target) > BOAT_POINTS):
        return None
    way, aim, range_nm = salvo.ways.get(own.name), plan.place(target), own.range_nm(target) or 0
    vague = target.fix is None or target.fix.radius > plan.by_temper(6, 8, 12)
    if vague or not (way and aim and clear_shot(plan, own, aim)):
        return None
    if way.soonest_s > salvo.due_s or range_nm < 2 * weapon.least_nm:
        return None
    spare = plan.tactics(own.name).spare(weapon.name, own.unit.stores[weapon.name])
    rounds = min(spare, rounds_needed(plan, target, weapon) - already_sent(plan, target.track))
    if rounds <= 0 or way.run_nm > leash_nm:
        return None
    plan.jobs[f"salvo {target.track}"] += rounds
    steps = plan.weapons_tight(own, "Her missiles are kept for one large salvo.")
    wait = round((salvo.due_s - way.flight_s) / TACTICAL_S)
    if own.platform.kind == PlatformKind.SUBMARINE:
        why = "She can launch only when shallow and slow."
        steps += plan.speed(own, SUBMERGED_KT if way.run_nm else 5, why)
        if levels_down(plan.book, own.facts.depth):
            steps.append(Step("depth shallow", why))
            wait = max(wait, 1)
    if way.run_nm:
        why = "To bring her missiles into range."
        if own.platform.kind == PlatformKind.SHIP:
            steps += plan.speed(own, own.platform.speed_kt, why)
        steps += plan.task(
            own.name, "close", target.track, f"to {weapon.range_nm * 0.8:.0f} nm", why
        )
    fire = f"fire {min(rounds, 99)} {weapon.name} at {target.track}"
    if not wait and not way.run_nm:
        return [*steps, Step(fire, "One large salvo gets through where small ones do not.")]
    if wait * TACTICAL_S > plan.view.turn_s + PATIENCE_S:
        return steps
    why = "Timed for when she, and any others who can join, are ready."
    return [*steps, Step(f"in {3 * max(1, wait)} min {fire}", why)]

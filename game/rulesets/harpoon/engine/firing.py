"""Fire orders: checked against what the side knows, and turned into shots (5.2, 6.2)."""

from itertools import pairwise

from game.core.geo.sphere import bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Contact, Domain
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point, reckon
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import (
    air_defence,
    air_targets,
    depth_attacks,
    flying,
    gunnery,
    interceptors,
    nuclear,
    profile,
    solutions,
    torpedoes,
)
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.launching import launch, plan
from game.rulesets.harpoon.formulas import antiship, movement
from game.rulesets.harpoon.state import NEVER, Craft, FireOrder

AIR_RATE = 4
SUBMERGED_LAUNCH_KT = 15


class CannotFire(Exception):
    """Worded to follow "cannot fire Harpoon at T3:"."""


def serve(ctx: StepContext) -> None:
    """Each launcher takes one target in 30 seconds, and as many rounds as its rate allows."""
    for craft in ctx.world.crafts.values():
        if not craft.pending or not craft.fighting or craft.leg_s > ctx.now_s:
            continue
        for order in list(craft.pending):
            if craft.fired_s.get(order.weapon) == ctx.now_s:
                continue
            try:
                order.count -= _fire(ctx, craft, order)
            except CannotFire as why:
                order.count = 0
                at = f" at {order.track}" if order.track else ""
                text = f"{craft.name} cannot fire {order.weapon}{at}: {why}."
                ctx.tell(craft, EventKind.REFUSED, text, "6.2", track=order.track)
            spent = order.weapon in craft.stores and not craft.stores[order.weapon]
            if order.count <= 0 or spent:
                craft.pending = [other for other in craft.pending if other is not order]
            if spent and ctx.book.weapons[order.weapon].kind in (
                WeaponKind.MISSILE,
                WeaponKind.ARM,
            ):
                flying.break_off(ctx, craft)


def _fire(ctx: StepContext, craft: Craft, order: FireOrder) -> int:
    """How much of the order has been carried out."""
    weapon = ctx.book.weapons[order.weapon]
    if weapon.name not in profile.weapon_names(ctx.rules, craft):
        raise CannotFire("none is left in working order")
    count = min(order.count, _ready_rounds(ctx, craft, weapon))
    count = min(count, 1) if order.mode == "nuclear" else count
    if not count:
        return 0
    craft.fired_s[weapon.name] = ctx.now_s
    _check_depth(ctx, craft, weapon)
    if order.bearing_deg is not None:
        _down_bearing(ctx, craft, weapon, count, order.bearing_deg, order)
        return count
    contact = ctx.turn.contact(craft.id, order.track)
    estimate = reckon(contact, ctx.now_s) if contact else None
    if contact is None or estimate is None:
        raise CannotFire("the track is no longer on the plot")
    if contact.last.destroyed:
        return order.count
    target = ctx.turn.subject_of(craft.id, order.track)
    altitude = craft.flight.altitude if craft.flight else None
    reach_nm = tactics.reach_nm(weapon, contact.last.domain, altitude)
    if not reach_nm:
        raise CannotFire("it cannot attack that kind of target")
    if weapon.kind == WeaponKind.ARM and not estimate.ranged:
        # It needs no range, and falls short if the radar is too far off.
        return _at_held_target(ctx, craft, weapon, count, contact, target)
    if weapon.homes_on_jam and contact.last.domain == Domain.AIR and not ctx.fixed(craft, target):
        return _at_strobe(ctx, craft, weapon, count, contact, target)
    if weapon.kind in (WeaponKind.MISSILE, WeaponKind.TORPEDO) and not estimate.ranged:
        line = tactics.nearest_bearing(contact, craft.point)
        if distance_nm(line.origin, craft.point) > tactics.OWN_BEARING_NM:
            raise CannotFire("the only bearing was taken from somewhere else")
        _down_bearing(ctx, craft, weapon, count, line.bearing_deg, order, target)
        return count
    range_nm = distance_nm(craft.point, estimate.point)
    if not estimate.ranged:
        raise CannotFire("its range is unknown")
    if not weapon.least_nm <= range_nm <= reach_nm:
        raise CannotFire(f"it is {range_nm:.1f} nm away")
    if weapon.kind in (WeaponKind.MISSILE, WeaponKind.TORPEDO, WeaponKind.STANDOFF):
        _at_position(ctx, craft, weapon, count, contact, estimate, order, target)
        return count
    if weapon.kind in (WeaponKind.MORTAR, WeaponKind.CHARGE):
        if not depth_attacks.has_solution(ctx, craft, target):
            raise CannotFire("it takes a good solution")
        depth_attacks.attack(ctx, craft, weapon, count, ctx.world.crafts[target])
        return order.count
    return _at_held_target(ctx, craft, weapon, count, contact, target)


def _ready_rounds(ctx: StepContext, craft: Craft, weapon: Weapon) -> int:
    if weapon.kind == WeaponKind.GUN:
        return 1
    mounts = [mount for mount in profile.mounts(ctx.rules, craft) if mount.weapon == weapon.name]
    rate = sum(mount.rate for mount in mounts) or AIR_RATE
    if weapon.kind == WeaponKind.GUIDED and weapon.guidance == "optical":
        # Its operator steers one at a time (6.3.4.2.3).
        steered = (one for one in ctx.world.shots if one.owner == craft.id and one.count)
        rate = int(all(one.weapon != weapon.name for one in steered))
    if craft.boat and weapon.kind in (WeaponKind.TORPEDO, WeaponKind.STANDOFF):
        rate = min(rate, craft.boat.tubes_loaded)
    return min(rate, craft.stores[weapon.name])


def _check_depth(ctx: StepContext, craft: Craft, weapon: Weapon) -> None:
    if craft.boat and weapon.kind in (WeaponKind.MISSILE, WeaponKind.STANDOFF):
        deep = movement.levels_down(ctx.book, craft.boat.depth) > 0
        if deep or craft.speed_kt > SUBMERGED_LAUNCH_KT:
            raise CannotFire("she must be shallow and at 15 kt or less")


def _down_bearing(
    ctx: StepContext,
    craft: Craft,
    weapon: Weapon,
    count: int,
    bearing: float,
    order: FireOrder,
    target: str = "",
) -> None:
    shot = launch(
        ctx, craft, weapon, count, bearing, target, order.track, f" down bearing {bearing:03.0f}"
    )
    shot.bearing_only, shot.solution = True, "bearing"
    shot.looks_from_nm = weapon.range_nm * antiship.BEARING_ONLY_ARMS_AT
    if weapon.kind == WeaponKind.TORPEDO:
        torpedoes.set_running(ctx, craft, shot, weapon.range_nm / 2, order.mode)
    plan(ctx, craft, shot, [offset(craft.point, bearing, shot.range_nm)], order.track)


def _at_strobe(
    ctx: StepContext, craft: Craft, weapon: Weapon, count: int, contact: Contact, target: str
) -> int:
    hold = ctx.held(craft, target)
    if not hold or hold.by.get("ESM", NEVER) < ctx.start_s or not contact.last.bearings:
        raise CannotFire("it is not held by radar, by eye or by ESM")
    if hold.emitter != "jammer" and not weapon.passive:
        raise CannotFire("it is not jamming, so it must be held by radar or by eye")
    point, line = contact.last.point, contact.last.bearings[0]
    if point is None and distance_nm(line.origin, craft.point) > tactics.OWN_BEARING_NM:
        raise CannotFire("the only bearing was taken from somewhere else")
    bearing = bearing_deg(craft.point, point) if point else line.bearing_deg
    if not interceptors.launch_down_strobe(ctx, craft, weapon, count, target, bearing):
        raise CannotFire("no launcher and director are free on that bearing")
    return count


def _at_position(
    ctx: StepContext,
    craft: Craft,
    weapon: Weapon,
    count: int,
    contact: Contact,
    estimate: Estimate,
    order: FireOrder,
    target: str,
) -> None:
    """Range and bearing: the weapon is sent to where the track should be (5.3.14)."""
    route = [*order.via, meeting_point(craft.point, weapon.speed_kt, estimate)]
    run_nm = sum(distance_nm(*leg) for leg in pairwise([craft.point, *route]))
    if order.via and run_nm > weapon.range_nm:
        raise CannotFire(f"by those waypoints it is {run_nm:.0f} nm away")
    atomic = order.mode == "nuclear"
    if atomic and craft.nuclear_fired >= nuclear.WARHEADS:
        raise CannotFire("she has no nuclear warhead left")
    how, bearing = " with a nuclear depth bomb" * atomic, bearing_deg(craft.point, route[0])
    shot = launch(ctx, craft, weapon, count, bearing, target, contact.track, how)
    if atomic:
        shot.mode, craft.nuclear_fired = order.mode, craft.nuclear_fired + 1
    shot.solution = solutions.grade(ctx, craft, target)
    shot.bearing_only = antiship.needs_bearing_launch(
        craft.boat is not None, shot.solution, contact.last.sensor == "ESM"
    )
    shot.route, shot.fired_at_nm = list(route), distance_nm(craft.point, estimate.point)
    if weapon.kind == WeaponKind.TORPEDO:
        torpedoes.set_running(ctx, craft, shot, run_nm, order.mode)
    elif weapon.kind == WeaponKind.MISSILE and shot.bearing_only:
        shot.looks_from_nm = weapon.range_nm * antiship.BEARING_ONLY_ARMS_AT
    elif weapon.kind == WeaponKind.MISSILE:
        doubt_nm = contact.fix.radius if contact.fix else 0
        shot.looks_from_nm = antiship.seeker_on_nm(ctx.book, weapon.generation, run_nm, doubt_nm)
    plan(ctx, craft, shot, route, contact.track)


def _at_held_target(
    ctx: StepContext, craft: Craft, weapon: Weapon, count: int, contact: Contact, target: str
) -> int:
    """Guns and guided weapons need the target held all the way."""
    hold, victim = ctx.held(craft, target), ctx.live(target)
    if weapon.kind == WeaponKind.ARM:
        if not (hold and hold.emitter and victim and victim.radar):
            raise CannotFire("it is not radiating")
    elif not ctx.fixed(craft, target):
        raise CannotFire("it is not held by radar or by eye")
    if contact.last.domain in (Domain.AIR, Domain.MISSILE):
        if not air_defence.engage(ctx, craft, weapon, count, air_targets.fliers(ctx).get(target)):
            raise CannotFire("there is no shot from here")
    elif victim is None:
        raise CannotFire("it is gone")
    elif weapon.kind == WeaponKind.GUN:
        if not gunnery.shell(ctx, craft, weapon, victim):
            raise CannotFire("no gun can bear on it")
    else:
        shot = launch(
            ctx,
            craft,
            weapon,
            count,
            bearing_deg(craft.point, victim.point),
            target,
            contact.track,
        )
        shot.locked, shot.altitude = target, "low"
        lines = contact.last.bearings
        end = offset(craft.point, lines[0].bearing_deg, weapon.range_nm) if lines else craft.point
        plan(ctx, craft, shot, [contact.last.point or end], contact.track)
    return count

"""Aircraft and missiles as targets: how hard they are to hit, and what a hit does."""

from math import inf

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Fire, Workings
from game.rulesets.harpoon.book.catalogue import Altitude, Weapon, WeaponKind
from game.rulesets.harpoon.engine import profile, results
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.antiair import AirTarget
from game.rulesets.harpoon.formulas.damage import FRAGMENT_DIVISOR
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, run_nm
from game.rulesets.harpoon.state import Craft, Shot

Flier = Craft | Shot
AHEAD_DEG = 15
"""The narrowest seeker's cone."""


def fliers(ctx: StepContext) -> dict[str, Flier]:
    found: dict[str, Flier] = {
        c.id: c for c in ctx.world.crafts.values() if c.flight and c.state == UnitState.ACTIVE
    }
    return found | {shot.id: shot for shot in ctx.world.shots if shot.count}


def altitude_of(flier: Flier) -> Altitude:
    if isinstance(flier, Shot):
        return flier.altitude
    assert flier.flight
    return flier.flight.altitude


def as_target(ctx: StepContext, flier: Flier, seen_from: Point, aegis: bool = False) -> AirTarget:
    moved = offset(flier.point, flier.course_deg, run_nm(flier.speed_kt, PHASE_S))
    swing_deg = abs(turn_deg(bearing_deg(seen_from, flier.point), bearing_deg(seen_from, moved)))
    crossing = antiair.CROSSING_DEG <= swing_deg <= 135
    if isinstance(flier, Shot):
        weapon, homing = ctx.book.weapons[flier.weapon], bool(flier.locked)
        diving = weapon.terminal == "dive" and not aegis and _in_last_turn(ctx, flier)
        return AirTarget(
            speed_kt=flier.speed_kt,
            altitude="low" if homing and weapon.terminal in ("popup", "dive") else flier.altitude,
            signature=weapon.signature,
            missile=True,
            weaving=homing and weapon.terminal in ("popup", "weave"),
            crossing=crossing or diving or ctx.now_s <= flier.turning_until_s + PHASE_S,
        )
    platform, state = ctx.platform(flier), flier.flight
    assert state
    steady = flies_straight(ctx, flier)
    passive = steady or state.bombing_s >= ctx.engagement_s
    return AirTarget(
        antiair.PASSIVE_ATA if passive else profile.agility(ctx.rules, flier),
        flier.speed_kt,
        state.altitude,
        profile.signature(ctx.rules, flier),
        crossing=crossing,
        hovering=state.hovering,
        steady=steady,
        jammer=platform.jammer,
        decoys=platform.decoys,
        escort_jammer=max(
            (
                ctx.platform(c).noise_jammer
                for c in ctx.jammers_near(flier.point, 60)
                if c.side == flier.side
            ),
            default=0,
        ),
    )


def _bound_for(ctx: StepContext, shot: Shot) -> Craft | None:
    """Its target. A very fast one has not locked on until the phase in which it arrives."""
    if shot.locked or ctx.book.weapons[shot.weapon].kind != WeaponKind.MISSILE:
        return ctx.live(shot.locked)
    ahead = (
        craft
        for _, craft in ctx.near(shot.point, run_nm(shot.speed_kt, ENGAGEMENT_S))
        if ctx.platform(craft).floats and not craft.submerged and craft.id != shot.owner
        if abs(turn_deg(shot.course_deg, bearing_deg(shot.point, craft.point))) <= AHEAD_DEG
    )
    searching = shot.run_nm + run_nm(shot.speed_kt, ENGAGEMENT_S) >= shot.looks_from_nm
    return next(ahead, None) if searching else None


def _in_last_turn(ctx: StepContext, shot: Shot) -> bool:
    return to_go_nm(ctx, shot) <= run_nm(shot.speed_kt, ENGAGEMENT_S)


def flies_straight(ctx: StepContext, flier: Flier) -> bool:
    """It takes no evasive action: a missile, a drone, an airliner, or a pilot who cannot."""
    if isinstance(flier, Shot):
        return True
    platform, state = ctx.platform(flier), flier.flight
    assert state
    return platform.civil or platform.decoy or state.refuelling or ctx.now_s < state.busy_until_s


def fouls_a_friend(
    ctx: StepContext, shooter: Craft, flier: Flier, within_s: int = ENGAGEMENT_S
) -> bool:
    """It is about to reach another of the shooter's ships, who would be hit too (6.4.1.10)."""
    run = ctx.runs.get(flier.id)
    overflies = run.target if run and run.mode != "toss" else ""
    victim = _bound_for(ctx, flier) if isinstance(flier, Shot) else ctx.live(overflies)
    if victim is None or victim is shooter or victim.side != shooter.side:
        return False
    close = distance_nm(flier.point, victim.point) <= run_nm(flier.speed_kt, within_s)
    return close and ctx.platform(victim).floats


def spray(ctx: StepContext, shot: Shot, kills: int, short_by_nm: float) -> None:
    """The three-second rule, for missiles killed so far short of their target (6.4.1.1)."""
    victim = _bound_for(ctx, shot)
    if victim and not victim.flight and short_by_nm <= antiair.fragment_nm(shot.speed_kt):
        points = ctx.book.weapons[shot.weapon].damage // FRAGMENT_DIVISOR
        owner = ctx.world.crafts[shot.owner]
        ctx.hits += [
            Hit(victim, owner, "missile fragments", points, "air burst", "light")
            for _ in range(kills)
        ]


def to_go_nm(ctx: StepContext, shot: Shot) -> float:
    victim = _bound_for(ctx, shot)
    return distance_nm(shot.point, victim.point) if victim else inf


def alive(ctx: StepContext, flier: Flier) -> bool:
    if isinstance(flier, Shot):
        return flier.count > 0
    return flier.state == UnitState.ACTIVE and not any(hit.target is flier for hit in ctx.hits)


def score(
    ctx: StepContext,
    shooter: Craft,
    weapon: Weapon,
    flier: Flier,
    kills: int,
    workings: Workings,
    by: str,
) -> None:
    rule = "6.4.1.1" if weapon.kind == WeaponKind.GUN else "6.3.3"
    if isinstance(flier, Craft):
        assert flier.flight
        results.report(ctx, shooter, flier, weapon.name, min(1, kills), rule, workings)
        if kills:
            ctx.hits.append(Hit(flier, shooter, by, 1))
        elif weapon.kind != WeaponKind.GUN or flier.flight.shot_at_s < ctx.start_s:
            results.missed(ctx, shooter, flier, by, rule)
        flier.flight.shot_at_s = ctx.now_s
        return
    kills = min(kills, flier.count)
    flier.count -= kills
    track = ctx.track_on(shooter, flier.id)
    outcome = f"{kills} shot down" if kills else "no hit"
    text = f"{shooter.name}'s {weapon.name} at {track or 'a missile'}: {outcome}."
    fire = Fire(weapon=weapon.name, hits=kills)
    ctx.tell(shooter, EventKind.RESULT, text, rule, workings, track=track, fire=fire)

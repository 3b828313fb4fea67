"""SAMs and air-to-air missiles, from launch to arrival (5.4, 6.3.3, 6.4.1.2)."""

from collections import Counter
from dataclasses import replace
from math import ceil, cos, radians

from game.core.geo.sphere import bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.air_targets import (
    Flier,
    alive,
    altitude_of,
    as_target,
    fliers,
    flies_straight,
    fouls_a_friend,
    score,
    spray,
    to_go_nm,
)
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.gunnery import bearing_mounts
from game.rulesets.harpoon.engine.launching import launch
from game.rulesets.harpoon.formulas import antiair, radar
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, run_nm
from game.rulesets.harpoon.state import Craft, Shot

SAMS_EACH = 2
_ASPECT_DEG = {"narrow": 30, "wide": 60}


def intercept(ctx: StepContext) -> None:
    """SAMs and air-to-air missiles fly a phase, before the missiles that they chase."""
    airborne = fliers(ctx)
    for shot in ctx.world.shots:
        weapon = ctx.book.weapons[shot.weapon]
        if (
            weapon.kind not in (WeaponKind.SAM, WeaponKind.AAM)
            or not shot.count
            or not shot.fired_at_nm
        ):
            continue
        flier, owner = airborne.get(shot.locked), ctx.world.crafts[shot.owner]
        unguided = weapon.needs_guiding and (
            not owner.fighting
            or (owner.flight is not None and owner.flight.evaded_s > shot.fired_s)
        )
        if flier is None or not alive(ctx, flier) or shot.run_nm >= shot.range_nm:
            shot.count = 0
            continue
        listening = weapon.passive or shot.mode == "on jam"
        if not _emits(ctx, flier, weapon) if listening else unguided:
            shot.count = 0
            continue
        step_nm, bearing = run_nm(shot.speed_kt, PHASE_S), bearing_deg(shot.point, flier.point)
        closing_nm = 0.0
        if isinstance(flier, Shot):
            closing_nm = -round(
                run_nm(flier.speed_kt, PHASE_S) * cos(radians(flier.course_deg - bearing)), 4
            )
        if distance_nm(shot.point, flier.point) <= step_nm + max(0, closing_nm):
            _meet(
                ctx,
                shot,
                flier,
                distance_nm(shot.point, flier.point) / (step_nm + max(0, closing_nm)),
            )
            continue
        aim = meeting_point(
            shot.point, shot.speed_kt, Estimate(flier.point, flier.course_deg, flier.speed_kt)
        )
        shot.course_deg = bearing_deg(shot.point, aim)
        shot.point, shot.run_nm = (
            offset(shot.point, shot.course_deg, step_nm),
            round(shot.run_nm + step_nm, 4),
        )


def _meet(ctx: StepContext, shot: Shot, flier: Flier, share: float) -> None:
    """They meet after that share of the phase, of which the target has yet to fly its part."""
    weapon, owner = ctx.book.weapons[shot.weapon], ctx.world.crafts[shot.owner]
    left_s = PHASE_S + -ctx.now_s % ENGAGEMENT_S
    if weapon.needs_guiding and fouls_a_friend(ctx, owner, flier, left_s):
        shot.count, track = 0, ctx.track_on(owner, flier.id)
        text = f"{owner.name} stops guiding {weapon.name} at {track or 'a missile'}"
        ctx.tell(owner, EventKind.NOTE, f"{text}: it is too near a friend.", "6.4.1", track=track)
        return
    before = flier.count if isinstance(flier, Shot) else 0
    arrive(ctx, shot, flier)
    if isinstance(flier, Shot):
        short_by_nm = to_go_nm(ctx, flier) - share * run_nm(flier.speed_kt, PHASE_S)
        spray(ctx, flier, before - flier.count, short_by_nm)


def _emits(ctx: StepContext, flier: Flier, weapon: Weapon) -> bool:
    if isinstance(flier, Shot):
        return False
    return flier.jammer or (weapon.passive and bool(profile.radars_on(ctx.rules, flier)))


def launch_down_strobe(
    ctx: StepContext, craft: Craft, weapon: Weapon, wanted: int, target: str, bearing: float
) -> int:
    """At a jammer or a radar that only ESM holds (5.3.6, 5.4.4).

    Nothing here may turn on the true range or height: out of reach, it simply falls short.
    """
    room = 2 if craft.flight else _launcher_capacity(ctx, craft, weapon, bearing)
    if (count := min(wanted, room)) <= 0:
        return 0
    track = ctx.track_on(craft, target)
    how = ", homing on its " + ("radar" if weapon.passive else "jamming")
    rule = "5.4.4" if weapon.passive else "5.3.6"
    shot = launch(ctx, craft, weapon, count, bearing, target, track, how, rule)
    low = craft.flight is not None and level(craft.flight.altitude) <= 1
    shot.range_nm = shot.fired_at_nm = antiair.missile_reach_nm(weapon, False, low)
    shot.mode = "" if weapon.passive else "on jam"
    flier = ctx.live(target)
    if flier and level(altitude_of(flier)) <= level(weapon.ceiling):
        shot.locked = target
    return count


def arrive(
    ctx: StepContext, shot: Shot, flier: Flier, halved: bool = False, speed_edge: float = 0
) -> None:
    weapon, owner = ctx.book.weapons[shot.weapon], ctx.world.crafts[shot.owner]
    target = as_target(
        ctx,
        flier,
        owner.point if weapon.kind == WeaponKind.SAM else offset(flier.point, flier.course_deg, 50),
        weapon.guidance == "aegis",
    )
    target = replace(target, speed_edge=speed_edge)
    chance = antiair.missile_kill(ctx.book, weapon, target, shot.off_level, halved, shot.mode)
    rolls = ctx.dice.several(shot.count, 100, ctx.now_s, "air kill", shot.id)
    shot.count = 0
    kills = sum(roll <= chance.value for roll in rolls)
    by = "gunfire" if weapon.kind == WeaponKind.CANNON else "a missile"
    score(ctx, owner, weapon, flier, kills, chance.rolled(*rolls), by)
    if isinstance(flier, Craft) and flier.flight and weapon.kind != WeaponKind.CANNON:
        flier.flight.evaded_s = ctx.now_s


def chasers(ctx: StepContext) -> Counter[tuple[str, str]]:
    """Missiles on their way to each target, by side."""
    chasing: Counter[tuple[str, str]] = Counter()
    for shot in ctx.world.shots:
        if ctx.book.weapons[shot.weapon].kind in (WeaponKind.SAM, WeaponKind.AAM):
            chasing[shot.side, shot.locked] += shot.count
    return chasing


def launch_at(ctx: StepContext, craft: Craft, weapon: Weapon, wanted: int, flier: Flier) -> int:
    range_nm, bearing = distance_nm(craft.point, flier.point), bearing_deg(craft.point, flier.point)
    aloft, platform = level(altitude_of(flier)), ctx.platform(craft)
    own = level(craft.flight.altitude) if craft.flight else None
    from_behind = own is not None and abs(turn_deg(flier.course_deg, bearing)) < 90
    # Whether an aircraft will manoeuvre is not known at launch.
    halvings = own is not None and own <= 1, from_behind
    reach_nm = antiair.missile_reach_nm(weapon, isinstance(flier, Shot), *halvings)
    horizon_nm = radar.horizon_nm(
        ctx.book, profile.height(platform, craft), f"{altitude_of(flier)} altitude"
    )
    if not weapon.least_nm <= range_nm <= min(reach_nm, horizon_nm) or aloft > level(
        weapon.ceiling
    ):
        return 0
    hold = ctx.held(craft, flier.id)
    if fouls_a_friend(ctx, craft, flier):
        return 0
    if not alive(ctx, flier) or (weapon.passive and not (hold and hold.emitter)):
        return 0
    if own is None:
        count = min(wanted, _launcher_capacity(ctx, craft, weapon, bearing))
    else:
        assert craft.flight
        if craft.flight.evaded_s == ctx.now_s:
            return 0  # 6.3.3.2.1
        off_tail_deg = abs(turn_deg(flier.course_deg, bearing))
        if off_tail_deg > _ASPECT_DEG.get(weapon.aspect, 180) or (
            abs(aloft - own) > 1 and not weapon.snap
        ):
            return 0
        count = min(wanted, 2)
    count = min(count, craft.stores.get(weapon.name, 0))
    if count <= 0:
        return 0
    mode, track = antiair.launch_mode(weapon, range_nm), ctx.track_on(craft, flier.id)
    how, rule = (" in active mode", "5.4.6") if mode else ("", "")
    shot = launch(ctx, craft, weapon, count, bearing, flier.id, track, how, rule)
    shot.mode = mode
    shot.locked, shot.fired_at_nm = flier.id, max(range_nm, 0.01)
    shot.range_nm = antiair.missile_reach_nm(weapon, flies_straight(ctx, flier), *halvings)
    shot.off_level = own is not None and own != aloft
    if own is not None and ctx.rules.option("missile-failures"):
        shot.count = sum(roll < 9 for roll in ctx.dice.several(count, 10, "misfire", shot.id))
    return count


def _launcher_capacity(ctx: StepContext, craft: Craft, weapon: Weapon, bearing: float) -> int:
    """Rounds left in this turn's rate of fire, and directors free to guide them (5.1, 5.2)."""
    mounts = [
        mount
        for mount in profile.mounts(ctx.rules, craft)
        if mount.weapon == weapon.name and bearing_mounts(ctx, craft, mount, bearing)
    ]
    guiding = [
        s for s in ctx.world.shots if s.owner == craft.id and s.weapon == weapon.name and s.count
    ]
    rate = sum(mount.rate for mount in mounts) - sum(
        s.count for s in guiding if s.fired_s >= ctx.now_s - PHASE_S
    )
    if weapon.guidance == "infrared":
        return rate
    channels = antiair.channels(weapon, sum(mount.directors for mount in mounts))
    return min(rate, SAMS_EACH * (channels - sum(ceil(s.count / SAMS_EACH) for s in guiding)))

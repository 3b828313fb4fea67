"""Anti-ship and guided missiles in flight: waypoints, seekers and impact (3.4, 5.3, 6.2.4)."""

from dataclasses import replace

from game.core.geo import land
from game.core.geo.sphere import bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.events import EventKind
from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book.catalogue import PlatformKind, Size, Weapon, WeaponKind
from game.rulesets.harpoon.engine import flak, profile, results, torpedoes
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.formulas import antiship, bombing, damage
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import PHASE_S, TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Craft, Shot

SHORE_CLUTTER_NM = 5
CLEAR_OF_LAUNCH_NM = 5
CLEAR_SHOTS = 2
FUEL_FIRE_SHARE = 0.75


def fly(ctx: StepContext) -> None:
    for shot in list(ctx.world.shots):
        weapon = ctx.book.weapons[shot.weapon]
        chasing_aircraft = weapon.kind in (WeaponKind.SAM, WeaponKind.AAM) and shot.fired_at_nm
        if not shot.count or weapon.kind == WeaponKind.TORPEDO or chasing_aircraft:
            continue
        if ctx.now_s <= shot.turning_until_s:
            continue
        if shot.locked:
            _home(ctx, shot, weapon)
        else:
            _cruise(ctx, shot, weapon)
        if shot.run_nm >= shot.range_nm + run_nm(shot.speed_kt, PHASE_S):
            shot.count = 0


def _cruise(ctx: StepContext, shot: Shot, weapon: Weapon) -> None:
    start, step_nm = shot.point, run_nm(shot.speed_kt, PHASE_S)
    shot.run_nm = round(shot.run_nm + step_nm, 4)
    if _seek_on_the_way_in(ctx, shot, weapon, step_nm):
        return
    while shot.route and (leg_nm := distance_nm(shot.point, shot.route[0])) <= step_nm:
        shot.point, step_nm = shot.route.pop(0), step_nm - leg_nm
        if weapon.kind == WeaponKind.STANDOFF:
            torpedoes.splash(ctx, shot, weapon)
            return
    if shot.route:
        shot.course_deg = bearing_deg(shot.point, shot.route[0])
    end = offset(shot.point, shot.course_deg, step_nm)
    if (
        weapon.kind == WeaponKind.MISSILE
        and shot.run_nm >= shot.looks_from_nm
        and _seek(ctx, shot, weapon)
    ):
        return
    shot.point = end
    skimming = shot.altitude == "very low" and shot.run_nm > CLEAR_OF_LAUNCH_NM
    if skimming and weapon.kind == WeaponKind.MISSILE and land.land_between(start, end):
        ctx.record(
            f"{shot.count} {weapon.name} fly into the land.",
            "3.4",
            kind=EventKind.RESULT,
            point=end,
        )
        shot.count = 0


def _seek_on_the_way_in(ctx: StepContext, shot: Shot, weapon: Weapon, step_nm: float) -> bool:
    """One that reaches its aiming point in this phase looks from short of it, not from over it."""
    if weapon.kind != WeaponKind.MISSILE or len(shot.route) != 1:
        return False
    start, to_go_nm = shot.point, distance_nm(shot.point, shot.route[0])
    if to_go_nm > step_nm or shot.run_nm < shot.looks_from_nm:
        return False
    blind_nm = antiship.seeker_on_nm(ctx.book, weapon.generation, to_go_nm)
    shot.point = offset(start, shot.course_deg, blind_nm)
    if _seek(ctx, shot, weapon):
        return True
    shot.point = start
    return False


def _in_cone(ctx: StepContext, shot: Shot, weapon: Weapon) -> list[tuple[Craft, Size]]:
    radar, seen = weapon.guidance == "radar", []
    _, farthest_nm = antiship.seeker_cone(ctx.book, weapon.generation, radar, "large")
    for range_nm, craft in ctx.near(shot.point, farthest_nm):
        mimic = craft.flight is not None and craft.flight.hovering and craft.blip
        if not (ctx.platform(craft).floats or mimic) or craft.submerged:
            continue
        if (
            craft.id == shot.owner
            or craft.id in shot.missed
            or (craft.expires_s is not None and not radar)
        ):
            continue
        signature = profile.signature(ctx.rules, craft)
        half_deg, reach_nm = antiship.seeker_cone(ctx.book, weapon.generation, radar, signature)
        bearing = bearing_deg(shot.point, craft.point)
        if range_nm > reach_nm or abs(turn_deg(shot.course_deg, bearing)) > half_deg:
            continue
        behind = offset(craft.point, bearing, SHORE_CLUTTER_NM if radar else 0)
        if not land.land_between(shot.point, behind):
            seen.append((craft, signature))
    return seen


def _seek(ctx: StepContext, shot: Shot, weapon: Weapon) -> bool:
    """Each missile picks from the ships in its cone, friend or foe, by their size (5.3.14)."""
    if not (seen := _in_cone(ctx, shot, weapon)):
        return False
    weights = antiship.lock_weights(ctx.book, [signature for _, signature in seen])
    rolls = ctx.dice.several(shot.count, sum(weights), ctx.now_s, "lock on", shot.id)
    picks = [antiship.locked_index(weights, roll) for roll in rolls]
    chosen = list(dict.fromkeys(picks))
    parts = [shot] + [
        replace(shot, id=f"{shot.id}+{shot.made + number}", missed=list(shot.missed), made=0)
        for number in range(1, len(chosen))
    ]
    shot.made += len(chosen)
    ctx.world.shots += parts[1:]
    for part, index in zip(parts, chosen, strict=True):
        part.count, part.locked, part.route = picks.count(index), seen[index][0].id, []
        _close_in(ctx, part, weapon)
    return True


def _home(ctx: StepContext, shot: Shot, weapon: Weapon) -> None:
    if ctx.live(shot.locked) is None:
        shot.locked = ""
        shot.count *= weapon.kind == WeaponKind.MISSILE
        return
    shot.run_nm = round(shot.run_nm + run_nm(shot.speed_kt, PHASE_S), 4)
    _close_in(ctx, shot, weapon)


def _close_in(ctx: StepContext, shot: Shot, weapon: Weapon) -> None:
    target, step_nm = ctx.world.crafts[shot.locked], run_nm(shot.speed_kt, PHASE_S)
    range_nm = distance_nm(shot.point, target.point)
    if range_nm:
        shot.course_deg = bearing_deg(shot.point, target.point)
    if range_nm > step_nm:
        shot.point = offset(shot.point, shot.course_deg, step_nm)
        return
    shot.point = target.point
    flak.last_ditch(ctx, target, shot)
    if shot.count:
        _strike(ctx, shot, weapon, target)


def _strike(ctx: StepContext, shot: Shot, weapon: Weapon, target: Craft) -> None:
    owner = ctx.world.crafts[shot.owner]
    chance = _chance(ctx, shot, weapon, owner, target)
    rolls = ctx.dice.several(shot.count, 100, ctx.now_s, "missile", shot.id)
    clear = _in_clear_air(ctx, shot, weapon, target)
    in_smoke = Working(chance.value, "In clear air", chance.rule).times(0.25, "Smoke").rounded(1)
    hits = sum(roll <= (chance if n < clear else in_smoke).value for n, roll in enumerate(rolls))
    if not clear:
        chance.becomes(in_smoke.value, "Quartered by smoke from earlier weapons")
    if target.id != shot.aimed_at and hits:
        note_attack(ctx, owner, target)
    workings = chance.rolled(*rolls)
    results.report(ctx, owner, target, weapon.name, hits, chance.rule, workings, shot)
    burst = weapon.kind in (WeaponKind.ARM, WeaponKind.SAM)
    for _ in range(hits):
        hit = Hit(target, owner, "a missile hit", weapon.damage)
        hit.column = "air burst" if burst else "direct"
        hit.pierces = "light" if burst else damage.pierces(ctx.book, "warhead", weapon.damage)
        hit.criticals = ["radar"] * (weapon.kind == WeaponKind.ARM)
        if (
            ctx.rules.option("missile-fuel")
            and not burst
            and shot.run_nm <= FUEL_FIRE_SHARE * weapon.range_nm
        ):
            hit.criticals.append("fuel fire")
        ctx.hits.append(hit)
    if not hits:
        results.missed(ctx, owner, target, results.a_or_count(shot.count, "missile"), chance.rule)
    shot.count -= hits
    if target.id not in shot.missed:
        shot.missed.append(target.id)
    if weapon.kind != WeaponKind.MISSILE or weapon.terminal in ("popup", "dive"):
        shot.count = 0
    elif weapon.reattack and target.expires_s is None and not _in_cone(ctx, shot, weapon):
        shot.turning_until_s = ctx.now_s + (antiship.REATTACK_PHASES - 1) * PHASE_S
        shot.run_nm = round(
            shot.run_nm + antiship.reattack_cost_nm(shot.speed_kt) - run_nm(shot.speed_kt, PHASE_S),
            4,
        )
    else:
        shot.locked = ""


def _in_clear_air(ctx: StepContext, shot: Shot, weapon: Weapon, target: Craft) -> int:
    """How many see their target: two laser or optical weapons raise smoke (6.3.4.2.2)."""
    if weapon.guidance not in ("laser", "optical"):
        return shot.count
    lasts_s = TACTICAL_S * (4 if ctx.weather.wind_kt <= 15 else 2)
    earlier = [at_s for at_s in target.harm.smoke_s if at_s > ctx.now_s - lasts_s]
    target.harm.smoke_s = earlier + [ctx.now_s] * shot.count
    return max(0, CLEAR_SHOTS - len(earlier))


def _chance(ctx: StepContext, shot: Shot, weapon: Weapon, owner: Craft, target: Craft) -> Working:
    platform = ctx.platform(target)
    if target.flight or (
        target.expires_s is not None and not target.unit_class.endswith("reflector")
    ):
        return Working(0, "There is no ship there", "6.7.2")
    if weapon.kind == WeaponKind.MISSILE:
        return antiship.missile_hit(
            ctx.book,
            weapon.generation,
            profile.signature(ctx.rules, target),
            platform.jammer * target.fighting,
            platform.decoys * target.fighting,
            infrared=weapon.guidance == "infrared",
            bearing_only=shot.bearing_only,
        )
    if weapon.kind == WeaponKind.ARM:
        return antiship.anti_radar_hit(
            ctx.book, weapon.generation, target.radar, platform.kind == PlatformKind.SITE
        )
    guided = owner.fighting and not (owner.flight and owner.flight.evaded_s > shot.fired_s)
    if (
        weapon.guidance in ("laser", "optical")
        and owner.flight
        and level(owner.flight.altitude) > 1
    ):
        guided = guided and ctx.d100("cloud", shot.id) > ctx.weather.cloud_pct
    if weapon.guidance == "laser":
        ctx.turn.used("laser designator")
    return bombing.guided_hit(ctx.book, weapon, platform.hull, guided)

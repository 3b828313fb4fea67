"""Torpedoes: launch, reacquisition in step 2C, and their run in step 4D (rules 2 to 4)."""

from game.core.geo import land
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind, Fire
from game.core.navigation.reckoning import passes_within_nm
from game.rulesets.sbg.book import Weapon, run_nm, within
from game.rulesets.sbg.engine import damage, hitting, search, sightings
from game.rulesets.sbg.engine.context import StepContext, apart_nm
from game.rulesets.sbg.engine.missiles import new_flight, reckon
from game.rulesets.sbg.formulas import Aimer, sonar_need
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Flight


def launch(ctx: StepContext, fit: Fit, target: Fit, weapon: Weapon, count: int) -> None:
    range_nm, track = apart_nm(fit, target), ctx.track(fit, target)
    away = say_distance(ctx.turn.space, range_nm)
    text = f"{fit.name} fires {count} {weapon.name} at {track}, {away} away."
    ctx.tell(
        fit, EventKind.FIRE, text, "3.4", track=track, fire=Fire(weapon=weapon.name, rounds=count)
    )
    for torpedo in [new_flight(ctx, fit, target, [weapon.name], "torpedo") for _ in range(count)]:
        if weapon.carry_nm:
            thrown_nm = range_nm - weapon.short_nm if range_nm > weapon.short_nm else range_nm
            torpedo.point = offset(torpedo.point, torpedo.course_deg, thrown_nm)
        ctx.world.torpedoes.append(torpedo)
        _run(ctx, torpedo)


def reacquire(ctx: StepContext) -> None:
    """The firer checks for a torpedo on a wire, and a homing torpedo for itself."""
    for torpedo in ctx.world.torpedoes:
        weapon = ctx.book.weapons[torpedo.weapons[0]]
        by, target = ctx.fits[torpedo.by], ctx.fits[torpedo.target]
        torpedo.acquired = False
        if not target.active or target.domain not in weapon.targets:
            continue
        if weapon.guidance.startswith("wire") and by.active:
            holds = ctx.world.flags[by.side].holds.get(target.id, [])
            torpedo.acquired = any(by.id in hold.by for hold in holds) or _heard(ctx, by, target)
        elif weapon.guidance.endswith("homing"):
            point = target.craft.point
            range_nm, behind = (
                distance_nm(torpedo.point, point),
                land.land_between(torpedo.point, point),
            )
            if need := sonar_need(ctx.book, "A", True, range_nm, target.noise, land_between=behind):
                roll = ctx.roll(20, "seeker", torpedo.id)
                torpedo.acquired = roll >= need.needed
                found = "reacquires" if torpedo.acquired else "loses"
                ctx.record(f"{torpedo.name} {found} {target.name}.", "3.4", need.workings(roll))


def _heard(ctx: StepContext, by: Fit, target: Fit) -> bool:
    """A friend's radar contact spared the side its sonar roll, so the firer makes it now."""
    holds = ctx.world.flags[by.side].holds.get(target.id, [])
    if not holds or any(hold.sensor == "sonar" for hold in holds):
        return False
    need = search.hearing(ctx, by, target.craft.point, target.noise)
    return need is not None and ctx.roll(20, "wire", by.id, target.id) >= need.needed


def run_on(ctx: StepContext) -> None:
    for torpedo in list(ctx.world.torpedoes):
        _run(ctx, torpedo)


def _run(ctx: StepContext, torpedo: Flight) -> None:
    weapon = ctx.book.weapons[torpedo.weapons[0]]
    by, target, start = ctx.fits[torpedo.by], ctx.fits[torpedo.target], torpedo.point
    there = target.active and target.domain in weapon.targets
    guided = torpedo.acquired and there
    unguided = weapon.guidance == "straight" or (weapon.guidance == "wire" and not by.active)
    speed_kt = weapon.speed_kt if guided else weapon.slow_kt or weapon.speed_kt
    stride_nm, aim = run_nm(speed_kt), target.craft.point
    reckon(ctx, torpedo, run_nm(weapon.speed_kt))
    if guided and not (unguided and torpedo.turns_run):
        torpedo.course_deg = bearing_deg(start, aim)
    end = offset(start, torpedo.course_deg, stride_nm)
    if unguided:
        reaches = there and within(passes_within_nm(start, end, aim), ctx.book.reach_nm)
    else:
        reaches = guided and within(distance_nm(start, aim), stride_nm)
    aground = land.land_between(start, aim if reaches else end)
    torpedo.point, torpedo.turns_run = end, torpedo.turns_run + 1
    if reaches or aground or torpedo.turns_run >= weapon.turns:
        ctx.world.torpedoes.remove(torpedo)
        sightings.clear_flight(ctx, torpedo)
        if reaches and not aground:
            return _attack(ctx, torpedo, by, target, weapon)
        text = f"{by.name}'s {weapon.name} ended its run without reaching {torpedo.track}."
        ctx.tell(by, EventKind.RESULT, text, "3.4")
    elif listener := search.hear_torpedo(ctx, torpedo):
        sightings.show_flight(ctx, torpedo, Domain.TORPEDO, listener, speed_kt)


def _attack(ctx: StepContext, torpedo: Flight, by: Fit, target: Fit, weapon: Weapon) -> None:
    volley = hitting.Volley()
    hitting.strike(ctx, by, target, weapon, Aimer(by.craft.crew), volley)
    text = f"{by.name}'s {weapon.name} reaches {torpedo.track}: {volley.say()}."
    fire = Fire(weapon=weapon.name, hits=volley.hits)
    hitting.tell_firer(ctx, by, torpedo.track, text, "4.8", volley, fire)
    bearing, result = round(torpedo.course_deg + 180) % 360, "hits" if volley.hits else "misses"
    harmless = ", but does no damage" * bool(volley.hits and not volley.points)
    text = f"A torpedo from bearing {bearing:03} {result} {target.name}{harmless}."
    ctx.tell(target, EventKind.ATTACK, text, "4.8")
    damage.report(ctx, target)

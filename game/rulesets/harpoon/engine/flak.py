"""Anti-aircraft guns (6.4.1.1, 3.4.5)."""

from dataclasses import replace
from math import ceil

from game.core.geo.sphere import bearing_deg, offset
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.air_targets import (
    Flier,
    alive,
    altitude_of,
    as_target,
    fouls_a_friend,
    score,
    spray,
    to_go_nm,
)
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.engine.gunnery import bearing_mounts, jams
from game.rulesets.harpoon.formulas import antiair
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, TACTICAL_S
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import Craft, Shot

GUN_CEILING = 2


def last_ditch(ctx: StepContext, ship: Craft, flier: Flier) -> None:
    """Delayed impact: every gun that has not fired gets its burst before the attack (3.4.5)."""
    if ship.posture == Posture.HOLD or not ship.fighting or ship.submerged:
        return
    guns = [ctx.book.weapons[name] for name in profile.weapon_names(ctx.rules, ship)]
    for gun in sorted(guns, key=lambda gun: -gun.air_nm):
        if gun.kind == WeaponKind.GUN and gun.air_nm:
            gunfire(ctx, ship, gun, flier, 0)


def gunfire(ctx: StepContext, ship: Craft, gun: Weapon, flier: Flier, range_nm: float) -> int:
    """One burst from each director's guns. A range of 0 is the last moment before an attack."""
    bearing = bearing_deg(ship.point, flier.point) if range_nm else flier.course_deg + 180
    if range_nm > gun.air_nm or level(altitude_of(flier)) > (
        min(GUN_CEILING, level(gun.ceiling)) if range_nm else 9
    ):
        return 0
    if fouls_a_friend(ctx, ship, flier) or (gun.infantry and isinstance(flier, Shot)):
        return 0
    bursts = 0
    for number, mount in enumerate(profile.mounts(ctx.rules, ship)):
        guns = bearing_mounts(ctx, ship, mount, bearing) if mount.weapon == gun.name else 0
        # Mounts that share an all-round arc are on opposite sides or ends.
        for each in range(min(ceil(guns / 2), mount.directors or guns)):
            key, since_s = (
                f"{gun.name} {number} {each}",
                ctx.now_s if gun.autonomous else ctx.now_s - PHASE_S,
            )
            # Small arms fire once at every aircraft that comes (6.4.1.9).
            key += f" {flier.id}" * gun.infantry
            if ship.fired_s.get(key, since_s - 1) >= since_s or not alive(ctx, flier):
                continue
            ship.fired_s[key] = ctx.now_s
            _burst(ctx, ship, gun, flier, range_nm, key)
            bursts += 1
    return bursts


def _burst(
    ctx: StepContext, ship: Craft, gun: Weapon, flier: Flier, range_nm: float, key: str
) -> None:
    seen_from = ship.point if range_nm else offset(flier.point, flier.course_deg, 50)
    target, local = as_target(ctx, flier, seen_from), gun.name in ship.harm.no_director
    visibility = ctx.rules.visibility_pct(ctx.now_s)
    if isinstance(flier, Craft) and _surprised(ctx, ship, flier, gun.control != "radar" or local):
        target = replace(target, steady=True)
    # Ordered fire belongs to the first phase, though it is timed from the turn's start.
    second_phase = ctx.now_s % ENGAGEMENT_S == 0 and (not range_nm or gun.autonomous)
    how = target, local, visibility, second_phase
    chance = antiair.gun_kill(gun, range_nm <= gun.air_nm / 2, *how)
    roll = ctx.d100("anti-aircraft", ship.id, key, flier.id)
    ctx.turn.used(gun.name)
    jams(ctx, ship, gun, roll)
    if isinstance(flier, Craft):
        note_attack(ctx, ship, flier)
    score(ctx, ship, gun, flier, int(roll <= chance.value), chance.rolled(roll), "gunfire")
    if isinstance(flier, Shot) and roll <= chance.value:
        long_pct = antiair.gun_kill(gun, False, *how).value
        last_burst_nm = antiair.kill_range_nm(gun.air_nm, long_pct, roll)
        spray(ctx, flier, 1, to_go_nm(ctx, flier) if range_nm else last_burst_nm)


def _surprised(ctx: StepContext, ship: Craft, aircraft: Craft, unwarned: bool) -> bool:
    """By a gun with no radar to warn of it, on a ship that the pilot does not know is there."""
    assert aircraft.flight
    under_fire = aircraft.flight.shot_at_s >= ctx.now_s - TACTICAL_S
    return unwarned and not under_fire and ctx.held(aircraft, ship.id) is None

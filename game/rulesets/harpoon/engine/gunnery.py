"""Guns against ships and land targets (6.4.2.1, 6.2.2, 6.2.3)."""

from game.core.geo import land
from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.events import EventKind
from game.core.rules.modifiers import Working
from game.rulesets.harpoon.book.catalogue import Mount, Weapon
from game.rulesets.harpoon.engine import profile, results
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.formulas import antiship, damage, movement
from game.rulesets.harpoon.state import NEVER, Craft


def bearing_mounts(ctx: StepContext, craft: Craft, mount: Mount, bearing: float) -> int:
    """How many of a line of mounts can train on that true bearing (6.2.1)."""
    return mount.count * movement.in_arc(ctx.book, mount.arc, bearing - craft.bow_deg)


def jams(ctx: StepContext, craft: Craft, gun: Weapon, roll: int) -> None:
    if roll == 100:
        craft.harm.broken.append(gun.name)
        ctx.tell(craft, EventKind.DAMAGE, f"{craft.name}'s {gun.name} breaks down.", "6.2.2")


def shell(ctx: StepContext, craft: Craft, gun: Weapon, target: Craft) -> bool:
    """Thirty seconds' fire. A ship under way yaws enough to bring one mount to bear (house)."""
    bearing, range_nm = (
        bearing_deg(craft.point, target.point),
        distance_nm(craft.point, target.point),
    )
    mounts = [mount for mount in profile.mounts(ctx.rules, craft) if mount.weapon == gun.name]
    guns = sum(bearing_mounts(ctx, craft, mount, bearing) for mount in mounts) or int(
        craft.speed_kt > 0
    )
    afloat = ctx.platform(craft).floats and ctx.platform(target).floats
    if not guns or (afloat and land.land_between(craft.point, target.point)):
        return False
    note_attack(ctx, craft, target)
    ctx.turn.used(gun.name)
    if ctx.rules.night(ctx.now_s):
        craft.flash_s, craft.flash = ctx.now_s, 3
    band = int(range_nm > gun.range_nm / 2)
    local = gun.name in craft.harm.no_director and gun.control != "optical"
    chance = antiship.gun_hit(
        gun.surface_hit[band], target.speed_kt, profile.signature(ctx.rules, target), local
    )
    if gun.field_artillery and _tired(ctx, craft, gun):
        chance.times(0.5, "Sustained fire", "6.4.2.3").rounded(1)
    if gun.infantry:
        chance = Working(gun.surface_hit[band], "Infantry fire", "6.4.2.5")
    roll = ctx.d100("gunfire", craft.id, gun.name)
    jams(ctx, craft, gun, roll)
    struck = target if roll <= chance.value else _strays_onto(ctx, craft, gun, target, chance.value)
    if struck and gun.infantry:
        ctx.hits.append(Hit(struck, craft, "rifle fire", 0, pierces="none", aim="topside"))
    elif struck:
        pierces = damage.pierces(ctx.book, "shell mm", gun.calibre_mm, bool(band))
        ctx.hits.append(
            Hit(struck, craft, "gunfire", guns * gun.surface_damage[band], pierces=pierces)
        )
    first = ctx.now_s == ctx.start_s
    if struck is target or first:
        hits = int(struck is target)
        results.report(ctx, craft, target, gun.name, hits, chance.rule, chance.rolled(roll))
    if struck is not target and first:
        results.missed(ctx, craft, target, "gunfire", chance.rule)
    return True


def _tired(ctx: StepContext, craft: Craft, gun: Weapon) -> bool:
    """Rapid fire lasts one tactical turn, and a turn's pause restores it (6.4.2.3)."""
    began, last = f"{gun.name} began", f"{gun.name} last"
    if ctx.now_s - craft.fired_s.get(last, NEVER) > movement.TACTICAL_S:
        craft.fired_s[began] = ctx.now_s
    craft.fired_s[last] = ctx.now_s
    return ctx.now_s - craft.fired_s[began] >= movement.TACTICAL_S


def _strays_onto(
    ctx: StepContext, craft: Craft, gun: Weapon, target: Craft, chance_pct: float
) -> Craft | None:
    bearing, range_nm = (
        bearing_deg(craft.point, target.point),
        distance_nm(craft.point, target.point),
    )
    others = [
        other
        for _, other in ctx.near(target.point, range_nm / 4)
        if other not in (craft, target)
        and ctx.platform(other).floats
        and not other.submerged
        and antiship.in_danger_zone(
            range_nm,
            distance_nm(craft.point, other.point),
            turn_deg(bearing, bearing_deg(craft.point, other.point)),
        )
    ]
    if not others or ctx.d100("stray", craft.id, gun.name) > chance_pct / 2:
        return None
    return ctx.dice.choice(others, ctx.now_s, "stray target", craft.id, gun.name)

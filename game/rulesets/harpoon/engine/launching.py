"""A weapon leaves its launcher."""

from itertools import pairwise

from game.core.common.text import stocked
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.events import EventKind, Fire
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M, level
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Craft, Salvo, Shot

_RULES = {
    WeaponKind.MISSILE: "6.2.4",
    WeaponKind.TORPEDO: "6.5.2",
    WeaponKind.STANDOFF: "6.4.3.2",
    WeaponKind.SAM: "6.4.1.2",
    WeaponKind.AAM: "6.3.3",
}


def spend(ctx: StepContext, craft: Craft, weapon: Weapon, count: int) -> None:
    if weapon.name in craft.stores:
        craft.stores[weapon.name] -= count
    ctx.turn.used(weapon.name)


def pull_up(ctx: StepContext, craft: Craft, weapon: Weapon) -> None:
    """Guided weapons and cluster bombs fail from very low (6.3.4.2, 6.3.4.1.5).

    The aircraft stays at low altitude, and in view, for the rest of the tactical turn.
    """
    if craft.flight and not level(craft.flight.altitude):
        craft.flight.altitude, craft.flight.height_m = "low", HEIGHTS_M["low"]
        text = f"{craft.name} climbs to low altitude: {weapon.name} cannot be used from very low."
        ctx.tell(
            craft,
            EventKind.NOTE,
            text,
            "6.3.4.1" if weapon.kind == WeaponKind.CLUSTER else "6.3.4.2",
        )


def next_id(craft: Craft) -> str:
    craft.made += 1
    return f"{craft.id}#{craft.made}"


def launch(
    ctx: StepContext,
    craft: Craft,
    weapon: Weapon,
    count: int,
    course_deg: float,
    target: str,
    track: str,
    how: str = "",
    rule: str = "",
) -> Shot:
    if weapon.kind in (WeaponKind.MISSILE, WeaponKind.GUIDED, WeaponKind.ARM):
        pull_up(ctx, craft, weapon)
    spend(ctx, craft, weapon, count)
    note_attack(ctx, craft, ctx.world.crafts.get(target))
    shot = Shot(
        next_id(craft),
        craft.side,
        craft.id,
        weapon.name,
        count,
        craft.point,
        course_deg,
        weapon.speed_kt,
        ctx.now_s,
        weapon.range_nm,
        aimed_at=target,
        altitude=weapon.altitude,
    )
    ctx.world.shots.append(shot)
    if craft.boat:
        craft.noisy_s = ctx.now_s
        if weapon.kind in (WeaponKind.TORPEDO, WeaponKind.STANDOFF):
            craft.boat.tubes_loaded -= count
    if weapon.kind != WeaponKind.TORPEDO:
        craft.flash_s, craft.flash = ctx.now_s, 4 if ctx.rules.night(ctx.now_s) else 2
    at = f" at {track}" if track else ""
    text = f"{craft.name} fires {stocked(count, weapon.name)}{at}{how}."
    rule = rule or _RULES.get(weapon.kind, "6.3.4.2")
    ctx.tell(
        craft, EventKind.FIRE, text, rule, track=track, fire=Fire(weapon=weapon.name, rounds=count)
    )
    return shot


def plan(ctx: StepContext, craft: Craft, shot: Shot, route: list[Point], track: str) -> None:
    """Put a shot on its own side's plot, by dead reckoning."""
    world, points = ctx.world, [craft.point, *route]
    route_nm = sum(distance_nm(*leg) for leg in pairwise(points))
    wet = ctx.book.weapons[shot.weapon].kind in (WeaponKind.TORPEDO, WeaponKind.STANDOFF)
    due_s = (
        ctx.now_s
        + round(3600 * route_nm / shot.speed_kt)
        + (3 * TACTICAL_S if wet else TACTICAL_S // 2)
    )
    number = world.salvos_fired[craft.side] = world.salvos_fired.get(craft.side, 0) + 1
    world.salvos.append(
        Salvo(
            shot.id,
            number,
            craft.id,
            shot.weapon,
            shot.count,
            points,
            shot.speed_kt,
            ctx.now_s,
            due_s,
            track,
        )
    )


def reckoned_route(salvo: Salvo, time_s: int) -> tuple[list[Point], list[Point]]:
    """The route flown, which ends where the salvo should now be, and the points still ahead."""
    left_nm = run_nm(salvo.speed_kt, time_s - salvo.fired_s)
    for done, (start, end) in enumerate(pairwise(salvo.route), 1):
        leg_nm = distance_nm(start, end)
        if left_nm < leg_nm:
            here = offset(start, bearing_deg(start, end), left_nm)
            return [*salvo.route[:done], here], salvo.route[done:]
        left_nm -= leg_nm
    return salvo.route, []

"""Sonobuoys, decoys and chaff (4.4.2.6, 6.7)."""

from game.core.geo.sphere import Point, offset
from game.core.knowledge.events import EventKind
from game.core.view import name_of
from game.rulesets.harpoon.book.catalogue import Weapon, WeaponKind
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.launching import next_id, spend
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Boat, Buoy, Corridor, Craft, Flight

SWAMPING_SEA = 6
CHAFF_FALL_S = 3 * TACTICAL_S


def free_channels(ctx: StepContext, craft: Craft) -> int:
    return ctx.platform(craft).channels - sum(buoy.owner == craft.id for buoy in ctx.world.buoys)


def drop_buoy(ctx: StepContext, craft: Craft, weapon: Weapon, point: Point, deep: bool) -> None:
    """With every channel in use, the oldest buoy is given up for it (house)."""
    spend(ctx, craft, weapon, 1)
    if ctx.weather.sea_state >= SWAMPING_SEA:
        return
    buoys = ctx.world.buoys
    if free_channels(ctx, craft) <= 0 and (
        own := [buoy for buoy in buoys if buoy.owner == craft.id]
    ):
        buoys.remove(own[0])
    until_s = ctx.now_s + round(60 * weapon.minutes)
    buoys.append(
        Buoy(next_id(craft), craft.id, craft.side, weapon.payload, point, deep, ctx.now_s, until_s)
    )


def deploy(ctx: StepContext, craft: Craft, weapon: Weapon, bearing: float | None) -> None:
    spend(ctx, craft, weapon, 1)
    course_deg = craft.course_deg if bearing is None else bearing
    ctx.tell(craft, EventKind.FIRE, f"{craft.name} deploys {weapon.name}.", "6.7")
    if weapon.kind == WeaponKind.CHAFF:
        assert craft.flight
        end = offset(craft.point, craft.course_deg, run_nm(max(craft.speed_kt, 200), TACTICAL_S))
        aloft = max(1, level(craft.flight.altitude))
        ctx.world.corridors.append(Corridor(craft.id, craft.point, end, aloft, ctx.now_s))
        return
    point, decoy_id = offset(craft.point, course_deg, weapon.range_nm or 0.3), next_id(craft)
    decoy = Craft(decoy_id, craft.side, name_of(decoy_id), weapon.payload, point, leg_from=point)
    decoy.expires_s, decoy.course_deg, decoy.speed_kt = (
        ctx.now_s + round(60 * weapon.minutes),
        course_deg,
        weapon.speed_kt,
    )
    if craft.flight:
        decoy.flight = Flight(craft.name, "", craft.flight.altitude, craft.flight.altitude)
    elif craft.boat:
        decoy.boat = Boat(craft.boat.depth if craft.submerged else "shallow", masts=False)
    else:
        decoy.course_deg, decoy.speed_kt = (
            (ctx.weather.wind_from_deg + 180) % 360,
            ctx.weather.wind_kt / 2,
        )
    decoy.leg_deg, decoy.leg_kt, decoy.leg_s = decoy.course_deg, decoy.speed_kt, ctx.now_s
    ctx.world.crafts[decoy_id] = decoy


def expire(ctx: StepContext) -> None:
    world = ctx.world
    for craft in list(world.crafts.values()):
        if craft.expires_s is not None and craft.expires_s <= ctx.now_s:
            del world.crafts[craft.id]
    for corridor in world.corridors:
        corridor.level -= (
            ctx.now_s > corridor.laid_s and (ctx.now_s - corridor.laid_s) % CHAFF_FALL_S == 0
        )
    world.corridors = [corridor for corridor in world.corridors if corridor.level > 0]

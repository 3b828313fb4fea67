"""Ships and submarines under way (3.1, 3.2, 3.6)."""

from math import copysign

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, flatten, offset, turn_deg
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import nearest_to_origin
from game.rulesets.harpoon.book.catalogue import SensorKind, WeaponKind
from game.rulesets.harpoon.engine import profile, soundings
from game.rulesets.harpoon.engine.context import Hit, Rules, StepContext
from game.rulesets.harpoon.engine.damage import founder
from game.rulesets.harpoon.formulas import movement
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Boat, Craft

COLLISION_NM = 0.25
MISHAP_PCT = 5
GROUNDING_SHARE = 0.1
SHORE_MARGIN_NM = 0.3
LOW_BATTERY = 0.2
AIP_CHARGING_KT = 7
ARRAY_LOST_PCT = 50
FOULING_PCT = 10


def sail(ctx: StepContext, craft: Craft, course_deg: float, speed_kt: float, piloted: bool) -> None:
    """Lay this step's run. A `piloted` ship is on a route that already avoids the land."""
    platform, book = ctx.platform(craft), ctx.book
    adrift = ctx.now_s < craft.harm.bridge_until_s
    if adrift:
        course_deg, speed_kt = craft.course_deg, craft.speed_kt
    elif craft.astern_kt or craft.sternway:
        course_deg, speed_kt = _back_or_fill(ctx, craft, course_deg, speed_kt)
    elif craft.zigzag_deg and speed_kt and not craft.on_flying_course:
        course_deg += craft.zigzag_deg * (1 if ctx.now_s // craft.zigzag_s % 2 else -1)
    top_kt = profile.top_kt(ctx.rules, craft, ctx.now_s)
    speed_kt, was_kt = min(speed_kt, top_kt), min(craft.speed_kt, top_kt)

    advance_nm = movement.advance_nm(book, platform, craft.hard)
    most_deg = max(45, 45 * run_nm(max(was_kt, speed_kt), TACTICAL_S) // advance_nm)
    wanted_deg = turn_deg(craft.course_deg, course_deg)
    turned_deg = copysign(
        min(abs(wanted_deg), most_deg / (3 if craft.harm.rudder else 1)), wanted_deg
    )
    hurried = craft.hard or craft.crash_back or ctx.now_s < craft.evading_until_s
    new_kt = movement.speed_after(
        book,
        platform,
        was_kt,
        speed_kt,
        abs(turned_deg),
        hard=craft.hard,
        crash_back=craft.crash_back,
        share=0.5 if craft.submerged and not hurried else 1,
    )
    _strain(ctx, craft, abs(turned_deg))

    run = run_nm((was_kt + new_kt) / 2, TACTICAL_S)
    straight = 0 if piloted else min(run, advance_nm * abs(turned_deg) / 90)
    new_deg = round(craft.course_deg + turned_deg, 3) % 360
    end = offset(offset(craft.point, craft.course_deg, straight), new_deg, run - straight)
    if abs(turned_deg) >= 20 or abs(new_kt - craft.speed_kt) >= 5:
        craft.manoeuvred_s = ctx.now_s
    if abs(turned_deg) >= 45 and craft.towed_s is not None and ctx.rules.option("towed-arrays"):
        settling = book.band("array_settling", new_kt, "long")
        craft.towed_s = max(craft.towed_s, ctx.now_s + int(settling) * TACTICAL_S)
    craft.course_deg, craft.speed_kt = new_deg, new_kt
    ahead = end if piloted else offset(end, new_deg, SHORE_MARGIN_NM)
    if run and land.land_between(craft.point, ahead) and not land.is_land(craft.point):
        _meet_the_shore(ctx, craft, piloted, adrift or craft.harm.rudder or hurried)
        end = craft.point
    made_good_kt = distance_nm(craft.point, end) * 3600 / TACTICAL_S
    ctx.set_leg(craft, bearing_deg(craft.point, end) if made_good_kt else new_deg, made_good_kt)
    soundings.mind_array(ctx, craft, end)
    if craft.boat:
        _change_depth(ctx, craft, craft.boat, end)
        _reload(ctx, craft, craft.boat)
        _run_batteries(ctx, craft, craft.boat)


def turn_at_once(ctx: StepContext, craft: Craft, course_deg: float) -> None:
    """In mid-step, at an alarm: as far round as the rest of the step allows, at the same speed."""
    if craft.flight:
        if (
            craft.leg_s <= ctx.now_s
            and not craft.flight.hovering
            and ctx.now_s >= craft.flight.busy_until_s
        ):
            ctx.set_leg(craft, course_deg, craft.leg_kt)
            craft.course_deg = course_deg
        return
    if craft.sternway or ctx.now_s < craft.harm.bridge_until_s:
        return
    run = run_nm(craft.leg_kt, ctx.end_s - ctx.now_s)
    most_deg = 45 * run / movement.advance_nm(ctx.book, ctx.platform(craft), craft.hard)
    wanted_deg = turn_deg(craft.course_deg, course_deg)
    turned_deg = copysign(
        min(abs(wanted_deg), most_deg / (3 if craft.harm.rudder else 1)), wanted_deg
    )
    new_deg = round(craft.course_deg + turned_deg, 3) % 360
    if not land.land_between(craft.point, offset(craft.point, new_deg, run + SHORE_MARGIN_NM)):
        craft.course_deg = new_deg
        craft.manoeuvred_s = ctx.now_s if abs(turned_deg) >= 20 else craft.manoeuvred_s
        ctx.set_leg(craft, new_deg, craft.leg_kt)


def _back_or_fill(
    ctx: StepContext, craft: Craft, course_deg: float, speed_kt: float
) -> tuple[float, float]:
    """She must stop before she gathers way in the other direction (3.1.1.2)."""
    if craft.sternway != bool(craft.astern_kt):
        if craft.speed_kt:
            return craft.course_deg, 0
        craft.sternway, craft.course_deg = not craft.sternway, (craft.course_deg + 180) % 360
    if not craft.sternway:
        return (course_deg if speed_kt else craft.course_deg), speed_kt
    if craft.towed_s is not None:
        if ctx.d100("array fouled", craft.id) <= FOULING_PCT:
            craft.harm.engine_hits += 1
            text = f"{craft.name} fouls a propeller on her sonar cable."
            ctx.tell(craft, EventKind.DAMAGE, text, "3.1.1.2")
        if ctx.d100("array lost", craft.id) <= ARRAY_LOST_PCT:
            sonars = profile.sensors(ctx.rules, craft, SensorKind.SONAR)
            craft.harm.broken += [one.name for one in sonars if one.towed]
            craft.towed_s = None
            ctx.tell(craft, EventKind.DAMAGE, f"{craft.name} loses her towed array.", "3.1.1.2")
    return craft.course_deg, min(craft.astern_kt, profile.top_kt(ctx.rules, craft, ctx.now_s) / 2)


def deepest(rules: Rules, craft: Craft) -> str:
    """What the hull and the water allow."""
    water_m, hull = rules.water.depth_m(craft.point), rules.platform(craft).deepest
    return rules.water.deepest(rules.book, water_m, hull, craft.submerged)


def collide(ctx: StepContext) -> None:
    """Ships that hold each other keep clear, unless one means to ram (3.6)."""
    for craft in ctx.active:
        if not _on_the_surface(ctx, craft):
            continue
        for _, other in ctx.near(craft.point, 4):
            if other.id <= craft.id or other.side == craft.side or not _on_the_surface(ctx, other):
                continue
            rammers = [
                one
                for one, aim in ((craft, other), (other, craft))
                if ctx.ramming.get(one.id) == aim.id
            ]
            blind = not (ctx.fixed(craft, other.id) or ctx.fixed(other, craft.id))
            start, end = flatten(craft.leg_from, other.leg_from), flatten(craft.point, other.point)
            if (rammers or blind) and nearest_to_origin(start, end) <= COLLISION_NM:
                _risk_collision(ctx, craft, other, rammers)


def _on_the_surface(ctx: StepContext, craft: Craft) -> bool:
    shallow = not craft.boat or craft.boat.depth in ("surface", "periscope")
    return ctx.platform(craft).floats and shallow and craft.expires_s is None


def _risk_collision(ctx: StepContext, one: Craft, other: Craft, rammers: list[Craft]) -> None:
    hulls = [ctx.platform(craft).hull for craft in (one, other)]
    stopped = any(not craft.speed_kt for craft in (one, other) if craft not in rammers)
    modifier = movement.collision_modifier(hulls, len(rammers), stopped)
    for craft in (one, other):
        if ctx.now_s < craft.harm.bridge_until_s:
            modifier += -1 if craft in rammers else 1
    if ctx.d6("collision", one.id, other.id) + modifier < 6:
        return
    angle = abs(turn_deg(one.course_deg, other.course_deg))
    speeds = one.speed_kt, other.speed_kt
    closing_kt = sum(speeds) if angle > 120 else max(speeds) - (min(speeds) if angle < 60 else 0)
    for victim, cause in ((one, other), (other, one)):
        halved = angle <= 30 or (victim in rammers and 60 <= angle <= 120)
        points = movement.collision_damage(
            ctx.book,
            profile.points(ctx.rules, cause),
            ctx.d6("collision damage", victim.id, cause.id),
            closing_kt,
            halved,
        )
        by = cause if cause in rammers else None
        ctx.hits.append(Hit(victim, by, "a collision", points, "torpedo"))
    one.speed_kt = other.speed_kt = 0


def _strain(ctx: StepContext, craft: Craft, turned_deg: float) -> None:
    if craft.hard and turned_deg >= 45 and ctx.d100("hard rudder", craft.id) <= MISHAP_PCT:
        craft.harm.rudder = True
        ctx.tell(craft, EventKind.DAMAGE, f"{craft.name}'s rudder jams in a hard turn.", "3.1.2")
    if craft.crash_back:
        craft.cavitated_s = ctx.now_s
        if ctx.d100("crash back", craft.id) <= MISHAP_PCT:
            craft.harm.engine_hits += 1
            ctx.tell(
                craft, EventKind.DAMAGE, f"{craft.name} strains her engines going astern.", "3.1.1"
            )
    craft.hard = craft.crash_back = False


def _meet_the_shore(ctx: StepContext, craft: Craft, piloted: bool, out_of_control: bool) -> None:
    if out_of_control and craft.speed_kt > 5:
        points = max(1, round(profile.points(ctx.rules, craft) * GROUNDING_SHARE))
        ctx.hits.append(Hit(craft, None, "running aground", points, "torpedo"))
    elif not piloted and not craft.holding:
        ctx.tell(
            craft, EventKind.TASK, f"{craft.name} stops with land ahead. Give a new course.", "3.1"
        )
    craft.holding = craft.holding or not piloted
    craft.speed_kt = craft.astern_kt = 0


def depth_limit(ctx: StepContext, craft: Craft) -> str:
    """The deepest that the water and her damage let a submarine go."""
    harm, limits = craft.harm, [deepest(ctx.rules, craft)]
    crippled = 4 * harm.points >= 3 * profile.points(ctx.rules, craft)
    if crippled or max(harm.fires, default=0) >= 4 or 6 in harm.floods or harm.sinks_s is not None:
        limits.append("surface")
    elif harm.fires or ctx.now_s < harm.bridge_until_s:
        limits.append("periscope")
    elif harm.floods:
        limits.append("shallow")
    return min(limits, key=movement.depth_levels(ctx.book).index)


def _report_depth(ctx: StepContext, craft: Craft, depth: str, goal: str, ordered: str) -> None:
    damaged = craft.harm.points and not (ctx.water.real and goal == deepest(ctx.rules, craft))
    if depth == goal != ordered and goal == depth_limit(ctx, craft) and damaged:
        where = "the surface" if depth == "surface" else f"{depth} depth"
        text = f"{craft.name} is forced to {where} by her damage, and can go no deeper."
        ctx.fail(craft, text, "7.3.2", instead=["withdraw", "weapons free"])
    elif depth == "surface":
        ctx.tell(craft, EventKind.NOTE, f"{craft.name} has surfaced.", "3.2.1")


def _change_depth(ctx: StepContext, craft: Craft, boat: Boat, end: Point) -> None:
    levels, harm = movement.depth_levels(ctx.book), craft.harm
    goal = min(boat.ordered, depth_limit(ctx, craft), key=levels.index)
    goal = soundings.keep_off_bottom(ctx, craft, boat, goal, end)
    depth = movement.depth_after(ctx.book, boat.depth, goal, craft.speed_kt, boat.blow)
    if harm.rudder and craft.submerged and ctx.d100("planes", craft.id) <= 5 * craft.speed_kt:
        index = levels.index(depth) + (1 if ctx.d10("planes", craft.id, "way") > 5 else -1)
        if index > levels.index(ctx.platform(craft).deepest):
            founder(ctx, craft, "below her greatest depth, with her planes jammed")
            return
        depth = levels[max(0, min(index, levels.index(deepest(ctx.rules, craft))))]
        ctx.tell(craft, EventKind.DAMAGE, f"{craft.name} loses depth control.", "7.3.2")
    if boat.blow:
        craft.cavitated_s = ctx.now_s
    if depth != boat.depth:
        boat.depth_changed_s = ctx.now_s
        _report_depth(ctx, craft, depth, goal, boat.ordered)
    boat.depth, boat.blow = depth, boat.blow and depth != goal


def _reload(ctx: StepContext, craft: Craft, boat: Boat) -> None:
    """A tube cannot be reloaded while a wire runs from it (5.5.4, 6.5.1)."""
    platform = ctx.platform(craft)
    shots = [shot for shot in ctx.world.shots if shot.owner == craft.id and shot.wire]
    wanted = sum(
        min(order.count, craft.stores.get(order.weapon, 0))
        for order in craft.pending
        if ctx.book.weapons[order.weapon].kind in (WeaponKind.TORPEDO, WeaponKind.STANDOFF)
    )
    while shots and wanted > platform.tubes - sum(shot.count for shot in shots):
        cut = shots.pop(0)
        cut.wire = False
        ctx.tell(
            craft,
            EventKind.NOTE,
            f"{craft.name} cuts the wire to her {cut.weapon} to reload.",
            "5.5.4",
        )
    wired = sum(shot.count for shot in shots)
    loaded = boat.tubes_loaded + (4 if platform.nation == "USSR" else 2)
    boat.tubes_loaded = max(boat.tubes_loaded, min(platform.tubes - wired, loaded))


def _run_batteries(ctx: StepContext, craft: Craft, boat: Boat) -> None:
    platform, hours, before = ctx.platform(craft), TACTICAL_S / 3600, boat.battery
    if not platform.battery:
        return
    if profile.snorkelling(craft) or not craft.submerged:
        charge_pct, fast = 100 * before / platform.battery, craft.speed_kt > platform.speed_kt / 2
        change = movement.battery_recharge(ctx.book, charge_pct, fast) * hours
    else:
        drain = movement.battery_drain(ctx.book, craft.speed_kt) * hours
        room = platform.battery - before if craft.speed_kt <= AIP_CHARGING_KT else 0
        from_plant = min(boat.aip, drain + room, ctx.book.cell("battery", "aip", "value") * hours)
        boat.aip, change = round(boat.aip - from_plant, 4), from_plant - drain
    boat.battery = round(max(0, min(platform.battery, before + change)), 4)
    if boat.battery <= LOW_BATTERY * platform.battery < before:
        text = f"{craft.name}'s battery is down to 20%. Slow down, or order `snorkel on`."
        ctx.tell(craft, EventKind.TASK, text, "3.2.3")

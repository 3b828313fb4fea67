"""Aircraft in the air and on deck (3.3)."""

from collections import Counter
from dataclasses import replace

from game.core.geo import land
from game.core.geo.sphere import distance_nm, offset, turn_deg
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point
from game.core.navigation.steering import Helm, Mover, head_for
from game.rulesets.harpoon.book.catalogue import (
    ALTITUDES,
    Altitude,
    Platform,
    PlatformKind,
    SensorKind,
    WeaponKind,
)
from game.rulesets.harpoon.engine import profile, servicing, wind
from game.rulesets.harpoon.engine.context import Rules, StepContext
from game.rulesets.harpoon.engine.losses import lose
from game.rulesets.harpoon.formulas import bombing, damage, flight
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M, can_base
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S, TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Craft, Flight

LANDINGS = 3
BINGO_MARGIN_S = 360


def load(platform: Platform, craft: Craft, loadout: str) -> None:
    assert craft.flight
    craft.stores = dict(platform.loadouts.get(loadout, {}))
    craft.flight.loadout = loadout
    full_nm = platform.range_nm + platform.tank_nm * craft.stores.get("tank", 0)
    craft.flight.range_nm = craft.flight.full_nm = full_nm


def arm_cannon(rules: Rules, craft: Craft) -> None:
    """A better pilot gets more bursts out of the same rounds (6.3.7)."""
    for name, left in craft.stores.items():
        if left and rules.book.weapons[name].kind == WeaponKind.CANNON:
            craft.stores[name] += int(pilot_edge(rules, craft, "bursts"))


def rearm(ctx: StepContext, craft: Craft, loadout: str, refuel: bool = False) -> None:
    assert craft.flight
    platform, weapons = ctx.platform(craft), ctx.book.weapons
    stores = platform.loadouts.get(loadout, {})
    changed = refuel or loadout != craft.flight.loadout
    hung = sum(
        count
        for name, count in stores.items()
        if weapons[name].kind not in (WeaponKind.BUOY, WeaponKind.CANNON)
    )
    minutes = flight.ready_minutes(ctx.book, platform, hung if changed else 0, refuel)
    load(platform, craft, loadout)
    if base := ctx.own(craft, craft.flight.base):
        craft.stores |= {name: 0 for name in base.harm.wrecked if name in craft.stores}
    arm_cannon(ctx.rules, craft)
    craft.flight.ready_s = max(craft.flight.ready_s, ctx.now_s + round(60 * minutes))
    if craft.flight.launch_s is not None:
        craft.flight.launch_s = None
        order_launch(ctx, craft)


def order_launch(ctx: StepContext, craft: Craft) -> None:
    if craft.flight and craft.state == UnitState.ABOARD and craft.flight.launch_s is None:
        minutes = flight.launch_minutes(ctx.book, ctx.platform(craft))
        craft.flight.launch_s = max(ctx.now_s, craft.flight.ready_s) + round(60 * minutes)


def deck_closed(rules: Rules, base: Craft, aircraft: Craft, now: int) -> bool:
    platform, harm, flier = rules.platform(base), base.harm, rules.platform(aircraft)
    if not base.fighting or max(harm.fires, default=0) >= 4:
        return True
    if platform.deck == "runway" and flier.basing not in ("pad", "deck"):
        return not bombing.runway_serves(rules.book, platform.runway_m, harm.deck_hits, flier.size)
    return platform.carrier and (now < harm.bridge_until_s or harm.deck_hits >= 2)


def launch(ctx: StepContext) -> None:
    """Aircraft whose time falls in this step take off, as fast as the deck allows (3.3.5.4)."""
    launched: Counter[str] = Counter()
    if ctx.rules.option("wind-over-deck"):
        _call_for_wind(ctx)
    for craft in ctx.world.crafts.values():
        state = craft.flight
        if craft.state != UnitState.ABOARD or not state or state.launch_s is None:
            continue
        base = ctx.own(craft, state.base)
        if (
            state.launch_s >= ctx.end_s
            or not base
            or deck_closed(ctx.rules, base, craft, ctx.now_s)
        ):
            continue
        halvings = base.harm.deck_hits + ("tower" in base.harm.wrecked)
        if launched[base.id] >= max(1, ctx.platform(base).launches >> halvings):
            continue
        if not wind.serves(ctx, base, craft):
            continue
        launched[base.id] += 1
        craft.state, craft.point, craft.trail = UnitState.ACTIVE, base.point, []
        craft.leg_s, craft.course_deg = max(ctx.now_s, state.launch_s), base.course_deg
        state.launch_s, state.returning, state.altitude, state.height_m = None, False, "low", 101
        state.took_off_s = craft.leg_s
        if not _deck_accident(ctx, craft, base, "taking off"):
            text = f"{craft.name} is airborne from {base.name}."
            ctx.turn.tell(craft.id, EventKind.NOTE, text, rule="3.3.5", time_s=craft.leg_s)


def _call_for_wind(ctx: StepContext) -> None:
    for craft in ctx.world.crafts.values():
        if not (state := craft.flight):
            continue
        if (
            craft.state == UnitState.ACTIVE
            and state.returning
            and (base := landing_place(ctx, craft))
        ):
            wind.call_for(ctx, base, craft)
        elif craft.state == UnitState.ABOARD and state.launch_s is not None:
            base = ctx.own(craft, state.base)
            if base and wind.becalmed(ctx, base, craft):
                state.launch_s = None
                ctx.turn.cancel_task(craft.id)
                text = f"{craft.name} cannot take off: {base.name} is too slow for so light a wind."
                ctx.tell(craft, EventKind.TASK, text, "3.1.3")
            elif base and not deck_closed(ctx.rules, base, craft, ctx.now_s):
                wind.call_for(ctx, base, craft)


def fly(
    ctx: StepContext, craft: Craft, course_deg: float, speed_kt: float, throttle_kt: float
) -> None:
    """Lay this step's leg. Flown slower than `throttle_kt`, the rest of the time is an orbit."""
    state, platform = craft.flight, ctx.platform(craft)
    assert state
    _climb(ctx, craft, state)
    top_kt = profile.top_kt(ctx.rules, craft, ctx.now_s)
    if flight.level(state.altitude) and profile.load_pct(ctx.rules, craft) <= 60:
        top_kt = max(top_kt, platform.afterburner_kt)
    if ctx.now_s < state.busy_until_s and not state.refuelling:
        course_deg, speed_kt = craft.course_deg, craft.speed_kt
    speed_kt = min(speed_kt, top_kt)
    airspeed_kt = max(speed_kt, min(throttle_kt, platform.cruise_kt))
    turned_deg = abs(turn_deg(craft.course_deg, course_deg))
    craft.course_deg, craft.speed_kt = course_deg, speed_kt
    ctx.set_leg(craft, course_deg, speed_kt)
    throttle = "afterburner" if speed_kt > platform.speed_kt else "full"
    if speed_kt <= platform.cruise_kt and not state.hovering:
        throttle = "cruise"
    burn(ctx, craft, run_nm(airspeed_kt, ctx.end_s - craft.leg_s), throttle)
    if platform.kind == PlatformKind.AIRPLANE and not flight.level(state.altitude):
        _skim(ctx, craft, airspeed_kt, turned_deg)


def break_off(ctx: StepContext, craft: Craft) -> None:
    """An aeroplane with nothing more to drop turns away at once, and stays low for a while."""
    platform = ctx.platform(craft)
    if (
        craft.flight
        and craft.fighting
        and platform.kind == PlatformKind.AIRPLANE
        and not profile.loaded(ctx.rules, craft)
    ):
        craft.course_deg = (craft.course_deg + 180) % 360
        craft.speed_kt = max(craft.speed_kt, platform.cruise_kt)
        craft.flight.low_until_s = ctx.now_s + 2 * TACTICAL_S
        ctx.set_leg(craft, craft.course_deg, craft.speed_kt)


def burn(ctx: StepContext, craft: Craft, flown_nm: float, throttle: str) -> None:
    state = craft.flight
    assert state
    if ctx.neutral(craft.side):
        return
    state.range_nm = round(state.range_nm - flown_nm * _per_mile(ctx.rules, craft, throttle), 2)
    if state.range_nm <= 0:
        state.range_nm = 0
        lose(ctx, craft, "ran out of fuel and crashed", "3.3.6")


def at_bingo(ctx: StepContext, craft: Craft) -> bool:
    state, platform = craft.flight, ctx.platform(craft)
    assert state
    base = landing_place(ctx, craft)
    if base is None or state.refuelling:
        return False
    to_fly_nm = home_nm(ctx, craft, base, TACTICAL_S) + run_nm(platform.cruise_kt, BINGO_MARGIN_S)
    load_pct = profile.load_pct(ctx.rules, craft)
    per_mile = flight.range_per_mile(
        ctx.book, platform.engine, load_pct, homeward_altitude(platform)
    )
    # One more step must be affordable, and for an armed aeroplane that may be at full power.
    hurried = craft.speed_kt > platform.cruise_kt or (
        platform.kind == PlatformKind.AIRPLANE and platform.ata[1] >= 2
    )
    next_step_nm = run_nm(
        max(craft.speed_kt, platform.speed_kt if hurried else platform.cruise_kt), TACTICAL_S
    )
    next_step_nm *= _per_mile(ctx.rules, craft, "full" if hurried else "cruise")
    return flight.spare_range_nm(state.range_nm - next_step_nm, to_fly_nm * per_mile) <= 0


def home_nm(ctx: StepContext, craft: Craft, base: Craft, after_s: int = 0) -> float:
    """The flight to a moving deck, begun after so much longer spent flying away from it.

    A ship that is coming to meet the aircraft may turn, so that is not counted on.
    """
    cruise_kt = ctx.platform(craft).cruise_kt
    ship_kt = base.speed_kt if base.holding else max(base.speed_kt, base.ordered_kt)
    start = offset(craft.point, craft.course_deg, run_nm(craft.speed_kt, after_s))
    deck = Estimate(base.point, base.course_deg, ship_kt if ctx.platform(base).floats else 0)
    met = meeting_point(start, cruise_kt, replace(deck, point=deck.after(after_s)))
    return max(distance_nm(start, met), distance_nm(craft.point, base.point))


def has_room(ctx: StepContext, base: Craft, craft: Craft) -> bool:
    """Her places go to those aboard, then to those coming in, then to her others (3.3.5.2)."""
    roster, room = ctx.roster(base), ctx.platform(base).room
    if len(roster) < room:
        return True
    queue = sorted(
        roster,
        key=lambda one: (one.state != UnitState.ABOARD, not (one.flight and one.flight.returning)),
    )
    return any(one is craft for one in queue[: max(room, _first_aboard(ctx, base))])


def _first_aboard(ctx: StepContext, base: Craft) -> int:
    """A scenario may start her with more than her class holds, and they keep their places."""
    units = ctx.rules.setup.sides[base.side].units
    return sum(one.count for one in units if one.base == base.name and not (one.at or one.near))


def homeward_altitude(platform: Platform) -> Altitude:
    jet = platform.engine in ("turbojet", "turbofan")
    return "high" if jet else "low" if platform.kind == PlatformKind.HELICOPTER else "medium"


def landing_place(ctx: StepContext, craft: Craft) -> Craft | None:
    """Its own base while that lasts, or else the nearest that can take it."""
    assert craft.flight
    base = ctx.own(craft, craft.flight.base)
    if base and not deck_closed(ctx.rules, base, craft, ctx.now_s) and has_room(ctx, base, craft):
        return base
    others = [
        other
        for other in ctx.world.crafts.values()
        if other.side == craft.side
        and can_base(ctx.platform(craft), ctx.platform(other))
        and not deck_closed(ctx.rules, other, craft, ctx.now_s)
        and has_room(ctx, other, craft)
    ]
    return min(others, key=lambda other: distance_nm(craft.point, other.point), default=base)


def head_home(ctx: StepContext, craft: Craft, mover: Mover) -> Helm:
    base = landing_place(ctx, craft)
    if base is None:
        return Helm(craft.course_deg, 0)
    deck = Estimate(base.point, base.course_deg, base.speed_kt)
    near = distance_nm(craft.point, base.point) <= mover.stride_nm
    goal = deck.after(TACTICAL_S) if near else meeting_point(craft.point, mover.speed_kt, deck)
    helm = head_for(mover, goal, {})
    return Helm(helm.course_deg, helm.speed_kt)


def recover(ctx: StepContext) -> None:
    """Returning aircraft that have reached their deck land on it (3.3.5.5)."""
    landed: Counter[str] = Counter()
    for craft in ctx.world.crafts.values():
        state = craft.flight
        if not state or craft.gone or craft.expires_s is not None:
            continue
        if craft.state == UnitState.ABOARD and (base := ctx.own(craft, state.base)):
            craft.point = base.point
        if craft.state != UnitState.ACTIVE or not state.returning:
            continue
        base = landing_place(ctx, craft)
        if not base:
            continue
        if not has_room(ctx, base, craft):
            if not state.waved_off:
                text = f"{base.name} has no room for {craft.name}, and no other deck is free."
                advice = "Launch another aircraft, or it will ditch when its fuel is gone."
                ctx.tell(craft, EventKind.TASK, f"{text} {advice}", "3.3.5")
            state.waved_off = True
            continue
        state.waved_off = False
        if base.name != state.base:
            ctx.tell(craft, EventKind.NOTE, f"{craft.name} diverts to {base.name}.", "3.3.5")
            state.base = base.name
            ctx.forces_changed()
        if distance_nm(craft.point, base.point) > 1.5:
            continue
        most = LANDINGS // (2 if "tower" in base.harm.wrecked else 1)
        if landed[base.id] >= most or deck_closed(ctx.rules, base, craft, ctx.now_s):
            continue
        if not wind.serves(ctx, base, craft):
            continue
        landed[base.id] += 1
        if _deck_accident(ctx, craft, base, "landing"):
            continue
        craft.state, craft.holding, craft.leg_kt, craft.speed_kt = UnitState.ABOARD, True, 0, 0
        craft.point, craft.pending, state.base, state.returning = base.point, [], base.name, False
        servicing.after_landing(ctx, craft, base)
        rearm(ctx, craft, state.loadout, refuel=True)
        ready = ctx.turn.clock.say(state.ready_s)
        text = f"{craft.name} has landed on {base.name}, and will be ready at {ready}."
        task = ctx.turn.task(craft.id)
        if task and task.command.verb == "return":
            ctx.turn.finish(craft.id, text, time_s=ctx.now_s)
        else:
            ctx.tell(craft, EventKind.NOTE, text, "3.3.5")
            if task:
                order_launch(ctx, craft)


def _per_mile(rules: Rules, craft: Craft, throttle: str) -> float:
    assert craft.flight
    engine, load_pct = rules.platform(craft).engine, profile.load_pct(rules, craft)
    return flight.range_per_mile(rules.book, engine, load_pct, craft.flight.altitude, throttle)


def _climb(ctx: StepContext, craft: Craft, state: Flight) -> None:
    platform, book = ctx.platform(craft), ctx.book
    goal: Altitude = state.ordered
    if state.hovering:
        goal = "very low"
    elif state.returning and ctx.now_s >= state.low_until_s:
        goal = homeward_altitude(platform)
    elif not flight.level(goal):
        goal = "noe" if land.is_land(craft.point) else "very low"
    if ctx.now_s < state.busy_until_s and not flight.level(goal):
        goal = "low"
    groping = flight.level(goal) <= 1 and not _sees_ground(ctx, craft)
    groping = groping and not state.returning and land.is_land(craft.point)
    if groping and not state.groping:
        text = f"{craft.name} cannot see the ground, and keeps to medium altitude over land."
        ctx.tell(craft, EventKind.NOTE, text, "3.3.4.2")
    goal, state.groping = "medium" if groping else goal, groping
    if HEIGHTS_M[goal] == state.height_m:
        return
    row = flight.climb_row(platform, profile.loaded(ctx.rules, craft))
    phases = (ctx.end_s - max(ctx.now_s, craft.leg_s)) / PHASE_S
    lowest = state.height_m - phases * book.cell("climb", row, "descent")
    highest = state.height_m + phases * book.cell("climb", row, "climb")
    state.height_m = max(lowest, min(highest, HEIGHTS_M[goal]))
    state.altitude = next(
        (band for band in ALTITUDES if state.height_m <= book.cell("altitudes", band, "to m")),
        "very high",
    )


def _sees_ground(ctx: StepContext, craft: Craft) -> bool:
    """By eye, by infrared in clear weather, or by terrain-following radar (3.3.4.2)."""
    visibility = ctx.rules.visibility_pct(ctx.now_s)
    if visibility >= 25 or (craft.radar and ctx.platform(craft).terrain_radar):
        return True
    imagers = [one for one in profile.sensors(ctx.rules, craft, SensorKind.INFRARED) if not one.air]
    return bool(imagers) and visibility >= 10 and ctx.weather.rain == "none"


def _skim(ctx: StepContext, craft: Craft, speed_kt: float, turned_deg: float) -> None:
    assert craft.flight
    if craft.flight.altitude == "noe" and craft.radar and ctx.platform(craft).terrain_radar:
        return
    under_fire = craft.flight.shot_at_s >= ctx.now_s - TACTICAL_S
    by_missile = craft.flight.evaded_s >= ctx.now_s - TACTICAL_S
    for turn in range(TACTICAL_S // ENGAGEMENT_S):
        first = turn == 0
        chance = flight.low_flying_crash(
            ctx.book, speed_kt, turned_deg * first, by_missile and first, under_fire and first
        )
        chance.plus(pilot_edge(ctx.rules, craft, "low flying"), "Pilot", "6.3.7")
        roll = ctx.d100("low flying", craft.id, turn)
        if roll <= chance.value:
            lose(ctx, craft, "flew into the surface", "3.3.4", chance.rolled(roll))
            return


def pilot_edge(rules: Rules, craft: Craft, column: str) -> float:
    if not rules.option("pilot-experience"):
        return 0
    return rules.book.cell("pilots", rules.setup.sides[craft.side].pilots, column)


def _deck_accident(ctx: StepContext, craft: Craft, base: Craft, doing: str) -> bool:
    platform = ctx.platform(base)
    if not platform.floats:
        return False
    stabilised = platform.stabilisers and base.speed_kt >= 8
    hauled = (
        platform.recovery
        and doing == "landing"
        and ctx.platform(craft).kind == PlatformKind.HELICOPTER
    )
    safe = flight.safe_sea_state(damage.damage_points(ctx.book, platform), stabilised, hauled)
    chance: float = flight.deck_crash_pct(ctx.weather.sea_state, safe)
    chance += pilot_edge(ctx.rules, craft, "landing") if doing == "landing" else 0
    if chance <= 0 or ctx.d100(doing, craft.id) > chance:
        return False
    lose(ctx, craft, f"crashed while {doing}", "3.3.5")
    return True

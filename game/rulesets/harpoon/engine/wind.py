"""Wind over the deck, with the option of that name (3.1.3)."""

from game.core.geo import land
from game.core.geo.sphere import distance_nm, offset, turn_deg
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.core.navigation.steering import Helm
from game.rulesets.harpoon.book.catalogue import PlatformKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, run_nm
from game.rulesets.harpoon.state import Craft

OVER_DECK_KT = 30
PAD_CROSSWIND_DEG = 30
OFF_WIND_DEG = 10
STEERAGE_KT = 5
SEA_ROOM_NM = 2
NOTICE_S = 2 * TACTICAL_S
"""A ship starts to turn so long before an aircraft needs her to."""


def course_for(ctx: StepContext, ship: Craft, aircraft: Craft) -> float | None:
    """None if any course will do."""
    deck, flier = ctx.platform(ship), ctx.platform(aircraft)
    if not ctx.rules.option("wind-over-deck") or not deck.floats:
        return None
    if not deck.carrier:
        return (ctx.weather.wind_from_deg - PAD_CROSSWIND_DEG) % 360
    lands_vertically = flier.basing == "deck" and aircraft.state == UnitState.ACTIVE
    return (
        None
        if flier.kind == PlatformKind.HELICOPTER or lands_vertically
        else ctx.weather.wind_from_deg
    )


def serves(ctx: StepContext, ship: Craft, aircraft: Craft) -> bool:
    """A ship that cannot make the speed does her best. An aircraft out of fuel lands anyhow."""
    course_deg, state = course_for(ctx, ship, aircraft), aircraft.flight
    if course_deg is None or state is None:
        return True
    reserve_nm = 2 * run_nm(ctx.platform(aircraft).cruise_kt, TACTICAL_S)
    if aircraft.state == UnitState.ACTIVE and state.range_nm <= reserve_nm:
        return True
    wanted_kt = min(_needed_kt(ctx), profile.top_kt(ctx.rules, ship, ctx.now_s))
    heading = abs(turn_deg(ship.course_deg, course_deg)) <= OFF_WIND_DEG
    return heading and ship.speed_kt >= wanted_kt and not ship.sternway


def becalmed(ctx: StepContext, ship: Craft, aircraft: Craft) -> bool:
    """An aeroplane cannot take off at all from a carrier too slow for this wind."""
    if course_for(ctx, ship, aircraft) is None or not ctx.platform(ship).carrier:
        return False
    return profile.top_kt(ctx.rules, ship, ctx.now_s) < _needed_kt(ctx)


def call_for(ctx: StepContext, ship: Craft, aircraft: Craft) -> None:
    """Note that the ship must come round in this step, if the aircraft will soon need her."""
    state, course_deg = aircraft.flight, course_for(ctx, ship, aircraft)
    if state is None or course_deg is None:
        return
    if aircraft.state == UnitState.ABOARD:
        soon = state.launch_s is not None and state.launch_s < ctx.end_s + NOTICE_S
    else:
        reach_nm = run_nm(ctx.platform(aircraft).cruise_kt, TACTICAL_S + NOTICE_S)
        soon = distance_nm(aircraft.point, ship.point) <= reach_nm
    if soon:
        ctx.flying_courses[ship.id] = course_deg


def flying_helm(ctx: StepContext, ship: Craft) -> Helm | None:
    """What she steers instead of her orders, until the flying is done."""
    course_deg, was = ctx.flying_courses.get(ship.id), ship.on_flying_course
    ship.on_flying_course = False
    if course_deg is None or not ship.turns_to_fly or ctx.now_s < ship.evading_until_s:
        return None
    if land.land_between(ship.point, offset(ship.point, course_deg, SEA_ROOM_NM)):
        return None
    ship.on_flying_course, ship.astern_kt = True, 0
    if not was:
        text = f"{ship.name} turns to {course_deg:03.0f} for wind over the deck."
        ctx.tell(ship, EventKind.NOTE, text, "3.1.3")
    return Helm(course_deg, max(_needed_kt(ctx), STEERAGE_KT))


def _needed_kt(ctx: StepContext) -> int:
    return OVER_DECK_KT - ctx.weather.wind_kt

"""Aircraft on the water (3.3.5.3 to 3.3.5.6)."""

from game.core.geo import land
from game.core.knowledge.events import EventKind
from game.core.navigation.steering import Helm
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.losses import lose
from game.rulesets.harpoon.formulas import flight
from game.rulesets.harpoon.formulas.flight import SAFE_SEA
from game.rulesets.harpoon.state import Craft

SWAMPED_PCT = 10


def alight(ctx: StepContext, craft: Craft) -> Helm:
    """It circles down to low altitude, and is on the water by the next step."""
    assert craft.flight
    if land.is_land(craft.point):
        return Helm(craft.course_deg, 0, "is over land, and cannot alight", True)
    craft.flight.ordered = "low"
    return Helm(craft.course_deg, 0)


def sits(ctx: StepContext, craft: Craft, wanted: bool) -> bool:
    """Puts it down or takes it off as its task requires. True if it does not fly this step."""
    state = craft.flight
    assert state
    if wanted and not state.afloat:
        wanted = flight.level(state.altitude) <= 1 and not land.is_land(craft.point)
        wanted = wanted and craft.leg_s <= ctx.now_s
    if wanted != state.afloat:
        state.afloat = state.hovering = wanted
        state.altitude, state.height_m = ("very low", 0) if wanted else ("low", 101)
        doing = "alighting" if wanted else "taking off"
        risk_pct = flight.deck_crash_pct(ctx.weather.sea_state, SAFE_SEA)
        if ctx.d100("on water", craft.id) <= risk_pct:
            lose(ctx, craft, f"crashed while {doing}", "3.3.5.3")
            return True
        news = "is on the water" if wanted else "is airborne from the water"
        ctx.tell(craft, EventKind.NOTE, f"{craft.name} {news}.", "3.3.5.3")
    if state.afloat:
        craft.speed_kt, state.returning = 0, False
        ctx.set_leg(craft, craft.course_deg, 0)
        if ctx.weather.sea_state > 3 and ctx.d100("swamping", craft.id) <= SWAMPED_PCT:
            lose(ctx, craft, "was swamped", "3.3.5.3")
    return state.afloat

"""Units leaving the game."""

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Workings
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.detection import strike_off
from game.rulesets.harpoon.state import Craft


def aboard(ctx: StepContext, base: Craft) -> list[Craft]:
    return [
        craft
        for craft in ctx.world.crafts.values()
        if craft.state == UnitState.ABOARD
        and craft.side == base.side
        and craft.flight
        and craft.flight.base == base.name
    ]


def lose(
    ctx: StepContext, craft: Craft, fate: str, rule: str, workings: Workings | None = None
) -> None:
    """`fate` follows the unit's name in a sentence."""
    if craft.gone:
        return
    if craft.expires_s is None:
        ctx.tell(craft, EventKind.DAMAGE, f"{craft.name} {fate}.", rule, workings)
    if craft.state == UnitState.ACTIVE:
        strike_off(ctx, craft)
    for aircraft in [] if craft.flight else aboard(ctx, craft):
        aircraft.state, aircraft.fate = UnitState.LOST, f"was lost with {craft.name}"
    craft.state, craft.fate, craft.pending = UnitState.LOST, fate, []
    craft.leg_kt = craft.speed_kt = 0
    ctx.units_hurt()


def withdraw(ctx: StepContext, craft: Craft) -> None:
    for one in (*aboard(ctx, craft), craft):
        one.state, one.fate, one.pending = UnitState.WITHDRAWN, "withdrew", []
    ctx.forces_changed()

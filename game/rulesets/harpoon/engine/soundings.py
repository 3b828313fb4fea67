"""A captain keeps his boat and his towed array off the bottom of the real sea (3.2.1, 4.4.2.3)."""

from game.core.geo.sphere import Point
from game.core.knowledge.events import EventKind
from game.rulesets.harpoon.engine.context import Rules, StepContext
from game.rulesets.harpoon.formulas.movement import depth_levels
from game.rulesets.harpoon.formulas.water import TOWING_DEPTH_M
from game.rulesets.harpoon.state import Boat, Craft


def settle(rules: Rules, craft: Craft) -> None:
    """At the start. Where she is may have been drawn, so the scenario could not know the depth."""
    if not rules.water.real:
        return
    water_m = rules.water.depth_m(craft.point)
    if water_m < TOWING_DEPTH_M:
        craft.towed_s = None
    if boat := craft.boat:
        limit = rules.water.deepest(rules.book, water_m)
        boat.depth = min(boat.depth, limit, key=depth_levels(rules.book).index)


def mind_array(ctx: StepContext, craft: Craft, end: Point) -> None:
    if craft.towed_s is not None and ctx.water.real and ctx.water.depth_m(end) < TOWING_DEPTH_M:
        craft.towed_s = None
        text = (
            f"{craft.name} hauls in her towed array, as the water shoals below {TOWING_DEPTH_M} m."
            " Order `array out` when it deepens."
        )
        ctx.fail(craft, text, "4.4.2")


def keep_off_bottom(ctx: StepContext, craft: Craft, boat: Boat, goal: str, end: Point) -> str:
    """The level to make for, on a run to `end`. Her side is told when the water decides it."""
    if not ctx.water.real:
        return goal
    rank, water_m = depth_levels(ctx.book).index, ctx.water.least_m(craft.point, end)
    limit = ctx.water.deepest(ctx.book, water_m, submerged=craft.submerged)
    if rank(limit) >= rank(boat.ordered):
        if boat.held_up and rank(goal) > rank(boat.depth):
            text = f"{craft.name} has {water_m:,} m of water, and goes down to {goal} depth."
            ctx.tell(craft, EventKind.NOTE, text, "3.2.1")
        boat.held_up = False
    elif rank(limit) < rank(boat.depth) or (limit == boat.depth and not boat.held_up):
        where = "the surface" if limit == "surface" else f"{limit} depth"
        does = "keeps to" if limit == boat.depth else "comes up to"
        text = f"{craft.name} {does} {where}: the water shoals to {water_m:,} m."
        if boat.held_up and limit != "surface":
            ctx.tell(craft, EventKind.NOTE, text, "3.2.1")
        else:
            ctx.fail(craft, f"{text} She will go down again as it deepens.", "3.2.1")
        boat.held_up = True
    return min(goal, limit, key=rank)

"""Tells a side where its units do not start as the scenario asks.

These are not refusals, because stored games and campaigns must open whatever their figures.
"""

from collections.abc import Iterator

from game.core.knowledge.events import EventKind
from game.core.view import unit_id
from game.rulesets.harpoon.engine import profile, sailing
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.losses import aboard
from game.rulesets.harpoon.formulas.movement import depth_levels
from game.rulesets.harpoon.setup import Placement
from game.rulesets.harpoon.state import Craft


def tell(ctx: StepContext) -> None:
    for side, force in ctx.rules.setup.sides.items():
        for placed in force.units:
            if craft := ctx.world.crafts.get(unit_id(side, placed.names[0])):
                for note in _differences(ctx, placed, craft):
                    ctx.tell(craft, EventKind.NOTE, f"{placed.name} {note}.")


def _differences(ctx: StepContext, placed: Placement, craft: Craft) -> Iterator[str]:
    platform, levels = ctx.platform(craft), depth_levels(ctx.book)
    if placed.speed and placed.speed > platform.speed_kt:
        yield f"starts at her best speed of {platform.speed_kt:g} kt, not {placed.speed:g}"
    if placed.damage >= (dp := profile.points(ctx.rules, craft)):
        yield f"starts with 1 of her {dp} points left, as {placed.damage} damage would sink her"
    for name, asked in placed.stores.items():
        if asked > (carried := craft.stores.get(name, 0)):
            yield f"has room for {carried} {name}, not {asked}"
    if craft.boat:
        deepest = sailing.deepest(ctx.rules, craft)
        if levels.index(craft.boat.depth) > levels.index(deepest):
            yield f"can go no deeper than {deepest} here, and is coming up to it"
    if platform.deck != "none" and (parked := len(aboard(ctx, craft))) > platform.room:
        yield f"starts with {parked} aircraft aboard, though her class holds {platform.room}"

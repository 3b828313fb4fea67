"""Damage and sinking (7.5, 7.66)."""

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Workings
from game.rulesets.upscope.book import CAPITAL_KINDS, hexes
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.state import Vessel


def harm(
    ctx: StepContext,
    vessel: Vessel,
    points: int,
    cause: str,
    rule: str,
    second: int | None = None,
    workings: Workings | None = None,
) -> None:
    """Apply damage and tell the vessel's own side. `cause` reads on from its name."""
    if not vessel.in_play:
        return
    theatre = ctx.theatre
    vessel.damage = min(vessel.durability, vessel.damage + points)
    if not vessel.left:
        effect = f"{points} damage, and she sinks"
    elif not points:
        effect = "no damage"
    else:
        effect = f"{points} damage, {vessel.left} of {vessel.durability} left, " + (
            f"safe depth now {theatre.safe_depth(vessel)}"
            if vessel.tubes
            else f"top speed now {theatre.top_speed(vessel)}"
        )
    text = f"{vessel.name} {cause}: {effect}."
    ctx.tell_at(
        vessel, EventKind.DAMAGE if points else EventKind.ATTACK, text, rule, second, None, workings
    )
    if not vessel.left:
        _sink(ctx, vessel, second)


def _sink(ctx: StepContext, vessel: Vessel, second: int | None) -> None:
    world, modern = ctx.world, ctx.theatre.scene.modern
    legs = ctx.legs.pop(vessel.name, [])
    if second is not None:
        vessel.hex = next((leg.hex for leg in legs if leg.end_s >= second), vessel.hex)
    vessel.state, vessel.speed = UnitState.LOST, 0
    for aircraft in world.vessels:
        if aircraft.parent == vessel.name and aircraft.in_play:
            aircraft.state = UnitState.LOST
            ctx.tell(aircraft, EventKind.NOTE, f"{aircraft.name} is lost with her ship.", "9.12")
    if not (vessel.is_boat or modern):
        groups = ctx.d6("survivors", vessel.name) if vessel.kind in CAPITAL_KINDS else 1
        groups += vessel.survivors
        vessel.survivors, place = 0, ctx.theatre.board.nearest(vessel.hex)
        world.survivors += [place] * groups
        text = f"Survivors in the water at {hexes.number(place)}: {counted(groups, 'group')}."
        ctx.tell_at(vessel, EventKind.NOTE, text, "7.51", second, place)
    # A boat that sinks under water is never seen to go.
    if vessel.is_boat and (vessel.depth or modern):
        return
    enemies = [
        one for one in world.vessels if one.side != vessel.side and one.state == UnitState.ACTIVE
    ]
    for enemy in ctx.nearest_each(enemies, vessel.hex):
        if label := ctx.track_on(enemy, vessel):
            time_s = None if second is None else ctx.turn.time_s + second
            seen = sightings.identified(ctx, enemy, vessel, "sinking", "7.5", time_s=time_s)
            ctx.turn.observe([seen])
            ctx.tell_at(
                enemy,
                EventKind.RESULT,
                f"{label}, {vessel.name}, sinks.",
                "7.5",
                second,
                vessel.hex,
            )

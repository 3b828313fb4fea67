"""Calls a captain to the bridge, which stops a turn that runs until there is a decision."""

from game.core.common.text import counted
from game.core.knowledge.events import EventKind
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.formulas.paths import meeting, walk
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics.bridge import enemies_of

_CLOSE_HEXES = 8


def call_captains(ctx: StepContext) -> None:
    for viewpoint in ctx.turn.viewpoints:
        own = [v for v in ctx.world.on_map() if ctx.turn.viewpoint(v.id) == viewpoint]
        if own:
            _close_action(ctx, own)
        if not ctx.theatre.scene.modern:
            _standing_into_danger(ctx, own)


def _close_action(ctx: StepContext, own: list[Vessel]) -> None:
    """Not for a captain who has been given a target, nor about a target that has been given."""
    enemies = enemies_of(ctx.theatre, ctx.turn.contacts(own[0].id), ctx.now_s)
    aims = {v.name: task.command.tracks for v in own if (task := ctx.turn.task(v.id))}
    taken = {track for tracks in aims.values() for track in tracks}
    ranges = [
        (hexes.distance(vessel.hex, enemy.hex), vessel, enemy)
        for enemy in enemies
        for vessel in own
        if not aims.get(vessel.name) and enemy.track not in taken
        if enemy.held and not enemy.age and (enemy.fixed or not vessel.is_boat)
    ]
    if not ranges:
        return
    away, vessel, enemy = min(ranges, key=lambda found: found[0])
    if away <= _CLOSE_HEXES or any(one.holds for one in own):
        how_far = f"{counted(away, 'hex')} from" if away else "in the same hex as"
        how_far = how_far if enemy.fixed else "heard near"
        ctx.tell(
            vessel,
            EventKind.TASK,
            f"Close action: {enemy.track} is {how_far} {vessel.name}.",
            "4.0",
        )


def _standing_into_danger(ctx: StepContext, own: list[Vessel]) -> None:
    """For vessels that nobody is steering."""
    theatre, scene = ctx.theatre, ctx.theatre.scene
    ahead = {v.name: walk(v.hex, v.facing, "F" * theatre.next_speed(v)) for v in own}
    steered = [v.name for v in own if ctx.turn.task(v.id)]
    convoy_steered = any(v.keeps_station and v.name in steered for v in own)
    adrift = [v for v in own if v.name not in steered and not (v.in_convoy and convoy_steered)]
    for vessel in adrift:
        off = next(
            (leg.hex for leg in ahead[vessel.name] if not theatre.board.holds(leg.hex)), None
        )
        edge = theatre.board.edge_crossed(off) if off else ""
        if edge and (edge, vessel.side) != (scene.exit, scene.defender) and not vessel.towed_by:
            text = f"{vessel.name} will leave the map to the {edge} next turn, unless she turns."
            ctx.tell(vessel, EventKind.TASK, text, "10.22")
        for other in own:
            apart = other is not vessel and not (vessel.towed_by or other.towed_by == vessel.name)
            faster = (vessel.speed, vessel.name) > (other.speed, other.name)
            surfaced = not (vessel.depth or other.depth)
            if apart and faster and surfaced and meeting(ahead[vessel.name], ahead[other.name]):
                text = f"{vessel.name} will run into {other.name} next turn, unless one turns."
                ctx.tell(vessel, EventKind.TASK, text, "7.4")

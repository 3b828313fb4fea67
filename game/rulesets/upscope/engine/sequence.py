"""What every game-turn does, around the historical or the contemporary sequence of play."""

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.upscope.engine import contemporary, historical, warnings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.tactics import commands

_TRACES_KEPT_TURNS = 4


def begin(ctx: StepContext) -> None:
    if ctx.theatre.scene.modern:
        contemporary.search(ctx, opening=True)
        contemporary.draw_from_cup(ctx, 1)
    else:
        historical.search(ctx, opening=True)


def play_turn(ctx: StepContext) -> None:
    world, turn = ctx.world, ctx.turn
    if world.setting_up:
        world.setting_up = False
        begin(ctx)
        turn.stop(time_passed=False)
        return
    ctx.now_s += turn.step_s
    world.traces = [t for t in world.traces if t.turn > world.turn - _TRACES_KEPT_TURNS]
    for vessel in world.vessels:
        if commands.bring_on(ctx.theatre, vessel, world.turn) and vessel.enters > 3:
            ctx.tell_at(vessel, EventKind.TASK, f"{vessel.name} arrives.", "10.1", 0)
    if ctx.theatre.scene.modern:
        contemporary.run(ctx)
        contemporary.draw_from_cup(ctx, world.turn + 1)
    else:
        historical.run(ctx)
    ctx.close_tasks()
    for vessel in world.vessels:
        waiting = vessel.state == UnitState.ABOARD and not vessel.flown
        vessel.missions = [c for c in vessel.missions if waiting and c.verb == "launch"]
    world.turn += 1
    warnings.call_captains(ctx)

"""The operational turn (3.1)."""

from dataclasses import replace

from game.core.knowledge.contacts import UnitState
from game.rulesets.swwas.engine import (
    formations,
    movement,
    raids,
    search,
    special,
    strikes,
    submarines,
    weather,
    written_plots,
)
from game.rulesets.swwas.engine.battle import action, joining
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.flying import Sky
from game.rulesets.swwas.formulas.theatre import (
    CLOSE_S,
    MOVE_S,
    SEARCH_S,
    STRIKE_S,
    SUBMARINE_S,
    TURN_S,
)


def play_turn(ctx: StepContext) -> None:
    _fight(fought := replace(ctx, turns_back=1))
    sky, local_weather = Sky(ctx), ctx.options["individual-weather"]
    holds, ctx.world.weather_holds = ctx.world.weather_holds, False
    if not (local_weather or holds):
        weather.for_the_map(ctx)
    sky.launch_patrols()
    formations.shed_cripples(ctx, fought.now_s)
    written_plots.write_plots(ctx)

    ctx.begin_phase(SEARCH_S)
    search.search(sky)
    ctx.turn.check_conditions()
    flights, transfers = strikes.assign(sky)

    ctx.begin_phase(MOVE_S)
    meetings = movement.move_forces(ctx)
    search.shadow(sky)
    ctx.begin_phase(SUBMARINE_S)
    submarines.attack(sky)
    formations.straggle(ctx)
    if local_weather and not holds:
        weather.for_each(ctx)

    ctx.begin_phase(STRIKE_S)
    for flight in flights:
        raids.fly(sky, flight)
    ctx.begin_phase(CLOSE_S)
    for meeting in meetings:
        joining.join(ctx, meeting)
    submarines.move(ctx)
    sky.ready_hangars()
    special.operate(ctx)
    sky.land(transfers)
    sky.salvage()
    formations.rejoin(ctx)
    if ctx.turn.time_s + TURN_S >= ctx.turn.scenario.limit_s:
        _fight(ctx)
    elif ctx.world.engagements and joining.all_know(ctx):
        ctx.turn.stop()


def _fight(ctx: StepContext) -> None:
    """The battles that were joined, and then the work that waited for them (10.8)."""
    waiting = [force for force in ctx.forces() if ctx.world.engagement_of(force)]
    engagements, ctx.world.engagements, began_s = ctx.world.engagements, [], ctx.now_s
    for engagement in engagements:
        ctx.now_s = began_s
        action.fight(ctx, engagement)
    for force in waiting:
        if force.state == UnitState.ACTIVE:
            special.operate_force(ctx, force)

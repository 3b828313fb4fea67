"""One tactical turn, with its six engagement turns and twelve phases (2.2)."""

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.harpoon.engine import (
    air_attack,
    air_combat,
    air_defence,
    airfields,
    damage,
    damage_control,
    decoys,
    detection,
    engagement,
    firing,
    flying,
    helm,
    hindrances,
    interceptors,
    midcourse,
    missiles,
    results,
    sailing,
    torpedoes,
)
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.formulas.movement import ENGAGEMENT_S, PHASE_S

TRAIL_S = 540
TRAIL_POINTS = 24


def run(ctx: StepContext) -> None:
    _arrivals(ctx)
    flying.launch(ctx)
    hindrances.check_decks(ctx)
    ctx.forces_changed()
    for craft in ctx.active:
        helm.take_helm(ctx, craft)
    midcourse.correct(ctx)
    helm.fire_at_will(ctx)
    firing.serve(ctx)
    damage.settle(ctx)
    _sound_alarms(ctx)
    flown = ctx.runs or any(
        craft.flight and air_defence.may_matter(ctx, craft) for craft in ctx.active
    )
    for now in range(ctx.start_s + PHASE_S, ctx.end_s, PHASE_S):
        # A phase in which nothing could happen is skipped, which changes no roll and no time.
        if flown or ctx.world.shots or any(craft.pending for craft in ctx.active):
            ctx.advance(now)
            _phase(ctx)
    ctx.advance(ctx.end_s)
    _phase(ctx)


def _phase(ctx: StepContext) -> None:
    second, last = ctx.now_s % ENGAGEMENT_S == 0, ctx.now_s == ctx.end_s
    if ctx.world.shots:
        interceptors.intercept(ctx)
        missiles.fly(ctx)
        if second:
            torpedoes.run(ctx)
    air_attack.press_on(ctx)
    if last:
        sailing.collide(ctx)
        detection.detect(ctx)
    elif not second:
        detection.detect(ctx, engagement_turn=True)
    air_defence.defend(ctx, autonomous_only=second)
    if second:
        air_combat.fight(ctx)
        if not last:
            firing.serve(ctx)
    damage.settle(ctx)
    helm.react(ctx)
    if last:
        _end(ctx)
    else:
        _sound_alarms(ctx)
        results.clear_spent(ctx)


def _sound_alarms(ctx: StepContext) -> None:
    """A player's `when incoming` acts in the phase of the alarm, while there is still time."""
    told = len(ctx.turn.log)
    ctx.turn.sound_alarms(ctx.now_s)
    if len(ctx.turn.log) > told:
        ctx.forces_changed()
        ctx.tracks_changed()


def _arrivals(ctx: StepContext) -> None:
    for craft in ctx.world.crafts.values():
        if craft.state == UnitState.WAITING and craft.arrives_s <= ctx.now_s:
            craft.state = UnitState.ACTIVE
            ctx.tell(craft, EventKind.TASK, f"{craft.name} has arrived in the area.", "3.7")


def _end(ctx: StepContext) -> None:
    for craft, command, text in ctx.finished:
        # An alarm may have given it another task since.
        if craft.fighting and (task := ctx.turn.task(craft.id)) and task.command == command:
            ctx.turn.finish(craft.id, text, time_s=ctx.now_s)
    flying.recover(ctx)
    ctx.forces_changed()
    damage_control.tend(ctx)
    airfields.mend_runways(ctx)
    engagement.police_zones(ctx)
    results.retire(ctx)
    decoys.expire(ctx)
    detection.forget_stale(ctx)
    for craft in ctx.active:
        if ctx.now_s % TRAIL_S == 0 and craft.trail[-1:] != [craft.point]:
            craft.trail = [*craft.trail[1 - TRAIL_POINTS :], craft.point]
        goal = ctx.rules.setup.sides[craft.side].objective
        if goal and craft.fighting and not craft.arrived and not craft.flight:
            centre = engagement.centre_of(ctx.world, craft.side, goal)
            craft.arrived = distance_nm(craft.point, centre) <= goal.radius_nm

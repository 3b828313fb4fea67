"""Battle is joined: the lines are drawn up, and wait for their orders (9.4, 10.2, 10.3)."""

from dataclasses import replace

from game.core.knowledge.contacts import UnitState
from game.core.rules.rolls import Rolls
from game.core.view import unit_id
from game.rulesets.swwas.engine.battle import helm, narrative, reports
from game.rulesets.swwas.engine.battle.field import Combatant, SurfaceAction
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.movement import Meeting
from game.rulesets.swwas.setup import Weather
from game.rulesets.swwas.state import Engagement, Force, LegKind

_MURKY = (Weather.RAIN, Weather.SQUALL, Weather.STORM)


def join(ctx: StepContext, meeting: Meeting) -> None:
    forces = [f for f in meeting.forces if f.state == UnitState.ACTIVE and f.cell == meeting.cell]
    # A false contact fights alone, or the side that it passes for would see it in their line.
    real = {force.side for force in forces if not ctx.turn.is_phantom(force.id)}
    forces = [f for f in forces if not (ctx.turn.is_phantom(f.id) and f.side in real)]
    if len({force.side for force in forces}) < 2:
        return
    rolls = ctx.rolls("battle set-up", *meeting.cell)
    env = ctx.environment(rolls.pick(forces))
    battle = SurfaceAction(ctx, env, rolls, _combatants(ctx, forces, rolls))
    if len(set(meeting.finders)) == 1 and (env.night or env.weather in _MURKY):
        battle.surprising = meeting.finders[0]
    engagement = Engagement(
        cell=meeting.cell,
        weather=env.weather,
        surprising=battle.surprising,
        leading=battle.surprising or battle.initiative(),
        headings={
            side: _heading(ctx, battle.afloat(side)[0].force, rolls) for side in ctx.setup.nations
        },
        ships={},
    )
    helm.set_up(battle, engagement.leading, engagement.headings)
    reports.look_out(battle)
    engagement.ships = {unit_id(one.side, one.ship.name): one.alias for one in battle.combatants}
    ctx.world.engagements.append(engagement)
    reports.sight(battle, final=False)
    for side in ctx.setup.nations:
        narrative.tell_opening(battle, side)
    reports.keep_plots(battle, "Battle joined")


def draw_up(ctx: StepContext, engagement: Engagement) -> SurfaceAction | None:
    """The same lines again, as orders have left them. None if one side is no longer there."""
    forces = [force for force in ctx.forces() if engagement.holds(force)]
    if len({force.side for force in forces}) < 2:
        return None
    rolls = ctx.rolls("battle", *engagement.cell)
    env = replace(ctx.environment(forces[0]), weather=engagement.weather)
    battle = SurfaceAction(ctx, env, rolls, _combatants(ctx, forces, rolls), engagement.surprising)
    for one in battle.combatants:
        one.alias = engagement.ships.get(unit_id(one.side, one.ship.name), "")
    helm.set_up(battle, engagement.leading, engagement.headings)
    reports.look_out(battle)
    return battle


def all_know(ctx: StepContext) -> bool:
    """Whether stopping the turn tells nobody anything. A captain elsewhere would learn of it."""
    fighting = [force for force in ctx.forces() if ctx.world.engagement_of(force)]
    real = {force.side for force in fighting if not ctx.turn.is_phantom(force.id)}
    return set(ctx.turn.viewpoints) == set(ctx.setup.nations) == real


def _combatants(ctx: StepContext, forces: list[Force], rolls: Rolls) -> list[Combatant]:
    return [
        Combatant(
            ship,
            ctx.book.ships[ship.of],
            force,
            ctx.harm(ship, rolls),
            moored=ship.type == "TR" and ctx.is_working(force, LegKind.LOAD, LegKind.UNLOAD),
            hull_before=ship.boxes["hull"],
        )
        for force in forces
        for ship in force.ships
    ]


def _heading(ctx: StepContext, force: Force, rolls: Rolls) -> int:
    if not force.entered or len(force.trail) < 2:
        return rolls.die() - 1
    before = force.trail[-2]
    return next((way for way in range(6) if ctx.theatre.grid.step(before, way) == force.cell), 0)

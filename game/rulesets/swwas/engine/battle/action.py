"""A surface battle from first sight to its end (9.4, 10)."""

from dataclasses import replace

from game.core.knowledge.events import EventKind
from game.rulesets.swwas.engine import weather
from game.rulesets.swwas.engine.battle import fire, helm, joining, narrative, reports
from game.rulesets.swwas.engine.battle.field import Combatant, SurfaceAction
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.damage import emergency_repairs
from game.rulesets.swwas.setup import Weather
from game.rulesets.swwas.state import BattleOrders, Engagement

IMPULSES = 8
ROUND_S = 900


def fight(ctx: StepContext, engagement: Engagement) -> None:
    forces = [force for force in ctx.forces() if engagement.holds(force)]
    if battle := joining.draw_up(ctx, engagement):
        salvos = []
        for number in range(1, ctx.book.figure("battle", "most rounds") + 1):
            ctx.now_s += ROUND_S
            leading = engagement.leading if number == 1 else battle.initiative()
            salvos += _round(battle, number, leading)
            apart = not any(one.in_sight for one in battle.afloat())
            for force in forces:
                force.disengaged = apart
            if apart or battle.env.weather == Weather.GALE:
                break
        _close(battle, salvos)
    for force in forces:
        force.battle_orders = BattleOrders()
        if not battle:
            ctx.tell(
                force, EventKind.RESULT, f"The enemy is gone before {force.name} can fire.", "10.7"
            )


def _round(battle: SurfaceAction, number: int, leading: str) -> list[fire.Salvo]:
    ctx, salvos, before = battle.ctx, [], battle.afloat()
    battle.ranges.clear()
    for one in before:
        one.screened = one.turned_away = False
    reports.note_ranges(battle)
    for impulse in range(1, IMPULSES + 1):
        for one in battle.afloat():
            _take_effect(battle, one)
        for side in (ctx.enemy_of(leading), leading):
            helm.move(battle, side, impulse)
            reports.look_out(battle)
        reports.note_ranges(battle)
        if ctx.options["tactical-weather"] and impulse % 2:
            now = weather.rolled(ctx, battle.env.weather, battle.rolls.die())
            battle.env = replace(battle.env, weather=now)
        burning = {one: len(one.ship.fires) for one in battle.afloat()}
        salvos += fire.gunnery(battle)
        _sink(battle)
        salvos += fire.torpedoes(battle)
        for one in battle.afloat():
            one.harm.burn(burning[one])
        _sink(battle)
        if len({one.side for one in battle.afloat()}) < 2 or battle.env.weather == Weather.GALE:
            break
    reports.look_out(battle)
    for side in ctx.setup.nations:
        reports.tell_round(battle, side, number, salvos, before)
    for one in battle.afloat():
        if one.ship.fuel:
            one.ship.fuel = max(
                0, one.ship.fuel - ctx.book.figure("passage", "fuel 24ths a battle round")
            )
        if not one.stalled:
            news = emergency_repairs(ctx.book, one.ship, battle.rolls, ctx.date)
            for line in news:
                ctx.tell(one.force, EventKind.NOTE, line, "14.3")
    return salvos


def _take_effect(battle: SurfaceAction, one: Combatant) -> None:
    """Last impulse's random events bear on this one (13.6)."""
    one.effects, one.harm.effects = one.harm.effects, []
    if "engines" in one.effects:
        one.stalled = one.ship.speed
    elif one.stalled and battle.rolls.die() >= 4:
        one.stalled = max(0, one.stalled - 1)


def _sink(battle: SurfaceAction) -> None:
    for one in battle.afloat():
        reports.note_state(one)
        if not one.ship.afloat:
            one.gone, one.seen_to_sink = True, one.in_sight


def _close(battle: SurfaceAction, salvos: list[fire.Salvo]) -> None:
    ctx, forces = battle.ctx, battle.forces
    reports.sight(battle, final=True)
    for side in ctx.setup.nations:
        narrative.tell_ending(battle, side)
        narrative.tell_estimate(battle, side, salvos)
        reports.tell_damage_seen(battle, side, forces)
    reports.keep_plots(battle, "Action")
    for one in battle.afloat():
        if one.ship.reloads and one.ship.torpedoes < one.ship.boxes["torpedoes"]:
            one.ship.torpedoes, one.ship.reloads = one.ship.boxes["torpedoes"], 0
    ctx.settle(forces, [one.harm for one in battle.combatants], "13.2", "")

"""Steps 3C and 3D: aircraft move, run the gauntlet of defensive fire, and come home (rule 3)."""

from dataclasses import replace

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import locate, track_estimate
from game.core.navigation.steering import STEERED, Helm, Mover, head_for, steer
from game.core.turns.turn import Task
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import run_nm, within
from game.rulesets.sbg.engine import damage, deck, defence
from game.rulesets.sbg.engine.bridge import settle
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.engine.sailing import leave_wake
from game.rulesets.sbg.formulas.fit import Fit

_FUEL_MARGIN_TURNS = 3
_DIP_WITHIN_NM = 1.0


def plan(ctx: StepContext) -> dict[str, Helm]:
    """Shared tasks lead their targets by one move, so they are steered before the ships sail."""
    helms = {}
    for fit in ctx.active():
        if fit.form.flies:
            _watch_fuel(ctx, fit)
            task = ctx.turn.task(fit.id)
            if task and task.command.verb in STEERED:
                helms[fit.id] = steer(task.command, _mover(ctx, fit), ctx.plot(fit), task.memo)
    return helms


def fly(ctx: StepContext, planned: dict[str, Helm]) -> None:
    for fit in ctx.active():
        if not fit.form.flies:
            continue
        craft, start = fit.craft, fit.craft.point
        helm = planned.get(fit.id) or _helm(ctx, fit)
        settle(ctx, fit, helm)
        craft.markers.course_deg = round(helm.course_deg) % 360
        craft.markers.speed_kt = round(helm.speed_kt)
        craft.point = offset(start, helm.course_deg, run_nm(helm.speed_kt))
        craft.fuel_nm = round(max(0.0, craft.fuel_nm - fuel_used_nm(fit, helm.speed_kt)), 2)
        craft.markers.jam_deg = _jam_bearing(ctx, fit)
        leave_wake(fit, start)
        defence.fire_at_aircraft(ctx, fit, start)
        if fit.active and not deck.land_on(ctx, fit) and not craft.fuel_nm:
            damage.remove(ctx, fit, UnitState.LOST, "has ditched, out of fuel", "3.2")


def fuel_used_nm(fit: Fit, speed_kt: float) -> float:
    """Rule 3.2. A plane that makes good less than its least speed has circled for the rest."""
    form, table = fit.form, fit.book.movement.air
    if speed_kt > form.top_kt:
        return run_nm(speed_kt) * table.supersonic_fuel_factor
    if form.role == "helicopter":
        return run_nm(form.top_kt)
    if form.of.vstol and speed_kt < table.vstol_hover_below_kt:
        return run_nm(form.top_kt - speed_kt)
    return run_nm(max(speed_kt, form.of.least_kt))


def _mover(ctx: StepContext, fit: Fit) -> Mover:
    mover, area = fit.mover(), ctx.setup.area
    dash_kt = ctx.book.movement.air.supersonic_kt
    # The whole dash must be flown off board.
    if fit.craft.orders.dash and not area.holds(mover.point, run_nm(dash_kt)):
        return replace(mover, speed_kt=dash_kt, top_kt=dash_kt)
    return mover


def _helm(ctx: StepContext, fit: Fit) -> Helm:
    orders, mover = fit.craft.orders, _mover(ctx, fit)
    task = ctx.turn.task(fit.id)
    if deck.is_homeward(ctx, fit) and (home := deck.home_of(ctx, fit)):
        return _towards(replace(mover, speed_kt=mover.top_kt), home)
    if task and task.command.verb == "dip":
        return _dip(ctx, fit, task, mover)
    if task and task.command.verb == "attack":
        return _attack(ctx, fit, task, mover)
    return Helm(orders.course_deg, 0 if orders.halted or task else mover.speed_kt)


def _towards(mover: Mover, point: Point, short_nm: float = 0) -> Helm:
    return replace(head_for(mover, point, {}, short_nm), ended="")


def _dip(ctx: StepContext, fit: Fit, task: Task, mover: Mover) -> Helm:
    if not task.command.has("where"):
        return Helm(mover.course_deg, 0)
    where = task.command.position("where")
    spot = locate(ctx.plot(fit), where)
    if spot is None:
        return Helm(mover.course_deg, 0, f"has no {where.label} to dip at", failed=True)
    # After a moving point it hops and listens by turns, or it would never listen at all.
    settled = within(distance_nm(mover.point, spot.point), _DIP_WITHIN_NM)
    just_there = task.memo.pop("arrived", 0)
    if settled or just_there:
        return Helm(mover.course_deg, 0)
    if distance_nm(mover.point, spot.point) <= mover.stride_nm:
        task.memo["arrived"] = 1
    return _towards(mover, spot.point)


def _attack(ctx: StepContext, fit: Fit, task: Task, mover: Mover) -> Helm:
    track, plot = task.command.word("target"), ctx.plot(fit)
    contact, target = plot.contact(track), track_estimate(plot, track)
    if contact is None or target is None or contact.last.destroyed:
        return Helm(mover.course_deg, 0, f"has no {track} left to attack", failed=True)
    wanted_nm = tactics.attack_range_nm(fit, contact)
    if wanted_nm is None:
        fit.craft.orders.homeward = True
        home = deck.home_of(ctx, fit) or mover.point
        why = f"has nothing left to attack {track} with, and turns for home"
        return replace(_towards(mover, home), ended=why, failed=True)
    return _towards(mover, target.point, wanted_nm)


def _watch_fuel(ctx: StepContext, fit: Fit) -> None:
    home = deck.home_of(ctx, fit)
    if home is None or deck.is_homeward(ctx, fit):
        return
    margin_nm = _FUEL_MARGIN_TURNS * run_nm(fit.top_kt)
    if fit.craft.fuel_nm <= distance_nm(fit.craft.point, home) + margin_nm:
        ctx.turn.cancel_task(fit.id)
        fit.craft.orders.homeward = True
        ctx.tell(fit, EventKind.TASK, f"{fit.name} is low on fuel and turns for home.", "3.2")


def _jam_bearing(ctx: StepContext, fit: Fit) -> float | None:
    orders = fit.craft.orders
    target = track_estimate(ctx.plot(fit), orders.jam_track) if orders.jam_track else None
    return bearing_deg(fit.craft.point, target.point) if target else orders.jam_deg

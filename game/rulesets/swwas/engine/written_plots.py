"""The Orders Phase: standing orders become written plots (2.5)."""

from collections.abc import Sequence
from math import ceil

from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind
from game.core.orders.model import Stage
from game.core.turns.turn import Task
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.shadowing import SHADOW
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import OPERATIONS, Boat, Force, Leg, LegKind, zones_this_turn
from game.rulesets.swwas.tactics import routes
from game.rulesets.swwas.tactics.routes import places_of, waypoints

_MOST_STAGES = 6
_CHASES = ("intercept", SHADOW)


def voyage_of(theatre: Theatre, stages: Sequence[Stage], start_s: int) -> list[Leg]:
    """A chain of orders as one plot, which nothing but an abort can change afterwards."""
    legs = []
    for place, stage in enumerate(stages):
        turns = ceil((stage.for_s or 0) / TURN_S)
        if stage.until and stage.until.test == "time":
            turns = -int(stage.until.amount or 0) // TURN_S
        if place and stage.at_s is not None and stage.at_s > start_s:
            legs.append(Leg(kind=LegKind.STAY, turns=-stage.at_s // TURN_S))
        command = stage.task
        if command and command.verb == "goto":
            legs += [Leg(kind=LegKind.GOTO, cell=cell) for cell in waypoints(theatre, command)]
        elif command and command.verb in OPERATIONS:
            legs.append(Leg(kind=LegKind(command.verb), turns=max(0, turns)))
        elif turns:
            legs.append(Leg(kind=LegKind.STAY, turns=turns))
    return legs


def write_plots(ctx: StepContext) -> None:
    for force in ctx.forces():
        if force.escorts and not ctx.world.force(force.side, force.escorts):
            force.escorts, force.mission = "", Mission.INTERCEPT
            ctx.tell(force, EventKind.TASK, f"{force.name} has nothing left to escort.", "2.5")
        if ctx.in_port(force) and not force.legs and not any(force.plot):
            force.bound, force.plot = False, []
    for force in ctx.forces():
        if force.on_voyage:
            _write_voyage(ctx, force)
    for force in sorted(ctx.forces(), key=lambda force: bool(force.escorts)):
        if ctx.leader(force) is not force:
            force.plot, force.bound = [], True
        elif not force.on_voyage:
            _write_ahead(ctx, force)


def forecast(ctx: StepContext, force: Force, turns: int) -> list[list[Cell]]:
    """The zones that one of a side's own forces should enter in each coming turn."""
    if not force.on_voyage:
        return [list(cells) for cells in [*force.plot, *[[]] * turns][:turns]]
    path = [force.cell]
    for leg in force.legs:
        if leg.cell is None:
            break
        path += ctx.theatre.way(path[-1], leg.cell)
    plot, at = [], 1
    for ahead in range(turns):
        zones = zones_this_turn(force.pace, ctx.number + ahead)
        plot.append(path[at : at + zones])
        at += zones
    return plot


def abort(ctx: StepContext, force: Force) -> str:
    """The port that it now makes for, if it can reach one."""
    port = ctx.theatre.nearest_port(force.cell, force.side)
    force.mission, force.escorts, force.plot, force.bound, force.work = (
        Mission.ABORT,
        "",
        [],
        True,
        0,
    )
    force.legs = [Leg(kind=LegKind.GOTO, cell=ctx.theatre.ports[port])] if port else []
    force.strayed_from = ""
    return port


def steer(ctx: StepContext, mover: Force | Boat, start: Cell, zones: int, ahead: int) -> list[Cell]:
    """The zones that its task takes it through in the turn that is `ahead` of this one."""
    path: list[Cell] = []
    if isinstance(mover, Force) and not mover.best_speed and (task := ctx.turn.task(mover.id)):
        text = f"{mover.name} cannot {task.command.text}: one of its ships cannot move."
        ctx.hold_up(mover, task, text, "4.1", instead=["cripples detach"])
    for _ in range(_MOST_STAGES):
        task = ctx.turn.task(mover.id)
        goal = task and _goal(ctx, mover, task, path[-1] if path else start, ahead)
        if not task or not goal:
            break
        here = path[-1] if path else start
        way = ctx.theatre.way(here, goal)
        if not way and here != goal:
            text = f"{mover.name} can find no way to {ctx.theatre.zone(goal)}."
            ctx.turn.cancel_task(mover.id, text)
            break
        short = round(task.command.number("range")) if task.command.verb == "intercept" else 0
        path += way[: max(0, min(zones - len(path), len(way) - short))]
        if task.command.verb in _CHASES or (path[-1] if path else start) != goal:
            break
        task.memo["leg"] = task.memo.get("leg", 0) + 1
        if task.command.verb == "goto" and task.memo["leg"] >= len(places_of(task.command)):
            due = ctx.turn.clock.say(ctx.turn.time_s + (ahead + 1) * TURN_S)
            where = ctx.theatre.zone(goal)
            text = f"is plotted to reach {where} by {due}" if ahead else f"reaches {where}"
            ctx.turn.finish(mover.id, f"{mover.name} {text}.", time_s=ctx.now_s)
            ctx.turn.check_conditions()
    return path


def _goal(
    ctx: StepContext, mover: Force | Boat, task: Task, start: Cell, ahead: int
) -> Cell | None:
    command, turn = task.command, ctx.turn
    if command.verb in _CHASES:
        contact = turn.contact(mover.id, command.word("target"))
        if contact is None or contact.last.destroyed or contact.point is None:
            turn.cancel_task(mover.id, f"{mover.name} has no track left to follow.")
            return None
        speed = mover.pace if isinstance(mover, Force) else ctx.book.boats[mover.of].speed
        # A submarine moves after the ships, and attacks those that enter her zone next turn.
        when_s = turn.time_s + (ahead + isinstance(mover, Boat)) * TURN_S
        return routes.meeting_point(ctx.theatre, contact, start, when_s, speed)
    if command.verb not in ("goto", "patrol"):
        return None
    places = places_of(command)
    point = turn.locate(mover.id, places[int(task.memo.get("leg", 0)) % len(places)])
    if not (cell := point and ctx.theatre.destination(point)):
        turn.cancel_task(mover.id, f"{mover.name} cannot reach that position by sea.")
        return None
    return cell


def _write_voyage(ctx: StepContext, force: Force) -> None:
    task = ctx.turn.task(force.id)
    if task and not force.bound:
        stages = task.standing.order.stages[task.standing.stage :]
        force.legs, force.work = voyage_of(ctx.theatre, stages, ctx.turn.time_s), 0
        if task.standing.order.repeats:
            ctx.fail(force, f"{force.name} will sail its voyage once: it cannot repeat.", "2.5")
    elif task:
        text = f"{force.name} is bound to its plot, and can only abort."
        ctx.fail(force, text, "2.5", instead=["abort"])
    ctx.turn.cancel_task(force.id)
    force.bound = force.bound or bool(force.legs) or not ctx.in_port(force)


def _write_ahead(ctx: StepContext, force: Force) -> None:
    delay = ctx.book.figure("passage", "turns plotted ahead")
    if force.bound:
        force.plot += [[] for _ in range(delay - len(force.plot))]
    while len(force.plot) <= delay:
        ahead, written = len(force.plot), [cell for cells in force.plot for cell in cells]
        paces = [zones_this_turn(force.pace, ctx.number + n) for n in range(ahead + 1)]
        # Zones still owed from earlier turns come first, or the delay would grow.
        zones = max(0, min(paces[-1], sum(paces) - len(written)))
        start = written[-1] if written else force.cell
        if led := ctx.world.force(force.side, force.escorts):
            goal = [led.cell, *(c for cells in forecast(ctx, led, ahead + 1) for c in cells)][-1]
            force.plot.append(list(ctx.theatre.way(start, goal)[:zones]))
        else:
            force.plot.append(steer(ctx, force, start, zones, ahead))
    force.bound = True

"""Says why guns or planes are not attacking as they were told."""

from game.core.common.text import counted
from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind
from game.core.turns.turn import Task
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.engine.strikes import FLOWN
from game.rulesets.toaw.formulas import ratings
from game.rulesets.toaw.state import GunRule, Piece, PieceKind


def check_guns(ctx: StepContext) -> None:
    """At the end of a round. A group that has sailing orders is taken to be closing the range."""
    for piece in ctx.world.active():
        order, group = piece.guns, ctx.world.groups.get(piece.group)
        if order is None or order.rule not in (GunRule.TRACK, GunRule.PORT):
            continue
        contact = ctx.turn.contact(piece.id, order.name) if order.rule == GunRule.TRACK else None
        if order.rule == GunRule.TRACK and (contact is None or contact.last.destroyed):
            piece.guns = None
            ctx.tell(
                piece, EventKind.NOTE, f"{piece.name} ceases fire: {order.name} is gone.", "II"
            )
            continue
        if piece.id in ctx.spent or (group and ctx.turn.task(group.leader)):
            order.held_up = False
            continue
        reach = ratings.gun_hexes(ctx.book, piece, ctx.theatre.hex_km)
        if not ctx.ready(piece):
            why = f"it cannot act until {ctx.turn.clock.say(piece.ready_s)}"
        elif contact and not (contact.held and contact.point):
            why = "it is not in sight"
        else:
            cell = ctx.theatre.anchorages.get(order.name, piece.cell)
            cell = ctx.theatre.space.cell(contact.point) if contact and contact.point else cell
            why = _too_far(ctx, piece, cell, min(reach, order.within or reach))
        if why and not order.held_up:
            order.held_up = True
            instead = [f"close {order.name}", f"goto {order.name}", "engage nearest", "cease fire"]
            text = f"{piece.name} is not firing on {order.name}: {why}."
            ctx.fail(piece, text, "II", instead=instead)


def check_strikes(ctx: StepContext) -> None:
    """At the end of a round, for planes that were sent against one target and have not flown."""
    for air in ctx.world.active():
        task = ctx.turn.task(air.id) if air.kind == PieceKind.AIR else None
        if task is None or task.command.has("choice") or air.id in ctx.spent:
            continue
        command, space = task.command, ctx.theatre.space
        contact = ctx.turn.contact(air.id, command.word("target"))
        if command.has("target") and _call_off(ctx, air, task):
            continue
        point = command.position("point").point if command.has("point") else None
        point = contact.point if contact else point
        cell = space.cell(point) if point else ctx.theatre.anchorages.get(command.word("port"))
        reach = ratings.air_hexes(ctx.book, air, ctx.theatre.hex_km)
        if air.ready_s > ctx.turn.time_s:
            why = f"it cannot fly until {ctx.turn.clock.say(air.ready_s)}"
        elif not ratings.can_fly(ctx.book, air, ctx.light, ctx.turn.time_s):
            why = "it cannot fly until it is light"
        elif air.strikes >= ctx.setup.strikes_per_turn:
            why = "it has flown all its strikes for this game turn"
        else:
            why = _too_far(ctx, air, cell, min(reach, command.number("range", reach)))
        if why:
            text = f"{air.name} is waiting to {command.text}: {why}."
            ctx.hold_up(air, task, text, "II", instead=["strike nearest", "interdict"])


def _call_off(ctx: StepContext, air: Piece, task: Task) -> bool:
    """Only in a round in which the planes stayed on deck, so that no report says both."""
    track = task.command.word("target")
    contact, group = ctx.turn.contact(air.id, track), ctx.group_behind(air, track)
    sunk = contact is not None and contact.last.destroyed
    if (group and ctx.detects(air, group)) or (task.command.has("blind") and contact and not sunk):
        return False
    able = air.strikes < ctx.setup.strikes_per_turn
    if not (sunk or (able and ratings.can_fly(ctx.book, air, ctx.light, ctx.turn.time_s))):
        return False
    what = "no further strike" if FLOWN in task.memo else "the strike is off"
    text = f"{air.name}: {what}, as {track} is {'sunk' if sunk else 'not in sight'}."
    orders = (*[f"strike {track} regardless"] * (not sunk), "strike largest", "search")
    answers = [f"{air.name}: {order}" for order in orders]
    ctx.turn.cancel_task(air.id, text, answers=answers, time_s=ctx.now_s)
    return True


def _too_far(ctx: StepContext, piece: Piece, cell: Cell | None, reach: float) -> str:
    away = ctx.hexes(piece.cell, cell) if cell else 0
    return f"that is {counted(away, 'hex')} off, and it reaches {reach:g}" * (away > reach)

"""Between turns: landings, repair, recovery, weather and the airfields' search."""

from game.core.knowledge.events import EventKind
from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import Weather
from game.rulesets.toaw.engine import groups, spotting
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.state import Piece, PieceKind, PieceState


def between_turns(ctx: StepContext) -> None:
    _land(ctx)
    for piece in ctx.world.active():
        in_port = ctx.theatre.supplies(piece.cell, piece.side)
        base = ctx.world.pieces.get(piece.base, piece)
        _repair(ctx, piece, in_port and not piece.moved)
        if not piece.fought:
            piece.readiness = min(100, piece.readiness + ctx.book.wear.readiness_per_quiet_turn)
        if (in_port and not base.moved) or base.kind == PieceKind.SHORE:
            piece.supply = min(100, piece.supply + ctx.book.wear.supply_per_turn_in_port)
    for piece in ctx.world.active():
        piece.strikes, piece.fought, piece.moved = 0, False, False
    for group in list(ctx.world.groups.values()):
        group.attacked = False
        groups.mend(ctx.world, ctx.turn, group)
    _change_weather(ctx)
    ctx.light = ctx.theatre.light(ctx.now_s)
    spotting.search_from_airfields(ctx)
    spotting.look(ctx)


def _land(ctx: StepContext) -> None:
    for side, forces in ctx.setup.sides.items():
        for beach in forces.beaches:
            cell = ctx.theatre.anchorages[beach]
            troops = [
                p for p in ctx.world.active(side) if p.kind == PieceKind.TROOPS and p.cell == cell
            ]
            for piece in troops:
                piece.state = PieceState.LANDED
                text = f"{piece.name} lands {piece.weight:.0f} weight at {beach}."
                ctx.tell(piece, EventKind.TASK, text, "H6")
                ctx.turn.used("landing")
            for enemy in (other for other in ctx.setup.sides if troops and other != side):
                text = f"Enemy troops have landed at {beach}."
                ctx.turn.tell(enemy, EventKind.SIGNAL, text, rule="H6", time_s=ctx.now_s)


def _repair(ctx: StepContext, piece: Piece, in_port: bool) -> None:
    for number, line in enumerate(piece.lines):
        if line.damage:
            ship, hours = ctx.book.ships[line.unit_class], ctx.theatre.turn_s / 3600
            due = formulas.repair_points(ctx.book, ship, hours, in_port)
            points = formulas.chance_rounded(due, ctx.draws("repair", piece.id, number)())
            if points:
                line.damage = max(0.0, round(line.damage - points, 4))
                where = "in port" if in_port else "at sea"
                text = f"{piece.name} makes repairs {where}: {line.damage:.0f}% damage."
                ctx.tell(piece, EventKind.NOTE, text, "Repair")
                ctx.turn.used("repair")


def _change_weather(ctx: StepContext) -> None:
    if ctx.setup.map.settled or ctx.now_s >= ctx.turn.scenario.limit_s:
        return
    before = list(ctx.world.weather)
    for zone, weather in enumerate(before):
        roll = float(ctx.turn.dice.d10(ctx.now_s, "weather", zone))
        for coming in Weather:
            if (roll := roll - ctx.book.weather[weather][coming]) <= 0:
                ctx.world.weather[zone] = coming
                break
    if ctx.world.weather != before:
        text = f"The weather is now {ctx.theatre.say_weather(ctx.world.weather)}."
        ctx.turn.announce(text, rule="H3", time_s=ctx.now_s)

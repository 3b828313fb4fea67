"""The orders that take effect at once."""

from game.core.geo.route import NoRouteError
from game.core.knowledge.events import EventKind
from game.core.orders.model import HELM, Command
from game.rulesets.toaw.engine import groups
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.setup import Mission
from game.rulesets.toaw.state import Group, GunOrder, GunRule, Piece, Retirement
from game.rulesets.toaw.tactics import sea_hex


def obey(ctx: StepContext, piece: Piece, command: Command) -> None:
    group = ctx.world.groups.get(piece.group)
    if group and group.leader == piece.id and command.subject == HELM:
        group.retiring, group.route = None, []
    match command.verb:
        case "speed":
            piece.ordered_kt = command.number("speed") if command.has("speed") else None
        case "detach" if group:
            groups.part(ctx.world, ctx.turn, piece)
        case "engage" | "bombard" | "cease":
            piece.guns = _gun_order(command)
        case "retire":
            _set_retirement(ctx, piece, command)
        case "mission":
            piece.mission = Mission(command.word("mission"))
        case "deploy" if group:
            _deploy(ctx, piece, group, command)


def _gun_order(command: Command) -> GunOrder:
    if command.verb == "cease":
        return GunOrder(rule=GunRule.NONE)
    if command.verb == "bombard":
        return GunOrder(rule=GunRule.PORT, name=command.word("port"))
    within = command.number("range") if command.has("range") else None
    if command.has("target"):
        return GunOrder(rule=GunRule.TRACK, name=command.word("target"), within=within)
    nearest = command.word("choice") == "nearest"
    return GunOrder(rule=GunRule.NEAREST if nearest else GunRule.LARGEST, within=within)


def _set_retirement(ctx: StepContext, piece: Piece, command: Command) -> None:
    piece.retirement = None
    if command.has("damage"):
        point = (
            ctx.turn.locate(piece.id, command.position("point")) if command.has("point") else None
        )
        try:
            to = sea_hex(ctx.theatre.sea, point) if point else None
        except NoRouteError as error:
            return ctx.tell(piece, EventKind.REFUSED, f"{piece.name}: {error}", "H2")
        piece.retirement = Retirement(damage=command.number("damage"), to=to)


def _deploy(ctx: StepContext, piece: Piece, group: Group, command: Command) -> None:
    point = command.position("point").point
    cell = ctx.theatre.space.cell(point) if point else piece.cell
    if ctx.turn.time_s or ctx.world.afloat_in(cell, piece.side):
        text = f"{piece.name} cannot start in {ctx.theatre.say(cell)}."
        return ctx.tell(piece, EventKind.REFUSED, text, "H9")
    for member in ctx.world.members(group):
        ctx.world.place(member, cell)

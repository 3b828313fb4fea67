"""The order of play within a round, and the orders that take effect at once."""

from typing import cast

from game.core.geo.route import NoRouteError
from game.core.orders.model import HELM, Command
from game.rulesets.toaw.play import company, gunnery, hits, sailing, spotting, strikes, upkeep
from game.rulesets.toaw.play.round import Round
from game.rulesets.toaw.theatre import sea_hex
from game.rulesets.toaw.world import Group, GunOrder, Mission, Piece, Retirement


def play_round(now: Round) -> None:
    hits.close_flight_decks(now)
    sailing.get_under_way(now)
    spotting.look(now)
    sides = now.turn.dice.shuffled(list(now.setup.sides), now.end_s, "first side")
    # A side moves all its groups a hex together, so that no hidden group shifts another's turn.
    while any(_may_move(now, group) for group in now.world.groups.values()):
        for side in sides:
            own = [g for g in now.world.groups.values() if now.world.leader(g).side == side]
            if moved := [g for g in own if _may_move(now, g) and sailing.step(now, g)]:
                spotting.look(now)
                strikes.interdict(now, moved)
                gunnery.interdict(now, moved)
    gunnery.fire_as_ordered(now)
    strikes.fly(now)
    for group in list(now.world.groups.values()):
        if group.id in now.world.groups:
            sailing.arrive(now, group)
    if now.end_s % now.theatre.turn_s == 0:
        upkeep.between_turns(now)


def _may_move(now: Round, group: Group) -> bool:
    return group.credit >= 1 and group.id not in now.halted


def obey(now: Round, piece: Piece, command: Command) -> None:
    group = now.world.groups.get(piece.group)
    if group and group.leader == piece.id and command.subject == HELM:
        group.retiring, group.route = None, []
    match command.verb:
        case "speed":
            piece.ordered_kt = command.number("speed") if command.has("speed") else None
        case "detach" if group:
            company.part(now.world, now.turn, piece)
        case "engage" | "bombard" | "cease":
            piece.guns = _gun_order(command)
        case "retire":
            _set_retirement(now, piece, command)
        case "mission":
            piece.mission = cast(Mission, command.word("mission"))
        case "deploy" if group:
            _deploy(now, piece, group, command)


def _gun_order(command: Command) -> GunOrder:
    if command.verb == "cease":
        return GunOrder(rule="none")
    if command.verb == "bombard":
        return GunOrder(rule="port", name=command.word("port"))
    within = command.number("range") if command.has("range") else None
    if command.has("target"):
        return GunOrder(rule="track", name=command.word("target"), within=within)
    nearest = command.word("choice") == "nearest"
    return GunOrder(rule="nearest" if nearest else "largest", within=within)


def _set_retirement(now: Round, piece: Piece, command: Command) -> None:
    piece.retirement = None
    if command.has("damage"):
        point = (
            now.turn.locate(piece.id, command.position("point")) if command.has("point") else None
        )
        try:
            to = sea_hex(now.theatre.sea, point) if point else None
        except NoRouteError as error:
            return now.turn.tell(piece.id, "refused", f"{piece.name}: {error}", rule="H2")
        piece.retirement = Retirement(damage=command.number("damage"), to=to)


def _deploy(now: Round, piece: Piece, group: Group, command: Command) -> None:
    point = command.position("point").point
    cell = now.theatre.space.cell(point) if point else piece.cell
    if now.turn.time_s or now.world.afloat_in(cell, piece.side):
        text = f"{piece.name} cannot start in {now.theatre.say(cell)}."
        return now.turn.tell(piece.id, "refused", text, rule="H9")
    for member in now.world.members(group):
        now.world.place(member, cell)

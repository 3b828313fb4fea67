"""Where each group steers, a hex at a time."""

from game.core.geo.grid import Cell
from game.core.geo.route import NoRouteError
from game.core.knowledge.events import EventKind
from game.core.turns.turn import Task
from game.core.view import unit_id
from game.rulesets.toaw import formulas
from game.rulesets.toaw.engine import groups, spotting
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.formulas import ratings
from game.rulesets.toaw.state import Group, Piece, PieceState
from game.rulesets.toaw.tactics import edge_hexes, sea_hex, way_out

_TRAIL_HEXES = 40
_COURSE_HEXES = 4


def get_under_way(ctx: StepContext) -> None:
    """Each group gains a round's movement, and any that is hurt enough breaks off."""
    groups.settle_orders(ctx.world, ctx.turn)
    _break_off(ctx)
    for group in ctx.world.groups.values():
        members = ctx.world.members(group)
        knots = ratings.group_knots(ctx.book, members) * all(map(ctx.ready, members))
        gained = formulas.hexes_steamed(knots, ctx.theatre.round_s / 3600, ctx.theatre.hex_km)
        group.credit = round(group.credit % 1 + gained, 6)
        steers = group.retiring or ctx.turn.task(group.leader)
        if not knots and (task := ctx.turn.task(group.leader)):
            _say_why_stopped(ctx, members, task)
        group.under_way = group.under_way and bool(steers and knots)


def _say_why_stopped(ctx: StepContext, members: list[Piece], task: Task) -> None:
    leader = next(piece for piece in members if piece.name == task.standing.order.unit)
    if waiting := [piece.ready_s for piece in members if not ctx.ready(piece)]:
        why = f"it cannot get under way until {ctx.turn.clock.say(max(waiting))}"
    elif stopped := [one.name for one in members if not ratings.top_knots(ctx.book, one)]:
        why = f"{stopped[0]} cannot move"
    else:
        why = "it is ordered to make no speed"
    text = f"{leader.name} is waiting to {task.command.text}: {why}."
    ctx.hold_up(leader, task, text, "H2", instead=["full speed"] * (not waiting))


def step(ctx: StepContext, group: Group) -> bool:
    """Spend one hex of its movement. True if it entered a hex."""
    group.credit -= 1
    leader = ctx.world.leader(group)
    try:
        onward = _next_hex(ctx, group, leader)
    except NoRouteError as error:
        group.retiring, onward = None, None
        text = f"{leader.name} cannot go on. {error}"
        if ctx.turn.task(leader.id):
            ctx.turn.cancel_task(leader.id, text, time_s=ctx.now_s)
        else:
            ctx.fail(leader, text, "H2")
    if onward and (enemy := ctx.world.afloat_in(onward, leader.side)):
        spotting.reveal(ctx, leader, enemy, "lookout", "H2")
        if (task := ctx.turn.task(leader.id)) and not task.memo.get("blocked"):
            task.memo["blocked"] = 1
            text = f"{leader.name} cannot enter {ctx.theatre.say(onward)}: the enemy is there."
            ctx.tell(leader, EventKind.REFUSED, text, "H2")
        onward, group.route = None, []
    if onward is None:
        group.under_way = False
        return False
    ahead = group.route[:_COURSE_HEXES][-1] if group.route else onward
    space = ctx.theatre.space
    group.course_deg = round(space.bearing(space.point(leader.cell), space.point(ahead))) % 360
    group.trail = [*group.trail[-_TRAIL_HEXES:], leader.cell]
    group.route, group.under_way = group.route[1:], True
    for piece in ctx.world.members(group):
        piece.moved = True
        ctx.world.place(piece, onward)
    return True


def arrive(ctx: StepContext, group: Group) -> None:
    """After the round's fighting: finish what is finished, and leave the map if so ordered."""
    leader = ctx.world.leader(group)
    task, edge = ctx.turn.task(leader.id), ctx.setup.sides[leader.side].exit
    verb = task.command.verb if task else ""
    leaving = verb == "leave" or (group.retiring is not None and group.retiring.to is None)
    if leaving and edge and leader.cell in edge_hexes(ctx.theatre.grid, edge):
        text = f"{_with(ctx, group)} left the map by the {edge} edge."
        ctx.tell(leader, EventKind.TASK, text, "H7")
        for piece in ctx.world.members(group):
            for gone in (*ctx.world.air_of(piece), piece):
                gone.state = PieceState.WITHDRAWN
        groups.mend(ctx.world, ctx.turn, group)
    elif group.retiring and group.retiring.to == leader.cell:
        group.retiring, group.under_way = None, False
        text = f"{leader.name} has retired to {ctx.theatre.say(leader.cell)}."
        ctx.tell(leader, EventKind.TASK, text, "H2")
    elif task and verb == "goto" and _waypoint(ctx, leader, task) is None:
        _finish(ctx, group, f"{leader.name} has reached {ctx.theatre.say(leader.cell)}.")
    elif task and verb == "join":
        other = _consort(ctx, leader, task)
        if other is None:
            ctx.turn.cancel_task(leader.id, f"{leader.name} has nobody to join.", time_s=ctx.now_s)
        elif other.cell == leader.cell:
            _finish(ctx, group, f"{leader.name} has joined {other.name}.")
            if other.group != group.id:
                groups.merge(ctx.world, group, ctx.world.groups[other.group])
    elif task and verb in ("close", "shadow", "evade"):
        _follow_up(ctx, group, leader, task)


def _follow_up(ctx: StepContext, group: Group, leader: Piece, task: Task) -> None:
    track, verb = task.command.word("target"), task.command.verb
    contact = ctx.turn.contact(leader.id, track)
    if contact is None or contact.point is None or contact.last.destroyed:
        return _finish(ctx, group, f"{leader.name} needs new orders: {track} is gone.")
    away = ctx.hexes(leader.cell, ctx.theatre.space.cell(contact.point))
    current = contact.last.time_s >= ctx.now_s
    if verb == "evade":
        if not current and away >= task.command.number("range"):
            _finish(ctx, group, f"{leader.name} is clear of {track}.")
    elif not current and away == 0:
        _finish(ctx, group, f"{leader.name} finds nothing where {track} was last seen.")


def _finish(ctx: StepContext, group: Group, text: str) -> None:
    group.route, group.under_way = [], False
    ctx.turn.finish(group.leader, text, time_s=ctx.now_s)


def _with(ctx: StepContext, group: Group) -> str:
    name = ctx.world.leader(group).name
    return f"{name} has" if len(ctx.world.members(group)) == 1 else f"{name}'s group has"


def _break_off(ctx: StepContext) -> None:
    """A leader's level holds for its whole group. Another ship's takes that ship out alone."""
    for piece in ctx.world.active():
        if not (order := piece.retirement):
            continue
        group = ctx.world.groups[piece.group]
        leads = group.leader == piece.id
        worst = max(one.damage for one in (ctx.world.members(group) if leads else [piece]))
        if worst >= order.damage and not group.retiring:
            if not leads:
                groups.part(ctx.world, ctx.turn, piece)
                group = ctx.world.groups[piece.group]
            group.retiring, piece.retirement = order, None
            ctx.turn.cancel_task(piece.id)
            text = f"{_with(ctx, group)} broken off, with {worst:.0f}% damage."
            ctx.turn.tell(piece.id, EventKind.TASK, text, rule="H2")


def _next_hex(ctx: StepContext, group: Group, leader: Piece) -> Cell | None:
    task = ctx.turn.task(leader.id)
    if group.retiring:
        return _towards(ctx, group, leader, group.retiring.to or _exit(ctx, group, leader))
    if task is None:
        return None
    command, goal = task.command, None
    if command.verb in ("goto", "patrol"):
        goal = _waypoint(ctx, leader, task)
    elif command.verb == "leave":
        goal = _exit(ctx, group, leader)
    elif command.verb == "join":
        goal = other.cell if (other := _consort(ctx, leader, task)) else None
    elif command.verb == "station":
        point = ctx.turn.locate(leader.id, command.position("position"))
        cell = ctx.theatre.space.cell(point) if point else None
        goal = cell if cell and ctx.theatre.sea.is_sea(cell) else None
        if point is None:
            text = f"{leader.name} has nothing left to keep station on."
            ctx.turn.cancel_task(leader.id, text, time_s=ctx.now_s)
        elif goal is None:
            ctx.hold_up(leader, task, f"{leader.name} waits: its station is not at sea.", "H2")
    elif (contact := ctx.turn.contact(leader.id, command.word("target"))) and contact.point:
        cell = ctx.theatre.space.cell(contact.point)
        away, wanted = ctx.hexes(leader.cell, cell), max(1, round(command.number("range", 1)))
        current = contact.last.time_s >= ctx.now_s
        if away < wanted and (command.verb == "evade" or (command.verb == "shadow" and current)):
            return _away_from(ctx, group, leader, cell)
        if command.verb != "evade" and (away > wanted or not current):
            goal = sea_hex(ctx.theatre.sea, contact.point)
    return _towards(ctx, group, leader, goal) if goal else None


def _waypoint(ctx: StepContext, leader: Piece, task: Task) -> Cell | None:
    points = [ctx.turn.locate(leader.id, place) for place in task.command.positions("route")]
    cells = [sea_hex(ctx.theatre.sea, point) for point in points if point]
    leg = int(task.memo.get("leg", 0))
    for _ in cells:
        if task.command.verb == "patrol":
            leg %= len(cells)
        if leg < len(cells) and cells[leg] != leader.cell:
            task.memo["leg"] = leg
            return cells[leg]
        leg += 1
    task.memo["leg"] = leg
    return None


def _consort(ctx: StepContext, leader: Piece, task: Task) -> Piece | None:
    other = ctx.world.pieces.get(unit_id(leader.side, task.command.word("other")))
    return other if other and other.active and other.sails else None


def _exit(ctx: StepContext, group: Group, leader: Piece) -> Cell:
    edge = ctx.setup.sides[leader.side].exit
    if edge is None:
        raise NoRouteError("Your side cannot leave the map.")
    if group.route and group.route[-1] in edge_hexes(ctx.theatre.grid, edge):
        return group.route[-1]
    return way_out(ctx.theatre.sea, leader.cell, edge, _known_enemies(ctx, leader))


def _known_enemies(ctx: StepContext, leader: Piece) -> list[Cell]:
    return [ctx.cell_of(g) for g in ctx.enemies(leader.side) if ctx.detects(leader, g)]


def _towards(ctx: StepContext, group: Group, leader: Piece, goal: Cell) -> Cell | None:
    if goal == leader.cell:
        return None
    closed, route = _known_enemies(ctx, leader), group.route
    if not route or route[-1] != goal or route[0] in closed:
        try:
            group.route = ctx.theatre.sea.route(leader.cell, goal, closed)
        except NoRouteError:
            # An enemy who blocks the only channel may not stay there.
            group.route = ctx.theatre.sea.route(leader.cell, goal)
    return group.route[0]


def _away_from(ctx: StepContext, group: Group, leader: Piece, threat: Cell) -> Cell | None:
    grid, closed = ctx.theatre.grid, _known_enemies(ctx, leader)
    x, y = grid.centre(threat)

    def room(cell: Cell) -> float:
        east, north = grid.centre(cell)
        return round((east - x) ** 2 + (north - y) ** 2, 6)

    exits = [cell for cell in ctx.theatre.sea.exits(leader.cell) if cell not in closed]
    best, group.route = max([leader.cell, *exits], key=room), []
    return None if best == leader.cell else best

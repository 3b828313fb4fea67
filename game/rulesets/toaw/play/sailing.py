"""Where each group steers, a hex at a time."""

from game.core.geo.grid import Cell
from game.core.geo.route import NoRouteError
from game.core.turn import Task
from game.core.view import unit_id
from game.rulesets.toaw import formulas, ratings
from game.rulesets.toaw.play import company, spotting
from game.rulesets.toaw.play.round import Round
from game.rulesets.toaw.theatre import edge_hexes, sea_hex, way_out
from game.rulesets.toaw.world import Group, Piece

_TRAIL_HEXES = 40
_COURSE_HEXES = 4


def get_under_way(now: Round) -> None:
    """Each group gains a round's movement, and any that is hurt enough breaks off."""
    company.settle_orders(now.world, now.turn)
    _break_off(now)
    for group in now.world.groups.values():
        members = now.world.members(group)
        knots = ratings.group_knots(now.book, members) * all(map(now.ready, members))
        gained = formulas.hexes_steamed(knots, now.theatre.round_s / 3600, now.theatre.hex_km)
        group.credit = round(group.credit % 1 + gained, 6)
        steers = group.retiring or now.turn.task(group.leader)
        group.under_way = group.under_way and bool(steers and knots)


def step(now: Round, group: Group) -> bool:
    """Spend one hex of its movement. True if it entered a hex."""
    group.credit -= 1
    leader = now.world.leader(group)
    try:
        onward = _next_hex(now, group, leader)
    except NoRouteError as error:
        group.retiring, onward = None, None
        now.turn.cancel_task(leader.id)
        text = f"{leader.name} cannot go on. {error}"
        now.turn.tell(leader.id, "task", text, rule="H2", time_s=now.end_s)
    if onward and (enemy := now.world.afloat_in(onward, leader.side)):
        spotting.reveal(now, leader, enemy, "lookout", "H2")
        if (task := now.turn.task(leader.id)) and not task.memo.get("blocked"):
            task.memo["blocked"] = 1
            text = f"{leader.name} cannot enter {now.theatre.say(onward)}: the enemy is there."
            now.turn.tell(leader.id, "refused", text, rule="H2", time_s=now.end_s)
        onward, group.route = None, []
    if onward is None:
        group.under_way = False
        return False
    ahead = group.route[:_COURSE_HEXES][-1] if group.route else onward
    space = now.theatre.space
    group.course_deg = round(space.bearing(space.point(leader.cell), space.point(ahead))) % 360
    group.trail = [*group.trail[-_TRAIL_HEXES:], leader.cell]
    group.route, group.under_way = group.route[1:], True
    for piece in now.world.members(group):
        piece.moved = True
        now.world.place(piece, onward)
    return True


def arrive(now: Round, group: Group) -> None:
    """After the round's fighting: finish what is finished, and leave the map if so ordered."""
    leader = now.world.leader(group)
    task, edge = now.turn.task(leader.id), now.setup.sides[leader.side].exit
    verb = task.command.verb if task else ""
    leaving = verb == "leave" or (group.retiring is not None and group.retiring.to is None)
    if leaving and edge and leader.cell in edge_hexes(now.theatre.grid, edge):
        text = f"{_with(now, group)} left the map by the {edge} edge."
        now.turn.tell(leader.id, "task", text, rule="H7", time_s=now.end_s)
        for piece in now.world.members(group):
            for gone in (*now.world.air_of(piece), piece):
                gone.state = "withdrawn"
        company.mend(now.world, now.turn, group)
    elif group.retiring and group.retiring.to == leader.cell:
        group.retiring, group.under_way = None, False
        text = f"{leader.name} has retired to {now.theatre.say(leader.cell)}."
        now.turn.tell(leader.id, "task", text, rule="H2", time_s=now.end_s)
    elif task and verb == "goto" and _waypoint(now, leader, task) is None:
        _finish(now, group, f"{leader.name} has reached {now.theatre.say(leader.cell)}.")
    elif task and verb == "join":
        other = _consort(now, leader, task)
        if other is None:
            now.turn.cancel_task(leader.id, f"{leader.name} has nobody to join.")
        elif other.cell == leader.cell:
            _finish(now, group, f"{leader.name} has joined {other.name}.")
            if other.group != group.id:
                company.merge(now.world, group, now.world.groups[other.group])
    elif task and verb in ("close", "shadow", "evade"):
        _follow_up(now, group, leader, task)


def _follow_up(now: Round, group: Group, leader: Piece, task: Task) -> None:
    track, verb = task.command.word("target"), task.command.verb
    contact = now.turn.contact(leader.id, track)
    if contact is None or contact.point is None or contact.last.destroyed:
        return _finish(now, group, f"{leader.name} needs new orders: {track} is gone.")
    away = now.hexes(leader.cell, now.theatre.space.cell(contact.point))
    current = contact.last.time_s >= now.end_s
    if verb == "evade":
        if not current and away >= task.command.number("range"):
            _finish(now, group, f"{leader.name} is clear of {track}.")
    elif not current and away == 0:
        _finish(now, group, f"{leader.name} finds nothing where {track} was last seen.")


def _finish(now: Round, group: Group, text: str) -> None:
    group.route, group.under_way = [], False
    now.turn.finish(group.leader, text, time_s=now.end_s)


def _with(now: Round, group: Group) -> str:
    name = now.world.leader(group).name
    return f"{name} has" if len(now.world.members(group)) == 1 else f"{name}'s group has"


def _break_off(now: Round) -> None:
    """A leader's level holds for its whole group. Another ship's takes that ship out alone."""
    for piece in now.world.active():
        if not (order := piece.retirement):
            continue
        group = now.world.groups[piece.group]
        leads = group.leader == piece.id
        worst = max(one.damage for one in (now.world.members(group) if leads else [piece]))
        if worst >= order.damage and not group.retiring:
            if not leads:
                company.part(now.world, now.turn, piece)
                group = now.world.groups[piece.group]
            group.retiring, piece.retirement = order, None
            now.turn.cancel_task(piece.id)
            text = f"{_with(now, group)} broken off, with {worst:.0f}% damage."
            now.turn.tell(piece.id, "task", text, rule="H2")


def _next_hex(now: Round, group: Group, leader: Piece) -> Cell | None:
    task = now.turn.task(leader.id)
    if group.retiring:
        return _towards(now, group, leader, group.retiring.to or _exit(now, group, leader))
    if task is None:
        return None
    command, goal = task.command, None
    if command.verb in ("goto", "patrol"):
        goal = _waypoint(now, leader, task)
    elif command.verb == "leave":
        goal = _exit(now, group, leader)
    elif command.verb == "join":
        goal = other.cell if (other := _consort(now, leader, task)) else None
    elif command.verb == "station":
        point = now.turn.locate(leader.id, command.position("position"))
        cell = now.theatre.space.cell(point) if point else None
        goal = cell if cell and now.theatre.sea.is_sea(cell) else None
    elif (contact := now.turn.contact(leader.id, command.word("target"))) and contact.point:
        cell = now.theatre.space.cell(contact.point)
        away, wanted = now.hexes(leader.cell, cell), max(1, round(command.number("range", 1)))
        current = contact.last.time_s >= now.end_s
        if away < wanted and (command.verb == "evade" or (command.verb == "shadow" and current)):
            return _away_from(now, group, leader, cell)
        if command.verb != "evade" and (away > wanted or not current):
            goal = sea_hex(now.theatre.sea, contact.point)
    return _towards(now, group, leader, goal) if goal else None


def _waypoint(now: Round, leader: Piece, task: Task) -> Cell | None:
    points = [now.turn.locate(leader.id, place) for place in task.command.positions("route")]
    cells = [sea_hex(now.theatre.sea, point) for point in points if point]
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


def _consort(now: Round, leader: Piece, task: Task) -> Piece | None:
    other = now.world.pieces.get(unit_id(leader.side, task.command.word("other")))
    return other if other and other.active and other.sails else None


def _exit(now: Round, group: Group, leader: Piece) -> Cell:
    edge = now.setup.sides[leader.side].exit
    if edge is None:
        raise NoRouteError("Your side cannot leave the map.")
    if group.route and group.route[-1] in edge_hexes(now.theatre.grid, edge):
        return group.route[-1]
    return way_out(now.theatre.sea, leader.cell, edge, _known_enemies(now, leader))


def _known_enemies(now: Round, leader: Piece) -> list[Cell]:
    return [now.cell_of(g) for g in now.enemies(leader.side) if now.detects(leader, g)]


def _towards(now: Round, group: Group, leader: Piece, goal: Cell) -> Cell | None:
    if goal == leader.cell:
        return None
    closed, route = _known_enemies(now, leader), group.route
    if not route or route[-1] != goal or route[0] in closed:
        try:
            group.route = now.theatre.sea.route(leader.cell, goal, closed)
        except NoRouteError:
            # An enemy who blocks the only channel may not stay there.
            group.route = now.theatre.sea.route(leader.cell, goal)
    return group.route[0]


def _away_from(now: Round, group: Group, leader: Piece, threat: Cell) -> Cell | None:
    grid, closed = now.theatre.grid, _known_enemies(now, leader)
    x, y = grid.centre(threat)

    def room(cell: Cell) -> float:
        east, north = grid.centre(cell)
        return round((east - x) ** 2 + (north - y) ** 2, 6)

    exits = [cell for cell in now.theatre.sea.exits(leader.cell) if cell not in closed]
    best, group.route = max([leader.cell, *exits], key=room), []
    return None if best == leader.cell else best

"""Contemporary vessels and aircraft: free movement, and which weapons bear."""

from game.core.knowledge.contacts import UnitState
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.book.hexes import Hex, distance
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics import quarry, steering
from game.rulesets.upscope.tactics.bridge import Bridge, Enemy, Move

_CLOSE_HEXES = 3


def searches(theatre: Theatre, vessel: Vessel) -> list[str]:
    """On `auto` a boat only listens, and everything else uses all that it can."""
    spec, mode = theatre.fit(vessel).spec, vessel.search
    if mode == "auto":
        mode = "passive" if vessel.is_boat else "both" if spec.both_searches else "active"
    ratings = {"active": spec.active, "passive": spec.passive}
    return [one for one, rating in ratings.items() if rating and mode in (one, "both")]


def weapon_fault(bridge: Bridge, weapon: str, enemy: Enemy) -> str:
    theatre, vessel = bridge.theatre, bridge.vessel
    spec = theatre.book.modern_weapons[weapon]
    if enemy.track not in vessel.holds:
        return f"{vessel.name} did not detect {enemy.track} herself last turn."
    if spec.ships_only and enemy.is_boat:
        return f"The {weapon} strikes only ships."
    if theatre.resupply(vessel, weapon) == 0:
        return f"{vessel.name} has no {weapon} left."
    away = bridge.range_to(enemy)
    return f"The {weapon} reaches {spec.range} hexes, not {away}." * (away > spec.range)


def weapons_bearing(bridge: Bridge, enemy: Enemy) -> list[str]:
    weapons = bridge.theatre.fit(bridge.vessel).spec.weapons
    return [weapon for weapon in weapons if not weapon_fault(bridge, weapon, enemy)]


def line(start: Hex, goal: Hex, most: int) -> list[Hex]:
    route = [start]
    while len(route) <= most and route[-1] != goal:
        route.append(hexes.step(route[-1], round(hexes.sides_off(route[-1], 0, goal))))
    return route[1:]


def _along(route: list[Hex]) -> Move:
    return Move(speed=len(route), route=route)


def plan(bridge: Bridge, guide: Hex | None = None) -> Move:
    """`guide` is where its parent ship, or the ship it keeps station on, has just moved by."""
    theatre, vessel, task = bridge.theatre, bridge.vessel, bridge.task
    if task is None or vessel.state != UnitState.ACTIVE:
        return Move()
    board, here = theatre.board, vessel.hex
    pace = min(vessel.ordered_speed, theatre.top_speed(vessel))
    match task.verb:
        case "goto":
            return _goto(bridge, pace)
        case "hunt":
            return _hunt(bridge)
        case "leave":
            route = line(here, steering.way_out(bridge)[1], min(pace, 99))
            return _along(route[: sum(map(board.holds, route)) + 1])
        case "course":
            far = board.space.offset(board.point(here), task.number("bearing"), 200)
            route = [p for p in line(here, board.hex(far), min(pace, 99)) if board.holds(p)]
            edge = f"{vessel.name} has reached the edge of the map." * (len(route) < pace)
            return _along(route).but(done=edge)
        case "land" if guide:
            return _along(line(here, board.nearest(guide), pace))
    place = bridge.hex_of(task.position("place")) if task.verb == "station" else None
    if place is None:
        return Move(failed=f"{vessel.name} has no position to steer for.")
    shift = guide or (0, 0)
    goal = board.nearest((place[0] + shift[0], place[1] + shift[1]))
    return _along(line(here, goal, theatre.top_speed(vessel)))


def _goto(bridge: Bridge, pace: int) -> Move:
    assert bridge.task
    vessel, board = bridge.vessel, bridge.theatre.board
    waypoints = bridge.task.positions("route")[bridge.waypoints_passed :]
    route: list[Hex] = []
    for passed, waypoint in enumerate(waypoints):
        goal = bridge.hex_of(waypoint)
        if goal is None:
            return Move(failed=f"{vessel.name} has no position to steer for.")
        goal = board.nearest(goal)
        route += map(board.nearest, line((route or [vessel.hex])[-1], goal, pace - len(route)))
        if (route or [vessel.hex])[-1] != goal:
            return _along(route).but(waypoints_passed=passed)
    reached = hexes.number((route or [vessel.hex])[-1])
    return _along(route).but(done=f"{vessel.name} has reached {reached}.")


def _hunt(bridge: Bridge) -> Move:
    theatre, vessel, enemy = bridge.theatre, bridge.vessel, quarry.quarry(bridge)
    in_reach = [m for m in bridge.enemies if m.held and weapons_bearing(bridge, m)]
    named = bridge.task and bridge.task.has("target")
    if not named and in_reach and enemy not in in_reach and not vessel.is_boat:
        enemy = in_reach[0]
    goal = enemy.hex if enemy else quarry.expected(bridge, 9)
    away = distance(vessel.hex, goal)
    if vessel.flies:
        # An aircraft that moves cannot search, so it dips between hops.
        pace = 0 if away <= _CLOSE_HEXES or (vessel.speed and away <= 9) else away
    elif enemy in in_reach:
        pace = 2 * (away > _CLOSE_HEXES and not vessel.is_boat)
    else:
        pace = away - 1 if away > 12 or enemy or bridge.turn % 2 else 0
    route = line(vessel.hex, goal, min(pace, theatre.top_speed(vessel)))
    return _along(list(map(theatre.board.nearest, route))).but(quarry=enemy.track if enemy else "")

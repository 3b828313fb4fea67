"""Turns a task into one turn's speed, manoeuvre and path."""

from collections.abc import Callable, Iterable, Iterator

from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Edge, Hex, distance, sides_off
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, walk
from game.rulesets.upscope.tactics.bridge import Bridge, Move

RESCUE_TURNS = 3
_FAR = 200
NEVER = 1000.0

Danger = Callable[[str, int, list[Leg]], float]
"""What a move costs in sea room: NEVER if it runs the vessel, or her convoy, into another."""
Cost = Callable[[int, list[Leg]], float]


def plain(bridge: Bridge, helm: str = STEADY, speed: int | None = None) -> Move:
    """As much of a manoeuvre as the speed allows."""
    theatre, vessel = bridge.theatre, bridge.vessel
    speed = theatre.next_speed(vessel) if speed is None else speed
    lesser = {"HP": "P60", "HS": "S60"}.get(helm, STEADY)
    radius = theatre.radius(vessel)
    helm = next(one for one in (helm, lesser, STEADY) if legal_paths(one, speed, radius))
    return Move(helm=helm, speed=speed, path=legal_paths(helm, speed, radius)[0])


def choices(
    bridge: Bridge, speeds: Iterable[int], helms: Iterable[str] = HELMS
) -> Iterator[tuple[str, int, str, list[Leg]]]:
    vessel = bridge.vessel
    radius = bridge.theatre.radius(vessel)
    for speed in speeds:
        for helm in helms:
            # A convoy's ships all take the usual path.
            for path in legal_paths(helm, speed, radius)[: 1 if vessel.keeps_station else None]:
                yield helm, speed, path, walk(vessel.hex, vessel.facing, path)


def best(
    bridge: Bridge,
    danger: Danger,
    cost: Cost,
    speeds: Iterable[int] | None = None,
    way_out: Edge | None = None,
) -> Move:
    """The cheapest move that hits nothing and stays on the map, or leaves it by `way_out`."""
    board = bridge.theatre.board

    def strays(place: Hex) -> bool:
        return not board.holds(place) and board.edge_crossed(place) != way_out

    def price(choice: tuple[str, int, str, list[Leg]]) -> float:
        helm, speed, _, legs = choice
        off = next((leg.hex for leg in legs if not board.holds(leg.hex)), None)
        last = legs[-1]
        return (
            cost(speed, legs)
            + 0.01 * (helm != STEADY)
            + 2 * NEVER * (off is not None and strays(off))
            + 3 * (off is None and strays(hexes.step(last.hex, last.facing, (speed + 1) // 2)))
        )

    usual = [bridge.theatre.next_speed(bridge.vessel)]
    options = list(choices(bridge, usual if speeds is None else speeds))
    cheapest = float("inf"), 0
    # Sea room is slow to work out, and can only add to a price.
    for least, number in sorted((price(one), number) for number, one in enumerate(options)):
        if least > cheapest[0]:
            break
        helm, speed, _, legs = options[number]
        cheapest = min(cheapest, (least + danger(helm, speed, legs), number))
    helm, speed, path, _ = options[cheapest[1]]
    return Move(helm=helm, speed=speed, path=path)


def gap(legs: list[Leg], goal: Hex) -> float:
    """Movement points still needed after these legs, counting those spent turning."""
    last = legs[-1]
    if last.hex == goal:
        return 0.0
    return distance(last.hex, goal) + 1.3 * abs(sides_off(last.hex, last.facing, goal))


def turn(bridge: Bridge, danger: Danger) -> Move:
    assert bridge.task
    helm, name = bridge.task.word("helm"), bridge.vessel.name
    move = plain(bridge, helm)
    if move.helm != helm:
        why = f"{name} cannot make {helm} at speed {move.speed}, and goes {move.helm}."
        return move.but(failed=why)
    return move.but(done="" if bridge.repeats else f"{name} has made {helm}.")


def course(bridge: Bridge, danger: Danger) -> Move:
    assert bridge.task
    wanted = hexes.facing_of(bridge.task.number("bearing"))

    def cost(speed: int, legs: list[Leg]) -> float:
        off = [min((leg.facing - wanted) % 6, (wanted - leg.facing) % 6) for leg in legs]
        return off[-1] + 0.01 * sum(off)

    move = best(bridge, danger, cost, way_out=bridge.theatre.scene.exit)
    if move.legs(bridge.vessel)[-1].facing != wanted or bridge.repeats:
        return move
    done = f"{bridge.vessel.name} is heading {hexes.FACINGS[wanted]}."
    return move.but(done=done)


def goto(bridge: Bridge, danger: Danger) -> Move:
    assert bridge.task
    route, passed = bridge.task.positions("route"), bridge.waypoints_passed
    goal = bridge.hex_of(route[passed])
    if goal is None:
        return lost(bridge)

    def miss(legs: list[Leg]) -> int:
        return min(distance(leg.hex, goal) for leg in legs)

    # Within a hex counts, or a ship with a wide circle might orbit for ever.
    move = best(bridge, danger, lambda _, legs: miss(legs) if miss(legs) <= 1 else gap(legs, goal))
    legs = move.legs(bridge.vessel)
    dead_ahead = hexes.step(legs[-1].hex, legs[-1].facing) == goal
    if miss(legs) > 1 or (miss(legs) and dead_ahead):
        return move
    done = f"{bridge.vessel.name} has reached {hexes.number(goal)}, and holds her course."
    return move.but(done=done) if passed + 1 == len(route) else move.but(waypoints_passed=1)


def way_out(bridge: Bridge) -> tuple[Edge, Hex]:
    """The edge that a `leave` makes for, and a hex far beyond it."""
    assert bridge.task
    board, here = bridge.theatre.board, bridge.vessel.hex
    edges: tuple[Edge, ...] = ("north", "east", "south", "west")
    named = bridge.task.word("edge", bridge.theatre.scene.exit or "")
    edge = min(edges, key=lambda one: (one != named, board.to_edge(here, one)))
    rows = _FAR * ((edge == "south") - (edge == "north"))
    across = _FAR * ((edge == "west") - (edge == "east"))
    return edge, hexes.hex_at(here[1] + rows, hexes.position(here) + across)


def leave(bridge: Bridge, danger: Danger) -> Move:
    edge, beyond = way_out(bridge)
    return best(bridge, danger, lambda _, legs: gap(legs, beyond), way_out=edge)


def station(bridge: Bridge, danger: Danger, guide: Move | None, guide_facing: int) -> Move:
    """`guide` is the move of the ship that it keeps station on, if that is known."""
    assert bridge.task
    goal = bridge.hex_of(bridge.task.position("place"))
    if goal is None:
        return lost(bridge)
    last = walk(goal, guide_facing, guide.path if guide else "")[-1]
    pace = guide.speed if guide else 1
    later = hexes.step(last.hex, last.facing, pace) if guide else goal

    def cost(speed: int, legs: list[Leg]) -> float:
        end = legs[-1]
        onward = distance(hexes.step(end.hex, end.facing, speed), later)
        return distance(end.hex, last.hex) + onward + 0.3 * abs(speed - pace)

    speeds = bridge.theatre.speeds(bridge.vessel)
    return best(bridge, danger, cost, speeds, bridge.theatre.scene.exit)


def rescue(bridge: Bridge, danger: Danger) -> Move:
    vessel = bridge.vessel
    if not bridge.survivors:
        return plain(bridge).but(failed=f"{vessel.name} finds no survivors to pick up.")
    goal = min(bridge.survivors, key=lambda place: distance(vessel.hex, place))
    away, speeds = distance(vessel.hex, goal), bridge.theatre.speeds(vessel)
    # From speed v she runs v + (v - 1) + ... + 1 hexes before she can stop.
    safe = [speed for speed in speeds if speed * (speed + 1) // 2 <= away]
    return best(bridge, danger, lambda _, legs: gap(legs, goal), [max(safe, default=speeds[0])])


def lost(bridge: Bridge) -> Move:
    return plain(bridge).but(failed=f"{bridge.vessel.name} has no position to steer for.")

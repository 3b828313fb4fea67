"""Neutral shipping for rules that have only two sides: it sails a route, and is sighted."""

from collections.abc import Iterator

from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, Identity, Sighting, UnitState
from game.core.knowledge.shapes import Ring
from game.core.knowledge.tracks import Observation
from game.core.turns.core_turn import CoreTurn
from game.core.turns.rulings import Passer
from game.core.view import Unit

LOOKOUT_NM = 12
"""House: for a unit whose plot shows no sensor that reaches further."""


def sail(turn: CoreTurn) -> None:
    """For the step just run. A ship leaves the game at the end of her route."""
    rulings = turn.state.rulings
    rulings.passers = [one for one in rulings.passers if _run(turn.space, one, turn.step_s)]
    turn.observe(list(_sightings(turn)))


def _run(space: Space, passer: Passer, seconds: int) -> bool:
    left = passer.speed_kt * seconds / 3600 / space.unit_nm
    while passer.route:
        leg = space.distance(passer.point, passer.route[0])
        if leg > left:
            x, y = space.offset(passer.point, space.bearing(passer.point, passer.route[0]), left)
            passer.point = (round(x, 5), round(y, 5))
            return True
        passer.point, left = passer.route.pop(0), left - leg
        if not passer.route:
            return False
    return True


def _sightings(turn: CoreTurn) -> Iterator[Observation]:
    space = turn.space
    for viewpoint in turn.viewpoints:
        watching = [
            (unit, unit.point)
            for unit in turn.units(viewpoint)
            if unit.point and unit.state == UnitState.ACTIVE and unit.takes_orders
            if turn.engine.can_signal(turn.world, unit.id)
        ]
        for passer in turn.state.rulings.passers:
            seeing = (u for u, at in watching if _sees(space, u, at, passer.point))
            if unit := next(seeing, None):
                way = round(space.bearing(passer.point, passer.route[0])) if passer.route else None
                seen = Sighting(
                    time_s=turn.time_s,
                    observer=unit.name,
                    sensor="lookout",
                    domain=Domain.SURFACE,
                    point=passer.point if space.kind == "sea" else _centred(space, passer.point),
                    course_deg=None if way is None else way % 360,
                    speed_kt=passer.speed_kt * bool(passer.route),
                    identity=Identity.NEUTRAL,
                    description=passer.description,
                )
                yield Observation(viewpoint, f"neutral {passer.name}", seen)


def _centred(space: Space, point: Point) -> Point:
    assert space.kind != "sea"
    return space.point(space.cell(point))


def _sees(space: Space, unit: Unit, at: Point, point: Point) -> bool:
    rings = (one for one in unit.shapes if isinstance(one, Ring) and not one.arc)
    reaches = [one.radius for one in rings if one.style in ("sensor", "search")]
    return space.distance(at, point) <= max(LOOKOUT_NM / space.unit_nm, 1, *reaches)

"""Convoys and other forces that are plotted whole, and so get one set of orders."""

from collections.abc import Iterator

from game.core.geo.grid import Cell
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas.setup import Mission, ObjectiveKind
from game.rulesets.swwas.staff.opponent.situation import HEAVY, Situation
from game.rulesets.swwas.tactics import routes

_WORK = {
    Mission.TRANSPORT: (ObjectiveKind.DELIVER, "unload"),
    Mission.BOMBARDMENT: (ObjectiveKind.BOMBARD, "bombard"),
}
_BERTH_ZONES = 3


def orders(situation: Situation, unit: Unit) -> Iterator[Advice]:
    own, theatre, task = situation.own[unit.name], situation.theatre, situation.task_of(unit)
    if not own.free or own.legs or own.mission not in _WORK:
        return
    kind, work = _WORK[own.mission]
    goals = situation.goals([kind])
    goal = min(
        goals, key=lambda one: theatre.distance(own.cell, theatre.spot(one.place)), default=None
    )
    convoy = next((one for one in situation.convoys if one is not unit), None)
    if convoy and not unit.merchant and not situation.view.time_s and _gives_up_its_task(situation):
        yield Advice(unit.name, "speed 3", f"She must catch up with {convoy.name}.")
        yield Advice(
            unit.name, f"escort {convoy.name}", "The cargo matters more than her guns' work."
        )
    elif (
        goal
        and not task
        and theatre.distance(own.cell, theatre.spot(goal.place)) > goal.within_zones
    ):
        if not situation.view.time_s or not theatre.port_at(own.cell) or not unit.trail[1:]:
            yield Advice(unit.name, f"goto {goal.place} then {work}", "That is where it scores.")
    elif not goal and unit.merchant and (route := _evasive_route(situation, unit)):
        *via, end = map(situation.zone, route)
        order = f"goto {end}" + f" via {', '.join(via)}" * bool(via)
        yield Advice(unit.name, order, "It keeps off the track on which a raider would look.")


def _gives_up_its_task(situation: Situation) -> bool:
    return bool(situation.skill) and situation.must_land_cargo and situation.expects(HEAVY)


def _evasive_route(situation: Situation, unit: Unit) -> list[Cell]:
    """Wide of any place for which the enemy scores, and by way of any for which we do."""
    own, theatre, task = situation.own[unit.name], situation.theatre, situation.task_of(unit)
    if situation.view.time_s:
        return []
    planned = routes.waypoints(theatre, task) if task and task.verb == "goto" else []
    route = planned or [
        theatre.spot(one.place) for one in situation.goals([ObjectiveKind.REACH])[:1]
    ]
    here, side = theatre.point(own.cell), situation.mind.choose(unit.name, {"left": 1, "right": 1})
    for danger in situation.goals([ObjectiveKind.REACH], ours=False) if situation.skill else ():
        centre = theatre.spot(danger.place)
        bearing = theatre.space.bearing(here, theatre.point(centre)) + (
            90 if side == "right" else -90
        )
        wide = theatre.space.offset(
            theatre.point(centre), bearing, danger.within_zones + _BERTH_ZONES
        )
        if centre in route[:-1] and (cell := situation.water_near(wide, own.cell)):
            route = [cell if one == centre else one for one in route]
    return route if route != planned else []

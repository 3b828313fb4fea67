"""A raider: out by a way that is not watched, then after any convoy that she can beat."""

from game.core.geo.grid import Cell
from game.rulesets.swwas.book.ratings import BATTLESHIPS, MERCHANTS
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S
from game.rulesets.swwas.setup import Objective, ObjectiveKind
from game.rulesets.swwas.staff.opponent.helm import DANGER_ZONES, Helm
from game.rulesets.swwas.staff.opponent.situation import HEAVY

_LONGEST_DETOUR = 1.35
_UNSEEN = "A raider that is not seen slips past."


def raid(helm: Helm) -> None:
    situation, theatre = helm.situation, helm.theatre
    goal = _unreached(helm)
    if goal and not situation.view.time_s:
        return _break_out(helm, goal)
    stronger = [one for one in situation.enemies if not helm.can_beat(one)]
    guards = [one.at(helm.delay) for one in stronger if one.is_fresh and not one.transports]
    convoys = [
        one
        for one in situation.enemies
        if one.transports
        and one not in stronger
        and (not goal or (one.is_fresh and helm.zones_to(one) <= 6))
        and all(theatre.distance(one.at(helm.delay), at) > 2 for at in guards)
        and helm.can_catch(one)
    ]
    if convoys:
        prey = max(convoys, key=lambda one: 3 * one.transports - helm.zones_to(one))
        return helm.attack(prey, "No stronger force is known near it.")
    helm.stance("avoid", _UNSEEN)
    danger = min(guards, key=lambda at: theatre.distance(helm.start, at), default=None)
    away = theatre.distance(helm.start, danger) if danger and situation.skill else 99
    if danger and not goal and not helm.own.free and away <= DANGER_ZONES:
        helm.run_from(danger)
    elif goal and away <= 2 * DANGER_ZONES:
        _go_round(helm, guards, theatre.spot(goal.place))
    elif goal:
        reason = f"She scores by reaching {goal.place}."
        helm.goto(theatre.spot(goal.place), reason, max(0, goal.within_zones - 1))
    elif not (situation.skill and situation.must_stop_cargo):
        helm.look_for(MERCHANTS, "A convoy is likeliest to be found there.")
    else:
        helm.make_for_port("She can reach no convoy that she could beat.")


def _unreached(helm: Helm) -> Objective | None:
    """An objective that she has yet to score, and that her written plot does not reach."""
    theatre, own = helm.theatre, helm.own
    for goal in helm.situation.goals([ObjectiveKind.REACH]):
        centre = theatre.spot(goal.place)
        ends = (cells[-1] for cells in own.plot if cells)
        is_near = any(theatre.distance(cell, centre) <= goal.within_zones for cell in ends)
        scoring = [ship for ship in own.ships if not goal.types or ship.type in goal.types]
        if not is_near and any(goal.place not in ship.reached for ship in scoring):
            return goal
    return None


def _break_out(helm: Helm, goal: Objective) -> None:
    """By one of the chart's named passages, or by the way on which he is least likely."""
    situation, theatre, start = helm.situation, helm.theatre, helm.start
    end = theatre.spot(goal.place)
    direct = len(theatre.way(start, end))
    ways: dict[str, list[Cell]] = {}
    weights, heavy = dict[str, float](), situation.unlocated(BATTLESHIPS)
    objectives = [one.place for one in theatre.chart.objectives]
    for name in (one for one in theatre.chart.places if one not in objectives):
        cell = theatre.spot(name)
        legs = len(theatre.way(start, cell)), len(theatre.way(cell, end))
        if min(legs) > goal.within_zones and sum(legs) <= _LONGEST_DETOUR * direct:
            ways[reason := f"She breaks out by {name}."] = [cell]
            met = heavy.after(legs[0] * TURN_S // 3).chance_within(theatre.point(cell), 6)
            weights[reason] = (1.05 - met) ** (2 * situation.skill)
    if situation.skill or not ways:
        way = situation.unlocated(HEAVY).safest_way(
            theatre.point(start), theatre.point(end), 2.5 * KNOTS_A_ZONE, 3
        )
        cells = (situation.water_near(point, start) for point in way[:-1])
        ways["That way is least likely to be watched."] = list(filter(None, cells))
    reason = helm.mind.choose("break out", dict.fromkeys(ways, 0.4) | weights)
    # She aims at one side of the objective, as he will be watching its middle.
    bearing = 360 * helm.mind.leaning("landfall")
    rim = theatre.space.offset(theatre.point(end), bearing, max(0, goal.within_zones - 2))
    landfall = (situation.skill and situation.water_near(rim, start)) or end
    via = ", ".join(map(situation.zone, ways[reason]))
    pace = (2, 2.5 + 0.5 * (helm.mind.leaning("pace") < 0.5), 3)[situation.skill]
    helm.speed(pace, "The sooner she is through, the fewer searches find her.", direct)
    helm.stance("avoid", _UNSEEN)
    helm.say(f"goto {situation.zone(landfall)}" + f" via {via}" * bool(via), reason)


def _go_round(helm: Helm, guards: list[Cell], end: Cell) -> None:
    situation, point = helm.situation, helm.theatre.point
    way = situation.unlocated(BATTLESHIPS).safest_way(
        point(helm.start), point(end), 3 * KNOTS_A_ZONE, DANGER_ZONES, dangers=[*map(point, guards)]
    )
    via = [cell for one in way[:-1] if (cell := situation.water_near(one, helm.start))]
    helm.speed(3, "A stronger force is near.")
    if via:
        order = f"goto {situation.zone(end)} via {', '.join(map(situation.zone, via))}"
        helm.say(order, "It takes her round a stronger force.")
    else:
        helm.goto(end, "The way is clear of the stronger force.")

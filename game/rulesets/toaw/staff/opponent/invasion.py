"""A landing: the convoy, its cover, and the force that must get past one to the other."""

from math import ceil

from game.core.geo.grid import Cell
from game.core.geo.route import NoRouteError
from game.core.knowledge.contacts import Contact
from game.core.opponent.mind import Advice, Temperament
from game.rulesets.toaw.book import ROUNDS_PER_TURN
from game.rulesets.toaw.staff.opponent import gunfight
from game.rulesets.toaw.staff.opponent.helm import Helm
from game.rulesets.toaw.staff.opponent.situation import Situation

_GUARD_KM = 130
_ALARM_KM = 110
_COVER_KM = {"close": 30, "distant": 50}
_SHORE_GUN_KM = 40
_FRESH_ROUNDS = 3
_SPENT_POINTS = 25
"""What is left of an attacker who is no longer worth turning away from."""


def _route(situation: Situation, start: Cell, port: str) -> list[Cell]:
    try:
        return situation.sea.route(start, situation.berth(port))
    except NoRouteError:
        return []


def land(helm: Helm) -> None:
    situation, beaches = helm.situation, helm.known.beaches
    if not beaches or situation.port_at(helm.here) in beaches:
        return
    distance, pace = situation.sea.grid.distance, situation.hexes_a_round(helm.knots) or 0.1
    helm.deploy(
        lambda cell: min(distance(cell, situation.berth(one)) for one in beaches),
        "It shortens the run to the beach.",
    )
    rounds = {one: distance(helm.cell, situation.berth(one)) / pace for one in beaches}
    threat = min(situation.enemies, key=helm.away, default=None)
    if threat and _should_turn_away(helm, threat, min(rounds.values())):
        room = situation.hexes(_ALARM_KM)
        helm.keep("evade", threat, room, "The troops wait until her cover has dealt with him.")
    elif helm.doing != "goto":
        weights = {one: (1 + n) ** -(1 + 4 * situation.skill) for one, n in rounds.items()}
        helm.goto_port(helm.mind.choose("beach", weights), "The troops score when they land.")


def _should_turn_away(helm: Helm, threat: Contact, rounds_to_go: float) -> bool:
    """Guns that bear on him hold him to a hex a round, which is slower than a transport."""
    situation, view = helm.situation, helm.situation.view
    is_wary = situation.skill + (helm.mind.temperament == Temperament.CAUTIOUS) >= 2
    spare = (view.limit_s - view.time_s) / view.step_s - rounds_to_go
    cover = [
        one
        for one in view.commandable
        if situation.own[one.name].leader not in ("", helm.leader.name)
    ]
    ours = gunfight.worth(situation.book, situation.ships_of(cover))
    theirs = gunfight.worth(situation.book, situation.ships_in(threat))
    is_near = helm.away(threat) <= min(situation.hexes(_ALARM_KM), 3 * rounds_to_go + 3)
    is_worth_it = _SPENT_POINTS < theirs < 3 * ours
    return is_wary and is_near and is_worth_it and spare > ROUNDS_PER_TURN and rounds_to_go > 2


def cover(helm: Helm) -> None:
    situation = helm.situation
    convoy = max(situation.convoys, key=lambda one: situation.own[one.name].weight)
    assert convoy.point
    there, guard = convoy.point, situation.hexes(_GUARD_KM)
    helm.deploy()
    if threats := [one for one in situation.enemies if situation.away(there, one) <= guard]:
        threat = min(threats, key=lambda one: situation.away(there, one))
        reason = f"He must be stopped before he reaches {convoy.name}."
        return helm.keep("close", threat, min(2, helm.best_range(threat).hexes), reason)
    lead = situation.hexes(_COVER_KM[helm.mind.choose("cover", dict.fromkeys(_COVER_KM, 1.0))])
    clear = situation.hexes(_SHORE_GUN_KM)
    beach = min(
        (helm.space.places[name] for name in helm.known.beaches),
        key=lambda one: helm.space.distance(there, one),
        default=None,
    )
    if beach and helm.space.distance(there, beach) <= lead + clear:
        post = helm.space.offset(beach, helm.space.bearing(beach, there), clear)
        helm.goto([post], "She can cover the landing from there, clear of any shore guns.")
    else:
        order = f"station {lead} hexes ahead of {convoy.name}"
        helm.start("station", order, "An enemy must pass her to reach the transports.")


def stop_the_landing(helm: Helm) -> bool:
    """False if no convoy is known of. Only a bold captain turns aside to fight its cover."""
    situation, view, grid = helm.situation, helm.situation.view, helm.situation.sea.grid
    convoy = situation.enemy_convoy
    beaches = [one for one in helm.known.ports if one not in helm.known.homes]
    if not (convoy and convoy.point and beaches and situation.skill and helm.gun_hexes):
        return False
    is_rash = situation.skill == 1 and helm.mind.temperament == Temperament.BOLD
    if (
        is_rash
        and not convoy.held
        and any(helm.away(c) <= helm.gun_hexes for c in situation.enemies)
    ):
        return False
    beach, route = _likeliest_route(situation, convoy, beaches)
    pace = situation.hexes_a_round(situation.book.sailing.embarked_knots)
    age = (view.time_s - convoy.last.time_s) // view.step_s
    helm.deploy(lambda cell: grid.distance(cell, route[len(route) // 2]), "It is nearer his way.")
    if not view.desk.tactics.get(helm.leader.name):
        helm.say("prefer transports", "Troops that are sunk cannot land.")
    berth = situation.berth(beach)
    has_arrived = len(route) - 1 <= max(1, pace * (age + 0.5))
    # Had it come in an earlier game turn, it would have landed.
    due = convoy.last.time_s // view.step_s + int((len(route) - 1) / pace) + 1
    is_due = due // ROUNDS_PER_TURN >= view.time_s // view.step_s // ROUNDS_PER_TURN
    in_reach = grid.distance(helm.cell, berth) <= helm.gun_hexes + 2
    _lay_guns(helm, beach if has_arrived and is_due and in_reach else "")
    if has_arrived:
        near = [cell for cell in situation.sea.exits(berth) if cell not in situation.ports]
        post = min(near, key=lambda cell: grid.distance(helm.cell, cell), default=berth)
        if post != situation.sea.space.cell(helm.bound_for or helm.here):
            helm.say(f"goto {grid.number(post)}", f"The transports must come to {beach}.")
    elif convoy.held and helm.away(convoy) <= helm.gun_hexes:
        helm.keep("close", convoy, 1, "Most shells will fall on the transports.")
    else:
        post = _meeting(helm, route, pace, age, is_sure=age <= _FRESH_ROUNDS and convoy.held)
        reason = f"{convoy.track} should pass there on the way to {beach}."
        helm.goto([situation.sea.space.point(post)], reason, slack=1)
    return True


def _likeliest_route(
    situation: Situation, convoy: Contact, beaches: list[str]
) -> tuple[str, list[Cell]]:
    """From where it was last seen: the shortest, unless its course points to another."""
    assert convoy.point
    space, seen, course_deg = situation.sea.space, convoy.point, convoy.last.course_deg
    start = situation.open_water(seen) if convoy.last.sensor == "report" else None
    start = start or space.cell(seen)
    routes = {one: [start, *_route(situation, start, one)] for one in beaches}

    def cost(beach: str) -> float:
        # A reported course is rounded, so the run from its first fix is the better guide.
        first = convoy.trail[-8:][0] if convoy.trail else seen
        course = space.bearing(first, seen) if space.distance(first, seen) > 3 else course_deg
        bearing = space.bearing(seen, situation.view.space.places[beach])
        off_deg = 0 if course is None else abs((course - bearing + 180) % 360 - 180)
        return len(routes[beach]) + off_deg / 4 * (len(routes[beach]) > 1)

    beach = min(beaches, key=cost)
    return beach, routes[beach]


def _meeting(helm: Helm, route: list[Cell], pace: float, age: int, is_sure: bool) -> Cell:
    """The first hex of its route that she can be in before it. On an old fix, one near the end."""
    situation, distance = helm.situation, helm.situation.sea.grid.distance
    is_held_up = any(helm.away(one) <= helm.reach_of(one) + 2 for one in situation.enemies)
    ours = situation.hexes_a_round(helm.knots)
    ours, first = min(ours, 1) if is_held_up else ours, 0 if is_sure else ceil(0.7 * len(route))
    outside = route[:-1] or route
    return next(
        (
            cell
            for n, cell in enumerate(outside)
            if n >= first and distance(helm.cell, cell) <= ours * (n / pace - age - 1)
        ),
        outside[-1],
    )


def _lay_guns(helm: Helm, port: str) -> None:
    """Ships in an anchorage cannot be seen, but can be shelled."""
    wanted = f"engaging {port}" if port else "engaging the largest"
    names = [
        unit.name
        for unit in helm.members
        if helm.situation.own[unit.name].gun_hexes
        and wanted not in unit.status
        and (port or any(f"engaging {one}" in unit.status for one in helm.known.ports))
    ]
    if names and port:
        reason = "The transports lie there until the game turn ends."
        helm.advice.append(Advice(", ".join(names), f"bombard {port}", reason))
    elif names:
        helm.advice.append(Advice(", ".join(names), "engage largest", "The convoy is at sea."))

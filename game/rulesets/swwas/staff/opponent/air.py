"""Searches, fighter cover and strike doctrine, for an airfield or a force with aircraft."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from game.core.knowledge.contacts import Domain
from game.core.opponent.mind import Advice
from game.core.rules.in_force import tasks_in_force
from game.core.view import Unit
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import BOMBERS, CARRIERS, FLOAT_PLANE, Role
from game.rulesets.swwas.setup import Weather
from game.rulesets.swwas.staff.opponent.enemies import Enemy
from game.rulesets.swwas.staff.opponent.situation import Situation

_SECTOR_STEP_DEG = 30
_MOST_OF_HIM = 0.85
_ANY_CHANCE = 0.05
_UNLOADING_TURNS = 7


def orders(situation: Situation, unit: Unit) -> Iterator[Advice]:
    air = situation.own[unit.name].air
    if situation.skill and any(name != FLOAT_PLANE for name in air):
        for part in (_search, _cover, _strikes, _flying, _raid_the_harbour):
            yield from (Advice(unit.name, *one) for one in part(situation, unit))


def _steps(situation: Situation, unit: Unit, *roles: Role) -> int:
    planes, air = situation.theatre.book.aircraft, situation.own[unit.name].air
    return sum(steps for name, steps in air.items() if planes[name].spec.role in roles)


def _reach(situation: Situation, unit: Unit, *roles: Role) -> int:
    planes = (situation.theatre.book.aircraft[name] for name in situation.own[unit.name].air)
    return max((plane.range_zones for plane in planes if plane.spec.role in roles), default=0)


def _search(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    own = situation.own[unit.name]
    patrols, bombers = _steps(situation, unit, Role.PATROL), _steps(situation, unit, *BOMBERS)
    # A ship's float planes reach only four zones, so bombers must scout for her.
    short = _reach(situation, unit, Role.PATROL) < _reach(situation, unit, *BOMBERS)
    steps = ceil(patrols / 2) + (short and bombers >= 2) + (short and bombers >= 12)
    if not steps:
        return
    sector = _sector(situation, unit, _reach(situation, unit, Role.PATROL, *BOMBERS))
    if (steps, sector) != (own.search_steps, own.doctrine.sector):
        if sector:
            order = f"search {steps} sector {sector[0]:03} to {sector[1]:03}"
            yield order, "He is likeliest there, and a narrow search finds more."
        else:
            yield f"search {steps}", "He could be on any side."


def _matters(enemy: Enemy) -> bool:
    return enemy.transports > 2 or enemy.power > 5 or enemy.has_carriers


def _sector(situation: Situation, unit: Unit, reach: int) -> tuple[int, int] | None:
    """The narrowest that holds most of the enemy within reach. The one in force, if that does."""
    belief = situation.mind.belief.of("surface")
    chart, theatre = belief.chart, situation.theatre
    places, weights = belief.samples()
    seen = [chart.place(theatre.point(one.at(1))) for one in situation.enemies if _matters(one)]
    # A force must be sighted again and again to be struck.
    around = np.array([one + off for one in seen for off in (1.5, -1.5, 1.5j, -1.5j)], complex)
    places, weights = np.append(places, around), np.append(weights, np.full(len(around), 0.5))
    here = theatre.point(situation.own[unit.name].cell)
    offsets = places - chart.place(here)
    north = chart.place(theatre.space.offset(here, 0, 1)) - chart.place(here)
    east = chart.place(theatre.space.offset(here, 90, 1)) - chart.place(here)
    bearings = np.degrees(np.angle(offsets / north)) * np.sign(np.angle(east / north))
    weights = weights * (np.abs(offsets) <= reach + 1)
    now = situation.own[unit.name].doctrine.sector
    if weights.sum() < _ANY_CHANCE:
        return (round(now[0]), round(now[1])) if now else None
    lefts = range(0, 360, _SECTOR_STEP_DEG)
    slices = np.bincount(
        (bearings // _SECTOR_STEP_DEG).astype(int) % len(lefts), weights, len(lefts)
    )
    twice_round = (slices / weights.sum()).tolist() * 2
    for width in (90, 180):
        shares = {
            left: sum(twice_round[n : n + width // _SECTOR_STEP_DEG])
            + 0.05 * (now == (left, (left + width) % 360))
            for n, left in enumerate(lefts)
        }
        left = max(shares, key=lambda one: round(shares[one], 3))
        if shares[left] >= _MOST_OF_HIM:
            return left, (left + width) % 360
    return None


def _cover(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    own, fighters = situation.own[unit.name], _steps(situation, unit, Role.FIGHTER)
    if not fighters:
        return
    steps, doctrine = ceil(fighters / 2), own.doctrine
    if unit.domain == Domain.SURFACE:
        escorts_strikes = situation.expects(CARRIERS) and not own.escorts
        if not escorts_strikes and (doctrine.cap_steps or 0) < steps:
            yield f"cap {steps}", "Her fighters have no strike to escort."
        return
    reach = _reach(situation, unit, Role.FIGHTER)
    for convoy in situation.convoys:
        if situation.theatre.distance(own.cell, situation.own[convoy.name].cell) <= reach + 1:
            if doctrine.cap_over != convoy.name or (doctrine.cap_steps or 0) < steps:
                yield f"cap {steps} over {convoy.name}", "It is coming within their reach."
            return
    if doctrine.cap_over:
        yield f"cap {steps}", f"{doctrine.cap_over} is beyond their reach."


def _flying(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    own = situation.own[unit.name]
    if situation.skill < 2 or not situation.bombers(unit):
        return
    is_wet = own.weather in (Weather.RAIN, Weather.SQUALL)
    if is_wet and own.doctrine.flying == "cautious":
        yield "flying normal", "A few crashes cost less than a day with no strike."
    elif not is_wet and own.doctrine.flying == "normal":
        yield "flying cautious", "A strike by night risks crashes, and seldom finds its target."


def _raid_the_harbour(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    """Ships in port need no sighting, and cannot dodge."""
    theatre, tasks = situation.theatre, tasks_in_force(situation.view, unit.name)
    reach = formulas.strike_reach(theatre.book, _reach(situation, unit, *BOMBERS))
    for convoy in situation.enemy_convoys:
        port = convoy.goal.place if convoy.goal else ""
        if port not in theatre.ports or not -_UNLOADING_TURNS < convoy.is_due_in <= 1:
            continue
        in_reach = theatre.distance(situation.own[unit.name].cell, theatre.ports[port]) <= reach
        if in_reach and not any(task.verb == "bomb" for task in tasks):
            yield f"bomb ships in {port}", "The convoy should be unloading there."
            return


def _strikes(situation: Situation, unit: Unit) -> Iterator[tuple[str, str]]:
    own = situation.own[unit.name]
    if not situation.bombers(unit):
        return
    duel = unit.domain == Domain.SURFACE and situation.expects(CARRIERS) and not own.escorts
    reach = _reach(situation, unit, *BOMBERS)
    near = [e for e in situation.enemies if situation.theatre.distance(own.cell, e.at()) <= reach]
    if duel and (
        not situation.must_stop_cargo or not near or any(one.ships.get("CV") for one in near)
    ):
        wanted, reason = "carriers", "They are worth most, and can strike back."
    elif situation.must_stop_cargo:
        wanted, reason = "transports", "Each one sunk scores, and lands no cargo."
    else:
        return
    if own.doctrine.priority != wanted.removesuffix("s"):
        yield f"target {wanted}", reason

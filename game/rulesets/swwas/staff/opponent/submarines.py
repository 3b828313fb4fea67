"""A submarine attacks only what passes through her zone, so she must get ahead of it."""

from collections.abc import Iterator

from game.core.geo.grid import Cell
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas.book.ratings import MERCHANTS
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.staff.opponent.enemies import Enemy
from game.rulesets.swwas.staff.opponent.situation import HEAVY, Situation

_CHASE_ZONES = 12


def orders(situation: Situation, unit: Unit) -> Iterator[Advice]:
    own, theatre, task = situation.own[unit.name], situation.theatre, situation.task_of(unit)
    if not unit.stores["salvos"]:
        return
    convoys = [one for one in situation.enemies if one.transports and one.contact]
    prey = max(
        convoys,
        key=lambda one: min(one.transports, 4) - theatre.distance(own.cell, one.at()),
        default=None,
    )
    is_near = prey and prey.is_fresh and theatre.distance(own.cell, prey.at()) <= _CHASE_ZONES
    can_forecast = prey and situation.skill and (prey.is_on_its_last_leg or not is_near)
    if prey and can_forecast and (cell := _ambush(situation, unit, prey)):
        if cell != (situation.bound_for(unit) or (None if task else own.cell)):
            reason = f"{prey.name} should pass there."
            yield Advice(unit.name, f"goto {situation.zone(cell)}", reason)
    elif prey and is_near:
        if not task or task.word("target") != prey.name:
            yield Advice(unit.name, f"intercept {prey.name}", "It is slow enough to be caught.")
    elif situation.skill and (not task or task.verb == "intercept"):
        yield from _patrol(situation, unit)


def _ambush(situation: Situation, unit: Unit, prey: Enemy) -> Cell | None:
    """The first zone on its way that she can reach in time, and that is not another boat's."""
    own, distance = situation.own[unit.name], situation.theatre.distance
    # Boats move after ships, so she must be there a turn early.
    cells = [
        cell
        for turn, cell in prey.lurking_places
        if distance(own.cell, cell) <= int(own.speed * max(0, turn - 1))
    ]
    cell = next((one for one in cells if one not in situation.ambushes), next(iter(cells), None))
    situation.ambushes += [cell] if cell else []
    return cell


def _patrol(situation: Situation, unit: Unit) -> Iterator[Advice]:
    own, theatre = situation.own[unit.name], situation.theatre
    hunts_convoys = situation.expects(MERCHANTS)
    quarry = situation.unlocated(MERCHANTS if hunts_convoys else HEAVY).after(4 * TURN_S)
    spot = quarry.search(1.5, theatre.point(own.cell), 3 * own.speed, situation.searched)
    cell = situation.water_near(spot.point, own.cell) if spot and spot.chance > 0.1 else None
    if cell and cell != own.cell:
        situation.searched.append(theatre.point(cell))
        reason = f"{'A convoy' if hunts_convoys else 'His warships'} may pass there."
        yield Advice(unit.name, f"goto {situation.zone(cell)}", reason)

"""Writes what the sides have chosen into the scenario, which any engine then deploys as usual."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

from game.core.forces.placing import area_at, berth
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.forces import ForceList, Pick
from game.core.scenario import Scenario
from game.core.variety.roster import Bought, Roster

Forces = Mapping[str, Sequence[Pick]]


def cleared(
    roster: Roster, lists: Mapping[str, ForceList], forces: Forces
) -> dict[str, list[Pick]]:
    """With a heading for each vessel, and any that chose an enemy's own place moved aside."""
    space, done = roster.space, dict[str, list[Pick]]()
    taken = [(entry.side, entry.point) for entry in roster.entries() if entry.floats]
    for side, picks in forces.items():
        enemies, done[side] = [point for owner, point in taken if owner != side], []
        for pick in picks:
            areas = lists[side].areas_of(lists[side].offer_of(pick.name))
            if point := pick.point:
                area = area_at(space, areas, point) or areas[0]
                if any(space.distance(point, enemy) < 1 for enemy in enemies):
                    friends = [one.point for one in (*picks, *done[side]) if one.point]
                    point = berth(space, area, point, friends, enemies)
                course_deg = area.course_deg if pick.course_deg is None else pick.course_deg
                pick = Pick(name=pick.name, point=point, course_deg=course_deg)
                taken.append((side, point))
            done[side].append(pick)
    return done


def with_forces(roster: Roster, lists: Mapping[str, ForceList], forces: Forces) -> Scenario:
    scenario = roster.scenario
    setup = deepcopy(scenario.setup)
    for side, picks in forces.items():
        ships: dict[Point | None, str] = {}
        for pick in picks:
            offer = lists[side].offer_of(pick.name)
            unit = Bought(
                side=side,
                name=pick.name,
                unit_class=offer.unit_class,
                domain=offer.domain,
                count=offer.count,
                point=pick.point,
                course_deg=pick.course_deg or 0,
                base=offer.base,
                fields=deepcopy(scenario.secret_forces[side].listed(pick.name).fields),
            )
            if offer.domain == Domain.SURFACE:
                unit = replace(unit, company=ships.get(pick.point, ""))
                ships.setdefault(pick.point, pick.name)
            for one in (unit, *_aircraft(unit, offer.carries)):
                roster.enlist(setup, one)
    return scenario.model_copy(update={"setup": setup})


def _aircraft(ship: Bought, carries: Mapping[str, int]) -> Iterator[Bought]:
    for letter, (unit_class, count) in zip("ABCDEFGH", carries.items(), strict=False):
        name = f"{ship.name} Air{f' {letter}' * (len(carries) > 1)}"
        yield Bought(ship.side, name, unit_class, Domain.AIR, count, base=ship.name)

"""What the admiral makes of his view: who is where, how strong, and what is at stake."""

import re
from collections.abc import Collection
from functools import cached_property

from game.core.belief import Belief
from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.knowledge.estimates import Estimate
from game.core.opponent.mind import Mind
from game.core.orders.model import HELM, Command
from game.core.rules.in_force import commands_in_force
from game.core.view import Unit
from game.rulesets.swwas.book.ratings import (
    BATTLESHIPS,
    BOMBERS,
    CARRIERS,
    KINDS,
    MERCHANTS,
    TYPE_NAMES,
    Aircraft,
)
from game.rulesets.swwas.facts import of_unit
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import Objective
from game.rulesets.swwas.tactics import routes

GUN_POWER = {"BB": 10, "BC": 8, "CD": 4, "CA": 3, "CL": 2.3, "DD": 0.8, "TB": 0.5, "DE": 0.2}
"""House: what a ship of each type counts for in a surface action."""
HEAVY = (*BATTLESHIPS, "CA", "CL")
_STALE_TURNS = 3
_USUAL_NUMBER = {"battleship": 2, "cruiser": 3, "destroyer": 5}


class Situation:
    def __init__(self, theatre: Theatre, mind: Mind) -> None:
        self.theatre, self.mind, self.view = theatre, mind, mind.view
        view = mind.view
        self.own = {unit.name: of_unit(unit) for unit in view.commandable}
        self.skill = mind.by_level(0, 1, 2)
        self.turns_left = (view.limit_s - view.time_s) // TURN_S
        self.enemies = [
            contact
            for contact in view.contacts
            if contact.last.point
            and contact.last.domain == Domain.SURFACE
            and not contact.last.destroyed
            and view.time_s - contact.last.time_s <= _STALE_TURNS * TURN_S
        ]
        """The forces sighted lately."""
        self.convoys = [
            one for one in view.commandable if one.merchant and one.state == UnitState.ACTIVE
        ]
        self.searched: list[Point] = []
        self.ambushes: list[Cell] = []
        """Places already given to a searcher, and to a submarine."""

    def goals(self, kinds: Collection[str], ours: bool = True) -> list[Objective]:
        every = self.theatre.chart.objectives
        return [one for one in every if one.kind in kinds and (one.side == self.view.side) == ours]

    def types_in(self, estimate: Estimate) -> dict[str, int]:
        """The most ships of each type that it may have."""
        ships, types = self.theatre.book.ships, dict[str, int]()
        for one in estimate.strengths:
            if one.domain == Domain.SURFACE and one.unit_class in ships:
                kind = ships[one.unit_class].spec.type
                types[kind] = types.get(kind, 0) + one.most
        return types

    def expects(self, types: Collection[str]) -> bool:
        """Whether the enemy may have such ships. With no estimate, he may have anything."""
        estimates = self.view.estimates
        return not estimates or any(kind in types for e in estimates for kind in self.types_in(e))

    def unlocated(self, types: Collection[str]) -> Belief:
        """Where forces with such ships could be."""
        labels = [e.label for e in self.view.estimates if {*types} & {*self.types_in(e)}]
        words = [word for word, members in KINDS.items() if {*types} & {*members}]

        def has_them(track: str) -> bool:
            seen = contact.last if (contact := self.view.contact(track)) else None
            return bool(seen and (not seen.identified or {*words} & {*seen.words}))

        surface = self.mind.belief.of("surface")
        return surface.where(
            lambda c: has_them(c.track) if c.track else c.label in labels or not self.view.estimates
        )

    @cached_property
    def enemy_carrier_planes(self) -> list[tuple[Aircraft, float]]:
        planes = self.theatre.book.aircraft
        strengths = (one for estimate in self.view.estimates for one in estimate.strengths)
        found = [
            (planes[one.unit_class], one.most / 6) for one in strengths if one.unit_class in planes
        ]
        return [(p, n) for p, n in found if p.spec.basing == "carrier" and p.spec.role in BOMBERS]

    def bombers(self, unit: Unit) -> list[tuple[Aircraft, float]]:
        """Each type, with its steps."""
        planes, air = self.theatre.book.aircraft, self.own[unit.name].air
        return [(planes[n], steps) for n, steps in air.items() if planes[n].spec.role in BOMBERS]

    def power(self, unit: Unit) -> float:
        """With the forces that sail with it."""
        leader = self.own[unit.name].escorts or unit.name
        company = [u for u in self.view.commandable if leader in (u.name, self.own[u.name].escorts)]
        return sum(
            GUN_POWER.get(ship.type, 0) * (1 - one.damage_pct / 100)
            for one in company
            for ship in self.own[one.name].ships
        )

    def power_of(self, contact: Contact) -> float:
        """By the report, less any ships that the briefing says he cannot have."""
        seen = contact.last
        forces = [self.types_in(estimate) for estimate in self.view.estimates]
        if not seen.identified and "battleship" not in seen.words:
            known = [sum(GUN_POWER.get(kind, 0) * n for kind, n in one.items()) for one in forces]
            return min(
                max(known, default=10) * 0.7, 8 if "no battleships" in seen.description else 15
            )
        power = 0.0
        for word, usual in _USUAL_NUMBER.items():
            types = KINDS[word]
            names = "|".join([*types, *(TYPE_NAMES[kind] for kind in types)])
            counted = sum(map(int, re.findall(rf"(\d+) (?:{names})", seen.description)))
            number = counted or (1 if "lone" in seen.description else usual) * (word in seen.words)
            most = sum(one.get(kind, 0) for one in forces for kind in types) if forces else number
            afloat = min(number, most) - 0.5 * sum(word in one for one in contact.damage.crippled)
            power += GUN_POWER[types[0]] * max(0, afloat)
        return power

    def has_carriers(self, contact: Contact) -> bool:
        return "carrier" in contact.last.words and self.expects(CARRIERS)

    def has_transports(self, contact: Contact) -> bool:
        return "transport" in contact.last.words and self.expects(MERCHANTS)

    def reckoned(self, contact: Contact, turns: int = 0) -> Cell:
        assert contact.point
        cell = routes.predicted(self.theatre, contact, self.view.time_s + turns * TURN_S)
        return cell or self.theatre.cell(contact.point)

    def task_of(self, unit: Unit) -> Command | None:
        commands = commands_in_force(self.view, unit.name, timed=False)
        return next((one for one in commands if one.subject == HELM and one.task), None)

    def bound_for(self, unit: Unit) -> Cell | None:
        task = self.task_of(unit)
        cells = routes.waypoints(self.theatre, task) if task and task.verb == "goto" else []
        return cells[-1] if cells else None

    def water_near(self, point: Point, start: Cell) -> Cell | None:
        """A zone there that can be reached by sea."""
        grid, (column, row) = self.theatre.grid, self.theatre.cell(point)
        inside = min(max(column, 2), grid.columns - 1), min(max(row, 2), grid.rows - 1)
        cell = self.theatre.open_water_near(self.theatre.space.point(inside))
        return cell if cell and (cell == start or self.theatre.way(start, cell)) else None

    def zone(self, cell: Cell) -> str:
        return f"zone {self.theatre.grid.number(cell)}"

"""What the admiral makes of his view: who is where, how strong, and what is at stake."""

from collections.abc import Collection
from functools import cached_property

from game.core.belief import Belief
from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, UnitState
from game.core.opponent.mind import Mind
from game.core.orders.model import HELM, Command
from game.core.rules.in_force import commands_in_force
from game.core.view import Unit
from game.rulesets.swwas.book.ratings import BATTLESHIPS, BOMBERS, CARRIERS, KINDS, Aircraft
from game.rulesets.swwas.facts import of_unit
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import Objective, ObjectiveKind
from game.rulesets.swwas.staff.opponent import enemies
from game.rulesets.swwas.staff.opponent.reports import GUN_POWER, briefed_forces, gun_power
from game.rulesets.swwas.tactics import routes

HEAVY = (*BATTLESHIPS, "CA", "CL")
_STRIKING_FORCE_STEPS = 8
_IN_COMPANY_ZONES = 2


class Situation:
    def __init__(self, theatre: Theatre, mind: Mind) -> None:
        self.theatre, self.mind, self.view = theatre, mind, mind.view
        view = mind.view
        self.own = {unit.name: of_unit(unit) for unit in view.commandable}
        self.skill = mind.by_level(0, 1, 2)
        self.turns_left = (view.limit_s - view.time_s) // TURN_S
        self.briefed = list(briefed_forces(theatre.book, view))
        plotted = enemies.plotted(theatre, view, self.briefed, wary=bool(self.skill))
        known = [one for one in plotted if self.skill or one.is_fresh]
        self.enemies = [one for one in known if not one.has_got_through]
        self.enemy_convoys = [one for one in known if one.transports > 2]
        """At sea or in harbour."""
        self.forces = [
            one
            for one in view.commandable
            if one.state == UnitState.ACTIVE and one.domain == Domain.SURFACE
        ]
        self.convoys = [one for one in self.forces if one.merchant and not self._is_stray(one)]
        self.escorts = {one.name: self.own[one.name].escorts for one in self.forces}
        """Whom each force sails with, by the orders given so far."""
        self.must_land_cargo = bool(self.goals([ObjectiveKind.DELIVER]))
        self.must_stop_cargo = bool(self.goals([ObjectiveKind.DELIVER], ours=False))
        self.searched: list[Point] = []
        self.ambushes: list[Cell] = []
        """Places already given to a searcher, and to a submarine."""

    def _is_stray(self, unit: Unit) -> bool:
        sizes = [len(self.own[one.name].ships) for one in self.forces if one.merchant]
        return len(self.own[unit.name].ships) == 1 < max(sizes)

    def goals(self, kinds: Collection[ObjectiveKind], ours: bool = True) -> list[Objective]:
        every = self.theatre.chart.objectives
        return [one for one in every if one.kind in kinds and (one.side == self.view.side) == ours]

    def expects(self, types: Collection[str]) -> bool:
        """Whether the enemy may have such ships. With no estimate, he may have anything."""
        return not self.view.estimates or any({*types} & {*one.most} for one in self.briefed)

    @cached_property
    def worst_threat(self) -> float:
        """The gun power of the strongest force that he is thought to have."""
        return max((gun_power(one.usual) for one in self.briefed), default=GUN_POWER["BB"])

    def unlocated(self, types: Collection[str]) -> Belief:
        """Where forces with such ships could be."""
        labels = [one.estimate.label for one in self.briefed if {*types} & {*one.most}]
        words = [word for word, members in KINDS.items() if {*types} & {*members}]

        def has_them(track: str) -> bool:
            seen = contact.last if (contact := self.view.contact(track)) else None
            is_unknown = seen and not seen.identified and self.expects(types)
            return bool(is_unknown or (seen and {*words} & {*seen.words}))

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

    def is_striking_force(self, unit: Unit) -> bool:
        """It has the aircraft for a carrier battle, and he has carriers."""
        steps = sum(steps for _, steps in self.bombers(unit))
        return unit in self.forces and steps >= _STRIKING_FORCE_STEPS and self.expects(CARRIERS)

    def guns_of(self, unit: Unit) -> float:
        ships = self.own[unit.name].ships
        return sum(GUN_POWER.get(ship.type, 0) for ship in ships) * (1 - unit.damage_pct / 100)

    def power(self, unit: Unit) -> float:
        """With the forces that sail with it, or are about to."""
        here, distance = self.own[unit.name].cell, self.theatre.distance
        return self.guns_of(unit) + sum(
            self.guns_of(one)
            for one in self.forces
            if self.escorts[one.name] == unit.name
            and distance(here, self.own[one.name].cell) <= _IN_COMPANY_ZONES
        )

    def task_of(self, unit: Unit) -> Command | None:
        commands = commands_in_force(self.view, unit.name, timed=False)
        return next((one for one in commands if one.subject == HELM and one.task), None)

    def marks_of(self, unit: Unit) -> list[Cell]:
        """The zones of the voyage or patrol in force."""
        task = self.task_of(unit)
        return (
            routes.waypoints(self.theatre, task) if task and task.verb in ("goto", "patrol") else []
        )

    def bound_for(self, unit: Unit) -> Cell | None:
        task, marks = self.task_of(unit), self.marks_of(unit)
        return marks[-1] if task and marks and task.verb == "goto" else None

    def water_near(self, point: Point, start: Cell) -> Cell | None:
        """A zone there that can be reached by sea."""
        grid, (column, row) = self.theatre.grid, self.theatre.cell(point)
        inside = min(max(column, 2), grid.columns - 1), min(max(row, 2), grid.rows - 1)
        cell = self.theatre.open_water_near(self.theatre.space.point(inside))
        return cell if cell and (cell == start or self.theatre.way(start, cell)) else None

    def zone(self, cell: Cell) -> str:
        return f"zone {self.theatre.grid.number(cell)}"

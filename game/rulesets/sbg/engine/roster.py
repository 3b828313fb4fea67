"""A scenario's forces and terms, as the core reads them."""

from typing import Any

from game.core.common.text import counted
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.variety.roster import Entry, Rating, Roster
from game.rulesets.sbg.book import Form, WeaponKind, open_book
from game.rulesets.sbg.setup import read_setup

_EDGE_NM = 1


class SbgRoster(Roster):
    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        super().__init__(scenario, tables, space)
        self.book = open_book(tables)
        self.setup = read_setup(scenario, self.book)

    def entries(self) -> list[Entry]:
        entries = []
        for side, force in self.setup.sides.items():
            points = {placed.name: placed.at for placed in force.units}
            for number, placed in enumerate(force.units):
                form = self.book.form(placed.unit_class)
                entries.append(
                    Entry(
                        side=side,
                        name=placed.name,
                        domain=_domain(form),
                        classes={form.name: 1},
                        point=placed.at or points[placed.base] or self.setup.area.at,
                        keys=("sides", side, "units", number) if placed.at else (),
                        follows="" if placed.at else placed.base,
                        scatter=0 if form.ashore else self.setup.scatter_nm,
                    )
                )
        return entries

    def is_open(self, point: Point) -> bool:
        return self.setup.area.holds(point, -_EDGE_NM)

    def place(self, setup: dict[str, Any], fields: dict[str, Any], point: Point) -> None:
        fields["at"], setup["scatter_nm"] = list(point), 0

    def rate(self, unit_class: str) -> Rating:
        form = self.book.form(unit_class)
        arms = [
            (one, mount.load.get(one.name, 0)) for mount in form.mounts for one in mount.weapons
        ]
        missiles = [(one, count) for one, count in arms if one.kind == WeaponKind.MISSILE]
        strike = [(one, count) for one, count in missiles if Domain.SURFACE in one.targets]
        figures = {
            "strike": sum(count for one, count in strike if Domain.AIR not in one.targets),
            "air_defence": sum(count for one, count in missiles if Domain.AIR in one.targets) / 4,
            "torpedoes": sum(count for one, count in arms if one.kind == WeaponKind.TORPEDO) / 4,
        }
        if not form.flies:
            figures |= {"hull": form.hull / 2, "jamming": form.of.ecm / 4, "dives": form.dives}
        return Rating(form.name, _domain(form), form.role, figures)

    def victory(self, side: str) -> dict[str, Any]:
        goals = [force.goal for one, force in self.setup.sides.items() if one != side]
        bounties = [(unit_class, points) for _, unit_class, points in self._bounties(side)]
        return {"bounties": bounties, "enemy_has_goal": any(goals)}

    def _bounties(self, side: str) -> list[tuple[str, str, int]]:
        """Each with its class, which is all that a contact shows of who she is."""
        enemy = next(force for one, force in self.setup.sides.items() if one != side)
        classes = {one.name: self.book.form(one.unit_class).name for one in enemy.units}
        bounties = self.setup.sides[side].bounties
        return [(name, classes[name], points) for name, points in bounties.items()]

    def terms(self, side: str) -> list[str]:
        force = self.setup.sides[side]
        other = next(one for one in self.setup.sides if one != side)
        if goal := force.goal:
            circle = f"within {goal.radius_nm:g} nm of {self.space.describe(goal.at)}"
            return [
                f"Victory: {goal.unit} reaches {goal.label}, {circle}, without surrendering.",
                f"Victory: the enemy has nothing left to fight with, and {goal.unit} is afloat.",
                f"Defeat: {goal.unit} is sunk or taken, leaves the area, or runs out of time.",
            ]
        if self.setup.sides[other].goal:
            return [
                f"Victory: {self.scenario.sides[other].name} fails in its goal. Losses count for"
                " nothing, but a side with nothing left to fight with has lost."
            ]
        table = self.book.damage.victory
        return [
            "A point for each hull point taken from the enemy. A ship that is sunk, abandoned or"
            " surrendered counts in full.",
            f"{counted(table.submarine_points, 'point')} for a submarine, and"
            f" {table.aircraft_points:g} for each flight of aircraft.",
            *(
                f"Secret orders: {counted(points, 'point')} more for destroying {name}"
                f" ({unit_class} class)."
                for name, unit_class, points in self._bounties(side)
            ),
            "The side with more points wins, unless it has lost every vessel and the enemy has not."
            " Twice the points of a beaten enemy is a decisive victory.",
        ]


def _domain(form: Form) -> Domain:
    if form.flies:
        return Domain.AIR
    return Domain.LAND if form.ashore else Domain.SUBMARINE if form.dives else Domain.SURFACE

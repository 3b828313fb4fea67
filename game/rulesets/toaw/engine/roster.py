"""A scenario's forces and terms, as the core reads them."""

from collections import Counter
from typing import Any

from game.core.common.text import counted, listing
from game.core.geo.spaces import Space, ZoneMap
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.variety.roster import Bought, Entry, Rating, Roster
from game.rulesets.toaw.book import FLAG_WORDS, TRANSPORTS, open_book
from game.rulesets.toaw.engine.victory import DECISIVE_RATIO
from game.rulesets.toaw.setup import Setup, SideSetup, UnitSetup
from game.rulesets.toaw.tactics import edge_hexes


class ToawRoster(Roster):
    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        super().__init__(scenario, tables, space)
        self.book = open_book(tables)
        self.setup = Setup.model_validate(scenario.setup)

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for side, forces in self.setup.sides.items():
            earlier: dict[str, Entry] = {}
            for number, unit in enumerate(forces.units):
                classes: Counter[str] = Counter()
                for line in (unit, *unit.more):
                    classes[self.book.class_named(line.unit_class)] += line.count
                classes.update({"weight of troops": round(unit.weight)} if unit.weight else {})
                host = earlier.get(unit.base or unit.company)
                point = host.point if host else unit.at and self.point_of(unit.at)
                if not point:
                    continue  # The engine names the mistake.
                earlier[unit.name] = Entry(
                    *(side, unit.name, self._domain(next(iter(classes))), classes, point),
                    keys=() if host else ("sides", side, "units", number),
                    follows=host.name if host else "",
                    steams_kt=0 if unit.moored else self._knots(classes),
                    bound_for=self._bound_for(forces, unit),
                )
            entries += earlier.values()
        return entries

    def seen_as(self, unit_class: str) -> str:
        if unit_class == TRANSPORTS:
            return "transport"
        return FLAG_WORDS[ship.flag] if (ship := self.book.ships.get(unit_class)) else ""

    def rate(self, unit_class: str) -> Rating:
        book, name = self.book, self.book.class_named(unit_class)
        if plane := book.planes.get(name):
            figures = {"attack": plane.anti_naval / 50, "air_combat": plane.air_rating / 2}
            return Rating(name, Domain.AIR, "aircraft", figures)
        if (ship := book.ships.get(name)) is None:
            return Rating(name, Domain.LAND, "", {})
        figures = {
            "attack": ship.anti_naval / 100,
            "shell": ship.shell_kg / 100,
            "protection": (ship.defence or (ship.durability or 0) + (ship.armour or 0)) / 100,
        }
        return Rating(name, Domain.SURFACE, FLAG_WORDS[ship.flag], figures)

    def enlist(self, setup: dict[str, Any], unit: Bought) -> None:
        fields: dict[str, Any] = {"name": unit.name, "class": unit.unit_class, "count": unit.count}
        if unit.company:
            fields["with"] = unit.company
        else:
            fields |= {"at": list(unit.point)} if unit.point else {"base": unit.base}
        setup["sides"][unit.side].setdefault("units", []).append(unit.fields | fields)

    def victory(self, side: str) -> dict[str, Any]:
        own = self.setup.sides[side].model_dump(
            include={"bounties", "head_start", "points_per_weight"}
        )
        return own | {"draw_margin": self.setup.draw_margin}

    def terms(self, side: str) -> list[str]:
        book, forces, variety = self.book, self.setup.sides[side], self.scenario.variety
        values = [f"{book.flags[one].priority:g} for a {word}" for one, word in FLAG_WORDS.items()]
        lines = [f"Starts with {counted(forces.head_start, 'point')}."] * bool(forces.head_start)
        if forces.beaches:
            each = counted(100 * forces.points_per_weight, "point")
            beaches = listing(forces.beaches, "or")
            lines.append(f"{each} for each 100 weight of troops landed at {beaches}.")
        lines += [
            f"{counted(unit.exit_points, 'point')} if {unit.name} leaves by the {forces.exit} edge,"
            " or outlasts the enemy's ships."
            for unit in forces.units
            if unit.exit_points and not (variety and unit.name in variety.chosen.get(side, []))
        ]
        lines += [
            f"Secret orders: {counted(points, 'point')} more for destroying {name}."
            for name, points in forces.bounties.items()
        ]
        return [
            *lines,
            f"For enemy ships, in proportion to the damage done: {listing(values)}.",
            f"{book.score.per_plane:g} for each plane destroyed, and"
            f" {book.priorities.embarked_per_100_weight:g} for each 100 weight of troops sunk.",
            f"A lead of more than {counted(self.setup.draw_margin, 'point')} wins, and"
            f" {DECISIVE_RATIO} times the enemy's score wins decisively. An invasion ends with its"
            " last transport, and any other battle with a side's last ship.",
        ]

    def _bound_for(self, forces: SideSetup, unit: UnitSetup) -> list[Point]:
        space = self.space
        if unit.weight:
            return [space.places[name] for name in forces.beaches if name in space.places]
        if not (unit.exit_points and forces.exit and isinstance(space, ZoneMap)):
            return []
        edge = edge_hexes(space.grid, forces.exit)
        return [space.point(edge[len(edge) * tenths // 10]) for tenths in (1, 3, 5, 7, 9)]

    def _knots(self, classes: Counter[str]) -> float | None:
        if TRANSPORTS in classes:
            return self.book.sailing.embarked_knots
        ships = self.book.ships
        return min((ships[name].knots for name in classes if name in ships), default=None)

    def _domain(self, unit_class: str) -> Domain:
        if unit_class in self.book.planes:
            return Domain.AIR
        return Domain.LAND if unit_class in self.book.shore else Domain.SURFACE

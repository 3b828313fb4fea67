"""A scenario's forces and terms, as the core reads them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from game.core.common.text import counted, listing
from game.core.errors import Refusal
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.rules.names import look_up, name_in
from game.core.scenario import Scenario
from game.core.variety.roster import Bought, Entry, Rating, Roster
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, theatre_of
from game.rulesets.swwas.setup import ForceSetup, Mission, Objective, ObjectiveKind, Setup

_TYPES = {"BB": "battleship", "CA": "heavy cruiser", "CV": "carrier", "TR": "transport"}
_SMALLER_TYPES = {"BC": "battlecruiser", "CL": "light cruiser", "DD": "destroyer"}


class SwwasRoster(Roster):
    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        super().__init__(scenario, tables, space)
        self.book = open_book(tables)
        self.setup = Setup.model_validate(scenario.setup)
        chart_json = self.setup.chart.model_dump_json(exclude_defaults=True)
        self.theatre = theatre_of(self.book, chart_json, scenario.start)

    def entries(self) -> list[Entry]:
        setup = self.setup
        entries: list[Entry] = []
        for number, force in enumerate(setup.forces):
            entries += self._force(number, force)
        for number, boat in enumerate(setup.submarines):
            classes = {name_in(self.book.boats, boat.of, "submarine class"): 1}
            entries.append(
                Entry(
                    *(boat.side, boat.name, Domain.SUBMARINE, classes, self._zone(boat.at)),
                    keys=("submarines", number),
                    scatter=boat.scatter_zones,
                    arrives_s=boat.arrives_hour * 3600,
                )
            )
        for number, base in enumerate(setup.bases):
            keys = ("bases", number)
            entries.append(Entry(base.side, base.name, Domain.LAND, {"Airfield": 1}, base.at, keys))
            entries += self._air(entries[-1], base.air)
        for number, mines in enumerate(setup.minefields):
            name, point = mines.name or f"Minefield {number + 1}", self._zone(mines.at)
            classes = {"Minefield": mines.fields}
            entries.append(
                Entry(mines.side, name, Domain.UNKNOWN, classes, point, ("minefields", number))
            )
        return entries

    def is_open(self, point: Point) -> bool:
        theatre = self.theatre
        cell = theatre.cell(point)
        return cell not in theatre.ice and theatre.berth(theatre.point(cell)) == cell

    def place(self, setup: dict[str, Any], fields: dict[str, Any], point: Point) -> None:
        afloat = self.theatre.point(self.theatre.cell(point))
        fields["at"] = list(afloat)
        fields.pop("scatter_zones", None)

    def rate(self, unit_class: str) -> Rating:
        book = self.book
        name = name_in([*book.ships, *book.boats, *book.aircraft], unit_class, "class")
        figures = dict.fromkeys(("guns", "hull", "torpedoes", "dives"), 0.0)
        if ship := book.ships.get(name):
            boxes = ship.boxes
            guns = 4 * boxes["primary"] + 2 * boxes["secondary"] + boxes["tertiary"]
            figures |= {"guns": guns / 4, "hull": boxes["hull"], "torpedoes": boxes["torpedoes"]}
            kind = (_TYPES | _SMALLER_TYPES).get(ship.spec.type, "ship")
            return Rating(name, Domain.SURFACE, kind, figures)
        if boat := book.boats.get(name):
            figures |= {"torpedoes": boat.torpedoes * boat.salvos / 2, "dives": 1}
            return Rating(name, Domain.SUBMARINE, "submarine", figures)
        plane = book.aircraft[name]
        figures = {"attack": plane.naval, "air_combat": plane.air, "range": plane.range_zones / 5}
        return Rating(name, Domain.AIR, "aircraft", figures)

    def enlist(self, setup: dict[str, Any], unit: Bought) -> None:
        own = {"name": unit.name, "side": unit.side, "at": list(unit.point or ())}
        forces = [one for one in setup.setdefault("forces", []) if one["side"] == unit.side]
        if unit.domain == Domain.SUBMARINE:
            boats = (own | {"name": name, "of": unit.unit_class} for name in unit.names)
            setup.setdefault("submarines", []).extend(unit.fields | boat for boat in boats)
        elif unit.domain == Domain.SURFACE:
            ships = unit.fields | {"of": unit.unit_class, "names": unit.names}
            if force := next((one for one in forces if one["name"] == unit.company), None):
                force["ships"].append(ships)
            else:
                setup["forces"].append(own | {"ships": [ships]})
        else:
            bases = [one for one in setup.get("bases", []) if one["side"] == unit.side]
            decks = [one for force in forces for one in force["ships"]]
            homes = [one for one in bases if one["name"] == unit.base]
            homes += [one for one in decks if one["names"] == [unit.base]]
            if not homes:
                raise Refusal(f"{unit.name} must fly from a base, or from a single ship.")
            air = homes[0].setdefault("air", {})
            air[unit.unit_class] = air.get(unit.unit_class, 0) + unit.count

    def victory(self, side: str) -> dict[str, Any]:
        ending = self.setup.ending
        return {
            "bounties": dict(self.setup.bounties.get(side, {})),
            "ending": ending and ending.model_dump(mode="json"),
        }

    def terms(self, side: str) -> list[str]:
        setup, figure = self.setup, self.book.figure
        margin_pct = figure("victory", "lead in percent that is still a draw")
        lines = [self._objective(one) for one in setup.chart.objectives if one.side == side]
        lines += [
            f"Secret orders: {counted(points, 'point')} more for sinking {name}."
            for name, points in setup.bounties.get(side, {}).items()
        ]
        lines += [
            "For each enemy ship or submarine sunk, the points on its class's card. For a damaged"
            " ship, half of them, in proportion to her lost hull boxes.",
            f"{counted(figure('victory', 'air step'), 'point')} for each step of six aircraft"
            " destroyed.",
            f"The side with more points wins, but a lead of up to {margin_pct}% is a draw.",
        ]
        if ending := setup.ending:
            lines.append(
                f"The game ends when every {_types(ending.types, 'and')} of"
                f" {self.scenario.sides[ending.side].name} is sunk, or in port with her work done."
            )
        return lines

    def _objective(self, goal: Objective) -> str:
        zones = counted(goal.within_zones, "zone")
        capped = "most" in goal.model_fields_set
        if goal.kind == ObjectiveKind.DELIVER:
            usual = self.book.figure("victory", "cargo point")
            cap = f" Once the bonus reaches {goal.most}, each scores {usual}." * capped
            each = counted(usual + goal.points, "point")
            return f"{each} for each cargo point landed at {goal.place}.{cap}"
        deed = f"hit on {goal.place}"
        if goal.kind == ObjectiveKind.REACH:
            way = f"comes within {zones} of" if goal.within_zones else "reaches"
            deed = f"{_types(goal.types, 'or') or 'ship'} that {way} {goal.place}"
        return f"{counted(goal.points, 'point')} for each {deed}{f', up to {goal.most}' * capped}."

    def _force(self, number: int, force: ForceSetup) -> Iterator[Entry]:
        classes: Counter[str] = Counter()
        air: Counter[str] = Counter()
        for sisters in force.ships:
            count = sisters.count or len(sisters.names)
            classes[look_up(self.book.ships, sisters.of, "ship class").name] += count
            air.update({name: count * planes for name, planes in sisters.air.items()})
        slowest = min(self.book.ships[name].speed for name in classes)
        together = [(one.side, one.name, one.at) for one in self.setup.forces]
        entry = Entry(
            *(force.side, force.name, Domain.SURFACE, classes, self._zone(force.at)),
            keys=("forces", number),
            follows=force.escorts if (force.side, force.escorts, force.at) in together else "",
            scatter=force.scatter_zones,
            arrives_s=force.arrives_hour * 3600,
            # Warships save their fuel, but a convoy keeps the speed of its plot.
            steams_kt=KNOTS_A_ZONE * slowest if force.mission == Mission.TRANSPORT else None,
        )
        yield entry
        yield from self._air(entry, air)

    def _air(self, base: Entry, air: Mapping[str, int]) -> list[Entry]:
        types = {look_up(self.book.aircraft, name, "aircraft").name: n for name, n in air.items()}
        group = Entry(
            base.side, f"{base.name}/air", Domain.AIR, types, base.point, follows=base.name
        )
        return [group] if types else []

    def _zone(self, where: Point | str) -> Point:
        return self.theatre.space.point(self.theatre.spot(where))


def _types(types: list[Any], joint: str) -> str:
    return listing([_TYPES.get(one, str(one)) for one in types], joint)

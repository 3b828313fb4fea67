"""A scenario's forces and terms, as the core reads them."""

from functools import lru_cache
from typing import Any, Literal

import shapely

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.geo.spaces import Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.variety.roster import Bought, Entry, Rating, Roster
from game.rulesets.upscope.book import AIRCRAFT_KINDS, hexes, open_book
from game.rulesets.upscope.setup import SUBMARINE, Setup, Victory, Zone


class UpScopeRoster(Roster):
    def __init__(self, scenario: Scenario, tables: Tables, space: Space) -> None:
        super().__init__(scenario, tables, space)
        self.book = open_book(tables)
        self.setup = Setup.model_validate(scenario.setup)
        self.board = self.setup.scene.board()

    def entries(self) -> list[Entry]:
        entries = []
        for side, force in self.setup.forces.items():
            for number, vessel in enumerate(force.vessels):
                name = self.book.class_named(vessel.class_name, self.setup.scene.modern)
                spec, zone = self.book.classes[name], vessel.zone
                point = self.board.point(hexes.numbered(vessel.hex))
                flies = spec.kind in AIRCRAFT_KINDS
                entries.append(
                    Entry(
                        side=side,
                        name=vessel.name,
                        domain=Domain.SUBMARINE
                        if side == SUBMARINE
                        else Domain.AIR
                        if flies
                        else Domain.SURFACE,
                        classes={name: 1},
                        point=point,
                        keys=(side, "vessels", number),
                        arrives_s=max(0, vessel.enters - 1) * self.scenario.step_s,
                        zone=_outline(self.board, zone.model_dump_json()) if zone else (),
                        zone_text=str(zone or ""),
                    )
                )
                if vessel.aircraft and spec.aircraft:
                    group = f"{vessel.name}/air"
                    entries.append(
                        Entry(side, group, Domain.AIR, spec.aircraft, point, (), vessel.name)
                    )
        return entries

    def place(self, setup: dict[str, Any], fields: dict[str, Any], point: Point) -> None:
        fields["hex"] = hexes.number(self.board.hex(point))
        fields.pop("zone", None)

    def is_open(self, point: Point) -> bool:
        return self.board.holds(self.board.hex(point))

    def rate(self, unit_class: str) -> Rating:
        name = self.book.class_named(unit_class, self.setup.scene.modern)
        spec = self.book.classes[name]
        if spec.kind in AIRCRAFT_KINDS:
            raise Refusal(f"{name} cannot be bought: here aircraft come with their ships.")
        dives = spec.kind == "submarine"
        figures = {
            "durability": spec.durability / 4,
            "speed": (spec.submerged_speed if dives else spec.speed) / 2,
            "gun": spec.gun / 4,
            "tubes": (spec.bow_tubes + spec.stern_tubes) / 2,
            "weapons": len(spec.patterns) + bool(spec.thrower) + len(spec.weapons),
        }
        return Rating(name, Domain.SUBMARINE if dives else Domain.SURFACE, spec.kind, figures)

    def enlist(self, setup: dict[str, Any], unit: Bought) -> None:
        assert unit.point
        if unit.count > 1:
            raise Refusal(f"{unit.name}: vessels are bought singly here, so leave `count` out.")
        fields = {
            "name": unit.name,
            "class": unit.unit_class,
            "hex": hexes.number(self.board.hex(unit.point)),
            "facing": hexes.FACINGS[int((unit.course_deg - 60) % 360 // 60)],
        }
        setup[unit.side].setdefault("vessels", []).append(unit.fields | fields)

    def terms(self, side: str) -> list[str]:
        scene, sides = self.setup.scene, self.scenario.sides
        defender, way = sides[scene.defender].name, f"brought off the {scene.exit} edge"
        safe = f"{f'{way} or ' * bool(scene.exit)}left with no enemy"
        if scene.victory == Victory.SINK_THE_SUBMARINE:
            fate = "a submarine survives" if side == SUBMARINE else "every submarine is destroyed"
            lines = [f"Victory: {fate}."]
        elif scene.victory == Victory.CONVOY:
            lines = [
                f"{defender} scores its durability {safe}, and 5 for each point of damage done. It"
                " loses its starting durability, 3 for each group of survivors left, 1 for each 5"
                " depth charges and 1 for each thrown weapon (10.23).",
                self._levels("convoy", side, ""),
            ]
        else:
            role = "defender" if side == scene.defender else "attacker"
            lines = [
                f"The score is the damage that {defender} does, plus its own durability {safe}, as"
                " a percentage of its starting durability (10.22).",
                self._levels("engagement", role, "%"),
            ]
        if scene.ends_when_gone:
            lines.append(f"The game ends with the loss or exit of {listing(scene.ends_when_gone)}.")
        if scene.ends_on_exit:
            lines.append(f"The game ends when {listing(scene.ends_on_exit, 'or')} leaves.")
        return lines

    def _levels(self, table: Literal["convoy", "engagement"], winner: str, unit: str) -> str:
        """The table's rows run from the highest figure down."""
        rows = self.book.rows(table)
        levels: list[str] = []
        for number, (least, who, level) in enumerate(rows):
            if who == winner and winner in ("defender", "surface"):
                levels.insert(0, f"{level} from {least:g}{unit}")
            elif who == winner:
                above = round(rows[number - 1][0])
                levels.append(f"{level} {'below' if above else 'at'} {above}{unit}")
        return f"Victory, by the score: {listing(levels)}."


@lru_cache(maxsize=64)
def _outline(board: hexes.Board, zone_json: str) -> tuple[Point, ...]:
    zone = Zone.model_validate_json(zone_json)
    rows, places = range(1, board.rows + 1), range(1, board.columns + 1)
    inside = [one for r in rows for p in places if zone.holds(board, one := hexes.hex_at(r, p))]
    hull = shapely.MultiPoint(board.points(inside)).convex_hull.simplify(0.01)
    return tuple(dict.fromkeys((float(x), float(y)) for x, y in shapely.get_coordinates(hull)))

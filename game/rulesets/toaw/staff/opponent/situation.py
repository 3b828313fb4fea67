"""What the admiral makes of his view: his groups, the enemy's, and the state of the score."""

import re
from functools import cached_property

from game.core.belief import Belief
from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.opponent.mind import Mind
from game.core.orders.model import Command
from game.core.rules.in_force import tasks_in_force
from game.core.view import Unit
from game.rulesets.toaw import facts, formulas
from game.rulesets.toaw.book import FLAG_WORDS, Book, Flag, PlaneClass, Role, ShipClass
from game.rulesets.toaw.staff.odds import TYPICAL
from game.rulesets.toaw.staff.opponent import gunfight
from game.rulesets.toaw.staff.opponent.gunfight import Ships
from game.rulesets.toaw.state import PieceKind

_STALE_ROUNDS = 2
_PCT_A_HIT = 3
_CRIPPLED_SHARE = 0.6


class Situation:
    def __init__(self, book: Book, mind: Mind) -> None:
        self.book, self.mind, self.view = book, mind, mind.view
        view = mind.view
        self.known, self.sea = facts.of_side(view), facts.sea_of(view)
        self.own = {unit.name: facts.of_unit(unit) for unit in view.commandable}
        self.skill = mind.by_level(0, 1, 2)
        self.ports = {self.berth(name): name for name in self.known.ports}
        self.enemies = [
            contact
            for contact in view.contacts
            if contact.point
            and contact.last.domain == Domain.SURFACE
            and not (contact.last.destroyed or self.port_at(contact.point))
            and contact.last.sensor != "report"
            and (self.is_fresh(contact) or self._may_lie_there_still(contact))
        ]
        """Those at sea, whose place is more or less known."""
        self.searched: list[Point] = []

    def is_fresh(self, contact: Contact) -> bool:
        return contact.last.time_s >= self.view.time_s - _STALE_ROUNDS * self.view.step_s

    def _may_lie_there_still(self, contact: Contact) -> bool:
        """He was stopped, and nobody has had a good look at the place since."""
        seen = contact.last
        later = (
            one for look in self.view.looks if look.time_s > seen.time_s for one in look.sweeps
        )
        return bool(self.skill and seen.time_s and seen.course_deg is None) and not any(
            self.away(one.centre, contact) <= max(1, one.radius - 3) for one in later
        )

    @cached_property
    def unlocated(self) -> Belief:
        return self.mind.belief.of("surface")

    @cached_property
    def convoys(self) -> list[Unit]:
        return [unit for unit in self.view.commandable if self.own[unit.name].weight and unit.point]

    @cached_property
    def _expected(self) -> list[str]:
        """The classes in the briefing's estimate, those sure to be there first."""
        strengths = [one for force in self.view.estimates for one in force.strengths]
        return [one.unit_class for one in sorted(strengths, key=lambda one: not one.least)]

    @cached_property
    def enemy_bombers(self) -> list[PlaneClass]:
        planes = (self.book.planes[name] for name in self._expected if name in self.book.planes)
        return [plane for plane in planes if is_ship_killer(plane)]

    @cached_property
    def enemy_carriers(self) -> int:
        """Those that the briefing is sure of."""
        ships = self.book.ships
        return sum(
            one.least
            for force in self.view.estimates
            for one in force.strengths
            if one.unit_class in ships and ships[one.unit_class].flag == Flag.CARRIER
        )

    @cached_property
    def is_outmatched(self) -> bool:
        """In the air, by more than three carriers to one."""
        decks = sum(one.icon == Flag.CARRIER for one in self.own.values())
        return bool(self.skill) and self.enemy_carriers > 3 * max(1, decks)

    @cached_property
    def unlocated_carriers(self) -> Belief:
        ships = self.book.ships
        labels = [
            force.label
            for force in self.view.estimates
            for one in force.strengths
            if one.unit_class in ships and ships[one.unit_class].flag == Flag.CARRIER
        ]
        seen = [one.track for one in self.view.contacts if "carrier" in one.last.words]
        return self.unlocated.where(lambda c: c.track in seen if c.track else c.label in labels)

    @cached_property
    def enemy_convoy(self) -> Contact | None:
        """The latest sighting of it, however old."""
        convoys = [c for c in self.view.contacts if "transport" in c.last.words and c.point]
        latest = max(convoys, key=lambda contact: contact.last.time_s, default=None)
        return None if latest is None or latest.last.destroyed else latest

    def berth(self, port: str) -> Cell:
        return self.sea.space.cell(self.view.space.places[port])

    def members(self, leader: Unit) -> list[Unit]:
        return [one for one in self.view.commandable if self.own[one.name].leader == leader.name]

    def ships_of(self, units: list[Unit]) -> Ships:
        return [
            (self.book.ships[name], count - damage / 100)
            for unit in units
            if self.own[unit.name].kind == PieceKind.SHIPS
            for name, count, damage in self.own[unit.name].lines
            if count
        ]

    def ships_in(self, contact: Contact) -> Ships:
        """The report gives only kinds. The briefing's estimate suggests the classes."""
        listed = re.findall(r"(\d+) ([a-z]+?)s?\b", contact.last.description)
        counts = dict.fromkeys(contact.last.words, 1) | {word: int(n) for n, word in listed}
        ships: list[tuple[ShipClass, float]] = []
        for flag, word in FLAG_WORDS.items():
            named = (self.book.ships[name] for name in self._expected if name in self.book.ships)
            classes = [one for one in named if one.flag == flag] or [self.book.ships[TYPICAL[flag]]]
            if number := counts.get(word, 0):
                fit = number - _CRIPPLED_SHARE * min(number, contact.damage.crippled.count(word))
                ships += [(one, fit / len(classes[:number])) for one in classes[:number]]
        return ships

    @cached_property
    def lead(self) -> float:
        """Our points less the enemy's, by our own losses and the hits that we have seen."""
        values = {word: self.book.flags[flag].priority for flag, word in FLAG_WORDS.items()}
        points = float(self.mind.victory.get("head_start", 0))
        for contact in self.view.contacts:
            seen = contact.damage
            biggest = max((values.get(word, 0) for word in contact.last.words), default=0)
            known = sum(values[w] for w in seen.sunk)
            known += _CRIPPLED_SHARE * sum(values[w] for w in seen.crippled)
            by_hits = min(seen.hits * _PCT_A_HIT / 100, 0.5) * biggest
            points += max(known, by_hits)
        for unit in self.view.units:
            own = facts.of_unit(unit)
            if own.kind == PieceKind.SHIPS:
                ships = [(self.book.ships[name], max(1, count)) for name, count, _ in own.lines]
                share = 1 if unit.state == UnitState.LOST else unit.damage_pct / 100
                points -= share * gunfight.worth(self.book, ships)
        starts = (
            re.match(r"Starts with ([\d,]+)", line)
            for t in self.view.terms[1:]
            for line in t.certain
        )
        return points - sum(int(found[1].replace(",", "")) for found in starts if found)

    def task_of(self, unit: Unit) -> Command | None:
        return next(iter(tasks_in_force(self.view, unit.name)), None)

    def away(self, point: Point, contact: Contact) -> float:
        assert contact.point
        return self.view.space.distance(point, contact.point)

    def hexes(self, km: float) -> int:
        return max(1, int(km / self.known.hex_km))

    def hexes_a_round(self, knots: float) -> float:
        return formulas.hexes_steamed(knots, self.view.step_s / 3600, self.known.hex_km)

    def port_at(self, point: Point) -> str:
        return self.ports.get(self.sea.space.cell(point), "")

    def open_water(self, point: Point) -> Cell | None:
        """The nearest hex that is all sea, for a guess that may fall ashore."""
        grid, centre = self.sea.grid, self.sea.space.cell(point)
        centre = min(max(centre[0], 1), grid.columns), min(max(centre[1], 1), grid.rows)
        near = sorted(grid.within(centre, 3), key=lambda cell: grid.distance(centre, cell))
        return next((c for c in near if self.sea.sea_share(c) == 1 and c not in self.ports), None)


def is_ship_killer(plane: PlaneClass) -> bool:
    """Level bombers hit only what is moored."""
    return plane.role in (Role.BOMBER, Role.TORPEDO) and plane.anti_naval >= 10

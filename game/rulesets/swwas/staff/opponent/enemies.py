"""The enemy's forces as the staff plots them: reports checked against the briefing, and a forecast.

All figures here are house values.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Contact, Sighting
from game.core.knowledge.estimates import Estimate
from game.core.view import View
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import CARRIERS, KINDS, TYPE_NAMES
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S, Theatre, moves_by
from game.rulesets.swwas.setup import Objective
from game.rulesets.swwas.state import zones_this_turn
from game.rulesets.swwas.tactics import routes

Ships = Mapping[str, float]
"""How many of each type."""

GUN_POWER = {"BB": 16, "BC": 13, "CD": 4, "CA": 3, "CL": 2.3, "DD": 0.8, "TB": 0.5, "DE": 0.3}
"""What a ship of each type counts for in a surface action."""
FRESH_TURNS = 3
_USUAL: Ships = {"BB": 1, "CV": 1, "CA": 2, "CL": 2, "DD": 4, "TR": 6}
"""For a scenario whose briefing gives no estimate."""
_CONVOY_SPEED = 1.5
_ON_COURSE_DEG = 35
_DOG_LEG_ZONES = 4


def gun_power(ships: Ships) -> float:
    return sum(GUN_POWER.get(kind, 0) * number for kind, number in ships.items())


@dataclass(frozen=True)
class Briefed:
    """A force of ships in the briefing's estimate."""

    estimate: Estimate
    usual: Ships
    most: Ships
    speed: float


def briefed_forces(book: Book, view: View) -> Iterator[Briefed]:
    for estimate in view.estimates:
        usual, most, speeds = dict[str, float](), dict[str, float](), list[float]()
        for one in estimate.strengths:
            if one.domain == "surface" and (ship := book.ships.get(one.unit_class)):
                kind, share = ship.spec.type, estimate.share if estimate.points else 0.4
                usual[kind] = usual.get(kind, 0) + one.least + (one.most - one.least) * share
                most[kind] = most.get(kind, 0) + one.most
                speeds += [ship.speed] * bool(one.least)
        if most and estimate.areas:
            speed = (estimate.steams_kt or 0) / KNOTS_A_ZONE or min(speeds, default=4)
            yield Briefed(estimate, usual, most, speed)


@dataclass(frozen=True)
class Enemy:
    theatre: Theatre
    now_s: int
    contact: Contact | None
    """None for a convoy that is known only from the briefing."""
    ships: Ships
    speed: float
    cell: Cell
    seen_s: int
    goal: Objective | None
    """Where a convoy is bound."""

    @property
    def name(self) -> str:
        return self.contact.track if self.contact else "the convoy"

    @property
    def power(self) -> float:
        return gun_power(self.ships)

    @property
    def transports(self) -> float:
        return self.ships.get("TR", 0)

    @property
    def has_carriers(self) -> bool:
        return any(self.ships.get(kind, 0) >= 0.5 for kind in CARRIERS)

    @property
    def is_fresh(self) -> bool:
        return self.contact is not None and self.now_s - self.seen_s <= FRESH_TURNS * TURN_S

    @cached_property
    def is_on_its_last_leg(self) -> bool:
        """It is steering for the port where it must unload, so its way is known zone by zone."""
        return bool(self.contact and self.goal and self.goal.kind == "deliver") and not self._detour

    @property
    def unloads_over_a_beach(self) -> bool:
        goal, theatre = self.goal, self.theatre
        if goal is None or goal.kind != "deliver":
            return False
        return not theatre.in_major_port(theatre.spot(goal.place), goal.side)

    @cached_property
    def lurking_places(self) -> list[tuple[int, Cell]]:
        """The zones that a convoy has yet to enter before it scores, each with the move.

        It may be late, so the last is kept when its time has passed. Off a beach it lies for days.
        """
        if self.goal is None:
            return []
        end, within = self.theatre.spot(self.goal.place), self.goal.within_zones
        short = [one for one in self.passage if self.theatre.distance(one[1], end) > within]
        to_come = [(turn, cell) for turn, cell in short if turn > 0]
        return [*to_come, (99, end)] if self.unloads_over_a_beach else to_come or short[-1:]

    def at(self, turns: int = 0) -> Cell:
        """After so many more moves."""
        if self.goal:
            made = [cell for turn, cell in self.passage if turn <= turns]
            return made[-1] if made else self.cell
        assert self.contact
        when_s = self.now_s + (turns - 1) * TURN_S
        return routes.predicted(self.theatre, self.contact, when_s) or self.cell

    @cached_property
    def passage(self) -> list[tuple[int, Cell]]:
        """Each zone that a convoy should enter, and after how many more moves. Past ones too."""
        if self.goal is None:
            return []
        theatre, here, move = self.theatre, self.cell, moves_by(self.seen_s)
        passage: list[tuple[int, Cell]] = []
        for mark in (*self._detour, theatre.spot(self.goal.place)):
            while way := theatre.way(here, mark):
                move += 1
                for cell in way[: zones_this_turn(self.speed, move)]:
                    passage.append((move - moves_by(self.now_s), here := cell))
        return passage

    @cached_property
    def _detour(self) -> list[Cell]:
        """A convoy that is off the direct way is taken to stand on for a while."""
        theatre, seen = self.theatre, self.contact and self.contact.last
        if not (self.goal and seen and seen.point) or seen.course_deg is None:
            return []
        way = theatre.way(self.cell, theatre.spot(self.goal.place))
        if len(way) <= _DOG_LEG_ZONES:
            return []
        direct = theatre.space.bearing(seen.point, theatre.point(way[_DOG_LEG_ZONES - 1]))
        if abs((seen.course_deg - direct + 180) % 360 - 180) <= _ON_COURSE_DEG:
            return []
        ahead = theatre.space.offset(seen.point, seen.course_deg, _DOG_LEG_ZONES)
        return [cell] if (cell := theatre.open_water_near(ahead)) else []


def plotted(theatre: Theatre, view: View, forces: list[Briefed], wary: bool) -> list[Enemy]:
    """Forces sighted lately, and convoys however long ago. `wary` doubts what is reported."""
    goals = [
        one
        for one in theatre.chart.objectives
        if one.side != view.side and (one.kind == "deliver" or "TR" in one.types)
    ]

    def goal_from(cell: Cell) -> Objective | None:
        return min(goals, key=lambda g: theatre.distance(cell, theatre.spot(g.place)), default=None)

    enemies: list[Enemy] = []
    convoys = [one for one in forces if "TR" in one.most]
    speed = max((one.speed for one in convoys), default=_CONVOY_SPEED)
    expected = max(1, sum(1 + one.estimate.apart for one in convoys))
    for contact in sorted(view.contacts, key=lambda one: -one.last.time_s):
        seen = contact.last
        if seen.point is None or seen.domain != "surface":
            continue
        cell = theatre.cell(seen.point)
        possible = [one for one in forces if _could_be_at(theatre, one, seen)] or forces
        ships = _made_up_of(contact, possible if wary else [])
        goal = goal_from(cell) if ships.get("TR") else None
        enemy = Enemy(theatre, view.time_s, contact, ships, speed, cell, seen.time_s, goal)
        is_main_body = enemy.transports > 2 or "transport" in contact.damage.sunk
        if not seen.destroyed and (enemy.is_fresh or (goal and is_main_body and expected > 0)):
            enemies.append(enemy)
        expected -= is_main_body
    for force in convoys if expected > 0 else ():
        start = theatre.open_water_near(force.estimate.areas[0].centre)
        if start and (goal := goal_from(start)):
            ships, since_s = force.usual, force.estimate.earliest_s
            enemies.append(Enemy(theatre, view.time_s, None, ships, speed, start, since_s, goal))
    return [one for one in enemies if not _is_in_harbour(one)]


def _is_in_harbour(enemy: Enemy) -> bool:
    """Or at its objective: seen there, or long overdue."""
    theatre, goal = enemy.theatre, enemy.goal
    if not goal or enemy.unloads_over_a_beach:
        return False
    if goal.kind == "reach":
        return theatre.distance(enemy.at(), theatre.spot(goal.place)) < goal.within_zones - 2
    return not enemy.passage or enemy.passage[-1][0] < -2 * FRESH_TURNS


def _could_be_at(theatre: Theatre, force: Briefed, seen: Sighting) -> bool:
    assert seen.point
    estimate, moves = force.estimate, moves_by(seen.time_s) - moves_by(force.estimate.earliest_s)
    away = min(theatre.space.distance(a.centre, seen.point) - a.radius for a in estimate.areas)
    return seen.time_s >= estimate.earliest_s and away <= force.speed * moves + estimate.spread + 1


def _made_up_of(contact: Contact, possible: Collection[Briefed]) -> Ships:
    """A full report is believed unless he has no such ships there. The briefing fills any gaps."""
    seen, text = contact.last, contact.last.description
    named = {
        kind: found[1]
        for kind, name in TYPE_NAMES.items()
        if (found := re.search(rf"(\d+|lone|:|,|and) {name}s?\b(?! carrier)", text))
    }
    counted = {kind: 1.0 if n == "lone" else float(n) for kind, n in named.items() if _is_count(n)}
    most = {kind: sum(one.most.get(kind, 0) for one in possible) for kind in TYPE_NAMES}
    is_credible = not possible or all(number <= most[kind] for kind, number in counted.items())
    if seen.certainty >= 3 and counted and is_credible:
        ships = counted
    else:
        likeliest = max(possible, key=lambda one: _likeness(one, seen, named), default=None)
        usual = likeliest.usual if likeliest else _USUAL
        if seen.certainty == 2:
            others = {
                k: max((one.usual.get(k, 0) for one in possible), default=1) for k in TYPE_NAMES
            }
            ships = {kind: max(1, usual.get(kind) or others[kind]) for kind in named}
        else:
            ruled_out = [t for word, types in KINDS.items() if f"no {word}" in text for t in types]
            ships = {kind: n for kind, n in usual.items() if kind not in ruled_out}
            if not likeliest:
                ships = {k: n for k, n in ships.items() if k in GUN_POWER or _says(seen, k)}
            if (size := _size(text)) and size < sum(ships.values()) / 2:
                ships = {kind: n * size / sum(ships.values()) for kind, n in ships.items()}
        _strike_off(ships, contact.damage.sunk, 1)
    _strike_off(ships, contact.damage.crippled, 0.5)
    return ships


def _is_count(word: str) -> bool:
    return word == "lone" or word.isdecimal()


def _says(seen: Sighting, kind: str) -> bool:
    return any(kind in KINDS.get(word, ()) for word in seen.words)


def _size(text: str) -> int:
    found = re.search(r"of (\d+) ships?", text)
    return int(found[1]) if found else 0


def _likeness(force: Briefed, seen: Sighting, named: Collection[str]) -> float:
    """A tie goes to the stronger, since a cautious guess costs less."""
    shared = sum(1 if kind in force.most else -1 for kind in named)
    shared += sum(_says(seen, kind) for kind in force.most)
    if seen.certainty >= 2:
        shared -= sum(kind not in named and n >= 1 for kind, n in force.usual.items())
    size, usual = _size(seen.description), sum(force.usual.values())
    gap = abs(size - usual) / max(size, usual) if size else 0
    return shared - 4 * gap + gun_power(force.usual) / 100


def _strike_off(ships: dict[str, float], names: list[str], share: float) -> None:
    for name in names:
        kinds = [kind for kind in ships if name == TYPE_NAMES[kind] or kind in KINDS.get(name, ())]
        if kind := next((kind for kind in kinds if ships[kind] > 0), None):
            ships[kind] = max(0, ships[kind] - share)

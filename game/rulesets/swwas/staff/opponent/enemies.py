"""The enemy's forces as the staff plots them, with a forecast of each convoy's passage.

All figures here are house values.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Contact, Domain
from game.core.view import View
from game.rulesets.swwas.book.ratings import BATTLESHIPS, CARRIERS
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre, moves_by
from game.rulesets.swwas.setup import Objective, ObjectiveKind
from game.rulesets.swwas.staff.opponent.reports import Briefed, Ships, gun_power, make_up
from game.rulesets.swwas.state import zones_this_turn
from game.rulesets.swwas.tactics import routes

FRESH_TURNS = 3
_CONVOY_SPEED = 1.5
_ON_COURSE_DEG = 35
_DOG_LEG_ZONES = 4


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
    is_sure: bool = False
    """The report leaves little doubt of its types."""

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
        return (
            bool(self.contact and self.goal and self.goal.kind == ObjectiveKind.DELIVER)
            and not self._detour
        )

    @property
    def unloads_over_a_beach(self) -> bool:
        goal, theatre = self.goal, self.theatre
        if goal is None or goal.kind != ObjectiveKind.DELIVER:
            return False
        return not theatre.in_major_port(theatre.spot(goal.place), goal.side)

    @property
    def is_due_in(self) -> int:
        """The moves until a convoy is at its goal. Below 0 if it should have been there sooner."""
        return self.passage[-1][0] if self.passage else moves_by(self.seen_s) - moves_by(self.now_s)

    @property
    def has_got_through(self) -> bool:
        """It was seen in harbour or at its objective, or is long overdue there."""
        goal, theatre = self.goal, self.theatre
        if not goal or self.unloads_over_a_beach:
            return False
        if goal.kind == ObjectiveKind.REACH:
            return theatre.distance(self.at(), theatre.spot(goal.place)) < goal.within_zones - 2
        return not self.passage or self.is_due_in < -2 * FRESH_TURNS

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
        if one.side != view.side and (one.kind == ObjectiveKind.DELIVER or "TR" in one.types)
    ]

    def goal_from(cell: Cell) -> Objective | None:
        return min(goals, key=lambda g: theatre.distance(cell, theatre.spot(g.place)), default=None)

    enemies: list[Enemy] = []
    convoys = [one for one in forces if "TR" in one.most]
    speed = max((one.speed for one in convoys), default=_CONVOY_SPEED)
    expected = max(1, sum(1 + one.estimate.apart for one in convoys))
    for contact in sorted(view.contacts, key=lambda one: -one.last.time_s):
        seen = contact.last
        if seen.point is None or seen.domain != Domain.SURFACE:
            continue
        cell = theatre.cell(seen.point)
        possible = [one for one in forces if one.could_be(theatre, seen)] or forces
        ships, is_sure = make_up(theatre.book, contact, possible if wary else [])
        goal = goal_from(cell) if ships.get("TR") else None
        enemy = Enemy(theatre, view.time_s, contact, ships, speed, cell, seen.time_s, goal, is_sure)
        is_main_body = enemy.transports > 2 or "transport" in contact.damage.sunk
        if not seen.destroyed and (enemy.is_fresh or (goal and is_main_body and expected > 0)):
            enemies.append(enemy)
        expected -= is_main_body
    for force in convoys if expected > 0 else ():
        start = theatre.open_water_near(force.estimate.areas[0].centre)
        if start and (goal := goal_from(start)):
            ships, since_s = force.usual, force.estimate.earliest_s
            convoy = Enemy(theatre, view.time_s, None, ships, speed, start, since_s, goal)
            enemies.append(_with_escort(convoy, enemies))
    return [_less_detached(one, enemies, forces) if one.goal else one for one in enemies]


def _less_detached(convoy: Enemy, others: list[Enemy], forces: list[Briefed]) -> Enemy:
    """Big ships that have been seen on their own are no longer with it."""
    ships = dict(convoy.ships)
    for kind in (one for one in (*BATTLESHIPS, *CARRIERS) if one in ships and forces):
        apart = max((one.ships.get(kind, 0) for one in others if not one.goal), default=0)
        ships[kind] = max(0, min(ships[kind], sum(one.most.get(kind, 0) for one in forces) - apart))
    return replace(convoy, ships=ships)


def _with_escort(convoy: Enemy, others: list[Enemy]) -> Enemy:
    """Lookouts may have seen its escort and no more."""
    ships = dict(convoy.ships)
    for other in others:
        if other.is_fresh and convoy.theatre.distance(other.cell, convoy.at()) <= _DOG_LEG_ZONES:
            ships |= {kind: max(n, ships.get(kind, 0)) for kind, n in other.ships.items()}
    return replace(convoy, ships=ships)

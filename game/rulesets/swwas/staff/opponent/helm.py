"""The orders that move one force of warships, given only where they change what is in force."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from game.core.geo.grid import Cell
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas.book.ratings import BATTLESHIPS
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S
from game.rulesets.swwas.setup import ObjectiveKind
from game.rulesets.swwas.staff.opponent.battle import is_worth_the_risk, odds_wanted
from game.rulesets.swwas.staff.opponent.enemies import Enemy
from game.rulesets.swwas.staff.opponent.reports import gun_power
from game.rulesets.swwas.staff.opponent.situation import HEAVY, Situation
from game.rulesets.swwas.state import fuel_a_turn

DANGER_ZONES = 5
_CHASE_TURNS = 8
_BEAT_TURNS = 2
_APPROACH_ZONES = 4
_FAIR_CHANCE = 0.3
_FUEL_IN_HAND = 8
"""In 24ths of a box, beyond what it takes to creep home at one of them a zone."""
_FIGHT = "fight", "She is a match for him."
_VERBS = {"intercept": "intercept", "shadow": "trail"}


class _Ambush(NamedTuple):
    cell: Cell
    turn: int
    """The move in which the convoy should enter it."""
    speed: float


class Helm:
    def __init__(self, situation: Situation, unit: Unit) -> None:
        self.situation, self.unit, self.own = situation, unit, situation.own[unit.name]
        self.theatre, self.mind = situation.theatre, situation.mind
        self.task = situation.task_of(unit)
        self.doing = self.task.verb if self.task else ""
        self.start, self.delay = self.own.start, 0 if self.own.free else len(self.own.plot)
        """Where a new order would begin, and after how many moves."""
        self.power = situation.power(unit)
        self.advice: list[Advice] = []

    @property
    def is_chasing(self) -> bool:
        return self.doing in _VERBS.values()

    def say(self, order: str, reason: str) -> None:
        self.advice.append(Advice(self.unit.name, order, reason))

    def speed(self, speed: float, reason: str, zones: int = 16) -> None:
        """No faster than its fuel will bear for so many zones, and then home."""
        speed = min(speed, self.own.best_speed)
        while speed > 1.5 and not self._has_fuel(speed, zones):
            speed, reason = speed - 0.5, "It is the most that her fuel allows."
        if speed != min(self.own.speed, self.own.best_speed):
            self.say(f"speed {speed:g}", reason)

    def stance(self, stance: str, reason: str) -> None:
        if self.own.doctrine.stance != stance:
            self.say(f"battle {stance}", reason)

    def goto(self, cell: Cell | None, reason: str, slack: int = 2) -> None:
        """An order in force is kept unless the new zone is more than `slack` from its own."""
        is_idle = self.doing in ("", "stay") and not self.own.escorts
        bound = self.start if is_idle else self.situation.bound_for(self.unit)
        if cell and (not bound or self.theatre.distance(bound, cell) > slack):
            self.say(f"goto {self.situation.zone(cell)}", reason)

    def chase(self, order: str, enemy: Enemy, reason: str, zones: int = 0) -> None:
        task, wanted = self.task, (_VERBS[order], enemy.name, zones)
        if not task or (task.verb, task.word("target"), round(task.number("range"))) != wanted:
            self.say(f"{order} {enemy.name}" + f" to {zones} zones" * bool(zones), reason)

    def escort(self, led: Unit, reason: str) -> None:
        away = self.theatre.distance(self.start, self.situation.own[led.name].cell)
        self.speed(3, f"She must join {led.name} in time.", away)
        self.stance("fight", f"She must stand by {led.name}.")
        self.say(f"escort {led.name}", reason)
        self.situation.escorts[self.unit.name] = led.name

    def zones_to(self, enemy: Enemy) -> int:
        return self.theatre.distance(self.start, enemy.at(self.delay))

    def zones_home(self, cell: Cell) -> int:
        return self.theatre.zones_from_home(cell, self.unit.side) or 0

    def fuel_to_spare(self) -> float | None:
        """Once her written plot is sailed and the way home is allowed for."""
        if self.own.fuel is None:
            return None
        plotted = sum(len(cells) ** 2 for cells in self.own.plot)
        home = min(1.2 * self.zones_home(self.start), self.situation.turns_left)
        return self.own.fuel - plotted - home - _FUEL_IN_HAND

    def _has_fuel(self, speed: float, zones: int) -> bool:
        turns, spare = min(zones / speed, self.situation.turns_left), self.fuel_to_spare()
        return spare is None or (fuel_a_turn(speed) + speed / 2) * turns <= spare

    def can_beat(self, enemy: Enemy, help_from: float = 0) -> bool:
        guards = [kind for kind, number in enemy.ships.items() if number >= 1 and enemy.is_sure]
        is_prize = enemy.transports > 2 and is_worth_the_risk(self.situation, guards)
        wanted = odds_wanted(self.situation, is_prize)
        theirs = enemy.power
        if enemy.transports > 2 and not (enemy.is_sure and enemy.is_fresh) and self.situation.skill:
            # She can go and see, since battleships that keep pace with a convoy cannot catch her.
            small = {kind: n for kind, n in enemy.ships.items() if kind not in BATTLESHIPS}
            theirs = min(theirs, 0.7 * gun_power(small)) if theirs > gun_power(small) else theirs
        return self.power + help_from >= theirs * wanted

    def can_catch(self, enemy: Enemy, short: int = 0) -> bool:
        """A stern chase at equal speed only burns fuel."""
        if not self.situation.skill:
            return True
        if enemy.goal and (enemy.goal.kind == ObjectiveKind.DELIVER or not enemy.is_fresh):
            return self._ambush(enemy) is not None
        speed, distance = min(3.5, self.own.best_speed), self.theatre.distance
        return any(
            distance(self.start, enemy.at(self.delay + turns)) <= speed * turns + short
            for turns in range(1, _CHASE_TURNS)
        )

    def attack(self, enemy: Enemy, reason: str) -> None:
        """Two plots seldom cross by chance, so she lies in a convoy's way if that is known."""
        self.stance(*_FIGHT)
        ambush = self._ambush(enemy) if self.situation.skill else None
        is_near = enemy.is_fresh and self.zones_to(enemy) <= DANGER_ZONES
        if ambush and (enemy.is_on_its_last_leg or self.doing == "patrol" or not is_near):
            self._lie_in_wait(enemy, ambush)
        elif enemy.contact:
            self.speed(3.5, "He must be caught before he is lost.", self.zones_to(enemy) + 6)
            self.chase("intercept", enemy, reason)

    def _lie_in_wait(self, convoy: Enemy, ambush: _Ambush) -> None:
        """A forecast may be a zone out, so as the time nears she steams to and fro across it."""
        situation, (cell, turn, speed) = self.situation, ambush
        if turn <= self.delay and self.task:
            return
        zones = self.theatre.distance(self.start, cell)
        is_known = convoy.contact or (convoy.goal and convoy.goal.kind == ObjectiveKind.DELIVER)
        line = self._line_across(convoy, cell) if is_known else []
        if (
            line
            and turn - self.delay <= _BEAT_TURNS + zones / speed
            and self._has_fuel(3, zones + 9)
        ):
            if self.doing != "patrol" or situation.marks_of(self.unit) != line:
                self.speed(max(3, speed), "She must cover the line before he passes.", zones + 9)
                order = (
                    f"patrol {', '.join(map(situation.zone, line))} for {4 * (max(turn, 1) + 1)} h"
                )
                self.say(order, f"It lies across the way of {convoy.name}.")
            return
        if zones:
            self.speed(speed, f"She must get ahead of {convoy.name}.", zones)
        reason = f"She can lie in wait there for {convoy.name}."
        self.goto(cell, reason, slack=0 if convoy.is_on_its_last_leg else 1)
        if not (zones or self.task) and turn < self.situation.turns_left:
            self.say(f"stay for {4 * max(1, turn - self.delay - _BEAT_TURNS)} h", reason)

    def _line_across(self, convoy: Enemy, cell: Cell) -> list[Cell]:
        """The zones on either side of one on its way."""
        theatre, way = self.theatre, [convoy.cell, *(one for _, one in convoy.passage)]
        if cell not in way[1:-1]:
            return []
        before, after = (theatre.point(way[way.index(cell, 1) + n]) for n in (-1, 1))
        course_deg = theatre.space.bearing(before, after)
        sides = (theatre.space.offset(theatre.point(cell), course_deg + a, 1) for a in (75, -105))
        exits = [one for one in theatre.sea.exits(cell) if one not in theatre.ice]
        ends = [end if (end := theatre.cell(side)) in exits else cell for side in sides]
        return ends if ends[0] != ends[1] else []

    def _ambush(self, enemy: Enemy) -> _Ambush | None:
        """The first zone on a convoy's way that she can be in before it, by day if she can."""
        speeds = [one for one in (1.5, 2, 2.5, 3, 3.5) if one <= self.own.best_speed]
        margin, places = 0 if enemy.contact else 1, enemy.lurking_places
        has_a_port = enemy.goal is not None and enemy.goal.kind == ObjectiveKind.DELIVER
        if enemy.contact and has_a_port and not (enemy.is_fresh and enemy.is_on_its_last_leg):
            places = places[-_APPROACH_ZONES:]  # Whatever its route, it must come by these.
        found = [
            _Ambush(cell, turn, speed)
            for turn, cell in places
            if (speed := next(self._speeds_to(cell, turn - margin, speeds), None))
        ]
        now_s, is_night = enemy.now_s, self.theatre.is_night
        found = [f for f in found if not is_night(f.cell, now_s + (f.turn - 1) * TURN_S)] or found
        marks = self.situation.marks_of(self.unit)[-2:] or [self.start]
        kept = (f for f in found[:4] if marks in ([f.cell], self._line_across(enemy, f.cell)))
        return next(kept, found[0]) if found else self._last_chance(enemy)

    def _last_chance(self, convoy: Enemy) -> _Ambush | None:
        """It is too late for a new plot, but her written one may yet meet it."""
        written = [self.own.cell, *(cell for cells in self.own.plot for cell in cells)]
        return next(
            (
                _Ambush(cell, turn, self.own.speed)
                for turn, cell in reversed(convoy.lurking_places)
                if turn <= self.delay + 1
                and any(self.theatre.distance(cell, c) <= 1 for c in written)
            ),
            None,
        )

    def _speeds_to(self, cell: Cell, turn: int, speeds: list[float]) -> Iterator[float]:
        """Those that her fuel allows and that bring her there by that move, slowest first."""
        zones = self.theatre.distance(self.start, cell)
        if 1 < zones <= 4 * (turn - self.delay):
            zones = len(self.theatre.way(self.start, cell)) or 999
        for speed in speeds:
            in_time = self.delay + max(1, ceil(zones / speed)) <= turn
            if in_time and self._has_fuel(speed, zones):
                yield max(speed, min(2, self.own.best_speed))

    def wait(self, reason: str) -> None:
        """For a set time, so that she is thought of again."""
        if self.doing != "stay":
            self.say("stay for 8 h", reason)

    def make_for_port(self, reason: str) -> None:
        if port := self.theatre.nearest_port(self.start, self.unit.side):
            if self.start == self.theatre.ports[port]:
                return self.wait(reason)
            self.speed(2, "It saves fuel.")
            self.goto(self.theatre.ports[port], reason, slack=0)

    def run_from(self, danger: Cell) -> None:
        theatre, here = self.theatre, self.theatre.point(self.start)
        away = theatre.space.bearing(theatre.point(danger), here)
        havens = (
            self.situation.water_near(theatre.space.offset(here, away + turn, 8), self.start)
            for turn in (0, 50, -50)
        )
        self.speed(3, "A stronger force is near.", 8)
        haven = max(
            filter(None, havens), key=lambda one: theatre.distance(one, danger), default=None
        )
        self.goto(haven, "It takes her away from a stronger force.", slack=4)

    def look_for(self, types: tuple[str, ...], reason: str, short: int = 0) -> None:
        situation, theatre = self.situation, self.theatre
        belief, here = situation.unlocated(types), theatre.point(self.start)
        lost = belief.where(lambda cloud: bool(cloud.track))
        goals = situation.goals(list(ObjectiveKind), ours=False)
        post = self.mind.choose(f"post {self.unit.name}", {"guard": 1, "seek": 2 if lost else 1})
        cell = None
        if situation.skill and not (goals and types == HEAVY and post == "guard"):
            knots = min(2.5, self.own.best_speed) * KNOTS_A_ZONE
            quarry = lost if lost and types == HEAVY else belief
            meeting = quarry.cut_off(here, knots, 3 + short, 6 * TURN_S * (1 + (not lost)))
            if meeting and (meeting.chance >= _FAIR_CHANCE or not goals or types != HEAVY):
                cell = situation.water_near(meeting.point, self.start)
        if cell is None and goals:
            cell, reason = theatre.spot(goals[0].place), f"He must come to {goals[0].place}."
            short = short or theatre.in_major_port(cell, goals[0].side)
        elif cell is None and (spot := belief.search(3, here)):
            cell = situation.water_near(spot.point, self.start)
        if types == HEAVY and situation.skill:
            is_weaker = self.power < 0.9 * situation.worst_threat
            self.stance(*(("avoid", "She is no match for him.") if is_weaker else _FIGHT))
        if cell and len(way := theatre.way(self.start, cell)) > short:
            self.speed(2.5, "It saves fuel for the chase.", len(way) + 16)
            self.goto(way[-1 - short], reason, slack=3 if self.doing == "goto" or short else 0)
        elif self.is_chasing:
            self.say("stay", "She is where he should pass.")

"""The orders that move one force of warships, given only where they change what is in force."""

from collections.abc import Iterator
from math import ceil

from game.core.geo.grid import Cell
from game.core.opponent.mind import Advice
from game.core.view import Unit
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, TURN_S
from game.rulesets.swwas.staff.opponent.battle import odds_wanted
from game.rulesets.swwas.staff.opponent.enemies import Enemy
from game.rulesets.swwas.staff.opponent.situation import HEAVY, Situation
from game.rulesets.swwas.state import fuel_a_turn

DANGER_ZONES = 5
_CHASE_TURNS = 8
_FUEL_IN_HAND = 8
"""In 24ths of a box, beyond what it takes to creep home at one of them a zone."""
_VERBS = {"intercept": "intercept", "shadow": "trail"}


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
        is_idle = not (self.task or self.own.escorts)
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
        wanted = odds_wanted(self.situation, for_a_prize=enemy.transports > 2)
        return self.power + help_from >= enemy.power * wanted

    def can_catch(self, enemy: Enemy, short: int = 0) -> bool:
        """A stern chase at equal speed only burns fuel."""
        if not self.situation.skill:
            return True
        if enemy.goal and enemy.goal.kind == "deliver":
            return self._ambush(enemy) is not None
        speed, distance = min(3.5, self.own.best_speed), self.theatre.distance
        return any(
            distance(self.start, enemy.at(self.delay + turns)) <= speed * turns + short
            for turns in range(1, _CHASE_TURNS)
        )

    def attack(self, enemy: Enemy, reason: str) -> None:
        """Two plots seldom cross by chance, so she lies in a convoy's way if that is known."""
        self.stance("fight", "She is a match for him.")
        ambush = self._ambush(enemy) if self.situation.skill else None
        is_near = enemy.is_fresh and self.zones_to(enemy) <= 2 * DANGER_ZONES
        if ambush and (enemy.is_on_its_last_leg or not is_near):
            cell, speed = ambush
            if cell != self.start:
                zones = self.theatre.distance(self.start, cell)
                self.speed(speed, f"She must get ahead of {enemy.name}.", zones)
            reason = f"She can lie in wait there for {enemy.name}."
            self.goto(cell, reason, slack=0 if enemy.is_on_its_last_leg else 1)
        elif enemy.contact:
            self.speed(3.5, "He must be caught before he is lost.", self.zones_to(enemy) + 6)
            self.chase("intercept", enemy, reason)

    def _ambush(self, enemy: Enemy) -> tuple[Cell, float] | None:
        """The first zone on a convoy's way that she can be in before it, and at what speed."""
        speeds = [one for one in (3.5, 3, 2.5, 2, 1.5) if one <= self.own.best_speed]
        bound = self.situation.bound_for(self.unit) or self.start
        found = [
            (cell, turn, speed)
            for turn, cell in lurking_places(enemy)
            if (speed := next(self._speeds_to(cell, turn, speeds), None))
        ]
        if self.situation.skill > 1:
            # The first of them by day, when a convoy cannot slip past unseen.
            now_s, is_night = enemy.now_s, self.theatre.is_night
            found = [f for f in found if not is_night(f[0], now_s + (f[1] - 1) * TURN_S)] or found
        best = next((one for one in found[:3] if one[0] == bound), found[0] if found else None)
        return (best[0], best[2]) if best else None

    def _speeds_to(self, cell: Cell, turn: int, speeds: list[float]) -> Iterator[float]:
        """Those that her fuel allows and that bring her there before that move, slowest first."""
        zones = self.theatre.distance(self.start, cell)
        if 0 < zones <= 4 * (turn - self.delay):
            zones = len(self.theatre.way(self.start, cell)) or 999
        for speed in reversed(speeds):
            in_time = not zones or self.delay + ceil(zones / speed) < turn
            if in_time and self._has_fuel(speed, zones):
                yield max(speed, min(2, self.own.best_speed))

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
        goals = situation.goals(("reach", "deliver", "bombard"), ours=False)
        post = self.mind.choose(f"post {self.unit.name}", {"guard": 1, "seek": 2 if lost else 1})
        cell = None
        if situation.skill and not (goals and types == HEAVY and post == "guard"):
            knots = min(2.5, self.own.best_speed) * KNOTS_A_ZONE
            quarry = lost if lost and types == HEAVY else belief
            meeting = quarry.cut_off(here, knots, 3 + short, 6 * TURN_S * (1 + (not lost)))
            cell = situation.water_near(meeting.point, self.start) if meeting else None
        if cell is None and goals:
            cell, reason = theatre.spot(goals[0].place), f"He must come to {goals[0].place}."
            short = short or 2 * (goals[0].kind != "reach")
        elif cell is None and (spot := belief.search(3, here)):
            cell = situation.water_near(spot.point, self.start)
        if cell and len(way := theatre.way(self.start, cell)) > short:
            self.speed(2.5, "It saves fuel for the chase.", len(way) + 16)
            self.goto(way[-1 - short], reason, slack=3)
        elif self.is_chasing:
            self.say("stay", "She is where he should pass.")


def lurking_places(convoy: Enemy) -> list[tuple[int, Cell]]:
    """The zones that it has yet to enter and can be attacked in, each with the move.

    It may be late, so the last is kept when its time has passed. Off a beach it lies for days.
    """
    theatre, goal = convoy.theatre, convoy.goal
    if goal is None:
        return []
    end = theatre.spot(goal.place)
    if goal.kind == "deliver" and not theatre.in_major_port(end, goal.side):
        return [*((turn, cell) for turn, cell in convoy.passage if turn > 0), (99, end)]
    outside = [(turn, cell) for turn, cell in convoy.passage if cell != end]
    return [(turn, cell) for turn, cell in outside if turn > 0] or outside[-1:]

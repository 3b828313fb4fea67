"""What the opponents that steer by latitude and longitude share: routes, searches and lines."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from game.core.belief import Belief
from game.core.common.level import Level
from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.knowledge.contacts import Domain
from game.core.opponent.mind import Advice, Mind, Temperament
from game.core.orders.measure import read_position
from game.core.orders.model import HELM, Command, Position, Standing
from game.core.rules.in_force import commands_in_force
from game.core.tactics.standing import USUAL, Tactics
from game.core.view import Unit, View

_GOAL = re.compile(r"within ([\d.]+) nm of (\d+°\d+'[NS] \d+°\d+'[EW])")
_STEERING = ("course", "speed", "stop", "zigzag", "goto", "patrol", "search", "sprint")
_NAMES_A_LINE = 8
_ONE_GOAL_NM = 25
_TIME_TO_USE = 0.85
"""Of what is left, for a passage. The rest is for evading and for damage."""


class Step(NamedTuple):
    """One unit's order, and why."""

    order: str
    reason: str


class Approach(StrEnum):
    DIRECT = auto()
    LEFT = auto()
    RIGHT = auto()
    WAIT = auto()
    """Let him come. A unit that must get somewhere takes the way that he is least likely to bar."""


def written(point: Point) -> str:
    lon, lat = land.rounded(point)
    return f"{abs(lat):.3f}{'NS'[lat < 0]} {abs(lon):.3f}{'EW'[lon < 0]}"


def gathered(view: View, given: Iterable[tuple[Unit, list[Step]]]) -> list[Advice]:
    """Units with the same order share its line. Ships steer apart, or only a guide would obey."""
    lines: dict[tuple[Step, str], list[str]] = {}
    for unit, steps in given:
        for step in steps:
            apart = unit.domain != Domain.AIR and step.order.startswith(_STEERING)
            lines.setdefault((step, unit.name * apart), []).append(unit.name)
    advice = []
    for (step, _), names in lines.items():
        who = view.address(names).split(", ") if names[1:] else names
        for first in range(0, len(who), _NAMES_A_LINE):
            advice.append(Advice(", ".join(who[first : first + _NAMES_A_LINE]), *step))
    return advice


def is_sea(point: Point) -> bool:
    return land.keeps_off_land(point, point, 0.5)


def length_nm(route: Sequence[Point]) -> float:
    return sum(distance_nm(*leg) for leg in pairwise(route))


class SeaPlan:
    """One decision of one side's. A ruleset adds what it knows of its units and its terms."""

    def __init__(self, mind: Mind, expected: Point | None) -> None:
        self.mind, self.view, self._expected = mind, mind.view, expected
        self.skilled = mind.level is not Level.CADET
        self.expert = mind.level is Level.ADMIRAL
        self.temperament = mind.temperament if self.skilled else Temperament.BOLD
        self.left_s = self.view.limit_s - self.view.time_s
        self.cancelled: list[Advice] = []
        self._searched: list[Point] = []
        self._in_force = {
            unit.name: commands_in_force(self.view, unit.name, timed=False)
            for unit in self.view.commandable
        }

    @cached_property
    def approach(self) -> Approach:
        if not self.skilled:
            return Approach.DIRECT
        direct, wait = self.by_temper(0.5, 1, 2), self.by_temper(2, 1, 0.5)
        weights = {Approach.DIRECT: direct, Approach.WAIT: wait}
        return self.mind.choose("approach", weights | {Approach.LEFT: 1, Approach.RIGHT: 1})

    def by_temper(self, cautious: float, steady: float, bold: float) -> float:
        return (cautious, steady, bold)[list(Temperament).index(self.temperament)]

    def is_open(self, point: Point) -> bool:
        """A vessel may be sent there."""
        return is_sea(point)

    # The enemy

    @cached_property
    def enemy_goals(self) -> list[tuple[Point, float]]:
        """Every circle to which the briefing says that another side may be bound."""
        lines = (
            line
            for terms in self.view.terms
            if terms.side != self.view.side
            for line in (*terms.certain, *terms.possible)
        )
        goals = dict.fromkeys(goal for line in lines for goal in _GOAL.findall(line))
        return [(read_position(self.view, place), float(radius)) for radius, place in goals]

    @cached_property
    def enemy_classes(self) -> list[str]:
        """All that the briefing says he may have."""
        forces = (one for one in self.view.estimates if not one.neutral)
        return list(dict.fromkeys(s.unit_class for one in forces for s in one.strengths))

    def likeliest(self, belief: Belief) -> Point | None:
        """The middle of where they may be. A cadet goes by the briefing alone."""
        if not (self.skilled and belief):
            return self._expected
        places, weights = belief.samples()
        return belief.chart.point(complex(np.average(places, weights=weights)))

    def search_point(
        self, origin: Point, belief: Belief, radius_nm: float, speed_kt: float, flies: bool = False
    ) -> Point | None:
        """Where to look next, apart from the others who are looking."""
        point, run_s = None, 0
        if self.skilled and belief:
            if self.expert and (middle := self.likeliest(belief)):
                run_s = round(1800 * distance_nm(origin, middle) / max(speed_kt, 1))
            later = belief.after(min(run_s, self.left_s // 2, 3600)) if run_s else belief
            spot = later.search(radius_nm, origin, covered=self._searched)
            point = spot.point if spot else None
        if point is None and self._expected:
            key = self.view.time_s // 1800, len(self._searched)
            point = offset(self._expected, 360 * self.mind.leaning("search", *key), radius_nm / 2)
        if point is None or not (flies or self.is_open(point)):
            return None
        self._searched.append(point)
        return point

    def barrier(self, origin: Point, enemy: Point, own_kt: float, his_kt: float) -> Point | None:
        """The first place on his way to his goal that can be reached before him."""
        if not (self.skilled and self.enemy_goals):
            return None
        # Of goals that lie far apart, he is taken to be bound for the one nearest to him.
        (goal, radius_nm), *others = sorted(
            self.enemy_goals, key=lambda one: distance_nm(enemy, one[0])
        )
        others = [one for one in others if distance_nm(goal, one[0]) <= _ONE_GOAL_NM]
        for count, (other, _) in enumerate(others[:3], 2):
            goal = offset(goal, bearing_deg(goal, other), distance_nm(goal, other) / count)
        back_deg, way_nm = bearing_deg(goal, enemy), max(0, distance_nm(enemy, goal) - radius_nm)
        # He may have gone round a forward barrier, but every way that he can take ends at the goal.
        forward = self.approach is not Approach.WAIT and self.view.time_s < self.left_s / 3
        shares = (0.8, 0.65, 0.5, 0.35, 0.2, 0.1) if forward else (0.25, 0.1)
        places = [offset(goal, back_deg, radius_nm + way_nm * share) for share in shares]
        places = [place for place in places if self.is_open(place)]
        in_time = (
            place
            for place in places
            if distance_nm(origin, place) * his_kt <= distance_nm(enemy, place) * own_kt
        )
        return next(in_time, places[-1] if places else None)

    # Routes

    def flanking(self, origin: Point, goal: Point, spare_nm: float) -> list[Point]:
        """By the side that the plan names, as wide as the spare miles allow."""
        side = {Approach.LEFT: -90, Approach.RIGHT: 90}.get(self.approach)
        direct_nm, course = distance_nm(origin, goal), bearing_deg(origin, goal)
        if side is None or spare_nm <= 0:
            return [goal]
        most_nm = (((direct_nm + spare_nm) / 2) ** 2 - (direct_nm / 2) ** 2) ** 0.5
        middle = offset(origin, course, direct_nm / 2)
        for share in (1, 0.5):
            corner = offset(middle, course + side, share * min(most_nm, direct_nm / 2))
            clear = not (land.land_between(origin, corner) or land.land_between(corner, goal))
            if clear and self.is_open(corner):
                return [corner, goal]
        return [goal]

    def passage(
        self,
        origin: Point,
        goal: Point,
        radius_nm: float,
        speed_kt: float,
        danger_nm: float,
        dangers: Sequence[Point] = (),
    ) -> Step:
        """To a goal that must be reached in time. `dangers` are enemies that are located."""
        most_nm = _TIME_TO_USE * speed_kt * self.left_s / 3600 + radius_nm
        spare_nm = most_nm - distance_nm(origin, goal)
        route, reason = [goal], "The shortest way to her goal."
        if self.skilled and spare_nm > 0 and distance_nm(origin, goal) > 2 * radius_nm:
            if dangers or self.approach is Approach.WAIT:
                way = self.mind.belief.safest_way(
                    origin, goal, speed_kt, danger_nm, self.by_temper(6, 4, 2), dangers
                )
                if way[1:] and length_nm([origin, *way]) <= most_nm:
                    route = [*filter(self.is_open, way[:-1]), goal][-6:]
                    reason = "To her goal, round where the enemy is likely to be."
            elif (route := self.flanking(origin, goal, spare_nm))[1:]:
                reason = "To her goal, wide of the track on which he will expect her."
        return Step(f"goto {' '.join(map(written, route))}", reason)

    # Orders that are not repeated

    def in_force(self, name: str) -> list[Command]:
        return self._in_force.get(name, [])

    def helm(self, name: str) -> Command | None:
        return next((one for one in self.in_force(name) if one.subject == HELM), None)

    def doing(self, name: str) -> str:
        return helm.verb if (helm := self.helm(name)) else ""

    def aimed_at(self, name: str) -> str:
        helm = self.helm(name)
        return helm.tracks[0] if helm and helm.tracks else ""

    def guide_of(self, name: str) -> str:
        helm = self.helm(name)
        where = helm.args.get("where") if helm else None
        return where.unit if isinstance(where, Position) else helm.word("guide") if helm else ""

    def bound_for(self, name: str) -> Point | None:
        """The fixed place at which its task ends or is carried out."""
        helm = self.helm(name)
        where = helm and (helm.args.get("where") or helm.positions("route")[-1:])
        where = where[0] if isinstance(where, list) and where else where
        fixed = isinstance(where, Position) and not (where.unit or where.track)
        return where.point if fixed and isinstance(where, Position) else None

    def is_bound(self, name: str, verb: str, point: Point, slack_nm: float) -> bool:
        there = self.bound_for(name) if self.doing(name) == verb else None
        return there is not None and distance_nm(there, point) <= slack_nm

    def task(self, name: str, verb: str, track: str, rest: str, reason: str) -> list[Step]:
        if (self.doing(name), self.aimed_at(name)) == (verb, track):
            return []
        return [Step(" ".join(filter(None, (verb, track, rest))), reason)]

    def send(
        self, name: str, verb: str, point: Point, slack_nm: float, reason: str, rest: str = ""
    ) -> list[Step]:
        """To a place, unless it is already bound for one near it."""
        if self.is_bound(name, verb, point, slack_nm):
            return []
        return [Step(f"{verb} {written(point)} {rest}".strip(), reason)]

    def has_passage(self, name: str, goal: Point, radius_nm: float) -> bool:
        """A scenario's opening order, straight to the goal, is one that the enemy can guess."""
        helm = self.helm(name)
        opening = helm and not self.view.time_s and not helm.positions("route")[1:]
        planned = self.approach is not Approach.DIRECT
        return self.is_bound(name, "goto", goal, radius_nm) and not (opening and planned)

    def unless_straight_already(
        self, name: str, way: Step, goal: Point, radius_nm: float
    ) -> list[Step]:
        is_straight = way.order == f"goto {written(goal)}"
        return [] if is_straight and self.is_bound(name, "goto", goal, radius_nm) else [way]

    def standing(self, name: str, verb: str) -> list[Standing]:
        return [
            one
            for one in self.view.desk.standing
            if one.order.unit == name and any(c.verb == verb for c in one.order.commands)
        ]

    def later(self, name: str, verb: str, order: str, reason: str) -> list[Step]:
        """A timed or conditional order, unless one with that verb is waiting already."""
        return [] if self.standing(name, verb) else [Step(order, reason)]

    def cancel(self, orders: Iterable[Standing], reason: str) -> None:
        self.cancelled += [Advice("", f"cancel {one.order.number}", reason) for one in orders]

    def tactics(self, name: str) -> Tactics:
        return self.view.desk.tactics.get(name, USUAL)

    def prefer(self, name: str, kinds: Sequence[str], reason: str) -> list[Step]:
        """A unit that has a preference keeps it."""
        wanted = self.skilled and kinds and not self.tactics(name).prefer
        return [Step(f"prefer {' then '.join(kinds)}", reason)] if wanted else []

"""Each side's graded result, and when the battle is over."""

from dataclasses import dataclass
from functools import cached_property

from game.core.common.text import listing
from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import UnitState
from game.core.turns.turn import Turn
from game.core.view import Outcome
from game.rulesets.harpoon.book.catalogue import WeaponKind
from game.rulesets.harpoon.engine import engagement, profile
from game.rulesets.harpoon.engine.context import Rules
from game.rulesets.harpoon.setup import Measure, Need, Placement, Result
from game.rulesets.harpoon.state import Craft, World

_NO_THREAT = (
    WeaponKind.TANK,
    WeaponKind.CANNON,
    WeaponKind.BUOY,
    WeaponKind.DECOY,
    WeaponKind.CHAFF,
)
_MOST_NAMED = 6
_NO_RESULT = Result(grade="defeat", points=0)


def outcome(rules: Rules, world: World, turn: Turn, time_is_up: bool) -> Outcome | None:
    sides, playable = rules.scenario.sides, rules.scenario.playable
    weapons = rules.book.weapons
    if not time_is_up and any(
        weapons[one.weapon].kind not in (WeaponKind.SAM, WeaponKind.AAM) for one in world.shots
    ):
        return None
    left = [side for side in playable if _still_in(rules, world, turn, side)]
    score = _Score(rules, world, unopposed=left if len(left) < 2 and not time_is_up else [])
    results = {side: score.earned(side) for side in playable}
    if time_is_up:
        why = "Time is up."
    elif any(result.ends for result in results.values()):
        why = "The battle is decided."
    elif len(left) < 2:
        gone = [sides[side].name for side in results if side not in left]
        why = (
            f"{' and '.join(gone)} {'have' if len(gone) > 1 else 'has'} no force left in the fight."
        )
    elif rules.scenario.ends_when_settled and all(map(score.is_settled, playable)):
        why = "Nothing can change the result now."
    else:
        return None
    best = max(result.points for result in results.values())
    winners = [side for side, result in results.items() if result.points == best > 0]
    losses = [
        f"{sides[side].name} lost {_listed(lost)}."
        for side in sides
        if (lost := [craft for craft in _units(world, side) if _lost(craft)])
    ]
    return Outcome(
        summary=" ".join([why, *losses]),
        grades={side: result.grade for side, result in results.items()},
        winners=winners if len(winners) < len(results) else [],
    )


@dataclass
class _Score:
    rules: Rules
    world: World
    unopposed: list[str]
    """Sides with the sea to themselves. Their ships that have time to arrive count as arrived."""

    def earned(self, side: str) -> Result:
        force = self.rules.setup.sides[side]
        usual = next(filter(self._is_met, force.results), _NO_RESULT)
        secret = filter(self._is_met, force.secret_results if usual.points >= 0 else [])
        return max([usual, *secret], key=lambda result: result.points)

    def is_settled(self, side: str) -> bool:
        """A side with no terms plays for the battle itself, which goes on."""
        force = self.rules.setup.sides[side]
        if not force.results or any(self._fate(one) is None for one in force.secret_results):
            return False
        fates = (self._fate(result) for result in force.results)
        return next((fate for fate in fates if fate is not False), True) is True

    def _is_met(self, result: Result) -> bool:
        return all(need.holds(self._amounts(need)[1]) for need in result.needs)

    def _fate(self, result: Result) -> bool | None:
        """Whether it will be met at the end. None while that is open."""
        fate: bool | None = True
        for need in result.needs:
            least, _, most = self._amounts(need)
            if most < need.at_least or (need.at_most is not None and least > need.at_most):
                return False
            if not (need.holds(least) and need.holds(most)):
                fate = None
        return fate

    def _amounts(self, need: Need) -> tuple[float, float, float]:
        """The least that it could be at the end, what it is now, and the most."""
        if need.test == "unlawful":
            attacks = self.world.unlawful.get(need.side, 0)
            return attacks, attacks, attacks  # With all else settled, nobody has cause to fire.
        least = now = most = whole = 0.0
        for placed in self.rules.setup.sides[need.side].units:
            for name in placed.names if not need.units or placed.name in need.units else ():
                craft = self.world.crafts[f"{need.side}/{name}"]
                if need.only in (None, self.rules.platform(craft).domain):
                    worth = self._worth(need, placed, craft)
                    low, share, high = self._shares(need, placed, craft)
                    least, now, most = least + worth * low, now + worth * share, most + worth * high
                    whole += worth
        scale = 100 / whole if need.measure == Measure.PERCENT and whole else 1
        return round(least * scale, 6), round(now * scale, 6), round(most * scale, 6)

    def _worth(self, need: Need, placed: Placement, craft: Craft) -> float:
        if need.measure == Measure.UNITS:
            return 1
        if need.measure == Measure.TONS:
            return self.rules.platform(craft).tons
        return profile.points(self.rules, craft) if placed.points is None else placed.points

    def _shares(self, need: Need, placed: Placement, craft: Craft) -> tuple[float, float, float]:
        """How much of one unit counts: at least, now and at most."""
        if _lost(craft):
            return (0, 0, 0) if need.test == "arrived" else (1, 1, 1)
        at_risk = self._is_at_risk(craft)
        if need.test == "arrived":
            can = craft.arrived or self._can_arrive(craft)
            has = craft.arrived or (can and craft.side in self.unopposed)
            return craft.arrived and not at_risk, has, can
        share = 0.0
        if need.test == "damaged":
            taken = max(0, craft.harm.points - placed.damage)
            by_degree = need.measure in (Measure.POINTS, Measure.PERCENT)
            hull = profile.points(self.rules, craft)
            share = min(1, taken / hull) if by_degree else bool(taken or craft.harm.disabled)
        return share, share, 1 if at_risk else share

    def _can_arrive(self, craft: Craft) -> bool:
        goal = self.rules.setup.sides[craft.side].objective
        if goal is None or craft.gone or craft.flight or craft.harm.disabled:
            return False
        centre = engagement.centre_of(self.world, craft.side, goal)
        hours = (self.rules.scenario.limit_s - self.world.time_s) / 3600
        run_nm = distance_nm(craft.point, centre) - goal.radius_nm
        platform = self.rules.platform(craft)
        return not goal.at or run_nm <= hours * max(platform.speed_kt, platform.surfaced_kt)

    def _is_at_risk(self, craft: Craft) -> bool:
        endangered = craft.flight or craft.harm.fires or craft.harm.floods or self.world.shots
        return not craft.gone and bool(endangered or self._armed - {craft.side})

    @cached_property
    def _armed(self) -> set[str]:
        """An aircraft may rearm, and a gun's rounds may not be counted."""
        return {
            side
            for side in self.rules.scenario.playable
            for craft in _units(self.world, side)
            if not (craft.gone or _lost(craft))
            if craft.flight
            or _is_loaded(self.rules, craft)
            or any(one.weapon not in craft.stores for one in self.rules.platform(craft).mounts)
        }


def _listed(lost: list[Craft]) -> str:
    """Many aircraft are counted."""
    names = [craft.name for craft in lost if not craft.flight or len(lost) <= _MOST_NAMED]
    planes = len(lost) - len(names)
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return listing(names + [f"{planes} aircraft"] * bool(planes))


def _units(world: World, side: str) -> list[Craft]:
    return [
        craft for craft in world.crafts.values() if craft.side == side and craft.expires_s is None
    ]


def _lost(craft: Craft) -> bool:
    return craft.state == UnitState.LOST or craft.harm.sinks_s is not None


def _still_in(rules: Rules, world: World, turn: Turn, side: str) -> bool:
    return any(
        _counts(rules, world, craft)
        or (_lost(craft) and not craft.flight and turn.loss_is_secret(craft.id))
        for craft in _units(world, side)
    )


def _counts(rules: Rules, world: World, craft: Craft) -> bool:
    """Aircraft count only while armed, and not on a sinking ship. An airfield never does."""
    if craft.gone or _lost(craft) or rules.platform(craft).deck == "runway":
        return False
    if not craft.flight:
        return True
    stranded = craft.state == UnitState.ABOARD and _lost(
        world.crafts[f"{craft.side}/{craft.flight.base}"]
    )
    return _is_loaded(rules, craft) and not stranded


def _is_loaded(rules: Rules, craft: Craft) -> bool:
    weapons = rules.book.weapons
    return any(left and weapons[name].kind not in _NO_THREAT for name, left in craft.stores.items())

"""How the computer steers the vessel that must reach a goal."""

from math import inf

from game.core.geo import land
from game.core.geo.sphere import bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Domain
from game.core.opponent.open_sea import Step, written
from game.rulesets.sbg.book import WeaponKind, run_nm
from game.rulesets.sbg.formulas import mean_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Goal
from game.rulesets.sbg.staff.opponent.evasion import SEEKER_NM
from game.rulesets.sbg.staff.opponent.plan import (
    EARSHOT_NM,
    SILENT_KT,
    SONAR_NM,
    Plan,
)

ALONGSIDE_NM = 5
"""From here a speedboat can be alongside in a turn."""


def run_through(plan: Plan, fit: Fit) -> list[Step]:
    goal = plan.goal
    assert goal
    if fit.craft.orders.submerged and not _is_safer_surfaced(plan, fit):
        steps = plan.speed(fit, SILENT_KT, "The fastest that she runs silent.")
    else:
        steps = plan.speed(fit, fit.form.top_kt, "Every turn at sea is another chance for him.")
        why = "He is close, and has less that can hurt her on the surface than below it."
        steps += [Step(Domain.SURFACE, why)] * fit.craft.orders.submerged
    if detour := _jink(plan, fit, goal) or _turn_away(plan, fit, goal):
        return [*steps, detour]
    if plan.has_passage(fit.name, goal.at, goal.radius_nm):
        return steps
    speed_kt = min(fit.top_kt, SILENT_KT) if fit.form.dives else fit.top_kt
    # Every turn in his reach is a risk too, so she spends only part of her spare time.
    if plan.expert and not _can_slip_past(plan, fit):
        why = "He is sure to find her, so she gives him as few turns as she can."
        straight = Step(f"goto {written(goal.at)}", why)
        return steps + plan.unless_straight_already(fit.name, straight, goal.at, goal.radius_nm)
    found = [one.point for one in plan.enemies if one.point and one.last.domain != Domain.AIR]
    way = plan.passage(fit.craft.point, goal.at, goal.radius_nm, 0.7 * speed_kt, SONAR_NM, found)
    return steps + plan.unless_straight_already(fit.name, way, goal.at, goal.radius_nm)


def _is_safer_surfaced(plan: Plan, fit: Fit) -> bool:
    """An admiral knows a hunter that has no gun, and few missiles."""

    def sinkings(domain: Domain, hull: int) -> float:
        return sum(
            mount.load.get(one.name, inf) * min(1, mean_of(plan.book, one.damage) / hull)
            for form in plan.enemy_forms
            for mount in form.mounts
            for one in mount.weapons
            if domain in one.targets
        )

    close = any(plan.range_nm(fit, one) <= SEEKER_NM for one in plan.enemies)
    below = sinkings(Domain.SUBMARINE, fit.form.of.submerged_hull)
    return plan.expert and close and 2 * sinkings(Domain.SURFACE, fit.form.hull) < below


def _turn_away(plan: Plan, fit: Fit, goal: Goal) -> Step | None:
    """An admiral spends spare time on keeping her from gunboats."""
    here = fit.craft.point
    spare_nm = fit.top_kt * plan.left_s / 3600 - distance_nm(here, goal.at) + goal.radius_nm
    if not (plan.expert and spare_nm > 5 and plan.ships[1:] and fit is plan.guide):
        return None
    for boat in (one for one in plan.held if one.point and not plan.is_wreck(one)):
        form = plan.form_of(boat)
        guns = (
            [one.reach_nm for one in form.weapons.values() if one.kind == WeaponKind.GUN]
            if form
            else []
        )
        closing = 1 < (reach_nm := max(guns, default=0)) < plan.range_nm(fit, boat) < reach_nm + 6
        if closing and (berth := plan.away_from(fit, boat.point or here, run_nm(fit.top_kt))):
            why = "To stay out of gun range while her escorts deal with the boats."
            return Step(f"goto {written(berth)} {written(goal.at)}", why)
    return None


def _can_slip_past(plan: Plan, fit: Fit) -> bool:
    """A way round is worth its time only if he starts well out of earshot."""
    return distance_nm(fit.craft.point, plan.threat(fit)) > EARSHOT_NM + SONAR_NM


def _jink(plan: Plan, fit: Fit, goal: Goal) -> Step | None:
    """A boat steers for where she would have been, and its guns do not reach where she is."""
    here, stride_nm = fit.craft.point, run_nm(fit.top_kt)
    boats = [one for one in plan.held if "speedboat" in one.last.words and not plan.is_wreck(one)]
    if not (plan.skilled and any(plan.range_nm(fit, one) < ALONGSIDE_NM for one in boats)):
        return None
    to_go_nm = distance_nm(here, goal.at) - goal.radius_nm
    if not stride_nm < to_go_nm < 0.9 * fit.top_kt * plan.left_s / 3600:
        return None
    course_deg = fit.craft.markers.course_deg
    off_deg = turn_deg(course_deg, bearing_deg(here, goal.at))
    change_deg = min(44, max(38, abs(off_deg) + 21)) * (1 if off_deg >= 0 else -1)
    if plan.expert and to_go_nm < 0.7 * fit.top_kt * plan.left_s / 3600:
        # A hard turn costs a quarter of her way, and throws off boats on both sides of her.
        change_deg = min(75, max(55, abs(off_deg) + 28)) * (1 if off_deg >= 0 else -1)
    corner = offset(here, course_deg + change_deg, 1.5 * stride_nm)
    if not plan.is_open(corner) or land.land_between(here, corner):
        return None
    why = "A new course each turn keeps the boats from laying her alongside."
    return Step(f"goto {written(corner)} {written(goal.at)}", why)

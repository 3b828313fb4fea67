"""The computer's emission control. A side rolls once for each enemy, so one radar is enough."""

from game.core.knowledge.contacts import Domain
from game.core.opponent.open_sea import Step
from game.rulesets.sbg.formulas import bands
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import Plan

PING_NM = 4
"""Farther off, pinging hears no better than listening."""


def sensor_orders(plan: Plan, fit: Fit) -> list[Step]:
    orders, steps = fit.craft.orders, []
    if fit.radar_for(Domain.SURFACE) and not fit.form.dives:
        on, reason = _radar(plan, fit)
        steps += [Step(f"radar {'on' if on else 'off'}", reason)] * (orders.radar != on)
    if "A" in fit.form.of.sonars and not fit.form.dives:
        boats = [one for one in plan.enemies if one.last.domain == Domain.SUBMARINE]
        near = any(plan.range_nm(fit, one) <= PING_NM for one in boats)
        if near and not orders.sonar:
            steps.append(Step("sonar active", "A submarine is close enough for pinging to help."))
        elif orders.sonar and not near:
            steps.append(Step("sonar passive", "No submarine is known to be close."))
    return steps


def _radar(plan: Plan, fit: Fit) -> tuple[bool, str]:
    if not plan.skilled:
        return not fit.form.civilian, "To find the enemy."
    quiet = False, "She is harder to find with it off, and still hears his."
    if fit.form.civilian or not (fit.form.weapons or fit.form.flies):
        return quiet
    if plan.air_threat and fit is _best_radar(plan, "air"):
        return True, "One radar watches for aircraft for the whole force."
    if fit.form.role in ("AEW", "fighter"):
        return True, "To find his aircraft."
    if not fit.form.flies and fit is not _best_radar(plan, "surface"):
        return quiet
    # Only in its nearest band does a radar gain more than it gives away.
    near_nm = bands(plan.book.radars[fit.radar_for(Domain.SURFACE)], True)[0][1]
    chance = plan.mind.belief.of("surface").chance_within(fit.craft.point, near_nm)
    if chance >= plan.by_temper(0.6, 0.4, 0.2) or (fit.craft.orders.radar and chance >= 0.1):
        return True, "An unlocated ship may be within its best range."
    return quiet


def _best_radar(plan: Plan, domain: str) -> Fit | None:
    def merit(fit: Fit) -> tuple[float, bool, int]:
        radar = fit.radar_for(Domain.AIR if domain == Domain.AIR else Domain.SURFACE)
        reach_nm = bands(plan.book.radars[radar], True)[0][1] if radar else 0
        return reach_nm, fit is not plan.ward, fit.form.hull

    shore = [one for one in plan.force.values() if one.form.ashore]
    return max((one for one in plan.ships + shore if one.form.weapons), key=merit, default=None)

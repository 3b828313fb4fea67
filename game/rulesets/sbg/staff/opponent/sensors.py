"""The computer's emission control. A side rolls once for each enemy, so one radar is enough."""

from functools import cached_property

import numpy as np

from game.core.belief.chart import Figures, Places
from game.core.knowledge.contacts import Domain
from game.core.opponent.open_sea import Step
from game.rulesets.sbg.formulas import bands
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import Plan

PING_NM = 4
"""Farther off, pinging hears no better than listening."""


class Emissions:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.watchers = [
            one
            for one in plan.force.values()
            if one.active and not one.form.flies and one.radar_for(Domain.SURFACE)
        ]

    def orders(self, fit: Fit) -> list[Step]:
        plan, orders, steps = self.plan, fit.craft.orders, []
        if fit.radar_for(Domain.SURFACE) and not fit.form.dives:
            on, reason = self._radar(fit)
            steps += [Step(f"radar {'on' if on else 'off'}", reason)] * (orders.radar != on)
        if "A" in fit.form.of.sonars and not fit.form.dives:
            boats = [one for one in plan.enemies if one.last.domain == Domain.SUBMARINE]
            near = any(plan.range_nm(fit, one) <= PING_NM for one in boats)
            if near and not orders.sonar:
                why = "A submarine is close enough for pinging to help."
                steps.append(Step("sonar active", why))
            elif orders.sonar and not near:
                steps.append(Step("sonar passive", "No submarine is known to be close."))
        return steps

    def _radar(self, fit: Fit) -> tuple[bool, str]:
        plan = self.plan
        if not plan.skilled:
            return not fit.form.civilian, "To find the enemy."
        if plan.air_threat and fit is self._air_guard:
            return True, "One radar watches for aircraft for the whole force."
        if plan.blind and self._is_in_company(fit):
            return True, "In close company at night, she risks a collision without it."
        if fit.form.role in ("AEW", "fighter"):
            return True, "To find his aircraft."
        if self._is_worth_it(fit) if fit.form.flies else fit is self._lookout:
            return True, "An unlocated ship may be within its best range."
        return False, "She is harder to find with it off, and still hears his."

    def _is_in_company(self, fit: Fit) -> bool:
        """One radar between two ships is enough, so the guide's can stay off."""
        plan = self.plan
        return fit is not plan.guide and plan.doing(fit.name) == "station" and fit in plan.ships

    @cached_property
    def _air_guard(self) -> Fit | None:
        def merit(fit: Fit) -> tuple[float, bool, int]:
            reach_nm = bands(self.plan.book.radars[fit.radar_for(Domain.AIR)], True)[0][1]
            return reach_nm, fit is not self.plan.ward, fit.form.hull

        guards = (one for one in self.watchers if one.radar_for(Domain.AIR) and one.form.weapons)
        return max(guards, key=merit, default=None)

    @cached_property
    def _lookout(self) -> Fit | None:
        """The one whose radar adds most. One that is on already keeps the duty if it can."""
        able = [one for one in self.watchers if one.form.weapons and one is not self.plan.ward]
        best = max(
            able, key=lambda one: self._gain(one) * (1 + one.craft.orders.radar), default=None
        )
        return best if best and self._is_worth_it(best) else None

    def _is_worth_it(self, fit: Fit) -> bool:
        """Where losses count for nothing, almost any gain is."""
        least = 0.02 if self.plan.bars_the_way else self.plan.by_temper(0.16, 0.1, 0.05)
        return self._gain(fit) >= least / (1 + 2 * fit.craft.orders.radar)

    def _gain(self, fit: Fit) -> float:
        """How much likelier the side is to find a silent ship with this radar on."""
        weights = self._sought[1]
        if not len(weights):
            return 0
        others = [odds for name, odds in self._listening.items() if name != fit.name]
        on, off = (np.max([self._odds(fit, active), *others], axis=0) for active in (True, False))
        return float(np.average(on - off, weights=weights))

    @cached_property
    def _sought(self) -> tuple[Places, Figures]:
        places, weights = self.plan.sought.of("surface").samples()
        return places[::5], weights[::5] + 1e-9

    @cached_property
    def _listening(self) -> dict[str, Figures]:
        return {one.name: self._odds(one, False) for one in self.watchers}

    def _odds(self, fit: Fit, active: bool) -> Figures:
        book, chart = self.plan.book, self.plan.mind.belief.chart
        away_nm = np.abs(self._sought[0] - chart.place(fit.craft.point))
        rows = bands(book.radars[fit.radar_for(Domain.SURFACE)], active)
        odds = [(21 - needs + book.search.radar_modifiers.passive_target) / 20 for needs, _ in rows]
        return np.select([away_nm <= nm for _, nm in rows], odds, 0)

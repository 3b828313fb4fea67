"""The computer's fire: salvos sized to get through a ship's defences, all in one turn."""

from collections import Counter
from functools import cached_property
from math import ceil

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Contact, Domain
from game.core.opponent.mind import Temperament
from game.core.opponent.open_sea import Step
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import TURN_S, Form, Weapon, WeaponKind
from game.rulesets.sbg.formulas import Aimer, attack_need, mean_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import RUNNER, Plan, is_antiship, missiles_of

MOST_ROUNDS = 20
"""In one order."""
_SHOT_DOWN = 0.55
"""Missiles stopped by each defensive shot, about."""
_SPENT_AFTER_S = 2 * TURN_S
"""A ship that has been in sight this long has probably fired what she has."""


class FirePlan:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.ships = [one for one in plan.held if one.last.domain in (Domain.SURFACE, Domain.LAND)]
        self.ships = [one for one in self.ships if "speedboat" not in one.last.words]
        self.booked: Counter[str] = Counter()
        self.ready = sum(
            fit.per_turn(weapon)
            for fit in plan.force.values()
            if fit.active
            for weapon in missiles_of(fit)
        )

    def orders(self, fit: Fit) -> list[Step]:
        plan, steps = self.plan, []
        if not (fit.form.weapons and (plan.skilled or plan.held)):
            return []
        if not any(one.verb == "engage" for one in plan.in_force(fit.name)):
            order = "engage largest" if fit.form.strikes or plan.bars_the_way else "engage"
            steps.append(Step(order, "To fire in the very turn that an enemy is found."))
        if plan.runner and plan.runner.role in ("freighter", "oiler"):
            steps += plan.prefer(fit.name, ["merchants"], "Only stopping his convoy wins.")
        if not plan.skilled or not fit.active or fit.cannot_attack:
            return steps
        if not fit.form.flies:
            steps += self._defence(fit) + self._first_sighting(fit) + self._long_shot(fit)
        return steps + self._salvos(fit) + self._second_battery(fit)

    def _defence(self, fit: Fit) -> list[Step]:
        orders, steps = fit.craft.orders, []
        sams = [one for one in fit.arms_against(Domain.MISSILE) if one.is_sam]
        if not any(fit.per_turn(one) > 1 for one in sams):
            return []
        # In company, a first small salvo would draw the fire that a second one needs.
        if orders.per_missile != 2 and len(self.plan.ships) == 1:
            steps.append(Step("defend with 2", "She has no consort to stop what she misses."))
        if self.plan.air_threat and orders.flak_rounds == 1:
            reach_nm = max(one.reach_nm for one in sams + fit.arms_against(Domain.AIR))
            steps.append(Step(f"flak within {reach_nm:g} nm with 2", "To stop a raid early."))
        return steps

    # Missiles

    def _hits_needed(self, weapon: Weapon, form: Form, dealt: int = 0) -> float:
        """In missiles that get past the defences."""
        book = self.plan.book
        chance = max(0.05, attack_need(book, weapon, Aimer(), form.of.ecm).chance_pct / 100)
        return ceil(max(1, form.hull - dealt) / mean_of(book, weapon.damage)) / chance

    def _stopped(self, target: Contact) -> float:
        """How many missiles she and her consorts can bring down in a turn."""
        shots = 0.0
        for ship in self.ships:
            form = self.plan.form_of(ship)
            apart_nm = distance_nm(ship.point, target.point) if ship.point and target.point else 0
            for mount in form.mounts if form else ():
                if any(one.is_sam and one.reach_nm >= apart_nm for one in mount.weapons):
                    shots += mount.rof
                elif ship is target and mount.weapons[0].kind == WeaponKind.CIWS:
                    shots += mount.rof / 2
        return shots * _SHOT_DOWN

    def _needed(self, weapon: Weapon, target: Contact) -> int:
        form = self.plan.form_of(target)
        hits = self._hits_needed(weapon, form, self.plan.dealt(target)) if form else 1
        return ceil(hits + self._stopped(target))

    def _worth(self, weapon: Weapon, target: Contact) -> tuple[bool, bool, float]:
        """Points for each missile, if the whole force fires at her."""
        plan, needed, stopped = self.plan, self._needed(weapon, target), self._stopped(target)
        fired = min(needed, self.ready)
        share = max(0.2 * fired, fired - stopped) / (needed - stopped)
        points = max(1, tactics.hull_of(plan.book, target) - plan.dealt(target))
        form = plan.form_of(target)
        if plan.goal and form:
            # Points count for nothing: only what could stop her does.
            points = sum(
                one.kind != WeaponKind.CIWS and not one.is_sam for one in form.weapons.values()
            )
        return plan.is_runner(target), bool(self.booked[target.track]), points * share / fired

    def _salvos(self, fit: Fit) -> list[Step]:
        plan, steps = self.plan, []
        busy: Counter[int] = Counter()
        if self._awaited:
            return []
        for weapon in sorted(missiles_of(fit), key=lambda one: -fit.per_turn(one)):
            targets = [
                one
                for one in self.ships
                if plan.range_nm(fit, one) <= weapon.reach_nm
                and not tactics.unsuited(weapon, one)
                and (plan.is_runner(one) or self.booked[one.track] < self._needed(weapon, one))
            ]
            left = min(self._free_rounds(fit, weapon, busy), self._spare(fit, weapon))
            for target in sorted(targets, key=lambda one: self._worth(weapon, one), reverse=True):
                wanted = self._needed(weapon, target) - self.booked[target.track]
                rounds = left if plan.is_runner(target) else min(left, wanted)
                if rounds <= 0:
                    break
                left -= rounds
                self.booked[target.track] += rounds
                why = (
                    RUNNER
                    if plan.is_runner(target)
                    else ("The force's missiles do most if they reach her in one turn.")
                )
                steps.append(
                    Step(f"fire {min(rounds, MOST_ROUNDS)} {weapon.name} at {target.track}", why)
                )
        return [] if any(one.verb == "fire" for one in plan.in_force(fit.name)) else steps

    def _free_rounds(self, fit: Fit, weapon: Weapon, busy: Counter[int]) -> int:
        """Less the rate of fire that its other weapons have taken."""
        rounds = 0
        for place, mount in enumerate(fit.form.mounts):
            taken = min(fit.rounds(place, weapon), mount.rof - busy[place])
            busy[place] += taken
            rounds += taken
        return rounds

    @cached_property
    def _awaited(self) -> Form | None:
        """The ship that the missiles are kept for, until she is found or half the time is gone."""
        plan = self.plan
        forms = [one for one in plan.enemy_forms if not (one.flies or one.dives or one.ashore)]
        prize = plan.runner or max(forms, key=lambda one: one.hull, default=None)
        if prize is None or prize.dives or prize.hull < 3 or plan.view.time_s > plan.left_s:
            return None
        worthy = (one for one in self.ships if 3 * tactics.hull_of(plan.book, one) >= prize.hull)
        found = any(map(plan.is_runner, self.ships)) if plan.runner else any(worthy)
        return None if found or plan.goal else prize

    def _first_sighting(self, fit: Fit) -> list[Step]:
        """A launcher that can also defend attacks on a first sighting only if set beforehand."""
        plan, missiles, prize = self.plan, missiles_of(fit), self._awaited
        waiting = [one for one in plan.standing(fit.name, "fire") if one.order.when]
        modes, steps = fit.craft.orders.directors, []
        stands_to = missiles and prize and not (plan.air_threat or plan.ward or self.ships)
        if "attack" in modes.values() and not stands_to:
            steps.append(Step("directors auto", "Her launchers are needed for defence."))
        if not (missiles and prize):
            plan.cancel(waiting, "The salvo that it waited to fire is no longer wanted.")
            if self._reserves_are_its_own and plan.tactics(fit.name).reserves:
                steps.append(Step("keep no reserve", "There is nothing left to wait for."))
            return steps
        weapon, held_back = max(missiles, key=fit.per_turn), 0
        if stands_to:
            launchers = [
                (mount.director, fit.rounds(place, weapon))
                for place, mount in enumerate(fit.form.mounts)
                if mount.control == "A or D" and fit.rounds(place, weapon) > 1
            ]
            kept = plan.temperament is not Temperament.BOLD and len(launchers) > 1
            held_back = launchers[-1][1] if kept else 0
            steps += [
                Step(f"director {name} attack", "To fire in the turn that he is found.")
                for name, _ in launchers[: len(launchers) - kept]
                if modes.get(name) != "attack"
            ]
        if not waiting and (rounds := min(MOST_ROUNDS, self._spare(fit, weapon))):
            salvo = f"fire {min(rounds, fit.per_turn(weapon) - held_back)} {weapon.name}"
            order = f"when {prize.role} within {weapon.reach_nm:g} nm then {salvo}"
            steps.append(Step(order, "One large salvo gets through where small ones do not."))
        if self._reserves_are_its_own and weapon.name not in plan.tactics(fit.name).reserves:
            keep = f"keep {min(fit.stores[weapon.name], fit.per_turn(weapon))} {weapon.name}"
            steps.append(Step(f"{keep} in reserve", f"They are for his {prize.role}."))
        return steps

    @property
    def _reserves_are_its_own(self) -> bool:
        """A player's are kept."""
        return self.plan.mind.commands is None

    def _spare(self, fit: Fit, weapon: Weapon) -> int:
        left = fit.stores[weapon.name]
        return (
            left
            if self._reserves_are_its_own
            else self.plan.tactics(fit.name).spare(weapon.name, left)
        )

    def _long_shot(self, fit: Fit) -> list[Step]:
        """A long-running homer can be sent from outside a frigate's best hearing."""
        plan = self.plan
        if any(one.of.fast_craft or one.role == "speedboat" for one in plan.enemy_forms):
            return []
        named = [one.word("weapon") for one in plan.in_force(fit.name) if one.verb == "engage"]
        return [
            Step(
                f"engage ships with {weapon.name} within {0.8 * weapon.reach_nm:.0f} nm",
                "To fire before he can hear her well.",
            )
            for weapon in fit.arms_against(Domain.SURFACE)
            if weapon.guidance == "homing" and weapon.reach_nm >= 20 and weapon.name not in named
        ]

    def _second_battery(self, fit: Fit) -> list[Step]:
        """With no anti-ship missiles left, and little to fear, she turns her SAMs on ships."""
        plan = self.plan
        if fit.form.flies or missiles_of(fit) or plan.air_threat or plan.is_ahead:
            return []

        def is_spent(ship: Contact) -> bool:
            form = plan.form_of(ship)
            armed = form is None or any(map(is_antiship, form.weapons.values()))
            return not armed or plan.view.time_s - ship.first_s >= _SPENT_AFTER_S

        if not all(map(is_spent, self.ships)) or any(
            one.last.domain == Domain.MISSILE and one.held for one in plan.view.contacts
        ):
            return []
        steps = []
        for weapon in (one for one in fit.arms_against(Domain.SURFACE) if one.is_sam):
            spare = self._spare(fit, weapon) - int(plan.by_temper(4, 3, 2))
            near = [one for one in self.ships if plan.range_nm(fit, one) <= weapon.reach_nm]
            if near and (rounds := min(spare, fit.per_turn(weapon))) > 0:
                target = min(near, key=lambda one: (not plan.is_runner(one), self._stopped(one)))
                why = "She has no anti-ship missiles left, and can spare these."
                steps.append(Step(f"fire {rounds} {weapon.name} at {target.track}", why))
        return [] if any(one.verb == "fire" for one in plan.in_force(fit.name)) else steps

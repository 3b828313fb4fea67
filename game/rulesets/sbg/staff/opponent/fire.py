"""The computer's fire: salvos sized to get through a ship's defences, all in one turn."""

from collections import Counter
from functools import cached_property
from math import ceil

from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.knowledge.contacts import Contact, Domain
from game.core.knowledge.events import EventKind
from game.core.opponent.mind import Temperament
from game.core.opponent.open_sea import Step
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import TURN_S, Form, Weapon, WeaponKind
from game.rulesets.sbg.formulas import Aimer, attack_need, in_arc, mean_of
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.staff.opponent.plan import RUNNER, Plan, is_antiship, missiles_of

MOST_ROUNDS = 20
"""In one order."""
_SHOT_DOWN = 0.55
"""Missiles stopped by each defensive shot, about."""
_SPENT_AFTER_S = 2 * TURN_S
"""A ship that has been in sight this long has probably fired what she has."""


def is_for_one_weapon(order: str) -> bool:
    return order.startswith("engage") and " with " in order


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
        steps += self._doctrine(fit)
        if not fit.form.flies:
            steps += self._defence(fit) + self._first_sighting(fit)
        return steps + self._salvos(fit) + self._second_battery(fit) + self._guns(fit)

    def _guarding(self, fit: Fit) -> list[str]:
        """The director of an escort's only SAM launcher, which an attack would take off guard."""
        plan = self.plan
        launchers = [one for one in fit.form.mounts if any(w.is_sam for w in one.weapons)]
        if not (plan.goal and plan.missile_threat) or len(launchers) != 1:
            return []
        return [one.director for one in launchers if one.control == "A or D"]

    def _defence(self, fit: Fit) -> list[Step]:
        orders, guarding = fit.craft.orders, self._guarding(fit)
        steps = [
            Step(f"director {name} defend", "Her one launcher cannot both attack and defend.")
            for name in guarding
            if orders.directors.get(name) != "defend"
        ]
        if (
            self.plan.goal
            and not self.plan.missile_threat
            and "defend" in orders.directors.values()
        ):
            steps.append(Step("directors auto", "He has no missiles left to fear."))
        sams = [one for one in fit.arms_against(Domain.MISSILE) if one.is_sam]
        if not any(fit.per_turn(one) > 1 for one in sams):
            return steps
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
        if hits < 2 and not self.plan.is_runner(target) and self._is_thrifty:
            hits = 1
        return ceil(hits + self._stopped(target))

    @cached_property
    def _is_thrifty(self) -> bool:
        """With few missiles for many small targets, a second goes only if the first has missed."""
        plan = self.plan
        left = sum(fit.stores[one.name] for fit in plan.force.values() for one in missiles_of(fit))
        unlocated = sum(one.count for one in plan.mind.belief.of("surface").clouds)
        return left < 2 * (len(self.ships) + unlocated)

    def _worth(self, weapon: Weapon, target: Contact) -> tuple[bool, bool, float]:
        """Points for each missile, if the whole force fires at her."""
        plan, needed, stopped = self.plan, self._needed(weapon, target), self._stopped(target)
        fired = min(needed, self.ready)
        share = max(0.2 * fired, fired - stopped) / (needed - stopped)
        points = plan.points_left(target)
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
            taken *= mount.director not in self._guarding(fit)
            busy[place] += taken
            rounds += taken
        return rounds

    @cached_property
    def _awaited(self) -> Form | None:
        """The ship that the missiles are kept for, until she is found or half the time is gone."""
        plan = self.plan
        prize = plan.runner or max(plan.surface_forms, key=lambda one: one.hull, default=None)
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
            all_in = plan.expert or plan.temperament is Temperament.BOLD
            kept = not all_in and len(launchers) > 1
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
            most = fit.stores[weapon.name] if plan.runner else fit.per_turn(weapon)
            keep = f"keep {min(fit.stores[weapon.name], most)} {weapon.name}"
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

    def _doctrine(self, fit: Fit) -> list[Step]:
        """Standing orders for the weapons that a plain `engage` would use badly."""
        plan = self.plan
        named = [one.word("weapon") for one in plan.in_force(fit.name) if one.verb == "engage"]
        weapons = (one for one in fit.arms_against(Domain.SURFACE) if one.name not in named)
        return [step for weapon in weapons if (step := self._standing_order(fit, weapon))]

    def _standing_order(self, fit: Fit, weapon: Weapon) -> Step | None:
        plan, name = self.plan, weapon.name
        if is_antiship(weapon):
            small = plan.surface_forms and all(one.hull < 3 for one in plan.surface_forms)
            if plan.expert and small and fit.per_turn(weapon) > 1 and self._is_thrifty:
                return Step(
                    f"engage largest with 1 {name}", "He has more boats than we have pairs."
                )
        if weapon.kind != WeaponKind.TORPEDO or any(
            one.of.fast_craft or one.role == "speedboat" for one in plan.enemy_forms
        ):
            return None
        if weapon.guidance == "homing":
            reach = f"within {0.95 * weapon.reach_nm:.0f} nm"
            if plan.expert and plan.goal:
                why = "Each that she hears drives her off for a while."
                return Step(f"engage ships with 1 {name} {reach}", why)
            return Step(
                f"engage ships with {name} {reach}", "To fire before his own weapons reach."
            )
        if plan.expert and plan.submarine_threat and Domain.SUBMARINE in weapon.targets:
            why = "A submarine that is missed fires back."
            return Step(f"engage with {min(2, fit.per_turn(weapon))} {name}", why)
        return None

    def _guns(self, fit: Fit) -> list[Step]:
        """Left to `engage`, a gun stays on the nearest, though she be a wreck or out of its arc."""
        plan, here, steps = self.plan, fit.craft.point, []
        ships = [one for one in plan.held if one.last.domain == Domain.SURFACE and one.point]
        if fit.form.flies or not (plan.goal and ships[1:]):
            return []
        ships.sort(key=lambda one: plan.range_nm(fit, one))
        for gun in (one for one in fit.arms_against(Domain.SURFACE) if one.kind == WeaponKind.GUN):
            arcs = [one.arc for one in fit.form.mounts if gun in one.weapons]
            for ship in (one for one in ships if not plan.is_wreck(one)):
                relative_deg = bearing_deg(here, ship.point or here) - fit.craft.markers.course_deg
                if any(in_arc(plan.book, arc, relative_deg) for arc in arcs):
                    if ship is not ships[0] and plan.range_nm(fit, ship) <= gun.reach_nm:
                        why = "The nearest on which the gun bears that can still do harm."
                        rounds = sum(in_arc(plan.book, arc, relative_deg) for arc in arcs)
                        steps.append(Step(f"fire {rounds} {gun.name} at {ship.track}", why))
                    break
        return [] if any(one.verb == "fire" for one in plan.in_force(fit.name)) else steps

    @cached_property
    def _has_his_salvo(self) -> bool:
        """An admiral counts the rounds that have come in since he last looked."""
        fires = (one.fire for one in self.plan.view.events if one.kind == EventKind.ATTACK)
        rounds = sum(one.rounds for one in fires if one)
        arms = (
            count
            for ship in self.ships
            if (form := self.plan.form_of(ship))
            for mount in form.mounts
            for name, count in mount.load.items()
            if is_antiship(self.plan.book.weapons[name])
        )
        return self.plan.expert and rounds > 0 and 2 * rounds >= sum(arms)

    def _second_battery(self, fit: Fit) -> list[Step]:
        """With no anti-ship missiles left, and little to fear, she turns her SAMs on ships."""
        plan = self.plan
        if fit.form.flies or plan.air_threat or (missiles_of(fit) and not self._has_his_salvo):
            return []
        if self._guarding(fit) or (plan.is_ahead and not plan.expert):
            return []

        def is_spent(ship: Contact) -> bool:
            form = plan.form_of(ship)
            armed = form is None or any(map(is_antiship, form.weapons.values()))
            return (
                not armed
                or self._has_his_salvo
                or plan.view.time_s - ship.first_s >= _SPENT_AFTER_S
            )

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
                if missiles_of(fit):
                    why = "He has fired his salvo, and these draw his defences from hers."
                steps.append(Step(f"fire {rounds} {weapon.name} at {target.track}", why))
        return [] if any(one.verb == "fire" for one in plan.in_force(fit.name)) else steps

"""The computer opponent. It writes the same orders as a player, from the same view."""

from game.core.contacts import Contact
from game.core.dice import Dice
from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.view import View
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.staff.air_plan import AirPlan
from game.rulesets.harpoon.staff.own import Own
from game.rulesets.harpoon.staff.plan import said

THREAT_NM = 12


def orders(book: Book, view: View, dice: Dice) -> str:
    plan = _FleetPlan(book, view, dice)
    return "\n".join(line for own in plan.force for line in plan.lines_for(own))


class _FleetPlan(AirPlan):
    def lines_for(self, own: Own) -> list[str]:
        if own.unit.point is None:
            return []
        kind = own.platform.kind
        armed = bool(own.unit.names["weapon"])
        commands = ["weapons free"] if armed and own.word("weapons") != "free" else []
        if kind == "site":
            commands += self._radar(own, True)
        elif own.platform.flies:
            commands += self._aircraft(own)
        elif kind == "submarine":
            commands += self._submarine(own)
        else:
            commands += self._ship(own)
        return [f"{own.name}: {command}" for command in commands]

    def _ship(self, own: Own) -> list[str]:
        commands = (
            ["flood magazines"] if own.unit.facts["ablaze"] and own.unit.names["weapon"] else []
        )
        if own is self.charge or own.platform.kind == "merchant":
            if own is not self.charge and self.charge and own.name in self.tasks:
                return commands
            there = (
                self.objective
                and own.unit.point
                and distance_nm(own.unit.point, self.objective[0]) < 1
            )
            return commands + (
                self._task(own, "goto", said(self.objective[0]))
                if self.objective and not there
                else []
            )
        commands += self._sonar(own)
        missiles = [one for one in own.weapons("surface") if one.kind in ("missile", "guided")]
        enemy, boat = self._nearest(own, "surface"), self._nearest(own, "submarine")
        commands += self._radar(
            own,
            bool(self.charge or self.contacts)
            or own.platform.size != "small"
            or bool(own.unit.facts["radar"]),
        )
        if boat and own.weapons("submarine") and (own.range_nm(boat) or 0) <= 20:
            return commands + self._task(own, "attack", track=boat.track)
        if not missiles and own.platform.role == "missile boat" and not self._in_flight(own):
            return commands + self._task(own, "withdraw")
        if missiles and missiles[0].kind == "missile" and not (enemy and own.range_nm(enemy)):
            commands += self._blind_shot(own, missiles[0], enemy)
        if (
            enemy
            and own.weapons("surface")
            and (missiles or not self.charge or (own.range_nm(enemy) or 999) <= THREAT_NM)
        ):
            return commands + self._task(own, "attack", track=enemy.track)
        stranger = self._nearest(own, "surface", hostile=False)
        if stranger and stranger.held and not self.charge and stranger.track not in self._claimed:
            self._claimed.append(stranger.track)
            return (
                commands
                + self._speed(own, 30)
                + self._task(own, "close", "until identified", stranger.track)
            )
        if self.charge:
            return commands + (
                []
                if own.name in self.tasks and self.tasks[own.name].verb != "attack"
                else self._task(own, "screen", self.charge.name)
            )
        if self.objective and not self.expected:
            return commands + self._task(own, "goto", said(self.objective[0]))
        return commands + self._speed(own, 28) + self._seek(own)

    def _blind_shot(self, own: Own, missile: Weapon, enemy: Contact | None) -> list[str]:
        """With no fix and no neutrals about, a boat fires down a bearing sooner than die loaded."""
        if len(self.view.sides) > 2 or self._in_flight(own) or own.unit.point is None:
            return []
        left = own.unit.stores[missile.name]
        heard = enemy is not None and enemy.held and enemy.last.observer == own.name
        if enemy and heard and (enemy.last.bearings[0].reach or 999) <= missile.range_nm:
            return [f"fire {min(2, left)} {missile.name} at {enemy.track}"]
        hunted = any(event.kind in ("signal", "attack") for event in self.view.events) or any(
            c.last.domain == "air" for c in self.contacts
        )
        guess = self._guess(own)
        if not (guess and hunted and own.platform.role == "missile boat"):
            return []
        salvo = f"{missile.name} bearing {bearing_deg(own.unit.point, guess):03.0f}"
        if distance_nm(own.unit.point, guess) <= missile.range_nm * 0.85:
            return [f"fire {min(2, left)} {salvo}"]
        waiting = any(s.order.when and s.order.unit == own.name for s in self.view.desk.standing)
        near = distance_nm(own.unit.point, guess) <= missile.range_nm * 1.5
        return [f"when incoming then fire {left} {salvo}"] if near and not waiting else []

    def _in_flight(self, own: Own) -> bool:
        return any(unit.parent == own.name and not unit.takes_orders for unit in self.view.units)

    def _sonar(self, own: Own) -> list[str]:
        water_m, sonars = self.view.picture.facts["water_m"], own.sensors("sonar")
        hunting = (
            any(one.word("loadout") in ("asw", "charges") for one in self.force)
            or own.platform.kind == "submarine"
        )
        commands = []
        if (
            hunting
            and any(one.towed for one in sonars)
            and not own.unit.facts["array"]
            and isinstance(water_m, int)
            and water_m >= 100
        ):
            commands.append("array out")
        if (
            hunting
            and own.platform.kind == "ship"
            and any(one.active_nm for one in sonars)
            and not own.unit.facts["sonar"]
        ):
            commands.append("sonar active")
        return commands

    def _submarine(self, own: Own) -> list[str]:
        commands, charge_pct = self._sonar(own), own.unit.fuel_pct
        enemy = self._nearest(own, "submarine", "surface", "unknown", fixed=True) or self._nearest(
            own, "submarine", "surface", "unknown"
        )
        enemy = enemy or self._nearest(own, "submarine", "surface", "unknown", hostile=False)
        range_nm = own.range_nm(enemy) if enemy else None
        if charge_pct is not None:
            snorkel = (
                charge_pct < (60 if own.unit.facts["snorkel"] else 15) and (range_nm or 99) > 8
            )
            if snorkel != own.unit.facts["snorkel"]:
                commands += ["snorkel on"] if snorkel else ["snorkel off", "depth shallow"]
        if not own.weapons("surface") and not own.weapons("submarine"):
            return commands + self._task(own, "withdraw")
        if enemy and enemy.identity == "hostile" and own.weapons(enemy.last.domain):
            hurry = enemy.last.domain == "surface" and (range_nm or 99) > 6
            return (
                commands
                + self._speed(own, (8 if own.platform.battery else 14) if hurry else 8)
                + self._task(own, "attack", track=enemy.track)
            )
        if enemy and enemy.held:
            return commands + self._speed(own, 8) + self._task(own, "close", "to 3 nm", enemy.track)
        if self.objective:
            return commands + self._speed(own, 8) + self._task(own, "goto", said(self.objective[0]))
        return commands + self._speed(own, 5 if own.platform.battery else 8) + self._seek(own)

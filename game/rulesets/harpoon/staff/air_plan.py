"""How the computer opponent uses its aircraft."""

from game.core.contacts import Contact
from game.core.geo.sphere import bearing_deg, offset
from game.core.navigation.reckoning import reckon
from game.rulesets.harpoon import arms
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.staff.own import Own
from game.rulesets.harpoon.staff.plan import Plan, said

SUPPRESSION_S = 900
"""How long bombers wait for the radars to be dealt with."""


class AirPlan(Plan):
    def _aircraft(self, own: Own) -> list[str]:
        platform, task = own.platform, self.tasks.get(own.name)
        if own.unit.facts["returning"] or (
            task and task.verb in ("strike", "escort", "refuel", "return", "cap")
        ):
            return []
        strikers = [w for w in own.weapons("surface") if w.kind not in ("cannon", "sam")]
        if platform.noise_jammer:
            return self._jamming(own)
        if strikers:
            return self._striker(own)
        if own.weapons("air"):
            return self._fighter(own)
        if own.word("loadout") in ("asw", "charges"):
            return self._hunter(own)
        if platform.tanker != "none":
            return []
        if (
            platform.loadouts.get(own.word("loadout"), {}).keys() - {"tank"}
            and own.unit.state == "active"
        ):
            return self._task(own, "return")
        return self._scout(own)

    def _striker(self, own: Own) -> list[str]:
        weapon, enemy = own.weapons("surface")[0], self._nearest(own, "surface", fixed=True)
        if own.platform.kind == "helicopter":
            if enemy and (own.range_nm(enemy) or 0) <= own.platform.range_nm / 3:
                return self._radar(own, True) + self._task(own, "attack", track=enemy.track)
            return self._scout(own) if own.unit.state == "active" or not self._scouts() else []
        enemy = enemy or self._land_target(own, weapon)
        airborne = [one for one in self.force if one.platform.flies and one.unit.state == "active"]
        if weapon.kind != "arm" and any(
            w.kind == "arm"
            for one in airborne
            for w in one.weapons("land")
            if not one.platform.noise_jammer
        ):
            return (
                ["stop"]
                if self.view.turn == 0
                else []
                if self.view.time_s < SUPPRESSION_S
                else self._raid(own, weapon, enemy)
            )
        return self._raid(own, weapon, enemy)

    def _land_target(self, own: Own, weapon: Weapon) -> Contact | None:
        """Radars for a missile that homes on them, and otherwise what is on the chart."""
        sites = [c for c in self.contacts if c.last.domain == "land" and c.identity == "hostile"]
        sites = [c for c in sites if (c.last.sensor == "ESM") == (weapon.kind == "arm")]
        return self.dice.choice(sites, "site", own.name) if sites and own.weapons("land") else None

    def _raid(self, own: Own, weapon: Weapon, enemy: Contact | None) -> list[str]:
        scouted = any(one.word("loadout") == "scout" for one in self.force)
        if not enemy and (not self.expected or (scouted and own.unit.state == "aboard")):
            return []
        where = enemy.track if enemy else said(self.expected[0] if self.expected else (0, 0))
        commands = [f"strike {where}", *self._radar(own, True)]
        if own.unit.stores.get("TALD"):
            commands.append("after 6 min deploy TALD")
        if arms.needs_run(weapon, own.platform):
            commands.append("when contact within 70 nm then altitude low")
        return commands

    def _fighter(self, own: Own) -> list[str]:
        if raiders := self._raiders():
            raider = self.dice.choice(raiders, "escort", own.name)
            return self._radar(own, True) + self._task(own, "escort", raider.name)
        guarded = self.charge or next((one for one in self.force if one.platform.floats), None)
        if guarded is None or guarded.unit.point is None:
            base = self.view.unit(own.unit.parent)
            if own.unit.state == "active" or not (base and base.point and self.expected):
                return self._task(own, "return")
            out = offset(base.point, bearing_deg(base.point, self.expected[0]), 25)
            return self._task(own, "cap", said(out))
        airborne = sum(
            one.unit.state == "active" or one.name in self.tasks
            for one in self.force
            if one.weapons("air") and one.platform.flies
        )
        if (
            own.unit.state == "aboard"
            and not self._nearest(own, "air")
            and airborne + self._claimed.count("cap") >= 2
        ):
            return []
        self._claimed.append("cap")
        threat_deg = bearing_deg(guarded.unit.point, self.expected[0]) if self.expected else 0
        out_nm = min(200, (own.platform.range_nm - 300) / 7)
        station = f"{out_nm:.0f} nm {threat_deg % 360:03.0f} from {guarded.name}"
        return self._task(
            own,
            "cap",
            f"{station} radius {max(80, out_nm):.0f} nm",
        )

    def _jamming(self, own: Own) -> list[str]:
        raiders = self._raiders()
        if not raiders:
            return []
        chaff = ["after 15 min deploy chaff corridor"] * bool(own.unit.stores.get("chaff corridor"))
        return ["jammer on", f"escort {self.dice.choice(raiders, 'jam', own.name).name}", *chaff]

    def _raiders(self) -> list[Own]:
        return [
            one
            for one in self.force
            if one.platform.kind == "airplane"
            and one.unit.state == "active"
            and not one.unit.facts["returning"]
            and not one.platform.noise_jammer
            and any(weapon.kind != "cannon" for weapon in one.weapons("surface"))
        ]

    def _hunter(self, own: Own) -> list[str]:
        if own.unit.state == "active" and not own.weapons("submarine"):
            return self._task(own, "return")
        boat = self._nearest(own, "submarine")
        if boat:
            return self._task(own, "attack", track=boat.track) if own.weapons("submarine") else []
        if self.charge:
            number = [one.name for one in self.force if one.platform.flies].index(own.name)
            return self._task(own, "hunt", f"{8 + 6 * number} nm ahead of {self.charge.name}")
        point = self._guess(own)
        return self._task(own, "hunt", said(point)) if point else []

    def _scouts(self) -> list[Own]:
        return [
            one
            for one in self.force
            if one.platform.flies and (one.unit.state == "active" or one.name in self._claimed)
        ]

    def _scout(self, own: Own) -> list[str]:
        enemy = self._nearest(own, "surface")
        if own.unit.state == "aboard" and own.platform.kind == "helicopter" and self._scouts():
            arming = "strike" in own.platform.loadouts and any(
                c.last.domain == "surface" for c in self.contacts
            )
            return ["arm strike"] if arming else []
        self._claimed.append(own.name)
        commands = self._radar(own, True)
        if (
            own.platform.kind == "helicopter"
            and own.altitude == "low"
            and own.name not in self.tasks
        ):
            commands.append("altitude medium")
        if any(one.air for one in own.sensors("radar")) and self.charge:
            return commands + self._task(own, "station", f"40 nm ahead of {self.charge.name}")
        if enemy and reckon(enemy, self.view.time_s):
            share = 0.9 if own.platform.kind == "airplane" else 0.5
            seeing_nm = max(
                (one.ranges_nm[2] for one in own.sensors("radar") if len(one.ranges_nm) > 2),
                default=8,
            )
            return commands + self._task(
                own,
                "shadow",
                f"at {max(8, seeing_nm * share):.0f} nm",
                enemy.track,
            )
        stranger = self._nearest(own, "surface", hostile=False)
        if stranger and stranger.held:
            if stranger.last.point is None:
                return commands + self._task(own, "close", "to 20 nm", stranger.track)
            if own.name in self.tasks and self.tasks[own.name].word("target") == stranger.track:
                return commands
            return [*commands, f"warn {stranger.track}", f"shadow {stranger.track} at 20 nm"]
        return commands + self._seek(own)

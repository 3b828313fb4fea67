"""The computer opponent. It writes the same orders as a player, from the same view."""

from game.core.contacts import Contact, Domain
from game.core.dice import Dice
from game.core.geo import land
from game.core.geo.spaces import latitude_longitude
from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset
from game.core.navigation.reckoning import reckon
from game.core.orders.model import Position
from game.core.view import View
from game.rulesets.harpoon import arms
from game.rulesets.harpoon.book import Book
from game.rulesets.harpoon.catalogue import Weapon
from game.rulesets.harpoon.staff.own import Own

MEMORY_S = 5400
THREAT_NM = 12
SUPPRESSION_S = 900
"""How long bombers wait for the radars to be dealt with."""


def orders(book: Book, view: View, dice: Dice) -> str:
    plan = _Plan(book, view, dice)
    return "\n".join(line for own in plan.force for line in plan.lines_for(own))


def _said(point: Point) -> str:
    return latitude_longitude(point).replace("°", " ").replace("'", "")


class _Plan:
    def __init__(self, book: Book, view: View, dice: Dice) -> None:
        self.book, self.view, self.dice = book, view, dice
        self.force = [Own(book, view, unit) for unit in view.commandable]
        self.tasks = {
            standing.order.unit: task
            for standing in view.desk.standing
            if not standing.order.when and (task := standing.order.stages[standing.stage].task)
        }
        self.contacts = [
            contact
            for contact in view.contacts
            if not contact.last.destroyed
            and contact.identity in ("hostile", "unknown")
            and (contact.held or view.time_s - contact.last.time_s <= MEMORY_S)
        ]
        self.objective, self.expected = self._circle("objective"), self._circle("expect")
        hulls = [own for own in self.force if own.platform.floats and own.unit.point]
        self.charge = next(
            (own for own in hulls if own.platform.kind == "merchant" or own.platform.carrier), None
        )
        self._claimed: list[str] = []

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

    # What it knows

    def _circle(self, name: str) -> tuple[Point, float] | None:
        found = self.view.picture.facts.get(name)
        if not isinstance(found, list):
            return None
        lon, lat, radius_nm = (float(part) for part in found if isinstance(part, int | float))
        return (lon, lat), radius_nm

    def _nearest(
        self, own: Own, *domains: Domain, hostile: bool = True, fixed: bool = False
    ) -> Contact | None:
        """A track that is already being followed keeps its place while it is held."""
        current = self._aimed_at(own)
        wanted = [
            (not contact.held, contact.track != current, own.range_nm(contact) or 999, number)
            for number, contact in enumerate(self.contacts)
            if contact.last.domain in domains
            and (contact.identity == "hostile") == hostile
            and (own.range_nm(contact) is not None or not fixed)
        ]
        return self.contacts[min(wanted)[-1]] if wanted else None

    def _aimed_at(self, own: Own) -> str:
        task = self.tasks.get(own.name)
        where = task.args.get("where") if task else None
        return where.track if isinstance(where, Position) else task.word("target") if task else ""

    def _guess(self, own: Own) -> Point | None:
        """Somewhere in the area where the enemy is expected."""
        if self.expected is None:
            return None
        centre, radius_nm = self.expected
        key = (self.view.turn, own.name)
        point = offset(
            centre, 360 * self.dice.fixed(*key), radius_nm * 0.6 * self.dice.fixed(*key, "nm")
        )
        return point if not own.platform.floats or land.keeps_off_land(point, point, 2) else None

    # Orders that are not repeated

    def _task(self, own: Own, verb: str, rest: str = "", track: str = "") -> list[str]:
        task = self.tasks.get(own.name)
        if task and task.verb == verb and self._aimed_at(own) == track:
            return []
        return [" ".join(filter(None, (verb, track, rest)))]

    def _radar(self, own: Own, on: bool) -> list[str]:
        change = own.sensors("radar") and bool(own.unit.facts["radar"]) != on
        return [f"radar {'on' if on else 'off'}"] if change else []

    def _speed(self, own: Own, speed_kt: float) -> list[str]:
        speed_kt = min(speed_kt, own.platform.speed_kt)
        return [f"speed {speed_kt:g}"] if own.number("ordered_kt") != speed_kt else []

    def _seek(self, own: Own) -> list[str]:
        point = self._guess(own)
        if point is None or self.expected is None:
            return []
        return self._task(own, "search", f"{_said(point)} radius {self.expected[1] / 3:.0f} nm")

    # Each kind of unit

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
                self._task(own, "goto", _said(self.objective[0]))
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
            return commands + self._task(own, "goto", _said(self.objective[0]))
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
        return [f"when incoming then fire {left} {salvo}"]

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
            return (
                commands + self._speed(own, 8) + self._task(own, "goto", _said(self.objective[0]))
            )
        return commands + self._speed(own, 5 if own.platform.battery else 8) + self._seek(own)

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
        where = enemy.track if enemy else _said(self.expected[0] if self.expected else (0, 0))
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
            return self._task(own, "cap", _said(out))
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
        return self._task(
            own,
            "cap",
            f"{out_nm:.0f} nm {threat_deg % 360:03.0f} from {guarded.name} radius {max(80, out_nm):.0f} nm",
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
        return self._task(own, "hunt", _said(point)) if point else []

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
            seeing_nm = max(
                (one.ranges_nm[2] for one in own.sensors("radar") if len(one.ranges_nm) > 2),
                default=8,
            )
            return commands + self._task(
                own,
                "shadow",
                f"at {max(8, seeing_nm * (0.9 if own.platform.kind == 'airplane' else 0.5)):.0f} nm",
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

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
from game.rulesets.harpoon.staff.own import Own

MEMORY_S = 5400
THREAT_NM = 12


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
        wanted = [
            (not contact.held, own.range_nm(contact) or 999, number)
            for number, contact in enumerate(self.contacts)
            if contact.last.domain in domains
            and (contact.identity == "hostile") == hostile
            and (own.range_nm(contact) is not None or not fixed)
        ]
        return self.contacts[min(wanted)[2]] if wanted else None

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
        where = task.args.get("where") if task else None
        aimed = where.track if isinstance(where, Position) else task.word("target") if task else ""
        return (
            []
            if task and task.verb == verb and aimed == track
            else [" ".join(filter(None, (verb, track, rest)))]
        )

    def _radar(self, own: Own, on: bool) -> list[str]:
        change = own.sensors("radar") and bool(own.unit.facts["radar"]) != on
        return [f"radar {'on' if on else 'off'}"] if change else []

    def _speed(self, own: Own, speed_kt: float) -> list[str]:
        speed_kt = min(speed_kt, own.platform.speed_kt)
        return [f"speed {speed_kt:g}"] if own.number("ordered_kt") != speed_kt else []

    def _seek(self, own: Own) -> list[str]:
        point = self._guess(own)
        return self._task(own, "search", f"{_said(point)} radius 10 nm") if point else []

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
        if enemy and own.weapons("surface"):
            range_nm = own.range_nm(enemy)
            if (
                range_nm is None
                and missiles
                and enemy.held
                and enemy.last.observer == own.name
                and not self._in_flight(own)
            ):
                if (enemy.last.bearings[0].reach or 999) <= missiles[0].range_nm:
                    commands.append(
                        f"fire {min(2, own.unit.stores[missiles[0].name])} {missiles[0].name} at {enemy.track}"
                        if missiles[0].kind == "missile"
                        else "radar on"
                    )
            if missiles or not self.charge or (range_nm or 999) <= THREAT_NM:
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
        if strikers or (own.weapons("land") and not own.weapons("air")):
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
        enemy = self._nearest(own, "surface", fixed=True) or self._nearest(own, "land", fixed=True)
        if own.platform.kind == "helicopter":
            if enemy and (own.range_nm(enemy) or 0) <= own.platform.range_nm / 3:
                return self._radar(own, True) + self._task(own, "attack", track=enemy.track)
            return self._scout(own) if own.unit.state == "active" or not self._scouts() else []
        scouted = any(one.word("loadout") == "scout" for one in self.force)
        guess = self.expected[0] if self.expected else None
        if not enemy and (not guess or (scouted and own.unit.state == "aboard")):
            return []
        where = enemy.track if enemy else _said(guess or (0, 0))
        bomber = (
            arms.needs_run(own.weapons("surface")[0], own.platform)
            if own.weapons("surface")
            else False
        )
        commands = [f"strike {where}", *self._radar(own, True)]
        return (
            commands
            + [f"when surface contact within {50 if bomber else 5} nm then altitude low"] * bomber
        )

    def _fighter(self, own: Own) -> list[str]:
        raiders = [
            one
            for one in self.force
            if one.platform.flies
            and one is not own
            and one.unit.state == "active"
            and one.word("loadout") in ("strike", "bombs")
        ]
        if raiders and not self.charge:
            return self._radar(own, True) + self._task(
                own, "escort", raiders[len(self._claimed) % len(raiders)].name
            )
        guarded = self.charge or next((one for one in self.force if one.platform.floats), None)
        if guarded is None or guarded.unit.point is None:
            return self._task(own, "cap", _said(self.expected[0])) if self.expected else []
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
        out_nm = min(120, own.platform.range_nm / 20)
        return self._task(
            own,
            "cap",
            f"{out_nm:.0f} nm {threat_deg % 360:03.0f} from {guarded.name} radius {2 * out_nm:.0f} nm",
        )

    def _jamming(self, own: Own) -> list[str]:
        raider = next(
            (
                one
                for one in self.force
                if one.word("loadout") == "strike" and one.unit.state == "active"
            ),
            None,
        )
        return ["jammer on", f"escort {raider.name}"] if raider else []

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

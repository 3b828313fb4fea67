"""Hits, armour and critical hits (7.2, 7.3, 6.3.5.1)."""

from collections import Counter

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.harpoon.book.catalogue import PlatformKind, SensorKind, WeaponKind
from game.rulesets.harpoon.engine import airfields, profile, solutions
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.detection import strike_off
from game.rulesets.harpoon.engine.engagement import provoke
from game.rulesets.harpoon.engine.losses import aboard, lose
from game.rulesets.harpoon.engine.results import a_or_count
from game.rulesets.harpoon.engine.sonar import hear_explosion
from game.rulesets.harpoon.formulas import bombing, damage
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, levels_down
from game.rulesets.harpoon.state import Craft

MINOR = 2
SEVERITY = {2: "minor", 4: "major", 6: "severe"}
MAGAZINE_CALIBRE_MM = 76
MAGAZINE_ROUNDS = 9
BEYOND_RIFLES = ("flooding", "engines", "rudder", "flight deck", "hangar", "pressure hull")


def settle(ctx: StepContext) -> None:
    """Apply the phase's hits, all of one kind on one unit together (7.3.1.1)."""
    groups: dict[tuple[str, str, str], list[Hit]] = {}
    for hit in ctx.hits:
        groups.setdefault((hit.target.id, hit.column, hit.aim), []).append(hit)
    ctx.hits = []
    if groups:
        ctx.units_hurt()
    for hits in groups.values():
        craft = hits[0].target
        if craft.gone or craft.harm.sinks_s is not None:
            continue
        for hit in hits:
            if hit.by:
                provoke(ctx, craft, hit.by)
        cause = " and ".join(
            a_or_count(count, name[2:]) if name.startswith("a ") else name
            for name, count in Counter(hit.cause for hit in hits).items()
        )
        if hits[0].column == "torpedo" and hits[0].by and hits[0].cause != "a collision":
            hear_explosion(ctx, craft)
        if craft.flight or craft.expires_s is not None:
            lose(ctx, craft, f"was brought down by {cause}", "6.4.1")
        elif ctx.platform(craft).deck == "runway" and hits[0].aim:
            airfields.hit_part(ctx, craft, hits, cause)
        elif ctx.platform(craft).kind == PlatformKind.SITE:
            _hit_site(ctx, craft, hits, cause)
        else:
            _Casualty(ctx, craft, hits).take(cause)


def founder(ctx: StepContext, craft: Craft, why: str) -> None:
    """It is past saving, and goes down in 3D6 tactical turns, or at once if submerged (7.2.6)."""
    if craft.gone or craft.harm.sinks_s is not None:
        return
    craft.harm.points = profile.points(ctx.rules, craft)
    if craft.submerged:
        lose(ctx, craft, f"was lost {why}", "7.2.6")
        return
    turns = sum(ctx.dice.several(3, 6, "sinking", craft.id))
    ctx.tell(craft, EventKind.DAMAGE, f"{craft.name} is sinking {why}.", "7.2.6")
    craft.harm.sinks_s, craft.pending = ctx.now_s + turns * TACTICAL_S, []
    craft.radar = craft.sonar = craft.blip = False
    craft.speed_kt = 0
    ctx.set_leg(craft, craft.course_deg, 0)
    strike_off(ctx, craft)


def _hit_site(ctx: StepContext, site: Craft, hits: list[Hit], cause: str) -> None:
    platform = ctx.platform(site)
    points = sum(
        hit.points // (2 if damage.stopped_by(platform.armour, hit.pierces) else 1) for hit in hits
    )
    craters = airfields.crater(ctx, site, hits)
    site.harm.points = min(platform.dp, site.harm.points + points)
    roll = ctx.d6("land damage", site.id, hits[0].column)
    result = bombing.land_result(ctx.book, points, platform.dp, roll)
    steps = [Step(label="Damage", value=f"{points} of {platform.dp}", rule="6.3.5")]
    workings = Workings(steps=steps, roll=str(roll))
    if result == "destroyed" or site.harm.points == platform.dp:
        lose(ctx, site, f"was destroyed by {cause}", "6.3.5", workings)
        return
    if any("radar" in hit.criticals for hit in hits):
        site.harm.broken += [
            one.name for one in profile.sensors(ctx.rules, site, SensorKind.RADAR)[:1]
        ]
    left = f"{platform.dp - site.harm.points} of {platform.dp} left"
    text = f"{site.name} is damaged by {cause}: {a_or_count(points, 'point')}, {left}."
    if result == "critical" and not site.harm.disabled:
        site.harm.disabled, text = True, f"{text} It is put out of action."
    ctx.tell(site, EventKind.DAMAGE, text + craters, "6.3.5", workings)


class _Casualty:
    """A ship or submarine taking one phase's hits of one kind."""

    def __init__(self, ctx: StepContext, craft: Craft, hits: list[Hit]) -> None:
        self.ctx, self.craft, self.hits = ctx, craft, hits
        self.harm, self.platform = craft.harm, ctx.platform(craft)
        self.dp = profile.points(ctx.rules, craft)
        self.burst = hits[0].column == "air burst"
        self.effects: list[str] = []
        self.doom = ""
        self._rolls = 0

    def roll(self, sides: int) -> int:
        self._rolls += 1
        kind = self.hits[0].column + self.hits[0].aim
        return self.ctx.dice.roll(
            sides, self.ctx.now_s, "critical", self.craft.id, kind, self._rolls
        )

    def take(self, cause: str) -> None:
        ctx, craft, harm, book = self.ctx, self.craft, self.harm, self.ctx.book
        steps, count = [], 0
        solid = [hit for hit in self.hits if hit.bomblets or not (self.burst or hit.aim)]
        points = sum(
            hit.points // (2 if damage.stopped_by(self.platform.armour, hit.pierces) else 1)
            for hit in solid
        )
        harm.points += points
        if harm.points >= self.dp:
            founder(ctx, craft, f"after {cause}")
            return
        if self.hits[0].aim == "aircraft":
            self._destroy_parked(len(self.hits))
        elif self.hits[0].aim == "topside":
            count = len(self.hits)
        elif self.burst:
            dice = sum(damage.air_burst_dice(book, hit.points) for hit in self.hits)
            count = sum(self.roll(6) for _ in range(dice))
            steps.append(Step(label="Air burst", value=f"{dice}D6", rule="7.3.1"))
        else:
            d6 = self.roll(6)
            count = damage.critical_count(book, points, self.dp - harm.points, d6)
            ratio = damage.ratio_tenths(points, self.dp - harm.points) / 10
            steps.append(Step(label="Damage ratio", value=f"{ratio:g}", rule="7.3.1"))
            steps.append(Step(label="D6", value=str(d6), rule="7.3.1"))
            harm.noisy = harm.noisy or (self.hits[0].column == "torpedo" and points * 10 >= self.dp)
        steps.append(Step(label="Critical hits", value=str(count), rule="7.3.1"))
        forced = [name for hit in self.hits for name in hit.criticals]
        count -= forced.count("radar")  # An anti-radar missile spends its first on it (7.3.1.2).
        rolled = [damage.critical(book, self._column(), self.roll(10)) for _ in range(count)]
        for name in forced + [name for name in rolled if self._gets_through(name)]:
            if not self.doom:
                self._critical(name)
        text = f"{craft.name} is damaged by {cause}"
        text += (
            f": {a_or_count(points, 'point')}, {max(0, self.dp - harm.points)} of {self.dp} left."
            if points
            else "."
        )
        if effects := "; ".join(dict.fromkeys(self.effects)):
            text += f" {effects[0].upper()}{effects[1:]}."
        ctx.tell(craft, EventKind.DAMAGE, text, "7.3.2", Workings(steps=steps))
        if self.doom == "magazine":
            lose(ctx, craft, "blew up", "7.3.2")
        elif self.doom or harm.points >= self.dp:
            if craft.boat and not levels_down(book, craft.boat.depth):
                craft.boat.depth = "surface"
            founder(
                ctx,
                craft,
                "with her pressure hull holed" if self.doom else "after explosions aboard",
            )

    def _column(self) -> str:
        if self.craft.boat:
            return "submarine"
        if self.hits[0].column != "direct":
            return self.hits[0].column
        return (
            "carrier"
            if self.platform.carrier
            else "merchant"
            if self.platform.kind == PlatformKind.MERCHANT
            else "warship"
        )

    def _gets_through(self, name: str) -> bool:
        if name == "pressure hull" and all(
            hit.cause in ("a near miss", "a mortar bomb") for hit in self.hits
        ):
            return False
        if self.hits[0].aim == "topside":
            armoured = name in self.platform.protected or self.platform.armour != "none"
            return not armoured and name not in BEYOND_RIFLES
        if all(hit.strafing_mm for hit in self.hits):
            return bombing.strafing_allows(max(hit.strafing_mm for hit in self.hits), name)
        guarded = name in self.platform.protected
        return not guarded or not all(damage.stopped_by("light", hit.pierces) for hit in self.hits)

    def _critical(self, name: str) -> None:
        harm, carrier = self.harm, self.platform.carrier
        match name:
            case "weapon" | "weapon or deck" if name == "weapon" or not carrier:
                self._weapon()
            case "sensor" | "sonar" | "radar":
                self._sensor(name)
            case "flooding":
                harm.floods.append(damage.severity_pct(self.ctx.book, self.roll(10)))
                self.effects.append(f"{SEVERITY[harm.floods[-1]]} flooding")
            case "fire" | "fuel fire":
                d10 = self.roll(10) - (3 if name == "fuel fire" else 0)
                if d10 > 0:
                    self._fire(damage.severity_pct(self.ctx.book, d10))
            case "engines":
                harm.engine_hits += 1
                self.effects.append("engines damaged")
                self._fire(MINOR)
            case "bridge":
                harm.bridge_until_s = self.ctx.now_s + self.roll(6) * TACTICAL_S
                self.effects.append("bridge hit")
                if self.craft.boat:
                    self.craft.pending = []
                    solutions.forget(self.ctx, self.craft)
                if not self.burst:
                    self._fire(MINOR)
            case "rudder":
                harm.rudder = True
                self.effects.append("rudder damaged")
            case "cargo":
                self._cargo()
            case "pressure hull":
                self.doom = name
            case _:
                self._aircraft(name)

    def _fire(self, severity: int) -> None:
        self.harm.fires.append(severity)
        self.harm.fresh_fires += 1
        self.effects.append(f"{SEVERITY[severity]} fire")

    def _sensor(self, kind: str) -> None:
        sensors = self.ctx.book.sensors
        left = [
            name
            for name in self.platform.sensors
            if name not in self.harm.broken and kind in ("sensor", sensors[name].kind)
        ]
        if left:
            self.harm.broken.append(left[self.roll(len(left)) - 1])
            self.effects.append(f"{self.harm.broken[-1]} knocked out")

    def _weapon(self) -> None:
        weapons = self.ctx.book.weapons
        fitted = [
            (mount, (line, place))
            for line, mount in enumerate(self.platform.mounts)
            for place in range(mount.count)
            if weapons[mount.weapon].kind != WeaponKind.DECOY
        ]
        # On any ship but a carrier, a parked aircraft counts as a mount (7.3.2.1).
        parked = 0 if self.platform.carrier else len(aboard(self.ctx, self.craft))
        if not fitted and not parked:
            return
        if (pick := self.roll(len(fitted) + parked)) > len(fitted):
            self._destroy_parked(1)
            return
        (mount, where), harm = fitted[pick - 1], self.harm
        weapon = self.ctx.book.weapons[mount.weapon]
        alike = sum(one.weapon == weapon.name for one, _ in fitted)
        if harm.broken.count(weapon.name) >= alike or where in harm.lost_mounts:
            return
        if self.roll(10) <= 2 and mount.directors:
            harm.no_director.append(weapon.name)
            self.effects.append(f"{weapon.name} director knocked out")
            return
        harm.broken.append(weapon.name)
        named = weapon.name
        if alike > 1 and self.ctx.rules.option("mount-location"):
            harm.lost_mounts.append(where)
            named = profile.mount_name(self.ctx.rules, mount, where[1])
        self.effects.append(f"{named} knocked out")
        empty = mount.rounds and not self.craft.stores.get(weapon.name)
        if self.roll(10) < 9 or harm.magazines_flooded or empty:
            return
        below_deck = weapon.calibre_mm >= MAGAZINE_CALIBRE_MM or (
            weapon.kind == WeaponKind.SAM and mount.rounds >= MAGAZINE_ROUNDS
        )
        if below_deck:
            self.doom = "magazine"
            self.effects.append("its magazine explodes")
        elif weapon.kind in (WeaponKind.MISSILE, WeaponKind.TORPEDO):
            harm.points += weapon.damage or weapon.submarine_damage
            self.effects.append("a warhead explodes")

    def _cargo(self) -> None:
        cargo, d10 = self.platform.cargo, self.roll(10)
        if cargo == "munitions" and d10 >= 8:
            self.doom = "magazine"
        elif cargo == "oil" or (cargo == "munitions" and d10 >= 3):
            self._fire(damage.severity_pct(self.ctx.book, self.roll(10) + 1))
            self.harm.cargo_alight = True
        elif cargo == "troops":
            casualties = sum(hit.points for hit in self.hits) * ((d10 + 2) // 3)
            self.effects.append(f"{casualties} troops killed or wounded")
        elif cargo != "none":
            self.effects.append("cargo destroyed")

    def _aircraft(self, name: str) -> None:
        parked = aboard(self.ctx, self.craft)
        count = min(1, len(parked))
        if self.platform.carrier:
            count = round(len(parked) * (25 + 5 * self.roll(10)) / 100)
            self.harm.deck_hits += name != "hangar" and not self.burst
            self.effects.append("hangar hit" if name == "hangar" else "flight deck hit")
        self._destroy_parked(count)

    def _destroy_parked(self, count: int) -> None:
        parked = aboard(self.ctx, self.craft)
        for _ in range(min(count, len(parked))):
            aircraft = parked.pop(self.roll(len(parked)) - 1)
            aircraft.state, aircraft.fate = (
                UnitState.LOST,
                f"was destroyed aboard {self.craft.name}",
            )
            self.effects.append(f"{aircraft.name} destroyed")
            d10 = self.roll(10) + 2 * profile.loaded(self.ctx.rules, aircraft)
            if d10 >= 8:
                self._fire(MINOR if d10 < 10 else 4)

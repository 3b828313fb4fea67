"""Sonar, sonobuoys, MAD and target motion analysis (4.4, 4.7, 4.8.4, 6.1.2)."""

from dataclasses import dataclass, replace

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import passes_within_nm
from game.rulesets.harpoon.book.catalogue import BANDS, Noise, Sensor, SensorKind
from game.rulesets.harpoon.engine import nuclear, profile, solutions
from game.rulesets.harpoon.engine.classifying import classify, operator
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.signatures import CLASS, DOMAIN, NOTHING, Echo, Return
from game.rulesets.harpoon.formulas import sight, sonar
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.formulas.water import CONVERGENCE_M, SHALLOW_WATER_M
from game.rulesets.harpoon.state import Craft, Hold, Tracking

FARTHEST_NM = 95
LIDAR_NM = 0.05
SEEKER_HEARD_NM = 5
"""House: a torpedo's ping is faint beside a ship's."""


@dataclass(slots=True)
class Array:
    owner: Craft
    sonar: Sensor
    key: str
    point: Point
    deep: bool
    speed_kt: float
    pinging: bool


@dataclass(slots=True)
class Source:
    """Something in the water, as sonar finds it."""

    echo: Echo
    noise: Noise
    speed_kt: float
    deep: bool
    conditions: list[str]
    pings: list[Sensor]
    anechoic: bool = False


def arrays_of(ctx: StepContext, craft: Craft) -> list[Array]:
    arrays = []
    down = profile.levels_down(ctx.rules, craft)
    for one in profile.sensors(ctx.rules, craft, SensorKind.SONAR):
        deep = down > 0
        if one.towed:
            if craft.towed_s is None or ctx.now_s < craft.towed_s:
                continue
            deep = True  # A level below her, or at intermediate 1 (4.4.2.3).
        elif one.array == "dipping":
            if not (craft.flight and craft.flight.hovering and craft.flight.altitude == "very low"):
                continue
            # The operator tries each side of the layer in turn.
            deep = ctx.now_s // TACTICAL_S % 2 == 0
        pinging = craft.sonar and one.active_nm > 0
        arrays.append(
            Array(craft, one, f"{craft.id} {one.name}", craft.point, deep, craft.speed_kt, pinging)
        )
    return arrays[: int(operator(ctx, craft, "arrays"))]


def source_of(ctx: StepContext, echo: Echo) -> Source | None:
    if echo.shot:
        if echo.domain != Domain.TORPEDO:
            return None
        weapon = ctx.book.weapons[echo.shot.weapon]
        creeping = echo.speed_kt < weapon.speed_kt
        return Source(echo, weapon.noise if creeping else "noisy", 0, echo.shot.deep, [], [])
    craft = echo.craft
    assert craft
    platform = ctx.platform(craft)
    pings = [array.sonar for array in arrays_of(ctx, craft) if array.pinging] if craft.sonar else []
    if craft.flight:
        audible = not platform.decoy and not craft.flight.afloat
        if pings or (audible and level(craft.flight.altitude) <= 1):
            return Source(echo, "very quiet", 0, False, [], pings)
        return None
    if not platform.floats or (platform.decoy and not craft.boat):
        return None
    noise, down = profile.noise(platform, craft), profile.levels_down(ctx.rules, craft)
    applies = {
        "cavitating": profile.cavitating(ctx.rules, craft) or craft.cavitated_s >= ctx.start_s,
        "noisy launch": craft.noisy_s >= ctx.start_s,
        "snorkelling": profile.snorkelling(craft),
        "accelerating": craft.submerged
        and craft.manoeuvred_s >= ctx.start_s
        and ctx.now_s <= craft.evading_until_s,
        "ultra-quiet": craft.boat is not None
        and craft.boat.ultra_quiet
        and max(craft.manoeuvred_s, craft.boat.depth_changed_s, craft.noisy_s) < ctx.start_s,
    }
    conditions = [name for name, holds in applies.items() if holds]
    anechoic = platform.anechoic and not craft.harm.noisy
    return Source(echo, noise, craft.speed_kt, down > 0, conditions, pings, anechoic)


class Listening:
    """One viewpoint's sensors under the water, for one detection phase."""

    def __init__(self, ctx: StepContext, crafts: list[Craft], engagement: bool) -> None:
        self.ctx, self.book, self.weather = ctx, ctx.book, ctx.weather
        self.engagement = engagement
        self._arrays = [array for craft in crafts for array in arrays_of(ctx, craft)]
        monitors = {craft.id: craft for craft in crafts}
        for buoy in ctx.world.buoys:
            if buoy.owner in monitors and buoy.dropped_s <= ctx.start_s:
                one = self.book.sensors[buoy.sonar]
                owner = monitors[buoy.owner]
                self._arrays.append(
                    Array(owner, one, buoy.id, buoy.point, buoy.deep, 0, one.active_nm > 0)
                )
        self._bands: dict[int, list[Array]] = {}
        for array in self._arrays:
            self._bands.setdefault(int(array.point[1] // 2), []).append(array)
        self._boats = [craft for craft in crafts if craft.submerged]
        self._all_boats = [craft for craft in crafts if craft.boat]
        self._hunters = [c for c in crafts if c.flight and level(c.flight.altitude) <= 1]
        self._heard: dict[str, list[tuple[float, tuple[float, float], Return]]] = {}
        self._ranges: dict[str, dict[str, float]] = {}
        self._passive_nm: dict[tuple[object, ...], float] = {}

    def listen(self, source: Source, hold: Hold | None, plotted: bool) -> list[Return]:
        """`plotted` means that radar or a lookout has it, so only its class may be wanted."""
        echo, returns = source.echo, []
        boats_only = plotted and hold is not None and hold.known == CLASS
        if boats_only and not self._boats:
            return []
        since_s = self.ctx.now_s - sonar.ALERT_TURNS * TACTICAL_S
        band = int(echo.point[1] // 2)
        for array in (
            one for row in (band - 1, band, band + 1) for one in self._bands.get(row, ())
        ):
            if abs(array.point[1] - echo.point[1]) * 60 > FARTHEST_NM:
                continue
            if boats_only and not array.owner.submerged:
                continue
            range_nm = distance_nm(array.point, echo.point)
            kept = solutions.trackings(hold, array.owner.nets) if hold else []
            alerted = any(one.held_s >= since_s for one in kept)
            if range_nm <= FARTHEST_NM and (
                found := self._search(array, source, range_nm, alerted)
            ):
                returns.append(found)
                self._ranges.setdefault(array.owner.id, {})[echo.id] = range_nm
        returns += self._intercept(source)
        if echo.craft and echo.craft.submerged:
            returns += self._overfly(echo.craft)
        if self.engagement and hold and hold.known:
            # Between tactical turns, only those to whom it is news.
            return [one for one in returns if not self.ctx.held(one.observer, echo.id)]
        return returns

    def masked(self) -> list[Return]:
        """Passive contacts that a louder one within 10° hides (4.4.5.2)."""
        return [
            found
            for heard in self._heard.values()
            for bearing, loudness, found in heard
            if any(louder > loudness and sonar.masks(other, bearing) for other, louder, _ in heard)
        ]

    def work_up(self, source: Source, hold: Hold, returns: list[Return]) -> None:
        """Each net classifies the contact and improves its solution. The best one's come first."""
        ctx, echo, by_net = self.ctx, source.echo, dict[str, list[Return]]()
        for found in filter(solutions.sensor_row, returns):
            by_net.setdefault(found.observer.net, []).append(found)
        if not by_net:
            return
        told = {net: solutions.nets_told(net, self._all_boats) for net in by_net}
        worked = {
            net: solutions.carried_on(ctx, echo, hold, told[net], ones)
            for net, ones in by_net.items()
        }
        heard = [found for found in returns if found.by and found.by.kind == SensorKind.SONAR]
        if heard:
            hold.heard_s = ctx.now_s
        hold.sonar_turns = max(one.turns for one in worked.values())
        if heard and ctx.rules.option("towed-arrays"):
            towed_alone = all(one.sensor == "towed sonar" for one in returns)
            _resolve_side(hold, heard[0].observer, towed_alone)
        for net, tracking in worked.items():
            ones = by_net[net]
            self._classify(source, hold, tracking, [one for one in ones if one.audible])
            tracked = any(one.exact for one in ones) or (
                hold.mirror_deg is None and self._tracked(ones[0].observer, echo.id)
            )
            if self.engagement:
                tracking.turns -= 1
            elif tracked:
                solutions.improve(ctx, echo, tracking, ones)
            hold.trackings |= {one: replace(tracking) for one in told[net]}
        best = max(worked, key=lambda net: solutions.rank(worked[net]))
        hold.manoeuvres, hold.solution = worked[best].manoeuvres, worked[best].solution
        returns.sort(key=lambda found: found.observer.net != best)

    def _classify(self, source: Source, hold: Hold, kept: Tracking, heard: list[Return]) -> None:
        """From the second turn of contact, as in the example of 4.4.8; a torpedo at once."""
        echo = source.echo
        if not heard or hold.known == CLASS or (kept.turns == 1 and not echo.shot):
            return
        best = min(heard, key=lambda found: BANDS.index(found.by.band) if found.by else 0)
        assert best.by
        correlated = bool(source.pings or hold.emitter or echo.shot)
        chance = sonar.classification(
            self.book, best.by.band, source.noise, source.speed_kt, kept.turns, correlated
        )
        classify(self.ctx, best.observer, echo, hold, chance, kept.range_nm)

    def _tracked(self, listener: Craft, target: str) -> bool:
        """A submarine's fire control works on only so many contacts, the nearest (4.4.9)."""
        if not listener.boat:
            return True
        generation, ranges = self.ctx.platform(listener).fire_control, self._ranges[listener.id]
        nearer = sum(range_nm < ranges[target] for range_nm in ranges.values())
        return nearer < self.book.cell("sonar_generations", generation, "tracks")

    def _search(
        self, array: Array, source: Source, range_nm: float, alerted: bool
    ) -> Return | None:
        ctx, book, one, echo = self.ctx, self.book, array.sonar, source.echo
        bearing = bearing_deg(array.point, echo.point)
        if sonar.in_baffles(book, one.array, turn_deg(array.owner.bow_deg, bearing)):
            return None
        pinged = any(sonar.hears_ping(one, ping) for ping in source.pings)
        if echo.domain == Domain.AIR and not pinged and one.band not in ("VLF-LF", "LF"):
            return None
        if echo.domain == Domain.AIR and one.array == "buoy":
            return None
        active_pct = passive_pct = 0.0
        active_zone = passive_zone = False
        water_m = ctx.water.least_m(array.point, echo.point)
        if array.pinging and echo.domain in (Domain.SURFACE, Domain.SUBMARINE):
            conditions = self._water(array, source, "active", water_m)
            conditions += ["anechoic"] * source.anechoic
            reach = sonar.active_range(
                book, one.active_nm, one.array, array.speed_kt, self.weather.sea_state, conditions
            )
            active_pct, active_zone = self._chance(array, echo, reach.value, range_nm, 2)
        noise = "loud" if pinged else source.noise
        loudness = sonar.loudness(book, noise, source.speed_kt)
        if one.passive_nm and (
            water_m >= CONVERGENCE_M or range_nm <= one.passive_nm * loudness * 12
        ):
            reach_nm = self._passive_reach_nm(array, source, noise, alerted, water_m)
            passive_pct, passive_zone = self._chance(array, echo, reach_nm, range_nm, loudness)
        if not (active_pct or passive_pct) or land.land_between(array.point, echo.point):
            return None
        roll = ctx.d100("sonar", array.key, echo.id) - (sonar.ALERTED if alerted else 0)
        buoy = one.array == "buoy"
        name = "sonobuoy" if buoy else "towed sonar" if one.towed else "sonar"
        if active_pct and roll <= active_pct:
            name = "active sonar buoy" if buoy else f"active {name}"
            rule = "4.4.6.1" if one.towed else "4.4.6"
            found = Return(array.owner, name, rule, True, origin=array.point, by=one)
            found.audible, found.in_zone = 0 < passive_pct >= roll, active_zone
            return found
        if not passive_pct or roll > passive_pct:
            return None
        error_deg = book.cell("bearing_error", "sonobuoy" if buoy else "sonar", "degrees")
        found = Return(array.owner, name, "4.4.5", False, NOTHING, array.point, error_deg, by=one)
        found.audible, found.in_zone = True, passive_zone
        if not echo.shot:
            self._heard.setdefault(array.key, []).append((bearing, (passive_pct, loudness), found))
        return found

    def _passive_reach_nm(
        self, array: Array, source: Source, noise: Noise, alerted: bool, water_m: int
    ) -> float:
        """Remembered, as a large battle has tens of thousands of pairs, and few that differ."""
        one = array.sonar
        water = water_m < SHALLOW_WATER_M, self.ctx.water.has_layer(water_m)
        listener = (one.name, array.speed_kt, array.deep, alerted, water)
        key = (*listener, noise, source.speed_kt, source.deep, *source.conditions)
        if key not in self._passive_nm:
            conditions = self._water(array, source, "passive", water_m) + source.conditions
            conditions += ["engagement turn"] * (self.engagement and not alerted)
            self._passive_nm[key] = sonar.passive_range(
                self.book,
                one.passive_nm,
                one.array,
                array.speed_kt,
                self.weather.sea_state,
                noise,
                source.speed_kt,
                conditions,
            ).value
        return self._passive_nm[key]

    def _chance(
        self, array: Array, echo: Echo, reach_nm: float, range_nm: float, loudness: float
    ) -> tuple[float, bool]:
        """By the direct path, or else in a convergence zone (4.4.4), which is then True."""
        reach_nm *= operator(self.ctx, array.owner, "factor")
        deafened = nuclear.deafened(self.ctx, array.point)
        reach_nm *= nuclear.DEAFENED_SHARE if deafened else 1
        direct = sonar.detection_pct(self.book, reach_nm, range_nm)
        deep = self.ctx.water.least_m(array.point, echo.point) >= CONVERGENCE_M
        if direct or deafened or not deep or array.sonar.array == "buoy":
            return direct, False
        own_share = sonar.own_speed_share(self.book, array.sonar.array, array.speed_kt)
        zones = sonar.zones_reached(self.book, array.sonar.band, loudness, own_share)
        in_zone = sonar.in_zone(range_nm, self.weather.zone_spacing_nm, zones)
        reached = in_zone and self.ctx.water.converges(array.point, echo.point)
        return sonar.ZONE_PCT * reached, True

    def _water(self, array: Array, source: Source, mode: str, water_m: int) -> list[str]:
        weather, shallow = self.weather, water_m < SHALLOW_WATER_M
        across = self.ctx.water.has_layer(water_m) and array.deep != source.deep
        return sonar.water_conditions(
            array.sonar.band, mode, weather.sea_state, across, shallow, weather.ice
        )

    def _intercept(self, source: Source) -> list[Return]:
        """A submarine's intercept receiver never misses a ping in its reach (4.4.5.4)."""
        echo, returns = source.echo, []
        homing = echo.shot is not None and bool(echo.shot.locked or echo.shot.circling)
        for boat in self._boats if source.pings or homing else ():
            generation = self.ctx.platform(boat).fire_control
            reach_nm = self.book.cell("sonar_generations", generation, "intercept nm")
            reach_nm = min(reach_nm, SEEKER_HEARD_NM) if homing else reach_nm
            layer = self.ctx.water.has_layer(self.ctx.water.least_m(boat.point, echo.point))
            across = layer and (profile.levels_down(self.ctx.rules, boat) > 0) != source.deep
            if distance_nm(boat.point, echo.point) <= reach_nm / (2 if across else 1):
                error_deg = self.book.cell("sonar_generations", generation, "bearing error")
                emitter = f"{source.pings[0].band} sonar" if source.pings else ""
                known = DOMAIN if homing else NOTHING
                returns.append(
                    Return(
                        boat,
                        "intercept receiver",
                        "4.4.5",
                        False,
                        known,
                        error_deg=error_deg,
                        emitter=emitter,
                    )
                )
        return returns

    def _overfly(self, boat: Craft) -> list[Return]:
        ctx, down = self.ctx, profile.levels_down(self.ctx.rules, boat)
        if boat.expires_s is not None:
            return []
        reaches: dict[SensorKind, float] = {
            SensorKind.MAD: sight.mad_nm(down, ctx.platform(boat).build == "titanium"),
            SensorKind.LIDAR: 0 if down else LIDAR_NM,
        }
        return [
            Return(hunter, one.name, "4.7", True, by=one)
            for hunter in self._hunters
            for kind, reach_nm in reaches.items()
            for one in profile.sensors(ctx.rules, hunter, kind)
            if reach_nm
            and passes_within_nm(hunter.leg_from, hunter.point, boat.point) <= reach_nm
            and ctx.d100(kind, hunter.id, boat.id) <= self.book.cell("detection", kind, "tactical")
        ]


def _resolve_side(hold: Hold, listener: Craft, towed_alone: bool) -> None:
    """Optional: a line array hears the same on both sides, until its ship turns (4.4.2.4)."""
    if hold.sonar_turns == 1 and towed_alone and hold.fixed_s < 0:
        hold.mirror_deg = listener.course_deg
    elif hold.mirror_deg is not None:
        turned = 45 <= abs(turn_deg(hold.mirror_deg, listener.course_deg)) <= 135
        hold.mirror_deg = hold.mirror_deg if towed_alone and not turned else None


def hear_explosion(ctx: StepContext, victim: Craft) -> None:
    """It is as loud as a loud ship, and gives a bearing (4.4.5.1.5)."""
    told: list[str] = []
    for range_nm, craft in ctx.near(victim.point, FARTHEST_NM):
        viewpoint = ctx.viewpoint(craft)
        if (
            craft.side == victim.side
            or viewpoint in told
            or not craft.fighting
            or ctx.neutral(craft.side)
        ):
            continue
        for array in arrays_of(ctx, craft):
            one, sea_state = array.sonar, ctx.weather.sea_state
            reach = sonar.passive_range(
                ctx.book, one.passive_nm, one.array, array.speed_kt, sea_state, "loud", 0
            )
            if sonar.detection_pct(ctx.book, reach.value, range_nm):
                bearing = round(bearing_deg(craft.point, victim.point)) % 360
                ctx.tell(
                    craft,
                    EventKind.RESULT,
                    f"{craft.name} hears an explosion bearing {bearing:03}.",
                    "4.4.5",
                )
                told.append(viewpoint)
                break

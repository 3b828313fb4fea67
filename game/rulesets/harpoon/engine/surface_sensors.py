"""Radar, ESM, lookouts and infrared (4.2, 4.3, 4.5, 4.6).

Each pair has its own turn length (2.2): a missile, or an aeroplane close by, is looked for every
30 seconds; everything is looked for every 3 minutes; and on the half hour radar and ESM are sure.
"""

from collections.abc import Callable

import numpy as np
from shapely import LineString

from game.core.geo import land
from game.core.geo.sphere import bearing_deg, offset, turn_deg
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import Step, Workings
from game.rulesets.harpoon.book.catalogue import SIZES, PlatformKind, Sensor, SensorKind, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import StepContext, index_of
from game.rulesets.harpoon.engine.signatures import CLASS, DOMAIN, FLAG, TYPE, Echo, Return
from game.rulesets.harpoon.engine.spatial_index import Reaches, SpatialIndex
from game.rulesets.harpoon.formulas import radar, sight
from game.rulesets.harpoon.formulas.flight import level
from game.rulesets.harpoon.formulas.movement import INTERMEDIATE_S, TACTICAL_S
from game.rulesets.harpoon.state import Craft, Hold

CLOSE_AIR_NM = 40
MISSILE_WATCH_NM = 130
LAND_BEHIND_NM = 3
GROUP_NM = 2
MOST_BEARINGS = 6
MOST_LOOKOUTS = 8
FARTHEST_SIGHT_NM = 50
_HIGH = ("medium altitude", "high altitude", "very high altitude")


class SurfaceSensors:
    """One viewpoint's sensors above the water, for one detection phase."""

    def __init__(self, ctx: StepContext, crafts: list[Craft], engagement: bool) -> None:
        self.ctx, self.book, self.engagement = ctx, ctx.book, engagement
        self.turn = "engagement" if engagement else "tactical"
        if not engagement and ctx.now_s % INTERMEDIATE_S == 0:
            self.turn = "intermediate"
        rules = ctx.rules
        lookouts = [c for c in crafts if profile.above_water(c) and c.leg_s <= ctx.now_s]
        self._sets = {craft.id: profile.radars_on(rules, craft) for craft in lookouts}
        self._heights = {c.id: profile.height(ctx.platform(c), c) for c in lookouts}
        self._lookouts = index_of(lookouts)
        self._aeroplanes = index_of(
            c for c in lookouts if ctx.platform(c).kind == PlatformKind.AIRPLANE
        )
        self._radars = index_of(craft for craft in lookouts if self._sets[craft.id])
        self._receivers = index_of(craft for craft in lookouts if profile.esm(rules, craft))
        self._jammers = index_of(c for c in ctx.active if c.jammer and c.side != crafts[0].side)
        self._reaches: dict[tuple[object, ...], Reaches] = {}
        self._jamming: dict[tuple[str, bool], float] = {}
        self._visibility = rules.visibility_pct(ctx.now_s)
        self._night = rules.night(ctx.now_s)

    def look(self, echo: Echo, hold: Hold | None) -> list[Return]:
        if echo.domain == Domain.TORPEDO:
            return []
        limit_nm = 1000
        if self.engagement and not echo.altitude:
            return self._eyes(echo, hold, self._aeroplanes)
        if self.engagement:
            limit_nm = MISSILE_WATCH_NM if echo.shot else CLOSE_AIR_NM
            if next(self._lookouts.near(echo.point, limit_nm), None) is None:
                return []
        craft, returns = echo.craft, []
        if craft and craft.boat and craft.boat.depth not in ("surface", "periscope"):
            return []
        if not craft or profile.above_water(craft):
            if echo.domain != Domain.LAND and (found := self._radar(echo, hold, limit_nm)):
                returns.append(found)
            known = hold is not None and (hold.known >= FLAG if returns else self.engagement)
            if not known:
                returns += self._esm(echo, hold, limit_nm)
        if not (returns and returns[0].exact and hold and hold.known == CLASS and not hold.by_ear):
            returns += self._eyes(echo, hold, self._lookouts)
        return returns

    def _keeps(self, hold: Hold | None, sensor: str) -> bool:
        """Once found, a contact needs no more rolls while it stays in reach (4.2.2)."""
        return (
            hold is not None and hold.by.get(sensor, -TACTICAL_S - 1) >= self.ctx.now_s - TACTICAL_S
        )

    def _reach(
        self, key: tuple[object, ...], crafts: list[Craft], of: Callable[[Craft], float]
    ) -> Reaches:
        """Each observer's greatest reach against one kind of target, worked out once a class."""
        if key not in self._reaches:
            kinds = [(c.unit_class, self._heights[c.id], *c.harm.broken) for c in crafts]
            reaches = {
                kind: of(craft) for kind, craft in dict(zip(kinds, crafts, strict=True)).items()
            }
            self._reaches[key] = np.array([reaches[kind] for kind in kinds], dtype=float)
        return self._reaches[key]

    def _radar_nm(self, observer: Craft, echo: Echo) -> float:
        own, aloft = _levels(observer, echo)
        height = self._heights[observer.id]
        ducted = not aloft and radar.in_duct(self.ctx.rules.duct, height)
        horizon_nm = radar.horizon_nm(self.book, height, echo.height) * (
            self.ctx.world.duct if ducted else 1
        )
        rated = (
            radar.rated_nm(one, echo.signature) * radar.coverage(one, own, aloft)
            for one in self._sets[observer.id]
        )
        return min(horizon_nm, max(rated))

    def _esm_nm(self, observer: Craft, echo: Echo, lpi: bool) -> float:
        duct, height = self.ctx.rules.duct, self._heights[observer.id]
        ducted = radar.in_duct(duct, echo.height) or (echo.height == "large" and "strong" in duct)
        factor = self.ctx.world.duct if ducted and radar.in_duct(duct, height) else 1
        return radar.esm_range_nm(
            self.book, profile.esm(self.ctx.rules, observer), height, echo.height, lpi, factor
        )

    def _radar(self, echo: Echo, hold: Hold | None, limit_nm: float) -> Return | None:
        ctx, weather = self.ctx, self.ctx.weather
        if radar.lost_in_clutter(echo.height, weather.sea_state):
            return None
        aloft = level(echo.altitude) if echo.altitude else None
        in_range = 0
        key = "radar", echo.signature, echo.height, limit_nm
        reaches = self._reach(
            key, self._radars.items, lambda craft: min(limit_nm, self._radar_nm(craft, echo))
        )
        for range_nm, observer in self._radars.near(echo.point, reaches):
            platform = ctx.platform(observer)
            sea_state = 0
            if not aloft:
                sea_state = radar.felt_sea_state(
                    weather.sea_state, platform.size == "large", platform.stabilisers
                )
            best = self._best_set(observer, echo, range_nm, sea_state)
            if best is None or self._screened(observer, echo):
                continue
            in_range += 1
            sure = (
                in_range >= 3 and ctx.rules.option("automatic-detection") and echo.height != "mast"
            )
            found = Return(observer, "radar", "4.2.2", True, by=best, height=best.height)
            if not (sure or self._keeps(hold, "radar")):
                chance = radar.radar_chance(
                    self.book, self.turn, sea_state, echo.signature if aloft == 0 else None
                )
                roll = ctx.d100("radar", self.turn, observer.id, echo.id)
                if roll > chance.value:
                    continue
                found.workings = chance.rolled(roll)
            found.size = echo.signature
            if best.imaging and echo.domain == Domain.SURFACE:
                found.known, found.size = CLASS, echo.size
            return found
        return None

    def _best_set(
        self, observer: Craft, echo: Echo, range_nm: float, sea_state: int
    ) -> Sensor | None:
        own, aloft = _levels(observer, echo)
        for radar_set in self._sets[observer.id]:
            rated_nm = radar.rated_nm(radar_set, echo.signature)
            share = radar.coverage(radar_set, own, aloft)
            if range_nm > rated_nm * share * self._jammed(observer, radar_set) or not _in_view(
                observer, radar_set, echo
            ):
                continue
            reach_nm = radar.radar_range(
                self.book,
                rated_nm,
                range_nm * 2,
                share=share,
                sea_state=sea_state,
                rain=self.ctx.weather.rain,
                jamming=self._jammed(observer, radar_set),
            ).value
            if range_nm > reach_nm:
                continue
            if aloft is None and range_nm > reach_nm / 2:
                beyond = offset(echo.point, bearing_deg(observer.point, echo.point), LAND_BEHIND_NM)
                if land.land_between(echo.point, beyond):
                    continue
            return radar_set
        return None

    def _jammed(self, observer: Craft, radar_set: Sensor) -> float:
        key = observer.id, radar_set.phased
        if key not in self._jamming:
            shares = [1.0]
            own = self._heights[observer.id]
            for range_nm, jammer in self._jammers.near(
                observer.point, radar.horizon_nm(self.book, own, _HIGH[-1])
            ):
                height = profile.height(self.ctx.platform(jammer), jammer)
                if range_nm <= radar.horizon_nm(self.book, height, own):
                    off_deg = turn_deg(jammer.course_deg, bearing_deg(jammer.point, observer.point))
                    shares.append(radar.jamming_share(self.book, radar_set.phased, off_deg))
                    self.ctx.turn.used("noise jammer")
            self._jamming[key] = min(shares)
        return self._jamming[key]

    def _screened(self, observer: Craft, echo: Echo) -> bool:
        """By a chaff corridor (6.7.3) or by land."""
        if echo.altitude and self.ctx.world.corridors:
            line, aloft = LineString([observer.point, echo.point]), max(1, level(echo.altitude))
            for corridor in self.ctx.world.corridors:
                if corridor.level == aloft and line.intersects(
                    LineString([corridor.start, corridor.end])
                ):
                    return True
        return _behind_land(observer, echo, self.ctx.platform(observer).kind == PlatformKind.SITE)

    def _esm(self, echo: Echo, hold: Hold | None, limit_nm: float) -> list[Return]:
        ctx, book, craft = self.ctx, self.book, echo.craft
        sets = profile.radars_on(ctx.rules, craft) if craft else []
        loudest = next((one for one in sets if not one.lpi), sets[0] if sets else None)
        name = f"{loudest.name} radar".replace("radar radar", "radar") if loudest else ""
        if craft and craft.jammer:
            name = "jammer"
        elif echo.shot and echo.shot.run_nm >= echo.shot.looks_from_nm:
            weapon = book.weapons[echo.shot.weapon]
            name = (
                "seeker" if weapon.kind == WeaponKind.MISSILE and weapon.guidance == "radar" else ""
            )
        if not name:
            return []
        lpi = loudest is not None and loudest.lpi
        key = "esm", echo.height, lpi, limit_nm
        reaches = self._reach(
            key, self._receivers.items, lambda one: min(limit_nm, self._esm_nm(one, echo, lpi))
        )
        chance, returns = book.cell("detection", "esm", self.turn), []
        for _, observer in self._receivers.near(echo.point, reaches, MOST_BEARINGS):
            found = Return(observer, "ESM", "4.3", False, emitter=name)
            if not self._keeps(hold, "ESM"):
                roll = ctx.d100("esm", self.turn, observer.id, echo.id)
                if roll > chance:
                    continue
                step = Step(label=f"ESM, {self.turn} turn", value=f"{chance:g}", rule="4.3")
                found.workings = Workings(
                    steps=[step], chance_pct=chance, roll=str(roll), success=True
                )
            found.known = DOMAIN if loudest and loudest.civil else FLAG
            found.error_deg = book.cell("bearing_error", "esm", "degrees")
            if echo.domain == Domain.SURFACE:
                found.reach_nm = radar.esm_range_nm(
                    book, profile.esm(ctx.rules, observer), self._heights[observer.id], "large"
                )
            returns.append(found)
        return returns

    def _eyes(self, echo: Echo, hold: Hold | None, lookouts: SpatialIndex[Craft]) -> list[Return]:
        best: Return | None = None
        if echo.craft and echo.craft.unit_class == "chaff cloud":
            return []
        reach_nm = FARTHEST_SIGHT_NM if echo.height in _HIGH or not echo.altitude else 20
        for range_nm, observer in lookouts.near(echo.point, reach_nm, MOST_LOOKOUTS):
            found = self._sight(observer, echo, range_nm) or self._heat(
                observer, echo, range_nm, hold
            )
            if found and (best is None or (found.exact, found.known) > (best.exact, best.known)):
                best = found
                if best.exact and best.known == CLASS:
                    break
        return [best] if best else []

    def _sight(self, observer: Craft, echo: Echo, range_nm: float) -> Return | None:
        ctx, book, craft = self.ctx, self.book, echo.craft
        height, visibility = self._heights[observer.id], self._visibility
        if echo.altitude:
            cameras = profile.sensors(ctx.rules, observer, SensorKind.CAMERA)
            camera = any(_in_view(observer, one, echo) for one in cameras)
            shape_nm = sight.aircraft_sighting_nm(book, echo.size, False, visibility, camera)
            contrail = level(echo.altitude) >= 3 and not self._night
            reach_nm = sight.aircraft_sighting_nm(book, echo.size, contrail, visibility, camera)
            if craft and not contrail and reach_nm < range_nm <= 2 * reach_nm:
                reach_nm *= 2 if _in_a_group(ctx, craft) else 1
            if craft and ctx.platform(craft).kind == PlatformKind.HELICOPTER and height in SIZES:
                # As in 2.6, a ship sees a helicopter that is close enough to make out her class.
                from_above_nm = sight.ship_sighting(book, "aircraft", height, visibility).value
                shape_nm = max(shape_nm, sight.recognition_nm(from_above_nm, self._night)[1])
                reach_nm = max(reach_nm, shape_nm)
            # An aircraft that is near enough to have a shape is known by it.
            typed_nm = classed_nm = shape_nm
        else:
            assert craft
            row = "aircraft" if observer.flight else "large" if height == "low altitude" else height
            column = (
                "mast" if craft.submerged else "very small" if echo.size == "stealth" else echo.size
            )
            if range_nm > book.cell("sight_surface", row, column) * 4:
                return None
            flash = craft.flash if craft.flash_s >= ctx.now_s - TACTICAL_S else 1
            burning = bool(craft.harm.fires)
            reach_nm = sight.ship_sighting(
                book, row, column, visibility, speed_kt=echo.speed_kt, burning=burning, flash=flash
            ).value
            plain_nm = sight.ship_sighting(book, row, column, visibility).value
            typed_nm, classed_nm = sight.recognition_nm(min(reach_nm, plain_nm), self._night)
            if height in _HIGH:
                typed_nm = classed_nm = -1
        if ctx.rules.option("visibility-variation"):
            d10 = 1 + int(10 * ctx.dice.fixed(ctx.now_s, "visibility", observer.id))
            reach_nm += sight.swing_nm(book, visibility, d10)
        if craft and craft.submerged:
            return self._periscope(observer, craft, range_nm, reach_nm)
        if range_nm > reach_nm or _behind_land(
            observer, echo, ctx.platform(observer).kind == PlatformKind.SITE
        ):
            return None
        cloud_pct = int(ctx.weather.cloud_pct)
        hiding = profile.in_cloud(observer) or bool(craft and profile.in_cloud(craft))
        if cloud_pct and (hiding or (height in _HIGH) != (echo.height in _HIGH)):
            # The gap in the cloud is the same from both ends (4.5.7).
            gap = ctx.dice.fixed(ctx.now_s, "cloud", *sorted((observer.id, echo.id)))
            if not sight.seen_through_cloud(cloud_pct, 1 + int(100 * gap), hiding):
                return None
        known = CLASS if range_nm <= classed_nm else TYPE if range_nm <= typed_nm else DOMAIN
        name = "periscope" if observer.submerged else "sight"
        return Return(observer, name, "4.5", True, known, size=echo.size, height=True)

    def _periscope(
        self, observer: Craft, boat: Craft, range_nm: float, reach_nm: float
    ) -> Return | None:
        """A mast, the hull's shadow or its wake (3.2.1.2, 4.5.4)."""
        ctx = self.ctx
        reach_nm = reach_nm if boat.masts_up else 0
        if observer.flight and not self._night:
            aloft = level(observer.flight.altitude)
            wake = boat.speed_kt >= 8 and ctx.weather.sea_state <= 3 and aloft <= 2
            seen_nm = 3 if wake else 1.5 if aloft <= 1 else 0
            reach_nm = max(reach_nm, seen_nm * self._visibility / 100)
        chance = sight.periscope_chance(self.book, ctx.weather.sea_state, boat.speed_kt)
        if range_nm > reach_nm or ctx.d100("periscope", observer.id, boat.id) > chance:
            return None
        return Return(observer, "sight", "4.5.4", True)

    def _heat(
        self, observer: Craft, echo: Echo, range_nm: float, hold: Hold | None
    ) -> Return | None:
        ctx = self.ctx
        if echo.craft and echo.craft.submerged:
            return None
        for imager in profile.sensors(ctx.rules, observer, SensorKind.INFRARED):
            fast, rain = echo.speed_kt > 660, ctx.weather.rain
            reach_nm = sight.infrared_nm(self.book, imager.generation, echo.size, fast, rain)
            if (
                range_nm > reach_nm
                or (imager.air and not echo.altitude)
                or (imager.air and imager.generation == 1 and not _from_astern(observer, echo))
                or not _in_view(observer, imager, echo)
            ):
                continue
            chance = self.book.cell("detection", "infrared", self.turn)
            key = ("infrared", self.turn, observer.id, imager.name, echo.id)
            if self._keeps(hold, "infrared") or ctx.d100(*key) <= chance:
                known = CLASS if range_nm <= reach_nm / 2 else DOMAIN
                error_deg = self.book.cell("bearing_error", "infrared", "degrees")
                return Return(
                    observer, "infrared", "4.6", False, known, error_deg=error_deg, by=imager
                )
        return None


def _in_a_group(ctx: StepContext, aircraft: Craft) -> bool:
    """Three or more together are seen twice as far (4.5.5)."""
    near = (one for _, one in ctx.near(aircraft.point, GROUP_NM))
    return sum(one.flight is not None and one.side == aircraft.side for one in near) >= 3


def _from_astern(observer: Craft, echo: Echo) -> bool:
    return abs(turn_deg(echo.course_deg, bearing_deg(observer.point, echo.point))) <= 60


def _levels(observer: Craft, echo: Echo) -> tuple[int | None, int | None]:
    own = level(observer.flight.altitude) if observer.flight else None
    return own, level(echo.altitude) if echo.altitude else None


def _in_view(observer: Craft, sensor: Sensor, echo: Echo) -> bool:
    """An aircraft that is circling sweeps its nose all round."""
    if sensor.arc_deg >= 360 or not observer.leg_kt:
        return True
    off_deg = turn_deg(observer.course_deg, bearing_deg(observer.point, echo.point))
    return abs(off_deg) <= sensor.arc_deg / 2


def _behind_land(observer: Craft, echo: Echo, ashore: bool) -> bool:
    """Land hides one thing on the sea, or skimming it, from another (house)."""
    high = (observer.flight and level(observer.flight.altitude)) or (
        echo.altitude and level(echo.altitude)
    )
    return not (high or ashore or echo.domain == Domain.LAND) and land.land_between(
        observer.point, echo.point
    )

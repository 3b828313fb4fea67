"""The umpire's changes to the true world."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, get_args

from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.rules.fields import Change
from game.core.rules.powers import NewWeather, Part, Powers
from game.core.view import unit_id
from game.rulesets.harpoon.book.catalogue import ALTITUDES
from game.rulesets.harpoon.engine import damage, deploy, losses, profile, sailing
from game.rulesets.harpoon.engine.context import Rules, StepContext
from game.rulesets.harpoon.formulas import radar
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M
from game.rulesets.harpoon.formulas.movement import depth_levels
from game.rulesets.harpoon.setup import Placement, Posture, Weather
from game.rulesets.harpoon.state import Craft, World


def add(rules: Rules, world: World, side: str, name: str, unit_class: str, point: Point) -> None:
    platform = rules.book.platform(unit_class)
    if unit_id(side, name) in world.crafts or "#" in name:
        raise Refusal(f"The name “{name}” is taken, or has a # in it.")
    if platform.floats and land.is_land(point):
        raise Refusal("That position is on land.")
    placed = Placement.model_construct(
        name=name, unit_class=platform.name, at=point, speed=None if platform.flies else 0
    )
    craft = deploy.make(rules, side, name, placed, point)
    world.crafts[craft.id] = craft


def edit(rules: Rules, world: World, unit: str, changes: Mapping[str, str | Point]) -> None:
    craft = world.crafts.get(unit)
    if craft is None:
        raise Refusal("A weapon in flight cannot be changed.")
    for field, value in changes.items():
        if isinstance(value, str):
            _change(rules, world, craft, Change(field, value))
        elif rules.platform(craft).floats and land.is_land(value):
            raise Refusal("That position is on land.")
        else:
            craft.point = craft.leg_from = value


def _change(rules: Rules, world: World, craft: Craft, change: Change) -> None:
    field, stores = change.field, {name.lower(): name for name in craft.stores}
    if field == "course":
        craft.course_deg = craft.ordered_deg = change.number(360) % 360
    elif field == "speed":
        craft.speed_kt = craft.ordered_kt = change.number(rules.platform(craft).speed_kt, unit="kt")
    elif field == "damage":
        dp = profile.points(rules, craft)
        if (points := round(dp * change.percent() / 100)) >= dp:
            raise Refusal(f"That leaves {craft.name} none of her {dp} points. Use `state=lost`.")
        craft.harm.points = points
    elif field == "radar":
        craft.radar = change.switch()
    elif field == "state":
        change.choice(["lost"])
        for one in world.crafts.values():
            parked = (
                one.state == UnitState.ABOARD
                and one.flight
                and unit_id(one.side, one.flight.base) == craft.id
            )
            if one is craft or parked:
                one.state, one.fate = UnitState.LOST, "was removed by the umpire"
    elif field == "altitude" and craft.flight:
        altitude = change.choice(ALTITUDES)
        ceiling = rules.platform(craft).ceiling
        if HEIGHTS_M[altitude] > HEIGHTS_M[ceiling]:
            raise Refusal(f"{craft.name} can fly no higher than {ceiling}.")
        craft.flight.altitude = craft.flight.ordered = altitude
        craft.flight.height_m = HEIGHTS_M[altitude]
    elif field == "fuel" and craft.flight:
        craft.flight.range_nm = craft.flight.full_nm * change.percent() / 100
    elif field == "depth" and craft.boat:
        levels, deepest = depth_levels(rules.book), sailing.deepest(rules, craft)
        if levels.index(depth := change.choice(levels)) > levels.index(deepest):
            raise Refusal(f"{craft.name} can go no deeper than {deepest} here.")
        craft.boat.depth = craft.boat.ordered = depth
    elif field.lower() in stores:
        craft.stores[stores[field.lower()]] = int(change.number(999))
    else:
        extra = ["altitude", "fuel"] * bool(craft.flight) + ["depth"] * bool(craft.boat)
        known = ["position", "course", "speed", "damage", "radar", "state", *extra, *craft.stores]
        raise change.unknown(craft.name, known)


_WEATHER = ("sea", "visibility", "rain", "cloud", "wind", "duct")


class HarpoonPowers(Powers):
    neutral_setup: ClassVar[dict[str, Any] | None] = {}

    def __init__(self, ctx: StepContext) -> None:
        self.ctx, self.crafts = ctx, ctx.world.crafts

    def set_weather(self, changes: Sequence[Change]) -> NewWeather:
        fields: dict[str, Any] = {}
        said = []
        for change in changes:
            match change.field:
                case "sea" | "sea state":
                    fields["sea_state"] = change.whole(9)
                    said.append(f"sea state {fields['sea_state']}")
                case "visibility":
                    name = "night_" * self.ctx.rules.night(self.ctx.now_s) + "visibility_pct"
                    fields[name] = change.percent()
                    said.append(f"visibility {fields[name]:g}%")
                case "cloud":
                    fields["cloud_pct"] = change.percent()
                    said.append(f"{fields['cloud_pct']:g}% cloud")
                case "wind":
                    fields["wind_from_deg"] = change.whole(360)
                    said.append(f"wind from {fields['wind_from_deg']:03}")
                case "rain" | "duct" as name:
                    fields[name] = change.choice(get_args(Weather.model_fields[name].annotation))
                    said.append(f"{fields[name].replace('none', 'no')} {name}")
                case _:
                    raise change.unknown("The weather", _WEATHER)
        if (duct := fields.get("duct", "none")) != "none":
            roll = self.ctx.d6("duct", len(self.ctx.turn.log))
            self.ctx.world.duct = radar.duct_factor(self.ctx.book, duct, roll)
        return NewWeather(said, {"weather": fields})

    def parts(self, unit: str) -> list[Part]:
        craft = self.crafts[unit]
        harm, platform = craft.harm, self.ctx.platform(craft)
        fitted = [mount.weapon for mount in platform.mounts for _ in range(mount.count)]
        fitted += platform.sensors
        left = {name: fitted.count(name) > harm.broken.count(name) for name in fitted}
        out = {name: name in (*harm.broken, *harm.no_director) for name in fitted}
        if platform.floats:
            left |= {"engines": True, "rudder": not harm.rudder}
            out |= {"engines": bool(harm.engine_hits), "rudder": harm.rudder}
        troubles = {"fire": harm.fires, "flooding": harm.floods, "flight deck": harm.deck_hits}
        out |= {name: True for name, trouble in troubles.items() if trouble}
        return [
            Part(
                name,
                partial(deploy.disable, craft, name) if left.get(name) else None,
                partial(self._mend, craft, name) if is_out else None,
            )
            for name, is_out in out.items()
        ]

    def _mend(self, craft: Craft, part: str) -> None:
        harm, mounts = craft.harm, self.ctx.platform(craft).mounts
        if part == "engines":
            harm.engine_hits = 0
        elif part == "rudder":
            harm.rudder = False
        elif part == "fire":
            harm.fires, harm.fresh_fires, harm.ablaze_turns, harm.cargo_alight = [], 0, 0, False
        elif part == "flooding":
            harm.floods, harm.listing_turns = [], 0
        elif part == "flight deck":
            harm.deck_hits = 0
        harm.broken = [one for one in harm.broken if one != part]
        harm.no_director = [one for one in harm.no_director if one != part]
        harm.lost_mounts = [one for one in harm.lost_mounts if mounts[one[0]].weapon != part]

    def ignite(self, unit: str, detail: str) -> str:
        """It is fought, and burns, by the half hour with any others (7.3.2.5)."""
        craft, sizes = self.crafts[unit], {word: pct for pct, word in damage.SEVERITY.items()}
        if not self.ctx.platform(craft).floats:
            raise Refusal("Only a ship or a submarine can burn.")
        size = Change("a fire", detail or "major").choice(sizes)
        craft.harm.fires.insert(0, sizes[size])
        return f"A {size} fire has broken out in {craft.name}."

    def remove(self, unit: str) -> None:
        losses.withdraw(self.ctx, self.crafts[unit])

    def transfer(self, unit: str, side: str) -> None:
        craft = self.crafts[unit]
        for old in (craft, *losses.aboard(self.ctx, craft)):
            new = replace(deepcopy(old), id=unit_id(side, old.name), side=side, trail=[])
            new.pending, new.solutions, new.posture = [], {}, Posture.TIGHT
            if new.flight and old is craft:
                new.flight.base, new.flight.returning = "", False
            self.crafts[new.id] = new
        self.remove(unit)

    def disarm(self, unit: str) -> None:
        craft = self.crafts[unit]
        craft.stores, craft.posture = dict.fromkeys(craft.stores, 0), Posture.HOLD

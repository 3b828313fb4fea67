"""Puts a scenario's forces on the map."""

from game.core.common import limits
from game.core.common.dice import Dice
from game.core.common.text import suggestion
from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.sphere import Point, offset
from game.core.knowledge.contacts import UnitState
from game.core.view import unit_id
from game.rulesets.harpoon.book.catalogue import Altitude, Platform, PlatformKind
from game.rulesets.harpoon.engine import profile, soundings
from game.rulesets.harpoon.engine.context import Rules
from game.rulesets.harpoon.engine.flying import load
from game.rulesets.harpoon.formulas import movement, radar
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M, can_base
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.setup import Force, Placement
from game.rulesets.harpoon.state import Boat, Craft, Flight, World

_TRIES = 12


def check(rules: Rules) -> None:
    """Name the first mistake in a scenario's set-up."""
    forces = rules.setup.sides
    if rules.scenario.step_s != TACTICAL_S:
        raise Refusal(f"step_s must be {TACTICAL_S}, Harpoon's tactical turn.")
    for side in [*forces, *rules.scenario.sides]:
        if side not in forces or side not in rules.scenario.sides:
            raise Refusal(f"Side “{side}” needs both [sides.{side}] and [setup.sides.{side}].")
    if sum(unit.count for force in forces.values() for unit in force.units) > limits.UNITS:
        raise Refusal(f"A scenario may have at most {limits.UNITS} units.")
    for side, force in forces.items():
        try:
            _check_force(rules, force)
        except Refusal as error:
            raise Refusal(f"setup.sides.{side}: {error}") from None


def deploy(rules: Rules, dice: Dice) -> World:
    world = World()
    for side, force in rules.setup.sides.items():
        for placed in force.units:
            point = _start(rules, world, dice, side, placed)
            for number, name in enumerate(placed.names):
                spread = offset(point, placed.course + 90, number * placed.nm) if number else point
                craft = make(rules, side, name, placed, spread)
                world.crafts[craft.id] = craft
                if rules.option("breakdowns"):
                    _break_down(rules, dice, craft)
    duct = rules.setup.weather.duct
    if duct != "none":
        world.duct = radar.duct_factor(rules.book, duct, dice.d6("duct"))
    return world


def make(rules: Rules, side: str, name: str, placed: Placement, point: Point) -> Craft:
    platform = rules.book.platform(placed.unit_class)
    speed_kt = platform.usual_kt if placed.speed is None else placed.speed
    speed_kt = min(speed_kt, platform.speed_kt)
    craft = Craft(unit_id(side, name), side, name, platform.name, point, leg_from=point)
    craft.course_deg = craft.ordered_deg = craft.leg_deg = placed.course % 360
    craft.speed_kt = craft.ordered_kt = speed_kt
    craft.radar, craft.posture = placed.radar, placed.weapons
    craft.stores, craft.towed_s = platform.full_stores(), 0 if placed.array else None
    if platform.flies:
        altitude: Altitude = placed.altitude or usual_altitude(platform)
        craft.flight = Flight(placed.base, "", altitude, altitude, HEIGHTS_M[altitude])
        load(platform, craft, placed.loadout or next(iter(platform.loadouts), ""))
        craft.flight.range_nm *= placed.fuel_pct / 100
        if placed.at is None and not placed.near:
            craft.state, craft.holding = UnitState.ABOARD, True
    if platform.kind == PlatformKind.SUBMARINE:
        battery = platform.battery * placed.fuel_pct / 100
        craft.boat = Boat(placed.depth, placed.depth, battery, platform.aip)
        craft.boat.tubes_loaded = platform.tubes
    if placed.arrives_min:
        craft.state, craft.arrives_s = UnitState.WAITING, placed.arrives_min * 60
    craft.stores |= {name: min(left, craft.stores[name]) for name, left in placed.stores.items()}
    craft.harm.points = min(placed.damage, profile.points(rules, craft) - 1)
    for part in placed.broken:
        disable(craft, part)
    soundings.settle(rules, craft)
    return craft


def usual_altitude(platform: Platform) -> Altitude:
    return (
        "low"
        if platform.kind == PlatformKind.HELICOPTER
        else min(platform.ceiling, "high", key=HEIGHTS_M.__getitem__)
    )


def disable(craft: Craft, part: str) -> None:
    if part == "engines":
        craft.harm.engine_hits += 1
    elif part == "rudder":
        craft.harm.rudder = True
    else:
        craft.harm.broken.append(part)


def _start(rules: Rules, world: World, dice: Dice, side: str, placed: Placement) -> Point:
    if placed.near:
        centre = offset(world.crafts[unit_id(side, placed.near)].point, placed.bearing, placed.nm)
    else:
        centre = placed.at or world.crafts[unit_id(side, placed.base)].point
    floats = rules.book.platform(placed.unit_class).floats
    for attempt in range(_TRIES if placed.scatter_nm else 0):
        key = ("start", side, placed.name, attempt)
        away_nm = placed.scatter_nm * dice.uniform(0, 1, *key, "nm") ** 0.5
        point = offset(centre, dice.uniform(0, 360, *key, "bearing"), round(away_nm, 2))
        if not floats or land.keeps_off_land(point, point, 3):
            return point
    return (land.nearest_sea(centre) or centre) if floats else centre


def _break_down(rules: Rules, dice: Dice, craft: Craft) -> None:
    platform = rules.platform(craft)
    chance = rules.book.cell("breakdowns", rules.setup.sides[craft.side].navy, "%")
    parts = ["engines", *platform.sensors, *(mount.weapon for mount in platform.mounts)]
    for number, part in enumerate(parts if platform.floats else []):
        if dice.d100("breakdown", craft.id, number) <= chance:
            disable(craft, part)


def _check_force(rules: Rules, force: Force) -> None:
    earlier: dict[str, Platform] = {}
    for placed in force.units:
        platform = rules.book.platform(placed.unit_class)
        try:
            _check_unit(rules, placed, platform, earlier)
        except Refusal as error:
            raise Refusal(f"{placed.name}: {error}") from None
        for name in placed.names:
            if name.casefold() in (known.casefold() for known in earlier):
                raise Refusal(f"two units are called “{name}”.")
            earlier[name] = platform
    needs = [need for result in (*force.results, *force.secret_results) for need in result.needs]
    for side in [*force.enemies, *(need.side for need in needs)]:
        _one_of(side, list(rules.setup.sides), "side")
    for circle in filter(None, (force.zone, force.objective, force.expect)):
        if circle.at is None:
            _one_of(circle.round, list(earlier), "unit to centre a circle on")


def _check_unit(
    rules: Rules, placed: Placement, platform: Platform, earlier: dict[str, Platform]
) -> None:
    if placed.at is None and not placed.near and not (placed.base and platform.flies):
        raise Refusal("give it `at`, `near`, or for an aircraft `base`.")
    for name in filter(None, (placed.near, placed.base)):
        _one_of(name, list(earlier), "earlier unit")
    if placed.base and not (platform.flies and can_base(platform, earlier[placed.base])):
        raise Refusal(f"a {platform.name} cannot fly from {placed.base}.")
    if placed.at and platform.floats and land.is_land(placed.at):
        raise Refusal("`at` is on land. It is [longitude, latitude].")
    if placed.loadout:
        _one_of(placed.loadout, list(platform.loadouts), "loadout")
    _one_of(placed.depth, movement.depth_levels(rules.book), "depth")
    carried = platform.loadouts.get(placed.loadout or next(iter(platform.loadouts), ""), {})
    for name in placed.stores:
        _one_of(name, [*platform.full_stores(), *carried], "store")
    parts = ["engines", "rudder", *platform.sensors, *(mount.weapon for mount in platform.mounts)]
    for name in placed.broken:
        _one_of(name, parts, "sensor or weapon")


def _one_of(name: str, known: list[str], what: str) -> None:
    if name not in known:
        raise Refusal(f"there is no {what} called “{name}”.{suggestion(name, known)}")

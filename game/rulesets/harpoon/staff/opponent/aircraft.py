"""How the computer opponent uses its aircraft."""

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.navigation.reckoning import passes_within_nm, reckon
from game.core.opponent.open_sea import Approach, Step, written
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import (
    SIZES,
    PlatformKind,
    SensorKind,
    Size,
    Weapon,
    WeaponKind,
)
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.radar import horizon_nm, rated_nm
from game.rulesets.harpoon.staff.opponent.plan import Plan, position
from game.rulesets.harpoon.staff.opponent.raids import Raid
from game.rulesets.harpoon.staff.opponent.salvos import BOAT_POINTS, strike_weapon
from game.rulesets.harpoon.staff.opponent.sensors import expects_submarines
from game.rulesets.harpoon.staff.opponent.ships import THREAT_NM

ASIDE_NM = 40
HELICOPTER_KT = 160
HOME_NM = 100
"""A fighter farther than this from its airfield was an escort, and goes home with the raid."""
HUNTERS = 2
"""On one contact. More torpedoes would only home on each other."""
GUNS_NM = 30
HUNT_NM = 8
SEARCH_NM = 25
RING = 6
"""Sonobuoys laid at a time."""
_CLEARING = "To clear the water that she must cross."


def aircraft_orders(plan: Plan, own: Own, raid: Raid) -> list[Step]:
    platform, weapon = own.platform, strike_weapon(own)
    if own.facts.returning or plan.doing(own.name) in ("refuel", "return"):
        return []
    if raid.is_over:
        return _go_home(plan, own, "The target is destroyed, and more losses would undo that.")
    if platform.noise_jammer:
        return plan.weapons_free(own) + raid.jam(own)
    if weapon is None:
        return plan.weapons_free(own) + _employ(plan, own, raid)
    steps = plan.weapons_tight(own, "Its load is kept for the target that it is given.")
    if platform.kind == PlatformKind.HELICOPTER:
        return steps + _gunship(plan, own, weapon)
    if plan.doing(own.name) == "attack":
        return []
    return steps + raid.strike(own, weapon) + _swat(plan, own, raid)


def _swat(plan: Plan, own: Own, raid: Raid) -> list[Step]:
    """Where the enemy flies only helicopters, one raider with a gun turns aside for them."""
    fliers = plan.hostiles(Domain.AIR)
    slow = fliers and all(
        (c.last.speed_kt or 0) <= HELICOPTER_KT
        and any(one.kind == PlatformKind.HELICOPTER for one in plan.could_be(c))
        for c in fliers
    )
    if not (slow and own.weapons(Domain.AIR) and len(raid.raiders) > 1 and own is raid.raiders[0]):
        return []
    order = f"when hostile aircraft within {ASIDE_NM} nm then attack"
    return plan.later(own.name, "attack", order, "His helicopters are his eyes.")


def _employ(plan: Plan, own: Own, raid: Raid) -> list[Step]:
    platform = own.platform
    if (
        any(one.kind == WeaponKind.AAM for one in own.weapons(Domain.AIR))
        and plan.doing(own.name) != "strike"
    ):
        return _fighter(plan, own, raid)
    if own.facts.loadout in ("asw", "charges") and _is_needed_to_hunt(plan, own):
        return _hunter(plan, own)
    if platform.tanker != "none":
        helped = any(plan.doing(one.name) == "refuel" for one in plan.force)
        adrift = plan.skilled and not (helped or plan.doing(own.name))
        return _go_home(plan, own, "Nobody needs its fuel.") if adrift else []
    if (chase := _with_guns(plan, own)) is not None:
        return chase
    spent = platform.loadouts.get(own.facts.loadout, {}).keys() - {"tank"}
    if spent and own.unit.state == UnitState.ACTIVE and own.facts.loadout not in ("asw", "charges"):
        return _go_home(plan, own, "It has fired what it carried.")
    return _scout(plan, own)


def _is_needed_to_hunt(plan: Plan, own: Own) -> bool:
    """Where he has missile ships, one aircraft must look for those, unless a boat is found."""
    if not own.sensors(SensorKind.RADAR):
        return True
    if not (plan.skilled and plan.expects(Domain.SURFACE)) or not expects_submarines(plan):
        return expects_submarines(plan)
    eyes = [one for one in plan.force if one.platform.flies and one.sensors(SensorKind.RADAR)]
    scout = min(eyes, key=lambda one: one.facts.loadout in ("asw", "charges"))
    return scout is not own or any(map(plan.recent, plan.hostiles(Domain.SUBMARINE)))


def _with_guns(plan: Plan, own: Own) -> list[Step] | None:
    """A fighter that has fired its missiles takes on any bomber that it can catch."""
    cannon = any(one.kind == WeaponKind.CANNON for one in own.weapons(Domain.AIR))
    if not (plan.skilled and cannon and own.unit.state == UnitState.ACTIVE):
        return None
    current = plan.aimed_at(own.name)
    bombers = [
        (one.track != current, plan.jobs[f"guns {one.track}"], range_nm, one.track)
        for one in plan.hostiles(Domain.AIR)
        if one.held and (range_nm := own.range_nm(one) or 999) <= GUNS_NM
        if "fighter" not in one.last.words and (one.last.speed_kt or 0) < own.facts.top_kt
    ]
    if not bombers:
        return None
    track = min(bombers)[-1]
    plan.jobs[f"guns {track}"] += 1
    return plan.task(
        own.name, "attack", track, "with guns", "The raid will be over before it rearms."
    )


def _go_home(plan: Plan, own: Own, reason: str) -> list[Step]:
    can = own.unit.state == UnitState.ACTIVE and own.unit.parent
    return plan.task(own.name, "return", "", "", reason) if can else []


def _gunship(plan: Plan, own: Own, weapon: Weapon) -> list[Step]:
    reach_nm, current = tactics.reach_nm(weapon, Domain.SURFACE, "low"), plan.aimed_at(own.name)
    ships = [
        (one.track != current, not one.held, plan.points(one) > BOAT_POINTS, range_nm, number)
        for number, one in enumerate(plan.hostiles(Domain.SURFACE))
        if (range_nm := own.range_nm(one)) is not None and range_nm <= own.platform.range_nm / 3
        if not plan.skilled or (plan.recent(one) and plan.sam_nm(one) < reach_nm)
        if not _can_wait(plan, one)
    ]
    if not ships:
        return _scout(plan, own) if own.unit.state == UnitState.ACTIVE or not _scouts(plan) else []
    track = plan.hostiles(Domain.SURFACE)[min(ships)[-1]].track
    steps = plan.radar(own, True, "Its missiles need the target held.")
    return steps + plan.task(own.name, "attack", track, "", "The likeliest ship for it to sink.")


def _can_wait(plan: Plan, ship: Contact) -> bool:
    """A speedboat that is far from our ships, while his missile ships are still to be found."""
    place = plan.place(ship)
    near = place and any(distance_nm(position(one), place) <= THREAT_NM for one in plan.ships)
    return bool(plan.is_speedboat(ship) and plan.missile_threat and not near)


def _fighter(plan: Plan, own: Own, raid: Raid) -> list[Step]:
    if raid.raiders:
        return plan.radar(own, True, "To find his fighters.") + raid.sweep(own)
    steps = plan.prefer(own.name, ["bombers"], "Only they can hurt what it guards.")
    if not plan.ships:
        return steps + _guard_the_airfield(plan, own)
    airborne = sum(
        one.unit.state == UnitState.ACTIVE or bool(plan.doing(one.name))
        for one in plan.force
        if one.platform.flies and one.weapons(Domain.AIR)
    )
    enough = airborne + plan.jobs["cap"] >= plan.by_temper(4, 2, 2)
    if own.unit.state == UnitState.ABOARD and enough and not plan.nearest(own, Domain.AIR):
        return steps
    if plan.skilled and _launch_nm(plan) > HOME_NM and not plan.doing(own.name):
        why = "To meet the bombers before they can launch."
        steps += plan.speed(own, own.platform.speed_kt, why)
    if plan.doing(own.name) == "cap":
        return steps
    number, plan.jobs["cap"] = plan.jobs["cap"], plan.jobs["cap"] + 1
    guarded = plan.charge or plan.ships[0]
    origins = _raid_origins(plan)
    if plan.skilled and own.unit.state == UnitState.ACTIVE and not number % max(1, len(origins)):
        nearest = min(plan.ships, key=lambda one: distance_nm(position(one), position(own)))
        detached = distance_nm(position(nearest), position(guarded)) > ASIDE_NM
        guarded = nearest if detached else guarded
    axes = origins or [offset(position(guarded), guarded.unit.course_deg or 0, 1)]
    axis_deg = bearing_deg(position(guarded), axes[number % len(axes)])
    wanted_nm = _launch_nm(plan) + 25 if plan.skilled and plan.view.estimates else 100
    out_nm = max(15, min(200, wanted_nm, (own.platform.range_nm - 300) / plan.by_temper(6, 5, 5)))
    station = f"{out_nm:.0f} nm {axis_deg % 360:03.0f} from {guarded.name}"
    why = "A raid is expected from that bearing."
    # One that chases a raid on another bearing leaves its own open.
    radius_nm = max(out_nm, 45 if origins[1:] else 80)
    return [*steps, Step(f"cap {station} radius {radius_nm:.0f} nm", why)]


def _launch_nm(plan: Plan) -> float:
    """From how far off his aircraft may attack a ship."""
    loads = (load for one in plan.enemy_platforms for load in one.loadouts.values())
    arms = (plan.book.weapons[name] for load in loads for name in load)
    return max((one.range_nm for one in arms if one.kind == WeaponKind.MISSILE), default=20)


def _raid_origins(plan: Plan) -> list[Point]:
    """Where the briefing puts each of his forces of aircraft that carry anything against ships."""
    classes, weapons = plan.book.classes, plan.book.weapons

    def bombs(name: str) -> bool:
        loads = classes[name].loadouts.values() if name in classes else ()
        return any(
            weapons[one].kind in (WeaponKind.MISSILE, WeaponKind.BOMB)
            for load in loads
            for one in load
        )

    forces = [
        one
        for one in plan.view.estimates
        if plan.skilled and one.areas and any(bombs(s.unit_class) for s in one.strengths)
    ]
    forces.sort(key=lambda one: -sum(strength.most for strength in one.strengths))
    origins = [one.areas[0].centre for one in forces]
    return origins or ([plan.expected[0]] if plan.expected else [])


def _guard_the_airfield(plan: Plan, own: Own) -> list[Step]:
    base = plan.view.unit(own.unit.parent)
    home = base and base.point
    if not (home and plan.expected) or distance_nm(home, position(own)) > HOME_NM:
        return _go_home(plan, own, "The raid that it escorted is over.")
    if plan.doing(own.name) == "cap":
        return []
    swing = {Approach.LEFT: -70, Approach.RIGHT: 70}.get(plan.approach, 0)
    post = offset(home, bearing_deg(home, plan.expected[0]) + swing, 15)
    why = "To take a raid in the flank." if swing else "To meet a raid short of the airfield."
    return [Step(f"cap {written(post)} radius 45 nm", why)]


def _hunter(plan: Plan, own: Own) -> list[Step]:
    name = own.name
    if not own.weapons(Domain.SUBMARINE):
        return _go_home(plan, own, "To reload.")
    steps = plan.radar(own, True, "To see a periscope.")
    boat = plan.nearest(own, Domain.SUBMARINE)
    if boat and (boat.held or plan.fresh(boat)) and plan.jobs[f"hunt {boat.track}"] < HUNTERS:
        plan.jobs[f"hunt {boat.track}"] += plan.skilled
        return steps + plan.task(name, "attack", boat.track, "", "She cannot fire back at it.")
    if (datum := _datum(plan)) and plan.jobs["datum"] < HUNTERS:
        plan.jobs["datum"] += 1
        why = "The boat that fired is back along her weapon's track."
        return steps + _comb(plan, own, datum, 2 * plan.jobs["datum"], why)
    if plan.doing(name) == "sow":
        return steps
    if plan.charge and not plan.runs(plan.charge) and (lair := _lair(plan, plan.charge)):
        return steps + _comb(plan, own, lair, 4, "A submarine is likeliest to be waiting there.")
    if plan.charge and plan.doing(name) == "hunt" and plan.bound_for(name):
        return [*steps, Step(f"hunt 8 nm ahead of {plan.charge.name}", _CLEARING)]
    if plan.charge:
        number, plan.jobs["hunt"] = plan.jobs["hunt"], plan.jobs["hunt"] + 1
        ahead = f"{plan.by_temper(6, 8, 8) + 6 * number:g} nm ahead of {plan.charge.name}"
        return steps + plan.task(name, "hunt", "", ahead, _CLEARING)
    belief = plan.unlocated("submarine")
    point = plan.search_point(position(own), belief, HUNT_NM, own.platform.cruise_kt)
    why = "A submarine is likeliest there."
    return steps + (plan.send(name, "hunt", point, 2 * HUNT_NM, why) if point else [])


def _comb(plan: Plan, own: Own, place: Point, radius_nm: float, why: str) -> list[Step]:
    """A ring of sonobuoys round the place, and then a hunt within it."""
    if any(plan.is_bound(own.name, verb, place, 2 * radius_nm + 2) for verb in ("sow", "hunt")):
        return []
    hunt, weapons = f"hunt {written(place)} radius {radius_nm:g} nm", plan.book.weapons
    buoys = [
        weapons[name]
        for name, left in own.unit.stores.items()
        if left >= RING and name in weapons and weapons[name].kind == WeaponKind.BUOY
    ]
    if not buoys or any(one.array == "dipping" for one in own.sensors(SensorKind.SONAR)):
        return [Step(hunt, why)]
    buoy = max(buoys, key=lambda one: plan.book.sensors[one.payload].active_nm)
    ring = f"sow {RING} {buoy.name} at {written(place)} spacing {0.75 * radius_nm:g} nm"
    return [Step(f"{ring} then {hunt}", why)]


def _lair(plan: Plan, charge: Own) -> Point | None:
    """Where a boat that could reach her is likeliest, apart from where others are looking."""
    boats, here = plan.unlocated("submarine"), position(charge)
    spot = boats.search(HUNT_NM, here, SEARCH_NM, plan.combed) if plan.skilled and boats else None
    plan.combed += [spot.point] if spot else []
    return spot.point if spot else None


def _datum(plan: Plan) -> Point | None:
    """A little way back from where a torpedo was first heard."""
    heard = [one for one in plan.hostiles(Domain.TORPEDO) if plan.recent(one)]
    if plan.expert and not (heard or plan.missile_threat or plan.air_threat):
        return _launch_point(plan)
    if not (heard and plan.skilled and plan.ships):
        return None
    last, trail = heard[-1].last, heard[-1].trail
    start = trail[0] if trail else last.bearings[0].origin if last.bearings else None
    if start is None:
        return None
    ship = position(plan.charge or plan.ships[0])
    if not trail and "buoy" not in last.sensor:
        return offset(start, last.bearings[0].bearing_deg, 4)
    return offset(start, bearing_deg(ship, start), 2)


def _launch_point(plan: Plan) -> Point | None:
    """Only a submarine can have fired a missile, from about where it was first seen."""
    trails = (one.trail for one in plan.hostiles(Domain.MISSILE) if plan.recent(one))
    return next((trail[0] for trail in trails if trail), None)


def _scouts(plan: Plan) -> list[Own]:
    return [
        one
        for one in plan.force
        if one.platform.flies and (one.unit.state == UnitState.ACTIVE or plan.jobs[one.name])
    ]


def _scout(plan: Plan, own: Own) -> list[Step]:
    name, helicopter = own.name, own.platform.kind == PlatformKind.HELICOPTER
    if own.unit.state == UnitState.ABOARD and helicopter and _scouts(plan):
        can = "strike" in own.platform.loadouts and own.facts.loadout != "strike"
        ships = any(one.last.domain == Domain.SURFACE for one in plan.contacts)
        wanted = can and (ships or (plan.skilled and plan.expects(Domain.SURFACE)))
        return [Step("arm strike", "Another is scouting, and he has ships.")] if wanted else []
    plan.jobs[name] += 1
    steps = plan.radar(own, True, "It is the force's eyes.")
    if helicopter and own.facts.altitude == "low" and not plan.doing(name):
        steps.append(Step("altitude medium", "To see farther."))
    if any(one.air for one in own.sensors(SensorKind.RADAR)) and plan.charge:
        threat = plan.threat(plan.charge)
        axis_deg = bearing_deg(position(plan.charge), threat) if threat else 0
        out_nm = 60 if plan.air_threat else 40
        if threat and plan.skilled:
            clear_nm = distance_nm(position(plan.charge), threat) - 1.2 * HOME_NM
            out_nm = max(10, min(out_nm, round(clear_nm))) if plan.air_threat else out_nm
        where = f"{out_nm} nm {axis_deg:03.0f} from {plan.charge.name}"
        return steps + plan.task(name, "station", "", where, "To give early warning of a raid.")
    follows_prize = plan.hunts_merchants or not helicopter
    enemy = (follows_prize and plan.prize) or plan.nearest(own, Domain.SURFACE)
    # The search allows for a bearing, and will not fly down it into his missiles.
    if (
        enemy
        and not _can_wait(plan, enemy)
        and reckon(enemy, plan.view.time_s)
        and (plan.fresh(enemy) if plan.skilled and helicopter else plan.recent(enemy))
    ):
        seeing_nm = _seeing_nm(own, enemy)
        safe_nm = min(0.9 * seeing_nm, 1.2 * plan.sam_nm(enemy)) * plan.skilled
        off_nm = max(8, safe_nm, seeing_nm * (0.5 if helicopter else 0.85))
        why = "To keep her fixed from a distance."
        return steps + plan.task(name, "shadow", enemy.track, f"at {off_nm:.0f} nm", why)
    stranger = plan.nearest(own, Domain.SURFACE, hostile=False)
    if stranger and stranger.held and not (plan.at_war and plan.skilled) and not plan.bystanders:
        if stranger.last.point is None:
            return steps + plan.task(name, "close", stranger.track, "to 20 nm", "To get a fix.")
        why = "To keep her fixed from a distance."
        return steps + plan.task(name, "shadow", stranger.track, "at 35 nm", why)
    belief, bound = plan.missile_ships(), plan.bound_for(name)
    if plan.doing(name) == "search" and bound and distance_nm(position(own), bound) > SEARCH_NM:
        return steps  # Sent elsewhere at every look, it would search nowhere.
    point = plan.search_point(position(own), belief, SEARCH_NM, own.platform.cruise_kt, flies=True)
    if point and plan.skilled and (way_nm := distance_nm(position(own), point)) > SEARCH_NM:
        # Its radar reaches him from short of there, where no boat's gunners will see it first.
        point = offset(point, bearing_deg(point, position(own)), min(15, way_nm - SEARCH_NM))
    why = "His ships are likeliest to be found from there."
    if point is None:
        return steps
    radius = f"radius {_search_nm(plan, point):.0f} nm"
    if corner := _round_sites(plan, position(own), point):
        if plan.doing(name) == "goto":
            return steps
        order = f"goto {written(corner)} then search {written(point)} {radius}"
        return [*steps, Step(order, f"{why[:-1]}; it keeps clear of his defences on the way.")]
    return steps + plan.send(name, "search", point, SEARCH_NM, why, radius)


def _search_nm(plan: Plan, point: Point) -> float:
    """A circle that does not lead over a site that is known to have missiles."""
    sites = (one for one in plan.hostiles(Domain.LAND) if plan.skilled and plan.sam_nm(one))
    room = (distance_nm(point, one.point) - plan.sam_nm(one) - 3 for one in sites if one.point)
    return min([15, *(one for one in room if one >= 3)])


def _round_sites(plan: Plan, here: Point, goal: Point) -> Point | None:
    """A waypoint, if the straight way leads over a site that is known to have missiles."""
    for site in plan.hostiles(Domain.LAND) if plan.skilled else ():
        berth_nm = plan.sam_nm(site) + 3
        if not (site.point and plan.sam_nm(site)) or distance_nm(here, site.point) <= berth_nm:
            continue
        if passes_within_nm(here, goal, site.point) < berth_nm:
            course_deg = bearing_deg(here, goal)
            side = -90 if turn_deg(course_deg, bearing_deg(here, site.point)) > 0 else 90
            return offset(site.point, course_deg + side, 1.5 * berth_nm)
    return None


def _seeing_nm(own: Own, ship: Contact) -> float:
    size: Size = next((one for one in SIZES if one in ship.last.words), "small")
    rated = max((rated_nm(one, size) for one in own.sensors(SensorKind.RADAR)), default=8)
    return min(rated, horizon_nm(own.book, f"{own.facts.altitude} altitude", "small"))

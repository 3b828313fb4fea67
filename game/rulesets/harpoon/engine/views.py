"""A side's own units and situation, built up from what it may know."""

from pydantic import JsonValue

from game.core.common.clock import Clock
from game.core.common.text import listing
from game.core.geo.sphere import Point, bearing_deg
from game.core.knowledge.contacts import Domain, Identity, UnitState
from game.core.knowledge.decisions import Decision
from game.core.knowledge.shapes import Gauge, Line, Marker, Ring, Shape, Style
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, SensorKind, WeaponKind
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import Rules
from game.rulesets.harpoon.engine.damage_control import state_of
from game.rulesets.harpoon.engine.engagement import centre_of
from game.rulesets.harpoon.engine.launching import reckoned_route
from game.rulesets.harpoon.engine.sailing import deepest
from game.rulesets.harpoon.facts import UnitFacts
from game.rulesets.harpoon.formulas import movement, radar
from game.rulesets.harpoon.formulas.water import CONVERGENCE_M
from game.rulesets.harpoon.state import Craft, Salvo, World

_NOT_FIRED = (WeaponKind.BUOY, WeaponKind.DECOY, WeaponKind.CHAFF, WeaponKind.DAZZLER)
_RINGED: tuple[list[Domain], ...] = (
    [Domain.SURFACE],
    [Domain.SUBMARINE, Domain.UNKNOWN],
    [Domain.AIR, Domain.MISSILE],
)
_FASTEST_KT = {"merchant": 18.0, "freighter": 18.0, "surface": 32.0, "submarine": 25.0}
"""House values."""


def unit_of(rules: Rules, world: World, craft: Craft, clock: Clock) -> Unit:
    platform, now = rules.platform(craft), world.time_s
    weapons = [rules.book.weapons[name] for name in profile.weapon_names(rules, craft)]
    weapons.sort(
        key=lambda one: (
            one.kind in (WeaponKind.SAM, WeaponKind.AAM, WeaponKind.GUN, WeaponKind.CANNON)
        )
    )
    loadouts = [
        name
        for name, stores in platform.loadouts.items()
        if rules.option("nuclear-release")
        or not any(rules.book.weapons[one].nuclear for one in stores)
    ]
    names = {
        "weapon": [one.name for one in weapons if one.kind not in _NOT_FIRED],
        "decoy": [one.name for one in weapons if one.kind in (WeaponKind.DECOY, WeaponKind.CHAFF)],
        "buoy": [one.name for one in weapons if one.kind == WeaponKind.BUOY],
        "loadout": loadouts,
    }
    if any(one.kind in (WeaponKind.GUN, WeaponKind.CANNON) for one in weapons):
        names["weapon"].append(tactics.GUNS)
    if craft.state == UnitState.ABOARD:
        # It may be armed and ordered to attack in one message.
        fits = [name for loadout in loadouts for name in platform.loadouts[loadout]]
        names["weapon"] += [
            name
            for name in dict.fromkeys(fits)
            if name not in names["weapon"]
            and rules.book.weapons[name].kind not in (*_NOT_FIRED, WeaponKind.TANK)
        ]
    fuel_pct = None
    if craft.flight and craft.flight.full_nm:
        fuel_pct = round(100 * craft.flight.range_nm / craft.flight.full_nm, 1)
    elif craft.boat and platform.battery:
        fuel_pct = round(100 * craft.boat.battery / platform.battery, 1)
    full = (
        platform.loadouts.get(craft.flight.loadout, {}) if craft.flight else platform.full_stores()
    )
    under_way = craft.state == UnitState.ACTIVE and platform.kind != PlatformKind.SITE
    return Unit(
        name=craft.name,
        side=craft.side,
        domain=platform.domain,
        description=platform.description,
        point=None if craft.state in (UnitState.WAITING, UnitState.WITHDRAWN) else craft.point,
        course_deg=round(craft.course_deg) % 360 if under_way else None,
        speed_kt=round(craft.speed_kt, 1) if under_way else None,
        top_kt=round(profile.top_kt(rules, craft, now), 1) if under_way else None,
        merchant=platform.civil or platform.role == "merchant",
        state=craft.state,
        ready_s=craft.flight.ready_s if craft.flight and craft.flight.ready_s > now else 0,
        parent=craft.flight.base if craft.flight else "",
        takes_orders=craft.harm.sinks_s is None,
        damage_pct=min(100, round(100 * craft.harm.points / profile.points(rules, craft), 1)),
        fuel_pct=fuel_pct,
        status=[craft.fate] if craft.gone else _status(rules, world, craft, clock),
        stores={name: left for name, left in craft.stores.items() if name != "tank"},
        full_stores={name: count for name, count in full.items() if _is_fired(rules, name)},
        names=names,
        trail=craft.trail,
        facts=_facts(rules, craft, now),
    )


def _is_fired(rules: Rules, store: str) -> bool:
    return store != "tank" and rules.book.weapons[store].kind not in _NOT_FIRED


def _rings(rules: Rules, craft: Craft) -> list[Shape]:
    """Its radar, and its best weapon against each kind of target. The plot chooses among them."""
    rings: list[Shape] = []
    altitude, platform = craft.flight.altitude if craft.flight else None, rules.platform(craft)
    sets = [one for one in profile.radars_on(rules, craft) if one.surface]
    if sets:
        horizon_nm = radar.horizon_nm(rules.book, profile.height(platform, craft), "small")
        reach_nm = min(horizon_nm, max(radar.rated_nm(one, "small") for one in sets))
        rings.append(
            Ring(style="sensor", centre=craft.point, radius=round(reach_nm, 1), label="radar")
        )
    armed = profile.weapon_names(rules, craft)
    for against in _RINGED:
        for weapon in tactics.ranked(rules.book, armed, against[0], altitude)[:1]:
            if (reach_nm := tactics.reach_nm(weapon, against[0], altitude)) > 2:
                ring = Ring(style="weapon", centre=craft.point, radius=reach_nm, label=weapon.name)
                rings.append(ring.model_copy(update={"against": against}))
    return rings


def salvo_unit(rules: Rules, world: World, salvo: Salvo) -> Unit:
    """Shown where it was sent. Where a seeker has really taken it is not known."""
    flown, ahead = reckoned_route(salvo, world.time_s)
    point, course_deg = flown[-1], bearing_deg(flown[-2], (ahead or flown[-1:])[0])
    owner = world.crafts[salvo.owner]
    return Unit(
        name=f"Salvo {salvo.number}",
        side=owner.side,
        domain=Domain.TORPEDO
        if rules.book.weapons[salvo.weapon].kind == WeaponKind.TORPEDO
        else Domain.MISSILE,
        description=f"{salvo.count} {salvo.weapon}",
        point=point,
        course_deg=round(course_deg) % 360,
        speed_kt=salvo.speed_kt,
        parent=owner.name,
        takes_orders=False,
        status=[
            f"sent at {salvo.track}" if salvo.track else "sent down a bearing",
            "position estimated",
            *[f"corrected by {salvo.guide}"] * bool(salvo.guide),
        ],
        shapes=[Line(style="weapon", points=salvo.route)],
        facts={"track": salvo.track},
    )


def picture(rules: Rules, world: World, view: View) -> Picture:
    weather = rules.setup.weather
    light = "Night" if rules.night(view.time_s) else "Day"
    sky = f", {weather.rain} rain" * (weather.rain != "none")
    sky += f", {rules.duct} radar duct" * (rules.duct != "none")
    sky += f", {weather.cloud_pct:g}% cloud" * bool(weather.cloud_pct)
    visibility = f"visibility {rules.visibility_pct(view.time_s):g}%"
    situation = [f"{light}, {visibility}, sea state {weather.sea_state}{sky}."]
    if rules.option("wind-over-deck"):
        situation.append(f"Wind {weather.wind_kt} kt from {weather.wind_from_deg:03.0f}.")
    if view.viewpoint == PUBLIC:
        area = rules.setup.area
        if area is None or area.at is None:
            return Picture(situation=situation)
        ring = Ring(style="zone", centre=area.at, radius=area.radius_nm, label="area of operations")
        return Picture(situation=situation, shapes=[ring])
    if view.viewpoint == TRUTH:
        shots: list[Shape] = [
            Marker(style="weapon", point=s.point, label=f"{s.count} {s.weapon}")
            for s in world.shots
        ]
        return Picture(situation=situation, shapes=shots)
    force, own = rules.setup.sides[view.side], [unit.id for unit in view.units]
    shapes: list[Shape] = []
    facts: dict[str, JsonValue] = {
        "enemies": list(force.enemies),
        "rivals": [side for side in rules.scenario.playable if side != view.side],
        "water_m": rules.water.fixed_m,
        "twilight": [weather.dawn_hour, weather.dusk_hour],
        "sea_state": weather.sea_state,
        "layer": rules.water.has_layer(weather.water_m or CONVERGENCE_M),
        "cloud_pct": weather.cloud_pct,
        "visibility_pct": rules.visibility_pct(view.time_s),
    }
    circles: dict[str, tuple[Style, str]] = {
        "zone": ("zone", "exclusion zone"),
        "objective": ("objective", "objective"),
        "expect": ("uncertain", "enemy expected"),
    }
    for name, (style, label) in circles.items():
        circle = getattr(force, name)
        if circle and (circle.at or f"{view.side}/{circle.round}" in own):
            centre: Point = centre_of(world, view.side, circle)
            facts[name] = [*centre, circle.radius_nm]
            # With variety, the estimates' own areas are drawn in its place.
            located = (one.point for one in view.contacts if one.last.domain != Domain.LAND)
            if name != "expect" or not (rules.scenario.variety or any(located)):
                shapes.append(
                    Ring(
                        style=style,
                        centre=centre,
                        radius=circle.radius_nm,
                        label=circle.label or label,
                    )
                )
    shapes += [
        Marker(style="search", point=buoy.point) for buoy in world.buoys if buoy.owner in own
    ]
    shapes += [
        Line(style="disturbed", points=[one.start, one.end], label="chaff")
        for one in world.corridors
        if one.owner in own
    ]
    for craft in (world.crafts[one] for one in own if one in world.crafts):
        shapes += _rings(rules, craft) if craft.fighting else []
    boats = [
        world.crafts[unit.id]
        for unit in view.commandable
        if unit.domain == Domain.SUBMARINE and unit.state == UnitState.ACTIVE
    ]
    platforms = [rules.platform(world.crafts[one]) for one in own if one in world.crafts]
    if any(one.channels or rules.book.fitted(one.name, SensorKind.SONAR) for one in platforms):
        situation.append(_water(rules, view))
    return Picture(
        situation=situation,
        shapes=shapes,
        gauges=_gauges(rules, boats),
        fastest_kt=_FASTEST_KT,
        facts=facts,
    ).asking(_decisions(view))


def _water(rules: Rules, view: View) -> str:
    weather, water = rules.setup.weather, rules.water
    active = [unit for unit in view.commandable if unit.state == UnitState.ACTIVE]
    afloat = [unit for unit in active if unit.domain in (Domain.SURFACE, Domain.SUBMARINE)]
    under = [water.depth_m(unit.point) for unit in afloat or view.units if unit.point]
    least_m, most_m = min(under, default=water.fixed_m or 0), max(under, default=water.fixed_m or 0)
    depths = " to ".join(f"{one:,}" for one in dict.fromkeys((least_m, most_m)))
    zones = f"convergence zones every {weather.zone_spacing_nm:g} nm"
    zones += f" in {CONVERGENCE_M:,} m or more" * (least_m < CONVERGENCE_M)
    parts = {
        f"Water {depths} m{' where you are' * water.real}": most_m,
        "a layer below shallow depth" if water.has_layer(most_m) else "no layer": True,
        zones: most_m >= CONVERGENCE_M,
        f"{weather.ice} ice": weather.ice != "none",
    }
    return ", ".join(part for part, holds in parts.items() if holds) + "."


def _decisions(view: View) -> list[Decision]:
    ordered = [
        standing.order.unit for standing in view.desk.standing if standing.order.when is None
    ]
    ordered += [event.unit for event in view.events if event.failed]  # They are asked about.
    idle = [
        unit
        for unit in view.commandable
        if unit.name not in ordered and UnitFacts.model_validate(unit.facts).idle
    ]
    decisions = []
    for flies in (False, True) if not view.over else ():
        if units := [unit for unit in idle if (unit.domain == Domain.AIR) == flies]:
            who = view.address([unit.name for unit in units])
            names = who.split(", ")
            shown = listing(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])
            text = f"{shown} {'is' if len(units) == 1 else 'are'} waiting for orders."
            answers = [f"{who}: {order}" for order in _next_tasks(view, units[0])]
            decisions.append(Decision(text=text, answers=answers))
    return decisions


def _next_tasks(view: View, unit: Unit) -> list[str]:
    here = unit.point
    hostile = [
        (view.space.distance(here, contact.point), view.group_of(contact.track), contact.track)
        for contact in view.contacts
        if here and contact.point and contact.held and contact.identity == Identity.HOSTILE
        if not contact.last.destroyed
        and contact.last.domain not in (Domain.MISSILE, Domain.TORPEDO)
    ]
    nearest = sorted(hostile, key=lambda one: one[0])[:1]
    attacks = [f"attack {group.name if group else track}" for _, group, track in nearest]
    return [*attacks, "return" if unit.domain == Domain.AIR else "speed cruise", "search"]


def _gauges(rules: Rules, boats: list[Craft]) -> list[Gauge]:
    if not boats:
        return []
    levels = movement.depth_levels(rules.book)
    bottom = max(levels.index(deepest(rules, boat)) for boat in boats)
    pointers = {
        boat.name: min(bottom, levels.index(boat.boat.depth)) for boat in boats if boat.boat
    }
    return [Gauge(title="Depth", levels=levels[: bottom + 1], pointers=pointers)]


def _status(rules: Rules, world: World, craft: Craft, clock: Clock) -> list[str]:
    now = world.time_s
    harm, state, boat, platform = craft.harm, craft.flight, craft.boat, rules.platform(craft)
    if harm.sinks_s is not None:
        return ["sinking"]
    if craft.state == UnitState.WAITING:
        return [f"arrives {clock.say(craft.arrives_s)}"]
    if state and craft.state == UnitState.ABOARD:
        ready = f"ready at {clock.say(state.ready_s)}" if state.ready_s > now else "ready"
        if state.launch_s is not None:
            waiting = state.launch_s < now
            ready = "waiting to take off" if waiting else f"takes off {clock.say(state.launch_s)}"
        mending = bool(state.fault and state.ready_s > now)
        return [f"{state.loadout} loadout", *[f"mending {state.fault} damage"] * mending, ready]
    towing = "array streaming" if craft.towed_s is not None and now < craft.towed_s else "array out"
    broken = profile.knocked_out(rules, craft)
    holes = "runway craters" if platform.deck == "runway" else "flight deck hits"
    aip_pct = 100 * boat.aip / platform.aip if boat and platform.aip else 0
    tubes = boat.tubes_loaded if boat else 0
    buoys = sum(buoy.owner == craft.id for buoy in world.buoys) if platform.channels else 0
    solved = [f"{track} {grade}" for track, grade in craft.solutions.items() if grade != "bearing"]
    phrases = {
        f"altitude {state.altitude}" if state else "": state and not state.afloat,
        "on the water": state and state.afloat,
        "hovering": state and state.hovering and not state.afloat,
        "circling": state and not state.hovering and craft.speed_kt < platform.cruise_kt / 3,
        "returning": state and state.returning,
        "hiding in cloud": profile.in_cloud(craft),
        (f"depth {boat.depth}" if craft.submerged else "surfaced") if boat else " ": boat,
        f"in {rules.water.depth_m(craft.point):,} m of water" if boat else "  ": boat
        and rules.water.real,
        f"solutions: {', '.join(solved)}": boat and solved,
        "cavitating": craft.submerged and profile.cavitating(rules, craft),
        f"{tubes} of {platform.tubes} tubes loaded": tubes < platform.tubes,
        f"{buoys} of {platform.channels} buoy channels in use": buoys,
        "snorkelling": profile.snorkelling(craft),
        f"air-independent fuel {aip_pct:.0f}%": platform.aip,
        "ultra-quiet": boat and boat.ultra_quiet,
        f"radar {'on' if craft.radar else 'off'}": rules.book.fitted(
            platform.name, SensorKind.RADAR
        )
        and (craft.radar or not boat),
        "sonar active": craft.sonar,
        towing: craft.towed_s is not None,
        "jamming": craft.jammer,
        "blip enhancer on": craft.blip,
        f"going astern, bow {round(craft.bow_deg) % 360:03}": craft.sternway and craft.speed_kt,
        "on flying course": craft.on_flying_course,
        "flying course off": not craft.turns_to_fly,
        "zigzagging": craft.zigzag_deg,
        "evading": now < craft.evading_until_s,
        f"weapons {craft.posture}": profile.weapon_names(rules, craft),
        "out of action": harm.disabled,
        "rudder damaged": harm.rudder,
        "bridge hit": now < harm.bridge_until_s,
        "magazines flooded": harm.magazines_flooded,
        f"best speed {profile.top_kt(rules, craft, now):g} kt": platform.floats
        and (harm.points or harm.engine_hits),
        f"knocked out: {', '.join(broken)}": broken,
        f"{holes}: {harm.deck_hits}": harm.deck_hits,
    }
    return [phrase for phrase, holds in phrases.items() if holds] + state_of(
        harm.fires, harm.floods
    )


def _facts(rules: Rules, craft: Craft, now: int) -> dict[str, JsonValue]:
    harm, state = craft.harm, craft.flight
    facts: dict[str, JsonValue] = {
        "class": craft.unit_class,
        "top_kt": profile.top_kt(rules, craft, now),
        "ordered_kt": craft.ordered_kt,
        "radar": craft.radar,
        "sonar": craft.sonar,
        "array": craft.towed_s is not None,
        "weapons": craft.posture,
        "idle": craft.state == UnitState.ACTIVE
        and craft.holding
        and not craft.told_to_wait
        and not (state and state.returning)
        and rules.platform(craft).kind != PlatformKind.SITE,
        "damage": harm.points,
        "flooded": harm.flooded,
        "broken": [*harm.broken, *["engines"] * harm.engine_hits, *["rudder"] * harm.rudder],
        "ablaze": bool(harm.ablaze_turns),
        "local_control": list(harm.no_director),
        "solutions": dict(craft.solutions),
    }
    if state:
        facts |= {
            "altitude": state.altitude,
            "loadout": state.loadout,
            "returning": state.returning,
            "fault": state.fault if state.ready_s > now else "",
        }
    if craft.boat:
        facts |= {
            "depth": craft.boat.depth,
            "deepest": deepest(rules, craft),
            "snorkel": craft.boat.snorkel,
        }
    return facts

"""Refuses an order that cannot be carried out, and warns of one that may not do what is meant."""

from itertools import pairwise

from game.core.common.clock import say_duration
from game.core.errors import Refusal
from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Contact, Domain, Identity, UnitState
from game.core.navigation import preview
from game.core.orders.model import Command, Position
from game.core.rules.in_force import commands_in_force
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, SensorKind, Weapon, WeaponKind
from game.rulesets.harpoon.facts import Own, is_salvo
from game.rulesets.harpoon.formulas.flight import HEIGHTS_M, can_base
from game.rulesets.harpoon.formulas.movement import depth_levels, levels_down
from game.rulesets.harpoon.staff.check import water

_FOR_AIRCRAFT = (
    "altitude",
    "launch",
    "arm",
    "return",
    "refuel",
    "jettison",
    "hide",
    "cap",
    "strike",
    "sow",
)
_FOR_SUBMARINES = ("depth", "blow", "periscope", "snorkel", "quiet")
_FOR_HULLS = ("zigzag", "evade", "flood", "ram", "scuttle", "array")
_FOR_SITES = ("radar", "emcon", "weapons", "fire", "snapshot", "warn")
_IN_AN_AREA = ("cap", "strike", "search", "hunt", "sow")
_SHARPEST_WAYPOINT_DEG = 90
_A_TARGET = {
    Domain.SURFACE: "a ship",
    Domain.AIR: "an aircraft",
    Domain.LAND: "a land target",
    Domain.UNKNOWN: "an unclassified contact",
}


def anchored(own: Own, command: Command) -> Command:
    """`cap 100 nm N` is so far from where the unit is now, and does not move with it."""
    where = command.args.get("where")
    if command.verb not in _IN_AN_AREA or not isinstance(where, Position):
        return command
    if where.unit != own.name or where.point is None:
        return command
    fixed = Position(label=where.label, point=where.point)
    return command.model_copy(update={"args": command.args | {"where": fixed}})


def as_deep_as_allowed(own: Own, command: Command) -> Command:
    """Plain `deep` is the first deep level, or the deepest that the water and the hull allow."""
    if command.verb != "depth" or command.word("depth") != "deep":
        return command
    level = min("deep 1", own.facts.deepest or "deep 1", key=depth_levels(own.book).index)
    note = f"That is as deep as {own.name} can go here." * (level != "deep 1")
    changes = {"args": {"depth": level}, "text": f"go to {level} depth", "note": note}
    return command.model_copy(update=changes)


def check(own: Own, command: Command, later: bool) -> str:
    """A note for the receipt, which may be empty."""
    if command.has("aircraft"):
        return _deck(own, command, later)
    _check_kind(own, command)
    note = ""
    if mover := own.mover:
        note = preview.check(
            command, own.name, mover, own.view, later or own.unit.state != UnitState.ACTIVE
        )
    if (
        own.unit.state == UnitState.ABOARD
        and (command.task or command.verb == "course")
        and command.verb != "return"
        and not later
    ):
        note = f"{own.name} takes off first, 5 minutes after it is ready."
    match command.verb:
        case "speed":
            return _speed(own, command)
        case "fire" | "snapshot":
            return _fire(own, command, later)
        case "counterfire":
            return _counterfire(own, command)
        case "attack":
            return _attack(own, command) or note
        case "arm" if not later and own.unit.state != UnitState.ABOARD:
            raise Refusal(
                f"{own.name} must land first: `return then arm {command.word('loadout')}`."
            )
        case "launch" if not later and own.unit.state == UnitState.ACTIVE:
            raise Refusal(f"{own.name} is already airborne.")
        case "altitude":
            return _altitude(own, command.word("altitude"))
        case "depth":
            return water.depth(own, command.word("depth"), later)
        case "array" if command.word("setting") == "out":
            return water.array(own, later)
        case "goto" | "course" if not later:
            return f"{note} {water.ahead(own, command)}".strip()
        case "refuel":
            _refuel(own, command.word("guide"))
        case "warn" if (
            not later and (contact := own.view.contact(command.word("target"))) and not contact.held
        ):
            raise Refusal(f"{contact.label} is not held, so there is nobody to call.")
        case "scuttle" | "flood":
            return "This cannot be undone once the turn has run."
    if command.word("mode") == "toss" and own.platform.sight not in ("computing", "advanced"):
        raise Refusal(f"{own.name} has no computing bombsight to toss with.")
    return note


def _check_kind(own: Own, command: Command) -> None:
    platform, verb = own.platform, command.verb
    wanted = command.word("setting") in ("on", "active", "out")
    faults = {
        "is a land site, and cannot do that": platform.kind == PlatformKind.SITE
        and verb not in _FOR_SITES,
        "is not an aircraft": verb in _FOR_AIRCRAFT and not platform.flies,
        "is not a helicopter": verb == "hover" and platform.kind != PlatformKind.HELICOPTER,
        "is not a submarine": verb in _FOR_SUBMARINES and platform.kind != PlatformKind.SUBMARINE,
        "is not a ship or submarine": verb in _FOR_HULLS and not platform.floats,
        "is nuclear, and has no battery to mind": verb in ("snorkel", "quiet")
        and not platform.battery,
        "has no working radar": verb == "radar" and wanted and not own.sensors(SensorKind.RADAR),
        "has no active sonar": verb == "sonar"
        and wanted
        and not any(one.active_nm for one in own.sensors(SensorKind.SONAR)),
        "has no towed array": verb == "array"
        and not any(one.towed for one in own.sensors(SensorKind.SONAR)),
        "has no cloud to hide in": verb == "hide"
        and not command.has("setting")
        and not own.side.cloud_pct,
        "has no noise jammer": verb == "jammer" and not platform.noise_jammer,
        "has no blip enhancer": verb == "blip" and not platform.blip,
        "has nothing to find a submarine with": verb == "hunt"
        and not (own.sensors(SensorKind.SONAR) or own.sensors(SensorKind.MAD) or platform.channels),
    }
    for fault, applies in faults.items():
        if applies:
            raise Refusal(f"{own.name} {fault}.")


def _deck(own: Own, command: Command, later: bool) -> str:
    unit = own.view.unit(command.word("aircraft"))
    if unit is None or unit.domain != Domain.AIR:
        raise Refusal(f"{command.word('aircraft')} is not an aircraft.")
    if not can_base(Own(own.book, own.view, unit).platform, own.platform):
        raise Refusal(f"{unit.name} cannot fly from {own.name}.")
    if command.verb == "recover":
        others = (one for one in own.view.units if one is not unit and one.parent == own.name)
        full = sum(one.state == UnitState.ABOARD for one in others) >= own.platform.room
        return f"{own.name} has no room for it until she launches another." * full
    if not later and (unit.state != UnitState.ABOARD or unit.parent != own.name):
        raise Refusal(f"{unit.name} is not aboard {own.name}.")
    return f"It will circle overhead until you give it a task, such as `{unit.name}: search`."


def _speed(own: Own, command: Command) -> str:
    platform, speed_kt = own.platform, command.number("speed")
    most_kt = max(platform.speed_kt, platform.afterburner_kt)
    if command.word("pace") == "afterburner":
        if not platform.afterburner_kt:
            raise Refusal(f"{own.name} has no afterburner.")
        speed_kt = most_kt
    if speed_kt > most_kt:
        raise Refusal(f"{own.name} can make at most {most_kt:g} kt.")
    if not platform.flies:
        best_kt = own.facts.top_kt
        return f"She can make only {best_kt:g} kt at present." if speed_kt > best_kt else ""
    if command.has("speed") and speed_kt < platform.speed_kt / 5:
        raise Refusal(
            f"{own.name} must keep {platform.speed_kt / 5:.0f} kt to fly. Order `stop` to circle."
        )
    if speed_kt > platform.speed_kt:
        return "On afterburner it burns fuel over twenty times as fast."
    fast = speed_kt > platform.cruise_kt or command.word("pace") == "full"
    return f"Above {platform.cruise_kt:g} kt it burns fuel at least twice as fast." if fast else ""


def _altitude(own: Own, altitude: str) -> str:
    heights = {str(name): metres for name, metres in HEIGHTS_M.items()}
    if heights[altitude] > heights[own.platform.ceiling]:
        raise Refusal(f"{own.name} can fly no higher than {own.platform.ceiling}.")
    risky = altitude == "very low" and own.platform.kind == PlatformKind.AIRPLANE
    return "It risks a crash for every 30 seconds that it spends there." if risky else ""


def _refuel(own: Own, name: str) -> None:
    unit = own.view.unit(name)
    source = Own(own.book, own.view, unit).platform if unit and not is_salvo(unit) else None
    if own.platform.kind == PlatformKind.HELICOPTER:
        if not source or source.kind != PlatformKind.SHIP:
            raise Refusal("A helicopter refuels from a warship.")
    elif not own.platform.refuels:
        raise Refusal(f"{own.name} cannot be refuelled in the air.")
    elif not source or source.tanker == "none":
        raise Refusal(f"{name} is not a tanker.")


def _chosen(own: Own, command: Command, contact: Contact) -> Weapon:
    name, domain = command.word("weapon"), contact.last.domain
    weapons = tactics.ranked(own.book, own.unit.names["weapon"], domain, own.facts.altitude)
    if name:
        weapons = [
            one
            for one in weapons
            if one.name == name
            or (name == tactics.GUNS and one.kind in (WeaponKind.GUN, WeaponKind.CANNON))
        ]
    if not weapons:
        what = _A_TARGET.get(domain, f"a {domain}")
        raise Refusal(
            f"{own.name}'s {name} cannot attack {what}."
            if name
            else f"{own.name} has nothing that can attack {what}."
        )
    range_nm = own.range_nm(contact)
    if command.verb == "fire" and range_nm is not None:
        weapons = tactics.in_reach(weapons, domain, range_nm, own.facts.altitude) or weapons
    return weapons[0]


def _caution(own: Own, contact: Contact) -> str:
    if contact.last.destroyed:
        raise Refusal(f"{contact.label} is already destroyed.")
    if contact.last.identity == Identity.HOSTILE:
        return ""
    return f"{contact.label} is not known to be hostile: this may break your rules of engagement. "


def _counterfire(own: Own, command: Command) -> str:
    named = command.word("weapon")
    weapons = [one for one in own.weapons(Domain.UNKNOWN) if named in ("", one.name)]
    if not any(
        one.kind in (WeaponKind.TORPEDO, WeaponKind.MISSILE)
        and not tactics.needs_run(one, own.platform)
        for one in weapons
    ):
        raise Refusal(f"{own.name} has no such missile or torpedo to fire down a bearing.")
    return "It will take the first ship that it finds, friend or foe."


def _attack(own: Own, command: Command) -> str:
    contact = own.view.contact(command.word("target"))
    if contact is None:
        return ""
    if (
        contact.last.domain == Domain.UNKNOWN
        and not command.has("weapon")
        and not own.weapons(Domain.UNKNOWN)
    ):
        return _caution(own, contact).strip()
    _chosen(own, command, contact)
    return _caution(own, contact).strip()


def _fire(own: Own, command: Command, later: bool) -> str:
    name, contact = command.word("weapon"), own.view.contact(command.word("target"))
    weapon = _chosen(own, command, contact) if contact else own.book.weapons.get(name)
    if weapon is None:
        if command.verb == "snapshot":
            raise Refusal("Only missiles and torpedoes can be fired down a bearing.")
        return ""
    if tactics.needs_run(weapon, own.platform):
        order = f"attack {command.word('target', 'T1')} with {weapon.name}"
        raise Refusal(f"{weapon.name} needs a run over the target: `{order}`.")
    if command.verb == "snapshot" and weapon.kind not in (WeaponKind.MISSILE, WeaponKind.TORPEDO):
        raise Refusal("Only missiles and torpedoes can be fired down a bearing.")
    if command.has("via") and not weapon.waypoints:
        raise Refusal(f"{weapon.name} cannot fly to waypoints.")
    if command.word("mode") in ("slow", "fast") and not weapon.slow_kt:
        raise Refusal(f"{weapon.name} has only one speed.")
    if later:
        return ""
    if own.unit.state != UnitState.ACTIVE:
        raise Refusal(f"{own.name} is not in the fight yet. Order it to `attack` instead.")
    left = own.unit.stores.get(weapon.name)
    booked = sum(
        other.whole("count", 1)
        for other in commands_in_force(own.view, own.name, timed=False)
        if other.verb in ("fire", "snapshot") and other.word("weapon") == weapon.name
    )
    if left is not None and command.whole("count", bool(booked)) + booked > left:
        also = f", and has orders for {booked} already" * bool(booked)
        raise Refusal(f"{own.name} has only {left} {weapon.name}{also}.")
    if (
        own.facts.depth
        and weapon.kind in (WeaponKind.MISSILE, WeaponKind.STANDOFF)
        and levels_down(own.book, own.facts.depth)
    ):
        raise Refusal(
            f"{weapon.name} is fired from shallow depth: `depth shallow`, and fire next turn."
        )
    if contact is None:
        return "It will take the first ship that it finds, friend or foe."
    return (_caution(own, contact) + _reach(own, command, weapon, contact)).strip()


def _reach(own: Own, command: Command, weapon: Weapon, contact: Contact) -> str:
    range_nm, here = own.range_nm(contact), own.unit.point
    assert here
    strobe = contact.held and (contact.last.domain, contact.last.sensor) == (Domain.AIR, "ESM")
    if strobe and weapon.homes_on_jam:
        needs = "keeps its radar on" if weapon.passive else "is jamming"
        return f"It homes only while {contact.label} {needs}, and reaches {weapon.range_nm:g} nm."
    if range_nm is None:
        if weapon.kind == WeaponKind.ARM and contact.held:
            return f"It will fall short if the radar is over {weapon.range_nm:g} nm away."
        if weapon.kind not in (WeaponKind.MISSILE, WeaponKind.TORPEDO) or not contact.last.bearings:
            raise Refusal(f"{weapon.name} needs a position, and {contact.label} is only a bearing.")
        if (
            distance_nm(tactics.nearest_bearing(contact, here).origin, here)
            > tactics.OWN_BEARING_NM
        ):
            raise Refusal(
                f"{contact.label} is only a bearing, taken from {contact.last.observer}."
                f" Get a cross-bearing, or guess: `fire {weapon.name} bearing 315`."
            )
        return "It goes down the bearing, with a lower chance, at whatever it finds."
    reach_nm = tactics.reach_nm(weapon, contact.last.domain, own.facts.altitude)
    if via := [position.point for position in command.positions("via") if position.point]:
        legs = list(pairwise([here, *via, contact.point or here]))
        range_nm = sum(distance_nm(*leg) for leg in legs)
        if any(
            abs(turn_deg(bearing_deg(*a), bearing_deg(*b))) > _SHARPEST_WAYPOINT_DEG
            for a, b in pairwise(legs)
        ):
            raise Refusal("A missile turns at most 90° at a waypoint.")
    if range_nm > reach_nm:
        raise Refusal(
            f"{contact.label} is {range_nm:.1f} nm away and {weapon.name} reaches {reach_nm:g}."
            f" To close and fire: `attack {contact.track} with {weapon.name}`."
        )
    if range_nm < weapon.least_nm:
        raise Refusal(
            f"{contact.label} is inside {weapon.name}'s least range of {weapon.least_nm:g} nm."
        )
    if weapon.kind in (WeaponKind.MISSILE, WeaponKind.TORPEDO, WeaponKind.STANDOFF):
        stale = (
            ""
            if contact.held
            else " The track is not held, so this is a guess at where it has gone."
        )
        flight = say_duration(30 * round(120 * range_nm / weapon.speed_kt) or 30)
        grade = own.facts.solutions.get(contact.track, "good")
        analysed = weapon.guidance != "none" and (
            weapon.kind != WeaponKind.MISSILE or own.facts.depth
        )
        if (analysed or weapon.kind == WeaponKind.STANDOFF) and grade != "good":
            has = "no solution" if grade == "bearing" else f"only a {grade} solution"
            stale += f" {own.name} has {has} on it: `/odds` shows what that costs."
        return f"{range_nm:.1f} nm, about {flight} to run.{stale}"
    if (
        not contact.held
        or contact.last.point is None
        or (
            contact.last.radius
            and weapon.kind not in (WeaponKind.MORTAR, WeaponKind.CHARGE, WeaponKind.ARM)
        )
    ):
        raise Refusal(f"{weapon.name} needs {contact.label} held by radar or by eye.")
    return ""

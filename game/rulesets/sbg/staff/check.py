"""Refuses what a unit cannot do and warns of what may disappoint, from the view alone."""

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.geo.sphere import bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Contact, Domain, UnitState
from game.core.navigation import preview
from game.core.navigation.steering import STEERED
from game.core.orders.model import HELM, Command
from game.core.rules.in_force import commands_in_force
from game.core.view import Unit, View
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import Book, Weapon, run_nm
from game.rulesets.sbg.facts import as_ordered, fit_of
from game.rulesets.sbg.formulas import turn_share
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Morale

_SHIPS_ONLY = ("directors", "defend", "reserve", "cover", "flak", "automatic", "repair")
_CLOSING_KT = 64
"""Two ships can close at about this, so a shot is refused only if it is further off than that."""


def review(book: Book, view: View, unit: Unit, command: Command, later: bool) -> Command:
    fit = as_ordered(book, view, unit)
    if lack := _lacks(fit, command):
        raise Refusal(f"{fit.name} {lack}.")
    notes = []
    if command.verb in ("fire", "engage", "attack", "ram", "board"):
        notes.append(_fire(view, fit, command, later))
    elif command.verb == "speed":
        notes.append(_speed(fit, command, later))
    elif command.verb == "launch":
        notes.append(_launch(view, fit, command.word("craft", fit.name), later))
    elif command.verb == "jam" and not command.has("state"):
        notes.append(_jam(book, view, unit, command))
    elif command.verb in (*STEERED, "course"):
        notes.append(preview.check(command, fit.name, fit.mover(), view, later))
    if command.subject == HELM and not later:
        notes.append(_helm(view, fit, command))
    return command.model_copy(update={"note": " ".join(note for note in notes if note)})


def _jam(book: Book, view: View, unit: Unit, command: Command) -> str:
    limits, here = book.search.radar_limits, unit.point
    warning = "It jams every radar in its cone, friend or enemy (2.4)."
    contact = view.contact(command.word("target"))
    if here is None or not (command.has("bearing") or (contact and contact.point)):
        return warning
    aim = contact.point if contact else None
    cone_deg = bearing_deg(here, aim) if aim else command.number("bearing")
    blinded = [
        other.name
        for other in view.commandable
        if other.point and other.state == UnitState.ACTIVE and other.name != unit.name
        if fit_of(book, view, other).radar_for(Domain.SURFACE)
        and distance_nm(here, other.point) <= limits.jam_reach_nm
        and abs(turn_deg(cone_deg, bearing_deg(here, other.point))) <= limits.jam_cone_deg / 2
    ]
    return f"{warning} From here it would blind {listing(blinded)}." if blinded else warning


def _lacks(fit: Fit, command: Command) -> str:
    form, verb = fit.form, command.verb
    dives = verb == "depth" and command.word("depth") == "dive"
    checks = (
        (fit.craft.morale == Morale.SURRENDERED, "has surrendered, and takes no orders"),
        (
            form.ashore
            and verb != "attack"
            and (command.subject == HELM or verb in ("speed", "turn")),
            "cannot move",
        ),
        (
            form.flies and verb in (*_SHIPS_ONLY, "turn", "ram", "board"),
            "is an aircraft, and that is an order for ships",
        ),
        (verb == "depth" and not form.dives, "is not a submarine"),
        (dives and not fit.can_dive, "is too badly damaged to dive"),
        (verb == "sonar" and "A" not in form.of.sonars, "has no sonar that can go active"),
        (verb == "dip" and not (form.flies and form.of.sonars), "has no dipping sonar or buoys"),
        (verb == "jam" and form.role != "jammer", "is not an EW aircraft"),
        (verb == "dash" and not form.of.supersonic, "cannot fly supersonic"),
        (verb == "return" and not (fit.craft.base or fit.craft.home), "has no base to return to"),
        (
            verb == "directors" and "A or D" not in form.directors.values(),
            "has no director with a choice of mode",
        ),
        (verb in ("engage", "attack") and not form.weapons, "is unarmed"),
    )
    return next((why for barred, why in checks if barred), "")


def _speed(fit: Fit, command: Command, later: bool) -> str:
    form, wanted_kt = fit.form, fit.ordered_kt(command)
    if wanted_kt > form.top_kt + 1:
        raise Refusal(f"{fit.name} can make only {form.top_kt:g} kt.")
    if form.flies:
        if 0 < wanted_kt < form.of.least_kt:
            raise Refusal(f"{fit.name} cannot fly below {form.of.least_kt:g} kt. “stop” circles.")
        return ""
    marked_kt, now_kt = fit.book.rated_kt(wanted_kt), fit.craft.markers.speed_kt
    if marked_kt > fit.top_kt:
        return f"It can make only {fit.top_kt:g} kt at present."
    notes = [f"Speeds go in steps of 2 kt: {marked_kt} kt."] * (marked_kt != wanted_kt)
    if marked_kt and not later and abs(marked_kt - now_kt) > form.change_kt:
        notes.append(f"It can change speed by only {form.change_kt:g} kt a turn.")
    return " ".join(notes)


def _helm(view: View, fit: Fit, command: Command) -> str:
    craft = fit.craft
    if craft.state == UnitState.ABOARD:
        if command.verb == "return":
            raise Refusal(f"{fit.name} is already aboard {craft.base}.")
        return "" if command.verb == "stop" else _launch(view, fit, fit.name, False)
    troubles = (
        (craft.bridge_turns, "The bridge is out: this waits until it is manned again."),
        (craft.morale == Morale.WITHDRAWING, "It will not answer the helm until it rallies."),
        (
            fit.faults("wild rudder") or fit.faults("jammed rudder"),
            "Its rudder must be repaired first.",
        ),
        (fit.afloat and not fit.top_kt, "It cannot move at present."),
    )
    if trouble := next((text for holds, text in troubles if holds), ""):
        return trouble
    if command.verb == "course" and fit.afloat:
        share = turn_share(fit.book, turn_deg(craft.markers.course_deg, command.number("course")))
        return f"The turn costs {1 - share:.0%} of this move." * (share < 1)
    return ""


def _launch(view: View, fit: Fit, name: str, later: bool) -> str:
    unit = view.unit(name)
    if unit is None or not unit.parent:
        aboard = [
            one.name
            for one in view.units
            if one.parent == fit.name and one.state == UnitState.ABOARD
        ]
        hint = f"Name {listing(aboard, 'or')}." if aboard else f"{fit.name} has nothing aboard."
        raise Refusal(f"Launch what? {hint}")
    if later:
        return ""
    base = view.unit(unit.parent)
    if unit.state != UnitState.ABOARD or base is None:
        raise Refusal(f"{name} is not aboard.")
    if closed := fit_of(fit.book, view, base).deck_closed:
        raise Refusal(f"{name} cannot be launched: {base.name} {closed}.")
    ready_s = fit_of(fit.book, view, unit).craft.ready_s
    if ready_s > view.time_s:
        return f"It is being rearmed until {view.clock.say(ready_s)}."
    return "It is launched at the end of a turn, and moves in the next."


def _fire(view: View, fit: Fit, command: Command, later: bool) -> str:
    contact = view.contact(command.word("target"))
    weapon = fit.form.weapons.get(command.word("weapon"))
    if contact and contact.last.destroyed:
        raise Refusal(f"{contact.label} is already gone.")
    if command.verb in ("ram", "board"):
        if contact and contact.last.domain != Domain.SURFACE:
            raise Refusal(f"{contact.label} is not a vessel on the surface.")
        if command.verb == "ram" and fit.cannot_ram and not later:
            raise Refusal(f"{fit.name} cannot ram: {fit.cannot_ram}.")
        return ""
    if weapon:
        _check_weapon(view, fit, weapon, command, later)
        why = tactics.unsuited(weapon, contact) if contact else ""
        if why and contact and contact.last.domain not in weapon.targets:
            raise Refusal(f"{why[0].upper()}{why[1:]}.")
    elif contact and tactics.attack_range_nm(fit, contact) is None:
        others = [w.name for w in fit.arms_against(contact.last.domain) if w.is_sam and w.damage]
        hint = f" It keeps {listing(others)} for defence unless you name it." if others else ""
        raise Refusal(f"{fit.name} has no weapon for {contact.label}.{hint}")
    if later:
        return ""
    if command.verb == "fire" and (fit.cannot_attack or fit.craft.state == UnitState.ABOARD):
        raise Refusal(f"{fit.name} cannot fire: {fit.cannot_attack or 'it is still aboard'}.")
    notes = [_reach(fit, weapon, contact, command)] if weapon and contact else []
    if contact and (not contact.held or contact.last.sensor == "sonar"):
        notes.append(f"{contact.track} must be found again in the turn's search.")
    if weapon:
        notes.append(_directors(fit, weapon, command))
    return " ".join(note for note in notes if note)


def _check_weapon(view: View, fit: Fit, weapon: Weapon, command: Command, later: bool) -> None:
    wanted, left = command.whole("count", 1), fit.stores.get(weapon.name)
    earlier = [
        c
        for c in commands_in_force(view, fit.name, timed=False)
        if c.verb == "fire" == command.verb and not later
    ]
    booked = sum(c.whole("count", 1) for c in earlier if c.word("weapon") == weapon.name)
    also = f", and has orders for {booked} already" * bool(booked)
    if left is not None and wanted + booked > left and fit.craft.state != UnitState.ABOARD:
        raise Refusal(f"{fit.name} has {left or 'no'} {weapon.name} left{also}.")
    rate = sum(mount.rof for mount in fit.form.mounts if weapon in mount.weapons)
    if not later and command.verb == "fire":
        rate = fit.per_turn(weapon)
    if not rate:
        raise Refusal(f"{fit.name}'s {weapon.name} is out of action.")
    if wanted + booked > rate:
        raise Refusal(f"{fit.name} can fire {rate} {weapon.name} a turn{also}. “engage” repeats.")


def _reach(fit: Fit, weapon: Weapon, contact: Contact, command: Command) -> str:
    if contact.point is None:
        return ""
    range_nm = distance_nm(fit.craft.point, contact.point)
    if range_nm <= weapon.reach_nm:
        return ""
    said = (
        f"{contact.track} is {range_nm:.1f} nm away, and {weapon.name} reaches {weapon.reach_nm:g}."
    )
    closing_kt = max(_CLOSING_KT, fit.top_kt + (contact.last.speed_kt or 0))
    hopeless = contact.held and range_nm > weapon.reach_nm + run_nm(closing_kt)
    if hopeless and command.verb == "fire" and contact.last.domain != Domain.AIR:
        raise Refusal(f"{said} “attack {contact.track}” closes the range.")
    return f"{said} The range counts after the move."


def _directors(fit: Fit, weapon: Weapon, command: Command) -> str:
    mounts = [mount for mount in fit.form.mounts if weapon in mount.weapons]
    if not all(mount.control == "A or D" for mount in mounts):
        return ""
    modes = fit.craft.orders.directors
    if all(modes.get(mount.director) == "defend" for mount in mounts):
        return "Its director is set to defend, so it will not fire. “directors auto” frees it."
    if not any(other.is_sam for mount in mounts for other in mount.weapons):
        return ""
    busy = min(len(mounts), -(-command.whole("count", 1) // mounts[0].rof))
    which = f"{busy} of its {len(mounts)} launchers" if len(mounts) > 1 else "its launcher"
    return f"That takes {which} off defence for the turn."

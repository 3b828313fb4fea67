"""Says why a unit is not doing as it was told, in terms that its side already knows."""

from game.core.geo.spaces import say_distance
from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.orders.model import HELM, Command
from game.core.turns.turn import Task
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import WeaponKind, within
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Morale


def check_order(ctx: StepContext, fit: Fit, command: Command) -> None:
    """As it is given. It stays in force, in case repairs or a rally let it be carried out."""
    verb, craft = command.verb, fit.craft
    steers = (command.subject == HELM or verb == "speed") and verb != "stop" and fit.active
    switched_on = command.word("state") in ("on", "active")
    rudder = fit.faults("wild rudder") or fit.faults("jammed rudder")
    reasons = {
        f"its crew is {craft.morale}": steers
        and craft.morale in (Morale.WITHDRAWING, Morale.SURRENDERED),
        "its bridge is out": craft.bridge_turns and (steers or verb in ("radar", "sonar", "depth")),
        "it cannot move": steers and fit.afloat and not fit.top_kt,
        "its rudder is out of order": steers and verb != "speed" and rudder,
        "it is too badly damaged to dive": command.word("depth") == "dive" and not fit.can_dive,
        "its sonar is out of order": verb == "sonar" and switched_on and fit.faults("sonar"),
        "it has no working radar": verb == "radar"
        and switched_on
        and fit.faults("radar")
        and not fit.radar_for(Domain.SURFACE),
        fit.cannot_ram: verb == "ram" and fit.cannot_ram,
    }
    if why := next((why for why, holds in reasons.items() if holds), ""):
        ctx.fail(fit, f"{fit.name} cannot {command.text} now: {why}.", "1.1")


def check_fire(ctx: StepContext, fit: Fit, task: Task) -> None:
    """After a turn in which a standing order to fire has fired nothing."""
    command, here = task.command, fit.craft.point
    held = [
        (distance_nm(here, contact.point), contact)
        for contact in tactics.meant_by(fit, command, ctx.turn.contacts(fit.id))
        if contact.held and contact.point and not contact.last.destroyed
        if contact.last.domain not in (Domain.MISSILE, Domain.TORPEDO)
        if command.has("target")
        or (contact.identity != Identity.NEUTRAL and not _has_struck(contact))
    ]
    if not held:
        return
    range_nm, contact = min(held, key=lambda pair: pair[0])
    why, instead = _why_silent(ctx, fit, command, contact, range_nm)
    if why:
        away = say_distance(ctx.turn.space, range_nm)
        text = f"{fit.name} holds its fire on {contact.track}, at {away}: {why}."
        ctx.hold_up(fit, task, text, "4.4", track=contact.track, instead=instead)


def _has_struck(contact: Contact) -> bool:
    return "surrendered" in contact.last.words


def _why_silent(
    ctx: StepContext, fit: Fit, command: Command, contact: Contact, range_nm: float
) -> tuple[str, list[str]]:
    """And what it might be told instead. Nothing, while it only waits for the range to close."""
    track, named = contact.track, command.word("weapon")
    arms = [
        weapon
        for weapon in fit.form.weapons.values()
        if weapon.kind not in (WeaponKind.CIWS, WeaponKind.CHARGE) and named in ("", weapon.name)
        if not tactics.unsuited(weapon, contact)
    ]
    loaded = [weapon for weapon in arms if fit.per_turn(weapon)]
    limit_nm = command.number("range", range_nm)
    reaching = [one for one in loaded if within(range_nm, min(one.reach_nm, limit_nm))]
    by_hand = [f"fire {weapon.name} at {track}" for weapon in reaching]
    if not loaded:
        spent = "it has nothing left for that target" if arms else "it has no weapon that suits"
        return spent * bool(arms or named or command.has("target")), ["return", "hold fire"]
    if not reaching:
        longest = max(loaded, key=lambda weapon: weapon.reach_nm)
        waits = command.verb == "engage" and command.has("target") and not command.has("range")
        return f"{longest.name} reaches {longest.reach_nm:g} nm" * waits, [f"attack {track}"]
    if fit.cannot_attack:
        return fit.cannot_attack, []
    if _has_struck(contact):
        return "it has surrendered", [f"board {track}"]
    if contact.identity != Identity.HOSTILE:
        return "it is not known to be hostile", by_hand
    target = ctx.target_of(fit, track)
    if target is None or not ctx.may_fire_on(fit, target):
        under_water = fit.craft.markers.submerged or contact.last.domain == Domain.SUBMARINE
        look = "sonar active" if under_water else "radar on"
        why = "neither it nor a friend who is sharing has located it this turn"
        return why, [look, f"close {track}"]
    chosen = [one for one in reaching if named or tactics.worth_using(fit, one, contact)]
    if not chosen:
        weapon = reaching[0].name
        kept = "for defence" if reaching[0].is_sam else "for a larger target"
        why = f"only {weapon} reaches, and that is kept {kept} unless you name it"
        return why, [f"engage {track} with {weapon}", f"attack {track}"]
    spare = ctx.turn.tactics(fit.id).spare
    if not any(spare(one.name, fit.stores.get(one.name, 1)) for one in chosen):
        return f"the {chosen[0].name} that it has left is its reserve", by_hand
    if all(weapon.kind == WeaponKind.TORPEDO for weapon in chosen) and command.verb == "engage":
        return "a torpedo would not catch it from so far", [f"attack {track}", *by_hand]
    return "", []

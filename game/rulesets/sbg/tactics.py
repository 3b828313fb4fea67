"""Turns a unit's fire orders into rounds at tracks, from its side's own knowledge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import Contact, Domain, Identity
from game.core.orders.model import Command
from game.core.tactics.standing import USUAL, Tactics
from game.rulesets.sbg.book import Book, Weapon, WeaponKind, run_nm, within
from game.rulesets.sbg.formulas.fit import Fit

DOMAIN_WORDS: dict[Domain, str] = {
    Domain.SURFACE: "a surface vessel",
    Domain.SUBMARINE: "a submerged submarine",
    Domain.AIR: "an aircraft",
    Domain.LAND: "a shore battery",
    Domain.MISSILE: "a missile",
    Domain.TORPEDO: "a torpedo",
    Domain.UNKNOWN: "an unclassified contact",
}
_PICKED: dict[str, Domain] = {
    "ships": Domain.SURFACE,
    "submarines": Domain.SUBMARINE,
    "aircraft": Domain.AIR,
}


@dataclass(frozen=True)
class Aim:
    track: str
    weapon: Weapon
    rounds: int
    ordered: bool = False
    """From a one-off order."""
    subject: str = ""
    """That of the standing order from which it comes."""


def unsuited(weapon: Weapon, contact: Contact) -> str:
    """Why a weapon cannot be fired at such a contact, if so."""
    seen = contact.last
    if seen.domain == Domain.MISSILE:
        return "missiles are engaged by defensive fire, without an order"
    if seen.domain not in weapon.targets:
        return f"{weapon.name} cannot be used against {DOMAIN_WORDS[seen.domain]}"
    if weapon.anti_radar and "radiating" not in seen.words:
        return f"{weapon.name} needs a target whose radar is active"
    return ""


def is_fair_game(contact: Contact) -> bool:
    seen = contact.last
    struck = seen.destroyed or "surrendered" in seen.words
    armed = seen.domain not in (Domain.MISSILE, Domain.TORPEDO)
    return armed and not struck and seen.point is not None and contact.identity == Identity.HOSTILE


def hull_of(book: Book, contact: Contact) -> int:
    form = book.forms.get(contact.last.description)
    return form.hull if form else 1


def worth_using(fit: Fit, weapon: Weapon, contact: Contact) -> bool:
    """Unless told to, a unit keeps its defensive missiles, and wastes none on a speedboat."""
    if unsuited(weapon, contact) or weapon.kind == WeaponKind.CIWS or not fit.per_turn(weapon):
        return False
    if weapon.is_sam:
        return contact.last.domain == Domain.AIR and Domain.SURFACE in weapon.targets
    heavy = weapon.kind in (WeaponKind.MISSILE, WeaponKind.TORPEDO) and not fit.form.flies
    return not (heavy and "speedboat" in contact.last.words)


def attack_range_nm(fit: Fit, contact: Contact) -> float | None:
    """How near an `attack` closes: well inside its longest useful weapon. None if it has none."""

    def comfortable_nm(weapon: Weapon) -> float:
        if weapon.kind == WeaponKind.TORPEDO and not weapon.carry_nm:
            return min(weapon.reach_nm, 2 * run_nm(weapon.speed_kt)) * 0.5
        return weapon.reach_nm * 0.75 if weapon.reach_nm >= 1 else 0

    weapons = [one for one in fit.form.weapons.values() if worth_using(fit, one, contact)]
    return max(map(comfortable_nm, weapons), default=None)


def aims(
    fit: Fit,
    standing: Sequence[Command],
    contacts: Sequence[Contact],
    dealt: Mapping[str, int],
    tactics: Tactics = USUAL,
    slack_nm: float = 0,
) -> list[Aim]:
    """One-off orders first, then standing ones in the order given.

    `slack_nm` allows for the move that is still to come, when directors are being set.
    """
    weapons = fit.form.weapons
    found = [Aim(s.track, weapons[s.weapon], s.rounds, True) for s in fit.craft.orders.shots]
    game = [contact for contact in contacts if contact.held and is_fair_game(contact)]
    for command in standing:
        if command.verb not in ("engage", "attack"):
            continue
        ranked, named = _ranked(fit, command, game, dealt), command.word("weapon")
        ranked.sort(key=lambda pair: tactics.rank(pair[1]))
        for weapon in [weapons[named]] if named else weapons.values():
            if weapon.kind == WeaponKind.CHARGE or any(aim.weapon is weapon for aim in found):
                continue
            reach_nm = min(weapon.reach_nm, command.number("range", weapon.reach_nm))
            if weapon.kind == WeaponKind.TORPEDO and not (weapon.carry_nm or command.has("range")):
                # From the very end of its run, any target that keeps moving would escape.
                reach_nm = min(reach_nm, max(run_nm(weapon.speed_kt), reach_nm * 0.6))
            for range_nm, contact in ranked:
                fits = not unsuited(weapon, contact) if named else worth_using(fit, weapon, contact)
                if fits and within(range_nm - slack_nm, reach_nm):
                    rounds = command.whole("count") or usual_rounds(fit, weapon, contact)
                    if weapon.name in tactics.reserves and weapon.name in fit.stores:
                        rounds = min(rounds, tactics.spare(weapon.name, fit.stores[weapon.name]))
                    if rounds:
                        found.append(Aim(contact.track, weapon, rounds, subject=command.subject))
                    break
    return found


def usual_rounds(fit: Fit, weapon: Weapon, contact: Contact | None) -> int:
    """Every gun; otherwise one mount's full rate, but no more rounds than the target has hull."""
    if weapon.kind == WeaponKind.GUN:
        return fit.per_turn(weapon)
    most = max(fit.rounds(place, weapon) for place in range(len(fit.form.mounts)))
    if contact is None or contact.last.domain == Domain.SUBMARINE:
        return min(most, 1) if contact else most
    return min(most, hull_of(fit.book, contact) + (contact.last.domain != Domain.AIR))


def meant_by(fit: Fit, command: Command, contacts: Sequence[Contact]) -> list[Contact]:
    """Those that a standing order could be about."""
    if command.has("target"):
        return [contact for contact in contacts if contact.track == command.word("target")]
    if domain := _PICKED.get(command.word("pick")):
        return [contact for contact in contacts if contact.last.domain == domain]
    # Ships meet aircraft with defensive fire, which leaves their directors on defence.
    return [contact for contact in contacts if fit.form.flies or contact.last.domain != Domain.AIR]


def _ranked(
    fit: Fit, command: Command, game: Sequence[Contact], dealt: Mapping[str, int]
) -> list[tuple[float, Contact]]:
    pick, game = command.word("pick", "nearest"), meant_by(fit, command, game)

    def merit(contact: Contact) -> float:
        hull = hull_of(fit.book, contact)
        return {"largest": hull, "most damaged": dealt.get(contact.track, 0) / hull}.get(pick, 0)

    ranged = [(distance_nm(fit.craft.point, c.point), c) for c in game if c.point]
    return sorted(ranged, key=lambda pair: (-merit(pair[1]), pair[0]))

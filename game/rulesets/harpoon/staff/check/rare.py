"""Checks on the rarer orders, several of which need an optional rule."""

from collections.abc import Mapping

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.orders.model import Command
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, WeaponKind
from game.rulesets.harpoon.facts import Own
from game.rulesets.harpoon.formulas.flight import SAFE_SEA, deck_crash_pct


def check(own: Own, command: Command, options: Mapping[str, bool]) -> str:
    """A note for the receipt, which may be empty."""
    if command.verb == "astern":
        return _astern(own, command)
    if command.verb == "alight":
        return _alight(own)
    if command.verb == "flying":
        if not own.platform.floats or own.platform.deck == "none":
            raise Refusal(f"{own.name} is not a ship that flies aircraft.")
        _needs(options, "wind-over-deck")
    if command.word("mode") == "nuclear":
        _needs(options, "nuclear-release")
        weapon = own.book.weapons.get(command.word("weapon"))
        if not (weapon and weapon.nuclear):
            raise Refusal(f"{command.word('weapon')} cannot carry a nuclear depth bomb.")
        return "It will destroy any submarine within a mile, and cripple any ship there."
    if command.has("aim"):
        _aim(own, command, options)
    return ""


def _needs(options: Mapping[str, bool], option: str) -> None:
    if not options.get(option):
        raise Refusal(f"This game does not use the `{option}` option.")


def _astern(own: Own, command: Command) -> str:
    if own.platform.kind not in (PlatformKind.SHIP, PlatformKind.MERCHANT):
        raise Refusal(f"{own.name} is not a surface ship, and cannot go astern.")
    most_kt = own.platform.speed_kt / 2
    if command.has("speed") and not 0 < command.number("speed") <= most_kt:
        raise Refusal(f"{own.name} can go astern at 1 to {most_kt:g} kt.")
    towing = own.facts.array
    return "She risks her towed array, and a fouled propeller: `array in` first." if towing else ""


def _alight(own: Own) -> str:
    if not own.platform.seaplane:
        raise Refusal(f"{own.name} is not a seaplane.")
    risk_pct = deck_crash_pct(own.side.sea_state, SAFE_SEA)
    return f"In this sea {risk_pct}% crash on alighting, and again on take-off." if risk_pct else ""


def _aim(own: Own, command: Command, options: Mapping[str, bool]) -> None:
    if not own.platform.flies:
        raise Refusal(f"{own.name} is not an aircraft, and cannot pick out one part of a target.")
    track = command.position("where").track if command.has("where") else command.word("target")
    contact = own.view.contact(track) if track else None
    domain = contact.last.domain if contact else Domain.LAND
    if contact and domain == Domain.SURFACE and command.word("aim") == "aircraft":
        _needs(options, "deck-strafing")
        if contact.last.identified and "carrier" not in contact.last.words:
            raise Refusal(f"{contact.label} is not a carrier.")
    elif contact and "airfield" not in contact.last.words:
        raise Refusal(f"{contact.label} is not an airfield.")
    usable = tactics.for_aiming(tactics.ranked(own.book, own.unit.names["weapon"], domain), domain)
    names = [one.name for one in usable] + [tactics.GUNS] * any(
        one.kind == WeaponKind.CANNON for one in usable
    )
    if not usable or command.word("weapon", names[0]) not in names:
        means = "bombs, rockets or cannon" if domain == Domain.LAND else "cannon"
        raise Refusal(f"Only {means} can be aimed at the {command.word('aim')}.")

"""Tests the condition of a `when`, `until` or `sleep`, on the viewpoint's own knowledge."""

from collections.abc import Sequence

from game.core.knowledge.contacts import WEAPONS, Contact, Domain, Identity
from game.core.knowledge.events import Event, EventKind
from game.core.orders.model import Condition
from game.core.turns.core_turn import CoreTurn
from game.core.view import Unit, side_of, unit_id

_MET = [""]
TORPEDO_ALARM_NM = 8
"""House."""


def causes(
    turn: CoreTurn, viewpoint: str, unit: str, condition: Condition, news: Sequence[Event]
) -> list[str]:
    """The tracks that meet a condition, nearest first; `[""]` if it is met by no track.

    With no `unit`, any of the viewpoint's will do.
    """
    test, amount = condition.test, condition.amount or 0.0

    def units() -> list[Unit]:
        own = [turn.unit(unit_id(side_of(viewpoint), unit))] if unit else turn.units(viewpoint)
        return [one for one in own if one and one.in_play]

    def heard(kind: str) -> bool:
        return any(e.kind == kind and (not unit or e.unit in ("", unit)) for e in news)

    def concerns(contact: Contact) -> bool:
        """A torpedo that is heard far away is another ship's trouble."""
        seen = contact.last
        places = [seen.point] if seen.point else [line.origin for line in seen.bearings]
        if seen.domain != Domain.TORPEDO or not places:
            return True
        ranges = (turn.space.distance(u.point, at) for u in units() if u.point for at in places)
        return any(away * turn.space.unit_nm <= TORPEDO_ALARM_NM for away in ranges)

    if test == "time":
        return _MET * (turn.time_s >= amount)
    if test == "event":
        wake = turn.state.posts[viewpoint].desk.wake
        return _MET * any(event.kind in wake for event in news)
    if test == "fuel":
        return _MET * any(u.fuel_pct is not None and u.fuel_pct <= amount for u in units())
    if test == "empty":
        return _MET * any(not any(map(one.stores.get, condition.stores)) for one in units())
    if test == "damage":
        if condition.amount is None:
            return _MET * heard("damage")
        return _MET * any(one.damage_pct >= amount for one in units())

    file = turn.state.posts[viewpoint].tracks
    if test == "incoming":
        new = [file.contact(event.track) for event in news if event.kind == EventKind.CONTACT]
        weapons = (one for one in new if one and one.last.domain in WEAPONS)
        return _MET * (heard("attack") or any(map(concerns, weapons)))

    if condition.track:
        named = file.contact(condition.track)
        if named is None:
            return [condition.track] * (test == "lost")
        contacts = [named]
    elif condition.group:
        members = (file.contact(track) for track in file.groups.get(condition.group, ()))
        contacts = [contact for contact in members if contact and not contact.last.destroyed]
        if test == "lost" and any(contact.held for contact in contacts):
            return []
    else:
        contacts = [contact for contact in file.contacts if _fits(contact, condition)]
    if test in ("within", "beyond"):
        fixes = [(c.last.point, c.track) for c in contacts if c.held and c.last.point is not None]
        points = [one.point for one in units() if one.point is not None] if fixes else []
        if not points:
            return []
        ranges = [(min(turn.space.distance(p, fix) for p in points), t) for fix, t in fixes]
        ranges.sort(key=lambda pair: pair[0])
        return [track for away, track in ranges if (away <= amount) == (test == "within")]
    changed = (contact for contact in contacts if _changed(contact, condition, news))
    return [contact.track for contact in changed if condition.track or concerns(contact)]


def _fits(contact: Contact, condition: Condition) -> bool:
    seen = contact.last
    if seen.destroyed or (condition.word and condition.word not in seen.words):
        return False
    if condition.called not in seen.description:
        return False
    if condition.identity not in (None, contact.identity):
        return False
    if condition.domain:
        return seen.domain == condition.domain
    # "When hostile within 70 nm then fire" does not mean a missile, nor "contact" a friend.
    return bool(condition.word or condition.called) or (
        seen.domain not in WEAPONS
        and (contact.identity != Identity.FRIENDLY or bool(condition.identity))
    )


def _changed(contact: Contact, condition: Condition, news: Sequence[Event]) -> bool:
    if condition.track:
        states = {
            "gained": contact.held,
            "lost": not contact.held,
            "identified": contact.last.identified,
        }
        return states[condition.test]
    kinds = {event.kind for event in news if event.track == contact.track}
    if condition.test == "lost":
        return EventKind.LOST in kinds
    if condition.test == "identified":
        return EventKind.IDENTIFIED in kinds or (
            EventKind.CONTACT in kinds and contact.last.identified
        )
    # A track that turns out to be hostile is, to the player, a hostile contact gained.
    narrowed = bool(condition.identity or condition.word or condition.domain or condition.called)
    return bool(kinds & {"contact", "regained"}) or (narrowed and EventKind.IDENTIFIED in kinds)

"""A report's contacts. A raid is one line, and so are the dead and the long lost."""

from collections.abc import Sequence
from dataclasses import replace

from game.core.common.text import counted, listing
from game.core.geo.spaces import singular
from game.core.knowledge.contacts import Contact, Domain, Identity, SeenDamage
from game.core.knowledge.groups import ContactGroup
from game.core.view import View
from renders.report.model import Item
from renders.report.names import runs, tallied
from renders.wording import (
    age,
    contact_kind,
    contact_place,
    gist,
    heads,
    is_fresh_weapon,
    lead_of,
    making,
    ranked_contacts,
)

_DOMAIN_ORDER = {Domain.MISSILE: 0, Domain.TORPEDO: 0, Domain.LAND: 2}
_MOST_LOST_TOLD = 3
_MOST_HARMLESS_TOLD = 3
_MOST_MEMBERS_TOLD = 12
_MOST_KINDS = 4


def contact_items(view: View, folded: bool) -> list[Item]:
    ranked = ranked_contacts(view)
    items = _folded(view, ranked) if folded else [_contact(view, one, True) for one in ranked]
    return [replace(item, rank=item.rank + place) for place, item in enumerate(items)]


def _folded(view: View, ranked: list[Contact]) -> list[Item]:
    live = [contact for contact in ranked if not contact.last.destroyed]
    dead = [contact for contact in ranked if contact.last.destroyed]
    entries: dict[str, list[Contact]] = {}
    for contact in live:
        group = view.group_of(contact.track)
        entries.setdefault(group.name if group else contact.track, []).append(contact)
    held: list[list[Contact]] = []
    lost: list[list[Contact]] = []
    harmless: list[list[Contact]] = []
    for members in entries.values():
        if members[0].identity in (Identity.NEUTRAL, Identity.FRIENDLY):
            harmless.append(members)
        else:
            (held if members[0].held or is_fresh_weapon(view, members[0]) else lost).append(members)
    held.sort(key=lambda some: (_DOMAIN_ORDER.get(some[0].last.domain, 1), -len(some)))
    lost.sort(key=lambda members: -max(contact.last.time_s for contact in members))
    items = [_entry(view, members) for members in held]
    items = [
        replace(item, rank=6) if some[0].last.domain == Domain.LAND else item
        for item, some in zip(items, held, strict=True)
    ]
    for title, some, most in (
        ("Lost earlier", lost, _MOST_LOST_TOLD),
        ("Other traffic", harmless, _MOST_HARMLESS_TOLD),
    ):
        told = some if len(some) <= most + 1 else some[:most]
        items += [replace(_entry(view, members), rank=3) for members in told]
        if rest := [contact for members in some[len(told) :] for contact in members]:
            items.append(_many(title, rest))
    if len(dead) > 1:
        return [*items, _many("Destroyed", dead)]
    return items + [replace(_contact(view, contact, False), rank=8) for contact in dead]


def _entry(view: View, members: list[Contact]) -> Item:
    group = view.group_of(members[0].track)
    return _group(view, group, members) if group else _contact(view, members[0], False)


def _many(title: str, contacts: Sequence[Contact]) -> Item:
    tracks = tuple(contact.track for contact in contacts)
    kinds = tallied(gist(contact.last.description) or "unknown" for contact in contacts)
    return Item(f": {runs(tracks, 4)} ({kinds})", 8, title, tracks=tracks)


def _group(view: View, group: ContactGroup, members: list[Contact]) -> Item:
    lead = lead_of(view, members)
    kinds = [gist(contact.last.description) or "unknown" for contact in members]
    if len(set(kinds)) == len(kinds) > _MOST_KINDS:  # They are names, so count them by class.
        kinds = [next(iter(one.last.words), kind) for one, kind in zip(members, kinds, strict=True)]
    what = heads(len(members), group.domain, lead.identity)
    if len(set(kinds)) > 1:
        one_of_each = len(set(kinds)) == len(kinds) <= _MOST_KINDS
        what += f" ({listing(kinds) if one_of_each else tallied(kinds, _MOST_KINDS)})"
    elif lead.last.identified and kinds[0] != group.domain:
        what += f" ({kinds[0]})"
    unheld = sum(not contact.held for contact in members)
    if unheld == len(members):
        what += f", lost, last held {age(view, lead.last.time_s)}"
    elif unheld:
        what += f", {unheld} not held"
    facts = [contact_place(view, lead), making(lead.last.course_deg, lead.last.speed_kt)]
    text = f" {what}: {', '.join(filter(None, facts))}. {runs(group.tracks, 4)}"
    # Ships are attacked one by one, so each one's place and state matter.
    told = members[:_MOST_MEMBERS_TOLD] if group.domain == Domain.SURFACE else []
    details = tuple(_member(view, contact) for contact in told)
    return Item(text, 1, group.name, details, tracks=tuple(group.tracks))


def _member(view: View, contact: Contact) -> str:
    on_grid = contact.point and view.space.kind != "sea"
    place = view.space.describe(contact.point) if contact.point and on_grid else ""
    facts = [
        contact.last.description,
        place or contact_place(view, contact),
        contact.last.detail,
        say_damage(contact.damage),
        "lost" * (not contact.held),
    ]
    return f"{contact.label} {', '.join(filter(None, facts))}"


def say_damage(damage: SeenDamage) -> str:
    parts = [f"{counted(damage.hits, 'hit')} seen"] * bool(damage.hits)
    for kinds, fate in ((damage.sunk, "sunk"), (damage.crippled, "badly damaged")):
        parts += [f"{counted(kinds.count(kind), kind)} {fate}" for kind in dict.fromkeys(kinds)]
    return ", ".join(parts)


def _contact(view: View, contact: Contact, in_full: bool) -> Item:
    last, fix, kind = contact.last, contact.fix, contact_kind(contact)
    if last.destroyed:
        return Item(f" {kind}: destroyed", 1, contact.label, tracks=(contact.track,))
    motion = making(last.course_deg, last.speed_kt)
    if last.speed_kt == 0 and view.space.kind == "zones":  # A cell is wide enough to fight in.
        motion = f"staying in that {singular(view.space.unit)}"
    facts = [contact_place(view, contact), motion, last.detail]
    text = ", ".join(filter(None, [*facts, say_damage(contact.damage)]))
    if not contact.held:
        kind += f", lost, last held {age(view, last.time_s)}"
    elif last.time_s < view.time_s and last.domain != Domain.LAND:
        kind += f", {age(view, last.time_s)}"
    source = last.sensor
    if in_full and f"from {last.observer}" not in text:
        source += f", {last.observer}"
    if fix and fix.point and fix is not last:
        source += f"; last fixed {age(view, fix.time_s)}"
        source += f" at {view.space.describe(fix.point)}" * in_full
    if in_full and (group := view.group_of(contact.track)):
        source += f"; {group.name}"
    return Item(f" {kind}: {text} ({source})", 1, contact.label, tracks=(contact.track,))

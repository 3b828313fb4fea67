"""The plot in words, for screen readers."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from game.core.common.text import shorten
from game.core.geo.spaces import HexMap, say_distance
from game.core.knowledge.contacts import Contact, UnitState
from game.core.view import PUBLIC, TRUTH, Unit, View
from renders.markup import one_line
from renders.plot.model import Frame
from renders.wording import contact_name, contact_place, heads, motion, ranked_contacts

LIMIT = 1000

_Item = TypeVar("_Item")


def alt_text(view: View, frame: Frame, heading: tuple[str, str, str]) -> str:
    space = view.space
    width = frame.width if isinstance(space, HexMap) else frame.width / space.unit_nm
    across = say_distance(space, round(width) if width >= 10 else width)
    who, title, when = (shorten(one_line(part), 80) for part in heading)
    text = f"Plot. {who}, {title}, {when}. {across} across, round {space.describe(frame.centre)}."
    units = [unit for unit in view.units if unit.point and unit.state == UnitState.ACTIVE]
    if view.viewpoint not in (TRUTH, PUBLIC) or view.contacts:
        room = (LIMIT - len(text)) * 3 // 5
        contacts = _listed("Contacts", _one_of_each(view), partial(_contact, view), room)
        text += contacts or " No contacts."
    return text + _listed("Units", units, partial(_unit, view), LIMIT - len(text))


def _contact(view: View, contact: Contact) -> str:
    group = view.group_of(contact.track) if not contact.last.destroyed else None
    name = contact_name(contact)
    if group:
        name = f"{group.name}, {heads(group.count, group.domain, contact.identity)}"
    return f"{name}, {contact_place(view, contact)}"


def _one_of_each(view: View) -> list[Contact]:
    """The first of a group stands for it."""
    first: dict[str, Contact] = {}
    for contact in ranked_contacts(view):
        group = view.group_of(contact.track)
        first.setdefault(group.name if group else contact.track, contact)
    return list(first.values())


def _unit(view: View, unit: Unit) -> str:
    assert unit.point is not None
    side = "" if unit.side == view.side else f" ({view.sides.get(unit.side, unit.side)})"
    parts = [unit.name + side, view.space.describe(unit.point)]
    return ", ".join(filter(None, [*parts, motion(unit.course_deg, unit.speed_kt)]))


def _listed(title: str, items: list[_Item], describe: Callable[[_Item], str], room: int) -> str:
    kept: list[str] = []
    for item in map(one_line, map(describe, items)):
        if len(f" {title}: {'; '.join([*kept, item])}; 9999 more.") > room:
            kept.append(f"{len(items) - len(kept)} more")
            break
        kept.append(item)
    return f" {title}: {'; '.join(kept)}." if kept else ""

"""Whom an order can be for: a unit, a formation, everyone, or the side as a whole."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from game.core.common.text import counted, listing
from game.core.knowledge.contacts import UnitState
from game.core.orders.places import groups
from game.core.view import Unit, View

SIDE = "Whole side"
_MOST_IN_ALL = 12
"""A larger force is too mixed for one order to suit it."""
_STATES = ("active", "waiting", "aboard")
_DOMAINS = ("surface", "submarine", "air")


@dataclass(frozen=True)
class Subject:
    label: str
    address: str
    """What stands before the colon. Empty for the orders that take no unit."""
    units: tuple[Unit, ...] = field(hash=False)
    """The leader first."""

    def line(self, order: str) -> str:
        return f"{self.address}: {order}" if self.address else order

    @cached_property
    def one_of_each_kind(self) -> tuple[str, ...]:
        """A group can take an order if any member can, and these are enough to ask."""
        first: dict[object, str] = {}
        for unit in self.units:
            carried = frozenset(name for name, count in unit.stores.items() if count)
            first.setdefault((unit.description, unit.state, carried), unit.name)
        return tuple(first.values())

    def has(self, name: str) -> bool:
        return any(unit.name == name for unit in self.units)


def subjects_in(view: View, may_order: Collection[str] | None) -> list[Subject]:
    """What is at sea before what is on deck, and a formation before its members."""
    own = {u.name: u for u in view.commandable if may_order is None or u.name in may_order}
    found = []
    for name, members in groups(view).items():
        guides = [one.guide for one in view.formations if one.name == name]
        units = tuple(own[one] for one in dict.fromkeys([*guides, *members]) if one in own)
        if len(units) > 1:
            found.append(Subject(name, name, units))
    found += [Subject(name, name, (unit,)) for name, unit in own.items()]
    found.sort(key=_rank)
    if 1 < len(own) <= _MOST_IN_ALL and all(len(one.units) < len(own) for one in found):
        found.append(Subject("All units", "all", tuple(sorted(own.values(), key=_standing))))
    return [*found, Subject(SIDE, "", ())]


def _standing(unit: Unit) -> tuple[int, int]:
    return _STATES.index(unit.state), (*_DOMAINS, unit.domain).index(unit.domain)


def _rank(subject: Subject) -> tuple[bool, int, int]:
    state, domain = min(map(_standing, subject.units))
    return len(subject.units) == 1, state, domain


def describe(view: View, subject: Subject) -> str:
    """What it is and what it is doing, in a line."""
    if not subject.units:
        return "Sleep, tempo, and what your plot calls a contact"
    lead, names = subject.units[0], [unit.name for unit in subject.units]
    what = lead.description
    if len(names) > 1:
        what = listing(names) if len(names) < 3 else counted(len(names), "unit")
    doing = [one.order.text for one in view.desk.standing if one.order.unit == lead.name]
    if not doing and lead.state != UnitState.ACTIVE:
        doing = [f"aboard {lead.parent}" if lead.state == UnitState.ABOARD else "yet to enter"]
    return f"{what} · {'; '.join(doing) or 'no orders'}"

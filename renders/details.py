"""One unit or contact by itself, as rows of a heading and its text in Markdown."""

from collections.abc import Collection

from game.core.common.text import in_stock
from game.core.knowledge.contacts import Contact, UnitState
from game.core.orders.model import Order
from game.core.view import Unit, View
from renders.markup import bold, literal
from renders.wording import age, berth, contact_place, motion, way_of

Rows = list[tuple[str, str]]
_MOST_IN_BRIEF = 6


def _where(view: View, unit: Unit) -> str:
    if unit.state == UnitState.ABOARD:
        return berth(view, unit)
    return view.space.describe(unit.point) if unit.point else unit.state


def in_force(view: View, units: Collection[str] | None) -> list[str]:
    """The orders of these units, or of all, oldest first. Those that read alike share a line."""
    orders = sorted((one.order for one in view.desk.standing), key=lambda order: order.number)
    alike: dict[str, list[Order]] = {}
    for order in orders:
        if units is None or order.unit in units:
            alike.setdefault(order.text, []).append(order)
    return [
        f"({', '.join(str(one.number) for one in some)}) "
        f"{bold(view.address([one.unit for one in some]))}: {literal(text)}"
        for text, some in alike.items()
    ]


def unit_in_brief(view: View, unit: Unit, named: bool) -> str:
    """What is worth knowing while giving it an order."""
    what = f"Led by {unit.name}" if named else unit.description
    moving = motion(*way_of(unit))
    damage = f"{unit.damage_pct:.0f}% damaged" * (unit.damage_pct >= 1)
    lines = [
        " · ".join(filter(None, [what, _where(view, unit), moving, damage])),
        ", ".join(unit.status[:_MOST_IN_BRIEF]) + "…" * (len(unit.status) > _MOST_IN_BRIEF),
        in_stock(unit.stores) * (not named),
    ]
    return "\n".join(literal(line) for line in lines if line)


def unit_rows(view: View, unit: Unit) -> Rows:
    rows = [
        ("Position", _where(view, unit)),
        ("Making", motion(*way_of(unit))),
        ("Damage", f"{unit.damage_pct:.0f}%" * (unit.damage_pct >= 1)),
        ("Fuel", "" if unit.fuel_pct is None else f"{unit.fuel_pct:.0f}%"),
        ("State", ", ".join(unit.status)),
        ("Stores", in_stock(unit.stores)),
    ]
    return [(name, literal(text)) for name, text in rows if text]


def contact_rows(view: View, contact: Contact) -> Rows:
    last, group = contact.last, view.group_of(contact.track)
    rows = [
        ("Position", contact_place(view, contact)),
        ("Making", motion(last.course_deg, last.speed_kt)),
        ("Last seen", f"{age(view, last.time_s)}, by {last.observer} ({last.sensor})"),
        ("Seen to be", last.detail),
        ("Hits seen", str(contact.damage.hits or "")),
        ("With", f"{group.name}: {group.summary}" if group else ""),
    ]
    return [(name, literal(text)) for name, text in rows if text]

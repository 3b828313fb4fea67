"""A report's own units. A formation is one line, and so are units with nothing to say."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from game.core.common.text import counted, in_stock, listing, shorten
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.groups import Formation, FormationKind
from game.core.orders.model import Order, Position
from game.core.tactics.formations import guide_in
from game.core.view import Unit, View
from renders.orders import orders_of
from renders.report.model import Item
from renders.report.names import runs, tallied
from renders.wording import berth, making, way_of

_MOST_LINES = 6
"""In a force of more lines than this, quiet units share one."""
_LONGEST_ORDERS = 140
_LONGEST_ROLL = 40


def force_items(view: View, units: list[Unit], folded: bool) -> list[Item]:
    units = sorted(
        units, key=lambda u: (not u.takes_orders, not u.in_play, u.state != UnitState.ACTIVE)
    )
    items = _folded(view, units) if folded else [_unit(view, unit, True) for unit in units]
    return [replace(item, rank=item.rank + place) for place, item in enumerate(items)]


def _folded(view: View, units: list[Unit]) -> list[Item]:
    out = [unit for unit in units if unit.state == UnitState.ACTIVE and unit.takes_orders]
    entries: dict[str, list[Unit]] = {}
    for unit in out:
        formation = view.formation_of(unit.name)
        apart = formation is None or _stands_out(view, unit, formation)
        entries.setdefault(formation.name if formation and not apart else unit.name, []).append(
            unit
        )
    quiet = [one for one, *rest in entries.values() if not rest and _is_quiet(view, one)]
    quiet = quiet if len(entries) > _MOST_LINES and len(quiet) > 1 else []
    items = [
        _formation(view, name, members) if len(members) > 1 else _unit(view, members[0], False)
        for name, members in entries.items()
        if members[0] not in quiet
    ]
    items += [_quiet(view, quiet)] if quiet else []
    rest: dict[str, list[Unit]] = {}
    for unit in units:
        if unit not in out:
            rest.setdefault(_heading(view, unit), []).append(unit)
    for title, some in rest.items():
        if title and len(some) > 1:
            items.append(_together(view, title, some))
        else:
            items += [replace(_unit(view, unit, False), rank=3) for unit in some]
    return items


def _heading(view: View, unit: Unit) -> str:
    """For a unit that is not at sea under orders. Empty if it needs a line of its own."""
    if unit.state == UnitState.ACTIVE:
        return {Domain.MISSILE: "Missiles in flight", Domain.TORPEDO: "Torpedoes running"}.get(
            unit.domain, ""
        )
    title = _away(view, unit) or unit.state
    return title[0].upper() + title[1:]


def _away(view: View, unit: Unit) -> str:
    if unit.state == UnitState.ABOARD:
        return berth(view, unit)
    return "yet to enter" * (unit.state == UnitState.WAITING)


def _stands_out(view: View, unit: Unit, formation: Formation) -> bool:
    """Whether the formation's line would misstate it."""
    guide = view.unit(formation.guide)
    if guide is None or unit is guide or formation.kind is FormationKind.FLIGHT:
        return False
    # In zones a unit is a whole force, with ships and cargo of its own.
    if view.space.kind == "zones":
        return True
    # On a tactical board a warship's own hex is what its orders turn on.
    if unit.damage_pct or (view.space.kind == "hex" and formation.kind != FormationKind.CONVOY):
        return True
    standing = (one.order for one in view.desk.standing if one.order.unit == unit.name)
    keeps_station = unit.guide or any(map(guide_in, (c for one in standing for c in one.commands)))
    motion = (unit.course_deg, unit.speed_kt)
    return not keeps_station and motion != (guide.course_deg, guide.speed_kt)


def _is_quiet(view: View, unit: Unit) -> bool:
    """Unhurt, out of the news, and a merchant, a shore station or without orders."""
    if unit.damage_pct or any(event.unit == unit.name for event in view.events) or not view.turn:
        return False
    return unit.merchant or unit.domain == Domain.LAND or not orders_of(view, unit.name)


def _quiet(view: View, units: list[Unit]) -> Item:
    on_grid = view.space.kind != "sea"
    parts = [
        f"{unit.name} ({view.space.describe(unit.point)})" if unit.point and on_grid else unit.name
        for unit in units
    ]
    return Item(f": {', '.join(parts)}", 3, "Nothing new", units=_names(units))


def _together(view: View, title: str, units: list[Unit]) -> Item:
    names = _names(units)
    if not units[0].in_play:
        return Item(f": {runs(names, 8)}", 8, title, units=names)
    if not units[0].takes_orders:
        told = tuple(f"{unit.name}: {', '.join(_facts(view, unit))}" for unit in units)
        kinds = tallied(unit.description for unit in units)
        if units[0].domain == Domain.MISSILE:
            return Item(f": {counted(len(units), 'salvo')}", 3, title, told[:4], units=names)
        return Item(f": {kinds}", 2, title, told, units=names)
    alike: dict[tuple[str, ...], list[str]] = {}
    for unit in units:
        alike.setdefault((unit.description, *unit.status), []).append(unit.name)
    parts = [_with_facts(runs(some), facts) for facts, some in alike.items()]
    if len(parts) > 3:
        return Item(f": {runs(names, 12)}", 2, title, tuple(parts), units=names)
    return Item(f": {'; '.join(parts)}", 2, title, _orders(view, units), units=names)


def _with_facts(names: str, facts: Sequence[str]) -> str:
    told = ", ".join(fact for fact in facts if fact and fact != names)
    return f"{names} ({told})" if told else names


def _formation(view: View, name: str, members: list[Unit]) -> Item:
    formation = view.formation_of(members[0].name)
    assert formation is not None
    guide = next((unit for unit in members if unit.name == formation.guide), members[0])
    flight = formation.kind is FormationKind.FLIGHT
    roll = runs(_names(members), 12)
    what = tallied(unit.description for unit in members) if flight else roll
    what = counted(len(members), "ship") if len(what) > _LONGEST_ROLL and not flight else what
    facts = _motion(view, guide)
    facts += [f"{guide.name} {guide.damage_pct:.0f}% damage"] * bool(guide.damage_pct)
    if fuel := [round(unit.fuel_pct) for unit in members if unit.fuel_pct is not None]:
        spread = " to ".join(map(str, dict.fromkeys((min(fuel), max(fuel)))))
        facts.append(f"{_fuel(guide)} {spread}%")
    shared = [one for one in guide.status if all(one in unit.status for unit in members)]
    facts += guide.status if guide.damage_pct else shared
    details = (*[roll] * (what != roll and not flight), *_stores(members), *_orders(view, members))
    text = f" ({what}): {', '.join(filter(None, facts))}"
    return Item(text, 2.5, name, details, units=_names(members))


def _unit(view: View, unit: Unit, in_full: bool) -> Item:
    named = unit.description not in ("", unit.name) and (in_full or len(view.units) <= 12)
    kind = f" ({unit.description})" * named
    if not unit.in_play:
        return Item(f"{kind}: {unit.state}", 8, unit.name, units=(unit.name,))
    details = (*_stores([unit]), *_orders(view, [unit], in_full))
    details = details if in_full or unit.takes_orders else ()
    text = f"{kind}: {', '.join(_facts(view, unit))}"
    return Item(text, 2.5, unit.name, details, units=(unit.name,))


def _motion(view: View, unit: Unit) -> list[str]:
    if unit.point is None:
        return []
    return [view.space.describe(unit.point), making(*way_of(unit))]


def _fuel(unit: Unit) -> str:
    return "battery" if unit.domain == Domain.SUBMARINE else "fuel"


def _facts(view: View, unit: Unit) -> list[str]:
    facts = [away] if (away := _away(view, unit)) else _motion(view, unit)
    facts.append(f"{unit.damage_pct:.0f}% damage" if unit.damage_pct else "")
    facts.append("" if unit.fuel_pct is None else f"{_fuel(unit)} {unit.fuel_pct:.0f}%")
    return list(filter(None, [*facts, *unit.status]))


def _stores(units: Sequence[Unit]) -> tuple[str, ...]:
    total: Counter[str] = Counter()
    for unit in units:
        total.update(unit.stores)
    stores = in_stock(total)
    return (f"Carries {stores}" + " in all" * (len(units) > 1),) if stores else ()


def _orders(view: View, units: Sequence[Unit], in_full: bool = False) -> tuple[str, ...]:
    if view.over or units[0].side != view.side:
        return ()
    if len(units) == 1:
        own = [one.order for one in view.desk.standing if one.order.unit == units[0].name]
        told = zip(own, orders_of(view, units[0].name), strict=True)
        text = "; ".join(_placed(order, words, view.space.describe) for order, words in told)
    else:
        names, given = _names(units), dict[str, list[Order]]()
        for order in (standing.order for standing in view.desk.standing):
            if order.unit in names and not any(map(guide_in, order.commands)):
                given.setdefault(_placed(order, order.text, lambda _: ""), []).append(order)
        text = "; ".join(
            _placed(some[0], some[0].text, view.space.describe)
            + f" ({_some([order.unit for order in some])})" * (len(some) < len(units))
            for some in sorted(given.values(), key=lambda some: -len(some))
        )
    return (f"Orders: {text if in_full else shorten(text, _LONGEST_ORDERS)}",) if text else ()


def _placed(order: Order, text: str, say: Callable[[Point], str]) -> str:
    """With each place that was measured from the unit itself said afresh, for it has moved."""
    for arg in (arg for command in order.commands for arg in command.args.values()):
        for place in arg if isinstance(arg, list) else [arg]:
            if isinstance(place, Position) and place.point:
                from_itself = place.label.removesuffix(")").endswith(f" {order.unit}")
                text = text.replace(place.label, say(place.point)) if from_itself else text
    return text


def _some(names: list[str]) -> str:
    return f"{listing(names)} only" if len(names) < 3 else f"{len(names)} of them"


def _names(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(unit.name for unit in units)

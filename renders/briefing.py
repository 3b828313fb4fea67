"""A side's private briefing."""

from collections import defaultdict

from game.core.common.clock import say_duration
from game.core.common.text import in_stock, listing
from game.core.geo.spaces import OpenSea, singular
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.groups import Formation, FormationKind
from game.core.view import Unit, View
from renders.estimates import estimate_sections, terms_sections
from renders.markup import bold, join_sections, literal, paragraphs, section
from renders.report.names import runs
from renders.timing import turn_lengths
from renders.wording import berth, column_and_row, miles_or_yards, viewpoint_name


def write_briefing(view: View, alone: bool = False) -> str:
    """The mission and the force. Positions and the weather are in the first report."""
    start, length = view.clock.say_in_full(0), say_duration(view.limit_s)
    head = bold(f"{view.title}: briefing for {viewpoint_name(view)}")
    return join_sections(
        f"{head}\n-# Begins {start} and lasts up to {length} of game time.",
        paragraphs(view.briefing),
        section("Your force", [*_force(view), *_to_choose(view)]),
        *estimate_sections(view),
        *terms_sections(view),
        section("The map", _map(view)),
        section("Turns", turn_lengths(view, alone)),
        "Write one order a line, beginning with the unit's name. Orders stand until you change "
        "them. Send **help** for examples with your own units.",
    )


def _force(view: View) -> list[str]:
    """A formation is one line, and sister ships share one."""
    lines = [_formation(view, formation) for formation in view.formations]
    sisters: dict[str, list[str]] = defaultdict(list)
    for unit in view.commandable:
        if view.formation_of(unit.name) is None:
            sisters[_facts(view, unit)].append(bold(unit.name))
    return lines + [f"- {listing(names)}: {literal(facts)}" for facts, names in sisters.items()]


def _to_choose(view: View) -> list[str]:
    if view.force_list is None:
        return []
    points = view.force_list.points
    return [f"- What you buy in the set-up turn, for {points} points. Your report has the list."]


def _formation(view: View, formation: Formation) -> str:
    members = [unit for unit in view.units if unit.name in formation.members]
    if len({_facts(view, unit) for unit in members}) == 1:
        text = f"{runs(formation.members, 12)} ({_facts(view, members[0])})"
    else:
        classes: dict[str, list[str]] = defaultdict(list)
        for unit in members:
            classes[_facts(view, unit, with_stores=False)].append(unit.name)
        text = "; ".join(f"{runs(names, 12)} ({kind})" for kind, names in classes.items())
    if formation.kind is not FormationKind.FLIGHT:
        text += f". The guide is {formation.guide}"
    return f"- {bold(formation.name)}: {literal(text)}"


def _facts(view: View, unit: Unit, with_stores: bool = True) -> str:
    kind = f"{unit.name} class" if unit.description == unit.name else unit.description
    facts = [kind, berth(view, unit) if unit.state == UnitState.ABOARD else ""]
    stores = in_stock(unit.stores)
    return ", ".join(filter(None, [*facts, f"with {stores}" if stores and with_stores else ""]))


def _map(view: View) -> list[str]:
    space = view.space
    if isinstance(space, OpenSea):
        lines = ["Ranges are in nautical miles, and bearings are true."]
    else:
        cell, size = singular(space.unit), miles_or_yards(space.unit_nm)
        number, (column, row) = space.grid.number((3, 2)), column_and_row(space.grid, (3, 2))
        lines = [f"A {cell} is {size} across. {number} is in column {column} and row {row}."]
    if space.places:
        lines.append(f"Places that orders can name: {literal(listing(list(space.places)))}.")
    return lines

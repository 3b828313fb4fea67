"""A verb's example, filled in with the player's own units and tracks."""

import re
from collections import Counter
from collections.abc import Iterator

from game.core.knowledge.contacts import Identity
from game.core.orders import common_verbs
from game.core.orders.verbs import Verb
from game.core.view import Unit, View

_OF_A_KIND = 2


def candidates(verb: Verb, view: View, first: str = "") -> Iterator[str]:
    """The verb's example for each unit that has what it names, beginning with `first`."""
    given: set[str] = set()
    kinds: Counter[object] = Counter()
    for unit in sorted(view.commandable, key=lambda unit: unit.name != first):
        # What two of a kind cannot do, the rest of the squadron seldom can.
        kind = unit.description, unit.point is None
        kinds[kind] += 1
        if kinds[kind] > _OF_A_KIND:
            continue
        fillings = _fillings(view, unit)
        if all(name in fillings for name in re.findall(r"\{(\w+)\}", verb.example)):
            line = verb.example.format_map(fillings)
            line = line if verb in common_verbs.VERBS else f"{unit.name}: {line}"
            if line not in given:
                given.add(line)
                yield line


def _fillings(view: View, unit: Unit) -> dict[str, str]:
    fillings = {kind: names[0] for kind, names in unit.names.items() if names}
    others = [other for other in view.commandable if other is not unit and other.point]
    fillings["unit"] = (others[0] if others else unit).name
    best = max(
        view.contacts,
        key=lambda c: (c.held, c.point is not None, c.identity == Identity.HOSTILE),
        default=None,
    )
    fillings["track"] = best.track if best else "T1"
    space = view.space
    origin = unit.point or next((other.point for other in others), None)
    if origin:
        ahead = space.offset(origin, unit.course_deg or 0.0, 10 if space.kind == "sea" else 2)
        if space.kind != "sea" and not space.grid.holds(space.cell(ahead)):
            ahead = origin
        fillings["point"] = space.describe(ahead).replace("°", " ").replace("'", "")
    elif space.kind != "sea":
        fillings["point"] = space.grid.number((space.grid.columns // 2, space.grid.rows // 2))
    return fillings

"""The twin-game test of secrecy.

The twin replays a recorded game's seed and orders at the default pace, with nothing forced equal.
One enemy has an extra unit far away with orders of its own, other marks, fuller magazines, and
other wishes about waking and sleeping. The watcher must notice nothing. On a map so small that the
extra unit is soon met, the twin is played again without it.
"""

import re
from dataclasses import dataclass
from random import Random

from game.core.errors import Refusal
from game.core.turns import edits
from game.core.turns.edits import Edit
from game.core.view import unit_id
from tests.contract.random_orders import random_lines

GHOST = "Ghost"
ENOUGH_TURNS = 6
RESERVE = re.compile(r"keep (\d+) .* in reserve")
WISHES = (
    "sleep for 3 min",
    "wake on nothing",
    "wake on contact, regained, lost, identified, task, condition, fire, result, refused",
    "sleep until contact",
    "sleep for 2 turns",
)


@dataclass
class Comparison:
    turns: int = 0
    turns_with_contacts: int = 0
    leak: str = ""


def compare_twins(game, watcher, enemy, captains=None):
    found = _compare(game, watcher, enemy, captains, [_ghost(game, enemy)])
    if found.leak or found.turns >= enough_turns(game):
        return found
    return _compare(game, watcher, enemy, captains, [])


def deployed(game):
    """The first result with every unit in it."""
    return next(result for result in game.results if not result.public.setting_up)


def enough_turns(game):
    """The turn that ends a game lifts the fog, and is not compared."""
    return min(ENOUGH_TURNS, sum(not result.state.over for result in game.results[1:]))


def _compare(game, watcher, enemy, captains, ghosts):
    match, found = game.match, Comparison()
    twin, random = match.start(captains), Random(f"{watcher} {enemy}")
    magazines = _fuller_magazines(game, enemy)
    spot = next(unit.point for result in game.results for unit in result.truth.units if unit.point)
    for number, inputs in enumerate(game.inputs):
        real = game.results[number + 1]
        view, orders = twin.views[enemy], inputs.orders.get(enemy, [])
        lines = random_lines(random, match.ruleset, _alone(view), 6) if ghosts else []
        lines = [line for line in lines if "discretion" not in line]  # It would seek a fight.
        lines.append(f"mark Secret{number} {GHOST if ghosts else match.space.describe(spot)}")
        extra = match.read_orders(view, "\n".join(lines), orders, 1000 * (number + 1)).orders
        extra = [o for o in extra if not o.when and not any(c.tracks for c in o.commands)]
        wish = match.read_orders(view, WISHES[number % len(WISHES)])
        assert wish.orders, wish.refused
        changes = {
            "orders": inputs.orders | {enemy: [*extra, *orders, *wish.orders]},
            "edits": [*ghosts, *magazines] if number == 0 else [],
        }
        twin = match.play(twin.state, inputs.model_copy(update=changes))[1]
        if real.state.over or twin.state.over or _ghost_has_met_anyone(twin, enemy):
            break
        if any(_ran_out(real.views[enemy], edit) for edit in magazines):
            break
        assert twin.views[enemy] != real.views[enemy]
        for ours, theirs in (
            (real.views[watcher], twin.views[watcher]),
            (real.public, twin.public),
        ):
            if ours.model_dump_json() != theirs.model_dump_json():
                found.leak = (
                    f"turn {number + 1}: {_difference(ours.model_dump(), theirs.model_dump())}"
                )
                return found
        if found.turns < 2 and _advice(match, real, watcher) != _advice(match, twin, watcher):
            found.leak = f"turn {number + 1}: the staff's suggestions"
            return found
        found.turns += 1
        found.turns_with_contacts += any(contact.held for contact in real.views[watcher].contacts)
    return found


def _advice(match, result, watcher):
    return match.adviser.suggestions(result.views[watcher])


def _alone(view):
    """The ghost's orders name nothing else, or they would bring it into the fight."""
    space = view.space.model_copy(update={"places": {}})
    ghosts = [unit for unit in view.units if unit.name == GHOST]
    return view.model_copy(
        update={"units": ghosts, "contacts": [], "contact_groups": [], "space": space}
    )


def _ghost(game, enemy):
    """As far from everything that ever moved as the map and the ruleset allow."""
    space, first = game.match.space, deployed(game)
    visited = [unit.point for result in game.results for unit in result.truth.units if unit.point]
    if space.kind == "sea":
        spots = [
            space.offset(visited[0], b, nm) for nm in (1500, 900, 500) for b in range(0, 360, 20)
        ]
    else:
        columns, rows = space.grid.columns, space.grid.rows
        cells = [(c, r) for c in range(1, columns + 1, 3) for r in range(1, rows + 1, 3)]
        sample = {space.cell(point) for point in visited[:: max(1, len(visited) // 40)]}
        cells.sort(key=lambda cell: -min((space.grid.distance(cell, c) for c in sample), default=0))
        spots = [space.point(cell) for cell in cells]
    own = sorted(
        first.views[enemy].commandable, key=lambda u: u.domain not in ("surface", "submarine")
    )
    for unit_class in dict.fromkeys(unit.description for unit in own):
        for spot in spots:
            edit = Edit(
                action="add", side=enemy, unit=GHOST, text=unit_class, point=spot, summary=""
            )
            if not (refusal := _refusal(game, edit)):
                return edit
            if refusal.startswith("There is no class"):  # a force's description, say
                break
    raise AssertionError(f"The umpire cannot add any of {enemy}'s classes anywhere.")


def _fuller_magazines(game, enemy):
    """One more of each store that lasts. The comparison ends before the extra one is used."""
    edits, first = [], deployed(game).state.turn
    given = [order for inputs in game.inputs for order in inputs.orders.get(enemy, [])]
    reserves = [(one.unit, int(kept[1])) for one in given if (kept := RESERVE.match(one.text))]
    for unit in deployed(game).views[enemy].commandable[:4]:
        later = [result.views[enemy].unit(unit.name) for result in game.results[first:8]]
        for store, count in unit.stores.items():
            # One that is all held in reserve would be fired, and seen, if there were more.
            is_reserve = any(kept >= count for name, kept in reserves if name == unit.name)
            if not is_reserve and all(one and one.stores.get(store) for one in later):
                changes = {store.lower(): str(count + 1)}
                edits.append(
                    Edit(action="set", side=enemy, unit=unit.name, changes=changes, summary="")
                )
    can_edit = not edits or any(not _refusal(game, edit) for edit in edits)
    assert can_edit, "The umpire cannot edit stores."
    return edits


def _ran_out(view, edit):
    unit = view.unit(edit.unit)
    return not (unit and any(n for name, n in unit.stores.items() if name.lower() in edit.changes))


def _refusal(game, edit):
    try:
        edits.attempt(game.match._resume(deployed(game).state), edit)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _ghost_has_met_anyone(twin, enemy):
    ghost = unit_id(enemy, GHOST)
    ties = [tie for post in twin.state.posts.values() for tie in post.tracks.ties.values()]
    seen = any(tie.subject.startswith(ghost) for tie in ties)
    sees = any(contact.last.observer.startswith(GHOST) for contact in twin.views[enemy].contacts)
    return seen or sees


def _difference(ours, theirs, path="view"):
    if isinstance(ours, dict) and isinstance(theirs, dict) and list(ours) == list(theirs):
        pairs = ours.items()
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        pairs = enumerate(ours)
    else:
        return f"{path}: {str(ours)[:300]} against {str(theirs)[:300]}"
    return next(_difference(v, theirs[k], f"{path}.{k}") for k, v in pairs if v != theirs[k])

"""Settles what a condition or a time in a line is about, and which orders wait for it."""

import re
from dataclasses import replace

from game.core.knowledge.contacts import UnitState
from game.core.orders.model import IT
from game.core.orders.speech.items import ORDER_ROLES, SHOTS, Item, Role
from game.core.view import View

_UNDER_WAY = ("goto", "course", "return", "leave", "patrol")
_ARRIVAL = "goto "
_ON_THE_MOVE = frozenset(("goto", "patrol", "escort", "follow", "station", "wait_at", "shadow"))
_STRIKE_A_KIND = re.compile(r"strike \w+", re.IGNORECASE)
_WHEN_NEAR = re.compile(r"when (?:(?P<track>T\d+) )?within (?P<range>.+)")
WAIT = "wait"
APPROACHES = ("intercept", "shadow", "identify", "chase", "hunt", "ram")
ON_A_TRACK = ("attack", "fire", "charges", "throw", "ram", "shadow", "strike", "identify", "hunt")
_OPPOSED = [
    *({f"{sensor}_on", f"{sensor}_off"} for sensor in ("radar", "sonar", "jammer")),
    *({state, "weapons_free"} for state in ("weapons_hold", "weapons_tight")),
]
_OF_ANY_SIDE = re.compile(r"when (?!hostile|T\d)(.+ detected|contact)")


def placed(items: list[Item], view: View) -> list[Item]:
    """With each joint where it belongs, before the orders are merged."""
    return _arriving(_then_last(_closing_first(_entering(items, view))))


def applied(items: list[Item], fires_within: bool) -> list[Item]:
    """With what the joints do to the merged orders."""
    return _waiting(_briefly(_at_a_foe(_in_reach(items, fires_within))))


def _entering(items: list[Item], view: View) -> list[Item]:
    """Every order to a unit that is not yet on the map is for "when she arrives"."""
    said = [item for item in items if item.role not in (Role.COMMA, Role.AND)]
    joint = next((item for item in (*said[:2], said[-1]) if item.name == "then"), None)
    who = said[0].who
    if joint is None or who is None or said[0].role in ORDER_ROLES:
        return items
    if any((unit := view.unit(name)) and unit.state != UnitState.WAITING for name in who.units):
        return items
    if joint is said[-1]:
        return items[: items.index(joint)]
    return [Item(Role.ADDRESS, 0, joint.end, who=who), *items[items.index(joint) + 1 :]]


def _closing_first(items: list[Item]) -> list[Item]:
    """In "close T1 and fire when within 5 miles" the closing does not wait."""
    *said, cue = items
    if not cue.name.startswith("when ") or any(item.role == Role.JOINT for item in said):
        return items
    orders = [n for n, item in enumerate(said) if item.role in ORDER_ROLES]
    first, last, ranged = said[orders[0]], orders[-1], " within " in cue.name
    comma = Item(Role.COMMA, cue.start, cue.start)
    if len(orders) == 1 and ranged and {"closing", "target"} <= {*first.values}:
        close = replace(first, name="close", values={"target": first.values["target"]})
        values = {slot: value for slot, value in first.values.items() if slot != "closing"}
        attack = replace(first, name="attack", values=values)
        return [*said[:last], close, comma, cue, attack, *said[last + 1 :]]
    approaches = ranged and first.name in (*APPROACHES, "close", "goto", "course")
    on_guard = first.name in _ON_THE_MOVE and said[last].name in (*ON_A_TRACK, "weapons_free")
    # "Keep the radar off and switch it on when attacked".
    undoes = {first.name, said[last].name} in _OPPOSED
    if len(orders) > 1 and said[last - 1].role == Role.AND and (approaches or on_guard or undoes):
        return [*said[: last - 1], comma, cue, *said[last:]]
    return items


def _then_last(items: list[Item]) -> list[Item]:
    """ "Go to Malta and dive when you get there"."""
    orders = [n for n, item in enumerate(items) if item.role in ORDER_ROLES]
    if items[-1].name != "then" or len(orders) != 2 or items[orders[0]].name != "goto":
        return items
    return [*items[: orders[1]], items[-1], *items[orders[1] : -1]]


def _arriving(items: list[Item]) -> list[Item]:
    """ "Unload on reaching Malta" is "go to Malta, then unload"."""
    for place, item in enumerate(items):
        if item.role == Role.JOINT and item.name.startswith(_ARRIVAL):
            where = item.name.removeprefix(_ARRIVAL).removesuffix(" then")
            goto = Item(
                Role.INTENT, item.start, item.end, "goto", {"place": where}, None, item.doubt
            )
            before, after, start = items[:place], items[place + 1 :], place
            if not any(one.role in ORDER_ROLES for one in after):
                orders = [n for n, one in enumerate(before) if one.role in ORDER_ROLES]
                start = orders[-1]
            bound = any(
                one.name == "goto" and one.values["place"] == where
                for one in before[:start]
                if one.role == Role.INTENT
            )
            then = Item(Role.JOINT, item.end, item.end, "then")
            return [*before[:start], *[goto] * (not bound), then, *before[start:], *after]
    return items


def _in_reach(items: list[Item], fires_within: bool) -> list[Item]:
    """In "when within 6 zones, strike carriers", the range is the order's own."""
    cues = [item for item in items if item.role == Role.JOINT]
    orders = [item for item in items if item.role in ORDER_ROLES]
    near = _WHEN_NEAR.fullmatch(cues[0].name) if len(cues) == len(orders) == 1 else None
    if not near or cues[0].who or "range" in orders[0].values:
        return items
    order, values = orders[0], {**orders[0].values, "range": near["range"]}
    same = values.get("target", IT) == (near["track"] or IT)
    shoots = order.name in ("fire", "attack") and {*values} <= {"target", "by", "range"}
    if not near["track"] and _STRIKE_A_KIND.fullmatch(values.get("text", "")):
        order = replace(order, values={"text": f"{values['text']} within {near['range']}"})
    elif not near["track"] and order.name == "engage" and "kind" in values:
        order = replace(order, values=values)
    elif fires_within and shoots and same:
        order = replace(order, name="attack", values=values)
    else:
        return items
    order = replace(order, doubt=order.doubt or cues[0].doubt)
    return [order if item is orders[0] else item for item in items if item is not cues[0]]


def _at_a_foe(items: list[Item]) -> list[Item]:
    """In "if it gets within 20 miles, sink it", no neutral is meant."""
    aims = {item.values.get("target", IT) for item in items if item.name in ("attack", "fire")}
    for place, item in enumerate(items) if aims == {IT} else ():
        if item.name.startswith("when within ") and not any(i.name == "then" for i in items):
            items[place] = replace(item, name=item.name.replace("when", "when hostile", 1))
    armed = any(item.name in (*SHOTS, "attack", "strike") for item in items)
    for place, item in enumerate(items) if armed else ():
        # A turn away from "an enemy" cannot wait to be sure of it, but a shot must.
        if "enemy" in item.values and (found := _OF_ANY_SIDE.fullmatch(item.name)):
            kind = "detected" if found[1] == "contact" else found[1]
            items[place] = replace(item, name=f"when hostile {kind}")
    return items


def on_a_solution(items: list[Item]) -> list[Item]:
    """A shot that waits for a solution is an attack, which picks its own moment and salvo."""
    if not any(item.role == Role.INTENT and item.name == "solution" for item in items):
        return items
    for place, item in enumerate(items):
        if item.role == Role.INTENT and item.name in ("fire", "attack"):
            doubt = "An attack that waits for a solution sizes its own salvo."
            values = {slot: value for slot, value in item.values.items() if slot != "count"}
            name = "attack" if "target" in values else "fight"
            doubt = item.doubt or doubt * ("count" in item.values)
            items[place] = replace(
                item, name=name, values=values if name == "attack" else {}, doubt=doubt
            )
    return items


def _briefly(items: list[Item]) -> list[Item]:
    """In "radar on, then off again" it must be on for some time."""
    said = [item for item in items if item.role not in (Role.COMMA, Role.AND)]
    for first, joint, second in zip(said, said[1:], said[2:], strict=False):
        sensor = second.name.removesuffix("_off")
        undone = sensor != second.name and first.name in (sensor, f"{sensor}_on")
        if joint.name == "then" and undone:
            place = items.index(joint)
            return [*items[:place], replace(joint, name="for 1 step"), *items[place:]]
    return items


def _awaited(before: list[Item]) -> str:
    last = next((one for one in before[::-1] if one.role in (*ORDER_ROLES, Role.JOINT)), None)
    return last.values.get("owner", "") if last and last.name in ("stop", "wait_at") else ""


def _waiting(items: list[Item]) -> list[Item]:
    """A ship that is to "wait, then sail" stops meanwhile. Any other order is only put off."""
    for place, item in enumerate(items):
        if item.name == "then" and place and (awaited := _awaited(items[:place])):
            doubt = f"An order cannot wait for {awaited}: the rest would follow at once."
            items[place] = replace(item, doubt=doubt)
        if item.role == Role.JOINT and WAIT in item.values:
            after = next((one for one in items[place:] if one.role in ORDER_ROLES), None)
            if after and after.name in _UNDER_WAY:
                span = item.name.replace("in ", "for ", 1).replace("at ", "until ", 1)
                stop = Item(Role.INTENT, item.start, item.end, "stop", {WAIT: "yes"}, item.who)
                joints = (replace(item, name=name, values={}, who=None) for name in (span, "then"))
                return [*items[:place], stop, *joints, *items[place + 1 :]]
    return items

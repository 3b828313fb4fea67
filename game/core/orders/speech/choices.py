"""Turns one unit's sentence into the orders that could carry it out, in its ruleset's verbs."""

from collections.abc import Sequence
from dataclasses import replace

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain, UnitState
from game.core.orders.entering import Clerk
from game.core.orders.model import HELM, IT
from game.core.orders.speech import weapons
from game.core.orders.speech.dialect import Choice, Intent, fill, noted
from game.core.orders.speech.grammar import OWN_WORDING
from game.core.orders.speech.items import Item, Role
from game.core.orders.speech.line import Who
from game.core.orders.speech.sentences import Sentence
from game.core.orders.speech.tracks import nearest_to, only_hostile
from game.core.view import Unit, View

_OPPOSITES = {"radar_on": "radar_off", "sonar_on": "sonar_off", "jammer_on": "jammer_off"}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()} | {"zigzag": "zigzag_off"}
_OPPOSITES |= {"silent": "unsilent", "array_out": "array_in", "smoke_on": "smoke_off"}
_OPPOSITES |= {"strikes_hold": "strikes_free", "hold_strikes": "strikes_free"}
_OPPOSITES |= dict.fromkeys(("weapons_hold", "weapons_tight", "hold_fire"), "weapons_free")
_OPPOSITES |= dict.fromkeys(("speed", "pace"), "resume_speed")
_OUT_OF = " out of "


def choices_for(
    clerk: Clerk, view: View, sentence: Sentence, unit: Unit, who: Who, spoken_of: Sequence[str]
) -> list[Choice]:
    """`spoken_of` are the units that the line before was for."""
    choices, later, weapon = [], False, dict[str, str]()
    for item in sentence.items:
        later = later or item.role == Role.JOINT
        if item.role == Role.INTENT and any("<" in value for value in item.values.values()):
            settled = {slot: nearest_to(unit, view, value) for slot, value in item.values.items()}
            item = replace(item, values=settled)
        if item.role == Role.FORMAL:
            choices.append(Choice((item.values["text"],)))
        elif item.name.startswith(OWN_WORDING):
            choices.append(Choice((fill(item.name[1:], item.values),)))
        elif item.name == "carry_on" and not sentence.waits and _has_a_task(view, unit, who):
            choices.append(noted("", "Nothing changes: the orders in force stand."))
        elif item.name == "await":
            choices.append(noted("", "It goes on waiting after that, until it has an order."))
        elif item.role == Role.INTENT:
            name, values = item.name.replace("carry_on", "steady"), item.values
            if name == "fire_again":
                if not weapon:
                    raise Refusal("Say what to do at that track.")
                name, values = "fire", weapon | dict(values)
            if name == "fire_next":
                raise Refusal("Give one count for the salvo, as in “fire 3”.")
            if values.get("target") == IT and (not later or _is_of_no_track(sentence, name)):
                values = {**values, "target": only_hostile(view)}
            if values.get("course") == "ahead":
                values = {**values, "course": _course_to_be(sentence, unit)}
            if values.get("place", "").endswith(" ahead") and unit.state == UnitState.ABOARD:
                values = {**values, "place": f"{values['place']} of {unit.parent}"}
            if name == "leave" and unit.state == UnitState.ABOARD and not values:
                name = "launch"
            if values.get("by") == "shell" and unit.domain == Domain.AIR:
                name, values = "strike", {"target": values["target"]}
            if values.get("guide") == "her":
                values = {**values, "guide": _her(view, unit, spoken_of)}
            if name == "detach" and who.ship:
                values = {"ship": who.ship, **values}
            if name in ("speed", "course_speed") and len(who.units) > 1:
                values = {**values, "by": "several"}
            if name == "goto" and values["place"] == unit.name:
                raise Refusal(f"That would send {unit.name} to itself. Say where it is to go.")
            weapon = dict(values) if name == "fire" else {}
            tables = clerk.staff.tables
            choices.append(clerk.dialect.render(Intent(name, values, unit, view, tables, later)))
    return choices


def with_stores(clerk: Clerk, view: View, sentence: Sentence, unit: Unit) -> Sentence:
    """ "When out of missiles" with the names of the unit's own."""

    def named(item: Item) -> Item:
        cue, _, kind = item.name.partition(_OUT_OF)
        if item.role != Role.JOINT or kind not in weapons.KINDS:
            return item
        intent = Intent("fire", {"weapon": kind}, unit, view, clerk.staff.tables, True)
        try:
            names = clerk.dialect.weapons_meant(intent)
        except Refusal:
            if kind != "missile":
                raise
            # A fighter's are all for use against aircraft.
            names = clerk.dialect.weapons_meant(intent.with_values(weapon="sam"))
        return replace(item, name=cue + _OUT_OF + " and ".join(names))

    if any(_OUT_OF in item.name for item in sentence.items):
        return Sentence(sentence.who, list(map(named, sentence.items)))
    return sentence


def _has_a_task(view: View, unit: Unit, who: Who) -> bool:
    """Or it is one of several, whom "carry on" must not set moving."""
    orders = (one.order for one in view.desk.standing if one.order.unit == unit.name)
    return len(who.units) > 1 or any(
        c.task or c.subject == HELM for o in orders for c in o.commands
    )


def _is_of_no_track(sentence: Sentence, order: str) -> bool:
    """In "if damaged, keep away from them", the condition gives "them" nothing to stand for."""
    joints = (item.name for item in sentence.items if item.role == Role.JOINT)
    return order == "flee" and all(
        one.startswith(("when damage", "when fuel", "when out of")) for one in joints
    )


def reverting(sentence: Sentence) -> Sentence:
    """What is switched on "for 3 minutes" goes off again by itself."""
    *rest, last = sentence.items
    timed = last.role == Role.JOINT and last.name.startswith(("for ", "until "))
    if not (timed and rest and len(sentence.orders) == 1):
        return sentence
    order = rest[-1]
    name = order.name
    if order.role == Role.FORMAL:
        name = "_".join(order.values["text"].lower().split())
    after = _OPPOSITES.get(order.name) or _OPPOSITES.get(name)
    if order.name in ("stop", "hold", "stay", "wait_at"):
        return Sentence(sentence.who, [*rest, Item(Role.INTENT, 0, 0, "await")])
    if after is None:
        return sentence
    more = Item(Role.JOINT, 0, 0, "then"), Item(Role.INTENT, 0, 0, after)
    return Sentence(sentence.who, [*sentence.items, *more])


def _her(view: View, unit: Unit, spoken_of: Sequence[str]) -> str:
    """The unit last spoken of, or else the only other ship."""
    ships = [one.name for one in view.commandable if one.domain == Domain.SURFACE]
    for names in (spoken_of, ships):
        if len(others := [name for name in names if name != unit.name]) == 1:
            return others[0]
    raise Refusal("Name the unit that it is to keep with.")


def _course_to_be(sentence: Sentence, unit: Unit) -> str:
    ordered = [one.values["course"] for one in sentence.orders if one.name == "course"]
    if not ordered and unit.course_deg is None:
        raise Refusal(f"{unit.name} has no course yet, so name a direction.")
    return ordered[0] if ordered else f"{unit.course_deg:03.0f}"

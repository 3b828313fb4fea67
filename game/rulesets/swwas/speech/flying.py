"""Orders for the aircraft of a force or an airfield."""

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.navigation import speech as navigation
from game.core.orders.measure import read_position
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    noted,
    offer,
)
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.book.ratings import BOMBERS, Role
from game.rulesets.swwas.facts import of_unit

_SECTOR_DEG = 90
_ROLES = {"fighter": (Role.FIGHTER,), "bomber": BOMBERS, "scout": ()}


def steps_asked(intent: Intent) -> str:
    """As many as were asked for, or all of the type that was named."""
    air = of_unit(intent.unit).air
    named = "plane" in intent and intent["plane"] not in _ROLES
    steps = sum(air[name] for name in _types(intent))
    return intent["steps"] or str(steps) * named


def _types(intent: Intent) -> list[str]:
    book, found = open_book(intent.tables), []
    for said in filter(None, intent["plane"].split("+")):
        fits = [
            name
            for name in of_unit(intent.unit).air
            if squash(said) in squash(name) or book.aircraft[name].spec.role in _ROLES.get(said, ())
        ]
        if not fits and said != "scout":
            raise Refusal(f"{intent.unit.name} has no {said}.")
        found += fits
    return list(dict.fromkeys(found))


def cap(intent: Intent) -> str | Choice:
    """Only fighters fly it: "put the Catalinas on patrol" is a search."""
    return flown_over(intent, "cap") if _role(intent) in (None, Role.FIGHTER) else search(intent)


def _role(intent: Intent) -> Role | None:
    roles = (open_book(intent.tables).aircraft[name].spec.role for name in _types(intent))
    return next(roles, None)


def search(intent: Intent) -> str | Choice:
    steps, unit = steps_asked(intent), intent.unit
    if _role(intent) == Role.PATROL and "steps" not in intent:
        # They are who searches unless told, and at the rate that they can keep up.
        steps = ""
    intent.waive("light")
    if not of_unit(unit).air and unit.domain != Domain.LAND:
        note = "It has no search aircraft, so it looks for itself."
        if "place" in intent:
            return noted(intent.say("goto {place}"), note)
    if "place" in intent and _role(intent) == Role.FIGHTER:
        return f"sweep {intent['place']} {f'with {steps}' * bool(steps)}"
    if "left" in intent:
        intent.waive("range")
        return f"search {steps} sector {intent['left']} to {intent['right']}"
    if "place" in intent:
        if unit.point is None:
            raise Refusal(f"{unit.name} is not on the map yet. Give a sector: “search 270 to 360”.")
        middle = intent.view.space.bearing(unit.point, read_position(intent.view, intent["place"]))
    elif "course" in intent:
        middle = intent.number("course")
    else:
        return f"search {steps}"
    intent.waive("range")
    left, right = (navigation.degrees(round(middle + side * _SECTOR_DEG / 2)) for side in (-1, 1))
    return noted(
        f"search {steps} sector {left} to {right}", "They search to their full range (7.1)."
    )


def flown_over(intent: Intent, verb: str) -> str:
    over = f"over {intent['place']}" * (intent["place"] not in ("", intent.unit.name))
    if intent.unit.domain == Domain.LAND and intent["place"] in intent.view.space.places:
        over *= not navigation.is_at(intent)
    return f"{verb} {steps_asked(intent)} {over}"


def by_air(intent: Intent, template: str) -> Choice:
    steps_asked(intent)
    note = "The air staff picks the types that fly (16.4)." * intent.waive("plane")
    return noted(intent.say(template), note)


def launch(intent: Intent) -> str | Choice:
    role, _ = _role(intent), steps_asked(intent)
    if role == Role.FIGHTER:
        return flown_over(intent, "cap")
    if intent["plane"] == "scout" or role not in (None, *BOMBERS):
        return search(intent)
    return offer("Aircraft fly by mission (16.2). Which?", "search", "cap", "strike at will")


def by_air_only(intent: Intent) -> bool:
    return intent.unit.domain == Domain.LAND or intent["by"] == "air"

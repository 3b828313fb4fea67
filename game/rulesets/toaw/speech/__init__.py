"""Everyday orders in this ruleset's verbs and hexes."""

from collections.abc import Collection
from pathlib import Path

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech import renderings
from game.core.orders.speech.dialect import (
    Choice,
    Dialect,
    Intent,
    Rendering,
    first_of,
    noted,
    offer,
    rendered,
)
from game.core.view import Unit, View
from game.rulesets.toaw import facts
from game.rulesets.toaw.book import FLAG_WORDS, Role, open_book

_SHADOW_KM = 40
_EDGES: dict[float, str] = {0: "north", 90: "east", 180: "south", 270: "west"}
_FLOWN = {
    "strike": (Role.BOMBER, Role.TORPEDO),
    "bomb": (Role.BOMBER, Role.TORPEDO),
    "cap": (Role.FIGHTER,),
    "search": (Role.PATROL,),
    "strikes_free": (Role.BOMBER, Role.TORPEDO),
    "interdict": (Role.BOMBER, Role.TORPEDO),
}


def _flies(intent: Intent) -> bool:
    return intent.unit.domain == Domain.AIR


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    if plane := open_book(tables).planes.get(unit.description):
        return ("bomber",) if plane.role == Role.TORPEDO else (plane.role,)
    ship = open_book(tables).ships.get(unit.description)
    return (FLAG_WORDS.get(ship.flag, ""),) if ship else ()


def _word_for_class(tables: Tables, name: str) -> str:
    ships = open_book(tables).ships
    return next((FLAG_WORDS.get(ships[one].flag, "") for one in ships if squash(one) == name), "")


def _performers(intent: Intent) -> list[Unit]:
    """An order to fly, given to a carrier or an airfield, is for the planes that can."""
    book, unit = open_book(intent.tables), intent.unit
    roles = _FLOWN.get(intent.name, ())
    everything = intent.name == "fire" and intent.values.get("count") == "all"
    if (
        everything
        or (intent.name == "engage" and not facts.of_unit(unit).gun_hexes)
        or intent["by"] == "air"
    ):
        roles = _FLOWN["strike"]
    aboard = _aboard(intent.view, unit)
    able = [one for one in aboard if book.planes[one.description].role in roles]
    if intent.name == "search" and not able:
        # Dive bombers were the carriers' scouts.
        able = [one for one in aboard if book.planes[one.description].role == Role.BOMBER][:1]
    return able or [unit] * (_flies(intent) or intent["by"] != "air")


def _aboard(view: View, unit: Unit) -> list[Unit]:
    return [one for one in view.commandable if one.parent == unit.name and one.domain == Domain.AIR]


def _steer(intent: Intent, course_deg: float) -> Choice:
    if _flies(intent) or intent.unit.point is None:
        return offer("Air units fly from their base, all round it (2).", "search")
    way_out = _EDGES.get(course_deg)
    if intent["away"] and way_out and way_out == facts.of_side(intent.view).exit:
        return Choice(("leave",))
    sea = facts.sea_of(intent.view)
    return navigation.by_cells(
        sea.space, intent.view.space.unit, intent.unit.point, course_deg, sea.is_sea
    )


def _top_kt(intent: Intent) -> float:
    return facts.of_unit(intent.unit).knots


def _pace(intent: Intent) -> str | Choice:
    return (
        rendered(_SPEEDS["pace"], intent) if intent["pace"] in navigation.SHARES else "full speed"
    )


def _follow(intent: Intent) -> str | Choice:
    guide = intent.view.unit(intent["guide"])
    if guide is None:  # a contact
        far, side = intent["range"] or "1 hex", intent["aspect"] or "astern"
        return f"station {far} {side} of {intent['guide']}"
    if _flies(intent):
        return noted("cover", "Fighters cover all that is within their reach, and escort strikes.")
    if "range" in intent or "aspect" in intent:
        far, side = intent["range"] or "1 hex", intent["aspect"]
        side = side or ("ahead" if intent.name == "escort" else "astern")
        return f"station {far} {side} of {guide.name}"
    leads = facts.of_unit(guide).leader == intent.unit.name
    apart = intent["by"] == "cover" or (intent.name == "follow" and intent["by"] != "company")
    if apart and not leads:
        return f"station {guide.name}"
    if facts.of_unit(guide).leader == facts.of_unit(intent.unit).leader and not intent.later:
        return noted("", f"{intent.unit.name} already sails with {guide.name}: nothing changes.")
    return f"join {guide.name}"


def _with_own_weapons(intent: Intent) -> None:
    if intent.values.get("count") == "all":
        intent.waive("count")
    if intent.values.get("weapon") in ("bomb" if _flies(intent) else "gun", "torpedo"):
        intent.waive("weapon")


def _attack(intent: Intent) -> str | Choice:
    _with_own_weapons(intent)
    target = navigation.sole_target(intent)
    if target == "it" and not intent.later:
        target = "nearest"
    if _flies(intent) or "range" in intent:
        verb = "strike" if _flies(intent) else "engage"
        return intent.say("{verb} {track} [within {range}]", verb=verb, track=target)
    if "closing" in intent and target != "nearest":
        return f"close {target}, engage {target}"
    return first_of(f"engage {target}", *["engage nearest"] * (target == "it"))


def _engage(intent: Intent) -> Choice:
    kind, pick = intent["kind"], intent["pick"]
    _with_own_weapons(intent)
    if kind == "submarine":
        raise Refusal("There are no submarines in these rules.")
    if kind == "carrier" and _flies(intent):
        pick = "carriers"
    order = intent.say(
        "{verb} {what} [within {range}]",
        verb="strike" if _flies(intent) else "engage",
        what=pick or "nearest",
    )
    if "closing" in intent and not _flies(intent) and navigation.sole_target(intent) != "it":
        order = f"close {navigation.sole_target(intent)}, {order}"
    if pick or kind in ("", "ship", "warship", "torpedo"):
        return Choice((order,))
    largest = order.replace("nearest", "largest")
    return offer("Fire falls on a whole hex, not on one kind of ship (II).", order, largest)


def _weapons_free(intent: Intent) -> Choice:
    if _flies(intent):
        return noted("interdict", "Weapons free is sea interdiction.")
    return noted("engage nearest", "Weapons free is “engage nearest”.")


def _hold_fire(intent: Intent) -> str:
    return "search" if _flies(intent) else "cease fire"


def _search(intent: Intent) -> str | Choice:
    if _flies(intent) and intent["by"] == "hunt":
        return "interdict"
    if _flies(intent):
        intent.waive("light")
        aimed = intent.waive("place", "course", "left", "right", "range")
        return noted("search", "Air units search all round their base (2)." * aimed)
    if "place" in intent:
        return noted(intent.say("goto {place}"), "Ships look out wherever they are.")
    aboard = [one.name for one in _aboard(intent.view, intent.unit)]
    hint = f" For an air search: “{aboard[0]}: search”." if aboard else ""
    raise Refusal(f"Ships look out wherever they are.{hint}")


def _shadow(intent: Intent) -> str | Choice:
    target = navigation.sole_target(intent)
    if _flies(intent):
        return noted("search", "Air units keep watch on all that is within their reach (2).")
    return f"shadow {target} at {intent['range'] or f'{_SHADOW_KM} km'}"


def _prowl(intent: Intent) -> str | Choice:
    return "interdict" if _flies(intent) and {*intent.values} <= {"by"} else _search(intent)


def _is_in_port(intent: Intent) -> bool:
    homes = facts.of_side(intent.view).homes
    moored = facts.of_unit(intent.unit).moored and homes == [intent["place"]]
    return navigation.is_at(intent) or (moored and not intent.later)


def _cover(intent: Intent) -> Choice:
    return noted("cover", "It covers all within its reach." * intent.waive("place"))


def _launch(intent: Intent) -> Choice:
    plane = open_book(intent.tables).planes.get(intent.unit.description)
    if plane and plane.role == Role.FIGHTER:
        return noted("cover", "Fighters that are sent up fly cover (2).")
    if plane and plane.role == Role.PATROL:
        return noted("search", "Patrol aircraft that are sent up search (2).")
    return offer("Air units fly by mission (2). Which?", "search", "cover", "interdict")


def _bomb(intent: Intent) -> Choice:
    verbs = ("raid", "strike") if _flies(intent) else ("bombard",)
    return Choice(tuple(f"{verb} {intent['place']}" for verb in verbs))


def _unload(intent: Intent) -> Choice:
    note = "Troops land by themselves when they reach their beach."
    if "place" in intent or intent.later:
        return noted(intent.say("[goto {place}]"), note)
    beaches = (f"goto {beach}" for beach in facts.of_side(intent.view).beaches)
    return offer(f"{note} Which?", *beaches)


def _leave(intent: Intent) -> str | Choice:
    own_edge = facts.of_side(intent.view).exit
    if own_edge and intent["edge"] not in ("", own_edge):
        return offer(f"Your side leaves by the {own_edge} edge (H7).", "leave")
    return "leave"


def _return(intent: Intent) -> str | Choice:
    if _flies(intent):
        return noted("rest", "Air units are back at base after every flight.")
    if "base" in intent:
        return intent.say("join {base}")
    homes = [f"goto {name}" for name in facts.of_side(intent.view).homes]
    return (
        Choice(tuple(homes), question="To which port?")
        if homes
        else offer("It has no port here.", "leave")
    )


_SPEEDS = navigation.speeds(_top_kt)
_MOVES: dict[str, Rendering] = {**navigation.turning(_steer), **_SPEEDS}

DIALECT = Dialect(
    {
        **_MOVES,
        "course_speed": navigation.both(_MOVES, "course", "speed"),
        "course_figure": navigation.so_many_cells,
        "guard": lambda i: _cover(i) if _flies(i) else i.say("goto {place}"),
        "pace": _pace,
        "stop": lambda intent: "rest" if _flies(intent) else "hold",
        "orbit": "hold",
        "goto": "goto [{via},] {place}",
        "station": lambda i: (
            _cover(i) if _flies(i) and i.waive("where") else i.say("station {where}")
        ),
        "follow": _follow,
        "escort": _follow,
        "join": _follow,
        "detach": "detach",
        "shadow": _shadow,
        "close": lambda i: i.say("close {track} [to {range}]", track=navigation.sole_target(i)),
        "seek": lambda i: _engage(i) if _flies(i) else rendered(navigation.on_sight("close"), i),
        "trail": lambda i: (
            f"{rendered(navigation.on_sight('shadow'), i).orders[0]} at {_SHADOW_KM} km"
        ),
        "avoid": f"each hostile detected then evade it by {2 * _SHADOW_KM} km",
        "refuel": lambda i: i.say("goto {place}") if "place" in i else _return(i),
        "chase": lambda i: _attack(i) if _flies(i) else i.say("close {target} [to {range}]"),
        "identify": "close {target}",
        "intercept": "close {target} [to {range}]",
        "flee": lambda i: i.say(
            "evade {target} by {far}", far=i["range"] or f"{2 * _SHADOW_KM} km"
        ),
        "patrol": lambda i: i.say(
            "patrol {length} {axis}" if "axis" in i else "patrol {first}[, {second}]"
        ),
        "give_up": navigation.give_up,
        "leave": _leave,
        "return": _return,
        "unload": _unload,
        "search": _search,
        "search_off": "rest",
        "cap": _cover,
        "wait_at": lambda i: "hold" if _is_in_port(i) else i.say("goto {place} then hold"),
        "quarter": navigation.on_quarter,
        "retire": "retire at {percent} [to {place}]",
        "cap_off": "rest",
        "rest": "rest",
        "interdict": "interdict",
        "launch": _launch,
        "weapons_free": _weapons_free,
        "guns_free": _weapons_free,
        "fight": _weapons_free,
        "weapons_tight": _hold_fire,
        "weapons_hold": _hold_fire,
        "guns_hold": "cease fire",
        "strikes_hold": "search",
        "engage": _engage,
        "priority": _engage,
        "attack": _attack,
        "hunt": lambda i: _attack(i.with_values(closing="yes")) if "target" in i else _prowl(i),
        "fire": _attack,
        "return_fire": _attack,
        "strike": _attack,
        "bomb": _bomb,
        "bombard": _bomb,
        "alert": renderings.ALWAYS_ALERT,
        "zigzag": offer("Zigzagging has no effect in these rules."),
        **renderings.NO_SWITCHES,
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    fires_within=True,
    kinds=_kinds,
    twilight=lambda tables, view: (open_book(tables).light.dawn, open_book(tables).light.night),
    word_for_class=_word_for_class,
    performers=_performers,
    destructive=frozenset({"leave"}),
    titles={
        "retire": "retire when damaged",
        "leave": "leave the map",
        "evade": "keep away from",
        "raid": "raid a port",
    },
)

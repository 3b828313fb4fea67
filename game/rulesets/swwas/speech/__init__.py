"""Everyday orders in the verbs, zones and speed classes of Second World War at Sea."""

from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from game.core.common.text import listing, squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.measure import read_position
from game.core.orders.speech.dialect import (
    Choice,
    Dialect,
    Intent,
    Rendering,
    ask,
    noted,
    offer,
    rendered,
)
from game.core.view import Unit, View
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.book.ratings import BOMBERS, KINDS, Role
from game.rulesets.swwas.facts import of_unit, theatre_in

_SECTOR_DEG = 90
_NO_SWITCHES = "Radar and sonar are always in use in these rules, and need no order."
_NO_DEPTHS = "Submarines choose their own depth in these rules (15.1)."
_ROLES = {"fighter": (Role.FIGHTER,), "bomber": BOMBERS, "scout": ()}
_ALIASES = {"merchant": "transport", "convoy": "transport", "tanker": "transport"}
_ALIASES |= {"troops": "transport"}


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    """A force is called by its chief ships: "the carriers" are not also "the destroyers"."""
    types = {ship.type for ship in of_unit(unit).ships}
    if "AO" in types and "TR" not in types and not types & set(KINDS["carrier"]):
        return ("tanker",)
    order = ("transport", "carrier", "battleship", "cruiser", "destroyer")
    return [kind for kind in order if types & set(KINDS[kind])][:1]


def _twilight(tables: Tables, view: View) -> tuple[float, float]:
    """When the first day turn and the first night turn begin, where the first unit is."""
    theatre, cell = theatre_in(open_book(tables), view), of_unit(view.commandable[0]).cell
    times = [view.time_s + turn * view.step_s for turn in range(-1, 24 * 3600 // view.step_s + 1)]
    hours = {
        theatre.is_night(cell, now): view.clock.moment(now).hour
        for before, now in pairwise(times)
        if theatre.is_night(cell, now) != theatre.is_night(cell, before)
    }
    if len(hours) < 2:
        raise Refusal("There is no dawn or dusk this far north. Give a time.")
    return hours[False], hours[True]


def _steer(intent: Intent, course_deg: float) -> Choice:
    theatre = theatre_in(open_book(intent.tables), intent.view)
    start = theatre.space.point(of_unit(intent.unit).start)

    def is_open(cell: tuple[int, int]) -> bool:
        return cell not in theatre.ice and bool(theatre.sea.exits(cell))

    return navigation.by_cells(theatre.space, intent.view.space.unit, start, course_deg, is_open)


def _pace(intent: Intent) -> str | Choice:
    pace, best = intent["pace"], of_unit(intent.unit).best_speed
    if pace in ("full", "afterburner"):
        return "speed full"
    if pace in ("slow", "economy"):
        return "speed 1"
    if pace == "cruise":
        note = "Speed 1 burns least fuel, and speed 2 four times as much (4.1)."
        return Choice(("speed 2", "speed 1"), note)
    return f"speed {max(1, round(2 * best * navigation.SHARES[pace]) / 2):g}"


def _speed_by(intent: Intent, step: float) -> str:
    return f"speed {max(1, of_unit(intent.unit).speed + step):g}"


def _change(intent: Intent) -> str:
    sign = intent.number("sign")
    if "kt" not in intent["amount"]:
        return _speed_by(intent, sign * intent.number("amount"))
    now_kt = open_book(intent.tables).knots(of_unit(intent.unit).speed)
    return f"speed {now_kt + sign * intent.number('amount'):g} kt"


def _steps(intent: Intent) -> str:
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


def _cap(intent: Intent) -> str | Choice:
    """Only fighters fly it: "put the Catalinas on patrol" is a search."""
    return _over(intent, "cap") if _role(intent) in (None, Role.FIGHTER) else _search(intent)


def _role(intent: Intent) -> Role | None:
    roles = (open_book(intent.tables).aircraft[name].spec.role for name in _types(intent))
    return next(roles, None)


def _search(intent: Intent) -> str | Choice:
    steps, unit = _steps(intent), intent.unit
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


def _over(intent: Intent, verb: str) -> str:
    over = f"over {intent['place']}" * (intent["place"] not in ("", intent.unit.name))
    if intent.unit.domain == Domain.LAND and intent["place"] in intent.view.space.places:
        over *= not navigation.is_at(intent)
    return f"{verb} {_steps(intent)} {over}"


def _by_air(intent: Intent, template: str) -> Choice:
    _steps(intent)
    note = "The air staff picks the types that fly (16.4)." * intent.waive("plane")
    return noted(intent.say(template), note)


def _attack(intent: Intent) -> str | Choice:
    target = navigation.sole_target(intent)
    flown = intent["by"] == "air" or "plane" in intent or "steps" in intent
    if (intent.unit.domain == Domain.LAND or flown) and (target != "it" or intent.later):
        return _by_air(intent.with_values(target=target), "strike {target} [with {steps}]")
    named = "target" in intent or target != "it"
    if named and ("closing" in intent or intent.unit.domain == Domain.SUBMARINE):
        return f"intercept {target}"
    if "target" not in intent and target == "it":
        if "closing" in intent:
            return "battle close"
        if not intent.later:
            return _weapons_free(intent)
        return ask("Fight if met, or go after it?", "battle fight", "intercept it", "strike it")
    return ask("With aircraft, or with the ships?", f"strike {target}", f"intercept {target}")


def _weapons_free(intent: Intent) -> Choice:
    if intent.unit.domain == Domain.LAND:
        return noted("strike at will", "Weapons free is strike doctrine (16.2).")
    if intent.unit.domain == Domain.SUBMARINE:
        return noted("torpedoes free", "It attacks what it meets.")
    note = "It fights what it meets, and any aircraft strike what is sighted."
    return Choice(("battle fight, strike at will", "battle fight"), note)


def _weapons_hold(intent: Intent) -> Choice:
    if intent.unit.domain == Domain.LAND:
        return Choice(("hold strikes",))
    if intent.unit.domain == Domain.SUBMARINE:
        return Choice(("torpedoes hold",))
    note = "Guns always reply, so it avoids battle and any aircraft wait for orders (10.5)."
    return Choice(("battle avoid, hold strikes", "battle avoid"), note)


def _engage(intent: Intent) -> str | Choice:
    kind = _ALIASES.get(intent["kind"], intent["kind"])
    if "pick" in intent and kind not in KINDS:
        _steps(intent)
        return f"target {intent['pick'].replace('largest', 'biggest')}"
    intent.waive("pick")
    if kind == "submarine":
        return "asw"
    if kind not in (*KINDS, "", "ship", "warship"):
        raise Refusal(f"A doctrine can pick {listing(list(KINDS), 'or')} targets (16.2).")
    flown = _steps(intent) or _by_air_only(intent)
    if kind not in KINDS and "range" not in intent:
        return "strike at will" if flown else _weapons_free(intent)
    doctrine = intent.say("strike {what} [within {range}]", what=kind if kind in KINDS else "any")
    return Choice((doctrine, f"target {kind}"))


def _escort(intent: Intent) -> str | Choice:
    if intent.unit.domain == Domain.LAND or intent["plane"]:
        return _over(intent.with_values(place=intent["guide"]), "cap")
    note = "It sails in the same zone." * intent.waive("aspect")
    return noted(intent.say("escort {guide}"), note)


def _join(intent: Intent) -> Choice:
    guide = intent["guide"]
    if of_unit(intent.unit).cell == of_unit(intent.view.unit(guide) or intent.unit).cell:
        return Choice((f"join {guide}",))
    note = f"Forces merge only in one zone (2.4). Once there, send “join {guide}”."
    return Choice((f"escort {guide}", f"goto {guide}"), note)


def _detach(intent: Intent) -> str | Choice:
    if "ship" not in intent and intent["owner"] not in ("", intent.unit.name):
        return noted("", f"{intent.unit.name} is a force of its own, and goes where it is sent.")
    if "ship" not in intent:
        note = f"{intent.unit.name} is a force of its own already. To detach one ship, name her."
        return noted("", note)
    order = intent.say("detach {ship}[, detach {other}]")
    if "place" in intent:
        return offer("A detached ship takes orders of her own only from next turn (2.4).", order)
    return order


def _refuel(intent: Intent) -> Choice:
    guide = intent.view.unit(intent["guide"])
    if "place" in intent or (guide and guide.domain == Domain.LAND):
        return noted(f"goto {intent['place'] or intent['guide']} then stay", "It refuels in port.")
    if "guide" in intent:
        made = _join(intent)
        note = f"An oiler refuels the force that it is part of. {made.note}"
        return Choice(made.orders, note.strip())
    theatre = theatre_in(open_book(intent.tables), intent.view)
    port = theatre.nearest_port(of_unit(intent.unit).cell, intent.unit.side)
    orders = [f"goto {port} then stay"] if port else []
    return offer("A force refuels by staying in one of your ports (2.5).", *orders)


def _return(intent: Intent) -> str:
    return intent.say("goto {base}") if "base" in intent else "abort"


def _shadow(intent: Intent) -> str:
    target = navigation.sole_target(intent)
    if intent.unit.domain == Domain.SURFACE and "range" not in intent:
        return f"shadow {target}"
    return f"intercept {target} to {intent['range'] or '1 zone'}"


def _in_action(order: Rendering, otherwise: Rendering) -> Rendering:
    """Words that mean one thing once battle is joined, and another on passage."""

    def render(intent: Intent) -> Choice:
        now = of_unit(intent.unit).in_action and not intent.later
        return rendered(order if now else otherwise, intent)

    return render


def _close_in(intent: Intent) -> str:
    intent.waive("target")
    return f"range {intent['range'] or 'close'}"


def _fight_at(intent: Intent) -> str | Choice:
    in_hexes = "hex" in intent["range"]
    return intent.say("battle fight at {range}" if in_hexes else "range {range}")


def _close(intent: Intent) -> str:
    target = navigation.sole_target(intent)
    if target == "it" and not (intent.later or "target" in intent):
        return "battle close"
    return intent.say("intercept {track} [to {range}]", track=target)


def _open_fire(intent: Intent) -> str | Choice:
    """A track is a whole force, so it does not say which ship is meant."""
    intent.waive("count")
    order = "torpedo attack" if "torp" in intent["weapon"].lower() else "battle fight"
    kinds = intent.unit.names["foes"]
    if intent["target"] and len(kinds) > 1:
        aimed = (f"{order}, concentrate on {kind}" for kind in kinds[:2])
        return ask("At which ships?", *aimed, order)
    return order


def _break_off(intent: Intent) -> str:
    intent.waive("target")
    return "disengage"


def _launch(intent: Intent) -> str | Choice:
    role, _ = _role(intent), _steps(intent)
    if role == Role.FIGHTER:
        return _over(intent, "cap")
    if intent["plane"] == "scout" or role not in (None, *BOMBERS):
        return _search(intent)
    return offer("Aircraft fly by mission (16.2). Which?", "search", "cap", "strike at will")


def _by_air_only(intent: Intent) -> bool:
    return intent.unit.domain == Domain.LAND or intent["by"] == "air"


def _aliased(intent: Intent) -> Intent:
    return intent.with_values(kind=_ALIASES.get(intent["kind"], intent["kind"]))


_SEEK, _TRAIL = navigation.on_sight("intercept"), navigation.on_sight("shadow")
_MOVES: dict[str, Rendering] = {
    **navigation.turning(_steer),
    "speed": "speed [{knots} kt][{figure}]",
}

DIALECT = Dialect(
    {
        **_MOVES,
        "course_speed": navigation.both(_MOVES, "course", "speed"),
        "course_figure": navigation.so_many_cells,
        "guard": lambda i: (
            _over(i, "cap") if i.unit.domain == Domain.LAND else i.say("goto {place}")
        ),
        "pace": _pace,
        "speed_change": _change,
        "faster": lambda i: ask("To what speed?", _speed_by(i, 1), "speed full"),
        "slower": lambda i: ask("To what speed?", _speed_by(i, -1), "speed 1"),
        "resume_speed": lambda intent: _speed_by(intent, 0),
        "stop": "stay",
        "orbit": "stay",
        "wait_at": lambda i: "stay" if navigation.is_at(i) else i.say("goto {place} then stay"),
        "retire": "break off at {percent}",
        "torpedo_range": lambda intent: f"torpedoes at {intent['range'] or intent['figure']}",
        "torpedoes_free": "torpedoes free",
        "torpedoes_hold": "torpedoes hold",
        "strikes_free": lambda intent: _by_air(intent, "strike at will"),
        "interdict": lambda intent: _by_air(intent, "strike at will"),
        "seek": lambda i: _engage(i) if _by_air_only(i) else rendered(_SEEK, _aliased(i)),
        "trail": lambda i: "shadow on" if _by_air_only(i) else rendered(_TRAIL, _aliased(i)),
        "strikes_hold": "hold strikes",
        "mines": "[goto {place} then] lay mines",
        "minesweep": "[goto {place} then] sweep mines",
        "goto": "goto {place} [via {via}]",
        "station": "goto {where} then stay",
        "follow": _escort,
        "escort": _escort,
        "join": _join,
        "detach": _detach,
        "keep_range": _in_action("range {range}", _shadow),
        "shadow": _shadow,
        "close": _in_action(_close_in, _close),
        "identify": "intercept {target}",
        "intercept": "intercept {target} [to {range}]",
        "patrol": lambda i: (
            i.say("patrol here, {length} {axis}")
            if "axis" in i
            else i.say("patrol {first}, {second}" if "second" in i else "goto {first} then stay")
        ),
        "give_up": navigation.give_up,
        "leave": _in_action(
            "disengage",
            lambda i: (
                "battle avoid"
                if i.later
                else offer("Make for port, or only avoid battle?", "abort", "battle avoid")
            ),
        ),
        "return": _return,
        "refuel": _refuel,
        "unload": "[goto {place} then] unload",
        "zigzag": offer("Zigzagging is part of every force's speed in these rules."),
        "search": _search,
        "search_off": lambda intent: _by_air(intent, "search off"),
        "hunt": lambda i: (
            i.say("goto {place} then stay")
            if i.unit.domain == Domain.SUBMARINE and "place" in i
            else _over(i, "asw")
        ),
        "cap": _cap,
        "cap_off": "cap off",
        "launch": _launch,
        "rest": "search off, hold strikes",
        "weapons_free": _weapons_free,
        "weapons_tight": _weapons_hold,
        "weapons_hold": _weapons_hold,
        "guns_free": "battle fight",
        "fight": "battle fight",
        "fight_close": _in_action("range close", "battle close"),
        "fight_at": _in_action("range {range}", _fight_at),
        "fight_far": _in_action("range long", "battle fight at 6 hexes"),
        "avoid": _in_action("disengage", "battle avoid"),
        "flee": _in_action(
            _break_off, offer("Name a place to make for, or avoid battle.", "battle avoid", "abort")
        ),
        "engage": _engage,
        "priority": lambda i: f"target {_ALIASES.get(i['kind'], i['kind'])}",
        "attack": _in_action(_open_fire, _attack),
        "fire": _in_action(_open_fire, _attack),
        "strike": lambda intent: _by_air(intent, "strike {target} [with {steps}]"),
        "bomb": lambda intent: _by_air(intent, "bomb {place} [with {steps}]"),
        "bombard": lambda i: (
            _by_air(i, "bomb {place} [with {steps}]")
            if _by_air_only(i) or "plane" in i
            else i.say("[goto {place} then] bombard")
        ),
        "smoke_on": _in_action("make smoke", "smoke on"),
        "smoke_off": "smoke off",
        "altitude": lambda i: (
            f"altitude {'high' if 'high' in i['height'] else 'normal'}"
            if "height" in i
            else offer("Bombers fly high or normal (17.6).", "altitude high", "altitude normal")
        ),
        "alert": noted("", "Crews are always at action stations in these rules."),
        **dict.fromkeys(
            ("radar_on", "radar_off", "sonar_on", "sonar_off", "silent"), offer(_NO_SWITCHES)
        ),
        **dict.fromkeys(("depth", "dive", "surface", "deeper"), offer(_NO_DEPTHS)),
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    kinds=_kinds,
    twilight=_twilight,
    destructive=frozenset({"scuttle", "abort"}),
    titles={
        "trail": "shadow a force",
        "shadow": "shadowing by searchers",
        "search": "air search",
        "asw": "ASW patrol",
        "strikes": "strike doctrine",
        "sweep": "fighter sweep",
        "transfer": "transfer aircraft",
        "altitude": "bombing altitude",
        "flying": "flying risk",
        "battle": "battle stance",
        "target": "target priority",
        "range": "range in this action",
        "cripples": "slow ships",
        "smoke": "smoke doctrine",
        "torpedoes": "torpedo doctrine",
    },
)

"""Everyday orders in the hexsides, movement points and depth levels of Up Scope!"""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from game.core.errors import Refusal
from game.core.geo.sphere import turn_deg
from game.core.knowledge.contacts import Domain, Identity
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech.dialect import (
    Choice,
    Dialect,
    Intent,
    Rendering,
    as_choice,
    ask,
    first_of,
    noted,
    offer,
    rendered,
)
from game.core.tactics.verbs import SECTOR
from game.core.view import Unit
from game.rulesets.upscope import facts
from game.rulesets.upscope.book import open_book
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Vessel

_METRES_A_LEVEL = 120 * 0.3048
"""Rule 3.7."""
_HELMS = {30: "{}30", 60: "{}60", 120: "H{}"}
_NO_RADAR = "Radar and lookouts need no order in these rules."
_SETTINGS = {"shallow": 1, "periscope": 1, "under layer": 2, "deep": 3}
_CLASSES = {"merchant": "freighter", "convoy": "freighter", "transport": "troopship"}


def _vessel(intent: Intent) -> Vessel:
    return facts.of_unit(intent.unit)


def _theatre(intent: Intent) -> Theatre:
    return Theatre(open_book(intent.tables), facts.of_side(intent.view).scene)


def _is_modern(intent: Intent) -> bool:
    return facts.of_side(intent.view).scene.modern


def _is_boat(intent: Intent) -> bool:
    return intent.unit.domain == Domain.SUBMARINE


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    kind = facts.of_unit(unit).kind
    return (kind, "destroyer") if kind == "escort" else (kind,)


def _steer(intent: Intent, course_deg: float) -> str | Choice:
    if course_deg % 180 or _is_modern(intent):
        return f"course {navigation.degrees(course_deg)}"
    way = "S" if course_deg else "N"
    reason = f"No hexside faces due {'south' if course_deg else 'north'} (6.5)."
    return offer(reason, f"course {way}E", f"course {way}W")


def _facing_deg(intent: Intent) -> float:
    return (90 + 60 * _vessel(intent).facing) % 360


def _turn(intent: Intent) -> str | Choice:
    angle, right = intent.number("angle") if "angle" in intent else 60, intent["side"] == "right"
    if "hard" in intent and "angle" not in intent:
        angle = 120
    if angle in (1, 2) and not _is_modern(intent):
        # Turns are counted in hexsides.
        angle *= 60
    if angle in _HELMS and not _is_modern(intent):
        helm = _HELMS[int(angle)].format("S" if right else "P")
        return noted(
            helm, "It is a sidestep, and leaves her facing as she was (6.2)." * (angle == 30)
        )
    course_deg = (_facing_deg(intent) + (angle if right else -angle)) % 360
    if angle < 30 and not _is_modern(intent):
        side = "S" if right else "P"
        return offer("The least turn is a sidestep or a hexside (6.2).", f"{side}30", f"{side}60")
    return _steer(intent, course_deg)


def _turn_later(intent: Intent) -> Choice:
    """`FR`: forward, and then right."""
    side = "S" if intent["side"] == "right" else "P"
    path = "FT".ljust(_vessel(intent).speed, "F")
    orders = f"{side}60, path {path}", f"{side}60", f"{side}30"
    return offer("A turn of a hexside, or a sidestep (6.2)?", *orders)


def _reverse(intent: Intent) -> str | Choice:
    if "side" in intent and not _is_modern(intent):
        side = "S" if intent["side"] == "right" else "P"
        return f"H{side} then {side}60"
    return _steer(intent, (_facing_deg(intent) + 180) % 360)


def _points(intent: Intent, knots: float) -> int:
    a_point_kt = intent.view.space.unit_nm * 3600 / intent.view.step_s
    return max(int(knots > 0), int(knots / a_point_kt + 0.5))


def _top(intent: Intent) -> int:
    vessel = _vessel(intent)
    return _theatre(intent).top_speed(vessel, vessel.ordered_depth)


def _speed(intent: Intent) -> str | Choice:
    if "figure" in intent and intent.number("figure") <= 10:
        return intent.say("speed {figure}")
    knots = intent.number("knots" if "knots" in intent else "figure")
    points, best = _points(intent, knots), _theatre(intent).top_speed(_vessel(intent))
    note = f"{knots:g} kt is speed {points} (3.7)."
    if points > best:
        return offer(f"{note} {intent.unit.name}'s top speed is {best} (6.33).", f"speed {best}")
    return noted(f"speed {points}", note)


def _pace(intent: Intent) -> str:
    pace = intent["pace"]
    if pace not in navigation.SHARES:
        return "full speed"
    points = int(_top(intent) * navigation.SHARES[pace] + 0.5)
    return f"speed {1 if pace == 'slow' else max(1, points)}"


def _speed_by(intent: Intent, step: float) -> Choice:
    speed = _vessel(intent).speed
    return noted(f"speed {max(0, speed + step):g}", f"She is at speed {speed} now.")


def _change(intent: Intent) -> Choice:
    amount = intent.number("amount")
    points = _points(intent, amount) if "kt" in intent["amount"] else amount
    return _speed_by(intent, intent.number("sign") * points)


def _stop(intent: Intent) -> str | Choice:
    vessel = _vessel(intent)
    afloat = vessel.ordered_depth in (0, _theatre(intent).scene.bottom)
    if afloat or _is_modern(intent) or intent.later:
        return "stop"
    reason = "A submerged boat cannot stop unless she lies on the bottom (6.32)."
    return Choice(("speed 1", "surface, stop", "bottom, stop"), objection=reason)


def _level(intent: Intent) -> tuple[int, str]:
    if "metres" in intent:
        level = max(
            int(intent.number("metres") > 0), round(intent.number("metres") / _METRES_A_LEVEL)
        )
        return level, f"{intent['metres'].partition(' ')[2]} is depth {level} (3.7)."
    if "figure" in intent:
        return int(intent.number("figure")), ""
    theatre = _theatre(intent)
    if intent["level"] in ("deep", "deepest") and _is_boat(intent):
        level = min(theatre.safe_depth(_vessel(intent)), theatre.scene.deepest)
        return level, f"Depth {level} is the deepest that is safe."
    return _SETTINGS.get(intent["level"], theatre.scene.deepest), ""


def _depth(intent: Intent) -> str | Choice:
    if intent["level"] == "bottom":
        return "bottom"
    if "figure" in intent and intent.number("figure") > 10:
        figure = intent.number("figure")
        levels = (max(1, round(figure * size / _METRES_A_LEVEL)) for size in (0.3048, 1))
        return offer(f"Is {figure:g} in feet or in metres?", *(f"depth {one}" for one in levels))
    level, note = _level(intent)
    return noted(f"depth {intent['figure'] or level}", note)


def _dive(intent: Intent) -> str | Choice:
    depth = _vessel(intent).depth
    if depth < 1 or intent.later:
        return "dive"
    return offer(
        f"She is at depth {depth} already. How deep?", *(f"depth {depth + n}" for n in (1, 2))
    )


def _next_depth(intent: Intent, step: int) -> Choice:
    depth = _vessel(intent).depth
    return noted(f"depth {max(0, depth + step)}", f"She is at depth {depth} now.")


def _follow(intent: Intent) -> Choice:
    """In the world wars, two vessels in one hex can collide (7.4)."""
    plain = intent.name == "follow" and not ("range" in intent or "aspect" in intent)
    if plain and _is_modern(intent):
        return navigation.follow(intent)
    side = intent["aspect"] or ("ahead" if intent.name == "escort" else "astern")
    order = (
        f"station {intent['range'] or '2 hexes'} {side} of {intent['guide'] or intent['target']}"
    )
    return noted(order, "Give a distance for another station." * ("range" not in intent))


def _patrol(intent: Intent) -> str | Choice:
    if "second" in intent:
        return intent.say("goto {first}, {second} then repeat")
    return offer("A patrol here is between two hexes.", intent.say("[goto {first} then] hunt"))


def _hunt(intent: Intent) -> str:
    target = intent["target"]
    order = "[goto {place} then] hunt {track} [depth {figure}]"
    return intent.say(order, track=target * (target != "it"))


def _fire(intent: Intent) -> str | Choice:
    if "end" in intent:
        intent.waive("weapon")
        return _tubes(intent)
    target, weapon = navigation.sole_target(intent), intent["weapon"]
    if _is_modern(intent):
        named = weapon not in ("", "missile", "torpedo", "gun", "sam", "bomb")
        intent.waive(*["count"] * (intent.values.get("count") == "1"))
        return f"fire {weapon * named} at {target}"
    if weapon == "gun" or (not weapon and not _is_boat(intent)):
        return f"guns on {target}" if target != "it" or intent.later else "guns free"
    if weapon not in ("", "torpedo"):
        raise Refusal(f"{intent.unit.name} has no {weapon}.")
    if intent["count"] == "all":
        return first_of(*(f"fire spread of {count} at {target}" for count in (6, 4, 3, 2, 1)))
    spread = f"spread of {intent['count']}" * ("count" in intent)
    return f"fire {spread} at {target}"


def _attack(intent: Intent) -> str | Choice:
    if "weapon" in intent:
        return _fire(intent)
    if "figure" in intent or "level" in intent:
        if _is_boat(intent):
            return offer(
                "Is that the boat's own depth?", intent.say("hunt [{target}], depth {figure}")
            )
        return _charges(intent.with_values(target=navigation.sole_target(intent)))
    target = navigation.sole_target(intent)
    if target == "it" and not intent.later:
        return "hunt"
    if _is_modern(intent):
        return first_of(*[f"fire at {target}"] * ("closing" not in intent), f"hunt {target}")
    if _is_boat(intent) or "closing" in intent:
        return f"hunt {target}"
    return first_of(f"attack {target}", f"hunt {target}")


def _nearest(intent: Intent, kind: str) -> str:
    here, space = intent.unit.point, intent.view.space
    ranges = [
        (space.distance(here, one.last.point), one.track)
        for one in intent.view.contacts
        if here and one.last.point and one.identity == Identity.HOSTILE and not one.last.destroyed
        if kind in ("", "ship") or kind in one.last.words
    ]
    return min(ranges)[1] if ranges and not intent.later else ""


def _engage(intent: Intent) -> str | Choice:
    kind = _CLASSES.get(intent["kind"], intent["kind"])
    if intent.values.get("pick") == "nearest" and (track := _nearest(intent, kind)):
        intent.waive("pick")
        made = as_choice(_attack(intent.with_values(target=track)))
        return replace(made, note=f"{track} is the nearest. {made.note}".strip())
    if intent["weapon"] == "gun":
        intent.waive(*["pick"] * (intent.values.get("pick") == "nearest"))
        return "guns free"
    if intent.values.get("pick") == "nearest":
        # With nothing in sight, the nearest is the first that is found.
        intent.waive("pick")
        kind = kind or "contact" * ("weapon" in intent)
    if intent["weapon"] == "torpedo" and kind and not _is_modern(intent):
        test = intent.say("[within {range}]") or "detected"
        kind = "escort" if kind == "destroyer" else kind
        return intent.say("when {what} {test} then fire [spread of {count}]", what=kind, test=test)
    if "weapon" in intent and _is_modern(intent) and intent["count"] in ("", "1"):
        test = intent.say("[within {range}]") or "detected"
        shot = _fire(replace(intent.with_values(target="it"), later=True))
        return f"when {'contact' if kind in ('', 'submarine') else kind} {test} then {shot}"
    if kind == "destroyer" and not _is_modern(intent):
        kind = "escort"
    if "range" in intent:
        return intent.say("when {what} within {range} then hunt it", what=kind or "hostile")
    if kind in ("", "ship", "submarine") or intent.later:
        return "hunt"
    return f"when {kind} detected then hunt"


def _weapons_free(intent: Intent) -> Choice:
    released = intent.values.get("by") in ("state", "leave")
    if _is_modern(intent) and released:
        note = "She fires at each new contact, and keeps her course. To close as well: “hunt”."
        return noted("fire at it" if intent.later else "each contact then fire at it", note)
    if _is_boat(intent) and intent["by"] == "state":
        return offer("A boat's torpedoes wait for an attack (7.22). Which?", "hunt", "guns free")
    if _is_boat(intent) or _is_modern(intent):
        return noted("hunt", "That is “hunt”: she closes and attacks what she finds.")
    return noted("guns free", "To attack with depth charges too, order “hunt”.")


def _is_abaft(intent: Intent) -> bool:
    return abs(turn_deg(_facing_deg(intent), navigation.bearing_of(intent, intent["target"]))) > 90


def _tubes(intent: Intent) -> str | Choice:
    if "target" in intent:
        counts = ("6", "4", "3", "2", "1") if intent["count"] == "all" else (intent["count"],)
        aimed = (f"fire {f'spread of {n}' * bool(n)} at {intent['target']}" for n in counts)
        note = "A shot at a track uses whichever tubes bear (7.22)."
        if intent["end"] and not intent.later and (intent["end"] == "stern" or _is_abaft(intent)):
            return offer(note, next(aimed), intent.say("fire {end}"))
        return Choice(tuple(aimed), note)
    if intent["count"] == "all":
        return first_of(*(f"fire {count} {intent['end'] or 'bow'}" for count in (6, 4, 3, 2, 1)))
    helm = f"{'S' if intent['side'] == 'right' else 'P'}{intent['angle']}" * ("angle" in intent)
    return intent.say("fire [{count}] {tubes} {helm}", tubes=intent["end"] or "bow", helm=helm)


def _snapshot(intent: Intent) -> Choice:
    off_deg = (intent.number("bearing") - _facing_deg(intent) + 180) % 360 - 180
    end = "bow" if abs(off_deg) <= 90 else "stern"
    off_deg = off_deg if end == "bow" else (off_deg % 360) - 180
    angle = min(60, 30 * round(abs(off_deg) / 30))
    helm = f"{'S' if off_deg > 0 else 'P'}{angle}" if angle else ""
    order = intent.say("fire [{count}] {end} {helm}", end=end, helm=helm)
    return offer("Torpedoes run along rows of hexes, not bearings (5.23).", order)


def _charges(intent: Intent) -> Choice:
    given = any(slot in intent for slot in ("figure", "metres", "level"))
    depth, note = _level(intent) if given else (0, "")
    if "target" in intent:
        intent.waive("count")
        at = f"{intent['target']} depth {depth}" if depth else intent["target"]
        return Choice((f"attack {at}", f"hunt {at}"), note)
    where = f"in {intent['place']}" if "place" in intent else f"at point {intent['point'] or 1}"
    if not ("place" in intent or "point" in intent):
        note += " It falls at the first point of the move."
    sizes = [intent["count"]] if intent["count"] in ("2", "4", "5") else ["5", "4", "2"]
    if depth:
        orders = (f"pattern {size} depth {depth} {where}" for size in sizes)
        return Choice(tuple(orders), note.strip())
    return ask("How deep?", *(f"pattern {sizes[0]} depth {one} {where}" for one in (1, 2, 3)))


def _throw(intent: Intent) -> Choice:
    if "target" in intent:
        return offer(
            "A run on a track picks its own weapons (7.12).", intent.say("attack {target}")
        )
    order = intent.say("{thrower} [depth {figure}] at point {at}", at=intent["point"] or 1)
    return noted(order, "At the first point of the move." * ("point" not in intent))


def _search(intent: Intent) -> str | Choice:
    if "course" in intent and "range" in intent:
        return intent.say("goto {range} {course} then hunt")
    if "left" in intent:
        return intent.say(SECTOR)
    if "course" in intent:
        return offer("Sonar sweeps to one side or the other (5.5).", "search auto", "hunt")
    return _hunt(intent)


def _sonar_on(intent: Intent) -> str:
    return "search active" if _is_modern(intent) else "search auto"


def _sonar_off(intent: Intent) -> str:
    return "search passive" if _is_modern(intent) else "search off"


def _close(intent: Intent) -> Choice:
    if "range" in intent:
        return _follow(intent)
    return noted(f"goto {navigation.sole_target(intent)}", "To attack it as well, order “hunt”.")


def _land(intent: Intent) -> str | Choice:
    if intent["base"] not in ("", intent.unit.parent):
        return _follow(intent.with_values(guide=intent["base"]))
    return "land"


_APPROACH = navigation.on_sight("goto")
_MOVES: dict[str, Rendering] = {**navigation.turning(_steer), "speed": _speed}
_COURSE_SPEED = navigation.both(_MOVES, "course", "speed")

DIALECT = Dialect(
    {
        **_MOVES,
        "course_speed": _COURSE_SPEED,
        "course_figure": lambda i: (
            navigation.so_many_cells(i) if "moved" in i else rendered(_COURSE_SPEED, i)
        ),
        "turn": _turn,
        "turn_unsized": _turn,
        "turn_later": _turn_later,
        "reverse": _reverse,
        "steady": "steady",
        "pace": _pace,
        "speed_change": _change,
        "faster": lambda intent: _speed_by(intent, 1),
        "slower": lambda intent: _speed_by(intent, -1),
        "resume_speed": lambda intent: _speed_by(intent, 0),
        "stop": _stop,
        "goto": "goto [{via},] {place}",
        "station": "station {where}",
        "follow": _follow,
        "quarter": navigation.on_quarter,
        "escort": _follow,
        "join": _follow,
        "shadow": _follow,
        "close": _close,
        "seek": lambda i: _engage(i) if "closing" in i else rendered(_APPROACH, i),
        "chase": lambda i: _follow(i) if "range" in i else _hunt(i),
        "identify": _close,
        "intercept": _close,
        "give_up": offer("“Steady” drops any task (6.2).", "steady"),
        "leave": "leave [{edge}]",
        "zigzag": offer(
            "Zigzag a turn at a time, with sidesteps (6.2).", "P30 then S30 then P30 then S30"
        ),
        "ram": lambda intent: f"ram {navigation.sole_target(intent)}",
        "evade": offer("Say which way to turn (6.2).", "HP", "HS"),
        "rescue": "rescue",
        "patrol": _patrol,
        "wait_at": "goto {place} then stop",
        "sonar_side": lambda i: f"search {'port' if i['side'] == 'left' else 'starboard'}",
        "torpedoes_free": "hunt",
        "climb": lambda intent: _next_depth(intent, -1),
        "torpedoes_hold": "check fire",
        "search": _search,
        "search_off": _sonar_off,
        "hunt": _hunt,
        "sonar_on": _sonar_on,
        "sonar_off": _sonar_off,
        "active": _sonar_on,
        "passive": _sonar_off,
        "silent": lambda i: "speed 1" if _is_boat(i) and not _is_modern(i) else _sonar_off(i),
        "quiet": noted("speed 1", "Speed 1 is as quiet as she can be."),
        "dip": noted("[goto {place} then] search passive", "It listens wherever it is."),
        "radar_on": offer(_NO_RADAR),
        "radar_off": offer(_NO_RADAR),
        "scope_up": noted("depth 1", "The periscope is up whenever she is at depth 1 (6.4)."),
        "scope_down": offer("The periscope is up whenever she is at depth 1 (6.4).", "depth 2"),
        "weapons_free": _weapons_free,
        "solution": "fire on a {grade} solution",
        "fight": _weapons_free,
        "weapons_tight": "check fire",
        "weapons_hold": "check fire",
        "guns_free": "guns free",
        "guns_hold": "guns hold",
        "return_fire": _fire,
        "engage": _engage,
        "attack": _attack,
        "strike": _attack,
        "fire": _fire,
        "snapshot": _snapshot,
        "tubes": _tubes,
        "charges": _charges,
        "throw": _throw,
        "starshell": "starshell {place}",
        "reload": lambda intent: f"reload {intent['end'] or 'bow'}",
        "depth": _depth,
        "deeper": lambda intent: _next_depth(intent, 1),
        "descend": lambda intent: _next_depth(intent, 1),
        "shallower": lambda intent: _next_depth(intent, -1),
        "dive": _dive,
        "same_depth": lambda intent: _next_depth(intent, int(_vessel(intent).depth == 0)),
        "surface": "surface",
        "blow": "surface",
        "launch": "launch",
        "priority": Choice(("prefer {kind}",), "That holds when it attacks at its own choice."),
        "return": _land,
        "alert": noted("", "Crews are always at action stations in these rules."),
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    kinds=_kinds,
    destructive=frozenset({"ram", "leave"}),
    titles={
        "pattern": "drop depth charges",
        "throw": "throw ahead",
        "tubes": "plot a torpedo shot",
        "search": "sonar",
        "oil": "decoy oil",
        "false": "false contacts",
        "echo": "move a false contact",
        "leave": "leave the map",
        "load": "load torpedoes",
    },
    steering_launches=True,
)

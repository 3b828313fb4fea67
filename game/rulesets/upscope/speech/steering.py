"""Helm, speed, depth and stations, in hexsides, movement points and levels."""

from game.core.navigation import speech as navigation
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    noted,
    offer,
)
from game.rulesets.upscope.speech.situation import (
    facing_deg,
    is_boat,
    is_modern,
    nearest_of,
    theatre_of,
    vessel_of,
)

_METRES_A_LEVEL = 120 * 0.3048
"""Rule 3.7."""
_HELMS = {30: "{}30", 60: "{}60", 120: "H{}"}
_SETTINGS = {"shallow": 1, "periscope": 1, "under layer": 2, "deep": 3}


def steer(intent: Intent, course_deg: float) -> str | Choice:
    if course_deg % 180 or is_modern(intent):
        return f"course {navigation.degrees(course_deg)}"
    way = "S" if course_deg else "N"
    reason = f"No hexside faces due {'south' if course_deg else 'north'} (6.5)."
    return offer(reason, f"course {way}E", f"course {way}W")


def put_helm(intent: Intent) -> str | Choice:
    angle, right = intent.number("angle") if "angle" in intent else 60, intent["side"] == "right"
    if "hard" in intent and "angle" not in intent:
        angle = 120
    if angle in (1, 2) and not is_modern(intent):
        # Turns are counted in hexsides.
        angle *= 60
    if angle in _HELMS and not is_modern(intent):
        helm = _HELMS[int(angle)].format("S" if right else "P")
        return noted(
            helm, "It is a sidestep, and leaves her facing as she was (6.2)." * (angle == 30)
        )
    course_deg = (facing_deg(intent) + (angle if right else -angle)) % 360
    if angle < 30 and not is_modern(intent):
        side = "S" if right else "P"
        return offer("The least turn is a sidestep or a hexside (6.2).", f"{side}30", f"{side}60")
    return steer(intent, course_deg)


def turn_later(intent: Intent) -> Choice:
    """`FR`: forward, and then right."""
    side = "S" if intent["side"] == "right" else "P"
    path = "FT".ljust(vessel_of(intent).speed, "F")
    orders = f"{side}60, path {path}", f"{side}60", f"{side}30"
    return offer("A turn of a hexside, or a sidestep (6.2)?", *orders)


def reverse(intent: Intent) -> str | Choice:
    if "side" in intent and not is_modern(intent):
        side = "S" if intent["side"] == "right" else "P"
        return f"H{side} then {side}60"
    return steer(intent, (facing_deg(intent) + 180) % 360)


def _points(intent: Intent, knots: float) -> int:
    a_point_kt = intent.view.space.unit_nm * 3600 / intent.view.step_s
    return max(int(knots > 0), int(knots / a_point_kt + 0.5))


def _top(intent: Intent) -> int:
    vessel = vessel_of(intent)
    return theatre_of(intent).top_speed(vessel, vessel.ordered_depth)


def set_speed(intent: Intent) -> str | Choice:
    if "figure" in intent and intent.number("figure") <= 10:
        return intent.say("speed {figure}")
    knots = intent.number("knots" if "knots" in intent else "figure")
    points, best = _points(intent, knots), theatre_of(intent).top_speed(vessel_of(intent))
    note = f"{knots:g} kt is speed {points} (3.7)."
    if points > best:
        return offer(f"{note} {intent.unit.name}'s top speed is {best} (6.33).", f"speed {best}")
    return noted(f"speed {points}", note)


def set_pace(intent: Intent) -> str:
    pace = intent["pace"]
    if pace not in navigation.SHARES:
        return "full speed"
    points = int(_top(intent) * navigation.SHARES[pace] + 0.5)
    return f"speed {1 if pace == 'slow' else max(1, points)}"


def speed_by(intent: Intent, step: float) -> Choice:
    speed = vessel_of(intent).speed
    return noted(f"speed {max(0, speed + step):g}", f"She is at speed {speed} now.")


def change(intent: Intent) -> Choice:
    amount = intent.number("amount")
    points = _points(intent, amount) if "kt" in intent["amount"] else amount
    return speed_by(intent, intent.number("sign") * points)


def stop(intent: Intent) -> str | Choice:
    vessel = vessel_of(intent)
    afloat = vessel.ordered_depth in (0, theatre_of(intent).scene.bottom)
    if afloat or is_modern(intent) or intent.later:
        return "stop"
    reason = "A submerged boat cannot stop unless she lies on the bottom (6.32)."
    return Choice(("speed 1", "surface, stop", "bottom, stop"), objection=reason)


def level_of(intent: Intent) -> tuple[int, str]:
    if "metres" in intent:
        level = max(
            int(intent.number("metres") > 0), round(intent.number("metres") / _METRES_A_LEVEL)
        )
        return level, f"{intent['metres'].partition(' ')[2]} is depth {level} (3.7)."
    if "figure" in intent:
        return int(intent.number("figure")), ""
    theatre = theatre_of(intent)
    if intent["level"] in ("deep", "deepest") and is_boat(intent):
        level = min(theatre.safe_depth(vessel_of(intent)), theatre.scene.deepest)
        return level, f"Depth {level} is the deepest that is safe."
    return _SETTINGS.get(intent["level"], theatre.scene.deepest), ""


def set_depth(intent: Intent) -> str | Choice:
    if intent["level"] == "bottom":
        return "bottom"
    if "figure" in intent and intent.number("figure") > 10:
        figure = intent.number("figure")
        levels = (max(1, round(figure * size / _METRES_A_LEVEL)) for size in (0.3048, 1))
        return offer(f"Is {figure:g} in feet or in metres?", *(f"depth {one}" for one in levels))
    level, note = level_of(intent)
    return noted(f"depth {intent['figure'] or level}", note)


def dive(intent: Intent) -> str | Choice:
    depth = vessel_of(intent).depth
    if depth < 1 or intent.later:
        return "dive"
    return offer(
        f"She is at depth {depth} already. How deep?", *(f"depth {depth + n}" for n in (1, 2))
    )


def next_depth(intent: Intent, step: int) -> Choice:
    depth = vessel_of(intent).depth
    return noted(f"depth {max(0, depth + step)}", f"She is at depth {depth} now.")


def follow(intent: Intent) -> Choice:
    """In the world wars, two vessels in one hex can collide (7.4)."""
    plain = intent.name == "follow" and not ("range" in intent or "aspect" in intent)
    if plain and is_modern(intent):
        return navigation.follow(intent)
    side = intent["aspect"] or ("ahead" if intent.name == "escort" else "astern")
    guide = nearest_of(intent, intent["guide"] or intent["target"])
    order = f"station {intent['range'] or '2 hexes'} {side} of {guide}"
    return noted(order, "Give a distance for another station." * ("range" not in intent))


def patrol(intent: Intent) -> str | Choice:
    if "second" in intent:
        return intent.say("goto {first}, {second} then repeat")
    return offer("A patrol here is between two hexes.", intent.say("[goto {first} then] hunt"))


def close(intent: Intent) -> Choice:
    if "range" in intent:
        return follow(intent)
    return noted(
        f"goto {nearest_of(intent, navigation.sole_target(intent))}",
        "To attack it as well, order “hunt”.",
    )


def land(intent: Intent) -> str | Choice:
    if intent["base"] not in ("", intent.unit.parent):
        return follow(intent.with_values(guide=intent["base"]))
    return "land"

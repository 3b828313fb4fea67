"""Everyday orders in the hexsides, movement points and depth levels of Up Scope!"""

from collections.abc import Collection
from pathlib import Path

from game.core.errors import Refusal
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech import renderings
from game.core.orders.speech.dialect import (
    Dialect,
    Intent,
    Rendering,
    noted,
    offer,
    rendered,
)
from game.core.view import Unit
from game.rulesets.upscope import facts
from game.rulesets.upscope.speech import fighting, steering
from game.rulesets.upscope.speech.situation import (
    is_boat,
    is_modern,
    vessel_of,
)

_NO_RADAR = "Radar and lookouts need no order in these rules."


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    kind = facts.of_unit(unit).kind
    return (kind, "destroyer") if kind == "escort" else (kind,)


_APPROACH = navigation.on_sight("goto")
_MOVES: dict[str, Rendering] = {**navigation.turning(steering.steer), "speed": steering.set_speed}
_COURSE_SPEED = navigation.both(_MOVES, "course", "speed")


def _counted_stores(intent: Intent) -> list[str]:
    raise Refusal("An order cannot wait for the tubes to empty. Say “when out of reloads”.")


DIALECT = Dialect(
    {
        **_MOVES,
        "course_speed": _COURSE_SPEED,
        "course_figure": lambda i: (
            navigation.so_many_cells(i) if "moved" in i else rendered(_COURSE_SPEED, i)
        ),
        "turn": steering.put_helm,
        "turn_unsized": steering.put_helm,
        "turn_later": steering.turn_later,
        "reverse": steering.reverse,
        "steady": "steady",
        "pace": steering.set_pace,
        "speed_change": steering.change,
        "faster": lambda intent: steering.speed_by(intent, 1),
        "slower": lambda intent: steering.speed_by(intent, -1),
        "resume_speed": lambda intent: steering.speed_by(intent, 0),
        "stop": steering.stop,
        "goto": "goto [{via},] {place}",
        "station": "station {where}",
        "follow": steering.follow,
        "quarter": navigation.on_quarter,
        "escort": steering.follow,
        "join": steering.follow,
        "shadow": steering.follow,
        "close": steering.close,
        "seek": lambda i: fighting.engage(i) if "closing" in i else rendered(_APPROACH, i),
        "chase": lambda i: steering.follow(i) if "range" in i else fighting.hunt(i),
        "identify": steering.close,
        "intercept": steering.close,
        "give_up": offer("“Steady” drops any task (6.2).", "steady"),
        "leave": "leave [{edge}]",
        "zigzag": offer(
            "Zigzag a turn at a time, with sidesteps (6.2).", "P30 then S30 then P30 then S30"
        ),
        "ram": lambda intent: f"ram {navigation.sole_target(intent)}",
        "evade": offer("Say which way to turn (6.2).", "HP", "HS"),
        "rescue": "rescue",
        "patrol": steering.patrol,
        "wait_at": "goto {place} then stop",
        "sonar_side": lambda i: f"search {'port' if i['side'] == 'left' else 'starboard'}",
        "torpedoes_free": "hunt",
        "climb": lambda intent: steering.next_depth(intent, -1),
        "torpedoes_hold": "check fire",
        "search": fighting.search,
        "search_off": fighting.sonar_off,
        "hunt": fighting.hunt,
        "sonar_on": fighting.sonar_on,
        "sonar_off": fighting.sonar_off,
        "active": fighting.sonar_on,
        "passive": fighting.sonar_off,
        "silent": lambda i: "speed 1" if is_boat(i) and not is_modern(i) else fighting.sonar_off(i),
        "quiet": noted(
            "speed 1", "Speed 1 is as quiet as she can be. “Posture silent” goes deep too."
        ),
        "dip": noted("[goto {place} then] search passive", "It listens wherever it is."),
        "radar_on": offer(_NO_RADAR),
        "radar_off": offer(_NO_RADAR),
        "scope_up": noted("depth 1", "The periscope is up whenever she is at depth 1 (6.4)."),
        "scope_down": offer("The periscope is up whenever she is at depth 1 (6.4).", "depth 2"),
        "weapons_free": fighting.weapons_free,
        "solution": "fire on a {grade} solution",
        "fight": fighting.weapons_free,
        "weapons_tight": "check fire",
        "weapons_hold": "check fire",
        "guns_free": "guns free",
        "guns_hold": "guns hold",
        "return_fire": fighting.fire,
        "engage": fighting.engage,
        "attack": fighting.attack,
        "strike": fighting.attack,
        "fire": fighting.fire,
        "snapshot": fighting.snapshot,
        "tubes": fighting.tubes,
        "charges": fighting.charges,
        "throw": fighting.throw,
        "starshell": "starshell {place}",
        "reload": lambda intent: f"reload {intent['end'] or 'bow'}",
        "depth": steering.set_depth,
        "deeper": lambda intent: steering.next_depth(intent, 1),
        "descend": lambda intent: steering.next_depth(intent, 1),
        "shallower": lambda intent: steering.next_depth(intent, -1),
        "dive": steering.dive,
        "same_depth": lambda intent: steering.next_depth(intent, int(vessel_of(intent).depth == 0)),
        "surface": "surface",
        "blow": "surface",
        "launch": "launch",
        "priority": renderings.PREFER,
        "return": steering.land,
        "alert": renderings.ALWAYS_ALERT,
    },
    weapons_meant=_counted_stores,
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

"""Everyday orders in the verbs, zones and speed classes of Second World War at Sea."""

from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech import renderings
from game.core.orders.speech.dialect import (
    Dialect,
    Rendering,
    ask,
    offer,
    rendered,
)
from game.core.view import Unit, View
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.book.ratings import KINDS
from game.rulesets.swwas.facts import of_unit, theatre_in
from game.rulesets.swwas.speech import fighting, flying, sailing

_NO_DEPTHS = "Submarines choose their own depth in these rules (15.1)."


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    """A force is called by its chief ships: "the carriers" are not also "the destroyers"."""
    types = {ship.type for ship in of_unit(unit).ships}
    if "AO" in types and "TR" not in types and not types & set(KINDS["carrier"]):
        return ("tanker",)
    order = ("transport", "carrier", "battleship", "cruiser", "destroyer")
    return [kind for kind in order if types & set(KINDS[kind])][:1]


def _word_for_class(tables: Tables, name: str) -> str:
    types = {one.spec.type for one in open_book(tables).ships.values() if squash(one.name) == name}
    return next((kind for kind, members in KINDS.items() if types & set(members)), "")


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


_SEEK, _TRAIL = navigation.on_sight("intercept"), navigation.on_sight("shadow")
_MOVES: dict[str, Rendering] = {
    **navigation.turning(sailing.steer),
    "speed": "speed [{knots} kt][{figure}]",
}

DIALECT = Dialect(
    {
        **_MOVES,
        "course_speed": navigation.both(_MOVES, "course", "speed"),
        "course_figure": navigation.so_many_cells,
        "guard": lambda i: (
            flying.flown_over(i, "cap") if i.unit.domain == Domain.LAND else i.say("goto {place}")
        ),
        "pace": sailing.set_pace,
        "speed_change": sailing.change,
        "faster": lambda i: ask("To what speed?", sailing.speed_by(i, 1), "speed full"),
        "slower": lambda i: ask("To what speed?", sailing.speed_by(i, -1), "speed 1"),
        "resume_speed": lambda intent: sailing.speed_by(intent, 0),
        "stop": "stay",
        "orbit": "stay",
        "wait_at": lambda i: "stay" if navigation.is_at(i) else i.say("goto {place} then stay"),
        "retire": "break off at {percent}",
        "torpedo_range": lambda intent: f"torpedoes at {intent['range'] or intent['figure']}",
        "torpedoes_free": "torpedoes free",
        "torpedoes_hold": "torpedoes hold",
        "strikes_free": lambda intent: flying.by_air(intent, "strike at will"),
        "interdict": lambda intent: flying.by_air(intent, "strike at will"),
        "seek": lambda i: (
            fighting.engage(i) if flying.by_air_only(i) else rendered(_SEEK, fighting.aliased(i))
        ),
        "trail": lambda i: (
            "shadow on" if flying.by_air_only(i) else rendered(_TRAIL, fighting.aliased(i))
        ),
        "strikes_hold": "hold strikes",
        "mines": "[goto {place} then] lay mines",
        "minesweep": "[goto {place} then] sweep mines",
        "goto": "goto {place} [via {via}]",
        "station": "goto {where} then stay",
        "follow": sailing.escort,
        "escort": sailing.escort,
        "join": sailing.join,
        "detach": sailing.detach,
        "keep_range": fighting.in_action("range {range}", sailing.shadow),
        "shadow": sailing.shadow,
        "close": fighting.in_action(fighting.close_in, sailing.close),
        "chase": fighting.in_action(fighting.close_in, sailing.close),
        "identify": "intercept {target}",
        "intercept": "intercept {target} [to {range}]",
        "patrol": lambda i: (
            i.say("patrol here, {length} {axis}")
            if "axis" in i
            else i.say("patrol {first}, {second}" if "second" in i else "goto {first} then stay")
        ),
        "give_up": navigation.give_up,
        "leave": fighting.in_action(
            "disengage",
            lambda i: (
                "battle avoid"
                if i.later
                else offer("Make for port, or only avoid battle?", "abort", "battle avoid")
            ),
        ),
        "return": sailing.go_home,
        "refuel": sailing.refuel,
        "unload": sailing.unload,
        "zigzag": offer("Zigzagging is part of every force's speed in these rules."),
        "search": flying.search,
        "search_off": lambda intent: flying.by_air(intent, "search off"),
        "hunt": fighting.hunt,
        "cap": flying.cap,
        "cap_off": "cap off",
        "launch": flying.launch,
        "rest": "search off, hold strikes",
        "weapons_free": fighting.weapons_free,
        "weapons_tight": fighting.weapons_hold,
        "weapons_hold": fighting.weapons_hold,
        "guns_free": "battle fight",
        "fight": "battle fight",
        "fight_close": fighting.in_action("range close", "battle close"),
        "fight_at": fighting.in_action("range {range}", fighting.fight_at),
        "fight_far": fighting.in_action("range long", "battle fight at 6 hexes"),
        "avoid": fighting.in_action("disengage", "battle avoid"),
        "flee": fighting.in_action(
            fighting.break_off,
            fighting.keep_clear,
        ),
        "engage": fighting.engage,
        "priority": lambda i: f"target {fighting.ALIASES.get(i['kind'], i['kind'])}",
        "attack": fighting.in_action(fighting.open_fire, fighting.attack),
        "fire": fighting.in_action(fighting.open_fire, fighting.attack),
        "strike": lambda intent: flying.by_air(intent, "strike {target} [with {steps}]"),
        "bomb": lambda intent: flying.by_air(intent, "bomb {place} [with {steps}]"),
        "bombard": lambda i: (
            flying.by_air(i, "bomb {place} [with {steps}]")
            if flying.by_air_only(i) or "plane" in i
            else i.say("[goto {place} then] bombard")
        ),
        "smoke_on": fighting.in_action("make smoke", "smoke on"),
        "smoke_off": "smoke off",
        "altitude": lambda i: (
            f"altitude {'high' if 'high' in i['height'] else 'normal'}"
            if "height" in i
            else offer("Bombers fly high or normal (17.6).", "altitude high", "altitude normal")
        ),
        "alert": renderings.ALWAYS_ALERT,
        **renderings.NO_SWITCHES,
        **dict.fromkeys(("depth", "dive", "surface", "deeper"), offer(_NO_DEPTHS)),
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    kinds=_kinds,
    weapons_meant=lambda i: [i["weapon"].replace("torpedo", "salvos")],
    word_for_class=_word_for_class,
    unshared=frozenset({"foe", "foes", "foe_kind", "foe_type"}),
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

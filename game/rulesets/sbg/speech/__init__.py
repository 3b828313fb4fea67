"""Everyday orders in the verbs of Surface Battle Group."""

import re
from collections.abc import Collection
from pathlib import Path

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech import renderings, weapons
from game.core.orders.speech.dialect import (
    Choice,
    Dialect,
    Intent,
    ask,
    first_of,
    noted,
    offer,
    rendered,
)
from game.core.tactics.verbs import SECTOR
from game.core.view import Unit
from game.rulesets.sbg.book import Form, WeaponKind, open_book

_ROLES = {"strike": "bomber", "freighter": "merchant", "oiler": "tanker", "speedboat": "boat"}
_PICKS = {"ship": "ships", "submarine": "submarines", "aircraft": "aircraft"}
_PICKS |= dict.fromkeys(("helicopter", "fighter", "bomber"), "aircraft")
_TWO_DEPTHS = "A submarine is either dived or surfaced (3.10)."
_NO_HEIGHTS = "Aircraft have no altitude in these rules (3.2)."


def _form(intent: Intent) -> Form:
    return open_book(intent.tables).forms[intent.unit.description]


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    form = open_book(tables).forms.get(unit.description)
    return (form.role, _ROLES.get(form.role, "")) if form else ()


def _weapons(intent: Intent) -> list[str]:
    form, contact = _form(intent), intent.view.contact(intent["target"])
    at_air = (
        contact.last.domain == Domain.AIR if contact else _PICKS.get(intent["kind"]) == "aircraft"
    )

    def kinds_of(name: str) -> list[str]:
        weapon = form.weapons[name]
        if weapon.is_sam or (weapon.kind == WeaponKind.MISSILE and weapon.targets == [Domain.AIR]):
            return ["sam", "missile"] if at_air else ["sam"]
        return [weapon.kind] if name != "Light arms" or len(form.weapons) == 1 else []

    return weapons.meant(intent, kinds_of)


def _fire(intent: Intent) -> str | Choice:
    target = navigation.sole_target(intent)
    if "weapon" not in intent:
        if intent["count"] not in ("", "all"):
            raise Refusal("Name the weapon, as in “fire 2 Harpoon at T1”.")
        return f"engage {target}" if "target" in intent or intent.later else "engage"
    fits = _weapons(intent)
    return ask(
        "Which weapon?", *(f"fire {weapons.rounds(intent, w)} {w} at {target}" for w in fits)
    )


def _engage(intent: Intent) -> str | Choice:
    kind = intent["kind"]
    if kind in ("missile", "torpedo"):
        raise Refusal("A unit defends itself without orders. To say how hard: “defend with 2”.")
    if intent["pick"] == "nearest" and _PICKS.get(kind) in ("aircraft", "submarines"):
        intent = intent.with_values(pick="")
    pick = intent["pick"] or intent["target"] or _PICKS.get(kind, "ships" * bool(kind))
    note = f"It cannot pick out one kind of {pick}." * bool(kind and kind not in pick)
    if "weapon" not in intent:
        return noted(intent.say("engage {what} [within {range}]", what=pick), note)
    template = "engage {what} with [{count}] {arm} [within {range}]"
    orders = [intent.say(template, what=pick, arm=weapon) for weapon in _weapons(intent)]
    if "count" in intent:
        return Choice(tuple(orders), note, question="Which weapon?")
    return noted(", ".join(orders), note)


def _attack(intent: Intent) -> str | Choice:
    if "count" in intent and "target" in intent:
        return _fire(intent)
    if "range" in intent and "target" in intent:
        return _engage(intent)
    if "weapon" in intent or not ("target" in intent or intent.later):
        return _engage(intent)
    target = navigation.sole_target(intent)
    first = intent.view.contact(re.split(r",| and ", target)[0].upper())
    if first and first.last.domain == Domain.AIR and intent.unit.domain != Domain.AIR:
        # No ship can close an aircraft.
        return Choice((f"engage {target}", "engage aircraft"))
    if intent["by"] == "engage":
        return first_of(f"engage {target}", f"attack {target}")
    return f"attack {target}"


def _depth(intent: Intent) -> Choice:
    if intent["level"] == "periscope":
        return offer(f"There is no periscope depth. {_TWO_DEPTHS}", "dive", "surface")
    if intent.unit.domain == Domain.AIR:
        raise Refusal(_NO_HEIGHTS)
    intent.waive("metres", "figure")
    return noted("dive", _TWO_DEPTHS)


def _search(intent: Intent) -> Choice:
    note = "Every unit searches each turn, wherever it is (2.1)."
    if "left" in intent:
        return noted(intent.say(SECTOR), note)
    if "place" in intent:
        return noted(intent.say("goto {place}"), note)
    if "course" in intent:
        return noted(
            intent.say("goto {range} {course}" if "range" in intent else "course {course}"), note
        )
    return offer(f"{note} Radar finds more.", "radar on")


def _hunt(intent: Intent) -> str | Choice:
    quarry = intent.view.contact(intent["target"])
    if quarry and not quarry.held and intent.unit.domain == Domain.AIR:
        return first_of(f"dip at {quarry.track}", f"attack {quarry.track}")
    if "target" in intent:
        return intent.say("attack {target}")
    if intent.unit.domain == Domain.AIR:
        return intent.say("dip [at {place}]")
    return offer(
        "A ship listens every turn (2.6).", "sonar active, engage submarines", "engage submarines"
    )


def _return(intent: Intent) -> str | Choice:
    if "base" in intent and not intent.unit.parent:
        return _follow(intent.with_values(guide=intent["base"]))
    if intent["base"] not in ("", intent.unit.parent):
        return offer(f"{intent.unit.name} can go back only to its own base (5.1).", "return")
    return "return"


def _follow(intent: Intent) -> Choice:
    """In night or fog, ships in one spot could collide."""
    if intent.view.picture.facts.get("blind") and intent.unit.domain == Domain.SURFACE:
        intent = intent.with_values(aspect=intent["aspect"] or "astern")
    return navigation.follow(intent)


def _escort(intent: Intent) -> Choice:
    screen = rendered(_SEA["escort"], intent)
    if intent["by"] == "cover" and intent.unit.domain == Domain.SURFACE:
        note = "It defends her against missiles. To sail with her as well, say “escort”."
        return Choice((f"cover {intent['guide']}", *screen.orders), note)
    return screen


def _leave(intent: Intent) -> Choice:
    if "edge" in intent:
        return offer("The sea has no edge.", f"course {intent['edge']}")
    return offer("Say which way it is to go.", *navigation.get_away(intent))


def _cap(intent: Intent) -> Choice:
    guide = intent["place"] or intent.unit.parent
    station = f"station {guide}, " if guide else ""
    return noted(f"{station}engage aircraft", "Combat air patrol is a station and an engagement.")


_SEA = navigation.open_sea(lambda intent: _form(intent).top_kt)

DIALECT = Dialect(
    {
        **_SEA,
        "escort": _escort,
        "follow": _follow,
        "join": _follow,
        "ram": lambda intent: f"ram {navigation.sole_target(intent)}",
        "zigzag": offer(
            "Zigzagging has no effect in these rules, which move in straight legs (3.1)."
        ),
        "leave": _leave,
        "search": _search,
        "hunt": _hunt,
        "cap": _cap,
        "cap_off": "return",
        "dip": "dip [at {place}]",
        "buoys": noted("dip [at {place}]", "Buoys and dipping sonar are one order (2.6)."),
        **renderings.SWITCHES,
        "active": lambda i: navigation.go_active(i, "radar on" in i.unit.status),
        "passive": first_of("radar off, sonar passive", "radar off"),
        "sensors_off": first_of("radar off, sonar passive", "radar off"),
        "unsilent": "emcon normal",
        "quiet": lambda i: (
            ask("Slow, silent or both?", "speed slow", "emcon silent", "speed slow, emcon silent")
            if i.unit.domain == Domain.SUBMARINE
            else "emcon silent"
        ),
        "jammer_on": offer("A jammer needs a bearing or a track (2.4): “jam 090”."),
        "jammer_off": "jam off",
        "weapons_free": noted("engage", "Weapons free is “engage”: it fires at will every turn."),
        "weapons_tight": noted("hold fire", "It still defends itself."),
        "weapons_hold": "hold fire",
        "return_fire": lambda i: i.say(
            "engage [{target}]" if "target" in i or i.later else "when incoming then engage"
        ),
        "guns_free": lambda i: _engage(i.with_values(weapon="gun")),
        "guns_hold": ask(
            "Stop attacking, or stop the guns defending too?", "hold fire", "guns off"
        ),
        "fight": "engage",
        "engage": _engage,
        "priority": _engage,
        "attack": _attack,
        "strike": "attack {target}",
        "fire": _fire,
        "snapshot": offer(
            "Weapons need a track to fire at (4.4). It can fire at the first found.", "engage"
        ),
        "decoy": offer("Countermeasures work by themselves (4.5)."),
        "depth": _depth,
        "deeper": noted("dive", _TWO_DEPTHS),
        "shallower": offer(_TWO_DEPTHS, "surface"),
        "dive": "dive",
        "same_depth": "dive",
        "surface": "surface",
        "blow": "surface",
        "altitude": offer(_NO_HEIGHTS),
        "climb": lambda i: "surface" if i.unit.domain == Domain.SUBMARINE else offer(_NO_HEIGHTS),
        "descend": lambda i: "dive" if i.unit.domain == Domain.SUBMARINE else offer(_NO_HEIGHTS),
        "launch": "launch",
        "return": _return,
        "refuel": noted("return", "It refuels aboard (5.1)."),
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    kinds=_kinds,
    weapons_meant=_weapons,
    destructive=frozenset({"ram"}),
    titles={
        "priority": "firing priority",
        "refusal": "card refusal",
        "strike": "strike first or last",
        "turn": "when to turn",
        "share": "share contacts",
        "defend": "missiles against each round",
        "reserve": "defensive reserve",
        "cover": "cover friends",
        "flak": "fire at aircraft",
        "automatic": "automatic defences",
        "repair": "repair first",
        "engage": "engage every turn",
        "fire": "fire once",
        "dip": "dip sonar",
    },
    steering_launches=True,
)

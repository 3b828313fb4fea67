"""Everyday orders in Harpoon's verbs, depth bands and altitude levels."""

from collections.abc import Collection
from pathlib import Path

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain, Identity
from game.core.lookup.entries import Tables
from game.core.navigation import speech as navigation
from game.core.orders.speech import renderings, weapons
from game.core.orders.speech.dialect import Choice, Dialect, Intent, ask, noted, offer, rendered
from game.core.tactics.verbs import SECTOR
from game.core.view import Unit
from game.rulesets.harpoon.book import open_book
from game.rulesets.harpoon.book.catalogue import PlatformKind
from game.rulesets.harpoon.facts import Own, SideFacts, is_salvo
from game.rulesets.harpoon.formulas.movement import depth_levels

_WEAPON_KINDS = {
    "missile": ("missile", "guided", "arm"),
    "sam": ("sam", "aam"),
    "torpedo": ("torpedo",),
    "gun": ("gun", "cannon"),
    "bomb": ("bomb", "cluster", "guided"),
}
_HEIGHTS = ("very low", "low", "medium", "high", "very high")
_DOMAINS = {"ship": "surface", "aircraft": "air"}


def _own(intent: Intent) -> Own:
    return Own(open_book(intent.tables), intent.view, intent.unit)


def _flies(intent: Intent) -> bool:
    return intent.unit.domain == Domain.AIR


def _kinds(tables: Tables, unit: Unit) -> Collection[str]:
    if is_salvo(unit):
        return ()
    kind = open_book(tables).classes[str(unit.facts["class"])].kind
    return ("warship",) if kind == PlatformKind.SHIP else (kind,)


def _steer(intent: Intent, course_deg: float) -> str:
    return f"course {navigation.degrees(course_deg)}{' hard' * ('hard' in intent)}"


def _within_reach(intent: Intent, level: str, said: str = "") -> Choice:
    own = _own(intent)
    levels = depth_levels(own.book)
    if own.facts.deepest and levels.index(level) > levels.index(own.facts.deepest):
        deepest = own.facts.deepest
        return offer(
            f"{own.name} can go no deeper than {deepest} here (3.2.1).", f"depth {deepest}"
        )
    return noted(f"depth {level}", f"{said} is {level} depth." * bool(said))


def _depth(intent: Intent) -> str | Choice:
    own = _own(intent)
    if _flies(intent):
        if "metres" in intent:
            return _altitude(intent)
        raise Refusal(f"{own.name} is an aircraft. Give it an altitude.")
    if "figure" in intent:
        figure = intent.number("figure")
        levels = (_level_at(own, figure * size) for size in (1, 0.3048))
        return offer(f"Is {figure:g} in metres or in feet?", *(f"depth {one}" for one in levels))
    if "metres" in intent:
        level = _level_at(own, intent.number("metres"))
        return _within_reach(intent, level, intent["metres"].partition(" ")[2])
    deepest = own.facts.deepest or "deep"
    named = {"under layer": "intermediate 1", "deepest": deepest, "bottom": deepest}
    return f"depth {named.get(intent['level'], intent['level'])}"


def _level_at(own: Own, metres: float) -> str:
    levels = depth_levels(own.book)
    deep_enough = (
        one for one in levels if metres <= own.book.cell("depth_levels", one, "down to m")
    )
    return next(deep_enough, levels[-1])


def _next_depth(intent: Intent, step: int) -> str | Choice:
    own = _own(intent)
    if not own.facts.depth:
        raise Refusal(f"{own.name} is not a submarine.")
    levels = depth_levels(own.book)
    level = levels[max(0, min(len(levels) - 1, levels.index(own.facts.depth) + step))]
    return _within_reach(intent, level, "The next level" * bool(step))


def _dive(intent: Intent) -> str | Choice:
    if _own(intent).facts.depth in ("surface", "periscope"):
        return "depth shallow"
    return ask("How deep?", "depth intermediate 1", "depth intermediate 3", "depth deep")


def _altitude(intent: Intent) -> str | Choice:
    own, height, note = _own(intent), intent["height"], ""
    if not _flies(intent):
        if "metres" in intent and intent.unit.domain == Domain.SUBMARINE:
            return _depth(intent)
        raise Refusal(f"{own.name} is not an aircraft.")
    if "metres" in intent:
        fits = (
            h for h in _HEIGHTS if intent.number("metres") <= own.book.cell("altitudes", h, "to m")
        )
        height = next(fits, _HEIGHTS[-1])
        note = f"{intent['metres'].partition(' ')[2]} is {height} altitude (3.3.4)."
    ceiling = own.platform.ceiling
    if height == "highest":
        height = ceiling
    if ceiling in _HEIGHTS and _HEIGHTS.index(height) > _HEIGHTS.index(ceiling):
        return offer(f"{own.name} can fly no higher than {ceiling} (3.3.4).", f"altitude {ceiling}")
    return noted(f"altitude {height}", note)


def _next_height(intent: Intent, step: int) -> str | Choice:
    now = _own(intent).facts.altitude
    if intent.unit.domain == Domain.SUBMARINE:
        return _next_depth(intent, -step)
    if now not in _HEIGHTS:
        raise Refusal(f"{intent.unit.name} is not flying.")
    heights = _HEIGHTS[::step]
    return ask(
        "To what altitude?", *(f"altitude {h}" for h in heights[heights.index(now) + 1 :] or [now])
    )


def _weapons(intent: Intent) -> list[str]:
    own, contact = _own(intent), intent.view.contact(intent["target"])
    domain = contact.last.domain if contact else _DOMAINS.get(intent["kind"], intent["kind"])

    def kinds_of(name: str) -> list[str]:
        kind = own.book.weapons[name].kind if name in own.book.weapons else "gun"
        kinds = [word for word, members in _WEAPON_KINDS.items() if kind in members]
        # Against an aircraft, "a missile" is one that can hit it.
        return (
            [*kinds, "missile"]
            if "sam" in kinds and domain in (Domain.AIR, Domain.MISSILE)
            else kinds
        )

    fits = weapons.meant(intent, kinds_of)
    return ["guns"] if intent["weapon"] == "gun" and "guns" in fits else fits


def _fire(intent: Intent) -> str | Choice:
    aim = intent.say("[at {target}][bearing {bearing}]")
    if "weapon" not in intent and "count" not in intent:
        return f"fire at {navigation.sole_target(intent)}"
    if "weapon" in intent:
        fits = _weapons(intent)
    else:
        fits = [
            name for name in intent.unit.names.get("weapon", ()) if intent.unit.stores.get(name)
        ]
    if not fits:
        raise Refusal(f"{intent.unit.name} has nothing left to fire.")
    book = _own(intent).book
    kinds = {book.weapons[name].kind if name in book.weapons else "" for name in fits}
    if kinds <= {"bomb", "cluster"} and "target" in intent and "count" not in intent:
        # A bomb needs a run over the target.
        return _attack(intent)
    return ask("Which weapon?", *(f"fire {weapons.rounds(intent, w)} {w} {aim}" for w in fits))


def _attack(intent: Intent) -> str | Choice:
    target = navigation.sole_target(intent)
    if intent["by"] == "torpedo" and "weapon" not in intent:
        intent = intent.with_values(weapon="torpedo")
    if "count" in intent or intent.unit.domain == Domain.LAND:
        return _fire(intent.with_values(target=target))
    if "weapon" in intent:
        return ask("Which weapon?", *(f"attack {target} with {w}" for w in _weapons(intent)))
    return f"attack {target}"


def _engage(intent: Intent) -> str | Choice:
    kind = intent["kind"]
    own = _own(intent)
    if "pick" in intent:
        ranged = [
            c for c in intent.view.contacts if c.identity == Identity.HOSTILE and own.range_nm(c)
        ]
        ranged = [c for c in ranged if c.last.domain == _DOMAINS.get(kind, c.last.domain)]
        ranged.sort(key=lambda contact: own.range_nm(contact) or 0)
        if intent["pick"] == "nearest" and ranged:
            return noted(f"attack {ranged[0].track}", f"{ranged[0].track} is the nearest hostile.")
        why = "Name the track" if ranged else "No hostile track has a range yet. Name one"
        return offer(f"{why}, or let it choose.", "weapons free")
    only_prey = kind == "submarine" and _flies(intent) and not own.weapons(Domain.SURFACE)
    if not (kind or "weapon" in intent or "range" in intent) or only_prey:
        return "weapons free"
    if intent.later and "range" not in intent and "weapon" not in intent:
        return "attack it"
    test = intent.say("[within {range}]") or "detected"
    cue = f"each hostile {kind or 'contact'} {test}"
    if "weapon" not in intent:
        return f"{cue} then {'fire at' if intent.unit.domain == Domain.LAND else 'attack'} it"
    if "count" in intent:
        shots = (f"fire {weapons.rounds(intent, w)} {w} at it" for w in _weapons(intent))
        return ask("Which weapon?", *(f"{cue.replace('each', 'when')} then {one}" for one in shots))
    return ask("Which weapon?", *(f"{cue} then attack it with {w}" for w in _weapons(intent)))


def _search(intent: Intent) -> str | Choice:
    if "left" in intent:
        return intent.say(SECTOR)
    if not (course := intent["course"]):
        return intent.say("search [{place}] [radius {range}]")
    if "range" in intent:
        return f"search {intent['range']} {course}"
    far_nm = 50 if _flies(intent) else 15
    return noted(f"search {far_nm} nm {course}", "Give a distance to search nearer or further.")


def _hunt(intent: Intent) -> str:
    quarry = intent.view.contact(intent["target"])
    if quarry and not quarry.held and quarry.last.domain == Domain.SUBMARINE:
        return f"hunt {quarry.track}"
    return intent.say("attack {target}" if "target" in intent else "hunt [{place}]")


def _buoys(intent: Intent) -> str | Choice:
    own, carried = _own(intent), intent.unit.names.get("buoy", [])
    intent.waive("mode")
    if not carried:
        raise Refusal(f"{own.name} carries no sonobuoys.")
    pinging = [name for name in carried if name == "DICASS"]
    buoy = intent["buoy"] or (pinging if intent["mode"] == "active" else carried or [""])[:1]
    name = buoy if isinstance(buoy, str) else next(iter(buoy), "DICASS")
    template = "sow [{count}] {name} [at {place}] [line {axis}] [spacing {spacing}]"
    if intent.waive("row") and "axis" not in intent:
        lines = (intent.say(template, name=name, axis=axis) for axis in ("000", "090"))
        return ask("Which way is the line to run?", *lines)
    return intent.say(template, name=name)


def _decoy(intent: Intent) -> str | Choice:
    carried, typed = intent.unit.names.get("decoy", []), squash(intent["decoy"])
    if intent["count"] not in ("", "1"):
        raise Refusal("Decoys go one to an order. Give each a bearing: “deploy decoy bearing 090”.")
    fits = [name for name in carried if typed in squash(name)] or carried
    if not fits:
        raise Refusal(
            f"{intent.unit.name} has no decoy to deploy. Any built in work by themselves."
        )
    return ask("Which?", *(intent.say("deploy {one} [bearing {course}]", one=one) for one in fits))


def _arm(intent: Intent) -> str | Choice:
    own, typed = _own(intent), intent["load"]
    typed = {"ship": "strike", "submarine": "asw"}.get(typed, typed)
    if typed in own.platform.loadouts:
        return f"arm {typed}"
    kinds = _WEAPON_KINDS.get(typed, ())
    fits = {
        loadout: max(counts)
        for loadout, stores in own.platform.loadouts.items()
        if (
            counts := [
                count
                for name, count in stores.items()
                if squash(typed) in squash(name) or own.book.weapons[name].kind in kinds
            ]
        )
    }
    if not fits:
        raise Refusal(f"{own.name} has no loadout with {typed}.")
    return ask("Which loadout?", *(f"arm {loadout}" for loadout in fits))


def _return(intent: Intent) -> str | Choice:
    if not _flies(intent):
        if "base" in intent:
            return navigation.follow(intent.with_values(guide=intent["base"]))
        ports = (f"goto {place}" for place in intent.view.space.places)
        return offer(f"{intent.unit.name} has no base. Say where it is to go.", *ports)
    if intent["base"] not in ("", intent.unit.parent):
        base = intent.unit.parent
        return offer(
            f"It lands on {base}, unless {intent['base']} calls it with “recover”.", "return"
        )
    return "return"


def _quiet(intent: Intent) -> str | Choice:
    if intent.unit.domain != Domain.SUBMARINE:
        return "emcon silent"
    if _own(intent).platform.battery:
        return "ultra quiet on"
    reason = "Only diesel boats rig for ultra-quiet (4.4.5). Speed is what makes her noise."
    return offer(reason, "speed slow", "emcon silent", "speed slow, emcon silent")


def _escort(intent: Intent) -> str | Choice:
    if "aspect" in intent:
        return navigation.follow(intent)
    screens = "range" in intent or (intent["by"] == "screen" and not _flies(intent))
    return intent.say("screen {guide} [at {range}]" if screens else "escort {guide}")


def _patrol(intent: Intent) -> str:
    if "axis" in intent:
        return intent.say("patrol {axis} for {length}")
    if "second" in intent or not _flies(intent):
        return intent.say("patrol {first}[, {second}]")
    return intent.say("cap {first}" if "fighter" in intent.unit.description else "search {first}")


def _leave(intent: Intent) -> str | Choice:
    if "edge" in intent:
        return offer("The sea has no edge.", f"course {intent['edge']}", "withdraw")
    if _flies(intent):
        return ask("Back to base, or out of the game?", "return", "withdraw")
    reason = "A unit that withdraws leaves the game for good (3.7)."
    return offer(reason, *navigation.get_away(intent), "withdraw")


def _flee(intent: Intent) -> str | Choice:
    threat = intent.view.contact(intent.values["target"])
    if threat and threat.last.domain == Domain.TORPEDO and "range" not in intent:
        return intent.say("evade {target}")
    return rendered(_SEA["flee"], intent)


_SEA = navigation.open_sea(lambda intent: _own(intent).platform.speed_kt, _steer)

DIALECT = Dialect(
    {
        **_SEA,
        "escort": _escort,
        "flee": _flee,
        "chase": lambda i: i.say(
            "{verb} {target} [to {range}]", verb="intercept" if _flies(i) else "close"
        ),
        "join": lambda i: _escort(i) if _flies(i) else navigation.follow(i),
        "patrol": _patrol,
        "leave": _leave,
        "zigzag": "zigzag",
        "zigzag_off": "zigzag off",
        "evade": "evade",
        "ram": lambda intent: f"ram {navigation.sole_target(intent)}",
        "retire": "when damage over {percent} then withdraw",
        "search": _search,
        "hunt": _hunt,
        "cap": "cap [{place}] [radius {range}]",
        "cap_off": "return",
        "search_off": navigation.give_up,
        "dip": "[goto {place} then] hover",
        "buoys": _buoys,
        **renderings.SWITCHES,
        "active": lambda i: navigation.go_active(i, bool(_own(i).facts.radar)),
        "passive": lambda i: (
            "sonar passive" if i.unit.domain == Domain.SUBMARINE else "radar off, sonar passive"
        ),
        "sensors_off": "radar off, sonar passive",
        "unsilent": "emcon off",
        "quiet": _quiet,
        "array_out": "array out",
        "array_in": "array in",
        "jammer_on": "jammer on",
        "jammer_off": "jammer off",
        "scope_up": lambda i: (
            "periscope up"
            if _own(i).facts.depth in ("periscope", "surface") or i.later
            else noted("periscope up", "It can be used only at periscope depth: “depth periscope”.")
        ),
        "scope_down": "periscope down",
        "snorkel_on": "snorkel on",
        "snorkel_off": "snorkel off",
        "weapons_free": "weapons free",
        "weapons_tight": "weapons tight",
        "weapons_hold": "weapons hold",
        "return_fire": lambda i: i.say("fire at {target}" if "target" in i else "weapons tight"),
        "guns_free": offer("One weapons state covers guns and missiles (5.1).", "weapons free"),
        "guns_hold": offer("One weapons state covers guns and missiles (5.1).", "weapons hold"),
        "solution": "fire on a {grade} solution",
        "fight": "weapons free",
        "engage": _engage,
        "attack": _attack,
        "strike": lambda i: i.say("strike {target}" if _flies(i) else "attack {target}"),
        "bomb": "strike {place}",
        "fire": _fire,
        "snapshot": _fire,
        "same_depth": lambda intent: _next_depth(intent, 0),
        "decoy": _decoy,
        "warn": "warn {target}",
        "depth": _depth,
        "deeper": lambda intent: _next_depth(intent, 1),
        "shallower": lambda intent: _next_depth(intent, -1),
        "dive": _dive,
        "surface": "depth surface",
        "blow": "emergency blow",
        "altitude": _altitude,
        "climb": lambda intent: _next_height(intent, 1),
        "descend": lambda intent: _next_height(intent, -1),
        "launch": "launch",
        "priority": renderings.PREFER,
        "return": _return,
        "refuel": lambda i: i.say("refuel from {guide}") if "guide" in i else _return(i),
        "arm": _arm,
    },
    phrases=Path(__file__).with_name("phrases.toml"),
    kinds=_kinds,
    weapons_meant=_weapons,
    twilight=lambda tables, view: SideFacts.model_validate(view.picture.facts).twilight,
    destructive=frozenset({"scuttle", "flood", "ram", "jettison", "withdraw", "blow"}),
    titles={
        "snapshot": "fire down a bearing",
        "evade": "evade torpedoes",
        "array": "towed array",
        "blip": "blip enhancer",
        "deploy": "deploy a decoy",
        "sow": "lay sonobuoys",
        "arm": "change loadout",
        "hunt": "hunt submarines",
        "flood": "flood magazines",
        "flying": "turn into the wind",
        "astern": "go astern",
        "warn": "warn off",
        "quiet": "ultra-quiet",
    },
    steering_launches=True,
)

"""Searches and attacks: torpedoes, guns and depth charges."""

from dataclasses import replace

from game.core.errors import Refusal
from game.core.geo.sphere import turn_deg
from game.core.knowledge.contacts import Identity
from game.core.navigation import speech as navigation
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    as_choice,
    ask,
    first_of,
    noted,
    offer,
)
from game.core.tactics.verbs import SECTOR
from game.rulesets.upscope.speech import steering
from game.rulesets.upscope.speech.situation import facing_deg, is_boat, is_modern

_CLASSES = {"merchant": "freighter", "convoy": "freighter", "transport": "troopship"}


def hunt(intent: Intent) -> str:
    target = intent["target"]
    quarry = intent.view.contact(intent.values.get("place", ""))
    if quarry and quarry.held and not target:
        # "Hunt the sub at T4".
        others = {slot: value for slot, value in intent.values.items() if slot != "place"}
        target, intent = intent["place"], replace(intent, values=others)
    if "level" in intent:
        intent = intent.with_values(figure=str(steering.level_of(intent)[0]))
    order = "[goto {place} then] hunt {track} [depth {figure}]"
    return intent.say(order, track=target * (target != "it"))


def fire(intent: Intent) -> str | Choice:
    if "end" in intent:
        intent.waive("weapon")
        return tubes(intent)
    target, weapon = navigation.sole_target(intent), intent["weapon"]
    if is_modern(intent):
        named = weapon not in ("", "missile", "torpedo", "gun", "sam", "bomb")
        intent.waive(*["count"] * (intent.values.get("count") == "1"))
        return f"fire {weapon * named} at {target}"
    if weapon == "gun" or (not weapon and not is_boat(intent)):
        return f"guns on {target}" if target != "it" or intent.later else "guns free"
    if weapon not in ("", "torpedo"):
        raise Refusal(f"{intent.unit.name} has no {weapon}.")
    if intent["count"] == "all":
        return first_of(*(f"fire spread of {count} at {target}" for count in (6, 4, 3, 2, 1)))
    spread = f"spread of {intent['count']}" * ("count" in intent)
    return f"fire {spread} at {target}"


def attack(intent: Intent) -> str | Choice:
    if "weapon" in intent:
        return fire(intent)
    if "figure" in intent or "level" in intent:
        if is_boat(intent):
            return offer(
                "Is that the boat's own depth?", intent.say("hunt [{target}], depth {figure}")
            )
        return charges(intent.with_values(target=navigation.sole_target(intent)))
    target = navigation.sole_target(intent)
    if target == "it" and not intent.later:
        return "hunt"
    if is_modern(intent):
        return first_of(*[f"fire at {target}"] * ("closing" not in intent), f"hunt {target}")
    if is_boat(intent) or "closing" in intent:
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


def engage(intent: Intent) -> str | Choice:
    kind = _CLASSES.get(intent["kind"], intent["kind"])
    if intent.values.get("pick") == "nearest" and (track := _nearest(intent, kind)):
        intent.waive("pick")
        made = as_choice(attack(intent.with_values(target=track)))
        return replace(made, note=f"{track} is the nearest. {made.note}".strip())
    if intent["weapon"] == "gun":
        intent.waive(*["pick"] * (intent.values.get("pick") == "nearest"))
        return "guns free"
    if intent.values.get("pick") == "nearest":
        # With nothing in sight, the nearest is the first that is found.
        intent.waive("pick")
        kind = kind or "contact" * ("weapon" in intent)
    if intent["weapon"] == "torpedo" and kind and not is_modern(intent):
        test = intent.say("[within {range}]") or "detected"
        kind = "escort" if kind == "destroyer" else kind
        return intent.say("when {what} {test} then fire [spread of {count}]", what=kind, test=test)
    if "weapon" in intent and is_modern(intent) and intent["count"] in ("", "1"):
        test = intent.say("[within {range}]") or "detected"
        shot = fire(replace(intent.with_values(target="it"), later=True))
        return f"when {'contact' if kind in ('', 'submarine') else kind} {test} then {shot}"
    if kind == "destroyer" and not is_modern(intent):
        kind = "escort"
    if "range" in intent:
        return intent.say("when {what} within {range} then hunt it", what=kind or "hostile")
    if kind in ("", "ship", "submarine") or intent.later:
        return "hunt"
    return f"when {kind} detected then hunt"


def weapons_free(intent: Intent) -> Choice:
    released = intent.values.get("by") in ("state", "leave")
    if is_modern(intent) and released:
        note = "She fires at each new contact, and keeps her course. To close as well: “hunt”."
        return noted("fire at it" if intent.later else "each contact then fire at it", note)
    if is_boat(intent) and intent["by"] == "state":
        return offer("A boat's torpedoes wait for an attack (7.22). Which?", "hunt", "guns free")
    if is_boat(intent) or is_modern(intent):
        return noted("hunt", "That is “hunt”: she closes and attacks what she finds.")
    return noted("guns free", "To attack with depth charges too, order “hunt”.")


def _is_abaft(intent: Intent) -> bool:
    return abs(turn_deg(facing_deg(intent), navigation.bearing_of(intent, intent["target"]))) > 90


def tubes(intent: Intent) -> str | Choice:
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
    end = intent["end"] or "bow"
    return intent.say("fire [{count}] {tubes} {helm} [{fan}]", tubes=end, helm=helm)


def snapshot(intent: Intent) -> Choice:
    off_deg = (intent.number("bearing") - facing_deg(intent) + 180) % 360 - 180
    end = "bow" if abs(off_deg) <= 90 else "stern"
    off_deg = off_deg if end == "bow" else (off_deg % 360) - 180
    angle = min(60, 30 * round(abs(off_deg) / 30))
    helm = f"{'S' if off_deg > 0 else 'P'}{angle}" if angle else ""
    order = intent.say("fire [{count}] {end} {helm}", end=end, helm=helm)
    return offer("Torpedoes run along rows of hexes, not bearings (5.23).", order)


def charges(intent: Intent) -> Choice:
    given = any(slot in intent for slot in ("figure", "metres", "level"))
    depth, note = steering.level_of(intent) if given else (0, "")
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


def throw(intent: Intent) -> Choice:
    if "target" in intent:
        return offer(
            "A run on a track picks its own weapons (7.12).", intent.say("attack {target}")
        )
    order = intent.say("{thrower} [depth {figure}] at point {at}", at=intent["point"] or 1)
    return noted(order, "At the first point of the move." * ("point" not in intent))


def search(intent: Intent) -> str | Choice:
    if "course" in intent and "range" in intent:
        return intent.say("goto {range} {course} then hunt")
    if "left" in intent:
        return intent.say(SECTOR)
    if "course" in intent:
        return offer("Sonar sweeps to one side or the other (5.5).", "search auto", "hunt")
    return hunt(intent)


def sonar_on(intent: Intent) -> str:
    return "search active" if is_modern(intent) else "search auto"


def sonar_off(intent: Intent) -> str:
    return "search passive" if is_modern(intent) else "search off"

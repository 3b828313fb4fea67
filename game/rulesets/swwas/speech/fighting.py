"""Attacks, doctrine, and what the same words mean once battle is joined."""

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.navigation import speech as navigation
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    Rendering,
    ask,
    noted,
    offer,
    rendered,
)
from game.rulesets.swwas.book.ratings import KINDS
from game.rulesets.swwas.facts import of_unit
from game.rulesets.swwas.speech import flying, sailing

_HEX_YD = 4000
_FURTHEST_HEXES = 7
ALIASES = dict.fromkeys(("merchant", "convoy", "tanker", "troops"), "transport")


def attack(intent: Intent) -> str | Choice:
    target = navigation.sole_target(intent)
    flown = intent["by"] == "air" or "plane" in intent or "steps" in intent
    if intent.values.get("count") == "all" and intent.waive("count"):
        flown = flown or bool(of_unit(intent.unit).air)
    ashore = intent.unit.domain == Domain.LAND
    if (ashore or flown) and (target != "it" or intent.later):
        order = "intercept {target}, " * ("closing" in intent and not ashore)
        order += "strike {target} [with {steps}]"
        return flying.by_air(intent.with_values(target=target), order)
    named = "target" in intent or target != "it"
    if named and ("closing" in intent or intent.unit.domain == Domain.SUBMARINE):
        return f"intercept {target}"
    if "target" not in intent and target == "it":
        if "closing" in intent:
            return "battle close"
        if not intent.later:
            return weapons_free(intent)
        return ask("Fight if met, or go after it?", "battle fight", "intercept it", "strike it")
    types = {ship.type for ship in of_unit(intent.unit).ships}
    if target != "it" and types & {*KINDS["carrier"]} and not types & {*KINDS["battleship"]}:
        return noted(f"strike {target}", "With aircraft. To send the ships, say “intercept”.")
    return ask("With aircraft, or with the ships?", f"strike {target}", f"intercept {target}")


def weapons_free(intent: Intent) -> Choice:
    if intent.unit.domain == Domain.LAND:
        return noted("strike at will", "Weapons free is strike doctrine (16.2).")
    if intent.unit.domain == Domain.SUBMARINE:
        return noted("torpedoes free", "It attacks what it meets.")
    note = "It fights what it meets, and any aircraft strike what is sighted."
    return Choice(("battle fight, strike at will", "battle fight"), note)


def weapons_hold(intent: Intent) -> Choice:
    if intent.unit.domain == Domain.LAND:
        return Choice(("hold strikes",))
    if intent.unit.domain == Domain.SUBMARINE:
        return Choice(("torpedoes hold",))
    note = "Guns always reply, so it avoids battle and any aircraft wait for orders (10.5)."
    return Choice(("battle avoid, hold strikes", "battle avoid"), note)


def engage(intent: Intent) -> str | Choice:
    kind = ALIASES.get(intent["kind"], intent["kind"])
    if "pick" in intent and kind not in KINDS:
        flying.steps_asked(intent)
        return f"target {intent['pick'].replace('largest', 'biggest')}"
    intent.waive("pick")
    if kind == "submarine":
        return "asw"
    if kind not in (*KINDS, "", "ship", "warship"):
        raise Refusal(f"A doctrine can pick {listing(list(KINDS), 'or')} targets (16.2).")
    flown = flying.steps_asked(intent) or flying.by_air_only(intent)
    if kind not in KINDS and "range" not in intent:
        return "strike at will" if flown else weapons_free(intent)
    doctrine = intent.say("strike {what} [within {range}]", what=kind if kind in KINDS else "any")
    return Choice((doctrine, f"target {kind}"))


def in_action(order: Rendering, otherwise: Rendering) -> Rendering:
    """Words that mean one thing once battle is joined, and another on passage."""

    def render(intent: Intent) -> Choice:
        now = of_unit(intent.unit).in_action and not intent.later
        return rendered(order if now else otherwise, intent)

    return render


def _is_another_force(intent: Intent) -> bool:
    """The track that is named has none of the kinds of ship that are being fought."""
    kinds = intent.unit.names.get("foes", [])
    contact = intent.view.contact(intent.values.get("target", ""))
    described = contact.last.description if contact else ""
    return bool(contact and kinds) and all(k.removesuffix("s") not in described for k in kinds)


def close_in(intent: Intent) -> str:
    if _is_another_force(intent) or "zone" in intent.values.get("range", ""):
        return sailing.close(intent)
    intent.waive("target")
    return f"range {intent['range'] or 'close'}"


def fight_at(intent: Intent) -> str | Choice:
    figure, _, unit = intent["range"].partition(" ")
    if unit in ("yd", "yards") and 0 < (hexes := round(float(figure) / _HEX_YD)) <= _FURTHEST_HEXES:
        return noted(f"battle fight at {hexes} hexes", "A hex is 4,000 yards.")
    in_hexes = "hex" in intent["range"]
    return intent.say("battle fight at {range}" if in_hexes else "range {range}")


def open_fire(intent: Intent) -> str | Choice:
    """A track is a whole force, so it does not say which ship is meant."""
    intent.waive("count")
    order = "torpedo attack" if "torp" in intent["weapon"].lower() else "battle fight"
    order += ", range close" * ("closing" in intent)
    kinds, target = intent.unit.names["foes"], intent["target"]
    if _is_another_force(intent):
        return offer(f"This action is with {listing(kinds)}.", f"intercept {target}", order)
    if target and len(kinds) > 1:
        aimed = (f"{order}, concentrate on {kind}" for kind in kinds[:2])
        return ask("At which ships?", *aimed, order)
    return order


def break_off(intent: Intent) -> str:
    intent.waive("target")
    return "disengage"


def keep_clear(intent: Intent) -> Choice:
    if intent["by"] == "avoiding" and intent.waive("target"):
        return noted("battle avoid", "It keeps to its course, and avoids battle with any force.")
    return offer("Name a place to make for, or avoid battle.", "battle avoid", "abort")


def aliased(intent: Intent) -> Intent:
    return intent.with_values(kind=ALIASES.get(intent["kind"], intent["kind"]))


def hunt(intent: Intent) -> str | Choice:
    """Aircraft hunt submarines, unless the quarry is said to be ships."""
    if intent.unit.domain == Domain.SUBMARINE and "place" in intent:
        return intent.say("goto {place} then stay")
    quarry = intent.view.contact(intent.values.get("target", ""))
    if quarry and quarry.last.domain == Domain.SURFACE:
        return attack(intent.with_values(closing="yes"))
    if intent["by"] != "ships":
        note = "The patrol flies round its force, and not after one boat." * intent.waive("target")
        return noted(flying.flown_over(intent, "asw"), note)
    if intent.unit.domain == Domain.LAND:
        return "strike at will"
    return offer("Go after whatever is found?", "each contact then intercept it", "mission raid")

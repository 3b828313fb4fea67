"""Courses, speeds and company, in zones and speed classes."""

from game.core.knowledge.contacts import Domain
from game.core.navigation import speech as navigation
from game.core.orders.speech.dialect import (
    Choice,
    Intent,
    noted,
    offer,
)
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.facts import of_unit, theatre_in
from game.rulesets.swwas.speech import flying
from game.rulesets.swwas.state import LegKind


def steer(intent: Intent, course_deg: float) -> Choice:
    theatre = theatre_in(open_book(intent.tables), intent.view)
    start = theatre.space.point(of_unit(intent.unit).start)

    def is_open(cell: tuple[int, int]) -> bool:
        return cell not in theatre.ice and bool(theatre.sea.exits(cell))

    return navigation.by_cells(theatre.space, intent.view.space.unit, start, course_deg, is_open)


def set_pace(intent: Intent) -> str | Choice:
    pace, best = intent["pace"], of_unit(intent.unit).best_speed
    if pace in ("full", "afterburner"):
        return "speed full"
    if pace in ("slow", "economy"):
        return "speed 1"
    if pace == "cruise":
        note = "Speed 1 burns least fuel, and speed 2 four times as much (4.1)."
        return Choice(("speed 2", "speed 1"), note)
    return f"speed {max(1, round(2 * best * navigation.SHARES[pace]) / 2):g}"


def speed_by(intent: Intent, step: float) -> str:
    return f"speed {max(1, of_unit(intent.unit).speed + step):g}"


def change(intent: Intent) -> str:
    sign = intent.number("sign")
    if "kt" not in intent["amount"]:
        return speed_by(intent, sign * intent.number("amount"))
    now_kt = open_book(intent.tables).knots(of_unit(intent.unit).speed)
    return f"speed {now_kt + sign * intent.number('amount'):g} kt"


def escort(intent: Intent) -> str | Choice:
    if intent.view.contact(intent["guide"]):
        intent.waive("aspect", "range")
        ways = (intent.say(order) for order in ("intercept {guide}", "shadow {guide}"))
        return offer("A force keeps station only on one of your own.", *ways)
    if intent.unit.domain == Domain.LAND or intent["plane"]:
        return flying.flown_over(intent.with_values(place=intent["guide"]), "cap")
    note = "It sails in the same zone." * intent.waive("aspect")
    return noted(intent.say("escort {guide}"), note)


def join(intent: Intent) -> Choice:
    guide = intent["guide"]
    if of_unit(intent.unit).cell == of_unit(intent.view.unit(guide) or intent.unit).cell:
        return Choice((f"join {guide}",))
    note = f"Forces merge only in one zone (2.4). Once there, send “join {guide}”."
    return Choice((f"escort {guide}", f"goto {guide}"), note)


def detach(intent: Intent) -> str | Choice:
    if "ship" not in intent and "guide" in intent:
        return escort(intent) if intent["by"] == "escort" else join(intent)
    if "ship" in intent and "guide" in intent:
        return intent.say("detach {ship} to {guide}[, detach {other} to {guide}]")
    if "ship" not in intent and intent["owner"] not in ("", intent.unit.name):
        return noted("", f"{intent.unit.name} is a force of its own, and goes where it is sent.")
    if "ship" not in intent:
        note = f"{intent.unit.name} is a force of its own already. To detach one ship, name her."
        return noted("", note)
    order = intent.say("detach {ship}[, detach {other}]")
    if "place" in intent:
        return offer("A detached ship takes orders of her own only from next turn (2.4).", order)
    return order


def refuel(intent: Intent) -> Choice:
    guide = intent.view.unit(intent["guide"])
    if "place" in intent or (guide and guide.domain == Domain.LAND):
        return noted(f"goto {intent['place'] or intent['guide']} then stay", "It refuels in port.")
    if "guide" in intent:
        made = join(intent)
        note = f"An oiler refuels the force that it is part of. {made.note}"
        return Choice(made.orders, note.strip())
    theatre = theatre_in(open_book(intent.tables), intent.view)
    port = theatre.nearest_port(of_unit(intent.unit).cell, intent.unit.side)
    orders = [f"goto {port} then stay"] if port else []
    return offer("A force refuels by staying in one of your ports (2.5).", *orders)


def unload(intent: Intent) -> str | Choice:
    own = of_unit(intent.unit)
    plotted = any(leg.kind == LegKind.UNLOAD for leg in own.legs)
    if plotted and not (own.free or intent.later or "place" in intent):
        return noted("", f"{intent.unit.name}'s plot has it unload already.")
    return intent.say("[goto {place} then] unload")


def go_home(intent: Intent) -> str:
    return intent.say("goto {base}") if "base" in intent else "abort"


def shadow(intent: Intent) -> str:
    target = navigation.sole_target(intent)
    if intent.unit.domain == Domain.LAND:
        return "shadow on"
    if intent.unit.domain == Domain.SURFACE and "range" not in intent:
        return f"shadow {target}"
    return f"intercept {target} to {intent['range'] or '1 zone'}"


def close(intent: Intent) -> str:
    target = navigation.sole_target(intent)
    if target == "it" and not (intent.later or "target" in intent):
        return "battle close"
    return intent.say("intercept {track} [to {range}]", track=target)

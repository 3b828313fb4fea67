"""Turns the orders that were not carried out into lines under "To decide"."""

import re
from collections.abc import Callable
from itertools import islice

from game.core.common.text import listing, without_figures
from game.core.knowledge.contacts import WEAPONS, Domain
from game.core.knowledge.decisions import MOST_ANSWERS, Decision
from game.core.knowledge.events import Event
from game.core.orders.sheet import Sheet
from game.core.view import View

_MOST_NAMED = 4
_CARRY_ON = "ready"


def failures(view: View) -> list[Decision]:
    """Units that failed for one reason share a line, and so do repeats."""
    alike: dict[str, list[Event]] = {}
    in_play = {unit.name for unit in view.commandable}
    in_force = {(standing.order.unit, standing.order.number) for standing in view.desk.standing}
    latest = {(event.unit, event.held_up): event for event in view.events if event.held_up}
    for event in view.events:
        order = event.unit, event.held_up
        # Only the present hindrance to an order needs an answer.
        past = event.held_up and (order not in in_force or latest[order] is not event)
        if event.failed and not past and (not event.unit or event.unit in in_play):
            alike.setdefault(_reason(event), []).append(event)
    return [_decision(view, events) for events in alike.values()]


def with_workable_answers(view: View, read: Callable[[str], Sheet]) -> View:
    """Rules offer answers freely. Those that would be refused, or are in force, are dropped."""
    in_force = {(standing.order.unit, standing.order.text) for standing in view.desk.standing}

    def would_help(answer: str) -> bool:
        sheet = read(answer)
        given = {(order.unit, order.text) for order in sheet.orders}
        return not (sheet.refused or (given and given <= in_force))

    decisions: list[Decision] = []
    for decision in view.decisions:
        workable = filter(would_help, dict.fromkeys(decision.answers))
        answers = list(islice(workable, MOST_ANSWERS)) or [_CARRY_ON]
        if re.match(r"(.*: )?cancel\b", answers[0]):  # Waiting is the likelier answer.
            answers = list(dict.fromkeys([_CARRY_ON, *answers]))[:MOST_ANSWERS]
        # "Waiting for orders" adds nothing to the line that says why.
        asked = [one.answers[0] for one in decisions if one.failed and not decision.failed]
        if answers[0] == _CARRY_ON or answers[0] not in asked:
            decisions.append(decision.model_copy(update={"answers": answers}))
    return view.model_copy(update={"picture": view.picture.asking(decisions)})


def _reason(event: Event) -> str:
    """Without what differs from one unit of a flight to the next: its name, track and range."""
    return without_figures(event.text.removeprefix(event.unit))


def _decision(view: View, events: list[Event]) -> Decision:
    last = events[-1]
    names = list(dict.fromkeys(event.unit for event in events if event.unit))
    text = last.text
    if others := [name for name in names if name != last.unit]:
        shown = others if len(others) <= _MOST_NAMED else [f"{len(others)} more"]
        text += f" The same goes for {listing(shown)}."
    answers = last.answers or _stock_answers(view, last)
    if others:
        own, who = f"{last.unit}: ", view.address(names)
        numbers = ", ".join(dict.fromkeys(str(event.held_up) for event in events))
        answers = [
            f"cancel {numbers}"
            if line == f"{own}cancel {last.held_up}"
            else line.replace(own, f"{who}: ", line.startswith(own))
            for line in answers
        ]
    return Decision(text=text, answers=answers, failed=True)


def _stock_answers(view: View, event: Event) -> list[str]:
    """What a unit that has been let down might do, in any ruleset."""
    unit = view.unit(event.unit)
    if unit is None:
        return []
    formation = view.formation_of(unit.name)
    contact = view.contact(event.track)
    is_prey = contact and not contact.last.destroyed and event.domain not in WEAPONS
    orders = [f"{verb} {event.track}" for verb in ("attack", "close") if is_prey]
    if unit.domain == Domain.AIR:
        orders += ["return"]
    elif formation and formation.guide != unit.name:
        orders += [f"{verb} {formation.guide}" for verb in ("screen", "escort")]
    return [f"{unit.name}: {order}" for order in (*orders, "cancel", "stop")]

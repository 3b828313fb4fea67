"""The one place where a view is made from the true state."""

from copy import deepcopy

from game.core.knowledge.events import Event, Logged
from game.core.knowledge.grouping import contact_groups
from game.core.knowledge.shapes import Marker
from game.core.orders.model import OrderBook
from game.core.tactics.formations import formations
from game.core.turns.core_turn import CoreTurn
from game.core.turns.failures import failures
from game.core.turns.lapses import stale_chases
from game.core.turns.rulings import PHANTOMS
from game.core.view import PUBLIC, TRUTH, Picture, Unit, View, side_of


def view_of(turn: CoreTurn, viewpoint: str) -> View:
    """Each kind of viewpoint starts from what all may know, and adds what it is entitled to."""
    scenario, state = turn.scenario, turn.state
    own: dict[str, object] = {"briefing": scenario.summary, "since_s": turn.began_s}
    if viewpoint == TRUTH:
        units: list[Unit] = []
        for side in scenario.sides:
            units += turn.fleet(side)
        own["formations"] = [
            formation
            for one, known in state.posts.items()
            for formation in formations(turn.units(one), known.desk, turn.space)
        ]
        own |= {"units": units, "events": _in_order([_told(turn, entry) for entry in turn.log])}
    elif viewpoint == PUBLIC:
        own["events"] = _in_order([entry.event for entry in turn.log if entry.public])
    else:
        known = state.posts[viewpoint]
        units = [_with_tactics(turn, known.desk, unit) for unit in turn.units(viewpoint)]
        own = {
            "briefing": scenario.sides[side_of(viewpoint)].briefing,
            "since_s": known.since_s,
            "units": units,
            "formations": formations(units, known.desk, turn.space),
            "contact_groups": contact_groups(known.tracks),
            "contacts": [
                contact.model_copy(update={"trail": list(contact.trail)})
                for contact in known.tracks.contacts
            ],
            "events": _in_order(known.unread),
            "desk": _copy_of(known.desk),
        }
    view = View.model_validate(
        {
            "ruleset": scenario.ruleset,
            "scenario": scenario.id,
            "title": scenario.title,
            "viewpoint": viewpoint,
            "sides": {side_id: side.name for side_id, side in scenario.sides.items()},
            "turn": state.turn,
            "clock": turn.clock,
            "time_s": state.time_s,
            "step_s": scenario.step_s,
            "turn_s": scenario.fixed_turn_s,
            "limit_s": scenario.limit_s,
            "space": turn.space,
            "outcome": state.outcome,
            **own,
        }
    )
    view = view.model_copy(update={"picture": _picture(turn, view)})
    if viewpoint in (TRUTH, PUBLIC) or view.over:
        return view
    picture = view.picture.asking([*failures(view), *stale_chases(turn, view), *view.decisions])
    return view.model_copy(update={"picture": picture})


def _picture(turn: CoreTurn, view: View) -> Picture:
    """False contacts count for nothing in a score, nor in the picture of the side they pass for."""
    if view.viewpoint.endswith(PHANTOMS):
        return turn.engine.picture(turn.world, view)
    if view.viewpoint != TRUTH:
        return turn.engine.picture(turn.real_world("" if view.over else view.side), view)
    real = view.model_copy(update={"units": [unit for unit in view.units if not unit.phantom]})
    picture = turn.engine.picture(turn.real_world(), real)
    marks = [
        Marker(style="mark", point=one.point, label=f"{one.name} (neutral)")
        for one in turn.state.rulings.passers
    ]
    return picture.model_copy(update={"shapes": [*picture.shapes, *marks]})


def _copy_of(order_book: OrderBook) -> OrderBook:
    """Its orders are the bulk of it, and never change."""
    return deepcopy(order_book, {id(one.order): one.order for one in order_book.standing})


def _with_tactics(turn: CoreTurn, order_book: OrderBook, unit: Unit) -> Unit:
    if unit.name not in order_book.tactics or not unit.in_play:
        return unit
    phrases = order_book.tactics[unit.name].phrases(turn.space.unit)
    return unit.model_copy(update={"status": [*unit.status, *phrases]})


def _in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.time_s)


def _told(turn: CoreTurn, entry: Logged) -> Event:
    """An event as the umpire reads it: with who was told, and all its workings."""
    event = entry.event
    if entry.audience and not entry.public:
        side = turn.scenario.sides[side_of(entry.audience[0])].name
        side = "False contact" if entry.audience[0].endswith(PHANTOMS) else side
        event = event.model_copy(update={"text": f"{side}: {event.text}", "track": ""})
    return event.model_copy(update={"workings": entry.full_workings or event.workings})

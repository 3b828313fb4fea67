"""Radio discipline: each captain is a viewpoint, and learns of the others only by signal."""

import re
from collections.abc import Mapping

from game.core.knowledge.contacts import Domain, UnitState
from game.core.knowledge.events import Event, EventKind
from game.core.knowledge.tracks import Observation
from game.core.turns import contact_events
from game.core.turns.core_turn import CoreTurn
from game.core.turns.state import Traffic, ViewpointState
from game.core.view import Unit, name_of, side_of, unit_id


def assign(turn: CoreTurn, captains: Mapping[str, str]) -> None:
    """Put units under their captains. A unit takes its orders and their tracks with it."""
    state = turn.state
    captains = {unit: who for unit, who in captains.items() if side_of(unit) == side_of(who)}
    if captains == state.captains:
        return
    units = [u.id for side in turn.scenario.sides for u in turn.engine.units(turn.world, side)]
    before = {unit: turn.viewpoint(unit) for unit in units}
    state.captains = dict(sorted(captains.items()))
    for viewpoint in state.captains.values():
        if viewpoint not in state.posts:
            commander = state.posts[side_of(viewpoint)].model_copy(deep=True)
            commander.desk.standing, commander.desk.sleep_until = [], None
            state.posts[viewpoint] = ViewpointState(
                tracks=commander.tracks, desk=commander.desk, since_s=turn.time_s
            )
    for unit, old in before.items():
        if (new := turn.viewpoint(unit)) != old:
            _hand_over(turn, unit, old, new)


def _hand_over(turn: CoreTurn, unit: str, old: str, new: str) -> None:
    source, order_book = turn.state.posts[old], turn.state.posts[new].desk
    if tactics := source.desk.tactics.pop(name_of(unit), None):
        order_book.tactics[name_of(unit)] = tactics
    for standing in list(source.desk.standing):
        order = standing.order
        if unit_id(side_of(unit), order.unit) != unit:
            continue
        source.desk.remove(standing)
        # The new captain is told of the present target alone.
        order = standing.order = order.without_groups()
        tests = [test for test in (order.when, *(stage.until for stage in order.stages)) if test]
        named = [track for command in order.commands for track in command.tracks]
        numbers = {}
        for track in dict.fromkeys([*named, *(test.track for test in tests)]):
            if contact := source.tracks.contact(track):
                tie = source.tracks.ties[contact.track]
                seen = Observation(new, tie.links[0], contact.last, tie.subject, quiet=True)
                numbers[track] = contact_events.report(turn, new, seen).track
        # In two passes, as T1 may become T2 while T2 becomes T3.
        for track in numbers:
            order = order.aimed_at(track, f"old{track}")
        for track, number in numbers.items():
            order = order.aimed_at(f"old{track}", number)
        standing.order = order.model_copy(update={"number": order_book.next_number})
        standing.acted_on = [numbers[track] for track in standing.acted_on if track in numbers]
        order_book.next_number += 1
        order_book.standing.append(standing)


def relay(turn: CoreTurn) -> None:
    """Send what can be sent, and deliver it to those who can hear."""
    for traffic in turn.state.traffic:
        if not traffic.heading and (unit := _on_the_air(turn, traffic.sender)):
            _transmit(turn, traffic, unit)
        for viewpoint in list(traffic.owed):
            if _on_the_air(turn, viewpoint):
                traffic.owed.remove(viewpoint)
                _receive(turn, traffic, viewpoint)
    turn.state.traffic = [one for one in turn.state.traffic if one.owed or not one.heading]


def _on_the_air(turn: CoreTurn, viewpoint: str) -> Unit | None:
    own = [u for u in turn.units(viewpoint) if u.takes_orders and u.state == UnitState.ACTIVE]
    if not own:
        # A commander with no ship of his own is ashore, where he can always listen.
        return Unit(
            name="Headquarters",
            side=side_of(viewpoint),
            domain=Domain.LAND,
            description="",
            point=None,
        )
    return next((unit for unit in own if turn.engine.can_signal(turn.world, unit.id)), None)


def _transmit(turn: CoreTurn, traffic: Traffic, unit: Unit) -> None:
    signal, side = traffic.signal, side_of(traffic.sender)
    sent = f"sent {turn.clock.say(turn.time_s)}"
    if signal.to and signal.to != side:
        traffic.heading = f"{turn.scenario.sides[side].name}, {sent}"
    else:
        where = f" at {turn.space.describe(unit.point)}" if unit.point else ""
        traffic.heading = f"{unit.name}{where}, {sent}"
        file = turn.state.posts[traffic.sender].tracks
        for track in dict.fromkeys(re.findall(r"\bT\d+\b", signal.text.upper())):
            if contact := file.contact(track):
                tie = file.ties[contact.track]
                traffic.tracks.append((contact.model_copy(deep=True), tie.model_copy(deep=True)))
    traffic.owed = [one for one in turn.audience(signal.to or side) if one != traffic.sender]
    if unit.point is not None:
        turn.engine.transmit(turn.world, unit.id, turn)
    event = Event(
        time_s=turn.time_s, kind=EventKind.NOTE, text=f"{unit.name} signals: {signal.text}"
    )
    turn.deliver([traffic.sender], event)


def _receive(turn: CoreTurn, traffic: Traffic, viewpoint: str) -> None:
    text = f"Signal from {traffic.heading}: {traffic.signal.text}"
    for contact, tie in traffic.tracks:
        # The listener cannot know that it is one he holds himself, unless he merges them.
        link = f"signal {traffic.sender} {contact.track}"
        sighting = contact.last.model_copy(update={"sensor": f"{contact.last.sensor}, by signal"})
        seen = Observation(viewpoint, link, sighting, tie.subject, relink_s=10**9, quiet=True)
        own = contact_events.report(turn, viewpoint, seen)
        text += f" (Their {contact.track} is your {own.track}.)"
    turn.deliver([viewpoint], Event(time_s=turn.time_s, kind=EventKind.SIGNAL, text=text))

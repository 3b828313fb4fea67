"""Turns observations into the events of a report: new, regained, identified and lost contacts."""

from game.core.geo.spaces import say_distance
from game.core.knowledge.contacts import Contact, Domain, Identity, Sighting
from game.core.knowledge.events import Event, EventKind
from game.core.knowledge.grouping import regroup
from game.core.knowledge.tracks import Observation, merged
from game.core.tactics.formations import COMPANY
from game.core.turns.core_turn import CoreTurn
from game.core.view import side_of, unit_id


def report(turn: CoreTurn, viewpoint: str, observation: Observation) -> Contact:
    file, seen = turn.state.posts[viewpoint].tracks, observation.sighting

    def say(kind: EventKind, text: str) -> None:
        if observation.quiet:
            return
        event = Event(
            time_s=seen.time_s,
            kind=kind,
            text=text,
            rule=observation.rule,
            workings=observation.workings,
            unit=seen.observer,
            track=contact.track,
            point=seen.point,
            tracking=kind == EventKind.NOTE,
        )
        turn.deliver([viewpoint], event)

    index = turn.links(viewpoint)
    linked = file.linked(
        observation, (t for link in observation.links for t in index.get(link, ()))
    )
    contact = linked[0] if linked else file.open(seen)
    for other in linked[1:]:
        contact = merge(turn, viewpoint, contact, other)
        say(EventKind.NOTE, f"{other.label} is the same contact as {contact.label}.")
    was_held, before = contact.held, contact.last
    file.update(contact, observation)
    for link in observation.links:
        index.setdefault(link, {})[contact.track] = None
    turn.observed.add((viewpoint, contact.track))

    now = contact.last
    if not linked:
        say(
            EventKind.CONTACT,
            f"New contact {contact.track}: {_what(now)}, {_where(turn, viewpoint, seen)}.",
        )
    elif not was_held:
        say(
            EventKind.REGAINED,
            f"Regained {contact.label}: {_what(now)}, {_where(turn, viewpoint, seen)}.",
        )
    if now.identified > before.identified or now.identity != before.identity:
        say(EventKind.IDENTIFIED, f"{contact.label} identified: {_what(now)} ({_source(seen)}).")
    elif was_held and before.point is None and now.point is not None:
        say(EventKind.NOTE, f"{contact.label} located: {_where(turn, viewpoint, seen)}.")

    seen_side = turn.scenario.sides.get(side_of(observation.subject))
    own_side = turn.scenario.sides[side_of(viewpoint)]
    if seen_side and seen_side is not own_side and not (seen_side.neutral or own_side.neutral):
        turn.state.met = turn.state.met or not observation.quiet
    return contact


def merge(
    turn: CoreTurn, viewpoint: str, kept: Contact, gone: Contact, keep_links: bool = True
) -> Contact:
    known = turn.state.posts[viewpoint]
    both = merged(kept, gone)
    known.tracks.contacts[:] = [
        both if contact is kept else contact
        for contact in known.tracks.contacts
        if contact is not gone
    ]
    known.tracks.retie(kept.track, gone.track, keep_links)
    known.desk.retarget(gone.track, kept.track)
    return both


def expire(turn: CoreTurn) -> None:
    """After a step: what nobody saw in it, and is past its time, becomes a datum."""
    for viewpoint, known in turn.state.posts.items():
        for contact in known.tracks.contacts:
            if not contact.held or (viewpoint, contact.track) in turn.observed:
                continue
            tie = known.tracks.ties[contact.track]
            if tie.held_until_s >= turn.time_s:
                continue
            contact.held = False
            if not (tie.quiet or contact.last.destroyed):
                text = f"Lost {contact.label}, last held at {turn.clock.say(contact.last.time_s)}."
                event = Event(
                    time_s=turn.time_s,
                    kind=EventKind.LOST,
                    text=text,
                    track=contact.track,
                    point=contact.point,
                )
                turn.deliver([viewpoint], event)
    turn.observed.clear()


def sort_into_groups(turn: CoreTurn) -> None:
    for known in turn.state.posts.values():
        regroup(known.tracks, turn.space.distance, COMPANY[turn.space.kind])


def _what(seen: Sighting) -> str:
    kind = seen.description or (
        f"{seen.domain} contact" if seen.domain != Domain.UNKNOWN else "unknown"
    )
    return kind if seen.identity == Identity.UNKNOWN else f"{seen.identity} {kind}"


def _source(seen: Sighting) -> str:
    return f"{seen.observer}, {seen.sensor}" if seen.sensor else seen.observer


def _where(turn: CoreTurn, viewpoint: str, seen: Sighting) -> str:
    if seen.point is None:
        bearing = f"bearing {round(seen.bearings[0].bearing_deg) % 360:03}" if seen.bearings else ""
        return f"{bearing or 'position unknown'} ({_source(seen)})"
    about = "about " if seen.radius or seen.area else ""
    observer = unit_id(side_of(viewpoint), seen.observer)
    unit = turn.unit(observer) if turn.viewpoint(observer) == viewpoint else None
    if unit is None or unit.point is None or turn.space.kind != "sea":
        return f"{'near' if about else 'at'} {turn.space.describe(seen.point)} ({_source(seen)})"
    bearing_deg = round(turn.space.bearing(unit.point, seen.point)) % 360
    distance = say_distance(turn.space, turn.space.distance(unit.point, seen.point))
    return f"{about}{distance} bearing {bearing_deg:03} from {unit.name} ({seen.sensor})"

"""Air Mission Assignment: which flights go, and where (16.2, 16.3)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from game.core.common.text import counted
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Contact, Identity, UnitState
from game.core.turns.turn import Task
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import BOMBERS, Role
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.flying import Flyer, Host, Sky, all_squadrons, strength
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.state import Base, Force, Ship
from game.rulesets.swwas.tactics.doctrine import can_be_struck

_AIR_TASKS = ("strike", "bomb", "sweep")
WORTH = ("carrier", "transport", "battleship", "cruiser", "destroyer")


class FlightKind(StrEnum):
    STRIKE = "strike"
    PORT = "port"
    LAND = "land"
    SWEEP = "sweep"


@dataclass
class Flight:
    host: Host
    start: Cell
    aim: Cell
    bombers: list[Flyer] = field(default_factory=list)
    escorts: list[Flyer] = field(default_factory=list)
    combined: bool = False
    large: bool = False
    kind: FlightKind = FlightKind.STRIKE
    track: str = ""
    sighted_now: bool = False


def assign(sky: Sky) -> tuple[list[Flight], dict[Flyer, Host]]:
    flights = []
    transfers: dict[Flyer, Host] = {}
    for host in sky.hosts():
        flight = None
        for task in sky.ctx.turn.tasks(host.id):
            if task.command.verb == "transfer":
                transfers |= _transfer(sky, host, task)
            elif task.command.verb in _AIR_TASKS and not flight:
                flight = _ordered(sky, host, task)
            elif task.command.verb in _AIR_TASKS:
                _hold_up(sky, host, task, "it sends one flight a turn")
        if flight := flight or _at_will(sky, host):
            flight.bombers = sky.launch(flight.bombers, "strike", flight.aim)
            flight.escorts = sky.launch(flight.escorts, "escort", flight.aim)
            flights += [flight] * bool(flight.bombers or flight.escorts)
    return flights, transfers


def _ordered(sky: Sky, host: Host, task: Task) -> Flight | None:
    ctx, command = sky.ctx, task.command
    turn, flight = ctx.turn, None
    if not strength(ctx.book, host, *([Role.FIGHTER] if command.verb == "sweep" else BOMBERS)):
        turn.cancel_task(host.id, f"{host.name} has no aircraft left for that.", command.subject)
    elif command.verb == "strike":
        contact = turn.contact(host.id, command.word("target"))
        if contact and can_be_struck(contact, turn.time_s):
            flight = _against(sky, host, contact, command.whole("steps"))
            if not flight:
                _hold_up(sky, host, task, _why_grounded(sky, host, _zone(ctx, contact), BOMBERS))
        elif (
            not contact or contact.last.destroyed or turn.time_s - contact.last.time_s > 6 * TURN_S
        ):
            text = f"{host.name} stands down: {command.word('target')} is gone."
            turn.finish(host.id, text, command.subject, ctx.now_s)
        else:
            _hold_up(sky, host, task, "it must have been sighted this turn or last")
    elif point := turn.locate(host.id, command.position("point")):
        kind = FlightKind.PORT if command.has("ships") else FlightKind.LAND
        kind = FlightKind.SWEEP if command.verb == "sweep" else kind
        aim = (kind == FlightKind.PORT and ctx.theatre.destination(point)) or ctx.theatre.cell(
            point
        )
        flight = _form(sky, host, aim, kind, command.whole("steps"))
        if not flight:
            roles = [Role.FIGHTER] if kind == FlightKind.SWEEP else BOMBERS
            _hold_up(sky, host, task, _why_grounded(sky, host, aim, roles))
    if flight and (command.verb != "strike" or command.has("once")):
        turn.finish(host.id, f"{host.name}'s flight takes off.", command.subject, ctx.now_s)
    return flight


def _hold_up(sky: Sky, host: Host, task: Task, why: str) -> None:
    text = f"{host.name} is waiting to {task.command.text}: {why}."
    instead = ["flying bold"] * ("doctrine" in why)
    sky.ctx.hold_up(host, task, text, "16.3", instead=instead)


def _why_grounded(sky: Sky, host: Host, aim: Cell, roles: Iterable[Role]) -> str:
    ctx, roles = sky.ctx, list(roles)
    if ctx.environment(host).foul:
        return "the weather is too foul to fly"
    if sky.available(host, roles, strike=True):
        away = counted(ctx.theatre.distance(host.cell, aim), "zone")
        return f"no ready aircraft that suits the task reaches {away}"
    squadrons = all_squadrons(host)
    if any(one.ready and ctx.book.aircraft[one.type].spec.role in roles for one in squadrons):
        return "its flying doctrine will not risk the light or the weather"
    return "its aircraft are not ready"


def _at_will(sky: Sky, host: Host) -> Flight | None:
    ctx, doctrine = sky.ctx, host.doctrine
    if doctrine.strike_at == "none" or not strength(ctx.book, host, *BOMBERS):
        return None

    def zones(contact: Contact) -> int:
        return ctx.theatre.distance(host.cell, _zone(ctx, contact))

    def worth(contact: Contact) -> tuple[bool, int, int]:
        ranks = [WORTH.index(word) for word in contact.last.words]
        unwanted = doctrine.priority not in contact.last.words
        return unwanted, min(ranks, default=len(WORTH)), zones(contact)

    targets = [
        contact
        for contact in ctx.turn.contacts(host.id)
        if can_be_struck(contact, ctx.turn.time_s)
        and contact.identity == Identity.HOSTILE
        and doctrine.strike_at in ("any", *contact.last.words)
        and (doctrine.strike_zones is None or zones(contact) <= doctrine.strike_zones)
    ]
    flights = (_against(sky, host, contact, 0) for contact in sorted(targets, key=worth))
    return next(filter(None, flights), None)


def _zone(ctx: StepContext, contact: Contact) -> Cell:
    assert contact.last.point
    return ctx.theatre.cell(contact.last.point)


def _against(sky: Sky, host: Host, contact: Contact, most: int) -> Flight | None:
    if flight := _form(sky, host, _zone(sky.ctx, contact), FlightKind.STRIKE, most):
        flight.track = contact.track
        flight.sighted_now = contact.last.time_s >= sky.ctx.turn.time_s
    return flight


def _form(sky: Sky, host: Host, aim: Cell, kind: FlightKind, most: int) -> Flight | None:
    """The most bombers that can reach it, with an escort unless that leaves some behind."""
    book, zones = sky.ctx.book, sky.ctx.theatre.distance(host.cell, aim)
    ready = [] if kind == FlightKind.SWEEP else sky.available(host, BOMBERS, strike=True)
    ready = [f for f in ready if (f.plane.land if kind == FlightKind.LAND else f.plane.naval)]
    fighters = sky.available(host, [Role.FIGHTER], strike=True)
    choices = []
    for combined, large in ((True, True), (True, False), (False, True), (False, False)):
        needed = formulas.range_needed(book, zones, combined, large and isinstance(host, Force))
        bombers = [f for f in ready if f.plane.range_zones >= needed][: most or None]
        escorts = [f for f in fighters if f.plane.range_zones >= needed]
        if kind == FlightKind.SWEEP:
            escorts = escorts[: most or None]
        else:
            # The next turn's CAP stays behind.
            kept = sum(len(patrol.flyers) for patrol in sky.caps if patrol.host is host)
            escorts = escorts[: max(0, len(fighters) - kept) * combined]
        going = [*bombers, *escorts]
        if not combined:
            going = [f for f in going if f.deck is going[0].deck]
        if not large and isinstance(host, Force):
            going = _half_the_group(sky, going)
        flight = Flight(host, host.cell, aim, kind=kind, large=large and isinstance(host, Force))
        flight.bombers = [f for f in going if f.role != Role.FIGHTER]
        flight.escorts = [f for f in going if f.role == Role.FIGHTER]
        flight.combined = len({(id(f.deck), f.role == Role.FIGHTER) for f in going}) > 1
        flight.large = flight.large and len(_half_the_group(sky, going)) < len(going)
        choices.append(flight)
    best = max(choices, key=lambda flight: (len(flight.bombers), len(flight.escorts)))
    return best if best.bombers or (kind == FlightKind.SWEEP and best.escorts) else None


def _half_the_group(sky: Sky, flyers: list[Flyer]) -> list[Flyer]:
    kept: list[Flyer] = []
    for flyer in flyers:
        deck = flyer.deck
        room = sky.ctx.book.ships[deck.of].air_steps // 2 if isinstance(deck, Ship) else len(flyers)
        kept += [flyer] * (sum(one.deck is deck for one in kept) < room)
    return kept


def _transfer(sky: Sky, host: Host, task: Task) -> dict[Flyer, Host]:
    ctx, command = sky.ctx, task.command
    to = ctx.world.named(host.side, command.word("to"))
    if not isinstance(to, Force | Base) or to.state != UnitState.ACTIVE or to is host:
        ctx.turn.cancel_task(host.id, f"{host.name} cannot send aircraft there.", command.subject)
        return {}
    zones = ctx.theatre.distance(host.cell, to.cell)
    ready = [
        flyer
        for flyer in sky.available(host, [Role.FIGHTER, Role.PATROL, *BOMBERS], strike=True)
        if flyer.plane.name == command.word("aircraft") and zones <= 2 * flyer.plane.range_zones
    ]
    flyers = sky.launch(ready[: command.whole("steps") or None], "transfer", to.cell)
    if flyers:
        text = f"{host.name} sends {words.steps(f.plane.name for f in flyers)} to {to.name}."
        ctx.turn.finish(host.id, text, command.subject, ctx.now_s)
    else:
        _hold_up(sky, host, task, _why_grounded(sky, host, to.cell, Role))
    return dict.fromkeys(flyers, to)

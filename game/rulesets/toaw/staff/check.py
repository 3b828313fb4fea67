"""Checks an order against what the side knows."""

from math import inf

from game.core.common.clock import say_duration
from game.core.common.text import counted
from game.core.errors import Refusal
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Domain
from game.core.orders.model import Command, Position
from game.core.rules.in_force import commands_in_force
from game.core.view import Unit, View
from game.rulesets.toaw import facts, formulas, verbs
from game.rulesets.toaw.book import Book, Light
from game.rulesets.toaw.staff.preview import points_named, route_of
from game.rulesets.toaw.state import PieceKind
from game.rulesets.toaw.tactics import edge_hexes, sea_hex

_MISSIONS = {
    "interdict": "search, and attack ships on the move (sea interdiction)",
    "cover": "search, and fight enemy planes (air superiority)",
    "search": "search, and attack nothing",
    "rest": "rest",
}


def review(book: Book, view: View, unit: Unit, command: Command, later: bool) -> Command:
    own = facts.of_unit(unit)
    target = view.contact(command.word("target"))
    if target and target.last.destroyed:
        raise Refusal(f"{target.label} has been sunk.")
    if any(verb.name == command.verb for verb in verbs.SAILING):
        command = _sailing(book, view, unit, command, later)
    elif target and target.last.domain == Domain.LAND:
        raise Refusal(f"{target.label} is ashore, and only ships can be attacked.")
    elif any(verb.name == command.verb for verb in verbs.AIR):
        command = _flying(book, view, unit, command, later)
    elif not own.gun_hexes:
        raise Refusal(f"{unit.name} has no guns.")
    elif command.verb != "cease":
        command = _noted(command, f"Its guns reach {counted(own.gun_hexes, 'hex')}.")
    if own.ready_s > view.time_s and not later:
        command = _noted(command, f"It cannot act until {view.clock.say(own.ready_s)}.")
    return command


def _sailing(book: Book, view: View, unit: Unit, command: Command, later: bool) -> Command:
    own, known, sea = facts.of_unit(unit), facts.of_side(view), facts.sea_of(view)
    if not own.leader or unit.point is None:
        raise Refusal(
            f"{unit.name} does not sail." + " Order its ship." * (own.kind == PieceKind.AIR)
        )
    if own.moored:
        raise Refusal(f"{unit.name} is moored, and cannot get under way in this battle.")
    verb, here = command.verb, sea.space.cell(unit.point)
    if verb == "deploy":
        return _deployment(book, view, unit, command, later)
    if verb == "detach" and sum(facts.of_unit(u).leader == own.leader for u in view.units) < 2:
        raise Refusal(f"{unit.name} is already alone.")
    if verb == "hold" and own.leader != unit.name:
        return _noted(command, f"It sails with {own.leader}. To stop it alone, `detach` it.")
    if verb == "join":
        other = view.unit(command.word("other"))
        if other is None or not facts.of_unit(other).leader or other.name == unit.name:
            raise Refusal(f"{unit.name} can join only another ship.")
        if facts.of_unit(other).leader == own.leader and not later:
            raise Refusal(f"{unit.name} is already with {other.name}.")
    if verb == "station":
        guide = view.unit(command.position("position").unit)
        if guide and facts.of_unit(guide).leader == unit.name:
            raise Refusal("Give a station on a ship of another group, or on a track.")
    if verb == "retire" and command.has("point") and (point := points_named(view, command)):
        sea_hex(sea, point[0])
    elif known.exit is None and (verb == "leave" or command.has("damage")):
        hint = " Name a place: “retire at 50% to PLACE”." * (verb == "retire")
        raise Refusal(f"Your side cannot leave the map.{hint}")
    if verb == "patrol" and len(route := command.positions("route")) == 1:
        back = Position(label=view.space.describe(unit.point), point=unit.point)
        changes = {"args": {"route": [*route, back]}, "text": f"{command.text}, {back.label}"}
        command = command.model_copy(update=changes)
    if verb in ("goto", "patrol", "leave"):
        cells = route_of(view, here, command)
        if not later:
            command = _noted(command, _passage(view, unit, command, cells))
        edge = edge_hexes(sea.grid, known.exit) if known.exit else []
        if verb == "goto" and cells and cells[-1] in edge:
            command = _noted(command, "To sail off the map, add “then leave”.")
    if verb == "speed" and not later:
        for voyage in commands_in_force(view, unit.name):
            if voyage.verb in ("goto", "leave") and (cells := route_of(view, here, voyage)):
                command = _noted(command, f"That makes it {_passage(view, unit, command, cells)}")
    if command.task and own.leader != unit.name:
        note = f"It leaves {own.leader}'s group, unless {own.leader} has the same order."
        command = _noted(command, note)
    return command


def _passage(view: View, unit: Unit, command: Command, cells: list[Cell]) -> str:
    """How far and how long, at the speed that its group will make once these orders are given."""
    leader = facts.of_unit(unit).leader
    members = [one for one in view.commandable if facts.of_unit(one).leader == leader]
    leaves = command.task and leader != unit.name
    speeds = []
    for one in [unit] if leaves else members:
        orders = [*commands_in_force(view, one.name, timed=False), *[command] * (one is unit)]
        given = [order.number("speed", inf) for order in orders if order.verb == "speed"]
        in_force = facts.of_unit(one).ordered_kt
        speeds += [one.top_kt or facts.of_unit(one).knots, *(given[-1:] or [in_force or inf])]
    if not cells or not (knots := min(speeds)):
        return ""
    hours = len(cells) / formulas.hexes_steamed(knots, 1, facts.of_side(view).hex_km)
    time = say_duration(max(1, round(hours * 6)) * 600)
    return f"{counted(len(cells), 'hex')}, about {time} at {knots:.0f} kt."


def _deployment(book: Book, view: View, unit: Unit, command: Command, later: bool) -> Command:
    own, sea, point = facts.of_unit(unit), facts.sea_of(view), command.position("point").point
    hexes = int(book.sailing.deploy_hexes)
    if view.time_s or later or point is None:
        raise Refusal("A group can be shifted only as the game begins.")
    if own.leader != unit.name:
        raise Refusal(f"{unit.name} starts with {own.leader}. Deploy {own.leader}.")
    ports = [sea.space.cell(view.space.places[name]) for name in facts.of_side(view).ports]
    if own.began_at in ports or sea.space.cell(point) in ports:
        raise Refusal("Only a group at sea can be shifted, and not into an anchorage.")
    if sea.space.cell(point) not in sea.reach(own.began_at, hexes):
        began = sea.grid.number(own.began_at)
        raise Refusal(f"{unit.name} must start within {hexes} hexes of {began}, by sea.")
    return command


def _flying(book: Book, view: View, unit: Unit, command: Command, later: bool) -> Command:
    own, known = facts.of_unit(unit), facts.of_side(view)
    if own.kind != PieceKind.AIR or unit.point is None:
        raise Refusal(f"{unit.name} is not an air unit.")
    plane = book.planes[unit.description]
    if command.verb == "mission":
        return command.model_copy(update={"text": _MISSIONS[command.word("mission")]})
    for goal in [] if later else points_named(view, command):
        if (away := view.space.distance(unit.point, goal)) > own.air_hexes:
            note = f"That is {away:g} hexes off, and it reaches {own.air_hexes}: it will wait."
            command = _noted(command, note)
    if later:
        return command
    if known.light == Light.NIGHT and not plane.all_weather:
        return _noted(command, "It cannot fly until it is light.")
    if own.strikes >= known.strikes_per_turn:
        return _noted(command, "It has flown all its strikes for this game turn.")
    return command


def _noted(command: Command, note: str) -> Command:
    return command.model_copy(update={"note": f"{command.note} {note}".strip()})

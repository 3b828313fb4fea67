"""Reading one line of the umpire's against the true plot."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from game.core.common import limits
from game.core.common.clock import say_duration
from game.core.common.text import shorten, squash, suggestion
from game.core.errors import Refusal
from game.core.geo import land
from game.core.geo.spaces import say_distance
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.orders import quantities
from game.core.orders.measure import read_position
from game.core.orders.scan import Scan
from game.core.orders.tokens import tidy
from game.core.rules.fields import Change
from game.core.turns.core_turn import CoreTurn
from game.core.turns.edits import ALL, Action, Edit
from game.core.turns.rulings import NEUTRAL
from game.core.turns.view_builder import view_of
from game.core.view import TRUTH, Unit, View

FORMS = {
    Action.SET: "set SIDE UNIT: FIELD=VALUE; position=POSITION",
    Action.ADD: "add SIDE NAME: CLASS at POSITION [; ORDERS]",
    Action.REMOVE: "remove SIDE UNIT",
    Action.ORDER: "order SIDE UNIT: ORDERS",
    Action.BREAK: "break SIDE UNIT: PART",
    Action.MEND: "mend SIDE UNIT: PART, fire or all",
    Action.IGNITE: "ignite SIDE UNIT",
    Action.TRANSFER: "transfer SIDE UNIT: SIDE",
    Action.PLANT: "plant SIDE NAME: CLASS at POSITION [for 2h] [; ORDERS]",
    Action.CONTACT: "contact SIDE: POSITION [as DESCRIPTION] [by SENSOR]",
    Action.INTEL: "intel SIDE: UNIT or POSITION [as DESCRIPTION] [within DISTANCE]",
    Action.TELL: "tell SIDE or all: TEXT",
    Action.NEUTRAL: "neutral NAME: CLASS at POSITION [to POSITION] [speed 12]",
    Action.WEATHER: "weather: FIELD=VALUE",
    Action.LIMIT: "limit: 2h more, 30 min less, or a time",
}
SYNTAX = "\n".join(FORMS.values())
NEUTRAL_KT = 12
_SAID_AS = {"fire": Action.IGNITE, "repair": Action.MEND, "intelligence": Action.INTEL}
_NEEDS_NO_BODY = (Action.REMOVE, Action.IGNITE)


def read(turn: CoreTurn, typed: str) -> tuple[Edit, str]:
    """The edit, and any orders for its unit, which can be read only once it has been made."""
    head, _, body = typed.partition(":")
    word, _, rest = " ".join(tidy(head).split()).partition(" ")
    word = _SAID_AS.get(word.lower(), word.lower())
    if word not in FORMS:
        raise Refusal(f"An edit is one of:\n{SYNTAX}")
    line = _Line(turn, view_of(turn, TRUTH), Action(word), rest, body.strip())
    if not (line.body or line.action in _NEEDS_NO_BODY):
        raise line.misshapen()
    return _READERS[line.action](line), line.orders


@dataclass
class _Line:
    turn: CoreTurn
    truth: View
    action: Action
    head: str
    """What stands between the action and the colon."""
    body: str
    orders: str = ""

    def edit(self, side: str, summary: str, **fields: Any) -> Edit:
        return Edit(action=self.action, side=side, summary=summary, **fields)

    def misshapen(self) -> Refusal:
        return Refusal(f"Write “{FORMS[self.action]}”.")

    def side_in(self, text: str) -> tuple[str, str]:
        """A side by its id or its name, and the words after it."""
        words, sides = text.split(), self.truth.sides
        known = {squash(name): side for side, name in sides.items()} | {squash(s): s for s in sides}
        for cut in range(min(len(words), 8), 0, -1):
            if side := known.get(squash(" ".join(words[:cut]))):
                return side, " ".join(words[cut:])
        if not words:
            raise self.misshapen()
        raise Refusal(f"There is no side “{shorten(words[0])}”.{suggestion(words[0], sides)}")

    def only_side(self, text: str) -> str:
        side, rest = self.side_in(text)
        if rest:
            raise self.misshapen()
        return side

    def unit_in(self, text: str) -> Unit:
        side, name = self.side_in(text)
        own = {unit.name: unit for unit in self.truth.units if unit.side == side}
        scan = Scan(name, self.truth)
        names = scan.names(0, {one: one for one in own}, "")
        if found := next((found for end, found, _ in names if end == len(scan)), None):
            return own[found]
        raise Refusal(f"{side} has no unit “{shorten(name)}”.{suggestion(name, own)}")

    def new_name(self, side: str, name: str) -> str:
        if not re.fullmatch(r"[^\W\d_][\w '’.-]{0,29}", name):
            raise Refusal(f"Write “{FORMS[self.action]}”, with a short, plain name.")
        taken = [unit.name for unit in self.truth.units if unit.side == side]
        taken += [one.name for one in self.turn.state.rulings.passers if side == NEUTRAL]
        if squash(name) in map(squash, taken):
            raise Refusal(f"{side} already has a {name}.")
        return name

    def where(self, point: Point) -> str:
        return self.truth.space.describe(point)


def _split(text: str, word: str) -> tuple[str, str]:
    """Before and after the first `word`, in any case."""
    before, *after = re.split(rf"\s+{word}\s+", text, maxsplit=1, flags=re.IGNORECASE)
    return before.strip(), "".join(after).strip()


def _quantity(view: View, text: str, reader: Callable[[Scan, int], Any], wanted: str) -> Any:
    scan = Scan(text, view)
    for end, value, _ in reader(scan, 0):
        if end == len(scan):
            return value
    raise Refusal(f"“{shorten(text)}” is not {wanted}.")


def _changes(body: str) -> dict[str, str]:
    changes = {}
    for part in re.split(r"[;,](?=[^;,=]*=)", body):
        field, equals, value = part.partition("=")
        if not (equals and field.strip() and value.strip()):
            raise Refusal(f"Write each change as FIELD=VALUE, not “{shorten(part.strip())}”.")
        changes[field.strip().lower()] = value.strip()
    return changes


def _set(line: _Line) -> Edit:
    unit, changes = line.unit_in(line.head), _changes(line.body)
    summary = f"Set {unit.side} {unit.name}: {', '.join(f'{k}={v}' for k, v in changes.items())}"
    point = read_position(line.truth, changes.pop("position")) if "position" in changes else None
    return line.edit(unit.side, summary, unit=unit.name, point=point, changes=changes)


def _new_unit(line: _Line) -> Edit:
    side, name = line.side_in(line.head)
    name = line.new_name(side, name)
    placing, _, line.orders = line.body.partition(";")
    unit_class, where = _split(placing, "at")
    where, lasts = _split(where, "for") if line.action == Action.PLANT else (where, "")
    if not where:
        raise line.misshapen()
    point = read_position(line.truth, where)
    seconds = lasts and _quantity(line.truth, lasts, quantities.duration, "a length of time")
    summary = f"Added {name} ({unit_class}) to {side} at {line.where(point)}"
    if line.action == Action.PLANT:
        summary = f"Planted {name}, a false {unit_class} of {side}'s, at {line.where(point)}"
        summary += f", for {say_duration(seconds)}" if seconds else ""
    return line.edit(side, summary, unit=name, text=unit_class, point=point, seconds=seconds or 0)


def _on_unit(line: _Line) -> Edit:
    first, _, name = line.head.partition(" ")
    if line.action == Action.REMOVE and squash(first) == NEUTRAL:
        for passer in line.turn.state.rulings.passers:
            if squash(passer.name) == squash(name):
                return line.edit(NEUTRAL, f"Removed the neutral {passer.name}", unit=passer.name)
    unit, text = line.unit_in(line.head), line.body
    who = f"{unit.side} {unit.name}"
    if line.action == Action.ORDER:
        line.orders, text = text, ""
    elif line.action == Action.TRANSFER:
        text = line.only_side(re.sub(r"(?i)^to\s+", "", text))
        if text == unit.side:
            raise Refusal(f"{unit.name} is on that side already.")
    summary = {
        Action.REMOVE: f"Removed {who}",
        Action.ORDER: f"Gave {who} orders",
        Action.BREAK: f"Broke {who}'s {text}",
        Action.MEND: f"Mended {who}: {text}",
        Action.IGNITE: f"Started a fire in {who}" + f" ({text})" * bool(text),
        Action.TRANSFER: f"Handed {who} to {text}",
    }[line.action]
    return line.edit(unit.side, summary, unit=unit.name, text=text)


def _contact(line: _Line) -> Edit:
    side, _ = line.side_in(line.head)
    rest, sensor = _split(line.body, "by")
    where, text = _split(rest, "as")
    point = read_position(line.truth, where)
    summary = f"Gave {side} a false contact at {line.where(point)}"
    return line.edit(side, summary, text=text, sensor=sensor, point=point)


def _intel(line: _Line) -> Edit:
    side, truth = line.only_side(line.head), line.truth
    rest, within = _split(line.body, "within")
    where, text = _split(rest, "as")
    named = [
        unit
        for unit in truth.units
        if unit.side != side and squash(where) in (squash(unit.name), squash(unit.side + unit.name))
    ]
    if len(named) > 1:
        raise Refusal(f"Several sides have a {named[0].name}. Put the side before it.")
    if named and named[0].point is None:
        raise Refusal(f"{named[0].name} is not on the map.")
    point = named[0].point if named and named[0].point else read_position(truth, where)
    if named and not text:
        noun = {Domain.SUBMARINE: "submarine", Domain.AIR: "aircraft"}.get(named[0].domain, "")
        text = f"{named[0].description.removesuffix(f' {noun}')} {noun}".strip()
    if not text:
        raise Refusal("Say what is reported there: add “as” and a description.")
    radius = within and _quantity(truth, within, quantities.distance, "a distance")
    near = f"within {say_distance(truth.space, radius)} of" if radius else "at"
    summary = f"Reported to {side}: {text} {near} {line.where(point)}"
    summary += f", where {named[0].name} is" if named else ""
    return line.edit(side, summary, text=text, point=point, radius=radius or 0.0)


def _tell(line: _Line) -> Edit:
    side = ALL if squash(line.head) in (ALL, "everyone") else line.side_in(line.head)[0]
    return line.edit(side, f"Told {side}: {line.body}", text=line.body)


def _neutral(line: _Line) -> Edit:
    turn, truth = line.turn, line.truth
    side = next((key for key, one in turn.scenario.sides.items() if one.neutral), NEUTRAL)
    name = line.new_name(side, line.head)
    placing, speed = _split(line.body, "(?:at )?speed")
    unit_class, where = _split(placing, "at")
    if not where:
        raise line.misshapen()
    stops = re.split(r"(?i)\s+to\s+", where.rstrip(","))
    point, *route = (read_position(truth, stop) for stop in stops)
    if speed and not route:
        raise Refusal("Say where she is bound: add “to” and a position before the speed.")
    speed_kt = Change("speed", speed).number(40, 1, "kt") if speed else NEUTRAL_KT
    if turn.engine.powers(turn.world, turn).neutral_setup is not None:
        legs = " then ".join(f"goto {line.where(stop)}" for stop in route)
        line.orders = legs and f"speed {speed_kt:g}, {legs}"
    elif truth.space.kind != "hex":
        for start, end in pairwise([point, *(route or [point])]):
            if land.is_land(start) or land.is_land(end) or land.land_between(start, end):
                raise Refusal("She would cross land. Add waypoints, each after “to”.")
    summary = f"Added the neutral {name} ({unit_class}) at {line.where(point)}"
    summary += f", bound for {line.where(route[-1])}" if route else ""
    return line.edit(
        side, summary, unit=name, text=unit_class, point=point, route=route, speed_kt=speed_kt
    )


def _weather(line: _Line) -> Edit:
    changes = _changes(line.body) if "=" in line.body else {"weather": line.body}
    return line.edit("", f"Changed the weather: {line.body}", changes=changes)


def _limit(line: _Line) -> Edit:
    truth, longest_s = line.truth, limits.GAME_DAYS * 86_400
    shift = re.fullmatch(r"(?i)([+-]?)\s*(.+?)(?:\s+(more|later|less|earlier))?", line.body)
    if shift and (shift[1] or shift[3]):
        seconds = _quantity(truth, shift[2], quantities.duration, "a length of time")
        is_less = shift[1] == "-" or (shift[3] or "").lower() in ("less", "earlier")
        limit_s = truth.limit_s + (-seconds if is_less else seconds)
    else:
        unbounded = truth.model_copy(update={"limit_s": longest_s})
        wanted = "a time such as 1800 or 0600 on 14, nor a change such as 2h more"
        limit_s = _quantity(unbounded, line.body, quantities.time, wanted)
    if limit_s > longest_s:
        raise Refusal(f"A game lasts at most {limits.GAME_DAYS} days.")
    limit_s = -(-limit_s // truth.step_s) * truth.step_s
    summary = f"Moved the time limit to {truth.clock.say_in_full(max(0, limit_s))}"
    return line.edit("", summary, seconds=limit_s)


_READERS: dict[Action, Callable[[_Line], Edit]] = {
    **dict.fromkeys(Action, _on_unit),
    Action.SET: _set,
    Action.ADD: _new_unit,
    Action.PLANT: _new_unit,
    Action.CONTACT: _contact,
    Action.INTEL: _intel,
    Action.TELL: _tell,
    Action.NEUTRAL: _neutral,
    Action.WEATHER: _weather,
    Action.LIMIT: _limit,
}

"""The umpire's edits. They are recorded with a turn's inputs, and so replay like orders."""

from collections.abc import Callable, Iterable
from enum import StrEnum, auto

from game.core.campaign.file import merged
from game.core.common.model import Frozen, added
from game.core.common.text import listing, shorten, squash
from game.core.errors import Refusal
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, Identity, Sighting, UnitState
from game.core.knowledge.events import EventKind
from game.core.knowledge.tracks import Observation
from game.core.lookup.search import section_on_sensor
from game.core.orders import book
from game.core.orders.model import Order
from game.core.rules.fields import Change
from game.core.rules.powers import Part, Powers
from game.core.turns.core_turn import CoreTurn
from game.core.turns.rulings import NEUTRAL, Passer
from game.core.turns.state import ViewpointState
from game.core.view import Unit, unit_id

ALL = "all"
_DOMAINS: dict[str, Domain] = {
    **dict.fromkeys(("submarine", "periscope", "uboat"), Domain.SUBMARINE),
    **dict.fromkeys(("aircraft", "helicopter", "bomber", "fighter"), Domain.AIR),
}


class Action(StrEnum):
    SET = auto()
    ADD = auto()
    REMOVE = auto()
    ORDER = auto()
    BREAK = auto()
    MEND = auto()
    IGNITE = auto()
    TRANSFER = auto()
    PLANT = auto()
    CONTACT = auto()
    INTEL = auto()
    TELL = auto()
    NEUTRAL = auto()
    WEATHER = auto()
    LIMIT = auto()


class Edit(Frozen):
    action: Action
    side: str
    unit: str = ""
    text: str = ""
    """A class, a contact's description, a part, the side to go to, or the message."""
    sensor: str = ""
    point: Point | None = None
    changes: dict[str, str] = {}
    summary: str
    orders: list[Order] = added([])
    seconds: int = added(0)
    """The new time limit, or how long a false contact lasts."""
    radius: float = added(0.0)
    route: list[Point] = added([])
    speed_kt: float = added(0.0)

    @property
    def unit_id(self) -> str:
        return unit_id(self.side, self.unit)


def attempt(turn: CoreTurn, edit: Edit) -> None:
    _EFFECTS[edit.action](turn, edit)


def apply(turn: CoreTurn, edit: Edit) -> None:
    """An edit that no longer fits must not stop the turn."""
    try:
        attempt(turn, edit)
    except Refusal as error:
        turn.record(f"Umpire's edit not made ({edit.summary}): {error}")
    else:
        turn.record(f"Umpire: {edit.summary}")


def give_orders(turn: CoreTurn, edits: Iterable[Edit]) -> None:
    """After the players' own, so that the umpire's prevail and take the next free numbers."""
    for edit in edits:
        for order in edit.orders:
            unit = unit_id(edit.side, order.unit)
            if (found := turn.unit(unit)) and found.in_play:
                known = turn.state.posts[turn.viewpoint(unit)]
                numbered = order.model_copy(update={"number": known.desk.next_number})
                book.enter(known.desk, known.tracks.contacts, numbered)
                text = f"{order.unit} has order {numbered.number} from the umpire: {order.text}."
                turn.tell(unit, EventKind.SIGNAL, text)


def expire_phantoms(turn: CoreTurn) -> None:
    for phantom, until_s in turn.state.rulings.phantoms.items():
        is_due = until_s is not None and until_s <= turn.time_s
        if is_due and (unit := turn.unit(phantom)) and unit.in_play:
            _powers(turn).remove(phantom)
            turn.record(f"The false contact {unit.name} vanishes.")


def _powers(turn: CoreTurn) -> Powers:
    return turn.engine.powers(turn.world, turn)


def _in_play(turn: CoreTurn, edit: Edit) -> Unit:
    unit = turn.unit(edit.unit_id)
    if unit is None or not unit.in_play:
        raise Refusal(f"{edit.unit} is out of the game.")
    if not unit.takes_orders:
        raise Refusal("A weapon in flight cannot be changed.")
    return unit


def _set(turn: CoreTurn, edit: Edit) -> None:
    changes: dict[str, str | Point] = {**edit.changes}
    if edit.point:
        changes["position"] = edit.point
    turn.engine.edit(turn.world, edit.unit_id, changes)


def _add(turn: CoreTurn, edit: Edit) -> None:
    assert edit.point
    turn.engine.add_unit(turn.world, edit.side, edit.unit, edit.text, edit.point)


def _plant(turn: CoreTurn, edit: Edit) -> None:
    """A real unit to the enemy's sensors and weapons, under a viewpoint that nobody reads."""
    before = [unit.id for unit in turn.engine.units(turn.world, edit.side)]
    _add(turn, edit)
    for unit in turn.engine.units(turn.world, edit.side):
        if unit.id not in before:
            _powers(turn).disarm(unit.id)
            until_s = turn.time_s + edit.seconds if edit.seconds else None
            turn.state.rulings.phantoms[unit.id] = until_s
    turn.state.posts.setdefault(turn.viewpoint(edit.unit_id), ViewpointState())


def _neutral(turn: CoreTurn, edit: Edit) -> None:
    rulings, table = turn.state.rulings, _powers(turn).neutral_setup
    assert edit.point
    if table is None:
        passer = Passer(
            name=edit.unit,
            description=edit.text,
            point=edit.point,
            route=list(edit.route),
            speed_kt=edit.speed_kt,
        )
        rulings.passers.append(passer)
        return
    if edit.side not in turn.scenario.sides:
        rulings.neutral_side = True
        rulings.setup = merged(rulings.setup, {"sides": {NEUTRAL: table}})
        turn.state.posts[NEUTRAL] = ViewpointState()
        turn.follow_rulings()
    _add(turn, edit)


def _remove(turn: CoreTurn, edit: Edit) -> None:
    rulings = turn.state.rulings
    if edit.side not in turn.scenario.sides:
        rulings.passers = [one for one in rulings.passers if one.name != edit.unit]
        return
    _in_play(turn, edit)
    _powers(turn).remove(edit.unit_id)
    turn.tell(edit.unit_id, EventKind.SIGNAL, f"The umpire takes {edit.unit} out of the game.")


def _transfer(turn: CoreTurn, edit: Edit) -> None:
    unit, sides = _in_play(turn, edit), turn.scenario.sides
    if unit.state != UnitState.ACTIVE or turn.is_phantom(unit.id):
        raise Refusal(f"Only a real unit that is on the map can change sides: not {unit.name}.")
    coming = [u for u in turn.fleet(edit.side) if u.parent == unit.name and u.in_play]
    names = [squash(one.name) for one in (unit, *coming)]
    for other in turn.fleet(edit.text):
        if squash(other.name) in names and other.state != UnitState.WITHDRAWN:
            raise Refusal(f"{edit.text} already has a {other.name}.")
    _powers(turn).transfer(unit.id, edit.text)
    for viewpoint in turn.audience(edit.text):
        for contact in list(turn.contacts(viewpoint)):
            if turn.subject_of(viewpoint, contact.track).partition("#")[0] == unit.id:
                turn.forget(viewpoint, contact.track)
    # Where to would tell a third side's secret.
    turn.tell(unit.id, EventKind.DAMAGE, f"{unit.name} is no longer under your command.")
    text = f"{unit.name} comes over from {sides[edit.side].name}, and awaits your orders."
    turn.tell(unit_id(edit.text, unit.name), EventKind.SIGNAL, text)


def _parts_named(turn: CoreTurn, edit: Edit) -> list[Part]:
    _in_play(turn, edit)
    parts, wanted = _powers(turn).parts(edit.unit_id), squash(edit.text)
    if not parts:
        raise Refusal(f"{edit.unit} has no equipment that these rules keep track of.")
    if wanted == ALL and edit.action == Action.MEND:
        return [part for part in parts if not part.by_name_only]
    found = [part for part in parts if squash(part.name) == wanted]
    found = found or [part for part in parts if wanted and wanted in squash(part.name)]
    if len(found) == 1:
        return found
    names = listing([part.name for part in found or parts], "or")
    doubt = "could be" if found else f"is no part of {edit.unit}. Name"
    raise Refusal(f"“{shorten(edit.text)}” {doubt} {shorten(names, 900)}.")


def _break(turn: CoreTurn, edit: Edit) -> None:
    [part] = _parts_named(turn, edit)
    if part.wreck is None:
        raise Refusal(f"{edit.unit} has no working {part.name} left.")
    part.wreck()
    turn.tell(edit.unit_id, EventKind.DAMAGE, f"{edit.unit} has a breakdown: {part.name}.")


def _mend(turn: CoreTurn, edit: Edit) -> None:
    mends = {part.name: part.mend for part in _parts_named(turn, edit) if part.mend}
    if not mends:
        raise Refusal(f"{edit.unit} has nothing of that kind to mend.")
    for mend in mends.values():
        mend()
    turn.tell(edit.unit_id, EventKind.NOTE, f"{edit.unit} has dealt with: {listing(list(mends))}.")


def _ignite(turn: CoreTurn, edit: Edit) -> None:
    _in_play(turn, edit)
    if text := _powers(turn).ignite(edit.unit_id, edit.text):
        turn.tell(edit.unit_id, EventKind.DAMAGE, text)


def _contact(turn: CoreTurn, edit: Edit) -> None:
    # It comes from a real unit, like any other report, or the side would know it for a plant.
    afloat = [unit for unit in turn.fleet(edit.side) if unit.point and not unit.phantom]
    afloat = [unit for unit in afloat if unit.takes_orders and unit.state == UnitState.ACTIVE]
    here = edit.point or (0.0, 0.0)
    near = min(afloat, key=lambda u: turn.space.distance(u.point or here, here), default=None)
    sighting = Sighting(
        time_s=turn.time_s,
        observer=near.name if near and edit.sensor else "intelligence",
        sensor=edit.sensor or "report",
        point=edit.point,
        description=edit.text,
    )
    _file(turn, near.id if near and edit.sensor else edit.side, sighting)


def _intel(turn: CoreTurn, edit: Edit) -> None:
    """True or false, it is made from the umpire's words alone, so the two cannot be told apart."""
    assert edit.point
    space, key = turn.space, ("intelligence", turn.state.turn, len(turn.log))
    away = edit.radius * turn.dice.fixed(*key, "range") ** 0.5 * 0.9
    x, y = space.offset(edit.point, round(360 * turn.dice.fixed(*key, "bearing")), round(away, 2))
    point = (round(x, 4), round(y, 4))
    noun = squash(edit.text.rpartition(" ")[2]).removesuffix("s")
    sighting = Sighting(
        time_s=turn.time_s,
        observer="intelligence",
        sensor="report",
        domain=_DOMAINS.get(noun, Domain.SURFACE),
        point=point if space.kind == "sea" else space.point(space.cell(point)),
        radius=edit.radius,
        identity=Identity.HOSTILE,
        description=edit.text,
    )
    _file(turn, edit.side, sighting)


def _file(turn: CoreTurn, by: str, sighting: Sighting) -> None:
    link = f"planted {turn.state.turn} {len(turn.log)}"
    rule = section_on_sensor(turn.scenario.ruleset, sighting.sensor)
    turn.observe([Observation(by, link, sighting, hold_s=turn.step_s, rule=rule)])


def _tell(turn: CoreTurn, edit: Edit) -> None:
    for side in [edit.side] if edit.side in turn.scenario.sides else turn.scenario.playable:
        turn.tell(side, EventKind.SIGNAL, edit.text)


def _weather(turn: CoreTurn, edit: Edit) -> None:
    new = _powers(turn).set_weather([Change(*pair) for pair in edit.changes.items()])
    if new.setup:
        turn.state.rulings.setup = merged(turn.state.rulings.setup, new.setup)
        turn.follow_rulings()
    turn.announce(f"The weather changes: {listing(new.said)}.")


def _limit(turn: CoreTurn, edit: Edit) -> None:
    if edit.seconds <= turn.time_s:
        raise Refusal("That time has passed. `/umpire declare` ends a game now.")
    turn.state.rulings.limit_s = edit.seconds
    turn.follow_rulings()
    turn.announce(f"The umpire moves the time limit to {turn.clock.say_in_full(edit.seconds)}.")


_EFFECTS: dict[Action, Callable[[CoreTurn, Edit], object]] = {
    Action.SET: _set,
    Action.ADD: _add,
    Action.REMOVE: _remove,
    Action.ORDER: _in_play,
    Action.BREAK: _break,
    Action.MEND: _mend,
    Action.IGNITE: _ignite,
    Action.TRANSFER: _transfer,
    Action.PLANT: _plant,
    Action.CONTACT: _contact,
    Action.INTEL: _intel,
    Action.TELL: _tell,
    Action.NEUTRAL: _neutral,
    Action.WEATHER: _weather,
    Action.LIMIT: _limit,
}

"""Commands taking effect. The staff passed them, but things may have changed since."""

from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.core.orders.model import HELM, Command
from game.rulesets.swwas.engine import formations, written_plots
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import OPERATIONS, Base, Boat, Force, Ship
from game.rulesets.swwas.tactics.doctrine import adopt, amended, speed_ordered
from game.rulesets.swwas.tactics.routes import is_free


def obey(ctx: StepContext, element: Force | Boat | Base, command: Command) -> None:
    if isinstance(element, Force):
        element.battle_orders = amended(element.battle_orders, command)
    if adopt(element.doctrine, command) or not isinstance(element, Force):
        return
    try:
        if command.verb in _ORDERS:
            _ORDERS[command.verb](ctx, element, command)
        elif command.subject == HELM:
            _take_the_helm(ctx, element, command)
    except Refusal as error:
        text = f"{element.name} cannot {command.text}: {error}"
        ctx.fail(element, text, "2.5", instead=["abort"] * element.on_voyage)
        if command.task:
            ctx.turn.cancel_task(element.id)


def _take_the_helm(ctx: StepContext, force: Force, command: Command) -> None:
    if force.on_voyage and not is_free(ctx.theatre, force):
        raise Refusal("it is bound to its plot.")
    if not force.on_voyage and command.verb in OPERATIONS:
        raise Refusal(f"that needs the {OPERATIONS[command.verb]} mission.")
    if force.escorts:
        leader = ctx.leader(force)
        if leader is not force and force.bound:
            delay = ctx.book.figure("passage", "turns plotted ahead")
            force.plot = written_plots.forecast(ctx, leader, delay)
        force.escorts, force.mission = "", Mission.INTERCEPT


def _speed(ctx: StepContext, force: Force, command: Command) -> None:
    if force.on_voyage and force.mission != Mission.ABORT and not is_free(ctx.theatre, force):
        raise Refusal("its speed is part of its plot.")
    force.speed = speed_ordered(ctx.book, command)


def _escort(ctx: StepContext, force: Force, command: Command) -> None:
    led = ctx.world.force(force.side, command.word("force"))
    if led and led.escorts:
        led = ctx.world.force(force.side, led.escorts)
    if led is None or led is force:
        raise Refusal("there is no such force to follow.")
    if (force.on_voyage and not is_free(ctx.theatre, force)) or force.has_transports:
        raise Refusal("it has a voyage of its own.")
    force.mission, force.escorts, force.legs = Mission.ESCORT, led.name, []
    for other in ctx.forces(force.side):
        if other.escorts == force.name:
            other.escorts = led.name


def _abort(ctx: StepContext, force: Force, command: Command) -> None:
    if not ctx.theatre.nearest_port(force.cell, force.side):
        raise Refusal("it can reach no port.")
    port = written_plots.abort(ctx, force)
    ctx.tell(force, EventKind.NOTE, f"{force.name} aborts, and makes for {port}.", "2.5")


def _mission(ctx: StepContext, force: Force, command: Command) -> None:
    mission = Mission(command.word("mission"))
    if mission == force.mission:
        return
    if not is_free(ctx.theatre, force):
        raise Refusal("it is not idle in port.")
    if mission == Mission.RAID and any(f.mission == Mission.RAID for f in ctx.forces(force.side)):
        raise Refusal("a side may have only one raider.")
    if mission != Mission.TRANSPORT and force.has_transports:
        raise Refusal("it has transports.")
    force.mission, force.escorts, force.legs, force.plot = mission, "", [], []
    force.bound = False


def _ship(force: Force, command: Command) -> Ship:
    if not (ship := force.ship(command.word("ship"))):
        raise Refusal("the ship is no longer with it.")
    return ship


def _receiver(ctx: StepContext, force: Force, command: Command, ships: list[Ship]) -> Force:
    into = ctx.world.force(force.side, command.word("force"))
    if into is None or into is force or into.cell != force.cell or force.state != UnitState.ACTIVE:
        raise Refusal("they are not in the same zone.")
    same_plot = into.on_voyage and into.legs == force.legs
    if force.on_voyage and not (is_free(ctx.theatre, force) or same_plot):
        raise Refusal("its ships are bound to their plot.")
    if not into.on_voyage and any(ship.type == "TR" for ship in ships):
        raise Refusal("transports need a transport mission.")
    return into


def _detach(ctx: StepContext, force: Force, command: Command) -> None:
    ship = _ship(force, command)
    into = _receiver(ctx, force, command, [ship]) if command.has("force") else None
    if into and len(force.ships) == 1:
        formations.merge(ctx, force, into)
    elif into:
        force.ships.remove(ship)
        into.ships.append(ship)
        for one in (force, into):
            ctx.remove_wrecks(one)
    elif len(force.ships) == 1:
        raise Refusal("it is the only ship.")
    else:
        into = formations.split(ctx, force, [ship])
    text = f"{ship.name} leaves {force.name}, and now answers to “{into.name}”."
    ctx.tell(into, EventKind.NOTE, text, "2.4")


def _join(ctx: StepContext, force: Force, command: Command) -> None:
    into = _receiver(ctx, force, command, force.ships)
    formations.merge(ctx, force, into)
    ctx.tell(into, EventKind.NOTE, f"{force.name} joins {into.name}.", "2.4")


def _tow(ctx: StepContext, force: Force, command: Command) -> None:
    if not command.has("ship"):
        for ship in force.ships:
            ship.towed_by = ""
        return
    ship, built = _ship(force, command), ctx.book.ships
    busy = [one.towed_by for one in force.ships]
    tugs = [
        one
        for one in force.ships
        if one.way
        and one.name not in busy
        and 2 * built[one.of].boxes["hull"] >= built[ship.of].boxes["hull"]
    ]
    if ship.way or ship.towed_by or not tugs:
        raise Refusal("only a stopped ship can be towed, by one at least half her size.")
    ship.towed_by = min(tugs, key=lambda one: built[one.of].points).name
    ctx.tell(force, EventKind.NOTE, f"{ship.towed_by} takes {ship.name} in tow.", "19.4")


def _scuttle(ctx: StepContext, force: Force, command: Command) -> None:
    ship = _ship(force, command)
    ship.boxes["hull"] = 0
    ctx.tell(force, EventKind.NOTE, f"{ship.name} is scuttled.", "2.9")
    ctx.remove_wrecks(force)


_ORDERS = {
    "speed": _speed,
    "escort": _escort,
    "abort": _abort,
    "mission": _mission,
    "detach": _detach,
    "join": _join,
    "tow": _tow,
    "scuttle": _scuttle,
}

"""Commands taking effect. The staff passed them, but things may have changed since."""

from game.core.errors import Refusal
from game.core.orders.model import HELM, Command
from game.rulesets.swwas import doctrine
from game.rulesets.swwas.phases import forming, plotting
from game.rulesets.swwas.phases.watch import Watch
from game.rulesets.swwas.world import Base, Boat, Force, Ship

CARGO_MISSIONS = {
    "unload": "transport",
    "load": "transport",
    "bombard": "bombardment",
    "lay": "minelaying",
    "minesweep": "minesweeping",
}


def is_free(watch: Watch, force: Force) -> bool:
    """It may be plotted afresh: at the start, on arrival, or idle in its own port (2.5)."""
    return not force.bound or (watch.in_port(force) and not force.legs and not any(force.plot))


def obey(watch: Watch, post: Force | Boat | Base, command: Command) -> None:
    if doctrine.adopt(post.doctrine, command) or not isinstance(post, Force):
        return
    try:
        if command.verb in _ORDERS:
            _ORDERS[command.verb](watch, post, command)
        elif command.subject == HELM:
            _take_the_helm(watch, post, command)
    except Refusal as error:
        watch.tell(post, "refused", f"{post.name} cannot {command.text}: {error}", "2.5")
        if command.task:
            watch.turn.cancel_task(post.id)


def _take_the_helm(watch: Watch, force: Force, command: Command) -> None:
    if force.on_voyage and not is_free(watch, force):
        raise Refusal("it is bound to its plot.")
    if not force.on_voyage and command.verb in CARGO_MISSIONS:
        raise Refusal(f"that needs the {CARGO_MISSIONS[command.verb]} mission.")
    if force.escorts:
        leader = watch.leader(force)
        if leader is not force and force.bound:
            delay = watch.book.figure("passage", "turns plotted ahead")
            force.plot = plotting.forecast(watch, leader, delay)
        force.escorts, force.mission = "", "intercept"


def _speed(watch: Watch, force: Force, command: Command) -> None:
    if force.on_voyage and force.mission != "abort" and not is_free(watch, force):
        raise Refusal("its speed is part of its plot.")
    force.speed = doctrine.speed_ordered(watch.book, command)


def _escort(watch: Watch, force: Force, command: Command) -> None:
    led = watch.world.force(force.side, command.word("force"))
    if led and led.escorts:
        led = watch.world.force(force.side, led.escorts)
    if led is None or led is force:
        raise Refusal("there is no such force to follow.")
    if (force.on_voyage and not is_free(watch, force)) or any(s.type == "TR" for s in force.ships):
        raise Refusal("it has a voyage of its own.")
    force.mission, force.escorts, force.legs = "escort", led.name, []
    for other in watch.forces(force.side):
        if other.escorts == force.name:
            other.escorts = led.name


def _abort(watch: Watch, force: Force, command: Command) -> None:
    if not watch.theatre.nearest_port(force.cell, force.side):
        raise Refusal("it can reach no port.")
    watch.tell(
        force, "note", f"{force.name} aborts, and makes for {plotting.abort(watch, force)}.", "2.5"
    )


def _mission(watch: Watch, force: Force, command: Command) -> None:
    mission = command.word("mission")
    if mission == force.mission:
        return
    if not is_free(watch, force):
        raise Refusal("it is not idle in port.")
    if mission == "raid" and any(f.mission == "raid" for f in watch.forces(force.side)):
        raise Refusal("a side may have only one raider.")
    if mission != "transport" and any(ship.type == "TR" for ship in force.ships):
        raise Refusal("it has transports.")
    changed = Force.model_validate(force.model_dump() | {"mission": mission})
    force.mission, force.escorts, force.legs, force.plot = changed.mission, "", [], []
    force.bound = False


def _ship(force: Force, command: Command) -> Ship:
    if not (ship := force.ship(command.word("ship"))):
        raise Refusal("the ship is no longer with it.")
    return ship


def _receiver(watch: Watch, force: Force, command: Command, ships: list[Ship]) -> Force:
    into = watch.world.force(force.side, command.word("force"))
    if into is None or into is force or into.cell != force.cell or force.state != "active":
        raise Refusal("they are not in the same zone.")
    same_plot = into.on_voyage and into.legs == force.legs
    if force.on_voyage and not (is_free(watch, force) or same_plot):
        raise Refusal("its ships are bound to their plot.")
    if not into.on_voyage and any(ship.type == "TR" for ship in ships):
        raise Refusal("transports need a transport mission.")
    return into


def _detach(watch: Watch, force: Force, command: Command) -> None:
    ship = _ship(force, command)
    into = _receiver(watch, force, command, [ship]) if command.has("force") else None
    if into and len(force.ships) == 1:
        forming.merge(watch, force, into)
    elif into:
        force.ships.remove(ship)
        into.ships.append(ship)
        for one in (force, into):
            watch.remove_wrecks(one)
    elif len(force.ships) == 1:
        raise Refusal("it is the only ship.")
    else:
        into = forming.split(watch, force, [ship])
    watch.tell(
        into, "note", f"{ship.name} leaves {force.name}, and now answers to “{into.name}”.", "2.4"
    )


def _join(watch: Watch, force: Force, command: Command) -> None:
    into = _receiver(watch, force, command, force.ships)
    forming.merge(watch, force, into)
    watch.tell(into, "note", f"{force.name} joins {into.name}.", "2.4")


def _tow(watch: Watch, force: Force, command: Command) -> None:
    if not command.has("ship"):
        for ship in force.ships:
            ship.towed_by = ""
        return
    ship, built = _ship(force, command), watch.book.ships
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
    watch.tell(force, "note", f"{ship.towed_by} takes {ship.name} in tow.", "19.4")


def _scuttle(watch: Watch, force: Force, command: Command) -> None:
    ship = _ship(force, command)
    ship.boxes["hull"] = 0
    watch.tell(force, "note", f"{ship.name} is scuttled.", "2.9")
    watch.remove_wrecks(force)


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

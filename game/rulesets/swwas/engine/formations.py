"""Splitting and merging task forces: detachments, cripples and stragglers (2.4, 19.5)."""

from game.core.common.text import squash
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.swwas.engine import written_plots
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.formulas.tally import Tally
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import Force, Leg, LegKind, Ship


def split(ctx: StepContext, force: Force, ships: list[Ship]) -> Force:
    """A new force, with the mission, plot and doctrine of the old.

    A force named after a ship keeps its name with her, so then it is the others who are renamed.
    """
    rest = [ship for ship in force.ships if ship.name not in [s.name for s in ships]]
    flagship_leaves = force.name in [ship.name for ship in ships]
    world, name = ctx.world, (rest if flagship_leaves else ships)[0].name
    world.forces = [
        f
        for f in world.forces
        if (f.side, f.name, f.state) != (force.side, name, UnitState.WITHDRAWN)
    ]
    taken = [squash(element.name) for element in world.elements if element.side == force.side]
    names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
    force.ships = rest
    new = force.model_copy(update={"ships": []}).model_copy(deep=True)
    new.name = next(one for one in names if squash(one) not in taken)
    new.ships, new.description = ships, f"{ships[0].of} class"
    new.mission = Mission.INTERCEPT if new.mission == Mission.RAID else new.mission
    world.forces.append(new)
    if flagship_leaves:
        force.name, new.name = new.name, force.name
        _follow_renamed(ctx, force, new.name)
    for one in (force, new):
        ctx.remove_wrecks(one)
    return new


def _follow_renamed(ctx: StepContext, force: Force, was: str) -> None:
    for other in ctx.forces(force.side):
        other.escorts = force.name if other.escorts == was else other.escorts
        other.strayed_from = force.name if other.strayed_from == was else other.strayed_from
    text = f"The rest of {was}'s force now answers to “{force.name}”."
    ctx.tell(force, EventKind.NOTE, text, "2.4")


def _pass_orders_on(ctx: StepContext, flagship: Force, rest: Force) -> None:
    """The ships that can keep up go on with what the whole force was doing."""
    book = ctx.turn.order_book(flagship.id)
    if book is ctx.turn.order_book(rest.id):
        for standing in book.standing:
            if standing.order.unit == flagship.name:
                standing.order = standing.order.model_copy(update={"unit": rest.name})
        book.standing = list(book.standing)


def merge(ctx: StepContext, force: Force, into: Force) -> None:
    into.ships += force.ships
    force.ships, force.state, force.escorts = [], UnitState.WITHDRAWN, into.name
    for escort in ctx.forces(force.side):
        if escort.escorts == force.name:
            escort.escorts = into.escorts or into.name
            if escort is into:
                escort.escorts, escort.mission = "", Mission.INTERCEPT


def shed_cripples(ctx: StepContext, time_s: int) -> None:
    """Ships that damage or want of fuel has left unable to keep up go home by themselves."""
    for force in ctx.forces():
        if not force.doctrine.detach_cripples or ctx.in_port(force):
            continue
        tugs = [ship.towed_by for ship in force.ships]
        wanted = min(ctx.leader(force).speed, *(ctx.book.ships[s.of].speed for s in force.ships))
        slow = [s for s in force.ships if s.way < wanted and not s.towed_by and s.name not in tugs]
        best = max(ship.way for ship in force.ships)
        for ship in [ship for ship in slow if ship.way < best]:
            is_flagship = ship.name == force.name
            cripple = split(ctx, force, [ship])
            if is_flagship:
                _pass_orders_on(ctx, cripple, force)
            cripple.doctrine.stance, cripple.doctrine.detach_cripples = "avoid", False
            port = written_plots.abort(ctx, cripple)
            text = f"{ship.name} cannot keep up with {force.name}, and is left to make for {port}."
            text = text if port else f"{ship.name} drops astern."
            ctx.tell(cripple, EventKind.NOTE, text, "2.4", time_s=time_s)


def straggle(ctx: StepContext) -> None:
    for force in ctx.forces():
        transports = [ship for ship in force.ships if ship.type == "TR"]
        enough = len(transports) >= ctx.book.figure("special", "transports needed to straggle")
        if not enough or ctx.in_port(force) or not force.on_voyage:
            continue
        env, rolls = ctx.environment(force), ctx.rolls("straggle", force.id)
        tally = Tally(ctx.book, "straggling", "19.5").weather(env.weather)
        tally.add("night", env.night).add("attacked this turn", force.id in ctx.engaged)
        if (roll := rolls.two()) >= tally.needs:
            stray = split(ctx, force, [rolls.pick(transports)])
            stray.strayed_from = force.name
            stray.legs.insert(0, Leg(kind=LegKind.STAY, turns=-ctx.number - 1))
            text = f"{stray.name} straggles from {force.name}."
            ctx.tell(stray, EventKind.NOTE, text, "19.5", tally.rolled(roll, True))


def rejoin(ctx: StepContext) -> None:
    for stray in ctx.forces():
        convoy = ctx.world.force(stray.side, stray.strayed_from)
        waiting = stray.legs and stray.legs[0].kind == LegKind.STAY
        if convoy and convoy.cell == stray.cell and not waiting:
            ctx.tell(convoy, EventKind.NOTE, f"{stray.name} rejoins {convoy.name}.", "19.5")
            merge(ctx, stray, convoy)

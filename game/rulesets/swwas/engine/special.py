"""Special Operations, in the order of rule 3.2."""

from collections.abc import Callable

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.damage import emergency_repairs
from game.rulesets.swwas.engine.deploy import squadrons
from game.rulesets.swwas.engine.flying import squadron_at
from game.rulesets.swwas.engine.raids import hit_the_shore
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.setup import Mission, Weather
from game.rulesets.swwas.state import PARTS_OF_A_BOX, Boat, Force, Leg, LegKind, Minefield, Ship

_CALM_ENOUGH_TO_OIL = (Weather.CLEAR, Weather.CLOUDY, Weather.RAIN)


def operate(ctx: StepContext) -> None:
    for force in ctx.forces():
        if not ctx.world.engagement_of(force):
            operate_force(ctx, force)
    for boat in ctx.boats():
        _tend(ctx, boat)
    _reinforce(ctx)


def operate_force(ctx: StepContext, force: Force) -> None:
    """One that has joined battle does this afterwards, with what it has left."""
    _start_unloading(ctx, force)
    if ctx.is_working(force, *_WORK):
        leg = force.legs[0]
        force.work += 1
        done = _WORK[leg.kind](ctx, force)
        if done or 0 < leg.turns <= force.work or 0 < -leg.turns <= ctx.number:
            force.legs.pop(0)
            force.work = 0
    _mend(ctx, force)
    _replenish(ctx, force)
    _note_arrival(ctx, force)


def _start_unloading(ctx: StepContext, force: Force) -> None:
    wanted = ctx.theatre.objectives(force.side, "deliver", force.cell)
    if wanted and not force.legs and any(ship.cargo for ship in force.ships):
        force.mission, force.legs, force.work = Mission.TRANSPORT, [Leg(kind=LegKind.UNLOAD)], 0
        force.plot, force.escorts, force.bound = [], "", True


def _bombard(ctx: StepContext, force: Force) -> bool:
    book = ctx.book
    most = book.figure("special", "turns of bombardment")
    able = [s for s in force.ships if s.bombardments < most and _bombardment_dice(s)]
    if able and not ctx.environment(force).foul:
        rolls, dice = ctx.rolls("bombard", force.id), sum(map(_bombardment_dice, able))
        hits = rolls.hits(dice, book.figure("special", "bombardment hits on"))
        for ship in able:
            ship.bombardments += 1
        text = f"{force.name} bombards: {counted(hits, 'hit')} from {dice} dice."
        ctx.tell(force, EventKind.RESULT, text, "19.1")
        ctx.turn.used("bombardment")
        hit_the_shore(ctx, force, force.cell, hits, rolls, "shelled from the sea")
    else:
        why = "the weather is too foul" if able else "it has no shells left for that"
        ctx.fail(force, f"{force.name} does not bombard: {why}.", "19.1", instead=["abort"])
    return all(ship.bombardments >= most for ship in able)


def _bombardment_dice(ship: Ship) -> int:
    return ship.boxes["primary"] + ship.boxes["secondary"] // 2


def _lay(ctx: StepContext, layer: Force | Boat) -> bool:
    carrying: list[Ship] | list[Boat] = layer.ships if isinstance(layer, Force) else [layer]
    loaded = [one for one in carrying if one.mines]
    if not loaded or not ctx.theatre.can_be_mined(layer.cell):
        why = "this zone cannot be mined" if loaded else "it has none left"
        ctx.fail(layer, f"{layer.name} cannot lay mines: {why}.", "18.3", instead=["abort"])
        return True
    layer.work -= ctx.environment(layer).foul
    if layer.work < ctx.book.figure("special", "turns to lay a field"):
        return False
    for one in loaded:
        one.mines -= 1
    ctx.world.minefields.append(Minefield(side=layer.side, cell=layer.cell, fields=len(loaded)))
    text = f"{layer.name} lays {counted(len(loaded), 'minefield')}"
    ctx.tell(layer, EventKind.NOTE, f"{text} in {ctx.theatre.zone(layer.cell)}.", "18.3")
    ctx.turn.used("minelaying")
    return True


def _sweep(ctx: StepContext, force: Force) -> bool:
    """Without a stated time it goes on until the zone is clear."""
    world, swept = ctx.world, 0
    if ctx.environment(force).foul:
        return False
    sweepers = sum(ship.type == "MS" for ship in force.ships)
    cuts = ctx.rolls("sweep", force.id).hits(
        sweepers, ctx.book.figure("special", "sweeps a field on")
    )
    here = [one for one in world.minefields if one.cell == force.cell and one.side != force.side]
    for field in here:
        cut = min(cuts - swept, field.fields)
        field.fields, field.known, swept = field.fields - cut, True, swept + cut
    world.minefields = [field for field in world.minefields if field.fields]
    clear = not any(field.fields for field in here)
    if swept or clear:
        ctx.turn.used("minesweeping")
        text = f"{force.name} sweeps {counted(swept, 'minefield')}"
        text += f" in {ctx.theatre.zone(force.cell)}{', which is clear' * clear}."
        ctx.tell(force, EventKind.NOTE, text, "18.3")
    return clear or not sweepers


def _cargo_is_due(ctx: StepContext, force: Force) -> bool:
    in_port = ctx.in_port(force)
    if not in_port and ctx.environment(force).foul:
        force.work -= 1
        return False
    rate = "turns a cargo point " + ("in port" if in_port else "over a beach")
    return force.work % ctx.book.figure("special", rate) == 0


def _unload(ctx: StepContext, force: Force) -> bool:
    laden = [ship for ship in force.ships if ship.cargo]
    wanted = ctx.theatre.objectives(force.side, "deliver", force.cell)
    if not wanted:
        ctx.tell(force, EventKind.TASK, f"{force.name}'s cargo is not wanted here.", "19.2")
        return True
    if laden and _cargo_is_due(ctx, force):
        ledger, name = ctx.world.ledgers[force.side], f"cargo for {wanted[0].place}"
        for ship in laden:
            ship.cargo -= 1
        ledger.cargo += len(laden)
        bonus = ledger.objectives.get(name, 0) + len(laden) * wanted[0].points
        ledger.objectives[name] = min(wanted[0].most, bonus)
        text = f"{force.name} lands {counted(len(laden), 'cargo point')} at {wanted[0].place}."
        ctx.tell(force, EventKind.NOTE, text, "19.2")
        ctx.turn.used("unloading")
    return not any(ship.cargo for ship in laden)


def _load(ctx: StepContext, force: Force) -> bool:
    port = ctx.theatre.port_at(force.cell, force.side)
    if not (port and ctx.theatre.chart.ports[port].cargo):
        ctx.tell(force, EventKind.TASK, f"There is no cargo here for {force.name}.", "19.2")
        return True
    light = [ship for ship in force.ships if ship.cargo < ctx.book.ships[ship.of].cargo]
    if light and _cargo_is_due(ctx, force):
        for ship in light:
            ship.cargo += 1
        ctx.tell(
            force,
            EventKind.NOTE,
            f"{force.name} loads {counted(len(light), 'cargo point')}.",
            "19.2",
        )
    return all(ship.cargo == ctx.book.ships[ship.of].cargo for ship in light)


_WORK: dict[LegKind, Callable[[StepContext, Force], bool]] = {
    LegKind.BOMBARD: _bombard,
    LegKind.LAY: _lay,
    LegKind.MINESWEEP: _sweep,
    LegKind.UNLOAD: _unload,
    LegKind.LOAD: _load,
    LegKind.STAY: lambda ctx, force: False,
}


def _mend(ctx: StepContext, force: Force) -> None:
    gale = ctx.environment(force).weather == Weather.GALE
    for ship in force.ships:
        rolls = ctx.rolls("repair", force.side, ship.name)
        for news in emergency_repairs(ctx.book, ship, rolls, ctx.date):
            ctx.tell(force, EventKind.NOTE, news, "14.3")
        if ship.towed_by and (gale or ship.way):
            ship.towed_by = ""
            ctx.tell(
                force,
                EventKind.NOTE,
                f"{ship.name}'s tow {'parts' if gale else 'is cast off'}.",
                "19.4",
            )


def _replenish(ctx: StepContext, force: Force) -> None:
    book = ctx.book

    def room(ship: Ship) -> int:
        return book.ships[ship.of].fuel_boxes * PARTS_OF_A_BOX - (ship.fuel or 0)

    if ctx.in_port(force) and not force.entered:
        major = ctx.theatre.in_major_port(force.cell, force.side)
        if any(map(room, force.ships)):
            ctx.tell(force, EventKind.NOTE, f"{force.name} refuels{' and rearms' * major}.", "19.3")
        for ship in force.ships:
            built = book.ships[ship.of]
            ship.fuel = built.fuel_boxes * PARTS_OF_A_BOX or None
            if major:
                ship.torpedoes, ship.reloads = ship.boxes["torpedoes"], int(built.long_lance)
                ship.mines, ship.bombardments = built.spec.mines, 0
    elif force.entered <= 1 and ctx.environment(force).weather in _CALM_ENOUGH_TO_OIL:
        for oiler in [ship for ship in force.ships if ship.oil]:
            left = min(oiler.oil, book.figure("special", "boxes passed a turn") * PARTS_OF_A_BOX)
            thirsty = [s for s in ctx.ships(ctx.leader(force)) if room(s) >= PARTS_OF_A_BOX]
            for ship in sorted(thirsty, key=lambda ship: ship.fuel or 0):
                passed = min(left, room(ship))
                ship.fuel = (ship.fuel or 0) + passed
                oiler.oil, left = oiler.oil - passed, left - passed
            if thirsty:
                ctx.turn.used("oiler")
                ctx.tell(force, EventKind.NOTE, f"{oiler.name} passes fuel at sea.", "19.3")


def _note_arrival(ctx: StepContext, force: Force) -> None:
    if force.mission == Mission.ABORT and not force.legs and ctx.in_port(force):
        force.mission = Mission.TRANSPORT if force.has_transports else Mission.INTERCEPT
    if ctx.turn.is_phantom(force.id):
        return
    scored = ctx.world.ledgers[force.side].objectives
    for objective in ctx.theatre.objectives(force.side, "reach", force.cell):
        for ship in force.ships:
            counts = not objective.types or ship.type in objective.types
            if counts and objective.place not in ship.reached:
                ship.reached.append(objective.place)
                name = f"ships reaching {objective.place}"
                scored[name] = min(objective.most, scored.get(name, 0) + objective.points)
                ctx.tell(
                    force, EventKind.NOTE, f"{ship.name} has reached {objective.place}.", "2.10"
                )


def _tend(ctx: StepContext, boat: Boat) -> None:
    task = ctx.turn.task(boat.id)
    laying = task and task.command.verb == "lay" and not boat.entered
    boat.work = boat.work + 1 if laying else 0
    if laying and _lay(ctx, boat):
        ctx.turn.finish(boat.id, f"{boat.name} is free for new orders.", time_s=ctx.now_s)
    if not boat.entered and ctx.theatre.in_major_port(boat.cell, boat.side):
        built = ctx.book.boats[boat.of]
        boat.salvos, boat.mines = max(boat.salvos, built.salvos), max(boat.mines, built.mines)


def _reinforce(ctx: StepContext) -> None:
    world, end_s = ctx.world, ctx.turn.time_s + TURN_S
    for mover in [*world.forces, *world.boats]:
        if mover.state == UnitState.WAITING and mover.arrives_s <= end_s:
            mover.state = UnitState.ACTIVE
            text = f"{mover.name} comes under your command in {ctx.theatre.zone(mover.cell)}."
            ctx.tell(mover, EventKind.TASK, text, "19.6")
    for base, plan in zip(world.bases, ctx.setup.bases, strict=False):
        for due in plan.replacements:
            if ctx.turn.time_s < due.hour * 3600 <= end_s:
                for new in squadrons(ctx.book, due.air, plan.quality):
                    squadron_at(base, new).hangar += new.ready
                    text = f"{base.name} receives {words.steps([new.type] * new.ready)}."
                    ctx.tell(base, EventKind.NOTE, text, "19.6")
    for base in world.bases:
        base.runway = min(base.runway + 1, ctx.book.figure("special", "runway boxes"))

"""Submarine attacks, ASW and submarine movement (15)."""

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Fire, Workings
from game.core.rules.rolls import Rolls
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import ESCORTS, TYPE_NAMES
from game.rulesets.swwas.engine import movement, sightings, written_plots
from game.rulesets.swwas.engine.air_combat import flying
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.flying import Sky
from game.rulesets.swwas.engine.raids import by_priority
from game.rulesets.swwas.engine.sightings import Report
from game.rulesets.swwas.formulas.tally import Tally
from game.rulesets.swwas.state import Boat, Force, LegKind, zones_this_turn

_BOAT = Report("submarine")


def attack(sky: Sky) -> None:
    ctx = sky.ctx
    for boat in ctx.boats():
        for force in ctx.leaders(ctx.enemy_of(boat.side)):
            crossed = force.trail[-force.entered :] if force.entered else [force.cell]
            safe = ctx.theatre.in_major_port(boat.cell, force.side)
            if boat.cell in crossed and boat.state == force.state == UnitState.ACTIVE and not safe:
                _stalk(sky, boat, force)
    first, second = ctx.setup.nations
    for one in ctx.boats(first):
        for other in ctx.boats(second):
            if one.cell == other.cell and one.state == UnitState.ACTIVE:
                _duel(ctx, one, other)


def move(ctx: StepContext) -> None:
    for boat in ctx.boats():
        boat.entered = 0
        if boat.id not in ctx.engaged:
            zones = zones_this_turn(ctx.book.boats[boat.of].speed, ctx.number)
            for cell in written_plots.steer(ctx, boat, boat.cell, zones, 0):
                movement.enter(boat, cell)


def _contact(ctx: StepContext, boat: Boat, speeds: list[float]) -> Tally:
    nation = ctx.book.boats[boat.of].nation
    return formulas.submarine_contact(ctx.environment(boat), nation, boat.ace, boat.radar, speeds)


def _stalk(sky: Sky, boat: Boat, force: Force) -> None:
    ctx = sky.ctx
    rolls, ships = ctx.rolls("submarine", boat.id, force.id), ctx.ships(force)
    tally = _contact(ctx, boat, [force.entered] * len(ships))
    total = rolls.two() + tally.total
    track = ""
    if total >= ctx.book.figure("submarine_contact", "needs"):
        ctx.turn.used("periscope")
        report = sightings.on_force(ctx, force, rolls) or Report("ships")
        # The boat sees the force pass, not where it ends the turn.
        passing = force.model_copy(update={"cell": boat.cell})
        seen = sightings.observation(ctx, boat, passing, "periscope", "15.3", report, tally.known())
        ctx.turn.observe([seen])
        track = sightings.label(ctx, boat, force)
    if _is_detected(sky, boat, force, rolls):
        return
    screened = any(ship.type in ESCORTS for ship in ships)
    if track and _may_fire(ctx, boat) and formulas.firing_solution(ctx.book, total, screened):
        _fire(ctx, boat, force, track, rolls)


def _may_fire(ctx: StepContext, boat: Boat) -> bool:
    able = boat.salvos > 0 and boat.id not in ctx.engaged and not ctx.environment(boat).foul
    return able and boat.doctrine.torpedo_hexes is not None


def _is_detected(sky: Sky, boat: Boat, force: Force, rolls: Rolls) -> bool:
    ctx, theatre = sky.ctx, sky.ctx.theatre
    company, ships, env = ctx.company(force), ctx.ships(force), ctx.environment(force, boat.cell)
    covering = [p for p in sky.asw if any(p.covers is one for one in company)]
    in_port = theatre.port_at(boat.cell, force.side)
    hunt = formulas.Hunt(
        escorts=sum(one.screen for one in company),
        aircraft=sum(len(flying(patrol.flyers)) for patrol in covering),
        ace=boat.ace,
        water="minor port" if in_port else "shallow water" * theatre.is_shallow(boat.cell),
    )
    if not (hunt.escorts or hunt.aircraft):
        return False
    patrol = formulas.asw_patrol(env, hunt, any(ship.radar for ship in ships), force.entered)
    if (first := rolls.two()) != 12 and first < patrol.needs:
        return False
    pack = sum(other.cell == boat.cell for other in ctx.boats(boat.side))
    kill = formulas.asw_attack(env, hunt, ships[0].nation, ctx.book.boats[boat.of].nation, pack)
    roll = 12 if first == 12 else rolls.two()
    sunk = roll == 12 or roll >= kill.needs
    ctx.turn.used("ASW")
    ctx.engaged.append(boat.id)
    seen = sightings.observation(
        ctx, force, boat, "ASW patrol", "15.4", _BOAT, patrol.known(), sunk
    )
    ctx.turn.observe([seen])
    text = f"{force.name}'s escort {'sinks' if sunk else 'drives off'} a submarine"
    where = f" in {theatre.zone(boat.cell)}."
    ctx.tell(force, EventKind.RESULT, text + where, "15.5", kill.known(), kill.rolled(roll, sunk))
    fate = "is sunk by depth charges" if sunk else "is hunted, and forced deep"
    ctx.tell(
        boat, EventKind.DAMAGE if sunk else EventKind.ATTACK, f"{boat.name} {fate}{where}", "15.5"
    )
    if sunk:
        ctx.sink_boat(boat)
    return True


def _salvo(
    ctx: StepContext, boat: Boat, target: str, tally: Tally, rolls: Rolls
) -> tuple[int, Workings]:
    built, date = ctx.book.boats[boat.of], ctx.date
    factor = formulas.boat_factor(ctx.book, boat.of, built, target, date.year, date.month)
    roll = rolls.die(10) - 1
    hits = ctx.book.hits("torpedo_fire", factor, roll + tally.total)
    boat.salvos -= 1
    ctx.engaged.append(boat.id)
    ctx.turn.used("submarine torpedo")
    return hits, tally.rolled(roll, hits > 0)


def _fire(ctx: StepContext, boat: Boat, force: Force, track: str, rolls: Rolls) -> None:
    book, company = ctx.book, ctx.company(force)
    ship = by_priority(book, ctx.ships(force), boat.doctrine.priority)[0]
    in_tow = bool(ship.towed_by) or any(one.towed_by == ship.name for one in ctx.ships(force))
    stopped = not ship.way or in_tow or ctx.is_working(force, LegKind.LOAD, LegKind.UNLOAD)
    shot, large = formulas.Shot(0, ship.type, stopped=stopped), book.ships[ship.of].cargo == 3
    tally = formulas.torpedo(
        ctx.environment(boat), shot, force.entered, large, submarine=True, ace=boat.ace
    )
    hits, workings = _salvo(ctx, boat, ship.type, tally, rolls)
    harm = ctx.harm(ship, rolls)
    for _ in range(hits):
        harm.torpedo()
    text = f"{boat.name} fires at a {TYPE_NAMES[ship.type]} of {track}: {counted(hits, 'hit')}."
    contact = ctx.turn.track_of(boat.id, force.id)
    track = contact.track if contact else ""
    ctx.tell(boat, EventKind.RESULT, text, "15.2", workings, track=track, fire=Fire(hits=hits))
    ctx.engaged += [one.id for one in company]
    if hits:
        sightings.sight(ctx, force, boat, "torpedo tracks", "15.2", _BOAT)
        ctx.settle(company, [harm], "12.5", f"A submarine torpedoes a ship of {force.name}.")


def _duel(ctx: StepContext, one: Boat, other: Boat) -> None:
    rolls, totals = ctx.rolls("duel", one.id, other.id), {}
    for boat, quarry in ((one, other), (other, one)):
        modern = ctx.book.boats[boat.of].nation in ("Britain", "USA") and "S-boat" not in boat.of
        tally = _contact(ctx, boat, []).add("British or US boat against a boat", modern)
        if (roll := rolls.two()) >= tally.needs:
            totals[boat.id] = roll + tally.total
            sightings.sight(ctx, boat, quarry, "periscope", "15.6", _BOAT)
    if len(totals) != 1:
        return
    boat, quarry = (one, other) if one.id in totals else (other, one)
    if not (_may_fire(ctx, boat) and formulas.firing_solution(ctx.book, totals[boat.id], True)):
        return
    tally = formulas.torpedo(
        ctx.environment(boat), formulas.Shot(0, "TB"), 0, submarine=True, ace=boat.ace
    )
    hits, workings = _salvo(ctx, boat, "TB", tally, rolls)
    small = formulas.torpedo_damage(ctx.book, "TB", False, False).total
    sunk = any(rolls.two() + small > 2 for _ in range(hits))
    ctx.engaged.append(quarry.id)
    text = f"{boat.name} fires at a submarine, and {'sinks' if sunk else 'misses'} it."
    ctx.tell(boat, EventKind.RESULT, text, "15.6", workings)
    if sunk:
        seen = sightings.observation(ctx, boat, quarry, "periscope", "15.6", _BOAT, destroyed=True)
        ctx.turn.observe([seen])
        ctx.tell(quarry, EventKind.DAMAGE, f"{quarry.name} is torpedoed and sunk.", "15.6")
        ctx.sink_boat(quarry)

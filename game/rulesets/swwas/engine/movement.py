"""Naval Movement: simultaneous moves, fuel, mines and contact rolls (2.6, 4.2, 9.1, 18.1)."""

from dataclasses import dataclass, field

from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import SMALL
from game.rulesets.swwas.engine import shadowing, sightings
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.setup import Mission, Weather
from game.rulesets.swwas.state import Force, LegKind, Mover, fuel_burnt, zones_this_turn

TICKS = 12
TRAIL_ZONES = 30


@dataclass
class Meeting:
    """Forces that are to fight in one zone."""

    cell: Cell
    forces: list[Force] = field(default_factory=list)
    finders: list[str] = field(default_factory=list)
    """The sides that made contact."""


@dataclass
class _Passage:
    force: Force
    company: list[Force]
    path: list[Cell]
    made: int = 0
    halted: bool = False
    quarry: Force | None = None
    """The enemy that it has found and now shadows, in place of its plot."""


def move_forces(ctx: StepContext) -> list[Meeting]:
    passages = [_Passage(f, ctx.company(f), _path(ctx, f)) for f in ctx.leaders()]
    for force in ctx.forces():
        force.entered = 0
    first, _ = ctx.setup.nations
    pairs = [
        (one, other)
        for one in passages
        for other in passages
        if one.force.side == first != other.force.side
    ]
    meetings: dict[Cell, Meeting] = {}
    for tick in range(1, TICKS + 1):
        before = {passage.force.id: passage.force.cell for passage in passages}
        for passage in passages:
            due = len(passage.path) * tick // TICKS > passage.made
            if due and not (passage.halted or passage.quarry) and passage.force.ships:
                _enter(ctx, passage)
        for passage in passages:
            _follow(ctx, passage)
        for one, other in list(pairs):
            a, b = one.force, other.force
            swapped = a.cell != b.cell and (a.cell, b.cell) == (before[b.id], before[a.id])
            # Forces that fought their way apart last turn get the chance to leave the zone.
            parting = (
                a.disengaged and b.disengaged and not (one.made or other.made) and tick < TICKS
            )
            if (swapped or (a.cell == b.cell and not parting)) and a.ships and b.ships:
                pairs.remove((one, other))
                _meet(ctx, one, other, meetings)
    for passage in passages:
        _follow(ctx, passage)
        _log(ctx, passage)
        if passage.quarry and passage.quarry.cell == passage.force.cell and passage.quarry.ships:
            shadowing.report(ctx, passage.force, passage.quarry)
    shadowing.note_lost_touch(ctx)
    return list(meetings.values())


def enter(mover: Mover, cell: Cell) -> None:
    mover.cell = cell
    mover.entered += 1
    mover.trail = [*mover.trail[1 - TRAIL_ZONES :], cell]


def _path(ctx: StepContext, force: Force) -> list[Cell]:
    company, weather = ctx.company(force), ctx.environment(force).weather
    zones = zones_this_turn(min(force.pace, *(one.best_speed for one in company)), ctx.number)
    if weather in formulas.FOUL:
        small = weather == Weather.STORM and any(ship.type in SMALL for ship in ctx.ships(force))
        limit = f"zones in {weather}" + " with small ships" * small
        zones = min(zones, ctx.book.figure("passage", limit))
    if not force.on_voyage:
        written = force.plot[0] if force.plot else []
        best = zones if weather in formulas.FOUL else _top_zones(ctx, company)
        return written[:best]
    path = [force.cell]
    for leg in force.legs:
        if leg.cell is None or len(path) > zones:
            break
        path += ctx.theatre.way(path[-1], leg.cell)
    return path[1 : zones + 1]


def _top_zones(ctx: StepContext, company: list[Force]) -> int:
    """A plot already written is sailed as written, whatever speed has been ordered since."""
    return zones_this_turn(min(one.best_speed for one in company), ctx.number)


def _enter(ctx: StepContext, passage: _Passage) -> None:
    cell = passage.path[passage.made]
    passage.made += 1
    for force in passage.company:
        enter(force, cell)
        if force.ships and _cross_minefield(ctx, force, len(passage.path)):
            passage.halted = passage.halted or force.best_speed == 0


def _follow(ctx: StepContext, passage: _Passage) -> None:
    """A shadower enters the zones that its quarry does, while it can keep up."""
    force, quarry = passage.force, passage.quarry
    if quarry is None or passage.halted or not force.ships:
        return
    next_door = ctx.theatre.distance(force.cell, quarry.cell) == 1
    if next_door and passage.made < _top_zones(ctx, passage.company):
        passage.path = [*passage.path[: passage.made], quarry.cell]
        _enter(ctx, passage)


def _shadows(ctx: StepContext, passage: _Passage, enemy: Force, finders: list[Force]) -> bool:
    """Whether a shadower avoids the battle that this meeting would be."""
    force = passage.force
    # By day it cannot be come upon unawares.
    sees = any(one is force for one in finders) or (finders and not ctx.environment(force).night)
    if not (sees and shadowing.is_shadowing(ctx, force)):
        return False
    pressed = any(one is enemy for one in finders) and not _shy(enemy)
    if pressed and not shadowing.can_keep_clear(ctx, force, enemy):
        return False
    rolls = ctx.rolls("shadower seen", force.id, enemy.id)
    if any(one is enemy for one in finders) and (seen := sightings.on_force(ctx, force, rolls)):
        track = sightings.sight(ctx, enemy, force, "lookouts", "9.1", seen)
        ctx.tell(enemy, EventKind.NOTE, f"{track} keeps out of {enemy.name}'s gun range.", "9.1")
    if passage.quarry is None and shadowing.is_after(ctx, force, enemy):
        passage.quarry, force.plot = enemy, [[]]
    elif seen := sightings.on_force(ctx, enemy, rolls):
        sightings.sight(ctx, force, enemy, "lookouts", "9.1", seen)
    return True


def _cross_minefield(ctx: StepContext, force: Force, speed: int) -> bool:
    fields = [m for m in ctx.world.minefields if m.cell == force.cell and m.side != force.side]
    if not fields:
        return False
    tally = formulas.mine(ctx.book, sum(one.fields for one in fields), speed)
    rolls, harms = ctx.rolls("mines", force.id, force.entered), []
    for ship in force.ships:
        sweeping = ship.type == "MS" and force.mission == Mission.MINESWEEPING
        if not sweeping and rolls.two() >= tally.needs:
            harms.append(ctx.harm(ship, rolls))
            harms[-1].mine()
    if harms:
        ctx.turn.used("mine")
        for one in fields:
            one.known = True
        ctx.settle([force], harms, "18.2", f"Mines in {ctx.theatre.zone(force.cell)}!")
    return bool(harms)


def _meet(ctx: StepContext, one: _Passage, other: _Passage, meetings: dict[Cell, Meeting]) -> None:
    a, b = one.force, other.force
    if any(ctx.theatre.in_major_port(force.cell, force.side) for force in (a, b)):
        return
    finders = [f for f, enemy in ((a, b), (b, a)) if _finds(ctx, f, enemy, one, other)]
    if _shadows(ctx, one, b, finders) or _shadows(ctx, other, a, finders):
        return
    rolls = ctx.rolls("meeting", a.id, b.id)
    declined = len(finders) == 1 and finders[0].mission == Mission.RAID and _shy(finders[0])
    if declined or ctx.environment(a).weather == Weather.GALE:
        for finder in finders:
            enemy = b if finder is a else a
            if report := sightings.on_force(ctx, enemy, rolls):
                track = sightings.sight(ctx, finder, enemy, "lookouts", "9.1", report)
                text = "slips away unseen from" if declined else "cannot fight in this gale with"
                ctx.tell(finder, EventKind.NOTE, f"{finder.name} {text} {track}.", "9.1")
        return
    if not finders:
        return
    if a.cell != b.cell:
        _turn_back(one if other.halted else other if one.halted else rolls.pick([one, other]))
    meeting = meetings.setdefault(a.cell, Meeting(a.cell))
    meeting.finders += [force.side for force in finders]
    for passage in (one, other):
        passage.halted = True
        known = [force.id for force in meeting.forces]
        meeting.forces += [force for force in passage.company if force.id not in known]


def _shy(force: Force) -> bool:
    return force.doctrine.stance == "avoid"


def _turn_back(passage: _Passage) -> None:
    passage.made -= 1
    for force in passage.company:
        force.trail.pop()
        force.cell, force.entered = force.trail[-1], force.entered - 1


def _finds(ctx: StepContext, force: Force, enemy: Force, *passages: _Passage) -> bool:
    still = {passage.force.id: not passage.path for passage in passages}
    if still[enemy.id] and (
        ctx.in_port(enemy) or ctx.is_working(enemy, LegKind.BOMBARD, LegKind.UNLOAD)
    ):
        return True
    if shadowing.keeps_touch(ctx, force, enemy):
        return True
    ships = ctx.ships(force)
    tally = formulas.contact(
        ctx.environment(force),
        ships[0].nation,
        radar=any(ship.radar for ship in ships),
        enemy_ships=len(ctx.ships(enemy)),
        leader=any(ship.leader for ship in ships) * (-1 if _shy(force) else 1),
        blockading=still[force.id] and bool(ctx.theatre.port_at(force.cell, enemy.side)),
    )
    roll = ctx.rolls("contact", force.id, enemy.id).die()
    found = roll >= tally.needs
    text = f"{force.name} {'finds' if found else 'misses'} {enemy.name}."
    ctx.record(text, "9.1", tally.rolled(roll, found))
    return found


def _log(ctx: StepContext, passage: _Passage) -> None:
    force, sailed = passage.force, passage.path[: passage.made]
    if force.plot:
        owed = force.plot.pop(0)[passage.made :]
        force.plot[:1] = [owed + (force.plot[0] if force.plot else [])]
    for cell in [force.trail[-1 - len(sailed)], *sailed]:
        while force.legs and force.legs[0].cell == cell:
            force.legs.pop(0)
            if not force.legs:
                text = f"{force.name} arrives in {ctx.theatre.zone(cell)}."
                ctx.tell(force, EventKind.TASK, text, "2.5")
    for one in passage.company:
        one.disengaged = False
        for ship in one.ships:
            ship.sailed = ship.sailed or bool(sailed)
            if ship.fuel and not ship.towed_by:
                ship.fuel = max(0, ship.fuel - fuel_burnt(len(sailed)))
                if not ship.fuel and not ctx.in_port(one):
                    ctx.tell(
                        one, EventKind.DAMAGE, f"{ship.name} is out of fuel and adrift.", "4.2"
                    )

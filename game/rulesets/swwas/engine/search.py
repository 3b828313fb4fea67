"""Air search, shadowing and direction finding (7, 8)."""

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book.ratings import Role
from game.rulesets.swwas.engine import air_combat, sightings
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.flying import Flyer, Host, Patrol, Sky
from game.rulesets.swwas.engine.sightings import Report
from game.rulesets.swwas.setup import Mission
from game.rulesets.swwas.state import Boat, Force, LegKind
from game.rulesets.swwas.tactics.doctrine import in_sector

_NEAR_ZONES = 12
_HFDF_COLUMN = 3
"""House: the book's column is the number of hidden forces, which a fix would then hint at."""


def search(sky: Sky) -> None:
    ctx, seen = sky.ctx, []
    station = next((b for b in ctx.world.bases if b.name == ctx.setup.direction_finding), None)
    by_radius = ctx.options["radius-search"]
    listener: Host | None = None
    if station and not by_radius and ctx.rolls("HF/DF").two() in (2, 12):
        listener = station
    for patrol in sky.searches:
        host, radius = patrol.host, None
        if by_radius:
            radius, heard = _radius(ctx, patrol)
            if heard and station and station.side == host.side:
                listener = listener or host
        for force in ctx.leaders(ctx.enemy_of(host.side)):
            if (by_radius and radius is None) or ctx.in_port(force):
                continue
            if found := _look(sky, patrol, force, radius):
                seen.append(found)
    _file(ctx, seen)
    if listener:
        _take_bearings(ctx, listener)


def shadow(sky: Sky) -> None:
    """After Naval Movement. Shadowers that are driven off no longer guide a strike."""
    ctx, seen = sky.ctx, []
    for flyer, force in list(sky.shadows):
        there = force.state == UnitState.ACTIVE and not flyer.down
        if there and air_combat.snooper_survives(sky, flyer, force, "shadow"):
            seen.append(
                sightings.observation(ctx, flyer.host, force, "shadower", "7.4", Report("ships"))
            )
            ctx.turn.used("shadower")
        else:
            sky.shadows.remove((flyer, force))
    ctx.turn.observe(seen)


def _look(sky: Sky, patrol: Patrol, force: Force, radius: int | None) -> Observation | None:
    ctx, host, theatre = sky.ctx, patrol.host, sky.ctx.theatre
    zones, env = theatre.distance(host.cell, force.cell), ctx.environment(force)
    flyers = [f for f in air_combat.flying(patrol.flyers) if f.plane.range_zones >= zones]
    if not flyers or env.foul:
        return None
    bearing = theatre.space.bearing(theatre.point(host.cell), theatre.point(force.cell))
    if zones and not in_sector(host.doctrine.sector, bearing):
        return None
    rolls, workings = ctx.rolls("search", host.id, force.id), Workings()
    if radius is None:
        tally = formulas.search(
            env,
            len(flyers) * formulas.sector_factor(ctx.book, host.doctrine.sector),
            zones,
            ships=len(ctx.ships(force)),
            sighted=ctx.turn.track_of(host.id, force.id) is not None,
            unloading=ctx.is_working(force, LegKind.UNLOAD),
            fighters=any(flyer.role == Role.FIGHTER for flyer in flyers),
        )
        if (roll := rolls.die()) < tally.needs:
            return None
        workings = tally.known()
        text = f"{host.name}'s search finds {force.name}."
        ctx.record(text, "7.2", tally.rolled(roll, True))
    elif zones > radius:
        return None
    if not air_combat.snooper_survives(sky, flyers[-1], force, "snooper"):
        return None
    if not (report := sightings.on_force(ctx, force, rolls)):
        return None
    ctx.turn.used("air search")
    _leave_shadower(sky, flyers, force)
    rule = "7.2" if radius is None else "7.5"
    return sightings.observation(ctx, host, force, "air search", rule, report, workings)


def _leave_shadower(sky: Sky, flyers: list[Flyer], force: Force) -> None:
    free = [flyer for flyer in flyers if all(flyer is not busy for busy, _ in sky.shadows)]
    followed = any(force is other for _, other in sky.shadows)
    if free and not followed and free[0].host.doctrine.shadow:
        sky.shadows.append((free[-1], force))


def _file(ctx: StepContext, seen: list[Observation]) -> None:
    """A held track's new report is told too, for a later one may correct an earlier."""
    turn = ctx.turn
    held = [(one, turn.track_of(one.by, one.subject)) for one in seen]
    news = [
        (one, contact.label)
        for one, contact in held
        if contact and one.sighting.certainty == 3 == contact.last.certainty
        if one.sighting.description != contact.last.description
    ]
    turn.observe(seen)
    for one, track in sorted(news, key=lambda pair: pair[0].visible_order):
        text = f"{one.sighting.observer}'s search now makes {track} a {one.sighting.description}."
        turn.tell(one.by, EventKind.NOTE, text, rule="7.3", time_s=ctx.now_s)


def _radius(ctx: StepContext, patrol: Patrol) -> tuple[int | None, bool]:
    host, theatre = patrol.host, ctx.theatre
    roll, arctic = ctx.rolls("radius", host.id).two(), theatre.chart.theatre == "Arctic"
    heard = roll == 12 or (roll == 2 and not arctic)
    if heard and not arctic:
        return None, True
    known = [theatre.cell(c.point) for c in ctx.turn.contacts(host.id) if c.held and c.point]
    near = any(theatre.distance(host.cell, cell) <= _NEAR_ZONES for cell in known)
    steps = len(patrol.flyers) * formulas.sector_factor(ctx.book, host.doctrine.sector)
    return formulas.search_radius(ctx.environment(host), steps, roll, near), heard


def _take_bearings(ctx: StepContext, station: Host) -> None:
    enemy, rolls = ctx.enemy_of(station.side), ctx.rolls("bearings")
    packs: list[Force | Boat] = list({boat.cell: boat for boat in ctx.boats(enemy)}.values())
    raiders: list[Force | Boat] = [
        force
        for force in ctx.forces(enemy)
        if force.mission == Mission.RAID and not ctx.turn.track_of(station.id, force.id)
    ]
    result = str(ctx.book.row("direction_finding", rolls.die())[_HFDF_COLUMN - 1])
    heard = packs * ("subs" in result) + raiders * ("raider" in result)
    if not heard:
        return
    ranges = [ctx.theatre.distance(station.cell, one.cell) for one in heard]
    wanted = max(ranges) if "farthest" in result else min(ranges)
    fixed = rolls.pick([one for one, zones in zip(heard, ranges, strict=True) if zones == wanted])
    ctx.turn.used("HF/DF")
    report = Report("submarine" if isinstance(fixed, Boat) else "ships")
    sightings.sight(ctx, station, fixed, "HF/DF", "8.3", report)

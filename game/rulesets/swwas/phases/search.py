"""Air search, shadowing and direction finding (7, 8)."""

from game.core.events import Workings
from game.core.tracks import Observation
from game.rulesets.swwas import chances
from game.rulesets.swwas.phases import air_combat, reports
from game.rulesets.swwas.phases.reports import Report
from game.rulesets.swwas.phases.sky import Flyer, Host, Patrol, Sky
from game.rulesets.swwas.phases.watch import Watch
from game.rulesets.swwas.world import Boat, Force

_NEAR_ZONES = 12


def in_sector(sector: tuple[float, float] | None, bearing: float) -> bool:
    return sector is None or (bearing - sector[0]) % 360 <= ((sector[1] - sector[0]) % 360 or 360)


def search(sky: Sky) -> None:
    watch, seen = sky.watch, []
    station = next((b for b in watch.world.bases if b.name == watch.layout.direction_finding), None)
    by_radius = watch.options["radius-search"]
    listener: Host | None = None
    if station and not by_radius and watch.rolls("HF/DF").two() in (2, 12):
        listener = station
    for patrol in sky.searches:
        host, radius = patrol.host, None
        if by_radius:
            radius, heard = _radius(watch, patrol)
            if heard and station and station.side == host.side:
                listener = listener or host
        for force in watch.leaders(watch.enemy_of(host.side)):
            if (by_radius and radius is None) or watch.in_port(force):
                continue
            if found := _look(sky, patrol, force, radius):
                seen.append(found)
    _file(watch, seen)
    if listener:
        _take_bearings(watch, listener)


def shadow(sky: Sky) -> None:
    """After Naval Movement. Shadowers that are driven off no longer guide a strike."""
    watch, seen = sky.watch, []
    for flyer, force in list(sky.shadows):
        there = force.state == "active" and not flyer.down
        if there and air_combat.snooper_survives(sky, flyer, force, "shadow"):
            seen.append(
                reports.observation(watch, flyer.host, force, "shadower", "7.4", Report("ships"))
            )
            watch.turn.used("shadower")
        else:
            sky.shadows.remove((flyer, force))
    watch.turn.observe(seen)


def _look(sky: Sky, patrol: Patrol, force: Force, radius: int | None) -> Observation | None:
    watch, host, theatre = sky.watch, patrol.host, sky.watch.theatre
    zones, scene = theatre.distance(host.cell, force.cell), watch.scene(force)
    flyers = [f for f in air_combat.flying(patrol.flyers) if f.plane.range_zones >= zones]
    if not flyers or scene.foul:
        return None
    bearing = theatre.space.bearing(theatre.point(host.cell), theatre.point(force.cell))
    if zones and not in_sector(host.doctrine.sector, bearing):
        return None
    rolls, workings = watch.rolls("search", host.id, force.id), Workings()
    if radius is None:
        tally = chances.search(
            scene,
            len(flyers) * chances.sector_factor(watch.book, host.doctrine.sector),
            zones,
            ships=len(watch.ships(force)),
            sighted=watch.turn.track_of(host.id, force.id) is not None,
            unloading=watch.is_working(force, "unload"),
            fighters=any(flyer.role == "fighter" for flyer in flyers),
        )
        if (roll := rolls.die()) < tally.needs:
            return None
        workings = tally.known()
        text = f"{host.name}'s search finds {force.name}."
        watch.turn.record(text, rule="7.2", workings=tally.rolled(roll, True), time_s=watch.now_s)
    elif zones > radius:
        return None
    if not air_combat.snooper_survives(sky, flyers[-1], force, "snooper"):
        return None
    if not (report := reports.on_force(watch, force, rolls)):
        return None
    watch.turn.used("air search")
    _leave_shadower(sky, flyers, force)
    rule = "7.2" if radius is None else "7.5"
    return reports.observation(watch, host, force, "air search", rule, report, workings)


def _leave_shadower(sky: Sky, flyers: list[Flyer], force: Force) -> None:
    free = [flyer for flyer in flyers if all(flyer is not busy for busy, _ in sky.shadows)]
    followed = any(force is other for _, other in sky.shadows)
    if free and not followed and free[0].host.doctrine.shadow:
        sky.shadows.append((free[-1], force))


def _file(watch: Watch, seen: list[Observation]) -> None:
    """A held track's new report is told too, for a later one may correct an earlier."""
    turn = watch.turn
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
        turn.tell(one.by, "note", text, rule="7.3", time_s=watch.now_s)


def _radius(watch: Watch, patrol: Patrol) -> tuple[int | None, bool]:
    host, theatre = patrol.host, watch.theatre
    roll, arctic = watch.rolls("radius", host.id).two(), theatre.chart.theatre == "Arctic"
    heard = roll == 12 or (roll == 2 and not arctic)
    if heard and not arctic:
        return None, True
    known = [theatre.cell(c.point) for c in watch.turn.contacts(host.id) if c.held and c.point]
    near = any(theatre.distance(host.cell, cell) <= _NEAR_ZONES for cell in known)
    steps = len(patrol.flyers) * chances.sector_factor(watch.book, host.doctrine.sector)
    return chances.search_radius(watch.scene(host), steps, roll, near), heard


def _take_bearings(watch: Watch, station: Host) -> None:
    enemy, rolls = watch.enemy_of(station.side), watch.rolls("bearings")
    packs: list[Force | Boat] = list({boat.cell: boat for boat in watch.boats(enemy)}.values())
    raiders: list[Force | Boat] = [
        force
        for force in watch.forces(enemy)
        if force.mission == "raid" and not watch.turn.track_of(station.id, force.id)
    ]
    if not packs + raiders:
        return
    column = min(6, len(packs + raiders)) - 1
    result = str(watch.book.row("direction_finding", rolls.die())[column])
    heard = packs * ("subs" in result) + raiders * ("raider" in result)
    if not heard:
        return
    ranges = [watch.theatre.distance(station.cell, one.cell) for one in heard]
    wanted = max(ranges) if "farthest" in result else min(ranges)
    fixed = rolls.pick([one for one, zones in zip(heard, ranges, strict=True) if zones == wanted])
    watch.turn.used("HF/DF")
    report = Report("submarine" if isinstance(fixed, Boat) else "ships")
    reports.sight(watch, station, fixed, "HF/DF", "8.3", report)

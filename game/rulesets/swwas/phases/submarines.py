"""Submarine attacks, ASW and submarine movement (15)."""

from game.core.events import Workings
from game.core.text import counted
from game.rulesets.swwas import chances
from game.rulesets.swwas.book import Tally
from game.rulesets.swwas.phases import movement, plotting, reports
from game.rulesets.swwas.phases.air_combat import flying
from game.rulesets.swwas.phases.raids import by_priority
from game.rulesets.swwas.phases.reports import Report
from game.rulesets.swwas.phases.sky import Sky
from game.rulesets.swwas.phases.watch import Watch
from game.rulesets.swwas.ratings import ESCORTS, TYPE_NAMES
from game.rulesets.swwas.rolls import Rolls
from game.rulesets.swwas.world import Boat, Force, zones_this_turn

_BOAT = Report("submarine")


def attack(sky: Sky) -> None:
    watch = sky.watch
    for boat in watch.boats():
        for force in watch.leaders(watch.enemy_of(boat.side)):
            crossed = force.trail[-force.entered :] if force.entered else [force.cell]
            safe = watch.theatre.in_major_port(boat.cell, force.side)
            if boat.cell in crossed and boat.state == force.state == "active" and not safe:
                _stalk(sky, boat, force)
    first, second = watch.layout.nations
    for one in watch.boats(first):
        for other in watch.boats(second):
            if one.cell == other.cell and one.state == "active":
                _duel(watch, one, other)


def move(watch: Watch) -> None:
    for boat in watch.boats():
        boat.entered = 0
        if boat.id not in watch.engaged:
            zones = zones_this_turn(watch.book.boats[boat.of].speed, watch.number)
            for cell in plotting.steer(watch, boat, boat.cell, zones, 0):
                movement.enter(boat, cell)


def _contact(watch: Watch, boat: Boat, speeds: list[float]) -> Tally:
    nation = watch.book.boats[boat.of].nation
    return chances.submarine_contact(watch.scene(boat), nation, boat.ace, boat.radar, speeds)


def _stalk(sky: Sky, boat: Boat, force: Force) -> None:
    watch = sky.watch
    rolls, ships = watch.rolls("submarine", boat.id, force.id), watch.ships(force)
    tally = _contact(watch, boat, [force.entered] * len(ships))
    total = rolls.two() + tally.total
    track = ""
    if total >= watch.book.figure("submarine_contact", "needs"):
        watch.turn.used("periscope")
        report = reports.on_force(watch, force, rolls) or Report("ships")
        # The boat sees the force pass, not where it ends the turn.
        passing = force.model_copy(update={"cell": boat.cell})
        seen = reports.observation(watch, boat, passing, "periscope", "15.3", report, tally.known())
        watch.turn.observe([seen])
        track = reports.label(watch, boat, force)
    if _is_detected(sky, boat, force, rolls):
        return
    screened = any(ship.type in ESCORTS for ship in ships)
    if track and _may_fire(watch, boat) and chances.firing_solution(watch.book, total, screened):
        _fire(watch, boat, force, track, rolls)


def _may_fire(watch: Watch, boat: Boat) -> bool:
    able = boat.salvos > 0 and boat.id not in watch.engaged and not watch.scene(boat).foul
    return able and boat.doctrine.torpedo_hexes is not None


def _is_detected(sky: Sky, boat: Boat, force: Force, rolls: Rolls) -> bool:
    watch, theatre = sky.watch, sky.watch.theatre
    company, ships, scene = watch.company(force), watch.ships(force), watch.scene(force, boat.cell)
    covering = [p for p in sky.asw if any(p.covers is one for one in company)]
    in_port = theatre.port_at(boat.cell, force.side)
    hunt = chances.Hunt(
        escorts=sum(one.screen for one in company),
        aircraft=sum(len(flying(patrol.flyers)) for patrol in covering),
        ace=boat.ace,
        water="minor port" if in_port else "shallow water" * theatre.is_shallow(boat.cell),
    )
    if not (hunt.escorts or hunt.aircraft):
        return False
    patrol = chances.asw_patrol(scene, hunt, any(ship.radar for ship in ships), force.entered)
    if (first := rolls.two()) != 12 and first < patrol.needs:
        return False
    pack = sum(other.cell == boat.cell for other in watch.boats(boat.side))
    kill = chances.asw_attack(scene, hunt, ships[0].nation, watch.book.boats[boat.of].nation, pack)
    roll = 12 if first == 12 else rolls.two()
    sunk = roll == 12 or roll >= kill.needs
    watch.turn.used("ASW")
    watch.engaged.append(boat.id)
    seen = reports.observation(
        watch, force, boat, "ASW patrol", "15.4", _BOAT, patrol.known(), sunk
    )
    watch.turn.observe([seen])
    text = f"{force.name}'s escort {'sinks' if sunk else 'drives off'} a submarine"
    where = f" in {theatre.zone(boat.cell)}."
    watch.tell(force, "result", text + where, "15.5", kill.known(), kill.rolled(roll, sunk))
    fate = "is sunk by depth charges" if sunk else "is hunted, and forced deep"
    watch.tell(boat, "damage" if sunk else "attack", f"{boat.name} {fate}{where}", "15.5")
    if sunk:
        watch.sink_boat(boat)
    return True


def _salvo(
    watch: Watch, boat: Boat, target: str, tally: Tally, rolls: Rolls
) -> tuple[int, Workings]:
    built, date = watch.book.boats[boat.of], watch.date
    factor = chances.boat_factor(watch.book, boat.of, built, target, date.year, date.month)
    roll = rolls.die(10) - 1
    hits = watch.book.hits("torpedo_fire", factor, roll + tally.total)
    boat.salvos -= 1
    watch.engaged.append(boat.id)
    watch.turn.used("submarine torpedo")
    return hits, tally.rolled(roll, hits > 0)


def _fire(watch: Watch, boat: Boat, force: Force, track: str, rolls: Rolls) -> None:
    book, company = watch.book, watch.company(force)
    ship = by_priority(book, watch.ships(force), boat.doctrine.priority)[0]
    stopped = not ship.way or bool(ship.towed_by) or watch.is_working(force, "load", "unload")
    shot, large = chances.Shot(0, ship.type, stopped=stopped), book.ships[ship.of].cargo == 3
    tally = chances.torpedo(watch.scene(boat), shot, ship.way, large, submarine=True, ace=boat.ace)
    hits, workings = _salvo(watch, boat, ship.type, tally, rolls)
    harm = watch.harm(ship, rolls)
    for _ in range(hits):
        harm.torpedo()
    text = f"{boat.name} fires at a {TYPE_NAMES[ship.type]} of {track}: {counted(hits, 'hit')}."
    watch.tell(boat, "result", text, "15.2", workings)
    watch.engaged += [one.id for one in company]
    if hits:
        reports.sight(watch, force, boat, "torpedo tracks", "15.2", _BOAT)
        watch.settle(company, [harm], "12.5", f"A submarine torpedoes a ship of {force.name}.")


def _duel(watch: Watch, one: Boat, other: Boat) -> None:
    rolls, totals = watch.rolls("duel", one.id, other.id), {}
    for boat, quarry in ((one, other), (other, one)):
        modern = watch.book.boats[boat.of].nation in ("Britain", "USA") and "S-boat" not in boat.of
        tally = _contact(watch, boat, []).add("British or US boat against a boat", modern)
        if (roll := rolls.two()) >= tally.needs:
            totals[boat.id] = roll + tally.total
            reports.sight(watch, boat, quarry, "periscope", "15.6", _BOAT)
    if len(totals) != 1:
        return
    boat, quarry = (one, other) if one.id in totals else (other, one)
    if not (_may_fire(watch, boat) and chances.firing_solution(watch.book, totals[boat.id], True)):
        return
    tally = chances.torpedo(
        watch.scene(boat), chances.Shot(0, "TB"), 0, submarine=True, ace=boat.ace
    )
    hits, workings = _salvo(watch, boat, "TB", tally, rolls)
    small = chances.torpedo_damage(watch.book, "TB", False, False).total
    sunk = any(rolls.two() + small > 2 for _ in range(hits))
    watch.engaged.append(quarry.id)
    text = f"{boat.name} fires at a submarine, and {'sinks' if sunk else 'misses'} it."
    watch.tell(boat, "result", text, "15.6", workings)
    if sunk:
        seen = reports.observation(watch, boat, quarry, "periscope", "15.6", _BOAT, destroyed=True)
        watch.turn.observe([seen])
        watch.tell(quarry, "damage", f"{quarry.name} is torpedoed and sunk.", "15.6")
        watch.sink_boat(quarry)

"""The Air Strike Phase: finding the target, flak and the attack (16.4, 17.4 to 17.7, 19.1)."""

from collections.abc import Sequence
from math import ceil

from game.core.common.text import counted, listing
from game.core.geo.grid import Cell
from game.core.knowledge.events import EventKind, Fire, Step, Workings
from game.core.rules.rolls import Rolls
from game.rulesets.swwas import formulas
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import KINDS, TYPE_NAMES, Role
from game.rulesets.swwas.engine import air_combat, sightings
from game.rulesets.swwas.engine.air_combat import flying
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.damage import Harm, wreck_on_the_ground
from game.rulesets.swwas.engine.flying import Flyer, Sky
from game.rulesets.swwas.engine.strikes import Flight, FlightKind
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.setup import Weather
from game.rulesets.swwas.state import Base, Element, Force, LegKind, Ship

_HELPERS_A_TARGET = 2
_HULL_A_STEP = 2
_WEAPONS = {Role.TORPEDO: "torpedo", Role.ROCKET: "rocket", Role.DIVE: "bomb", Role.LEVEL: "bomb"}


def by_priority(book: Book, ships: Sequence[Ship], priority: str) -> list[Ship]:
    """The wanted kind first, then by points (2.11). Damage is not known to the attacker."""
    wanted = KINDS.get(priority, ())
    return sorted(ships, key=lambda s: (s.type not in wanted, -book.ships[s.of].points))


def fly(sky: Sky, flight: Flight) -> None:
    ctx, host = sky.ctx, flight.host
    rolls, enemy = ctx.rolls("strike", host.id), ctx.enemy_of(host.side)
    sent = words.steps(flyer.plane.name for flyer in [*flight.bombers, *flight.escorts])
    targets: list[Force] = []
    if flight.kind == FlightKind.STRIKE:
        if not (force := _find(sky, flight, rolls, sent)):
            return
        flight.aim, targets = force.cell, ctx.company(force)
    else:
        text = f"{host.name} sends {sent} to {ctx.theatre.zone(flight.aim)}."
        ctx.tell(host, EventKind.FIRE, text, "16.2")
    if flight.kind == FlightKind.PORT:
        targets = [f for f in ctx.forces(enemy) if f.cell == flight.aim and ctx.in_port(f)]
    high = host.doctrine.high and all(flyer.role == Role.LEVEL for flyer in flight.bombers)
    path = ctx.theatre.grid.line(flight.start, flight.aim) or [flight.aim]
    air_combat.run_the_gauntlet(sky, flight.bombers, flight.escorts, path, high)
    if not flying(flight.bombers):
        return
    for flyer in flying(flight.bombers):
        flyer.over = flight.aim
    if flight.kind == FlightKind.LAND:
        _bomb_land(ctx, flight, rolls, high)
    elif targets:
        _attack_ships(ctx, flight, targets, rolls, high)
    else:
        ctx.tell(host, EventKind.RESULT, f"{host.name}'s strike finds the harbour empty.", "16.4")


def hit_the_shore(
    ctx: StepContext, by: Element, cell: Cell, hits: int, rolls: Rolls, cause: str
) -> None:
    """Rule 19.1, for guns and bombs alike."""
    scored = ctx.world.ledgers[by.side].objectives
    for objective in ctx.theatre.objectives(by.side, "bombard", cell):
        name = f"hits on {objective.place}"
        scored[name] = min(objective.most, scored.get(name, 0) + hits * objective.points)
    if not (base := _airfield(ctx, by.side, cell)):
        return
    wrecked, runway, aa = [], base.runway, base.aa
    for roll in (rolls.die() for _ in range(hits)):
        if roll <= 3 and (squadron := wreck_on_the_ground(base.air, rolls)):
            wrecked.append(squadron.type)
        elif roll in (4, 5):
            base.runway, base.deck_hit_s = max(0, base.runway - 1), ctx.turn.time_s
        elif roll == 6:
            base.aa = max(0, base.aa - 1)
    lost = [words.steps(wrecked)] if wrecked else []
    lost += [
        f"{n} {what}" for n, what in ((runway - base.runway, "runway"), (aa - base.aa, "AA")) if n
    ]
    text = f"{base.name} is {cause}" + (f", and loses {listing(lost)}." if lost else ", unharmed.")
    ctx.tell(base, EventKind.DAMAGE if lost else EventKind.ATTACK, text, "19.1")


def _airfield(ctx: StepContext, attacker: str, cell: Cell) -> Base | None:
    """In that zone, or on the shore of it."""
    enemy = [base for base in ctx.world.bases if base.side != attacker]
    shore = (b for b in enemy if ctx.theatre.destination(ctx.theatre.point(b.cell)) == cell)
    return next((base for base in enemy if base.cell == cell), None) or next(shore, None)


def _find(sky: Sky, flight: Flight, rolls: Rolls, sent: str) -> Force | None:
    ctx, host = sky.ctx, flight.host
    force, found, full = ctx.quarry(host, flight.track), False, None
    shadowed = any(target is force for _, target in sky.shadows)
    known = formulas.strike(
        ctx.environment(host, flight.aim), 3, flight.sighted_now, shadowed, False
    )
    if force:
        zones, env = ctx.theatre.distance(flight.start, force.cell), ctx.environment(force)
        needed = formulas.range_needed(ctx.book, zones, flight.combined, flight.large)
        flight.bombers = [f for f in flight.bombers if f.plane.range_zones >= needed]
        flight.escorts = [f for f in flight.escorts if f.plane.range_zones >= needed]
        busy = ctx.is_working(force, LegKind.UNLOAD, LegKind.BOMBARD)
        tally, roll = formulas.strike(env, zones, flight.sighted_now, shadowed, busy), rolls.die()
        found = bool(flight.bombers) and not env.foul
        found = found and (roll >= tally.needs or ctx.in_port(force))
        full = tally.rolled(roll, found)
    text = f"{host.name} sends {sent} against {flight.track}"
    text += "." if found else ", but they do not find it."
    ctx.tell(host, EventKind.FIRE, text, "16.4", known.known(), full)
    return force if found else None


def _share_out(
    book: Book, flyers: list[Flyer], ships: list[Ship]
) -> list[tuple[Ship, list[Flyer]]]:
    """Enough steps to each ship, in order of priority, to have a chance of sinking it."""
    shares: list[tuple[Ship, list[Flyer]]] = [(ship, []) for ship in ships]
    slots = [
        share
        for ship, share in shares
        for _ in range(
            ceil(book.ships[ship.of].boxes["hull"] / _HULL_A_STEP * (1 + ship.is_carrier))
        )
    ]
    for place, flyer in enumerate(flyers):
        slots[place % len(slots)].append(flyer)
    return [(ship, share) for ship, share in shares if share]


def _attack_ships(
    ctx: StepContext, flight: Flight, targets: list[Force], rolls: Rolls, high: bool
) -> None:
    book, host, year = ctx.book, flight.host, ctx.date.year
    ships = by_priority(book, [s for f in targets for s in f.ships], host.doctrine.priority)
    attackers, in_port = flying(flight.bombers), ctx.in_port(targets[0])
    shares = _share_out(book, attackers, ships)
    helpers = sorted(ships[len(shares) :], key=lambda ship: -ship.boxes["aa"])
    harms, results, missed, steps, secret = [], [], [], [], []
    all_hits = 0
    for ship, share in shares:
        guns, helpers = [ship, *helpers[:_HELPERS_A_TARGET]], helpers[_HELPERS_A_TARGET:]
        dice = [(one.boxes["aa"], formulas.flak_needs(book, one.nation, year)) for one in guns]
        needs = [need for count, need in dice for _ in range(count)][high :: 1 + high]
        air_combat.shoot_down(share, sum(rolls.die() >= need for need in needs), rolls)
        secret.append(Step(label=f"Flak dice for {ship.name}", value=str(len(needs)), rule="17.4"))
        harms.append(ctx.harm(ship, rolls))
        speed = 0 if in_port or ship.towed_by else ship.way
        hits = [hit for f in flying(share) for hit in _press_home(ctx, f, harms[-1], speed, high)]
        all_hits += len(hits)
        scored = [counted(hits.count(one), f"{one} hit") for one in dict.fromkeys(hits)]
        if scored:
            results.append(f"{listing(scored)} on a {TYPE_NAMES[ship.type]}")
        else:
            missed.append(ship.type)
        attacked = f"{len(flying(share))} of {counted(len(share), 'step')} got through"
        steps.append(Step(label=TYPE_NAMES[ship.type].capitalize(), value=attacked, rule="17.5"))
    results += [f"no hits on {words.by_type(missed)}"] * bool(missed)
    lost = [flyer.plane.name for flyer in attackers if flyer.down]
    flak = f" Flak brings down {words.steps(lost)}." if lost else ""
    seen = sightings.Report(
        f"force with {words.by_type(s.type for s, _ in shares)}",
        tuple(s.type for s, _ in shares),
        1,
    )
    track = sightings.sight(ctx, host, ctx.leader(targets[0]), "strike", "16.4", seen)
    text = f"{host.name}'s strike on {track} scores {listing(results)}.{flak}"
    known, full = Workings(steps=steps), Workings(steps=steps + secret)
    contact = ctx.turn.track_of(host.id, ctx.leader(targets[0]).id)
    track = contact.track if contact else ""
    ctx.tell(
        host, EventKind.RESULT, text, "17.5", known, full, track=track, fire=Fire(hits=all_hits)
    )
    roles = words.steps(flyer.role for flyer in attackers)
    names = listing([ship.name for ship, _ in shares])
    text = f"Air attack on {targets[0].name}: {roles} go for {names}."
    text += f" Flak downs {len(lost) or 'none'}."
    ctx.tell(targets[0], EventKind.ATTACK, text, "17.4")
    ctx.engaged += [force.id for force in targets]
    ctx.settle(targets, harms, "13.5", "")


def _press_home(ctx: StepContext, flyer: Flyer, harm: Harm, speed: float, high: bool) -> list[str]:
    book, rolls, role = ctx.book, harm.rolls, flyer.role
    dice = formulas.attack_dice(book, flyer.plane.naval, role, harm.ship.type, speed)
    hits = rolls.hits(dice, book.figure("air_hits", role))
    if role == Role.LEVEL:
        nation = flyer.plane.spec.nation
        hits = rolls.hits(
            hits, formulas.level_bomber_needs(book, nation, ctx.date.year, high, not speed)
        )
    ctx.turn.used(f"{role} bomber")
    for _ in range(hits):
        if role == Role.TORPEDO:
            harm.torpedo(aerial=True)
        elif role == Role.ROCKET:
            harm.shell("tertiary")
        else:
            harm.bomb()
    return [_WEAPONS[role]] * hits


def _bomb_land(ctx: StepContext, flight: Flight, rolls: Rolls, high: bool) -> None:
    book, host, bombers = ctx.book, flight.host, flying(flight.bombers)
    base = _airfield(ctx, host.side, flight.aim)
    env = ctx.environment(base or host, flight.aim)
    if base:
        needs = formulas.flak_needs(book, base.nation, ctx.date.year)
        air_combat.shoot_down(bombers, rolls.hits(base.aa // (1 + high), needs), rolls)
    share, hits = (1 + high) * (1 + (env.weather in (Weather.RAIN, Weather.SQUALL))), 0
    for precise in (True, False):
        value = sum(
            flyer.plane.land
            for flyer in flying(bombers)
            if (flyer.role == Role.DIVE or flyer.plane.spec.ground_attack) == precise
        )
        row = "land by dive or ground-attack aircraft" if precise else "land"
        hits += rolls.hits(ceil(value / share) * (not env.foul), book.figure("air_hits", row))
    lost = [flyer.plane.name for flyer in bombers if flyer.down]
    text = f"{host.name}'s bombers score {counted(hits, 'hit')} ashore."
    ctx.tell(
        host,
        EventKind.RESULT,
        text + f" Flak brings down {words.steps(lost)}." * bool(lost),
        "17.7",
    )
    ctx.turn.used("land bombing")
    hit_the_shore(ctx, host, flight.aim, hits, rolls, "bombed")

"""A battle as each side saw it: a line a round, and a plot (2.11)."""

from collections.abc import Callable
from itertools import count

from game.core.common.text import counted, listing
from game.core.geo.grid import Cell, Grid
from game.core.geo.spaces import HexMap
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain, Identity, Sighting
from game.core.knowledge.events import EventKind, Fire, Step, Workings
from game.core.knowledge.shapes import Line, Marker, Shape
from game.core.view import Inset, Unit
from game.rulesets.swwas.book.ratings import TYPE_NAMES
from game.rulesets.swwas.engine import sightings
from game.rulesets.swwas.engine.battle import narrative
from game.rulesets.swwas.engine.battle.field import Combatant, SurfaceAction
from game.rulesets.swwas.engine.battle.fire import Salvo
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.state import BattlePlot, Force

HEX_NM = 2.0
PLOTS_KEPT = 3
_MARGIN = 2
_SALVOS_SHOWN = 12


def look_out(battle: SurfaceAction) -> None:
    """Note who is in sight. Ships are named as they come into view, by what can be seen."""
    sights: dict[tuple[str, bool], int] = {}
    for one in battle.afloat():
        if (eyes := (one.ship.nation, one.radar)) not in sights:
            sights[eyes] = battle.sight_of(one)
        one.sight = sights[eyes]
    lookouts = {(one.side, one.cell, one.sight, one.smoke): one for one in battle.afloat()}
    seen = {enemy: None for one in lookouts.values() for enemy in battle.seen_by(one)}
    for one in sorted(battle.afloat(), key=lambda one: (one.cell, one.ship.type)):
        one.in_sight = one in seen
        if not one.in_sight:
            continue
        one.seen_at += [one.cell] * (one.seen_at[-1:] != [one.cell])
        one.seen_facing = one.facing
        note_state(one)
        if not one.alias:
            taken = [other.alias for other in battle.combatants if other.side == one.side]
            names = (f"{TYPE_NAMES[one.ship.type]} {number}" for number in count(1))
            one.alias = next(name for name in names if name not in taken)


def note_state(one: Combatant) -> None:
    """What the enemy can tell of a ship while she is in its sight."""
    if one.in_sight:
        one.seen_hull, one.seen_burning = one.ship.boxes["hull"], bool(one.ship.fires)
        one.seen_speed, one.seen_running = one.speed, one.fleeing
        one.best_seen_speed = max(one.best_seen_speed, one.speed)


def note_ranges(battle: SurfaceAction) -> None:
    for side in battle.ctx.setup.nations:
        if (nearest := battle.range_of(side)) is not None:
            battle.ranges[side].append(nearest)


def sight(battle: SurfaceAction, final: bool) -> None:
    """Each side plots what it has seen of each enemy force, and no more."""
    ctx, forces, seen = battle.ctx, battle.forces, []
    for enemy in [force for force in forces if ctx.leader(force) is force]:
        company = [force.id for force in ctx.company(enemy)]
        ships = [one for one in battle.combatants if one.force.id in company and one.alias]
        left = [one.ship.type for one in ships if not one.seen_to_sink]
        if not ships:
            continue
        report = sightings.in_full(left or [one.ship.type for one in ships])
        gone = final and not left
        seen += [
            sightings.observation(ctx, own, enemy, "lookouts", "9.1", report, destroyed=gone)
            for own in forces
            if own.side != enemy.side
        ]
    ctx.turn.observe(seen)


def tell_round(
    battle: SurfaceAction, side: str, number: int, salvos: list[Salvo], before: list[Combatant]
) -> None:
    ours = [salvo for salvo in salvos if salvo.firer.side == side]
    theirs = [salvo for salvo in salvos if salvo.firer.side != side]
    sunk, lines = [one for one in before if one.gone], []
    turned = [one for one in before if one.turned_away and not one.gone]
    for salvo in ours:
        salvo.target.hits_taken += salvo.hits
    if launched := [salvo.firer.ship.name for salvo in ours if salvo.weapon == "torpedoes"]:
        lines.append(f"Torpedoes away from {listing(list(dict.fromkeys(launched)))}.")
    if scored := _hits([s for s in ours if s.hits], lambda target: target.alias):
        lines.append(f"We hit {scored}.")
    elif ours:
        lines.append("We score no hit.")
    else:
        why = narrative.why_silent(battle, side, [one for one in before if one.side == side])
        lines.append(f"We cannot fire: {why}.")
    if taken := _hits([s for s in theirs if s.hits], lambda target: target.ship.name):
        lines.append(f"They hit {taken}.")
    elif theirs:
        lines.append("They miss.")
    if hidden := [one.ship.name for one in before if one.side == side and one.screened]:
        lines.append(f"Smoke covers {listing(hidden)}.")
    for fate, ships in (
        ("Sunk", [one.alias for one in sunk if one.side != side and one.seen_to_sink]),
        ("We lose", [one.ship.name for one in sunk if one.side == side]),
        ("Breaking off", [one.ship.name for one in turned if one.side == side]),
        ("Running", [one.alias for one in turned if one.side != side and one.seen_running]),
        ("Burning", [one.alias for one in battle.enemies(side) if one.in_sight and one.ship.fires]),
        ("Stopped", [one.alias for one in battle.enemies(side) if one.in_sight and not one.speed]),
    ):
        names = sorted(ships) if fate != "We lose" else ships
        lines += [f"{fate}{':' * (fate != 'We lose')} {listing(names)}."] * bool(ships)
    head = ", ".join(filter(None, [f"Round {number}", narrative.ranges(battle, side)]))
    best = sorted(ours, key=lambda salvo: -salvo.hits)[:_SALVOS_SHOWN]
    workings = Workings(steps=[_working(salvo) for salvo in best])
    battle.tell(side, EventKind.RESULT, f"{head}. {' '.join(lines)}", "11.1", workings)


def tell_damage_seen(battle: SurfaceAction, side: str, forces: list[Force]) -> None:
    """What the action is seen to have cost each enemy force, which its track then keeps."""
    ctx = battle.ctx
    for enemy in [one for one in forces if one.side != side and ctx.leader(one) is one]:
        company = [force.id for force in ctx.company(enemy)]
        ships = [one for one in battle.combatants if one.force.id in company and one.alias]
        hurt = [one for one in battle.enemies(side) if one in ships and one.in_sight]
        sunk = sorted(one.ship.type for one in ships if one.seen_to_sink)
        crippled = sorted(one.ship.type for one in hurt if one.ship.fires or not one.speed)
        fates = ((sunk, "sunk"), (crippled, "burning or stopped"))
        hits = sum(one.hits_taken for one in ships)
        fared = [f"{words.by_type(kinds)} {fate}" for kinds, fate in fates if kinds]
        seen = ", ".join([counted(hits, "hit")] * bool(hits) + fared)
        fire = Fire(
            hits=hits,
            sunk=[TYPE_NAMES[kind] for kind in sunk],
            crippled=[TYPE_NAMES[kind] for kind in crippled],
        )
        for own in battle.commands(side) if seen else ():
            if contact := ctx.turn.track_of(own.id, enemy.id):
                text = f"Against {contact.label} in all: {seen}."
                ctx.tell(own, EventKind.RESULT, text, "10.7", track=contact.track, fire=fire)


def _hits(salvos: list[Salvo], name: Callable[[Combatant], str]) -> str:
    by_target: dict[str, list[Salvo]] = {}
    for salvo in salvos:
        by_target.setdefault(name(salvo.target), []).append(salvo)
    worst = sorted(by_target, key=lambda target: (-sum(s.hits for s in by_target[target]), target))
    return listing([f"{target} ({narrative.hits_of(by_target[target])})" for target in worst])


def _working(salvo: Salvo) -> Step:
    assert salvo.tally
    hits = counted(salvo.hits, "hit")
    reasons = ", ".join(f"{term.label} {term.value}" for term in salvo.tally.terms())
    return Step(
        label=f"{salvo.firer.ship.name}'s {salvo.weapon} ({salvo.value}) at {salvo.target.alias}",
        value=f"rolled {salvo.roll}{f' ({reasons})' * bool(reasons)}: {hits}",
        rule="12.2" if salvo.weapon == "torpedoes" else "11.1",
    )


def keep_plots(battle: SurfaceAction, heading: str) -> None:
    ctx, world = battle.ctx, battle.ctx.world
    title = f"{heading} in {ctx.theatre.zone(battle.forces[0].cell)}"
    title += f", {ctx.turn.clock.say(ctx.now_s)}"
    for side in ctx.setup.nations:
        names = [force.name for force in battle.forces if force.side == side]
        inset = _plot(battle, side, title)
        older = [one for one in world.plots if one.side == side][1 - PLOTS_KEPT :]
        newest = BattlePlot(time_s=ctx.now_s, side=side, forces=names, inset=inset)
        world.plots = [*(one for one in world.plots if one.side != side), *older, newest]


def _plot(battle: SurfaceAction, side: str, title: str) -> Inset:
    """Its grid is cut to what the side saw, so that even its size gives nothing away."""
    own = [one for one in battle.combatants if one.side == side]
    seen = sorted(
        (f for f in battle.combatants if f.side != side and f.seen_at), key=lambda f: f.alias
    )
    cells = [c for one in own for c in one.wake] + [c for one in seen for c in one.seen_at]
    columns, rows = ([cell[axis] for cell in cells] for axis in (0, 1))
    # An even shift keeps the columns' stagger.
    west, north = (min(columns) - _MARGIN - 1) // 2 * 2, min(rows) - _MARGIN - 1
    grid = Grid(columns=max(columns) - west + _MARGIN, rows=max(rows) - north + _MARGIN)

    def at(cell: Cell) -> Point:
        return grid.centre((cell[0] - west, cell[1] - north))

    units, contacts, book = [], [], battle.ctx.book
    shapes: list[Shape] = []
    for group in _together(own, lambda one: (one.cell, one.gone)):
        lead = group[0]
        name = ", ".join(one.ship.name for one in group)
        name = name if len(group) <= 2 else f"{lead.ship.name} +{len(group) - 1}"
        if lead.gone:
            shapes.append(Marker(style="disturbed", point=at(lead.cell), label=f"{name} sunk"))
            shapes += [Line(style="wake", points=list(map(at, lead.wake)))] * (len(lead.wake) > 1)
            continue
        unit = Unit(
            name=name,
            side=side,
            domain=Domain.SURFACE,
            description=words.by_type(one.ship.type for one in group),
            point=at(lead.cell),
            course_deg=60 * lead.facing,
            speed_kt=book.knots(lead.speed),
            trail=list(map(at, lead.wake)),
        )
        units.append(unit)
    for group in _together(seen, lambda one: (one.seen_at[-1], one.seen_to_sink)):
        lead = max(group, key=lambda one: -list(TYPE_NAMES).index(one.ship.type))
        sighting = Sighting(
            time_s=battle.ctx.now_s,
            observer=own[0].force.name,
            sensor="lookouts",
            domain=Domain.SURFACE,
            point=at(lead.seen_at[-1]),
            course_deg=60 * lead.seen_facing,
            identity=Identity.HOSTILE,
            destroyed=lead.seen_to_sink,
        )
        contact = Contact(
            track=lead.alias + f" +{len(group) - 1}" * (len(group) > 1),
            held=lead.in_sight or lead.seen_to_sink,
            first_s=sighting.time_s,
            last=sighting,
            trail=list(map(at, lead.seen_at)),
        )
        contacts.append(contact)
    shapes.append(Marker(style="mark", point=at(own[0].wake[0]), label="we began here"))
    space = HexMap(grid=grid, unit_nm=HEX_NM)
    return Inset(title=title, space=space, units=units, contacts=contacts, shapes=shapes)


def _together(ships: list[Combatant], key: Callable[[Combatant], object]) -> list[list[Combatant]]:
    groups: dict[object, list[Combatant]] = {}
    for one in ships:
        groups.setdefault(key(one), []).append(one)
    return list(groups.values())

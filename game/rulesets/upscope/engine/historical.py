"""A game-turn of 1915 to 1945, in the order of 4.0."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind, Workings
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine import (
    gunnery,
    hindrances,
    logbook,
    lookouts,
    sonar,
    torpedoes,
    underwater,
)
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.engine.damage import harm
from game.rulesets.upscope.formulas.paths import legal_paths, spelt
from game.rulesets.upscope.setup import SUBMARINE, SURFACE
from game.rulesets.upscope.state import Drop, Shot, Shown, Vessel
from game.rulesets.upscope.tactics import aiming, charges, missions
from game.rulesets.upscope.tactics.bridge import Bridge, Move
from game.rulesets.upscope.tactics.fleet import Fleet
from game.rulesets.upscope.tactics.steering import RESCUE_TURNS

MOST_SURVIVORS = 3


def run(ctx: StepContext) -> None:
    world, theatre = ctx.world, ctx.theatre
    fleets = [ctx.fleet(side) for side in (SURFACE, SUBMARINE)]
    for fleet in fleets:
        ctx.moves |= fleet.moves
    for boat in world.on_map(SUBMARINE):
        torpedoes.start_reloading(ctx, boat)
    shots = {
        name: _decide_combat(ctx, fleet, _shown_markers(ctx, bridge))
        for fleet in fleets
        for name, bridge in fleet.bridges.items()
    }
    for boat in world.on_map(SUBMARINE):
        torpedoes.launch(ctx, boat, shots[boat.name])
    for vessel in world.on_map():
        vessel.depth, vessel.speed = theatre.next_depth(vessel), ctx.moves[vessel.name].speed
    shells = gunnery.open_fire(ctx)

    leaving = {vessel.name: _move(ctx, vessel) for vessel in world.on_map()}
    sonar.move_echoes(ctx)
    for _, action in sorted(_timed(ctx), key=lambda pair: pair[0]):
        action()
    gunnery.collisions(ctx)
    for land in shells:
        land()
    torpedoes.clear_spent(ctx)
    for vessel in world.on_map():
        if edge := leaving[vessel.name]:
            ctx.withdraw(vessel, edge)

    search(ctx)
    for vessel in world.on_map():
        _terminal(ctx, vessel)


def _shown_markers(ctx: StepContext, bridge: Bridge) -> Bridge:
    """Ships in sight and firm contacts show their manoeuvre and speed (5.14)."""
    enemies, own = [], bridge.vessel
    for enemy in bridge.enemies:
        other = ctx.world.by_id(ctx.turn.subject_of(own.id, enemy.track))
        in_view = enemy.held and enemy.spec and enemy.fixed and not enemy.age
        face_up = other and in_view and (other.shown == Shown.FIRM or not other.is_boat)
        if other and face_up and (move := ctx.moves.get(other.name)):
            enemy = replace(enemy, shows=(move.helm, move.speed))
            first = ctx.nearest_each(ctx.world.on_map(own.side), enemy.hex)
            if other.is_boat and any(one is own for one in first):
                text = f"{enemy.track} shows {move.helm}, speed {move.speed}."
                ctx.tell_at(own, EventKind.NOTE, text, "5.14", 0)
        enemies.append(enemy)
    return replace(bridge, enemies=enemies)


def _decide_combat(ctx: StepContext, fleet: Fleet, bridge: Bridge) -> list[Shot]:
    """Settles the vessel's path, drops and search, and returns its shots."""
    vessel, move = bridge.vessel, ctx.moves[bridge.vessel.name]
    plan = missions.chosen(bridge)
    if move.quarry and not plan and not vessel.is_boat:
        move = charges.pressed_home(bridge, fleet.danger(bridge), move)
    shots: list[Shot] = []
    for command in plan:
        try:
            if command.verb == "path":
                move = _rerouted(bridge, move, command.word("path"))
            elif command.verb in ("fire", "tubes"):
                shots.append(missions.shot_of(bridge, command, shots))
            elif command.verb == "bears" and vessel.is_boat:
                shots += filter(None, [aiming.as_she_bears(bridge, command.word("target"), shots)])
        except Refusal as refusal:
            track = command.word("target")
            answers = [f"{vessel.name}: {verb} {track}" for verb in ("hunt", "fire at")]
            text = f"{vessel.name} did not carry out “{command.text}”. {refusal}"
            ctx.turn.fail(vessel.id, text, rule="5.2", answers=answers)
    for command in plan:
        if command.verb == "bears" and not (vessel.is_boat or move.drops):
            aimed = move.but(quarry=command.word("target"))
            run = charges.pressed_home(replace(bridge, task=command), fleet.danger(bridge), aimed)
            move = run.but(quarry=move.quarry)
    fleet.settle(vessel, move)
    drops: list[Drop] = []
    for drop in [*move.drops, *missions.drops_of(bridge, plan, move.legs(vessel))]:
        if reason := charges.fault(ctx.theatre, vessel, move.speed, drop, drops):
            ctx.tell_at(vessel, EventKind.REFUSED, reason, "7.11", 0)
        else:
            drops.append(drop)
    if move.quarry and vessel.is_boat and not plan:
        shots += filter(None, [aiming.opportunity(bridge, move.quarry)])
    ctx.moves[vessel.name] = move.but(drops=drops)
    hindrances.check_plans(ctx, vessel, plan)
    hindrances.check_task(ctx, bridge, bool(shots or drops))
    if not vessel.is_boat:
        ctx.sides_searched[vessel.name] = charges.search_side(bridge, move.legs(vessel)[-1])
    return shots


def _rerouted(bridge: Bridge, move: Move, typed: str) -> Move:
    vessel, path = bridge.vessel, spelt(typed, move.helm)
    if path not in legal_paths(move.helm, move.speed, bridge.theatre.radius(vessel)):
        raise Refusal(f"Path {typed} does not fit {move.helm} at speed {move.speed}.")
    return move.but(path=path)


def _move(ctx: StepContext, vessel: Vessel) -> str:
    """Returns the edge that it leaves by, if any."""
    board = ctx.theatre.board
    # A tow takes its tug's path, which may have been chosen since the moves were planned.
    move = ctx.moves.get(vessel.towed_by, ctx.moves[vessel.name])
    legs, edge = move.legs(vessel), ""
    for place, leg in enumerate(legs):
        if not board.holds(leg.hex):
            legs, edge = legs[:place], board.edge_crossed(leg.hex)
            break
    ctx.legs[vessel.name] = legs
    vessel.wake += [vessel.hex] * (board.holds(vessel.hex) and not vessel.wake)
    for leg in legs:
        vessel.hex, vessel.facing = leg.hex, leg.facing
        vessel.wake += [leg.hex] * (vessel.wake[-1:] != [leg.hex])
    return edge


def _timed(ctx: StepContext) -> list[tuple[tuple[int, int], Callable[[], None]]]:
    """Everything that happens at a given second. Underwater weapons win ties (7.17)."""
    actions: list[tuple[tuple[int, int], Callable[[], None]]] = []
    for escort in ctx.world.on_map(SURFACE):
        legs = ctx.legs[escort.name]
        for drop in ctx.moves[escort.name].drops:
            if drop.point <= len(legs):
                leg = charges.falls_in(drop, legs)
                actions.append(
                    ((leg.start_s, 1), partial(underwater.attack, ctx, escort, drop, leg))
                )
    for snag in underwater.snags(ctx):
        actions.append(((snag[0], 1), partial(underwater.fire_sweep, ctx, *snag)))
    for salvo in ctx.world.salvos:
        if salvo.launched == ctx.world.turn:
            second = torpedoes.launch_second(salvo)
            actions.append(((second, 0), partial(torpedoes.leave_tubes, ctx, salvo)))
        for met in torpedoes.crossings(ctx, salvo, torpedoes.run(ctx, salvo)):
            order = (met[0], 2 + bool(met[1].towed_by))
            actions.append((order, partial(torpedoes.intercept, ctx, salvo, *met)))
    return actions


def search(ctx: StepContext, opening: bool = False) -> None:
    """At the opening only eyes and radar are used."""
    world, turn = ctx.world, ctx.turn
    boats = world.on_map(SUBMARINE)
    before = {boat.name: boat.shown for boat in boats}
    for boat in boats:
        boat.shown = Shown.NONE
    seen = lookouts.surface_search(ctx)
    if not opening:
        was_firm = [name for name, shown in before.items() if shown == Shown.FIRM]
        seen += sonar.search(ctx, was_firm, seen) + lookouts.listen(ctx, seen)
    world.alarm |= any(one.sighting.domain == Domain.SUBMARINE for one in seen)
    turn.observe(seen + lookouts.torpedo_tracks(ctx))
    logbook.record(ctx, opening)
    ctx.tidy_plots()
    for boat in boats:
        if boat.shown != before[boat.name]:
            state = f"is a {boat.shown} contact to" if boat.shown else "has shaken off"
            found = not before[boat.name]
            kind = EventKind.ATTACK if found else EventKind.NOTE
            rule = "8.24" if boat.depth else "8.3"
            ctx.tell(boat, kind, f"{boat.name} {state} the enemy.", rule, found=found)


def _terminal(ctx: StepContext, vessel: Vessel) -> None:
    world = ctx.world
    if vessel.is_boat:
        torpedoes.finish_reloading(ctx, vessel)
        if (excess := vessel.depth - ctx.theatre.safe_depth(vessel)) > 0:
            points, steps = ctx.roll_damage(excess, "crush", vessel.name)
            harm(
                ctx, vessel, points, "is below her safe depth", "6.44", None, Workings(steps=steps)
            )
        return
    rescuing = vessel.kind == "escort" and vessel.speed == 0 and vessel.hex in world.survivors
    rescuing = rescuing and vessel.survivors < MOST_SURVIVORS
    vessel.rescue_turns = vessel.rescue_turns + 1 if rescuing else 0
    if vessel.rescue_turns == RESCUE_TURNS:
        world.survivors.remove(vessel.hex)
        vessel.survivors, vessel.rescue_turns = vessel.survivors + 1, 0
        text = f"{vessel.name} has picked up a group of survivors in {hexes.number(vessel.hex)}."
        task = ctx.turn.task(vessel.id)
        more = vessel.survivors < MOST_SURVIVORS and world.survivors
        if task and task.command.verb == "rescue" and not more:
            ctx.turn.finish(vessel.id, text, time_s=ctx.now_s)
        else:
            ctx.tell(vessel, EventKind.NOTE, text, "7.51")

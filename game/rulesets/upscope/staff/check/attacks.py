"""Checks on attacks, and the exact plot of one ordered by intent."""

from collections.abc import Callable
from dataclasses import replace

from game.core.common.text import counted, listing
from game.core.errors import Refusal
from game.core.orders.model import Command
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import STEADY, hexes
from game.rulesets.upscope.formulas.paths import Leg, legal_paths, spelt
from game.rulesets.upscope.staff.check.context import CheckContext, require
from game.rulesets.upscope.state import Drop, Shot, Vessel
from game.rulesets.upscope.tactics import aiming, charges, missions, modern, steering
from game.rulesets.upscope.tactics.bridge import Move
from game.rulesets.upscope.tactics.fleet import is_locked


def say_move(vessel: Vessel, move: Move) -> str:
    """In the words that would order it."""
    legs = move.legs(vessel)
    parts = [move.helm, f"speed {move.speed}", *[f"path {move.path}"] * (move.helm != STEADY)]
    return ", ".join([*parts, *(charges.say_drop(drop, legs) for drop in move.drops)])


def _depth_set(ctx: CheckContext) -> None:
    deepest = ctx.theatre.scene.deepest
    require(ctx.command.whole("depth") <= deepest, f"The sea bed is at depth {deepest}.")


def _hunt(ctx: CheckContext) -> Command:
    vessel, fit = ctx.vessel, ctx.theatre.fit(ctx.vessel)
    armed = vessel.kind in ("escort", "submarine") or fit.spec.weapons
    require(armed, f"{vessel.name} has nothing to hunt with.")
    require(fit.patterns or not ctx.command.has("depth"), f"{vessel.name} has no depth charges.")
    _depth_set(ctx)
    deep = vessel.tubes and vessel.ordered_depth > 1
    return ctx.noted(
        "She cannot aim below periscope depth." if deep else "She picks her own speed."
    )


def _attack(ctx: CheckContext) -> Command:
    vessel, command, track = ctx.vessel, ctx.command, ctx.command.word("target")
    require(ctx.theatre.fit(vessel).patterns, f"{vessel.name} has no depth charges.")
    _depth_set(ctx)
    if ctx.later:
        return command
    require(not is_locked(vessel, ctx.bridge.alarm), f"{vessel.name} is held on her course.")
    move = ctx.forecast.fleet_with(vessel.name, command).moves[vessel.name]
    require(
        move.drops, f"{vessel.name} cannot reach {track} this turn. “hunt {track}” closes first."
    )
    note = f"The run sets this turn's speed. It expects {track} to hold its course."
    return ctx.plotted(f"attack {track}: {say_move(vessel, move)}", move.model_dump_json(), note)


def _bears(ctx: CheckContext) -> Command:
    vessel, command, deepest = ctx.vessel, ctx.command, ctx.theatre.scene.deepest
    has_charges = ctx.theatre.fit(vessel).patterns
    require(has_charges or vessel.tubes, f"{vessel.name} has no torpedoes or depth charges.")
    require(has_charges or not command.has("depth"), f"{vessel.name} has no depth charges.")
    _depth_set(ctx)
    require(command.whole("second") <= deepest, f"The sea bed is at depth {deepest}.")
    if vessel.tubes and not ctx.later and (reason := aiming.cannot_fire(ctx.bridge)):
        raise Refusal(reason)
    what = "a spread would meet it" if vessel.tubes else "her move can cross it"
    return ctx.noted(f"She attacks only if {what} this turn, by the markers shown.")


def _ram(ctx: CheckContext) -> Command:
    enemy = ctx.bridge.enemy(ctx.command.word("target"))
    require(ctx.later or (enemy and enemy.on_surface), "That is not held on the surface.")
    require(not ctx.vessel.ordered_depth, f"{ctx.vessel.name} must be surfaced to ram.")
    return ctx.noted("Both vessels take damage.")


def _drop(ctx: CheckContext) -> Command:
    theatre, vessel, bridge = ctx.theatre, ctx.vessel, ctx.bridge
    move = None if ctx.later else ctx.forecast.fleet.moves[vessel.name]
    legs = _legs_ordered(ctx, move) if move else []
    drop = missions.drop_of(bridge, ctx.command, legs)
    earlier = missions.drops_of(bridge, ctx.same_plan(), legs) if move else []
    # Whether she could make it at all is asked apart from where she will be.
    somewhere = drop.model_copy(update={"aim": None, "point": 1}) if drop.aim else drop
    speeds = range(max(somewhere.point, 1), 9) if ctx.later else theatre.speeds(vessel)
    others = [one for one in earlier if not drop.aim or one.point != 1]
    faults = [charges.fault(theatre, vessel, v, somewhere, others) for v in speeds]
    require(not all(faults), faults[-1])
    if move is None:
        return ctx.command
    if reason := charges.fault(theatre, vessel, move.speed, drop, [*move.drops, *earlier]):
        way = _way_over(ctx, drop) if drop.aim and not drop.point else ""
        return ctx.noted(f"As things stand it will not be made. {reason} {way}".strip())
    leg = charges.falls_in(drop, legs)
    where = f"{hexes.number(leg.hex)}, {leg.start_s}-{leg.end_s} s"
    return ctx.noted(f"On the helm and speed ordered so far it falls in {where}.")


def _legs_ordered(ctx: CheckContext, move: Move) -> list[Leg]:
    paths = [c.word("path") for c in ctx.same_plan() if c.verb == "path"]
    path = spelt(paths[-1], move.helm) if paths else move.path
    return move.but(path=path if len(path) == move.speed else move.path).legs(ctx.vessel)


def _way_over(ctx: CheckContext, drop: Drop) -> str:
    """The helm and speed that would put a drop in its hex. Raises Refusal if none would."""
    assert drop.aim
    speeds = sorted(ctx.theatre.speeds(ctx.vessel), key=lambda v: abs(v - ctx.vessel.speed))
    for helm, speed, path, legs in steering.choices(ctx.bridge, filter(None, speeds)):
        if missions.drop_of(ctx.bridge, ctx.command, legs).point:
            return f"“{say_move(ctx.vessel, Move(helm=helm, speed=speed, path=path))}” would."
    raise Refusal(f"No move of {ctx.vessel.name}'s this turn puts it in {hexes.number(drop.aim)}.")


def _earlier_shots(ctx: CheckContext) -> list[Shot]:
    plotted = [command for command in ctx.same_plan() if command.has("plot")]
    return [Shot.model_validate_json(command.word("plot")) for command in plotted]


def _with_cue(ctx: CheckContext, text: str) -> str:
    _, found, cue = ctx.command.text.partition(" if ")
    return text + found + cue


def _arming(ctx: CheckContext, shot: Shot) -> str:
    if (enemy := aiming.too_close_to_arm(ctx.bridge, shot)) is None:
        return ""
    return (
        f" {enemy.track} may be in its way before it has armed:"
        f" it does no harm in its first {aiming.ARMING_HEXES} hexes (7.23)."
    )


def _tubes(ctx: CheckContext) -> Command:
    command = ctx.command
    if ctx.later:
        return command
    shot = missions.shot_of(ctx.bridge, command, _earlier_shots(ctx))
    row = aiming.row_of(ctx.vessel.hex, ctx.vessel.facing, shot.end, shot.helm, 3)
    reach = aiming.hexes_of_run(ctx.theatre, ctx.vessel.torpedo, shot.speed)
    note = f"It runs {', '.join(map(hexes.number, row))} and on, for {reach} hexes."
    note += _arming(ctx, shot)
    return ctx.plotted(_with_cue(ctx, aiming.say_shot(shot)), shot.model_dump_json(), note)


def _fire(ctx: CheckContext) -> Command:
    command, bridge, track = ctx.command, ctx.bridge, ctx.command.word("target")
    if ctx.theatre.scene.modern:
        return _strike(ctx)
    if ctx.later:
        return command
    enemy = bridge.enemy(track)
    if enemy and enemy.speed is not None and command.word("watch") == track:
        # This plan is used only if the ship shows those markers, so aim for them.
        shows = command.word("sign", STEADY), command.whole("shown", enemy.speed)
        radius = "B" if enemy.spec and enemy.spec.kind == "escort" else "C"
        require(legal_paths(*shows, radius), f"{track} cannot make {shows[0]} at speed {shows[1]}.")
        bridge = replace(bridge, enemies=[replace(enemy, shows=shows), *bridge.enemies])
    solution = missions.solution_for(bridge, command, _earlier_shots(ctx))
    turns = solution.attack.turns_run
    when = f"{counted(turns, 'turn')} after this" if turns else "this turn"
    note = (
        f"If {track} holds on, they meet in {hexes.number(solution.hex)} {when},"
        f" {solution.attack.aspect}: {formulas.percent(solution.chance):.0f}% to hit."
    )
    note += _arming(ctx, solution.shot)
    text = _with_cue(ctx, f"at {track}, {aiming.say_shot(solution.shot)}")
    return ctx.plotted(text, solution.shot.model_dump_json(), note)


def _strike(ctx: CheckContext) -> Command:
    command, vessel, track = ctx.command, ctx.vessel, ctx.command.word("target")
    carried = list(ctx.theatre.fit(vessel).spec.weapons)
    require(carried, f"{vessel.name} has no weapons.")
    extras = [name for name in ("count", "narrow", "run") if command.has(name)]
    require(not extras, "Each contemporary weapon fires once a turn: “fire at T1”.")
    if ctx.later:
        return command
    require(ctx.forecast.facts.may_fire, "You have no leave to open fire yet.")
    other = [c.word("target") for c in vessel.missions if c.verb == "fire"]
    require(other[:1] in ([], [track]), f"{vessel.name} can fire at only one target a turn.")
    enemy = ctx.bridge.enemy(track)
    if enemy is None:
        raise Refusal(f"{vessel.name} does not hold {track}.")
    weapons = [command.word("weapon")] if command.has("weapon") else carried
    faults = {weapon: modern.weapon_fault(ctx.bridge, weapon, enemy) for weapon in weapons}
    require(not all(faults.values()), " ".join(dict.fromkeys(faults.values())))
    bearing = [weapon for weapon in weapons if not faults[weapon]]
    return command.model_copy(update={"text": f"fire {listing(bearing)} at {track}"})


CHECKS: dict[str, Callable[[CheckContext], Command]] = {
    "hunt": _hunt,
    "attack": _attack,
    "bears": _bears,
    "ram": _ram,
    "pattern": _drop,
    "throw": _drop,
    "fire": _fire,
    "tubes": _tubes,
}

"""Checks on orders to move."""

from collections.abc import Callable

from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.core.orders.model import Command
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.formulas.paths import legal_paths, spelt
from game.rulesets.upscope.staff.check.context import CheckContext, require
from game.rulesets.upscope.tactics import commands

_SETS_ITS_OWN_SPEED = ("hunt", "attack", "ram", "station", "rescue")


def _speed(ctx: CheckContext) -> Command:
    theatre, vessel, wanted = ctx.theatre, ctx.vessel, ctx.command.whole("speed")
    require(not vessel.flies, "An aircraft flies as far as it needs to.")
    top = theatre.top_speed(vessel)
    require(wanted <= top, f"{vessel.name}'s top speed is {top}.")
    if theatre.scene.modern or ctx.later:
        return ctx.command
    may_stop = not vessel.ordered_depth or vessel.ordered_depth == theatre.scene.bottom
    require(
        wanted or ctx.command.has("full") or may_stop,
        f"{vessel.name} is submerged, and may stop only on the bottom (6.32).",
    )
    task = ctx.bridge.task
    if task and task.verb in _SETS_ITS_OWN_SPEED:
        return ctx.noted(f"Her order to {task.verb} sets her speed while it lasts.")
    ordered = vessel.model_copy(
        update={"ordered_speed": top if ctx.command.has("full") else wanted}
    )
    now = theatre.next_speed(ordered)
    return ctx.noted(f"She makes {now} this turn." * (now != ordered.ordered_speed))


def _turn(ctx: CheckContext) -> Command:
    theatre, vessel, helm = ctx.theatre, ctx.vessel, ctx.command.word("helm")
    radius = theatre.radius(vessel)
    least = next(speed for speed in range(1, 5) if legal_paths(helm, speed, radius))
    if ctx.later:
        return ctx.command
    fastest = theatre.speeds(vessel)[-1]
    require(least <= fastest, f"{helm} needs speed {least}, and {vessel.name} can make {fastest}.")
    return ctx.noted(f"{helm} needs speed {least} or more." * (theatre.next_speed(vessel) < least))


def _path(ctx: CheckContext) -> Command:
    vessel, typed = ctx.vessel, ctx.command.word("path").upper()
    require(
        not vessel.keeps_station and not vessel.towed_by, "Only a ship on her own picks a path."
    )
    require(set(typed) <= set("FTPS") and len(typed) <= 8, "A path is up to 8 letters, F or T.")
    if not ctx.later:
        move = ctx.forecast.fleet.moves[vessel.name]
        paths = legal_paths(move.helm, move.speed, ctx.theatre.radius(vessel))
        legal = [path.replace("P", "T").replace("S", "T") or "none" for path in paths[:6]]
        reason = f"For {move.helm} at speed {move.speed} the paths are {listing(legal, 'or')}."
        require(spelt(typed, move.helm) in paths, f"{reason} Order the speed and manoeuvre first.")
    return ctx.command


def _depth(ctx: CheckContext) -> Command:
    theatre, vessel = ctx.theatre, ctx.vessel
    wanted, scene = commands.depth_ordered(theatre, ctx.command), theatre.scene
    require(scene.bottom or ctx.command.word("level") != "bottom", "The sea bed is out of reach.")
    require(wanted <= scene.deepest, f"The sea bed is at depth {scene.deepest}.")
    safe, turns = theatre.safe_depth(vessel), abs(wanted - vessel.depth)
    notes = [f"That takes {turns} turns."] * (turns > 1 and not ctx.later)
    notes += [f"Her safe depth is {safe}: below it she may be crushed."] * (wanted > safe)
    return ctx.noted(" ".join(notes))


def _course(ctx: CheckContext) -> Command:
    bearing = ctx.command.number("bearing")
    if ctx.theatre.scene.modern:
        return ctx.command
    require(bearing % 180, "No hexside faces due north or south. Choose NE, NW, SE or SW.")
    text = f"course {hexes.FACINGS[hexes.facing_of(bearing)]}"
    return ctx.command.model_copy(update={"text": text})


def _leave(ctx: CheckContext) -> Command:
    scene = ctx.theatre.scene
    require(scene.exit, "Nobody may leave the map in this scenario.")
    edge = ctx.command.word("edge", scene.exit or "")
    scores = (edge, ctx.vessel.side) == (scene.exit, scene.defender)
    note = "She scores nothing for that, and cannot come back." * (not scores)
    return ctx.command.model_copy(update={"text": f"leave the map to the {edge}", "note": note})


def _deploy(ctx: CheckContext) -> Command:
    theatre, command = ctx.theatre, ctx.command
    vessel = ctx.forecast.vessels[ctx.vessel.name]
    zone, open_now = vessel.zone, ctx.forecast.facts.setting_up or vessel.state == UnitState.WAITING
    if zone is None or not open_now or ctx.later:
        raise Refusal(f"{vessel.name}'s starting place is settled.")
    place, facing = commands.berth(theatre, vessel, command)
    require(zone.holds(theatre.board, place), f"{vessel.name} must deploy {zone}.")
    require(commands.faces_in(theatre, vessel, place, facing), "She must face in from the edge.")
    depths = zone.depths or [vessel.depth]
    allowed = listing([str(depth) for depth in depths], "or")
    require(command.whole("depth", vessel.depth) in depths, f"She starts at depth {allowed}.")
    return command


def _rescue(ctx: CheckContext) -> Command:
    require(ctx.later or ctx.bridge.survivors, "There are no survivors in the water.")
    require(ctx.vessel.survivors < 3, f"{ctx.vessel.name} has no room for more.")
    return ctx.command


def _launch(ctx: CheckContext) -> Command:
    require(ctx.vessel.state == UnitState.ABOARD, f"{ctx.vessel.name} is already flying.")
    return ctx.command


def _land(ctx: CheckContext) -> Command:
    vessel = ctx.vessel
    flying = vessel.state == UnitState.ACTIVE or any(c.verb == "launch" for c in vessel.missions)
    require(flying or ctx.later, f"{vessel.name} is aboard.")
    return ctx.noted("She cannot fly again.")


CHECKS: dict[str, Callable[[CheckContext], Command]] = {
    "speed": _speed,
    "turn": _turn,
    "path": _path,
    "depth": _depth,
    "course": _course,
    "leave": _leave,
    "deploy": _deploy,
    "rescue": _rescue,
    "launch": _launch,
    "land": _land,
}

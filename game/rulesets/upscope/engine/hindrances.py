"""Says why a vessel has not done as it was told this turn."""

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.core.orders.model import Command
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.setup import Lock
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics import aiming
from game.rulesets.upscope.tactics.bridge import Bridge
from game.rulesets.upscope.tactics.fleet import is_locked

_NEAR_HEXES = 8
_ATTACKS = ("fire", "tubes", "bears", "pattern", "throw", "starshell")


def check_order(ctx: StepContext, vessel: Vessel, command: Command) -> None:
    """As it is given. A conditional order may come when it can no longer be obeyed."""
    theatre, verb = ctx.theatre, command.verb
    top = theatre.top_speed(vessel, vessel.ordered_depth)
    submerged = vessel.ordered_depth and vessel.ordered_depth != theatre.scene.bottom
    reasons = {
        f"{top} is the most that she can make": verb == "speed" and command.whole("speed") > top,
        "a submerged boat must keep way on": verb == "speed"
        and not (command.whole("speed") or command.has("full") or theatre.scene.modern)
        and submerged,
        "it has flown once already": vessel.flown
        and vessel.state == UnitState.ABOARD
        and (verb == "launch" or command.task),
        "she is not on the map yet": verb in _ATTACKS
        and vessel.state != UnitState.ACTIVE
        and vessel.enters > ctx.world.turn,
    }
    if why := next((why for why, holds in reasons.items() if holds), ""):
        ctx.fail(vessel, f"{vessel.name} cannot carry out “{command.text}”: {why}.", "5.2")


def check_task(ctx: StepContext, bridge: Bridge, has_fired: bool) -> None:
    vessel = bridge.vessel
    if (task := ctx.turn.task(vessel.id)) is None:
        return
    if has_fired:
        task.goes_on()
    elif vessel.towed_by or is_locked(vessel, bridge.alarm):
        until = "" if vessel.lock == Lock.ALWAYS else " until the alarm is raised"
        why = "she is under tow" if vessel.towed_by else f"she is held on her course{until}"
        text = f"{vessel.name} cannot carry out “{task.command.text}”: {why}."
        ctx.hold_up(vessel, task, text, "10.1")
    elif vessel.tubes and (enemy := bridge.enemy(ctx.moves[vessel.name].quarry)):
        away = bridge.range_to(enemy)
        in_sight = enemy.held and away <= _NEAR_HEXES
        coming_up = vessel.ordered_depth <= 1 < vessel.depth
        if in_sight and not coming_up and (why := aiming.why_no_shot(bridge, enemy)):
            text = f"{vessel.name} holds her fire on {enemy.track}, {counted(away, 'hex')} off."
            instead = [f"fire at {enemy.track}", "depth 1" if vessel.depth > 1 else "depth 3"]
            ctx.hold_up(vessel, task, f"{text} {why}", "7.22", instead=instead)


def check_plans(ctx: StepContext, vessel: Vessel, chosen: list[Command]) -> None:
    """Attacks that waited on markers which were not shown, with nothing to fall back on."""
    watched = [command.word("watch") for command in vessel.missions if command.has("watch")]
    if watched and not chosen:
        text = f"{vessel.name} made no attack: {watched[0]} did not show the markers planned for."
        ctx.fail(vessel, text, "5.2", track=watched[0], instead=[f"hunt {watched[0]}"])


def check_guns(ctx: StepContext, vessel: Vessel) -> None:
    """Guns that were laid on one track and found nothing to fire at go back to their default."""
    contact = ctx.turn.contact(vessel.id, vessel.guns)
    if contact is None or contact.last.destroyed:
        text = f"{vessel.name}'s guns are off {vessel.guns}, which is gone."
        ctx.tell(vessel, EventKind.NOTE, text, "7.32")
        vessel.guns = "hold" if vessel.is_boat else "free"
    else:
        why = "she is submerged" if vessel.depth else "it is not in sight on the surface"
        text = f"{vessel.name}'s guns did not fire on {contact.track}: {why}."
        ctx.fail(vessel, text, "7.32", instead=["guns free", "guns hold"])

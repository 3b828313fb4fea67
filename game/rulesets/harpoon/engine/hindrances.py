"""Says why a unit is not doing as it was told, in terms that its side already knows."""

from game.core.knowledge.contacts import UnitState
from game.core.orders.model import Command
from game.rulesets.harpoon.book.catalogue import SensorKind
from game.rulesets.harpoon.engine import flying, profile, sailing
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.formulas.movement import depth_levels
from game.rulesets.harpoon.formulas.water import TOWING_DEPTH_M
from game.rulesets.harpoon.state import Craft

_NEED_TO_BE_OUT = ("deploy", "warn")
_KEEPS_UP_KT = 1
_STEERAGE_KT = 5


def check_order(ctx: StepContext, craft: Craft, command: Command) -> None:
    """As it is given. One that waited on a time or a condition may come too late."""
    verb, platform, setting = command.verb, ctx.platform(craft), command.word("setting")
    steers = (command.task or verb in ("course", "speed")) and platform.floats and craft.fighting
    aircraft = ctx.own(craft, command.word("aircraft")) if command.has("aircraft") else craft
    levels, limit = depth_levels(ctx.book), sailing.depth_limit(ctx, craft) if craft.boat else ""
    reasons = {
        f"she can go no deeper than {limit} now": verb == "depth"
        and levels.index(command.word("depth")) > levels.index(limit),
        "it is not in the fight": verb in _NEED_TO_BE_OUT and not craft.fighting,
        "none is left": verb == "deploy"
        and command.word("decoy") not in profile.weapon_names(ctx.rules, craft),
        "that aircraft is lost": aircraft is None,
        "it is already airborne": verb == "launch"
        and aircraft
        and aircraft.state == UnitState.ACTIVE,
        "it is already on deck": verb == "recover"
        and aircraft
        and aircraft.flight
        and (aircraft.state, aircraft.flight.launch_s) == (UnitState.ABOARD, None),
        "it has no working radar": (verb, setting) == ("radar", "on")
        and not profile.sensors(ctx.rules, craft, SensorKind.RADAR),
        "it has no working sonar": (verb, setting) == ("sonar", "active")
        and not profile.sensors(ctx.rules, craft, SensorKind.SONAR),
        f"an array needs {TOWING_DEPTH_M} m of water": (verb, setting) == ("array", "out")
        and ctx.water.depth_m(craft.point) < TOWING_DEPTH_M,
        "she cannot move": steers and not profile.top_kt(ctx.rules, craft, ctx.now_s),
        "her steering is out of action": steers and verb != "speed" and craft.harm.rudder,
    }
    if why := next((why for why, holds in reasons.items() if holds), ""):
        ctx.fail(craft, f"{craft.name} cannot {command.text}: {why}.", "2.4")


def check_decks(ctx: StepContext) -> None:
    """Aircraft that are due off a closed deck. They go if it opens again."""
    for craft in ctx.world.crafts.values():
        state = craft.flight
        if craft.state != UnitState.ABOARD or not state or state.launch_s is None:
            continue
        base, task = ctx.own(craft, state.base), ctx.turn.task(craft.id)
        if (
            base
            and state.launch_s < ctx.end_s
            and flying.deck_closed(ctx.rules, base, craft, ctx.now_s)
        ):
            text = f"{craft.name} cannot take off: {base.name} is too damaged to launch it."
            if task.is_news("closed deck") if task else state.launch_s >= ctx.start_s:
                ctx.fail(craft, text, "3.3.5")


def check_station(ctx: StepContext, craft: Craft, guide_name: str, top_kt: float) -> None:
    guide, task = ctx.own(craft, guide_name), ctx.turn.task(craft.id)
    if not (guide and task) or guide.flight or craft.flight:
        return
    if guide.speed_kt <= top_kt + _KEEPS_UP_KT:
        task.goes_on()
    elif task.is_news("too slow"):
        text = (
            f"{craft.name} cannot keep station on {guide.name} at {guide.speed_kt:.0f} kt:"
            f" she makes {top_kt:.0f}."
        )
        answers = [f"{guide.name}: speed {int(top_kt)}"] * (top_kt >= _STEERAGE_KT)
        answers.append(f"{craft.name}: withdraw" if top_kt else f"{craft.name}: stop")
        ctx.turn.fail(craft.id, text, rule="3.1.1", answers=answers, time_s=ctx.now_s)

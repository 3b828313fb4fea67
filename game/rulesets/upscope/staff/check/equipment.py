"""Checks on orders to guns, sensors and other gear."""

from collections.abc import Callable

from game.core.knowledge.contacts import UnitState
from game.core.orders.model import Command
from game.rulesets.upscope.book import STEADY
from game.rulesets.upscope.formulas.paths import SUBMERGED, legal_paths
from game.rulesets.upscope.staff.check.context import CheckContext, require
from game.rulesets.upscope.state import Sweep
from game.rulesets.upscope.tactics import charges


def _guns(ctx: CheckContext) -> Command:
    require(ctx.theatre.fit(ctx.vessel).gun, f"{ctx.vessel.name} has no gun.")
    dived = ctx.vessel.ordered_depth and ctx.command.word("mode") != "hold"
    return ctx.noted("Guns fire only on the surface." * bool(dived))


def _has(ctx: CheckContext, gear: str) -> Command:
    vessel = ctx.vessel
    require(gear in ctx.theatre.fit(vessel).extras, f"{vessel.name} has no {gear} at this date.")
    return ctx.command


def _search(ctx: CheckContext) -> Command:
    theatre, vessel, mode = ctx.theatre, ctx.vessel, ctx.command.word("mode")
    if theatre.scene.modern:
        spec = theatre.fit(vessel).spec
        require(spec.active or spec.passive, f"{vessel.name} has no sonar.")
        require(mode not in ("port", "starboard"), "Search active, passive, both, auto or off.")
        require(mode != "both" or spec.both_searches, f"{vessel.name} can make only one search.")
        return ctx.command
    require(
        theatre.sonar_range(vessel, 0), f"{vessel.name} has no sonar. Hydrophones need no order."
    )
    require(mode in ("port", "starboard", "auto", "off"), "Search port, starboard, auto or off.")
    fastest = charges.listening_speed(ctx.bridge)
    deaf = mode != "off" and theatre.next_speed(vessel) > fastest
    return ctx.noted(f"In this water her sonar finds nothing above speed {fastest}." * deaf)


def _stream(ctx: CheckContext) -> Command:
    if ctx.command.word("gear") == "Foxer":
        _has(ctx, "Foxer")
        return ctx.noted("For the rest of the game it takes 2 from her speed and 3 from her sonar.")
    has = ctx.theatre.fit(ctx.vessel).sweep and ctx.vessel.sweep != Sweep.SPENT
    require(has, f"{ctx.vessel.name} has no explosive sweep.")
    return ctx.noted("It holds her to speed 4.")


def _load(ctx: CheckContext) -> Command:
    vessel = ctx.forecast.vessels[ctx.vessel.name]
    require(not vessel.fixed_load, f"The scenario gives {vessel.name} the {vessel.torpedo}.")
    early = ctx.forecast.turn == 1 or vessel.state == UnitState.WAITING
    require(early and not ctx.later, "Torpedoes are chosen before a boat's first turn.")
    require(not vessel.missions, "Choose the torpedoes before plotting a shot.")
    magnetic = ctx.command.word("trigger") == "magnetic"
    return _has(ctx, "Magnetic trigger") if magnetic else ctx.command


def _false(ctx: CheckContext) -> Command:
    senior = ctx.forecast.facts.senior
    require(ctx.vessel.name == senior, f"{senior}, the senior boat, gives that order.")
    return ctx.command


def _echo(ctx: CheckContext) -> Command:
    helm, speed = ctx.command.word("helm", STEADY), ctx.command.whole("speed", 2)
    require(legal_paths(helm, speed, SUBMERGED), f"{helm} needs speed 2.")
    return ctx.command


CHECKS: dict[str, Callable[[CheckContext], Command]] = {
    "guns": _guns,
    "starshell": lambda ctx: _has(ctx, "Starshell"),
    "search": _search,
    "stream": _stream,
    "load": _load,
    "false": _false,
    "echo": _echo,
}

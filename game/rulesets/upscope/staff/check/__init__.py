"""Checks each order against what the side knows, and turns an intent into its exact plot."""

from game.core.knowledge.contacts import UnitState
from game.core.orders.model import HELM, IT, Command
from game.rulesets.upscope.facts import Forecast
from game.rulesets.upscope.setup import Lock
from game.rulesets.upscope.staff.check import attacks, equipment, movement
from game.rulesets.upscope.staff.check.context import CheckContext, require
from game.rulesets.upscope.tactics import missions
from game.rulesets.upscope.tactics.fleet import is_locked

_CONTEMPORARY = (
    *("speed", "steady", "course", "goto", "station", "leave", "deploy", "hunt", "fire"),
    *("check", "search", "launch", "land"),
)
_ONLY_FOR = {
    "submarine": ("depth", "fire", "tubes", "load", "reload", "oil", "false", "echo"),
    "escort": ("attack", "pattern", "throw", "starshell", "search", "stream", "rescue"),
}
_NOT_IN_SET_UP = (
    *("attack", "ram", "pattern", "throw", "fire", "tubes", "bears", "starshell", "path"),
)
_CHECKS = movement.CHECKS | attacks.CHECKS | equipment.CHECKS


def review(forecast: Forecast, name: str, command: Command, later: bool) -> Command:
    ctx = CheckContext(forecast, forecast.bridge(name), command, later)
    _check_role(ctx)
    _check_cue(ctx)
    command = _CHECKS.get(command.verb, lambda ctx: ctx.command)(ctx)
    vessel = ctx.vessel
    if command.subject != HELM and command.verb != "speed":
        return command
    require(not vessel.towed_by, f"{name} goes where {vessel.towed_by} tows her.")
    require(vessel.lock != Lock.ALWAYS, f"The scenario holds {name} to her course and speed.")
    held = is_locked(vessel, ctx.bridge.alarm) and not later
    if held and (command.subject == HELM or vessel.lock == Lock.UNTIL_ALARM):
        note = "This waits until a submarine is detected or a torpedo hits."
        return command.model_copy(update={"note": note})
    if vessel.keeps_station and not command.note:
        others = [one for one in forecast.vessels.values() if one.keeps_station and one.in_play]
        return command.model_copy(update={"note": "The whole convoy follows." * (len(others) > 1)})
    return command


def _check_role(ctx: CheckContext) -> None:
    vessel, verb = ctx.vessel, ctx.command.verb
    if ctx.theatre.scene.modern:
        require(verb in _CONTEMPORARY, "That is not an order of the contemporary game.")
        require(
            verb not in ("launch", "land") or vessel.parent, f"{vessel.name} is no ship's aircraft."
        )
        grounded = vessel.state == UnitState.ABOARD and vessel.flown
        require(not grounded, f"{vessel.name} has flown once, and cannot fly again.")
    else:
        require(verb not in ("launch", "land"), "Aircraft fly only in the contemporary game.")
        for kind, verbs in _ONLY_FOR.items():
            require(verb not in verbs or vessel.kind == kind, f"{vessel.name} is no {kind}.")
    if verb in _NOT_IN_SET_UP and not ctx.later:
        require(not ctx.forecast.facts.setting_up, "No attack can be plotted in the set-up turn.")
        require(vessel.state == UnitState.ACTIVE, f"{vessel.name} is not on the map yet.")


def _check_cue(ctx: CheckContext) -> None:
    command = ctx.command
    if not command.has("watch"):
        return
    require(command.word("watch") != IT, "Name the track whose markers you mean.")
    require(not ctx.theatre.scene.modern, "Contemporary attacks do not wait on markers.")
    require(command.has("sign") or command.has("shown"), "Say what it shows, as in “shows P60”.")
    cues = {*missions.plans(ctx.vessel.missions), missions.cue(command)}
    most = missions.MOST_PLANS
    require(
        sum(bool(cue[0]) for cue in cues) <= most, f"A vessel can have {most} plans with an “if”."
    )

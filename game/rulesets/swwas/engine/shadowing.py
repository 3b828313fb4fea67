"""A force that follows an enemy from the edge of sight, reports it, and declines battle (house)."""

from game.core.knowledge.events import EventKind
from game.core.knowledge.tracks import Observation
from game.rulesets.swwas.engine import sightings
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.state import Force

BY_RADAR_ON = 3
SHADOW = "trail"
"""The verb's name. `shadow on` is the air doctrine."""


def is_shadowing(ctx: StepContext, force: Force) -> bool:
    task = ctx.turn.task(force.id)
    return task is not None and task.command.verb == SHADOW


def is_after(ctx: StepContext, force: Force, enemy: Force) -> bool:
    """The enemy is the one that it was told to shadow, or that one's track has been lost."""
    task = ctx.turn.task(force.id)
    if task is None or task.command.verb != SHADOW:
        return False
    contact = ctx.turn.contact(force.id, task.command.word("target"))
    return contact is not None and (not contact.held or _is_quarry(ctx, force, enemy))


def keeps_touch(ctx: StepContext, force: Force, enemy: Force) -> bool:
    """One that had it in sight after the last move keeps it by day, and may by radar at night."""
    task, env = ctx.turn.task(force.id), ctx.environment(force)
    in_touch = task is not None and task.memo.get("in touch") == ctx.number - 1
    if env.foul or not (in_touch and _is_quarry(ctx, force, enemy)):
        return False
    radar = any(ship.radar for ship in ctx.ships(force))
    return not env.night or (radar and ctx.rolls("touch", force.id, enemy.id).die() >= BY_RADAR_ON)


def can_keep_clear(ctx: StepContext, force: Force, enemy: Force) -> bool:
    """Of an enemy that has seen it too, and wants to fight."""
    own, theirs = (min(one.best_speed for one in ctx.company(f)) for f in (force, enemy))
    return own >= theirs


def report(ctx: StepContext, force: Force, enemy: Force) -> None:
    """Where the enemy is at the end of the move. The order goes on against that track."""
    ctx.turn.observe([_seen(ctx, force, enemy)])
    ctx.turn.used("surface shadower")
    task, contact = ctx.turn.task(force.id), ctx.turn.track_of(force.id, enemy.id)
    if task is None or contact is None:
        return
    if task.memo.get("in touch") != ctx.number - 1:
        text = f"{force.name} is shadowing {contact.label}, and keeps out of gun range."
        ctx.tell(force, EventKind.NOTE, text, "9.1", track=contact.track)
    task.memo["in touch"] = ctx.number
    task.standing.order = task.standing.order.aimed_at(task.command.word("target"), contact.track)


def note_lost_touch(ctx: StepContext) -> None:
    for force in ctx.forces():
        task = ctx.turn.task(force.id)
        if task and task.command.verb == SHADOW and task.memo.get("in touch") == ctx.number - 1:
            track = task.command.word("target")
            text = f"{force.name} has lost touch with {track}, and steers to regain it."
            ctx.fail(force, text, "9.1", track=track, instead=[f"intercept {track}", "stay"])


def _is_quarry(ctx: StepContext, force: Force, enemy: Force) -> bool:
    task = ctx.turn.task(force.id)
    subject = ctx.turn.subject_of(force.id, task.command.word("target")) if task else ""
    return subject in [one.id for one in ctx.company(enemy)]


def _seen(ctx: StepContext, force: Force, enemy: Force) -> Observation:
    rolls = ctx.rolls("shadow report", force.id, enemy.id)
    told = sightings.on_force(ctx, enemy, rolls) or sightings.Report("ships")
    return sightings.observation(ctx, force, enemy, "lookouts", "9.1", told)

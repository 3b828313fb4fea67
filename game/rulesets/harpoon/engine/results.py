"""What the side that fired, and the side fired on, learn of an attack."""

from game.core.common.text import counted
from game.core.knowledge.events import EventKind, Fire, Workings
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.detection import witnessed
from game.rulesets.harpoon.engine.engagement import provoke
from game.rulesets.harpoon.engine.signatures import CLASS
from game.rulesets.harpoon.state import Craft, Shot


def a_or_count(count: int, noun: str) -> str:
    return f"a {noun}" if count == 1 else counted(count, noun)


def hits_text(hits: int) -> str:
    return "no hit" if not hits else a_or_count(hits, "hit")


def report(
    ctx: StepContext,
    shooter: Craft,
    target: Craft,
    weapon: str,
    hits: int,
    rule: str,
    workings: Workings | None,
    shot: Shot | None = None,
    aim: str = "",
) -> None:
    """The shooter hears only if it is watching, and sees the sums only if it knows the class."""
    hold, track = ctx.held(shooter, target.id), ctx.track_on(shooter, target.id)
    outcome = hits_text(hits) + f" on the {aim}" * bool(aim)
    if not (hold and track and witnessed(ctx, hold)):
        ctx.record(
            f"{shooter.name}'s {weapon} at {target.name}: {outcome}.",
            rule,
            workings,
            kind=EventKind.RESULT,
            point=target.point,
        )
        return
    shown = workings if hold.known == CLASS and not hold.by_ear else None
    text = f"{shooter.name}'s {weapon} at {track}: {outcome}."
    fire = Fire(weapon=weapon, hits=hits)
    ctx.tell(shooter, EventKind.RESULT, text, rule, shown, workings, track=track, fire=fire)
    for salvo in ctx.world.salvos if shot else ():
        if shot and salvo.id == shot.id.partition("+")[0]:
            salvo.reported = True


def missed(ctx: StepContext, shooter: Craft, target: Craft, by: str, rule: str) -> None:
    if target.expires_s is None:
        provoke(ctx, target, shooter)
        ctx.tell(target, EventKind.ATTACK, f"{target.name} is missed by {by}.", rule)


def clear_spent(ctx: StepContext) -> None:
    """A missile that was being plotted is seen to end, and leaves the plot."""
    world = ctx.world
    spent = [shot.id for shot in world.shots if not shot.count]
    for viewpoint, holds in world.holds.items():
        for shot in spent:
            if (
                shot in holds
                and holds[shot].fixed_s >= ctx.start_s
                and (contact := ctx.tracks(viewpoint).pop(shot, None))
            ):
                ctx.turn.forget(viewpoint, contact.track)
    if spent:
        world.shots = [shot for shot in world.shots if shot.count]


def retire(ctx: StepContext) -> None:
    """Drop the plans of salvos whose time is up, and dead sonobuoys."""
    world = ctx.world
    clear_spent(ctx)
    for salvo in world.salvos:
        if salvo.due_s <= ctx.now_s and not salvo.reported:
            owner = world.crafts[salvo.owner]
            at = f" at {salvo.track}" if salvo.track else ""
            ctx.tell(
                owner,
                EventKind.RESULT,
                f"No result seen from {owner.name}'s {salvo.weapon}{at}.",
                track=salvo.track,
                fire=Fire(weapon=salvo.weapon),
            )
    world.salvos = [s for s in world.salvos if s.due_s > ctx.now_s and not s.reported]
    world.buoys = [buoy for buoy in world.buoys if buoy.until_s > ctx.now_s]

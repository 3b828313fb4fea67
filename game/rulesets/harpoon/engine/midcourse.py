"""Course corrections to long-range missiles in flight (5.3.14.2).

They are worked out on the side's own plot, so it is not told whether the salvo is still flying.
"""

from itertools import pairwise

from game.core.geo.sphere import Point, distance_nm
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import meeting_point, reckon
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.launching import reckoned_route
from game.rulesets.harpoon.formulas import antiship, radar
from game.rulesets.harpoon.formulas.movement import TACTICAL_S, run_nm
from game.rulesets.harpoon.state import NEVER, Craft, Salvo


def correct(ctx: StepContext) -> None:
    """At the start of a step, for salvos on their last leg whose seekers are not yet on."""
    for salvo in ctx.world.salvos:
        weapon, owner = ctx.book.weapons[salvo.weapon], ctx.world.crafts[salvo.owner]
        if not (weapon.midcourse and salvo.track):
            continue
        flown, ahead = reckoned_route(salvo, ctx.now_s)
        if len(ahead) != 1 or not antiship.seeker_on_nm(
            ctx.book, weapon.generation, distance_nm(flown[-1], ahead[0])
        ):
            continue
        contact = ctx.turn.contact(owner.id, salvo.track)
        estimate = reckon(contact, ctx.now_s) if contact else None
        guide = _guide(ctx, salvo, flown[-1], estimate.point) if estimate else None
        shot = next((s for s in ctx.world.shots if s.id == salvo.id and not s.locked), None)
        if guide and estimate:
            aim = meeting_point(flown[-1], salvo.speed_kt, estimate)
            to_go_nm, salvo.route = distance_nm(flown[-1], aim), [*flown, aim]
            total_nm = sum(distance_nm(*leg) for leg in pairwise(salvo.route))
            salvo.due_s = salvo.fired_s + round(total_nm / run_nm(salvo.speed_kt, 1))
            salvo.due_s += TACTICAL_S // 2
            if shot:
                shot.route, shot.bearing_only = [aim], False
                shot.looks_from_nm = shot.run_nm + antiship.seeker_on_nm(
                    ctx.book, weapon.generation, to_go_nm
                )
            ctx.turn.used("mid-course correction")
            text = f"{guide.name} is correcting Salvo {salvo.number}'s course for {salvo.track}."
        else:
            if shot and salvo.guide:
                shot.bearing_only = True
            text = f"Salvo {salvo.number} has lost its guide, and is now a bearing-only launch."
        if bool(guide) != bool(salvo.guide):
            ctx.tell(owner, EventKind.NOTE, text, "5.3.14.2", track=salvo.track)
        salvo.guide = guide.name if guide else ""


def _guide(ctx: StepContext, salvo: Salvo, missile: Point, target: Point) -> Craft | None:
    """The side must hold the target on radar, and one radar have both over its horizon."""
    owner = ctx.world.crafts[salvo.owner]
    hold = ctx.held(owner, ctx.turn.subject_of(owner.id, salvo.track))
    if hold is None or hold.by.get("radar", NEVER) < ctx.start_s:
        return None
    aloft = f"{ctx.book.weapons[salvo.weapon].altitude} altitude"
    size = hold.size if hold.size in ("large", "medium", "small") else "very small"
    for craft in ctx.parties().get(ctx.viewpoint(owner), ()):
        if not any(one.surface for one in profile.radars_on(ctx.rules, craft)):
            continue
        height = profile.height(ctx.platform(craft), craft)
        if all(
            distance_nm(craft.point, point) <= radar.horizon_nm(ctx.book, height, other)
            for point, other in ((missile, aloft), (target, size))
        ):
            return craft
    return None

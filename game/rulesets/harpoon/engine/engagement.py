"""Rules of engagement: who is hostile, exclusion zones and warnings (2.6, house)."""

from game.core.geo.sphere import Point, distance_nm
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.events import EventKind
from game.core.view import side_of, unit_id
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.signatures import CLASS, FLAG
from game.rulesets.harpoon.setup import Circle
from game.rulesets.harpoon.state import Craft, Hold, World

GRACE_S = 180


def centre_of(world: World, side: str, circle: Circle) -> Point:
    return circle.at or world.crafts[unit_id(side, circle.round)].point


def identity(ctx: StepContext, side: str, other: str, hold: Hold) -> Identity:
    forces = ctx.rules.setup.sides
    enemies = [*forces[side].enemies, *ctx.world.provoked.get(side, [])]
    if hold.hostile or all(one == side or one in enemies for one in forces):
        return Identity.HOSTILE
    if hold.known < FLAG:
        return Identity.UNKNOWN
    return (
        Identity.HOSTILE
        if other in enemies
        else Identity.NEUTRAL
        if ctx.neutral(other)
        else Identity.UNKNOWN
    )


def warn(ctx: StepContext, craft: Craft, target: str, track: str) -> None:
    """A radio call. A neutral answers it; anyone else hears it and learns that he is found."""
    ctx.tell(
        craft, EventKind.NOTE, f"{craft.name} warns {track} to keep clear.", "2.6", track=track
    )
    hold, other = ctx.held(craft, target), ctx.live(target)
    if hold is None or other is None:
        return
    hold.warned_s = ctx.now_s if hold.warned_s is None else hold.warned_s
    if other.submerged or other.expires_s is not None:
        return
    if ctx.neutral(other.side):
        hold.known = CLASS
        ctx.tell(
            craft,
            EventKind.NOTE,
            f"{track} answers, and says that it is neutral.",
            "2.6",
            track=track,
        )
    else:
        caller = ctx.rules.scenario.sides[craft.side].name
        text = f"{other.name} is warned by {caller} to keep clear or be fired on."
        ctx.tell(other, EventKind.SIGNAL, text, "2.6")


def police_zones(ctx: StepContext) -> None:
    """Whoever is held inside a zone is warned, and is hostile if still there a turn later."""
    for viewpoint, crafts in ctx.parties().items():
        side = side_of(viewpoint)
        zone = ctx.rules.setup.sides[side].zone
        if zone is None:
            continue
        centre, holds = centre_of(ctx.world, side, zone), ctx.holds(viewpoint)
        for target, contact in ctx.tracks(viewpoint).items():
            hold, point = holds.get(target), contact.last.point
            if (
                not hold
                or not point
                or contact.identity != Identity.UNKNOWN
                or contact.last.domain == Domain.LAND
            ):
                continue
            if hold.hostile or distance_nm(centre, point) > zone.radius_nm:
                continue
            caller = next((one for one in crafts if ctx.held(one, target)), crafts[0])
            if hold.warned_s is None:
                warn(ctx, caller, target, contact.track)
            elif ctx.now_s - hold.warned_s >= GRACE_S:
                hold.hostile = True
                _give_cause(ctx.world, side, side_of(target))
                contact.last = contact.last.model_copy(update={"identity": Identity.HOSTILE})
                text = f"{contact.label} has ignored the warning and is in the zone. It is hostile."
                ctx.turn.tell(
                    viewpoint,
                    EventKind.CONTACT,
                    text,
                    rule="2.6",
                    track=contact.track,
                    time_s=ctx.now_s,
                )


def note_attack(ctx: StepContext, shooter: Craft, target: Craft | None) -> None:
    """Keeps the umpire's score of who fired first. Nobody is told until the end."""
    if target is None or target.expires_s is not None or target.side == shooter.side:
        return
    if ctx.turn.is_phantom(target.id):
        return
    world, side = ctx.world, shooter.side
    hold = ctx.holds(ctx.viewpoint(shooter)).get(target.id)
    foes = [*ctx.rules.setup.sides[side].enemies, *world.attackers.get(side, [])]
    if target.side not in foes and not (hold and hold.hostile):
        world.unlawful[side] = world.unlawful.get(side, 0) + 1
    _give_cause(world, target.side, side)


def _give_cause(world: World, wronged: str, offender: str) -> None:
    if offender not in world.attackers.setdefault(wronged, []):
        world.attackers[wronged].append(offender)


def provoke(ctx: StepContext, victim: Craft, shooter: Craft) -> None:
    """The victim knows that it is under attack. It can blame only what it has evidence for."""
    if victim.side == shooter.side or ctx.neutral(victim.side) or ctx.turn.is_phantom(victim.id):
        return
    hold = ctx.held(victim, shooter.id)
    if hold:
        hold.hostile = True
    if len(ctx.rules.scenario.playable) == 2 or (hold and hold.known >= FLAG):
        known = ctx.world.provoked.setdefault(victim.side, [])
        if shooter.side not in known:
            known.append(shooter.side)

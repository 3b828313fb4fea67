"""Nuclear depth bombs, with the nuclear-release option (4.4.5.1.6, 6.3.6.1, 6.4.3.2)."""

from math import ceil

from game.core.geo.sphere import Point, bearing_deg, distance_nm
from game.core.knowledge.events import EventKind
from game.rulesets.harpoon.book.catalogue import Weapon
from game.rulesets.harpoon.engine import profile
from game.rulesets.harpoon.engine.context import Hit, StepContext
from game.rulesets.harpoon.engine.engagement import note_attack
from game.rulesets.harpoon.engine.launching import next_id, spend
from game.rulesets.harpoon.state import Craft

WARHEADS = 2
"""House: for one ship's standoff weapons."""
KILL_NM = 1
DAMAGE_NM = 2
DEAFENS_NM = 75
DEAFENED_SHARE = 0.25


def drop(ctx: StepContext, craft: Craft, weapon: Weapon, point: Point, track: str) -> None:
    spend(ctx, craft, weapon, 1)
    text = f"{craft.name} drops a {weapon.name} on {track}."
    ctx.tell(craft, EventKind.FIRE, text, "4.4.5.1.6", track=track)
    burst(ctx, craft, point, next_id(craft))


def burst(ctx: StepContext, owner: Craft, point: Point, key: str) -> None:
    """It spares nobody, and everyone whose sonar it deafens knows of it."""
    ctx.turn.used("nuclear depth bomb")
    ctx.record(
        f"{owner.name}'s nuclear depth bomb explodes.",
        "4.4.5.1.6",
        kind=EventKind.RESULT,
        point=point,
    )
    bursts = [one for one in ctx.world.bursts if one[1] > ctx.now_s]
    ctx.world.bursts = [*bursts, (point, ctx.now_s + 3600 * (6 + ctx.d6("din", key)))]
    told: list[str] = []
    for range_nm, craft in ctx.near(point, DEAFENS_NM):
        viewpoint = ctx.viewpoint(craft)
        if craft.fighting and craft.expires_s is None and viewpoint not in told:
            told.append(viewpoint)
            text = (
                f"{craft.name} reports a nuclear explosion bearing"
                f" {round(bearing_deg(craft.point, point)) % 360:03}."
                f" Sonar within {DEAFENS_NM} nm of it will have a quarter of its range for hours."
            )
            ctx.tell(craft, EventKind.ATTACK, text, "4.4.5.1.6")
        halves = (range_nm <= KILL_NM) + (range_nm <= DAMAGE_NM and craft.submerged)
        if halves and ctx.platform(craft).floats:
            points = ceil(profile.points(ctx.rules, craft) * halves / 2)
            note_attack(ctx, owner, craft)
            ctx.hits.append(Hit(craft, owner, "a nuclear depth bomb", points, "torpedo"))


def deafened(ctx: StepContext, point: Point) -> bool:
    return any(
        ctx.now_s < until_s and distance_nm(point, where) <= DEAFENS_NM
        for where, until_s in ctx.world.bursts
    )

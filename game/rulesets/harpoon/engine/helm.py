"""Each unit's course and speed for the step: its task, unless doctrine must take over."""

from dataclasses import replace

from game.core.geo.sphere import bearing_deg, distance_nm
from game.core.knowledge.contacts import Domain, Identity
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate
from game.core.navigation.steering import Helm, Mover, keep_station, steer
from game.core.tactics.formations import guide_in
from game.core.turns.turn import Task
from game.rulesets.harpoon import tactics
from game.rulesets.harpoon.book.catalogue import PlatformKind, WeaponKind
from game.rulesets.harpoon.engine import (
    decoys,
    flying,
    hindrances,
    profile,
    sailing,
    seaplanes,
    wind,
)
from game.rulesets.harpoon.engine.context import OwnPlot, StepContext, index_of
from game.rulesets.harpoon.engine.missions import MISSIONS, Sortie
from game.rulesets.harpoon.engine.prosecution import hostiles, intercept, open_fire, spare_weapons
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.setup import Posture
from game.rulesets.harpoon.state import Craft

EVASION_S = 3 * TACTICAL_S
TORPEDO_DANGER_NM = 8
MISSILE_DANGER_NM = 40
BAFFLE_TURN_DEG = 60
_LEAVES_TO_FIGHT = ("", "intercept", "close", "patrol", "station")
_TAKEN_ON: tuple[Domain, ...] = (Domain.SUBMARINE, Domain.SURFACE, Domain.LAND)


def take_helm(ctx: StepContext, craft: Craft) -> None:
    platform, state = ctx.platform(craft), craft.flight
    if platform.kind == PlatformKind.SITE or craft.expires_s is not None:
        return
    top_kt = profile.top_kt(ctx.rules, craft, ctx.now_s)
    speed_kt = craft.ordered_kt or platform.usual_kt
    mover = Mover(
        craft.point,
        craft.course_deg,
        speed_kt if state else min(speed_kt, top_kt),
        top_kt,
        TACTICAL_S,
        not state,
    )
    throttle_kt = mover.speed_kt
    if profile.in_cloud(craft):
        weaving_kt = min(speed_kt, platform.cruise_kt) / 2
        mover = replace(mover, speed_kt=weaving_kt, top_kt=weaving_kt)
    task = ctx.turn.task(craft.id) if craft.fighting else None
    if state and seaplanes.sits(ctx, craft, task is not None and task.command.verb == "alight"):
        return
    if state and (not task or task.command.verb not in ("hover", "hunt", "attack")):
        state.hovering = False
    if (
        state
        and not state.returning
        and not ctx.neutral(craft.side)
        and flying.at_bingo(ctx, craft)
    ):
        state.returning, state.hovering = True, False
        again = " It will go out again when it has refuelled." * bool(task)
        ctx.tell(
            craft,
            EventKind.TASK,
            f"{craft.name} is at bingo fuel and turns for home.{again}",
            "3.3.6",
        )
    if into_wind := wind.flying_helm(ctx, craft):
        helm, task = into_wind, None
    elif ctx.now_s < craft.evading_until_s:
        helm, task = Helm(craft.evading_deg, top_kt), None
    elif state and state.returning:
        helm = flying.head_home(
            ctx, craft, replace(mover, speed_kt=platform.cruise_kt, top_kt=top_kt)
        )
    elif fight := _fighting_free(ctx, craft, mover, task):
        helm, task = fight, None
    elif task:
        mission = MISSIONS.get(task.command.verb)
        if mission:
            helm = mission(Sortie(ctx, craft, task.command, mover, task.memo))
        else:
            helm = steer(task.command, mover, OwnPlot(ctx, craft), task.memo)
            hindrances.check_station(ctx, craft, guide_in(task.command), top_kt)
            _say_if_holding_fire(ctx, craft, task, helm)
        craft.holding = True
    else:
        helm = _untasked(ctx, craft, mover)
    if craft.gone:
        return
    if state:
        made_kt = min(helm.speed_kt, mover.speed_kt) if profile.in_cloud(craft) else helm.speed_kt
        flying.fly(ctx, craft, helm.course_deg, 0 if state.hovering else made_kt, throttle_kt)
    else:
        course_deg = (helm.course_deg + _baffle_turn_deg(ctx, craft, helm)) % 360
        sailing.sail(ctx, craft, course_deg, helm.speed_kt, piloted=task is not None)
    if helm.failed:
        ctx.turn.cancel_task(craft.id, f"{craft.name} {helm.ended}.")
    elif helm.ended and task:
        ctx.finished.append((craft, task.command, f"{craft.name} {helm.ended}."))


def _fighting_free(ctx: StepContext, craft: Craft, mover: Mover, task: Task | None) -> Helm | None:
    """A fighter at weapons free takes on what it has intercepted, or what comes into reach."""
    verb = task.command.verb if task else ""
    if not craft.flight or craft.posture != Posture.FREE or verb not in _LEAVES_TO_FIGHT:
        return None
    named = ctx.turn.contact(craft.id, task.command.word("target")) if task else None
    return intercept(ctx, craft, mover, named, task.memo if task else {})


def _say_if_holding_fire(ctx: StepContext, craft: Craft, task: Task, helm: Helm) -> None:
    track = task.command.word("target")
    contact = ctx.turn.contact(craft.id, track) if task.command.verb == "intercept" else None
    if not (contact and contact.held and craft.flight and helm.ended and not helm.failed):
        return
    last = task.standing.stage == len(task.standing.order.stages) - 1
    if (
        last
        and contact.identity == Identity.HOSTILE
        and spare_weapons(ctx, craft, contact.last.domain)
    ):
        text = (
            f"{craft.name} has intercepted {track}, and holds its fire: it has no order to attack."
        )
        ctx.fail(craft, text, "5.1", track=track, instead=[f"attack {track}", f"shadow {track}"])


def _baffle_turn_deg(ctx: StepContext, craft: Craft, helm: Helm) -> float:
    """One step off the course, to each side in turn, lets the sonar hear astern (4.4.2.2)."""
    period_s = ctx.turn.tactics(craft.id).baffles_s
    if not (period_s and helm.speed_kt) or ctx.now_s < craft.evading_until_s or helm.ended:
        return 0
    rounds, since_s = divmod(ctx.start_s, max(period_s, 2 * TACTICAL_S))
    return BAFFLE_TURN_DEG * (-1) ** rounds if since_s < TACTICAL_S else 0


def fire_at_will(ctx: StepContext) -> None:
    """Weapons free takes on any hostile ship or submarine; tight only one that has attacked."""
    for crafts in ctx.parties().values():
        for craft in (one for one in crafts if one.posture != Posture.HOLD):
            for domain in _TAKEN_ON:
                if not craft.pending and hostiles(ctx, craft, domain).items:
                    _take_on(ctx, craft, domain)


def _take_on(ctx: StepContext, craft: Craft, domain: Domain) -> None:
    free, altitude = craft.posture == Posture.FREE, craft.flight.altitude if craft.flight else None
    weapons = [
        one for one in spare_weapons(ctx, craft, domain) if free or one.kind == WeaponKind.GUN
    ]
    reach_nm = max((tactics.effective_nm(one, domain, altitude) for one in weapons), default=0)
    near = hostiles(ctx, craft, domain).near(craft.point, reach_nm) if weapons else []
    if near and (standing := ctx.turn.tactics(craft.id)).prefer:
        near = sorted(near, key=lambda pair: standing.rank(pair[1]))
    for _, contact in near:
        hold = ctx.held(craft, ctx.turn.subject_of(craft.id, contact.track))
        if hold and (free or hold.hostile):
            open_fire(ctx, craft, contact, weapons)
            if craft.pending:
                return


def react(ctx: StepContext) -> None:
    """Self-defence: radars go on against a missile, and a torpedo is run from (house doctrine)."""
    if not ctx.world.shots:
        return
    for viewpoint, crafts in ctx.parties().items():
        threats = [
            c
            for c in ctx.tracks(viewpoint).values()
            if c.last.domain in (Domain.TORPEDO, Domain.MISSILE) and c.last.time_s == ctx.now_s
        ]
        index = index_of(c for c in crafts if threats and not c.flight and c.auto_evade)
        for contact in threats:
            last, torpedo = contact.last, contact.last.domain == Domain.TORPEDO
            if last.point is None:
                alerted = [c for c in index.items if c.name == last.observer or c.net == c.id]
            else:
                alerted = [
                    craft
                    for _, craft in index.near(
                        last.point, TORPEDO_DANGER_NM if torpedo else MISSILE_DANGER_NM
                    )
                ]
            for craft in alerted:
                if not ctx.held(craft, ctx.turn.subject_of(craft.id, contact.track)):
                    continue
                if torpedo and ctx.platform(craft).floats:
                    evade(
                        ctx,
                        craft,
                        bearing_deg(craft.point, last.point)
                        if last.point
                        else tactics.nearest_bearing(contact, craft.point).bearing_deg,
                    )
                    if ctx.now_s < ctx.end_s:
                        sailing.turn_at_once(ctx, craft, craft.evading_deg)
                elif (
                    not (torpedo or craft.boat or craft.radar)
                    and craft.posture != Posture.HOLD
                    and ctx.platform(craft).mounts
                ):
                    craft.radar = True
                    ctx.tell(
                        craft,
                        EventKind.NOTE,
                        f"{craft.name} switches her radars on against {contact.track}.",
                        "6.4.1",
                    )


def evade(ctx: StepContext, craft: Craft, threat_deg: float) -> None:
    if ctx.now_s >= craft.evading_until_s:
        ctx.tell(
            craft, EventKind.NOTE, f"{craft.name} turns away at full speed to evade.", "6.5.2.3"
        )
        if craft.stores.get("mobile decoys"):
            decoys.deploy(ctx, craft, ctx.book.weapons["mobile decoys"], (threat_deg + 90) % 360)
        if craft.boat:
            craft.boat.ultra_quiet = craft.boat.snorkel = False
    craft.astern_kt = 0
    craft.evading_until_s, craft.evading_deg = ctx.now_s + EVASION_S, (threat_deg + 180) % 360


def _untasked(ctx: StepContext, craft: Craft, mover: Mover) -> Helm:
    if not craft.holding:
        return Helm(craft.ordered_deg, mover.speed_kt if craft.flight else craft.ordered_kt)
    base = ctx.own(craft, craft.flight.base) if craft.flight else None
    if base and distance_nm(base.point, craft.point) <= 3:
        return keep_station(mover, Estimate(base.point, base.course_deg, base.speed_kt), {})
    return Helm(craft.course_deg, 0)

"""Step 1: each unit's new markers, chosen before the search and revealed after it (rule 1)."""

from collections import Counter
from dataclasses import replace

from game.core.geo import land
from game.core.geo.sphere import bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind
from game.core.navigation.reckoning import Estimate, meeting_point, track_estimate
from game.core.navigation.steering import STEERED, Helm, head_for, keep_station, stand_off, steer
from game.core.turns.turn import Task
from game.rulesets.sbg import tactics
from game.rulesets.sbg.book import run_nm, within
from game.rulesets.sbg.engine import deck
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas import turn_share, whole_steps_kt
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Markers, Morale

_TARGET_KT = 32
"""The speed allowed for in a target, when judging whether it may come into range."""


def write_markers(ctx: StepContext) -> dict[str, Markers]:
    deck.spot(ctx)
    return {fit.id: _markers(ctx, fit) for fit in ctx.active()}


def reveal(ctx: StepContext, written: dict[str, Markers], sharers: list[str]) -> None:
    """Step 2D. Sharing a find, and being jammed, both force a radar on."""
    for unit, markers in written.items():
        fit = ctx.fits[unit]
        craft = fit.craft
        craft.changed_depth, craft.loud = markers.submerged != craft.markers.submerged, False
        if craft.changed_depth:
            verb = "dives" if markers.submerged else "surfaces"
            ctx.tell(fit, EventKind.NOTE, f"{fit.name} {verb}.", "3.10")
        # The old heading stays until the unit moves, as the cost of the turn depends on it.
        craft.markers = markers.model_copy(update={"course_deg": craft.markers.course_deg})
        wanted = markers.radar or unit in sharers or craft.jammed
        craft.markers.radar = wanted and bool(fit.radar_for(Domain.SURFACE))


def _markers(ctx: StepContext, fit: Fit) -> Markers:
    craft, orders, last = fit.craft, fit.craft.orders, fit.craft.markers
    if craft.bridge_turns:
        craft.bridge_turns -= 1
        repeated = Helm(last.course_deg, last.speed_kt)
        return _under_way(ctx, fit, last.model_copy(update={"deck": False}), repeated)
    markers = Markers(
        course_deg=last.course_deg,
        speed_kt=last.speed_kt,
        radar=orders.radar,
        sonar=orders.sonar and "A" in fit.form.of.sonars and not fit.faults("sonar"),
        submerged=orders.submerged and fit.can_dive,
        deck=fit.id in ctx.on_deck,
        attack=_attacking_directors(ctx, fit),
    )
    return _under_way(ctx, fit, markers, _helm(ctx, fit)) if fit.afloat else markers


def _under_way(ctx: StepContext, fit: Fit, markers: Markers, helm: Helm) -> Markers:
    craft, last_kt = fit.craft, fit.craft.markers.speed_kt
    markers.course_deg = round(helm.course_deg) % 360
    if fit.faults("wild rudder"):
        markers.course_deg = ctx.roll(12, "rudder", fit.id) % 12 * 30
    elif fit.faults("jammed rudder") or not fit.top_kt:
        markers.course_deg = craft.markers.course_deg
    wanted_kt = min(ctx.book.rated_kt(helm.speed_kt), fit.top_kt)
    craft.stopped_turns = 0 if wanted_kt else craft.stopped_turns + 1
    if wanted_kt:
        change_kt = fit.form.change_kt
        markers.speed_kt = max(last_kt - change_kt, min(last_kt + change_kt, wanted_kt))
    else:
        # Rule 3.6. A speedboat can change speed by any amount, and so stops at once.
        coasts = craft.stopped_turns == 1 and fit.form.size > 0
        markers.speed_kt = whole_steps_kt(ctx.book, last_kt / 2) if coasts else 0
    return markers


def _helm(ctx: StepContext, fit: Fit) -> Helm:
    craft, orders = fit.craft, fit.craft.orders
    if craft.morale == Morale.WITHDRAWING:
        return _away(ctx, fit)
    task = ctx.turn.task(fit.id)
    if task is None or not fit.top_kt:
        return Helm(orders.course_deg, 0 if orders.halted else orders.speed_kt)
    helm = task_helm(ctx, fit, task)
    if task.command.verb != "goto" and leaves_area(ctx, fit, helm):
        helm = Helm(
            helm.course_deg + 180, 0, "stops, rather than leave the battle area", failed=True
        )
    settle(ctx, fit, helm)
    # A task names the distance to make good, which a sharp turn would cut.
    share = turn_share(ctx.book, turn_deg(craft.markers.course_deg, helm.course_deg))
    most_kt = max(helm.speed_kt, fit.mover().speed_kt)
    return replace(helm, speed_kt=min(most_kt, helm.speed_kt / share))


def task_helm(ctx: StepContext, fit: Fit, task: Task) -> Helm:
    command, mover, plot = task.command, fit.mover(), ctx.plot(fit)
    if command.verb in STEERED:
        return steer(command, mover, plot, task.memo)
    steady = Helm(mover.course_deg, mover.speed_kt)
    if command.verb == "return":
        base = plot.unit(fit.craft.base)
        if base is None:
            return replace(steady, ended="has no ship to return to", failed=True)
        crawl_kt = ctx.book.movement.contact.boat_recovery_kt
        alongside = within(distance_nm(mover.point, base.point), ctx.book.reach_nm)
        if alongside and base.speed_kt <= crawl_kt:
            return Helm(base.course_deg, base.speed_kt)
        return keep_station(mover, base, task.memo)
    track = command.word("target")
    contact, target = plot.contact(track), track_estimate(plot, track)
    if contact is None or target is None or contact.last.destroyed:
        return replace(steady, ended=f"has no {track} left to {command.verb}", failed=True)
    wanted_nm = tactics.attack_range_nm(fit, contact) if command.verb == "attack" else 0
    if wanted_nm is None:
        return replace(steady, ended=f"has nothing left to attack {track} with", failed=True)
    if command.verb == "attack" and "surrendered" in contact.last.words:
        return replace(steady, ended=f"holds its fire, as {track} has surrendered", failed=True)
    if "surrendered" in contact.last.words:
        target = replace(target, speed_kt=0)
    off_nm = ctx.turn.tactics(fit.id).stand_off * (command.verb == "attack")
    if off_nm and distance_nm(mover.point, target.point) - mover.stride_nm <= off_nm:
        if not any(within(off_nm, one.reach_nm) for one in fit.arms_against(contact.last.domain)):
            text = f"{fit.name} stands off {off_nm:g} nm, and has no weapon that reaches so far."
            ctx.hold_up(fit, task, text, "4.4", instead=["stand off 0"])
        return stand_off(mover, target, off_nm, task.memo)
    if contact.held and wanted_nm == 0:
        return keep_station(mover, target, task.memo)
    if contact.held and within(distance_nm(mover.point, target.point), wanted_nm):
        ahead = offset(mover.point, mover.course_deg, mover.stride_nm)
        clear = ctx.setup.area.holds(ahead) and not land.land_between(mover.point, ahead)
        return steady if clear else stand_off(mover, target, wanted_nm, task.memo)
    return _closing(fit, target, task)


def leaves_area(ctx: StepContext, fit: Fit, helm: Helm, turns: int = 1) -> bool:
    area, here = ctx.setup.area, fit.craft.point
    ahead = offset(here, helm.course_deg, run_nm(helm.speed_kt) * turns)
    return area.holds(here) and not area.holds(ahead)


def _closing(fit: Fit, target: Estimate, task: Task) -> Helm:
    mover = fit.mover()
    helm = head_for(mover, meeting_point(mover.point, mover.speed_kt, target), task.memo)
    return helm if helm.failed else Helm(helm.course_deg, mover.speed_kt)


def settle(ctx: StepContext, fit: Fit, helm: Helm) -> None:
    """Keep the task's course for when it ends. A unit that has arrived then stops."""
    fit.craft.orders.course_deg = round(helm.course_deg) % 360
    if helm.ended:
        fit.craft.orders.halted = not (helm.failed and helm.speed_kt) or fit.form.flies
        text = f"{fit.name} {helm.ended}."
        if helm.failed:
            ctx.turn.cancel_task(fit.id, text)
        else:
            ctx.turn.finish(fit.id, text, time_s=ctx.end_s)


def _away(ctx: StepContext, fit: Fit) -> Helm:
    here = fit.craft.point
    known = [c for c in ctx.turn.contacts(fit.id) if c.held and tactics.is_fair_game(c)]
    threats = [contact.point for contact in known if contact.point] or [ctx.setup.area.at]
    nearest = min(threats, key=lambda point: distance_nm(here, point))
    return Helm(bearing_deg(here, nearest) + 180, fit.top_kt)


def _attacking_directors(ctx: StepContext, fit: Fit) -> list[str]:
    """Those ordered to attack, and those on auto that the fire orders are going to need."""
    modes = fit.craft.orders.directors
    either = [name for name, control in fit.form.directors.items() if control == "A or D"]
    attack = [name for name in either if modes.get(name) == "attack"]
    if not either or fit.cannot_attack:
        return attack
    standing = [task.command for task in ctx.turn.tasks(fit.id)]
    slack_nm = run_nm(fit.craft.markers.speed_kt + _TARGET_KT)
    dealt, contacts = ctx.dealt(fit), ctx.turn.contacts(fit.id)
    booked: Counter[int] = Counter()
    for aim in tactics.aims(fit, standing, contacts, dealt, ctx.turn.tactics(fit.id), slack_nm):
        wanted = aim.rounds
        mounts = sorted(enumerate(fit.form.mounts), key=lambda m: m[1].director not in attack)
        for place, mount in mounts:
            free = modes.get(mount.director) != "defend" or mount.control != "A or D"
            rounds = min(wanted, fit.rounds(place, aim.weapon), mount.rof - booked[place]) * free
            booked[place] += rounds
            wanted -= rounds
            if rounds and mount.director in either and mount.director not in attack:
                attack.append(mount.director)
    return attack

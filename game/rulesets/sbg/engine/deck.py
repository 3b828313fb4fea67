"""Launching, recovering and stowing aircraft and boats (rule 5)."""

from game.core.geo.sphere import Point, distance_nm
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind
from game.rulesets.sbg.book import TURN_S, run_nm, within
from game.rulesets.sbg.engine.context import StepContext, apart_nm
from game.rulesets.sbg.formulas.fit import Fit


def is_homeward(ctx: StepContext, fit: Fit) -> bool:
    task = ctx.turn.task(fit.id)
    return fit.craft.orders.homeward or (task is not None and task.command.verb == "return")


def home_of(ctx: StepContext, fit: Fit) -> Point | None:
    base = ctx.base_of(fit)
    return base.craft.point if base and base.active else fit.craft.home


def spot(ctx: StepContext) -> None:
    """At the Bridge step, choose what each deck will handle: recoveries, then launches."""
    for fit in ctx.active():
        if fit.craft.base and fit.form.flies and is_homeward(ctx, fit):
            _divert(ctx, fit)
    carried = [fit for fit in ctx.fits.values() if fit.craft.base]
    for fit in sorted(carried, key=lambda fit: not fit.active):
        base, craft = ctx.base_of(fit), fit.craft
        if base and base.deck_closed and craft.state == UnitState.ABOARD and craft.orders.launch:
            craft.orders.launch = False
            ctx.turn.cancel_task(fit.id)
            ctx.fail(fit, f"{fit.name} cannot be launched: {base.name} {base.deck_closed}.", "5.1")
        if base is None or base.deck_closed or base.craft.bridge_turns:
            continue
        going = (
            craft.state == UnitState.ABOARD and craft.orders.launch and ctx.now_s >= craft.ready_s
        )
        reach_nm = run_nm(fit.top_kt + base.craft.markers.speed_kt)
        coming = fit.active and is_homeward(ctx, fit) and apart_nm(fit, base) <= reach_nm
        if (going or coming) and len(ctx.on_deck.get(base.id, [])) < base.form.of.deck:
            ctx.on_deck.setdefault(base.id, []).append(fit)


def _divert(ctx: StepContext, fit: Fit) -> None:
    """An aircraft whose own deck is closed makes for the nearest that can take it."""
    base = ctx.base_of(fit)
    if base and not base.deck_closed:
        return
    needs_carrier = fit.form.role != "helicopter" and not fit.form.of.vstol
    decks = [
        ship
        for ship in ctx.active(fit.side)
        if ship.form.of.hangar and not ship.deck_closed
        if ship.form.role == "carrier" or not needs_carrier
    ]
    if ship := min(decks, key=lambda ship: apart_nm(fit, ship), default=None):
        fit.craft.base = ship.name
        ctx.tell(fit, EventKind.NOTE, f"{fit.name} diverts to {ship.name}.", "5.1")


def land_on(ctx: StepContext, fit: Fit) -> bool:
    """Whether a homeward craft is now down. On a ship it stays on deck until step 5."""
    home, base, craft = home_of(ctx, fit), ctx.base_of(fit), fit.craft
    if home is None or not is_homeward(ctx, fit):
        return False
    if not within(distance_nm(craft.point, home), ctx.book.reach_nm):
        return False
    if base and base.active:
        slow = craft.markers.speed_kt <= ctx.book.movement.contact.boat_recovery_kt
        spotted = fit in ctx.on_deck.get(base.id, []) and not base.deck_closed
        if not (spotted and (fit.form.flies or slow)):
            return False
        craft.state, text = UnitState.ABOARD, f"{fit.name} is back aboard {base.name}."
    else:
        craft.state, craft.fate = UnitState.WITHDRAWN, "landed"
        text = f"{fit.name} has landed ashore, and takes no further part."
    if ctx.turn.task(fit.id):
        ctx.turn.finish(fit.id, text, time_s=ctx.now_s)
    else:
        ctx.tell(fit, EventKind.TASK, text, "5.1")
    craft.orders.homeward = craft.orders.launch = False
    craft.ready_s = ctx.end_s + ctx.book.movement.house.rearm_turns * TURN_S
    return True


def launch_and_stow(ctx: StepContext) -> None:
    """Step 5. A craft that is launched does not move until next turn."""
    for fit in ctx.fits.values():
        base, craft = ctx.base_of(fit), fit.craft
        if craft.state != UnitState.ABOARD or base is None:
            continue
        craft.point, craft.trail, craft.fuel_nm = base.craft.point, [], fit.form.of.range_nm
        if fit not in ctx.on_deck.get(base.id, []):
            continue
        if not craft.orders.launch or ctx.turn.time_s < craft.ready_s:
            craft.loads = [dict(mount.load) for mount in fit.form.mounts]
        elif base.deck_closed:
            text = f"{fit.name} cannot be launched: {base.name} {base.deck_closed}."
            ctx.tell(fit, EventKind.REFUSED, text, "5.1")
        else:
            craft.state, craft.orders.launch = UnitState.ACTIVE, False
            craft.markers.course_deg, craft.markers.speed_kt = base.craft.markers.course_deg, 0
            craft.markers.radar, craft.markers.sonar = craft.orders.radar, craft.orders.sonar
            craft.stopped_turns = 0
            ctx.tell(fit, EventKind.NOTE, f"{base.name} launches {fit.name}.", "5.1")

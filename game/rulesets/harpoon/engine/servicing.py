"""An aircraft's servicing and repairs between missions, with the maintenance option (chapter 8)."""

from game.core.knowledge.events import EventKind
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.losses import aboard
from game.rulesets.harpoon.formulas import repairs
from game.rulesets.harpoon.formulas.repairs import CYCLE_HOURS, TEAMS_EACH
from game.rulesets.harpoon.state import Craft

SQUADRON_TEAMS = 8
MISSIONS_A_DAY = 4
DAY_S = 86400


def after_landing(ctx: StepContext, craft: Craft, base: Craft) -> None:
    state = craft.flight
    assert state
    state.fault = ""
    if not ctx.rules.option("aircraft-maintenance"):
        return
    state.cycles.append(repairs.mission_cycles((ctx.now_s - state.took_off_s) / 3600)[0])
    state.landed_s = [at for at in state.landed_s if at > ctx.now_s - DAY_S] + [ctx.now_s]
    cycles, reasons = 0, []
    if len(state.cycles) >= 2 or state.cycles[0] >= 3:
        cycles = repairs.mission_cycles(sum(state.cycles) * CYCLE_HOURS)[1]
        state.cycles = []
        reasons.append("is due for routine maintenance")
    first_tier = ctx.rules.setup.sides[craft.side].navy != "other"
    if fault := repairs.after_a_sortie(ctx.book, ctx.d100("fault", craft.id), first_tier):
        work = repairs.repair_work(fault, ctx.d6("repair work", craft.id))
        cycles = max(cycles, repairs.workshop_cycles(work, _teams(ctx, base), bool(cycles)))
        state.fault = fault
        reasons.append(f"has a fault that counts as {fault} damage")
    ready_s = ctx.now_s + cycles * CYCLE_HOURS * 3600
    if len(state.landed_s) >= MISSIONS_A_DAY:
        ready_s = max(ready_s, state.landed_s[-MISSIONS_A_DAY] + DAY_S)
        reasons.append("has flown its four missions for the day")
    if reasons:
        state.ready_s = ready_s
        ctx.tell(craft, EventKind.TASK, f"{craft.name} {' and '.join(reasons)}.", "8.3.2")


def _teams(ctx: StepContext, base: Craft) -> int:
    """Those of the base's teams that other aircraft have left free (house)."""
    busy = sum(
        bool(one.flight and one.flight.fault and one.flight.ready_s > ctx.now_s)
        for one in aboard(ctx, base)
    )
    teams = SQUADRON_TEAMS // (2 if "workshops" in base.harm.wrecked else 1)
    return max(1, min(TEAMS_EACH, teams - TEAMS_EACH * busy))

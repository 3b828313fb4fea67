"""Fires burn in step 4A. Repairs are tried, and fires fought, in step 6 (rule 6)."""

from game.core.common.text import counted, listing
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.sbg.engine import damage
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas import Need, repair_need
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.verbs import REPAIRS


def burn(ctx: StepContext, burning: dict[str, int]) -> None:
    """`burning` counts each unit's fires as the turn began: a new one does no harm until later."""
    for unit, fires in burning.items():
        fit = ctx.fits[unit]
        for _ in range(fires * fit.active):
            points = ctx.dice(ctx.book.damage.fires.damage, "burn", unit)
            damage.hit(ctx, fit, points, "fire")
        damage.report(ctx, fit)


def control_damage(ctx: StepContext) -> None:
    for fit in ctx.active():
        if fit.craft.faults:
            _repair(ctx, fit)
        if fit.craft.fires:
            _fight_fires(ctx, fit)


def _repair(ctx: StepContext, fit: Fit) -> None:
    craft = fit.craft
    kinds = [kind for part in (*craft.orders.repair_first, *REPAIRS) for kind in REPAIRS[part]]
    dcc, steps, mended = fit.form.dcc - craft.casualties, [], []
    for attempt, fault in enumerate(sorted(craft.faults, key=lambda f: kinds.index(f.kind)), 1):
        need = repair_need(ctx.book, fault.kind, craft.crew, attempt, dcc)
        roll = ctx.roll(20, "repair", fit.id)
        steps.append(
            Step(label=f"{fault.name} on {need.needed}+", value=f"d20 = {roll}", rule="6.3")
        )
        if roll >= need.needed:
            craft.faults.remove(fault)
            mended.append(fault.name)
    if mended:
        text = f"{fit.name} repairs: {listing(mended)}."
        ctx.tell(fit, EventKind.NOTE, text, "6.3", Workings(steps=steps))
    else:
        ctx.record(f"{fit.name} repairs nothing.", "6.3", Workings(steps=steps))


def _fight_fires(ctx: StepContext, fit: Fit) -> None:
    craft, table, role = fit.craft, ctx.book.damage.fires, fit.form.role
    harder = {"carrier": table.carrier_put_out, "oiler": table.oiler_put_out}
    need = Need("Put out a fire", harder.get(role, table.put_out), "6.4")
    need.plus("Crew", ctx.book.crew_modifier(craft.crew))
    rolls = [ctx.roll(20, "hose", fit.id) for _ in craft.fires]
    left = [
        age + 1
        for age, roll in zip(craft.fires, rolls, strict=True)
        if roll < need.needed or (role == "oiler" and age)
    ]
    out, craft.fires = len(craft.fires) - len(left), left
    if out:
        text = f"{fit.name} puts out {counted(out, 'fire')}"
        text += f", with {len(left)} left" if left else ""
        workings = Workings(steps=need.steps(), roll=f"d20 = {', '.join(map(str, rolls))}")
        ctx.tell(fit, EventKind.NOTE, f"{text}.", "6.4", workings)

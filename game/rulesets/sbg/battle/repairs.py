"""Fires burn in step 4A. Repairs are tried, and fires fought, in step 6 (rule 6)."""

from game.core.events import Step, Workings
from game.core.text import listing
from game.rulesets.sbg.battle import damage
from game.rulesets.sbg.battle.context import Battle, plural
from game.rulesets.sbg.fit import Fit
from game.rulesets.sbg.formulas import Need, repair_need
from game.rulesets.sbg.state import Fault
from game.rulesets.sbg.verbs import REPAIRS


def burn(battle: Battle, burning: dict[str, int]) -> None:
    """`burning` counts each unit's fires as the turn began: a new one does no harm until later."""
    for unit, fires in burning.items():
        fit = battle.fits[unit]
        for _ in range(fires * fit.active):
            points = battle.dice(battle.book.damage["fires"]["damage"], "burn", unit)
            damage.hit(battle, fit, points, "fire")
        damage.report(battle, fit)


def control_damage(battle: Battle) -> None:
    for fit in battle.active():
        if fit.craft.faults:
            _repair(battle, fit)
        if fit.craft.fires:
            _fight_fires(battle, fit)


def _repair(battle: Battle, fit: Fit) -> None:
    craft = fit.craft
    kinds = [kind for part in (*craft.orders.repair_first, *REPAIRS) for kind in REPAIRS[part]]
    dcc, steps, mended = fit.form.dcc - craft.casualties, [], []
    for attempt, fault in enumerate(sorted(craft.faults, key=lambda f: kinds.index(f.kind)), 1):
        need = repair_need(battle.book, fault.kind, craft.crew, attempt, dcc)
        roll = battle.roll(20, "repair", fit.id)
        steps.append(
            Step(label=f"{_name(fault)} on {need.needed}+", value=f"d20 = {roll}", rule="6.3")
        )
        if roll >= need.needed:
            craft.faults.remove(fault)
            mended.append(_name(fault))
    if mended:
        text = f"{fit.name} repairs: {listing(mended)}."
        battle.tell(fit, "note", text, "6.3", Workings(steps=steps))
    else:
        battle.record(f"{fit.name} repairs nothing.", "6.3", Workings(steps=steps))


def _name(fault: Fault) -> str:
    return f"{fault.part} {fault.kind}".strip().removeprefix("wild ").removeprefix("jammed ")


def _fight_fires(battle: Battle, fit: Fit) -> None:
    craft, table, role = fit.craft, battle.book.damage["fires"], fit.form.role
    need = Need("Put out a fire", table.get(f"{role}_put_out", table["put_out"]), "6.4")
    need.add("Crew", battle.book.crew_modifier(craft.crew))
    rolls = [battle.roll(20, "hose", fit.id) for _ in craft.fires]
    left = [
        age + 1
        for age, roll in zip(craft.fires, rolls, strict=True)
        if roll < need.needed or (role == "oiler" and age)
    ]
    out, craft.fires = len(craft.fires) - len(left), left
    if out:
        text = f"{fit.name} puts out {plural(out, 'fire')}" + f", with {len(left)} left" * bool(
            left
        )
        workings = Workings(steps=need.steps(), roll=f"d20 = {', '.join(map(str, rolls))}")
        battle.tell(fit, "note", f"{text}.", "6.4", workings)

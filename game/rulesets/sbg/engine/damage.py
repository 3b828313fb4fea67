"""Hull damage, special damage, fires breaking out, and the loss of a unit (rules 5 and 6)."""

from game.core.common.text import counted
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.sbg.book.tables import row_for
from game.rulesets.sbg.engine import sightings
from game.rulesets.sbg.engine.context import Harm, StepContext, tallied
from game.rulesets.sbg.formulas import Need, magazine_points, morale_need
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Fault

_FAULT_WORDS = {
    "wild rudder": "rudder swinging wildly",
    "jammed rudder": "rudder jammed",
    "engine": "an engine out",
    "power": "all directors and ASW weapons out",
    "director": "{part} director out",
    "mount": "{part} out",
    "radar": "search radar out",
    "sonar": "sonar out",
    "ECM": "an ECM point out",
    "TCM": "a TCM point out",
}


def say_fault(fault: Fault) -> str:
    return _FAULT_WORDS[fault.kind].format(part=fault.part)


def effect(ctx: StepContext, fit: Fit, text: str) -> None:
    _harm(ctx, fit).effects.append(text)


def hit(ctx: StepContext, fit: Fit, points: int, cause: str) -> None:
    """One hit. `cause` is a kind of weapon, or fire, magazine or collision."""
    craft, table = fit.craft, ctx.book.damage.special_rolls
    if not fit.active:
        return
    _harm(ctx, fit).points += points
    _harm(ctx, fit).by_fire |= cause == "fire"
    craft.damage += points
    ctx.hurt[fit.id] += points
    if fit.form.flies:
        return _lose(fit, "shot down")
    if craft.damage > fit.hull or (points and craft.damage == fit.hull and not _heave_to(ctx, fit)):
        return _lose(fit, "destroyed" if fit.form.ashore else "sunk")
    if cause not in ("fire", "magazine", "collision"):
        _catch_fire(ctx, fit, points, cause)
    for _ in range(points // (table.per_fire_points if cause == "fire" else table.per_hit_points)):
        special(ctx, fit)


def _heave_to(ctx: StepContext, fit: Fit) -> bool:
    """Rule 6.1: the one saving throw at exactly no hull points."""
    craft = fit.craft
    if not _passes(ctx, fit, morale_need(ctx.book, craft.crew, 100, []), "Heave to", "6.1"):
        return False
    if craft.markers.submerged:
        craft.markers.submerged = craft.orders.submerged = False
        effect(ctx, fit, "forced to the surface")
    else:
        craft.hove_to = True
        effect(ctx, fit, "hove to and barely afloat")
    return True


def _passes(ctx: StepContext, fit: Fit, need: Need, label: str, rule: str) -> bool:
    roll = ctx.roll(20, label, fit.id)
    step = Step(label=f"{label} on {need.needed}+", value=f"d20 = {roll}", rule=rule)
    _harm(ctx, fit).steps.append(step)
    return roll >= need.needed


def _catch_fire(ctx: StepContext, fit: Fit, points: int, cause: str) -> None:
    """Rules 5.2 and 6.4. A good crew makes a fire less likely."""
    table, before = ctx.book.damage.fires, ctx.shelled[fit.id]
    ctx.shelled[fit.id] += points * (cause in ("missile", "gun"))
    crossed = before < table.carrier_catches_from_points <= ctx.shelled[fit.id]
    busy = fit.craft.markers.deck
    risks = {
        "oiler": (fit.form.role == "oiler", table.oiler_catches),
        "deck": (busy, table.busy_deck_catches),
        "carrier": (fit.form.role == "carrier" and crossed and not busy, table.carrier_catches),
    }
    for risk, needs in ((risk, needs) for risk, (runs, needs) in risks.items() if runs):
        need = Need("Fire", needs, "6.4")
        need.plus("Crew", -ctx.book.crew_modifier(fit.craft.crew), risk != "oiler")
        if _passes(ctx, fit, need, "Catches fire", "5.2" if busy else "6.4"):
            _ignite(ctx, fit)
            for craft in ctx.on_deck.get(fit.id, []) if risk == "deck" else []:
                if craft.craft.state == UnitState.ABOARD:
                    _lose(craft, "destroyed on deck")
                    effect(ctx, fit, f"{craft.name} destroyed on deck")


def _ignite(ctx: StepContext, fit: Fit) -> None:
    fit.craft.fires.append(0)
    effect(ctx, fit, "a fire")


def special(ctx: StepContext, fit: Fit, again: bool = False) -> None:
    """Rule 6.2. A result that names something the unit lacks has no effect."""
    if not fit.active:
        return
    craft, table = fit.craft, ctx.book.damage.special
    while True:
        roll = ctx.roll(10, "special", fit.id) + ctx.roll(10, "special", fit.id)
        row = row_for(table, net := roll + ctx.book.crew_modifier(craft.crew))
        if not (again and row.effect == "twice"):
            break
    step = Step(label=f"Special damage: 2D10 and crew = {net}", value=row.effect, rule="6.2")
    _harm(ctx, fit).steps.append(step)
    for _ in range(row.count):
        match row.effect:
            case "twice":
                special(ctx, fit, again=True)
            case "magazine":
                _magazine(ctx, fit)
            case "fire":
                _ignite(ctx, fit)
            case "bridge":
                craft.bridge_turns = ctx.book.damage.special_rolls.bridge_turns
                effect(ctx, fit, f"bridge hit, so orders repeat for {craft.bridge_turns} turns")
            case "casualties" if craft.casualties < fit.form.dcc:
                craft.casualties += 1
                effect(ctx, fit, "a damage control party lost")
            case "sensor":
                _break(ctx, fit, ["radar", "sonar"][ctx.roll(2, "which", fit.id) - 1])
            case "countermeasures":
                _break(ctx, fit, ["ECM", "TCM"][ctx.roll(2, "which", fit.id) - 1])
            case kind if kind in _FAULT_WORDS:
                _break(ctx, fit, kind)


def _magazine(ctx: StepContext, fit: Fit) -> None:
    points = magazine_points(fit.form.hull, ctx.roll(6, "magazine", fit.id))
    effect(ctx, fit, f"a magazine explosion ({counted(points, 'point')})")
    hit(ctx, fit, points, "magazine")
    if fit.active and fit.form.of.nuclear and ctx.roll(2, "reactor", fit.id) == 1:
        _lose(fit, "put out of action by reactor damage")


def could_suffer(fit: Fit, kind: str) -> list[Fault]:
    """The faults of one kind that it could still suffer."""
    form = fit.form
    if kind in ("mount", "director"):
        parts = [mount.name for mount in form.mounts] if kind == "mount" else list(form.directors)
        return [Fault(kind=kind, part=part) for part in parts if not fit.faults(kind, part)]
    left = {
        "engine": form.of.engines - fit.faults(kind),
        "ECM": fit.ecm,
        "TCM": fit.tcm,
        "sonar": bool(form.of.sonars) and not fit.faults(kind),
        "power": bool(form.directors) and not fit.faults(kind),
        "radar": not fit.faults(kind),
    }
    return [Fault(kind=kind)] if left.get(kind, fit.afloat and not fit.faults(kind)) else []


def _break(ctx: StepContext, fit: Fit, *kinds: str) -> None:
    if sound := [fault for kind in kinds for fault in could_suffer(fit, kind)]:
        fault = sound[ctx.roll(len(sound), "part", fit.id) - 1]
        fit.craft.faults.append(fault)
        fit.craft.markers.radar &= fault.kind != "radar"
        effect(ctx, fit, say_fault(fault))


def strip_masts(ctx: StepContext, fit: Fit, points: int) -> None:
    """Rule 4.9: each point from an anti-radar missile may take a mast with it."""
    need = Need("Mast", ctx.book.combat.accuracy.anti_radar_mast_needs, "4.9")
    for _ in range(points):
        if _passes(ctx, fit, need, "Mast lost", "4.9"):
            _break(ctx, fit, "radar", "ECM", "director")


def report(ctx: StepContext, fit: Fit) -> None:
    """Tell the owner what an attack did, and the enemy if they see the unit go."""
    harm, craft = ctx.harm.pop(fit.id, None), fit.craft
    if harm is None or not (harm.points or harm.effects):
        return
    workings = Workings(steps=harm.steps) if harm.steps else None
    if craft.state == UnitState.LOST:
        blast = [text for text in harm.effects if text.startswith("a magazine")]
        burnt = harm.by_fire and craft.fate == "sunk"
        after = f" after {blast[0]}" if blast else " by fire" * burnt
        ctx.tell(fit, EventKind.DAMAGE, f"{fit.name} is {craft.fate}{after}.", "6.1", workings)
        return _gone(ctx, fit)
    left = f"{fit.hull - craft.damage} of {fit.hull} left"
    lost = counted(harm.points, "hull point") + " to fire" * harm.by_fire
    lead = f" loses {lost} ({left})" if harm.points else ""
    effects = "; ".join(tallied(harm.effects))
    text = f"{fit.name}{lead}{': ' * bool(effects)}{effects}."
    ctx.tell(fit, EventKind.DAMAGE, text, "6.2" if effects else "6.1", workings)


def remove(ctx: StepContext, fit: Fit, state: UnitState, what: str, rule: str) -> None:
    """Take a unit out of the game for a reason other than a hit. `what` follows its name."""
    fit.craft.state, fit.craft.fate = state, what.removeprefix("has ").removeprefix("is ")
    ctx.tell(
        fit,
        EventKind.DAMAGE if state == UnitState.LOST else EventKind.TASK,
        f"{fit.name} {what}.",
        rule,
    )
    _gone(ctx, fit)


def _gone(ctx: StepContext, fit: Fit) -> None:
    craft, enemy = fit.craft, ctx.enemy(fit.side)
    ctx.world.take_passengers(craft)
    if ctx.located(fit):
        for viewpoint in ctx.turn.audience(enemy):
            if contact := ctx.turn.track_of(viewpoint, fit.id):
                text = f"{contact.label}, {fit.form.name}, is {sightings.seen_fate(fit)}."
                ctx.turn.tell(
                    viewpoint,
                    EventKind.RESULT,
                    text,
                    rule="6.1",
                    track=contact.track,
                    time_s=ctx.now_s,
                )
                if craft.state == UnitState.WITHDRAWN or craft.fate == sightings.PRIZE:
                    ctx.turn.forget(viewpoint, contact.track)
        if craft.state == UnitState.LOST and craft.fate != sightings.PRIZE:
            ctx.turn.observe(sightings.sightings_of(ctx, fit))
        del ctx.world.flags[enemy].holds[fit.id]
    let_go(ctx, fit)


def let_go(ctx: StepContext, fit: Fit) -> None:
    """Rule 2.3: what only this unit held can no longer be fired on."""
    flag = ctx.world.flags[fit.side]
    for holds in flag.holds.values():
        for hold in holds:
            hold.by = [by for by in hold.by if by != fit.id]
        holds[:] = [hold for hold in holds if hold.by]


def _lose(fit: Fit, fate: str) -> None:
    fit.craft.state, fit.craft.fate = UnitState.LOST, fate


def _harm(ctx: StepContext, fit: Fit) -> Harm:
    return ctx.harm.setdefault(fit.id, Harm())

"""Hull damage, special damage, fires breaking out, and the loss of a unit (rules 5 and 6)."""

from typing import Literal

from game.core.events import Step, Workings
from game.rulesets.sbg.battle import plotting
from game.rulesets.sbg.battle.context import Battle, Harm, plural, tallied
from game.rulesets.sbg.book import row_for
from game.rulesets.sbg.fit import Fit
from game.rulesets.sbg.formulas import Need, magazine_points, morale_need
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


def effect(battle: Battle, fit: Fit, text: str) -> None:
    _harm(battle, fit).effects.append(text)


def hit(battle: Battle, fit: Fit, points: int, cause: str) -> None:
    """One hit. `cause` is a kind of weapon, or fire, magazine or collision."""
    craft, table = fit.craft, battle.book.damage["special_rolls"]
    if not fit.active:
        return
    _harm(battle, fit).points += points
    _harm(battle, fit).by_fire |= cause == "fire"
    craft.damage += points
    battle.hurt[fit.id] += points
    if fit.form.flies:
        return _lose(fit, "shot down")
    if craft.damage > fit.hull or (
        points and craft.damage == fit.hull and not _heave_to(battle, fit)
    ):
        return _lose(fit, "destroyed" if fit.form.ashore else "sunk")
    if cause not in ("fire", "magazine", "collision"):
        _catch_fire(battle, fit, points, cause)
    for _ in range(points // table["per_fire_points" if cause == "fire" else "per_hit_points"]):
        special(battle, fit)


def _heave_to(battle: Battle, fit: Fit) -> bool:
    """Rule 6.1: the one saving throw at exactly no hull points."""
    craft = fit.craft
    if not _passes(battle, fit, morale_need(battle.book, craft.crew, 100, []), "Heave to", "6.1"):
        return False
    if craft.markers.submerged:
        craft.markers.submerged = craft.orders.submerged = False
        effect(battle, fit, "forced to the surface")
    else:
        craft.hove_to = True
        effect(battle, fit, "hove to and barely afloat")
    return True


def _passes(battle: Battle, fit: Fit, need: Need, label: str, rule: str) -> bool:
    roll = battle.roll(20, label, fit.id)
    step = Step(label=f"{label} on {need.needed}+", value=f"d20 = {roll}", rule=rule)
    _harm(battle, fit).steps.append(step)
    return roll >= need.needed


def _catch_fire(battle: Battle, fit: Fit, points: int, cause: str) -> None:
    """Rules 5.2 and 6.4. A good crew makes a fire less likely."""
    table, before = battle.book.damage["fires"], battle.shelled[fit.id]
    battle.shelled[fit.id] += points * (cause in ("missile", "gun"))
    crossed = before < table["carrier_catches_from_points"] <= battle.shelled[fit.id]
    busy = fit.craft.markers.deck
    risks = {
        "oiler_catches": fit.form.role == "oiler",
        "busy_deck_catches": busy,
        "carrier_catches": fit.form.role == "carrier" and crossed and not busy,
    }
    for risk in (risk for risk, runs in risks.items() if runs):
        need = Need("Fire", table[risk], "6.4")
        need.add("Crew", -battle.book.crew_modifier(fit.craft.crew), risk != "oiler_catches")
        if _passes(battle, fit, need, "Catches fire", "5.2" if busy else "6.4"):
            _ignite(battle, fit)
            for craft in battle.on_deck.get(fit.id, []) if risk == "busy_deck_catches" else []:
                if craft.craft.state == "aboard":
                    _lose(craft, "destroyed on deck")
                    effect(battle, fit, f"{craft.name} destroyed on deck")


def _ignite(battle: Battle, fit: Fit) -> None:
    fit.craft.fires.append(0)
    effect(battle, fit, "a fire")


def special(battle: Battle, fit: Fit, again: bool = False) -> None:
    """Rule 6.2. A result that names something the unit lacks has no effect."""
    if not fit.active:
        return
    craft, table = fit.craft, battle.book.damage["special"]
    while True:
        roll = battle.roll(10, "special", fit.id) + battle.roll(10, "special", fit.id)
        row = row_for(table, net := roll + battle.book.crew_modifier(craft.crew))
        if not (again and row["effect"] == "twice"):
            break
    step = Step(label=f"Special damage: 2D10 and crew = {net}", value=row["effect"], rule="6.2")
    _harm(battle, fit).steps.append(step)
    for _ in range(row["count"]):
        match row["effect"]:
            case "twice":
                special(battle, fit, again=True)
            case "magazine":
                _magazine(battle, fit)
            case "fire":
                _ignite(battle, fit)
            case "bridge":
                craft.bridge_turns = battle.book.damage["special_rolls"]["bridge_turns"]
                effect(battle, fit, f"bridge hit, so orders repeat for {craft.bridge_turns} turns")
            case "casualties" if craft.casualties < fit.form.dcc:
                craft.casualties += 1
                effect(battle, fit, "a damage control party lost")
            case "sensor":
                _break(battle, fit, ["radar", "sonar"][battle.roll(2, "which", fit.id) - 1])
            case "countermeasures":
                _break(battle, fit, ["ECM", "TCM"][battle.roll(2, "which", fit.id) - 1])
            case kind if kind in _FAULT_WORDS:
                _break(battle, fit, kind)


def _magazine(battle: Battle, fit: Fit) -> None:
    points = magazine_points(fit.form.hull, battle.roll(6, "magazine", fit.id))
    effect(battle, fit, f"a magazine explosion ({plural(points, 'point')})")
    hit(battle, fit, points, "magazine")
    if fit.active and fit.form.of.nuclear and battle.roll(2, "reactor", fit.id) == 1:
        _lose(fit, "put out of action by reactor damage")


def _sound(fit: Fit, kind: str) -> list[Fault]:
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


def _break(battle: Battle, fit: Fit, *kinds: str) -> None:
    if sound := [fault for kind in kinds for fault in _sound(fit, kind)]:
        fault = sound[battle.roll(len(sound), "part", fit.id) - 1]
        fit.craft.faults.append(fault)
        fit.craft.markers.radar &= fault.kind != "radar"
        effect(battle, fit, say_fault(fault))


def strip_masts(battle: Battle, fit: Fit, points: int) -> None:
    """Rule 4.9: each point from an anti-radar missile may take a mast with it."""
    need = Need("Mast", battle.book.combat["accuracy"]["anti_radar_mast_needs"], "4.9")
    for _ in range(points):
        if _passes(battle, fit, need, "Mast lost", "4.9"):
            _break(battle, fit, "radar", "ECM", "director")


def report(battle: Battle, fit: Fit) -> None:
    """Tell the owner what an attack did, and the enemy if they see the unit go."""
    harm, craft = battle.harm.pop(fit.id, None), fit.craft
    if harm is None or not (harm.points or harm.effects):
        return
    workings = Workings(steps=harm.steps) if harm.steps else None
    if craft.state == "lost":
        blast = [text for text in harm.effects if text.startswith("a magazine")]
        burnt = harm.by_fire and craft.fate == "sunk"
        after = f" after {blast[0]}" if blast else " by fire" * burnt
        battle.tell(fit, "damage", f"{fit.name} is {craft.fate}{after}.", "6.1", workings)
        return _gone(battle, fit)
    left = f"{fit.hull - craft.damage} of {fit.hull} left"
    lost = plural(harm.points, "hull point") + " to fire" * harm.by_fire
    lead = f" loses {lost} ({left})" if harm.points else ""
    effects = "; ".join(tallied(harm.effects))
    text = f"{fit.name}{lead}{': ' * bool(effects)}{effects}."
    battle.tell(fit, "damage", text, "6.2" if effects else "6.1", workings)


def remove(
    battle: Battle, fit: Fit, state: Literal["lost", "withdrawn"], what: str, rule: str
) -> None:
    """Take a unit out of the game for a reason other than a hit. `what` follows its name."""
    fit.craft.state, fit.craft.fate = state, what.removeprefix("has ").removeprefix("is ")
    battle.tell(fit, "damage" if state == "lost" else "task", f"{fit.name} {what}.", rule)
    _gone(battle, fit)


def _gone(battle: Battle, fit: Fit) -> None:
    craft, enemy = fit.craft, battle.enemy(fit.side)
    battle.world.take_passengers(craft)
    if battle.located(fit):
        for viewpoint in battle.turn.audience(enemy):
            if contact := battle.turn.track_of(viewpoint, fit.id):
                text = f"{contact.label}, {fit.form.name}, is {plotting.seen_fate(fit)}."
                battle.turn.tell(
                    viewpoint, "result", text, rule="6.1", track=contact.track, time_s=battle.now_s
                )
                if craft.state == "withdrawn" or craft.fate == plotting.PRIZE:
                    battle.turn.forget(viewpoint, contact.track)
        if craft.state == "lost" and craft.fate != plotting.PRIZE:
            battle.turn.observe(plotting.sightings_of(battle, fit))
        del battle.world.flags[enemy].holds[fit.id]
    _let_go(battle, fit)


def _let_go(battle: Battle, fit: Fit) -> None:
    """Rule 2.3: what only this unit held can no longer be fired on."""
    flag = battle.world.flags[fit.side]
    for holds in flag.holds.values():
        for hold in holds:
            hold.by = [by for by in hold.by if by != fit.id]
        holds[:] = [hold for hold in holds if hold.by]


def _lose(fit: Fit, fate: str) -> None:
    fit.craft.state, fit.craft.fate = "lost", fate


def _harm(battle: Battle, fit: Fit) -> Harm:
    return battle.harm.setdefault(fit.id, Harm())
